"""Dragging nodes, and clicking the rows of their monitors."""

import contextlib
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsLineItem

from bngui.edits.item_moves import move_items
from bngui.edits.plates import move_to_plate
from bngui.errors import Error
from bngui.graphics.qt_conversions import create_pen, to_qpoint
from bngui.layout.plate_bounds import find_plate_at
from bngui.layout.snapping import snap_position
from bngui.model.diagram import Point
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.ui.canvas.inline_editing import InlineEditController
from bngui.ui.canvas.interactions.base import Interaction, RejectedDragInteraction
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.commands import plates as plate_commands
from bngui.ui.widgets import theme
from bngui.viewmodel.highlights import Highlights

_PLATE_EXIT_TOLERANCE = 30.0  # distance outside a plate within which a member stays in it


class MoveInteraction(Interaction):
    """Moves the selected nodes, and reassigns them to the plate in which they are dropped."""

    status_hint = "Alt: place freely, and stay in the same plate     Esc: cancel"

    def __init__(
        self,
        canvas: SessionView,
        start: Point,
        node_id: int,
        extends_selection: bool,
        keeps_selection: bool = False,
    ) -> None:
        """With `keeps_selection`, a click does not reduce the selection to `node_id`."""
        super().__init__(canvas, start)
        session, network = self.session, self.session.network
        self._node_id, self._extends_selection, self._keeps_selection = (
            node_id,
            extends_selection,
            keeps_selection,
        )
        self._was_selected = node_id in session.selection.picked_ids
        if not self._was_selected:
            session.selection.select_items(
                [*(session.selection.picked_ids if extends_selection else ()), node_id],
                annotation_keys=session.selection.annotation_keys if extends_selection else (),
            )
        positions = session.state.diagram.positions
        self._start_positions = {
            moved_id: positions[moved_id] for moved_id in session.selection.node_ids
        }
        self._offset = 0j
        self._snap_guides: list[tuple[Point, Point]] = []
        self._plate_rects = {
            plate_id: rect.expand_by(
                _PLATE_EXIT_TOLERANCE if node_id in network.get_plate_members(plate_id) else 0.0
            )
            for plate_id, rect in canvas.shapes.plate_rects.items()
            if not network.get_plate_members(plate_id) <= self._start_positions.keys()
        }
        self._source_plate_id = self._target_plate_id = next(
            (
                plate_id
                for plate_id in self._plate_rects
                if node_id in network.get_plate_members(plate_id)
            ),
            None,
        )
        self._state_by_target_plate: dict[int | None, DocumentState] = {
            self._source_plate_id: session.state
        }

    @cached_property
    def _snap_targets(self) -> np.ndarray:
        """The positions of the visible nodes that do not move."""
        canvas = self.canvas
        visible_area = canvas.view_transform.visible_scene_rect
        shapes = {} if canvas.projection.is_unrolled else canvas.shapes.find_nodes_in(visible_area)
        static_ids = shapes.keys() - self._start_positions.keys()
        return np.array([shapes[node_id].outline.center for node_id in sorted(static_ids)], complex)

    def get_drag_interaction(self) -> Interaction:
        if self.session.state.diagram.focused_ids is None:
            return self
        reason = "Focus arranges the nodes itself. Leave it to move them."
        return RejectedDragInteraction(self.canvas, self.start_point, reason)

    def on_drag(self, point: Point, should_snap: bool) -> None:
        start_position = self._start_positions[get_template_id(self._node_id)]
        position = start_position + point - self.start_point
        self._snap_guides = []
        if should_snap:
            position, aligned_points = snap_position(
                position, self._snap_targets, self.canvas.view_transform.zoom
            )
            self._snap_guides = [(position, aligned_point) for aligned_point in aligned_points]
        self._offset = position - start_position
        is_plate_locked = self.canvas.is_snapping_enabled and not should_snap
        self._target_plate_id = (
            self._source_plate_id if is_plate_locked else find_plate_at(self._plate_rects, position)
        )

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        with contextlib.suppress(Error):  # `on_release` reports the error
            document_state = self._apply_move(document_state)
        return document_state, highlights

    def create_feedback_items(self) -> list[QGraphicsItem]:
        guides = [
            QGraphicsLineItem(QLineF(to_qpoint(start), to_qpoint(end)))
            for start, end in self._snap_guides
        ]
        for guide in guides:
            guide.setPen(create_pen(theme.get_palette().accent, 0, (4, 4)))
        return list(guides)

    def on_release(self) -> None:
        def move_nodes(document_state: DocumentState) -> DocumentState:
            return plate_commands.resolve_plate_overlaps(self._apply_move(document_state))

        command_name = f"Move {self.session.captions.describe_items(self._start_positions)}"
        if self._target_plate_id == self._source_plate_id:
            self.session.apply_edit(command_name, move_nodes)
        else:
            command_name += (
                " out of its plate" if self._target_plate_id is None else " into a plate"
            )
            plate_commands.apply_lossy_edit(self.session, command_name, move_nodes)

    def on_click(self) -> None:
        selection = self.session.selection
        if not self._extends_selection and not self._keeps_selection:
            selection.select_items([self._node_id])
        elif self._extends_selection and self._was_selected:
            remaining_ids = [
                node_id for node_id in selection.picked_ids if node_id != self._node_id
            ]
            selection.select_items(remaining_ids, selection.arcs, selection.annotation_keys)

    def _apply_move(self, document_state: DocumentState) -> DocumentState:
        if self._target_plate_id not in self._state_by_target_plate:
            reassigned_state = move_to_plate(
                document_state, self._start_positions, self._target_plate_id
            )
            _ = reassigned_state.network.ground_network  # raises if the plates cannot be unrolled
            self._state_by_target_plate[self._target_plate_id] = reassigned_state
        return move_items(
            self._state_by_target_plate[self._target_plate_id],
            self._start_positions,
            self.session.selection.annotation_keys,
            self._offset,
        )


class MonitorRowInteraction(Interaction):
    """A click toggles evidence without changing the selection. A drag moves the node."""

    def __init__(
        self,
        canvas: SessionView,
        inline_editing: InlineEditController,
        start: Point,
        node_id: int,
        state_index: int,
        intervene: bool,
    ) -> None:
        super().__init__(canvas, start)
        self._inline_editing = inline_editing
        self._node_id, self._state_index, self._intervene = node_id, state_index, intervene

    def get_drag_interaction(self) -> Interaction:
        return MoveInteraction(
            self.canvas, self.start_point, self._node_id, extends_selection=False
        ).get_drag_interaction()

    def on_click(self) -> None:
        self._inline_editing.activate_monitor_row(self._node_id, self._state_index, self._intervene)
