"""Updates that keep a diagram consistent with structural edits of its network."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from bngui.edits.annotations import find_covered_groups
from bngui.model.annotation_validation import check_hierarchy, validate_point
from bngui.model.annotations import Annotations
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints, Diagram, Point
from bngui.model.network import Network


def reconcile_diagram(diagram: Diagram, network: Network) -> Diagram:
    """Return `diagram` without its entries for nodes and arcs that `network` lacks.

    An arc that is reversed in `network` keeps its curve and its label. An emptied group is removed.
    """
    node_ids, arcs = network.nodes.keys(), set(network.dag.arcs)

    def filter_by_node[V](items: Mapping[int, V]) -> dict[int, V]:
        return {node_id: value for node_id, value in items.items() if node_id in node_ids}

    def orient_arcs(old_arcs: Iterable[Arc]) -> dict[Arc, Arc]:
        return {
            old_arc: arc for old_arc in old_arcs for arc in (old_arc, old_arc[::-1]) if arc in arcs
        }

    annotations = diagram.annotations
    if not annotations.is_empty:
        annotations = replace(
            annotations,
            color_by_node=filter_by_node(annotations.color_by_node),
            groups={
                group_id: replace(group, member_ids=frozenset(node_ids & group.member_ids))
                for group_id, group in annotations.groups.items()
            },
            label_by_arc={
                arc: annotations.label_by_arc[old_arc]
                for old_arc, arc in orient_arcs(annotations.label_by_arc).items()
            },
            cpt_offset_by_node=filter_by_node(annotations.cpt_offset_by_node),
        ).without_empty_groups()
    curves = diagram.control_points_by_arc
    reversed_curves = {
        arc: tuple(1 - point for point in reversed(curves[old_arc]))
        for old_arc, arc in orient_arcs(curves).items()
        if arc != old_arc
    }
    return replace(
        diagram.with_control_points(dict.fromkeys(curves.keys() - arcs, ()) | reversed_curves),
        positions=filter_by_node(diagram.positions),
        auto_routed_arcs=frozenset(orient_arcs(diagram.auto_routed_arcs).values()),
        monitor_overrides=diagram.monitor_overrides.intersection(node_ids),
        focused_ids=frozenset(node_ids & (diagram.focused_ids or ())) or None,
        annotations=annotations,
        plain_positions=filter_by_node(diagram.plain_positions),
        plain_route_hints={
            arc: points for arc, points in diagram.plain_route_hints.items() if arc in arcs
        },
        monitor_positions=filter_by_node(diagram.monitor_positions),
        monitor_route_hints={
            arc: points for arc, points in diagram.monitor_route_hints.items() if arc in arcs
        },
    )


def extend_focus(diagram: Diagram, node_ids: Iterable[int]) -> Diagram:
    """Return `diagram` with `node_ids` added to `focused_ids`, unless that is None."""
    if diagram.focused_ids is None:
        return diagram
    return replace(diagram, focused_ids=diagram.focused_ids.union(node_ids))


def select_groups_and_text_boxes(
    annotations: Annotations, node_ids: Collection[int], text_box_ids: Collection[int]
) -> Annotations:
    """Keep the groups that lie wholly in `node_ids`, their text boxes, and `text_box_ids`."""
    group_ids = find_covered_groups(annotations, node_ids)
    selected_ids = set(text_box_ids)
    text_boxes = {
        text_box_id: text_box
        for text_box_id, text_box in annotations.text_boxes.items()
        if text_box_id in selected_ids or text_box.group_id in group_ids
    }
    return replace(annotations, text_boxes=text_boxes).without_groups(
        annotations.groups.keys() - group_ids
    )


def insert_diagram(
    diagram: Diagram, fragment: Diagram, new_id_by_old: Mapping[int, int], offset: Point
) -> Diagram:
    """Add `fragment` to `diagram`, with its node ids mapped and its positions displaced."""
    hints: dict[Arc, ControlPoints] = {}
    bends: dict[Arc, ControlPoints] = {}
    for arc, control_points in fragment.control_points_by_arc.items():
        curves = hints if arc in fragment.auto_routed_arcs else bends
        curves[new_id_by_old[arc[0]], new_id_by_old[arc[1]]] = control_points
    positions = {
        new_id_by_old[node_id]: point + offset for node_id, point in fragment.positions.items()
    }
    annotations = _merge_annotations(
        diagram.annotations,
        fragment.annotations.map_positions(lambda point: validate_point(point + offset)),
        new_id_by_old,
    )
    diagram = diagram.with_positions(positions).with_control_points(bends).with_route_hints(hints)
    return extend_focus(replace(diagram, annotations=annotations), new_id_by_old.values())


def _merge_annotations(
    annotations: Annotations, fragment: Annotations, new_id_by_old: Mapping[int, int]
) -> Annotations:
    """Add `fragment`, with ids from `next_group_id` and `next_text_box_id` on."""
    if fragment.is_empty:
        return annotations
    new_group_id_by_old: dict[int | None, int] = {
        old_id: new_id for new_id, old_id in enumerate(fragment.groups, annotations.next_group_id)
    }

    def merge_by_node[V](items: Mapping[int, V], new_items: Mapping[int, V]) -> dict[int, V]:
        return {**items, **{new_id_by_old[old_id]: value for old_id, value in new_items.items()}}

    new_groups = {
        new_group_id_by_old[group_id]: replace(
            group,
            member_ids=frozenset(new_id_by_old[node_id] for node_id in group.member_ids),
            parent_group_id=new_group_id_by_old.get(group.parent_group_id),
        )
        for group_id, group in fragment.groups.items()
    }
    new_text_boxes = {
        text_box_id: replace(text_box, group_id=new_group_id_by_old.get(text_box.group_id))
        for text_box_id, text_box in enumerate(
            fragment.text_boxes.values(), annotations.next_text_box_id
        )
    }
    new_labels = {
        (new_id_by_old[parent_id], new_id_by_old[child_id]): label
        for (parent_id, child_id), label in fragment.label_by_arc.items()
    }
    merged = Annotations(
        merge_by_node(annotations.color_by_node, fragment.color_by_node),
        {**annotations.groups, **new_groups},
        {**annotations.text_boxes, **new_text_boxes},
        {**annotations.label_by_arc, **new_labels},
        merge_by_node(annotations.cpt_offset_by_node, fragment.cpt_offset_by_node),
    )
    check_hierarchy(merged)
    return merged
