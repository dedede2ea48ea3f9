"""Geometric measurements of a drawing, independent of the code that laid it out."""

from itertools import combinations

import numpy as np

from bngui.layout.geometry import NodeOutline, Rect


def build_node_rects(positions, sizes):
    """Return the bounding rectangle of each node by node id."""
    return {
        node_id: NodeOutline.from_center(position, sizes[node_id]).bounding_rect
        for node_id, position in positions.items()
    }


def count_overlaps(positions, sizes):
    """Return the number of pairs of nodes whose bounding rectangles overlap."""
    rects = np.array(list(build_node_rects(positions, sizes).values()))
    starts_before_end = (rects[:, None, :2] < rects[None, :, 2:]).all(axis=2)
    return ((starts_before_end & starts_before_end.T).sum() - len(rects)) // 2


def compute_drawing_size(positions, sizes, polylines=()):
    """Return the width and height of the bounding rectangle of the nodes and `polylines`."""
    return Rect.from_rects(
        [*build_node_rects(positions, sizes).values(), *map(Rect.from_points, polylines)]
    ).size


def count_crossings(polylines):
    """Return the number of points at which two of `polylines` cross."""

    def find_straddling_segments(first, second):
        directions = np.diff(first)[:, None]
        is_left = ((second - first[:-1, None]) * directions.conjugate()).imag > 0
        return is_left[:, :-1] != is_left[:, 1:]

    arrays = [(np.array(polyline), Rect.from_points(polyline)) for polyline in polylines]
    return sum(
        int((find_straddling_segments(a, b) & find_straddling_segments(b, a).T).sum())
        for (a, a_rect), (b, b_rect) in combinations(arrays, 2)
        if a_rect.intersects_rect(b_rect)
    )
