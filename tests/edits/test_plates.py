"""Plate edits, and queries on plates against an independently unrolled graph."""

import itertools
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import bngui
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits import nodes as node_edits
from bngui.edits import plates as plate_edits
from bngui.edits.cpts import fill_random_rows
from bngui.edits.gaussians import observe_instances, set_fixed_values, set_variable_type
from bngui.edits.structure import add_arcs, extract_subnetwork, insert_subnetwork, remove_items
from bngui.formats.notation import apply_query_notation
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.plates import Plate
from tests.support.networks import build_template_network, generate_random_dag, get_node, with_cpt

INDEX_NAMES_BY_PLATE = {None: "", 0: "i", 1: "ij", 2: "k"}
COUNT_BY_INDEX_NAME = {"i": 2, "j": 3, "k": 2}


def generate_plated_graph(seed):
    """Return a random network on three plates, and its ground graph as a networkx graph."""
    rng = random.Random(seed)
    net = generate_random_dag(rng, 6, 0.4)
    plates = {0: Plate(0, "i", 2), 1: Plate(1, "j", 3, 0), 2: Plate(2, "k", 2)}
    nodes = [
        replace(n, plate_id=rng.choice(list(INDEX_NAMES_BY_PLATE)))
        for n in net.network.nodes.values()
    ]
    ground_graph, instances = nx.DiGraph(), {}
    for node in nodes:
        index_names, instances[node.id] = INDEX_NAMES_BY_PLATE[node.plate_id], {}
        for indices in itertools.product(
            *(range(1, COUNT_BY_INDEX_NAME[index_name] + 1) for index_name in index_names)
        ):
            suffix = ("", "_{}", "_{{{},{}}}")[len(indices)].format(*indices)
            instances[node.id][node.name + suffix] = dict(zip(index_names, indices, strict=True))
        ground_graph.add_nodes_from(instances[node.id])
    for parent, child in net.network.dag.arcs:
        for (parent_name, indices), (child_name, child_indices) in itertools.product(
            instances[parent].items(), instances[child].items()
        ):
            if all(
                indices[index_name] == child_indices[index_name]
                for index_name in indices.keys() & child_indices.keys()
            ):
                ground_graph.add_edge(parent_name, child_name)
    network = replace(net.network.with_nodes(nodes), plates=plates).without_empty_plates()
    return replace(net, network=network), ground_graph


def build_naive_bayes():
    net = with_cpt(build_template_network("z -> x_d", plates=[("x_d", 2)]), "z", [[0.4, 0.6]])
    net = plate_edits.untie_parameters(net, 1)
    return with_cpt(net, "x_d", [[0.8, 0.2], [0.1, 0.9], [0.3, 0.7], [0.6, 0.4]])


def compute_priors(net):
    return {name: list(p) for name, p in bngui.Inference(net).posteriors().items()}


def get_observed_values(net):
    ground_network, query = net.network.ground_network, net.query
    return {
        ground_network.nodes[node_id].name: query.evidence.continuous_values.get(node_id)
        for node_id in query.observed
    }


@pytest.mark.parametrize("seed", range(40))
def test_queries_match_ground_graph(seed, tmp_path):
    (net, ground_graph), rng = generate_plated_graph(seed), random.Random(seed)
    assert (set(net.names), set(net.arcs)) == (set(ground_graph), set(ground_graph.edges))
    for _ in range(15):
        x, y, *given = rng.sample(net.names, rng.randint(2, 5))
        assert bngui.explain(net, x, y, given, max_paths=2).separated == nx.is_d_separator(
            ground_graph, x, y, set(given)
        )
    assert bngui.descendants(net, x) == nx.descendants(ground_graph, x)
    assert bngui.markov_blanket(net, x).parents == set(ground_graph.predecessors(x))
    for separator in itertools.islice(bngui.minimal_separators(net, x, y), 3):
        assert nx.is_minimal_d_separator(ground_graph, x, y, separator)
    for statement in itertools.islice(bngui.implied_independencies(net), 5):
        assert nx.is_d_separator(ground_graph, *statement)
    bngui.save(net, tmp_path / "net.bngui")
    bngui.save(net, tmp_path / "net.dot")
    assert bngui.load(tmp_path / "net.bngui").arcs == net.arcs
    assert bngui.equivalent(net, bngui.load(tmp_path / "net.dot"))


def test_plated_naive_bayes_has_expected_posterior_and_separation():
    net = build_naive_bayes()
    posteriors = bngui.Inference(net).posteriors({"x_d": ["true", "true"]})
    assert posteriors["z"][0] == pytest.approx(0.727273, abs=5e-7)
    assert bngui.d_separated(net, "x_1", "x_2", "z")
    assert not bngui.d_separated(net, "x_1", "x_2")


