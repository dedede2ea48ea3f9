"""Greedy placement of callouts near their nodes, by a cost over candidate positions.

Constants are in pixels, and everything else is in scene units.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bngui.layout.geometry import Rect, Size
from bngui.layout.overlap_arrays import (
    EdgeSegments,
    Obstacles,
    are_overlapping,
    compute_clipped_lengths,
    compute_segment_rects,
    create_rects,
    expand_rects,
    find_free_rects,
    find_overlapping_pairs,
    normalize_vectors,
)

_DIRECTIONS = np.exp(2j * np.pi * np.arange(20) / 20)
_PREFERRED_GAPS = (22.0, 55.0)
_ALL_GAPS = (22.0, 55.0, 100.0, 160.0, 240.0)
_MAX_SMALL_DIAGRAM_SIZE = 30  # solid obstacles; among so few, `_PREFERRED_GAPS` usually suffice
_BOX_CLEARANCE = 5.0
_LEADER_CLEARANCE = 2.0
_MIN_LEADER_LENGTH = 12.0
_MAX_COVERED_LENGTH = 60.0  # of an edge that crosses a title-only callout and its clearance
_MAX_COVERED_FRACTION = 1 / 3  # of the length of such an edge
_LEADER_STRIP = 4.0  # An edge lies along a leader if it stays within this distance of it
_MAX_ADJACENT_LENGTH = 18.0  # for more than this length.
# A cost is in pixels of leader.
_VERTICAL_COST = 8.0  # A callout is easier to read beside its node.
_TIE_BREAKER = 1 + 0.3j  # prefers the right, then the top, so that rounding errors decide nothing
_ADJACENT_EDGE_COST = 5.0  # for each pixel of edge beside the leader
_TITLE_ONLY_COST = 10_000.0
_COVERED_EDGE_COST = 100_000.0


class CalloutRequest(NamedTuple):
    """A callout to be positioned."""

    node_index: int  # in `Obstacles.solid_rects`
    node_rect: Rect  # of the node's outline
    full_size: Size | None
    title_size: Size


class CalloutPlacement(NamedTuple):
    """The position of a callout. Its leader lies on the line from its center to its node's."""

    rect: Rect
    is_title_only: bool


class _Candidates(NamedTuple):
    """Possible positions. The last axis of each array has an element for each."""

    request_indices: np.ndarray
    is_title_only: np.ndarray
    rects: np.ndarray
    node_centers: np.ndarray
    leader_starts: np.ndarray  # on the node's bounding rectangle
    leader_ends: np.ndarray
    costs: np.ndarray

    def filter_by(self, mask: np.ndarray) -> _Candidates:
        """Return the candidates for which `mask` is true."""
        indices = mask.nonzero()[0]
        return _Candidates(*(array.take(indices, axis=-1) for array in self))


