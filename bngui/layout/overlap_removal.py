"""Overlap removal that keeps the shape of a diagram, by widening bands of it.

Each axis gets a monotone, piecewise linear map. So aligned nodes stay aligned, the order of the
nodes along both axes is preserved, no distance shrinks, and the map can be inverted.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bngui.layout.geometry import Size
from bngui.model.diagram import Diagram, Point

_MAX_SWEEP_DISTANCE = 2000  # in nodes, along the longer axis
_MAX_PAIRS_PER_NODE = 50


class BandMap(NamedTuple):
    """A displacement along each axis, interpolated linearly between sorted coordinates."""

    xs: np.ndarray
    x_shifts: np.ndarray
    ys: np.ndarray
    y_shifts: np.ndarray

    @staticmethod
    def from_point_pairs(sources: Collection[Point], targets: Collection[Point]) -> BandMap | None:
        """Return the map from `sources` to `targets`, or None if their orders differ."""
        source_array, target_array = np.array(list(sources)), np.array(list(targets))
        arrays = []
        for get_coordinate in (np.real, np.imag):
            old, new = get_coordinate(source_array), get_coordinate(target_array)
            order = np.lexsort((new, old))
            if (np.diff(new[order]) < 0).any():
                return None
            arrays += [old[order], (new - old)[order]]
        return BandMap(*arrays)

    def map_diagram(self, diagram: Diagram) -> Diagram:
        """Return `diagram` with its nodes and text boxes at their images, rounded to 0.1."""
        return replace(
            diagram,
            positions=self._map_points(diagram.positions),
            annotations=diagram.annotations.map_positions(lambda p: self._map_points({0: p})[0]),
        )

    def _map_points(self, positions: Mapping[int, Point]) -> dict[int, Point]:
        points = np.array(list(positions.values()), dtype=complex)
        x_shifts = np.interp(points.real, self.xs, self.x_shifts)
        y_shifts = np.interp(points.imag, self.ys, self.y_shifts)
        images = (points + x_shifts + 1j * y_shifts).round(1)
        return dict(zip(positions, images.tolist(), strict=True))


class CrowdedPairs(NamedTuple):
    """Pairs of nodes that are too close. A distance has horizontal and vertical components."""

    node_ids: np.ndarray  # of shape (2, pair count)
    points: np.ndarray  # of the same shape
    min_distances: np.ndarray

    def compute_distance_ratios(self) -> np.ndarray:
        """Return the fraction of its minimum distance that each pair has, on its better axis."""
        offsets = self.points[0] - self.points[1]
        return np.asarray(
            np.maximum(
                np.abs(offsets.real) / self.min_distances.real,
                np.abs(offsets.imag) / self.min_distances.imag,
            )
        )


def find_crowded_pairs(
    positions: Mapping[int, Point], sizes: Mapping[int, Size], margin: Point
) -> CrowdedPairs:
    """Return the pairs of nodes whose gap is below `margin` on both axes."""
    points = np.array(list(positions.values()), dtype=complex)
    half_sizes = (np.array([complex(*sizes[node_id]) for node_id in positions]) + margin) / 2
    get_coordinate = np.real if np.ptp(points.real) >= np.ptp(points.imag) else np.imag
    order = get_coordinate(points).argsort(kind="stable")
    points, half_sizes = points[order], half_sizes[order]
    max_length = 2 * get_coordinate(half_sizes).max()
    chunks = [np.empty((2, 0), dtype=np.intp)]
    pair_count = 0
    for shift in range(1, min(len(points), _MAX_SWEEP_DISTANCE)):
        offsets = points[shift:] - points[:-shift]
        if get_coordinate(offsets).min() > max_length:
            break
        limits = half_sizes[shift:] + half_sizes[:-shift]
        (indices,) = np.nonzero(
            (np.abs(offsets.real) < limits.real) & (np.abs(offsets.imag) < limits.imag)
        )
        chunks.append(np.array([indices, indices + shift]))
        if (pair_count := pair_count + len(indices)) > _MAX_PAIRS_PER_NODE * len(points):
            break
    pairs = np.hstack(chunks)
    node_ids = np.array(list(positions))[order]
    return CrowdedPairs(node_ids[pairs], points[pairs], half_sizes[pairs].sum(axis=0))


def compute_separating_map(
    positions: Mapping[int, Point],
    sizes: Mapping[int, Size],
    margin: Point,
    node_ids: Collection[int] | None = None,
) -> BandMap | None:
    """Return a map that leaves `margin` around `node_ids` or all nodes, or None if there is room.

    The closest pair comes first. The band between its nodes is widened on the axis that needs the
    smaller factor. Nodes at the same position stay there.
    """
    if len(positions) < 2:
        return None
    pairs = find_crowded_pairs(positions, sizes, margin)
    ratios = pairs.compute_distance_ratios()
    is_relevant = ratios > 0
    if node_ids is not None:
        is_relevant &= np.isin(pairs.node_ids, list(node_ids)).any(axis=0)
    if not is_relevant.any():
        return None
    order = np.flatnonzero(is_relevant)[ratios[is_relevant].argsort(kind="stable")]
    points, min_distances = pairs.points[:, order], pairs.min_distances[order]
    xs, x_gaps, x_constraints = _list_constraints(points.real, min_distances.real)
    ys, y_gaps, y_constraints = _list_constraints(points.imag, min_distances.imag)
    for (left, right, min_width), (top, bottom, min_height) in zip(
        x_constraints, y_constraints, strict=True
    ):
        if (y_ratio := math.fsum(y_gaps[top:bottom]) / min_height) >= 1:
            continue
        if (x_ratio := math.fsum(x_gaps[left:right]) / min_width) >= 1:
            continue
        if x_ratio > y_ratio:
            x_gaps[left:right] = [gap / x_ratio for gap in x_gaps[left:right]]
        else:
            y_gaps[top:bottom] = [gap / y_ratio for gap in y_gaps[top:bottom]]
    return BandMap(xs, _compute_shifts(xs, x_gaps), ys, _compute_shifts(ys, y_gaps))


def _list_constraints(
    coordinates: np.ndarray, min_distances: np.ndarray
) -> tuple[np.ndarray, list[float], list[tuple[int, int, float]]]:
    """Return the distinct coordinates, their gaps, and each pair's index range and distance."""
    knots = np.unique(coordinates)
    starts, ends = np.sort(knots.searchsorted(coordinates), axis=0).tolist()
    return (
        knots,
        np.diff(knots).tolist(),
        list(zip(starts, ends, min_distances.tolist(), strict=True)),
    )


def _compute_shifts(knots: np.ndarray, gaps: list[float]) -> np.ndarray:
    """Return the displacements that give `knots` their new `gaps` around the same center."""
    shifts = np.cumsum([knots[0], *gaps]) - knots
    return np.asarray(shifts - round(shifts[-1] / 2))
