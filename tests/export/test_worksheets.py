"""Exported worksheets and their answer keys."""

import re
import subprocess
import sys

import pytest

from bngui.cli import main
from bngui.resource_paths import RESOURCE_DIRECTORY
from tests.support.exports import (
    SPECIAL_CHARACTER_NAME,
    extract_text,
    requires_latex,
    requires_poppler,
)


@pytest.mark.parametrize(
    "suffix",
    [pytest.param(".pdf", marks=requires_poppler), pytest.param(".tex", marks=requires_latex)],
)
def test_worksheet_is_reproducible_and_answers_are_only_in_key(output_directory, suffix):
    argv = [
        "--seed",
        "5",
        "--variants",
        "2",
        "--questions",
        "8",
        "--level",
        "3",
        "--title",
        SPECIAL_CHARACTER_NAME,
    ]
    assert main(["worksheet", f"a{suffix}", *argv]) == 0
    command = [sys.executable, "-m", "bngui", "worksheet", f"b{suffix}", *argv]
    headless_environment = {"PYTHONPATH": str(RESOURCE_DIRECTORY.parent)}
    subprocess.run(command, check=True, env=headless_environment)
    for stem_suffix in ("", "-key"):
        assert (output_directory / f"a{stem_suffix}{suffix}").read_bytes() == (
            output_directory / f"b{stem_suffix}{suffix}"
        ).read_bytes()
    worksheet_text, answer_key_text = (
        extract_text(output_directory / f"a{stem_suffix}{suffix}") for stem_suffix in ("", "-key")
    )
    assert (
        worksheet_text.count("\f") == 4
        and "50%<b>" in worksheet_text
        and "Variant2" in worksheet_text
    )
    assert "Theblanketis" in answer_key_text and "Seed5" in answer_key_text
    assert not re.search("blocked|blanketis|Seed|parent", worksheet_text)
