"""The Evidence section: the findings, the selected node's posterior and the MPE."""

from collections.abc import Callable
from functools import partial

from bngui.errors import Error
from bngui.formatting import format_log_probability
from bngui.inference.discrete.mpe import MpeResult
from bngui.model.ids import GroundId
from bngui.model.node import Node
from bngui.text.posteriors import (
    describe_unassigned_observations,
    format_finding,
    format_precise_moments,
    format_probability,
)
from bngui.ui.commands import evidence as evidence_commands
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    HEADING_STYLE,
    LINK_STYLE,
    MUTED_STYLE,
    OBSERVED_CHIP_STYLE,
    SMALL_STYLE,
    Block,
    Row,
    Span,
    SpanStyle,
    build_note,
    build_row,
)

_ERROR_STYLE = SpanStyle("error")


def build_evidence_blocks(
    chips: NodeChipFactory, prompt_for_evidence: Callable[[int], None]
) -> list[Block]:
    """Return the content of the Evidence section.

    `prompt_for_evidence` takes a node id, and prompts for that node's value or likelihood.
    """
    session = chips.session
    network = session.ground_network
    if not network.nodes:
        return []
    finding_chips = _build_finding_chips(chips, prompt_for_evidence)
    clear_link = Span(
        "clear all",
        SpanStyle("accent", 12),
        on_activate=partial(evidence_commands.clear_evidence, session),
    )
    blocks: list[Block] = [
        build_row(
            Span("Evidence", HEADING_STYLE), trailing_span=clear_link if finding_chips else None
        )
    ]
    if finding_chips:
        blocks.append(build_row(*finding_chips))
    if missing_values_text := describe_unassigned_observations(network, session.state.query):
        blocks.append(build_row(Span(f"{missing_values_text}.", SMALL_STYLE)))
    if isinstance(error := session.inference.result.posteriors, Error):
        blocks.append(build_row(Span(str(error), _ERROR_STYLE)))
    selection = session.selection
    template_node = selection.single_node
    if template_node and (node := network.nodes.get(selection.get_instance_id(template_node.id))):
        blocks += _build_selected_node_rows(chips, node, prompt_for_evidence)
    elif not finding_chips:
        blocks.append(build_note("Turn on Bars and click a state, or select a node."))
    return blocks + _build_mpe_rows(chips)


def _build_finding_chips(
    chips: NodeChipFactory, prompt_for_evidence: Callable[[int], None]
) -> list[Span]:
    session = chips.session
    query = session.state.query
    observed_ids = session.query.result.graph.observed
    node_ids = list(dict.fromkeys([*query.observed, *query.evidence.assignments]))
    visible_ids, more_links = chips.truncate_list("evidence", node_ids)
    value_chips = []
    for node_id in visible_ids:
        text = format_finding(session.ground_network, query, node_id)
        style = OBSERVED_CHIP_STYLE
        if node_id not in observed_ids:
            text = f"trying {text}"
            style = CHIP_STYLE
        if node_id in query.intervened:
            style = SpanStyle(fill_color="intervened_fill")
        value_chips.append(
            Span(
                text,
                style,
                (node_id,),
                on_activate=partial(session.go_to_node, node_id),
                on_remove=partial(evidence_commands.retract_value, session, GroundId(node_id)),
            )
        )
    likelihood_chips = [
        Span(
            f"{session.captions.get_caption(node_id)} likelihood "
            + " : ".join(f"{weight:.4g}" for weight in weights),
            CHIP_STYLE,
            (node_id,),
            on_activate=partial(prompt_for_evidence, node_id),
            on_remove=partial(evidence_commands.set_likelihood, session, GroundId(node_id), ""),
        )
        for node_id, weights in query.evidence.likelihoods.items()
    ]
    return value_chips + more_links + likelihood_chips


