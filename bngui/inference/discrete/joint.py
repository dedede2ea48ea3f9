"""The joint posterior distribution of a set of discrete nodes, by variable elimination."""

import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from bngui.errors import LimitError, UnfinishedError
from bngui.inference.discrete.contraction_tree import build_contraction_tree
from bngui.inference.discrete.evaluator import ContractionEvaluator
from bngui.inference.discrete.factor_graph import FactorGraph
from bngui.inference.discrete.reachability import find_reachable_cpd_errors
from bngui.inference.discrete.semirings import SUM_PRODUCT
from bngui.inference.findings import Findings, build_impossible_evidence_error
from bngui.model.arrays import Array
from bngui.model.dag import find_reachable_nodes
from bngui.model.network import Network
from bngui.progress import ProgressCallback, ignore_progress


def build_ancestral_factor_graph(
    network: Network,
    node_ids: Iterable[int],
    findings: Findings,
    kept_ids: Sequence[int] = (),
    expanded_ids: Collection[int] = (),
) -> FactorGraph:
    """Return the factor graph of `node_ids`, the nodes in `findings`, and their ancestors.

    Raise `UnfinishedError` if one has an empty CPD, since some row of a CPD always occurs.
    """
    intervened_ids = {node_id for node_id, finding in findings.items() if finding.is_intervened}
    parents_by_node = {**network.dag.parents, **dict.fromkeys(intervened_ids, ())}
    ancestor_ids = sorted(find_reachable_nodes(parents_by_node, [*node_ids, *findings]))
    factor_graph = FactorGraph(network, ancestor_ids, intervened_ids, kept_ids, expanded_ids)
    for node in map(network.nodes.__getitem__, factor_graph.unfinished_ids):
        if node.id not in intervened_ids and node.cpd.is_empty:
            raise UnfinishedError(network.get_cpt_error(node))
    return factor_graph


def compute_checked_log_evidence(
    network: Network,
    evaluator: ContractionEvaluator,
    findings: Findings,
    report_progress: ProgressCallback,
) -> float:
    """Return the log probability of `findings`.

    Raise `UnfinishedError` if an unfinished row can occur, and `ImpossibleEvidenceError` if the
    probability is 0.
    """
    if error_by_node := find_reachable_cpd_errors(network, evaluator, findings, report_progress):
        raise UnfinishedError(next(iter(error_by_node.values())))
    log_evidence = evaluator.compute_log_evidence(findings, report_progress)
    if log_evidence == -math.inf:
        raise build_impossible_evidence_error(network, findings)
    return log_evidence


def compute_joint(
    network: Network,
    node_ids: Sequence[int],
    findings: Findings,
    report_progress: ProgressCallback = ignore_progress,
    max_cost: float = math.inf,
) -> Array:
    """Return p(`node_ids` | `findings`) as a flat array, with the last node changing fastest.

    Raise `LimitError` if the estimated duration exceeds `max_cost` nanoseconds.
    """
    factor_graph = build_ancestral_factor_graph(network, node_ids, findings, kept_ids=node_ids)
    kept_variables = [
        factor_graph.variable_by_node[node_id]
        for node_id in node_ids
        if node_id in factor_graph.variable_by_node
    ]
    cardinalities, scopes = factor_graph.cardinalities, factor_graph.scopes
    if max_cost < math.inf:
        tree = build_contraction_tree(
            cardinalities, scopes, kept_variables, report_progress, max_attempts=2
        )
    else:
        tree = build_contraction_tree(cardinalities, scopes, kept_variables, report_progress)
    if (cost := tree.estimate_cost()) > max_cost:
        raise LimitError(
            f"The joint distribution would take {cost:.0f} ns; max_cost is {max_cost:.0f} ns."
        )
    evaluator = ContractionEvaluator(factor_graph, tree, kept_variables)
    log_evidence = compute_checked_log_evidence(network, evaluator, findings, report_progress)
    cells = evaluator.contraction.get_tensor(tree.root_index).ravel()
    return (
        cells / cells.sum()
        if evaluator.contraction.semiring is SUM_PRODUCT
        else np.exp(cells - log_evidence)
    )
