"""The Explore page that builds the minimal I-map for a variable order."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bngui.analysis.minimal_imap import ImapNode, build_minimal_imap
from bngui.edits.structure import replace_families
from bngui.formatting import format_count, format_list
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.paths import iter_paths
from bngui.model.network import Network
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback
from bngui.text.d_separation import format_path
from bngui.ui.panels.explore.page import CachedResult, ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    MUTED_STYLE,
    SMALL_STYLE,
    STRONG_STYLE,
    Block,
    Card,
    Row,
    Span,
    SpanStyle,
    build_note,
    build_row,
)
from bngui.ui.widgets.shortcut_text import localize_modifiers
from bngui.viewmodel.highlights import (
    ArcHighlight,
    Highlights,
    NodeHighlight,
    OverlayEdge,
    clear_query_highlights,
)


class MinimalImapPreview(NamedTuple):
    """The nodes in order, their network, and whether its CPDs were computed."""

    steps: list[ImapNode]
    network: Network
    has_parameters: bool


class MinimalImapPage(ExplorePage[MinimalImapPreview]):
    """Edits the variable order, and previews the minimal I-map whole or node by node."""

    tool = ExploreTool.MINIMAL_IMAP
    requested_order: tuple[int, ...] = ()
    step_index: int | None = None  # index of the node being added; None for all nodes

    def build_blocks(self) -> list[Block]:
        order = self._resolve_order()
        if len(order) < 2:
            return [build_note("Draw two nodes or more, then drag them into an order here.")]
        visible_ids, more_links = self.chips.truncate_list("order", order, default_count=30)
        order_chips = [
            Span(
                self.session.captions.get_caption(node_id),
                SpanStyle("accent", fill_color="accent_tint")
                if index == self.step_index
                else CHIP_STYLE,
                (node_id,),
                on_activate=partial(self._go_to_step, index),
                on_reorder=partial(self._move_node, index),
            )
            for index, node_id in enumerate(visible_ids)
        ]
        blocks: list[Block] = [
            build_row(
                Span(localize_modifiers("Drag them, or use Ctrl+arrow keys."), MUTED_STYLE),
                trailing_span=self.build_link("reverse", self._reverse_order),
            ),
            build_row(*order_chips, *more_links),
        ]
        if (preview := self._compute_minimal_imap().value) is None:
            return self.build_status_blocks() + blocks
        current_network = self.session.network
        size_rows = [
            build_row(
                Span(label, MUTED_STYLE),
                Span(
                    f"{format_count(len(network.dag.arcs), 'arrow')}, "
                    f"{format_count(network.parameter_count, 'parameter')}",
                    STRONG_STYLE,
                    min_x=110,
                ),
            )
            for label, network in (("Now", current_network), ("In this order", preview.network))
        ]
        discards_parameters = not preview.has_parameters and any(
            not node.cpd.is_empty for node in current_network.nodes.values()
        )
        apply_link = self.build_link(
            "Use this network, without numbers" if discards_parameters else "Use this network",
            partial(self._apply_preview, preview),
        )
        method_text = (
            "It has the same distribution."
            if preview.has_parameters
            else "Not every table is finished, so this goes by d-separation alone."
        )
        blocks.append(
            Card((*size_rows, build_row(Span(method_text, SMALL_STYLE)), build_row(apply_link)))
        )
        step_index = self.step_index
        if step_index is None:
            blocks.append(
                self.build_link_row(
                    self.build_link("Build it a node at a time ›", partial(self._go_to_step, 0))
                )
            )
            return blocks
        controls = []
        if step_index + 1 < len(order):
            controls.append(
                self.build_link("Add the next node ›", partial(self._go_to_step, step_index + 1))
            )
        controls.append(self.build_link("‹ Back", partial(self._go_to_step, step_index - 1)))
        controls.append(self.build_link("Whole", partial(self._go_to_step, -1)))
        reason_rows = self._build_reason_rows(preview.steps[step_index], order[:step_index])
        return [
            *blocks,
            self.build_link_row(*controls),
            Card(tuple(reason_rows), border_color="accent"),
        ]

    def apply_highlights(self, highlights: Highlights) -> Highlights:
        if len(self.session.network.nodes) < 2 or (result := self.result) is None:
            return highlights
        steps = result.steps if self.step_index is None else result.steps[: self.step_index + 1]
        current_id = None if self.step_index is None else steps[-1].node.id
        highlight_by_arc = {
            (parent_id, step.node.id): ArcHighlight.CURRENT
            if step.node.id == current_id
            else ArcHighlight.MINIMAL_IMAP
            for step in steps
            for parent_id in step.node.parents
        }
        existing_arcs = set(self.session.network.dag.arcs)
        tags = {step.node.id: f"{number}" for number, step in enumerate(steps, 1)}
        highlights = replace(
            clear_query_highlights(highlights),
            tags=tags,
            overlay_edges=tuple(
                OverlayEdge(*arc, highlight)
                for arc, highlight in highlight_by_arc.items()
                if arc not in existing_arcs
            ),
        )
        if highlight_by_arc.keys() != existing_arcs:
            highlights = replace(
                highlights,
                heading_lines=(
                    *highlights.heading_lines,
                    "A preview: the network itself has not changed",
                ),
            )
        for highlight in (ArcHighlight.MINIMAL_IMAP, ArcHighlight.CURRENT):
            highlights = highlights.with_arcs(
                highlight, (arc for arc in existing_arcs if highlight_by_arc.get(arc) is highlight)
            )
        reversed_arcs = {arc for arc in existing_arcs if arc[::-1] in highlight_by_arc}
        highlights = highlights.with_arcs(
            ArcHighlight.FADED, existing_arcs - highlight_by_arc.keys() - reversed_arcs
        ).with_arcs(ArcHighlight.HIDDEN, reversed_arcs)
        return highlights.with_nodes(
            NodeHighlight.FADED, (step.node.id for step in result.steps[len(steps) :])
        )

    def _build_reason_rows(self, step: ImapNode, predecessor_ids: tuple[int, ...]) -> list[Row]:
        """Return a row for each parent, with a path that is open unless that parent is given."""
        get_caption = self.session.captions.get_caption
        dag = self.session.network.dag
        node = step.node
        name = get_caption(node.id)
        rows = [
            build_row(
                Span(f"{len(predecessor_ids) + 1}. {name}", SpanStyle(font_size=15, is_bold=True))
            )
        ]
        if not predecessor_ids:
            return [*rows, build_note("It comes first, so it has no parents.")]
        for parent_id in node.parents[:20]:
            given_ids = {*node.parents, *step.pruned_parents} - {parent_id}
            path = next(iter_paths(ConditionedGraph(dag, given_ids), [parent_id], {node.id}))
            condition = (
                f"Given {format_list(map(get_caption, sorted(given_ids)), 3)}, the"
                if given_ids
                else "The"
            )
            reason = (
                f"{condition} path {format_path(path, get_caption, 8)} is open."
                if path.node_statuses
                else "An arrow joins them already."
            )
            rows.append(
                build_row(
                    Span(f"Needs {get_caption(parent_id)}.", STRONG_STYLE, (parent_id,)),
                    Span(reason),
                    indent=12,
                )
            )
        if step.pruned_parents:
            rows.append(
                build_note(
                    f"The graph alone would also call for "
                    f"{format_list(map(get_caption, step.pruned_parents))}, "
                    "but with these numbers that changes nothing."
                )
            )
        if non_parent_ids := [
            node_id
            for node_id in predecessor_ids
            if node_id not in (*node.parents, *step.pruned_parents)
        ]:
            condition = (
                f" given {format_list(map(get_caption, (*node.parents, *step.pruned_parents)), 3)}"
                if node.parents
                else ""
            )
            rows.append(
                build_note(
                    f"No arrow from {format_list(map(get_caption, non_parent_ids), 4, 'or')}: "
                    f"{name} is "
                    f"independent of {'it' if len(non_parent_ids) == 1 else 'them'}{condition}."
                )
            )
        return rows

    def _resolve_order(self) -> tuple[int, ...]:
        """Return `requested_order` followed by the other nodes; reset an out-of-range `step_index`.

        A deleted node stays in `requested_order`, so that undo restores its position.
        """
        dag = self.session.network.dag
        order = tuple(
            dict.fromkeys(
                node_id
                for node_id in (*self.requested_order, *dag.topological_order)
                if node_id in dag.parents
            )
        )
        if self.step_index is not None and self.step_index >= len(order):
            self.step_index = None
        return order

    def _compute_minimal_imap(self) -> CachedResult[MinimalImapPreview]:
        network = self.session.network
        order = self._resolve_order()

        def build_preview(report_progress: ProgressCallback) -> MinimalImapPreview:
            has_parameters = all(node.cpd.is_complete for node in network.nodes.values())
            steps = list(build_minimal_imap(network, order, has_parameters, report_progress))
            return MinimalImapPreview(
                steps, network.with_nodes(step.node for step in steps), has_parameters
            )

        return self.compute_cached((IdentityKey(network), order), build_preview)

    def _go_to_step(self, step_index: int) -> None:
        self.step_index = step_index if 0 <= step_index < len(self._resolve_order()) else None
        self.refresh_panel()

    def _move_node(self, index: int, offset: int) -> None:
        order = list(self._resolve_order())
        order.insert(max(0, index + offset), order.pop(index))
        self.requested_order = tuple(order)
        self.refresh_panel()

    def _reverse_order(self) -> None:
        self.requested_order = self._resolve_order()[::-1]

    def _apply_preview(self, result: MinimalImapPreview) -> None:
        def rebuild_network(previous_state: DocumentState) -> DocumentState:
            return replace_families(previous_state, [step.node for step in result.steps])

        self.step_index = None
        self.session.apply_edit(
            f"Rebuild in the order "
            f"{self.session.captions.format_list(self._resolve_order(), 6, '')}",
            rebuild_network,
        )
