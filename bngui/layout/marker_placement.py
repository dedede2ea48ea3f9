"""Greedy placement of markers, which are tags and badges, on the rims of their nodes."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from bngui.layout.geometry import NodeOutline, Rect
from bngui.layout.overlap_arrays import Obstacles, count_overlaps, create_rects, to_rect_array
from bngui.model.diagram import Point

_CLEARANCE = 1.0  # scene units
_PREFERRED_ANCHOR_COUNT = 4
_MAX_COVERED_LENGTH = 2.0  # of one edge, in marker heights; more would lie along the edge
_DETACHED_GAP = 0.4  # from the rim, in marker heights
# A cost is in marker heights of covered edges.
_ANCHOR_COST = 0.02  # for each more preferred anchor
_DETACHED_COST = 1.5
_NEIGHBOR_COST = 2.0
_OVERHANG_COST = 2.5  # beyond the left or right end of the diagram, where a fitted view ends
_MINOR_OBSTACLE_COST = 3.0
_SOLID_OBSTACLE_COST = 1000.0


class Anchor(NamedTuple):
    """A point on a node's rim."""

    x: float  # from -1 to 1 along the straight part of the top or bottom side
    y: float
    angle: float  # of the outward normal, in degrees counterclockwise from the right
    alignment: float = 0  # 1 puts a tag's left end at the anchor, and -1 its right end


class MarkerStyle(NamedTuple):
    """Where a kind of marker goes."""

    anchors: tuple[Anchor, ...]  # in order of preference
    overlap: float  # how far it extends into its node if the node's text allows, in scene units
    neighbor_margin: float = 0.0  # in marker heights; another node this near makes it ambiguous


BADGE_STYLE = MarkerStyle(
    (
        *(Anchor(1, -1, 45), Anchor(-1, -1, 135), Anchor(1, 1, -45), Anchor(-1, 1, -135)),
        *(Anchor(0, -1, 90), Anchor(1, 0, 0), Anchor(-1, 0, 180), Anchor(0, 1, -90)),
        *(Anchor(0.5, -1, 70), Anchor(-0.5, -1, 110), Anchor(0.5, 1, -70), Anchor(-0.5, 1, -110)),
    ),
    overlap=8.5,
    neighbor_margin=0.4,
)
TAG_STYLE = MarkerStyle(
    (
        *(Anchor(0, 1, -90), Anchor(0, -1, 90), Anchor(1, 0, 0, 1), Anchor(-1, 0, 180, -1)),
        *(
            Anchor(1, 1, -90, -1),
            Anchor(-1, 1, -90, 1),
            Anchor(1, -1, 90, -1),
            Anchor(-1, -1, 90, 1),
        ),
        *(Anchor(1, 1, -90), Anchor(-1, 1, -90), Anchor(1, -1, 90), Anchor(-1, -1, 90)),
        *(Anchor(1, 1, -45, 1), Anchor(-1, 1, -135, -1)),
        *(Anchor(1, -1, 45, 1), Anchor(-1, -1, 135, -1)),
    ),
    overlap=5.5,
)


class MarkerRequest(NamedTuple):
    """A pill or a disc to be positioned on a node, in scene units."""

    outline: NodeOutline
    node_index: int  # in `Obstacles.solid_rects`
    text_rects: tuple[Rect, Rect]  # of the node
    half_size: complex
    is_required: bool = False  # It covers another node if the alternative is to be omitted.
    is_mirrored: bool = False  # It prefers the left side to the right.


