"""A product of Gaussian factors as a sparse least-squares problem, solved by QR factorization.

A row represents `sum(weight * variable) + constant = standard normal noise`. Only orthogonal
transformations are applied and the normal equations are never formed, which preserves precision
when variances differ by many orders of magnitude.
"""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from bngui.errors import LimitError
from bngui.formatting import format_bytes
from bngui.model.arrays import Array
from bngui.progress import ProgressCallback

type SparseRow = dict[int, float]  # coefficient by variable; the constant is at `CONSTANT_COLUMN`

CONSTANT_COLUMN = -1
_MAX_DENSE_VARIABLES = 150  # Up to this count, dense QR is faster than sparse elimination.
_BASE_SPARSE_DEGREE = (
    10  # The degree limit of sparse elimination starts here and grows with the system.
)


class GaussianConditional(NamedTuple):
    """One sparse row of R: the distribution of `variable` given those eliminated later."""

    variable: int
    row: SparseRow
    neighbors: Collection[int]  # a clique of variables that are eliminated later


class QrFactor(NamedTuple):
    """The upper-triangular factor R: sparse `conditionals`, followed by a dense core."""

    conditionals: list[GaussianConditional]
    core_variables: list[int]
    core_matrix: Array  # upper triangular, with the constants as a last column
    residual_sum_of_squares: float  # at the least-squares solution

    def get_trailing_rows(self, variable_count: int) -> list[SparseRow]:
        """Return the rows that define the marginal of the last `variable_count` variables."""
        columns, start = (
            [*self.core_variables, CONSTANT_COLUMN],
            len(self.core_variables) - variable_count,
        )
        return [
            dict(zip(columns[start:], row, strict=True))
            for row in self.core_matrix[start:, start:].tolist()
        ]

    def compute_log_integral(self) -> float:
        """Return the log of the integral of exp(-½ sum of squares) over all variables."""
        pivots = [row[variable] for variable, row, _ in self.conditionals]
        pivots += self.core_matrix.diagonal().tolist()
        log_determinant = float(np.log(np.abs(pivots)).sum())
        return (
            len(pivots) / 2 * math.log(math.tau)
            - log_determinant
            - self.residual_sum_of_squares / 2
        )

    def compute_core_moments(self) -> tuple[Array, Array]:
        """Return the means of `core_variables`, and a square root of their covariance."""
        covariance_root = np.asarray(np.linalg.inv(self.core_matrix[:, :-1]), dtype=np.float64)
        return -covariance_root @ self.core_matrix[:, -1], covariance_root

    def compute_moments(self) -> tuple[dict[int, float], dict[int, float]]:
        """Return the mean and the variance of every variable, by back-substitution.

        Only covariances between neighbors are computed (Takahashi's recurrence).
        """
        core_means, covariance_root = self.compute_core_moments()
        means: dict[int, float] = dict(zip(self.core_variables, core_means.tolist(), strict=True))
        variances: dict[int, float] = dict(
            zip(
                self.core_variables,
                (covariance_root * covariance_root).sum(axis=1).tolist(),
                strict=True,
            )
        )
        core_index_by_variable = {
            variable: index for index, variable in enumerate(self.core_variables)
        }
        covariances: dict[tuple[int, int], float] = {}

        def get_covariance(first: int, second: int) -> float:
            if first == second:
                return variances[first]
            if (first, second) not in covariances:
                covariances[first, second] = covariances[second, first] = float(
                    covariance_root[core_index_by_variable[first]]
                    @ covariance_root[core_index_by_variable[second]]
                )
            return covariances[first, second]

        for variable, row, neighbors in reversed(self.conditionals):
            scale = -1 / row[variable]
            slopes = [
                (neighbor, row[neighbor] * scale) for neighbor in neighbors if neighbor in row
            ]
            means[variable] = row[CONSTANT_COLUMN] * scale + sum(
                [slope * means[neighbor] for neighbor, slope in slopes]
            )
            for neighbor in neighbors:
                covariances[variable, neighbor] = covariances[neighbor, variable] = sum(
                    [slope * get_covariance(regressor, neighbor) for regressor, slope in slopes]
                )
            variances[variable] = scale * scale + max(
                0.0, sum([slope * covariances[variable, regressor] for regressor, slope in slopes])
            )
        return means, variances


