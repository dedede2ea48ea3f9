"""The TikZ path of an edge, from the border of one named node to that of another."""

import cmath
import math
from collections.abc import Iterator

from bngui.export.tikz.context import SCENE_UNITS_PER_CM, TikzContext
from bngui.layout.geometry import (
    ARROWHEAD_LENGTH,
    NODE_RADIUS,
    NodeOutline,
    compute_bezier_segments,
)
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints, Point

type _Segment = tuple[Point, Point, Point]

_MAX_BEND_LENGTH_CM = 25.0  # TikZ's arithmetic overflows on a much longer `to[bend]` path.
_BISECTION_COUNT = 14


def format_edge_path(context: TikzContext, arc: Arc, control_points: ControlPoints) -> str:
    """Return the path of `arc`, including its two nodes."""
    source, target = (outline for outline in map(context.shapes.get_outline, arc) if outline)
    source_name, target_name = (context.tikz_names[node_id] for node_id in arc)
    if _is_simple_bend(source, target, control_points):
        angle = math.degrees(math.atan(2 * control_points[0].imag))
        bend = f"bend {'right' if angle > 0 else 'left'}={abs(angle):.0f}"
        return f"({source_name}) to[{bend}] ({target_name})"
    # TikZ does not clip a curve at its nodes, so the parts inside them are left out.
    segments = compute_bezier_segments(source.center, target.center, control_points)
    segments = _reverse_spline(
        _clip_spline(_reverse_spline(_clip_spline(segments, source)), target)
    )
    if not segments:
        return f"({source_name}) -- ({target_name})"
    start_anchor = _format_anchor(source_name, segments[0][0] - source.center)
    end_anchor = _format_anchor(target_name, segments[-1][2] - target.center)
    # A TikZ node's size differs slightly from its outline's, which could reverse a short segment.
    for index in (0, -1):
        if len(segments) > 1 and abs(segments[index][2] - segments[index][0]) < ARROWHEAD_LENGTH:
            del segments[index]
    *parts, _ = _iter_curve_parts(context, segments)
    return " ".join([start_anchor, *parts, end_anchor])


def _is_simple_bend(
    source: NodeOutline, target: NodeOutline, control_points: ControlPoints
) -> bool:
    """Return whether `to[bend]` is close to the curve; between large nodes it is much higher."""
    return (
        len(control_points) == 1
        and abs(control_points[0].real - 0.5) < 0.05
        and abs(control_points[0].imag) <= 0.55
        and max(source.width, source.height, target.width, target.height) <= 2 * NODE_RADIUS
        and 0 < abs(target.center - source.center) < _MAX_BEND_LENGTH_CM * SCENE_UNITS_PER_CM
    )


def _clip_spline(segments: list[_Segment], outline: NodeOutline) -> list[_Segment]:
    """Return `segments`, which start inside `outline`, from where they leave it."""
    for index, (start, control, end) in enumerate(segments):
        if outline.compute_signed_distance(end) <= 0:
            continue
        low, high = 0.0, 1.0
        for _ in range(_BISECTION_COUNT):
            t = (low + high) / 2
            new_control = control + (end - control) * t
            new_start = (start + (control - start) * t) * (1 - t) + new_control * t
            low, high = (low, t) if outline.compute_signed_distance(new_start) > 0 else (t, high)
        return [(new_start, new_control, end), *segments[index + 1 :]]
    return []


def _reverse_spline(segments: list[_Segment]) -> list[_Segment]:
    return [(end, control, start) for start, control, end in reversed(segments)]


def _iter_curve_parts(context: TikzContext, segments: list[_Segment]) -> Iterator[str]:
    for start, control, end in segments:
        first, second = (context.format_point((knot + 2 * control) / 3) for knot in (start, end))
        yield f".. controls {first} and {second} .."
        yield context.format_point(end)


def _format_anchor(name: str, direction: Point) -> str:
    return f"({name}.{round(-math.degrees(cmath.phase(direction))) % 360})"
