"""The query and conversion subcommands: output, exit codes and imported modules."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import bngui
from bngui.cli import main
from bngui.resource_paths import RESOURCE_DIRECTORY

DESCENDANT_PATH = str(RESOURCE_DIRECTORY / "examples" / "descendant.bngui")


def run_command(capsys, *argv):
    assert main(argv) == 0
    return capsys.readouterr().out


def test_info_lists_nodes_arcs_and_parameter_count(capsys):
    assert "5 nodes, 4 arcs" in run_command(capsys, "info", DESCENDANT_PATH)
    data = json.loads(run_command(capsys, "info", DESCENDANT_PATH, "--json"))
    assert (data["names"], data["parameters"]) == (list("abcef"), 10)
    assert ["e", "c"] in data["arcs"]


def test_dsep_ignores_saved_query(capsys):
    assert "blocked: a → e ← f → b" in run_command(
        capsys, "dsep", DESCENDANT_PATH, "-x", "a", "-y", "b"
    )
    data = json.loads(
        run_command(capsys, "dsep", DESCENDANT_PATH, "-x", "a", "-y", "b", "--given", "c", "--json")
    )
    assert (data["separated"], data["complete"], data["paths"][0]["open"]) == (False, True, True)
    assert data["paths"][0]["steps"][0]["observed_descendants"] == ["c"]


def test_blanket_lists_co_parents_and_children(capsys):
    assert "Co-parents: a (shares e)" in run_command(capsys, "blanket", DESCENDANT_PATH, "f")
    assert json.loads(run_command(capsys, "blanket", DESCENDANT_PATH, "f", "--json"))[
        "children"
    ] == [
        "b",
        "e",
    ]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["info", "missing.bif"], "missing.bif"),
        (["dsep", DESCENDANT_PATH, "-x", "a"], "-y"),
        (["dsep", DESCENDANT_PATH, "-x", "a", "-y", "a"], "a is in both"),
        (["blanket", DESCENDANT_PATH, "z"], "no node named “z”"),
        (["query", DESCENDANT_PATH, "--evidence", "a=maybe"], "a has no state"),
        (["query", DESCENDANT_PATH, "--evidence", "a=true", "a=false"], "two values"),
        (["dspe"], "neither a file nor a command"),
    ],
)
def test_error_is_short_and_exits_with_status_2(capsys, argv, message):
    assert main(argv) == 2
    stdout, stderr = capsys.readouterr()
    assert message in stderr
    assert not stdout
    assert len(stderr.splitlines()) <= 2


def test_library_and_cli_do_not_import_qt():
    code = (
        f"import sys, bngui.cli; bngui.cli.main(['info', {DESCENDANT_PATH!r}]); print(*sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert b"bngui.api.separation" in result.stdout
    assert b"PySide6" not in result.stdout


def test_query_prints_posteriors_as_text_and_json(capsys):
    path = str(RESOURCE_DIRECTORY / "examples" / "fuel-gauge.bngui")
    text = run_command(capsys, "query", path, "Fuel", "--evidence", "Gauge=empty", "Battery=flat")
    assert text == "Fuel  full=0.888889  empty=0.111111\n\nProbability of the evidence: 0.081\n"
    argv = ("--do", "Battery=charged", "--likelihood", "Gauge=0,1", "--most-probable", "--json")
    data = json.loads(run_command(capsys, "query", path, *argv))
    assert data["posteriors"]["Fuel"]["empty"] == pytest.approx(0.08 / 0.26)
    assert data["most_probable"]["states"]["Fuel"] == "full"


def test_convert_lists_losses_and_requires_flag_to_drop_cpts(capsys, tmp_path):
    assert "The question: left out." in run_command(
        capsys, "convert", DESCENDANT_PATH, str(tmp_path / "d.net")
    )
    assert main(["convert", DESCENDANT_PATH, str(tmp_path / "d.dot")]) == 2
    assert "--allow-loss" in capsys.readouterr().err
    run_command(capsys, "convert", DESCENDANT_PATH, str(tmp_path / "d.dot"), "--allow-loss")
    assert bngui.load(tmp_path / "d.dot").arcs == bngui.load(tmp_path / "d.net").arcs


def test_query_accepts_gaussian_values_for_plate(capsys):
    path = str(RESOURCE_DIRECTORY / "examples" / "gaussian-mean.bngui")
    text = run_command(capsys, "query", path, "μ", "--evidence", "x_n=0.8,1.2,1.6")
    assert "mean=1.10769  variance=0.0769231" in text
    assert "Density of the evidence" in text
    data = json.loads(run_command(capsys, "query", path, "x_n", "--do", "μ=-2", "--json"))
    assert data["posteriors"] == {f"x_{n}": {"mean": -2, "variance": 0.25} for n in (1, 2, 3)}
    assert main(["query", path, "--evidence", "x_n=1,abc,3"]) == 2
    assert "Value 2 for x_n" in capsys.readouterr().err


def test_application_module_does_not_import_numpy():
    code = "import PySide6.QtCore, bngui.cli, bngui.ui.shell.application, sys\n"
    code += "sys.exit('numpy' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code], cwd=Path(__file__).parents[2]) == 0
