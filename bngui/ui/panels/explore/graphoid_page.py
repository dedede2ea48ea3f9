"""The Explore page that derives independence statements with the graphoid axioms."""

from collections.abc import Mapping
from functools import partial

from bngui.errors import Error
from bngui.formats.notation import parse_statement
from bngui.graph.d_separation import is_query_d_separated
from bngui.graph.graphoid_axioms import (
    MAX_GRAPHOID_VARIABLES,
    Derivation,
    compute_graphoid_closure,
    extract_proof,
)
from bngui.model.query import Query, Statement
from bngui.ui.commands import query as query_commands
from bngui.ui.commands.saved_queries import update_analysis_settings
from bngui.ui.files.examples import COUNTEREXAMPLES
from bngui.ui.panels.explore.independencies_page import build_saved_query_blocks
from bngui.ui.panels.explore.page import INDEPENDENCE_SYMBOL, ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    MUTED_STYLE,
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

_PAGE_SIZE = 15


class GraphoidPage(ExplorePage[Mapping[Statement, Derivation]]):
    """Lists the premises, their closure under the axioms, and the proof of one conclusion."""

    tool = ExploreTool.GRAPHOID_AXIOMS
    input_placeholder = "Type a statement, such as  x _|_ y, w | z"
    selected_statement: Statement | None = None

    def submit_text(self, text: str) -> bool:
        try:
            premises = tuple(
                dict.fromkeys(
                    (*self.session.state.analysis_settings.premises, parse_statement(text))
                )
            )
            compute_graphoid_closure(premises[-1:])
        except Error as error:
            self.session.notifier.show_error(str(error))
            return False
        return update_analysis_settings(self.session, f"Suppose {text}", premises=premises)

    def build_blocks(self) -> list[Block]:
        settings = self.session.state.analysis_settings
        premises = self._list_premises()
        source_text = ""
        if premises:
            source_text = "as typed" if settings.premises else "the pins that hold"
        blocks = (
            build_saved_query_blocks(self, with_numeric_check=True)
            if settings.saved_queries and not settings.premises
            else []
        )
        blocks.append(build_heading("Suppose", source_text))
        if premises:
            blocks.append(build_row(*map(self._build_premise_chip, premises)))
        else:
            blocks.append(
                build_note(
                    f"Type statements over up to {MAX_GRAPHOID_VARIABLES} variables above, or pin "
                    f"some that hold in the graph."
                )
            )
        toggle_positivity = partial(
            update_analysis_settings,
            self.session,
            f"{'Stop assuming' if settings.assumes_positivity else 'Assume'} positivity",
            assumes_positivity=not settings.assumes_positivity,
        )
        positivity_text = (
            "No combination has probability 0, so intersection applies."
            if settings.assumes_positivity
            else "Intersection is not used: it needs a positive distribution."
        )
        blocks.append(
            build_row(
                Span(positivity_text, SMALL_STYLE),
                self.build_link(
                    "Drop that" if settings.assumes_positivity else "Assume one", toggle_positivity
                ),
            )
        )
        if premises:
            derivations = self.compute_cached(
                (premises, settings.assumes_positivity),
                lambda _: compute_graphoid_closure(premises, settings.assumes_positivity),
            ).value
            blocks += (
                self.build_status_blocks()
                if derivations is None
                else self._build_conclusion_blocks(derivations)
            )
        return blocks + self._build_counterexample_blocks()

    def _list_premises(self) -> tuple[Statement, ...]:
        """Return the typed premises, or else the saved queries that the graph implies."""
        settings = self.session.state.analysis_settings
        network = self.session.ground_network
        observational_queries = (
            query
            for query in settings.saved_queries
            if not (query.intervened or query.evidence.likelihoods)
        )
        return settings.premises or tuple(
            network.to_statement(query)
            for query in observational_queries
            if is_query_d_separated(network.dag, query)
        )

    def _build_premise_chip(self, statement: Statement) -> Span:
        typed_premises = self.session.state.analysis_settings.premises
        other_premises = tuple(other for other in typed_premises if other != statement)
        remove_premise = partial(
            update_analysis_settings,
            self.session,
            f"Stop supposing {statement}",
            premises=other_premises,
        )
        return Span(
            _format_statement(statement),
            CHIP_STYLE,
            self._find_node_ids(statement),
            on_activate=partial(self._set_query_from_statement, statement),
            on_remove=remove_premise if typed_premises else None,
        )

    def _build_conclusion_blocks(self, derivations: Mapping[Statement, Derivation]) -> list[Block]:
        """Return a card for each derived statement; of a symmetric pair, only the first derived."""
        index_by_statement = {statement: index for index, statement in enumerate(derivations)}
        conclusions = [
            candidate
            for candidate in derivations
            if derivations[candidate].rule != "given"
            and index_by_statement[candidate]
            < index_by_statement[Statement(candidate.y, candidate.x, candidate.given)]
        ]
        conclusions.sort(key=lambda statement: len(derivations[statement].premises), reverse=True)
        visible_count = self.chips.get_visible_count("conclusions", _PAGE_SIZE)
        blocks: list[Block] = [
            build_heading("It follows that", f"{len(conclusions):,}, and their mirror images")
        ]
        for statement in conclusions[:visible_count]:
            rows = [
                build_row(
                    Span(
                        _format_statement(statement),
                        STRONG_STYLE if statement == self.selected_statement else SpanStyle(),
                    ),
                    trailing_span=Span(derivations[statement].rule, SMALL_STYLE),
                )
            ]
            if statement == self.selected_statement:
                line_number_by_step = {
                    step: line_number
                    for line_number, step in enumerate(extract_proof(derivations, statement), 1)
                }
                for step, line_number in line_number_by_step.items():
                    premise_numbers = ", ".join(
                        str(line_number_by_step[premise]) for premise in derivations[step].premises
                    )
                    rows.append(
                        build_row(
                            Span(f"{line_number}", SMALL_STYLE),
                            Span(_format_statement(step), min_x=20),
                            trailing_span=Span(
                                f"{derivations[step].rule} {premise_numbers}", SMALL_STYLE
                            ),
                            indent=20,
                        )
                    )
            border = "accent" if statement == self.selected_statement else "border"
            blocks.append(
                Card(
                    tuple(rows),
                    border_color=border,
                    node_ids=self._find_node_ids(statement),
                    on_activate=partial(self._toggle_selection, statement),
                )
            )
        if len(conclusions) > visible_count:
            blocks.append(
                build_row(
                    self.build_link(
                        f"{len(conclusions) - visible_count:,} more",
                        partial(self.chips.set_visible_count, "conclusions", 5 * visible_count),
                    )
                )
            )
        return [
            *blocks,
            build_row(
                Span(
                    "The rules are sound but not complete: what is missing here may still be true.",
                    SMALL_STYLE,
                )
            ),
        ]

    def _build_counterexample_blocks(self) -> list[Block]:
        return [
            build_heading("What does not follow"),
            *(
                build_row(
                    self.build_link(example.name, partial(self.context.open_example, example)),
                    Span(example.description, MUTED_STYLE),
                )
                for example in COUNTEREXAMPLES
            ),
        ]

    def _find_node_ids(self, statement: Statement) -> tuple[int, ...]:
        id_by_name = self.session.ground_network.id_by_name
        return tuple(
            id_by_name[name] for names in statement for name in sorted(names) if name in id_by_name
        )

    def _toggle_selection(self, statement: Statement) -> None:
        self.selected_statement = None if statement == self.selected_statement else statement
        if self.selected_statement:
            self._set_query_from_statement(statement)
        self.refresh_panel()

    def _set_query_from_statement(self, statement: Statement) -> None:
        """Make `statement` the current query, if the network has all of its variables."""
        id_by_name = self.session.ground_network.id_by_name
        if all(name in id_by_name for names in statement for name in names):
            x, y, given = (tuple(id_by_name[name] for name in sorted(names)) for names in statement)
            query_commands.set_query(
                self.session, f"Ask {_format_statement(statement)}", Query(x, y, given)
            )


def _format_statement(statement: Statement) -> str:
    x, y, given = (", ".join(sorted(names)) for names in statement)
    return f"{x} {INDEPENDENCE_SYMBOL} {y} | {given}" if given else f"{x} {INDEPENDENCE_SYMBOL} {y}"