def factorize_qr(
    rows: Iterable[SparseRow],
    trailing_variables: Sequence[int],
    memory_budget: int,
    report_progress: ProgressCallback,
) -> QrFactor:
    """Return the QR factor of `rows`, whose last variables are `trailing_variables`, in order."""
    rows = list(rows)
    kept_variables = set(trailing_variables)
    conditionals: list[GaussianConditional] = []
    residual_sum_of_squares = 0.0
    occurrence_counts = Counter(chain.from_iterable(rows))
    if len(occurrence_counts) > _MAX_DENSE_VARIABLES:
        system = _SparseSystem(rows, kept_variables)
        conditionals = system.eliminate_sparse_variables(report_progress)
        rows = list(system.rows.values())
        residual_sum_of_squares = system.residual_sum_of_squares
        occurrence_counts = Counter(chain.from_iterable(rows))
    del occurrence_counts[CONSTANT_COLUMN]
    singletons, rows = _extract_column_singletons(rows, occurrence_counts, kept_variables)
    remaining_variables = [
        variable
        for variable, count in occurrence_counts.items()
        if count and variable not in kept_variables
    ] + list(trailing_variables)
    core_variables = [variable for variable, _ in singletons] + remaining_variables
    required_bytes = 24 * (len(core_variables) + 1) * (len(core_variables) + len(rows))
    if required_bytes > memory_budget:
        raise LimitError(
            "Exact inference on these Gaussian nodes would need "
            f"{format_bytes(required_bytes)}; the limit is {format_bytes(memory_budget)}."
        )
    matrix = np.zeros((len(core_variables) + 1, len(core_variables) + 1))
    matrix[: len(singletons)] = _build_dense_matrix([row for _, row in singletons], core_variables)
    if len(block := _build_dense_matrix(rows, remaining_variables)):
        # Householder QR is more accurate with the rows in decreasing order of magnitude.
        row_order = np.argsort(-np.abs(block[:, :-1]).max(axis=1, initial=0), kind="stable")
        r_block = np.linalg.qr(block[row_order], mode="r")
        matrix[len(singletons) : len(singletons) + len(r_block), len(singletons) :] = r_block
    return QrFactor(
        conditionals,
        core_variables,
        matrix[:-1],
        residual_sum_of_squares + float(matrix[-1, -1]) ** 2,
    )


def _extract_column_singletons(
    rows: list[SparseRow], occurrence_counts: Counter[int], kept_variables: set[int]
) -> tuple[list[tuple[int, SparseRow]], list[SparseRow]]:
    """Return the (variable, row) pairs whose variable is in no other row, and the other rows.

    Such a row, for example a leaf node's, is already a row of R. One pass finds them all if parents
    precede their children. This updates `occurrence_counts`.
    """
    singletons, remaining_rows = [], []
    for row in reversed(rows):
        for variable in row:
            if occurrence_counts[variable] == 1 and variable not in kept_variables:
                singletons.append((variable, row))
                for column in row:
                    if column != CONSTANT_COLUMN:
                        occurrence_counts[column] -= 1
                break
        else:
            remaining_rows.append(row)
    return singletons, remaining_rows


def _build_dense_matrix(rows: list[SparseRow], variables: list[int]) -> Array:
    column_by_variable = {
        variable: index for index, variable in enumerate([*variables, CONSTANT_COLUMN])
    }
    matrix = np.zeros((len(rows), len(column_by_variable)))
    if rows:
        row_indices = np.arange(len(rows)).repeat(list(map(len, rows)))
        column_indices = list(map(column_by_variable.__getitem__, chain.from_iterable(rows)))
        matrix[row_indices, column_indices] = list(chain.from_iterable(map(dict.values, rows)))
    return matrix


