"""What is at a point of a network scene."""

from collections.abc import Iterable
from typing import NamedTuple

from bngui.graphics.items.annotation_item import AnnotationItem
from bngui.graphics.items.edge_item import EdgeItem
from bngui.graphics.items.node_item import NodeItem
from bngui.graphics.items.plate_item import PlateItem
from bngui.graphics.network_scene import NetworkScene
from bngui.graphics.painters.monitor import MIN_TEXT_ZOOM
from bngui.graphics.shapes import DiagramShapes, EdgeShape, NodeShape
from bngui.layout.geometry import ARROWHEAD_LENGTH, compute_polyline_distance, normalize_vector
from bngui.model.annotations import AnnotationKey
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.viewmodel.highlights import ArcHighlight

HIT_TOLERANCE = 8.0  # maximum distance in pixels from a border or an edge that counts as a hit
_HANDLE_RADIUS = 6.0  # in pixels
_MIN_ARROWHEAD_ZOOM = 0.6  # at which the arrowhead of an unselected arc can be dragged


class Hit(NamedTuple):
    """The front element at a point: at most one of a node, an arc, a plate and an annotation."""

    node_id: int | None = None
    state_index: int | None = None  # of the node's monitor row, unless that is illegibly small
    is_on_border: bool = False  # of the node, where a drag starts an arc
    arc: Arc | None = None
    end_index: int | None = None  # of the arc: 0 at its parent, 1 at its child
    plate_id: int | None = None
    annotation_key: AnnotationKey | None = None


def find_hit(scene: NetworkScene, point: Point, zoom: float) -> Hit:
    """Return what a click at the scene point `point` acts on."""
    shapes, tolerance = scene.shapes, HIT_TOLERANCE / zoom
    items = scene.list_items_near(point, tolerance)
    hidden_arcs = shapes.highlights.get_arcs(ArcHighlight.HIDDEN)
    arcs = [
        item.arc
        for item in items
        if isinstance(item, EdgeItem)
        and scene.edge_items.get(item.arc) is item
        and item.arc not in hidden_arcs
    ]
    annotation_keys = [
        item.key
        for item in items
        if isinstance(item, AnnotationItem)
        and item.annotation_shape.contains_point(point, tolerance)
    ]
    if arc_end_hit := _find_arc_end(shapes, arcs, point, zoom):
        return arc_end_hit
    if annotation_keys and not shapes.annotations[annotation_keys[0]].is_background:
        return Hit(annotation_key=annotation_keys[0])
    if (node_id := _find_nearest_node(items, point, tolerance)) is not None:
        shape = shapes.nodes[node_id]
        state_index = shape.find_state_index_at(point) if zoom >= MIN_TEXT_ZOOM else None
        return Hit(node_id, state_index, state_index is None and _is_on_border(shape, point, zoom))
    distances = [
        (compute_polyline_distance(shapes.edges[arc].polyline, point), arc) for arc in arcs
    ]
    if distances and min(distances)[0] <= tolerance:
        return Hit(arc=min(distances)[1])
    plate_ids = {item.plate_id for item in items if isinstance(item, PlateItem)}
    for plate_id, plate_shape in shapes.plates.items():
        if plate_id in plate_ids and plate_shape.contains_point(point, tolerance):
            return Hit(plate_id=plate_id)
    return Hit(annotation_key=next(iter(annotation_keys), None))


def find_node_at(scene: NetworkScene, point: Point, tolerance: float) -> int | None:
    """Return the nearest node within `tolerance` scene units of `point`; the front one on a tie."""
    return _find_nearest_node(scene.list_items_near(point, tolerance), point, tolerance)


def get_handle_position(shape: EdgeShape, end_index: int, zoom: float) -> Point:
    """Return the center of the handle by which one end of an edge is dragged."""
    end, neighbor = shape.polyline[:2] if end_index == 0 else shape.polyline[:-3:-1]
    return end + normalize_vector(neighbor - end) * max(ARROWHEAD_LENGTH * 0.6, 5 / zoom)


def _find_nearest_node(items: Iterable[object], point: Point, tolerance: float) -> int | None:
    distances = [
        (item.node_shape.compute_distance(point), -item.node_id)
        for item in items
        if isinstance(item, NodeItem)
    ]
    return -min(distances)[1] if distances and min(distances)[0] <= tolerance else None


def _find_arc_end(
    shapes: DiagramShapes, arcs: Iterable[Arc], point: Point, zoom: float
) -> Hit | None:
    """Return the nearest handle: either end of a selected arc, or the arrowhead of another."""
    selected_arcs = shapes.highlights.get_arcs(ArcHighlight.SELECTED)
    handles = [
        (
            arc not in selected_arcs,
            distance,
            Hit(arc=arc, end_index=end_index),
        )
        for arc in arcs
        for end_index in (0, 1)
        if arc in selected_arcs or (end_index == 1 and zoom >= _MIN_ARROWHEAD_ZOOM)
        if (distance := abs(get_handle_position(shapes.edges[arc], end_index, zoom) - point))
        <= (_HANDLE_RADIUS / zoom if arc in selected_arcs else ARROWHEAD_LENGTH * 0.4)
    ]
    return min(handles, key=lambda handle: handle[:2])[2] if handles else None


def _is_on_border(shape: NodeShape, point: Point, zoom: float) -> bool:
    """Return whether a drag from `point` starts an arc. It never does on a tiny node."""
    outline, tolerance = shape.outline, HIT_TOLERANCE / zoom
    inner_tolerance = min(tolerance, outline.height / 8, 4.0 if outline.corner_radius < 8 else 99)
    is_large_enough = outline.height * zoom >= (6 if shape.label_rect else 14)
    distance = outline.compute_signed_distance(point)
    return is_large_enough and -inner_tolerance <= distance <= tolerance
