"""Commands that create, change and collapse named groups of nodes."""

from collections.abc import Iterable
from itertools import count

from bngui.edits import annotations as annotation_edits
from bngui.formatting import format_count
from bngui.graphics.shapes import DiagramShapes
from bngui.layout.geometry import NodeOutline, Rect
from bngui.model.annotations import AnnotationKey, AnnotationKind
from bngui.model.state import DocumentState
from bngui.ui.commands.annotations import collect_selected_contents, describe_selection
from bngui.ui.session.session import Session


def list_target_groups(session: Session) -> list[int]:
    """Return the selected groups, or else the innermost groups of the selected items."""
    selection, annotations = session.selection, session.state.diagram.annotations
    if not annotations.groups:
        return []
    return selection.list_annotation_ids(AnnotationKind.GROUP) or list_containing_groups(session)


def list_containing_groups(session: Session) -> list[int]:
    """Return the innermost groups of the selected nodes and text boxes."""
    selection, annotations = session.selection, session.state.diagram.annotations
    text_box_ids = selection.list_annotation_ids(AnnotationKind.TEXT_BOX)
    group_ids = {
        *map(annotations.get_group_id, selection.node_ids),
        *(annotations.text_boxes[text_box_id].group_id for text_box_id in text_box_ids),
    }
    return sorted(filter(None, group_ids))


def group_selection(session: Session) -> int | None:
    """Group the selection and select the group. Return its id, or None if that is rejected."""
    annotations = session.state.diagram.annotations
    group_id, (node_ids, _) = annotations.next_group_id, collect_selected_contents(session)
    text_box_ids = session.selection.list_annotation_ids(AnnotationKind.TEXT_BOX)
    used_names = {group.name for group in annotations.groups.values()}
    name = next(name for number in count(1) if (name := f"Group {number}") not in used_names)
    if not session.apply_edit(
        f"Group {describe_selection(session)}",
        lambda document_state: _move_text_boxes(
            annotation_edits.add_group(document_state, name, node_ids), text_box_ids, group_id
        ),
    ):
        return None
    session.selection.select_items(annotation_keys=_to_group_keys([group_id]))
    return group_id


def rename_group(session: Session, group_id: int, name: str) -> bool:
    """Set the name of a group, and return whether that was accepted."""
    return session.apply_edit(
        f"Rename {_describe_groups(session, [group_id])} to {name}",
        lambda document_state: annotation_edits.update_group(document_state, group_id, name=name),
    )


def ungroup_selection(session: Session) -> None:
    """Remove the target groups. Their contents pass to the enclosing groups."""
    group_ids = list_target_groups(session)
    session.apply_edit(
        f"Ungroup {_describe_groups(session, group_ids)}",
        lambda document_state: annotation_edits.remove_annotations(
            document_state, _to_group_keys(group_ids)
        ),
    )


def toggle_collapsed(session: Session, group_ids: list[int]) -> None:
    """Collapse `group_ids`, or expand them if all are collapsed, and select those displayed."""
    annotations = session.state.diagram.annotations
    is_collapsed = not all(annotations.groups[group_id].is_collapsed for group_id in group_ids)

    def update_groups(document_state: DocumentState) -> DocumentState:
        for group_id in group_ids:
            document_state = annotation_edits.update_group(
                document_state, group_id, is_collapsed=is_collapsed
            )
        return document_state

    verb, id_set = "Collapse" if is_collapsed else "Expand", set(group_ids)
    if session.apply_edit(f"{verb} {_describe_groups(session, group_ids)}", update_groups):
        outermost_ids = (
            group_id
            for group_id in group_ids
            if id_set.isdisjoint(annotations.list_enclosing_groups(group_id)[1:])
        )
        session.selection.select_items(annotation_keys=_to_group_keys(outermost_ids))


