"""Lessons exported as slides."""

import pytest

import bngui
from bngui.resource_paths import RESOURCE_DIRECTORY
from tests.support.exports import extract_text, requires_latex, requires_poppler


@pytest.mark.parametrize(
    "file_name",
    [pytest.param("a.pdf", marks=requires_poppler), pytest.param("a.tex", marks=requires_latex)],
)
def test_slides_have_one_page_per_step_and_one_per_vote(export_file, file_name):
    course = bngui.load(RESOURCE_DIRECTORY / "lessons" / "course.bngui")
    pages = extract_text(export_file(course, file_name, "--lesson")).split("\f")[:-1]
    assert len(pages) == len(course.lesson) + sum(step.has_vote for step in course.lesson)
    assert "Vote" in pages[4] and "open" not in pages[4]
    assert "Notd-separated" in pages[5]
