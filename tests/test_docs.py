"""The documentation's examples and links."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from bngui.cli import main

PROJECT_ROOT = Path(__file__).parents[1]


def test_library_examples_pass(monkeypatch):
    monkeypatch.chdir(PROJECT_ROOT)
    failed_count, attempted_count = doctest.testfile(
        "docs/library.md", module_relative=False, encoding="utf-8"
    )
    assert (failed_count, attempted_count > 10) == (0, True)


PAGES = [PROJECT_ROOT / "README.md", *sorted((PROJECT_ROOT / "docs").glob("*.md"))]


def find_documented_commands():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    return re.findall(r"^bngui (.*)", "".join(blocks), re.MULTILINE)


@pytest.mark.parametrize("command", find_documented_commands())
def test_command_line_example_succeeds(command, qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    argv = [
        str(PROJECT_ROOT / w) if w.startswith("resources/") else w for w in shlex.split(command)
    ]
    assert main(argv) == 0 and capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
