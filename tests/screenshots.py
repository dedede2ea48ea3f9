"""Regenerate the manual's screenshots and list of shortcuts: `python -m tests.screenshots`."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, QSettings, Qt

from bngui.teaching.misconceptions import Misconception
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.shell.application import Application
from bngui.ui.teaching.lesson_player import load_course_steps
from bngui.ui.widgets import theme
from tests.support.driver import Driver
from tests.support.shortcuts_page import SHORTCUTS_PATH, format_shortcuts_page

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "docs" / "pictures"


def select_nodes(user, first_name, second_name):
    user.click_node(first_name)
    user.click_node(second_name, Qt.KeyboardModifier.ShiftModifier)


def show_separation(user):
    user.open_example("descendant")
    user.click_node("e")


def show_posteriors(user):
    user.open_example("fuel-gauge")
    user.click_state("Gauge", "empty")
    user.click_state("Battery", "flat")
    user.click(user.get_title_point("Gauge"))
    user.press_keys("Ctrl+2")


def show_annotations(user):
    user.open_example("burglary")
    user.focus_canvas()
    user.press_keys("Ctrl+Shift+X")
    select_nodes(user, "Burglary", "Earthquake")
    user.actions["Yellow"].trigger()
    select_nodes(user, "John calls", "Mary calls")
    user.press_keys("Ctrl+G")
    user.type_text("Neighbours", "Return")
    user.actions["Blue"].trigger()
    user.press_keys("Esc")


def show_minimal_imap(user):
    user.open_example("burglary")
    user.focus_canvas()
    user.press_keys("Ctrl+A", "Alt+2", "Esc", "Z")  # Hide the CPTs of the original order.
    user.show_tool(ExploreTool.MINIMAL_IMAP)
    user.click_tool_link("reverse")
    user.click_tool_link("Burglary")


def show_regression(user):
    user.open_example("polynomial-regression")
    user.show_tool(ExploreTool.PARAMETER_SWEEP)


def show_vote(user):
    user.play_course_step([step.title for step in load_course_steps()].index("Evidence from below"))
    user.press_keys("F5", "Right")
    user.resize_window(1024, 768)


def show_practice_feedback(user):
    practice = user.open_practice_window()
    practice.set_seed("manual")
    practice.select_level("Level 2")
    while not (
        practice.question.target_misconception is Misconception.ONLY_COLLIDER_OPENS
        and practice.has_yes_button
    ):
        practice.show_next_question()
    practice.click_yes_button()
    return practice


# Each function returns the driver of the window to capture, or None for the main window.
SETUP_BY_FILE_NAME = {
    "separation.png": show_separation,
    "annotations.png": show_annotations,
    "beliefs.png": show_posteriors,
    "explore.png": show_minimal_imap,
    "regression.png": show_regression,
    "vote.png": show_vote,
    "practice.png": show_practice_feedback,
}


def main(settings_directory):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings_directory)
    Application()
    theme.set_theme_name("light")
    for file_name, set_up_window in SETUP_BY_FILE_NAME.items():
        user = Driver.open_window(size=(1200, 780))
        captured_driver = set_up_window(user) or user
        user.hover(QPoint(5, 5))
        user.wait_until_idle()
        captured_driver.capture_window().save(str(OUTPUT_DIRECTORY / file_name))
        SHORTCUTS_PATH.write_text(format_shortcuts_page(user), encoding="utf-8")
        user.dispose_window(discard_unsaved=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(directory)
