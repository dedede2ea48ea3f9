"""The inference engine: all posterior marginals, updated incrementally as findings change."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from bngui.inference.discrete.contraction_tree import ContractionTree, build_contraction_tree
from bngui.inference.discrete.evaluator import MEMORY_BUDGET, ContractionEvaluator
from bngui.inference.discrete.factor_graph import FactorGraph
from bngui.inference.discrete.marginals import MarginalExtractor
from bngui.inference.discrete.reachability import find_reachable_cpd_errors
from bngui.inference.findings import Findings, build_impossible_evidence_error
from bngui.inference.gaussian.marginals import compute_gaussian_marginals
from bngui.inference.requisite_cpds import find_missing_requisite_cpds
from bngui.model.arrays import Array
from bngui.model.dag import find_reachable_nodes
from bngui.model.network import Network
from bngui.progress import ProgressCallback, ignore_progress


class PosteriorMarginals(NamedTuple):
    """The posterior marginal of each node, and the log probability of the evidence."""

    network: Network
    values: Array  # the marginals, concatenated; (mean, variance) for a Gaussian node
    slice_by_node: Mapping[int, slice]
    missing_cpd_by_node: Mapping[
        int, int
    ]  # node id to the id of an unfinished CPD that it requires
    log_probability: float  # of the evidence, given the interventions
    evidence_missing_cpd_id: int | None  # an unfinished CPD that `log_probability` requires
    cpd_errors: Mapping[int, str]  # by node, a message naming an unfinished row that can occur

    def get_marginal(self, node_id: int) -> Array | None:
        """Return the marginal of `node_id`, or None if it was not requested or lacks a CPD."""
        if node_id in self.missing_cpd_by_node or node_id not in self.slice_by_node:
            return None
        return self.values[self.slice_by_node[node_id]]

    def get_cpd_error(self, node_id: int) -> str:
        """Return the error message for the unfinished CPD of `node_id`."""
        return self.cpd_errors[node_id]


class InferenceEngine:
    """Exact inference on the discrete and Gaussian nodes of a ground network. Not thread-safe."""

    def __init__(
        self,
        network: Network,
        target_ids: Iterable[int] | None = None,
        memory_budget: int = MEMORY_BUDGET,
        report_progress: ProgressCallback = ignore_progress,
        previous_tree: ContractionTree | None = None,
    ) -> None:
        """Plan inference for `target_ids` and their ancestors, or for all nodes if it is None.

        `target_ids` must include every node that will have a finding. `previous_tree` is reused if
        the cardinalities and scopes of the factors are unchanged.
        """
        self.network = network
        node_ids = (
            list(network.nodes)
            if target_ids is None
            else sorted(find_reachable_nodes(network.dag.parents, target_ids))
        )
        factor_graph = FactorGraph(network, node_ids)
        if previous_tree is not None and previous_tree.matches_factors(
            factor_graph.cardinalities, factor_graph.scopes
        ):
            self.tree = previous_tree
        else:
            self.tree = build_contraction_tree(
                factor_graph.cardinalities, factor_graph.scopes, (), report_progress
            )
        self._evaluator = ContractionEvaluator(factor_graph, self.tree, memory_budget=memory_budget)
        self._marginal_extractor = MarginalExtractor(
            self._evaluator.contraction, len(factor_graph.variable_by_node)
        )
        offsets = self._marginal_extractor.offsets
        self._slice_by_node = {
            node_id: slice(offsets[variable], offsets[variable + 1])
            for node_id, variable in factor_graph.variable_by_node.items()
        }
        # Single-state nodes share one cell, equal to 1, after the discrete marginals.
        self._has_single_state_nodes = len(node_ids) > len(self._slice_by_node)
        if self._has_single_state_nodes:
            self._slice_by_node = {
                node_id: self._slice_by_node.get(node_id, slice(offsets[-1], offsets[-1] + 1))
                for node_id in node_ids
            }
        continuous_ids = {node_id for node_id in node_ids if not network.nodes[node_id].is_discrete}
        self._gaussian_nodes = [
            network.nodes[node_id]
            for node_id in (network.dag.topological_order if continuous_ids else ())
            if node_id in continuous_ids
        ]
        self._memory_budget = memory_budget
        for index, node in enumerate(self._gaussian_nodes):
            start = offsets[-1] + 1 + 2 * index
            self._slice_by_node[node.id] = slice(start, start + 2)

    def compute_marginals(
        self, findings: Findings, report_progress: ProgressCallback = ignore_progress
    ) -> PosteriorMarginals:
        """Return the posteriors given `findings`, or raise `ImpossibleEvidenceError`."""
        evaluator = self._evaluator
        cpd_errors = find_reachable_cpd_errors(self.network, evaluator, findings, report_progress)
        log_probability = evaluator.compute_log_evidence(findings, report_progress)
        if log_probability == -math.inf:
            raise build_impossible_evidence_error(self.network, findings)
        evaluator.contraction.run_distribute_pass(report_progress)
        values = self._marginal_extractor.extract_marginals()
        if self._has_single_state_nodes:
            values = np.append(values, 1.0)
        if self._gaussian_nodes:
            moments, log_density = compute_gaussian_marginals(
                self._gaussian_nodes, findings, self._memory_budget, report_progress
            )
            values = np.append(values, moments)
            log_probability += log_density
        for finding in findings.values():
            log_probability += finding.log_scale
        missing_cpd_by_node, evidence_missing_cpd_id = (
            find_missing_requisite_cpds(self.network, list(cpd_errors), findings)
            if cpd_errors
            else ({}, None)
        )
        return PosteriorMarginals(
            self.network,
            values,
            self._slice_by_node,
            missing_cpd_by_node,
            log_probability,
            evidence_missing_cpd_id,
            cpd_errors,
        )
