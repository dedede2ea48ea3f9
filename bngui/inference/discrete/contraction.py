"""Numeric execution of a contraction tree, with a collect pass and a distribute pass.

Every tensor has a fixed offset in one array, and the axis order that its consuming step requires:
batch variables, free variables, summed variables. A step is therefore one batched matrix product on
precomputed views, and at most one transposing copy. The collect pass recomputes only the steps
above a changed leaf. The distribute pass computes each tensor's *adjoint*: the derivative of the
root with respect to it, which is the contraction of all other tensors. A tensor times its adjoint
is the unnormalized joint distribution of its variables.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bngui.inference.discrete.contraction_tree import ContractionTree
from bngui.inference.discrete.semirings import BOOLEAN, SUM_PRODUCT, Semiring
from bngui.model.arrays import Array
from bngui.progress import ProgressCallback, ignore_progress

type KernelCall = tuple[Callable[..., object], Any, Any, Any]  # a function and its arguments

_MAX_INCREMENTAL_LEAVES = 19  # With more changed leaves, the collect pass runs every step.


class _ContractionStep(NamedTuple):
    """One pairwise contraction, as views of its operands and its result."""

    left_index: int
    right_index: int
    shape: tuple[int, int, int, int]  # sizes of (batch, left free, summed, right free)
    auxiliary_size: int  # cell count of the noisy-MAX chain variables, summed innermost
    left: Array  # axes (batch, left free, summed)
    right: Array  # axes (batch, right free, summed)
    product: Array  # axes (batch, left free, right free); the result tensor or the scratch buffer
    transposed_product: (
        Array | None
    )  # the scratch buffer in the result's axis order, if a copy is required


def compute_required_bytes(tree: ContractionTree) -> int:
    """Return the size in bytes of the tensors, the adjoints and the scratch buffer for `tree`."""
    return 8 * (2 * sum(tree.cell_counts) + max(tree.cell_counts))


class Contraction:
    """The tensors and adjoints of a contraction tree, updated incrementally."""

    def __init__(
        self,
        tree: ContractionTree,
        kept_variables: Sequence[int] = (),
        first_auxiliary_variable: float = math.inf,
    ) -> None:
        """Allocate the tensors, with `kept_variables` as the axes of the root.

        Variables from `first_auxiliary_variable` on are summed even in the `MAX_SUM` semiring.
        """
        self.tree = tree
        self.semiring = SUM_PRODUCT
        self.offsets = [0, *itertools.accumulate(tree.cell_counts)]
        self.values, self.adjoints = np.empty(self.offsets[-1]), np.empty(self.offsets[-1])
        self.layouts: list[Sequence[int]] = [kept_variables] * len(tree.cell_counts)
        self._scratch = np.empty(max(tree.cell_counts))
        self._parent_indices = [-1] * len(tree.cell_counts)
        self._steps = {
            result_index: self._build_step(result_index, first_auxiliary_variable)
            for result_index in tree.list_results_top_down()
        }
        self._collect_calls: dict[int, list[KernelCall]] = {}
        self._distribute_calls: list[tuple[int, KernelCall]] = []
        self._requested_adjoints: set[int] = set()
        # Leaves set since the last collect pass; None means all.
        self._changed_leaves: list[int] | None = None
        # Tensors whose adjoints are up to date; None means all.
        self._valid_adjoints: set[int] | None = set()

    def get_tensor(self, tensor_index: int, buffer: Array | None = None) -> Array:
        """Return a view of `buffer` (default `values`) with the axes `layouts[tensor_index]`."""
        buffer = self.values if buffer is None else buffer
        cells = buffer[self.offsets[tensor_index] : self.offsets[tensor_index + 1]]
        return cells.reshape(
            [self.tree.cardinalities[variable] for variable in self.layouts[tensor_index]]
        )

    def set_semiring(self, semiring: Semiring) -> None:
        """Switch to `semiring`. The caller must then set every leaf again."""
        self.semiring = semiring
        self._collect_calls = {}
        self._distribute_calls = []
        self._changed_leaves = None

    def set_leaf(self, leaf_index: int, scope: Sequence[int], table: Array) -> None:
        """Store the probabilities in `table`, whose axes are `scope`, in leaf `leaf_index`."""
        if encode := self.semiring.encode:
            table = encode(table)
        if len(scope) > 1:
            table = table.transpose(list(map(scope.index, self.layouts[leaf_index])))
        cells = self.values[self.offsets[leaf_index] : self.offsets[leaf_index + 1]]
        cells.reshape(table.shape)[...] = table
        if self._changed_leaves is not None:
            self._changed_leaves.append(leaf_index)

    def run_collect_pass(self, report_progress: ProgressCallback = ignore_progress) -> None:
        """Recompute, from the leaves to the root, every tensor that depends on a changed leaf."""
        # Reset both first, so that a cancelled pass leaves every tensor stale.
        changed_leaves, self._changed_leaves = self._changed_leaves, None
        valid_adjoints, self._valid_adjoints = self._valid_adjoints, set()
        calls_by_result = self._collect_calls = self._collect_calls or self._build_collect_calls()
        result_indices: Iterable[int] = calls_by_result
        if changed_leaves is not None and len(changed_leaves) <= 1:
            path = self._get_path_to_root(changed_leaves[0]) if changed_leaves else []
            result_indices = path[1:]
            # A tensor's adjoint does not depend on the leaves in its own subtree.
            if not path:
                self._valid_adjoints = valid_adjoints
            elif valid_adjoints is None:
                self._valid_adjoints = set(path)
            else:
                self._valid_adjoints = valid_adjoints & set(path)
        elif changed_leaves is not None and len(changed_leaves) <= _MAX_INCREMENTAL_LEAVES:
            stale_indices = set().union(*map(self._get_path_to_root, changed_leaves))
            result_indices = [
                result_index for result_index in calls_by_result if result_index in stale_indices
            ]
        for result_index in result_indices:
            if report_progress is not ignore_progress:  # avoids a call for each tensor
                report_progress()
            for function, left, right, out in calls_by_result[result_index]:
                function(left, right, out)
        self._changed_leaves = []

    def request_adjoints(self, tensor_indices: Collection[int]) -> None:
        """Include `tensor_indices` and their ancestors in the distribute pass."""
        for tensor_index in tensor_indices:
            while tensor_index >= 0 and tensor_index not in self._requested_adjoints:
                self._requested_adjoints.add(tensor_index)
                tensor_index = self._parent_indices[tensor_index]

    def run_distribute_pass(self, report_progress: ProgressCallback = ignore_progress) -> None:
        """Recompute, from the root to the leaves, every requested adjoint that is stale."""
        if (valid_adjoints := self._valid_adjoints) is None:
            return
        self.adjoints[self.offsets[-2] :] = 1.0 if self.semiring in (SUM_PRODUCT, BOOLEAN) else 0.0
        self._distribute_calls = self._distribute_calls or self._build_distribute_calls()
        for tensor_index, (function, left, right, out) in self._distribute_calls:
            if tensor_index not in valid_adjoints:
                if report_progress is not ignore_progress:  # avoids a call for each tensor
                    report_progress()
                function(left, right, out)
        self._valid_adjoints = None

    def _get_path_to_root(self, tensor_index: int) -> list[int]:
        path, parent_indices = [tensor_index], self._parent_indices
        while (tensor_index := parent_indices[tensor_index]) >= 0:
            path.append(tensor_index)
        return path

    def _build_step(self, result_index: int, first_auxiliary_variable: float) -> _ContractionStep:
        """Choose the axis order of the operands of `result_index`, and create the step's views."""
        tree, offsets, layout = self.tree, self.offsets, self.layouts[result_index]
        left_index, right_index = tree.steps[result_index]
        left_scope, right_scope = tree.scopes[left_index], tree.scopes[right_index]
        sizes = tree.cardinalities
        batch, left_free, right_free = [], [], []
        batch_size = row_count = column_count = 1
        for variable in layout:
            if variable not in right_scope:
                left_free.append(variable)
                row_count *= sizes[variable]
            elif variable not in left_scope:
                right_free.append(variable)
                column_count *= sizes[variable]
            else:
                batch.append(variable)
                batch_size *= sizes[variable]
        # Swap the operands if that keeps the result's fastest axis last in the product.
        if left_free and layout[-1] == left_free[-1]:
            left_index, right_index = right_index, left_index
            left_free, right_free = right_free, left_free
            row_count, column_count = column_count, row_count
        summed = sorted(left_scope - tree.scopes[result_index])
        summed_size = tree.cell_counts[left_index] // (batch_size * row_count)
        auxiliary_size = 1
        if summed and summed[-1] >= first_auxiliary_variable:
            auxiliary_size = tree.count_cells(
                [variable for variable in summed if variable >= first_auxiliary_variable]
            )
        self.layouts[left_index] = batch + left_free + summed
        self.layouts[right_index] = batch + right_free + summed
        self._parent_indices[left_index] = self._parent_indices[right_index] = result_index
        product_layout = batch + left_free + right_free
        transposed_product = None
        if product_layout == layout:
            product = self.values[offsets[result_index] : offsets[result_index + 1]]
        else:
            product = self._scratch[: tree.cell_counts[result_index]]
            transposed_product = product.reshape(
                [sizes[variable] for variable in product_layout]
            ).transpose(list(map(product_layout.index, layout)))
        left = self.values[offsets[left_index] : offsets[left_index + 1]].reshape(
            batch_size, row_count, summed_size
        )
        right = self.values[offsets[right_index] : offsets[right_index + 1]].reshape(
            batch_size, column_count, summed_size
        )
        batched_product = product.reshape(batch_size, row_count, column_count)
        return _ContractionStep(
            left_index,
            right_index,
            (batch_size, row_count, summed_size, column_count),
            auxiliary_size,
            left,
            right,
            batched_product,
            transposed_product,
        )

    def _build_collect_calls(self) -> dict[int, list[KernelCall]]:
        """Return the calls that compute each result, with operands before their results."""
        select_kernel = self.semiring.select_kernel
        offsets = self.offsets
        calls = {}
        for result_index, step in reversed(self._steps.items()):
            kernel = select_kernel(*step.shape, step.auxiliary_size)
            step_calls: list[KernelCall] = [
                (kernel, step.left, step.right.swapaxes(1, 2), step.product)
            ]
            if (transposed := step.transposed_product) is not None:
                cells = self.values[offsets[result_index] : offsets[result_index + 1]]
                step_calls.append((np.copyto, cells.reshape(transposed.shape), transposed, "no"))
            calls[result_index] = step_calls
        return calls

    def _build_distribute_calls(self) -> list[tuple[int, KernelCall]]:
        """Return (tensor index, call for its adjoint) from the root down; -1 marks a copy."""
        select_kernel = self.semiring.select_kernel
        offsets = self.offsets
        adjoints = self.adjoints
        requested = self._requested_adjoints
        calls: list[tuple[int, KernelCall]] = []
        for result_index, step in self._steps.items():
            left_index, right_index = step.left_index, step.right_index
            if left_index not in requested and right_index not in requested:
                continue
            batch_size, row_count, summed_size, column_count = step.shape
            cells = adjoints[offsets[result_index] : offsets[result_index + 1]]
            if (transposed := step.transposed_product) is None:
                adjoint = cells.reshape(batch_size, row_count, column_count)
            else:
                adjoint = step.product  # shares the scratch buffer with `transposed`
                calls.append((-1, (np.copyto, transposed, cells.reshape(transposed.shape), "no")))
            if left_index in requested:
                out = adjoints[offsets[left_index] : offsets[left_index + 1]].reshape(
                    step.left.shape
                )
                kernel = select_kernel(batch_size, row_count, column_count, summed_size, 1)
                calls.append((left_index, (kernel, adjoint, step.right, out)))
            if right_index in requested:
                out = adjoints[offsets[right_index] : offsets[right_index + 1]].reshape(
                    step.right.shape
                )
                kernel = select_kernel(batch_size, column_count, row_count, summed_size, 1)
                calls.append((right_index, (kernel, adjoint.swapaxes(1, 2), step.left, out)))
        return calls
