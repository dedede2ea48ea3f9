"""The geometry of a diagram's annotations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from bngui.graphics.annotation_clearance import ShapeByKey, cut_frame_holes, position_texts
from bngui.graphics.painters.cpt_table import CptShape, lay_out_table
from bngui.graphics.painters.groups import (
    CollapsedGroupShape,
    GroupMark,
    compute_box_outline,
    format_blocker_text,
    lay_out_frame,
    wrap_group_name,
)
from bngui.graphics.painters.text_shapes import lay_out_arc_label, lay_out_text_box
from bngui.graphics.shapes import AnnotationShape, CollapsedBox, DiagramShapes
from bngui.layout.annotation_placement import position_table
from bngui.layout.geometry import NodeOutline, Rect
from bngui.layout.route_table import MAX_FULLY_ROUTED_NODES
from bngui.model.annotations import AnnotationKey, AnnotationKind, Annotations
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.text.node_labels import get_display_text
from bngui.viewmodel.cpt_table import build_cpt_table
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight

_MAX_AVOIDED_NEIGHBORS = 8  # at each end of a labeled arc
_OBSTACLE_KINDS = (AnnotationKind.TEXT_BOX, AnnotationKind.CPT)
_FIRST_OBSTACLE_ID = -(10**9)
_OBSERVED_MARK = GroupMark("observed", "observed", "foreground")
_MARK_BY_HIGHLIGHT: dict[NodeHighlight | ArcHighlight, GroupMark] = {
    NodeHighlight.X: GroupMark("X", "accent"),
    NodeHighlight.Y: GroupMark("Y", "accent"),
    NodeHighlight.OBSERVED: _OBSERVED_MARK,
    NodeHighlight.INTERVENED: _OBSERVED_MARK,
    ArcHighlight.OPEN: GroupMark("path", "open"),
    ArcHighlight.BLOCKED: GroupMark("path", "blocked"),
    ArcHighlight.UNREVEALED_PATH: GroupMark("path", "accent"),
}


def compute_collapsed_boxes(document_state: DocumentState) -> Mapping[int, CollapsedBox]:
    """Return, for each node that a collapsed group hides, the box that replaces it."""
    diagram = document_state.diagram
    groups = diagram.annotations.groups
    if diagram.focused_ids is not None or not any(group.is_collapsed for group in groups.values()):
        return {}
    root_id_by_group = find_collapsed_roots(diagram.annotations)
    hidden_ids_by_root = defaultdict[int, list[int]](list)
    for node_id, group_id in _iter_memberships(diagram.annotations, diagram.positions):
        if group_id in root_id_by_group:
            hidden_ids_by_root[root_id_by_group[group_id]].append(node_id)
    boxes: dict[int, CollapsedBox] = {}
    for group_id, node_ids in hidden_ids_by_root.items():
        center = Rect.from_points(diagram.positions[node_id] for node_id in node_ids).center
        box = CollapsedBox(-group_id, compute_box_outline(groups[group_id].name, center))
        boxes |= dict.fromkeys(node_ids, box)
    return boxes


def build_annotation_shapes(shapes: DiagramShapes) -> Mapping[AnnotationKey, AnnotationShape]:
    """Return the shapes of the annotations of `shapes`, in painting order.

    The tables in `shapes.annotations` are reused where their nodes are unchanged.
    """
    diagram = shapes.document_state.diagram
    tables, labels = _build_tables(shapes), _build_arc_labels(shapes)
    if diagram.focused_ids is not None:
        return position_texts(shapes, tables | labels)
    root_id_by_group = find_collapsed_roots(diagram.annotations)
    text_boxes: ShapeByKey = {
        key: lay_out_text_box(text_box, key in shapes.highlights.selected_annotations)
        for text_box_id, text_box in sorted(diagram.annotations.text_boxes.items())
        if text_box.group_id not in root_id_by_group
        for key in [AnnotationKey(AnnotationKind.TEXT_BOX, text_box_id)]
    }
    groups = _build_groups(shapes, tables, root_id_by_group) if diagram.annotations.groups else {}
    return position_texts(shapes, groups | text_boxes | tables | labels)


def find_annotation_obstacles(shapes: DiagramShapes) -> dict[int, NodeOutline]:
    """Return the tables and text boxes that edges avoid, by an id that no node or group has.

    One that overlaps a node is a backdrop, and is left out. So are all in a large diagram.
    """
    if len(shapes.nodes) + len(shapes.annotations) > MAX_FULLY_ROUTED_NODES:
        return {}
    return {
        _FIRST_OBSTACLE_ID - 2 * key.id - _OBSTACLE_KINDS.index(key.kind): NodeOutline(
            shape.bounds.center, *shape.bounds.size, 0.0
        )
        for key, shape in shapes.annotations.items()
        if key.kind in _OBSTACLE_KINDS
        and isinstance(key.id, int)
        and not shapes.find_nodes_in(shape.bounds)
    }


def find_collapsed_roots(annotations: Annotations) -> dict[int, int]:
    """Map each group that is collapsed, or within one, to the outermost collapsed group."""
    return {
        group_id: enclosing_id
        for group_id in annotations.groups
        for enclosing_id in annotations.list_enclosing_groups(group_id)
        if annotations.groups[enclosing_id].is_collapsed
    }


def _iter_memberships(
    annotations: Annotations, shape_ids: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """Yield each of `shape_ids` whose template node is in a group, with the id of that group."""
    for shape_id in shape_ids:
        if group_id := annotations.get_group_id(get_template_id(shape_id)):
            yield shape_id, group_id


def _build_tables(shapes: DiagramShapes) -> ShapeByKey:
    network, annotations = shapes.document_state.network, shapes.document_state.diagram.annotations
    tables: ShapeByKey = {}
    if shapes.highlights.get_arcs(ArcHighlight.HIDDEN):  # The tables belong to other arcs.
        return tables
    for node_id, offset in sorted(annotations.cpt_offset_by_node.items()):
        if node_id not in shapes.nodes:
            continue
        key, node = AnnotationKey(AnnotationKind.CPT, node_id), network.nodes[node_id]
        sources = (network.plates, node, *(network.nodes[parent_id] for parent_id in node.parents))
        old_shape = shapes.annotations.get(key)
        if isinstance(old_shape, CptShape) and [*map(id, old_shape.sources)] == [*map(id, sources)]:
            layout = old_shape.layout
        elif table := build_cpt_table(network, node):
            layout = lay_out_table(table)
        else:
            continue
        bounds = position_table(shapes.nodes[node_id].bounds, offset, layout.size)
        tables[key] = CptShape(bounds, layout, sources)
    return tables


def _build_arc_labels(shapes: DiagramShapes) -> ShapeByKey:
    hidden_arcs = shapes.highlights.get_arcs(ArcHighlight.HIDDEN)
    return {
        AnnotationKey(AnnotationKind.ARC_LABEL, arc): lay_out_arc_label(
            text, shapes.edges[arc].polyline, _compute_neighbor_centroid(shapes, arc)
        )
        for arc, text in sorted(shapes.document_state.diagram.annotations.label_by_arc.items())
        if arc in shapes.edges and shapes.nodes.keys() >= set(arc) and arc not in hidden_arcs
    }


def _compute_neighbor_centroid(shapes: DiagramShapes, arc: Arc) -> Point:
    """Return the mean position of the children of `arc[0]` and the parents of `arc[1]`."""
    dag, positions = shapes.document_state.network.dag, shapes.document_state.diagram.positions
    points = [
        positions[node_id]
        for neighbor_ids in (dag.children[arc[0]], dag.parents[arc[1]])
        for node_id in islice(neighbor_ids, _MAX_AVOIDED_NEIGHBORS)
        if node_id in shapes.nodes
    ]
    return sum(points) / len(points) if points else positions[arc[0]]


def _build_groups(
    shapes: DiagramShapes, tables: ShapeByKey, root_id_by_group: Mapping[int, int]
) -> ShapeByKey:
    annotations = shapes.document_state.diagram.annotations
    groups = annotations.groups
    depths = {group_id: len(annotations.list_enclosing_groups(group_id)) for group_id in groups}
    rects_by_group = _collect_content_rects(shapes, tables)
    collapsed_shapes = _build_collapsed_groups(shapes)
    group_shapes: ShapeByKey = {}
    for group_id in sorted(groups, key=lambda group_id: (-depths[group_id], -group_id)):
        group = groups[group_id]
        shape: AnnotationShape | None = collapsed_shapes.get(group_id)
        if group_id not in root_id_by_group and (rects := rects_by_group[group_id]):
            shape = lay_out_frame(group.name, group.color, Rect.from_rects(rects))
        if shape:
            group_shapes[AnnotationKey(AnnotationKind.GROUP, group_id)] = shape
            rects_by_group[group.parent_group_id].append(shape.bounds)
    return cut_frame_holes(shapes, dict(reversed(group_shapes.items())))


def _collect_content_rects(
    shapes: DiagramShapes, tables: ShapeByKey
) -> defaultdict[int | None, list[Rect]]:
    """Return the bounds of the nodes, tables, text boxes and whole plates in each group."""
    network, annotations = shapes.document_state.network, shapes.document_state.diagram.annotations
    rects_by_group = defaultdict[int | None, list[Rect]](list)
    group_id_by_node = dict(_iter_memberships(annotations, shapes.nodes))
    for node_id, group_id in group_id_by_node.items():
        rects_by_group[group_id].append(shapes.nodes[node_id].bounds)
        if tables and (table := tables.get(AnnotationKey(AnnotationKind.CPT, node_id))):
            rects_by_group[group_id].append(table.bounds)
    for text_box in annotations.text_boxes.values():
        if text_box.group_id is not None:
            rects_by_group[text_box.group_id].append(lay_out_text_box(text_box).bounds)
    for plate_id, plate_shape in shapes.plates.items():
        group_ids = set(map(group_id_by_node.get, network.get_plate_members(plate_id)))
        if len(group_ids) == 1:
            rects_by_group[group_ids.pop()].append(plate_shape.rect)
    return rects_by_group


def _build_collapsed_groups(shapes: DiagramShapes) -> dict[int, CollapsedGroupShape]:
    diagram, highlights = shapes.document_state.diagram, shapes.highlights
    if not shapes.collapsed_boxes:
        return {}
    hidden_ids_by_box = defaultdict[CollapsedBox, set[int]](set)
    for node_id, box in shapes.collapsed_boxes.items():
        hidden_ids_by_box[box].add(node_id)
    node_ids_by_mark = defaultdict[GroupMark, set[int]](set)
    for highlight, mark in _MARK_BY_HIGHLIGHT.items():
        node_ids_by_mark[mark].update(
            highlights.get_nodes(highlight)
            if isinstance(highlight, NodeHighlight)
            else (node_id for arc in highlights.get_arcs(highlight) for node_id in arc)
        )
    group_shapes = {}
    for (outline_id, outline), hidden_ids in hidden_ids_by_box.items():
        group, rect = diagram.annotations.groups[-outline_id], outline.bounding_rect
        marks = (mark for mark, ids in node_ids_by_mark.items() if not ids.isdisjoint(hidden_ids))
        blocker_names = [
            get_display_text(shapes.document_state.network.nodes[node_id])
            for node_id in sorted(hidden_ids & highlights.get_nodes(NodeHighlight.BLOCKS))
        ]
        blocker_text = format_blocker_text(blocker_names, outline.width) if blocker_names else ""
        group_shapes[-outline_id] = CollapsedGroupShape(
            rect,
            wrap_group_name(group.name),
            group.color,
            len(hidden_ids),
            tuple(marks),
            blocker_text,
        )
    return group_shapes
