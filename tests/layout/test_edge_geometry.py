"""The polylines of curved edges, and dragging them."""

import random

import pytest

from bngui.layout.geometry import (
    ARROWHEAD_LENGTH,
    NodeOutline,
    compute_edge_polyline,
    compute_polyline_distance,
    drag_control_points,
    sample_curve,
)

START, END = 100 + 50j, 700 + 450j
SPLINE = (0.1 + 0.1j, 0.3 + 0.15j, 0.5 - 0.05j, 0.7 - 0.15j, 0.9 - 0.1j)


def test_polyline_follows_the_curve_from_boundary_to_boundary():
    rng = random.Random(0)
    for _ in range(100):
        source, target = (
            NodeOutline(center, rng.uniform(60, 200), rng.uniform(60, 150), rng.choice([5, 30]))
            for center in (START, END)
        )
        control_points = tuple(complex(x, rng.uniform(-0.4, 0.4)) for x in (0.25, 0.75))
        polyline = compute_edge_polyline(source, target, control_points)
        assert source.compute_signed_distance(polyline[0]) == pytest.approx(0, abs=1e-6)
        assert target.compute_signed_distance(polyline[-1]) == pytest.approx(0, abs=1e-6)
        assert abs(polyline[-1] - polyline[-2]) >= ARROWHEAD_LENGTH
        curve = sample_curve(START, END, control_points)
        assert all(compute_polyline_distance(curve, point) < 0.5 for point in polyline)


def test_curve_inside_its_nodes_is_drawn_straight():
    source, target = NodeOutline(0j, 60, 60, 30), NodeOutline(20 + 0j, 60, 60, 30)
    assert compute_edge_polyline(source, target, (0.5 + 0.2j,)) == [30, -10]


@pytest.mark.parametrize("control_points", [SPLINE, (0.3 + 0.4j,)])
@pytest.mark.parametrize("fraction", [0.15, 0.4, 0.6, 0.85])
@pytest.mark.parametrize("offset", [0, 20j, -150 + 200j])
def test_grabbed_point_of_a_spline_follows_the_pointer(control_points, fraction, offset):
    curve = sample_curve(START, END, control_points)
    grab_point = curve[int(fraction * len(curve))]
    dragged = drag_control_points(control_points, START, END, grab_point, grab_point + offset)
    assert compute_polyline_distance(sample_curve(START, END, dragged), grab_point + offset) < 2
    assert offset or dragged == control_points


def test_short_drag_of_a_spline_is_local():
    grab_point = START + (END - START) * SPLINE[1]
    dragged = drag_control_points(SPLINE, START, END, grab_point, grab_point + 20j)
    assert dragged[3:] == pytest.approx(SPLINE[3:], abs=1e-4)


def test_spline_snaps_to_a_line_when_dragged_onto_it():
    assert drag_control_points((0.4 + 0.2j, 0.6 + 0.2j), 0j, 200 + 0j, 100 + 40j, 100 + 3j) == ()
