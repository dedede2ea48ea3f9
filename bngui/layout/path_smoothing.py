"""Conversion of a polyline between obstacles into a quadratic B-spline that also avoids them."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from bngui.layout.geometry import normalize_vector
from bngui.layout.obstacles import Obstacle, ObstacleSet
from bngui.model.diagram import Point

_CONTROL_SPACINGS = (110.0, 55.0, 28.0)
_SAMPLE_SPACING = 12.0
_MIN_SAMPLES_PER_SEGMENT = 6
# Larger matrix products would start BLAS threads, which cost more than the products.
_MAX_CONTROL_COUNT = 28
_MAX_SAMPLE_COUNT = 224
_ITERATION_COUNT = 5
_BENDING_WEIGHT = 12.0
_CONTACT_WEIGHT = 40.0
_CORNER_SPANS = (16.0, 8.0, 4.0, 1.0)
_OBSTACLE_RADIUS = 45.0  # a spline rarely moves further from its path


def iter_splines(
    obstacles: ObstacleSet, path: list[Point], clearance: float
) -> Iterator[list[Point]]:
    """Yield the control points of splines that follow `path` more and more closely.

    The points are in scene coordinates. Each spline aims for `clearance` from `obstacles`, and the
    caller verifies it. The last one is practically `path`.
    """
    nearby = dict.fromkeys(
        obstacle
        for start, end in pairwise(path)
        for obstacle in obstacles.filter_near_segment(start, end, _OBSTACLE_RADIUS)
    )
    length = sum(abs(b - a) for a, b in pairwise(path))
    control_counts = {
        max(2, min(_MAX_CONTROL_COUNT, math.ceil(length / spacing)))
        for spacing in _CONTROL_SPACINGS
    }
    control_counts.add(min(len(path) + 1, *control_counts))
    for control_count in sorted(control_counts):
        obstacles.budget.charge_cost(5000 + 200 * len(nearby))
        yield _relax_spline(path, list(nearby), control_count, clearance)
    for span in _CORNER_SPANS:
        yield _round_corners(path, span)


def _relax_spline(
    path: list[Point], obstacles: list[Obstacle], control_count: int, clearance: float
) -> list[Point]:
    """Return the control points of a spline near `path` that bends little and avoids `obstacles`.

    Each iteration is a weighted least-squares fit to the previous samples, of which those within
    `clearance` of an obstacle are moved away from it and given more weight.
    """
    centers = np.array([[obstacle.x, obstacle.y] for obstacle in obstacles]).T[:, :, None]
    radii = np.array([[obstacle.outline.corner_radius] for obstacle in obstacles])
    half_sizes = np.array([[obstacle.half_width, obstacle.half_height] for obstacle in obstacles])
    inner_half_sizes = (half_sizes - radii).T[:, :, None]
    path_lengths = [0.0, *accumulate(abs(b - a) for a, b in pairwise(path))]
    sample_count = min(_MAX_SAMPLE_COUNT, int(path_lengths[-1] / _SAMPLE_SPACING))
    basis, bending = _build_spline_matrices(
        control_count, max(_MIN_SAMPLES_PER_SEGMENT, sample_count // control_count)
    )
    sample_lengths = (np.arange(len(basis)) + 0.5) * (path_lengths[-1] / len(basis))
    points = np.interp(sample_lengths, path_lengths, np.array(path))
    samples = np.array([points.real, points.imag])
    controls = np.zeros((control_count + 2, 2))
    controls[0], controls[-1] = (path[0].real, path[0].imag), (path[-1].real, path[-1].imag)
    for _ in range(_ITERATION_COUNT):
        offsets = samples[:, None] - centers  # axis, obstacle, sample
        gaps = np.abs(offsets) - inner_half_sizes
        outer_gaps = np.maximum(gaps, 0)
        distances = np.hypot(*outer_gaps)
        depths = np.maximum(radii + clearance - distances, 0)
        weights = depths * (_CONTACT_WEIGHT / clearance)
        pushes = np.copysign(outer_gaps, offsets) * (depths * weights / (distances + 1e-9))
        total_weights = 1 + weights.sum(axis=0)
        matrix = (basis.T * total_weights) @ basis + bending
        targets = basis.T @ (samples * total_weights + pushes.sum(axis=1)).T
        controls[1:-1] += np.linalg.solve(matrix[1:-1, 1:-1], (targets - matrix @ controls)[1:-1])
        samples = (basis @ controls).T
    return [complex(x, y) for x, y in controls[1:-1].tolist()]


@cache
def _build_spline_matrices(
    control_count: int, segment_sample_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the map from a spline's ends and control points to samples, and its bending energy."""
    points = np.eye(control_count + 2)
    controls = points[1:-1]
    knots = np.vstack([points[0], (controls[:-1] + controls[1:]) / 2, points[-1]])
    t = ((np.arange(segment_sample_count) + 0.5) / segment_sample_count)[:, None, None]
    basis = (1 - t) ** 2 * knots[:-1] + 2 * t * (1 - t) * controls + t**2 * knots[1:]
    curvatures = knots[:-1] - 2 * controls + knots[1:]
    return np.vstack(list(basis.swapaxes(0, 1))), _BENDING_WEIGHT * curvatures.T @ curvatures


def _round_corners(path: list[Point], span: float) -> list[Point]:
    """Return the control points of `path` with each corner rounded over `span` on either side."""
    points = []
    for start, end in pairwise(path):
        # Knots are midway between control points, so a collinear control point ends the rounding.
        step = normalize_vector(end - start) * min(2 * span, abs(end - start) / 3)
        points += [start + step, end - step, end]
    return points[1:-2]
