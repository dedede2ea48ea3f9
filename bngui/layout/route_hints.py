"""Smooth curves for the arcs of a top-down layered layout.

Each arc gets the B-spline with the fewest control points, fitted to its channel, that is clear of
nodes and has no more crossings than the channel.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from bngui.layout.arc_channels import build_channels
from bngui.layout.coordinate_assignment import LayerExtent
from bngui.layout.geometry import compute_bezier_segments, compute_polyline_distance
from bngui.layout.layered_graph import LayeredGraph
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints

# Each candidate is a number of control points and a factor for their distance from the chord.
_CANDIDATES = ((0, 1.0), (1, 1.0), (1, 1.35), (2, 1.0), (2, 1.25), (3, 1.0), (5, 1.0), (8, 1.0))
_CORNER_RADIUS = 14.0
_MIN_CORNER_DEVIATION = 1.0
_SAMPLE_COUNT = 96
_CLEARANCE = 8.0
_MAX_OVERSHOOT = 100.0  # of a fitted curve beyond the sides of its channel
_OUTER_MARGIN = 16.0  # by which curves may widen the layout on each side
_SCANLINE_COUNT = 240
_MIN_ARC_DISTANCE = 3.0  # closer arcs look like one
_OVERLAP_LENGTH_PER_CROSSING = 120.0  # overlapping arcs of this length cost as much as a crossing
_COST_TOLERANCE = 0.6


def compute_route_hints(
    graph: LayeredGraph, extents: Sequence[LayerExtent]
) -> dict[Arc, ControlPoints]:
    """Return control points for the arcs whose straight line meets a node or adds a crossing."""
    if not graph.vertices_by_arc:
        return {}
    channels = [np.array(channel) for channel in build_channels(graph, extents)]
    nodes = list(graph.vertex_by_node.values())
    centers = np.array([complex(node.x, extents[node.layer].center) for node in nodes])
    node_layers = np.array([node.layer for node in nodes])
    half_sizes = np.array([node.size for node in nodes]) / 2 + _CLEARANCE
    channel_points = np.concatenate(channels)
    left = min(channel_points.real.min(), (centers.real - half_sizes[:, 0]).min()) - _OUTER_MARGIN
    right = max(channel_points.real.max(), (centers.real + half_sizes[:, 0]).max()) + _OUTER_MARGIN
    scanline_ys = np.linspace(extents[0].center, extents[-1].center, _SCANLINE_COUNT)
    scanline_spacing = scanline_ys[1] - scanline_ys[0]
    # The x of each arc on each scanline, or NaN.
    arc_xs = np.array([_intersect_scanlines(channel, scanline_ys) for channel in channels])
    hints = {}
    for index, (arc, path) in enumerate(graph.vertices_by_arc.items()):
        channel = channels[index]
        start, chord = channel[0], channel[-1] - channel[0]
        samples = (_resample_polyline(channel) - start) / chord
        min_x = max(left, channel.real.min() - _MAX_OVERSHOOT)
        max_x = min(right, channel.real.max() + _MAX_OVERSHOOT)
        is_obstacle = (
            (node_layers >= path[0].layer)
            & (node_layers <= path[-1].layer)
            & (centers.real + half_sizes[:, 0] > min_x)
            & (centers.real - half_sizes[:, 0] < max_x)
            & (centers != channel[0])
            & (centers != channel[-1])
        )
        obstacles = centers[is_obstacle], half_sizes[is_obstacle]
        rows = np.flatnonzero(~np.isnan(arc_xs[index]))
        channel_xs = arc_xs[index, rows]
        arc_xs[index] = np.nan
        other_xs = arc_xs[:, rows]
        max_cost = _compute_cost(channel_xs, other_xs, scanline_spacing) + _COST_TOLERANCE
        for point_count, deviation_factor in _CANDIDATES:
            control_points, curve = _fit_spline(samples, point_count, deviation_factor)
            curve = start + curve * chord
            is_in_range = min_x <= curve.real.min() and curve.real.max() <= max_x
            if is_in_range and _is_curve_clear(curve, *obstacles):
                xs = np.interp(scanline_ys[rows], curve.imag, curve.real)
                if _compute_cost(xs, other_xs, scanline_spacing) <= max_cost:
                    break
        else:
            control_points, xs = (_round_corners(channel) - start) / chord, channel_xs
        arc_xs[index, rows] = xs
        if len(control_points):
            hints[arc] = tuple(control_points.tolist())
    return hints


def _round_corners(polyline: np.ndarray) -> np.ndarray:
    """Return the control points of a B-spline that leaves `polyline` only near its corners."""
    corners = [polyline[0]]
    for point, next_point in pairwise(polyline[1:]):
        if compute_polyline_distance([corners[-1], next_point], point) > _MIN_CORNER_DEVIATION:
            corners.append(point)
    starts, ends = np.array(corners), np.array([*corners[1:], polyline[-1]])
    steps = (ends - starts) * np.minimum(0.25, _CORNER_RADIUS / np.abs(ends - starts))
    return np.column_stack([starts + steps, ends - steps]).ravel()[1:-1]


def _resample_polyline(polyline: np.ndarray) -> np.ndarray:
    lengths = np.concatenate([[0], np.abs(np.diff(polyline)).cumsum()])
    return np.asarray(np.interp(np.linspace(0, lengths[-1], _SAMPLE_COUNT), lengths, polyline))


def _intersect_scanlines(polyline: np.ndarray, ys: np.ndarray) -> np.ndarray:
    return np.asarray(np.interp(ys, polyline.imag, polyline.real, left=np.nan, right=np.nan))


def _fit_spline(
    samples: np.ndarray, point_count: int, deviation_factor: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the control points and the curve of a least-squares fit to `samples`, from 0 to 1."""
    basis, pseudoinverse, end_weights = _build_spline_basis(point_count)
    control_points = pseudoinverse @ (samples - end_weights)
    control_points.imag *= deviation_factor
    return control_points, basis @ control_points + end_weights


