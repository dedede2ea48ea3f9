"""Annotated networks, and an id-free description of annotations for comparisons."""

from bngui.edits import annotations as edits
from bngui.model.annotations import TextBox
from tests.support.networks import parse_graph, with_random_cpts


def get_ids(net, names):
    """Return the node ids for the one-letter `names`."""
    return [net.network.id_by_name[name] for name in names]


def build_annotated_network():
    """Return a chain with Outer = {c, Inner = {a, b}}, and every kind of annotation."""
    net = with_random_cpts(parse_graph("a -> b -> c -> d -> e"), seed=1, sizes=(2,))
    net = net.with_positions(dict(enumerate([0j, 200, 450 + 40j, 700 + 300j, 900 + 300j])))
    net = edits.add_group(net, "Inner", get_ids(net, "ab"))
    net = edits.add_group(net, "Outer", get_ids(net, "abc"))
    net = edits.update_group(net, 1, is_collapsed=True, color="#00aa00")
    net = edits.set_node_color(net, get_ids(net, "ad"), "#ff8800")
    net = edits.add_text_box(net, TextBox("In $x^2$", -20 + 90j, group_id=1))
    net = edits.add_text_box(net, TextBox("Free", -40 - 250j, 300, font_scale=1.5, is_bold=True))
    net = edits.set_arc_label(net, tuple(get_ids(net, "ab")), "causes")
    return edits.set_cpt_offset(net, get_ids(net, "b")[0], 120 - 40j)


def describe_groups(net):
    """Return the sorted names of the direct members of each group, keyed by its path of names."""
    annotations = net.diagram.annotations
    return {
        get_group_path(annotations, group_id): sorted(net.network.get_names(group.member_ids))
        for group_id, group in annotations.groups.items()
    }


def get_group_path(annotations, group_id):
    """Return the names of the groups that enclose `group_id`, joined by slashes."""
    if group_id is None:
        return ""
    group = annotations.groups[group_id]
    return f"{get_group_path(annotations, group.parent_group_id)}/{group.name}".lstrip("/")


def describe_annotations(net):
    """Return every annotation of `net`, with names in place of ids."""
    annotations, nodes = net.diagram.annotations, net.network.nodes
    return {
        "colors": {
            nodes[node_id].name: color for node_id, color in annotations.color_by_node.items()
        },
        "groups": describe_groups(net),
        "group_styles": {
            get_group_path(annotations, group_id): (group.is_collapsed, group.color)
            for group_id, group in annotations.groups.items()
        },
        "texts": sorted(
            (
                text_box.text,
                get_group_path(annotations, text_box.group_id),
                text_box.width,
                text_box.color,
                text_box.font_scale,
                text_box.is_bold,
            )
            for text_box in annotations.text_boxes.values()
        ),
        "labels": {
            net.network.get_names(arc): label for arc, label in annotations.label_by_arc.items()
        },
        "tables": {
            nodes[node_id].name: offset
            for node_id, offset in annotations.cpt_offset_by_node.items()
        },
    }


def get_text_positions(net, origin=0j):
    """Return the position of each text box relative to `origin`, keyed by its text."""
    text_boxes = net.diagram.annotations.text_boxes.values()
    return {text_box.text: text_box.position - origin for text_box in text_boxes}
