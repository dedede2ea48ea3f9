"""Parsing and evaluating the mean and variance expressions of Gaussian nodes."""

import contextlib
import math
import random

import pytest

import bngui
from bngui.edits.gaussians import set_expression, set_variable_type
from bngui.edits.nodes import rename_node
from bngui.edits.structure import insert_subnetwork, remove_items
from bngui.formats.notation import apply_arc_notation
from bngui.model.cpds.linear_gaussian import GaussianExpressions, LinearGaussianCpd
from tests.support.networks import build_template_network, get_node

NET = build_template_network(
    r'a, b, k, \sigma^2 -> y; z -> "log gain"; \mu -> z',
    dict.fromkeys(["a", "b", "y", "log gain", r"\mu"], ("0", "1")),
    {"k": [3], r"\sigma^2": [4]},
)


def set_y_expression(text, part="mean", net=NET):
    return set_expression(net, net.network.id_by_name["y"], part, text)


def get_y_cpd(net):
    return net.network.ground_network.nodes[net.network.id_by_name["y"]].cpd


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*a - b/4", (1, 2, -0.25)),
        ("2a + k b", (0, 2, 3)),
        ("-k^2*a + k**-1", (1 / 3, -9, 0)),
        ("(a + 1)*(k - 1) − 0,5·b", (2, 2, -0.5)),
        ("a k² + 2^k^2", (512, 9, 0)),
        ("sqrt(k + 1)*(a - -b) + a", (0, 3, 2)),
        (r"a/\sigma^2 + sin(pi/2)", (1, 0.25, 0)),
        ("1e-3 + exp(1)*b", (0.001, 0, math.e)),
    ],
)
def test_mean_expression_evaluates_to_coefficients(text, expected):
    cpd = get_y_cpd(set_y_expression(text))
    assert (cpd.intercept, *cpd.weights) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*b", "not linear: it multiplies a by b"),
        ("k/a", "not linear: it divides by a"),
        ("a^2", "not linear: it takes a power of a"),
        ("2^b", "not linear: b is an exponent"),
        ("exp(a)", r"not linear: a is inside exp\(\)"),
        ("a +", "ends too soon"),
        ("a) + 1", "out of place"),
        ("q", "no node named “q”"),
        ("z", "z is discrete"),
        ("y", "cycle"),
        ("1/0", "cannot be inf"),
        ("__import__('os').getcwd()", "no node named"),
        ("(" * 500 + "a" + ")" * 500, "nested more than 50"),
    ],
)
def test_invalid_mean_error_names_cause(text, message):
    with pytest.raises(bngui.Error, match=message):
        set_y_expression(text)


@pytest.mark.parametrize(
    ("text", "message"), [("a", "not a"), ("0", "cannot be 0"), ("-1", "cannot be -1")]
)
def test_variance_must_be_positive_and_constant(text, message):
    with pytest.raises(bngui.Error, match=message):
        set_y_expression(text, "variance")


def test_referencing_node_adds_arc():
    net = set_y_expression("mu + 2 log gain")
    assert get_node(net, "y").cpd.mean == r'\mu + 2 "log gain"'
    assert {(r"\mu", "y"), ("log gain", "y")} <= set(net.arcs)


@pytest.mark.parametrize("name", ["exp", 'say "a"', "4", "b + 1", "x_{n}", "{0}"])
def test_renaming_parent_updates_expression(name):
    net = set_y_expression("2*a + 3*b + exp(0)")
    assert get_y_cpd(rename_node(net, net.network.id_by_name["a"], name)) == get_y_cpd(net)


def test_pasted_expression_references_pasted_parents():
    net = insert_subnetwork(subnetwork := set_y_expression("k*a"), subnetwork, 0)
    assert get_node(net, "y2").cpd.mean == "k2*a2"


def test_unmarginalized_parent_stays_in_mean_and_can_be_restored():
    net = set_y_expression("5 + 2*a")
    edited = remove_items(net, [net.network.id_by_name["a"]], (), lambda *_: None)
    assert "a is not one of its parents" in bngui.Inference(edited).posteriors().withheld["y"]
    restored = apply_arc_notation(edited, "a -> y")
    assert get_y_cpd(
        set_variable_type(restored, [restored.network.id_by_name["a"]], GaussianExpressions())
    ) == LinearGaussianCpd(5, (0, 2), 1)


def test_removing_zero_weight_parent_drops_its_term():
    net = set_y_expression("5 + 0*a + b")
    assert get_y_cpd(
        remove_items(net, [net.network.id_by_name["a"]], (), lambda *_: None)
    ) == LinearGaussianCpd(5, (1,), 1)


def test_random_expression_is_accepted_or_raises_error():
    rng, tokens = random.Random(1), [*'ab k()+-*/^.,;"{}²\\', "1", "0", "1e999", "exp", "log", "**"]
    accepted_count = 0
    for _ in range(3000):
        text = "".join(rng.choices(tokens, k=rng.randint(1, 7)))
        with contextlib.suppress(bngui.Error):
            bngui.Inference(set_y_expression(text, rng.choice(["mean", "variance"]))).posteriors()
            accepted_count += 1
    assert accepted_count > 100
