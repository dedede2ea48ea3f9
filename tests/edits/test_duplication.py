"""Duplicated nodes keep their parents, CPDs, plates and groups."""

import random

import numpy as np
import pytest

from bngui.edits.duplication import insert_duplicate
from bngui.edits.structure import extract_subnetwork
from tests.support.annotation_samples import build_annotated_network, describe_groups, get_ids
from tests.support.networks import enumerate_marginal, generate_random_network, load_example


def duplicate_nodes(net, node_ids):
    return insert_duplicate(net, extract_subnetwork(net, node_ids, lambda *_: None), 500j)


@pytest.mark.parametrize("seed", range(12))
def test_copies_of_one_node_and_of_all_nodes_have_the_original_marginals(seed):
    net = generate_random_network(seed, node_count=4)
    all_ids = list(net.network.nodes)
    for node_ids in ([random.Random(seed).choice(all_ids)], all_ids):
        result = duplicate_nodes(net, node_ids)
        for node_id, copy_name in zip(node_ids, result.names[4:], strict=True):
            expected = enumerate_marginal(net, net.network.nodes[node_id].name)
            assert np.allclose(enumerate_marginal(result, copy_name), expected)


def test_copy_stays_in_a_partly_duplicated_plate():
    net = load_example("polynomial-regression")
    original = net.network.nodes[net.network.id_by_name["t_n"]]
    result = duplicate_nodes(net, [original.id])
    copy = result.network.nodes[net.network.next_node_id]
    assert (copy.plate_id, copy.parents, copy.cpd) == (
        original.plate_id,
        original.parents,
        original.cpd,
    )
    assert result.network.plates == net.network.plates
    assert not result.network.ground_network.incomplete_node_ids


def test_wholly_duplicated_plate_is_copied_and_expressions_follow_the_copies():
    net = load_example("polynomial-regression")
    (plate_id,) = net.network.plates
    result = duplicate_nodes(net, sorted(net.network.get_plate_members(plate_id)))
    assert [len(result.network.get_plate_members(key)) for key in result.network.plates] == [2, 2]
    assert not result.network.ground_network.incomplete_node_ids


def test_copy_joins_its_group_and_keeps_the_label_of_an_outside_arc():
    net = build_annotated_network()
    result = duplicate_nodes(net, get_ids(net, "b"))
    copy_id = net.network.next_node_id
    assert result.names[-1] in describe_groups(result)["Outer/Inner"]
    assert result.diagram.annotations.label_by_arc[get_ids(net, "a")[0], copy_id] == "causes"
