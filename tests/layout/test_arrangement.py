"""The direction, packing and clustering of automatic layouts, and the layout of a selection."""

import random
from dataclasses import replace
from itertools import combinations, pairwise, permutations, product

import pytest

from bngui.layout.arrangement import apply_auto_layout, apply_layout, compute_layout
from bngui.layout.crossing_reduction import Segment, reduce_crossings
from bngui.layout.geometry import Rect
from bngui.layout.plate_bounds import compute_plate_rects
from bngui.model.annotations import Annotations, Group, TextBox
from tests.support.layout_metrics import build_node_rects, compute_drawing_size, count_overlaps
from tests.support.networks import from_arcs, generate_sparse_dag, load_example

WIDE_VIEW_SIZE = (1440, 820)
TALL_VIEW_SIZE = (820, 1440)


def generate_sizes(net, seed=0):
    rng = random.Random(seed)
    return {
        node_id: (rng.randrange(60, 160), rng.randrange(50, 110)) for node_id in net.network.nodes
    }


def list_chords(net):
    positions = net.diagram.positions
    return [positions[child] - positions[parent] for parent, child in net.network.dag.arcs]


def with_annotations(net, **fields):
    return replace(net, diagram=replace(net.diagram, annotations=Annotations(**fields)))


@pytest.mark.parametrize("name", ["head-to-head", "sprinkler", "burglary", "descendant"])
def test_textbook_graph_is_top_down(name):
    net = load_example(name)
    assert all(chord.imag > 0 for chord in list_chords(apply_auto_layout(net, generate_sizes(net))))


@pytest.mark.parametrize(("view_size", "axis"), [(WIDE_VIEW_SIZE, 1), (TALL_VIEW_SIZE, 1j)])
def test_long_chain_is_a_straight_line_along_the_longer_side(view_size, axis):
    net = from_arcs(15, pairwise(range(15)))
    net = apply_auto_layout(net, dict.fromkeys(range(15), (60, 60)), view_size)
    assert {chord / abs(chord) for chord in list_chords(net)} == {axis}


@pytest.mark.parametrize(("direction", "axis"), [("down", 1j), ("right", 1)])
@pytest.mark.parametrize("node_count", [5, 30, 300])
def test_chosen_direction_gives_repeatable_layout_with_gaps(direction, axis, node_count):
    net = generate_sparse_dag(random.Random(node_count), node_count)
    sizes = generate_sizes(net)
    arranged = apply_auto_layout(net, sizes, direction=direction)
    assert all((chord / axis).real > 0 for chord in list_chords(arranged))
    padded_sizes = {
        node_id: (width + 14, height + 14) for node_id, (width, height) in sizes.items()
    }
    assert count_overlaps(arranged.diagram.positions, padded_sizes) == 0
    assert arranged == apply_auto_layout(net, sizes, direction=direction)


@pytest.mark.parametrize("view_size", [WIDE_VIEW_SIZE, TALL_VIEW_SIZE])
@pytest.mark.parametrize(
    "arcs",
    [[(node_id, node_id + 1) for node_id in range(0, 60, 2)], list(product([0], range(1, 60)))],
    ids=["pairs", "star"],
)
def test_layout_has_the_aspect_ratio_of_the_view(arcs, view_size):
    sizes = generate_sizes(net := from_arcs(60, arcs))
    positions = apply_auto_layout(net, sizes, view_size).diagram.positions
    width, height = compute_drawing_size(positions, sizes)
    assert width / height == pytest.approx(view_size[0] / view_size[1], rel=0.3)
    assert count_overlaps(positions, sizes) == 0


@pytest.mark.parametrize("seed", range(10))
def test_two_layers_get_the_minimum_crossing_count(seed):
    arcs = random.Random(seed).sample(list(product(range(4), range(4, 8))), 9)

    def count_inversions(ranks):
        return sum(
            (ranks[a] - ranks[c]) * (ranks[b] - ranks[d]) < 0
            for (a, b), (c, d) in combinations(arcs, 2)
        )

    orders = (upper + lower for upper, lower in product(permutations(range(4)), repeat=2))
    ranks = reduce_crossings([Segment(0, *arc) for arc in arcs], range(8))
    assert count_inversions(ranks) == min(map(count_inversions, orders))


@pytest.mark.parametrize("seed", range(8))
def test_selection_moves_alone_and_overlaps_nothing(seed):
    rng = random.Random(seed)
    sizes = generate_sizes(net := generate_sparse_dag(rng, 25), seed)
    net = apply_auto_layout(net, sizes)
    selected_ids = rng.sample(range(25), rng.randint(2, 12))
    diagram = apply_layout(net, compute_layout(net, selected_ids, sizes), sizes).diagram
    moved_ids = {
        node_id for node_id, _ in diagram.positions.items() - net.diagram.positions.items()
    }
    assert moved_ids
    assert moved_ids <= set(selected_ids)
    assert count_overlaps(diagram.positions, sizes) == 0


@pytest.mark.parametrize(("seed", "node_count"), [*product(range(8), [24]), (0, 300)])
def test_group_rectangle_contains_only_members(seed, node_count):
    rng = random.Random(seed)
    sizes = generate_sizes(net := generate_sparse_dag(rng, node_count), seed)
    node_ids = rng.sample(range(node_count), 12)
    outer_ids, inner_ids, other_ids = (frozenset(node_ids[i::3]) for i in range(3))
    groups = {
        1: Group("outer", outer_ids),
        2: Group("inner", inner_ids, parent_group_id=1),
        3: Group("other", other_ids),
    }
    positions = apply_auto_layout(with_annotations(net, groups=groups), sizes).diagram.positions
    rects = build_node_rects(positions, sizes)
    for member_ids in (outer_ids | inner_ids, inner_ids, other_ids):
        bounds = Rect.from_rects(map(rects.get, member_ids)).expand_by(20)
        assert {i for i, rect in rects.items() if rect.intersects_rect(bounds)} == member_ids
    assert count_overlaps(positions, sizes) == 0


def test_only_a_covered_text_box_is_moved_aside():
    text_boxes = {1: TextBox("covered", 0j), 2: TextBox("distant", -5000j)}
    sizes = generate_sizes(net := generate_sparse_dag(random.Random(0), 20))
    diagram = apply_auto_layout(with_annotations(net, text_boxes=text_boxes), sizes).diagram
    bounds = Rect.from_rects(build_node_rects(diagram.positions, sizes).values())
    assert diagram.annotations.text_boxes[1].position.real > bounds.right
    assert diagram.annotations.text_boxes[2] == text_boxes[2]


def test_plate_rectangle_contains_only_members():
    net = load_example("polynomial-regression")
    sizes = dict.fromkeys(net.network.nodes, (60, 60))
    rects = build_node_rects(apply_auto_layout(net, sizes).diagram.positions, sizes)
    for plate_id, plate_rect in compute_plate_rects(net.network, rects).items():
        covered_ids = {i for i, rect in rects.items() if rect.intersects_rect(plate_rect)}
        assert covered_ids == set(net.network.get_plate_members(plate_id))
