"""The one-line caption that states the current question or its result in a presentation."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from bngui.formatting import format_count, format_list
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.d_separation import DSeparationResult
from bngui.graph.markov_blanket import find_markov_blanket
from bngui.graph.paths import PathNodeStatus
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.teaching.answer_reveal import RevealStep
from bngui.text.d_separation import (
    NodeNameGetter,
    describe_d_separation,
    describe_node_status,
    format_given_clause,
    format_path,
    format_set_pair,
    list_query_names,
)
from bngui.text.factorization import (
    Variable,
    build_factor,
    build_factorization,
    build_variables,
)
from bngui.text.node_labels import group_instances
from bngui.text.runs import wrap_label, wrap_node_label

_MAX_FACTORS = 12


class NarrationLine(NamedTuple):
    """A colored heading followed by a sentence."""

    heading: str = ""  # one to three words, drawn in `color_name`
    text: str = ""  # rich text
    color_name: str = "foreground"  # a field of `Palette`


def make_name_formatter(network: Network) -> NodeNameGetter:
    """Return a function that formats the name of a node of `network` as rich text."""
    return lambda node_id: wrap_node_label(network.nodes[node_id])


def build_narration(
    ground_network: Network,
    result: DSeparationResult,
    reveal_step: RevealStep | None = None,
    blanket_node_id: int | None = None,
) -> NarrationLine:
    """Return the caption for `result`, or else for the Markov blanket of `blanket_node_id`.

    With a `reveal_step`, the result is still hidden and the caption poses the question.
    """
    x_names, y_names, given_names = format_query_names(ground_network, result.query)
    format_name = make_name_formatter(ground_network)
    if reveal_step and reveal_step.path:
        return _describe_reveal_step(result.graph, reveal_step, format_name)
    if result.is_separated is not None:
        if reveal_step:
            return NarrationLine(
                "Vote", format_separation_question(x_names, y_names, given_names), "accent"
            )
        sentence = describe_d_separation(result.is_separated, x_names, y_names, given_names)
        if result.is_separated:
            return NarrationLine("d-separated", sentence, "good")
        return NarrationLine("Not d-separated", sentence, "open")
    if result.d_connected_set:
        if reveal_step:
            return NarrationLine(
                "Vote",
                f"Which nodes can {format_list(x_names, 3)} "
                f"reach{format_given_clause(given_names)}?",
                "accent",
            )
        if not result.d_connected_set.node_ids:
            return NarrationLine(
                "Shielded",
                f"No unobserved node can tell us more about {format_list(x_names, 3)}.",
                "good",
            )
        reached = format_list(
            _format_node_names(ground_network, sorted(result.d_connected_set.node_ids)), 8
        )
        return NarrationLine(
            "Reach", f"Open paths lead from {format_list(x_names, 3)} to {reached}.", "open"
        )
    if blanket_node_id is None:
        if reveal_step:
            return NarrationLine("Vote", "Choose X and Y. The verdict will stay hidden.", "accent")
        return NarrationLine()
    if reveal_step:
        return NarrationLine(
            "Vote",
            f"Which nodes form the Markov blanket of {format_name(blanket_node_id)}?",
            "accent",
        )
    member_ids = find_markov_blanket(result.graph.dag, blanket_node_id).member_ids
    member_names = (
        format_list(_format_node_names(ground_network, member_ids), 8) if member_ids else "empty"
    )
    return NarrationLine(
        "Markov blanket", f"of {format_name(blanket_node_id)}: {member_names}.", "co_parent"
    )


def should_show_factorization(document_state: DocumentState, line: NarrationLine) -> bool:
    """Return whether a slide has no caption, no monitors and at most `_MAX_FACTORS` nodes."""
    return (
        line == NarrationLine()
        and not document_state.diagram.has_any_monitor
        and 0 < len(document_state.network.nodes) <= _MAX_FACTORS
    )


def format_factorization(document_state: DocumentState) -> str:
    """Return the factorization as rich text that can break only between factors.

    Under an intervention this is the truncated factorization.
    """
    network, factorization = document_state.network, build_factorization(document_state)

    def format_variables(variables: Iterable[Variable]) -> str:
        return ",\u00a0".join(wrap_label(label.replace(" ", "\u00a0")) for label, _ in variables)

    factors = []
    for node_id in factorization.factor_ids:
        factor = build_factor(network, node_id)
        arguments = format_variables([factor.child])
        if factor.parents:
            arguments += f"\u2009|\u2009{format_variables(factor.parents)}"
        factors.append(f"{'∏' * len(factor.index_names)}{wrap_label('p')}({arguments})")
    intervened = build_variables(network, factorization.intervened_ids)
    intervention_text = f"\u2009|\u2009do({format_variables(intervened)})" if intervened else ""
    product_text = " ".join(factors) if factors else "1"
    return f"{wrap_label('p')}(…{intervention_text}) = {product_text}"


def format_separation_question(
    x_names: list[str], y_names: list[str], given_names: list[str]
) -> str:
    """Return the question whether X and Y are d-separated given `given_names`."""
    condition_text = (
        format_given_clause(given_names) if given_names else " when nothing is observed"
    )
    return f"Are {format_set_pair(x_names, y_names)} d-separated{condition_text}?"


def format_query_names(network: Network, query: Query) -> tuple[list[str], list[str], list[str]]:
    """Return the rich-text names of X, Y and the conditioning set of `query`."""
    return list_query_names(query, partial(_format_node_names, network))


def describe_path_node(
    graph: ConditionedGraph, status: PathNodeStatus, format_name: NodeNameGetter
) -> str:
    """Return a clause such as `c is tail-to-tail and observed`."""
    kind_clause = f"{format_name(status.node_id)} is {status.connection_type}"
    if status.node_id in graph.observed:
        return f"{kind_clause} and {'set' if status.node_id in graph.intervened else 'observed'}"
    if status.connection_type != "head-to-head":
        return f"{kind_clause} and not observed"
    reason = describe_node_status(
        graph, status, lambda node_id: "it" if node_id == status.node_id else format_name(node_id)
    )
    return f"{kind_clause}, and {reason}"


def _format_node_names(network: Network, node_ids: Sequence[int]) -> list[str]:
    single_ids, groups = group_instances(network, node_ids)
    group_names = (
        f"{format_count(count, 'value')} of {wrap_label(name)}" for name, count, _ in groups
    )
    return [*map(make_name_formatter(network), single_ids), *group_names]


def _describe_reveal_step(
    graph: ConditionedGraph, reveal_step: RevealStep, format_name: NodeNameGetter
) -> NarrationLine:
    path = reveal_step.path
    assert path
    if not path.node_statuses:
        return NarrationLine(
            "Open path", f"{format_path(path, format_name)} has no inner node to block it.", "open"
        )
    status = path.node_statuses[reveal_step.revealed_count - 1]
    effect = "it blocks" if status.is_blocking else "it does not block"
    text = f"{describe_path_node(graph, status, format_name)}, so {effect}."
    if not reveal_step.is_path_complete:
        return NarrationLine("On this path", text, "accent")
    if path.is_open:
        return NarrationLine("Open path", text, "open")
    blocker_id = next(
        other_status.node_id for other_status in path.node_statuses if other_status.is_blocking
    )
    return NarrationLine(
        "Blocked path",
        text if status.is_blocking else f"{text} But {format_name(blocker_id)} does.",
        "blocked",
    )
