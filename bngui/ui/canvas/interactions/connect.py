"""Dragging a new arc out of a node, and dragging the end of an arc to another node."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtWidgets import QGraphicsEllipseItem, QGraphicsItem

from bngui.edits.structure import get_new_arc_error
from bngui.graphics.items.edge_item import EdgeAppearance, EdgeItem
from bngui.graphics.qt_conversions import create_pen, to_qrect
from bngui.graphics.shapes import EdgeShape
from bngui.graphics.styles import EdgeStyle
from bngui.layout.geometry import NODE_RADIUS, NodeOutline, Rect, compute_edge_polyline
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints, Point
from bngui.model.network import Network
from bngui.model.state import DocumentState
from bngui.ui.canvas.feedback_items import ErrorLabelItem
from bngui.ui.canvas.hit_testing import HIT_TOLERANCE, find_node_at
from bngui.ui.canvas.inline_editing import InlineEditController
from bngui.ui.canvas.interactions.base import Interaction
from bngui.ui.canvas.interactions.bend import select_arc
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.commands import structure as structure_commands
from bngui.ui.commands.reconnect import reconnect_arc
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight


class _ArcDragInteraction(Interaction):
    """Previews an arc between a fixed node and the pointer, or the reason why it is rejected."""

    def __init__(
        self, canvas: SessionView, start: Point, network: Network, fixed_id: int, end_index: int
    ) -> None:
        """`end_index` is the dragged end: 0 for the parent, 1 for the child."""
        super().__init__(canvas, start)
        self._network, self._fixed_id, self._end_index = network, fixed_id, end_index
        self._target_id: int | None = fixed_id
        self._error_message = ""
        self._cycle_ids: tuple[int, ...] = ()

    @property
    def new_arc(self) -> Arc | None:
        """The arc to the node under the pointer, unless that is the fixed one."""
        if self._target_id is None or self._target_id == self._fixed_id:
            return None
        arc = self._fixed_id, self._target_id
        return arc if self._end_index == 1 else arc[::-1]

    def get_free_outline(self) -> NodeOutline:
        """Return the outline at which the arc ends while the pointer is on no node."""
        return NodeOutline.from_center(self.current_point, (1, 1))

    def on_drag(self, point: Point, should_snap: bool) -> None:
        tolerance = HIT_TOLERANCE / self.canvas.view_transform.zoom
        target_id = find_node_at(self.canvas.network_scene, point, tolerance)
        self.current_point = point
        if target_id != self._target_id:
            self._target_id, self._error_message, self._cycle_ids = target_id, "", ()
            if arc := self.new_arc:
                self._error_message = get_new_arc_error(self._network, *arc)
                self._cycle_ids = self._network.dag.find_cycle_with_arc(*arc)

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        if not (arc := self.new_arc):
            return document_state, highlights
        if not self._error_message:
            target_ids = [arc[self._end_index]]
            return document_state, highlights.with_nodes(NodeHighlight.HOVERED, target_ids)
        observed_only = Highlights(monitor_values=highlights.monitor_values).with_nodes(
            NodeHighlight.OBSERVED, highlights.get_nodes(NodeHighlight.OBSERVED)
        )
        return document_state, observed_only.with_nodes(
            NodeHighlight.REJECTED, self._cycle_ids
        ).with_arcs(ArcHighlight.REJECTED, pairwise(self._cycle_ids or arc))

    def create_feedback_items(self) -> list[QGraphicsItem]:
        shapes, context = self.canvas.shapes, self.canvas.network_scene.context
        fixed_outline = shapes.get_outline(self._fixed_id)
        if self._target_id == self._fixed_id or fixed_outline is None:
            return []
        dragged_outline = (
            self.get_free_outline()
            if self._target_id is None
            else shapes.nodes[self._target_id].outline
        )
        tail, head = (fixed_outline, dragged_outline)[:: 1 if self._end_index == 1 else -1]
        polyline = compute_edge_polyline(tail, head, self._compute_curve(tail, head))
        style = EdgeStyle("error", 2.4, (3, 2)) if self._error_message else EdgeStyle("accent", 2.4)
        edge_item = EdgeItem((self._fixed_id, self._fixed_id))
        edge_item.set_shape(EdgeShape(polyline, Rect.from_points(polyline)))
        edge_item.set_appearance(EdgeAppearance.from_style(style, context.pens))
        if not self._error_message:
            return [edge_item]
        view = self.canvas.view_transform
        return [edge_item, ErrorLabelItem(context, self._error_message, self.current_point, view)]

    def _compute_curve(self, tail: NodeOutline, head: NodeOutline) -> ControlPoints:
        """Curve a rejected arc away from its cycle, so that it does not cover it."""
        if not self._error_message:
            return ()
        direction = head.center - tail.center or 1
        cycle_side = sum(
            ((outline.center - tail.center) / direction).imag
            for outline in filter(None, map(self.canvas.shapes.get_outline, self._cycle_ids))
        )
        return (0.5 - 0.4j if cycle_side > 0 else 0.5 + 0.4j,)


class ConnectInteraction(_ArcDragInteraction):
    """Drags a new arc from a node's border to another node, or to a new child."""

    status_hint = "Drop on a node for an arrow, or on empty space for a new child     Esc: cancel"

    def __init__(
        self, canvas: SessionView, inline_editing: InlineEditController, start: Point, node_id: int
    ) -> None:
        super().__init__(canvas, start, canvas.session.network, node_id, end_index=1)
        self._inline_editing = inline_editing
        self._can_add_node = False

    def get_free_outline(self) -> NodeOutline:
        if not self._can_add_node:
            return super().get_free_outline()
        return NodeOutline.from_center(self.current_point, (2 * NODE_RADIUS, 2 * NODE_RADIUS))

    def on_drag(self, point: Point, should_snap: bool) -> None:
        super().on_drag(point, should_snap)
        if should_snap and self._target_id is None:
            self.current_point = self.canvas.snap_point(point)
        self._can_add_node = (
            self._target_id is None
            and find_node_at(self.canvas.network_scene, self.current_point, NODE_RADIUS + 4) is None
        )

    def create_feedback_items(self) -> list[QGraphicsItem]:
        items = super().create_feedback_items()
        if self._can_add_node:
            palette = self.canvas.network_scene.context.pens.palette
            node_item = QGraphicsEllipseItem(to_qrect(self.get_free_outline().bounding_rect))
            node_item.setPen(create_pen(palette.accent, 1.4, (3, 3)))
            items.append(node_item)
        return items

    def on_release(self) -> None:
        if self._can_add_node:
            self._inline_editing.add_node_at(self.current_point, [self._fixed_id])
        elif arc := self.new_arc:
            structure_commands.connect_nodes(self.session, [arc[0]], arc[1])

    def on_click(self) -> None:
        self.session.selection.select_items([self._fixed_id])


