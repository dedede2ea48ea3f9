"""The Explore page that lists the implied independencies and the saved queries."""

import contextlib
from functools import partial
from itertools import islice
from typing import Any

from bngui.analysis.independence_test import check_independence
from bngui.errors import Error
from bngui.graph.d_separation import is_query_d_separated
from bngui.graph.implied_independencies import (
    iter_local_markov_independencies,
    iter_pairwise_independencies,
)
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.progress import ProgressCallback
from bngui.ui.commands import saved_queries as saved_query_commands
from bngui.ui.panels.explore.page import ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.widgets.blocks import (
    SMALL_STYLE,
    Block,
    Span,
    SpanStyle,
    build_heading,
    build_note,
    build_row,
)
from bngui.ui.widgets.shortcut_text import localize_modifiers

_PAGE_SIZE = 12
_MAX_LISTED_STATEMENTS = 1500
_SECTIONS = (
    ("Local Markov", "Given its parents, a node is independent of its other non-descendants."),
    ("Missing arrows", "Each arrow that is not there says one of these."),
)


def build_saved_query_blocks(
    page: ExplorePage[Any], with_numeric_check: bool = False
) -> list[Block]:
    """Return a row for each saved query with its d-separation result, and a link to save one."""
    session = page.session
    saved_queries = session.state.analysis_settings.saved_queries
    blocks: list[Block] = [build_heading("Pinned")]
    for saved_query in saved_queries:
        is_implied = is_query_d_separated(session.ground_network.dag, saved_query)
        statement_link = page.build_statement_link(saved_query)
        color = "good" if is_implied else "open"
        status = Span(
            "holds" if is_implied else "not implied",
            SpanStyle(color, 12, True, f"{color}_tint"),
            on_activate=statement_link.on_activate,
            on_remove=partial(saved_query_commands.remove_saved_query, session, saved_query),
        )
        check_spans = (
            _build_numeric_check_spans(session.ground_network, saved_query)
            if with_numeric_check
            else []
        )
        blocks.append(build_row(statement_link, *check_spans, trailing_span=status, indent=12))
    query = session.state.query
    if query.x and query.y and saved_query_commands.to_saved_query(query) not in saved_queries:
        save_query = partial(saved_query_commands.save_current_query, session)
        blocks.append(build_row(page.build_link("Pin the present question", save_query)))
    elif not saved_queries:
        blocks.append(
            build_note(
                localize_modifiers(
                    "Ask a question and press Alt+P. Its verdict then stays live here as you edit."
                )
            )
        )
    return blocks


def _build_numeric_check_spans(network: Network, query: Query) -> list[Span]:
    """Return the numeric check of `query`, if `network` is small enough for the GUI thread."""
    with contextlib.suppress(Error):
        if len(network.nodes) < 50 and network.joint_parameter_count < 5000:
            truth_text = "true" if check_independence(network, query).is_independent else "false"
            return [Span(f"{truth_text} of these numbers", SMALL_STYLE)]
    return []


class IndependenciesPage(ExplorePage[list[list[Query]]]):
    """Lists the local Markov and the pairwise independencies, for one node or for all."""

    tool = ExploreTool.INDEPENDENCIES

    def build_blocks(self) -> list[Block]:
        session = self.session
        dag = session.ground_network.dag
        node_id = session.highlights.inspected_node_id if session.selection.single_node else None
        visible_counts = [self.chips.get_visible_count(title, _PAGE_SIZE) for title, _ in _SECTIONS]

        def list_independencies(report_progress: ProgressCallback) -> list[list[Query]]:
            iterators = (
                iter_local_markov_independencies(dag, None if node_id is None else [node_id]),
                iter_pairwise_independencies(dag, node_id),
            )
            sections: list[list[Query]] = [[], []]
            for queries, iterator, count in zip(sections, iterators, visible_counts, strict=True):
                for query in islice(iterator, count + 1):
                    report_progress()
                    queries.append(query)
            return sections

        blocks = build_saved_query_blocks(self)
        sections = self.compute_cached(
            (IdentityKey(dag), node_id, visible_counts), list_independencies
        ).value
        if sections is None:
            return blocks + self.build_status_blocks()
        scope = "" if node_id is None else f"about {session.captions.get_caption(node_id)}"
        for (title, description), queries, count in zip(
            _SECTIONS, sections, visible_counts, strict=True
        ):
            blocks += [
                build_heading(title, scope),
                build_row(Span(description if queries else "There are none.", SMALL_STYLE)),
            ]
            blocks += [
                build_row(self.build_statement_link(query), indent=12) for query in queries[:count]
            ]
            if len(queries) > count:
                spans = [Span(f"These are the first {count:,}.", SMALL_STYLE)]
                if count < _MAX_LISTED_STATEMENTS:
                    spans.append(
                        self.build_link(
                            "List more", partial(self.chips.set_visible_count, title, 5 * count)
                        )
                    )
                blocks.append(build_row(*spans))
        return blocks
