"""Commands that enter and leave Focus, which shows only the nodes that matter."""

from bngui.graph.focus_sets import find_query_nodes, list_blanket_nodes, list_explanation_nodes
from bngui.model.plates import get_template_id
from bngui.ui.session.focus_policy import FOCUS_PATH_COUNT, MAX_FOCUSED_NODES, with_focus
from bngui.ui.session.session import Session

_MAX_BLANKET_NODES = 40


def toggle_focus(session: Session) -> None:
    """Leave Focus, or else focus on the selection or the question."""
    if not leave_focus(session):
        _enter_focus(session)


def leave_focus(session: Session) -> bool:
    """Show every node at its saved position, and return whether there was a focus."""
    if session.state.diagram.focused_ids is None:
        return False
    return session.apply_edit(
        "Leave Focus", lambda document_state: with_focus(document_state, None), is_view_only=True
    )


def _enter_focus(session: Session) -> None:
    """Focus on the Markov blanket of the selection, unless it lies within X and Y."""
    query, selected_ids = session.state.query, session.list_selected_node_ids()
    queried_ids = list(dict.fromkeys(map(get_template_id, (*query.x, *query.y))))
    if query.x and query.y and set(selected_ids) <= set(queried_ids):
        session.query.ensure_paths_listed(FOCUS_PATH_COUNT)
        if _set_focus(session, "the question", [*find_query_nodes(session.query.result)]):
            session.notifier.show_message(
                "Showing the first paths of the question. Choosing another path adds its nodes."
            )
    elif center_ids := selected_ids or queried_ids:
        blanket_ids = list_blanket_nodes(session.network.dag, center_ids)
        shown_ids = blanket_ids[: max(_MAX_BLANKET_NODES, len(center_ids))]
        subject = session.captions.describe_items(center_ids)
        extent = "the" if shown_ids == blanket_ids else "a part of the"
        if _set_focus(session, subject, [*shown_ids, *queried_ids]):
            session.notifier.show_message(f"Showing {extent} Markov blanket of {subject}.")
    else:
        session.notifier.show_message(
            "Select a node, or choose X and Y. Focus then hides what does not matter to it."
        )


def _set_focus(session: Session, subject: str, node_ids: list[int]) -> bool:
    """Focus on `node_ids` and the first and displayed paths, and return whether that succeeded."""
    result = session.query.result
    for path in (*result.paths[:1], session.displayed_path):
        node_ids = node_ids + list_explanation_nodes(result.graph, path)
    focused_state = with_focus(session.state, node_ids)
    if focused_state.diagram.focused_ids is None:
        session.notifier.show_error(
            f"Focus shows at most {MAX_FOCUSED_NODES} nodes, too few for {subject}."
        )
        return False
    return session.apply_edit(f"Focus on {subject}", lambda _: focused_state, is_view_only=True)
