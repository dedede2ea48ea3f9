"""Switching a diagram between its two stored layouts, with and without monitors."""

from collections.abc import Mapping
from dataclasses import replace

from bngui.layout.free_space import Obstacles, find_free_position
from bngui.layout.geometry import Size
from bngui.layout.node_placement import assign_missing_positions
from bngui.layout.text_box_sizes import estimate_text_box_size
from bngui.model.annotations import TextBox
from bngui.model.diagram import Point
from bngui.model.state import DocumentState


def switch_layout(document_state: DocumentState, sizes: Mapping[int, Size]) -> DocumentState:
    """Store the current layout, and apply the stored one that matches the monitor flags.

    Nodes that the stored layout lacks are positioned beside their neighbors.
    """
    old = document_state.diagram
    if old.uses_monitor_layout:
        positions, hints = old.monitor_positions, old.monitor_route_hints
        diagram = replace(old, plain_positions=old.positions, plain_route_hints=old.route_hints)
    else:
        positions, hints = old.plain_positions, old.plain_route_hints
        diagram = replace(
            old,
            plain_positions={},
            plain_route_hints={},
            monitor_positions=old.positions,
            monitor_route_hints=old.route_hints,
        )
    unbent_arcs = set(document_state.network.dag.arcs) - old.bent_arcs
    diagram = replace(diagram, positions=positions or old.positions, layout_direction=None)
    diagram = diagram.with_route_hints({arc: hints.get(arc, ()) for arc in unbent_arcs})
    diagram = assign_missing_positions(replace(document_state, diagram=diagram), sizes).diagram
    text_boxes = {
        text_box_id: _move_with_nearest_node(text_box, old.positions, diagram.positions, sizes)
        for text_box_id, text_box in old.annotations.text_boxes.items()
    }
    annotations = replace(old.annotations, text_boxes=text_boxes)
    return replace(document_state, diagram=replace(diagram, annotations=annotations))


def _move_with_nearest_node(
    text_box: TextBox,
    old_positions: Mapping[int, Point],
    new_positions: Mapping[int, Point],
    sizes: Mapping[int, Size],
) -> TextBox:
    """Return `text_box` displaced like its nearest node, and then clear of all nodes."""
    size = estimate_text_box_size(text_box)
    half_size = complex(*size) / 2
    center = text_box.position + half_size
    node_id = min(old_positions, key=lambda other_id: abs(old_positions[other_id] - center))
    center += new_positions[node_id] - old_positions[node_id]
    if not Obstacles(new_positions, sizes).is_position_free(center, size):
        center = find_free_position(center, size, new_positions, sizes)
    return replace(text_box, position=center - half_size)
