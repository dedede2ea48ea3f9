"""Invalid arguments of `bngui export` and `bngui worksheet`."""

import pytest

import bngui
from bngui.cli import main
from tests.support.networks import parse_graph


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export in.bngui a.gif", "must end in .pdf, .svg, .png or .tex"),
        ("export in.bngui a.svg -x a --given a", "a is in both"),
        ("export in.bngui a.svg -x q", "no node named"),
        ("export in.bngui a.pdf --lesson", "no lesson"),
        ("export in.bngui nowhere/a.pdf", "Cannot save"),
        ("worksheet a.pdf", "--seed"),
        ("worksheet a.pdf --seed 1 --level 4", "level must be from 1 to 3"),
        ("worksheet a.pdf --seed 1 --on in.bngui", "too few nodes"),
    ],
)
def test_invalid_command_reports_cause_and_writes_no_file(
    output_directory, capsys, command, message
):
    bngui.save(parse_graph("a -> b"), "in.bngui")
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
    assert {path.name for path in output_directory.iterdir()} == {"in.bngui", "secret.tex"}
