"""Dragging the end of an arc to another node."""

import pytest
from PySide6.QtCore import QPoint


def test_arrowhead_is_dragged_to_another_child_in_one_undo_step(user):
    user.open_example("descendant")
    before = user.document_state
    user.drag(user.get_arc_end_point("f", "b", 1), user.get_node_center("c"))
    assert set(user.document_state.arcs) == set(before.arcs) - {("f", "b")} | {("f", "c")}
    assert user.undo_texts == ["Change f → b to f → c"]
    assert [user.network.get_names(arc) for arc in user.selected_arcs] == [("f", "c")]
    user.press_keys("Ctrl+Z")
    assert user.document_state is before


def test_tail_of_selected_arc_is_dragged_to_another_parent(user):
    user.open_example("descendant")
    user.press_keys("Ctrl+B")
    expected = user.get_posterior("b")
    user.click(user.get_arc_midpoint("f", "b"))
    user.drag(user.get_arc_end_point("f", "b", 0), user.get_title_point("a"))
    assert ("a", "b") in user.document_state.arcs
    assert ("f", "b") not in user.document_state.arcs
    assert user.get_posterior("b") == pytest.approx(expected)


def test_arc_that_would_close_a_cycle_or_repeat_another_is_rejected(user):
    user.open_example("descendant")
    before = user.document_state
    user.drag(user.get_arc_end_point("e", "c", 1), user.get_node_center("a"))
    assert "a → e → a" in user.status_text or "e → a → e" in user.status_text
    user.drag(user.get_arc_end_point("f", "b", 1), user.get_node_center("e"))
    assert "already" in user.status_text
    assert user.document_state is before


def test_drop_on_empty_space_or_on_either_end_changes_nothing(user):
    user.open_example("descendant")
    for point in (QPoint(10, 10), user.get_node_center("b"), user.get_node_center("f")):
        user.drag(user.get_arc_end_point("f", "b", 1), point)
    assert user.undo_texts == []
