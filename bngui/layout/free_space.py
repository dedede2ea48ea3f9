"""Searches for positions at which a node or a group of nodes overlaps no other node."""

import cmath
import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from bngui.layout.geometry import Rect, Size, snap_to_grid
from bngui.model.diagram import Point

NODE_SPACING = 150.0
NODE_MARGIN = 30.0


class Obstacles:
    """The rectangles of positioned nodes."""

    def __init__(self, positions: Mapping[int, Point], sizes: Mapping[int, Size]) -> None:
        self._centers = np.array(list(positions.values()), dtype=complex)
        self._sizes = np.array([complex(*sizes[node_id]) for node_id in positions], dtype=complex)

    def is_position_free(self, point: Point, size: Size) -> bool:
        """Return whether a rectangle of `size` at `point` is `NODE_MARGIN` from every node."""
        offsets = self._centers - point
        limits = (self._sizes + complex(*size)) / 2 + NODE_MARGIN * (1 + 1j)
        is_too_close = (np.abs(offsets.real) < limits.real) & (np.abs(offsets.imag) < limits.imag)
        return not is_too_close.any()


def find_free_position(
    preferred_position: Point,
    size: Size,
    positions: Mapping[int, Point],
    sizes: Mapping[int, Size],
    first_axis: Point = 1,
) -> Point:
    """Return a grid point near `preferred_position` where a node of `size` overlaps no other.

    Displacements along `first_axis` are tried first.
    """
    obstacles = Obstacles(positions, sizes)
    stride = max(1.0, max(size) / (2 * NODE_SPACING)) * first_axis
    points = (snap_to_grid(preferred_position + step * stride) for step in _iter_search_offsets())
    return next(point for point in points if obstacles.is_position_free(point, size))


def compute_node_bounds(positions: Mapping[int, Point], sizes: Mapping[int, Size]) -> Rect:
    """Return the bounding rectangle of the nodes in `positions`."""
    centers = np.array(list(positions.values()), dtype=complex)
    half_sizes = np.array([complex(*sizes[node_id]) for node_id in positions]) / 2
    starts, ends = centers - half_sizes, centers + half_sizes
    return Rect(
        *map(float, (starts.real.min(), starts.imag.min(), ends.real.max(), ends.imag.max()))
    )


def _iter_search_offsets() -> Iterator[Point]:
    yield from (0, NODE_SPACING, -NODE_SPACING, 2 * NODE_SPACING, -2 * NODE_SPACING)
    for ring in itertools.count(1):
        for angle_index in range(8 * ring):
            yield cmath.rect(ring * NODE_SPACING, angle_index * cmath.tau / (8 * ring))
