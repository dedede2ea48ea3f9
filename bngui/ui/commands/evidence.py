"""Commands that enter and retract evidence, and that toggle the display of its results."""

from collections.abc import Sequence
from dataclasses import replace

from bngui.errors import EditError
from bngui.formats.tabular.value_lists import parse_values, parse_weights
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.monitor_layout import set_monitors
from bngui.model.ids import GroundId
from bngui.model.plates import get_template_id
from bngui.model.query import Role
from bngui.model.state import DocumentState
from bngui.ui.commands.query import resolve_instance_ids, set_query
from bngui.ui.session.session import Session


def toggle_state(
    session: Session, node_id: GroundId, state_index: int, intervene: bool = False
) -> None:
    """Assign `state_index` to a discrete node, or retract it if it is already assigned."""
    query, node = session.state.query, session.ground_network.nodes[node_id]
    if state_index >= len(node.states):
        return
    finding = f"{session.captions.get_caption(node_id)} = {node.states[state_index]}"
    is_assigned = query.evidence.assignments.get(node_id) == state_index
    if is_assigned and (node_id in query.intervened or not intervene):
        set_query(session, f"Retract {finding}", query.with_value(node_id, None))
        return
    if intervene:
        query = query.with_intervention([node_id], True)
    query = query.with_value(node_id, state_index)
    if node_id in query.intervened:
        verb = "Set"
    elif node_id in query.observed:
        verb = "Observe"
    else:
        verb = "Try"
    set_query(session, f"{verb} {finding}", query)


def set_continuous_value(session: Session, node_id: GroundId, intervene: bool, text: str) -> bool:
    """Assign the value in `text` to a Gaussian node. Empty `text` retracts the value."""

    def assign_value(document_state: DocumentState) -> DocumentState:
        node, query = document_state.network.ground_network.nodes[node_id], document_state.query
        value, *extra_values = parse_values(node, text, 1) or [None]
        if extra_values:
            raise EditError(f"{node.name} takes one number. A whole column goes in the Table tab.")
        if value is None:
            return replace(document_state, query=query.with_value(node_id, None))
        query = query.with_intervention([node_id], True) if intervene else query
        return document_state.with_query(query.with_value(node_id, float(value)))

    caption, query = session.captions.get_caption(node_id), session.state.query
    if intervene or node_id in query.intervened:
        verb = "Set"
    elif node_id in (*query.x, *query.y):
        verb = "Try"
    else:
        verb = "Observe"
    return session.apply_edit(
        f"{verb} {caption} = {text}" if text.strip() else f"Retract {caption}", assign_value
    )


def retract_value(session: Session, node_id: GroundId) -> None:
    """Remove the value that is assigned to `node_id`."""
    set_query(
        session,
        f"Retract {session.captions.get_caption(node_id)}",
        session.state.query.with_value(node_id, None),
    )


def toggle_intervention(session: Session, node_ids: Sequence[int]) -> None:
    """Apply the do-operator to `node_ids`, or remove it if they all have it."""
    query = session.state.query
    if not (node_ids := resolve_instance_ids(session, node_ids, Role.OBSERVED)):
        return
    should_intervene = not query.intervened.issuperset(node_ids)
    query = query.with_intervention(node_ids, should_intervene)
    if not should_intervene:
        query = query.with_role(
            [node_id for node_id in node_ids if node_id not in query.evidence.assignments], None
        )
    verb = "Intervene on" if should_intervene else "Stop intervening on"
    set_query(session, f"{verb} {session.captions.describe_items(node_ids)}", query)


def set_likelihood(session: Session, node_id: GroundId, text: str) -> bool:
    """Set virtual evidence on `node_id` from the weights in `text`. Empty `text` retracts it."""

    def assign_likelihood(document_state: DocumentState) -> DocumentState:
        node = document_state.network.ground_network.nodes[node_id]
        weights = (
            node.validate_likelihood(parse_weights(text, len(node.states)))
            if text.strip()
            else None
        )
        return document_state.with_query(document_state.query.with_likelihood(node_id, weights))

    verb = "Give a" if text.strip() else "Retract the"
    return session.apply_edit(
        f"{verb} likelihood on {session.captions.get_caption(node_id)}", assign_likelihood
    )


def clear_evidence(session: Session) -> None:
    """Retract all evidence."""
    set_query(session, "Clear the evidence", session.state.query.without_evidence())


def toggle_mpe(session: Session) -> None:
    """Show or hide the most probable explanation (MPE)."""
    query = session.state.query
    command_name = f"{'Hide' if query.show_mpe else 'Show'} the most probable explanation"
    set_query(session, command_name, replace(query, show_mpe=not query.show_mpe))


def toggle_monitors(session: Session, node_ids: Sequence[int] | None = None) -> None:
    """Toggle the monitors of `node_ids`, or of all nodes, and make room for them."""
    diagram = session.state.diagram
    node_ids = None if node_ids is None else list(dict.fromkeys(map(get_template_id, node_ids)))
    should_show = not (
        diagram.has_any_monitor if node_ids is None else all(map(diagram.has_monitor, node_ids))
    )

    def apply_visibility(document_state: DocumentState) -> DocumentState:
        return set_monitors(
            document_state, node_ids, should_show, measure_node_sizes, session.view_size
        )

    node_phrase = "" if node_ids is None else f" on {session.captions.describe_items(node_ids)}"
    session.apply_edit(
        f"{'Show' if should_show else 'Hide'} the bars{node_phrase}",
        apply_visibility,
        is_view_only=True,
    )
