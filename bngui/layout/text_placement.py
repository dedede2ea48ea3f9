"""Selection of the least obstructed position for each arc label and group name."""

from collections.abc import Sequence

import numpy as np

from bngui.layout.geometry import Rect
from bngui.layout.overlap_arrays import (
    EdgeSegments,
    are_overlapping,
    count_overlaps,
    expand_rects,
    to_rect_array,
)
from bngui.model.diagram import Point

_CLEARANCE = 3.0
_OVERLAP_COST = 200.0  # of one solid rectangle or other text, in scene units of covered edge
_SWITCH_COST = 1.0  # of every candidate but the first, so that rounding errors decide nothing


def select_text_positions(
    candidate_lists: Sequence[Sequence[Rect]],
    solid_rects: Sequence[Rect],
    edge_rects: Sequence[Rect],
    polylines: Sequence[Sequence[Point]],
) -> list[int]:
    """Return the index of the best rectangle in each of `candidate_lists`, the earliest in a tie.

    It avoids `solid_rects`, the rectangles selected before it, and `polylines`, whose bounds are
    `edge_rects`.
    """
    rects = to_rect_array([rect for candidates in candidate_lists for rect in candidates])
    rects = expand_rects(rects, _CLEARANCE)
    ends = np.cumsum([len(candidates) for candidates in candidate_lists]).tolist()
    areas = to_rect_array([Rect.from_rects(candidates) for candidates in candidate_lists])
    is_nearby = count_overlaps(to_rect_array(edge_rects), expand_rects(areas, _CLEARANCE))
    segments = EdgeSegments.from_polylines([polylines[index] for index in is_nearby.nonzero()[0]])
    costs = _OVERLAP_COST * count_overlaps(rects, to_rect_array(solid_rects))
    costs += segments.measure_covered_lengths(rects)[0].round()
    selected_rects = np.empty((4, len(candidate_lists)))
    selected_indices: list[int] = []
    for count, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        overlaps = are_overlapping(rects[:, start:end, None], selected_rects[:, :count])
        total_costs = costs[start:end] + _OVERLAP_COST * overlaps.sum(axis=1)
        total_costs[1:] += _SWITCH_COST
        selected_indices.append(int(total_costs.argmin()))
        selected_rects[:, count] = candidate_lists[count][selected_indices[-1]]
    return selected_indices
