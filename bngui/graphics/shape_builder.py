"""Construction of `DiagramShapes`, reusing the shapes that a change of state leaves as they are."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from bngui.graphics.annotation_shapes import (
    build_annotation_shapes,
    compute_collapsed_boxes,
    find_annotation_obstacles,
)
from bngui.graphics.mapping_diff import apply_changes, list_changed_keys
from bngui.graphics.painters.monitor import CORNER_RADIUS, NodeMonitor, get_node_painter
from bngui.graphics.painters.parameter_node import DOT_DIAMETER, ParameterNodePainter
from bngui.graphics.shapes import CollapsedBox, DiagramShapes, EdgeShape, NodeShape, PlateShape
from bngui.layout.geometry import NodeOutline, Rect, compute_edge_polyline, normalize_vector
from bngui.layout.plate_bounds import compute_plate_rects
from bngui.layout.route_table import EdgeSpec, RouteTable
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints
from bngui.model.node import Node
from bngui.model.state import DocumentState
from bngui.viewmodel.highlights import Highlights, OverlayEdge

_MAX_ROUTED_OVERLAY_EDGES = 200


class ShapeBuilder:
    """Each result shares its unchanged shapes with the previous one, so `is` detects a change."""

    def __init__(self) -> None:
        self._shapes = DiagramShapes()
        self._routes = RouteTable()
        self._obstacles: Mapping[int, NodeOutline] = {}  # the annotations that edges avoid
        self._is_preview = False

    def build_shapes(
        self, document_state: DocumentState, highlights: Highlights, is_preview: bool = False
    ) -> DiagramShapes:
        """Return the shapes of `document_state`.

        With `is_preview`, costly routing is left for `continue_routing` or a call without it.
        """
        old = self._shapes
        shapes = replace(old, document_state=document_state, highlights=highlights)
        is_changed = (
            document_state.network is not old.document_state.network
            or document_state.diagram is not old.document_state.diagram
            or (self._is_preview and not is_preview)
        )
        if is_changed:
            shapes = self._rebuild_nodes_and_edges(shapes, is_preview)
            self._is_preview = is_preview
        if is_changed or highlights.overlay_edges != old.highlights.overlay_edges:
            shapes = replace(shapes, overlay_edges=self._build_overlay_edges(shapes))
        shapes = replace(shapes, plates=_build_plates(shapes))
        shapes = replace(shapes, annotations=build_annotation_shapes(shapes))
        is_changed |= shapes.annotations.keys() != old.annotations.keys()
        self._shapes = self._route_around_annotations(shapes, is_preview) if is_changed else shapes
        return self._shapes

    @property
    def has_pending_routes(self) -> bool:
        return self._routes.has_pending_routes

    def continue_routing(self, max_seconds: float) -> DiagramShapes:
        """Return the last shapes with as many deferred routes as `max_seconds` allows."""
        routes = self._routes.compute_pending_routes(max_seconds)
        self._shapes = self._apply_routes(self._shapes, routes)
        return self._shapes

    def _route_around_annotations(self, shapes: DiagramShapes, is_preview: bool) -> DiagramShapes:
        old_obstacles, self._obstacles = self._obstacles, find_annotation_obstacles(shapes)
        if self._obstacles == old_obstacles:
            return shapes
        changes: dict[int, NodeOutline | None] = dict.fromkeys(
            old_obstacles.keys() - self._obstacles.keys()
        )
        changes |= dict(self._obstacles.items() - old_obstacles.items())
        return self._apply_routes(shapes, self._routes.update_routes(changes, {}, is_preview))

    def _apply_routes(
        self, shapes: DiagramShapes, routes: Mapping[Arc, ControlPoints]
    ) -> DiagramShapes:
        changed_edges = {arc: _build_edge(shapes, arc, route) for arc, route in routes.items()}
        shapes = replace(shapes, edges=apply_changes(shapes.edges, changed_edges))
        # Arc labels and overlay edges depend on the routes. The obstacles do not.
        return replace(
            shapes,
            overlay_edges=self._build_overlay_edges(shapes),
            annotations=build_annotation_shapes(shapes),
        )

    def _rebuild_nodes_and_edges(self, shapes: DiagramShapes, is_preview: bool) -> DiagramShapes:
        old, document_state = self._shapes, shapes.document_state
        boxes = compute_collapsed_boxes(document_state)
        changed_nodes = _build_changed_nodes(old, document_state, boxes)
        shapes = replace(
            shapes, nodes=apply_changes(old.nodes, changed_nodes), collapsed_boxes=boxes
        )
        regrouped_ids = {node_id for node_id, _ in boxes.items() ^ old.collapsed_boxes.items()}
        changed_outlines: dict[int, NodeOutline | None] = {
            node_id: shape.outline if shape else None for node_id, shape in changed_nodes.items()
        }
        old_boxes, new_boxes = set(old.collapsed_boxes.values()), set(boxes.values())
        changed_outlines |= {box.outline_id: None for box in old_boxes - new_boxes}
        changed_outlines |= dict(new_boxes - old_boxes)
        stale_arcs = _find_stale_arcs(
            old.document_state, document_state, [*changed_nodes, *regrouped_ids]
        )
        specs = _build_edge_specs(shapes, stale_arcs)
        changed_edges: dict[Arc, EdgeShape | None] = dict.fromkeys(specs)
        for arc, route in self._routes.update_routes(changed_outlines, specs, is_preview).items():
            changed_edges[arc] = _build_edge(shapes, arc, route)
        return replace(shapes, edges=apply_changes(old.edges, changed_edges))

    def _build_overlay_edges(self, shapes: DiagramShapes) -> dict[OverlayEdge, EdgeShape]:
        overlay_edges = shapes.highlights.overlay_edges
        is_routed = len(overlay_edges) <= _MAX_ROUTED_OVERLAY_EDGES
        edge_shapes = {}
        for edge in overlay_edges:
            arc = edge.source_id, edge.target_id
            if outline_ids := _get_outline_ids(shapes, arc):
                route = self._routes.find_route(*outline_ids) if is_routed else ()
                edge_shapes[edge] = _build_edge(shapes, arc, route)
        return edge_shapes


def build_diagram_shapes(document_state: DocumentState, highlights: Highlights) -> DiagramShapes:
    """Return the shapes of `document_state`, reusing none."""
    return ShapeBuilder().build_shapes(document_state, highlights)


def _build_changed_nodes(
    old: DiagramShapes, document_state: DocumentState, boxes: Mapping[int, CollapsedBox]
) -> dict[int, NodeShape | None]:
    """Return the node shapes that differ from those in `old`, with None for the removed ones."""
    diagram, old_diagram = document_state.diagram, old.document_state.diagram
    network, positions = document_state.network, diagram.positions
    stale_ids = {
        *list_changed_keys(old_diagram.positions, positions),
        *(diagram.monitor_overrides ^ old_diagram.monitor_overrides),
        *(boxes.keys() ^ old.collapsed_boxes.keys()),
    }
    if diagram.shows_monitors != old_diagram.shows_monitors:
        stale_ids.update(positions)
    if network is not old.document_state.network:
        old_nodes = old.document_state.network.nodes
        stale_ids.update(
            node_id for node_id, node in network.nodes.items() if node is not old_nodes.get(node_id)
        )
    stale_ids |= old.nodes.keys() - positions.keys()
    # A parameter's label is on the side opposite to its children.
    for version in (old.document_state.network, network):
        stale_ids |= {
            parent_id
            for node_id in stale_ids & version.nodes.keys()
            for parent_id in version.nodes[node_id].parents
            if parent_id in old.nodes and old.nodes[parent_id].label_rect
        }
    changed_shapes = {}
    for node_id in sorted(stale_ids):
        is_displayed = node_id in positions and node_id not in boxes
        shape = _build_node(document_state, network.nodes[node_id]) if is_displayed else None
        if shape != old.nodes.get(node_id):
            changed_shapes[node_id] = shape
    return changed_shapes


def _build_node(document_state: DocumentState, node: Node) -> NodeShape:
    positions = document_state.diagram.positions
    center = positions[node.id]
    content = get_node_painter(node, document_state.diagram.has_monitor(node.id))
    if isinstance(content, ParameterNodePainter):
        outline = NodeOutline.from_center(center, (DOT_DIAMETER, DOT_DIAMETER))
        child_direction = sum(
            normalize_vector(positions[child_id] - center)
            for child_id in document_state.network.dag.children[node.id]
            if child_id in positions
        )
        label_rect = content.compute_label_rect(center, complex(child_direction))
        bounds = Rect.from_rects([outline.bounding_rect, label_rect])
        return NodeShape(outline, content, bounds, label_rect)
    outline = NodeOutline.from_center(center, content.node_size)
    if isinstance(content, NodeMonitor):
        outline = outline._replace(corner_radius=CORNER_RADIUS)
    return NodeShape(outline, content, outline.bounding_rect)


def _find_stale_arcs(
    old_state: DocumentState, new_state: DocumentState, changed_node_ids: Iterable[int]
) -> set[Arc]:
    """Return the arcs that are added, removed or bent, or incident to `changed_node_ids`."""
    old_diagram, diagram = old_state.diagram, new_state.diagram
    old_nodes, nodes = old_state.network.nodes, new_state.network.nodes
    stale_arcs: set[Arc] = set()
    if diagram.control_points_by_arc is not old_diagram.control_points_by_arc:
        curves = diagram.control_points_by_arc.items() ^ old_diagram.control_points_by_arc.items()
        stale_arcs.update(arc for arc, _ in curves)
    if diagram.auto_routed_arcs is not old_diagram.auto_routed_arcs:
        stale_arcs |= diagram.auto_routed_arcs ^ old_diagram.auto_routed_arcs
    for node_id in changed_node_ids:
        network = new_state.network if node_id in nodes else old_state.network
        stale_arcs.update(network.dag.list_incident_arcs(node_id))
    if nodes is not old_nodes:
        for node_id, node in nodes.items():
            old_node = old_nodes.get(node_id, node)
            if old_node is not node and old_node.parents != node.parents:
                parent_ids = {*old_node.parents} ^ {*node.parents}
                stale_arcs.update((parent_id, node_id) for parent_id in parent_ids)
    return stale_arcs


def _build_edge_specs(shapes: DiagramShapes, arcs: Iterable[Arc]) -> dict[Arc, EdgeSpec | None]:
    """Return the specification of each of `arcs`, or None if it is not displayed."""
    nodes, diagram = shapes.document_state.network.nodes, shapes.document_state.diagram
    get_parent_ids = cache(lambda child_id: set(nodes[child_id].parents))
    specs: dict[Arc, EdgeSpec | None] = dict.fromkeys(arcs)
    for arc in specs:
        outline_ids = _get_outline_ids(shapes, arc)
        if outline_ids and arc[0] in get_parent_ids(arc[1]):
            curve = diagram.control_points_by_arc.get(arc, ()) if outline_ids == arc else ()
            is_fixed = bool(curve) and arc not in diagram.auto_routed_arcs
            specs[arc] = EdgeSpec(*outline_ids, curve, is_fixed)
    return specs


def _get_outline_ids(shapes: DiagramShapes, arc: Arc) -> tuple[int, int] | None:
    """Return the ids of the two outlines that `arc` joins, or None if there are fewer."""
    if arc[0] in shapes.nodes and arc[1] in shapes.nodes:
        return arc
    if not all(map(shapes.get_outline, arc)):
        return None
    boxes = shapes.collapsed_boxes
    source_id, target_id = (
        boxes[node_id].outline_id if node_id in boxes else node_id for node_id in arc
    )
    return None if source_id == target_id else (source_id, target_id)


def _build_edge(shapes: DiagramShapes, arc: Arc, control_points: ControlPoints) -> EdgeShape:
    source, target = shapes.get_outline(arc[0]), shapes.get_outline(arc[1])
    assert source is not None
    assert target is not None
    polyline = compute_edge_polyline(source, target, control_points)
    return EdgeShape(polyline, Rect.from_points(polyline), control_points)


def _build_plates(shapes: DiagramShapes) -> dict[int, PlateShape]:
    network = shapes.document_state.network
    if not network.plates:
        return {}
    node_rects = {node_id: shape.bounds for node_id, shape in shapes.nodes.items()}
    plates = {}
    for plate_id, rect in compute_plate_rects(network, node_rects).items():
        plate = network.plates[plate_id]
        index = shapes.highlights.instance_index_by_plate.get(plate_id)
        range_text = f"1…{plate.count:,}" if index is None else f"{index + 1:,} of {plate.count:,}"
        plates[plate_id] = PlateShape(rect, plate.index_name, range_text)
    return plates
