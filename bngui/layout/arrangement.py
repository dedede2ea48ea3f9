"""Automatic layout of a whole document or of selected nodes, with plates and groups together."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from bngui.layout.free_space import NODE_MARGIN, compute_node_bounds, find_free_position
from bngui.layout.geometry import Rect, Size, snap_to_grid
from bngui.layout.layered_graph import ClusterPath
from bngui.layout.plate_bounds import remove_plate_overlaps
from bngui.layout.sugiyama import compute_layered_layout, extract_subgraph
from bngui.model.annotations import Annotations, TextBox
from bngui.model.diagram import Diagram, LayoutDirection
from bngui.model.state import DocumentState

_MAX_ATTACHED_PARAMETERS = 200
_TEXT_CHARACTER_WIDTH = 9.0
_TEXT_LINE_HEIGHT = 24.0


def apply_auto_layout(
    document_state: DocumentState,
    sizes: Mapping[int, Size],
    view_size: Size | None = None,
    direction: LayoutDirection = "auto",
) -> DocumentState:
    """Return `document_state` with a new layered layout of all its nodes."""
    layout = compute_layout(
        document_state, document_state.network.nodes, sizes, view_size, direction
    )
    return apply_layout(document_state, layout, sizes)


def compute_layout(
    document_state: DocumentState,
    node_ids: Collection[int],
    sizes: Mapping[int, Size],
    view_size: Size | None = None,
    direction: LayoutDirection = "auto",
) -> Diagram:
    """Return a layered layout of `node_ids`, with single-child fixed parameters attached."""
    network = document_state.network
    dag = network.dag
    if len(node_ids) < len(network.nodes):
        dag = extract_subgraph(dag, sorted(node_ids))
    child_by_parameter = {
        node_id: child_ids[0]
        for node_id, child_ids in dag.children.items()
        if len(child_ids) == 1 and network.nodes[node_id].is_fixed
    }
    if len(child_by_parameter) > _MAX_ATTACHED_PARAMETERS:
        child_by_parameter = {}
    layered_ids = [node_id for node_id in dag.parents if node_id not in child_by_parameter]
    # Parameters are attached, and plates unrolled, on the sides of a top-down layout.
    prefers_top_down = direction == "auto" and bool(network.plates or child_by_parameter)
    layout = compute_layered_layout(
        extract_subgraph(dag, layered_ids) if child_by_parameter else dag,
        sizes,
        view_size=view_size,
        direction="down" if prefers_top_down else direction,
        cluster_paths=_compute_cluster_paths(document_state),
    )
    positions = dict(layout.positions)
    for node_id, child_id in child_by_parameter.items():
        x_offset, y_offset = (
            (a + b) / 2 + NODE_MARGIN + 10
            for a, b in zip(sizes[node_id], sizes[child_id], strict=True)
        )
        preferred_position = positions[child_id] + (
            -x_offset if dag.children[child_id] else y_offset * 1j
        )
        free_position = find_free_position(preferred_position, sizes[node_id], positions, sizes)
        # The unsnapped position keeps the parameter aligned with its child.
        is_preferred_free = free_position == snap_to_grid(preferred_position)
        positions[node_id] = preferred_position if is_preferred_free else free_position
    return replace(layout, positions=positions, layout_direction=direction)


def apply_layout(
    document_state: DocumentState, layout: Diagram, sizes: Mapping[int, Size]
) -> DocumentState:
    """Move the nodes of `layout` to it, as near to their old center as the other nodes allow."""
    if not layout.positions:
        return document_state
    diagram = document_state.diagram
    other_positions = dict(diagram.positions)
    old_positions = {i: other_positions.pop(i) for i in layout.positions if i in other_positions}
    bounds = compute_node_bounds(layout.positions, sizes)
    center = compute_node_bounds(old_positions, sizes).center if old_positions else 0j
    if other_positions:
        center = find_free_position(center, bounds.size, other_positions, sizes)
    offset = snap_to_grid(center - bounds.center)
    moved_arcs = (
        arc for arc in diagram.control_points_by_arc if not layout.positions.keys().isdisjoint(arc)
    )
    diagram = diagram.with_positions(
        {node_id: point + offset for node_id, point in layout.positions.items()}
    ).with_route_hints({**dict.fromkeys(moved_arcs, ()), **layout.route_hints})
    diagram = remove_plate_overlaps(replace(document_state, diagram=diagram), sizes).diagram
    if not other_positions:
        diagram = replace(
            diagram,
            layout_direction=layout.layout_direction,
            plain_positions={},
            plain_route_hints={},
            monitor_positions={},
            monitor_route_hints={},
        )
    if diagram.annotations.text_boxes:
        annotations = _move_text_boxes_aside(
            diagram.annotations,
            bounds.translate_by(offset),
            compute_node_bounds(diagram.positions, sizes),
        )
        diagram = replace(diagram, annotations=annotations)
    return replace(document_state, diagram=diagram)


def _compute_cluster_paths(document_state: DocumentState) -> dict[int, ClusterPath]:
    """Return the plates and groups of each node, omitting a group that partly overlaps a plate."""
    network, groups = document_state.network, document_state.diagram.annotations.groups
    plates = [set(network.get_plate_members(plate_id)) for plate_id in network.plates]
    members_by_group: defaultdict[int, set[int]] = defaultdict(set)
    for group_id, group in groups.items():
        ancestor_id: int | None = group_id
        while ancestor_id is not None:
            members_by_group[ancestor_id] |= group.member_ids
            ancestor_id = groups[ancestor_id].parent_group_id
    clusters = plates + [
        member_ids
        for member_ids in members_by_group.values()
        if all(
            member_ids <= plate or plate <= member_ids or member_ids.isdisjoint(plate)
            for plate in plates
        )
    ]
    paths: dict[int, ClusterPath] = {}
    for index, member_ids in enumerate(sorted(clusters, key=len, reverse=True)):
        for node_id in member_ids:
            paths[node_id] = (*paths.get(node_id, ()), index)
    return paths


def _move_text_boxes_aside(
    annotations: Annotations, covered_rect: Rect, diagram_rect: Rect
) -> Annotations:
    """Stack the text boxes that meet `covered_rect` to the right of `diagram_rect`."""
    text_boxes = dict(annotations.text_boxes)
    rects = {text_box_id: _estimate_text_rect(box) for text_box_id, box in text_boxes.items()}
    left = diagram_rect.right + 2 * NODE_MARGIN
    top = diagram_rect.top
    for text_box_id, rect in rects.items():
        if rect.intersects_rect(covered_rect):
            width, height = rect.size
            for other in sorted(rects.values(), key=lambda other: other.top):
                if other.intersects_rect(Rect(left, top, left + width, top + height)):
                    top = other.bottom + NODE_MARGIN
            text_boxes[text_box_id] = replace(text_boxes[text_box_id], position=complex(left, top))
            top += height + NODE_MARGIN
    return replace(annotations, text_boxes=text_boxes)


def _estimate_text_rect(text_box: TextBox) -> Rect:
    line_count = sum(
        1 + len(line) * _TEXT_CHARACTER_WIDTH // text_box.width
        for line in text_box.text.split("\n")
    )
    size = complex(text_box.width, (line_count + 1) * _TEXT_LINE_HEIGHT)
    return Rect.from_points([text_box.position, text_box.position + size])
