"""Commands that change the query: X, Y and the observed nodes."""

from collections.abc import Sequence

from bngui.formats import notation
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.markov_blanket import find_markov_blanket
from bngui.model.plates import get_instance_number, get_template_id
from bngui.model.query import Query, Role
from bngui.ui.session.session import Session

_COMMAND_NAMES_BY_ROLE = {
    Role.X: ("Put {} in X", "Take {} out of X"),
    Role.Y: ("Put {} in Y", "Take {} out of Y"),
    Role.OBSERVED: ("Observe {}", "Stop observing {}"),
}


def set_query_from_text(session: Session, text: str) -> bool:
    """Parse `text` as an independence query, and return whether it was accepted."""
    return session.apply_edit(
        f"Ask {text}", lambda document_state: notation.apply_query_notation(document_state, text)
    )


def resolve_instance_ids(session: Session, node_ids: Sequence[int], role: Role) -> list[int]:
    """Return the ground nodes that receive `role` when it is applied to `node_ids`.

    Observing a template node observes all its instances outside X and Y. For X or Y, the current
    instance is used, or the next one that is not in the opposite set.
    """
    network, query = session.network, session.state.query
    resolved_ids: list[int] = []
    ids_in_other_roles = {*query.x, *query.y}.difference(query.get_members(role))
    for node_id in node_ids:
        if node_id in session.ground_network.nodes:
            resolved_ids.append(node_id)
        elif not network.nodes[get_template_id(node_id)].is_fixed:
            instance_ids = network.get_instance_ids(node_id)
            current_index = get_instance_number(session.selection.get_instance_id(node_id))
            available_ids = [
                instance_id
                for instance_id in (*instance_ids[current_index:], *instance_ids[:current_index])
                if instance_id not in ids_in_other_roles
            ] or list(instance_ids)
            ids_in_role = [
                instance_id
                for instance_id in query.get_members(role)
                if instance_id in instance_ids
            ]
            resolved_ids += (
                sorted(available_ids) if role is Role.OBSERVED else ids_in_role or available_ids[:1]
            )
    if not resolved_ids:
        session.notifier.show_error(
            "A fixed parameter is not random, so it takes no part in a question."
        )
    return resolved_ids


def toggle_role(session: Session, node_ids: Sequence[int], role: Role) -> None:
    """Assign `role` to `node_ids`, or remove it if they all have it."""
    query = session.state.query
    if not (node_ids := resolve_instance_ids(session, node_ids, role)):
        return
    should_remove = set(node_ids) <= set(query.get_members(role))
    assign_template, remove_template = _COMMAND_NAMES_BY_ROLE[role]
    name_template = remove_template if should_remove else assign_template
    command_name = name_template.format(session.captions.describe_items(node_ids))
    set_query(session, command_name, query.with_role(node_ids, None if should_remove else role))


def observe_markov_blanket(session: Session, node_id: int) -> None:
    """Make `node_id` the only member of X, and observe its Markov blanket."""
    query = session.state.query
    node_id = session.selection.get_instance_id(node_id)
    graph = ConditionedGraph(session.ground_network.dag, set(), query.intervened - {node_id})
    blanket_ids = find_markov_blanket(graph.dag, node_id).member_ids
    query = query.with_node_sets(
        [node_id], [], [*blanket_ids, *sorted(query.intervened - {node_id, *blanket_ids})]
    )
    set_query(session, f"Observe the blanket of {session.captions.get_caption(node_id)}", query)


def set_query(session: Session, command_name: str, query: Query) -> None:
    """Replace the query, as one undo command called `command_name`."""
    session.apply_edit(command_name, lambda document_state: document_state.with_query(query))
