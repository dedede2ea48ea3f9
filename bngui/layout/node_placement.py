"""Positions for the nodes that are typed, pasted or imported."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bngui.edits.lessons import to_document_state
from bngui.layout.arrangement import apply_auto_layout, compute_layout
from bngui.layout.chain_placement import find_flow_direction, place_chain
from bngui.layout.free_space import (
    NODE_MARGIN,
    NODE_SPACING,
    compute_node_bounds,
    find_free_position,
)
from bngui.layout.geometry import Rect, Size, snap_to_grid
from bngui.layout.layer_balancing import compute_fitting_zoom
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.layout.overlap_removal import compute_separating_map, find_crowded_pairs
from bngui.layout.sugiyama import DEFAULT_VIEW_SIZE
from bngui.model.dag import Dag
from bngui.model.diagram import Diagram, Point
from bngui.model.state import DocumentState

_MAX_IMPORT_SCALE = 2.8
_IMPORT_MARGIN = NODE_MARGIN * (0.5 + 0.7j)
_RESCALED_IMPORT_MARGIN = 30 + 40j  # for a file whose unit of length says nothing about gaps
_MAX_INCREMENTAL_NODES = 200


def assign_missing_positions(
    document_state: DocumentState,
    sizes: Mapping[int, Size],
    view_size: Size | None = None,
    obstacles: Sequence[Rect] = (),
) -> DocumentState:
    """Assign a position to every node that lacks one, clear of the others and of `obstacles`.

    The other nodes do not move, unless more than `_MAX_INCREMENTAL_NODES` positions are missing.
    """
    dag = document_state.network.dag
    positions = dict(document_state.diagram.positions)
    missing_ids = [node_id for node_id in dag.topological_order if node_id not in positions]
    if not missing_ids:
        return document_state
    if not positions or len(missing_ids) > _MAX_INCREMENTAL_NODES:
        return apply_auto_layout(document_state, sizes, view_size)
    flow_direction = find_flow_direction(dag, positions)
    obstacle_centers, obstacle_sizes = _index_obstacles(obstacles)
    sizes = {**sizes, **obstacle_sizes}
    while missing_ids:
        for node_id in missing_ids:
            preferred_position = _compute_preferred_position(
                dag, node_id, positions, sizes, flow_direction
            )
            if preferred_position is not None:
                break
        else:  # no node in `missing_ids` is adjacent to a positioned node
            return _append_component_layout(
                document_state.with_positions(positions), missing_ids, sizes, view_size, obstacles
            )
        occupied_positions = positions | obstacle_centers
        positions |= place_chain(dag, node_id, occupied_positions, sizes, flow_direction) or {
            node_id: find_free_position(
                preferred_position, sizes[node_id], occupied_positions, sizes, 1j / flow_direction
            )
        }
        missing_ids = [node_id for node_id in missing_ids if node_id not in positions]
    return document_state.with_positions(positions)


def assign_lesson_positions(document_state: DocumentState) -> DocumentState:
    """Assign the missing positions in every lesson step.

    Steps that share a network and a diagram also share the resulting diagram.
    """
    diagram_cache: dict[tuple[int, int], Diagram] = {}
    steps = []
    for step in document_state.lesson:
        if (cache_key := (id(step.network), id(step.diagram))) not in diagram_cache:
            is_complete = step.diagram.positions.keys() >= step.network.nodes.keys()
            sizes = {} if is_complete else estimate_node_sizes(step.network)
            diagram_cache[cache_key] = (
                step.diagram
                if is_complete
                else assign_missing_positions(to_document_state(step), sizes).diagram
            )
        steps.append(replace(step, diagram=diagram_cache[cache_key]))
    return replace(document_state, lesson=tuple(steps))


def normalize_imported_positions(
    document_state: DocumentState, sizes: Mapping[int, Size]
) -> DocumentState:
    """Center the positions from another program, and spread them so that no nodes overlap.

    Nodes whose distance would have to grow by more than `_MAX_IMPORT_SCALE` are moved individually.
    If there are too many of those, all positions are discarded.
    """
    positions = document_state.diagram.positions
    if len(set(positions.values())) < len(positions) / 2 + 1 and len(positions) > 1:
        return _discard_positions(document_state)
    rect = Rect.from_points(positions.values())
    spacing = max(rect.size) / math.sqrt(len(positions))
    is_unit_different = spacing > 1e-9 and not NODE_SPACING / 3 < spacing < NODE_SPACING * 6
    scale = NODE_SPACING / spacing if is_unit_different else 1.0
    diagram = document_state.diagram.map_positions(lambda point: (point - rect.center) * scale)
    margin = _RESCALED_IMPORT_MARGIN if is_unit_different else _IMPORT_MARGIN
    pairs = find_crowded_pairs(diagram.positions, sizes, _IMPORT_MARGIN)
    is_crowded = pairs.compute_distance_ratios() < 1 / _MAX_IMPORT_SCALE
    crowded_ids = set(pairs.node_ids[1, is_crowded].tolist())
    if len(crowded_ids) > min(_MAX_INCREMENTAL_NODES, 1 + len(positions) / 4):
        return _discard_positions(document_state)
    settled_ids = [node_id for node_id in positions if node_id not in crowded_ids]
    diagram = _spread_nodes(diagram, settled_ids, sizes, margin)
    new_positions = {node_id: diagram.positions[node_id] for node_id in settled_ids}
    for node_id in sorted(crowded_ids):
        new_positions[node_id] = find_free_position(
            diagram.positions[node_id], sizes[node_id], new_positions, sizes
        )
    return replace(document_state, diagram=diagram.with_positions(new_positions))


def _spread_nodes(
    diagram: Diagram, node_ids: list[int], sizes: Mapping[int, Size], margin: Point
) -> Diagram:
    """Separate `node_ids`: by uniform scaling while a view has room, and then by widening bands."""
    positions = {node_id: diagram.positions[node_id] for node_id in node_ids}
    min_ratio = (
        find_crowded_pairs(positions, sizes, margin).compute_distance_ratios().min(initial=1)
    )
    max_scale = compute_fitting_zoom(compute_node_bounds(positions, sizes).size, DEFAULT_VIEW_SIZE)
    scale = max(1.0, min(1 / float(min_ratio), max_scale))
    band_map = compute_separating_map(
        {node_id: point * scale for node_id, point in positions.items()}, sizes, margin
    )
    diagram = diagram.map_positions(lambda point: point * scale) if scale > 1 else diagram
    return band_map.map_diagram(diagram) if band_map else diagram


def _discard_positions(document_state: DocumentState) -> DocumentState:
    diagram = replace(
        document_state.diagram, positions={}, control_points_by_arc={}, auto_routed_arcs=frozenset()
    )
    return replace(document_state, diagram=diagram)


def find_free_offset(rect: Rect, obstacles: Sequence[Rect]) -> Point:
    """Return a short offset at which `rect` overlaps none of `obstacles`."""
    free_position = find_free_position(rect.center, rect.size, *_index_obstacles(obstacles))
    return snap_to_grid(free_position - rect.center)


def _index_obstacles(obstacles: Sequence[Rect]) -> tuple[dict[int, Point], dict[int, Size]]:
    """Return the centers and sizes of `obstacles` under negative keys, which no node id equals."""
    return (
        {-1 - index: rect.center for index, rect in enumerate(obstacles)},
        {-1 - index: rect.size for index, rect in enumerate(obstacles)},
    )


def _compute_preferred_position(
    dag: Dag,
    node_id: int,
    positions: Mapping[int, Point],
    sizes: Mapping[int, Size],
    flow_direction: Point,
) -> Point | None:
    """Return a point after the positioned parents or before the positioned children, if any."""
    parent_ids = [parent_id for parent_id in dag.parents[node_id] if parent_id in positions]
    child_ids = [child_id for child_id in dag.children[node_id] if child_id in positions]
    if not (neighbor_ids := parent_ids + child_ids):
        return None
    centroid = sum(positions[neighbor_id] for neighbor_id in neighbor_ids) / len(neighbor_ids)
    if parent_ids and child_ids:
        return centroid
    direction = flow_direction if parent_ids else -flow_direction
    axis = 0 if flow_direction == 1 else 1
    distance = max(
        ((positions[neighbor_id] - centroid) / direction).real
        + max(NODE_SPACING, (sizes[neighbor_id][axis] + sizes[node_id][axis]) / 2 + 2 * NODE_MARGIN)
        for neighbor_id in neighbor_ids
    )
    return centroid + direction * distance


def _append_component_layout(
    document_state: DocumentState,
    node_ids: list[int],
    sizes: Mapping[int, Size],
    view_size: Size | None,
    obstacles: Sequence[Rect],
) -> DocumentState:
    """Lay out `node_ids` separately, to the right of the positioned nodes and `obstacles`."""
    layout = compute_layout(document_state, node_ids, sizes, view_size)
    existing_bounds = Rect.from_rects(
        [compute_node_bounds(document_state.diagram.positions, sizes), *obstacles]
    )
    new_bounds = compute_node_bounds(layout.positions, sizes)
    offset = snap_to_grid(
        complex(
            existing_bounds.right + 3 * NODE_MARGIN - new_bounds.left,
            existing_bounds.top - new_bounds.top,
        )
    )
    diagram = document_state.diagram.with_positions(
        {node_id: point + offset for node_id, point in layout.positions.items()}
    )
    return replace(document_state, diagram=diagram.with_route_hints(layout.route_hints))
