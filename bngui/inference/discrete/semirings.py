"""The semirings in which a tree can be contracted.

Each provides a kernel that sets `out[b, p, q]` to the semiring sum over r of the semiring product
of `left[b, p, r]` and `right[b, r, q]`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from bngui.model.arrays import Array

type Kernel = Callable[[Array, Array, Array], object]

_MAX_TEMPORARY_CELLS = 1 << 18  # A larger log-space contraction is split into halves.


class Semiring(NamedTuple):
    """The contraction kernels of a semiring, and its representation of probabilities."""

    # Takes the sizes b, p, r, q and the cell count of the auxiliary variables (fastest in r).
    select_kernel: Callable[[int, int, int, int, int], Kernel]
    encode: Callable[[Array], Array] | None = None  # converts probabilities to semiring values


def compute_log(values: Array) -> Array:
    """Return the natural logarithm of `values`, with -inf for 0 and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def _select_sum_product_kernel(
    batch_size: int, row_count: int, summed_size: int, column_count: int, auxiliary_size: int
) -> Kernel:
    return np.multiply if summed_size == 1 else np.matmul


def _contract_boolean(left: Array, right: Array, out: Array) -> None:
    np.minimum(np.matmul(left, right, out), 1, out=out)


def _compute_log_sum_exp(terms: Array) -> Array:
    if terms.shape[-1] == 1:
        return terms[..., 0]
    if terms.size < 200:
        return np.asarray(np.logaddexp.reduce(terms, axis=-1))
    maximum = np.maximum(terms.max(axis=-1), -1e300)
    total = compute_log(np.exp(terms - maximum[..., None]).sum(axis=-1))
    total += maximum
    return total


def _contract_in_log_space(group_size: int, left: Array, right: Array, out: Array) -> None:
    """Apply log-sum-exp to each group of `group_size` terms, and maximize over the groups."""
    batch_size, row_count, column_count = out.shape
    summed_size = left.shape[2]
    if out.size * summed_size > _MAX_TEMPORARY_CELLS and out.size > 1:
        axis = next(index for index, size in enumerate(out.shape) if size > 1)
        half = out.shape[axis] // 2
        for part in (slice(half), slice(half, None)):
            selection = (slice(None),) * axis + (part,)
            _contract_in_log_space(
                group_size,
                left if axis == 2 else left[selection],
                right if axis == 1 else right[selection],
                out[selection],
            )
        return
    terms = left[:, :, None, :] + right.swapaxes(1, 2)[:, None, :, :]
    groups = terms.reshape(batch_size, row_count, column_count, -1, group_size)
    _compute_log_sum_exp(groups).max(axis=-1, out=out)


def _select_log_sum_exp_kernel(
    batch_size: int, row_count: int, summed_size: int, column_count: int, auxiliary_size: int
) -> Kernel:
    return partial(_contract_in_log_space, summed_size)


def _select_max_sum_kernel(
    batch_size: int, row_count: int, summed_size: int, column_count: int, auxiliary_size: int
) -> Kernel:
    return partial(_contract_in_log_space, auxiliary_size)


SUM_PRODUCT = Semiring(_select_sum_product_kernel)
# Maps every positive probability to 1, which distinguishes a true zero from an underflow.
BOOLEAN = Semiring(lambda *_: _contract_boolean, np.sign)
LOG_SUM_EXP = Semiring(_select_log_sum_exp_kernel, compute_log)
# Sums the auxiliary variables and maximizes over the others.
MAX_SUM = Semiring(_select_max_sum_kernel, compute_log)
