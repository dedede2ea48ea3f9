"""The Explore page that steps through Bayes-ball or the ancestral moral graph criterion."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from bngui.model.dag import Dag
from bngui.text.algorithm_steps import (
    BayesBallStep,
    MoralizationStep,
    describe_bayes_ball,
    describe_moralization,
)
from bngui.text.node_labels import format_plain_label
from bngui.ui.panels.explore.page import ExplorePage, PageContext
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.session.worker import Worker
from bngui.ui.widgets.blocks import (
    MUTED_STYLE,
    SMALL_STYLE,
    Block,
    Card,
    Span,
    SpanStyle,
    build_choice_chip,
    build_row,
)
from bngui.viewmodel.highlights import (
    ArcHighlight,
    Highlights,
    NodeHighlight,
    OverlayEdge,
    filter_role_highlights,
)

_MAX_PREVIOUS_STEPS = 6


class BayesBallPage(ExplorePage[list[BayesBallStep] | list[MoralizationStep]]):
    """Displays one step of a d-separation algorithm at a time, with playback controls."""

    tool = ExploreTool.BAYES_BALL

    def __init__(
        self,
        chips: NodeChipFactory,
        worker: Worker,
        refresh_panel: Callable[[], None],
        context: PageContext,
    ) -> None:
        super().__init__(chips, worker, refresh_panel, context)
        self.uses_moral_graph = False
        self.step_index = 0
        self._input_key: object = None
        self._playback_timer = QTimer(worker, interval=1600)
        self._playback_timer.timeout.connect(self._advance_playback)

    def build_blocks(self) -> list[Block]:
        algorithm_row = build_row(
            *(
                build_choice_chip(
                    text,
                    uses_moral_graph == self.uses_moral_graph,
                    partial(self._select_algorithm, uses_moral_graph),
                )
                for text, uses_moral_graph in (("Search", False), ("Moral graph", True))
            )
        )
        query = self.session.query.result.query
        if not query.x or (self.uses_moral_graph and not query.y):
            return [algorithm_row, *self.build_missing_query_blocks()]
        if (steps := self._compute_steps()) is None:
            return [algorithm_row, *self.build_status_blocks()]
        is_playing = self._playback_timer.isActive()
        controls = self.build_link_row(
            self.build_link("‹ Back", partial(self._go_to_step, self.step_index - 1)),
            self.build_link("Step ›", partial(self._go_to_step, self.step_index + 1)),
            self.build_link(
                "Pause" if is_playing else "Play",
                self._playback_timer.stop if is_playing else self._start_playback,
            ),
            self.build_link("Start", partial(self._go_to_step, 0)),
            self.build_link("End", partial(self._go_to_step, len(steps) - 1)),
        )
        current_card = Card(
            (
                build_row(Span(f"Step {self.step_index + 1:,} of {len(steps):,}", SMALL_STYLE)),
                build_row(Span(steps[self.step_index].sentence, SpanStyle(font_size=15))),
            ),
            border_color="accent",
        )
        previous_indices = range(
            self.step_index - 1, max(-1, self.step_index - 1 - _MAX_PREVIOUS_STEPS), -1
        )
        return [
            algorithm_row,
            controls,
            current_card,
            *(
                build_row(
                    Span(f"{index + 1}", SMALL_STYLE),
                    Span(steps[index].sentence, MUTED_STYLE, min_x=26),
                    indent=26,
                )
                for index in previous_indices
            ),
        ]

    def apply_highlights(self, highlights: Highlights) -> Highlights:
        separation = self.session.query.result
        query, graph = separation.query, separation.graph
        if not query.x or (self.uses_moral_graph and not query.y) or (steps := self.result) is None:
            return highlights
        current_step = steps[self.step_index]
        highlights = filter_role_highlights(highlights)
        if isinstance(current_step, MoralizationStep):
            return _apply_moralization_highlights(highlights, current_step, graph.dag)
        completed_steps = [
            step for step in steps[: self.step_index + 1] if isinstance(step, BayesBallStep)
        ]
        visited_ids = {step.node_id for step in completed_steps if step.node_id is not None}
        current_ids = [] if current_step.node_id is None else [current_step.node_id]
        tags = dict.fromkeys(graph.evidence_ancestors - graph.observed, "marked")
        return (
            replace(highlights, tags=tags | dict.fromkeys(current_ids, current_step.action))
            .with_nodes(NodeHighlight.D_CONNECTED, visited_ids - graph.observed - set(query.x))
            .with_nodes(NodeHighlight.HOVERED, current_ids)
            .with_arcs(
                ArcHighlight.D_CONNECTING, (arc for step in completed_steps for arc in step.arcs)
            )
            .with_arcs(ArcHighlight.CURRENT, current_step.arcs)
        )

    def cancel_tasks(self) -> None:
        super().cancel_tasks()
        self._playback_timer.stop()

    def _compute_steps(self) -> list[BayesBallStep] | list[MoralizationStep] | None:
        separation = self.session.query.result
        query, graph = separation.query, separation.graph
        network = self.session.ground_network
        input_key = (IdentityKey(graph), self.uses_moral_graph)
        if input_key != self._input_key:
            self._input_key = input_key
            self.step_index = 0
            self._playback_timer.stop()
        list_steps = describe_moralization if self.uses_moral_graph else describe_bayes_ball
        return self.compute_cached(
            (input_key, IdentityKey(network)),
            lambda _: list_steps(
                graph,
                query.x,
                set(query.y),
                lambda node_id: format_plain_label(network.nodes[node_id]),
            ),
        ).value

    def _select_algorithm(self, uses_moral_graph: bool) -> None:
        self.uses_moral_graph = uses_moral_graph
        self.refresh_panel()

    def _go_to_step(self, step_index: int) -> None:
        steps = self._compute_steps() or []
        self.step_index = max(0, min(step_index, len(steps) - 1))
        if self.step_index >= len(steps) - 1:
            self._playback_timer.stop()
        if (
            steps
            and isinstance(step := steps[self.step_index], BayesBallStep)
            and step.node_id is not None
        ):
            self.session.scroll_requested.emit([step.node_id])

    def _start_playback(self) -> None:
        self._go_to_step(
            0 if self.step_index + 1 == len(self._compute_steps() or []) else self.step_index + 1
        )
        self._playback_timer.start()

    def _advance_playback(self) -> None:
        self._go_to_step(self.step_index + 1)
        self.refresh_panel()


def _apply_moralization_highlights(
    highlights: Highlights, step: MoralizationStep, dag: Dag
) -> Highlights:
    ancestral_arcs = {arc for arc in dag.arcs if step.node_ids.issuperset(arc)}
    path_edges = {frozenset(link) for link in step.path_edges}
    moral_links = (
        OverlayEdge(
            first_id,
            second_id,
            ArcHighlight.MORAL_PATH
            if {first_id, second_id} in path_edges
            else ArcHighlight.MORAL_EDGE,
        )
        for first_id, second_id in step.moral_edges
    )
    return (
        replace(highlights, overlay_edges=tuple(moral_links))
        .with_nodes(NodeHighlight.FADED, dag.parents.keys() - step.node_ids)
        .with_arcs(ArcHighlight.FADED, set(dag.arcs) - ancestral_arcs)
        .with_arcs(ArcHighlight.UNDIRECTED, ancestral_arcs if step.is_undirected else ())
        .with_arcs(
            ArcHighlight.MORAL_PATH, (arc for arc in ancestral_arcs if frozenset(arc) in path_edges)
        )
    )