def _build_selected_node_rows(
    chips: NodeChipFactory, node: Node[GroundId], prompt_for_evidence: Callable[[int], None]
) -> list[Row]:
    """Return the states of `node`, with its posterior if available, and its evidence links."""
    session = chips.session
    query = session.state.query
    name = session.captions.get_caption(node.id)
    posteriors = session.inference.posteriors
    posterior = posteriors.get_marginal(node.id) if posteriors else None
    is_intervened = node.id in query.intervened
    if is_intervened:
        verb = "Set"
    elif node.id in (*query.x, *query.y):
        verb = "Try"
    else:
        verb = "Observe"
    rows = []
    if not node.is_gaussian:
        visible_indices, more_links = chips.truncate_list(
            ("states", node.id), range(len(node.states)), default_count=5, highlights_nodes=False
        )
        state_chips = [
            Span(
                node.states[index]
                + ("" if posterior is None else f"  {format_probability(posterior[index])}"),
                OBSERVED_CHIP_STYLE
                if query.evidence.assignments.get(node.id) == index
                else CHIP_STYLE,
                on_activate=partial(evidence_commands.toggle_state, session, node.id, index),
            )
            for index in visible_indices
        ]
        is_instance = node.id not in session.network.nodes
        label = f"{verb} {name}" if is_instance else verb
        rows.append(build_row(Span(label, MUTED_STYLE), *state_chips, *more_links))
    elif posterior is not None and node.id not in query.evidence.assignments:
        rows.append(build_row(Span(name, MUTED_STYLE), Span(format_precise_moments(posterior))))
    intervention_link = Span(
        "Stop intervening" if is_intervened else "Intervene",
        LINK_STYLE,
        on_activate=partial(evidence_commands.toggle_intervention, session, [node.id]),
    )
    prompt_text = f"{verb} a value" if node.is_gaussian else "Give a likelihood"
    prompt_link = Span(
        prompt_text, LINK_STYLE, leading_space=12, on_activate=partial(prompt_for_evidence, node.id)
    )
    rows.append(build_row(intervention_link, prompt_link))
    if posteriors and node.id in posteriors.missing_cpd_by_node:
        error_message = posteriors.get_cpd_error(posteriors.missing_cpd_by_node[node.id])
        rows.append(build_row(Span(f"No belief. {error_message}", SMALL_STYLE)))
    return rows


def _build_mpe_rows(chips: NodeChipFactory) -> list[Row]:
    session = chips.session
    query = session.state.query
    toggle_mpe = partial(evidence_commands.toggle_mpe, session)
    if not query.show_mpe:
        if not any(node.is_discrete for node in session.network.nodes.values()):
            return []
        return [
            build_row(
                Span("Show the most probable explanation", LINK_STYLE, on_activate=toggle_mpe)
            )
        ]
    hide_link = Span("hide", SpanStyle("accent", 12), on_activate=toggle_mpe)
    rows = [build_row(Span("★ Most probable explanation"), trailing_span=hide_link)]
    mpe = session.inference.result.mpe
    if not isinstance(mpe, MpeResult):
        return [*rows, build_row(Span(str(mpe), _ERROR_STYLE))] if mpe else rows
    nodes = session.ground_network.nodes
    unassigned_ids = [
        node_id for node_id in mpe.state_index_by_node if node_id not in query.evidence.assignments
    ]
    visible_ids, more_links = chips.truncate_list("explanation", unassigned_ids)
    state_chips = [
        Span(
            f"{session.captions.get_caption(node_id)} = "
            f"{nodes[node_id].states[mpe.state_index_by_node[node_id]]}",
            CHIP_STYLE,
            (node_id,),
            on_activate=partial(session.go_to_node, node_id),
        )
        for node_id in visible_ids
    ]
    text = f"Its probability, given the evidence, is {format_log_probability(mpe.log_probability)}."
    rows.append(build_row(Span(text, SMALL_STYLE)))
    if state_chips:
        rows.append(build_row(*state_chips, *more_links))
    return rows
