"""Commands on colors, text boxes, arc labels and displayed CPTs, and on mixed selections."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bngui.edits import annotations as annotation_edits
from bngui.edits.item_moves import collect_contents, move_items
from bngui.formatting import format_count, format_list, quote_text
from bngui.graphics.painters.cpt_table import lay_out_table
from bngui.graphics.painters.groups import CollapsedGroupShape, GroupFrameShape
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.graphics.shapes import DiagramShapes
from bngui.layout.annotation_placement import TablePlacer
from bngui.layout.geometry import Rect, Size
from bngui.model.annotations import AnnotationKey, AnnotationKind, TextBox
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.ui.commands import structure as structure_commands
from bngui.ui.session.session import Session
from bngui.viewmodel.cpt_table import build_cpt_table
from bngui.viewmodel.highlights import Highlights

_MAX_TABLES_PER_COMMAND = 500
_TABLE_SEARCH_MARGIN = 900.0  # around the nodes, within which obstacles are considered


def describe_annotation(session: Session, key: AnnotationKey) -> str:
    """Return a few words for the annotation `key`."""
    annotations = session.state.diagram.annotations
    if not isinstance(key.id, int):
        return f"the label of {session.captions.describe_items(arcs=[key.id])}"
    if key.kind is AnnotationKind.GROUP:
        return f"the group {annotations.groups[key.id].name}"
    if key.kind is AnnotationKind.TEXT_BOX:
        return f"the text {quote_text(annotations.text_boxes[key.id].text)}"
    return f"the table of {session.captions.get_caption(key.id)}"


def describe_selection(session: Session) -> str:
    """Return a few words for the selected nodes and annotations, to name an undo command."""
    selection = session.selection
    parts = [session.captions.describe_items(selection.node_ids)] if selection.node_ids else []
    if len(keys := selection.annotation_keys) == 1:
        parts.append(describe_annotation(session, keys[0]))
    elif keys:
        parts.append(format_count(len(keys), "annotation"))
    return format_list(parts)


def collect_selected_contents(session: Session) -> tuple[list[int], list[int]]:
    """Return the ids of the nodes and text boxes that are selected or are in a selected group."""
    selection, annotations = session.selection, session.state.diagram.annotations
    return collect_contents(annotations, selection.node_ids, selection.annotation_keys)


def select_displayed_items(session: Session, shapes: DiagramShapes) -> None:
    """Select the nodes, text boxes and collapsed groups that `shapes` displays."""
    displayed_ids = set(map(get_template_id, shapes.nodes))
    keys = (
        key
        for key, shape in shapes.annotations.items()
        if key.kind is AnnotationKind.TEXT_BOX or isinstance(shape, CollapsedGroupShape)
    )
    session.selection.select_items(
        filter(displayed_ids.__contains__, session.network.nodes), (), keys
    )


def delete_selection(session: Session, is_cut: bool = False) -> None:
    """Delete the selection. A group takes its contents with it if it is collapsed or `is_cut`."""
    selection, annotations = session.selection, session.state.diagram.annotations
    group_keys = [
        AnnotationKey(AnnotationKind.GROUP, group_id)
        for group_id in selection.list_annotation_ids(AnnotationKind.GROUP)
        if is_cut or annotations.groups[group_id].is_collapsed
    ]
    if is_cut:
        covered_ids = annotation_edits.find_covered_groups(annotations, selection.node_ids)
        group_keys += (AnnotationKey(AnnotationKind.GROUP, group_id) for group_id in covered_ids)
    if group_keys:
        node_ids, text_box_ids = collect_contents(annotations, selection.node_ids, group_keys)
        keys = [*selection.annotation_keys, *to_text_box_keys(text_box_ids)]
        selection.select_items(node_ids, selection.arcs, keys)
    structure_commands.delete_selection(session, "Cut" if is_cut else "Delete")


def to_text_box_keys(text_box_ids: Iterable[int]) -> list[AnnotationKey]:
    """Return the key of each of `text_box_ids`."""
    return [AnnotationKey(AnnotationKind.TEXT_BOX, text_box_id) for text_box_id in text_box_ids]


def move_selection(session: Session, shapes: DiagramShapes, offset: Point) -> DocumentState:
    """Return the state in which the selection is `offset` away from where `shapes` displays it."""
    selection, annotations = session.selection, session.state.diagram.annotations
    displayed_offsets = {
        node_id: table.bounds.center - shapes.nodes[node_id].bounds.center
        for node_id in selection.list_annotation_ids(AnnotationKind.CPT)
        if (table := shapes.annotations.get(AnnotationKey(AnnotationKind.CPT, node_id)))
    }
    document_state = annotation_edits.with_annotations(
        session.state,
        replace(
            annotations, cpt_offset_by_node={**annotations.cpt_offset_by_node, **displayed_offsets}
        ),
    )
    return move_items(document_state, selection.node_ids, selection.annotation_keys, offset)


def get_selected_colors(session: Session) -> set[str]:
    """Return the colors of the selected nodes, groups and text boxes, with "" for none."""
    selection, annotations = session.selection, session.state.diagram.annotations
    group_ids = selection.list_annotation_ids(AnnotationKind.GROUP)
    text_box_ids = selection.list_annotation_ids(AnnotationKind.TEXT_BOX)
    return {
        *(annotations.color_by_node.get(node_id, "") for node_id in selection.node_ids),
        *(annotations.groups[group_id].color for group_id in group_ids),
        *(annotations.text_boxes[text_box_id].color for text_box_id in text_box_ids),
    }


def set_selection_color(session: Session, color: str) -> None:
    """Give the selected nodes, groups and text boxes `color`, or no color if it is empty."""
    selection = session.selection

    def apply_color(document_state: DocumentState) -> DocumentState:
        document_state = annotation_edits.set_node_color(document_state, selection.node_ids, color)
        for group_id in selection.list_annotation_ids(AnnotationKind.GROUP):
            document_state = annotation_edits.update_group(document_state, group_id, color=color)
        for text_box_id in selection.list_annotation_ids(AnnotationKind.TEXT_BOX):
            document_state = annotation_edits.update_text_box(
                document_state, text_box_id, color=color
            )
        return document_state

    verb = "Colour" if color else "Remove the colour of"
    is_accepted = session.apply_edit(f"{verb} {describe_selection(session)}", apply_color)
    observed_ids = set(map(get_template_id, session.state.query.observed))
    if is_accepted and color and not observed_ids.isdisjoint(selection.node_ids):
        session.notifier.show_message("An observed node stays shaded, whatever its colour.")


def add_text_box(session: Session, text_box: TextBox) -> bool:
    """Add and select `text_box` unless it is blank, and return whether that was accepted."""
    if not text_box.text.strip():
        return True
    keys = to_text_box_keys([session.state.diagram.annotations.next_text_box_id])
    is_accepted = session.apply_edit(
        f"Add the text {quote_text(text_box.text)}",
        lambda document_state: annotation_edits.add_text_box(document_state, text_box),
    )
    if is_accepted:
        session.selection.select_items(annotation_keys=keys)
    return is_accepted


def set_text(session: Session, text_box_id: int, text: str) -> bool:
    """Set the text of a text box, or delete it if `text` is blank. Return whether accepted."""
    keys = to_text_box_keys([text_box_id])
    description = describe_annotation(session, keys[0])
    if not text.strip():
        return session.apply_edit(
            f"Delete {description}",
            lambda document_state: annotation_edits.remove_annotations(document_state, keys),
        )
    return session.apply_edit(
        f"Edit {description}",
        lambda document_state: annotation_edits.update_text_box(
            document_state, text_box_id, text=text
        ),
    )


def set_arc_label(session: Session, arc: Arc, text: str) -> bool:
    """Label `arc`, or remove its label if `text` is blank. Return whether that was accepted."""
    verb = "Label" if text.strip() else "Remove the label of"
    return session.apply_edit(
        f"{verb} {session.captions.describe_items(arcs=[arc])}",
        lambda document_state: annotation_edits.set_arc_label(document_state, arc, text),
    )


def list_table_targets(session: Session) -> list[int]:
    """Return the selected nodes that can display a table, and the nodes of the selected tables."""
    selection, nodes = session.selection, session.state.network.nodes
    node_ids = [*selection.node_ids, *selection.list_annotation_ids(AnnotationKind.CPT)]
    return [node_id for node_id in dict.fromkeys(node_ids) if not nodes[node_id].is_fixed]


def are_tables_shown(session: Session) -> bool:
    """Return whether there are table targets, and all of them display their table."""
    node_ids, annotations = list_table_targets(session), session.state.diagram.annotations
    return bool(node_ids) and annotations.cpt_offset_by_node.keys() >= set(node_ids)


def toggle_tables(session: Session, shapes: DiagramShapes) -> None:
    """Display the tables of the selected nodes at free positions, or hide them if all are shown."""
    node_ids, annotations = list_table_targets(session), session.state.diagram.annotations
    offsets = dict(annotations.cpt_offset_by_node)
    if is_hiding := are_tables_shown(session):
        for node_id in node_ids:
            del offsets[node_id]
    elif len(node_ids) > _MAX_TABLES_PER_COMMAND:
        session.notifier.show_error(
            f"Tables can be shown for at most {_MAX_TABLES_PER_COMMAND} nodes at a time, and "
            f"{len(node_ids):,} are selected."
        )
        return
    elif new_offsets := _allocate_table_offsets(
        shapes, [node_id for node_id in node_ids if node_id not in offsets]
    ):
        offsets |= new_offsets
    else:
        session.notifier.show_message("Roll up the plates to show this table.")
        return
    verb, noun = "Hide" if is_hiding else "Show", "table" if len(node_ids) == 1 else "tables"
    session.apply_edit(
        f"{verb} the {noun} of {session.captions.describe_items(node_ids)}",
        lambda document_state: annotation_edits.with_annotations(
            document_state, replace(annotations, cpt_offset_by_node=offsets)
        ),
    )


def add_table_margins(document_state: DocumentState, sizes: Mapping[int, Size]) -> dict[int, Size]:
    """Return `sizes`, enlarged so that a layout leaves space for the displayed tables."""
    network, enlarged_sizes = document_state.network, dict(sizes)
    for node_id in document_state.diagram.annotations.cpt_offset_by_node:
        if table := build_cpt_table(network, network.nodes[node_id]):
            (width, height), (table_width, table_height) = sizes[node_id], lay_out_table(table).size
            enlarged_sizes[node_id] = (width + table_width, max(height, table_height))
    return enlarged_sizes


def reposition_tables(document_state: DocumentState, node_ids: Iterable[int]) -> DocumentState:
    """Move the displayed tables of `node_ids` to free positions."""
    annotations = document_state.diagram.annotations
    offsets = dict(annotations.cpt_offset_by_node)
    if not (table_ids := [node_id for node_id in node_ids if node_id in offsets]):
        return document_state
    keys = [AnnotationKey(AnnotationKind.CPT, node_id) for node_id in table_ids]
    shapes = build_diagram_shapes(
        annotation_edits.remove_annotations(document_state, keys), Highlights()
    )
    offsets |= _allocate_table_offsets(shapes, table_ids)
    return annotation_edits.with_annotations(
        document_state, replace(annotations, cpt_offset_by_node=offsets)
    )


def _allocate_table_offsets(shapes: DiagramShapes, node_ids: Sequence[int]) -> dict[int, Point]:
    """Return a free offset for each of `node_ids` that `shapes` displays with a table's data."""
    network = shapes.document_state.network
    sizes = {
        node_id: lay_out_table(table).size
        for node_id in node_ids
        if node_id in shapes.nodes and (table := build_cpt_table(network, network.nodes[node_id]))
    }
    if not sizes:
        return {}
    node_rects = (shapes.nodes[node_id].bounds for node_id in sizes)
    area = Rect.from_rects(node_rects).expand_by(_TABLE_SEARCH_MARGIN)
    nearby_node_rects = [shape.bounds for shape in shapes.find_nodes_in(area).values()]
    annotation_rects = (
        shape.name_rect if isinstance(shape, GroupFrameShape) else shape.bounds
        for shape in shapes.annotations.values()
    )
    polylines = [shape.polyline for shape in shapes.find_edges_in(area).values()]
    for left, top, right, bottom in shapes.plate_rects.values():
        corners = ((left, top), (right, top), (right, bottom), (left, bottom), (left, top))
        polylines.append([complex(*corner) for corner in corners])
    placer = TablePlacer(nearby_node_rects, polylines, annotation_rects)
    largest_first_ids = sorted(sizes, key=lambda node_id: -math.prod(sizes[node_id]))
    return {
        node_id: placer.allocate_offset(shapes.nodes[node_id].bounds, sizes[node_id])
        for node_id in largest_first_ids
    }
