"""What discrete CPDs share: rows of probabilities, with a column for each state of the node.

NaN is an empty cell. A row is normalized if it has no empty cell and sums to 1 within
`ROW_SUM_TOLERANCE`.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bngui.errors import LimitError
from bngui.formatting import format_integer
from bngui.model.arrays import Array, Indices
from bngui.model.cpds.base import Cpd, VariableType

MAX_CPT_CELLS = 20_000_000
MAX_CELL_VALUE = 1e100
ROW_SUM_TOLERANCE = 1e-6
_BLOCK_CELLS = 1 << 15


def check_cpt_size(node_name: str, cell_count: int) -> None:
    """Raise `LimitError` if `cell_count` is too large for the CPT of the node `node_name`."""
    if cell_count > MAX_CPT_CELLS:
        raise LimitError(
            f"The table of {node_name} would have {format_integer(cell_count)} cells; "
            f"the limit is {format_integer(MAX_CPT_CELLS)}."
        )


def sum_rows(rows: Array) -> Array:
    """Return the sum along the last axis."""
    sums: Array = rows @ np.ones(rows.shape[-1])  # far quicker than `sum` along a short axis
    return sums


def is_normalized(rows: Array) -> NDArray[np.bool_]:
    """Return a mask of the rows that are normalized."""
    return np.abs(sum_rows(rows) - 1) <= ROW_SUM_TOLERANCE


def split_into_blocks(rows: Array) -> tuple[Array, ...]:
    """Return read-only views of consecutive rows, each of about `_BLOCK_CELLS` cells."""
    rows = np.ascontiguousarray(rows, dtype=np.float64)
    rows.flags.writeable = False
    block_length = max(1, _BLOCK_CELLS // rows.shape[1])
    return tuple(rows[start : start + block_length] for start in range(0, len(rows), block_length))


@dataclass(frozen=True, eq=False)
class DiscreteCpd(Cpd):
    """Rows are kept in read-only blocks, so that an undo command holds only the changed block."""

    variable_type = VariableType.DISCRETE

    blocks: tuple[Array, ...] = ()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, DiscreteCpd)
            and type(other) is type(self)
            and len(self.blocks) == len(other.blocks)
            and all(
                block is other_block or np.array_equal(block, other_block, equal_nan=True)
                for block, other_block in zip(self.blocks, other.blocks, strict=True)
            )
        )

    @property
    def is_empty(self) -> bool:
        return not self.blocks

    @property
    def is_complete(self) -> bool:
        return self._max_row_sum_error <= ROW_SUM_TOLERANCE

    @property
    def values(self) -> Array:
        """All the rows. The CPD must not be empty."""
        return self.blocks[0] if len(self.blocks) == 1 else np.concatenate(self.blocks)

    @cached_property
    def first_unnormalized_row(self) -> int | None:
        """The index of the first row that is not normalized."""
        if self.is_complete:
            return None
        return 0 if self.is_empty else int(is_normalized(self.values).argmin())

    @cached_property
    def _max_row_sum_error(self) -> float:
        """The largest distance of a row sum from 1, which is infinite if a cell is empty."""
        if not self.blocks:
            return math.inf
        if self.blocks[0].size <= 32:  # most tables, for which Python beats NumPy's overhead
            errors = [abs(sum(row) - 1) for row in self.blocks[0].tolist()]
        else:
            errors = [float(np.abs(sum_rows(block) - 1).max()) for block in self.blocks]
        return math.inf if math.isnan(sum(errors)) else max(errors)

    def get_row(self, index: int) -> Array:
        """Return row `index` without concatenating the blocks."""
        block_index, offset = divmod(index, len(self.blocks[0]))
        row: Array = self.blocks[block_index][offset]
        return row

    def renormalize_rows(self) -> Self:
        """Return a complete CPD without the tolerated rounding, which would accumulate."""
        if self._max_row_sum_error < 1e-13:
            return self
        values = self.values
        return replace(self, blocks=split_into_blocks(values / sum_rows(values)[:, None]))

    def fill_unnormalized_rows(self, row_mask: NDArray[np.bool_] | bool = True) -> Self:
        """Return a copy in which the unnormalized rows selected by `row_mask` are uniform."""
        if self.is_complete:
            return self
        values = self.values
        fill_mask = row_mask & ~is_normalized(values)
        filled_values = np.where(fill_mask[:, None], 1 / values.shape[1], values)
        return replace(self, blocks=split_into_blocks(filled_values))

    def with_rows(self, row_indices: Indices, rows: Array) -> Self:
        """Return a copy with `rows` at `row_indices`, sharing the blocks that do not change."""
        blocks = list(self.blocks)
        block_indices, offsets = np.divmod(row_indices, len(blocks[0]))
        for block_index in np.flatnonzero(np.bincount(block_indices)):
            block = blocks[block_index].copy()
            mask = block_indices == block_index
            block[offsets[mask]] = rows[mask]
            block.flags.writeable = False
            blocks[block_index] = block
        return replace(self, blocks=tuple(blocks))

    @abstractmethod
    def with_states(self, state_index_map: Sequence[int | None]) -> Self:
        """Return the CPD with the node's states reindexed. An added state has probability 0."""

    @abstractmethod
    def without_parent(self, parent_sizes: Sequence[int], axis: int, weights: Array) -> Self:
        """Return the CPD with the parent at `axis` summed out under `weights`."""

    def _select_columns(self, state_index_map: Sequence[int | None]) -> Array:
        values = self.values
        new_column = np.where(np.isnan(values).all(axis=1), np.nan, 0.0)
        columns = [new_column if index is None else values[:, index] for index in state_index_map]
        return np.stack(columns, axis=1)
