"""The most probable explanation in networks with noisy-MAX nodes."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

import bngui
from bngui.inference.discrete import mpe
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from tests.support.enumeration import assert_inference_matches_enumeration
from tests.support.networks import from_arcs, generate_random_network
from tests.support.noisy_networks import expand_noisy_nodes, with_noisy_nodes


def build_two_layer_network(cause_count, fan_ins, seed=0):
    """Return root causes, followed by one noisy-OR effect for each entry of `fan_ins`."""
    rng = random.Random(seed)
    arcs = [
        (cause, cause_count + index)
        for index, fan_in in enumerate(fan_ins)
        for cause in rng.sample(range(cause_count), fan_in)
    ]
    net, nodes = from_arcs(cause_count + len(fan_ins), arcs), []
    for node in net.network.nodes.values():
        if node.parents:
            strengths = [rng.uniform(0.2, 0.9) for _ in node.parents]
            rows = [row for strength in strengths for row in ([strength, 1 - strength], [0, 1])]
            cpd = NoisyMaxCpd.from_effects(np.array([*rows, [0.02, 0.98]]), (1, 0))
        else:
            prior = rng.uniform(0.02, 0.3)
            cpd = TabularCpd.from_rows(np.array([[prior, 1 - prior]]))
        nodes.append(replace(node, cpd=cpd))
    return net.with_nodes(nodes)


def sample_effect_evidence(net, seed=0):
    rng = random.Random(seed)
    effects = [node for node in net.network.nodes.values() if node.parents]
    return {node.name: rng.choice(node.states) for node in effects if rng.random() < 0.8}


@pytest.mark.parametrize(
    "settings",
    [
        {"MAX_CPT_CELLS": 0, "_SMALL_TABLE_CELLS": 0},
        {"MAX_CPT_CELLS": 12, "_SMALL_TABLE_CELLS": 0},
        {"_FACTOR_PLANNING_COST": 0, "_TABLE_CELL_COST": 30_000},
    ],
    ids=["search", "search_and_tables", "limited_search_then_tables"],
)
def test_mpe_strategies_match_enumeration(settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setattr(mpe, name, value)
    for seed in range(40):
        net = generate_random_network(seed, 6, 0.6, zeros=0.25)
        assert_inference_matches_enumeration(*with_noisy_nodes(net, seed), random.Random(seed))


@pytest.mark.parametrize(("cause_count", "fan_in"), [(20, 2), (20, 3), (20, 5), (13, 12)])
def test_mpe_of_forty_effects_matches_tables_without_search(cause_count, fan_in, monkeypatch):
    monkeypatch.setattr(mpe, "MAX_SEARCH_STEPS", 0)
    net = build_two_layer_network(cause_count, [fan_in] * 40)
    evidence = sample_effect_evidence(net)
    actual = bngui.Inference(net).most_probable(evidence)
    expected = bngui.Inference(expand_noisy_nodes(net)).most_probable(evidence)
    assert actual.states == expected.states
    assert actual.log_probability == pytest.approx(expected.log_probability)


def test_mpe_falls_back_to_search_when_tables_exceed_memory():
    net = build_two_layer_network(14, [14, 2, 2])
    evidence = {"n14": "true", "n15": "true"}
    actual = bngui.Inference(net, memory=20_000).most_probable(evidence)
    expected = bngui.Inference(expand_noisy_nodes(net)).most_probable(evidence)
    assert actual.states == expected.states
    assert actual.log_probability == pytest.approx(expected.log_probability)


def test_mpe_with_negative_findings_needs_no_search(monkeypatch):
    monkeypatch.setattr(mpe, "MAX_SEARCH_STEPS", 0)
    net = build_two_layer_network(60, [60, 4])
    engine, evidence = bngui.Inference(net), {"n60": "false", "n61": "false"}
    posteriors = engine.posteriors(evidence)  # the causes are independent given this evidence
    expected = math.prod(max(posterior) for posterior in posteriors.values())
    assert engine.most_probable(evidence).probability == pytest.approx(expected)


def test_mpe_search_reports_its_step_limit(monkeypatch):
    monkeypatch.setattr(mpe, "MAX_SEARCH_STEPS", 10)
    with pytest.raises(bngui.LimitError, match="within 10 steps"):
        bngui.Inference(build_two_layer_network(40, [40])).most_probable({"n40": "true"})
