"""Annotations in `.bngui` files."""

import json
from dataclasses import replace

import pytest

from bngui.edits import annotations as edits
from bngui.edits.lessons import add_step
from bngui.errors import FileError
from bngui.formats.native import file as native
from bngui.model.annotations import TextBox
from bngui.model.lesson import LessonView
from tests.support.annotation_samples import build_annotated_network
from tests.support.networks import parse_graph


def test_annotations_are_stored_by_node_name():
    net = build_annotated_network()
    text = native.write_network(net)
    assert native.read_network(text) == net
    assert json.loads(text)["annotations"] == {
        "colors": {"a": "#ff8800", "d": "#ff8800"},
        "groups": [
            {
                "name": "Inner",
                "nodes": ["a", "b"],
                "within": 2,
                "collapsed": True,
                "color": "#00aa00",
            },
            {"name": "Outer", "nodes": ["c"]},
        ],
        "texts": [
            {"text": "In $x^2$", "position": [-20, 90], "width": 260, "group": 1},
            {"text": "Free", "position": [-40, -250], "width": 300, "scale": 1.5, "bold": True},
        ],
        "labels": [{"parent": "a", "child": "b", "text": "causes"}],
        "tables": {"b": [120, -40]},
    }


def test_empty_annotations_are_omitted_and_an_empty_text_box_is_kept():
    net = parse_graph("a -> b")
    assert "annotations" not in native.write_network(net)
    net = edits.add_text_box(net, TextBox("", 0j))
    assert native.read_network(native.write_network(net)) == net


def test_lesson_steps_that_differ_only_in_annotations_stay_distinct():
    expanded = edits.update_group(build_annotated_network(), 1, is_collapsed=False)
    lesson = ()
    for net in (expanded, edits.update_group(expanded, 1, is_collapsed=True)) * 2:
        lesson = add_step(replace(net, lesson=lesson), len(lesson), LessonView()).lesson
    net = replace(expanded, lesson=lesson)
    text = native.write_network(net)
    assert [step.get("like") for step in json.loads(text)["lesson"]] == [0, None, 0, 2]
    assert native.read_network(text) == net


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ({"colors": {"a": "red"}}, "“red” is not of the form #rrggbb"),
        ({"colors": {"z": "#000000"}}, "no node named “z”"),
        ({"tables": {"z": [0, 0]}}, "no node named “z”"),
        ({"tables": {"a": [1e9, 0]}}, "must be within"),
        ({"groups": [{"name": "G", "nodes": ["z"]}]}, "no node named “z”"),
        ({"groups": [{"name": "", "nodes": ["a"]}]}, "needs a name"),
        ({"groups": [{"name": "G"}]}, "“G” contains no node"),
        ({"groups": [{"name": "G", "nodes": ["a"], "within": 0}]}, "no group 0"),
        ({"groups": [{"name": "G", "nodes": ["a"]}] * 2}, "“a” is in more than one group"),
        (
            {"groups": [{"name": "G", "nodes": ["a"], "within": 2}, {"name": "H", "within": 1}]},
            "“G” cannot be nested in itself",
        ),
        ({"texts": [{"position": [0, 0], "group": 1}]}, "no group 1"),
        ({"texts": [{"position": [0, 0], "width": -1}]}, "width"),
        ({"texts": [{"position": [0, 0], "color": "#12"}]}, "#rrggbb"),
        ({"texts": [{"text": "x"}]}, "position"),
        ({"labels": [{"parent": "b", "child": "a", "text": "x"}]}, "no arrow b → a"),
        ({"labels": [{"parent": "a", "child": "b", "text": "x"}] * 2}, "two labels"),
        ({"stickers": []}, "stickers"),
    ],
)
def test_invalid_annotations_are_rejected(annotations, message):
    record = json.loads(native.write_network(parse_graph("a -> b")))
    with pytest.raises(FileError, match=message):
        native.read_network(json.dumps(record | {"annotations": annotations}))
    step = {"network": {"nodes": record["nodes"], "annotations": annotations}}
    with pytest.raises(FileError, match=message):
        native.read_network(json.dumps(record | {"lesson": [step]}))
