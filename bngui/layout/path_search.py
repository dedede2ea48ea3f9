"""A* search for a short polyline between obstacles, on a lazily built visibility graph."""

import cmath
import heapq
from collections import defaultdict
from itertools import count

from bngui.layout.obstacles import Obstacle, ObstacleSet
from bngui.model.diagram import Point

# Overestimating the remaining length gives slightly longer paths, with far fewer steps.
_HEURISTIC_WEIGHT = 1.15
# A segment may be slightly nearer to an obstacle than the polygon along whose side it runs.
_CLEARANCE_FRACTION = 0.9
_TANGENT_COST = 150


def find_short_path(
    obstacles: ObstacleSet,
    start: Point,
    end: Point,
    margin: float,
    max_length: float,
    max_step_count: int,
) -> list[Point] | None:
    """Return a polyline from `start` to `end` that passes obstacles at about `margin`, or None.

    Each vertex first tries the segment to `end`. A blocked segment is replaced with the tangents
    to its nearest blocker. The search fails after `max_step_count` steps, each of which is
    a segment tested or a blocker found.
    """
    clearance = margin * _CLEARANCE_FRACTION
    if any(obstacles.find_blockers(point, point, clearance) for point in (start, end)):
        return None
    predecessors = {start: start}
    lengths = {start: 0.0}
    expanded_by_origin: defaultdict[Point, set[Obstacle]] = defaultdict(set)
    queue: list[tuple[float, int, Point, Point]] = []
    sequence_numbers = count()

    def push_segment(origin: Point, vertex: Point) -> None:
        length, remainder = lengths[origin] + abs(vertex - origin), abs(end - vertex)
        if length + remainder <= max_length and vertex not in lengths:
            priority = length + _HEURISTIC_WEIGHT * remainder
            heapq.heappush(queue, (priority, next(sequence_numbers), origin, vertex))

    push_segment(start, end)
    step_count = 0
    while queue and step_count < max_step_count:
        _, _, origin, vertex = heapq.heappop(queue)
        if vertex in lengths:
            continue
        blockers = obstacles.find_blockers(origin, vertex, clearance)
        step_count += 1 + len(blockers)
        if blockers:
            expanded = expanded_by_origin[origin]
            if blockers := [blocker for blocker in blockers if blocker not in expanded]:
                distances = [abs(blocker.outline.center - origin) for blocker in blockers]
                nearest = blockers[distances.index(min(distances))]
                expanded.add(nearest)
                obstacles.budget.charge_cost(_TANGENT_COST)
                for tangent_vertex in _find_tangent_vertices(origin, nearest, margin):
                    push_segment(origin, tangent_vertex)
            continue
        predecessors[vertex] = origin
        lengths[vertex] = lengths[origin] + abs(vertex - origin)
        if vertex == end:
            path = [end]
            while path[-1] != start:
                path.append(predecessors[path[-1]])
            return _remove_redundant_vertices(obstacles, path[::-1], clearance)
        push_segment(vertex, end)
    return None


def _find_tangent_vertices(origin: Point, obstacle: Obstacle, margin: float) -> tuple[Point, Point]:
    """Return the leftmost and rightmost vertices of the obstacle's polygon, seen from `origin`."""
    rotation = (obstacle.outline.center - origin).conjugate()
    vertices = [vertex for vertex in obstacle.get_polygon(margin) if vertex != origin]
    angles = [cmath.phase((vertex - origin) * rotation) for vertex in vertices]
    return vertices[angles.index(min(angles))], vertices[angles.index(max(angles))]


def _remove_redundant_vertices(
    obstacles: ObstacleSet, path: list[Point], clearance: float
) -> list[Point]:
    """Return `path` without the vertices whose neighbors are visible from each other."""
    kept = path[:1]
    for vertex in path[1:]:
        while len(kept) > 1 and not obstacles.find_blockers(kept[-2], vertex, clearance):
            kept.pop()
        kept.append(vertex)
    return kept
