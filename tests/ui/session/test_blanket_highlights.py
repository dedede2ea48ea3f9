"""The Markov blanket is drawn only while the user is looking at it."""

import pytest

from bngui.ui.shell.side_tabs import Tab
from bngui.ui.teaching.lesson_player import load_course_steps
from bngui.viewmodel.highlights import NodeHighlight
from tests.support.driver import Panel
from tests.support.exports import extract_text


@pytest.fixture(autouse=True)
def select_burglary(user):
    user.open_example("burglary")
    user.press_keys("Ctrl+Shift+X")
    user.click_node("Burglary")


def is_blanket_drawn(user):
    return bool(user.highlights.get_nodes(NodeHighlight.CO_PARENT))


def test_blanket_follows_the_tab_on_the_canvas_and_in_exports(user, stub_save_path):
    for tab in (Tab.TABLE, Tab.REASONING, Tab.EXPLORE, Tab.HISTORY):
        user.show_tab(tab)
        path = stub_save_path(f"{tab.name}.svg")
        user.export_figure()
        user.wait_until_idle()
        assert (
            is_blanket_drawn(user) == ("co-parent" in extract_text(path)) == (tab is Tab.REASONING)
        )


@pytest.mark.parametrize("command", ["Burglary _|_ Earthquake", "Bars"])
def test_path_or_monitors_hide_the_blanket_except_from_its_section(user, command):
    user.enter_command(command)
    assert user.selected_name == "Burglary" and not is_blanket_drawn(user)
    user.hover_link(Panel.MARKOV_BLANKET, "Alarm")
    assert is_blanket_drawn(user)
    user.hover(user.get_title_point("Alarm"))
    assert not is_blanket_drawn(user)
    user.show_tab(Tab.REASONING)
    assert not is_blanket_drawn(user)
    drawn_states = []
    for _ in range(8):
        user.press_keys("Tab")
        drawn_states.append(is_blanket_drawn(user))
    assert 0 < drawn_states.count(True) <= 2


@pytest.mark.parametrize("tab", [Tab.REASONING, Tab.TABLE])
def test_lesson_step_replays_what_was_drawn(user, tab):
    user.show_tab(tab)
    user.press_keys("Ctrl+T")
    user.stop_lesson()
    user.show_tab(Tab.EXPLORE)
    user.enter_command("Play the Lesson")
    assert user.current_lesson_step and is_blanket_drawn(user) == (tab is Tab.REASONING)


def test_course_draws_its_blankets(user):
    user.show_tab(Tab.TABLE)
    steps = load_course_steps()
    indices = [index for index, step in enumerate(steps) if step.view.blanket_node_id is not None]
    assert indices
    for index in indices:
        user.play_course_step(index)
        if user.reveal_count is not None:
            user.press_keys("F8")
        assert is_blanket_drawn(user)
