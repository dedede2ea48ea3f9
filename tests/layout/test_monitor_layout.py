"""Showing monitors makes room for them, and hiding them restores the layout."""

import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

import bngui
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits.structure import add_arcs, add_nodes, remove_items
from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.monitor_layout import set_monitors
from bngui.layout.node_placement import normalize_imported_positions
from bngui.model.annotations import Annotations, TextBox
from tests.support.layout_metrics import compute_drawing_size, count_overlaps
from tests.support.networks import from_arcs, generate_sparse_dag


def measure_nodes(net):
    return {
        node_id: (100 + node_id % 4 * 20, 60 + node_id % 5 * 30)
        if net.diagram.has_monitor(node_id)
        else (60, 60)
        for node_id in net.network.nodes
    }


def toggle_monitors(net, is_visible, node_ids=None):
    net = set_monitors(net, node_ids, is_visible, measure_nodes)
    assert count_overlaps(net.diagram.positions, measure_nodes(net)) == 0
    return net


def generate_manual_layout(seed):
    rng = random.Random(seed)
    cells = rng.sample(list(product(range(8), range(6))), 25)
    return generate_sparse_dag(rng, 25).with_positions(
        {
            node_id: complex(x * 100 + rng.choice([0, 0, 25]), y * 90 + rng.choice([0, 0, 13]))
            for node_id, (x, y) in enumerate(cells)
        }
    )


def generate_auto_layout(seed, node_count=25):
    net = generate_sparse_dag(random.Random(seed), node_count)
    return apply_auto_layout(net, measure_nodes(net))


def with_text_box(net, position):
    annotations = Annotations(text_boxes={1: TextBox("note", position)})
    return replace(net, diagram=replace(net.diagram, annotations=annotations))


def get_text_position(net):
    return net.diagram.annotations.text_boxes[1].position


@pytest.mark.parametrize("seed", range(10))
def test_manual_layout_keeps_order_and_alignment(seed):
    net = generate_manual_layout(seed)
    old, new = net.diagram.positions, toggle_monitors(net, True).diagram.positions
    for (a, b), get_coordinate in product(combinations(old, 2), (np.real, np.imag)):
        assert np.sign(get_coordinate(old[a] - old[b])) == np.sign(get_coordinate(new[a] - new[b]))


def test_one_crowded_pair_widens_only_its_band():
    net = from_arcs(6, []).with_positions(dict(enumerate([0, 70, 400, 800, 1200, 1600])))
    positions = toggle_monitors(net, True).diagram.positions
    assert compute_drawing_size(positions, dict.fromkeys(positions, (0, 0))) == (1670, 0)


def test_auto_layout_is_computed_again_for_monitors():
    net = toggle_monitors(generate_auto_layout(0), True)
    positions = apply_auto_layout(net, measure_nodes(net)).diagram.positions
    assert net.diagram.positions == positions


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("generate_layout", [generate_manual_layout, generate_auto_layout])
def test_hiding_the_last_monitor_restores_the_diagram(generate_layout, seed, tmp_path):
    rng = random.Random(seed)
    original = net = generate_layout(seed)
    for _ in range(6):
        node_ids = rng.choice([None, rng.sample(range(25), 5)])
        net = toggle_monitors(net, rng.random() < 0.7, node_ids)
        bngui.save(net, tmp_path / "net.bngui")
        net = bngui.load(tmp_path / "net.bngui")
    assert toggle_monitors(net, False).diagram == original.diagram


def test_large_auto_layout_is_restored():
    net = generate_auto_layout(0, 300)
    assert toggle_monitors(toggle_monitors(net, True), False) == net


def test_node_moved_among_monitors_keeps_its_relative_position():
    original = generate_manual_layout(0)
    net = toggle_monitors(original, True)
    net = net.with_positions({0: complex(net.diagram.positions[1].real, 5000)})
    positions = toggle_monitors(net, False).diagram.positions
    assert positions[0].real == positions[1].real
    assert {**positions, 0: original.diagram.positions[0]} == original.diagram.positions


@pytest.mark.parametrize("moved_count", [1, 25])
def test_each_mode_keeps_a_separate_layout(moved_count, tmp_path):
    original = generate_auto_layout(0)
    edited = toggle_monitors(original, True).with_positions(
        {node_id: 5000j + 300 * node_id for node_id in range(moved_count)}
    )
    net = edited
    for expected in (original, edited, original, edited):
        bngui.save(net, tmp_path / "net.bngui")
        net = toggle_monitors(bngui.load(tmp_path / "net.bngui"), expected is edited)
        assert net.diagram.positions == expected.diagram.positions
        assert net.diagram.route_hints == expected.diagram.route_hints
        assert net.diagram != original.diagram  # The stored edit counts as a modification.


@pytest.mark.parametrize("is_visible", [False, True])
def test_node_added_in_one_mode_is_positioned_in_the_other(is_visible):
    target = toggle_monitors(generate_auto_layout(0), True).with_positions({0: 5000j})
    target = toggle_monitors(target, is_visible)
    net = add_nodes(toggle_monitors(target, not is_visible), ["added"])
    net = with_text_box(add_arcs(net, [(3, 25)]).with_positions({25: 9000}), 9100)
    net = toggle_monitors(net, is_visible)
    positions = dict(net.diagram.positions)
    assert abs(get_text_position(net) - positions[25]) < 1000
    assert abs(positions.pop(25) - positions[3]) < 700
    assert positions == target.diagram.positions


def test_arranging_discards_the_stored_monitor_layout():
    original = generate_auto_layout(0)
    net = toggle_monitors(toggle_monitors(original, True).with_positions({0: 5000j}), False)
    net = toggle_monitors(apply_auto_layout(net, measure_nodes(net)), True)
    assert net.diagram.positions[0] != 5000j


def test_deleted_node_leaves_no_geometry_behind():
    original = generate_auto_layout(0)
    node_id = min(original.diagram.auto_routed_arcs)[0]
    net = remove_items(toggle_monitors(original, True), [node_id], [], ParentMarginalizer())
    assert (
        toggle_monitors(net, False).diagram
        == remove_items(original, [node_id], [], ParentMarginalizer()).diagram
    )


def test_text_box_moves_with_the_nodes():
    net = generate_manual_layout(0)
    net = with_text_box(net, net.diagram.positions[3])
    monitored = toggle_monitors(net, True)
    assert get_text_position(monitored) == monitored.diagram.positions[3] != get_text_position(net)
    assert toggle_monitors(monitored, False) == net
    imported = normalize_imported_positions(net, dict.fromkeys(range(25), (120, 60)))
    assert get_text_position(imported) == imported.diagram.positions[3] != get_text_position(net)


def test_version_1_stretch_is_reverted(tmp_path):
    (path := tmp_path / "net.bngui").write_text(
        '{"format": "bngui", "version": 1, "bars": true, "stretch": [2, 1.5], "nodes": ['
        '{"name": "a", "states": ["0", "1"], "position": [100, 0]},'
        '{"name": "b", "states": ["0", "1"], "position": [400, 300]}]}'
    )
    net = bngui.load(path)
    assert net.diagram.positions == {0: 100, 1: 400 + 300j}
    assert toggle_monitors(net, False).diagram.positions == {0: 50, 1: 200 + 200j}
