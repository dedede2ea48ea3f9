"""Gaussian posteriors against dense conditioning and exact fractions."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

import bngui
from bngui.analysis.independence_test import check_independence
from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits.structure import remove_items
from bngui.inference.gaussian import sparse_qr
from bngui.model.query import Query
from tests.support.networks import (
    build_template_network,
    generate_random_dag,
    generate_sparse_dag,
    with_cpt,
    with_random_gaussians,
)


def compute_dense_posterior(weights, intercepts, variances, evidence, interventions):
    """Return the posterior mean and covariance, and the log density of `evidence`."""
    weights, intercepts, variances = weights.copy(), intercepts.copy(), variances.copy()
    for node_id, value in interventions.items():
        weights[node_id], intercepts[node_id], variances[node_id] = 0, value, 0
    total_effects = np.linalg.inv(np.eye(len(weights)) - weights)
    mean, covariance, observed_ids = (
        total_effects @ intercepts,
        total_effects * variances @ total_effects.T,
        list(evidence),
    )
    observed_covariance, residual = (
        covariance[np.ix_(observed_ids, observed_ids)],
        np.array(list(evidence.values())) - mean[observed_ids],
    )
    gain = covariance[:, observed_ids] @ np.linalg.inv(observed_covariance)
    log_density = (
        -(
            np.linalg.slogdet(math.tau * observed_covariance)[1]
            + residual @ np.linalg.solve(observed_covariance, residual)
        )
        / 2
    )
    return mean + gain @ residual, covariance - gain @ covariance[observed_ids], log_density


def build_regression_network():
    mean_template = "w0 + w1*{0} + w2*{0}^2"
    return build_template_network(
        "w_0, w_1, w_2, x_n -> t_n; u -> t",
        {"t_n": (mean_template.format("x"), "0.04"), "t": (mean_template.format("u"), "0.04")}
        | dict.fromkeys(["w_0", "w_1", "w_2"], ("0", "2")),
        {"x_n": [0, 0.5, 1], "u": [0.25]},
        [("x_n t_n", 3)],
    )


@pytest.mark.parametrize("max_dense_variables", [0, 150])
@pytest.mark.parametrize("seed", range(30))
def test_random_networks_match_dense_conditioning(seed, max_dense_variables, monkeypatch):
    monkeypatch.setattr(sparse_qr, "_MAX_DENSE_VARIABLES", max_dense_variables)
    rng = random.Random(seed)
    structure = (
        generate_sparse_dag(rng, 220)
        if seed < 4
        else generate_random_dag(rng, rng.randint(2, 25), rng.random() / 2)
    )
    net, *arrays = with_random_gaussians(structure, rng)
    node_ids = rng.sample(range(len(net.names)), rng.randint(0, len(net.names) // (1 + seed % 3)))
    evidence, interventions = (
        {node_id: rng.uniform(-3, 3) for node_id in values}
        for values in (node_ids[2:], node_ids[:2])
    )
    mean, covariance, log_density = compute_dense_posterior(*arrays, evidence, interventions)
    posteriors = bngui.Inference(net).posteriors(
        *(
            {net.names[node_id]: value for node_id, value in values.items()}
            for values in (evidence, interventions)
        )
    )
    expected = np.stack([mean, covariance.diagonal()], axis=1)
    np.testing.assert_allclose(
        [posteriors[name] for name in net.names], expected, rtol=1e-9, atol=1e-9
    )
    assert posteriors.log_probability == pytest.approx(log_density, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_partial_correlation_matches_dense_conditioning_and_d_separation(seed):
    rng = random.Random(seed)
    net, *arrays = with_random_gaussians(generate_random_dag(rng, 8, 0.3), rng)
    a, b, c, *given = rng.sample(range(8), rng.randint(3, 7))
    covariance = compute_dense_posterior(*arrays, dict.fromkeys(given, 0.0), {})[1]
    result = check_independence(net.network.ground_network, Query((a, b), (c,), tuple(given)))
    correlations = [
        covariance[k, c] / math.sqrt(covariance[k, k] * covariance[c, c]) for k in (a, b)
    ]
    log_determinants = [
        np.linalg.slogdet(covariance[np.ix_(k, k)])[1] for k in ([a, b], [c], [a, b, c])
    ]
    assert result.coefficient == pytest.approx(max(correlations, key=abs), abs=1e-9)
    assert result.mutual_information == pytest.approx(
        (log_determinants[0] + log_determinants[1] - log_determinants[2]) / math.log(4), abs=1e-9
    )
    names = (net.network.get_names(node_ids) for node_ids in ((a, b), (c,), given))
    assert result.is_independent == bngui.d_separated(net, *names)


@pytest.mark.parametrize("seed", range(25))
def test_removing_arcs_keeps_child_marginal(seed):
    rng = random.Random(seed)
    net = with_random_gaussians(generate_random_dag(rng, 7, 0.7), rng)[0]
    child = max(net.network.nodes.values(), key=lambda node: len(node.parents))
    removed_parent_ids = rng.sample(child.parents, rng.randint(1, len(child.parents)))
    edited = remove_items(
        net, (), [(parent, child.id) for parent in removed_parent_ids], ParentMarginalizer()
    )
    expected, actual = (bngui.Inference(n).posteriors()[child.name] for n in (net, edited))
    assert actual == pytest.approx(expected, rel=1e-10)


def test_removing_regression_parent_keeps_or_withholds_marginals():
    net = build_regression_network()
    expected = bngui.Inference(net).posteriors()
    for name, withheld_names in (("u", []), ("w_0", []), ("w_1", ["t_1", "t_2", "t_3"])):
        actual = bngui.Inference(
            remove_items(net, [net.network.id_by_name[name]], (), ParentMarginalizer())
        ).posteriors()
        assert list(actual.withheld) == withheld_names
        for node_name in actual.keys() - withheld_names:
            assert actual[node_name] == pytest.approx(expected[node_name], abs=1e-11)


def test_extreme_variance_ratio_keeps_precision():
    net = build_template_network(
        "a -> b -> c -> d",
        {"a": ("0", "1e8"), "b": ("a", "1e-10"), "c": ("b", "1e8"), "d": ("c", "1e-12")},
    )
    large_variance, small_variance = Fraction(10**8), Fraction(1, 10**10)
    posterior = bngui.Inference(net).posteriors({"c": 3})["a"]
    gain = large_variance / (2 * large_variance + small_variance)
    assert posterior == pytest.approx(
        (float(3 * gain), float(large_variance - large_variance * gain)), rel=1e-9
    )
    assert bngui.Inference(net).posteriors()["d"].variance == pytest.approx(2e8, rel=1e-12)


def test_float_overflow_raises_limit_error():
    expressions = {b: (f"1e90*{a}", "1") for a, b in zip("abcd", "bcde", strict=True)}
    net = build_template_network("a -> b -> c -> d -> e", {"a": ("1", "1"), **expressions})
    with pytest.raises(bngui.LimitError, match="float"):
        bngui.Inference(net).posteriors()


def test_curve_matches_closed_form_posterior():
    evidence, values = {"t_n": [0.1, 0.9, 0.2]}, [-1, 0, 0.25, 2]
    curve = bngui.Inference(build_regression_network()).curve("t", "u", values, evidence)
    design, prediction_design = np.vander([0, 0.5, 1], 3), np.vander(values, 3)
    covariance = np.linalg.inv(np.eye(3) / 2 + design.T @ design / 0.04)
    np.testing.assert_allclose(
        curve.mean, prediction_design @ covariance @ design.T @ evidence["t_n"] / 0.04, rtol=1e-10
    )
    np.testing.assert_allclose(
        curve.variance,
        (prediction_design @ covariance @ prediction_design.T).diagonal() + 0.04,
        rtol=1e-10,
    )
    assert (curve.mean[2], curve.variance[2]) == pytest.approx((0.546650, 0.064359), abs=5e-7)


def test_curve_in_plate_varies_one_instance_and_ignores_its_evidence():
    engine = bngui.Inference(build_regression_network())
    inside = engine.curve("t_1", "x_n", [0.25, 3], {"t_n": [7, 0.9, 0.2]})
    outside = engine.curve("t", "u", [0.25, 3], {"t_n": [None, 0.9, 0.2]})
    np.testing.assert_allclose(inside, outside, rtol=1e-10)


def test_curve_is_nan_for_non_positive_variance():
    net = build_template_network(
        "m, s -> x", {"m": ("0", "1"), "x": ("m", "s")}, {"s": []}, [("x", 2)]
    )
    curve = bngui.Inference(net).curve("m", "s", [-1, 0.5, 2], {"x": [1, 2]})
    np.testing.assert_allclose(curve.mean, [np.nan, 3 / 2.5, 3 / 4])
    with pytest.raises(bngui.UnfinishedError, match="must be positive"):
        bngui.Inference(net).curve("m", "s", [-1], {"x": [1, 2]})


def test_only_posteriors_requiring_discrete_to_gaussian_arc_are_withheld():
    net = build_template_network(
        "z -> x <- m; m -> y", {"m": ("1", "2"), "x": ("m", "1"), "y": ("2m", "1")}
    )
    engine = bngui.Inference(with_cpt(net, "z", [[0.4, 0.6]]))
    posteriors = engine.posteriors({"z": "true"})
    assert posteriors["y"] == pytest.approx((2, 9))
    assert list(posteriors.withheld) == ["x"]
    assert "z → x joins a discrete and a Gaussian" in posteriors.withheld["x"]
    assert engine.posteriors({"x": 1}).withheld.keys() == {"z", "m", "y"}
    assert engine.posteriors(do={"x": 1})["z"] == pytest.approx([0.4, 0.6])
    assert not bngui.d_separated(net, "z", "y", "x")


def test_arc_leaving_plate_is_unrolled_but_withholds_child_posterior():
    net = build_template_network("x -> s", {"x": ("0", "1"), "s": ("x", "1")}, plates=[("x", 3)])
    assert net.arcs == (("x_1", "s"), ("x_2", "s"), ("x_3", "s"))
    posteriors = bngui.Inference(net).posteriors()
    assert posteriors["x_2"] == (0, 1)
    assert "x → s leaves a plate" in posteriors.withheld["s"]


def test_ten_thousand_latent_instances_match_closed_form():
    expressions = {"m": ("0", "1"), "z": ("m", "0.5"), "x": ("z", "0.25")}
    net = build_template_network("m -> z -> x", expressions, plates=[("z x", 10_000)])
    data = np.random.default_rng(1).normal(1, 1, 10_000)
    posteriors = bngui.Inference(net).posteriors({"x": data})
    variance = 1 / (1 + 10_000 / 0.75)
    assert posteriors["m"] == pytest.approx((variance * data.sum() / 0.75, variance), rel=1e-10)
    expected = ((posteriors["m"].mean + 2 * data[6]) / 3, 1 / 6 + variance / 9)
    assert posteriors["z_7"] == pytest.approx(expected, rel=1e-10)


def test_many_instances_with_many_parents_fit_memory_budget():
    names = [f"w{i}" for i in range(14)]
    expressions = dict.fromkeys(names, ("1", "2")) | {"t": (" + ".join(names), "1")}
    net = build_template_network(f"{', '.join(names)} -> t", expressions, plates=[("t", 3000)])
    posteriors = bngui.Inference(net, memory=20 * 2**20).posteriors({"t_1": 43})
    assert posteriors["t_3000"] == pytest.approx((42, 1 + 28 / 29))


@pytest.mark.parametrize(
    ("run_query", "message"),
    [
        (lambda e: e.posteriors({"t": "high"}), "takes a number"),
        (lambda e: e.posteriors({"t": math.nan}), "takes a number"),
        (lambda e: e.posteriors({"t_n": [1, 2]}), "list of 3 values"),
        (lambda e: e.posteriors({"t_n": [1, 2, 3], "t_1": 4}), "two values"),
        (lambda e: e.posteriors({"u": 1}), "fixed parameter"),
        (lambda e: e.posteriors()["t_n"], "such as t_1"),
        (lambda e: e.posteriors(likelihood={"t": [1]}), "not discrete"),
        (lambda e: e.curve("t", "w_0", [1]), "fixed parameter"),
    ],
)
def test_invalid_query_error_names_cause(run_query, message):
    with pytest.raises(bngui.Error, match=message):
        run_query(bngui.Inference(build_regression_network()))
