"""Detection of the unfinished CPD rows that have positive probability under the findings.

`FactorGraph` fills each unfinished row uniformly, which gives the joint distribution the largest
support that any completion can. A row outside that support has probability 0 in every completion,
so no result depends on its values.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bngui.inference.discrete.evaluator import ContractionEvaluator
from bngui.inference.discrete.semirings import BOOLEAN
from bngui.inference.findings import Findings
from bngui.model.cpds.discrete import is_normalized
from bngui.model.network import Network
from bngui.progress import ProgressCallback, ignore_progress


def find_reachable_cpd_errors(
    network: Network,
    evaluator: ContractionEvaluator,
    findings: Findings,
    report_progress: ProgressCallback = ignore_progress,
) -> dict[int, str]:
    """Return an error message for each node with an unfinished row that can occur.

    The message names the first such row. This overwrites the tensors of `evaluator`.
    """
    row_masks = _compute_reachable_row_masks(evaluator, findings, report_progress)
    error_by_node = {}
    for node_id in evaluator.factor_graph.unfinished_ids:
        if node_id in findings and findings[node_id].is_intervened:
            continue
        node = network.nodes[node_id]
        if (row_mask := row_masks.get(node_id)) is not None:
            if is_normalized(node.discrete_cpd.values)[row_mask].all():
                continue
            node = replace(node, cpd=node.discrete_cpd.fill_unnormalized_rows(~row_mask))
        error_by_node[node_id] = network.get_cpt_error(node)
    return error_by_node


def _compute_reachable_row_masks(
    evaluator: ContractionEvaluator, findings: Findings, report_progress: ProgressCallback
) -> dict[int, NDArray[np.bool_]]:
    """Return, for each partly filled CPD, a mask of the rows with positive probability.

    The passes run in Boolean arithmetic, so that underflow cannot hide a row.
    """
    factor_graph, contraction = evaluator.factor_graph, evaluator.contraction
    if not factor_graph.row_factor_indices:
        return {}
    for factor_indices in factor_graph.row_factor_indices.values():
        contraction.request_adjoints(factor_indices)
    evaluator.evaluate_root(findings, BOOLEAN, report_progress)
    contraction.run_distribute_pass(report_progress)

    def get_support(factor_index: int) -> NDArray[np.bool_]:
        axes = list(map(contraction.layouts[factor_index].index, factor_graph.scopes[factor_index]))
        return (
            contraction.get_tensor(factor_index, contraction.adjoints).transpose(axes).ravel() > 0
        )

    return {
        node_id: np.concatenate([get_support(index) for index in factor_indices])
        for node_id, factor_indices in factor_graph.row_factor_indices.items()
    }
