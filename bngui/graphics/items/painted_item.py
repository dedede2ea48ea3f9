"""The base of the items whose content is painted in Python."""

from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from bngui.graphics.shapes import DiagramShapes
from bngui.graphics.styles import PenFactory
from bngui.viewmodel.color_scheme import LIGHT_PALETTE

NO_PEN = QPen(Qt.PenStyle.NoPen)


@dataclass
class PaintContext:
    """What the items of one scene read while they paint."""

    shapes: DiagramShapes = field(default_factory=DiagramShapes)
    pens: PenFactory = field(default_factory=lambda: PenFactory(LIGHT_PALETTE))


class PaintedItem(QGraphicsRectItem):
    """Paints within `rect`. Deriving from a stock item keeps `boundingRect` in C++."""

    def __init__(self, context: PaintContext, parent: QGraphicsItem | None = None) -> None:
        super().__init__(parent)
        self.context = context
        self.setPen(NO_PEN)

    def paint_content(self, painter: QPainter) -> None:
        """Paint in item coordinates."""
        raise NotImplementedError

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self.paint_content(painter)
