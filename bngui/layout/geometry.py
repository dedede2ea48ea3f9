"""The geometry of nodes and edges. A point is a complex number, with y increasing downward."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from bngui.model.diagram import ControlPoints, Point

type Size = tuple[float, float]

NODE_RADIUS = 30.0
GRID_SPACING = 10.0
ARROWHEAD_LENGTH = 14.0
_ARROWHEAD_HALF_WIDTH = 5.4
_CURVE_TOLERANCE = 0.08  # the maximum distance between a curve and its polyline
_MIN_CURVE_STEPS = 4
_MAX_CURVE_STEPS = 48
_MIN_DRAG_RADIUS = 60.0


class Rect(NamedTuple):
    """An axis-aligned rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def from_points(points: Iterable[Point]) -> Rect:
        """Return the bounding rectangle of `points`."""
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))

    @staticmethod
    def from_rects(rects: Iterable[Rect]) -> Rect:
        """Return the bounding rectangle of `rects`."""
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return Rect(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def center(self) -> Point:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top

    def expand_by(self, margin: float) -> Rect:
        """Return the rectangle with `margin` added on every side."""
        return Rect(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def translate_by(self, offset: Point) -> Rect:
        """Return the rectangle translated by `offset`."""
        dx, dy = offset.real, offset.imag
        return Rect(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def scale_by(self, factor: float) -> Rect:
        """Return the rectangle scaled by `factor` about the origin."""
        return Rect(
            self.left * factor, self.top * factor, self.right * factor, self.bottom * factor
        )

    def contains_rect(self, other: Rect) -> bool:
        """Return whether `other` lies entirely within this rectangle."""
        return Rect.from_rects([self, other]) == self

    def intersects_rect(self, other: Rect) -> bool:
        """Return whether the rectangles overlap or touch."""
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )


class NodeOutline(NamedTuple):
    """A rounded rectangle, which is a circle if `width` equals `height`."""

    center: Point
    width: float
    height: float
    corner_radius: float

    @staticmethod
    def from_center(center: Point, size: Size) -> NodeOutline:
        """Return the outline of a node of `size` at `center`."""
        width, height = size
        return NodeOutline(
            center, width, height, height / 2 if width == height else min(height / 2, 26)
        )

    @property
    def bounding_rect(self) -> Rect:
        x, y, dx, dy = self.center.real, self.center.imag, self.width / 2, self.height / 2
        return Rect(x - dx, y - dy, x + dx, y + dy)

    def compute_signed_distance(self, point: Point) -> float:
        """Return the distance from the boundary to `point`, which is negative inside."""
        offset = point - self.center
        x = abs(offset.real) - self.width / 2 + self.corner_radius
        y = abs(offset.imag) - self.height / 2 + self.corner_radius
        return math.hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - self.corner_radius

    def find_boundary_point(self, target: Point) -> Point:
        """Return the point where the ray from the center through `target` crosses the boundary."""
        center, width, height, radius = self
        direction = normalize_vector(target - center)
        dx, dy = abs(direction.real), abs(direction.imag)
        distance = width / 2 / dx if dx * height > dy * width else height / 2 / dy
        x, y = width / 2 - radius, height / 2 - radius
        if dx * distance >= x and dy * distance >= y:  # the ray crosses a rounded corner
            projection = dx * x + dy * y
            distance = projection + math.sqrt(
                max(0.0, radius * radius - x * x - y * y + projection * projection)
            )
        return center + direction * distance


def normalize_vector(vector: Point) -> Point:
    """Return the unit vector along `vector`, or the downward one if `vector` is zero."""
    return vector / abs(vector) if vector else 1j


def snap_to_grid(point: Point) -> Point:
    """Return the grid point nearest to `point`."""
    return (
        complex(round(point.real / GRID_SPACING), round(point.imag / GRID_SPACING)) * GRID_SPACING
    )


def find_next_node_in_direction(
    positions: Mapping[int, Point], start: Point, direction: Point
) -> int | None:
    """Return the node nearest to `start` in `direction`, for arrow-key navigation."""
    offsets = {node_id: (point - start) / direction for node_id, point in positions.items()}
    costs = {
        node_id: offset.real + 2 * abs(offset.imag)
        for node_id, offset in offsets.items()
        if offset.real > 1
    }
    return min(costs, key=costs.__getitem__, default=None)


def resolve_overlaps_1d(
    preferred_centers: Sequence[float], lengths: Sequence[float], weights: Sequence[float] = ()
) -> list[float]:
    """Return centers for intervals of `lengths` that keep their order and do not overlap.

    The pool-adjacent-violators algorithm minimizes the weighted squared distance from
    `preferred_centers`.
    """
    offsets = []
    total_length = 0.0
    # Each pool is the (shift, weight, count) of a run of adjacent intervals that touch.
    pools: list[tuple[float, float, int]] = []
    for preferred_center, length, weight in zip(
        preferred_centers, lengths, weights or [1.0] * len(preferred_centers), strict=True
    ):
        offsets.append(total_length + length / 2)
        total_length += length
        shift = preferred_center - offsets[-1]
        count = 1
        while pools and pools[-1][0] > shift:
            pool_shift, pool_weight, pool_count = pools.pop()
            shift = (shift * weight + pool_shift * pool_weight) / (weight + pool_weight)
            weight = weight + pool_weight
            count = count + pool_count
        pools.append((shift, weight, count))
    shifts = (shift for shift, _, count in pools for _ in range(count))
    return [offset + shift for offset, shift in zip(offsets, shifts, strict=True)]


def compute_bezier_segments(
    start: Point, end: Point, control_points: ControlPoints
) -> list[tuple[Point, Point, Point]]:
    """Return the quadratic B-spline from `start` to `end` as (start, control, end) segments."""
    controls = [start + (end - start) * point for point in control_points]
    knots = [start, *((a + b) / 2 for a, b in pairwise(controls)), end]
    return list(zip(knots, controls, knots[1:], strict=False))


def sample_curve(start: Point, end: Point, control_points: ControlPoints) -> list[Point]:
    """Return a polyline that approximates the quadratic B-spline from `start` to `end`."""
    if not control_points:
        return [start, end]
    points = []
    for a, control, b in compute_bezier_segments(start, end, control_points):
        linear, quadratic = 2 * (control - a), a - 2 * control + b
        step_count = math.ceil(math.sqrt(abs(quadratic) / (4 * _CURVE_TOLERANCE)))
        step_count = min(_MAX_CURVE_STEPS, max(_MIN_CURVE_STEPS, step_count))
        linear, quadratic = linear / step_count, quadratic / step_count**2
        points += [a + (linear + quadratic * step) * step for step in range(step_count)]
    return [*points, end]


def compute_edge_polyline(
    source: NodeOutline, target: NodeOutline, control_points: ControlPoints
) -> list[Point]:
    """Return the polyline of an edge from the boundary of `source` to that of `target`.

    The last segment of a curve is long enough to hold the arrowhead.
    """
    if control_points:
        points = _clip_start(sample_curve(source.center, target.center, control_points), source)
        if reversed_points := _clip_start(points[::-1], target):
            tip = reversed_points[0]
            diameter = 2 * (ARROWHEAD_LENGTH + 1)
            shaft = _clip_start(reversed_points, NodeOutline(tip, diameter, diameter, diameter / 2))
            return [*(shaft[::-1] or points[:1]), tip]
    return [source.find_boundary_point(target.center), target.find_boundary_point(source.center)]


def _clip_start(polyline: list[Point], outline: NodeOutline) -> list[Point]:
    """Return `polyline` from where it first leaves `outline`; empty if it never does."""
    inside, inside_distance = 0j, 0.0
    for index, outside in enumerate(polyline):
        outside_distance = outline.compute_signed_distance(outside)
        if outside_distance <= 0:
            inside, inside_distance = outside, outside_distance
            continue
        if index == 0:
            return polyline
        for _ in range(8):  # regula falsi; the distance is convex, so `inside` stays inside
            inside += (outside - inside) * inside_distance / (inside_distance - outside_distance)
            inside_distance = outline.compute_signed_distance(inside)
            if inside_distance > -_CURVE_TOLERANCE:
                break
        return [outline.find_boundary_point(inside), *polyline[index:]]
    return []


def compute_arrowhead(
    polyline: Sequence[Point], scale: float = 1.0
) -> tuple[Point, Point, Point, Point]:
    """Return the tip, the two base corners, and the point at which the shaft ends."""
    direction = normalize_vector(polyline[-1] - polyline[-2])
    tip = polyline[-1] - direction
    base = tip - direction * ARROWHEAD_LENGTH * scale
    half_base = direction * 1j * _ARROWHEAD_HALF_WIDTH * scale
    return tip, base + half_base, base - half_base, base + direction


def compute_polyline_distance(polyline: Sequence[Point], point: Point) -> float:
    """Return the shortest distance from `point` to `polyline`."""

    def compute_segment_distance(start: Point, end: Point) -> float:
        fraction = ((point - start) / (end - start)).real if start != end else 0.0
        return abs(point - start - (end - start) * min(1.0, max(0.0, fraction)))

    return min(compute_segment_distance(a, b) for a, b in pairwise(polyline))


def drag_control_points(
    control_points: ControlPoints, start: Point, end: Point, grab_point: Point, drop_point: Point
) -> ControlPoints:
    """Return `control_points` after the curve is dragged from `grab_point` to `drop_point`."""
    if start == end:
        return control_points
    if len(control_points) > 1 or any(point.real != 0.5 for point in control_points):
        return _deform_spline(control_points, start, end, grab_point, drop_point - grab_point)
    drop_point = (drop_point - start) / (end - start)
    # Fit a symmetric parabola through `drop_point`; snap it to a straight line if it is shallow.
    fraction = min(0.8, max(0.2, drop_point.real))
    height = drop_point.imag / (2 * fraction * (1 - fraction))
    return (complex(0.5, height),) if abs(height * (end - start)) > 2 * GRID_SPACING else ()


def _deform_spline(
    control_points: ControlPoints, start: Point, end: Point, grab_point: Point, offset: Point
) -> ControlPoints:
    """Return control points that move the curve's point nearest to `grab_point` by `offset`.

    The displacement has a Gaussian falloff that widens with `offset`, so a short drag is local and
    a long one makes no spike. A curve that becomes shallow snaps to a straight line.
    """
    chord = end - start
    segments = compute_bezier_segments(start, end, control_points)
    step_count = 16 + 512 // len(segments)
    index, t = min(
        product(range(len(segments)), [step / step_count for step in range(step_count + 1)]),
        key=lambda pair: abs(_evaluate_bezier(segments[pair[0]], pair[1]) - grab_point),
    )
    distances = [abs(start + chord * point - grab_point) for point in control_points]
    radius = max(_MIN_DRAG_RADIUS, 1.5 * abs(offset), distances[index])
    weights = [math.exp((min(distances) ** 2 - d**2) / radius**2) for d in distances]
    # The curve is linear in its control points, so the spline of the weights is the gain at `t`.
    weight_segment = compute_bezier_segments(0, 1, tuple(weights))[index]
    end_weight = t * t if index == len(segments) - 1 else 0.0
    gain = max(0.1, _evaluate_bezier(weight_segment, t).real - end_weight)
    moved_points = tuple(
        point + offset / chord * weight / gain
        for point, weight in zip(control_points, weights, strict=True)
    )
    is_shallow = all(abs(point.imag * chord) < GRID_SPACING for point in moved_points)
    return () if is_shallow else moved_points


def _evaluate_bezier(segment: tuple[Point, Point, Point], t: float) -> Point:
    start, control, end = segment
    return (1 - t) * (1 - t) * start + 2 * t * (1 - t) * control + t * t * end
