"""Input and clipboard conventions of Windows, macOS and other keyboard layouts."""

import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bngui.ui.shell.side_tabs import Tab
from bngui.ui.widgets import shortcut_text


def send_scroll_events(user, deltas):
    for delta in deltas:
        user.scroll_wheel(QPoint(200, 200), QPoint(*delta))


def test_windows_touchpad_pans_and_wheel_zooms(user, monkeypatch):
    user.open_example("burglary")
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr("bngui.ui.canvas.touchpad._GESTURE_TIMEOUT", 60)
    initial_zoom = user.zoom
    send_scroll_events(user, [(0, -120)])
    assert user.zoom == pytest.approx(initial_zoom / 1.2)
    zoom, origin = user.zoom, user.view_origin
    send_scroll_events(user, [(0, 14), (8, 46), (0, 120)])
    assert user.zoom == zoom
    assert user.view_origin - origin == pytest.approx(4 + 90j)


def test_hints_use_native_modifier_names(user, monkeypatch):
    prefixes = {"Ctrl": "⌘", "Alt": "⌥", "Shift": "⇧"}
    monkeypatch.setattr(shortcut_text, "_get_native_prefix", prefixes.get)
    assert shortcut_text.localize_modifiers("Alt: free, Shift+click") == "⌥: free, ⇧click"
    user.open_example("gaussian-mean")
    user.click(user.get_title_point("x_n"))
    assert "⌘U: unroll" in user.status_text


def test_copied_pdf_is_also_a_file(user):
    user.open_example("burglary")
    user.enter_command("Copy as PDF")
    data = QApplication.clipboard().mimeData()
    content = Path(data.urls()[0].toLocalFile()).read_bytes()
    assert content.startswith(b"%PDF") and content == data.data("application/pdf").data()


def test_paths_and_fit_have_letter_shortcuts(user):
    user.enter_command("a -> b -> d; a -> c -> d; a -> d")
    user.enter_command("a _|_ d")
    user.press_keys("J", "J", "K")
    assert user.path_index == 1
    user.press_keys("Ctrl+0")
    fitted_view = user.viewport
    user.press_keys("Ctrl+-", "Alt+Left")
    assert user.viewport != fitted_view
    user.press_keys("Z")
    assert user.viewport == fitted_view


def test_tab_shortcuts_work_without_shift_on_a_french_keyboard(user):
    user.press_keys("Ctrl+'")  # the key that types 4 with Shift
    assert user.current_tab == Tab.EXPLORE