def test_edits_keep_marginal_of_each_instance():
    net = build_naive_bayes()
    net = fill_random_rows(
        add_arcs(insert_subnetwork(net, build_template_network("u -> v"), 0), [(2, 1)]), 2, seed=1
    )
    net = fill_random_rows(fill_random_rows(net, 1, seed=2), 3, seed=3)
    expected = compute_priors(net)
    for edited in (
        node_edits.move_parent(net, 1, 0, 1),
        remove_items(net, (), [(0, 1)], ParentMarginalizer()),
        remove_items(node_edits.move_state(net, 2, 0, 1), [2], (), ParentMarginalizer()),
    ):
        for name in ("x_1", "x_2"):
            np.testing.assert_allclose(compute_priors(edited)[name], expected[name], rtol=1e-12)
    assert compute_priors(plate_edits.tie_parameters(net, 1, 1))["x_1"] == pytest.approx(
        expected["x_2"]
    )


def test_increasing_count_leaves_new_instance_without_cpt():
    posteriors = bngui.Inference(
        plate_edits.set_plate_index_and_count(build_naive_bayes(), 1, "d", 3)
    ).posteriors()
    assert list(posteriors.withheld) == ["x_3"]
    assert posteriors["x_2"][0] == pytest.approx(0.48)


def test_plate_edits_keep_values_with_their_instances():
    net = build_template_network(
        "m, c -> x", {"m": ("0", "1"), "x": ("m + c", "1")}, {"c": [5, 6]}, [("c x", 2)]
    )
    m, c, x = (net.network.id_by_name[name] for name in "mcx")
    net = observe_instances(net, x, [1, 2, 3])
    assert (get_observed_values(net), get_node(net, "c").cpd.values) == (
        {"x_1": 1, "x_2": 2, "x_3": 3},
        (5, 6, None),
    )
    assert get_observed_values(plate_edits.set_plate_index_and_count(net, 1, "n", 2)) == {
        "x_1": 1,
        "x_2": 2,
    }
    assert get_observed_values(
        plate_edits.set_plate_index_and_count(net, 1, "n", 4)
    ) == get_observed_values(net) | {"x_4": None}
    assert get_observed_values(plate_edits.move_to_plate(net, [x], None)) == {"x": 1}
    assert get_observed_values(plate_edits.remove_plate(net, 1)) == {"x": 1}
    nested = plate_edits.add_plate(net, [m, c, x], 2)
    assert (get_observed_values(nested)["x_{1,3}"], get_observed_values(nested)["x_{2,3}"]) == (
        3,
        None,
    )
    assert get_node(nested, "c").cpd.values == (5, 6, None) * 2
    assert get_observed_values(remove_items(net, [x], (), ParentMarginalizer())) == {}
    assert get_observed_values(set_variable_type(net, [x], TabularCpd())) == dict.fromkeys(
        ["x_1", "x_2", "x_3"]
    )


def test_plate_is_copied_with_members_and_removed_with_last_member():
    net = build_naive_bayes()
    pasted = insert_subnetwork(net, extract_subnetwork(net, [1], ParentMarginalizer()), 0)
    assert len(pasted.network.plates) == 2
    assert compute_priors(pasted)["x_d2_2"] == pytest.approx([0.48, 0.52])
    assert not remove_items(net, [1], (), ParentMarginalizer()).network.plates


def test_fixed_parameter_is_excluded_from_paths_and_blankets():
    net = build_template_network("a <- s -> b", dict.fromkeys("ab", ("0", "s")), {"s": [2]})
    assert bngui.d_separated(net, "a", "b") is bngui.d_separated(net, "a", "b", "s") is True
    assert bngui.markov_blanket(net, "a").parents == set()
    for apply_invalid_edit in (
        lambda: apply_query_notation(net, "s _|_ a"),
        lambda: add_arcs(net, [(0, 1)]),
        lambda: set_variable_type(net, [0], FixedParameter()),
    ):
        with pytest.raises(bngui.Error, match="fixed parameter"):
            apply_invalid_edit()
    with pytest.raises(bngui.Error, match="in no plate"):
        set_fixed_values(net, 1, [1, 2])


def test_name_collisions_size_limits_and_unsupported_reorder_raise():
    net = build_template_network("x_1 -> x", plates=[("x", 2)])
    with pytest.raises(bngui.Error, match="two nodes would be named “x_1”"):
        _ = net.names
    with pytest.raises(bngui.LimitError, match="limit is 100,000"):
        plate_edits.set_plate_index_and_count(net, 1, "n", 10**30)
    with pytest.raises(bngui.LimitError, match="arrows"):
        build_template_network("a -> b", plates=[("a", 2000), ("b", 2000)])
    for unsupported_net in (
        build_naive_bayes(),
        set_variable_type(build_template_network("a -> b"), [0], GaussianExpressions()),
    ):
        with pytest.raises(bngui.Error, match="discrete nodes, without plates"):
            bngui.reorder(unsupported_net, unsupported_net.names)
