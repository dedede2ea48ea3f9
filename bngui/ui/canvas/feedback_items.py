"""The temporary items that show what a gesture is about to do."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsEllipseItem, QGraphicsItem

from bngui.graphics.badges import Badge
from bngui.graphics.items.marker_item import MarkerItem
from bngui.graphics.items.painted_item import PaintContext, PaintedItem
from bngui.graphics.qt_conversions import create_pen, to_qpoint
from bngui.graphics.typesetting.fonts import elide_text, get_sans_font, measure_text_width
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.ui.canvas.hit_testing import Hit, get_handle_position
from bngui.viewmodel.view_transform import ViewTransform


def create_handle_items(
    context: PaintContext, hit: Hit, pointer_point: Point, selected_arcs: Sequence[Arc]
) -> list[QGraphicsItem]:
    """Return the handles that show where a drag would start an arc or move the end of one."""
    shapes = context.shapes
    ends = {(selected_arcs[0], 0), (selected_arcs[0], 1)} if len(selected_arcs) == 1 else set()
    if hit.arc and hit.end_index is not None:
        ends.add((hit.arc, hit.end_index))
    items = [
        _create_arc_end_item(
            context, get_handle_position(shape, end_index, context.pens.zoom), end_index == 1
        )
        for arc, end_index in ends
        if (shape := shapes.edges.get(arc))
    ]
    if hit.is_on_border and hit.node_id is not None and hit.node_id in shapes.nodes:
        position = shapes.nodes[hit.node_id].outline.find_boundary_point(pointer_point)
        items.append(_create_connector_item(context, hit.node_id, position))
    return items


def _create_connector_item(context: PaintContext, node_id: int, position: Point) -> QGraphicsItem:
    """Return the plus sign on a node's border from which a new arc can be dragged."""
    item = MarkerItem(Badge(node_id, position, "+", "accent"), context)
    item.setScale(0.75 / context.pens.zoom)
    return item


def _create_arc_end_item(context: PaintContext, position: Point, is_head: bool) -> QGraphicsItem:
    """Return the handle of an arc's end: a dot at the tail, or a ring around the arrowhead."""
    pens = context.pens
    radius = pens.clamp_length(12, 8) if is_head else 4 / pens.zoom
    item = QGraphicsEllipseItem(-radius, -radius, 2 * radius, 2 * radius)
    item.setPen(create_pen(pens.palette.accent, 1.4 / pens.zoom))
    if not is_head:
        item.setBrush(QColor(pens.palette.background))
    item.setPos(to_qpoint(position))
    return item


class ErrorLabelItem(PaintedItem):
    """A message of fixed size above the scene point `anchor`, kept within the view."""

    def __init__(
        self, context: PaintContext, text: str, anchor: Point, view: ViewTransform
    ) -> None:
        super().__init__(context)
        self._font = get_sans_font(12, bold=True)
        self._text = elide_text(text, self._font, view.width - 40)
        self._box = QRectF(0, 0, measure_text_width(self._text, self._font) + 20, 26)
        view_point = view.to_view(anchor)
        left = max(4, min(view_point.real + 18, view.width - self._box.width() - 4))
        self.setRect(self._box.adjusted(-1, -1, 1, 1))
        self.setPos(to_qpoint(view.to_scene(complex(left, max(4, view_point.imag - 76)))))
        self.setScale(1 / view.zoom)

    def paint_content(self, painter: QPainter) -> None:
        palette = self.context.pens.palette
        painter.setPen(create_pen(palette.error, 1))
        painter.setBrush(QColor(palette.error_tint))
        painter.drawRoundedRect(self._box, 7, 7)
        painter.setFont(self._font)
        painter.drawText(QPointF(10, 17.5), self._text)
