"""Arrange and the bars, through the window."""

from PySide6.QtCore import Qt


def get_chord(user, parent, child):
    return user.get_scene_position(child) - user.get_scene_position(parent)


def test_chosen_direction_survives_the_bars(user):
    user.enter_command("a -> b -> c")
    assert get_chord(user, "a", "c").real == 0
    user.actions["Arrange Left to Right"].trigger()
    user.wait_until_idle()
    positions = user.document_state.diagram.positions
    assert get_chord(user, "a", "c").imag == 0
    user.focus_canvas()
    user.press_keys("Ctrl+B")
    assert get_chord(user, "a", "c").imag == 0
    assert user.document_state.diagram.positions != positions
    user.press_keys("Ctrl+B")
    assert user.document_state.diagram.positions == positions
    user.actions["Arrange Top-Down"].trigger()
    user.wait_until_idle()
    assert get_chord(user, "a", "c").real == 0


def test_arrange_moves_only_the_selection_in_one_undo_step(user):
    user.open_example("descendant")
    original = user.document_state
    fixed_positions = [user.get_scene_position(name) for name in "fbc"]
    user.click_node("a")
    user.click_node("e", Qt.KeyboardModifier.ShiftModifier)
    user.press_keys("Ctrl+L")
    user.wait_until_idle()
    assert get_chord(user, "a", "e").real == 0
    assert [user.get_scene_position(name) for name in "fbc"] == fixed_positions
    user.press_keys("Ctrl+Z")
    assert user.document_state == original
