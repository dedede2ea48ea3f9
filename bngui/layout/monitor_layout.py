"""Changes of the layout that make room for monitors, and their reversal."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.geometry import Size
from bngui.layout.layout_switching import switch_layout
from bngui.layout.overlap_removal import BandMap, compute_separating_map, find_crowded_pairs
from bngui.layout.plate_bounds import remove_plate_overlaps
from bngui.model.dag import Dag
from bngui.model.diagram import Diagram, Point
from bngui.model.state import DocumentState

_MAX_REARRANGED_NODES = 100
_MAX_REARRANGED_ARCS = 200
_MONITOR_MARGIN = 30 + 34j  # leaves room for an arrowhead and some shaft
_PLATE_MARGIN = 56 + 76j
_PLAIN_MARGIN = 14 + 14j


def set_monitors(
    document_state: DocumentState,
    node_ids: Collection[int] | None,
    is_visible: bool,
    measure_nodes: Callable[[DocumentState], Mapping[int, Size]],
    view_size: Size | None = None,
) -> DocumentState:
    """Show or hide the monitors of `node_ids`, or of all nodes, and adapt the layout to the sizes.

    Hiding the last monitor restores the positions from before the first was shown. A layout that
    was computed for monitors and then edited is stored, and returns with them.
    """
    old_diagram = document_state.diagram
    diagram = old_diagram.with_monitors(node_ids, is_visible)
    if diagram == old_diagram:
        return document_state
    dag = document_state.network.dag
    if old_diagram.uses_monitor_layout != diagram.uses_monitor_layout:
        if diagram.uses_monitor_layout:
            diagram = restore_plain_layout(diagram, dag)
        if diagram.uses_monitor_layout or not _is_rearrangeable(diagram, dag):
            document_state = replace(document_state, diagram=diagram)
            sizes = measure_nodes(document_state)
            return _separate_overlapping_nodes(switch_layout(document_state, sizes), sizes)
        diagram = replace(diagram, monitor_positions={}, monitor_route_hints={})
    # A layout that was computed for monitors stays until they are all hidden.
    is_computed_layout = diagram.layout_direction or diagram.uses_monitor_layout
    if not (is_computed_layout and diagram.shows_monitors and diagram.has_any_monitor):
        diagram = restore_plain_layout(diagram, dag)
    is_plain_layout = not diagram.plain_positions and (
        not old_diagram.has_any_monitor or bool(old_diagram.plain_positions)
    )
    if diagram.has_any_monitor and is_plain_layout:
        diagram = replace(
            diagram, plain_positions=diagram.positions, plain_route_hints=diagram.route_hints
        )
    document_state = replace(document_state, diagram=diagram)
    unrestored_ids = [
        i for i, point in diagram.positions.items() if point != old_diagram.plain_positions.get(i)
    ]
    if not unrestored_ids and not diagram.has_any_monitor:
        return document_state
    sizes = measure_nodes(document_state)
    if node_ids is None and _is_rearrangeable(diagram, dag):
        arranged_state = apply_auto_layout(
            document_state, sizes, view_size, diagram.layout_direction or "auto"
        )
        return replace(
            arranged_state,
            diagram=replace(
                arranged_state.diagram,
                plain_positions=diagram.plain_positions,
                plain_route_hints=diagram.plain_route_hints,
                monitor_positions=arranged_state.diagram.positions
                if diagram.plain_positions
                else {},
                monitor_route_hints=arranged_state.diagram.route_hints
                if diagram.plain_positions
                else {},
            ),
        )
    if diagram.has_any_monitor:
        return remove_monitor_overlaps(document_state, sizes)
    margin = _PLAIN_MARGIN if len(unrestored_ids) < len(diagram.positions) else _MONITOR_MARGIN
    return _apply_separating_map(document_state, sizes, margin, unrestored_ids)


def remove_monitor_overlaps(
    document_state: DocumentState, sizes: Mapping[int, Size]
) -> DocumentState:
    """Move nodes apart where a monitor lacks room, keeping the shape of the diagram."""
    diagram = document_state.diagram
    margin = _PLATE_MARGIN if document_state.network.plates else _MONITOR_MARGIN
    return _apply_separating_map(
        document_state, sizes, margin, list(filter(diagram.has_monitor, diagram.positions))
    )


def remove_node_overlaps(document_state: DocumentState, sizes: Mapping[int, Size]) -> DocumentState:
    """Move nodes apart where they overlap or almost do, keeping the shape of the diagram."""
    return _apply_separating_map(document_state, sizes, _PLAIN_MARGIN, None)


def restore_plain_layout(diagram: Diagram, dag: Dag) -> Diagram:
    """Return `diagram` with the positions that it had before room was made for monitors.

    Text boxes, and nodes that were since moved or added, keep their position among the others. If
    that is undefined, because the monitors had a different arrangement, nothing moves.
    """
    restored_positions = {
        node_id: position
        for node_id, position in diagram.plain_positions.items()
        if node_id in diagram.positions
    }
    hints = diagram.plain_route_hints
    diagram = replace(diagram, plain_positions={}, plain_route_hints={})
    if not restored_positions:
        return diagram
    inverse_map = BandMap.from_point_pairs(
        [diagram.positions[node_id] for node_id in restored_positions], restored_positions.values()
    )
    if inverse_map:
        diagram = inverse_map.map_diagram(diagram)
    elif len(restored_positions) < len(diagram.positions):
        return diagram
    unbent_arcs = set(dag.arcs) - diagram.bent_arcs
    return replace(diagram, positions={**diagram.positions, **restored_positions}).with_route_hints(
        {arc: hints.get(arc, ()) for arc in unbent_arcs & (hints.keys() | diagram.auto_routed_arcs)}
    )


def _is_rearrangeable(diagram: Diagram, dag: Dag) -> bool:
    """Return whether a new layout is quick to compute and would discard none of the user's work."""
    return (
        diagram.layout_direction is not None
        and len(diagram.positions) <= _MAX_REARRANGED_NODES
        and len(dag.arcs) <= _MAX_REARRANGED_ARCS
        and not diagram.bent_arcs
        and not diagram.annotations.text_boxes
        and not diagram.annotations.cpt_offset_by_node
    )


def _separate_overlapping_nodes(
    document_state: DocumentState, sizes: Mapping[int, Size]
) -> DocumentState:
    """Make room for the nodes that have outgrown a stored layout."""
    pairs = find_crowded_pairs(document_state.diagram.positions, sizes, 0j)
    node_ids = set(pairs.node_ids.ravel().tolist())
    return _apply_separating_map(document_state, sizes, _MONITOR_MARGIN, node_ids)


def _apply_separating_map(
    document_state: DocumentState,
    sizes: Mapping[int, Size],
    margin: Point,
    node_ids: Collection[int] | None,
) -> DocumentState:
    diagram = document_state.diagram
    if band_map := compute_separating_map(diagram.positions, sizes, margin, node_ids):
        diagram = band_map.map_diagram(diagram)
    if document_state.network.plates and len(diagram.positions) == len(sizes):
        cleared_state = remove_plate_overlaps(replace(document_state, diagram=diagram), sizes)
        diagram = replace(diagram, positions=cleared_state.diagram.positions)
    return replace(document_state, diagram=diagram)
