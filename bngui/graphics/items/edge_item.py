"""The item of an edge."""

from typing import NamedTuple

from PySide6.QtGui import QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsPolygonItem

from bngui.graphics.items.painted_item import NO_PEN
from bngui.graphics.network_painter import build_edge_polygons
from bngui.graphics.shapes import EdgeShape
from bngui.graphics.styles import EdgeStyle, PenFactory
from bngui.model.dag import Arc

OVERVIEW_SAMPLE_STEP = 4


class EdgeAppearance(NamedTuple):
    """The pens of an edge, the size of its arrowhead (0 for none), and its stacking order."""

    pen: QPen
    glow_pen: QPen | None = None
    head_scale: float = 0.0
    z_value: float = 0.0
    is_above_nodes: bool = False
    sample_step: int = 1  # A curve is drawn through every n-th point of its polyline.

    @staticmethod
    def from_style(style: EdgeStyle, pens: PenFactory, z_value: float = 0.0) -> EdgeAppearance:
        """Return the full-detail appearance of `style`."""
        glow_pen = pens.create_glow_pen(style) if style.glow_color else None
        head_scale = pens.get_arrowhead_scale(style)
        pen = pens.create_edge_pen(style)
        return EdgeAppearance(pen, glow_pen, head_scale, z_value, not style.is_widespread)


class EdgeItem(QGraphicsPathItem):
    """The shaft of an edge. Its arrowhead and its glow are children, created on first use."""

    def __init__(self, arc: Arc, layers: tuple[QGraphicsItem, QGraphicsItem] | None = None) -> None:
        """`layers` are the parents of the edges below the nodes and of those above them."""
        super().__init__(layers[0] if layers else None)
        self._layers = layers
        self.arc = arc
        self.appearance = _INVISIBLE_APPEARANCE
        self._head_item: QGraphicsPolygonItem | None = None
        self._glow_item: QGraphicsPathItem | None = None
        self.setPen(NO_PEN)

    def set_shape(self, shape: EdgeShape) -> None:
        """Assign the geometry, in scene coordinates."""
        self.edge_shape = shape
        self._update_geometry()

    def set_appearance(self, appearance: EdgeAppearance) -> None:
        """Assign the pens and the arrowhead."""
        old_appearance, self.appearance = self.appearance, appearance
        if appearance is old_appearance:
            return
        self.setPen(appearance.pen)
        if appearance[1:] == old_appearance[1:] and not appearance.head_scale:
            return  # Only the pen differs, as for most edges of an overview.
        if appearance.z_value != old_appearance.z_value:
            self.setZValue(appearance.z_value)
        if self._layers and appearance.is_above_nodes != old_appearance.is_above_nodes:
            self.setParentItem(self._layers[appearance.is_above_nodes])
        if self._head_item or self._glow_item or appearance.head_scale or appearance.glow_pen:
            self._update_children()
        if (
            appearance.head_scale != old_appearance.head_scale
            or appearance.glow_pen
            or (
                appearance.sample_step != old_appearance.sample_step
                and self.edge_shape.control_points
            )
        ):
            self._update_geometry()

    def _update_children(self) -> None:
        appearance = self.appearance
        if appearance.head_scale and self._head_item is None:
            self._head_item = QGraphicsPolygonItem(self)
            self._head_item.setPen(NO_PEN)
        if appearance.glow_pen and self._glow_item is None:
            self._glow_item = QGraphicsPathItem(self)
            self._glow_item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemStacksBehindParent)
        if self._head_item:
            self._head_item.setVisible(bool(appearance.head_scale))
            self._head_item.setBrush(appearance.pen.brush())
        if self._glow_item:
            self._glow_item.setPen(appearance.glow_pen or NO_PEN)

    def _update_geometry(self) -> None:
        polyline, step = self.edge_shape.polyline, self.appearance.sample_step
        shaft, head = build_edge_polygons(
            [*polyline[:-1:step], polyline[-1]], self.appearance.head_scale
        )
        path = QPainterPath()
        path.addPolygon(shaft)
        self.setPath(path)
        if self._head_item:
            self._head_item.setPolygon(head)
        if self._glow_item:
            self._glow_item.setPath(path)


_INVISIBLE_APPEARANCE = EdgeAppearance(NO_PEN, sample_step=OVERVIEW_SAMPLE_STEP)
