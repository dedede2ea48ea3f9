"""Greedy heuristics for variable elimination orders: min-weight and weighted min-fill."""

import heapq
import math
import random
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

type InteractionGraph = dict[int, set[int]]  # each variable's neighbors, itself included

MAX_CLIQUE_CELLS = 2**44  # Abandon an elimination order when one clique reaches this cell count.
_MAX_SCORED_DEGREE = 45  # A larger neighborhood exceeds `MAX_CLIQUE_CELLS`, and is slow to score.


class EliminationOrder(NamedTuple):
    """An elimination order, with the size of its cliques and the cost of finding it."""

    variables: list[int]
    cell_count: int  # over all cliques; at least `MAX_CLIQUE_CELLS` if the order is incomplete
    search_step_count: int  # set comparisons made to find the order


def build_interaction_graph(
    variable_count: int, scopes: Iterable[Collection[int]]
) -> InteractionGraph:
    """Return the graph in which two variables are adjacent if they share one of `scopes`."""
    graph: InteractionGraph = {variable: {variable} for variable in range(variable_count)}
    for scope in scopes:
        for variable in scope:
            graph[variable].update(scope)
    return graph


def eliminate_simplicial_variables(
    graph: InteractionGraph, kept_variables: Collection[int]
) -> list[int]:
    """Remove the simplicial variables from `graph`, and return them in elimination order.

    The neighbors of a simplicial variable form a clique, so eliminating it first is optimal.
    """
    order, queue = [], list(reversed(graph))
    for variable in queue:
        neighborhood = graph.get(variable)
        if neighborhood is None or variable in kept_variables:
            continue
        if len(neighborhood) <= _MAX_SCORED_DEGREE:
            for neighbor in neighborhood:
                if not neighborhood <= graph[neighbor]:
                    break
            else:
                order.append(variable)
                del graph[variable]
                neighborhood.discard(variable)
                for neighbor in neighborhood:
                    graph[neighbor].discard(variable)
                queue += neighborhood
    return order


def find_elimination_order(
    initial_graph: InteractionGraph,
    cardinalities: Sequence[int],
    kept_variables: Collection[int],
    attempt: int,
) -> EliminationOrder:
    """Return a greedy elimination order for the variables that are not in `kept_variables`.

    An `attempt` that is a multiple of 3 uses min-weight, and any other uses weighted min-fill. From
    attempt 2 on, scores are multiplied by random noise that is seeded with `attempt`.
    """
    graph = {variable: set(neighborhood) for variable, neighborhood in initial_graph.items()}
    get_cardinality = cardinalities.__getitem__
    uses_min_fill = attempt % 3 != 0
    sample_noise = random.Random(attempt).uniform if attempt > 1 else None
    search_step_count = 0

    def score_variable(variable: int) -> tuple[float, int, int]:
        nonlocal search_step_count
        neighborhood = graph[variable]
        if len(neighborhood) > _MAX_SCORED_DEGREE:
            return math.inf, MAX_CLIQUE_CELLS, variable
        cell_count = math.prod(map(get_cardinality, neighborhood))
        cost: float
        if uses_min_fill:
            search_step_count += len(neighborhood)
            cost = 0
            for neighbor in neighborhood:
                fill_weight = sum(map(get_cardinality, neighborhood - graph[neighbor]))
                cost += get_cardinality(neighbor) * fill_weight
        else:
            search_step_count += 1
            cost = cell_count
        if sample_noise:
            cost *= sample_noise(1, 1.5)
        return cost, cell_count, variable

    scores = {
        variable: score_variable(variable) for variable in graph if variable not in kept_variables
    }
    heap = sorted(scores.values())
    order = []
    total_cell_count = 0
    while heap:
        _, cell_count, variable = entry = heapq.heappop(heap)
        if scores.get(variable) is not entry:
            continue
        total_cell_count += cell_count
        if cell_count >= MAX_CLIQUE_CELLS:
            break
        order.append(variable)
        del scores[variable]
        neighborhood = graph.pop(variable)
        neighborhood.discard(variable)
        for neighbor in neighborhood:
            graph[neighbor] |= neighborhood
            graph[neighbor].discard(variable)
        for neighbor in neighborhood:
            if neighbor in scores:
                scores[neighbor] = entry = score_variable(neighbor)
                heapq.heappush(heap, entry)
    return EliminationOrder(order, total_cell_count, search_step_count)
