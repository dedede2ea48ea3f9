"""Edits of a node's states and parent order."""

import random

import numpy as np
import pytest

import bngui
from bngui.edits import nodes as node_edits
from bngui.edits import structure as structure_edits
from tests.support.edit_samples import build_two_node_network
from tests.support.networks import enumerate_joint, generate_random_network, get_cpt, get_node


@pytest.mark.parametrize("seed", range(40))
def test_moving_states_and_parents_and_adding_arcs_keep_joint(seed):
    rng, net = random.Random(seed), generate_random_network(seed, density=0.7)
    expected_joint = enumerate_joint(net)
    for _ in range(8):
        node = net.network.nodes[rng.randrange(5)]
        net = node_edits.move_state(net, node.id, *rng.choices(range(len(node.states)), k=2))
        if node.parents:
            net = node_edits.move_parent(net, node.id, *rng.choices(range(len(node.parents)), k=2))
        if not structure_edits.get_new_arc_error(
            net.network, parent_id := rng.randrange(5), node.id
        ):
            net = structure_edits.add_arcs(net, [(parent_id, node.id)])
    assert enumerate_joint(net) == pytest.approx(expected_joint, abs=1e-15)


def test_add_state_appends_zero_and_empty_child_rows():
    net = node_edits.add_state(build_two_node_network(), 0)
    assert get_cpt(net, "A").tolist() == [[0.1, 0.9, 0]]
    np.testing.assert_equal(get_cpt(net, "B"), [[0.9, 0.1], [0.2, 0.8], [np.nan, np.nan]])
    assert "A = state3 has an empty cell" in net.network.get_cpt_error(get_node(net, "B"))


def test_remove_state_leaves_rows_unnormalized():
    net = node_edits.remove_state(build_two_node_network(), 0, 0)
    assert get_cpt(net, "A").tolist() == [[0.9]]
    assert get_cpt(net, "B").tolist() == [[0.2, 0.8]]
    assert "sums to 0.9" in net.network.get_cpt_error(get_node(net, "A"))
    with pytest.raises(bngui.Error, match="at least one state"):
        node_edits.remove_state(net, 0, 0)
