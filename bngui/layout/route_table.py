"""The routes of a diagram's edges, kept up to date as its nodes move."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bngui.layout.edge_routing import Route, RouteSearch, RoutingLevel
from bngui.layout.geometry import NodeOutline, Rect, normalize_vector
from bngui.layout.obstacles import BudgetExceededError, ObstacleGrid, WorkBudget
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints, Point

# The largest diagrams at `RoutingLevel.FULL` and `RoutingLevel.LIMITED`.
MAX_FULLY_ROUTED_NODES = 300
MAX_FULLY_ROUTED_EDGES = 900
MAX_ROUTED_NODES = 3000
MAX_ROUTED_EDGES = 6000
# In the units of `WorkBudget`.
_PREVIEW_BUDGET = 40_000
_LARGE_PREVIEW_BUDGET = 2_000
_EDGE_COST = 100
_MAX_SEPARATE_RECTS = 8  # more changed rectangles are replaced with their bounding rectangle


class EdgeSpec(NamedTuple):
    """The end nodes of an edge, and its stored control points."""

    source_id: int
    target_id: int
    control_points: ControlPoints = ()
    is_fixed: bool = False  # whether the user bent it; otherwise `control_points` is only a hint


class RouteTable:
    """Routes edges around nodes. After any update that is not a preview, it equals a new table."""

    def __init__(self) -> None:
        self._grid = ObstacleGrid()
        self._specs: dict[Arc, EdgeSpec] = {}
        self._routes: dict[Arc, ControlPoints] = {}
        self._dependencies = _DependencyIndex()
        # Queues of the edges to recompute. Urgent ones moved, or may touch a node that did.
        self._urgent_arcs: dict[Arc, None] = {}
        self._deferred_arcs: dict[Arc, None] = {}
        self._level = RoutingLevel.FULL

    def update_routes(
        self,
        outlines: Mapping[int, NodeOutline | None],
        edges: Mapping[Arc, EdgeSpec | None],
        is_preview: bool = False,
    ) -> dict[Arc, ControlPoints]:
        """Apply changes, and return the routes of `edges` and every other route that changed.

        The arguments hold only what was added or changed, with None for what was removed. Every
        edge of a changed outline must be in `edges`. With `is_preview` the work is bounded, and the
        remaining edges keep their control points until a later call.
        """
        changed_rects = self._update_outlines(outlines)
        for arc, spec in edges.items():
            self._update_spec(arc, spec)
        if (level := _choose_level(len(self._grid.obstacles), len(self._specs))) is not self._level:
            self._level = level
            self._urgent_arcs.update(
                (arc, None) for arc, spec in self._specs.items() if not spec.is_fixed
            )
        for rect in changed_rects:
            colliding_arcs, dependent_arcs = self._dependencies.find_arcs_near(rect)
            self._urgent_arcs.update(dict.fromkeys(colliding_arcs))
            self._deferred_arcs.update(dict.fromkeys(dependent_arcs))
        changed_routes = {arc: self._routes[arc] for arc, spec in edges.items() if spec}
        preview_limit = _PREVIEW_BUDGET if level is RoutingLevel.FULL else _LARGE_PREVIEW_BUDGET
        budget = WorkBudget(preview_limit) if is_preview else WorkBudget()
        with suppress(BudgetExceededError):
            for queue in (self._urgent_arcs, self._deferred_arcs):
                for arc in list(queue):
                    # If the budget runs out on `arc`, the next call starts with the other edges.
                    queue[arc] = queue.pop(arc)
                    if self._recompute_route(arc, budget):
                        changed_routes[arc] = self._routes[arc]
        return changed_routes

    @property
    def has_pending_routes(self) -> bool:
        return bool(self._urgent_arcs or self._deferred_arcs)

    def compute_pending_routes(self, max_seconds: float) -> dict[Arc, ControlPoints]:
        """Route the edges that previews have left, for about `max_seconds`; return the changes."""
        changed_routes, deadline = {}, time.perf_counter() + max_seconds
        for arc in self._urgent_arcs | self._deferred_arcs:
            if self._recompute_route(arc, WorkBudget()):
                changed_routes[arc] = self._routes[arc]
            if time.perf_counter() > deadline:
                break
        return changed_routes

    def find_route(self, source_id: int, target_id: int) -> ControlPoints:
        """Return the route of a temporary edge, without recording it."""
        search = RouteSearch(self._grid, source_id, target_id, WorkBudget())
        return search.compute_route((), self._level).control_points

    def _update_outlines(self, outlines: Mapping[int, NodeOutline | None]) -> list[Rect]:
        """Store `outlines`, and return rectangles that cover their old and new areas."""
        rects = []
        for node_id, outline in outlines.items():
            if previous := self._grid.obstacles.get(node_id):
                rects.append(previous.outline.bounding_rect)
            if outline:
                rects.append(outline.bounding_rect)
            self._grid.set_outline(node_id, outline)
        return [Rect.from_rects(rects)] if len(rects) > _MAX_SEPARATE_RECTS else rects

    def _update_spec(self, arc: Arc, spec: EdgeSpec | None) -> None:
        self._dependencies.remove_arc(arc)
        if spec is None or spec.is_fixed:
            self._urgent_arcs.pop(arc, None)
            self._deferred_arcs.pop(arc, None)
        else:
            self._urgent_arcs[arc] = None
        if spec is None:
            self._specs.pop(arc, None)
            self._routes.pop(arc, None)
        elif spec != self._specs.get(arc):
            self._specs[arc] = spec
            self._routes[arc] = spec.control_points

    def _recompute_route(self, arc: Arc, budget: WorkBudget) -> bool:
        """Compute the route of `arc`, remove it from the queues, and return whether it changed."""
        source_id, target_id, hint, _ = self._specs[arc]
        budget.charge_cost(_EDGE_COST)
        search = RouteSearch(self._grid, source_id, target_id, budget)
        route = search.compute_route(hint, self._level)
        self._dependencies.set_route(arc, search.start, search.end, route)
        self._urgent_arcs.pop(arc, None)
        self._deferred_arcs.pop(arc, None)
        has_changed = route.control_points != self._routes[arc]
        self._routes[arc] = route.control_points
        return has_changed


def _choose_level(node_count: int, edge_count: int) -> RoutingLevel:
    if node_count <= MAX_FULLY_ROUTED_NODES and edge_count <= MAX_FULLY_ROUTED_EDGES:
        return RoutingLevel.FULL
    if node_count <= MAX_ROUTED_NODES and edge_count <= MAX_ROUTED_EDGES:
        return RoutingLevel.LIMITED
    return RoutingLevel.NONE


class _DependencyIndex:
    """The region around each edge's chord in which nodes matter, as one array column per edge."""

    def __init__(self) -> None:
        self._index_by_arc: dict[Arc, int] = {}
        self._arcs: list[Arc] = []
        self._columns = np.empty((8, 64))

    def set_route(self, arc: Arc, start: Point, end: Point, route: Route) -> None:
        """Record the region of `route`, whose chord is from `start` to `end`."""
        index = self._index_by_arc.setdefault(arc, len(self._arcs))
        if index == len(self._arcs):
            self._arcs.append(arc)
            if index == self._columns.shape[1]:
                self._columns = np.hstack([self._columns, self._columns])
        midpoint, half_chord = (start + end) / 2, (end - start) / 2
        direction = normalize_vector(half_chord)
        self._columns[:, index] = (
            midpoint.real,
            midpoint.imag,
            abs(half_chord.real),
            abs(half_chord.imag),
            direction.real,
            direction.imag,
            route.dependency_radius,
            min(route.collision_radius, route.dependency_radius),
        )

    def remove_arc(self, arc: Arc) -> None:
        """Remove the region of `arc`, if it has one."""
        if (index := self._index_by_arc.pop(arc, None)) is not None:
            last_arc = self._arcs.pop()
            if last_arc != arc:
                self._arcs[index] = last_arc
                self._index_by_arc[last_arc] = index
                self._columns[:, index] = self._columns[:, len(self._arcs)]

    def find_arcs_near(self, rect: Rect) -> tuple[Sequence[Arc], Sequence[Arc]]:
        """Return the arcs that have `rect` within their collision and their dependency radius."""
        x, y, x_extent, y_extent, dx, dy, dependency_radii, collision_radii = self._columns[
            :, : len(self._arcs)
        ]
        # The separating axes of `ObstacleSet.filter_near_segment`, padded against rounding errors.
        half_width, half_height = (length / 2 + 0.01 for length in rect.size)
        x, y = x - rect.center.real, y - rect.center.imag
        x_gaps, y_gaps = abs(x) - x_extent - half_width, abs(y) - y_extent - half_height
        normal_gaps = abs(x * dy - y * dx) - abs(dy) * half_width - abs(dx) * half_height
        separations = np.maximum.reduce([x_gaps, y_gaps, normal_gaps])
        return (
            [self._arcs[index] for index in np.flatnonzero(separations < collision_radii)],
            [self._arcs[index] for index in np.flatnonzero(separations < dependency_radii)],
        )
