"""Positions for the nodes, groups and text boxes of another tool's file."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bngui.edits.annotations import with_annotations
from bngui.layout.geometry import NodeOutline, Rect, Size
from bngui.layout.node_placement import assign_missing_positions, normalize_imported_positions
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.layout.overlap_removal import compute_separating_map
from bngui.layout.text_box_sizes import estimate_text_box_size
from bngui.model.diagram import MAX_COORDINATE, Diagram, Point
from bngui.model.state import DocumentState

_GROUP_PADDING = 22.0
_GROUP_NAME_HEIGHT = 22.0
_GROUP_NAME_CHARACTER_WIDTH = 10.0
_MAX_GROUP_NAME_WIDTH = 400.0
_ITEM_MARGIN = 30 + 36j


def position_imported_items(
    document_state: DocumentState, has_native_positions: bool
) -> DocumentState:
    """Center the diagram, and separate its items unless `has_native_positions`."""
    annotations = document_state.diagram.annotations
    has_only_nodes = not (annotations.groups or annotations.text_boxes)
    if has_only_nodes and not document_state.diagram.positions:
        return document_state
    sizes = estimate_node_sizes(document_state.network)
    if has_only_nodes:
        return normalize_imported_positions(document_state, sizes)
    if not has_native_positions and _has_placeholder_positions(document_state.diagram):
        document_state = replace(document_state, diagram=Diagram(annotations=annotations))
    document_state = assign_missing_positions(document_state, sizes)
    diagram = document_state.diagram
    node_offsets, text_box_offsets = (
        ({}, {}) if has_native_positions else _compute_item_offsets(diagram, sizes)
    )
    center = Rect.from_points(
        point + node_offsets.get(node_id, 0) for node_id, point in diagram.positions.items()
    ).center
    text_boxes = {
        text_box_id: replace(
            text_box,
            position=_clamp_point(
                text_box.position + text_box_offsets.get(text_box_id, 0) - center
            ),
        )
        for text_box_id, text_box in diagram.annotations.text_boxes.items()
    }
    positions = {
        node_id: _clamp_point(point + node_offsets.get(node_id, 0) - center)
        for node_id, point in diagram.positions.items()
    }
    return with_annotations(
        document_state.with_positions(positions),
        replace(diagram.annotations, text_boxes=text_boxes),
    )


def _has_placeholder_positions(diagram: Diagram) -> bool:
    """Return whether most nodes have the same position as another node of their group."""
    distinct_positions = {
        (diagram.annotations.get_group_id(node_id), point)
        for node_id, point in diagram.positions.items()
    }
    return len(distinct_positions) <= len(diagram.positions) / 2


def _compute_item_offsets(
    diagram: Diagram, sizes: Mapping[int, Size]
) -> tuple[dict[int, Point], dict[int, Point]]:
    """Return the offsets of the nodes and of the text boxes that remove all overlaps.

    The contents of each group are separated first, and then move as one rectangle.
    """
    annotations = diagram.annotations
    node_offsets = dict.fromkeys(diagram.positions, 0j)
    text_box_offsets = dict.fromkeys(annotations.text_boxes, 0j)
    # An item is a rectangle, with the ids of the nodes and of the text boxes inside it.
    items_by_group = defaultdict[int | None, list[tuple[Rect, Sequence[int], Sequence[int]]]](list)
    for node_id, point in diagram.positions.items():
        rect = NodeOutline.from_center(point, sizes[node_id]).bounding_rect
        items_by_group[annotations.get_group_id(node_id)].append((rect, [node_id], []))
    for text_box_id, text_box in annotations.text_boxes.items():
        corner = text_box.position + complex(*estimate_text_box_size(text_box))
        rect = Rect.from_points([text_box.position, corner])
        items_by_group[text_box.group_id].append((rect, [], [text_box_id]))
    innermost_first = sorted(
        annotations.groups, key=lambda group_id: -len(annotations.list_enclosing_groups(group_id))
    )
    for group_id in (*innermost_first, None):
        rects, node_id_lists, text_box_id_lists = zip(*items_by_group[group_id], strict=True)
        offsets = _separate_rects(rects)
        for offset, node_ids, text_box_ids in zip(
            offsets, node_id_lists, text_box_id_lists, strict=True
        ):
            node_offsets |= {node_id: node_offsets[node_id] + offset for node_id in node_ids}
            text_box_offsets |= {key: text_box_offsets[key] + offset for key in text_box_ids}
        if group_id is not None:
            group = annotations.groups[group_id]
            bounds = Rect.from_rects(map(Rect.translate_by, rects, offsets, strict=True))
            items_by_group[group.parent_group_id].append(
                (
                    _estimate_frame(bounds, group.name),
                    [node_id for node_ids in node_id_lists for node_id in node_ids],
                    [key for text_box_ids in text_box_id_lists for key in text_box_ids],
                )
            )
    return node_offsets, text_box_offsets


def _separate_rects(rects: Sequence[Rect]) -> list[Point]:
    """Return an offset for each of `rects` that leaves `_ITEM_MARGIN` between any two."""
    centers = {}
    center_counts = Counter[Point]()
    for index, rect in enumerate(rects):  # A separating map cannot move equal points apart.
        centers[index] = rect.center + center_counts[rect.center] * 0.123j
        center_counts[rect.center] += 1
    sizes = {index: rect.size for index, rect in enumerate(rects)}
    if band_map := compute_separating_map(centers, sizes, _ITEM_MARGIN):
        centers = dict(band_map.map_diagram(Diagram(centers)).positions)
    return [centers[index] - rect.center for index, rect in enumerate(rects)]


def _estimate_frame(content_bounds: Rect, name: str) -> Rect:
    name_width = min(_MAX_GROUP_NAME_WIDTH, _GROUP_NAME_CHARACTER_WIDTH * len(name))
    return content_bounds._replace(
        top=content_bounds.top - _GROUP_NAME_HEIGHT,
        right=max(content_bounds.right, content_bounds.left + name_width),
    ).expand_by(_GROUP_PADDING)


def _clamp_point(point: Point) -> Point:
    x, y = (min(max(value, -MAX_COORDINATE), MAX_COORDINATE) for value in (point.real, point.imag))
    return complex(round(x, 1), round(y, 1))
