"""Structural edits keep the diagram and its annotations consistent with the network."""

import contextlib
import random
from dataclasses import replace

import pytest

from bngui.analysis.arc_reversal import reverse_arc
from bngui.edits import annotations as edits
from bngui.edits import gaussians, nodes, plates, structure
from bngui.errors import EditError, QueryError, UnfinishedError
from bngui.formats.native import file as native
from bngui.model.annotations import AnnotationKey, AnnotationKind, TextBox
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.state import DocumentState
from tests.support.annotation_samples import (
    build_annotated_network,
    describe_annotations,
    describe_groups,
    get_ids,
    get_text_positions,
)
from tests.support.networks import parse_graph


def get_uniform_weights(*_):
    return None


def copy_nodes(net, node_ids, text_box_ids=()):
    """Return the fragment that the clipboard would hold."""
    fragment = structure.extract_subnetwork(
        net, node_ids, get_uniform_weights, text_box_ids=text_box_ids
    )
    return native.read_network(native.write_network(fragment))


def with_focus(net, node_ids):
    return replace(net, diagram=replace(net.diagram, focused_ids=frozenset(node_ids)))


def with_route_hint(net, arc):
    return replace(net, diagram=net.diagram.with_route_hints({arc: (0.3 + 0.2j,)}))


def test_deleting_nodes_removes_their_annotations_and_emptied_groups():
    net = build_annotated_network()
    net = structure.remove_items(net, get_ids(net, "ab"), (), get_uniform_weights)
    description = describe_annotations(net)
    assert description["colors"] == {"d": "#ff8800"}
    assert description["groups"] == {"Outer": ["c"]}
    assert description["labels"] == description["tables"] == {}
    assert [text[:2] for text in description["texts"]] == [("Free", ""), ("In $x^2$", "Outer")]


@pytest.mark.parametrize(
    "reverse",
    [
        lambda net: structure.flip_arcs(net, [(0, 1)], get_uniform_weights),
        lambda net: reverse_arc(net, 0, 1),
    ],
)
def test_reversed_arc_keeps_its_label_and_automatic_route(reverse):
    diagram = reverse(with_route_hint(build_annotated_network(), (0, 1))).diagram
    assert diagram.annotations.label_by_arc == {(1, 0): "causes"}
    assert diagram.control_points_by_arc == {(1, 0): (0.7 - 0.2j,)}
    assert diagram.auto_routed_arcs == {(1, 0)}


def test_deleting_a_node_removes_its_geometry_without_monitors():
    net = build_annotated_network()
    diagram = replace(
        net.diagram, plain_positions={0: 5j, 4: 9j}, plain_route_hints={(3, 4): (0.5j,)}
    )
    net = structure.remove_items(replace(net, diagram=diagram), [4], (), get_uniform_weights)
    assert (net.diagram.plain_positions, net.diagram.plain_route_hints) == ({0: 5j}, {})


def test_replaced_family_drops_the_label_of_a_removed_arc():
    net = build_annotated_network()
    orphan = replace(net.network.nodes[1], parents=(), cpd=TabularCpd())
    assert structure.replace_families(net, [orphan]).diagram.annotations.label_by_arc == {}


def test_paste_carries_annotations_with_new_ids():
    net = with_route_hint(build_annotated_network(), (0, 1))
    net = net.with_control_points({(1, 2): (0.5 + 0.5j,)})
    pasted = structure.insert_subnetwork(net, copy_nodes(net, get_ids(net, "abc")), 1000j)
    annotations = pasted.diagram.annotations
    assert annotations.color_by_node == dict.fromkeys([0, 3, 5], "#ff8800")
    assert annotations.label_by_arc == dict.fromkeys([(0, 1), (5, 6)], "causes")
    assert annotations.cpt_offset_by_node == dict.fromkeys([1, 6], 120 - 40j)
    assert annotations.groups[3] == replace(
        annotations.groups[1], member_ids={5, 6}, parent_group_id=4
    )
    assert annotations.list_group_members(4) == [5, 6, 7]
    assert list(annotations.text_boxes) == [1, 2, 3]
    assert annotations.text_boxes[3] == TextBox("In $x^2$", -20 + 1090j, group_id=3)
    assert pasted.diagram.auto_routed_arcs == {(0, 1), (5, 6)}
    assert pasted.diagram.control_points_by_arc.keys() == {(0, 1), (1, 2), (5, 6), (6, 7)}


def test_copy_omits_partly_selected_groups_and_unselected_text_boxes():
    net = build_annotated_network()
    assert describe_groups(copy_nodes(net, get_ids(net, "ab"))) == {"Inner": ["a", "b"]}
    fragment = copy_nodes(net, get_ids(net, "ac"))
    assert describe_groups(fragment) == get_text_positions(fragment) == {}


def test_text_boxes_are_copied_without_any_node():
    fragment = copy_nodes(build_annotated_network(), [], text_box_ids=[1, 2])
    pasted = structure.insert_subnetwork(parse_graph("x -> y"), fragment, 20)
    assert pasted.names == ("x", "y")
    assert get_text_positions(pasted) == {"In $x^2$": 90j, "Free": -20 - 250j}
    assert not pasted.diagram.annotations.groups


