"""A displayed table is in view, and clearly nearer to its own node than to any other."""

import math

import pytest

from tests.support.driver_annotations import get_shapes, get_table_key

BURGLARY_ARCS = "Burglary -> Alarm <- Earthquake; JohnCalls <- Alarm -> MaryCalls"


def measure_gap(a, b):
    return math.hypot(
        max(0, max(a.left, b.left) - min(a.right, b.right)),
        max(0, max(a.top, b.top) - min(a.bottom, b.bottom)),
    )


def assert_tables_are_unambiguous(user):
    rects = {name: user.get_node_outline(name).bounding_rect for name in user.network.id_by_name}
    for name in rects:
        table_rect = get_shapes(user)[get_table_key(user, name)].bounds
        gaps = {other: measure_gap(table_rect, rect) for other, rect in rects.items()}
        assert 1.5 * gaps.pop(name) < min(gaps.values()), name


@pytest.mark.parametrize("text", [BURGLARY_ARCS, "a -> b -> d; a -> c -> d"])
def test_new_tables_are_revealed_beside_their_nodes(user, text):
    user.enter_command(text)
    user.focus_canvas()
    user.press_keys("Ctrl+A", "Alt+2")
    assert_tables_are_unambiguous(user)
    for left, top, right, bottom in (shape.bounds for shape in get_shapes(user).values()):
        assert user.canvas_rect.contains(user.map_to_view(complex(left, top)))
        assert user.canvas_rect.contains(user.map_to_view(complex(right, bottom)))


def test_arranging_keeps_tables_beside_their_nodes(user):
    user.open_example("burglary")
    user.actions["Arrange"].trigger()
    user.wait_until_idle()
    assert user.undo_texts[-1] == "Arrange"
    assert_tables_are_unambiguous(user)
