"""Enumerate simple paths, shortest first, with polynomial delay.

This is Lawler's method: each path partitions the remaining ones by where they first deviate from
it. A subproblem is solved only when its lower bound is the smallest, by A* with exact distances
that ignore repeated nodes, so most cost no more than their length.

The search runs over vertices `2 * node_id` and `2 * node_id + 1`. The low bit lets the successors
depend on how a node was entered. A shortest walk between vertices must not visit a node twice.
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set

type Walk = tuple[int, ...]


def iter_shortest_simple_paths(
    start_vertices: Sequence[int], list_successors: Callable[[int], list[int]], target_ids: Set[int]
) -> Iterator[Walk]:
    """Yield the node ids of each path from a start vertex to the first of `target_ids` on it."""
    successors, distances = _compute_target_distances(start_vertices, list_successors, target_ids)
    tie_breaker = itertools.count()
    # A heap of (length or its lower bound, tie-breaker, walk, prefix_length, next_vertices,
    # is_solved). If `is_solved`, `walk` is the shortest path of its subproblem.
    subproblems: list[tuple[int, int, Walk, int, list[int], bool]] = []

    def push_subproblem(walk: Walk, prefix_length: int, vertices: Iterable[int]) -> None:
        if next_vertices := [vertex for vertex in vertices if vertex in distances]:
            lower_bound = prefix_length + min(map(distances.__getitem__, next_vertices))
            heapq.heappush(
                subproblems,
                (lower_bound, next(tie_breaker), walk, prefix_length, next_vertices, False),
            )

    push_subproblem((), 0, start_vertices)
    while subproblems:
        _, _, walk, prefix_length, next_vertices, is_solved = heapq.heappop(subproblems)
        if not is_solved:
            if solution := _complete_shortest_path(
                walk[:prefix_length], next_vertices, successors, distances
            ):
                heapq.heappush(
                    subproblems,
                    (
                        len(solution) - 1,
                        -next(tie_breaker),
                        solution,
                        prefix_length,
                        next_vertices,
                        True,
                    ),
                )
            continue
        yield tuple(vertex >> 1 for vertex in walk)
        used_node_ids = {vertex >> 1 for vertex in walk[:prefix_length]}
        for index in range(prefix_length, len(walk)):
            vertices = next_vertices if index == prefix_length else successors[walk[index - 1]]
            if len(vertices) > 1:
                push_subproblem(
                    walk,
                    index,
                    (
                        vertex
                        for vertex in vertices
                        if vertex != walk[index] and vertex >> 1 not in used_node_ids
                    ),
                )
            used_node_ids.add(walk[index] >> 1)


def _compute_target_distances(
    start_vertices: Sequence[int], list_successors: Callable[[int], list[int]], target_ids: Set[int]
) -> tuple[dict[int, list[int]], dict[int, int]]:
    """Return the successors of each reachable vertex, and its distance to a target if finite."""
    successors: dict[int, list[int]] = {}
    predecessors: defaultdict[int, list[int]] = defaultdict(list)
    distances: dict[int, int] = {}
    queue = list(start_vertices)
    for vertex in queue:
        if vertex >> 1 in target_ids:
            distances[vertex] = 0
            continue
        successors[vertex] = list_successors(vertex)
        for neighbor in successors[vertex]:
            if neighbor not in predecessors:
                queue.append(neighbor)
            predecessors[neighbor].append(vertex)
    queue = list(distances)
    for vertex in queue:
        for neighbor in predecessors[vertex]:
            if neighbor not in distances:
                distances[neighbor] = distances[vertex] + 1
                queue.append(neighbor)
    return successors, distances


def _complete_shortest_path(
    prefix: Walk,
    start_vertices: list[int],
    successors: dict[int, list[int]],
    distances: dict[int, int],
) -> Walk | None:
    """Return the shortest path that begins with `prefix` and one of `start_vertices`, by A*."""
    used_node_ids = {vertex >> 1 for vertex in prefix}
    predecessors: dict[int, int] = {}
    frontier = sorted(
        (distances[start], distances[start], start, start) for start in start_vertices
    )
    while frontier:
        estimated_length, remaining_length, vertex, predecessor = heapq.heappop(frontier)
        if vertex in predecessors:
            continue
        predecessors[vertex] = predecessor
        if not remaining_length:
            reversed_suffix = [vertex]
            while predecessors[reversed_suffix[-1]] != reversed_suffix[-1]:
                reversed_suffix.append(predecessors[reversed_suffix[-1]])
            return (*prefix, *reversed(reversed_suffix))
        next_depth = estimated_length - remaining_length + 1
        for neighbor in successors[vertex]:
            if (
                neighbor in distances
                and neighbor not in predecessors
                and neighbor >> 1 not in used_node_ids
            ):
                heapq.heappush(
                    frontier,
                    (next_depth + distances[neighbor], distances[neighbor], neighbor, vertex),
                )
    return None
