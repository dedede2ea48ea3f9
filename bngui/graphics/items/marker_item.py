"""The item of a badge or a tag."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from bngui.graphics.badges import Badge, Tag
from bngui.graphics.items.painted_item import PaintContext, PaintedItem
from bngui.graphics.marker_painting import get_marker_rect, paint_marker
from bngui.graphics.qt_conversions import to_qpoint


class MarkerItem(PaintedItem):
    """A badge or a tag, whose origin is the marker's position so that it can be scaled."""

    def __init__(
        self, marker: Badge | Tag, context: PaintContext, parent: QGraphicsItem | None = None
    ) -> None:
        super().__init__(context, parent)
        self.marker = marker
        self.setRect(get_marker_rect(marker).adjusted(-1, -1, 1, 1))
        self.setPos(to_qpoint(marker.position))
        self.setZValue(isinstance(marker, Badge))

    def paint_content(self, painter: QPainter) -> None:
        paint_marker(painter, self.marker, self.context.pens)
