"""Side-by-side layout of the instances of plates."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bngui.layout.geometry import NodeOutline, Rect, Size
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.layout.plate_bounds import list_plates_innermost_first
from bngui.model.diagram import Diagram
from bngui.model.plates import to_instance_number
from bngui.model.state import DocumentState

_INSTANCE_GAP = 30.0


def lay_out_instances(
    document_state: DocumentState,
    indices_by_plate: Mapping[int, Sequence[int]],
    sizes: Mapping[int, Size],
) -> Diagram:
    """Return a diagram of the instances `indices_by_plate`, with other nodes shifted sideways."""
    network = document_state.network
    diagram = document_state.diagram
    centers = dict(diagram.positions)
    extents = {
        node_id: NodeOutline.from_center(point, sizes[node_id]).bounding_rect
        for node_id, point in centers.items()
    }
    stride_by_plate = {}
    for plate_id in list_plates_innermost_first(network):
        member_ids = network.get_plate_members(plate_id)
        plate_rect = Rect.from_rects(extents[node_id] for node_id in member_ids)
        stride_by_plate[plate_id] = plate_rect.size[0] + _INSTANCE_GAP
        extra_half_width = stride_by_plate[plate_id] * (len(indices_by_plate[plate_id]) - 1) / 2
        for node_id, rect in extents.items():
            if node_id in member_ids:
                extents[node_id] = rect._replace(
                    left=rect.left - extra_half_width, right=rect.right + extra_half_width
                )
            elif rect.top <= plate_rect.bottom and plate_rect.top <= rect.bottom:
                shift = (
                    extra_half_width
                    if rect.center.real >= plate_rect.center.real
                    else -extra_half_width
                )
                extents[node_id] = rect._replace(left=rect.left + shift, right=rect.right + shift)
                centers[node_id] += shift
    positions: dict[int, complex] = {}
    monitor_overrides = set()
    for node_id, center in centers.items():
        plate_path = network.get_plate_path(network.nodes[node_id])
        instance_ids = network.get_instance_ids(node_id)
        for ranked_indices in itertools.product(
            *(enumerate(indices_by_plate[plate.id]) for plate in plate_path)
        ):
            plate_ranks = list(zip(plate_path, ranked_indices, strict=True))
            instance_id = instance_ids[
                to_instance_number(
                    plate_path, {plate.id: index for plate, (_, index) in plate_ranks}
                )
            ]
            positions[instance_id] = center + sum(
                (rank - (len(indices_by_plate[plate.id]) - 1) / 2) * stride_by_plate[plate.id]
                for plate, (rank, _) in plate_ranks
            )
            if node_id in diagram.monitor_overrides:
                monitor_overrides.add(instance_id)
    curves = {
        arc: control_points
        for arc, control_points in diagram.control_points_by_arc.items()
        if positions.keys() >= set(arc)
    }
    return replace(
        diagram,
        positions=positions,
        control_points_by_arc=curves,
        monitor_overrides=frozenset(monitor_overrides),
        shows_ground_network=False,
    )


def build_ground_diagram(document_state: DocumentState) -> Diagram:
    """Return a diagram of the whole ground network, which is empty if positions are missing."""
    network = document_state.network
    ground_nodes = document_state.network.ground_network.nodes
    if document_state.diagram.positions.keys() != network.nodes.keys():
        return Diagram()
    indices_by_plate = {plate_id: range(plate.count) for plate_id, plate in network.plates.items()}
    diagram = lay_out_instances(document_state, indices_by_plate, estimate_node_sizes(network))
    positions = {node_id: diagram.positions[node_id] for node_id in ground_nodes}
    curves = {
        arc: control_points
        for arc, control_points in diagram.control_points_by_arc.items()
        if arc[0] in ground_nodes
    }
    return replace(
        diagram,
        positions=positions,
        control_points_by_arc=curves,
        monitor_overrides=diagram.monitor_overrides.intersection(ground_nodes),
        plain_positions={},
        monitor_positions={},
    )
