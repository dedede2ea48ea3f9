"""The route of one edge around the other nodes: a hint, a line, a parabola or a spline."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from bngui.layout.geometry import compute_edge_polyline, sample_curve
from bngui.layout.obstacles import (
    Obstacle,
    ObstacleGrid,
    ObstacleSet,
    WorkBudget,
    compute_deviation,
)
from bngui.layout.path_search import find_short_path
from bngui.layout.path_smoothing import iter_splines
from bngui.model.diagram import ControlPoints, Point

_COMFORTABLE_CLEARANCE = 9.0
_MIN_STRAIGHT_CLEARANCE = 6.0
_MIN_HINT_CLEARANCE = 4.0
# A layout's hints take long detours to avoid crossings, so these limits are generous.
_MAX_HINT_LENGTH_RATIO = 3.5
_MAX_UNNEEDED_HINT_DEVIATION = 220.0  # applies where the straight line is clear
_MAX_PARABOLA_HEIGHT = 0.55  # of the control point, as a fraction of the chord
_MAX_PARABOLA_DEVIATION = 110.0
_INITIAL_SEARCH_RADIUS = 150.0
_END_MARGIN = 4.0  # no route can avoid a node that is this near to the center of an end
_SPLINE_CLEARANCE_FRACTION = 0.7  # of the path's margin, which smoothing may reduce
_MAX_BLOCKER_OVERLAPS = 4  # a search among many overlapping nodes is slow, and usually fails
_MAX_LIMITED_LENGTH = 1000.0
_MAX_LIMITED_BLOCKERS = 2


class RoutingLevel(Enum):
    """Which edges get a detour."""

    FULL = auto()
    # Only a parabola, for an edge within `_MAX_LIMITED_LENGTH` and `_MAX_LIMITED_BLOCKERS`.
    LIMITED = auto()
    NONE = auto()


class _SearchStage(NamedTuple):
    """The parameters of one attempt to find a path."""

    margin: float
    max_length_ratio: float
    max_extra_length: float
    max_step_count: int


_SEARCH_STAGES = (
    _SearchStage(_COMFORTABLE_CLEARANCE, 1.25, 90.0, 400),
    _SearchStage(5.0, 1.4, 200.0, 500),
    _SearchStage(2.5, 1.4, 200.0, 700),
    _SearchStage(_COMFORTABLE_CLEARANCE, 2.0, 1000.0, 700),
    _SearchStage(2.5, 3.0, 4000.0, 4000),
)


class Route(NamedTuple):
    """Control points, and the distances from the edge's chord within which nodes matter to them."""

    control_points: ControlPoints
    dependency_radius: float  # no node beyond it influenced the result; -inf if none did
    collision_radius: float  # no node beyond it is near the curve