def add_selection_to_group(session: Session, shapes: DiagramShapes) -> None:
    """Move the selected nodes and text boxes into the selected group, or else the nearest one."""
    selection, group_id = session.selection, _find_destination_group(session, shapes)
    if group_id is None:
        session.notifier.show_message("There is no other group to add the selection to.")
        return
    node_ids = selection.node_ids
    text_box_ids = selection.list_annotation_ids(AnnotationKind.TEXT_BOX)
    description = session.captions.describe_items(node_ids) or "text"
    description += f" to {_describe_groups(session, [group_id])}"
    if session.apply_edit(
        f"Add {description}",
        lambda document_state: _move_text_boxes(
            annotation_edits.move_to_group(document_state, node_ids, group_id),
            text_box_ids,
            group_id,
        ),
    ):
        selection.select_items(annotation_keys=_to_group_keys([group_id]))
        session.notifier.show_message(f"Added {description}.")


def remove_selection_from_groups(session: Session) -> None:
    """Move each selected node and text box from its group to the enclosing one, if any."""
    selection, annotations = session.selection, session.state.diagram.annotations
    text_box_ids = selection.list_annotation_ids(AnnotationKind.TEXT_BOX)

    def move_outward(document_state: DocumentState) -> DocumentState:
        # Inner groups go first, since an outer one is removed as soon as it is empty.
        for group_id in sorted(
            list_containing_groups(session),
            key=lambda group_id: -len(annotations.list_enclosing_groups(group_id)),
        ):
            group = annotations.groups[group_id]
            member_box_ids = (
                box_id
                for box_id in text_box_ids
                if annotations.text_boxes[box_id].group_id == group_id
            )
            document_state = annotation_edits.move_to_group(
                _move_text_boxes(document_state, member_box_ids, group.parent_group_id),
                group.member_ids.intersection(selection.node_ids),
                group.parent_group_id,
            )
        return document_state

    session.apply_edit(f"Take {describe_selection(session)} out of the group", move_outward)


def _find_destination_group(session: Session, shapes: DiagramShapes) -> int | None:
    selection = session.selection
    if group_ids := selection.list_annotation_ids(AnnotationKind.GROUP):
        return group_ids[-1]
    annotations = session.state.diagram.annotations
    text_box_ids = selection.list_annotation_ids(AnnotationKind.TEXT_BOX)
    text_boxes = [annotations.text_boxes[text_box_id] for text_box_id in text_box_ids]
    current_ids = {
        *map(annotations.get_group_id, selection.node_ids),
        *(text_box.group_id for text_box in text_boxes),
    }
    if len(current_ids) == 2 and None in current_ids:
        return next(filter(None, current_ids))
    # The groups that already enclose the whole selection are not destinations.
    excluded_ids = annotations.list_enclosing_groups(*current_ids) if len(current_ids) == 1 else []
    positions = session.state.diagram.positions
    center = Rect.from_points(
        [*map(positions.__getitem__, selection.node_ids), *(box.position for box in text_boxes)]
    ).center
    distances = [
        (abs(NodeOutline(rect.center, *rect.size, 0).compute_signed_distance(center)), key.id)
        for key, shape in shapes.annotations.items()
        if key.kind is AnnotationKind.GROUP
        and isinstance(key.id, int)
        and key.id not in excluded_ids
        for rect in [shape.bounds]
    ]
    return min(distances)[1] if distances else None


def _move_text_boxes(
    document_state: DocumentState, text_box_ids: Iterable[int], group_id: int | None
) -> DocumentState:
    for text_box_id in text_box_ids:
        document_state = annotation_edits.update_text_box(
            document_state, text_box_id, group_id=group_id
        )
    return document_state


def _describe_groups(session: Session, group_ids: list[int]) -> str:
    if len(group_ids) == 1:
        return session.state.diagram.annotations.groups[group_ids[0]].name
    return format_count(len(group_ids), "group")


def _to_group_keys(group_ids: Iterable[int]) -> list[AnnotationKey]:
    return [AnnotationKey(AnnotationKind.GROUP, group_id) for group_id in group_ids]
