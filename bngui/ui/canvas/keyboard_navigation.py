"""Selecting, panning and moving items on the canvas with the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from bngui.layout.geometry import GRID_SPACING, find_next_node_in_direction
from bngui.model.diagram import Point
from bngui.model.state import DocumentState
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.session.session import Edit, Session

DIRECTION_BY_KEY: dict[int, Point] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: -1j,
    Qt.Key.Key_Down: 1j,
}


def handle_arrow_key(
    canvas: SessionView, event: QKeyEvent, navigate: Callable[[int], None] | None
) -> None:
    """Pan (Alt), move the selection (Ctrl), call `navigate`, or select the adjacent node."""
    direction, modifiers = DIRECTION_BY_KEY[event.key()], event.modifiers()
    if modifiers & Qt.KeyboardModifier.AltModifier:
        canvas.pan_by(-80 * direction)
    elif modifiers & Qt.KeyboardModifier.ControlModifier:
        _move_selection(canvas.session, direction, event.isAutoRepeat())
    elif navigate and not modifiers & Qt.KeyboardModifier.ShiftModifier:
        navigate(round(direction.real + direction.imag))
    elif (node_id := _find_adjacent_node(canvas, direction)) is not None:
        selection = canvas.session.selection
        retained_ids = selection.picked_ids if modifiers & Qt.KeyboardModifier.ShiftModifier else ()
        selection.select_items(
            [*(other_id for other_id in retained_ids if other_id != node_id), node_id]
        )
        canvas.ensure_visible([node_id])


def select_next_node(canvas: SessionView, step: int) -> bool:
    """Select the next node in reading order, or the previous one if `step` is -1.

    Past the last node, clear the selection and return False.
    """
    positions = _get_displayed_positions(canvas)
    ordered_ids = sorted(
        positions, key=lambda node_id: (positions[node_id].imag, positions[node_id].real)
    )[::step]
    selection = canvas.session.selection
    shape_ids = canvas.list_displayed_ids(selection.picked_ids[-1:])
    next_index = ordered_ids.index(shape_ids[0]) + 1 if shape_ids else 0
    next_ids = ordered_ids[next_index : next_index + 1]
    selection.select_items(next_ids)
    canvas.ensure_visible(next_ids)
    return bool(next_ids)


def select_next_arc(session: Session) -> None:
    """Select an arc incident to the selected node, or the arc after the selected one."""
    selection, dag = session.selection, session.network.dag
    if selection.node_ids:
        selection.select_items(
            arcs=dag.list_incident_arcs(selection.node_ids[-1])[:1] or dag.arcs[:1]
        )
    elif dag.arcs:
        index = dag.arcs.index(selection.arcs[-1]) + 1 if selection.arcs else 0
        selection.select_items(arcs=[dag.arcs[index % len(dag.arcs)]])


def apply_repeatable_edit(session: Session, name: str, edit: Edit, is_auto_repeat: bool) -> None:
    """Apply `edit`, merging an auto-repeated one into the previous command of the same `name`."""
    old_state = session.state
    is_continuation = is_auto_repeat and session.document.undo_stack.undoText() == name
    session.apply_edit(name, edit)
    if is_continuation and session.state is not old_state:
        session.document.merge_last_commands(name)


def _get_displayed_positions(canvas: SessionView) -> dict[int, Point]:
    return {node_id: shape.outline.center for node_id, shape in canvas.shapes.nodes.items()}


def _find_adjacent_node(canvas: SessionView, direction: Point) -> int | None:
    positions, selection = _get_displayed_positions(canvas), canvas.session.selection
    if not (shape_ids := canvas.list_displayed_ids(selection.picked_ids[-1:])):
        endpoints = [
            positions[endpoint_id]
            for arc in selection.arcs[-1:]
            if positions.keys() >= set(arc)
            for endpoint_id in arc
        ]
        reference_point = (
            sum(endpoints) / 2 + direction
            if endpoints
            else canvas.view_transform.visible_scene_rect.center
        )
        return min(
            positions, key=lambda node_id: abs(positions[node_id] - reference_point), default=None
        )
    return find_next_node_in_direction(positions, positions[shape_ids[0]], direction)


def _move_selection(session: Session, direction: Point, is_auto_repeat: bool) -> None:
    """Move the selected nodes, or else bend the selected arcs, merging auto-repeated commands."""
    node_ids, arcs = session.selection.node_ids, session.selection.arcs

    def apply_move(document_state: DocumentState) -> DocumentState:
        positions = document_state.diagram.positions
        control_points_by_arc = document_state.diagram.control_points_by_arc
        if node_ids:
            return document_state.with_positions(
                {node_id: positions[node_id] + GRID_SPACING * direction for node_id in node_ids}
            )
        for arc in arcs:
            relative_offset = (
                3 * GRID_SPACING * direction / (positions[arc[1]] - positions[arc[0]] or 1)
            )
            control_points = tuple(
                point + 1j * relative_offset.imag
                for point in control_points_by_arc.get(arc, (0.5,))
            )
            is_curved = any(abs(point.imag) > 1e-3 for point in control_points)
            document_state = document_state.with_control_points(
                {arc: control_points if is_curved else ()}
            )
        return document_state

    command_name = (
        f"Move {session.captions.describe_items(node_ids)}"
        if node_ids
        else f"Bend {session.captions.describe_items(arcs=arcs)}"
    )
    apply_repeatable_edit(session, command_name, apply_move, is_auto_repeat)
