"""Exact posterior marginals for the linear-Gaussian nodes of a ground network.

They are computed independently of the discrete nodes. A node with an invalid CPD is treated as a
standard normal without parents; the caller must check that its result does not depend on it.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from bngui.errors import LimitError
from bngui.inference.discrete.evaluator import MEMORY_BUDGET
from bngui.inference.findings import Findings
from bngui.inference.gaussian.sparse_qr import CONSTANT_COLUMN, SparseRow, factorize_qr
from bngui.model.arrays import Array
from bngui.model.cpds.linear_gaussian import LinearGaussianCpd
from bngui.model.node import Node
from bngui.progress import ProgressCallback, ignore_progress


class Normal(NamedTuple):
    """The posterior of a Gaussian node. An observed or intervened node has variance 0."""

    mean: float
    variance: float


def build_least_squares_rows(nodes: Iterable[Node], findings: Findings) -> list[SparseRow]:
    """Return the whitened equation of each non-intervened node, with `findings` substituted."""
    rows = []
    for node in nodes:
        cpd = node.cpd
        finding = findings.get(node.id)
        if not isinstance(cpd, LinearGaussianCpd) or (finding and finding.is_intervened):
            continue
        scale = cpd.variance**-0.5
        offset = -cpd.intercept
        row = {}
        if finding:
            offset += finding.continuous_value
        else:
            row[node.id] = scale
        for parent_id, weight in zip(node.parents, cpd.weights, strict=False):
            if parent_id in findings:
                offset -= weight * findings[parent_id].continuous_value
            elif weight:
                row[parent_id] = -weight * scale
        row[CONSTANT_COLUMN] = offset * scale
        rows.append(row)
    return rows


def compute_gaussian_marginals(
    nodes: Sequence[Node],
    findings: Findings,
    memory_budget: int = MEMORY_BUDGET,
    report_progress: ProgressCallback = ignore_progress,
) -> tuple[Array, float]:
    """Return the concatenated (mean, variance) of `nodes`, and the log density of the evidence."""
    with convert_numeric_errors():
        qr_factor = factorize_qr(
            build_least_squares_rows(nodes, findings), (), memory_budget, report_progress
        )
        means, variances = qr_factor.compute_moments()
        scaled_variances = []
        moments: list[float] = []
        for node in nodes:
            finding = findings.get(node.id)
            moments += (
                (finding.continuous_value, 0.0) if finding else (means[node.id], variances[node.id])
            )
            if isinstance(node.cpd, LinearGaussianCpd) and not (finding and finding.is_intervened):
                scaled_variances.append(math.tau * node.cpd.variance)
        log_density = qr_factor.compute_log_integral() - float(np.log(scaled_variances).sum()) / 2
        return require_finite(np.array(moments)), float(require_finite(np.array(log_density)))


def compute_joint_moments(
    rows: list[SparseRow],
    node_ids: Sequence[int],
    report_progress: ProgressCallback = ignore_progress,
) -> tuple[Array, Array]:
    """Return the means of the unobserved `node_ids`, and a square root of their covariance."""
    with convert_numeric_errors():
        means, covariance_root = factorize_qr(
            rows, node_ids, MEMORY_BUDGET, report_progress
        ).compute_core_moments()
        return require_finite(means[-len(node_ids) :]), require_finite(
            covariance_root[-len(node_ids) :, -len(node_ids) :]
        )


def require_finite(values: Array) -> Array:
    """Return `values`, or raise `OverflowError` if any is infinite or NaN."""
    if not np.isfinite(values).all():
        raise OverflowError
    return values


@contextmanager
def convert_numeric_errors() -> Iterator[None]:
    """Suppress numpy's warnings, and raise `LimitError` on overflow or a singular matrix."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ArithmeticError, np.linalg.LinAlgError:
        raise LimitError(
            "A mean, variance or density of the Gaussian nodes exceeds the range of a float."
        ) from None