class _SparseSystem:
    """Sparse rows from which variables are eliminated by Givens rotations."""

    def __init__(self, rows: Iterable[SparseRow], kept_variables: set[int]) -> None:
        self.rows: dict[int, SparseRow] = {}
        self.row_ids_by_variable: dict[int, set[int]] = {}
        self.kept_variables = kept_variables
        self.residual_sum_of_squares = 0.0
        self._last_row_id = 0
        for row in rows:
            self._add_row(row)

    def eliminate_sparse_variables(
        self, report_progress: ProgressCallback
    ) -> list[GaussianConditional]:
        """Eliminate in minimum-degree order; this is linear on plates, chains and trees."""
        adjacency: dict[int, set[int]] = {
            variable: set() for variable in (*self.row_ids_by_variable, CONSTANT_COLUMN)
        }
        for row in self.rows.values():
            for variable in row.keys() - {CONSTANT_COLUMN}:
                adjacency[variable].update(row)
        for variable, neighbors in adjacency.items():
            neighbors -= {variable, CONSTANT_COLUMN}
        heap = [
            (len(adjacency[variable]), variable)
            for variable in self.row_ids_by_variable.keys() - self.kept_variables
        ]
        heapq.heapify(heap)
        conditionals: list[GaussianConditional] = []
        while heap and heap[0][0] <= (max_degree := self._max_sparse_degree):
            degree, variable = heapq.heappop(heap)
            if variable not in self.row_ids_by_variable or degree != len(
                neighbors := adjacency[variable]
            ):
                continue
            if not len(conditionals) % 256:
                report_progress()
            pivot, *other_rows = sorted(self._pop_rows(variable), key=len)
            for row in other_rows:
                pivot, remainder = _apply_givens_rotation(pivot, row, variable)
                self._add_row(remainder)
            conditionals.append(GaussianConditional(variable, pivot, neighbors))
            for neighbor in neighbors:
                adjacency[neighbor] |= neighbors
                adjacency[neighbor] -= {variable, neighbor}
                if neighbor not in self.kept_variables and len(adjacency[neighbor]) <= max_degree:
                    heapq.heappush(heap, (len(adjacency[neighbor]), neighbor))
        return conditionals

    @property
    def _max_sparse_degree(self) -> int:
        """The largest degree at which sparse elimination is cheaper than the dense core."""
        remaining_count = len(self.row_ids_by_variable)
        return (
            max(_BASE_SPARSE_DEGREE, remaining_count // 40)
            if remaining_count > _MAX_DENSE_VARIABLES // 5
            else -1
        )

    def _add_row(self, row: SparseRow) -> None:
        if len(row) == 1:
            self.residual_sum_of_squares += row[CONSTANT_COLUMN] * row[CONSTANT_COLUMN]
            return
        self._last_row_id = row_id = self._last_row_id + 1
        self.rows[row_id] = row
        for variable in row:
            if variable in self.row_ids_by_variable:
                self.row_ids_by_variable[variable].add(row_id)
            elif variable != CONSTANT_COLUMN:
                self.row_ids_by_variable[variable] = {row_id}

    def _pop_rows(self, variable: int) -> list[SparseRow]:
        popped_rows = []
        for row_id in self.row_ids_by_variable.pop(variable):
            popped_rows.append(row := self.rows.pop(row_id))
            for column in row:
                if column in self.row_ids_by_variable:
                    self.row_ids_by_variable[column].discard(row_id)
        return popped_rows


def _apply_givens_rotation(
    first: SparseRow, second: SparseRow, variable: int
) -> tuple[SparseRow, SparseRow]:
    """Return two equivalent rows, of which only the first contains `variable`."""
    norm = math.hypot(first[variable], second[variable])
    cos, sin = first[variable] / norm, second[variable] / norm
    pivot, remainder = {}, {}
    for column in first.keys() | second.keys():
        first_weight, second_weight = first.get(column, 0.0), second.get(column, 0.0)
        pivot[column] = cos * first_weight + sin * second_weight
        if column == CONSTANT_COLUMN or (
            column != variable and cos * second_weight != sin * first_weight
        ):
            remainder[column] = cos * second_weight - sin * first_weight
    return pivot, remainder
