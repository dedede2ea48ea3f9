"""Automatic layout, and the placement of new and imported nodes."""

import itertools
import random

import numpy as np
import pytest

from bngui.formats.notation import apply_arc_notation
from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.geometry import NodeOutline, Rect, compute_edge_polyline
from bngui.layout.node_placement import (
    assign_missing_positions,
    normalize_imported_positions,
)
from tests.support.networks import (
    from_arcs,
    generate_random_dag,
    generate_sparse_dag,
    load_classic,
    load_example,
    requires_public_networks,
)


def generate_node_sizes(net, seed=0):
    rng = random.Random(seed)
    return {n: rng.choice([(60, 60), (110, 50), (220, 50), (180, 96)]) for n in net.network.nodes}


def build_outlines(net, sizes):
    return {
        node_id: NodeOutline.from_center(position, sizes[node_id])
        for node_id, position in net.diagram.positions.items()
    }


def assert_no_overlap(net, sizes):
    rects = np.array([outline.bounding_rect for outline in build_outlines(net, sizes).values()])
    assert len(rects) == len(net.names)
    starts_before_end = (rects[:, None, :2] < rects[None, :, 2:]).all(axis=2)
    assert (starts_before_end & starts_before_end.T).sum() == len(rects)


def assert_auto_layout_is_valid(net):
    """Assert that nodes do not overlap, and that edges point down and cross no node."""
    sizes = generate_node_sizes(net)
    net = apply_auto_layout(net, sizes, direction="down")
    assert_no_overlap(net, sizes)
    outline_by_node = build_outlines(net, sizes)
    for parent, child in net.network.dag.arcs:
        assert outline_by_node[parent].center.imag < outline_by_node[child].center.imag
        polyline = compute_edge_polyline(
            outline_by_node[parent],
            outline_by_node[child],
            net.diagram.control_points_by_arc.get((parent, child), ()),
        )
        for start, end in itertools.pairwise(polyline):
            segment_rect = Rect.from_points([start, end])
            for node_id, outline in outline_by_node.items():
                if node_id not in (parent, child) and outline.bounding_rect.intersects_rect(
                    segment_rect
                ):
                    points = np.linspace(start, end, 2 + int(abs(end - start) / 4))
                    assert min(map(outline.compute_signed_distance, points)) > 0


@pytest.mark.parametrize("seed", range(40))
def test_auto_layout_of_random_dag_is_valid(seed):
    rng = random.Random(seed)
    node_count = rng.randint(2, 40)
    assert_auto_layout_is_valid(
        generate_random_dag(rng, node_count, rng.uniform(1, 6) / node_count)
    )


def test_auto_layout_of_complete_graph_and_star_is_valid():
    assert_auto_layout_is_valid(from_arcs(12, itertools.combinations(range(12), 2)))
    assert_auto_layout_is_valid(from_arcs(37, [(0, child) for child in range(1, 37)]))


@requires_public_networks
@pytest.mark.parametrize("name", ["asia", "sachs", "child", "insurance", "water", "alarm"])
def test_auto_layout_of_classic_network_is_valid(name):
    assert_auto_layout_is_valid(load_classic(name))


@pytest.mark.parametrize(
    "net",
    [
        from_arcs(600, [(0, child) for child in range(1, 600)]),
        from_arcs(500, []),
        generate_sparse_dag(random.Random(1), 2000, window=2000),
    ],
    ids=["star", "scattered", "large"],
)
def test_auto_layout_bounds_aspect_ratio_of_wide_graph(net):
    net = apply_auto_layout(net, sizes := generate_node_sizes(net))
    assert_no_overlap(net, sizes)
    width, height = Rect.from_points(net.diagram.positions.values()).size
    assert 0.5 < width / height < 3


def test_assign_missing_positions_avoids_overlap_and_keeps_existing_positions():
    original = load_example("descendant")
    net = apply_arc_notation(original, "e -> p, q, r; s -> a; t -> u")
    net = assign_missing_positions(net, sizes := dict.fromkeys(net.network.nodes, (60, 60)))
    assert_no_overlap(net, sizes)
    assert original.diagram.positions.items() <= net.diagram.positions.items()


@pytest.mark.parametrize(
    "positions", [(7000, 7030, 7000 + 40j), (5j, 5j, 5j), (0, 0.1, 0.5j), (0, 1, 900j)]
)
def test_normalized_imported_positions_do_not_overlap(positions):
    net = from_arcs(3, [(0, 1)]).with_positions(dict(enumerate(positions)))
    sizes = dict.fromkeys(range(3), (60, 60))
    assert_no_overlap(
        assign_missing_positions(normalize_imported_positions(net, sizes), sizes), sizes
    )
