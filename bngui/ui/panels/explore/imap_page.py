"""The Explore page that checks whether the graph is an I-map of a reference distribution."""

from dataclasses import replace
from functools import partial
from itertools import combinations

from PySide6.QtGui import QGuiApplication

from bngui.analysis.imap_check import (
    ImapResult,
    align_reference,
    build_network_from_joint,
    check_imap,
    project_onto_network,
)
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits.state_replacement import replace_states
from bngui.edits.structure import add_arcs, remove_items
from bngui.errors import LimitError, UnfinishedError
from bngui.formats.tabular.joint_table import parse_joint_table
from bngui.formatting import format_count, format_list
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.node_placement import assign_missing_positions
from bngui.model.ids import TemplateId
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState
from bngui.ui.commands.saved_queries import update_analysis_settings
from bngui.ui.panels.explore.page import CachedResult, ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.widgets.blocks import (
    SMALL_STYLE,
    Block,
    Card,
    Span,
    SpanStyle,
    build_heading,
    build_note,
    build_row,
)
from bngui.viewmodel.highlights import ArcHighlight, Highlights, OverlayEdge, clear_query_highlights

_MAX_COMPLETE_GRAPH_NODES = 24


class ImapPage(ExplorePage[ImapResult]):
    """Stores a reference distribution, and repeats the I-map check whenever the graph changes."""

    tool = ExploreTool.IMAP_CHECK

    def build_blocks(self) -> list[Block]:
        reference = self.session.state.analysis_settings.reference_distribution
        reference_links = (
            self.build_link("Hold this network's joint", self._store_reference),
            self.build_link("Paste a joint table", self._paste_reference),
        )
        if reference is None:
            return [
                build_note(
                    "Hold a distribution, then edit the arrows freely and see whether it still "
                    "passes: whether it equals the product of its own conditionals."
                ),
                self.build_link_row(*reference_links),
                build_row(
                    Span(
                        "A joint table has a column for each variable, under its name, and the "
                        "probabilities last.",
                        SMALL_STYLE,
                    )
                ),
            ]
        result = self._check_imap(reference).value
        clear_reference = partial(
            update_analysis_settings,
            self.session,
            "Let go of the held distribution",
            reference_distribution=None,
        )
        return [
            *(
                self.build_status_blocks()
                if result is None
                else self._build_result_blocks(result, reference)
            ),
            build_heading("Try"),
            self.build_link_row(
                self.build_link("The complete graph", self._make_graph_complete),
                self.build_link("The empty graph", self._remove_all_arcs),
            ),
            build_heading("The held distribution", format_count(len(reference.nodes), "variable")),
            self.build_link_row(*reference_links, self.build_link("Let go", clear_reference)),
        ]

    def apply_highlights(self, highlights: Highlights) -> Highlights:
        document_state = self.session.state
        if document_state.analysis_settings.reference_distribution is None or self.result is None:
            return highlights
        violation = self.result.violated_independence
        if not violation or violation == document_state.query:
            return highlights
        (node_id,) = violation.x
        if len(violation.y) == 1:
            missing_arc = OverlayEdge(violation.y[0], node_id, ArcHighlight.MISSING_DEPENDENCE)
            return replace(clear_query_highlights(highlights), overlay_edges=(missing_arc,))
        tags = {node_id: "depends on", **dict.fromkeys(violation.y, "these together")}
        return replace(clear_query_highlights(highlights), tags=tags)

    def _build_result_blocks(self, result: ImapResult, reference: Network) -> list[Block]:
        color = "good" if result.is_imap else "open"
        title = "It passes" if result.is_imap else "It does not pass"
        rows = [build_row(Span(title, SpanStyle(color, 19, True)))]
        if result.is_imap:
            rows.append(build_row(Span("It is the product of its own conditionals on this graph.")))
        else:
            divergence_text = (
                "Its KL divergence from the product of its conditionals is "
                f"{result.divergence:.4g} bits."
            )
            rows.append(build_row(Span(divergence_text)))
            if result.violated_independence:
                rows.append(build_row(Span("The graph implies this, which it breaks:")))
                rows.append(build_row(self.build_statement_link(result.violated_independence)))
            else:
                rows.append(
                    build_row(Span("The independence that it breaks is too large to test."))
                )
        fill_link = self.build_link("Fill the tables from it", partial(self._fill_cpts, reference))
        parameter_count = Span(
            format_count(self.session.network.parameter_count, "parameter"), SMALL_STYLE
        )
        return [
            Card(tuple(rows), f"{color}_tint", ""),
            build_row(fill_link, trailing_span=parameter_count),
        ]

    def _check_imap(self, reference: Network) -> CachedResult[ImapResult]:
        network = self.session.network
        return self.compute_cached(
            (IdentityKey(reference), IdentityKey(network)),
            lambda report_progress: check_imap(
                align_reference(reference, network), network.dag, report_progress
            ),
        )

    def _store_reference(self) -> None:
        def set_reference(document_state: DocumentState) -> DocumentState:
            network = document_state.network
            network.require_discrete_without_plates("The filter")
            for node in network.nodes.values():
                if error_message := network.get_cpt_error(node):
                    raise UnfinishedError(
                        f"There is no joint distribution to hold yet. {error_message}"
                    )
            # The reference omits labels, notes and every other field that is not probabilistic.
            nodes = {
                node_id: Node(node_id, node.name, node.states, node.parents, node.discrete_cpd)
                for node_id, node in network.nodes.items()
            }
            reference = Network(nodes) if nodes else None
            return replace(
                document_state,
                analysis_settings=replace(
                    document_state.analysis_settings, reference_distribution=reference
                ),
            )

        self.session.apply_edit("Hold the joint distribution", set_reference)

    def _paste_reference(self) -> None:
        """Store the joint table on the clipboard as the reference distribution.

        If its variables differ from those of the network, they replace the network.
        """
        messages = []

        def set_reference(document_state: DocumentState) -> DocumentState:
            names, states_by_variable, joint_table, total = parse_joint_table(
                QGuiApplication.clipboard().text(), document_state.network
            )
            reference = build_network_from_joint(names, states_by_variable, joint_table)
            if abs(total - 1) > 1e-6:
                messages.append(f"The numbers summed to {total:.6g}, and were divided by that.")
            if set(names) == document_state.network.id_by_name.keys():
                document_state.network.require_discrete_without_plates("The filter")
                changed_names = []
                for name, state_names in zip(names, states_by_variable, strict=True):
                    node = document_state.network.nodes[document_state.network.id_by_name[name]]
                    if node.states != state_names:
                        document_state = replace_states(
                            document_state, TemplateId(node.id), state_names
                        )
                        changed_names.append(name)
                if changed_names:
                    messages.append(
                        f"The states of {format_list(changed_names)} were replaced, so the tables "
                        f"that use them need new numbers. Undo restores them."
                    )
            else:
                if document_state.names:
                    messages.append("Its variables replaced the network; Undo brings that back.")
                unconnected_network = Network(
                    {
                        node_id: Node(node_id, variable.name, variable.states)
                        for node_id, variable in reference.nodes.items()
                    }
                )
                document_state = DocumentState(
                    unconnected_network,
                    lesson=document_state.lesson,
                    lesson_step_index=document_state.lesson_step_index,
                )
                document_state = assign_missing_positions(
                    document_state, measure_node_sizes(document_state)
                )
            return replace(
                document_state,
                analysis_settings=replace(
                    document_state.analysis_settings, reference_distribution=reference
                ),
            )

        if self.session.apply_edit("Hold a pasted joint table", set_reference):
            self.session.scroll_requested.emit(list(self.session.network.nodes))
            self.session.notifier.show_message(
                " ".join(messages) or "It is held. Now edit the arrows."
            )

    def _fill_cpts(self, reference: Network) -> None:
        network = self.session.network

        def apply_cpts(nodes: list[Node]) -> None:
            if self.session.network is network:
                self.session.apply_edit(
                    "Fill the tables from the held distribution",
                    lambda document_state: document_state.with_nodes(nodes),
                )

        self.worker.submit_task(
            "Filling the tables",
            lambda report_progress: project_onto_network(
                align_reference(reference, network), network, report_progress
            ),
            apply_cpts,
            0.02,
        )

    def _make_graph_complete(self) -> None:
        def add_missing_arcs(previous_state: DocumentState) -> DocumentState:
            previous_state.network.require_discrete_without_plates("The filter")
            order = previous_state.network.dag.topological_order
            if len(order) > _MAX_COMPLETE_GRAPH_NODES:
                raise LimitError(
                    f"The complete graph is offered for up to {_MAX_COMPLETE_GRAPH_NODES} nodes."
                )
            existing_arcs = set(previous_state.network.dag.arcs)
            return add_arcs(
                previous_state, [arc for arc in combinations(order, 2) if arc not in existing_arcs]
            )

        self.session.apply_edit("Make the graph complete", add_missing_arcs)

    def _remove_all_arcs(self) -> None:
        self.session.apply_edit(
            "Remove every arrow",
            lambda document_state: remove_items(
                document_state, (), document_state.network.dag.arcs, ParentMarginalizer()
            ),
        )
