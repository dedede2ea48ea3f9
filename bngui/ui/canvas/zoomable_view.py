"""A graphics view with no edge to its scene, whose zoom and scroll position are one value."""

import math

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QFrame, QGraphicsView

from bngui.graphics.qt_conversions import to_qrect
from bngui.layout.geometry import Rect
from bngui.model.diagram import Point
from bngui.viewmodel.view_transform import ViewTransform

_SCROLL_MARGIN = 30.0  # pixels by which the scroll bars go beyond content that is out of view


class ZoomableView(QGraphicsView):
    """The scroll bars span the content and the visible area, wherever that has been panned to."""

    view_transform_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view_transform = ViewTransform(self.viewport().width(), self.viewport().height())
        self.content_bounds: Rect | None = None
        self._is_applying_transform = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setInteractive(False)  # Items receive no events.
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        # Qt scrolls painted pixels only in an opaque widget. The background brush covers it.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontSavePainterState)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.set_scroll_bars_visible(False)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            # The bars do not appear on demand, so a new range needs no layout and no second paint.
            bar.rangeChanged.disconnect()

    @property
    def is_content_visible(self) -> bool:
        return not self.content_bounds or self.view_transform.contains_rect(self.content_bounds)

    def set_scroll_bars_visible(self, is_visible: bool) -> None:
        """Reserve space for the scroll bars or not. A bar with nothing to scroll is transparent."""
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if is_visible else policy.ScrollBarAlwaysOff
        )
        self.setVerticalScrollBarPolicy(self.horizontalScrollBarPolicy())

    def set_content_bounds(self, bounds: Rect | None) -> None:
        """Let the scroll bars reach all of `bounds`."""
        if bounds != self.content_bounds:
            self.content_bounds = bounds
            self._apply_view_transform()

    def set_view_transform(self, view_transform: ViewTransform) -> None:
        """Assign the zoom and the origin of `view_transform`, keeping the view's own size."""
        size = self.viewport().size()
        self.view_transform = view_transform._replace(width=size.width(), height=size.height())
        self._apply_view_transform()
        self.view_transform_changed.emit()

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        """Multiply the zoom by `factor`, about the view point `anchor` or else the center."""
        anchor = self.view_transform.view_center if anchor is None else anchor
        self.set_view_transform(self.view_transform.zoom_by(factor, anchor))

    def pan_by(self, offset: Point) -> None:
        """Move the content by `offset` pixels."""
        self.set_view_transform(self.view_transform.pan_by(offset))

    def center_on_point(self, point: Point) -> None:
        """Pan so that the scene point `point` is in the center."""
        self.pan_by(self.view_transform.view_center - self.view_transform.to_view(point))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if not self._is_applying_transform:  # The user has moved a scroll bar.
            self.view_transform = self.view_transform.pan_by(complex(dx, dy))
            self.view_transform_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._is_applying_transform = True
        super().resizeEvent(event)
        self.set_view_transform(self.view_transform)

    def viewportEvent(self, event: QEvent) -> bool:
        # Showing a child of the viewport changes no layout, but would repaint the scroll bars.
        return event.type() == QEvent.Type.LayoutRequest or super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # The base class would scroll.

    def _apply_view_transform(self) -> None:
        """Express the origin's whole pixels as scroll values, so that Qt reuses painted pixels."""
        _, _, zoom, origin = view_transform = self.view_transform
        x, y = math.floor(origin.real + 1e-6), math.floor(origin.imag + 1e-6)
        visible_area = view_transform.visible_scene_rect
        bounds = self.content_bounds or visible_area
        is_wider = bounds.left < visible_area.left or bounds.right > visible_area.right
        is_taller = bounds.top < visible_area.top or bounds.bottom > visible_area.bottom
        # With an empty scroll range, Qt would align the scene instead of using the scroll values.
        scroll_area = visible_area.expand_by(1 / zoom)
        reach = Rect.from_rects([scroll_area, bounds.expand_by(_SCROLL_MARGIN / zoom)])
        if is_wider:
            scroll_area = scroll_area._replace(left=reach.left, right=reach.right)
        if is_taller:
            scroll_area = scroll_area._replace(top=reach.top, bottom=reach.bottom)
        self._is_applying_transform = True
        self.setTransform(
            QTransform(zoom, 0, 0, zoom, round(origin.real - x, 4), round(origin.imag - y, 4))
        )
        self.setSceneRect(to_qrect(scroll_area))
        self.horizontalScrollBar().setValue(-x)
        self.verticalScrollBar().setValue(-y)
        self._is_applying_transform = False
        self.horizontalScrollBar().setEnabled(is_wider)
        self.verticalScrollBar().setEnabled(is_taller)
