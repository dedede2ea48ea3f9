"""Exact test of conditional independence for Gaussian nodes, by partial correlation."""

from typing import NamedTuple

import numpy as np

from bngui.errors import LimitError, QueryError
from bngui.inference.findings import Finding
from bngui.inference.gaussian.marginals import build_least_squares_rows, compute_joint_moments
from bngui.inference.requisite_cpds import check_requisite_cpds
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.progress import ProgressCallback, ignore_progress

MAX_QUERY_NODES = 1000
_CORRELATION_TOLERANCE = 1e-9


class PartialCorrelation(NamedTuple):
    """The partial correlation of largest magnitude between a node of X and a node of Y."""

    node_pair: tuple[int, int]  # the nodes of X and of Y that are most strongly correlated
    coefficient: float
    mutual_information: float  # I(X; Y | Z), in bits

    @property
    def is_independent(self) -> bool:
        return not self.coefficient


def compute_partial_correlation(
    network: Network, query: Query, report_progress: ProgressCallback = ignore_progress
) -> PartialCorrelation:
    """Return the strongest partial correlation of X and Y given the observed nodes of `query`.

    It does not depend on the observed values, so `query` needs none.
    """
    target_ids = [*query.x, *query.y]
    x_count = len(query.x)
    if not all(network.nodes[node_id].is_gaussian for node_id in target_ids):
        raise QueryError("X and Y must be all discrete or all Gaussian.")
    if len(target_ids) > MAX_QUERY_NODES:
        raise LimitError(
            f"X and Y contain {len(target_ids):,} nodes; the limit is {MAX_QUERY_NODES:,}."
        )
    findings = {
        node_id: Finding((1.0,), is_intervened=node_id in query.intervened)
        for node_id in query.observed
    }
    soft_findings = dict.fromkeys(query.evidence.likelihoods, Finding((1.0,), is_hard=False))
    check_requisite_cpds(network, network.incomplete_node_ids, soft_findings | findings, target_ids)
    _, covariance_root = compute_joint_moments(
        build_least_squares_rows(
            map(network.nodes.__getitem__, network.dag.topological_order), findings
        ),
        target_ids,
        report_progress,
    )
    normalized_root = covariance_root / np.linalg.norm(covariance_root, axis=1, keepdims=True)
    correlations = normalized_root[:x_count] @ normalized_root[x_count:].T
    row, column = divmod(int(np.abs(correlations).argmax()), len(query.y))
    node_pair = (query.x[row], query.y[column])
    coefficient = float(correlations[row, column])
    if abs(coefficient) < _CORRELATION_TOLERANCE:
        return PartialCorrelation(node_pair, 0.0, 0.0)
    # The triangular root gives the covariance of X given Y; a second QR gives it without Y.
    marginal_diagonal = np.diagonal(np.linalg.qr(covariance_root[:x_count].T, mode="r"))
    return PartialCorrelation(
        node_pair,
        coefficient,
        float(np.log2(np.abs(marginal_diagonal / covariance_root.diagonal()[:x_count])).sum()),
    )
