"""Probabilities and densities of the evidence outside the float range."""

import math

import pytest

import bngui
from bngui.formatting import format_log_probability
from tests.support.networks import build_template_network, load_example


@pytest.mark.parametrize(("value", "expected"), [(0.0, math.inf), (1.0, 0.0)])
def test_density_outside_float_range_saturates(value, expected):
    net = build_template_network("x", gaussian={"x": ("0", "0.01")}, plates=[("x", 600)])
    posteriors = bngui.Inference(net).posteriors({"x": [value] * 600})
    log_density = -300 * (math.log(math.tau * 0.01) + value**2 / 0.01)
    assert posteriors.log_probability == pytest.approx(log_density)
    assert posteriors.probability == expected


def test_density_above_float_range_is_formatted():
    assert format_log_probability(math.log(2.5) + 400 * math.log(10)) == "2.50 × 10⁴⁰⁰"


def test_likelihood_ratio_below_float_range_has_finite_logarithm():
    engine = bngui.Inference(load_example("sprinkler"))
    posteriors = engine.posteriors({"Cloudy": "true"}, likelihood={"Cloudy": [1e-200, 1e200]})
    assert posteriors.log_probability == pytest.approx(math.log(0.5) - 400 * math.log(10))
