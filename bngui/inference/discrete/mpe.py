"""The most probable explanation (MPE), by max-product variable elimination.

The auxiliary variables of a noisy-MAX chain must be summed before its family is maximized. That is
done by expanding the chain to a table or, where that costs more, by a search over the family.
"""

import heapq
import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bngui.errors import LimitError, QueryError
from bngui.inference.discrete.contraction import Contraction
from bngui.inference.discrete.contraction_tree import build_contraction_tree
from bngui.inference.discrete.evaluator import MEMORY_BUDGET, ContractionEvaluator
from bngui.inference.discrete.joint import (
    build_ancestral_factor_graph,
    compute_checked_log_evidence,
)
from bngui.inference.discrete.semirings import MAX_SUM
from bngui.inference.findings import Finding, Findings, make_hard_finding
from bngui.model.cpds.discrete import MAX_CPT_CELLS
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.network import Network
from bngui.progress import ProgressCallback, ignore_progress

MAX_SEARCH_STEPS = 20_000
_SMALL_TABLE_CELLS = 4096
# Estimates in nanoseconds, the unit of `ContractionTree.estimate_cost`.
_TABLE_CELL_COST = 20  # expanding one cell and maximizing over it
_FACTOR_PLANNING_COST = 200_000
_CONTRACTION_OVERHEAD = 10_000


class MpeResult(NamedTuple):
    """The most probable state index of each discrete node, and their joint log probability."""

    state_index_by_node: dict[int, int]
    log_probability: float  # given the evidence


def compute_mpe(
    network: Network,
    findings: Findings,
    memory_budget: int = MEMORY_BUDGET,
    report_progress: ProgressCallback = ignore_progress,
) -> MpeResult:
    """Return the most probable joint assignment of the discrete nodes given `findings`."""
    if network.nodes and all(node.is_gaussian for node in network.nodes.values()):
        raise QueryError("All the nodes are Gaussian: their most probable values are their means.")
    cell_counts = _count_inexact_chain_cells(network, findings)
    for expanded_ids, max_cost in _iter_strategies(network, cell_counts, memory_budget):
        try:
            evaluator, max_steps = _build_evaluator(
                network, findings, expanded_ids, max_cost, memory_budget, report_progress
            )
        except LimitError:
            if expanded_ids or max_cost < math.inf:  # a later strategy may fit
                continue
            raise
        log_evidence = compute_checked_log_evidence(network, evaluator, findings, report_progress)
        chain_ids = [node_id for node_id in cell_counts if node_id not in expanded_ids]
        fixed_findings = _search_family_states(
            network, evaluator, findings, chain_ids, max_steps, report_progress
        )
        if fixed_findings is not None:
            log_maximum = float(
                evaluator.evaluate_root(fixed_findings, MAX_SUM, report_progress)[0]
            )
            state_by_variable = _trace_back_states(evaluator.contraction)
            state_index_by_node = {
                node_id: state_by_variable.get(
                    evaluator.factor_graph.variable_by_node.get(node_id, -1), 0
                )
                for node_id, node in network.nodes.items()
                if not node.is_gaussian
            }
            return MpeResult(state_index_by_node, min(0.0, log_maximum - log_evidence))
        if max_cost == math.inf:
            break
    raise LimitError(
        f"The most probable explanation was not found within {MAX_SEARCH_STEPS:,} steps "
        "of search over the noisy-MAX nodes."
    )


def _count_inexact_chain_cells(network: Network, findings: Findings) -> dict[int, int]:
    """Return the tabular cell count of each noisy-MAX node whose chain gives only an upper bound.

    A chain is exact if it has no auxiliary variable, if its node is intervened on, or if its node
    is observed in the least severe state, which determines every auxiliary variable.
    """
    cell_counts = {}
    for node_id, node in network.nodes.items():
        cpd, finding = node.discrete_cpd, findings.get(node_id)
        if not isinstance(cpd, NoisyMaxCpd) or len(node.parents) < 2 or len(node.states) < 2:
            continue
        if (
            finding
            and finding.is_hard
            and (finding.is_intervened or finding.weights[cpd.state_order[0]])
        ):
            continue
        cell_counts[node_id] = len(node.states) * math.prod(network.get_parent_sizes(node))
    return cell_counts


