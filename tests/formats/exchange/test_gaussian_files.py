"""Gaussian networks and plates in files."""

import contextlib
import json
import random

import numpy as np
import pytest

import bngui
from bngui.formats.reading import read_text
from tests.support.networks import generate_random_dag, load_example, with_random_gaussians

XDSL_EQUATION_TEMPLATE = """<smile id="n"><nodes>
<equation id="A"><definition lower="0" upper="9">A=Normal(1,2)</definition></equation>
<equation id="B"><parents>A</parents><definition>B={}</definition></equation></nodes></smile>"""


def compute_priors(net):
    return {name: tuple(p) for name, p in bngui.Inference(net).posteriors().items()}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("suffix", [".json", ".bngui"])
def test_round_trip_keeps_gaussian_network(seed, suffix, tmp_path):
    net = with_random_gaussians(generate_random_dag(rng := random.Random(seed), 9, 0.4), rng)[0]
    assert bngui.save(net, path := tmp_path / f"net{suffix}") == []
    assert bngui.load(path).network == net.network


def test_pgmpy_computes_same_variances_from_written_json(tmp_path):
    models = pytest.importorskip("pgmpy.models")
    net = load_example("polynomial-regression")
    bngui.save(net, tmp_path / "net.json", allow_loss=True)
    peer_model = models.LinearGaussianBayesianNetwork.load(str(tmp_path / "net.json"))
    _, covariance = peer_model.to_joint_gaussian()
    assert sorted(covariance.diagonal()) == pytest.approx(
        sorted(v for _, v in compute_priors(net).values())
    )


@pytest.mark.parametrize("name", ["gaussian-mean", "polynomial-regression", "naive-bayes"])
def test_plated_example_round_trips(name, tmp_path):
    bngui.save(net := load_example(name), tmp_path / "net.bngui")
    assert bngui.load(tmp_path / "net.bngui") == net


def test_exchange_formats_store_ground_network(tmp_path):
    net = load_example("naive-bayes")
    assert "Plates: unrolled into 3 nodes." in bngui.save(net, tmp_path / "net.bif")
    assert compute_priors(bngui.load(tmp_path / "net.bif")) == compute_priors(net)
    with pytest.raises(bngui.Error, match="z is discrete"):
        bngui.save(net, tmp_path / "net.json")
    net = load_example("polynomial-regression")
    with pytest.raises(bngui.LossError, match="Gaussian nodes"):
        bngui.save(net, tmp_path / "net.xmlbif")
    with pytest.raises(bngui.LossError, match="observed values"):
        bngui.save(net, tmp_path / "net.json")
    for suffix in (".xmlbif", ".json"):
        bngui.save(net, tmp_path / f"net{suffix}", allow_loss=True)
        assert bngui.load(tmp_path / f"net{suffix}").arcs == net.arcs
    assert compute_priors(bngui.load(tmp_path / "net.json")) == compute_priors(net)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A*2+Normal(2,0.5)+A", (5, 36.25)),
        ("Normal(3*A-1, 2)", (2, 40)),
        ("-2*Normal(1,1) + normal(0,3)/3 - (A)", (-3, 9)),
    ],
)
def test_xdsl_reads_linear_gaussian_equation(text, expected):
    net = read_text(XDSL_EQUATION_TEMPLATE.format(text)).document_state
    assert compute_priors(net)["B"] == pytest.approx(expected)
    assert net.remarks == ("Skipped: the bounds of equations.",)


@pytest.mark.parametrize(
    "text", ["A*Normal(0,1)", "Normal(0,A)", "Uniform(0,1)", "2*A", "A^2+Normal(0,1)"]
)
def test_xdsl_rejects_non_linear_gaussian_equation(text):
    with pytest.raises(bngui.Error, match="line 3: the equation of B is not linear-Gaussian"):
        read_text(XDSL_EQUATION_TEMPLATE.format(text))


@pytest.mark.parametrize("suffix", [".json", ".bngui"])
def test_mutated_json_gives_network_or_error(suffix, tmp_path):
    bngui.save(
        load_example("polynomial-regression"), path := tmp_path / f"n{suffix}", allow_loss=True
    )
    rng, text, opened_count = random.Random(1), path.read_text(encoding="utf-8"), 0
    values = [None, 0, 1, 2, -1, 1e300, "", "w_0", "fixed", [], [1, 2], {}, True]
    for _ in range(1500):
        container = data = json.loads(text)
        while True:
            keys = list(container) if isinstance(container, dict) else range(len(container))
            child = container[key := rng.choice(keys)]
            if not (isinstance(child, (dict, list)) and child and rng.random() < 0.85):
                break
            container = child
        container[key] = rng.choice(values)
        with contextlib.suppress(bngui.Error):
            posteriors = bngui.Inference(read_text(json.dumps(data)).document_state).posteriors()
            assert np.isfinite(
                [posteriors[name] for name in posteriors if name not in posteriors.withheld]
            ).all()
            opened_count += 1
    assert opened_count > 30
