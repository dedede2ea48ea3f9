"""Planning of variable elimination as a binary tree of pairwise tensor contractions."""

import heapq
import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bngui.errors import LimitError
from bngui.inference.discrete.elimination_order import (
    MAX_CLIQUE_CELLS,
    build_interaction_graph,
    eliminate_simplicial_variables,
    find_elimination_order,
)
from bngui.progress import ProgressCallback, ignore_progress

type Scope = frozenset[int]

# All costs are estimates in nanoseconds.
_CELL_COST = 4.0  # writing one cell
_MULTIPLICATION_COST = 0.25
_SEARCH_STEP_COST = 900.0
_MIN_ROTATION_COST = 20_000.0  # A contraction step that costs less is not worth rotating.
_MAX_ATTEMPTS = 60


@dataclass
class ContractionTree:
    """A binary tree of tensors, indexed leaves first, then step results, with the root last."""

    cardinalities: Sequence[int]  # indexed by variable
    scopes: list[Scope]
    cell_counts: list[int]
    steps: dict[int, tuple[int, int]]  # result index to the indices of its two operands

    @property
    def root_index(self) -> int:
        return len(self.scopes) - 1

    def count_cells(self, scope: Collection[int]) -> int:
        """Return the cell count of a tensor over the variables in `scope`."""
        return math.prod(map(self.cardinalities.__getitem__, scope))

    def matches_factors(
        self, cardinalities: Sequence[int], leaf_scopes: Sequence[Collection[int]]
    ) -> bool:
        """Return whether this tree was built for the same `cardinalities` and `leaf_scopes`."""
        tree_leaf_scopes = self.scopes[: len(self.scopes) - len(self.steps)]
        return self.cardinalities == cardinalities and tree_leaf_scopes == list(
            map(frozenset, leaf_scopes)
        )

    def estimate_cost(self) -> float:
        """Return the approximate duration of one pass in nanoseconds."""
        multiplication_counts = (
            self.count_cells(self.scopes[left] | self.scopes[right])
            for left, right in self.steps.values()
        )
        return _CELL_COST * sum(self.cell_counts) + _MULTIPLICATION_COST * sum(
            multiplication_counts
        )

    def list_results_top_down(self) -> list[int]:
        """Return the indices of the step results in breadth-first order from the root."""
        result_indices = [self.root_index] if self.steps else []
        for result_index in result_indices:
            result_indices += [
                operand for operand in self.steps[result_index] if operand in self.steps
            ]
        return result_indices


def build_contraction_tree(
    cardinalities: Sequence[int],
    leaf_scopes: Sequence[Collection[int]],
    kept_variables: Collection[int] = (),
    report_progress: ProgressCallback = ignore_progress,
    max_attempts: int = _MAX_ATTEMPTS,
) -> ContractionTree:
    """Return a low-cost tree that sums out every variable except `kept_variables`.

    Each summed variable must occur in at least two of `leaf_scopes`. The search stops after
    `max_attempts` elimination orders, or once it has cost more than one pass over the best tree.
    """
    graph = build_interaction_graph(len(cardinalities), [*leaf_scopes, kept_variables])
    simplicial_variables = eliminate_simplicial_variables(graph, kept_variables)
    best_tree = None
    min_cost = math.inf
    min_cell_count = MAX_CLIQUE_CELLS
    search_cost = 0.0
    for attempt in range(max_attempts):
        report_progress()
        order = find_elimination_order(graph, cardinalities, kept_variables, attempt)
        search_cost += _SEARCH_STEP_COST * (order.search_step_count + len(graph))
        if order.cell_count < MAX_CLIQUE_CELLS and order.cell_count < 2 * min_cell_count:
            min_cell_count = min(min_cell_count, order.cell_count)
            tree = _build_tree_from_order(
                cardinalities, leaf_scopes, simplicial_variables + order.variables, kept_variables
            )
            if sum(tree.cell_counts) * _CELL_COST < _MIN_ROTATION_COST * 10:
                return tree
            search_cost += _SEARCH_STEP_COST * (_optimize_by_rotation(tree) + 8 * len(leaf_scopes))
            if (cost := tree.estimate_cost()) < min_cost:
                best_tree, min_cost = tree, cost
        if search_cost > min(min_cost, 3e9) or (best_tree is None and attempt):
            break
    if best_tree is None:
        raise LimitError(
            f"Exact inference here would need more than {MAX_CLIQUE_CELLS >> 37} TB of memory. "
            "Editing and questions about the graph still work."
        )
    return best_tree


