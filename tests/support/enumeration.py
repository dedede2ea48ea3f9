"""Discrete inference by enumeration, as a test oracle."""

import math

import numpy as np
import pytest

import bngui
from tests.support.networks import enumerate_joint


def generate_random_findings(net, rng):
    """Return random (evidence, do, likelihood) arguments for `Inference.posteriors`."""
    names = rng.sample(net.names, rng.randrange(4))
    evidence = {name: rng.choice(net.states(name)) for name in names}
    do = {name: evidence.pop(name) for name in names if rng.random() < 0.3}
    likelihood_names = rng.sample(net.names, rng.randrange(3))
    return (
        evidence,
        do,
        {n: [rng.choice([0, 0.3, 1, 5]) for _ in net.states(n)] for n in likelihood_names},
    )


def enumerate_weighted_assignments(net, evidence, do, likelihood):
    """Return the unnormalized weight of each joint assignment that agrees with `evidence`."""
    return {
        assignment: p
        * math.prod(
            w[net.states(n).index(dict(assignment)[n])] / max(1, *w) for n, w in likelihood.items()
        )
        for assignment, p in enumerate_joint(net, do).items()
        if evidence.items() <= assignment
    }


def assert_inference_matches_enumeration(net, tabular_net, rng):
    """Compare the posteriors and MPE of `net` with the enumerated joint of `tabular_net`."""
    engine = bngui.Inference(net)
    for _ in range(6):
        findings = generate_random_findings(net, rng)
        weights = enumerate_weighted_assignments(tabular_net, *findings)
        if not (total := sum(weights.values())):
            for run_query in (engine.posteriors, engine.most_probable):
                with pytest.raises(bngui.ImpossibleEvidenceError):
                    run_query(*findings)
            continue
        posteriors = engine.posteriors(*findings)
        assert posteriors.probability == pytest.approx(total, rel=1e-9)
        for name in net.names:
            expected = [
                sum(p for w, p in weights.items() if (name, s) in w) for s in net.states(name)
            ]
            assert posteriors[name] == pytest.approx(np.array(expected) / total, abs=1e-9)
        single_posterior = engine.posteriors(*findings, nodes=[name := rng.choice(net.names)])
        assert single_posterior[name] == pytest.approx(posteriors[name], abs=1e-12)
        mpe = engine.most_probable(*findings)
        assert weights[frozenset(mpe.states.items())] == pytest.approx(
            max(weights.values()), rel=1e-9
        )
        assert mpe.probability == pytest.approx(max(weights.values()) / total, rel=1e-9)