def _iter_strategies(
    network: Network, cell_counts: Mapping[int, int], memory_budget: int
) -> Iterator[tuple[set[int], float]]:
    """Yield (nodes to expand, cost limit of the search) in order of preference.

    Search alone is tried first, for no longer than the tables would take. Then every node within
    the table size limit is expanded. If that exceeds `memory_budget`, only small ones are, and then
    none.
    """
    previous_ids = None
    for max_cells in (MAX_CPT_CELLS, _SMALL_TABLE_CELLS, 0):
        expanded_ids = {node_id for node_id, count in cell_counts.items() if count <= max_cells}
        total_cells = sum(cell_counts[node_id] for node_id in expanded_ids)
        if expanded_ids == previous_ids or (expanded_ids and 16 * total_cells > memory_budget):
            continue
        table_cost = _TABLE_CELL_COST * total_cells
        if expanded_ids and table_cost > _FACTOR_PLANNING_COST * len(network.dag.arcs):
            yield set(), table_cost
        yield expanded_ids, math.inf
        previous_ids = expanded_ids


def _build_evaluator(
    network: Network,
    findings: Findings,
    expanded_ids: Collection[int],
    max_cost: float,
    memory_budget: int,
    report_progress: ProgressCallback,
) -> tuple[ContractionEvaluator, int]:
    """Return an evaluator for the whole network, and the search step count within `max_cost`."""
    factor_graph = build_ancestral_factor_graph(network, network.nodes, findings, (), expanded_ids)
    if max_cost == math.inf:
        tree, max_steps = (
            build_contraction_tree(
                factor_graph.cardinalities, factor_graph.scopes, (), report_progress
            ),
            MAX_SEARCH_STEPS,
        )
    else:
        tree = build_contraction_tree(
            factor_graph.cardinalities, factor_graph.scopes, (), report_progress, max_attempts=1
        )
        max_steps = int(
            max_cost / (tree.estimate_cost() + _CONTRACTION_OVERHEAD * len(tree.cell_counts))
        )
        if max_steps < 2:
            raise LimitError(f"Two search steps would exceed max_cost ({max_cost:.0f} ns).")
    return ContractionEvaluator(factor_graph, tree, memory_budget=memory_budget), max_steps


def _search_family_states(
    network: Network,
    evaluator: ContractionEvaluator,
    findings: Findings,
    chain_ids: Collection[int],
    max_steps: int,
    report_progress: ProgressCallback,
) -> Findings | None:
    """Return `findings` with the families of `chain_ids` fixed at their most probable states.

    Summing auxiliary variables in elimination order gives an upper bound that is exact once their
    family is fixed, so best-first search finds the maximum. Return None after `max_steps` bounds.
    """
    family_ids = dict.fromkeys(
        member_id
        for node_id in chain_ids
        for member_id in (node_id, *network.nodes[node_id].parents)
        if member_id in evaluator.factor_graph.variable_by_node
    )
    free_ids = [
        member_id
        for member_id in family_ids
        if member_id not in findings or not findings[member_id].is_hard
    ]

    def clamp_states(state_indices: tuple[int, ...]) -> dict[int, Finding]:
        fixed_findings = dict(findings)
        for member_id, state_index in zip(free_ids, state_indices, strict=False):
            hard_finding = make_hard_finding(len(network.nodes[member_id].states), state_index)
            weight = findings[member_id].weights[state_index] if member_id in findings else 1.0
            fixed_findings[member_id] = hard_finding._replace(
                weights=tuple(indicator * weight for indicator in hard_finding.weights)
            )
        return fixed_findings

    heap: list[tuple[float, int, tuple[int, ...]]] = [(0.0, 0, ())]
    step_counter = itertools.count()
    while len(state_indices := heapq.heappop(heap)[2]) < len(free_ids):
        for state_index in range(len(network.nodes[free_ids[len(state_indices)]].states)):
            if next(step_counter) > max_steps:
                return None
            bound = float(
                evaluator.evaluate_root(
                    clamp_states((*state_indices, state_index)), MAX_SUM, report_progress
                )[0]
            )
            if bound > -math.inf:  # Ties are broken in favor of the longer assignment.
                heapq.heappush(
                    heap, (-round(bound, 11), -len(state_indices), (*state_indices, state_index))
                )
    return clamp_states(state_indices)


def _trace_back_states(contraction: Contraction) -> dict[int, int]:
    """Return the maximizing state of each variable, by traceback from the root."""
    tree, state_by_variable = contraction.tree, dict[int, int]()
    for result_index in tree.list_results_top_down():
        left, right = (
            contraction.get_tensor(operand)[
                tuple(
                    state_by_variable.get(variable, slice(None))
                    for variable in contraction.layouts[operand]
                )
            ]
            for operand in tree.steps[result_index]
        )
        eliminated_variables = [
            variable
            for variable in contraction.layouts[tree.steps[result_index][0]]
            if variable not in state_by_variable
        ]
        best_states = np.unravel_index(np.argmax(left + right), np.shape(left))
        state_by_variable.update(zip(eliminated_variables, map(int, best_states), strict=True))
    return state_by_variable
