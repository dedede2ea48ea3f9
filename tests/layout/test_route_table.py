"""Routing of edges around nodes, and its incremental update."""

import cmath
import itertools
import random

import pytest

from bngui.layout.geometry import NodeOutline, compute_arrowhead, compute_edge_polyline
from bngui.layout.obstacles import Obstacle
from bngui.layout.route_table import MAX_FULLY_ROUTED_NODES, MAX_ROUTED_NODES, EdgeSpec, RouteTable
from tests.support.edge_oracle import find_obstructed_arcs, measure_clearance, sample_polyline

SHAPES = [(60, 60, 30), (130, 50, 25), (115, 68, 5), (150, 120, 5), (10, 10, 5)]


def build_circles(*centers):
    return {i: NodeOutline(complex(center), 60, 60, 30) for i, center in enumerate(centers)}


def generate_outline(rng, side):
    return NodeOutline(complex(rng.uniform(0, side), rng.uniform(0, side)), *rng.choice(SHAPES))


def generate_outlines(rng, count, side, min_gap):
    outlines = {}
    while len(outlines) < count:
        outline = generate_outline(rng, side)
        rect = outline.bounding_rect.expand_by(min_gap)
        if not any(rect.intersects_rect(other.bounding_rect) for other in outlines.values()):
            outlines[len(outlines)] = outline
    return outlines


def generate_edges(rng, outlines, count):
    arcs = rng.sample(list(itertools.combinations(outlines, 2)), count)
    return {arc: EdgeSpec(*arc) for arc in arcs}


def compute_routes(outlines, edges):
    return RouteTable().update_routes(outlines, edges)


def compute_route(outlines, hint=(), is_fixed=False):
    """Return the route from node 0 to node 1."""
    return compute_routes(outlines, {(0, 1): EdgeSpec(0, 1, hint, is_fixed)})[0, 1]


def compute_polylines(outlines, routes):
    return {
        arc: compute_edge_polyline(outlines[arc[0]], outlines[arc[1]], route)
        for arc, route in routes.items()
    }


def measure_route_clearance(outlines, route):
    source, target, *others = outlines.values()
    return measure_clearance(compute_edge_polyline(source, target, route), others)


def test_segment_distance_matches_sampling():
    rng = random.Random(0)
    for _ in range(500):
        outline = generate_outline(rng, 40)
        start, end = (complex(rng.randint(-4, 4), rng.randint(-4, 4)) * 30 for _ in range(2))
        distance = min(50, Obstacle(outline).compute_segment_distance(start, end))
        assert distance == pytest.approx(measure_clearance([start, end], [outline]), abs=0.51)


def test_clear_edge_is_straight():
    assert compute_route(build_circles(0, 300, 150 + 45j)) == ()


@pytest.mark.parametrize("offset", [0, 15, -25, 33])
def test_one_blocker_or_near_miss_gives_one_arc_on_the_shorter_side(offset):
    outlines = build_circles(0, 300, complex(150, offset))
    (control_point,) = route = compute_route(outlines)
    assert control_point.imag * offset <= 0
    assert 9 <= measure_route_clearance(outlines, route) <= 30


