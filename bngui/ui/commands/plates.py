"""Commands that add, edit, remove and unroll plates."""

import re
from dataclasses import replace

from bngui.edits import plates as plate_edits
from bngui.errors import EditError
from bngui.formats.tabular.number_parser import parse_number
from bngui.formatting import format_count, format_list, quote_text
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.plate_bounds import remove_plate_overlaps
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.state import DocumentState
from bngui.ui.session.session import Edit, Session

_PLATE_LABEL_PATTERN = re.compile(
    r"\s*(?:([^\W\d]\w*)\s*(?:[=:]|$))?\s*(?:1\s*(?:\.{2,}|…|to)\s*)?(\d[\d, ]{0,30})?"
)


def resolve_plate_overlaps(document_state: DocumentState) -> DocumentState:
    """Return `document_state` with non-member nodes moved out of each plate's rectangle."""
    return (
        remove_plate_overlaps(document_state, measure_node_sizes(document_state))
        if document_state.network.plates
        else document_state
    )


def apply_lossy_edit(session: Session, command_name: str, edit: Edit) -> bool:
    """Apply `edit` like `Session.apply_edit`, and report the values and CPDs that it discards."""
    counts_before = _count_values_and_cpds(session.state)
    is_accepted = session.apply_edit(command_name, edit)
    losses = [
        format_count(count_before - count_after, noun)
        for noun, count_after in _count_values_and_cpds(session.state).items()
        if (count_before := counts_before[noun]) > count_after
    ]
    if losses:
        session.notifier.show_message(
            f"That dropped {format_list(losses)}. Undo brings the numbers back."
        )
    return is_accepted


def add_plate(session: Session) -> int | None:
    """Enclose the selected nodes in a new plate. Return its id, or None if that is rejected."""
    node_ids, plate_id = session.selection.node_ids, session.network.next_plate_id
    command_name = f"Put a plate round {session.captions.describe_items(node_ids)}"
    is_accepted = session.apply_edit(
        command_name,
        lambda document_state: _with_plates_collapsed(
            resolve_plate_overlaps(plate_edits.add_plate(document_state, node_ids))
        ),
    )
    return plate_id if is_accepted else None


def remove_plate(session: Session, plate_id: int) -> None:
    """Remove a plate, keeping its member nodes."""
    command_name = f"Remove the plate over {session.network.plates[plate_id].index_name}"
    apply_lossy_edit(
        session,
        command_name,
        lambda document_state: plate_edits.remove_plate(document_state, plate_id),
    )


def remove_selection_from_plate(session: Session, plate_id: int) -> None:
    """Move the selected nodes out of a plate, and remove the plate if it becomes empty."""
    node_ids, plate = session.selection.node_ids, session.network.plates[plate_id]
    if set(node_ids) == session.network.get_plate_members(plate_id):
        remove_plate(session, plate_id)
    else:
        command_name = (
            f"Take {session.captions.describe_items(node_ids)} out of the plate over "
            f"{plate.index_name}"
        )
        apply_lossy_edit(
            session,
            command_name,
            lambda document_state: resolve_plate_overlaps(
                plate_edits.move_to_plate(document_state, node_ids, plate.parent_plate_id)
            ),
        )


def set_plate_label(session: Session, plate_id: int, text: str) -> bool:
    """Set a plate's index name and count from `text`: "n = 10", "n = 1…10", "10" or "n"."""

    def apply_label(document_state: DocumentState) -> DocumentState:
        plate = document_state.network.plates[plate_id]
        if not (label_match := _PLATE_LABEL_PATTERN.fullmatch(text)):
            raise EditError("Give the plate an index and a count, as in n = 10.")
        count = parse_number(label_match[2], ".") if label_match[2] else plate.count
        if count is None:
            raise EditError(f"The count {quote_text(label_match[2])} is not an integer.")
        return plate_edits.set_plate_index_and_count(
            document_state, plate_id, label_match[1] or plate.index_name, int(count)
        )

    return apply_lossy_edit(session, f"Set the plate to {text}", apply_label)


def toggle_unrolled(session: Session) -> None:
    """Switch the canvas between the template network and the ground network."""
    should_unroll = not session.state.diagram.shows_ground_network
    session.apply_edit(
        "Unroll the plates" if should_unroll else "Roll the plates up",
        lambda document_state: replace(
            document_state,
            diagram=replace(document_state.diagram, shows_ground_network=should_unroll),
        ),
        is_view_only=True,
    )


def shift_current_instance(session: Session, offset: int) -> None:
    """Add `offset` to the instance index of the selection's plate, or else of the first plate."""
    selection = session.selection
    plate_id = selection.plate_id
    if plate_id is None:
        plate_id = next(iter(session.network.plates))
    selection.set_instance_index(plate_id, selection.get_instance_index(plate_id) + offset)


def _count_values_and_cpds(document_state: DocumentState) -> dict[str, int]:
    network = document_state.network
    fixed_values = [
        node.cpd.values for node in network.nodes.values() if isinstance(node.cpd, FixedParameter)
    ]
    nodes_with_cpds = [node for node in network.nodes.values() if not node.cpd.is_empty]
    return {
        "value": len(document_state.query.observations)
        + sum(len(values) - values.count(None) for values in fixed_values),
        "table": sum(
            len(network.get_instance_ids(node.id)) if node.has_untied_parameters else 1
            for node in nodes_with_cpds
        ),
    }


def _with_plates_collapsed(document_state: DocumentState) -> DocumentState:
    return replace(
        document_state, diagram=replace(document_state.diagram, shows_ground_network=False)
    )
