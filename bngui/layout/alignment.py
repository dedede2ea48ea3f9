"""Aligning selected nodes, and spacing them evenly."""

from collections.abc import Collection, Mapping

from bngui.layout.free_space import NODE_MARGIN
from bngui.layout.geometry import Rect, Size, resolve_overlaps_1d, snap_to_grid
from bngui.model.state import DocumentState


def align_nodes(
    document_state: DocumentState,
    node_ids: Collection[int],
    sizes: Mapping[int, Size],
    *,
    in_row: bool,
) -> DocumentState:
    """Align `node_ids` in a row or a column, separating any that would overlap."""
    axis = 1 if in_row else 1j
    points = {node_id: document_state.diagram.positions[node_id] / axis for node_id in node_ids}
    shared_coordinate = snap_to_grid(sum(points.values()) / len(points)).imag
    ordered_ids = sorted(points, key=lambda node_id: points[node_id].real)
    lengths = [sizes[node_id][0 if in_row else 1] + NODE_MARGIN for node_id in ordered_ids]
    coordinates = resolve_overlaps_1d([points[node_id].real for node_id in ordered_ids], lengths)
    return document_state.with_positions(
        {
            node_id: complex(coordinate, shared_coordinate) * axis
            for node_id, coordinate in zip(ordered_ids, coordinates, strict=True)
        }
    )


def distribute_nodes(document_state: DocumentState, node_ids: Collection[int]) -> DocumentState:
    """Space `node_ids` evenly along the longer side of their bounding rectangle."""
    points = {node_id: document_state.diagram.positions[node_id] for node_id in node_ids}
    width, height = Rect.from_points(points.values()).size
    axis = 1 if width >= height else 1j
    sorted_coordinates = sorted(((point / axis).real, node_id) for node_id, point in points.items())
    spacing = (sorted_coordinates[-1][0] - sorted_coordinates[0][0]) / max(
        1, len(sorted_coordinates) - 1
    )
    return document_state.with_positions(
        {
            node_id: points[node_id]
            + axis * (sorted_coordinates[0][0] + rank * spacing - coordinate)
            for rank, (coordinate, node_id) in enumerate(sorted_coordinates)
        }
    )
