"""The view of a network scene, with its overlays and its minimap."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QRect, QRectF, QTimer
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from bngui.graphics.network_scene import NetworkScene
from bngui.graphics.overlays.callouts import estimate_heading_height
from bngui.graphics.overlays.legend import LEGEND_HEIGHT
from bngui.graphics.qt_conversions import from_qrect, to_qrect
from bngui.graphics.shape_builder import ShapeBuilder
from bngui.graphics.shapes import DiagramShapes
from bngui.layout.geometry import Rect
from bngui.model.state import DocumentState
from bngui.ui.canvas.minimap import Minimap
from bngui.ui.canvas.view_overlays import OverlayInput, ViewOverlays
from bngui.ui.canvas.zoomable_view import ZoomableView
from bngui.ui.widgets import theme
from bngui.viewmodel.highlights import BADGE_HIGHLIGHTS, Highlights
from bngui.viewmodel.view_transform import DEFAULT_ZOOM, ViewTransform

_MINIMAP_MARGIN = 8
_MARKER_EXTENT = 16  # pixels by which a badge or a tag can extend beyond its node
_MIN_LEGIBLE_ZOOM = 0.7
# A larger diagram routes its edges between frames, and positions its labels once it is at rest.
_MAX_EAGER_NODES = 100
_ROUTING_SLICE = 0.012  # seconds
_ROUTING_INTERVAL = 30  # milliseconds, in which the change itself is painted first
_LABEL_LAYOUT_DELAY = 80  # milliseconds

_MAX_SMALL_DIAGRAM_NODES = 12  # Such a diagram is fitted with space for callouts around it.


class NetworkView(ZoomableView):
    """Displays a document state with highlights. It handles no input but that of its controls."""

    def __init__(self) -> None:
        super().__init__()
        self.network_scene = NetworkScene(self)
        self.minimap = Minimap(self.viewport())
        self._shape_builder = ShapeBuilder()
        self._has_controls = False
        self._magnification = 1.0
        self._are_bounds_stale = self._has_unpainted_changes = False
        self.overlays = ViewOverlays(self.viewport())
        # The arguments of the last `_fit_rect`, repeated on resize until the view is changed.
        self._last_fit: tuple[Rect, bool] | None = None
        self._label_timer = QTimer(self, singleShot=True, interval=_LABEL_LAYOUT_DELAY)
        self._label_timer.timeout.connect(self._lay_out_labels)
        self._routing_timer = QTimer(self, singleShot=True, interval=_ROUTING_INTERVAL)
        self._routing_timer.timeout.connect(self._continue_routing)
        self.setScene(self.network_scene)
        self.minimap.center_requested.connect(self.center_on_point)
        self.view_transform_changed.connect(self._on_view_transform_changed)
        self._apply_theme()

    @property
    def shapes(self) -> DiagramShapes:
        return self.network_scene.shapes

    @property
    def is_idle(self) -> bool:
        """Whether every route and label has its final position."""
        return not (self._label_timer.isActive() or self._routing_timer.isActive())

    def show_diagram(
        self, document_state: DocumentState, highlights: Highlights, is_preview: bool = False
    ) -> None:
        """Display `document_state` with `highlights`. A preview is one frame of a drag."""
        if document_state.diagram is not self.shapes.document_state.diagram:
            self._last_fit = None
        defers_routing = is_preview or len(document_state.diagram.positions) > _MAX_EAGER_NODES
        self._show_shapes(
            self._shape_builder.build_shapes(document_state, highlights, defers_routing), is_preview
        )

    def set_controls_visible(self, is_visible: bool) -> None:
        """Show or hide the scroll bars, and the minimap of a diagram that does not fit."""
        if is_visible != self._has_controls:
            self._has_controls = is_visible
            self.set_scroll_bars_visible(is_visible)
            self._update_minimap()

    def fit_in_view(self, area: Rect | None = None) -> None:
        """Fit the view to `area` exactly, or else to the whole diagram with a margin."""
        self._fit_rect(area or self.content_bounds or Rect(0, 0, 0, 0), is_exact=area is not None)

    def set_magnification(self, factor: float) -> None:
        """Scale the callouts, the legend and the maximum fitted zoom by `factor`."""
        if factor != self._magnification:
            self._magnification = factor
            if self._last_fit:
                self._fit_rect(*self._last_fit)
            self._update_overlays()
            self._lay_out_labels()
            self.viewport().update()

    def ensure_visible(self, node_ids: Iterable[int], min_zoom: float = 0.0) -> None:
        """Pan and zoom as little as necessary to show `node_ids` at `min_zoom` or more."""
        outlines = filter(None, map(self.shapes.get_outline, node_ids))
        if rects := [outline.bounding_rect for outline in outlines]:
            self._reveal_rects(rects, min_zoom)

    def ensure_rect_visible(self, rect: Rect) -> None:
        """Pan and zoom as little as necessary to show `rect`."""
        self._reveal_rects([rect], 0.0)

    def follow_central_node(self, old_shapes: DiagramShapes) -> None:
        """Pan so that the node of `old_shapes` nearest the view's center stays where it was."""
        center = self.view_transform.visible_scene_rect.center
        moves = [
            (shape.outline.center, self.shapes.nodes[node_id].outline.center)
            for node_id, shape in old_shapes.nodes.items()
            if node_id in self.shapes.nodes
        ]
        old, new = min(moves, key=lambda move: abs(move[0] - center), default=(0j, 0j))
        self.pan_by((old - new) * self.view_transform.zoom)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        self._has_unpainted_changes = False
        if not self.overlays.compute_region().intersects(self.mapFromScene(rect).boundingRect()):
            return
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.overlays.paint_overlays(painter, theme.get_palette())
        painter.restore()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        overlay_region = self.overlays.compute_region()
        super().scrollContentsBy(dx, dy)
        # Qt scrolls the painted pixels, so the overlays have moved too.
        self.viewport().update(overlay_region + overlay_region.translated(dx, dy))
        if self._has_unpainted_changes:  # Qt does not scroll its pending bounding rectangle.
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        last_fit = self._last_fit
        super().resizeEvent(event)
        if last_fit:
            self._fit_rect(*last_fit)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.scene():
            self._apply_theme()

    def _apply_theme(self) -> None:
        self.setBackgroundBrush(QColor(theme.get_palette().background))
        self._update_view_parameters()

    def _on_view_transform_changed(self) -> None:
        self._last_fit = None
        self._update_view_parameters()
        self._position_minimap()  # Scrolling moves the viewport's children.
        self._update_minimap()
        self._update_overlays()
        self._schedule_label_layout()

    def _show_shapes(self, shapes: DiagramShapes, is_preview: bool) -> None:
        old, highlights = self.shapes, shapes.highlights
        if self._shape_builder.has_pending_routes and not is_preview:
            self._routing_timer.start()
        else:
            self._routing_timer.stop()
        self.network_scene.set_shapes(shapes)
        self._has_unpainted_changes |= (
            highlights is not old.highlights or shapes.document_state is not old.document_state
        )
        is_moved = (
            shapes.nodes is not old.nodes
            or shapes.edges is not old.edges
            or (shapes.plates, shapes.annotations) != (old.plates, old.annotations)
        )
        self._are_bounds_stale |= is_moved
        if not is_preview:
            if self._are_bounds_stale:
                self._are_bounds_stale = False
                self.set_content_bounds(shapes.compute_bounds())
            self._update_minimap()
        self._update_overlays()
        has_new_labels = _get_label_content(highlights) != _get_label_content(old.highlights)
        if has_new_labels and len(shapes.nodes) > _MAX_EAGER_NODES:
            self.network_scene.lay_out_markers()  # A badge confirms a key press, so it cannot wait.
        if has_new_labels or is_moved:
            self._schedule_label_layout()
        if has_new_labels and not is_preview:
            self._refit_if_covered()

    def _continue_routing(self) -> None:
        was_content_visible = self.is_content_visible
        self._show_shapes(self._shape_builder.continue_routing(_ROUTING_SLICE), is_preview=False)
        if self._last_fit and was_content_visible and not self.is_content_visible:
            self.fit_in_view()  # A detour has left the fitted area.

    def _schedule_label_layout(self) -> None:
        if len(self.shapes.nodes) <= _MAX_EAGER_NODES:
            self._lay_out_labels()
        else:
            self._label_timer.start()

    def _lay_out_labels(self) -> None:
        """Position the badges, tags and callouts, which until then move with their nodes."""
        self._label_timer.stop()
        self.network_scene.lay_out_markers()
        self.overlays.lay_out_callouts()

    def _update_view_parameters(self) -> None:
        transform = self.view_transform
        self.network_scene.set_view_parameters(
            transform.visible_scene_rect, transform.zoom, theme.get_palette()
        )

    def _update_minimap(self) -> None:
        is_visible = self._has_controls and not self.is_content_visible
        self.minimap.setVisible(is_visible)
        if is_visible and self.content_bounds:
            visible_area = self.view_transform.visible_scene_rect
            self.minimap.set_content(self.shapes, self.content_bounds, visible_area)

    def _position_minimap(self) -> None:
        x = self.viewport().width() - self.minimap.width() - _MINIMAP_MARGIN
        self.minimap.move(x, _MINIMAP_MARGIN)

    def _update_overlays(self) -> None:
        minimap_rect = Rect(*from_qrect(QRectF(self.minimap.geometry())))
        reserved_rects = () if self.minimap.isHidden() else (minimap_rect,)
        self.overlays.set_input(
            OverlayInput(self.shapes, self.view_transform, self._magnification, reserved_rects)
        )

    def _refit_if_covered(self) -> None:
        """Repeat a fit of a small diagram if a new overlay covers a node or a marker is cut off."""
        if not self._last_fit or self._last_fit[1] or len(self.shapes.nodes) > _MAX_EAGER_NODES:
            return
        transform = self.view_transform
        rects = [shape.bounds for shape in self.shapes.nodes.values()]
        rects += [
            Rect(*from_qrect(item.sceneBoundingRect()))
            for item in self.network_scene.marker_items.values()
        ]
        if not all(
            transform.contains_rect(rect) and not self._is_covered(transform.map_rect_to_view(rect))
            for rect in rects
        ):
            self._fit_rect(*self._last_fit)

    def _reveal_rects(self, rects: Sequence[Rect], min_zoom: float) -> None:
        """Pan and zoom as little as necessary to show `rects`, uncovered, at `min_zoom` or more."""
        transform, area = self.view_transform, Rect.from_rects(rects)
        is_visible = transform.contains_rect(area) and not any(
            self._is_covered(transform.map_rect_to_view(rect)) for rect in rects
        )
        if is_visible and transform.zoom >= min_zoom:
            return
        bounds = self.content_bounds or area
        fitted_zoom = self._compute_fitted_transform(bounds).zoom
        if fitted_zoom >= max(min_zoom, min(_MIN_LEGIBLE_ZOOM, 0.9 * transform.zoom)):
            self.fit_in_view()
        else:
            max_zoom = max(transform.zoom, min_zoom)
            self.set_view_transform(transform.fit_to_rect(area, 50, max_zoom))

    def _is_covered(self, view_rect: Rect) -> bool:
        return self.overlays.is_covered(view_rect) or (
            self.minimap.isVisible()
            and self.minimap.geometry().intersects(to_qrect(view_rect).toRect())
        )

    def _fit_rect(self, rect: Rect, is_exact: bool) -> None:
        if is_exact:
            self.set_view_transform(self.view_transform.fit_to_rect(rect, 0, math.inf))
        else:
            self.set_view_transform(self._compute_fitted_transform(rect))
        self._last_fit = rect, is_exact

    def _compute_fitted_transform(self, rect: Rect) -> ViewTransform:
        magnification, shapes = self._magnification, self.shapes
        highlights, (width, height, _, _) = shapes.highlights, self.view_transform
        is_small = len(shapes.nodes) <= _MAX_SMALL_DIAGRAM_NODES
        has_markers = highlights.tags or any(map(highlights.get_nodes, BADGE_HIGHLIGHTS))
        if is_small and magnification == 1 and not shapes.document_state.diagram.has_any_monitor:
            margin = 65
        else:
            margin = 26 if is_small or has_markers or magnification != 1 else 9
        # Only the markers' share of the margin is needed next to the heading and the legend.
        spare_margin = margin - (_MARKER_EXTENT if has_markers else 0)
        heading_height = estimate_heading_height(highlights)
        top_margin = (
            max(0, (heading_height + 14) * magnification - spare_margin) if heading_height else 0
        )
        # A slide keeps the space of the legend, so that revealing an answer moves nothing.
        legend_height = max(
            self.overlays.legend_height, LEGEND_HEIGHT * magnification if magnification != 1 else 0
        )
        bottom_margin = max(0, legend_height - spare_margin)
        available_area = ViewTransform(width, height - top_margin - bottom_margin)
        fitted = available_area.fit_to_rect(rect, margin, DEFAULT_ZOOM * magnification)
        return fitted.pan_by(top_margin * 1j)


def _get_label_content(highlights: Highlights) -> object:
    """Return a value that is equal for highlights with the same badges, tags and callouts."""
    badge_ids = [highlights.get_nodes(highlight) for highlight in BADGE_HIGHLIGHTS]
    return badge_ids, highlights.tags, highlights.callouts, highlights.heading_lines
