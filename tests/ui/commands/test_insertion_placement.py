"""Pasted, duplicated and typed items overlap no text box or displayed table."""

from itertools import combinations

import pytest

from bngui.edits.annotations import add_text_box
from bngui.model.annotations import TextBox
from tests.support.driver_annotations import get_shapes
from tests.support.networks import load_example


@pytest.fixture
def user(user):
    net = load_example("burglary")
    positions = net.diagram.positions.values()
    right, bottom = max(p.real for p in positions), max(p.imag for p in positions)
    for position in (complex(right + 400, bottom - 350), complex(right - 300, bottom + 110)):
        net = add_text_box(net, TextBox("A long remark. " * 14, position, width=400))
    user.load_state(net)
    user.focus_canvas()
    return user


def list_overlapping_pairs(user):
    rects = [shape.bounds for shape in get_shapes(user).values()]
    rects += (user.get_node_outline(name).bounding_rect for name in user.network.id_by_name)
    return [(a, b) for a, b in combinations(rects, 2) if a.intersects_rect(b)]


@pytest.mark.parametrize("keys", [("Ctrl+C", "Ctrl+V"), ("Ctrl+D",)])
@pytest.mark.parametrize("selects_all", [False, True])
def test_copy_overlaps_nothing(user, keys, selects_all):
    user.click_node("Alarm")
    user.press_keys(*["Ctrl+A"] * selects_all, *keys)
    assert len(user.network.nodes) == (10 if selects_all else 6)
    assert not list_overlapping_pairs(user)


@pytest.mark.parametrize("text", ["Alarm -> p; Alarm -> q; Alarm -> r -> s", "p -> q -> r -> s"])
def test_typed_nodes_overlap_nothing(user, text):
    user.enter_command(text)
    assert len(user.network.nodes) == 9
    assert not list_overlapping_pairs(user)
