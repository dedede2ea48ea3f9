"""Fixtures that run exports in a temporary working directory."""

import pytest

import bngui
from bngui.cli import main


@pytest.fixture(autouse=True)
def output_directory(qapp, tmp_path, monkeypatch):
    """The working directory, with a file `secret.tex` that no export may include."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.tex").write_text("LEAKED")
    return tmp_path


@pytest.fixture
def export_file(output_directory):
    """A function that runs `bngui export` on a network and returns the output path."""

    def run_export(net, file_name, *argv):
        bngui.save(net, "in.bngui")
        assert main(["export", "in.bngui", file_name, *argv]) == 0
        return output_directory / file_name

    return run_export