class CalloutPlacer:
    """Positions callouts so that they and their leaders cover no obstacle, nor one another.

    A full callout covers no edge. Failing that it is reduced to its title, which as a last resort
    may cross a long edge that is not one of `path_segments`. Failing that it is omitted.
    """

    def __init__(
        self, bounds: Rect, obstacles: Obstacles, path_segments: EdgeSegments, pixel_size: float
    ) -> None:
        """Callouts stay within `bounds`. `pixel_size` is in scene units."""
        self._bounds = bounds
        self._obstacles = obstacles
        self._path_segments = path_segments
        self._pixel_size = pixel_size

    def place_callouts(self, requests: Sequence[CalloutRequest]) -> dict[int, CalloutPlacement]:
        """Return the placements by index in `requests`. Earlier requests have precedence."""
        placements: dict[int, CalloutPlacement] = {}
        is_small = self._obstacles.solid_rects.shape[1] <= _MAX_SMALL_DIAGRAM_SIZE
        for is_exhaustive in (False, True) if is_small else (True,):
            candidates = self._generate_candidates(requests, is_exhaustive)
            candidates = self._rate_by_edges(self._filter_by_solids(candidates, requests))
            placements = self._select_candidates(candidates, len(requests))
            if len(placements) == len(requests):
                break
        return placements

    def _generate_candidates(
        self, requests: Sequence[CalloutRequest], is_exhaustive: bool
    ) -> _Candidates:
        variants = [
            (index, size is request.title_size, complex(*size) / 2)
            for index, request in enumerate(requests)
            for size in (request.full_size, request.title_size)
            if size and (is_exhaustive or size is (request.full_size or request.title_size))
        ]
        gaps = np.array(_ALL_GAPS if is_exhaustive else _PREFERRED_GAPS) * self._pixel_size
        request_indices, is_title_only, half_sizes = (
            np.repeat(values, len(gaps) * len(_DIRECTIONS))
            for values in zip(*variants, strict=True)
        )
        node_rects = [request.node_rect for request in requests]
        node_centers = np.array([rect.center for rect in node_rects])[request_indices]
        node_sizes = np.array([complex(*rect.size) / 2 for rect in node_rects])[request_indices]
        directions = np.tile(_DIRECTIONS, len(variants) * len(gaps))
        distances = _compute_exit_distances(directions, half_sizes + node_sizes)
        distances += np.tile(gaps.repeat(len(_DIRECTIONS)), len(variants))
        centers = node_centers + directions * distances
        centers = _clamp_centers(centers, half_sizes, self._bounds)
        directions = normalize_vectors(centers - node_centers)
        starts = node_centers + directions * _compute_exit_distances(directions, node_sizes)
        ends = centers - directions * _compute_exit_distances(directions, half_sizes)
        leader_lengths = abs(ends - starts) / self._pixel_size
        costs = leader_lengths + _TITLE_ONLY_COST * is_title_only + _rate_directions(directions)
        rects = create_rects(centers, half_sizes)
        width, height = self._bounds.size
        is_valid = leader_lengths >= _MIN_LEADER_LENGTH
        is_valid &= half_sizes.real <= width / 2
        is_valid &= half_sizes.imag <= height / 2
        return _Candidates(
            request_indices, is_title_only, rects, node_centers, starts, ends, costs
        ).filter_by(is_valid)

    def _filter_by_solids(
        self, candidates: _Candidates, requests: Sequence[CalloutRequest]
    ) -> _Candidates:
        """Return the candidates whose box and leader avoid the obstacles that are not edges."""
        solid_rects, minor_rects = self._obstacles.solid_rects, self._obstacles.minor_rects
        all_rects = np.hstack([solid_rects, minor_rects])
        boxes = expand_rects(candidates.rects, _BOX_CLEARANCE * self._pixel_size)
        candidates = candidates.filter_by(find_free_rects(boxes, all_rects))
        starts, ends = candidates.node_centers, candidates.leader_ends
        solid_rects = expand_rects(solid_rects, _LEADER_CLEARANCE * self._pixel_size)
        indices, solid_indices = find_overlapping_pairs(
            compute_segment_rects(starts, ends), solid_rects
        )
        node_indices = np.array([request.node_index for request in requests])
        is_crossed = (solid_indices != node_indices[candidates.request_indices[indices]]) & (
            compute_clipped_lengths(starts[indices], ends[indices], solid_rects[:, solid_indices])
            > 0
        )
        return candidates.filter_by(np.bincount(indices[is_crossed], minlength=len(starts)) == 0)

    def _rate_by_edges(self, candidates: _Candidates) -> _Candidates:
        """Return the candidates that do not lie along an edge, with the cost of crossing edges."""
        segments, pixel_size = self._obstacles.segments, self._pixel_size
        boxes = expand_rects(candidates.rects, _BOX_CLEARANCE * pixel_size)
        total_lengths, max_lengths = segments.measure_covered_lengths(boxes)
        can_cross = candidates.is_title_only & (max_lengths <= _MAX_COVERED_LENGTH * pixel_size)
        if (can_cross & (total_lengths > 0)).any():
            can_cross &= self._path_segments.measure_covered_lengths(boxes)[0] == 0
            can_cross &= segments.measure_covered_fractions(boxes) <= _MAX_COVERED_FRACTION
        costs = candidates.costs + (total_lengths > 0) * (
            _COVERED_EDGE_COST + total_lengths / pixel_size
        )
        candidates = candidates._replace(costs=costs).filter_by((total_lengths == 0) | can_cross)
        total_lengths, max_lengths = segments.measure_adjacent_lengths(
            candidates.leader_starts, candidates.leader_ends, _LEADER_STRIP * pixel_size
        )
        costs = candidates.costs + _ADJACENT_EDGE_COST * total_lengths / pixel_size
        return candidates._replace(costs=costs).filter_by(
            max_lengths <= _MAX_ADJACENT_LENGTH * pixel_size
        )

    def _select_candidates(
        self, candidates: _Candidates, request_count: int
    ) -> dict[int, CalloutPlacement]:
        """Select the cheapest candidate of each request that avoids those selected before it."""
        placements = {}
        costs, rects = candidates.costs.copy(), candidates.rects
        starts, ends = candidates.leader_starts, candidates.leader_ends
        clearance = _BOX_CLEARANCE * self._pixel_size
        for request_index in range(request_count):
            indices = np.flatnonzero(
                (candidates.request_indices == request_index) & (costs < np.inf)
            )
            if not len(indices):
                continue
            best = indices[costs[indices].argmin()]
            rect = Rect(*rects[:, best].tolist())
            placements[request_index] = CalloutPlacement(rect, bool(candidates.is_title_only[best]))
            if request_index == request_count - 1:
                break
            start, end, box = complex(starts[best]), complex(ends[best]), rect.expand_by(clearance)
            # In coordinates relative to the selected leader, its surroundings are a rectangle.
            rotation, strip = abs(end - start) / (end - start), Rect(0, 0, abs(end - start), 0)
            crossing_lengths = (
                compute_clipped_lengths(starts, ends, box)
                + compute_clipped_lengths(start, end, expand_rects(rects, clearance))
                + compute_clipped_lengths(
                    (starts - start) * rotation,
                    (ends - start) * rotation,
                    strip.expand_by(clearance),
                )
            )
            costs[are_overlapping(rects, box) | (crossing_lengths > 0)] = np.inf
        return placements


def _clamp_centers(centers: np.ndarray, half_sizes: np.ndarray, bounds: Rect) -> np.ndarray:
    """Return the points nearest to `centers` at which the rectangles lie within `bounds`."""
    lows = complex(bounds.left, bounds.top) + half_sizes
    highs = complex(bounds.right, bounds.bottom) - half_sizes
    clamped_centers = np.empty_like(centers)
    clamped_centers.real = centers.real.clip(lows.real, highs.real)
    clamped_centers.imag = centers.imag.clip(lows.imag, highs.imag)
    return clamped_centers


def _rate_directions(directions: np.ndarray) -> np.ndarray:
    costs: np.ndarray = _VERTICAL_COST * abs(directions.imag)
    costs -= (directions * _TIE_BREAKER).real
    return costs


def _compute_exit_distances(directions: np.ndarray, half_sizes: np.ndarray) -> np.ndarray:
    """Return the distance from the center of each rectangle to its boundary in its direction."""
    distances: np.ndarray = np.minimum(
        half_sizes.real / (abs(directions.real) + 1e-12),
        half_sizes.imag / (abs(directions.imag) + 1e-12),
    )
    return distances
