"""Copying, cutting, pasting and duplicating nodes together with their annotations."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QGuiApplication

from tests.support.annotation_samples import (
    build_annotated_network,
    describe_annotations,
    describe_groups,
    get_ids,
)
from tests.support.driver_annotations import (
    add_text_box,
    get_annotations,
    get_click_point,
    get_selected_keys,
)
from tests.support.networks import get_cpt


def load_sample(user):
    user.load_state(net := build_annotated_network())
    user.fit_in_view()
    user.focus_canvas()
    return net


def test_select_all_cut_and_paste_restores_every_annotation(user):
    net = load_sample(user)
    user.press_keys("Ctrl+A")
    assert user.network.get_names(user.selected_node_ids) == ("c", "d", "e")
    user.press_keys("Ctrl+X")
    assert not user.network.nodes and get_annotations(user).is_empty
    user.press_keys("Ctrl+V")
    assert user.document_state.arcs == net.arcs
    assert describe_annotations(user.document_state) == describe_annotations(net)
    assert set(user.selected_node_ids) == set(user.displayed_node_ids)


def test_select_all_under_focus_takes_only_the_displayed_nodes(user):
    net = build_annotated_network()
    user.load_state(replace(net, diagram=replace(net.diagram, focused_ids=frozenset({0, 1}))))
    user.focus_canvas()
    user.press_keys("Ctrl+A")
    assert set(user.selected_node_ids) == set(user.displayed_node_ids) >= {0, 1}
    assert not get_selected_keys(user)


def test_text_box_alone_is_copied_pasted_and_duplicated(user):
    add_text_box(user, 0j, "note")
    user.press_keys("Ctrl+C", "Ctrl+V", "Ctrl+D")
    text_boxes = get_annotations(user).text_boxes.values()
    assert QGuiApplication.clipboard().text() == "note"
    assert [text_box.text for text_box in text_boxes] == ["note"] * 3
    assert len({text_box.position for text_box in text_boxes}) == 3
    assert [key.id for key in get_selected_keys(user)] == [3]


def test_duplicate_keeps_outside_parents_and_leaves_the_clipboard(user):
    net = load_sample(user)
    QGuiApplication.clipboard().setText("unchanged")
    user.click_node("d")
    user.press_keys("Ctrl+D")
    copy_name, state = user.selected_name, user.document_state
    assert set(state.arcs) - set(net.arcs) == {("c", copy_name)}
    assert np.array_equal(get_cpt(state, copy_name), get_cpt(net, "d"))
    assert get_annotations(user).color_by_node[get_ids(state, [copy_name])[0]] == "#ff8800"
    assert 60 < abs(user.get_scene_position(copy_name) - user.get_scene_position("d")) < 250
    assert QGuiApplication.clipboard().text() == "unchanged"
    user.press_keys("Ctrl+Z")
    assert user.document_state == net


def test_duplicate_of_a_collapsed_group_is_a_selected_collapsed_group(user):
    load_sample(user)
    user.press_keys("Ctrl+A")
    (group_key,) = (key for key in get_selected_keys(user) if key.kind.name == "GROUP")
    user.click(get_click_point(user, group_key))
    user.press_keys("Ctrl+D")
    (copy_key,) = get_selected_keys(user)
    group = get_annotations(user).groups[copy_key.id]
    assert group.is_collapsed and len(group.member_ids) == 2 and not user.selected_node_ids
    assert describe_groups(user.document_state)["Outer/Inner"] == ["a", "b"]
