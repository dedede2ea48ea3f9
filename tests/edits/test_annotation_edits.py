"""Edits of colors, groups, text boxes, arc labels and displayed CPTs."""

import math

import pytest

from bngui.edits import annotations as edits
from bngui.errors import EditError, LimitError
from bngui.model import annotation_validation as limits
from bngui.model.annotations import AnnotationKey, AnnotationKind, TextBox
from tests.support.annotation_samples import (
    build_annotated_network,
    describe_annotations,
    describe_groups,
    get_ids,
)
from tests.support.networks import parse_graph


def test_setting_and_clearing_restores_empty_annotations():
    net = parse_graph("a -> b")
    annotated = edits.set_node_color(net, [0], "#FF8800")
    annotated = edits.set_cpt_offset(edits.set_arc_label(annotated, (0, 1), " x "), 1, 0j)
    annotations = annotated.diagram.annotations
    assert annotations.color_by_node == {0: "#ff8800"}
    assert annotations.label_by_arc == {(0, 1): "x"}
    assert annotations.cpt_offset_by_node == {1: 0j}
    assert not annotations.is_empty
    cleared = edits.set_node_color(annotated, [0, 1], "")
    cleared = edits.set_cpt_offset(edits.set_arc_label(cleared, (0, 1), " "), 1, None)
    assert cleared == net
    assert cleared.diagram.annotations.is_empty


def test_queries_include_nested_groups():
    annotations = build_annotated_network().diagram.annotations
    assert annotations.list_group_members(2) == [0, 1, 2]
    assert annotations.list_group_members(1) == [0, 1]
    assert list(map(annotations.get_group_id, range(4))) == [1, 1, 2, None]
    assert annotations.has_key(AnnotationKey(AnnotationKind.ARC_LABEL, (0, 1)))
    assert not annotations.has_key(AnnotationKey(AnnotationKind.CPT, 0))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("de", {"Outer": "c", "Outer/Inner": "ab", "New": "de"}),
        ("a", {"Outer": "c", "Outer/Inner": "b", "Outer/Inner/New": "a"}),
        ("ab", {"Outer": "c", "Outer/New": "", "Outer/New/Inner": "ab"}),
        ("bc", {"Outer": "", "Outer/Inner": "a", "Outer/New": "bc"}),
        ("abd", {"Outer": "c", "New": "d", "New/Inner": "ab"}),
        ("abcd", {"New": "d", "New/Outer": "c", "New/Outer/Inner": "ab"}),
    ],
)
def test_new_group_nests_among_existing_groups(names, expected):
    net = build_annotated_network()
    grouped = edits.add_group(net, "New", get_ids(net, names))
    assert describe_groups(grouped) == {path: list(names) for path, names in expected.items()}
    assert grouped.diagram.annotations.groups[net.diagram.annotations.next_group_id].name == "New"


def test_moving_the_last_member_removes_its_group_and_keeps_the_text_box():
    net = build_annotated_network()
    moved = edits.move_to_group(net, get_ids(net, "ad"), 2)
    assert describe_groups(moved) == {"Outer": ["a", "c", "d"], "Outer/Inner": ["b"]}
    moved = edits.move_to_group(moved, get_ids(net, "b"), None)
    assert describe_groups(moved) == {"Outer": ["a", "c", "d"]}
    assert moved.diagram.annotations.text_boxes[1].group_id == 2


@pytest.mark.parametrize(
    ("group_ids", "expected", "text_box_group_id"),
    [([1], {"Outer": ["a", "b", "c"]}, 2), ([2], {"Inner": ["a", "b"]}, 1), ([1, 2], {}, None)],
)
def test_removed_group_passes_its_contents_to_its_parent(group_ids, expected, text_box_group_id):
    keys = [AnnotationKey(AnnotationKind.GROUP, group_id) for group_id in group_ids]
    net = edits.remove_annotations(build_annotated_network(), keys)
    assert describe_groups(net) == expected
    assert net.diagram.annotations.text_boxes[1].group_id == text_box_group_id


def test_removal_ignores_keys_that_do_not_exist():
    net = build_annotated_network()
    stale_keys = [AnnotationKey(kind, 99) for kind in AnnotationKind]
    assert edits.remove_annotations(net, stale_keys) is net
    keys = [
        AnnotationKey(AnnotationKind.TEXT_BOX, 1),
        AnnotationKey(AnnotationKind.ARC_LABEL, (0, 1)),
        AnnotationKey(AnnotationKind.CPT, 1),
    ]
    description = describe_annotations(edits.remove_annotations(net, stale_keys + keys))
    assert [text for text, *_ in description["texts"]] == ["Free"]
    assert description["labels"] == description["tables"] == {}
    assert description["groups"] == describe_groups(net)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda net: edits.set_node_color(net, [0], "red"), "#rrggbb"),
        (lambda net: edits.set_node_color(net, [9], "#000000"), "no node with the id 9"),
        (lambda net: edits.set_arc_label(net, (1, 0), "x"), "no arrow b → a"),
        (lambda net: edits.set_arc_label(net, (0, 1), "x" * 1001), "1,000 characters"),
        (lambda net: edits.set_cpt_offset(net, 0, complex(math.nan, 0)), "must be within"),
        (lambda net: edits.add_group(net, " ", [0]), "needs a name"),
        (lambda net: edits.add_group(net, "G", []), "at least one node"),
        (lambda net: edits.update_group(net, 2, parent_group_id=1), "nested in itself"),
        (lambda net: edits.update_group(net, 7, name="G"), "no group 7"),
        (lambda net: edits.move_to_group(net, [0], 7), "no group 7"),
        (lambda net: edits.add_text_box(net, TextBox("x", 0j, group_id=7)), "no group 7"),
        (lambda net: edits.add_text_box(net, TextBox("x" * 10_001, 0j)), "10,000 characters"),
        (lambda net: edits.update_text_box(net, 1, position=2e8), "must be within"),
        (lambda net: edits.update_text_box(net, 1, width=0), "width"),
        (lambda net: edits.update_text_box(net, 1, font_scale=99), "font scale"),
        (lambda net: edits.update_text_box(net, 7, text=""), "no text box 7"),
    ],
)
def test_invalid_edit_is_rejected(edit, message):
    with pytest.raises((EditError, LimitError), match=message):
        edit(build_annotated_network())


def test_nesting_depth_and_counts_are_limited(monkeypatch):
    net = parse_graph("a -> b")
    for _ in range(limits.MAX_GROUP_DEPTH):
        net = edits.add_group(net, "G", [0])
    with pytest.raises(LimitError, match="nested at most 16 deep"):
        edits.add_group(net, "G", [0])
    monkeypatch.setattr(limits, "MAX_GROUPS", limits.MAX_GROUP_DEPTH)
    monkeypatch.setattr(limits, "MAX_TEXT_BOXES", 0)
    with pytest.raises(LimitError, match="at most 16 groups"):
        edits.add_group(net, "G", [1])
    with pytest.raises(LimitError, match="at most 0 text boxes"):
        edits.add_text_box(net, TextBox("x", 0j))
