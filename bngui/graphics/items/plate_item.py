"""The item of a plate."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from bngui.graphics.items.painted_item import PaintContext, PaintedItem
from bngui.graphics.marker_painting import paint_plate
from bngui.graphics.qt_conversions import to_qrect
from bngui.graphics.shapes import PlateShape


class PlateItem(PaintedItem):
    """The border and the label of a plate."""

    def __init__(self, plate_id: int, context: PaintContext, parent: QGraphicsItem) -> None:
        super().__init__(context, parent)
        self.plate_id = plate_id

    def set_shape(self, shape: PlateShape) -> None:
        """Assign the geometry, in scene coordinates."""
        self.plate_shape = shape
        self.setRect(to_qrect(shape.rect.expand_by(1)))
        self.update()

    def paint_content(self, painter: QPainter) -> None:
        paint_plate(painter, self.plate_shape, self.context.pens)
