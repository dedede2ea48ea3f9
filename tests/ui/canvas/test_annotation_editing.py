"""Creating and editing annotations with the mouse and the keyboard."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, Qt

import bngui
from bngui.model.annotations import AnnotationKey, AnnotationKind
from bngui.viewmodel.color_scheme import NAMED_FILL_COLORS
from tests.support.annotation_samples import build_annotated_network, describe_groups
from tests.support.driver_annotations import (
    FIRST_GROUP,
    FIRST_TEXT_BOX,
    add_text_box,
    call_on_table_request,
    click_submenu_item,
    get_annotations,
    get_click_point,
    get_selected_keys,
    get_shapes,
    get_table_key,
    is_text_editor_open,
)
from tests.support.networks import parse_graph, with_random_cpts

SHIFT = Qt.KeyboardModifier.ShiftModifier
FREE_POINT = 20 + 390j


@pytest.fixture
def user(user):
    net = with_random_cpts(parse_graph("a -> c <- b; c -> d"), seed=0, sizes=(2,))
    positions = {"a": 0j, "b": 300, "c": 150 + 200j, "d": 400 + 400j}
    id_by_name = net.network.id_by_name
    user.load_state(net.with_positions({id_by_name[name]: positions[name] for name in positions}))
    user.fit_in_view()
    user.focus_canvas()
    return user


def group_nodes(user, names, group_name):
    user.click_node(names[0])
    for name in names[1:]:
        user.click_node(name, SHIFT)
    user.press_keys("Ctrl+G")
    user.type_text(group_name, "Return")


def test_text_box_is_typed_edited_and_deleted_inline(user):
    user.click(user.map_to_view(FREE_POINT))
    user.press_keys("Alt+K")
    user.type_text("x $y^2$", "Return")
    user.type_text("only", "Ctrl+Return")
    text_box = get_annotations(user).text_boxes[1]
    assert (text_box.text, text_box.position) == ("x $y^2$\nonly", FREE_POINT)
    assert len(user.undo_texts) == 1 and len(user.network.nodes) == 4

    user.press_keys("Return")
    user.type_text(" discarded", "Escape")
    user.double_click(get_click_point(user, FIRST_TEXT_BOX))
    user.type_text(" this")
    user.click_node("d")
    assert get_annotations(user).text_boxes[1].text == "x $y^2$\nonly this"
    assert user.selected_name == "d" and not is_text_editor_open(user)

    user.click(get_click_point(user, FIRST_TEXT_BOX))
    user.press_keys("Del")
    assert not get_shapes(user) and len(user.network.nodes) == 4
    user.press_keys("Ctrl+Z", "Ctrl+Shift+A")
    assert get_selected_keys(user) == (FIRST_TEXT_BOX,)
    user.press_keys("Ctrl+Z", "Ctrl+Z")
    assert not get_selected_keys(user) and get_annotations(user).is_empty


def test_blank_text_adds_no_command(user):
    add_text_box(user, FREE_POINT, "  ")
    assert not user.undo_texts and not is_text_editor_open(user)


def test_save_includes_text_that_is_being_typed(user, tmp_path):
    user.set_save_path(path := tmp_path / "net.bngui")
    user.press_keys("Alt+K")
    user.type_text("pending", "Ctrl+S")
    user.wait_until_idle()
    assert bngui.load(path).diagram.annotations.text_boxes[1].text == "pending"


def test_text_box_is_dragged_nudged_and_resized(user):
    add_text_box(user, FREE_POINT, "one two three four")
    start = get_click_point(user, FIRST_TEXT_BOX)
    user.drag(start, start + user.map_to_view(-30j) - user.map_to_view(0))
    user.press_keys("Ctrl+Right")
    assert get_annotations(user).text_boxes[1].position == FREE_POINT + 10 - 30j

    rect = get_shapes(user)[FIRST_TEXT_BOX].bounds
    right_edge = complex(rect.right - 2, rect.center.imag)
    user.drag(user.map_to_view(right_edge), user.map_to_view(right_edge - 170))
    assert get_annotations(user).text_boxes[1].width == pytest.approx(88, abs=2)
    assert len(get_shapes(user)[FIRST_TEXT_BOX].paragraph.lines) == 2
    assert [text.split()[0] for text in user.undo_texts] == ["Add", "Move", "Move", "Resize"]


def test_group_is_named_collapsed_moved_and_expanded(user):
    group_nodes(user, "ab", "Causes")
    assert describe_groups(user.document_state) == {"Causes": ["a", "b"]}
    assert user.undo_texts == ["Group a and b as Causes"]

    user.press_keys("Ctrl+Shift+E")
    assert set(user.network.get_names(user.displayed_node_ids)) == {"c", "d"}
    start = get_click_point(user, FIRST_GROUP)
    user.drag(start, start + user.map_to_view(50 + 20j) - user.map_to_view(0))
    user.double_click(get_click_point(user, FIRST_GROUP))
    assert [user.get_scene_position(name) for name in "abc"] == [50 + 20j, 350 + 20j, 150 + 200j]
    user.assert_scene_matches_rebuild()

    user.double_click(get_click_point(user, FIRST_GROUP))
    user.type_text("Roots", "Return")
    assert describe_groups(user.document_state) == {"Roots": ["a", "b"]}
    user.press_keys("Ctrl+Shift+G")
    assert get_annotations(user).is_empty and len(user.network.nodes) == 4


def test_nodes_join_and_leave_a_group(user):
    group_nodes(user, "ab", "Causes")
    click_submenu_item(user, user.get_node_center("c"), "Grouping", "Add to the Nearest Group")
    assert describe_groups(user.document_state) == {"Causes": ["a", "b", "c"]}
    user.click_node("a")
    user.enter_command("take out of the group")
    assert describe_groups(user.document_state) == {"Causes": ["b", "c"]}


@pytest.mark.parametrize(("keys", "expected_names"), [((), "acbd"), (("Ctrl+Shift+E",), "cd")])
def test_deleting_a_group_deletes_its_nodes_only_if_collapsed(user, keys, expected_names):
    group_nodes(user, "ab", "Causes")
    user.press_keys(*keys, "Del")
    assert set(user.document_state.names) == set(expected_names)
    assert not get_annotations(user).groups


def test_color_applies_to_nodes_and_groups(user):
    group_nodes(user, "ab", "Causes")
    click_submenu_item(user, get_click_point(user, FIRST_GROUP), "Colour", "Green")
    user.click_node("c")
    user.enter_command("pink")
    annotations = get_annotations(user)
    assert annotations.groups[1].color == NAMED_FILL_COLORS["Green"]
    assert annotations.color_by_node == {user.network.id_by_name["c"]: NAMED_FILL_COLORS["Pink"]}
    user.enter_command("no colour")
    assert not get_annotations(user).color_by_node


def test_arc_label_is_typed_after_a_double_click(user):
    user.double_click(user.get_arc_midpoint("c", "d"))
    user.type_text("$w$ only", "Return")
    ((arc, label),) = get_annotations(user).label_by_arc.items()
    assert (user.network.get_names(arc), label) == (("c", "d"), "$w$ only")
    user.double_click(get_click_point(user, AnnotationKey(AnnotationKind.ARC_LABEL, arc)))
    user.press_keys("Backspace", "Return")
    assert not get_annotations(user).label_by_arc and len(user.document_state.arcs) == 3


def test_table_is_shown_dragged_and_follows_its_node(user):
    user.click_node("c")
    user.press_keys("Alt+2")
    key = get_table_key(user, "c")
    center, start = get_shapes(user)[key].bounds.center, get_click_point(user, key)
    user.drag(start, start + user.map_to_view(-30 + 20j) - user.map_to_view(0))
    user.click_node("c")
    user.press_keys("Ctrl+Down")
    assert get_shapes(user)[key].bounds.center == pytest.approx(center - 30 + 30j, abs=0.2)

    requested_names = []
    call_on_table_request(user, lambda: requested_names.append(user.selected_name))
    user.double_click(get_click_point(user, key))
    assert requested_names == ["c"]
    user.focus_canvas()
    user.press_keys("Alt+2")
    assert not get_shapes(user)


def test_keyboard_reaches_every_displayed_annotation(user):
    user.load_state(build_annotated_network())
    user.click(QPoint(3, 3))
    visited_keys = []
    for _ in get_shapes(user):
        user.press_keys("Ctrl+Shift+A")
        visited_keys += get_selected_keys(user)
    assert len(visited_keys) == 3 and set(visited_keys) == get_shapes(user).keys()


def test_lesson_step_keeps_its_annotations_and_presents_them(user):
    group_nodes(user, "ab", "Causes")
    add_text_box(user, FREE_POINT, "first")
    user.add_lesson_step()
    user.focus_canvas()
    user.click(get_click_point(user, FIRST_TEXT_BOX))
    user.press_keys("Del")
    assert set(get_shapes(user)) == {FIRST_GROUP}
    user.press_keys("F5")
    user.wait_until_idle()
    assert set(get_shapes(user)) == {FIRST_GROUP, FIRST_TEXT_BOX}
    assert user.is_diagram_in_view


def test_rubber_band_selects_a_text_box_that_then_moves_with_a_node(user):
    add_text_box(user, 0 + 200j, "note")
    user.drag(user.map_to_view(-20 + 150j), user.map_to_view(200 + 260j))
    assert (user.selected_name, get_selected_keys(user)) == ("c", (FIRST_TEXT_BOX,))
    user.drag(user.get_node_center("c"), user.map_to_view(150 + 260j))
    assert get_annotations(user).text_boxes[1].position == 260j


def test_arrange_keeps_tables_clear_of_nodes_and_of_each_other(user):
    user.open_example("burglary")
    user.press_keys("Ctrl+L")
    user.wait_until_idle()
    rects = [
        *user.get_scene_rects().values(),
        *(shape.bounds for shape in get_shapes(user).values()),
    ]
    assert len(rects) == 10 and user.undo_texts == ["Arrange"]
    assert not any(first.intersects_rect(second) for first, second in combinations(rects, 2))
