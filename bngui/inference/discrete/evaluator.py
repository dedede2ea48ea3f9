"""Incremental evaluation of a contraction tree under changing findings, safe from underflow."""

import math
from collections.abc import Sequence

import numpy as np

from bngui.errors import LimitError
from bngui.formatting import format_bytes
from bngui.inference.discrete.contraction import Contraction, compute_required_bytes
from bngui.inference.discrete.contraction_tree import ContractionTree
from bngui.inference.discrete.factor_graph import FactorGraph
from bngui.inference.discrete.semirings import BOOLEAN, LOG_SUM_EXP, SUM_PRODUCT, Semiring
from bngui.inference.findings import Findings
from bngui.model.arrays import Array
from bngui.progress import ProgressCallback, ignore_progress

MEMORY_BUDGET = 2 * 2**30  # bytes

# No factor exceeds 1, so a product that underflows changes the total by less than 1e-307. That
# error is negligible while the total is above this threshold.
_UNDERFLOW_THRESHOLD = 1e-200
_LOG_UNDERFLOW_THRESHOLD = math.log(_UNDERFLOW_THRESHOLD)


class ContractionEvaluator:
    """Loads a factor graph and findings into a `Contraction`, and runs its collect pass."""

    def __init__(
        self,
        factor_graph: FactorGraph,
        tree: ContractionTree,
        kept_variables: Sequence[int] = (),
        memory_budget: int = MEMORY_BUDGET,
    ) -> None:
        if (required_bytes := compute_required_bytes(tree)) > memory_budget:
            raise LimitError(
                f"Exact inference here would need {format_bytes(required_bytes)} of memory, "
                f"and the budget is {format_bytes(memory_budget)}. "
                "Editing and questions about the graph still work."
            )
        self.factor_graph = factor_graph
        self.contraction = Contraction(
            tree, list(kept_variables), len(factor_graph.variable_by_node)
        )
        self._findings: Findings | None = None
        self._expects_underflow = False

    def compute_log_evidence(
        self, findings: Findings, report_progress: ProgressCallback = ignore_progress
    ) -> float:
        """Return the log of the root's sum, using `LOG_SUM_EXP` if `SUM_PRODUCT` underflows."""
        if not self._expects_underflow:
            if (
                total := self.evaluate_root(findings, SUM_PRODUCT, report_progress).sum()
            ) > _UNDERFLOW_THRESHOLD:
                return math.log(total)
            if not total and not self.evaluate_root(findings, BOOLEAN, report_progress).any():
                return -math.inf
        log_total = float(
            np.logaddexp.reduce(self.evaluate_root(findings, LOG_SUM_EXP, report_progress))
        )
        # If this total is below the threshold, the next one probably is too.
        self._expects_underflow = -math.inf < log_total < _LOG_UNDERFLOW_THRESHOLD
        return log_total

    def evaluate_root(
        self, findings: Findings, semiring: Semiring, report_progress: ProgressCallback
    ) -> Array:
        """Run the collect pass for `findings` in `semiring`, and return the cells of the root."""
        contraction, factor_graph = self.contraction, self.factor_graph
        # Reset first, so that an interrupted update makes the next call set every leaf.
        previous_findings, self._findings = self._findings, None
        if previous_findings is None or semiring is not contraction.semiring:
            contraction.set_semiring(semiring)
            for factor_index, table in enumerate(factor_graph.compute_conditioned_tables(findings)):
                contraction.set_leaf(factor_index, factor_graph.scopes[factor_index], table)
        else:
            for node_id in previous_findings.keys() | findings.keys():
                old_finding, new_finding = previous_findings.get(node_id), findings.get(node_id)
                if old_finding != new_finding:
                    tables = factor_graph.compute_changed_tables(node_id, old_finding, new_finding)
                    for factor_index, table in tables.items():
                        contraction.set_leaf(factor_index, factor_graph.scopes[factor_index], table)
        self._findings = findings
        contraction.run_collect_pass(report_progress)
        return contraction.values[contraction.offsets[-2] :]
