"""Positions of the tables that are displayed beside nodes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product

from bngui.layout.geometry import Rect, Size
from bngui.model.diagram import Point

_MIN_NODE_GAP = 8.0
_NODE_GAPS = (18.0, 11.0, 48.0, 78.0, 108.0, 138.0, 168.0)  # in order of preference
_CLEARANCE = 7.0  # from obstacles
_CELL_SIZE = 250.0
_EDGE_SAMPLE_SPACING = 14.0
_MAX_EDGE_SAMPLES = 200  # of one segment
_MAX_CELL_SPAN = 20  # along each axis of one rectangle
_OTHER_NODE_GAP_RATIO = 2.0  # of a table's gap to another node to its gap to its own node
_AMBIGUITY_WEIGHT = 4.0  # the cost of a unit of missing gap, relative to a unit of covered area
_EDGE_WEIGHT = 0.1  # low, since arcs are rerouted around tables
_SLIDING_GAP_COUNT = 3  # the first gaps, at which off-center positions along each side are tried
_COMPASS_DIRECTIONS = (1, -1, 1j, -1j, 1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j)
_DIRECTIONS = (
    *_COMPASS_DIRECTIONS[:4],
    *(
        side * complex(1, sign * shift)
        for shift in (0.15, 0.3, 0.5, 0.7)
        for side in _COMPASS_DIRECTIONS[:4]
        for sign in (1, -1)
    ),
    *_COMPASS_DIRECTIONS[4:],
)


def position_table(node_rect: Rect, offset: Point, size: Size) -> Rect:
    """Return the rectangle of a table at `offset` from a node, moved clear of the node.

    A stored offset becomes too short when the table grows, or the node becomes a monitor.
    """
    min_x, min_y = _compute_min_offsets(node_rect, size, _MIN_NODE_GAP)
    x, y = offset.real, offset.imag
    if abs(x) < min_x and abs(y) < min_y:
        if abs(x) / min_x >= abs(y) / min_y:
            x = math.copysign(min_x, x)
        else:
            y = math.copysign(min_y, y)
    center, half_size = node_rect.center + complex(x, y), complex(*size) / 2
    return Rect.from_points([center - half_size, center + half_size])


class TablePlacer:
    """Finds free positions for tables, each of which becomes an obstacle to the next."""

    def __init__(
        self,
        node_rects: Iterable[Rect],
        polylines: Iterable[Sequence[Point]],
        annotation_rects: Iterable[Rect] = (),
    ) -> None:
        self._weighted_obstacles_by_cell = defaultdict[tuple[int, int], list[tuple[Rect, float]]](
            list
        )
        self._node_rects_by_cell = defaultdict[tuple[int, int], list[Rect]](list)
        for rect in node_rects:
            self._add_obstacle(rect)
            for cell in _iter_cells(rect):
                self._node_rects_by_cell[cell].append(rect)
        for rect in annotation_rects:
            self._add_obstacle(rect)
        for polyline in polylines:
            for start, end in pairwise(polyline):
                count = min(_MAX_EDGE_SAMPLES, 1 + int(abs(end - start) / _EDGE_SAMPLE_SPACING))
                for index in range(count):
                    point = start + (end - start) * (index + 0.5) / count
                    self._add_obstacle(
                        Rect(point.real, point.imag, point.real, point.imag), _EDGE_WEIGHT
                    )

    def allocate_offset(self, node_rect: Rect, size: Size) -> Point:
        """Return the offset of the nearest free position that is clearly nearest to `node_rect`.

        If there is none, return that of the least obstructed and ambiguous position.
        """
        best_offset, min_cost = 0j, math.inf
        for offset in _iter_candidate_offsets(node_rect, size):
            rect = position_table(node_rect, offset, size)
            cost = _AMBIGUITY_WEIGHT * self._measure_ambiguity(rect, node_rect)
            if cost < min_cost and (cost := cost + self._measure_overlap(rect)) < min_cost:
                best_offset, min_cost = offset, cost
            if not cost:
                break
        self._add_obstacle(position_table(node_rect, best_offset, size))
        return best_offset

    def _add_obstacle(self, rect: Rect, weight: float = 1.0) -> None:
        padded_rect = rect.expand_by(_CLEARANCE)
        for cell in _iter_cells(padded_rect):
            self._weighted_obstacles_by_cell[cell].append((padded_rect, weight))

    def _measure_ambiguity(self, rect: Rect, node_rect: Rect) -> float:
        """Return the total distance by which nodes other than `node_rect` are too near `rect`."""
        min_gap = _OTHER_NODE_GAP_RATIO * _measure_gap(rect, node_rect)
        cells = _iter_cells(rect.expand_by(min_gap))
        others = {other for cell in cells for other in self._node_rects_by_cell[cell]} - {node_rect}
        return sum(max(0.0, min_gap - _measure_gap(rect, other)) for other in others)

    def _measure_overlap(self, rect: Rect) -> float:
        obstacles = {
            obstacle
            for cell in _iter_cells(rect)
            for obstacle in self._weighted_obstacles_by_cell[cell]
        }
        return sum(
            weight
            * (min(rect.right, other.right) - max(rect.left, other.left))
            * (min(rect.bottom, other.bottom) - max(rect.top, other.top))
            for other, weight in obstacles
            if rect.intersects_rect(other)
        )


def _measure_gap(rect: Rect, other: Rect) -> float:
    return math.hypot(
        max(0.0, rect.left - other.right, other.left - rect.right),
        max(0.0, rect.top - other.bottom, other.top - rect.bottom),
    )


def _compute_min_offsets(node_rect: Rect, size: Size, gap: float) -> Size:
    width, height = node_rect.size
    return (width + size[0]) / 2 + gap, (height + size[1]) / 2 + gap


def _iter_candidate_offsets(node_rect: Rect, size: Size) -> Iterator[Point]:
    for index, gap in enumerate(_NODE_GAPS):
        x, y = _compute_min_offsets(node_rect, size, gap)
        for direction in _DIRECTIONS if index < _SLIDING_GAP_COUNT else _COMPASS_DIRECTIONS:
            yield complex(round(direction.real * x), round(direction.imag * y))


def _iter_cells(rect: Rect) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = (math.floor(side / _CELL_SIZE) for side in rect)
    return product(range(left, right + 1)[:_MAX_CELL_SPAN], range(top, bottom + 1)[:_MAX_CELL_SPAN])