class RouteSearch:
    """Computes the route of one edge, as a pure function of the outlines in `grid`."""

    def __init__(
        self, grid: ObstacleGrid, source_id: int, target_id: int, budget: WorkBudget
    ) -> None:
        self._grid = grid
        self._node_ids = source_id, target_id
        self._budget = budget
        self._source = grid.obstacles[source_id].outline
        self._target = grid.obstacles[target_id].outline
        self.start, self.end = self._source.center, self._target.center
        self._length = abs(self.end - self.start)
        self._dependency_radius = -math.inf

    def compute_route(self, hint: ControlPoints, level: RoutingLevel) -> Route:
        """Return `hint` if it is usable, else a straight line if it is clear, else a detour.

        The line is also the result if there is no detour that `level` allows.
        """
        control_points = self._choose_control_points(hint, level)
        deviation = max((abs(point.imag) for point in control_points), default=0) * self._length
        return Route(control_points, self._dependency_radius, deviation + _COMFORTABLE_CLEARANCE)

    def _choose_control_points(self, hint: ControlPoints, level: RoutingLevel) -> ControlPoints:
        if self._length < 1:
            return ()
        is_limited = level is RoutingLevel.LIMITED
        if level is RoutingLevel.NONE or (is_limited and self._length > _MAX_LIMITED_LENGTH):
            return hint
        blockers = self._select_obstacles(_MIN_STRAIGHT_CLEARANCE).obstacles
        if blockers:
            start, end = compute_edge_polyline(self._source, self._target, ())
            blockers = ObstacleSet(blockers, self._budget).find_blockers(
                start, end, _MIN_STRAIGHT_CLEARANCE
            )
        if hint and self._is_hint_usable(hint, is_line_clear=not blockers):
            return hint
        if not blockers or (is_limited and len(blockers) > _MAX_LIMITED_BLOCKERS):
            return ()
        if _has_many_overlaps(blockers):
            return ()
        if parabola := self._find_parabola():
            return parabola
        return () if is_limited else self._find_spline()

    def _select_obstacles(self, radius: float) -> ObstacleSet:
        """Return the nodes within `radius` of the chord, except those that cover an end."""
        self._dependency_radius = max(self._dependency_radius, radius)
        nearby = self._grid.select_near_edge(*self._node_ids, radius, self._budget)
        for point in (self.start, self.end):
            nearby.remove_covering_obstacles(point, _END_MARGIN)
        return nearby

    def _is_hint_usable(self, hint: ControlPoints, is_line_clear: bool) -> bool:
        polyline = compute_edge_polyline(self._source, self._target, hint)
        self._budget.charge_cost(300 + 100 * len(hint))
        deviation = compute_deviation(polyline, self.start, self.end)
        length = sum([abs(b - a) for a, b in pairwise(polyline)])
        if length > _MAX_HINT_LENGTH_RATIO * self._length or (
            is_line_clear and deviation > _MAX_UNNEEDED_HINT_DEVIATION
        ):
            return False
        obstacles = self._select_obstacles(deviation + _MIN_HINT_CLEARANCE)
        return obstacles.is_polyline_clear(polyline, _MIN_HINT_CLEARANCE)

    def _compute_extra_clearance(self) -> float:
        """Return 2 to 14 units, continuous in the length, so that detours rarely coincide."""
        return 2.0 + 24.0 * abs(self._length / 230.0 % 1.0 - 0.5)

    def _find_parabola(self) -> ControlPoints:
        """Return the shallowest symmetric parabola with comfortable clearance, or () if none is."""
        max_height = min(_MAX_PARABOLA_HEIGHT, 2 * _MAX_PARABOLA_DEVIATION / self._length)
        extra_height = 2 * self._compute_extra_clearance() / self._length
        max_deviation = (max_height + extra_height) / 2 * self._length
        obstacles = self._select_obstacles(max_deviation + _COMFORTABLE_CLEARANCE)
        # With the chord from 0 to 1, the control point 0.5 + hj gives y = 2hx(1 - x), so each
        # obstacle excludes an interval of h.
        start, scale = self.start, 1 / (self.end - self.start)
        intervals = []
        for obstacle in obstacles.obstacles:
            points = [
                (vertex - start) * scale for vertex in obstacle.get_polygon(_COMFORTABLE_CLEARANCE)
            ]
            divisors = [2 * point.real * (1 - point.real) for point in points]
            if max(divisors) > 0:
                heights = [
                    point.imag / (divisor if divisor > 0.01 else 0.01)
                    for point, divisor in zip(points, divisors, strict=True)
                ]
                intervals.append((min(heights), max(heights)))
        self._budget.charge_cost(60 * len(obstacles.obstacles))
        candidates = []
        for side, side_intervals in (
            (1, intervals),
            (-1, [(-high, -low) for low, high in intervals]),
        ):
            low, high = _find_first_gap(side_intervals)
            if low <= max_height:
                candidates.append((round(low, 6), side * min(low + extra_height, (low + high) / 2)))
        for _, height in sorted(candidates):
            control_points = (complex(0.5, height),)
            polyline = compute_edge_polyline(self._source, self._target, control_points)
            self._budget.charge_cost(400)
            if obstacles.is_polyline_clear(polyline, _MIN_STRAIGHT_CLEARANCE):
                return control_points
        return ()

    def _find_spline(self) -> ControlPoints:
        """Return a spline along the path of the first stage that finds one, or () if none does."""
        radius = _INITIAL_SEARCH_RADIUS
        obstacles = self._select_obstacles(radius)
        for stage in _SEARCH_STAGES:
            max_length = stage.max_length_ratio * self._length + stage.max_extra_length
            while path := find_short_path(
                obstacles, self.start, self.end, stage.margin, max_length, stage.max_step_count
            ):
                if len(path) == 2:
                    return ()
                control_points = self._smooth_path(obstacles, path, stage.margin)
                if control_points is None:
                    break
                # Nodes beyond `radius` were ignored, so a curve that goes there needs a new search.
                curve = sample_curve(self.start, self.end, control_points)
                deviation = compute_deviation(curve, self.start, self.end)
                if deviation + _COMFORTABLE_CLEARANCE <= radius:
                    return control_points
                radius = 1.5 * (deviation + _COMFORTABLE_CLEARANCE)
                obstacles = self._select_obstacles(radius)
                polyline = compute_edge_polyline(self._source, self._target, control_points)
                if obstacles.is_polyline_clear(polyline, _SPLINE_CLEARANCE_FRACTION * stage.margin):
                    return control_points
        return ()

    def _smooth_path(
        self, obstacles: ObstacleSet, path: list[Point], margin: float
    ) -> ControlPoints | None:
        """Return the smoothest spline along `path` whose drawn polyline is clear, or None."""
        # Smoothing treats the clearance as a soft constraint, and reaches a little less.
        clearance = 1.3 * _COMFORTABLE_CLEARANCE + self._compute_extra_clearance()
        for points in iter_splines(obstacles, path, clearance):
            control_points = tuple(
                (point - self.start) / (self.end - self.start) for point in points
            )
            polyline = compute_edge_polyline(self._source, self._target, control_points)
            self._budget.charge_cost(300 + 100 * len(control_points))
            if obstacles.is_polyline_clear(polyline, _SPLINE_CLEARANCE_FRACTION * margin):
                return control_points
        return None


def _has_many_overlaps(obstacles: Sequence[Obstacle]) -> bool:
    """Return whether more than `_MAX_BLOCKER_OVERLAPS` pairs of bounding boxes overlap."""
    overlaps = (
        True
        for a, b in combinations(obstacles, 2)
        if a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
    )
    return any(islice(overlaps, _MAX_BLOCKER_OVERLAPS, None))


def _find_first_gap(intervals: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """Return the lowest interval of non-negative numbers that overlaps none of `intervals`."""
    gap_start = 0.0
    for low, high in sorted(intervals):
        if low > gap_start:
            return gap_start, low
        gap_start = max(gap_start, high)
    return gap_start, math.inf
