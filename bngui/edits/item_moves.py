"""Moving a mixed selection of nodes and annotations."""

from collections.abc import Collection
from dataclasses import replace

from bngui.edits.annotations import with_annotations
from bngui.model.annotation_validation import validate_point
from bngui.model.annotations import AnnotationKey, AnnotationKind, Annotations
from bngui.model.diagram import Point
from bngui.model.state import DocumentState


def collect_contents(
    annotations: Annotations, node_ids: Collection[int], keys: Collection[AnnotationKey]
) -> tuple[list[int], list[int]]:
    """Return the ids of the nodes and text boxes that are given, or are in a group of `keys`."""
    key_set = set(keys)
    group_ids = {
        group_id
        for group_id in annotations.groups
        for enclosing_id in annotations.list_enclosing_groups(group_id)
        if (AnnotationKind.GROUP, enclosing_id) in key_set
    }
    member_ids = sorted(
        node_id for group_id in group_ids for node_id in annotations.groups[group_id].member_ids
    )
    text_box_ids = [
        text_box_id
        for text_box_id, text_box in annotations.text_boxes.items()
        if text_box.group_id in group_ids or (AnnotationKind.TEXT_BOX, text_box_id) in key_set
    ]
    return list(dict.fromkeys([*node_ids, *member_ids])), text_box_ids


def move_items(
    document_state: DocumentState,
    node_ids: Collection[int],
    keys: Collection[AnnotationKey],
    offset: Point,
) -> DocumentState:
    """Move `node_ids` and the annotations `keys` by `offset`. A group moves with its contents.

    A displayed CPT follows its node, so its own offset changes only if the node stays.
    """
    annotations, positions = document_state.diagram.annotations, document_state.diagram.positions
    moved_ids, text_box_ids = collect_contents(annotations, node_ids, keys)

    def move_point(point: Point) -> Point:
        point += offset
        return validate_point(complex(round(point.real, 1), round(point.imag, 1)))

    new_positions = {node_id: move_point(positions[node_id]) for node_id in moved_ids}
    text_boxes, cpt_offsets = dict(annotations.text_boxes), dict(annotations.cpt_offset_by_node)
    for text_box_id in text_box_ids:
        text_box = text_boxes[text_box_id]
        text_boxes[text_box_id] = replace(text_box, position=move_point(text_box.position))
    for kind, node_id in keys:
        if kind is AnnotationKind.CPT and isinstance(node_id, int) and node_id not in new_positions:
            cpt_offsets[node_id] = move_point(cpt_offsets[node_id])
    annotations = replace(annotations, text_boxes=text_boxes, cpt_offset_by_node=cpt_offsets)
    return with_annotations(document_state.with_positions(new_positions), annotations)
