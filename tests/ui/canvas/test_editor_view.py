"""Drawing, selecting, dragging and zooming on the canvas."""

import pytest
from PySide6.QtCore import QPoint, Qt

from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from tests.support.driver import Panel
from tests.support.networks import get_cpt


def test_drawn_descendant_example_gives_five_separation_results(user):
    for name, point in (("a", QPoint(100, 100)), ("f", QPoint(380, 100))):
        user.double_click(point)
        user.type_text(name, "Return")
    for parent, name, point in (
        ("a", "e", (240, 260)),
        ("f", "b", (520, 260)),
        ("e", "c", (240, 440)),
    ):
        user.drag(user.get_node_boundary_point(parent), QPoint(*point))
        user.type_text(name, "Return")
    user.drag(user.get_node_boundary_point("f"), user.get_node_center("e"))
    assert user.undo_texts == ["Add a", "Add f", "Add a → e", "Add f → b", "Add e → c", "Add f → e"]
    user.assign_role("a", "X")
    user.assign_role("b", "Y")
    for toggled_names, expected in (
        ("", True),
        ("f", True),
        ("c", True),
        ("f", False),
        ("ce", False),
    ):
        for name in toggled_names:
            user.assign_role(name, "O")
        assert ("Not d-separated" not in user.get_panel_text(Panel.QUERY)) == expected
    assert user.size_summary_lines == ("10 parameters", "a full table has 31")
    assert user.last_factor_text == "p(c\u2009|\u2009e)"


def test_cycle_is_highlighted_during_drag_and_rejected(user):
    user.open_example("descendant")
    before = user.document_state
    id_by_name = before.network.id_by_name
    user.start_drag(user.get_node_boundary_point("c"), user.get_node_center("a"))
    highlights = user.highlights
    assert highlights.get_nodes(NodeHighlight.REJECTED) == {id_by_name[name] for name in "aec"}
    assert highlights.get_arcs(ArcHighlight.REJECTED) == {
        (id_by_name["a"], id_by_name["e"]),
        (id_by_name["e"], id_by_name["c"]),
    }
    user.release_mouse(user.get_node_center("a"))
    assert user.document_state is before
    assert "a → e → c → a" in user.status_text
    assert not user.highlights.get_nodes(NodeHighlight.REJECTED)


def test_duplicate_name_is_rejected_and_can_be_corrected(user):
    user.open_example("descendant")
    user.double_click(user.get_node_center("a"))
    user.type_text("b", "Return")
    assert "already a node named" in user.status_text
    user.type_text("2", "Return")
    assert user.document_state.names[0] == "b2"


def test_drag_is_one_command_and_escape_cancels_it(user):
    user.open_example("descendant")
    before = user.document_state
    user.start_drag(user.get_node_center("a"), user.get_node_center("a") + QPoint(40, 60))
    assert user.document_state is before
    assert user.displayed_state is not before
    user.press_keys("Esc")
    user.release_mouse(user.get_node_center("a"))
    assert user.displayed_state is before
    user.drag(user.get_node_center("a"), user.get_node_center("a") + QPoint(40, 60))
    assert user.undo_texts == ["Move a"]
    user.press_keys("Ctrl+Z")
    assert user.document_state is before


def test_drag_snaps_to_alignment(user):
    user.open_example("descendant")
    user.drag(
        user.get_node_center("b"),
        QPoint(user.get_node_center("b").x(), user.get_node_center("c").y() + 4),
    )
    assert user.get_scene_position("b").imag == user.get_scene_position("c").imag


def test_rubber_band_selection_is_aligned_and_deleted(user):
    user.open_example("descendant")
    user.drag(QPoint(3, 3), user.get_node_center("e") + QPoint(20, 20))
    assert user.document_state.network.get_names(user.selected_node_ids) == ("a", "e")
    user.press_keys("Ctrl+Shift+I")
    assert user.get_scene_position("a").real == user.get_scene_position("e").real
    user.press_keys("Del")
    assert user.document_state.names == ("b", "c", "f")
    assert user.document_state.query.x == ()


