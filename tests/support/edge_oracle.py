"""Distances from edges to nodes by dense sampling, independent of the router's geometry."""

import numpy as np

_SAMPLE_SPACING = 1.0


def sample_polyline(polyline):
    """Return points along `polyline`, at most `_SAMPLE_SPACING` apart."""
    lengths = np.concatenate([[0], np.abs(np.diff(polyline)).cumsum()])
    sample_lengths = np.linspace(0, lengths[-1], 2 + int(lengths[-1] / _SAMPLE_SPACING))
    return np.interp(sample_lengths, lengths, np.array(polyline))


def measure_clearance(polyline, outlines):
    """Return the least distance from `polyline` to any of `outlines`; not positive if they meet."""
    points = sample_polyline(polyline)
    low = complex(points.real.min(), points.imag.min())
    high = complex(points.real.max(), points.imag.max())
    clearance = 50.0
    for center, width, height, radius in outlines:
        offset, extent = center - (low + high) / 2, (high - low + complex(width, height)) / 2
        if max(abs(offset.real) - extent.real, abs(offset.imag) - extent.imag) < clearance:
            dx, dy = width / 2 - radius, height / 2 - radius
            nearest_xs = points.real.clip(center.real - dx, center.real + dx)
            nearest_ys = points.imag.clip(center.imag - dy, center.imag + dy)
            distances = np.hypot(points.real - nearest_xs, points.imag - nearest_ys)
            clearance = min(clearance, distances.min() - radius)
    return clearance


def find_obstructed_arcs(polyline_by_arc, outline_by_node, min_clearance=1.5):
    """Return the arcs that are within `min_clearance` of a node other than their two ends."""
    return [
        arc
        for arc, polyline in polyline_by_arc.items()
        if measure_clearance(
            polyline, [outline for node, outline in outline_by_node.items() if node not in arc]
        )
        < min_clearance
    ]
