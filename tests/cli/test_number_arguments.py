"""Numbers in the options and the JSON output of `bngui query`."""

import json
import math

import pytest

import bngui
from bngui.cli import main
from bngui.edits.gaussians import set_expression
from bngui.edits.plates import set_plate_index_and_count
from tests.support.networks import get_node, load_example


def save_gaussian_mean(path, instance_count):
    net = load_example("gaussian-mean")
    plate = next(iter(net.network.plates.values()))
    net = set_plate_index_and_count(net, plate.id, plate.index_name, instance_count)
    bngui.save(set_expression(net, get_node(net, "x_n").id, "variance", "0.01"), path)
    return str(path)


def run_json_query(capsys, *argv):
    assert main(["query", *argv, "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def test_overflowing_density_is_null_in_json(capsys, tmp_path):
    path = save_gaussian_mean(tmp_path / "mean.bngui", 600)
    data = run_json_query(capsys, path, "--evidence", "x_n=" + ",".join(["0.5"] * 600))
    assert data["probability"] is None
    assert data["log_probability"] == pytest.approx(-300 * math.log(0.02 * math.pi), abs=10)


@pytest.mark.parametrize(("text", "values"), [("0.1,0.9,0.2", [0.1, 0.9, 0.2]), ("1,2", [1, 2])])
def test_evidence_list_is_split_at_commas(capsys, tmp_path, text, values):
    path = save_gaussian_mean(tmp_path / "mean.bngui", len(values))
    data = run_json_query(capsys, path, "--evidence", f"x_n={text}")
    expected = bngui.Inference(bngui.load(path)).posteriors({"x_n": values})
    assert data["log_probability"] == expected.log_probability


def test_ambiguous_likelihood_is_rejected(capsys, tmp_path):
    bngui.save(load_example("fuel-gauge"), tmp_path / "gauge.bngui")
    assert main(["query", str(tmp_path / "gauge.bngui"), "--likelihood", "Gauge=1,000:1"]) != 0
    assert "thousands separator" in capsys.readouterr().err