@cache
def _build_spline_basis(point_count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the control points' weights at each sample, their pseudoinverse, and the end's."""
    parameters = np.linspace(0, 1, _SAMPLE_COUNT)
    if not point_count:
        return np.empty((_SAMPLE_COUNT, 0)), np.empty((0, _SAMPLE_COUNT)), parameters
    indices = np.minimum((parameters * point_count).astype(int), point_count - 1)
    t = parameters * point_count - indices

    def evaluate_spline(control_points: np.ndarray) -> np.ndarray:
        segments = np.array(compute_bezier_segments(0, 1, tuple(control_points)))
        start, control, end = segments[indices].T
        return np.asarray((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end)

    end_weights = evaluate_spline(np.zeros(point_count))
    basis = np.array([evaluate_spline(row) - end_weights for row in np.eye(point_count)]).T
    return basis, np.linalg.pinv(basis), end_weights


def _is_curve_clear(curve: np.ndarray, centers: np.ndarray, half_sizes: np.ndarray) -> bool:
    offsets = curve[:, None] - centers
    is_inside = (np.abs(offsets.real) < half_sizes[:, 0]) & (
        np.abs(offsets.imag) < half_sizes[:, 1]
    )
    return not is_inside.any()


def _compute_cost(xs: np.ndarray, other_xs: np.ndarray, scanline_spacing: float) -> float:
    """Return the number of crossings of an arc with the others, plus a cost for overlaps."""
    offsets = other_xs - xs
    crossing_count = np.count_nonzero(offsets[:, 1:] * offsets[:, :-1] < 0)
    overlap_length = np.count_nonzero(np.abs(offsets) < _MIN_ARC_DISTANCE) * scanline_spacing
    return float(crossing_count + overlap_length / _OVERLAP_LENGTH_PER_CROSSING)
