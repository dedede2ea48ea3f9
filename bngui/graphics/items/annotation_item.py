"""The item of a group, a text box, an arc label or a displayed CPT."""

from PySide6.QtGui import QPainter

from bngui.graphics.items.painted_item import PaintContext, PaintedItem
from bngui.graphics.qt_conversions import to_qrect
from bngui.graphics.shapes import AnnotationShape
from bngui.model.annotations import AnnotationKey


class AnnotationItem(PaintedItem):
    """Delegates painting to its shape."""

    def __init__(self, key: AnnotationKey, context: PaintContext) -> None:
        super().__init__(context)
        self.key = key

    def set_shape(self, shape: AnnotationShape) -> None:
        """Assign the geometry and the content, in scene coordinates."""
        self.annotation_shape = shape
        self.setRect(to_qrect(shape.bounds.expand_by(2)))
        self.update()

    def paint_content(self, painter: QPainter) -> None:
        pens = self.context.pens
        self.annotation_shape.paint_annotation(painter, pens.palette, pens.zoom)