def _build_tree_from_order(
    cardinalities: Sequence[int],
    leaf_scopes: Sequence[Collection[int]],
    order: list[int],
    kept_variables: Collection[int],
) -> ContractionTree:
    """Run bucket elimination, summing out a variable when its last two tensors are contracted."""
    scopes = list(map(frozenset, leaf_scopes))
    get_cardinality = cardinalities.__getitem__
    cell_counts = [math.prod(map(get_cardinality, scope)) for scope in scopes]
    tree = ContractionTree(cardinalities, scopes, cell_counts, {})
    positions = [len(order)] * len(cardinalities)
    occurrence_counts = [0] * len(cardinalities)
    for position, variable in enumerate(order):
        positions[variable] = position
    for variable in itertools.chain(kept_variables, *leaf_scopes):
        occurrence_counts[variable] += 1
    buckets: list[list[tuple[int, int]]] = [[] for _ in range(len(order) + 1)]
    get_position = positions.__getitem__
    for tensor_index, scope in enumerate(scopes):
        buckets[min(map(get_position, scope)) if scope else -1].append(
            (cell_counts[tensor_index], tensor_index)
        )
    for bucket in buckets:
        heapq.heapify(bucket)
        while len(bucket) > 1:
            left, right = heapq.heappop(bucket)[1], heapq.heappop(bucket)[1]
            summed_variables = []
            for variable in scopes[left] & scopes[right]:
                occurrence_counts[variable] -= 1
                if occurrence_counts[variable] == 1:
                    summed_variables.append(variable)
            scope = (scopes[left] | scopes[right]).difference(summed_variables)
            result_index = len(scopes)
            scopes.append(scope)
            cell_counts.append(math.prod(map(get_cardinality, scope)))
            tree.steps[result_index] = left, right
            heapq.heappush(
                buckets[min(map(get_position, scope)) if scope else -1],
                (cell_counts[-1], result_index),
            )
    return tree


def _optimize_by_rotation(tree: ContractionTree) -> int:
    """Rotate (ab)c to a(bc) at costly steps while that lowers the cost of `tree`.

    Return the number of search steps used.
    """
    scopes, cell_counts, steps, count_cells = (
        tree.scopes,
        tree.cell_counts,
        tree.steps,
        tree.count_cells,
    )
    parent_by_tensor = {tensor: result for result, pair in steps.items() for tensor in pair}
    pending = {
        tensor: None for tensor in steps if cell_counts[tensor] * _CELL_COST > _MIN_ROTATION_COST
    }
    search_step_count = 0
    while pending:
        inner, _ = pending.popitem()
        if inner not in steps or inner not in parent_by_tensor:
            continue
        outer = parent_by_tensor[inner]
        left, right = steps[inner]
        sibling = sum(steps[outer]) - inner
        multiplication_count = count_cells(scopes[left] | scopes[right])
        multiplication_count += count_cells(scopes[inner] | scopes[sibling])
        min_cost = _CELL_COST * cell_counts[inner] + _MULTIPLICATION_COST * multiplication_count
        best_rotation = None
        search_step_count += 6
        for raised, lowered in ((left, right), (right, left)):
            union_scope = scopes[lowered] | scopes[sibling]
            scope = union_scope & (scopes[raised] | scopes[outer])
            cost = _CELL_COST * count_cells(scope) + _MULTIPLICATION_COST * (
                count_cells(union_scope) + count_cells(scope | scopes[raised])
            )
            if cost < min_cost:
                min_cost, best_rotation = cost, (raised, lowered, scope)
        if best_rotation:
            raised, lowered, scopes[inner] = best_rotation
            cell_counts[inner] = count_cells(scopes[inner])
            steps[inner], steps[outer] = (lowered, sibling), (raised, inner)
            parent_by_tensor[raised], parent_by_tensor[sibling] = outer, inner
            affected = (outer, raised, lowered, sibling, inner)
            pending |= {
                tensor: None
                for tensor in affected
                if cell_counts[tensor] * _CELL_COST > _MIN_ROTATION_COST / 10
            }
    return search_step_count
