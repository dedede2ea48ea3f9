"""Incomplete CPD rows of probability zero withhold no result."""

import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import bngui
from bngui.analysis.independence_test import check_independence
from bngui.inference.discrete import evaluator
from bngui.inference.discrete.joint import compute_joint
from bngui.inference.findings import build_findings
from bngui.model.cpds.discrete import split_into_blocks
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.evidence import Evidence
from bngui.model.query import Query
from tests.support.enumeration import enumerate_weighted_assignments, generate_random_findings
from tests.support.networks import (
    from_arcs,
    generate_random_network,
    load_classic,
    parse_graph,
    requires_public_networks,
    sample_assignment,
    with_cpt,
)
from tests.support.noisy_networks import expand_noisy_nodes, with_noisy_nodes


def replace_rows(net, rows_by_node, make_row):
    """Return `net` with each row in `rows_by_node` set to `make_row(state_count)`."""
    nodes = []
    for node_id, row_indices in rows_by_node.items():
        node = net.network.nodes[node_id]
        values = node.discrete_cpd.values.copy()
        for row_index in row_indices:
            values[row_index] = make_row(len(node.states))
        cpd = replace(node.discrete_cpd, blocks=split_into_blocks(values))
        nodes.append(replace(node, cpd=cpd))
    return net.with_nodes(nodes)


def enumerate_possible_assignments(net, findings):
    """Return the weight of each joint assignment that is possible under `findings`."""
    assignments = enumerate_weighted_assignments(expand_noisy_nodes(net), *findings)
    return {assignment: weight for assignment, weight in assignments.items() if weight}


def list_used_rows(network, node, assignment):
    states = dict(assignment)
    indices = [
        network.nodes[p].get_state_index(states[network.nodes[p].name]) for p in node.parents
    ]
    sizes = network.get_parent_sizes(node)
    if node.is_noisy_max:
        return [*(sum(sizes[:axis]) + index for axis, index in enumerate(indices)), sum(sizes)]
    return [sum(index * math.prod(sizes[axis + 1 :]) for axis, index in enumerate(indices))]


def compute_marginal(net, assignments, names):
    marginal = np.zeros([len(net.states(name)) for name in names])
    for assignment, weight in assignments.items():
        marginal[tuple(net.states(name).index(dict(assignment)[name]) for name in names)] += weight
    return marginal.ravel() / marginal.sum()


def compute_named_joint(net, names, findings):
    network, (evidence, do, likelihood) = net.network, findings
    ids = network.id_by_name
    states = {ids[name]: net.states(name).index(state) for name, state in (evidence | do).items()}
    weights = {ids[name]: values for name, values in likelihood.items()}
    findings_by_node = build_findings(
        network, Evidence(states, weights), [ids[name] for name in do]
    )
    return compute_joint(network, [ids[name] for name in names], findings_by_node)


