"""Commands that change the analysis settings: saved queries, premises, reference distribution."""

from dataclasses import replace
from typing import Any

from bngui.formats.notation import format_query
from bngui.model.evidence import Evidence
from bngui.model.query import Query
from bngui.ui.session.session import Session


def update_analysis_settings(session: Session, command_name: str, **changes: Any) -> bool:
    """Replace the fields of the analysis settings that `changes` names, as one undo command."""
    return session.apply_edit(
        command_name,
        lambda document_state: replace(
            document_state, analysis_settings=replace(document_state.analysis_settings, **changes)
        ),
    )


def to_saved_query(query: Query) -> Query:
    """Return `query` without the fields that do not affect d-separation."""
    return replace(query, evidence=Evidence(likelihoods=query.evidence.likelihoods), show_mpe=False)


def save_current_query(session: Session) -> None:
    """Add the current query to the saved queries, unless it is already there."""
    query, saved_queries = (
        to_saved_query(session.state.query),
        session.state.analysis_settings.saved_queries,
    )
    text = format_query(session.ground_network, query)
    if query not in saved_queries:
        update_analysis_settings(session, f"Pin {text}", saved_queries=(*saved_queries, query))
    session.notifier.show_message(
        f"{text} is pinned. Its live verdict is under Explore: What the graph implies."
    )


def remove_saved_query(session: Session, query: Query) -> None:
    """Remove `query` from the saved queries."""
    saved_queries = tuple(
        other for other in session.state.analysis_settings.saved_queries if other != query
    )
    update_analysis_settings(
        session, f"Unpin {format_query(session.ground_network, query)}", saved_queries=saved_queries
    )
