"""Edits to the probabilities of a discrete CPD. `row_indices=None` means every row."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from bngui.model.arrays import Array, Indices
from bngui.model.cpds.discrete import (
    ROW_SUM_TOLERANCE,
    DiscreteCpd,
    check_cpt_size,
    is_normalized,
    sum_rows,
)
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import TemplateId
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState


def copy_rows(
    network: Network, node: Node, row_indices: Indices | None = None
) -> tuple[Indices, Array]:
    """Return the row indices and a writable copy of those rows of the CPD of `node`."""
    row_count = network.count_rows(node)
    cpd = node.discrete_cpd
    check_cpt_size(node.name, row_count * len(node.states))
    indices = np.arange(row_count) if row_indices is None else row_indices
    if cpd.is_empty:
        return indices, np.full((len(indices), len(node.states)), np.nan)
    if len(indices) == 1:
        return indices, cpd.get_row(int(indices[0]))[None].copy()
    return indices, cpd.values[indices]


def set_cells(
    document_state: DocumentState,
    node_id: TemplateId,
    row_indices: Indices,
    column_indices: Sequence[int],
    cells: Array,
) -> DocumentState:
    """Write `cells` at `row_indices` and `column_indices` of the CPD of `node_id`."""
    row_indices, values = copy_rows(
        document_state.network, document_state.network.nodes[node_id], row_indices
    )
    values[:, list(column_indices)] = cells
    return _with_rows(document_state, node_id, row_indices, values)


def set_cell_and_complement(
    document_state: DocumentState,
    node_id: TemplateId,
    row_index: int,
    column_index: int,
    value: float,
    typed_columns: Container[int] = (),
) -> DocumentState:
    """Set one cell to `value`, and adjust another so that the row sums to 1.

    The adjusted cell is the only empty one or, in a row that was normalized, the last one (the
    other one, with two states). A cell in `typed_columns` is never adjusted.
    """
    row_indices, values = copy_rows(
        document_state.network, document_state.network.nodes[node_id], np.array([row_index])
    )
    cells = values[0]
    if cells[column_index] == value:
        return document_state
    last_index = len(cells) - 1
    complement_columns = (
        [0 if column_index == last_index == 1 else last_index] if is_normalized(values)[0] else []
    )
    cells[column_index] = value
    complement_columns += np.flatnonzero(np.isnan(cells)).tolist()
    if (
        len(complement_columns) == 1
        and complement_columns[0] != column_index
        and complement_columns[0] not in typed_columns
    ):
        remainder = 1 - float(np.delete(cells, complement_columns[0]).sum())
        if remainder >= -ROW_SUM_TOLERANCE:
            cells[complement_columns[0]] = max(0.0, round(remainder, 15))
    return _with_rows(document_state, node_id, row_indices, values)


def normalize_rows(
    document_state: DocumentState, node_id: TemplateId, row_indices: Indices | None = None
) -> DocumentState:
    """Scale rows to sum to 1. A row with an empty cell, or only zeros, is unchanged."""
    row_indices, values = copy_rows(
        document_state.network, document_state.network.nodes[node_id], row_indices
    )
    sums = sum_rows(values)[:, None]
    np.divide(values, sums, out=values, where=(sums > 0) & (np.abs(sums - 1) > 1e-15))
    return _with_rows(document_state, node_id, row_indices, values)


def fill_uniform_rows(
    document_state: DocumentState, node_id: TemplateId, row_indices: Indices | None = None
) -> DocumentState:
    """Fill rows with the uniform distribution."""
    row_indices, values = _select_rows_to_fill(
        document_state.network, document_state.network.nodes[node_id], row_indices
    )
    return _with_rows(
        document_state, node_id, row_indices, np.full_like(values, 1 / values.shape[1])
    )


def fill_random_rows(
    document_state: DocumentState,
    node_id: TemplateId,
    row_indices: Indices | None = None,
    seed: int | None = None,
) -> DocumentState:
    """Fill rows with random positive probabilities that have few decimals."""
    row_indices, values = _select_rows_to_fill(
        document_state.network, document_state.network.nodes[node_id], row_indices
    )
    state_count = values.shape[1]
    denominator = 10 ** (len(str(state_count)) + 1)
    generator = np.random.default_rng(seed)
    numerators = generator.multinomial(
        denominator - state_count, generator.dirichlet(np.ones(state_count), len(row_indices))
    )
    return _with_rows(document_state, node_id, row_indices, (numerators + 1) / denominator)


def _select_rows_to_fill(
    network: Network, node: Node, row_indices: Indices | None
) -> tuple[Indices, Array]:
    """Return `copy_rows`, by default without the noisy-MAX causes that have no effect."""
    indices, values = copy_rows(network, node, row_indices)
    if row_indices is None and isinstance(node.cpd, NoisyMaxCpd):
        active_mask = np.append(values[:-1, node.cpd.state_order[0]] != 1, True)
        return indices[active_mask], values[active_mask]
    return indices, values


def _with_rows(
    document_state: DocumentState, node_id: int, row_indices: Indices, values: Array
) -> DocumentState:
    node = document_state.network.nodes[node_id]
    cpd: DiscreteCpd
    if node.cpd.is_empty:
        _, all_rows = copy_rows(document_state.network, node)
        all_rows[row_indices] = values
        cpd = TabularCpd.from_rows(all_rows)
    else:
        cpd = node.discrete_cpd.with_rows(row_indices, values)
    return document_state.with_nodes([replace(node, cpd=cpd)])
