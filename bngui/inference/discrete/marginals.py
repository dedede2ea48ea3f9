"""Vectorized extraction of every variable's marginal from a contraction."""

import itertools

import numpy as np

from bngui.inference.discrete.contraction import Contraction
from bngui.inference.discrete.semirings import SUM_PRODUCT
from bngui.model.arrays import Array

# Using a leaf costs one extra kernel call, because no other step requires a leaf's adjoint.
_LEAF_PENALTY_CELLS = 200


class MarginalExtractor:
    """Computes each variable's marginal from the smallest tensor that contains the variable."""

    def __init__(self, contraction: Contraction, variable_count: int) -> None:
        """Precompute the index arrays for the first `variable_count` variables."""
        tree, cardinalities = contraction.tree, contraction.tree.cardinalities
        leaf_count = len(tree.cell_counts) - len(tree.steps)
        costs = [cell_count + _LEAF_PENALTY_CELLS for cell_count in tree.cell_counts[:leaf_count]]
        costs += tree.cell_counts[leaf_count:]
        tensor_indices = sorted(range(len(costs)), key=costs.__getitem__, reverse=True)
        tensor_by_variable = {
            variable: tensor_index
            for tensor_index in tensor_indices
            for variable in tree.scopes[tensor_index]
        }
        self.offsets = [0, *itertools.accumulate(cardinalities[:variable_count])]
        rows = []
        total_cell_count = 0
        for variable in range(variable_count):
            tensor_index = tensor_by_variable[variable]
            layout = contraction.layouts[tensor_index]
            stride = tree.count_cells(layout[layout.index(variable) + 1 :])
            rows.append(
                (
                    tree.cell_counts[tensor_index],
                    total_cell_count,
                    contraction.offsets[tensor_index],
                    stride,
                    cardinalities[variable],
                    self.offsets[variable],
                )
            )
            total_cell_count += tree.cell_counts[tensor_index]
        columns = np.array(rows, dtype=np.intp).reshape(-1, 6).T
        per_cell = columns[1:].repeat(columns[0], axis=1)
        first_positions, tensor_offsets, strides, state_counts, marginal_offsets = per_cell
        local_indices = np.arange(total_cell_count) - first_positions
        self._cell_indices = tensor_offsets + local_indices
        self._output_index_by_cell = marginal_offsets + local_indices // strides % state_counts
        self._variable_by_output_index = np.arange(variable_count).repeat(columns[4])
        self._contraction = contraction
        contraction.request_adjoints(
            [tensor_by_variable[variable] for variable in range(variable_count)]
        )

    def extract_marginals(self) -> Array:
        """Return the normalized marginals, concatenated. Both passes must have run."""
        contraction = self._contraction
        values, adjoints = (
            contraction.values[self._cell_indices],
            contraction.adjoints[self._cell_indices],
        )
        joint = (
            values * adjoints
            if contraction.semiring is SUM_PRODUCT
            else np.exp(values + adjoints - contraction.values[-1])
        )
        weights = np.bincount(self._output_index_by_cell, joint)
        return (
            weights
            / np.bincount(self._variable_by_output_index, weights)[self._variable_by_output_index]
        )
