"""Asking a question brings its whole path into view."""

import pytest
from PySide6.QtCore import QPoint

from tests.support.driver import Panel
from tests.support.driver_focus import record_scroll_requests


@pytest.fixture
def requests(user):
    user.enter_command("a -> c <- b; c -> d -> e; a -> f -> g -> b; e -> h")
    return record_scroll_requests(user)


def test_typed_question_frames_path_and_evidence_route(user, requests):
    for _ in range(10):
        user.scroll_wheel(QPoint(20, 20), QPoint(0, 120))
    user.enter_command("a _|_ b | e")
    assert requests == [set("abcde")]
    assert all(user.canvas_rect.contains(user.get_node_center(name)) for name in "abcde")


def test_keys_and_panel_frame_only_a_different_path(user, requests):
    for name, key in zip("abh", "XYO", strict=True):
        user.assign_role(name, key)
    assert requests == [set("afgb"), set("abcdeh")]
    user.assign_role("f", "O")
    assert len(requests) == 2
    user.click_link(Panel.QUERY, "h", on_remove_button=True)
    assert requests[2:] == [set("acb")]


def test_edits_of_the_graph_and_their_undo_frame_nothing(user, requests):
    user.enter_command("a _|_ b")
    user.enter_command("a -> b")
    user.press_keys("Ctrl+Z")
    assert requests == [set("afgb")]


def test_vote_frames_a_path_only_when_it_is_revealed(user, requests):
    user.press_keys("F8")
    user.enter_command("a _|_ h")
    user.press_keys("J")
    assert requests == []
    user.press_keys("Right")
    assert len(requests) == 1 and requests[0] >= set("acdeh")


def test_clicking_a_state_frames_nothing(user, requests):
    user.enter_command("a _|_ b")
    user.press_keys("Ctrl+B")
    user.click_state("c", "true")
    assert user.get_panel_text(Panel.PATHS).count("open") > 1 and requests == [set("afgb")]


def test_lesson_step_requests_no_scrolling(user, requests):
    for question in ("a _|_ b", "a _|_ h"):
        user.enter_command(question)
        user.add_lesson_step()
    requests.clear()
    user.enter_command("Play the Lesson")
    user.press_keys("PgUp", "PgDown", "PgUp", "F6", "Esc")
    assert requests == [] and user.current_lesson_step is None
