"""Lessons in `.bngui` files."""

import json

import pytest

import bngui
from bngui.resource_paths import RESOURCE_DIRECTORY

COURSE_PATH = RESOURCE_DIRECTORY / "lessons" / "course.bngui"


def test_course_round_trips_unchanged(tmp_path):
    bngui.save(bngui.load(COURSE_PATH), path := tmp_path / "again.bngui")
    assert path.read_text(encoding="utf-8") == COURSE_PATH.read_text(encoding="utf-8")


def test_saving_lesson_in_exchange_format_raises_loss_error(tmp_path):
    with pytest.raises(bngui.LossError, match="lesson"):
        bngui.save(bngui.load(COURSE_PATH), tmp_path / "course.bif")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{}], "step 1 .* needs either"),
        ([{"like": 0}, {"like": 2}], "step 2 .* earlier step"),
        ([{"like": 0, "query": {"x": ["nobody"]}}], "step 1 .* no node named"),
        ([{"like": 0, "subject": "nobody"}], "step 1 .* no node named"),
        ([{"like": 0, "area": [9, 0, 1, 5]}], "step 1 .* left, top, right and bottom"),
        ([{"like": 0, "path": -1}], r"lesson\[0\].path"),
        ([{"like": 0, "caption": "x" * 2001}], "2,?000"),
        ([{"like": 0}] * 1001, "1,?000"),
    ],
)
def test_invalid_step_error_names_step(tmp_path, steps, message):
    text = json.dumps({**json.loads(COURSE_PATH.read_bytes()), "lesson": steps})
    (path := tmp_path / "invalid.bngui").write_text(text)
    with pytest.raises(bngui.Error, match=message):
        bngui.load(path)
