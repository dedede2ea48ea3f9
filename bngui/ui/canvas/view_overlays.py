"""What is drawn at a fixed size over a view: the callouts, the heading and the legend."""

from typing import NamedTuple

from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QWidget

from bngui.graphics.overlays.callouts import (
    CalloutLayout,
    compute_heading_rect,
    lay_out_callouts,
    paint_callouts,
    paint_heading,
)
from bngui.graphics.overlays.legend import (
    LEGEND_HEIGHT,
    LEGEND_LINE_HEIGHT,
    LegendEntry,
    lay_out_legend,
    paint_legend,
)
from bngui.graphics.qt_conversions import from_qrect, to_qrect
from bngui.graphics.shapes import DiagramShapes
from bngui.layout.geometry import Rect
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.view_transform import ViewTransform

_REGION_PADDING = 2


class OverlayInput(NamedTuple):
    """What the overlays depend on. Callouts keep clear of `reserved_rects`, which are in pixels."""

    shapes: DiagramShapes
    view_transform: ViewTransform
    magnification: float = 1.0
    reserved_rects: tuple[Rect, ...] = ()

    @property
    def transform(self) -> ViewTransform:
        """The transform to the overlays' coordinates, whose unit is `magnification` pixels."""
        return self.view_transform.with_pixel_size(self.magnification)


class ViewOverlays:
    """Lays out the overlays of the widget `viewport`, and invalidates those that change."""

    def __init__(self, viewport: QWidget) -> None:
        self.callout_layouts: list[CalloutLayout] = []
        self._viewport = viewport
        self._input = OverlayInput(DiagramShapes(), ViewTransform(1, 1))
        self._legend_entries: list[LegendEntry] = []
        self._region_by_content: dict[object, QRegion] = {}

    def set_input(self, new: OverlayInput) -> None:
        """Follow a change of the diagram or the view. Each callout moves with its node."""
        old, self._input = self._input, new
        if (
            new.shapes.highlights is not old.shapes.highlights
            or new.transform.width != old.transform.width
        ):
            self._legend_entries = lay_out_legend(new.shapes.highlights, new.transform.width)
        if new.shapes.highlights.callouts != old.shapes.highlights.callouts:
            self.callout_layouts = []
        elif new.transform != old.transform or new.shapes.nodes is not old.shapes.nodes:
            self.callout_layouts = [
                _follow_node(layout, old, new)
                for layout in self.callout_layouts
                if layout.callout.node_id in new.shapes.nodes
            ]
        self._invalidate_changed_regions()

    @property
    def legend_height(self) -> float:
        """The height of the legend in pixels, or 0 if it is empty."""
        if not self._legend_entries:
            return 0.0
        extra_height = LEGEND_LINE_HEIGHT * self._legend_entries[-1].line_index
        return (LEGEND_HEIGHT + extra_height) * self._input.magnification

    def is_covered(self, view_rect: Rect) -> bool:
        """Return whether the heading or the legend covers a part of `view_rect`, in pixels."""
        rect = to_qrect(view_rect.expand_by(-_REGION_PADDING - 1)).toRect()
        return any(
            region.intersects(rect)
            for content, region in self._region_by_content.items()
            if not isinstance(content, CalloutLayout)
        )

    def compute_region(self) -> QRegion:
        """Return the pixels that the overlays cover."""
        return sum(self._region_by_content.values(), QRegion())

    def paint_overlays(self, painter: QPainter, palette: Palette) -> None:
        """Paint with a `painter` that is set up for view coordinates."""
        shapes, _, magnification, _ = self._input
        width, height, _, _ = self._input.transform
        painter.scale(magnification, magnification)
        paint_callouts(painter, self.callout_layouts, palette)
        paint_heading(painter, shapes.highlights, palette, width)
        paint_legend(painter, self._legend_entries, palette, height)

    def lay_out_callouts(self) -> None:
        """Position the callouts of the current input."""
        shapes, view_transform, magnification, reserved_rects = self._input
        self.callout_layouts = lay_out_callouts(
            shapes,
            self._input.transform,
            [rect.scale_by(1 / magnification) for rect in reserved_rects],
            marker_zoom=view_transform.zoom,
        )
        self._invalidate_changed_regions()

    def _invalidate_changed_regions(self) -> None:
        old_regions, self._region_by_content = self._region_by_content, self._compute_regions()
        regions = old_regions | self._region_by_content
        for content in old_regions.keys() ^ self._region_by_content.keys():
            self._viewport.update(regions[content])

    def _compute_regions(self) -> dict[object, QRegion]:
        """Return the pixels of each overlay, by a value that determines how it is painted."""
        highlights, (width, height, _, _) = self._input.shapes.highlights, self._input.transform
        rects: dict[object, Rect] = {
            layout: Rect.from_rects([layout.rect, Rect.from_points([layout.anchor])])
            for layout in self.callout_layouts
        }
        if highlights.warning or highlights.heading_lines:
            heading = compute_heading_rect(highlights, width).adjusted(-8, -4, 8, 4)
            is_stale = highlights.monitor_values.is_stale
            rects[highlights.warning, highlights.heading_lines, is_stale] = Rect(
                *from_qrect(heading)
            )
        if entries := self._legend_entries:
            top = height - self.legend_height / self._input.magnification
            rects[tuple(entries)] = Rect(0, top, max(entry.right for entry in entries) + 10, height)
        return {
            content: QRegion(
                to_qrect(
                    rect.expand_by(_REGION_PADDING).scale_by(self._input.magnification)
                ).toAlignedRect()
            )
            for content, rect in rects.items()
        }


def _follow_node(layout: CalloutLayout, old: OverlayInput, new: OverlayInput) -> CalloutLayout:
    """Return `layout` moved as far as its anchor on the node has moved from `old` to `new`."""
    old_center, center = (
        overlay_input.shapes.nodes[layout.callout.node_id].outline.center
        for overlay_input in (old, new)
    )
    anchor = new.transform.to_view(old.transform.to_scene(layout.anchor) + center - old_center)
    return layout._replace(rect=layout.rect.translate_by(anchor - layout.anchor), anchor=anchor)
