"""Layout by Graphviz `dot`, the peer of the automatic layout."""

import json
import subprocess

import numpy as np

from tests.support.layout_metrics import compute_drawing_size

_POINTS_PER_INCH = 72


def run_dot(dag, sizes, rank_direction):
    """Return the size of the drawing and its edge polylines, with `dot`'s default spacing."""
    lines = [f'digraph {{ rankdir={rank_direction}; node [shape=box, fixedsize=true, label=""]']
    for node_id, size in sizes.items():
        width, height = (length / _POINTS_PER_INCH for length in size)
        lines.append(f"{node_id} [width={width:.4f}, height={height:.4f}]")
    lines += [f"{parent_id} -> {child_id}" for parent_id, child_id in dag.arcs]
    process = subprocess.run(
        ["dot", "-Tjson0"],
        input="\n".join([*lines, "}"]),
        capture_output=True,
        text=True,
        check=True,
    )
    graph = json.loads(process.stdout)
    positions = {int(node["name"]): _parse_point(node["pos"]) for node in graph["objects"]}
    polylines = [_sample_spline(edge["pos"]) for edge in graph["edges"]]
    return compute_drawing_size(positions, sizes, polylines), polylines


def _parse_point(text):
    return complex(*map(float, text.removeprefix("e,").split(",")))


def _sample_spline(text):
    """Return a polyline for an arrow tip followed by the points of a cubic Bézier spline."""
    tip, *points = map(_parse_point, text.split())
    t = np.linspace(0, 1, 8, endpoint=False)
    basis = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]).T
    segments = [basis @ points[index : index + 4] for index in range(0, len(points) - 1, 3)]
    return [*np.concatenate(segments).tolist(), points[-1], tip]