def check_results(incomplete_net, engine, rows_by_node, findings, rng, counts):
    """Compare each result that is given with enumeration of several completions."""
    network = incomplete_net.network

    def make_sparse_row(state_count):
        return np.eye(state_count)[rng.randrange(state_count)]

    def make_positive_row(state_count):
        row = np.array([rng.uniform(0.05, 1) for _ in range(state_count)])
        return row / row.sum()

    completions = [
        enumerate_possible_assignments(
            replace_rows(incomplete_net, rows_by_node, make_row), findings
        )
        for make_row in (make_positive_row, make_positive_row, make_sparse_row, make_sparse_row)
    ]
    if not completions[0]:
        for compute in (engine.posteriors, engine.most_probable):
            with pytest.raises(bngui.ImpossibleEvidenceError):
                compute(*findings)
        return
    reachable_rows = {
        (node_id, row_index)
        for node_id, row_indices in rows_by_node.items()
        if network.nodes[node_id].name not in findings[1]
        for assignment in completions[0]
        for row_index in list_used_rows(network, network.nodes[node_id], assignment)
        if row_index in row_indices
    }
    message_prefixes = tuple(
        f"The table of {network.nodes[node_id].name} is unfinished: "
        + (
            f"the row for {name} "
            if (name := network.describe_row(network.nodes[node_id], row))
            else ""
        )
        for node_id, row in reachable_rows
    )

    def get_result(compute, *arguments):
        try:
            return compute(*arguments)
        except bngui.UnfinishedError as error:
            message = str(error)
        assert any(prefix in message for prefix in message_prefixes)
        return None

    posteriors, pair = engine.posteriors(*findings), rng.sample(incomplete_net.names, 2)
    posterior_by_name = {
        name: get_result(posteriors.__getitem__, name) for name in incomplete_net.names
    }
    partial_posterior = get_result(engine.posteriors(*findings, nodes=pair).__getitem__, pair[0])
    probability = get_result(getattr, posteriors, "probability")
    mpe = get_result(engine.most_probable, *findings)
    pair_joint = get_result(compute_named_joint, incomplete_net, pair, findings)
    counts["reachable" if reachable_rows else "unreachable"] += 1
    marginals = [([name], posterior) for name, posterior in posterior_by_name.items()]
    for assignments in filter(None, completions):
        total = sum(assignments.values())
        for names, actual in [*marginals, (pair[:1], partial_posterior), (pair, pair_joint)]:
            if actual is not None:
                expected = compute_marginal(incomplete_net, assignments, names)
                np.testing.assert_allclose(actual, expected, atol=1e-9)
        if probability is not None:
            assert probability == pytest.approx(total, rel=1e-9)
        if mpe is not None:
            assert assignments[frozenset(mpe.states.items())] == pytest.approx(
                max(assignments.values())
            )
            assert mpe.probability == pytest.approx(max(assignments.values()) / total)


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize("noisy", [False, True])
def test_results_are_equal_for_every_completion(noisy, logarithmic, monkeypatch):
    if logarithmic:
        monkeypatch.setattr(evaluator, "_UNDERFLOW_THRESHOLD", math.inf)
    counts = Counter()
    first_seed = 100 if logarithmic else 0
    for seed in range(first_seed, first_seed + 60):
        rng = random.Random(seed)
        net = generate_random_network(seed, 5, 0.6, sizes=(1, 2, 2, 3, 3), zeros=0.6)
        if noisy:
            net, _ = with_noisy_nodes(net, seed)
        rows_by_node = {}
        for node in rng.sample(list(net.network.nodes.values()), rng.randint(1, 3)):
            row_count = net.network.count_rows(node)
            rows_by_node[node.id] = {rng.randrange(row_count) for _ in range(rng.randint(1, 2))}
        cell_value = rng.choice([math.nan, 0.0, 0.2])
        incomplete_net = replace_rows(net, rows_by_node, lambda _, value=cell_value: value)
        engine = bngui.Inference(incomplete_net)
        for _ in range(4):
            check_results(
                incomplete_net,
                engine,
                rows_by_node,
                generate_random_findings(net, rng),
                rng,
                counts,
            )
    assert min(counts["reachable"], counts["unreachable"]) >= 10


def build_copy_network():
    """Return a network in which b copies a, and c has no rows for a != b."""
    net = with_cpt(parse_graph("a -> b; a -> c; b -> c"), "a", [[0.3, 0.7]])
    net = with_cpt(net, "b", np.eye(2))
    return with_cpt(net, "c", [[0.9, 0.1], [math.nan] * 2, [0, 0], [0.2, 0.8]])


def test_intervention_makes_row_reachable_and_error_names_it():
    engine = bngui.Inference(build_copy_network())
    assert engine.posteriors()["c"][0] == pytest.approx(0.41)
    assert engine.posteriors(do={"b": "true"}).withheld == {
        "c": "The table of c is unfinished: the row for a = false, b = true sums to 0, not 1."
    }
    assert engine.posteriors({"a": "true"}, do={"b": "true"})["c"][0] == pytest.approx(0.9)


def test_independence_check_ignores_unreachable_rows():
    network = build_copy_network().network
    a, b, c = (network.id_by_name[name] for name in "abc")
    assert check_independence(network, Query((a,), (c,), (b,))).is_independent
    assert not check_independence(network, Query((a,), (c,))).is_independent
    with pytest.raises(bngui.UnfinishedError, match="a = false, b = true"):
        check_independence(network, Query((a,), (c,), (b,), frozenset([b]), Evidence({b: 0})))


def test_row_probability_below_float_range_is_reachable():
    net = with_cpt(from_arcs(3, [(0, 1), (1, 2)]), "n0", [[1e-200, 1]])
    net = with_cpt(net, "n1", [[1e-200, 1], [0, 1]])
    net = with_cpt(net, "n2", [[math.nan] * 2, [0.5, 0.5]])
    assert list(bngui.Inference(net).posteriors().withheld) == ["n2"]


@requires_public_networks
def test_pathfinder_without_unreachable_rows_keeps_every_posterior():
    net, nodes = load_classic("pathfinder"), []
    for node in net.network.nodes.values():
        is_reachable = compute_joint(net.network, node.parents, {}) > 0
        values = np.where(is_reachable[:, None], node.discrete_cpd.values, math.nan)
        nodes.append(replace(node, cpd=TabularCpd.from_rows(values)))
    incomplete_net, rng = net.with_nodes(nodes), random.Random(0)
    assert len(incomplete_net.network.incomplete_node_ids) > 20
    for evidence in ({}, dict(rng.sample(sorted(sample_assignment(net, rng).items()), 8))):
        actual, expected = (bngui.Inference(n).posteriors(evidence) for n in (incomplete_net, net))
        assert not actual.withheld
        assert actual.probability == pytest.approx(expected.probability)
        for name in net.names:
            np.testing.assert_allclose(actual[name], expected[name], atol=1e-12)