def test_focus_gains_new_nodes_and_is_never_copied():
    focused = with_focus(build_annotated_network(), [0])
    assert copy_nodes(focused, [0, 1]).diagram.focused_ids is None
    assert structure.insert_subnetwork(DocumentState(), focused, 0j).diagram.focused_ids is None
    pasted = structure.insert_subnetwork(focused, copy_nodes(focused, [3, 4]), 0j)
    assert structure.add_nodes(pasted, ["z"]).diagram.focused_ids == {0, 5, 6, 7}
    assert structure.add_nodes(parse_graph("a -> b"), ["z"]).diagram.focused_ids is None


def apply_random_edit(net, rng):
    """Apply one random structural or annotation edit, which may be rejected."""
    annotations = net.diagram.annotations
    if len(all_ids := list(net.network.nodes)) < 3:
        return structure.add_nodes(net, [f"n{rng.getrandbits(32)}" for _ in range(4)])
    node_ids = rng.sample(all_ids, rng.randint(1, min(5, len(all_ids))))
    node_id = node_ids[0]
    arc = rng.choice(net.network.dag.arcs or [None])
    group_id = rng.choice([None, *annotations.groups])
    text_box_ids = [text_box_id for text_box_id in annotations.text_boxes if rng.random() < 0.3]
    point = complex(rng.uniform(-500, 500), rng.uniform(-500, 500))
    text = rng.choice(['a, "b"], c', "$x_1$", "two\nlines", "雨 <&>"])
    candidates = [
        lambda: structure.add_arcs(net, [tuple(rng.sample(all_ids, 2))]),
        lambda: structure.remove_items(net, node_ids[:2], (), get_uniform_weights),
        lambda: structure.insert_subnetwork(net, copy_nodes(net, node_ids, text_box_ids), point),
        lambda: nodes.rename_node(net, node_id, f"{text}{rng.getrandbits(16)}"),
        lambda: gaussians.set_variable_type(
            net, node_ids, rng.choice([GaussianExpressions(), TabularCpd()])
        ),
        lambda: plates.add_plate(net, node_ids, 2),
        lambda: plates.move_to_plate(net, all_ids, None),
        lambda: with_focus(net, node_ids),
        lambda: edits.set_node_color(net, node_ids, rng.choice(["", "#123abc"])),
        lambda: edits.set_cpt_offset(net, node_id, rng.choice([None, 0j, point])),
        lambda: edits.add_group(net, text, node_ids),
        lambda: edits.add_group(net, text, node_ids[:2]),
        lambda: edits.move_to_group(net, node_ids, group_id),
        lambda: edits.update_group(
            net, rng.choice([0, *annotations.groups]), parent_group_id=group_id, is_collapsed=True
        ),
        lambda: edits.add_text_box(net, TextBox(text, point, group_id=group_id)),
        lambda: edits.remove_annotations(
            net, [AnnotationKey(rng.choice(list(AnnotationKind)), group_id)]
        ),
    ]
    if arc:
        candidates += [
            lambda: edits.set_arc_label(net, arc, text),
            lambda: with_route_hint(net, arc),
            lambda: structure.remove_items(net, (), [arc], get_uniform_weights),
            lambda: structure.flip_arcs(net, [arc], get_uniform_weights),
            lambda: reverse_arc(net, *arc),
        ]
    return rng.choice(candidates)()


def assert_no_dangling_references(net):
    diagram, annotations = net.diagram, net.diagram.annotations
    member_ids = [node_id for group in annotations.groups.values() for node_id in group.member_ids]
    assert len(member_ids) == len(set(member_ids))
    assert net.network.nodes.keys() >= {
        *member_ids,
        *annotations.color_by_node,
        *annotations.cpt_offset_by_node,
        *diagram.positions,
        *(diagram.focused_ids or ()),
    }
    assert set(net.network.dag.arcs) >= {*annotations.label_by_arc, *diagram.control_points_by_arc}
    assert diagram.auto_routed_arcs <= diagram.control_points_by_arc.keys()
    parent_ids = {group.parent_group_id for group in annotations.groups.values()}
    text_group_ids = {text_box.group_id for text_box in annotations.text_boxes.values()}
    assert parent_ids | text_group_ids <= {None, *annotations.groups}
    for group_id, group in annotations.groups.items():
        assert group.member_ids or group_id in parent_ids


@pytest.mark.parametrize("seed", range(25))
def test_random_edits_leave_consistent_annotations_that_survive_saving(seed):
    rng = random.Random(seed)
    net = build_annotated_network()
    for _ in range(60):
        with contextlib.suppress(EditError, QueryError, UnfinishedError):
            net = apply_random_edit(net, rng)
        assert_no_dangling_references(net)
        text = native.write_network(net)
        loaded = native.read_network(text)
        assert describe_annotations(loaded) == describe_annotations(net)
        assert get_text_positions(loaded) == get_text_positions(net)
        assert native.write_network(loaded) == text
