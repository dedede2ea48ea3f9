"""The graphics view: its items, partial repaints, scroll bars and minimap."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt

from bngui.graphics.painters.monitor import ROW_FONT_SIZE
from bngui.graphics.painters.node_label import LABEL_FONT_SIZE
from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.viewmodel.highlights import ArcHighlight
from tests.support.networks import PUBLIC_DIRECTORY, generate_sparse_dag, requires_public_networks


def load_generated_network(user, node_count):
    document_state = generate_sparse_dag(random.Random(node_count), node_count)
    user.load_state(apply_auto_layout(document_state, estimate_node_sizes(document_state.network)))
    user.wait_until_idle()


def get_incident_arcs(user):
    network = user.document_state.network
    return {network.get_names(arc) for arc in user.highlights.get_arcs(ArcHighlight.INCIDENT)}


def test_node_is_an_item_of_the_scene(user):
    user.open_example("descendant")
    assert "NodeItem" in user.list_node_item_types("e")


def test_qt_draws_items_where_the_view_transform_says(user):
    user.open_example("descendant")
    rng = random.Random(1)
    for _ in range(60):
        point = QPoint(rng.randrange(20, 400), rng.randrange(150, 400))
        user.scroll_wheel(point, QPoint(0, rng.choice([-360, -120, 120, 240])))
        user.press_keys(rng.choice(["Alt+Left", "Alt+Down", "Alt+Right", "Ctrl+0", "Alt+Up"]))
        expected = user.viewport.to_view(user.get_scene_position("e"))
        assert user.get_qt_view_point("e") == pytest.approx(expected, abs=0.01)


def test_scroll_bars_and_minimap_appear_only_if_the_diagram_does_not_fit(user):
    load_generated_network(user, 60)
    assert (user.scrollable_axes, user.is_minimap_visible) == ("", False)
    user.press_keys(*["Ctrl+="] * 5)
    assert (user.scrollable_axes, user.is_minimap_visible) == ("xy", True)
    user.press_keys("F5")
    user.press_keys(*["Ctrl+="] * 5)
    assert (user.scrollable_axes, user.is_minimap_visible) == ("", False)
    user.press_keys("Esc")
    assert (user.scrollable_axes, user.is_minimap_visible) == ("", False)


def test_scroll_bar_reaches_the_last_node(user):
    load_generated_network(user, 60)
    user.press_keys(*["Ctrl+="] * 6)
    right = max(rect.right for rect in user.get_scene_rects().values())
    assert user.viewport.visible_scene_rect.right < right
    user.drag_scroll_bar_to_end()
    assert right < user.viewport.visible_scene_rect.right < right + 100 / user.zoom
    name = user.document_state.names[0]
    assert user.get_qt_view_point(name) == pytest.approx(
        user.viewport.to_view(user.get_scene_position(name)), abs=0.01
    )
    user.assert_no_stale_pixels()


def test_minimap_click_centers_the_view_without_changing_the_selection(user):
    load_generated_network(user, 60)
    center = user.visible_scene_center
    user.select_items([3])
    user.press_keys(*["Ctrl+="] * 6)
    user.click_minimap(0.2, 0.8)
    offset = user.visible_scene_center - center
    assert offset.real < 0 < offset.imag
    user.click_minimap(0.5, 0.5)
    assert abs(user.visible_scene_center - center) < abs(offset) / 10
    assert user.selected_node_ids == (3,)


def test_pointing_at_or_selecting_a_node_highlights_its_arcs(user):
    user.open_example("descendant")
    user.hover(user.get_node_center("e"))
    assert get_incident_arcs(user) == {("a", "e"), ("f", "e"), ("e", "c")}
    user.click_node("b")
    user.hover(QPoint(5, 5))
    assert get_incident_arcs(user) == {("f", "b")}
    user.press_keys("Esc")
    assert get_incident_arcs(user) == set()


@pytest.mark.parametrize("node_count", [12, 300])
def test_gestures_leave_no_stale_item_or_pixel(user, node_count):
    load_generated_network(user, node_count)
    rng = random.Random(node_count)

    def choose_point():
        point = user.choose_point_near_node(rng, max_offset=4)
        return point if user.canvas_rect.contains(point) else QPoint(200, 300)

    def press_key_over_node():
        user.hover(choose_point())
        user.press_keys(rng.choice("XYO"))

    def drag_with(button):
        start = choose_point()
        user.start_drag(start, end := QPoint(rng.randrange(99, 400), 250), button=button)
        user.assert_no_stale_pixels()
        user.release_mouse(end, button=button)

    actions = [
        press_key_over_node,
        press_key_over_node,
        lambda: user.click(choose_point()),
        lambda: drag_with(Qt.MouseButton.LeftButton),
        lambda: drag_with(Qt.MouseButton.MiddleButton),
        lambda: user.scroll_wheel(choose_point(), QPoint(0, rng.choice([-360, 480]))),
        lambda: user.press_keys(rng.choice(["Ctrl+Z", "Del", "Ctrl+B", "Ctrl+0", "Alt+Left"])),
    ]
    for _ in range(30):
        rng.choice(actions)()
        user.wait_until_idle()
        user.assert_scene_matches_rebuild()
        user.assert_no_stale_pixels()
        if user.is_inline_editor_open:
            user.press_keys("Esc")


def test_fitted_diagram_makes_space_for_a_new_heading_and_legend(user):
    user.enter_command(" -> ".join(f"node{index}" for index in range(14)))
    positions = {node_id: 90j * node_id for node_id in user.network.nodes} | {1: 500 + 90j}
    user.load_state(user.document_state.with_positions(positions))
    user.press_keys("Ctrl+B")
    zoom = user.zoom
    user.enter_command("node5 _|_ node7 | node6")
    assert user.zoom < zoom and user.is_diagram_in_view
    assert user.count_covered_nodes() == 0


@requires_public_networks
@pytest.mark.parametrize(
    ("name", "shows_monitors", "min_text_size"),
    [
        ("alarm", True, 11),
        ("insurance", True, 11),
        ("child", True, 16),
        ("water", True, 16),
        ("hepar2", False, 12),
    ],
)
def test_text_is_legible_as_opened(user, name, shows_monitors, min_text_size):
    user.resize_canvas(1440, 820)
    user.open_file(PUBLIC_DIRECTORY / "classic" / f"{name}.bif.gz")
    if shows_monitors:
        user.press_keys("Ctrl+B")
    font_size = ROW_FONT_SIZE if shows_monitors else LABEL_FONT_SIZE
    assert user.is_diagram_in_view and user.count_covered_nodes() == 0
    assert font_size * user.zoom >= min_text_size


def test_undo_brings_back_a_diagram_that_it_takes_out_of_view(user):
    user.open_example("descendant")
    positions = user.document_state.diagram.positions
    moved_positions = {node_id: position + 3000 for node_id, position in positions.items()}
    user.apply_edit("Move", lambda state: state.with_positions(moved_positions), [])
    assert user.is_diagram_in_view
    user.press_keys("Ctrl+Z")
    assert user.is_diagram_in_view and user.document_state.diagram.positions == positions
