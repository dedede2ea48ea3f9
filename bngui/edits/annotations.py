"""Edits of a diagram's annotations."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from bngui.errors import EditError
from bngui.model.annotation_validation import (
    check_hierarchy,
    validate_arc_label,
    validate_color,
    validate_group,
    validate_point,
    validate_text_box,
)
from bngui.model.annotations import AnnotationKey, AnnotationKind, Annotations, Group, TextBox
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.model.state import DocumentState


def with_annotations(document_state: DocumentState, annotations: Annotations) -> DocumentState:
    """Return `document_state` with `annotations` in its diagram."""
    return replace(document_state, diagram=replace(document_state.diagram, annotations=annotations))


def set_node_color(
    document_state: DocumentState, node_ids: Collection[int], color: str
) -> DocumentState:
    """Give `node_ids` the color "#rrggbb", or remove their color if `color` is ""."""
    _check_node_ids(document_state, node_ids)
    annotations = document_state.diagram.annotations
    color_by_node = _update_items(
        annotations.color_by_node, node_ids, validate_color(color) or None
    )
    return with_annotations(document_state, replace(annotations, color_by_node=color_by_node))


def set_arc_label(document_state: DocumentState, arc: Arc, text: str) -> DocumentState:
    """Label `arc` with `text`, or remove its label if `text` is blank."""
    _check_node_ids(document_state, arc)
    network, annotations = document_state.network, document_state.diagram.annotations
    if arc[0] not in network.nodes[arc[1]].parents:
        raise EditError(f"There is no arrow {' → '.join(network.get_names(arc))}.")
    label_by_arc = _update_items(annotations.label_by_arc, [arc], validate_arc_label(text) or None)
    return with_annotations(document_state, replace(annotations, label_by_arc=label_by_arc))


def set_cpt_offset(
    document_state: DocumentState, node_id: int, offset: Point | None
) -> DocumentState:
    """Display the CPT of `node_id` at `offset` from the node, or hide it if `offset` is None."""
    _check_node_ids(document_state, [node_id])
    annotations = document_state.diagram.annotations
    offsets = _update_items(
        annotations.cpt_offset_by_node,
        [node_id],
        None if offset is None else validate_point(offset),
    )
    return with_annotations(document_state, replace(annotations, cpt_offset_by_node=offsets))


def add_group(document_state: DocumentState, name: str, node_ids: Collection[int]) -> DocumentState:
    """Add a group of `node_ids`, with the id `next_group_id`.

    A group whose nodes are all in `node_ids` is nested in the new group. The new group is nested
    in the innermost of the other groups that contains all of `node_ids`.
    """
    if not node_ids:
        raise EditError("A group needs at least one node.")
    _check_node_ids(document_state, node_ids)
    annotations = document_state.diagram.annotations
    new_group_id = annotations.next_group_id
    covered_ids = find_covered_groups(annotations, node_ids)
    paths = [
        annotations.list_enclosing_groups(group_id)
        for group_id in {annotations.get_group_id(node_id) for node_id in node_ids}
    ]
    common_ids = set(paths[0]).intersection(*paths) - covered_ids
    parent_id = next((group_id for group_id in paths[0] if group_id in common_ids), None)
    member_ids = frozenset(
        node_id for node_id in node_ids if annotations.get_group_id(node_id) not in covered_ids
    )
    groups = remove_members(annotations.groups, member_ids)
    for group_id in covered_ids:
        if groups[group_id].parent_group_id not in covered_ids:
            groups[group_id] = replace(groups[group_id], parent_group_id=new_group_id)
    groups[new_group_id] = validate_group(Group(name, member_ids, parent_group_id=parent_id))
    return _with_groups(document_state, groups)


def update_group(document_state: DocumentState, group_id: int, **fields: Any) -> DocumentState:
    """Replace the `Group` fields that `fields` names. New members leave their previous groups."""
    group = validate_group(replace(_get_group(document_state, group_id), **fields))
    _check_node_ids(document_state, group.member_ids)
    groups = remove_members(document_state.diagram.annotations.groups, group.member_ids)
    return _with_groups(document_state, groups | {group_id: group})


def move_to_group(
    document_state: DocumentState, node_ids: Collection[int], group_id: int | None
) -> DocumentState:
    """Make `node_ids` direct members of `group_id`, or of no group. An emptied group is removed."""
    if group_id is not None:
        member_ids = _get_group(document_state, group_id).member_ids.union(node_ids)
        return update_group(document_state, group_id, member_ids=member_ids)
    _check_node_ids(document_state, node_ids)
    return _with_groups(
        document_state, remove_members(document_state.diagram.annotations.groups, node_ids)
    )


def add_text_box(document_state: DocumentState, text_box: TextBox) -> DocumentState:
    """Add `text_box`, with the id `next_text_box_id`."""
    text_box_id = document_state.diagram.annotations.next_text_box_id
    return _with_text_box(document_state, text_box_id, text_box)


def update_text_box(
    document_state: DocumentState, text_box_id: int, **fields: Any
) -> DocumentState:
    """Replace the `TextBox` fields of `text_box_id` that `fields` names."""
    if (text_box := document_state.diagram.annotations.text_boxes.get(text_box_id)) is None:
        raise EditError(f"There is no text box {text_box_id}.")
    return _with_text_box(document_state, text_box_id, replace(text_box, **fields))


def remove_annotations(
    document_state: DocumentState, keys: Collection[AnnotationKey]
) -> DocumentState:
    """Remove those of `keys` that exist. The contents of a group pass to its parent group."""
    annotations = document_state.diagram.annotations
    if not (removed_keys := set(filter(annotations.has_key, keys))):
        return document_state

    def filter_items[K, V](items: Mapping[K, V], kind: AnnotationKind) -> dict[K, V]:
        return {key: value for key, value in items.items() if (kind, key) not in removed_keys}

    remaining = replace(
        annotations,
        text_boxes=filter_items(annotations.text_boxes, AnnotationKind.TEXT_BOX),
        label_by_arc=filter_items(annotations.label_by_arc, AnnotationKind.ARC_LABEL),
        cpt_offset_by_node=filter_items(annotations.cpt_offset_by_node, AnnotationKind.CPT),
    )
    group_ids = annotations.groups.keys() - filter_items(annotations.groups, AnnotationKind.GROUP)
    return with_annotations(document_state, remaining.without_groups(group_ids))


def find_covered_groups(annotations: Annotations, node_ids: Collection[int]) -> set[int]:
    """Return the ids of the groups whose nodes, nested ones included, are all in `node_ids`."""
    node_id_set = set(node_ids)
    return set(annotations.groups).difference(
        enclosing_id
        for group_id, group in annotations.groups.items()
        if not group.member_ids <= node_id_set
        for enclosing_id in annotations.list_enclosing_groups(group_id)
    )


def remove_members(groups: Mapping[int, Group], node_ids: Collection[int]) -> dict[int, Group]:
    """Return `groups` without the members `node_ids`. Emptied groups are kept."""
    node_id_set = frozenset(node_ids)
    return {
        group_id: group
        if group.member_ids.isdisjoint(node_id_set)
        else replace(group, member_ids=group.member_ids - node_id_set)
        for group_id, group in groups.items()
    }


def _update_items[K, V](items: Mapping[K, V], keys: Iterable[K], value: V | None) -> dict[K, V]:
    """Return `items` with `keys` mapped to `value`, or removed if `value` is None."""
    updated = {**items, **dict.fromkeys(keys, value)}
    return {key: item for key, item in updated.items() if item is not None}


def _with_groups(document_state: DocumentState, groups: Mapping[int, Group]) -> DocumentState:
    annotations = replace(document_state.diagram.annotations, groups=groups)
    check_hierarchy(annotations)
    return with_annotations(document_state, annotations.without_empty_groups())


def _with_text_box(
    document_state: DocumentState, text_box_id: int, text_box: TextBox
) -> DocumentState:
    annotations = document_state.diagram.annotations
    annotations = replace(
        annotations, text_boxes={**annotations.text_boxes, text_box_id: validate_text_box(text_box)}
    )
    check_hierarchy(annotations)
    return with_annotations(document_state, annotations)


def _get_group(document_state: DocumentState, group_id: int) -> Group:
    if (group := document_state.diagram.annotations.groups.get(group_id)) is None:
        raise EditError(f"There is no group {group_id}.")
    return group


def _check_node_ids(document_state: DocumentState, node_ids: Iterable[int]) -> None:
    nodes = document_state.network.nodes
    if unknown_ids := [node_id for node_id in node_ids if node_id not in nodes]:
        raise EditError(f"There is no node with the id {min(unknown_ids)}.")