def test_detours_around_the_same_node_are_separate():
    outlines = build_circles(0, 300, 150, 450)
    routes = compute_routes(outlines, {(0, 1): EdgeSpec(0, 1), (0, 3): EdgeSpec(0, 3)})
    short, long = (sample_polyline(line) for line in compute_polylines(outlines, routes).values())
    assert abs(long - short[len(short) // 2]).min() > 4


@pytest.mark.parametrize("gap", [6, 12, 24])
def test_edge_passes_through_the_middle_of_a_narrow_gap(gap):
    outlines = build_circles(0, 400)
    outlines[2] = NodeOutline(complex(200, 50 - gap / 2 - 500), 120, 1000, 5)
    outlines[3] = NodeOutline(complex(200, 50 + gap / 2 + 500), 120, 1000, 5)
    route = compute_route(outlines)
    assert max(abs(point.imag) for point in route) < 0.3
    assert measure_route_clearance(outlines, route) > gap / 4


def test_edge_leaves_a_concave_enclosure():
    outlines = build_circles(0, 400)
    outlines[2] = NodeOutline(150 + 0j, 60, 700, 5)
    outlines[3] = NodeOutline(-100 + 320j, 500, 60, 5)
    outlines[4] = NodeOutline(-100 - 320j, 500, 60, 5)
    assert measure_route_clearance(outlines, compute_route(outlines)) > 5


def test_enclosed_or_coincident_ends_give_a_straight_line():
    ring = [cmath.rect(100, step * cmath.tau / 16) for step in range(16)]
    assert compute_route(build_circles(400, 0, *ring)) == ()
    assert compute_route(build_circles(0, 400, *ring)) == ()
    assert compute_route(build_circles(0, 0, 0, 10), hint=(0.5 + 0.3j,)) == ()


def test_node_that_covers_an_end_does_not_prevent_a_detour():
    outlines = build_circles(0, 400, 200)
    route = compute_route({**outlines, 3: outlines[0]})
    assert measure_route_clearance(outlines, route) >= 9


def test_fixed_edge_is_never_changed():
    curve = (0.5 + 0.05j,)
    assert compute_route(build_circles(0, 300, 150), curve, is_fixed=True) == curve


def test_hint_is_used_only_while_clear_and_short():
    hint = (0.5 + 0.4j,)
    assert compute_route(build_circles(0, 300), hint) == hint
    assert compute_route(build_circles(0, 300, 150 + 60j), hint) == ()
    assert compute_route(build_circles(0, 3000), hint) == ()
    assert compute_route(build_circles(0, 300), (0.5 + 3j,)) == ()


def test_detour_becomes_straight_when_the_blocker_moves_away():
    outlines, table = build_circles(0, 300, 150), RouteTable()
    assert table.update_routes(outlines, {(0, 1): EdgeSpec(0, 1)})[0, 1]
    assert table.update_routes({2: outlines[2]._replace(center=900j)}, {}) == {(0, 1): ()}
    assert table.update_routes({2: outlines[2]._replace(center=800j)}, {}) == {}
    assert table.update_routes({2: outlines[2]}, {}, is_preview=True)[0, 1]
    assert table.update_routes({2: None}, {}) == {(0, 1): ()}


def test_temporary_route_is_not_recorded():
    outlines, table = build_circles(0, 300, 150), RouteTable()
    table.update_routes(outlines, {})
    assert table.find_route(0, 1) == compute_route(outlines) != ()
    assert table.update_routes({2: None}, {}) == {}


@pytest.mark.parametrize("seed", range(8))
def test_no_edge_meets_a_node_in_a_crowded_diagram(seed):
    rng = random.Random(seed)
    outlines = generate_outlines(rng, 50, 700, min_gap=6)
    routes = compute_routes(outlines, generate_edges(rng, outlines, 30))
    assert find_obstructed_arcs(compute_polylines(outlines, routes), outlines) == []


def test_arrowheads_are_outside_closely_spaced_monitors():
    rng = random.Random(0)
    outlines = {
        i: NodeOutline(complex(i % 5 * 145, i // 5 * 115), 120, rng.choice([70, 90]), 5)
        for i in range(25)
    }
    polylines = compute_polylines(
        outlines, compute_routes(outlines, generate_edges(rng, outlines, 100))
    )
    assert find_obstructed_arcs(polylines, outlines, min_clearance=5) == []
    for polyline in polylines.values():
        _, *base_corners, _ = compute_arrowhead(polyline)
        assert measure_clearance(base_corners, outlines.values()) > 0


def apply_random_change(rng, outlines, edges, side):
    """Change `outlines` and `edges`, and return the corresponding arguments of `update_routes`."""
    node_ids = rng.sample(sorted(outlines), rng.choice([0, 1, 1, 1, 2, 6]))
    outline_changes = {node_id: generate_outline(rng, side) for node_id in node_ids}
    if rng.random() < 0.2:
        outline_changes[max(outlines) + 1] = generate_outline(rng, side)
    elif rng.random() < 0.25:
        outline_changes[rng.choice(sorted(outlines))] = None
    apply_changes(outlines, outline_changes)
    edge_changes = {
        arc: spec if outlines.keys() >= set(arc) else None
        for arc, spec in edges.items()
        if outline_changes.keys() & arc
    }
    arc = tuple(rng.sample(sorted(outlines), 2))
    if rng.random() < 0.3:
        arc = rng.choice([other for other in edges if outlines.keys() >= set(other)])
    hint = (complex(0.5, rng.uniform(-0.4, 0.4)),)
    edge_changes[arc] = rng.choice(
        [None, EdgeSpec(*arc), EdgeSpec(*arc, hint), EdgeSpec(*arc, hint, is_fixed=True)]
    )
    apply_changes(edges, edge_changes)
    return outline_changes, edge_changes


def apply_changes(items, changes):
    items.update(changes)
    for key, value in changes.items():
        if value is None:
            del items[key]


@pytest.mark.parametrize(
    ("seed", "node_count", "side"),
    [(0, 20, 400), (1, 20, 900), (2, 30, 1500), (3, MAX_FULLY_ROUTED_NODES, 3500)],
)
def test_updated_table_equals_a_new_table(seed, node_count, side):
    rng = random.Random(seed)
    outlines = {node_id: generate_outline(rng, side) for node_id in range(node_count)}
    edges, table = generate_edges(rng, outlines, 20), RouteTable()
    routes = table.update_routes(outlines, edges)
    for _ in range(40):
        outline_changes, edge_changes = apply_random_change(rng, outlines, edges, side)
        is_preview = rng.random() < 0.5
        changed_routes = table.update_routes(outline_changes, edge_changes, is_preview)
        assert changed_routes.keys() >= edge_changes.keys() & edges.keys()
        routes = {arc: changed_routes.get(arc, routes.get(arc)) for arc in edges}
        if not is_preview:
            assert routes == compute_routes(dict(reversed(outlines.items())), edges)


def test_preview_defers_work_to_later_calls():
    rng = random.Random(0)
    outlines = generate_outlines(rng, 40, 900, min_gap=20)
    edges, table = generate_edges(rng, outlines, 60), RouteTable()
    expected = compute_routes(outlines, edges)
    first = table.update_routes(outlines, edges, is_preview=True)
    second = table.update_routes({}, {}, is_preview=True)
    assert first != first | second != expected
    assert first | second | table.update_routes({}, {}) == expected


def test_large_diagram_routes_only_simple_detours():
    outlines = build_circles(*range(0, 1500, 150))
    edges = {(0, 2): EdgeSpec(0, 2), (0, 9): EdgeSpec(0, 9)}
    for node_id in range(len(outlines), MAX_FULLY_ROUTED_NODES):
        outlines[node_id] = outlines[0]._replace(center=complex(node_id * 100, 5000))
    table = RouteTable()
    routes = table.update_routes(outlines, edges)
    assert all(routes.values())
    assert table.update_routes({-1: outlines[0]._replace(center=-5000j)}, {}) == {(0, 9): ()}
    assert table.update_routes({-1: None}, {}) == {(0, 9): routes[0, 9]}


def test_very_large_diagram_is_not_routed():
    outlines = build_circles(0, 300, 150, *range(1000, 1000 + 100 * (MAX_ROUTED_NODES - 3), 100))
    assert compute_route(outlines)
    assert compute_route({**outlines, -1: outlines[0]._replace(center=5000j)}) == ()
