"""Packing of the bounding rectangles of connected components into the shape of a view."""

import math
from collections.abc import Sequence

from bngui.layout.geometry import Size
from bngui.layout.layer_balancing import compute_fitting_zoom
from bngui.model.diagram import Point

_COMPONENT_GAP = 60.0
_WIDTH_FACTORS = (1.0, 1.1, 0.9, 1.25, 1.5, 2.0)  # of the width that would leave no empty area


def pack_rectangles(sizes: Sequence[Size], view_size: Size) -> list[Point]:
    """Return the top left corners of a packing that fits `view_size` at a large zoom."""
    padded_sizes = [(width + _COMPONENT_GAP, height + _COMPONENT_GAP) for width, height in sizes]
    area = sum(width * height for width, height in padded_sizes)
    min_width = max(width for width, _ in padded_sizes)
    ideal_width = max(min_width, math.sqrt(area * view_size[0] / view_size[1]))
    packings = (
        _pack_shelves(padded_sizes, max(min_width, ideal_width * factor))
        for factor in _WIDTH_FACTORS
    )
    return max(packings, key=lambda packing: compute_fitting_zoom(packing[1], view_size))[0]


def _pack_shelves(sizes: Sequence[Size], max_width: float) -> tuple[list[Point], Size]:
    """Return corners and the total size. Low rectangles are stacked within a shelf."""
    corners = []
    shelf_top = shelf_bottom = column_left = column_right = column_bottom = total_width = 0.0
    for width, height in sizes:
        if column_bottom + height > shelf_bottom or column_left + width > max_width:
            column_left, column_bottom = column_right, shelf_top
            if column_left + width > max_width:
                column_left = column_right = 0.0
                shelf_top = column_bottom = shelf_bottom
        corners.append(complex(round(column_left), round(column_bottom)))
        column_bottom += height
        column_right = max(column_right, column_left + width)
        shelf_bottom = max(shelf_bottom, column_bottom)
        total_width = max(total_width, column_right)
    return corners, (total_width, shelf_bottom)
