"""Adding, removing and copying nodes and arcs."""

import random

import pytest

import bngui
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits import structure as structure_edits
from tests.support.edit_samples import build_two_node_network
from tests.support.networks import (
    enumerate_marginal,
    generate_random_network,
    get_cpt,
    load_example,
    parse_graph,
    with_cpt,
)


def test_removing_arc_keeps_child_marginal():
    net = structure_edits.remove_items(
        build_two_node_network(), (), [(0, 1)], marginalizer := ParentMarginalizer()
    )
    assert get_cpt(net, "B")[0] == pytest.approx([0.27, 0.73])
    assert not marginalizer.warning


@pytest.mark.parametrize("seed", range(60))
def test_removing_random_arcs_keeps_child_marginal(seed):
    rng, net = random.Random(seed), generate_random_network(seed, density=0.8, zeros=0.3)
    child = max(net.network.nodes.values(), key=lambda node: len(node.parents))
    removed_parent_ids = rng.sample(child.parents, rng.randint(1, len(child.parents)))
    edited = structure_edits.remove_items(
        net, (), [(p, child.id) for p in removed_parent_ids], ParentMarginalizer()
    )
    assert enumerate_marginal(edited, child.name) == pytest.approx(
        enumerate_marginal(net, child.name), abs=1e-12
    )


def test_removing_parent_without_cpt_averages_rows_and_warns():
    net = with_cpt(parse_graph("A -> B"), "B", [[0.9, 0.1], [0.2, 0.8]])
    net = structure_edits.remove_items(net, [0], (), marginalizer := ParentMarginalizer())
    assert get_cpt(net, "B")[0] == pytest.approx([0.55, 0.45])
    assert "B were averaged with equal weights" in marginalizer.warning


def test_adding_then_removing_arc_is_identity():
    net = structure_edits.add_nodes(load_example("burglary"), ["Cat"])
    edited = structure_edits.add_arcs(net, [(5, 2)])
    assert structure_edits.remove_items(edited, (), [(5, 2)], ParentMarginalizer()) == net


def test_cycle_error_lists_nodes_on_cycle():
    net = parse_graph("a -> b -> c; a -> c")
    with pytest.raises(bngui.Error, match="a → b → a"):
        structure_edits.add_arcs(net, [(1, 0)])
    with pytest.raises(bngui.Error, match="a → b → c → a"):
        structure_edits.flip_arcs(net, [(0, 2)], ParentMarginalizer())


def test_extract_subnetwork_marginalizes_unselected_parent():
    net = build_two_node_network()
    pasted = structure_edits.insert_subnetwork(
        net, structure_edits.extract_subnetwork(net, [1], ParentMarginalizer()), 0j
    )
    assert (pasted.names, pasted.arcs) == (("A", "B", "B2"), (("A", "B"),))
    assert get_cpt(pasted, "B2")[0] == pytest.approx([0.27, 0.73])
