"""Exact test of conditional independence: whether p(x, y | z) = p(x | z) p(y | z) for all z."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bngui.analysis.partial_correlation import PartialCorrelation, compute_partial_correlation
from bngui.errors import LimitError, QueryError
from bngui.formatting import format_integer
from bngui.inference.discrete.joint import compute_joint
from bngui.inference.findings import build_findings
from bngui.model.arrays import Array
from bngui.model.dag import find_reachable_nodes
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.progress import ProgressCallback, ignore_progress

MAX_ROWS = 100_000
_RELATIVE_TOLERANCE = 1e-9  # relative to `product_of_marginals`


class IndependenceCase(NamedTuple):
    """The two sides of the independence equation for one assignment of X, Y and Z."""

    state_index_by_node: dict[int, int]
    joint: float  # p(x, y | z)
    product_of_marginals: float  # p(x | z) p(y | z)


@dataclass(frozen=True, eq=False)
class IndependenceTable:
    """Both sides of the independence equation for every assignment of discrete X, Y and Z.

    The arrays have the axes (z, x, y), and contain zeros where p(z) is 0.
    """

    network: Network
    node_ids: tuple[int, ...]  # the unclamped observed nodes, then X, then Y
    clamped_ids: tuple[int, ...]  # observed nodes fixed at their values to stay within `MAX_ROWS`
    conditioning_probabilities: Array  # p(z)
    joint: Array
    product_of_marginals: Array

    @property
    def is_independent(self) -> bool:
        return bool(
            np.allclose(self.joint, self.product_of_marginals, rtol=_RELATIVE_TOLERANCE, atol=0)
        )

    @property
    def max_difference_case(self) -> IndependenceCase:
        """The case with the largest absolute difference between the two sides."""
        differences = (
            np.abs(self.joint - self.product_of_marginals).round(14)
            + (self.conditioning_probabilities > 0)[:, None, None]
        )
        return self._get_case(int(differences.argmax()))

    @property
    def mutual_information(self) -> float:
        """I(X; Y | Z), in bits."""
        if self.is_independent:
            return 0.0
        support = (self.joint > 0) & (self.product_of_marginals > 0)
        weights = (self.conditioning_probabilities[:, None, None] * self.joint)[support]
        return max(
            0.0, float(weights @ np.log2(self.joint[support] / self.product_of_marginals[support]))
        )

    @property
    def case_count(self) -> int:
        return int((self.conditioning_probabilities > 0).sum() * self.joint[0].size)

    def iter_cases(self) -> Iterator[IndependenceCase]:
        """Yield every case in which p(z) is positive."""
        cases_per_z = self.joint[0].size
        for z_index in np.flatnonzero(self.conditioning_probabilities).tolist():
            yield from map(
                self._get_case, range(z_index * cases_per_z, (z_index + 1) * cases_per_z)
            )

    def _get_case(self, flat_index: int) -> IndependenceCase:
        joint_probability, product_of_marginals = (
            float(self.joint.flat[flat_index]),
            float(self.product_of_marginals.flat[flat_index]),
        )
        state_index_by_node = {}
        for node_id in reversed(self.node_ids):
            flat_index, state_index_by_node[node_id] = divmod(
                flat_index, self.network.nodes[node_id].cardinality
            )
        return IndependenceCase(
            dict(reversed(state_index_by_node.items())), joint_probability, product_of_marginals
        )


def check_independence(
    network: Network, query: Query, report_progress: ProgressCallback = ignore_progress
) -> IndependenceTable | PartialCorrelation:
    """Test X ⊥ Y | Z numerically, under the interventions and likelihoods of `query`.

    Observed nodes range over all their states if the table stays within `MAX_ROWS`, and are
    otherwise clamped to their assigned states.
    """

    def count_rows(node_ids: Sequence[int]) -> int:
        return math.prod(network.nodes[node_id].cardinality for node_id in node_ids)

    if any(network.nodes[node_id].is_gaussian for node_id in (*query.x, *query.y)):
        return compute_partial_correlation(network, query, report_progress)
    if unassigned_ids := [
        node_id for node_id in query.intervened if node_id not in query.evidence.assignments
    ]:
        raise QueryError(
            f"Choose the state that {network.nodes[unassigned_ids[0]].name} is set to."
        )
    conditioning_ids = [node_id for node_id in query.observed if node_id not in query.intervened]
    ancestor_ids = find_reachable_nodes(
        network.dag.parents,
        (node_id for node_id in conditioning_ids if network.nodes[node_id].is_gaussian),
    )
    # Gaussian observations are independent of the discrete nodes, unless an ancestor is invalid.
    if not any(network.nodes[node_id].error_message for node_id in ancestor_ids):
        conditioning_ids = [
            node_id for node_id in conditioning_ids if not network.nodes[node_id].is_gaussian
        ]
    clamped_ids: list[int] = []
    if count_rows([*conditioning_ids, *query.x, *query.y]) > MAX_ROWS:
        clamped_ids = [
            node_id for node_id in conditioning_ids if node_id in query.evidence.assignments
        ]
        conditioning_ids = [
            node_id for node_id in conditioning_ids if node_id not in query.evidence.assignments
        ]
    node_ids = (*conditioning_ids, *query.x, *query.y)
    if (row_count := count_rows(node_ids)) > MAX_ROWS:
        raise LimitError(
            f"The table would have {format_integer(row_count)} rows, too many to test; the limit "
            f"is {MAX_ROWS:,}. Choose fewer nodes, or give the observed ones values."
        )
    assignments = {
        node_id: query.evidence.assignments[node_id]
        for node_id in (*clamped_ids, *query.intervened)
    }
    findings = build_findings(
        network, replace(query.evidence, assignments=assignments), query.intervened
    )
    table = compute_joint(network, node_ids, findings, report_progress).reshape(
        -1, count_rows(query.x), count_rows(query.y)
    )
    conditioning_probabilities = table.sum(axis=(1, 2))
    divisors = np.where(conditioning_probabilities > 0, conditioning_probabilities, 1)
    conditional_joint = table / divisors[:, None, None]
    x_marginal = conditional_joint.sum(axis=2, keepdims=True)
    y_marginal = conditional_joint.sum(axis=1, keepdims=True)
    product_of_marginals = x_marginal * y_marginal
    return IndependenceTable(
        network,
        node_ids,
        tuple(clamped_ids),
        conditioning_probabilities,
        conditional_joint,
        product_of_marginals,
    )
