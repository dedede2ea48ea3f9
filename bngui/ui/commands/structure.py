"""Commands that add, remove and reverse nodes and arcs."""

from collections.abc import Callable, Sequence

from bngui.analysis.arc_reversal import reverse_arc
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits import structure as structure_edits
from bngui.edits.annotations import remove_annotations
from bngui.edits.gaussians import set_variable_type
from bngui.edits.nodes import set_latent
from bngui.edits.plates import move_to_plate
from bngui.formats import notation
from bngui.formatting import format_count
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout import node_placement
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.model.names import generate_letter_name
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.ui.commands.occupied_rects import list_annotation_rects
from bngui.ui.commands.plates import resolve_plate_overlaps
from bngui.ui.session.session import Session


def add_node(
    session: Session, position: Point, parent_ids: Sequence[int] = (), plate_id: int | None = None
) -> int | None:
    """Add a node, and return its id, or None if that is rejected.

    The node is Gaussian if it has parents and none of them is discrete.
    """
    node_id, node_name = (
        session.network.next_node_id,
        generate_letter_name(session.network.id_by_name),
    )

    def insert_node(document_state: DocumentState) -> DocumentState:
        document_state = structure_edits.add_nodes(document_state, [node_name]).with_positions(
            {node_id: position}
        )
        if parent_ids and not any(
            document_state.network.nodes[parent_id].is_discrete for parent_id in parent_ids
        ):
            document_state = set_variable_type(document_state, [node_id], GaussianExpressions())
        document_state = structure_edits.add_arcs(
            document_state, [(parent_id, node_id) for parent_id in parent_ids]
        )
        return resolve_plate_overlaps(
            document_state
            if plate_id is None
            else move_to_plate(document_state, [node_id], plate_id)
        )

    return (
        node_id
        if session.apply_edit(
            format_add_command_name(session, node_name, parent_ids), insert_node, [node_id]
        )
        else None
    )


def format_add_command_name(session: Session, node_name: str, parent_ids: Sequence[int]) -> str:
    """Return the name of the undo command that adds `node_name` as a child of `parent_ids`."""
    return (
        f"Add {session.captions.describe_items(parent_ids)} → {node_name}"
        if parent_ids
        else f"Add {node_name}"
    )


def connect_nodes(session: Session, parent_ids: Sequence[int], child_id: int) -> None:
    """Add an arc from each of `parent_ids` to `child_id`."""
    arcs = [(parent_id, child_id) for parent_id in parent_ids]

    session.apply_edit(
        f"Add {session.captions.describe_items(arcs=arcs)}",
        lambda document_state: structure_edits.add_arcs(document_state, arcs),
    )


def add_from_notation(session: Session, text: str) -> bool:
    """Add the nodes and arcs in `text`, such as "a -> b", and return whether it was accepted."""

    def insert_parsed_items(document_state: DocumentState) -> DocumentState:
        extended_state = notation.apply_arc_notation(document_state, text)
        sizes = measure_node_sizes(extended_state)
        obstacles = list_annotation_rects(extended_state, sizes)
        return resolve_plate_overlaps(
            node_placement.assign_missing_positions(
                extended_state, sizes, session.view_size, obstacles
            )
        )

    return session.apply_edit(f"Draw {text[:80]}", insert_parsed_items)


def delete_selection(session: Session, verb: str = "Delete") -> None:
    """Delete the selection, as an undo command whose name starts with `verb`."""
    node_ids, arcs = session.selection.node_ids, session.selection.arcs
    non_incident_arcs = [arc for arc in arcs if set(node_ids).isdisjoint(arc)]
    annotation_keys = session.selection.annotation_keys
    description = session.captions.describe_items(node_ids, non_incident_arcs)
    command_name = f"{verb} {description or format_count(len(annotation_keys), 'annotation')}"
    apply_marginalizing_edit(
        session,
        command_name,
        lambda document_state, marginalizer: structure_edits.remove_items(
            remove_annotations(document_state, annotation_keys), node_ids, arcs, marginalizer
        ),
    )


def remove_parent(session: Session, parent_id: int, child_id: int) -> None:
    """Delete the arc from `parent_id` to `child_id`."""
    arcs = [(parent_id, child_id)]
    command_name = f"Delete {session.captions.describe_items(arcs=arcs)}"
    apply_marginalizing_edit(
        session,
        command_name,
        lambda document_state, marginalizer: structure_edits.remove_items(
            document_state, (), arcs, marginalizer
        ),
    )


def flip_selected_arcs(session: Session) -> None:
    """Invert the direction of the selected arcs, without preserving the joint distribution."""
    arcs = session.selection.arcs
    command_name = f"Flip {session.captions.describe_items(arcs=arcs)}"
    if apply_marginalizing_edit(
        session,
        command_name,
        lambda document_state, marginalizer: structure_edits.flip_arcs(
            document_state, arcs, marginalizer
        ),
    ):
        session.selection.select_items(arcs=[(child_id, parent_id) for parent_id, child_id in arcs])


def apply_arc_reversal(session: Session, arc: Arc) -> None:
    """Reverse `arc` by Shachter's arc reversal, which preserves the joint distribution."""
    was_selected = arc in session.selection.arcs
    command_name = (
        f"Reverse {session.captions.describe_items(arcs=[arc])}, keeping the distribution"
    )
    is_accepted = session.apply_edit(
        command_name, lambda document_state: reverse_arc(document_state, *arc)
    )
    if is_accepted and was_selected:
        session.selection.select_items(arcs=[arc[::-1]])


def straighten_selected_arcs(session: Session) -> None:
    """Remove the control points of the selected arcs."""
    arcs = session.selection.arcs
    command_name = f"Straighten {session.captions.describe_items(arcs=arcs)}"
    session.apply_edit(
        command_name,
        lambda document_state: document_state.with_control_points(dict.fromkeys(arcs, ())),
    )


def toggle_latent(session: Session, node_ids: Sequence[int]) -> None:
    """Make `node_ids` latent, or measurable if they are all latent."""
    template_ids = list(dict.fromkeys(map(get_template_id, node_ids)))
    is_latent = not all(session.network.nodes[node_id].is_latent for node_id in template_ids)
    adjective = "latent" if is_latent else "measurable"
    command_name = f"Make {session.captions.describe_items(template_ids)} {adjective}"
    session.apply_edit(
        command_name, lambda document_state: set_latent(document_state, template_ids, is_latent)
    )


def apply_marginalizing_edit(
    session: Session,
    command_name: str,
    edit: Callable[[DocumentState, structure_edits.ParentDistributionProvider], DocumentState],
) -> bool:
    """Apply an edit that may sum parents out of CPDs, and show the marginalizer's warning."""
    marginalizer = ParentMarginalizer()
    is_accepted = session.apply_edit(
        command_name, lambda document_state: edit(document_state, marginalizer)
    )
    if is_accepted and marginalizer.warning:
        session.notifier.show_message(marginalizer.warning)
    return is_accepted