class ReconnectInteraction(_ArcDragInteraction):
    """Drags one end of an arc to another node. A drop anywhere else changes nothing."""

    status_hint = "Drop on a node to move this end of the arrow there     Esc: cancel"

    def __init__(
        self, canvas: SessionView, start: Point, arc: Arc, end_index: int, extends_selection: bool
    ) -> None:
        network = canvas.session.network
        child = network.nodes[arc[1]]
        other_parent_ids = tuple(parent_id for parent_id in child.parents if parent_id != arc[0])
        network_without_arc = network.with_nodes([replace(child, parents=other_parent_ids)])
        super().__init__(canvas, start, network_without_arc, arc[1 - end_index], end_index)
        self._arc = arc
        select_arc(self.session.selection, arc, extends_selection)

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        document_state, highlights = super().build_preview(document_state, highlights)
        arcs = {highlight: arcs - {self._arc} for highlight, arcs in highlights.arcs.items()}
        return document_state, replace(highlights, arcs=arcs).with_arcs(
            ArcHighlight.FADED, highlights.get_arcs(ArcHighlight.FADED) | {self._arc}
        )

    def on_release(self) -> None:
        if (new_arc := self.new_arc) and new_arc != self._arc:
            reconnect_arc(self.session, self._arc, new_arc)
