"""Selecting and bending an arc."""

from bngui.layout.geometry import (
    drag_control_points,
)
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.model.state import DocumentState
from bngui.ui.canvas.interactions.base import Interaction, RejectedDragInteraction
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.session.selection_model import SelectionModel
from bngui.viewmodel.highlights import Highlights


class BendInteraction(Interaction):
    """Selects an arc, and drags the control points of its curve."""

    status_hint = "Drag back to the middle to straighten     Esc: cancel"

    def __init__(
        self, canvas: SessionView, start: Point, arc: Arc, extends_selection: bool
    ) -> None:
        super().__init__(canvas, start)
        self._arc = arc
        self._displayed_route = canvas.shapes.edges[arc].control_points
        select_arc(self.session.selection, arc, extends_selection)

    def get_drag_interaction(self) -> Interaction:
        if self.session.state.diagram.focused_ids is not None:
            reason = "Focus routes the arrows itself. Leave it to bend them."
        elif not self.canvas.shapes.collapsed_boxes.keys().isdisjoint(self._arc):
            reason = "Expand the group to bend this arrow."
        else:
            return self
        return RejectedDragInteraction(self.canvas, self.start_point, reason)

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        return self._apply_bend(document_state), highlights

    def on_release(self) -> None:
        self.session.apply_edit(
            f"Bend {self.session.captions.describe_items(arcs=[self._arc])}", self._apply_bend
        )

    def _apply_bend(self, document_state: DocumentState) -> DocumentState:
        tail, head = (document_state.diagram.positions[node_id] for node_id in self._arc)
        return document_state.with_control_points(
            {
                self._arc: drag_control_points(
                    self._displayed_route, tail, head, self.start_point, self.current_point
                )
            }
        )


def select_arc(selection: SelectionModel, arc: Arc, extends_selection: bool) -> None:
    """Make `arc` the selection, or toggle it if `extends_selection`."""
    node_ids, arcs = (selection.node_ids, selection.arcs) if extends_selection else ((), ())
    selection.select_items(
        node_ids,
        [other_arc for other_arc in arcs if other_arc != arc] if arc in arcs else [*arcs, arc],
    )
