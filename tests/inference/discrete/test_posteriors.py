"""Discrete posteriors against enumeration, textbook values and pyAgrum."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pytest

import bngui
from bngui.analysis.independence_test import check_independence
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits import nodes as node_edits
from bngui.edits import structure as structure_edits
from bngui.inference.discrete import contraction_tree, evaluator
from bngui.inference.engine import InferenceEngine
from bngui.inference.findings import make_hard_finding
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.query import Query
from tests.support.enumeration import assert_inference_matches_enumeration, generate_random_findings
from tests.support.networks import (
    enumerate_joint,
    enumerate_marginal,
    from_arcs,
    generate_random_network,
    generate_sparse_dag,
    get_cpt,
    get_node,
    load_classic,
    load_example,
    parse_graph,
    requires_public_networks,
    sample_assignment,
    to_pyagrum,
    with_cpt,
    with_random_cpts,
)
from tests.support.noisy_networks import build_noisy_or, with_noisy_nodes


@pytest.mark.parametrize("mode", ["plain", "logarithmic", "tuned"])
@pytest.mark.parametrize("noisy", [False, True])
def test_posteriors_and_mpe_match_enumeration(noisy, mode, monkeypatch):
    if mode == "logarithmic":
        monkeypatch.setattr(evaluator, "_UNDERFLOW_THRESHOLD", math.inf)
        monkeypatch.setattr("bngui.inference.discrete.semirings._MAX_TEMPORARY_CELLS", 4)
    if mode == "tuned":
        monkeypatch.setattr(contraction_tree, "_MIN_ROTATION_COST", 0)
    for seed in range(60):
        rng = random.Random(seed)
        net = generate_random_network(
            seed, rng.randint(3, 6 if noisy else 7), rng.random(), zeros=0.25
        )
        assert_inference_matches_enumeration(
            *(with_noisy_nodes(net, seed) if noisy else (net, net)), rng
        )


def test_reused_engine_matches_new_engine_after_each_evidence_change():
    rng = random.Random(1)
    net = with_random_cpts(generate_sparse_dag(rng, 60, 3, 8), 1)
    engine, evidence = bngui.Inference(net), {}
    for _ in range(150):
        for name in rng.sample(net.names, rng.choice([0, 1, 1, 1, 2, 25])):
            if evidence.pop(name, None) is None:
                evidence[name] = rng.choice(net.states(name))
        actual, expected = engine.posteriors(evidence), bngui.Inference(net).posteriors(evidence)
        np.testing.assert_allclose(
            np.hstack([*actual.values()]), np.hstack([*expected.values()]), atol=1e-12
        )


@pytest.mark.parametrize("interrupted_call", range(1, 30, 3))
def test_engine_recovers_after_interruption(interrupted_call):
    network = generate_random_network(1, 9, sizes=(2, 3)).network
    first, second = (
        {node_id: make_hard_finding(len(network.nodes[node_id].states), 1)} for node_id in (0, 5)
    )
    engine, call_counter = InferenceEngine(network), itertools.count(1)
    engine.compute_marginals(first)

    def report_progress():
        if next(call_counter) == interrupted_call:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        for findings in itertools.cycle([second, first, first | second]):
            engine.compute_marginals(findings, report_progress)
    assert engine.compute_marginals(first).values == pytest.approx(
        InferenceEngine(network).compute_marginals(first).values
    )


@pytest.mark.parametrize(
    ("example_name", "node_name", "evidence", "do", "expected"),
    [
        ("fuel-gauge", "Fuel", {}, {}, 1 - 0.1),
        ("fuel-gauge", "Fuel", {"Gauge": "empty"}, {}, 1 - 0.257143),
        ("fuel-gauge", "Fuel", {"Gauge": "empty", "Battery": "flat"}, {}, 1 - 0.111111),
        ("fuel-gauge", "Fuel", {"Driver says": "empty"}, {}, 1 - 0.2125),
        ("fuel-gauge", "Fuel", {"Driver says": "empty", "Battery": "flat"}, {}, 1 - 0.109626),
        ("burglary", "Burglary", {"John calls": "true", "Mary calls": "true"}, {}, 0.284172),
        ("burglary", "Burglary", {"Alarm": "true"}, {}, 0.373551),
        ("burglary", "Burglary", {"Alarm": "true", "Earthquake": "true"}, {}, 0.003268),
        ("sprinkler", "Wet grass", {"Sprinkler": "on"}, {}, 0.927),
        ("sprinkler", "Wet grass", {}, {"Sprinkler": "on"}, 0.945),
        ("sprinkler", "Rain", {"Sprinkler": "on"}, {}, 0.3),
        ("sprinkler", "Rain", {}, {"Sprinkler": "on"}, 0.5),
        ("sprinkler", "Cloudy", {}, {"Sprinkler": "on"}, 0.5),
        ("sprinkler", "Wet grass", {"Rain": "true"}, {"Sprinkler": "on"}, 0.99),
    ],
)
def test_posteriors_match_textbook_values(example_name, node_name, evidence, do, expected):
    posteriors = bngui.Inference(load_example(example_name)).posteriors(evidence=evidence, do=do)
    assert posteriors[node_name][0] == pytest.approx(expected, abs=5e-7)


def test_naive_bayes_has_expected_posterior():
    net = with_cpt(parse_graph("z -> x1, x2"), "z", [[0.4, 0.6]])
    net = with_cpt(with_cpt(net, "x1", [[0.8, 0.2], [0.1, 0.9]]), "x2", [[0.3, 0.7], [0.6, 0.4]])
    posteriors = bngui.Inference(net).posteriors({"x1": "true", "x2": "true"})
    assert posteriors["z"][0] == pytest.approx(0.727273, abs=5e-7)


def test_impossible_evidence_raises_for_any_requested_nodes():
    net = with_cpt(parse_graph("A -> B -> C; D -> E"), "B", [[0.5, 0.5], [0, 1]])
    for name, row_count in (("A", 1), ("C", 2), ("D", 1)):
        net = with_cpt(net, name, [[0.3, 0.7]] * row_count)
    engine = bngui.Inference(net)
    for nodes in (None, ["C"], ["D"]):
        with pytest.raises(bngui.Error, match="impossible: A = false and B = true"):
            engine.posteriors({"A": "false", "B": "true"}, nodes=nodes)
    assert engine.posteriors({"B": "true"})["A"].tolist() == [1, 0]


@pytest.mark.parametrize("shape", ["star", "chain"])
def test_two_thousand_conflicting_observations_do_not_underflow(shape):
    """The first 1000 observations give odds of 9^1000 to 1, which the other 1000 cancel."""
    latent_count = 1 if shape == "star" else 2000
    net = from_arcs(
        latent_count + 2000,
        [
            *itertools.pairwise(range(latent_count)),
            *((i % latent_count, latent_count + i) for i in range(2000)),
        ],
    )
    tables = {0: [[0.3, 0.7]], **dict.fromkeys(range(1, latent_count), np.eye(2))}
    net = net.with_nodes(
        replace(
            node, cpd=TabularCpd.from_rows(np.array(tables.get(node_id, [[0.9, 0.1], [0.1, 0.9]])))
        )
        for node_id, node in net.network.nodes.items()
    )
    evidence = {f"n{latent_count + i}": "true" if i < 1000 else "false" for i in range(2000)}
    engine = bngui.Inference(net)
    posteriors = engine.posteriors(evidence)
    assert posteriors["n0"] == pytest.approx([0.3, 0.7], abs=1e-9)
    assert posteriors.log_probability == pytest.approx(1000 * math.log(0.09))
    assert engine.most_probable(evidence).states["n0"] == "false"
    uniform_evidence = dict.fromkeys(evidence, "true") | {"n0": "false"}
    assert engine.posteriors(uniform_evidence).log_probability == pytest.approx(
        math.log(0.7) + 2000 * math.log(0.1)
    )
    assert engine.posteriors()["n0"] == pytest.approx([0.3, 0.7])


def test_posterior_is_withheld_exactly_when_it_depends_on_empty_cpt():
    for seed in range(150):
        rng, net = random.Random(seed), generate_random_network(seed, 6, 0.35, sizes=(2,))
        name = rng.choice(net.names)
        evidence, do, _ = generate_random_findings(net, rng)
        findings = (evidence, do, {n: [0.2, 0.9] for n in rng.sample(net.names, seed % 2)})
        perturbed_net = with_cpt(
            net, name, np.random.default_rng(seed).dirichlet([1, 1], len(get_cpt(net, name)))
        )
        incomplete_net = net.with_nodes([replace(get_node(net, name), cpd=TabularCpd())])
        actual, original, perturbed = (
            bngui.Inference(n).posteriors(*findings) for n in (incomplete_net, net, perturbed_net)
        )
        for queried_name in net.names:
            if np.allclose(original[queried_name], perturbed[queried_name], atol=1e-12, rtol=0):
                assert actual[queried_name] == pytest.approx(original[queried_name], abs=1e-12)
            else:
                with pytest.raises(bngui.UnfinishedError, match=f"table of {name} is empty"):
                    actual[queried_name]
        if original.probability == pytest.approx(perturbed.probability, abs=1e-13):
            assert actual.probability == pytest.approx(original.probability)
        else:
            with pytest.raises(bngui.UnfinishedError):
                actual.probability  # noqa: B018


def test_withheld_message_names_unnormalized_row():
    net = with_cpt(load_example("sprinkler"), "Rain", [[0.8, 0.2], [0.2, 0.3]])
    posteriors = bngui.Inference(net).posteriors()
    assert set(posteriors.withheld) == {"Rain", "Wet grass"}
    assert "Cloudy = false sums to 0.5" in posteriors.withheld["Wet grass"]


def test_memory_limit_error_reports_required_size():
    def build_grid(side):
        arcs = [(n, n + 1) for n in range(side * side) if (n + 1) % side]
        return with_random_cpts(
            from_arcs(side * side, arcs + [(n, n + side) for n in range(side * (side - 1))]),
            1,
            (2,),
        )

    with pytest.raises(bngui.LimitError, match=r"would need \d+ KB .* budget is 1 KB"):
        bngui.Inference(build_grid(8), memory=1024).posteriors()
    with pytest.raises(bngui.LimitError, match=r"would need more than \d+ TB"):
        bngui.Inference(large_grid := build_grid(45)).posteriors()
    assert bngui.Inference(large_grid).posteriors(nodes=["n46"])["n46"].sum() == pytest.approx(1)


def test_noisy_or_with_44_parents_matches_closed_form():
    net, priors, strengths = build_noisy_or(44)
    engine, false_probability = bngui.Inference(net), 0.999 * np.prod(1 - priors * strengths)
    assert net.network.parameter_count == 44 + 45
    assert engine.posteriors()["n44"][1] == pytest.approx(false_probability, rel=1e-12)
    false_probability_without_n7 = false_probability / (1 - priors[7] * strengths[7])
    expected = (
        priors[7]
        * (1 - false_probability_without_n7 * (1 - strengths[7]))
        / (1 - false_probability)
    )
    assert engine.posteriors({"n44": "true"})["n7"][0] == pytest.approx(expected, rel=1e-12)
    mpe_cause_id = np.argmax(priors / (1 - priors) * (1 - 0.999 * (1 - strengths)))
    mpe_states = engine.most_probable({"n44": "true"}).states
    assert [name for name, state in mpe_states.items() if state == "true"] == [
        f"n{mpe_cause_id}",
        "n44",
    ]


@pytest.mark.parametrize("seed", range(25))
def test_edits_keep_joint_of_noisy_max_network(seed):
    rng = random.Random(seed)
    net, tabular_net = with_noisy_nodes(generate_random_network(seed, density=0.6), seed)
    for node_id, node in list(net.network.nodes.items()):
        net = node_edits.move_state(net, node_id, *rng.choices(range(len(node.states)), k=2))
        if node.parents:
            net = node_edits.move_parent(net, node_id, *rng.choices(range(len(node.parents)), k=2))
        if not structure_edits.get_new_arc_error(
            net.network, parent_id := rng.randrange(5), node_id
        ):
            net = structure_edits.add_arcs(net, [(parent_id, node_id)])
    for node_id in range(5):
        net = node_edits.convert_to_tabular(net, node_id)
    assert enumerate_joint(net) == pytest.approx(enumerate_joint(tabular_net), abs=1e-14)


def test_noisy_or_cpt_converts_to_noisy_max_exactly():
    net = node_edits.convert_to_noisy_max(load_example("sprinkler"), 3)
    assert get_cpt(net, "Wet grass")[:, 0].tolist() == [0.9, 0, 0.9, 0, 0]
    assert get_cpt(node_edits.convert_to_tabular(net, 3), "Wet grass") == pytest.approx(
        get_cpt(load_example("sprinkler"), "Wet grass")
    )
    structure_edits.remove_items(net, (), [(1, 3)], marginalizer := ParentMarginalizer())
    assert "leak of Wet grass is approximate" in marginalizer.warning


def test_independent_parent_is_marginalized_into_leak_exactly():
    net, _, _ = build_noisy_or(4)
    edited = structure_edits.remove_items(net, [1, 3], (), marginalizer := ParentMarginalizer())
    expected = enumerate_marginal(node_edits.convert_to_tabular(net, 4), "n4")
    assert enumerate_marginal(node_edits.convert_to_tabular(edited, 4), "n4") == pytest.approx(
        expected, abs=1e-14
    )
    assert not marginalizer.warning


@pytest.mark.parametrize("seed", range(40))
def test_check_independence_matches_enumeration(seed):
    rng, net = random.Random(seed), generate_random_network(seed, 5, 0.4, zeros=0.2 * (seed % 2))
    x, y, *given = rng.sample(range(5), rng.randint(2, 4))
    result, joint = (
        check_independence(net.network, Query((x,), (y,), tuple(given))),
        enumerate_joint(net),
    )

    def sum_joint(states, *node_ids):
        event = {(f"n{node_id}", f"s{states[node_id]}") for node_id in (*node_ids, *given)}
        return sum(probability for assignment, probability in joint.items() if event <= assignment)

    mutual_information = 0
    for states, joint_probability, marginal_product in result.iter_cases():
        assert joint_probability == pytest.approx(
            sum_joint(states, x, y) / sum_joint(states), abs=1e-12
        )
        assert marginal_product == pytest.approx(
            sum_joint(states, x) * sum_joint(states, y) / sum_joint(states) ** 2, abs=1e-12
        )
        if joint_probability:
            mutual_information += sum_joint(states, x, y) * math.log2(
                joint_probability / marginal_product
            )
    assert result.mutual_information == pytest.approx(mutual_information, abs=1e-12)
    assert result.is_independent == (mutual_information < 1e-13)
    assert result.is_independent or not bngui.d_separated(
        net, f"n{x}", f"n{y}", net.network.get_names(given)
    )


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        ({"evidence": {"Rain": "yes"}}, "Rain has no state “yes”. It has “true” and “false”"),
        ({"evidence": {"rain": "true"}}, "Did you mean Rain"),
        ({"evidence": ["Rain"]}, "dictionary"),
        ({"evidence": {"Rain": "true"}, "do": {"Rain": "true"}}, "Rain is both"),
        ({"likelihood": {"Rain": [1]}}, "needs 2 numbers"),
        ({"likelihood": {"Rain": [1, math.nan]}}, "needs 2 numbers"),
        ({"likelihood": {"Rain": [0, 0]}}, "impossible"),
    ],
)
def test_invalid_findings_error_names_cause(findings, message):
    with pytest.raises(bngui.Error, match=message):
        bngui.Inference(load_example("sprinkler")).posteriors(**findings)


def test_empty_and_single_state_networks_have_trivial_posteriors():
    assert len(bngui.Inference(from_arcs(0, [])).posteriors()) == 0
    net = with_random_cpts(from_arcs(80, [(parent, 79) for parent in range(79)]), 1, (1,))
    assert bngui.Inference(net).posteriors({"n3": "s0"})["n79"].tolist() == [1]


@requires_public_networks
@pytest.mark.parametrize(
    "name", ["child", "alarm", "hepar2", "pathfinder", "andes", "pigs", "mildew", "munin2"]
)
def test_classic_networks_match_pyagrum(name):
    pyagrum, net, rng = pytest.importorskip("pyagrum"), load_classic(name), random.Random(1)
    assignment = sample_assignment(net, rng)
    evidence = {node: assignment[node] for node in rng.sample(net.names, 6)}
    peer_engine = pyagrum.LazyPropagation(model := to_pyagrum(net))
    peer_engine.setEvidence(
        {net.names.index(n): net.states(n).index(s) for n, s in evidence.items()}
    )
    posteriors = bngui.Inference(net).posteriors(evidence)
    for index in model.nodes():
        np.testing.assert_allclose(
            posteriors[net.names[index]], peer_engine.posterior(index).toarray(), atol=1e-9
        )


def test_tolerated_row_sum_errors_do_not_accumulate():
    net = from_arcs(1001, [(0, child) for child in range(1, 1001)])
    cpd = TabularCpd.from_rows(np.array([[0.5, 0.4999991], [0.5, 0.5000009]]))
    net = net.with_nodes(replace(n, cpd=cpd) for n in net.network.nodes.values())
    posteriors = bngui.Inference(with_cpt(net, "n0", [[0.3, 0.7]])).posteriors()
    assert posteriors["n0"] == pytest.approx([0.3, 0.7], abs=1e-12)
