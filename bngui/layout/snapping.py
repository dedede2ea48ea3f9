"""Snapping of a point to the rows and columns of other nodes, or else to the grid."""

from collections.abc import Sequence

import numpy as np

from bngui.layout.geometry import snap_to_grid
from bngui.model.diagram import Point

_SNAP_TOLERANCE = 7.0  # in view pixels


def snap_position(
    point: Point, other_positions: Sequence[Point] | np.ndarray, zoom: float
) -> tuple[Point, list[Point]]:
    """Return the snapped `point`, and those of `other_positions` with which it is aligned."""
    tolerance = min(_SNAP_TOLERANCE / zoom, 2 * _SNAP_TOLERANCE)
    others = np.asarray(other_positions, complex)
    same_column = others[abs(others.real - point.real) <= tolerance].tolist()
    same_row = others[abs(others.imag - point.imag) <= tolerance].tolist()
    column_guide, row_guide = (
        min(candidates, key=lambda candidate: abs(candidate - point), default=None)
        for candidates in (same_column, same_row)
    )
    grid_point = snap_to_grid(point)
    x, y = (
        (grid_point if column_guide is None else column_guide).real,
        (grid_point if row_guide is None else row_guide).imag,
    )
    return complex(x, y), [guide for guide in (column_guide, row_guide) if guide is not None]
