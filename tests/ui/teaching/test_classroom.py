"""Presentations, votes, lessons, practice questions and exports."""

import json
import re

import pytest
from PySide6.QtGui import QGuiApplication

import bngui
from bngui.export import slides
from bngui.export.figure_content import ExportOptions
from bngui.teaching.questions import QuestionKind
from bngui.teaching.worksheet import Worksheet
from bngui.ui.shell.side_tabs import Tab
from bngui.ui.teaching.lesson_player import load_course_steps
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from tests.support.driver import Panel


def add_step(user, title, caption=""):
    user.press_keys("Ctrl+T")
    user.type_text(title, "Tab")
    user.type_text(caption, "Tab", "F6")


@pytest.fixture
def lesson_user(user):
    """A driver whose document has a lesson of two steps on different networks."""
    user.open_example("descendant")
    user.press_keys("F8")
    add_step(user, "Below", r"Is $a \perp b$?")
    user.press_keys("F8")
    user.enter_command("b -> g")
    user.enter_command("a _|_ g | f")
    add_step(user, "Blocked")
    return user


def test_presentation_hides_controls_and_keeps_graph_interactive(user):
    user.open_example("descendant")
    user.press_keys("F5")
    assert user.is_full_screen
    assert not user.visible_controls
    assert "Not d-separated" in user.slide_text
    user.assign_role("f", "O")
    assert "d-separated a and b are independent given c and f" in user.slide_text
    user.enter_command("a _|_ f")
    assert "a and f are independent," in user.slide_text and "toolbar" not in user.visible_controls
    user.press_keys("Right", "Left")
    assert user.selected_name is None
    user.press_keys("Tab", "Tab")
    assert user.selected_name == "f"
    user.press_keys("Esc")
    assert not user.is_full_screen and "side tabs" in user.visible_controls


def test_vote_reveals_one_reason_at_a_time(user):
    user.open_example("descendant")
    user.click_node("e")
    user.press_keys("F8")
    assert "Are a and b d-separated given c?" in user.slide_text
    assert "separated" not in user.get_panel_text(Panel.QUERY)
    assert all(
        user.is_panel_empty(panel)
        for panel in (Panel.PATHS, Panel.INDEPENDENCE_TEST, Panel.DESCENDANTS, Panel.MARKOV_BLANKET)
    )
    assert not (
        user.highlights.callouts
        or any(user.highlights.arcs.values())
        or user.highlights.get_nodes(NodeHighlight.CHILD)
    )
    user.press_keys("Right")
    assert "e is head-to-head, and its descendant c is observed" in user.slide_text
    assert not user.highlights.get_arcs(ArcHighlight.OPEN)
    user.press_keys("PgDown", "Left", "Down")
    assert "Open path f is tail-to-tail" in user.slide_text
    user.assign_role("f", "O")
    assert "Are a and b d-separated given c and f?" in user.slide_text
    user.press_keys("Right", "Right", "Right")
    assert user.reveal_count is None and "d-separated" in user.get_panel_text(Panel.QUERY)


def test_playing_lesson_keeps_document_and_undo_stack(lesson_user):
    user = lesson_user
    user.assign_role("e", "O")
    user.press_keys("Ctrl+Z")
    original_state = user.document_state
    undo_texts = user.undo_texts
    viewport = user.viewport
    user.press_keys("PgDown", "PgUp", "Left")
    assert "g" not in user.document_state.names and "Below" in user.slide_text
    user.click_node("e")
    user.press_keys("Del")
    user.enter_command("a -> z")
    assert "trying things out" in user.slide_text
    user.press_keys("F6", "Right")
    assert user.document_state.arcs == original_state.arcs and "Blocked" in user.slide_text
    user.press_keys("Ctrl+Z")
    assert "z" in user.document_state.names
    user.press_keys("Esc")
    assert (
        user.document_state is original_state
        and user.undo_texts == undo_texts
        and user.viewport == viewport
    )
    assert user.redo_text == "Observe e"


def test_lesson_step_edits_are_undoable_during_playback(lesson_user):
    user = lesson_user
    before = user.document_state
    assert [(step.title, step.has_vote) for step in before.lesson] == [
        ("Below", True),
        ("Blocked", False),
    ]
    user.click_lesson_step(0)
    user.press_keys("Ctrl+Down", "F6", "F8")
    user.assign_role("e", "O")
    user.click_link(Panel.LESSON_TOOLS, "Update")
    user.click_vote_checkbox()
    user.click_link(Panel.LESSON_TOOLS, "Add step")
    user.type_text("Third", "Return")
    user.show_tab(Tab.LESSON)
    user.press_keys("Up", "Up", "Del")
    assert user.step_list_texts == ["1   Below", "2   Third"]
    assert "Below" in user.slide_text
    user.press_keys("Esc")
    assert (
        user.document_state.network is before.network and user.document_state.query == before.query
    )
    assert len(user.document_state.lesson[0].query.observed) == 2
    for _ in range(6):
        user.press_keys("Ctrl+Z")
    assert user.document_state == before


