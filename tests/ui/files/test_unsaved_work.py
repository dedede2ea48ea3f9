"""Work is either in a file, or marked as modified and autosaved."""

import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

import bngui
from bngui.export.registry import FIGURE_FORMATS

GBK_PATH = Path(__file__).parents[2] / "formats" / "dialects" / "chinese_gbk.bif"


def test_pasted_missing_value_is_saved_and_reopened(user, stub_save_path):
    user.open_example("gaussian-mean")
    user.click(user.get_title_point("x_n"))
    QApplication.clipboard().setText("2.5\n-\n3.5")
    path = stub_save_path("mean.bngui")
    user.press_keys("Ctrl+V", "Ctrl+S")
    assert sorted(bngui.load(path).query.observations.values()) == [2.5, 3.5]


def save_with_answer(user, answer, shortcut="Ctrl+S"):
    prompt_texts = user.answer_next_prompt(answer)
    user.press_keys(shortcut)
    user.activate_window()
    return prompt_texts[0]


def test_save_as_that_omits_the_lesson_is_only_an_export(user, stub_save_path):
    user.open_example("sprinkler")
    user.add_lesson_step()
    path = stub_save_path("net.bif")
    assert "The lesson: left out" in save_with_answer(user, "Save with", "Ctrl+Shift+S")
    assert bngui.load(path).names and user.is_title_modified
    user.add_lesson_step()
    native_path = stub_save_path("net.bngui")
    user.press_keys("Ctrl+S")
    assert len(bngui.load(native_path).lesson) == 2


@pytest.mark.parametrize("work", ["lesson", "pin", "latent"])
def test_work_that_the_file_omits_stays_unsaved_and_autosaved(user, qtbot, stub_save_path, work):
    user.open_example("sprinkler")
    user.set_autosave_interval(20)
    path = stub_save_path("net.bif")
    save_with_answer(user, "Save")
    assert user.save_path == path and not user.is_title_modified
    if work == "lesson":
        user.add_lesson_step()
    else:
        user.assign_role("Rain", "Alt+P" if work == "pin" else "Alt+U")
    save_with_answer(user, "Save")
    user.press_keys("Ctrl+S")  # the same losses are not listed twice
    assert user.is_title_modified
    assert "still unsaved" in user.banner_text
    expected, recovery_path = user.document_state, user.recovery_path
    qtbot.waitUntil(lambda: recovery_path.exists() and bngui.load(recovery_path) == expected)
    native_path = stub_save_path("net.bngui")
    user.answer_next_prompt("Save")
    assert user.close_window()
    assert bngui.load(native_path) == expected


@pytest.mark.parametrize(("answer", "is_withheld"), [("Uniform", False), ("Save", True)])
def test_graph_without_numbers_is_offered_uniform_tables(user, stub_save_path, answer, is_withheld):
    user.enter_command("a -> b")
    path = stub_save_path("net.bif")
    assert "refuse" in save_with_answer(user, answer)
    assert bool(bngui.Inference(bngui.load(path)).posteriors().withheld) == is_withheld
    assert bngui.Inference(user.document_state).posteriors().withheld


def test_typed_intervention_value_marks_the_file_modified(user):
    user.open_example("gaussian-mean")
    user.assign_role("μ", "Ctrl+I")
    assert not user.is_title_modified
    user.assign_role("μ", "Alt+W")
    user.type_text("3.1", "Return")
    assert user.undo_texts[-1] == "Set μ = 3.1"
    assert user.is_title_modified
    user.press_keys("Ctrl+Z")
    assert not user.is_title_modified


@pytest.mark.parametrize(
    ("answer", "is_written", "is_open"),
    [("Finish", True, False), ("Abort", False, False), ("Cancel", True, True)],
)
def test_closing_during_an_export_asks(
    user, qtbot, stub_save_path, monkeypatch, answer, is_written, is_open
):
    user.open_example("burglary")
    path = stub_save_path("figure.svg")
    may_finish = threading.Event()

    def render_slowly(_figure):
        return b"<svg/>" if may_finish.wait(60) else b""

    monkeypatch.setitem(FIGURE_FORMATS, ".svg", ("SVG", render_slowly))
    user.call_on_export_abort(may_finish.set)
    user.export_figure()
    prompt_texts = user.answer_next_prompt(answer)
    user.close_window()
    may_finish.set()
    qtbot.waitUntil(lambda: not user.is_open or (is_open and user.is_export_idle))
    assert "figure.svg is still being written" in prompt_texts[0]
    assert (path.exists(), user.is_open) == (is_written, is_open)


def test_reopen_with_encoding_shows_samples_and_fixes_names(user):
    user.open_file(GBK_PATH)
    assert "was read as windows-1252" in user.banner_text
    user.answer_next_encoding_dialog("下雨")
    user.click_banner_button("Reopen with Encoding…")
    assert user.document_state.names == ("下雨", "路滑")
    assert not user.is_banner_visible
