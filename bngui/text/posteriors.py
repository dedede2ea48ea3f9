"""Format posteriors, evidence and the heading of the monitors."""

import math
from collections.abc import Iterable

from bngui.formatting import format_count, format_list
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.text.conditions import (
    ConditionKind,
    format_condition,
    get_condition_kind,
)
from bngui.text.node_labels import format_plain_label, format_plain_labels, group_instances


def format_probability(probability: float) -> str:
    """Return `probability` to three decimals, but never round it to 0 or 1."""
    if 0 < probability < 0.0005:
        return "<0.001"
    if 0.9995 <= probability < 1:
        return ">0.999"
    # The inner `round` removes floating-point error, so that a tie rounds to even.
    return f"{round(round(probability * 1000, 9)) / 1000:.3f}"


def format_moments(moments: Iterable[float]) -> str:
    """Format (mean, variance) as a mean and a standard deviation, to the same precision."""
    mean, variance = moments
    if not variance:
        return f"= {mean:.6g}"
    standard_deviation = math.sqrt(variance)
    decimals = 2 - math.floor(math.log10(standard_deviation))
    return f"mean {round(mean, decimals) + 0.0:.7g}   sd {standard_deviation:.3g}"


def format_precise_moments(moments: Iterable[float]) -> str:
    """Format (mean, variance) to seven and six significant digits."""
    return "mean {:.7g}, variance {:.6g}".format(*moments)


def format_assigned_value(network: Network, query: Query, node_id: int) -> str:
    """Return the state name or number that `query` assigns to `node_id`, or ""."""
    if (value := query.evidence.assignments.get(node_id)) is None:
        return ""
    return network.nodes[node_id].states[value] if isinstance(value, int) else f"{value:.6g}"


def format_finding(network: Network, query: Query, node_id: int) -> str:
    """Return `Gauge = empty` for an observation, or `do(Sprinkler = on)` for an intervention."""
    node = network.nodes[node_id]
    value = (
        f" = {format_assigned_value(network, query, node_id)}"
        if node_id in query.evidence.assignments
        else ""
    )
    return format_condition(get_condition_kind(query, node_id), format_plain_label(node) + value)


def list_conditions(
    network: Network, query: Query, *, is_intervention: bool | None = None
) -> list[str]:
    """Return the findings on which posteriors are conditioned, as text.

    `is_intervention` selects only the interventions if true, and all but them if false.
    """
    assigned_ids = dict.fromkeys(
        [
            *(node_id for node_id in (*query.x, *query.y) if node_id in query.evidence.assignments),
            *query.evidence.assignments,
        ]
    )
    node_ids = [
        node_id
        for node_id in assigned_ids
        if is_intervention in (None, node_id in query.intervened)
    ]
    likelihood_texts = (
        []
        if is_intervention
        else [
            format_condition(ConditionKind.LIKELIHOOD, format_plain_label(network.nodes[node_id]))
            for node_id in query.evidence.likelihoods
        ]
    )
    ungrouped_ids, groups = group_instances(network, node_ids)
    group_texts = [f"{format_count(count, 'value')} of {name}" for name, count, _ in groups]
    return [
        *(format_finding(network, query, node_id) for node_id in ungrouped_ids),
        *group_texts,
        *likelihood_texts,
    ]


def format_monitor_heading(network: Network, query: Query) -> list[str]:
    """Return lines that state what the monitors are conditioned on, and what they ignore."""
    given = list_conditions(network, query)
    lines = [
        f"Bars show p( · | {format_list(given, 4, conjunction='')})"
        if given
        else "Bars show p( · ), with no evidence"
    ]
    if trial_texts := [
        format_finding(network, query, node_id)
        for node_id in (*query.x, *query.y)
        if node_id in query.evidence.assignments
    ]:
        lines.append(
            f"{format_list(trial_texts, 3)} {'is' if len(trial_texts) == 1 else 'are'} only being "
            f"tried"
        )
    if warning := describe_unassigned_observations(network, query):
        lines.append(warning)
    return lines


def describe_unassigned_observations(network: Network, query: Query) -> str:
    """Return a warning about the observed nodes that have no value, or ""."""
    node_ids = [node_id for node_id in query.observed if node_id not in query.evidence.assignments]
    names = format_plain_labels(network, node_ids)
    if len(node_ids) > 1:
        return f"{format_list(names, 3)} have no value, so beliefs are not conditioned on them"
    return f"{names[0]} has no value, so beliefs are not conditioned on it" if names else ""
