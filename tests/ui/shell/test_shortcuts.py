"""Typing on the canvas is harmless, and no two commands share a key."""

import re
import string
import sys
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtGui import QKeySequence

import bngui.ui
from tests.support.driver_shortcuts import list_menu_mnemonics

LETTER_KEYS = [*string.ascii_uppercase, *(f"Shift+{letter}" for letter in string.ascii_uppercase)]
READ_ONLY_COMMANDS = {"Fit", "Next Path", "Previous Path", "Select Next Arrow", "Type a Question"}


def list_bindings(user):
    """Return a (keys, action name) pair for each shortcut of each action."""
    return [
        (keys.toString(QKeySequence.SequenceFormat.PortableText), name)
        for name, action in user.actions.items()
        for keys in action.shortcuts()
    ]


def test_only_roles_and_read_only_commands_have_letter_shortcuts(user):
    names = {name for keys, name in list_bindings(user) if keys in LETTER_KEYS}
    assert names - READ_ONLY_COMMANDS == {"In X", "In Y", "Observed"}


@pytest.mark.parametrize(("node_count", "arc_count"), [(0, 0), (1, 0), (3, 0), (0, 1)])
def test_only_x_y_and_o_change_the_document(user, node_count, arc_count):
    user.open_example("burglary")
    user.enter_command("Burglary _|_ Earthquake")
    initial_state, changing_keys = user.document_state, set()
    for key in LETTER_KEYS:
        user.focus_canvas()
        user.select_items([])
        user.select_items([*user.network.nodes][:node_count], user.network.dag.arcs[:arc_count])
        user.press_keys("End", key)  # End has no shortcut, and ends the previous word
        if user.document_state is not initial_state:
            changing_keys.add(key)
            user.set_undo_index(1)
        assert user.reveal_count is None
    assert changing_keys == ({"X", "Y", "O"} if node_count else set())


@pytest.mark.parametrize(
    ("word", "toggle_count"), [("rain", 0), ("Rain", 0), ("liquid fever", 0), ("toxicity", 3)]
)
def test_word_typed_on_a_node_explains_renaming(user, word, toggle_count):
    user.open_example("burglary")
    user.click(user.get_title_point("Alarm"))
    network, viewport = user.network, user.viewport
    user.type_text(word, "Backspace")
    assert user.network is network and user.undo_index == toggle_count
    assert (user.selected_name, user.viewport) == ("Alarm", viewport)
    assert user.status_text == "To rename Alarm, press F2 or Enter, and then type."
    user.press_keys("F2")
    user.type_text(word, "Return")
    assert user.selected_name == word


def test_backspace_deletes_again_after_another_selection(user):
    user.enter_command("a -> b")
    user.type_text("rain")
    user.click(user.get_title_point("b"))
    user.press_keys("Backspace")
    assert [*user.network.id_by_name] == ["a"]


def test_shortcuts_are_unique_and_avoid_mnemonics_and_altgr(user):
    counts = Counter(keys for keys, _ in list_bindings(user))
    assert [keys for keys, count in counts.items() if count > 1] == []
    assert [keys for keys in counts if "Ctrl+Alt" in keys] == []
    directory = Path(bngui.ui.__file__).parent
    banner_sources = "".join(
        (directory / name).read_text(encoding="utf-8")
        for name in (
            "files/file_controller.py",
            "shell/recovery_prompt.py",
            "widgets/message_banner.py",
        )
    )
    banner_mnemonics = {f"Alt+{letter.upper()}" for letter in re.findall(r"&(\w)", banner_sources)}
    assert banner_mnemonics
    assert not counts.keys() & {*list_menu_mnemonics(user), *banner_mnemonics}


def test_option_key_types_into_a_field_on_macos(user, monkeypatch):
    user.enter_command("a -> b")
    user.click(user.get_title_point("a"))
    monkeypatch.setattr(sys, "platform", "darwin")
    user.press_keys("Ctrl+F", "Alt+U")
    assert not user.network.latent_ids
    user.press_keys("F6", "Alt+U")
    assert user.network.latent_ids
