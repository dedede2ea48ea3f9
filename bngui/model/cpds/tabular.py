"""The conditional probability table (CPT)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np

from bngui.model.arrays import Array, Indices
from bngui.model.cpds.discrete import DiscreteCpd, split_into_blocks


@final
@dataclass(frozen=True, eq=False)
class TabularCpd(DiscreteCpd):
    """A row for each configuration of the parents, with the last parent changing fastest.

    An empty table has no blocks, so it takes no memory however many parents the node has.
    """

    @staticmethod
    def from_rows(rows: Array) -> TabularCpd:
        """Return a table that takes ownership of the two-dimensional array `rows`."""
        if math.isnan(rows[0, 0]) and np.isnan(rows).all():
            return TabularCpd()
        return TabularCpd(split_into_blocks(rows))

    def count_parameters(
        self, state_count: int, parent_sizes: Sequence[int], continuous_parent_count: int
    ) -> int:
        return (state_count - 1) * math.prod(parent_sizes)

    def with_rows(self, row_indices: Indices, rows: Array) -> TabularCpd:
        table = super().with_rows(row_indices, rows)
        return TabularCpd() if all(np.isnan(block).all() for block in table.blocks) else table

    def with_parent(self, parent_size: int) -> TabularCpd:
        if self.is_empty:
            return self
        return self.from_rows(np.repeat(self.values, parent_size, axis=0))

    def without_parent(self, parent_sizes: Sequence[int], axis: int, weights: Array) -> TabularCpd:
        """Average over one parent. `weights` has an entry per row, and need not be normalized."""
        rows = self._reshape_around_parent(parent_sizes, axis)
        weights = weights.reshape(*rows.shape[:3], 1)
        weights = np.where(weights.sum(axis=1, keepdims=True) > 0, weights, 1.0)
        mean = np.where(weights > 0, rows * weights, 0.0).sum(axis=1) / weights.sum(axis=1)
        # Equal rows are kept exactly, so adding and removing a parent changes nothing.
        mean = np.where((rows == rows[:, :1]).all(axis=1), rows[:, 0], mean)
        return self.from_rows(mean.reshape(-1, rows.shape[-1]))

    def with_parent_moved(
        self, parent_sizes: Sequence[int], old_axis: int, new_axis: int
    ) -> TabularCpd:
        if self.is_empty:
            return self
        low, high = sorted((old_axis, new_axis))
        moved_size = parent_sizes[old_axis]
        crossed_size = math.prod(parent_sizes[low : high + 1]) // moved_size
        sizes = (moved_size, crossed_size) if old_axis < new_axis else (crossed_size, moved_size)
        values = self.values
        swapped = values.reshape(math.prod(parent_sizes[:low]), *sizes, -1).swapaxes(1, 2)
        return self.from_rows(swapped.reshape(values.shape))

    def with_states(self, state_index_map: Sequence[int | None]) -> TabularCpd:
        return self if self.is_empty else self.from_rows(self._select_columns(state_index_map))

    def with_parent_states(
        self, parent_sizes: Sequence[int], axis: int, state_index_map: Sequence[int | None]
    ) -> TabularCpd:
        if self.is_empty:
            return self
        rows = self._reshape_around_parent(parent_sizes, axis)
        empty_rows = np.full_like(rows[:, 0], np.nan)
        slices = [empty_rows if index is None else rows[:, index] for index in state_index_map]
        return self.from_rows(np.stack(slices, axis=1).reshape(-1, rows.shape[-1]))

    def _reshape_around_parent(self, parent_sizes: Sequence[int], axis: int) -> Array:
        """Return the values with the axes (earlier parents, this parent, later parents, states)."""
        before, after = math.prod(parent_sizes[:axis]), math.prod(parent_sizes[axis + 1 :])
        return self.values.reshape(before, parent_sizes[axis], after, -1)
