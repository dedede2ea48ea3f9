"""Normalization of imported CPT rows that have rounding errors, and the remark that reports it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bngui.formatting import format_count
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import MAX_CELL_VALUE, sum_rows
from bngui.model.network import Network

MAX_ROW_SUM_ERROR = 0.01 + 1e-9
NEGLIGIBLE_CHANGE = 1e-4
_FLOAT_TOLERANCE = 1e-14


class RowChanges(NamedTuple):
    """The rows of one CPT in which a cell changed by more than `NEGLIGIBLE_CHANGE`."""

    row_count: int
    max_change: float
    row_index: int  # The row with `max_change`.
    original_sum: float  # The sum of that row before normalization.


def normalize_rows(values: Array, has_weights: bool) -> tuple[Array, RowChanges | None]:
    """Set negligible negative cells to 0, and divide each rounded row by its sum.

    With `has_weights`, every row with a positive sum is divided. A CPT with a cell that is out
    of range keeps that cell, for the caller to reject.
    """
    if np.count_nonzero(is_invalid := (values < 0) | (values > MAX_CELL_VALUE)):
        is_residue = (values < 0) & (values >= -NEGLIGIBLE_CHANGE)
        values = np.where(is_residue, 0.0, values)
        if (is_invalid & ~is_residue).any():
            return values, None
    sums = sum_rows(values)
    errors = np.abs(sums - 1)
    if (max_error := errors.max()) <= _FLOAT_TOLERANCE:
        return values, None
    is_scalable = sums > 1 / MAX_CELL_VALUE if has_weights else errors <= MAX_ROW_SUM_ERROR
    is_scaled = is_scalable & (errors > _FLOAT_TOLERANCE)
    normalized = values / np.where(is_scaled, sums, 1.0)[:, None]
    if max_error <= NEGLIGIBLE_CHANGE:
        return normalized, None
    changes = np.where(is_scaled, np.abs(normalized - values).max(axis=1), 0.0)
    if not (row_count := int(np.count_nonzero(changes > NEGLIGIBLE_CHANGE))):
        return normalized, None
    row_index = int(changes.argmax())
    return normalized, RowChanges(
        row_count, float(changes[row_index]), row_index, float(sums[row_index])
    )


def describe_changes(network: Network, changes_by_node: Mapping[str, RowChanges]) -> str:
    """Return a remark with the number of changed rows and the row that changed most."""
    row_count = sum(changes.row_count for changes in changes_by_node.values())
    name, max_changes = max(changes_by_node.items(), key=lambda item: item[1].max_change)
    row_name = network.describe_row(network.nodes[network.id_by_name[name]], max_changes.row_index)
    return (
        f"Normalised to sum to 1: {format_count(row_count, 'row')} moved by more than "
        f"{NEGLIGIBLE_CHANGE:g}. The row of {name}{row_name and f' for {row_name}'} moved most, "
        f"by {max_changes.max_change:.3g}; it summed to {max_changes.original_sum:.6g}."
    )


def has_normalized_rows(values: Array) -> bool:
    """Return whether each row is empty, all zero, or sums to 1 within `MAX_ROW_SUM_ERROR`."""
    sums = sum_rows(values.clip(0, 2))
    is_empty = np.isnan(values).all(axis=1) | (sums == 0)
    return bool((is_empty | (np.abs(sums - 1) <= MAX_ROW_SUM_ERROR)).all())