def test_saved_lesson_omits_edits_made_during_playback(lesson_user, stub_save_path):
    user = lesson_user
    path = stub_save_path("talk.bngui")
    user.click_node("e")
    for _ in range(4):
        user.press_keys("Ctrl+=")
    expected_center = user.visible_scene_center
    add_step(user, "Close up")
    original_state = user.document_state
    user.press_keys("PgDown")
    user.enter_command("a -> z")
    user.press_keys("Ctrl+S")
    assert not user.is_modified
    saved_state = bngui.load(path)
    assert (
        saved_state.names == original_state.names
        and json.loads(path.read_text())["lesson"][2]["like"] == 0
    )
    assert [
        (step.title, step.caption, step.has_vote, step.view, step.query)
        for step in saved_state.lesson
    ] == [
        (step.title, step.caption, step.has_vote, step.view, step.query)
        for step in original_state.lesson
    ]
    user.open_file(path)
    user.press_keys("F5", "PgDown", "PgDown", "PgDown", "PgDown", "PgDown")
    assert "Close up" in user.slide_text and not user.highlights.get_nodes(NodeHighlight.PARENT)
    assert abs(user.visible_scene_center - expected_center) < 2


def test_course_plays_by_keyboard_from_welcome_page(open_window):
    user = open_window(has_document=False)
    user.press_keys("Tab", "Space", "F5")
    titles = []
    while "last step" not in user.slide_text:
        user.wait_until_idle()
        step = user.current_lesson_step
        titles.append(step.title)
        assert user.is_diagram_in_view and user.zoom > 0.9
        assert bool(user.highlights.warning) == (step.title == "Impossible evidence")
        assert not user.is_caption_elided
        user.press_keys("PgDown")
    assert [*dict.fromkeys(titles)] == [step.title for step in load_course_steps()]
    user.press_keys("Esc", "Esc")
    assert user.document_state == bngui.State() and user.is_welcome_page_visible


def test_course_suspends_and_restores_open_document(lesson_user):
    user = lesson_user
    original_state = lesson_user.document_state
    user.enter_command("take the course")
    user.press_keys("Right")
    user.show_tab(Tab.LESSON)
    user.press_keys("Del")
    assert "cannot be changed" in user.status_text and user.persistent_state is original_state
    user.click_link(Panel.LESSON_TOOLS, "Keep this network")
    assert (
        "Alarm" in user.document_state.names and user.document_state.lesson is original_state.lesson
    )
    user.press_keys("Ctrl+Z")
    assert user.document_state is original_state


def test_practice_is_answered_by_mouse_and_keyboard(user):
    practice = user.open_practice_window()
    practice.set_seed("a student")
    practice.show_next_question()
    misconception_count = 0
    for question_number in range(1, 31):
        question = practice.question
        is_correct = question_number % 2 == 1
        assert not practice.callouts
        if question.kind is QuestionKind.D_SEPARATION:
            practice.press_key("y" if question.correct_response == is_correct else "n")
        else:
            if is_correct:
                for node_id in question.correct_response:
                    practice.click_node(node_id)
            practice.press_key("\r")
        assert practice.feedback_text.startswith("Right." if is_correct else "Not quite.")
        if "A common mistake" in practice.feedback_text:
            misconception_count += 1
        practice.press_key("\r")
    assert practice.score_text.startswith("15 right of 30") and misconception_count >= 3
    practice.select_source("The open network")
    practice.show_next_question()
    assert "too few nodes" in practice.prompt_text


