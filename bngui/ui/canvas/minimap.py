"""A miniature of the whole diagram, in which the visible part is outlined and can be dragged."""

from itertools import islice

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from bngui.graphics.qt_conversions import create_pen, from_qpoint, to_qrect
from bngui.graphics.shapes import DiagramShapes
from bngui.layout.geometry import Rect
from bngui.ui.widgets import theme
from bngui.viewmodel.highlights import NodeHighlight
from bngui.viewmodel.view_transform import ViewTransform

_SIZE = (150, 96)
_PADDING = 7.0
_MAX_MARKED_NODES = 100


class Minimap(QWidget):
    """Caches the miniature as a pixmap, since only the outline changes while the view pans."""

    center_requested = Signal(object)  # with a point in scene coordinates

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._shapes = DiagramShapes()
        self._visible_area = self._bounds = Rect(0, 0, 1, 1)
        self._pixmap = QPixmap()
        self._pixmap_key: object = None
        self.setAccessibleName("Minimap")
        self.setFixedSize(*_SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # It is not marked opaque, as a hole in the clip region slows the view's painting.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def set_content(self, shapes: DiagramShapes, bounds: Rect, visible_area: Rect) -> None:
        """Display `shapes`, which lie within `bounds`, and outline `visible_area`."""
        self._shapes, self._bounds, self._visible_area = shapes, bounds, visible_area
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, transform = theme.get_palette(), self._transform
        key = (self._shapes.nodes, self._bounds, palette, self.devicePixelRatioF())
        if key != self._pixmap_key:
            self._pixmap, self._pixmap_key = self._render_miniature(), key
        frame = QRectF(self.rect()).adjusted(0, 0, -1, -1)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._pixmap)
            for node_id in islice(self._query_ids & self._shapes.nodes.keys(), _MAX_MARKED_NODES):
                rect = transform.map_rect_to_view(self._shapes.nodes[node_id].bounds)
                painter.fillRect(to_qrect(rect.expand_by(1)), QColor(palette.accent))
            painter.setPen(create_pen(palette.border, 1))
            painter.drawRect(frame)
            painter.setPen(create_pen(palette.accent, 1))
            outline = to_qrect(transform.map_rect_to_view(self._visible_area))
            painter.drawRect(outline.intersected(frame.adjusted(1, 1, -1, -1)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            position = from_qpoint(event.position())
            x, y = min(max(position.real, 0), _SIZE[0]), min(max(position.imag, 0), _SIZE[1])
            self.center_requested.emit(self._transform.to_scene(complex(x, y)))

    @property
    def _transform(self) -> ViewTransform:
        return ViewTransform(*_SIZE).fit_to_rect(self._bounds, _PADDING)

    @property
    def _query_ids(self) -> frozenset[int]:
        highlights = self._shapes.highlights
        return highlights.get_nodes(NodeHighlight.X) | highlights.get_nodes(NodeHighlight.Y)

    def _render_miniature(self) -> QPixmap:
        palette, transform, nodes = theme.get_palette(), self._transform, self._shapes.nodes
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(QColor(palette.background))
        boxes = set(self._shapes.collapsed_boxes.values())
        rects = [shape.bounds for shape in nodes.values()]
        rects += [box.outline.bounding_rect for box in boxes]
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.translate(transform.origin.real, transform.origin.imag)
            painter.scale(transform.zoom, transform.zoom)
            painter.setBrush(QColor(palette.faint))
            painter.drawRects(list(map(to_qrect, rects)))
        return pixmap
