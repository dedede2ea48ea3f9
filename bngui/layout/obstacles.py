"""Node outlines as obstacles for edges: a spatial index, and distances from line segments."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from bngui.layout.geometry import NodeOutline, normalize_vector
from bngui.model.diagram import Point

_CELL_SIZE = 256.0
_MAX_SQUARE_CORNER_RADIUS = 12.0  # a larger corner is approximated by two vertices, not one
_QUERY_COST = 40  # the fixed cost of a query, in bounding-box tests
_DISTANCE_COST = 25
_POLYLINE_COST = 600


class BudgetExceededError(Exception):
    """Raised by the query that exhausts a `WorkBudget`."""


class WorkBudget:
    """A deterministic limit on computation, in units of one bounding-box test."""

    def __init__(self, limit: float = math.inf) -> None:
        self._remaining = limit

    def charge_cost(self, cost: int) -> None:
        """Subtract `cost`, and raise `BudgetExceededError` if the limit is exceeded."""
        self._remaining -= cost
        if self._remaining < 0:
            raise BudgetExceededError


class Obstacle:
    """An outline, with its derived coordinates stored for the inner loops."""

    def __init__(self, outline: NodeOutline) -> None:
        self.outline = outline
        self.x, self.y = outline.center.real, outline.center.imag
        self.half_width, self.half_height = outline.width / 2, outline.height / 2
        self.bounds = tuple(outline.bounding_rect)  # numpy converts a plain tuple faster
        self.left, self.top, self.right, self.bottom = self.bounds
        self._polygons: dict[float, list[Point]] = {}

    def get_polygon(self, margin: float) -> list[Point]:
        """Return the vertices of a convex polygon whose sides are `margin` from the outline."""
        if margin not in self._polygons:
            center, _, _, radius = self.outline
            x, y = self.half_width + margin, self.half_height + margin
            bevel = (radius + margin) * (2 - math.sqrt(2))
            is_square = radius <= _MAX_SQUARE_CORNER_RADIUS
            self._polygons[margin] = [
                center + complex(dx * x_sign, dy * y_sign)
                for dx, dy in ([(x, y)] if is_square else [(x - bevel, y), (x, y - bevel)])
                for x_sign, y_sign in ((1, 1), (1, -1), (-1, 1), (-1, -1))
            ]
        return self._polygons[margin]

    def compute_segment_distance(self, start: Point, end: Point) -> float:
        """Return the distance to the segment, which is not positive if they intersect."""
        center, _, _, radius = self.outline
        half_width, half_height = self.half_width - radius, self.half_height - radius
        point, delta = start - center, end - start
        # Without its rounded border the outline is a rectangle. The rectangle's point nearest to
        # the line is on the diagonal that crosses the line more steeply.
        diagonal = complex(
            math.copysign(half_width, -delta.imag), math.copysign(half_height, delta.real)
        )
        if delta:
            extent = (diagonal / delta).imag
            fraction = max(-1.0, min(1.0, (point / delta).imag / extent)) if extent else 0.0
            point += delta * max(0.0, min(1.0, ((diagonal * fraction - point) / delta).real))
        x, y = abs(point.real) - half_width, abs(point.imag) - half_height
        return math.hypot(x if x > 0 else 0.0, y if y > 0 else 0.0) - radius


class ObstacleSet:
    """The obstacles near one edge. Every query is charged to `budget`."""

    def __init__(self, obstacles: list[Obstacle], budget: WorkBudget) -> None:
        self.obstacles = obstacles
        self.budget = budget

    def filter_near_segment(self, start: Point, end: Point, margin: float) -> list[Obstacle]:
        """Return the obstacles whose bounding boxes are near the segment, by separating axes.

        The result includes all within `margin`, and none whose box is further than `margin` from
        the segment's line or from its bounding box.
        """
        x, y = start.real, start.imag
        left, right = (x, end.real) if x < end.real else (end.real, x)
        top, bottom = (y, end.imag) if y < end.imag else (end.imag, y)
        left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
        direction = normalize_vector(end - start)
        dx, dy = direction.real, direction.imag
        width_factor, height_factor = abs(dy), abs(dx)
        nearby = [
            obstacle
            for obstacle in self.obstacles
            if obstacle.left < right
            and obstacle.right > left
            and obstacle.top < bottom
            and obstacle.bottom > top
            and abs((obstacle.x - x) * dy - (obstacle.y - y) * dx)
            < margin + obstacle.half_width * width_factor + obstacle.half_height * height_factor
        ]
        self.budget.charge_cost(_QUERY_COST + len(self.obstacles) + _DISTANCE_COST * len(nearby))
        return nearby

    def find_blockers(self, start: Point, end: Point, clearance: float) -> list[Obstacle]:
        """Return the obstacles that are nearer than `clearance` to the segment."""
        return [
            obstacle
            for obstacle in self.filter_near_segment(start, end, clearance)
            if obstacle.compute_segment_distance(start, end) < clearance
        ]

    def remove_covering_obstacles(self, point: Point, margin: float) -> None:
        """Remove the obstacles that are within `margin` of `point`."""
        left, right = point.real - margin, point.real + margin
        top, bottom = point.imag - margin, point.imag + margin
        self.obstacles = [
            obstacle
            for obstacle in self.obstacles
            if obstacle.left > right
            or obstacle.right < left
            or obstacle.top > bottom
            or obstacle.bottom < top
            or obstacle.outline.compute_signed_distance(point) > margin
        ]

    def is_polyline_clear(self, polyline: Sequence[Point], clearance: float) -> bool:
        """Return whether every obstacle is at least `clearance` from `polyline`."""
        if not self.obstacles:
            return True
        # Only the pairs whose bounding boxes are within `clearance` need the exact distance.
        points = np.array(polyline)
        xs, ys = points.real, points.imag
        bounds = np.array([obstacle.bounds for obstacle in self.obstacles])[:, :, None]
        is_near = (
            (bounds[:, 0] < np.maximum(xs[:-1], xs[1:]) + clearance)
            & (bounds[:, 1] < np.maximum(ys[:-1], ys[1:]) + clearance)
            & (bounds[:, 2] > np.minimum(xs[:-1], xs[1:]) - clearance)
            & (bounds[:, 3] > np.minimum(ys[:-1], ys[1:]) - clearance)
        )
        obstacle_indices, segment_indices = (indices.tolist() for indices in is_near.nonzero())
        self.budget.charge_cost(
            _POLYLINE_COST + 10 * len(self.obstacles) + _DISTANCE_COST * len(obstacle_indices)
        )
        return all(
            self.obstacles[i].compute_segment_distance(polyline[j], polyline[j + 1]) >= clearance
            for i, j in zip(obstacle_indices, segment_indices, strict=True)
        )


class ObstacleGrid:
    """A uniform grid of obstacles, by node id."""

    def __init__(self) -> None:
        self.obstacles: dict[int, Obstacle] = {}
        self._ids_by_cell: defaultdict[tuple[int, int], set[int]] = defaultdict(set)

    def set_outline(self, node_id: int, outline: NodeOutline | None) -> None:
        """Add or replace the obstacle of `node_id`, or remove it if `outline` is None."""
        if previous := self.obstacles.pop(node_id, None):
            for cell in product(*_compute_cell_ranges(previous.bounds)):
                self._ids_by_cell[cell].remove(node_id)
                if not self._ids_by_cell[cell]:
                    del self._ids_by_cell[cell]
        if outline:
            self.obstacles[node_id] = Obstacle(outline)
            for cell in product(*_compute_cell_ranges(outline.bounding_rect)):
                self._ids_by_cell[cell].add(node_id)

    def select_near_edge(
        self, source_id: int, target_id: int, margin: float, budget: WorkBudget
    ) -> ObstacleSet:
        """Return the other obstacles that `filter_near_segment` finds between the two centers.

        They are ordered by id, so that no result depends on the order of earlier updates.
        """
        start = self.obstacles[source_id].outline.center
        end = self.obstacles[target_id].outline.center
        left, right = sorted((start.real, end.real))
        top, bottom = sorted((start.imag, end.imag))
        columns, rows = _compute_cell_ranges(
            (left - margin, top - margin, right + margin, bottom + margin)
        )
        node_ids: set[int] = set()
        if 2 * len(columns) * len(rows) > len(self.obstacles):
            node_ids.update(self.obstacles)
        else:
            node_ids.update(*filter(None, map(self._ids_by_cell.get, product(columns, rows))))
        node_ids -= {source_id, target_id}
        budget.charge_cost(3 * _QUERY_COST + 2 * len(node_ids))
        candidates = ObstacleSet([self.obstacles[node_id] for node_id in sorted(node_ids)], budget)
        return ObstacleSet(candidates.filter_near_segment(start, end, margin), budget)


def compute_deviation(points: Iterable[Point], start: Point, end: Point) -> float:
    """Return an upper bound on the distance from `points` to the segment from `start` to `end`."""
    rotation, length = normalize_vector(end - start).conjugate(), abs(end - start)
    offsets = [(point - start) * rotation for point in points]
    xs = [offset.real for offset in offsets]
    overshoot = max(0.0, -min(xs), max(xs) - length)
    return math.hypot(overshoot, max([abs(offset.imag) for offset in offsets]))


def _compute_cell_ranges(bounds: Sequence[float]) -> tuple[range, range]:
    left, top, right, bottom = bounds
    return (
        range(int(left // _CELL_SIZE), int(right // _CELL_SIZE) + 1),
        range(int(top // _CELL_SIZE), int(bottom // _CELL_SIZE) + 1),
    )
