"""The released library examples, and snapshots of the command line's JSON and file output.

After an intended change of output, rewrite the snapshots with `BNGUI_UPDATE_SNAPSHOTS=1`.
"""

import doctest
import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from bngui.cli import main

DIRECTORY = Path(__file__).parent
PROJECT_ROOT = DIRECTORY.parents[1]
INPUT_DIRECTORIES = {
    "examples": PROJECT_ROOT / "resources" / "examples",
    "released": DIRECTORY / "released" / "format-1",
}
JSON_COMMANDS = [
    "info examples/fuel-gauge.bngui",
    "info released/discrete.bngui",
    "info released/plates.bngui",
    "dsep examples/descendant.bngui -x a -y b --given c",
    "dsep examples/sprinkler.bngui -x Sprinkler -y Rain --given Cloudy",
    "dsep examples/polynomial-regression.bngui -x t_new -y t_1 --given w_0 --max-paths 2",
    "blanket examples/burglary.bngui Burglary",
    "query examples/fuel-gauge.bngui --evidence Gauge=empty --most-probable",
    "query examples/sprinkler.bngui Rain --do Sprinkler=on --likelihood Cloudy=0.2,0.8",
    "query examples/polynomial-regression.bngui t_new --evidence t_n=0.1,0.9,0.2",
    "query released/discrete.bngui",
    "convert examples/burglary.bngui net.xdsl",
    "convert examples/gaussian-mean.bngui net.json --allow-loss",
    "export examples/burglary.bngui figure.svg",
    "worksheet sheet.tex --seed 7",
]
LATEX_COMMANDS = {
    "descendant.tex": "export examples/descendant.bngui descendant.tex",
    "fuel-gauge.tex": "export examples/fuel-gauge.bngui fuel-gauge.tex",
    "discrete.tex": "export released/discrete.bngui discrete.tex",
    "plates.tex": "export released/plates.bngui plates.tex",
    "regression.tex": "export examples/polynomial-regression.bngui regression.tex --bars",
    "lesson.tex": "export released/discrete.bngui lesson.tex --lesson",
    "sheet-key.tex": "worksheet sheet.tex --seed 7 --level 3",
}
NETWORK_SUFFIXES = "bif xmlbif net xdsl dne dsc uai dagitty dot txt".split()


def run_command(command):
    argv = []
    for argument in shlex.split(command):
        prefix, _, name = argument.partition("/")
        argv.append(str(INPUT_DIRECTORIES[prefix] / name) if name else argument)
    assert main(argv) == 0


def assert_matches_snapshot(name, actual):
    path = DIRECTORY / "snapshots" / name
    if os.environ.get("BNGUI_UPDATE_SNAPSHOTS"):
        path.write_text(actual, encoding="utf-8", newline="\n")
    assert actual == path.read_text(encoding="utf-8")


@pytest.fixture
def output_directory(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_released_library_examples_pass(monkeypatch):
    monkeypatch.chdir(PROJECT_ROOT)
    path = DIRECTORY / "released" / "library-0.1.0.txt"
    results = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted) == (0, 29)


def test_json_output_matches_snapshot(output_directory, capsys):
    outputs = {}
    for command in JSON_COMMANDS:
        run_command(f"{command} --json")
        output = capsys.readouterr().out
        outputs[command] = json.loads(output, parse_float=lambda text: float(f"{float(text):.10g}"))
    assert_matches_snapshot("commands.json", json.dumps(outputs, ensure_ascii=False, indent=1))


@pytest.mark.skipif(sys.platform != "linux", reason="text metrics differ between font engines")
@pytest.mark.parametrize("name", LATEX_COMMANDS)
def test_latex_output_matches_snapshot(output_directory, name):
    run_command(LATEX_COMMANDS[name])
    assert_matches_snapshot(name, (output_directory / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("suffix", NETWORK_SUFFIXES)
def test_converted_network_matches_snapshot(output_directory, suffix):
    name = f"discrete.{suffix}"
    run_command(f"convert released/discrete.bngui {name} --allow-loss")
    assert_matches_snapshot(name, (output_directory / name).read_text(encoding="utf-8"))
