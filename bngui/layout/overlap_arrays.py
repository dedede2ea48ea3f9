"""What callouts, tags and badges keep clear of, with overlap tests on arrays of candidates.

An array of rectangles has the shape (4, count): the lefts, tops, rights and bottoms. An array of
points is complex.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bngui.layout.geometry import ARROWHEAD_LENGTH, Rect
from bngui.model.diagram import Point

_MAX_DIRECT_PAIR_COUNT = 60_000  # With more pairs of rectangles, the search is subdivided.
_SAMPLE_SIZE = 100


@dataclass(frozen=True, eq=False)
class EdgeSegments:
    """The straight segments of some polylines, and the arrowhead of each polyline."""

    starts: np.ndarray
    ends: np.ndarray
    edge_indices: np.ndarray  # of each segment's polyline
    rects: np.ndarray  # the bounds of each segment
    arrowhead_rects: np.ndarray

    @staticmethod
    def from_polylines(polylines: Sequence[Sequence[Point]]) -> EdgeSegments:
        """Return the segments of `polylines`, each of at least two points."""
        points = np.fromiter(chain.from_iterable(polylines), complex)
        point_counts = np.fromiter(map(len, polylines), int, len(polylines))
        tip_indices = point_counts.cumsum() - 1
        is_start = np.ones(len(points), bool)
        is_start[tip_indices] = False
        starts, ends = points[is_start], points[1:][is_start[:-1]]
        tips = points[tip_indices]
        bases = tips + ARROWHEAD_LENGTH * normalize_vectors(points[tip_indices - 1] - tips)
        return EdgeSegments(
            starts,
            ends,
            np.arange(len(polylines)).repeat(point_counts - 1),
            compute_segment_rects(starts, ends),
            expand_rects(compute_segment_rects(tips, bases), 3),
        )

    def measure_covered_lengths(self, rects: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return, for each of `rects`, the total length in it and the most of any one polyline."""
        return self._sum_lengths(rects.shape[1], *self._clip_segments(rects))

    def measure_covered_fractions(self, rects: np.ndarray) -> np.ndarray:
        """Return, for each of `rects`, the largest fraction of one polyline that is in it."""
        indices, segment_indices, lengths = self._clip_segments(rects)
        edge_lengths = np.bincount(self.edge_indices, abs(self.ends - self.starts))
        fractions = lengths / np.maximum(edge_lengths[self.edge_indices[segment_indices]], 1e-12)
        return self._sum_lengths(rects.shape[1], indices, segment_indices, fractions)[1]

    def _clip_segments(self, rects: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the rectangle index, segment index and clipped length of each overlapping pair."""
        indices, segment_indices = find_overlapping_pairs(rects, self.rects)
        lengths = compute_clipped_lengths(
            self.starts[segment_indices], self.ends[segment_indices], rects.take(indices, axis=1)
        )
        return indices, segment_indices, lengths

    def measure_adjacent_lengths(
        self, starts: np.ndarray, ends: np.ndarray, distance: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Like `measure_covered_lengths`, for a strip of `distance` on each side of some lines."""
        indices, segment_indices = find_overlapping_pairs(
            expand_rects(compute_segment_rects(starts, ends), distance), self.rects
        )
        centers, rotations = (starts + ends) / 2, normalize_vectors(ends - starts).conj()
        strips = create_rects(np.zeros_like(centers), abs(ends - starts) / 2 + 1j * distance)
        lengths = compute_clipped_lengths(
            (self.starts[segment_indices] - centers[indices]) * rotations[indices],
            (self.ends[segment_indices] - centers[indices]) * rotations[indices],
            strips.take(indices, axis=1),
        )
        return self._sum_lengths(len(starts), indices, segment_indices, lengths)

    def _sum_lengths(
        self, count: int, indices: np.ndarray, segment_indices: np.ndarray, lengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Relies on the order of `find_overlapping_pairs`: a polyline's pairs are consecutive."""
        max_lengths = np.zeros(count)
        if len(indices):
            edge_indices = self.edge_indices[segment_indices]
            is_first = np.ones(len(indices), bool)
            is_first[1:] = (indices[1:] != indices[:-1]) | (edge_indices[1:] != edge_indices[:-1])
            np.maximum.at(
                max_lengths, indices[is_first], np.bincount(is_first.cumsum() - 1, lengths)
            )
        return np.bincount(indices, lengths, count), max_lengths


@dataclass(frozen=True, eq=False)
class Obstacles:
    """The geometry of a diagram, in scene coordinates."""

    solid_rects: np.ndarray  # nodes and annotations
    minor_rects: np.ndarray  # arrowheads and plate labels, which a tag or badge may have to cover
    segments: EdgeSegments


def to_rect_array(rects: Collection[Rect]) -> np.ndarray:
    """Return `rects` as an array."""
    return np.fromiter(chain.from_iterable(rects), float, 4 * len(rects)).reshape(-1, 4).T.copy()


def create_rects(centers: np.ndarray, half_sizes: np.ndarray) -> np.ndarray:
    """Return the rectangles around `centers`. Each of `half_sizes` is (width + height j) / 2."""
    low, high = centers - half_sizes, centers + half_sizes
    return np.array([low.real, low.imag, high.real, high.imag])


def compute_segment_rects(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the bounding rectangle of each segment."""
    xs, ys = (starts.real, ends.real), (starts.imag, ends.imag)
    return np.array([np.minimum(*xs), np.minimum(*ys), np.maximum(*xs), np.maximum(*ys)])


def expand_rects(rects: np.ndarray, margin: float) -> np.ndarray:
    """Return `rects` with `margin` added on every side."""
    expanded_rects: np.ndarray = rects + np.array([[-margin], [-margin], [margin], [margin]])
    return expanded_rects


def normalize_vectors(vectors: np.ndarray) -> np.ndarray:
    """Return the unit vector along each of `vectors`, or 0 for a zero vector."""
    unit_vectors: np.ndarray = vectors / np.maximum(abs(vectors), 1e-12)
    return unit_vectors


def are_overlapping(rects: np.ndarray | Rect, other_rects: np.ndarray | Rect) -> np.ndarray:
    """Return whether each of `rects` overlaps its counterpart, with broadcasting."""
    return np.asarray(
        (rects[0] < other_rects[2])
        & (rects[2] > other_rects[0])
        & (rects[1] < other_rects[3])
        & (rects[3] > other_rects[1])
    )


def find_overlapping_pairs(
    rects: np.ndarray, other_rects: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices in `rects` and in `other_rects` of each pair that overlaps.

    The pairs of one of `rects` are consecutive, in the order of `other_rects`. Large inputs are
    split at the median of `rects`, as in a k-d tree, so the cost is nearly linear.
    """
    count = rects.shape[1]
    if not (count and other_rects.shape[1]):
        return np.empty(0, int), np.empty(0, int)
    bounds = Rect(*rects[:2].min(axis=1).tolist(), *rects[2:].max(axis=1).tolist())
    nearby_indices = are_overlapping(other_rects, bounds).nonzero()[0]
    nearby_rects = other_rects.take(nearby_indices, axis=1)
    if count == 1 or count * len(nearby_indices) <= _MAX_DIRECT_PAIR_COUNT:
        pair_indices = np.flatnonzero(are_overlapping(rects[:, :, None], nearby_rects))
        indices, other_indices = np.divmod(pair_indices, max(1, len(nearby_indices)))
        return indices, nearby_indices[other_indices]
    order = rects[int(bounds.size[1] > bounds.size[0])].argsort()
    pairs = []
    for half in (order[: count // 2], order[count // 2 :]):
        indices, other_indices = find_overlapping_pairs(rects.take(half, axis=1), nearby_rects)
        pairs.append((half[indices], nearby_indices[other_indices]))
    return np.concatenate([pairs[0][0], pairs[1][0]]), np.concatenate([pairs[0][1], pairs[1][1]])


def count_overlaps(
    rects: np.ndarray, other_rects: np.ndarray, ignored_indices: np.ndarray | None = None
) -> np.ndarray:
    """Return how many of `other_rects` each of `rects` overlaps, but for its ignored index."""
    indices, other_indices = find_overlapping_pairs(rects, other_rects)
    if ignored_indices is not None:
        indices = indices[ignored_indices[indices] != other_indices]
    return np.bincount(indices, minlength=rects.shape[1])


def find_free_rects(rects: np.ndarray, other_rects: np.ndarray) -> np.ndarray:
    """Return whether each of `rects` overlaps none of `other_rects`.

    In a crowded diagram a sample of `other_rects` rules out most, at a fraction of the cost.
    """
    is_free = np.ones(rects.shape[1], bool)
    if (stride := other_rects.shape[1] // _SAMPLE_SIZE) > 3:
        sample_rects = other_rects[:, ::stride].copy()
        is_free = ~are_overlapping(rects[:, None], sample_rects[:, :, None]).any(axis=0)
    is_free[is_free] = count_overlaps(rects.compress(is_free, axis=1), other_rects) == 0
    return is_free


def compute_clipped_lengths(
    starts: np.ndarray | Point, ends: np.ndarray | Point, rects: np.ndarray | Rect
) -> np.ndarray:
    """Return the length of each segment inside its rectangle, by Liang-Barsky clipping."""
    vectors = ends - starts
    dx, dy = vectors.real + 1e-12, vectors.imag + 1e-12  # avoids division by zero
    left, right = (rects[0] - starts.real) / dx, (rects[2] - starts.real) / dx
    top, bottom = (rects[1] - starts.imag) / dy, (rects[3] - starts.imag) / dy
    entries = np.maximum(np.maximum(np.minimum(left, right), np.minimum(top, bottom)), 0)
    exits = np.minimum(np.minimum(np.maximum(left, right), np.maximum(top, bottom)), 1)
    lengths: np.ndarray = np.maximum(exits - entries, 0) * abs(vectors)
    return lengths