def test_figures_and_lessons_are_copied_and_exported(lesson_user, stub_save_path):
    user = lesson_user
    clipboard = QGuiApplication.clipboard()
    user.press_keys("Ctrl+Shift+C")
    user.wait_until_idle()
    assert clipboard.image().width() > 1000
    user.click_node("e")
    for command, text in (
        ("copy as tikz", r"\draw[blocked arc] (b) -- (g);"),
        ("copy as svg", "tail-to-tail: blocks"),
        ("copy the table", r"$p(e \mid a, f)$"),
        ("copy the factorisation", r"p(g \mid b)"),
    ):
        user.enter_command(command)
        assert text in clipboard.text()
    path = stub_save_path("figure.svg")
    user.press_keys("Ctrl+E")
    user.toggle_dialog_checkbox("Highlights")
    user.accept_dialog()
    user.activate_window()
    user.wait_until_idle()
    assert ">g<" in path.read_text() and "blocks" not in path.read_text()
    path = stub_save_path("slides.tex")
    user.enter_command("export the lesson")
    assert path.read_text().count(r"\begin{frame}") == 3 and "Wrote" in user.status_text
    path = stub_save_path("week.pdf")
    user.enter_command("worksheets")
    user.accept_dialog()
    user.wait_until_idle()
    assert path.with_stem("week-key").read_bytes().startswith(b"%PDF")


def test_failed_export_shows_error(user, stub_save_path):
    user.open_example("descendant")
    stub_save_path("no such directory/a.pdf")
    user.export_figure()
    user.wait_until_idle()
    assert "Cannot save" in user.banner_text


def test_caption_is_split_only_during_vote(user):
    user.open_example("descendant")
    user.press_keys("Ctrl+T")
    user.type_text("Parts", "Return")
    for line in ("Question", "---", "Answer"):
        user.type_text(line, "Return")
    user.press_keys("F6", "PgDown")
    assert "Question Answer" in user.slide_text
    user.click_vote_checkbox()
    assert user.slide_text.endswith("given c? Question")
    user.press_keys("F6", "Right", "Right", "Right")
    assert user.slide_text.endswith("given c. Answer")


def test_long_export_shows_progress_and_can_be_canceled(user, stub_save_path, qtbot):
    user.open_example("descendant")
    path = stub_save_path("many.pdf")
    user.export_worksheet(Worksheet(1, 2000))
    qtbot.waitUntil(lambda: user.shows_progress, timeout=30_000)
    user.press_keys("Ctrl+Shift+C")
    assert "Another export is running" in user.status_text
    user.click_cancel_button()
    user.wait_until_idle()
    assert not [*path.parent.iterdir()]


def test_observing_by_keyboard_does_not_highlight_markov_blanket(user):
    user.open_example("fuel-gauge")
    for name in ("Gauge", "Battery"):
        user.enter_command(name)
        user.press_keys("2")
    user.enter_command("copy as tikz")
    figure = QGuiApplication.clipboard().text()
    assert "0.111" in figure and "co-parent" not in figure
    assert r"\textcolor{bnOpen}{\smash{\rule" in figure  # the tick at a previous value
    user.press_keys("F5")
    assert "blanket" not in user.slide_text and not user.highlights.get_nodes(NodeHighlight.CHILD)


def test_steps_without_positions_or_nodes_are_played_and_exported(user, tmp_path, stub_save_path):
    nodes = [
        {"name": "a", "states": ["t", "f"]},
        {"name": "b", "states": ["t", "f"], "parents": ["a"]},
    ]
    steps = [
        {"network": {"nodes": nodes}, "path": 7},
        {"like": 0, "caption": "Only words"},
        {"like": 1},
    ]
    text = json.dumps({"format": "bngui", "version": 1, "nodes": [], "lesson": steps})
    (path := tmp_path / "typed.bngui").write_text(text)
    user.open_file(path)
    user.press_keys("F5")
    assert len(user.displayed_arcs) == 1
    user.press_keys("Right")
    assert "Only words" in user.slide_text and not user.displayed_node_ids
    user.press_keys("Right", "Esc")
    slides_path = stub_save_path("slides.tex")
    user.enter_command("export the lesson")
    assert slides_path.read_text().count(r"\draw[arc] (a) -- (b);") == 2


def test_slide_truncates_factorization_under_intervention(user):
    user.enter_command("a -> b -> c")
    add_step(user, "Whole")
    user.assign_role("b", "Ctrl+I")
    user.press_keys("Escape")
    add_step(user, "Forced")
    source = slides.render_lesson_beamer(
        user.persistent_state, ExportOptions(), lambda *_: None
    ).decode()
    text = re.sub(r"\\(mid|vert|textbar)", "|", source)
    lines = [line for line in text.splitlines() if " = " in line and "%" not in line][-2:]
    assert [re.sub(r"\\[a-zA-Z]+|[^a-z()|=]", "", line) for line in lines] == [
        "p()=p(a)p(b|a)p(c|b)",
        "p(|do(b))=p(a)p(c|b)",
    ]
