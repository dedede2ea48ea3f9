"""The Explore page that lists the minimal d-separating sets of X and Y."""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from bngui.formatting import format_count
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.separators import (
    find_minimum_separator,
    find_separation_changing_nodes,
    iter_minimal_separators,
)
from bngui.model.query import Role
from bngui.progress import ProgressCallback
from bngui.ui.commands import query as query_commands
from bngui.ui.panels.explore.page import CachedResult, ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    SMALL_STYLE,
    STRONG_STYLE,
    Block,
    Card,
    Span,
    SpanStyle,
    build_heading,
    build_note,
    build_row,
)
from bngui.viewmodel.highlights import Highlights, NodeHighlight

_PAGE_SIZE = 20
_MAX_LISTED_SEPARATORS = 2000


class SeparatorSearchResult(NamedTuple):
    """The minimal separators, and the nodes whose observation would change the d-separation."""

    separators: list[frozenset[int]]  # sorted by size; includes a minimum separator
    is_complete: bool
    separation_changing_ids: list[int]


class SeparatorsPage(ExplorePage[SeparatorSearchResult]):
    """Lists the minimal separators; clicking one makes it the conditioning set."""

    tool = ExploreTool.SEPARATORS

    def build_blocks(self) -> list[Block]:
        session = self.session
        separation = session.query.result
        if separation.is_separated is None:
            return self.build_missing_query_blocks()
        status = Span(
            "d-separated" if separation.is_separated else "not d-separated",
            SpanStyle("good" if separation.is_separated else "open", is_bold=True),
        )
        blocks: list[Block] = [
            build_row(
                self.build_statement_link(separation.query, STRONG_STYLE), trailing_span=status
            )
        ]
        if (result := self._compute_separators().value) is None:
            return blocks + self.build_status_blocks()
        visible_ids, more_links = self.chips.truncate_list("flips", result.separation_changing_ids)
        node_chips = [
            Span(
                session.captions.get_caption(node_id),
                CHIP_STYLE,
                (node_id,),
                on_activate=partial(query_commands.toggle_role, session, [node_id], Role.OBSERVED),
            )
            for node_id in visible_ids
        ]
        verb = "connect" if separation.is_separated else "separate"
        if node_chips:
            blocks.append(build_note(f"Also observing any one of these would {verb} them:"))
            blocks.append(build_row(*node_chips, *more_links))
        else:
            blocks.append(build_note(f"No single further observation would {verb} them."))
        return blocks + self._build_separator_blocks(result)

    def apply_highlights(self, highlights: Highlights) -> Highlights:
        if self.session.query.result.is_separated is None or (result := self.result) is None:
            return highlights
        tags = {**highlights.tags, **dict.fromkeys(result.separation_changing_ids, "would flip it")}
        return replace(highlights, tags=tags, callouts=()).with_nodes(
            NodeHighlight.CHANGES_SEPARATION, result.separation_changing_ids
        )

    def _build_separator_blocks(self, result: SeparatorSearchResult) -> list[Block]:
        separation = self.session.query.result
        query = separation.query
        separators = result.separators
        count_text = (
            format_count(len(separators), "set")
            if result.is_complete
            else f"the first {len(separators):,}; there are more"
        )
        blocks: list[Block] = [
            build_heading("Minimal separators", count_text if separators else "")
        ]
        if not separators:
            are_adjacent = any(not path.node_statuses for path in separation.paths)
            reason = (
                "an arrow joins them directly"
                if are_adjacent
                else "an open path runs through latent nodes, which cannot be observed"
            )
            return [*blocks, build_row(Span(f"No set exists: {reason}.", SpanStyle("open")))]
        for separator in separators:
            names = (
                self.session.captions.format_list(sorted(separator), 30, conjunction="")
                or "Nothing needs observing"
            )
            smallest_badge = (
                Span("smallest", SpanStyle("good", 12, True, "good_tint"))
                if separator and len(separator) == len(separators[0])
                else None
            )
            new_query = query.with_node_sets(
                query.x, query.y, [*sorted(separator), *sorted(query.intervened)]
            )
            observe_separator = partial(
                query_commands.set_query,
                self.session,
                f"Observe {self.session.captions.describe_items(sorted(separator)) or 'nothing'}",
                new_query,
            )
            is_observed = separator == set(query.observed) - query.intervened
            blocks.append(
                Card(
                    (
                        build_row(
                            Span(names, STRONG_STYLE if is_observed else SpanStyle()),
                            trailing_span=smallest_badge,
                        ),
                    ),
                    border_color="good" if is_observed else "border",
                    node_ids=tuple(separator),
                    on_activate=observe_separator,
                )
            )
        if not result.is_complete and len(separators) < _MAX_LISTED_SEPARATORS:
            blocks.append(
                build_row(
                    self.build_link(
                        "List more",
                        partial(
                            self.chips.set_visible_count,
                            "separators",
                            min(_MAX_LISTED_SEPARATORS, 5 * self._get_visible_count()),
                        ),
                    )
                )
            )
        return [
            *blocks,
            build_row(
                Span("Press a set to observe it. None of its members is redundant.", SMALL_STYLE)
            ),
        ]

    def _get_visible_count(self) -> int:
        return self.chips.get_visible_count("separators", _PAGE_SIZE)

    def _compute_separators(self) -> CachedResult[SeparatorSearchResult]:
        separation = self.session.query.result
        query, graph = separation.query, separation.graph
        latent_ids = self.session.ground_network.latent_ids
        max_count = self._get_visible_count()
        x, y = set(query.x), set(query.y)

        def find_separators(report_progress: ProgressCallback) -> SeparatorSearchResult:
            unobserved_graph = ConditionedGraph(
                graph.dag, query.intervened, virtual_evidence_nodes=graph.virtual_evidence_nodes
            )
            separators = []
            for separator in islice(
                iter_minimal_separators(unobserved_graph, x, y, latent_ids), max_count + 1
            ):
                report_progress()
                separators.append(separator)
            is_complete = len(separators) <= max_count
            if not is_complete:
                minimum_separator = (
                    find_minimum_separator(unobserved_graph, x, y, latent_ids) or frozenset()
                )
                separators = list(dict.fromkeys([minimum_separator, *separators]))[:max_count]
            changing_ids = sorted(find_separation_changing_nodes(graph, x, y) - latent_ids)
            return SeparatorSearchResult(sorted(separators, key=len), is_complete, changing_ids)

        return self.compute_cached((IdentityKey(graph), latent_ids, max_count), find_separators)
