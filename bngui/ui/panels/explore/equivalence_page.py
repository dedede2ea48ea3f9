"""The Explore page for the Markov equivalence class, and for comparing two graphs."""

from functools import partial

from bngui.errors import Error, QueryError
from bngui.formats.reading import load
from bngui.formatting import format_count, format_list
from bngui.graph.markov_equivalence import (
    find_distinguishing_independence,
    find_reversible_arcs,
    is_covered_arc,
    remap_dag_by_name,
)
from bngui.model.dag import Arc
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback
from bngui.ui.commands import structure as structure_commands
from bngui.ui.panels.explore.page import CachedResult, ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    SMALL_STYLE,
    Block,
    Card,
    Span,
    SpanStyle,
    build_heading,
    build_note,
    build_row,
)
from bngui.viewmodel.highlights import ArcHighlight, Highlights, clear_query_highlights

# An independence that only one graph implies and whether that graph is the current one, an error
# if the graphs are not comparable, or None if they are Markov equivalent.
EquivalenceComparison = tuple[Query, bool] | Error | None


class MarkovEquivalencePage(ExplorePage[tuple[list[Arc], EquivalenceComparison]]):
    """Lists the reversible and compelled arcs, and tests equivalence with another network."""

    tool = ExploreTool.MARKOV_EQUIVALENCE
    comparison_target: tuple[str, Network] | None = None

    def build_blocks(self) -> list[Block]:
        dag = self.session.ground_network.dag
        if (result := self._compute_equivalence().value) is None:
            return [*self.build_status_blocks(), *self._build_target_blocks()]
        reversible, comparison = result
        compelled_count = len(dag.arcs) - len(reversible)
        verb = "is" if compelled_count == 1 else "are"
        blocks: list[Block] = [
            build_heading("Its equivalence class"),
            build_row(
                Span(
                    f"{format_count(compelled_count, 'arrow')} {verb} compelled, "
                    f"and {len(reversible):,} may turn."
                )
            ),
        ]
        if self.session.network.has_distinct_ground_network:
            blocks.append(
                build_note("Arrows can be turned here only between discrete nodes, without plates.")
            )
        elif covered_arcs := [arc for arc in reversible if is_covered_arc(dag, arc)]:
            visible_indices, more_links = self.chips.truncate_list(
                "covered", range(len(covered_arcs)), highlights_nodes=False
            )
            arc_chips = [
                Span(
                    self.session.captions.describe_items(arcs=[covered_arcs[index]]),
                    CHIP_STYLE,
                    covered_arcs[index],
                    on_activate=partial(
                        structure_commands.apply_arc_reversal, self.session, covered_arcs[index]
                    ),
                )
                for index in visible_indices
            ]
            blocks += [
                build_row(
                    Span(
                        "These can turn at once. Press one to turn it and keep the "
                        "distribution. Others may then come free.",
                        SMALL_STYLE,
                    )
                ),
                build_row(*arc_chips, *more_links),
            ]
        elif dag.arcs:
            blocks.append(build_note("No other graph has these independencies."))
        return [*blocks, *self._build_target_blocks(), *self._build_comparison_blocks(comparison)]

    def apply_highlights(self, highlights: Highlights) -> Highlights:
        if self.result is None:
            return highlights
        reversible, comparison = self.result
        if isinstance(comparison, tuple) and comparison[0] == self.session.state.query:
            return highlights
        compelled = set(self.session.ground_network.dag.arcs).difference(reversible)
        return (
            clear_query_highlights(highlights)
            .with_arcs(ArcHighlight.REVERSIBLE, reversible)
            .with_arcs(ArcHighlight.COMPELLED, compelled)
        )

    def _build_target_blocks(self) -> list[Block]:
        sources = [
            ("the graph as it was", "this graph as it is now", self.session.ground_network),
            *((name, name, network) for name, network in self.context.list_other_networks()),
        ]
        links = [
            self.build_link(text, partial(self._set_comparison_target, name, network))
            for name, text, network in sources
        ]
        return [
            build_heading("Compare with"),
            self.build_link_row(self.build_link("a file…", self._open_comparison_file), *links),
        ]

    def _build_comparison_blocks(self, comparison: EquivalenceComparison) -> list[Block]:
        if self.comparison_target is None:
            return []
        name = self.comparison_target[0]
        if isinstance(comparison, Error):
            return [build_row(Span(str(comparison), SpanStyle("error")))]
        if comparison is None:
            rows = (
                build_row(Span("Equivalent", SpanStyle("good", 16, True))),
                build_row(Span(f"This graph and {name} imply the same independencies.")),
            )
            return [Card(rows, "good_tint", "")]
        query, holds_in_current_graph = comparison
        implying_name = "This graph" if holds_in_current_graph else name[:1].upper() + name[1:]
        other_name = name if holds_in_current_graph else "this graph"
        return [
            Card(
                (
                    build_row(Span("Not equivalent", SpanStyle("open", 16, True))),
                    build_row(Span(f"{implying_name} implies this, and {other_name} does not:")),
                    build_row(self.build_statement_link(query)),
                ),
                "open_tint",
                "",
            )
        ]

    def _set_comparison_target(self, name: str, network: Network) -> None:
        self.comparison_target = name, network

    def _open_comparison_file(self) -> None:
        if path := self.context.choose_file():
            self.worker.submit_task(
                f"Opening {path.name}",
                lambda _: load(path),
                partial(self._on_file_loaded, path.name),
            )

    def _on_file_loaded(self, name: str, document_state: DocumentState) -> None:
        self._set_comparison_target(name, document_state.network.ground_network)

    def _compute_equivalence(self) -> CachedResult[tuple[list[Arc], EquivalenceComparison]]:
        network = self.session.ground_network
        target = self.comparison_target

        def compare_graphs(_: ProgressCallback) -> tuple[list[Arc], EquivalenceComparison]:
            reversible = sorted(find_reversible_arcs(network.dag))
            if target is None:
                return reversible, None
            other_network = target[1]
            if unshared_names := sorted(
                network.id_by_name.keys() ^ other_network.id_by_name.keys()
            ):
                return reversible, QueryError(
                    f"They cannot be compared: only one of them has "
                    f"{format_list(unshared_names, 4)}."
                )
            return reversible, find_distinguishing_independence(
                network.dag, remap_dag_by_name(other_network, network)
            )

        return self.compute_cached((IdentityKey(network), IdentityKey(target)), compare_graphs)
