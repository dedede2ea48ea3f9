"""The channel of each arc in a top-down layered layout.

A channel is a polyline from center to center that meets no other node, and that has only the
crossings that the order of the layers implies. It changes direction only at layer borders.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from bngui.layout.coordinate_assignment import LayerExtent
from bngui.layout.layer_balancing import DUMMY_WIDTH
from bngui.layout.layered_graph import LayeredGraph, Vertex
from bngui.model.diagram import Point

_NODE_DISTANCE = 24.0  # that a channel keeps from a node where there is room
_TIGHTENING_SWEEP_COUNT = 10
_OVER_RELAXATION = 1.7
_MAX_PORT_OFFSET = 0.6  # from the center of a node, as a fraction of its width


def build_channels(graph: LayeredGraph, extents: Sequence[LayerExtent]) -> list[list[Point]]:
    """Return the channel of each arc, in the order of `graph.vertices_by_arc`."""
    exit_ys = [upper.bottom + (lower.top - upper.bottom) / 6 for upper, lower in pairwise(extents)]
    entry_ys = [0.0]
    entry_ys += [lower.top - (lower.top - upper.bottom) / 6 for upper, lower in pairwise(extents)]
    entry_xs, exit_xs = _tighten_channels(graph, extents, entry_ys, exit_ys)
    channels = []
    for path in graph.vertices_by_arc.values():
        points = [complex(path[0].x, extents[path[0].layer].center)]
        for upper, lower in pairwise(path):
            upper_y, lower_y = extents[upper.layer].center, extents[lower.layer].center
            slope = (entry_xs[lower] - exit_xs[upper]) / (lower_y - upper_y)
            exit_y, entry_y = exit_ys[upper.layer], entry_ys[lower.layer]
            exit_x = exit_xs[upper] + _compute_port_offset(upper, slope * (exit_y - upper_y))
            entry_x = entry_xs[lower] + _compute_port_offset(lower, slope * (entry_y - lower_y))
            points += [complex(exit_x, exit_y), complex(entry_x, entry_y)]
        channels.append([*points, complex(path[-1].x, extents[path[-1].layer].center)])
    return channels


def _compute_port_offset(vertex: Vertex, offset: float) -> float:
    """Compress the `offset` of a straight line to the width of a node, preserving the order."""
    if vertex.size is None:
        return 0.0
    return offset / math.hypot(1, offset / (vertex.size[0] * _MAX_PORT_OFFSET))


def _tighten_channels(
    graph: LayeredGraph,
    extents: Sequence[LayerExtent],
    entry_ys: Sequence[float],
    exit_ys: Sequence[float],
) -> tuple[dict[Vertex, float], dict[Vertex, float]]:
    """Return the x at which each vertex's arcs enter its layer, and that at which they leave it.

    Each point of a long arc moves toward the line between the two adjacent points of the arc, as
    far as its neighbors in the layer allow.
    """
    entry_xs = {vertex: vertex.x for layer in graph.layers for vertex in layer}
    exit_xs = dict(entry_xs)
    left_limits, right_limits = {}, {}
    for layer in graph.layers:
        for left, right in pairwise(layer):
            half_width = (left.size or right.size or (0, 0))[0] / 2
            distance = half_width + _NODE_DISTANCE if half_width else DUMMY_WIDTH
            distance = min(distance, right.x - left.x)
            left_limits[right], right_limits[left] = (left, distance), (right, distance)

    def move_point(xs: dict[Vertex, float], dummy: Vertex, preferred_x: float) -> None:
        x = xs[dummy] + (preferred_x - xs[dummy]) * _OVER_RELAXATION
        if limit := left_limits.get(dummy):
            x = max(x, xs[limit[0]] + limit[1])
        if limit := right_limits.get(dummy):
            x = min(x, xs[limit[0]] - limit[1])
        xs[dummy] = x

    steps = []
    for dummy in (vertex for vertex in entry_xs if vertex.size is None):
        (upper,), (lower,) = dummy.upper_neighbors, dummy.lower_neighbors
        upper_y = extents[upper.layer].center if upper.size else exit_ys[upper.layer]
        lower_y = extents[lower.layer].center if lower.size else entry_ys[lower.layer]
        entry_y, exit_y = entry_ys[dummy.layer], exit_ys[dummy.layer]
        entry_fraction = (entry_y - upper_y) / (exit_y - upper_y)
        exit_fraction = (exit_y - entry_y) / (lower_y - entry_y)
        steps.append((dummy, upper, lower, entry_fraction, exit_fraction))
    for _ in range(_TIGHTENING_SWEEP_COUNT):
        for dummy, upper, lower, entry_fraction, exit_fraction in steps:
            x = exit_xs[upper]
            move_point(entry_xs, dummy, x + (exit_xs[dummy] - x) * entry_fraction)
            x = entry_xs[dummy]
            move_point(exit_xs, dummy, x + (entry_xs[lower] - x) * exit_fraction)
    return entry_xs, exit_xs
