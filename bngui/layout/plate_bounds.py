"""The rectangles of plates, which enclose their members and no other nodes."""

from collections.abc import Mapping

from bngui.layout.geometry import NodeOutline, Rect, Size
from bngui.model.diagram import Point
from bngui.model.network import Network
from bngui.model.state import DocumentState

PLATE_PADDING = 20.0
PLATE_LABEL_HEIGHT = 20.0
_MIN_PLATE_WIDTH = 116.0
_CLEARANCE = 24.0


def compute_plate_rects(network: Network, node_rects: Mapping[int, Rect]) -> dict[int, Rect]:
    """Return the rectangle of each plate, innermost first, ignoring nodes not in `node_rects`."""
    plate_rects: dict[int, Rect] = {}
    for plate_id in list_plates_innermost_first(network):
        content_rects = [
            node_rects[node_id]
            for node_id in network.get_plate_members(plate_id)
            if node_id in node_rects
        ]
        content_rects += [
            rect
            for inner_id, rect in plate_rects.items()
            if network.plates[inner_id].parent_plate_id == plate_id
        ]
        if content_rects:
            plate_rects[plate_id] = _add_plate_padding(Rect.from_rects(content_rects))
    return plate_rects


def list_plates_innermost_first(network: Network) -> list[int]:
    """Return the plate ids in order of decreasing nesting depth."""
    return sorted(network.plates, key=lambda plate_id: -len(network.get_enclosing_plates(plate_id)))


def find_plate_at(plate_rects: Mapping[int, Rect], point: Point) -> int | None:
    """Return the id of the first of `plate_rects` that contains `point`, or None."""
    point_rect = Rect.from_points([point])
    return next(
        (plate_id for plate_id, rect in plate_rects.items() if rect.intersects_rect(point_rect)),
        None,
    )


def remove_plate_overlaps(
    document_state: DocumentState, sizes: Mapping[int, Size]
) -> DocumentState:
    """Move nodes horizontally so that none overlaps a plate of which it is not a member."""
    network = document_state.network
    for plate_id in list_plates_innermost_first(network):
        positions = document_state.diagram.positions
        outer_plate_id = network.plates[plate_id].parent_plate_id
        node_rects = {
            node_id: NodeOutline.from_center(point, sizes[node_id]).bounding_rect
            for node_id, point in positions.items()
        }
        plate_rects = compute_plate_rects(network, node_rects)
        plate_rect = plate_rects[plate_id]
        siblings = [
            ({sibling_id}, node_rects[sibling_id])
            for sibling_id, node in network.nodes.items()
            if node.plate_id == outer_plate_id
        ]
        siblings += [
            (network.get_plate_members(sibling_id), plate_rects[sibling_id])
            for sibling_id, plate in network.plates.items()
            if plate.parent_plate_id == outer_plate_id and sibling_id != plate_id
        ]
        overlapping_rects = [rect for _, rect in siblings if rect.intersects_rect(plate_rect)]
        center_x = plate_rect.center.real
        left_shift = max(
            (
                rect.right - plate_rect.left + _CLEARANCE
                for rect in overlapping_rects
                if rect.center.real < center_x
            ),
            default=0,
        )
        right_shift = max(
            (
                plate_rect.right - rect.left + _CLEARANCE
                for rect in overlapping_rects
                if rect.center.real >= center_x
            ),
            default=0,
        )
        if overlapping_rects:
            document_state = document_state.with_positions(
                {
                    node_id: positions[node_id]
                    + (right_shift if rect.center.real >= center_x else -left_shift)
                    for node_ids, rect in siblings
                    for node_id in node_ids
                }
            )
    return document_state


def _add_plate_padding(content_rect: Rect) -> Rect:
    rect = content_rect.expand_by(PLATE_PADDING)
    extra_half_width = max(0.0, _MIN_PLATE_WIDTH - rect.size[0]) / 2
    return Rect(
        rect.left - extra_half_width,
        rect.top,
        rect.right + extra_half_width,
        rect.bottom + PLATE_LABEL_HEIGHT,
    )
