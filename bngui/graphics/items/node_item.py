"""The item of a node."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from bngui.graphics.items.painted_item import NO_PEN, PaintContext, PaintedItem
from bngui.graphics.network_painter import paint_node
from bngui.graphics.qt_conversions import to_qrect
from bngui.graphics.shapes import NodeShape

_MAX_BORDER_EXTENT = 4.0  # of the widest pen beyond the outline


class NodeAppearance(NamedTuple):
    """The pen and brush of a node, and whether it is large enough for a label."""

    pen: QPen
    brush: QBrush
    is_detailed: bool


class NodeItem(QGraphicsRectItem):
    """A plain rectangle when zoomed out. Otherwise a child paints the outline and the content."""

    def __init__(self, node_id: int, context: PaintContext, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.node_id = node_id
        self.appearance: NodeAppearance | None = None
        self._context = context
        self._detail_item: _NodeDetailItem | None = None
        self.setZValue(node_id)

    def set_shape(self, shape: NodeShape) -> None:
        """Assign the geometry, in scene coordinates."""
        self.node_shape = shape
        self.setRect(to_qrect(shape.bounds))
        if self._detail_item:
            self._detail_item.set_shape(shape)

    def set_appearance(self, appearance: NodeAppearance) -> None:
        """Assign the pen and the brush, creating the child item on first use."""
        old_appearance, self.appearance = self.appearance, appearance
        if appearance is old_appearance:
            return
        if not appearance.is_detailed:
            self.setPen(appearance.pen)
            self.setBrush(appearance.brush)
            if self._detail_item:
                self._detail_item.hide()
            return
        if self._detail_item is None:
            self._detail_item = _NodeDetailItem(self._context, self)
            self._detail_item.set_shape(self.node_shape)
        self._detail_item.appearance = appearance
        self._detail_item.update()
        if not (old_appearance and old_appearance.is_detailed):
            self._detail_item.show()
            self.setPen(NO_PEN)
            self.setBrush(Qt.BrushStyle.NoBrush)


class _NodeDetailItem(PaintedItem):
    appearance: NodeAppearance

    def __init__(self, context: PaintContext, parent: NodeItem) -> None:
        super().__init__(context, parent)
        self._node_id = parent.node_id

    def set_shape(self, shape: NodeShape) -> None:
        self.setRect(to_qrect(shape.bounds.expand_by(_MAX_BORDER_EXTENT)))
        self.update()

    def paint_content(self, painter: QPainter) -> None:
        painter.setPen(self.appearance.pen)
        painter.setBrush(self.appearance.brush)
        pens = self.context.pens
        paint_node(painter, self.context.shapes, self._node_id, pens.palette, pens.zoom)
