"""Posteriors in the window with incomplete CPT rows, and with a density above the float range."""

import math
from dataclasses import replace

import pytest

import bngui
from tests.support.networks import build_template_network, load_example, with_cpt


def test_evidence_that_excludes_incomplete_row_restores_posteriors(user, tmp_path):
    net = with_cpt(load_example("sprinkler"), "Rain", [[0.8, 0.2], [math.nan, math.nan]])
    bngui.save(net, path := tmp_path / "unfinished.bngui")
    user.open_file(path)
    user.focus_canvas()
    user.press_keys("Ctrl+B")
    assert user.get_monitor_value("Rain") is None
    user.click_state("Cloudy", "true")
    assert user.get_monitor_value("Rain") == pytest.approx(0.2, abs=1e-6)
    user.click_state("Cloudy", "false")
    assert user.get_monitor_value("Rain") is None


def test_factorization_bar_shows_density_above_float_range(user, tmp_path):
    net = build_template_network("x", gaussian={"x": ("0", "0.01")}, plates=[("x", 600)])
    query = net.query
    for node_id in net.network.ground_network.nodes:
        query = query.with_value(node_id, 0.0)
    bngui.save(replace(net, query=query), path := tmp_path / "density.bngui")
    user.open_file(path)
    user.wait_until_idle()
    # (2π · 0.01) ** -300
    assert "3.52 × 10³⁶⁰" in user.factorization_text
