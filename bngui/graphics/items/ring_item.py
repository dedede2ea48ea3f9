"""The item that draws rings around nodes."""

from collections.abc import Set

from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from bngui.graphics.network_painter import build_ring_path
from bngui.layout.geometry import NodeOutline


class RingItem(QGraphicsPathItem):
    """All the rings of one style as one path, so that selecting every node creates no items."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.outlines: Set[NodeOutline] = frozenset()
        self._gap = 0.0

    def set_rings(self, outlines: Set[NodeOutline], gap: float, pen: QPen) -> None:
        """Draw a ring at the distance `gap` from each of `outlines`."""
        self.setPen(pen)
        if (outlines, gap) != (self.outlines, self._gap):
            self.outlines, self._gap = outlines, gap
            self.setPath(build_ring_path(outlines, gap))