def test_arc_is_bent_flipped_and_straightened(user):
    user.open_example("head-to-tail")
    start = user.get_arc_midpoint("a", "c")
    user.drag(start, start + QPoint(0, -60))
    assert abs(user.get_arc_midpoint("a", "c").y() - (start.y() - 60)) <= 3
    user.press_keys("Ctrl+R")
    assert ("c", "a") in user.document_state.arcs
    assert abs(user.get_arc_midpoint("c", "a").y() - (start.y() - 60)) <= 3
    assert get_cpt(user.document_state, "c")[0] == pytest.approx([0.48, 0.52])
    user.press_keys("Alt+S")
    assert not user.document_state.diagram.control_points_by_arc


def test_cut_and_paste_between_windows_keeps_cpts(open_window):
    source, target = open_window(), open_window()
    source.activate_window()
    source.open_example("burglary")
    original_cpt = get_cpt(source.document_state, "John calls")
    source.click_node("Alarm")
    source.click_node("John calls", modifiers=Qt.KeyboardModifier.ShiftModifier)
    source.press_keys("Ctrl+X")
    assert "Alarm" not in source.document_state.names
    target.activate_window()
    target.press_keys("Ctrl+V", "Ctrl+V")
    assert target.document_state.arcs == (("Alarm", "John calls"), ("Alarm2", "John calls2"))
    assert get_cpt(target.document_state, "Alarm")[0, 0] == pytest.approx(0.002516442)
    assert (get_cpt(target.document_state, "John calls") == original_cpt).all()
    assert len(set(target.document_state.diagram.positions.values())) == 4


def test_zoom_keeps_point_under_pointer_and_fit_restores_viewport(user):
    user.open_example("descendant")
    initial_viewport = user.viewport
    initial_zoom = user.zoom
    point = user.get_node_center("b")
    user.scroll_wheel(point, QPoint(0, 360))
    assert user.zoom > initial_zoom * 1.5
    assert (user.get_node_center("b") - point).manhattanLength() <= 2
    point = user.get_node_center("b")
    user.drag(QPoint(50, 50), QPoint(20, 90), button=Qt.MouseButton.MiddleButton)
    assert user.get_node_center("b") == point + QPoint(-30, 40)
    user.press_keys("Ctrl+0")
    assert user.viewport == initial_viewport
    assert not user.undo_texts


def test_context_menu_assigns_role(user):
    user.open_example("descendant")
    user.click_context_menu_item(user.get_node_center("f"), "&Observed")
    assert user.undo_texts == ["Observe f"]


def test_collider_is_built_by_keyboard(user):
    user.press_keys("Ctrl+Return", "Return", "Ctrl+Shift+Return")
    user.type_text("c", "Return", "Ctrl+Return", "Return", "Shift+Down", "Ctrl+J")
    assert sorted(user.document_state.arcs) == [("a", "c"), ("b", "c")]
    user.press_keys("Up", "Y", "Right", "X", "Down", "O", "Ctrl+Right")
    assert user.is_separated is False
    user.press_keys("E", "Ctrl+Left")
    assert user.undo_texts[-2:] == ["Move c", "Bend a → c"]


def test_arrange_is_one_command(user):
    user.open_example("sprinkler")
    before = user.document_state
    user.press_keys("Ctrl+L")
    user.wait_until_idle()
    assert user.undo_texts == ["Arrange"]
    assert user.document_state.network is before.network
    assert user.is_diagram_in_view


def test_valid_latex_is_typeset_and_invalid_latex_is_plain_text(user):
    user.enter_command(r"\hat{t} -> x_n -> \frac{ -> a long name for a node")
    names = user.network.get_names(user.displayed_node_ids)
    assert [user.is_label_typeset(name) for name in names] == [True, True, False, False]
    assert [user.is_node_circular(name) for name in names] == [1, 1, 0, 0]
    assert user.get_label_text(names[2]) == r"\frac{"