class MarkerPlacer:
    """Positions markers clear of other nodes, their own node's text and each other."""

    def __init__(self, obstacles: Obstacles, cell_size: float) -> None:
        """`cell_size` is that of the spatial hash of the placed markers."""
        self.placed_rects: list[Rect] = []
        self._obstacles = obstacles
        self._cell_size = cell_size
        self._rects_by_cell: dict[tuple[int, int], list[Rect]] = defaultdict(list)

    def place_markers(
        self, requests: Sequence[MarkerRequest], style: MarkerStyle
    ) -> dict[int, Point]:
        """Return the center of each marker that has a free position, by index in `requests`."""
        centers: dict[int, Point] = {}
        # Most markers are entirely clear at a preferred anchor, and need no further candidates.
        for is_exhaustive in (False, True):
            if not (indices := [index for index in range(len(requests)) if index not in centers]):
                break
            candidates, costs = _rate_candidates(
                [requests[index] for index in indices], style, self._obstacles, is_exhaustive
            )
            order = costs.argsort(axis=1, kind="stable")
            for index, row, candidate_count in zip(
                indices,
                np.take_along_axis(candidates, order, axis=1).tolist(),
                np.isfinite(costs).sum(axis=1).tolist(),
                strict=True,
            ):
                for center in row[:candidate_count]:
                    if self._reserve_rect(center, requests[index].half_size):
                        centers[index] = center
                        break
        return centers

    def _reserve_rect(self, center: Point, half_size: complex) -> bool:
        """Reserve a marker's rectangle, and return True, unless it overlaps a placed one."""
        low, high = center - half_size, center + half_size
        rect = Rect(low.real, low.imag, high.real, high.imag)
        cells = [self._rects_by_cell[key] for key in self._iter_cell_keys(rect)]
        for cell in cells:
            if any(map(rect.intersects_rect, cell)):
                return False
        for cell in cells:
            cell.append(rect)
        self.placed_rects.append(rect)
        return True

    def _iter_cell_keys(self, rect: Rect) -> Iterator[tuple[int, int]]:
        size = self._cell_size
        return product(
            range(int(rect.left // size), int(rect.right // size) + 1),
            range(int(rect.top // size), int(rect.bottom // size) + 1),
        )


def _rate_candidates(
    requests: Sequence[MarkerRequest], style: MarkerStyle, obstacles: Obstacles, is_exhaustive: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return candidate centers and their costs, with a row for each request.

    A forbidden candidate has infinite cost. Unless `is_exhaustive`, so has any imperfect one.
    """
    centers, costs = _generate_candidates(requests, style, is_exhaustive)
    rows, columns = np.isfinite(costs).nonzero()
    half_sizes = np.array([request.half_size for request in requests])[rows]
    node_indices = np.array([request.node_index for request in requests])[rows]
    is_required = np.array([request.is_required for request in requests])[rows]
    rects = create_rects(centers[rows, columns], half_sizes + _CLEARANCE * (1 + 1j))
    solid_counts = count_overlaps(rects, obstacles.solid_rects, node_indices)
    total_lengths, max_lengths = obstacles.segments.measure_covered_lengths(rects)
    heights = 2 * half_sizes.imag
    covering_costs = (
        total_lengths / heights
        + _MINOR_OBSTACLE_COST * count_overlaps(rects, obstacles.minor_rects)
        + _SOLID_OBSTACLE_COST * solid_counts
    )
    overhangs = np.maximum(
        obstacles.solid_rects[0].min() - rects[0], rects[2] - obstacles.solid_rects[2].max()
    )
    covering_costs += _OVERHANG_COST * (overhangs > heights)
    if style.neighbor_margin:
        margins = style.neighbor_margin * heights * (1 + 1j)
        surroundings = create_rects(centers[rows, columns], half_sizes + margins)
        covering_costs += _NEIGHBOR_COST * count_overlaps(
            surroundings, obstacles.solid_rects, node_indices
        )
    if is_exhaustive:
        is_along_edge = max_lengths > _MAX_COVERED_LENGTH * heights
        is_forbidden = ((solid_counts > 0) | is_along_edge) & ~is_required
    else:
        is_forbidden = covering_costs > 0
    costs[rows, columns] += np.where(is_forbidden, np.inf, covering_costs)
    return centers, costs


def _generate_candidates(
    requests: Sequence[MarkerRequest], style: MarkerStyle, is_exhaustive: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return candidate centers, and costs that are infinite where they cover the node's text."""
    anchors = style.anchors if is_exhaustive else style.anchors[:_PREFERRED_ANCHOR_COUNT]
    xs, ys, _, alignments = np.array(anchors).T
    normals = np.array([cmath.rect(1, -math.radians(anchor.angle)) for anchor in anchors])
    outlines, _, text_rect_pairs, half_size_values, _, mirror_flags = zip(*requests, strict=True)
    node_centers, widths, heights, radii = (
        np.array(values)[:, None] for values in zip(*outlines, strict=True)
    )
    text_rects = [to_rect_array(rects)[:, :, None] for rects in zip(*text_rect_pairs, strict=True)]
    half_sizes, is_mirrored = np.array(half_size_values)[:, None], np.array(mirror_flags)[:, None]
    # A marker is the set of points within its radius of a horizontal segment.
    marker_radii, half_lengths = half_sizes.imag, half_sizes.real - half_sizes.imag
    tangent_offsets = (
        xs * (widths / 2 - radii)
        + 1j * ys * (heights / 2 - radii)
        + normals * (radii + marker_radii)
        + alignments * half_lengths
    )

    def offset_markers(overlaps: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """Return the centers for `overlaps` with the node, and whether they avoid its text."""
        offsets = tangent_offsets - normals * overlaps
        centers = node_centers + np.where(is_mirrored, -offsets.conj(), offsets)
        x, y, is_clear = centers.real, centers.imag, np.ones(centers.shape, bool)
        for left, top, right, bottom in text_rects:
            dx = np.maximum(np.maximum(left - x, x - right) - half_lengths, 0)
            dy = np.maximum(np.maximum(top - y, y - bottom), 0)
            is_clear &= np.hypot(dx, dy) >= marker_radii + _CLEARANCE
        return centers, is_clear

    centers, is_clear = offset_markers(np.minimum(style.overlap, heights / 5))
    for overlap in (1.8, -_CLEARANCE):
        if not is_clear.all():
            outer_centers, is_outer_clear = offset_markers(overlap)
            centers, is_clear = (
                np.where(is_clear, centers, outer_centers),
                is_clear | is_outer_clear,
            )
    costs = _ANCHOR_COST * np.arange(len(anchors))
    if is_exhaustive:
        outer_centers, is_outer_clear = offset_markers(-_DETACHED_GAP * 2 * marker_radii)
        centers, is_clear = (
            np.hstack([centers, outer_centers]),
            np.hstack([is_clear, is_outer_clear]),
        )
        costs = np.concatenate([costs, costs + _DETACHED_COST])
    return centers, np.where(is_clear, costs, np.inf)
