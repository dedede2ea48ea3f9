"""Layered (Sugiyama) layout: arcs point one way, nodes do not overlap, and it suits the view.

Every phase works top-down. A left-to-right layout is that of the transposed sizes, transposed.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bngui.layout.component_packing import pack_rectangles
from bngui.layout.coordinate_assignment import assign_x_coordinates, compute_layer_extents
from bngui.layout.geometry import Size
from bngui.layout.layer_assignment import LayerAssignment, assign_layers, compute_total_span
from bngui.layout.layer_balancing import (
    MAX_USEFUL_ZOOM,
    ScoredLayering,
    Spacing,
    balance_layers,
    compute_fitting_zoom,
    measure_layering,
    widen_layer_gap,
    wrap_layers,
)
from bngui.layout.layered_graph import ClusterPath, LayeredGraph, build_layered_graph
from bngui.layout.route_hints import compute_route_hints
from bngui.model.dag import Arc, Dag, find_reachable_nodes
from bngui.model.diagram import ControlPoints, Diagram, LayoutDirection, Point

DEFAULT_VIEW_SIZE = (1440.0, 810.0)
# Within these limits the layers are balanced, crossings are reduced and arcs get route hints.
_MAX_ROUTED_NODES = 250
_MAX_ROUTED_ARCS = 450
_MAX_ROUTED_ARC_SPAN = 1500
_VIEW_MARGINS = (24.0, 50.0)  # the width and height of a view that a fitted diagram leaves free
_MIN_VIEW_LENGTH = 200.0
_MAX_SMALL_GRAPH_NODES = 12  # such a component gets wider gaps and centered colliders
_MIN_SPACING = Spacing(node_gap=18.0, layer_gap=34.0)
_MAX_SPACING = Spacing(node_gap=36.0, layer_gap=90.0)
_SMALL_GRAPH_SPACING = Spacing(node_gap=90.0, layer_gap=80.0)
_UNROUTED_SPACING = Spacing(node_gap=30.0, layer_gap=70.0)
_TOP_DOWN_PREFERENCE = 1.02  # the factor by which a left-to-right layout must be larger


class _Component(NamedTuple):
    """A connected subgraph and its initial layers."""

    dag: Dag
    assignment: LayerAssignment
    is_routed: bool

    @property
    def is_small(self) -> bool:
        return len(self.dag.parents) <= _MAX_SMALL_GRAPH_NODES


class _Frame(NamedTuple):
    """The node sizes and the view size, transposed if the layout is left-to-right."""

    is_transposed: bool
    sizes: Mapping[int, Size]
    view_size: Size


class _ComponentLayout(NamedTuple):
    """A top-down layout whose bounding rectangle starts at the origin."""

    positions: dict[int, Point]
    route_hints: dict[Arc, ControlPoints]
    size: Size


def compute_layered_layout(
    dag: Dag,
    sizes: Mapping[int, Size],
    *,
    view_size: Size | None = None,
    direction: LayoutDirection = "auto",
    cluster_paths: Mapping[int, ClusterPath] | None = None,
) -> Diagram:
    """Return the positions and route hints of a layout that fits `view_size` at a large zoom.

    The bounding rectangle of a cluster in `cluster_paths` contains only its members.
    """
    if not dag.parents:
        return Diagram()
    cluster_paths = cluster_paths or {}
    components = _split_components(dag, cluster_paths)
    width, height = (
        max(_MIN_VIEW_LENGTH, length - margin)
        for length, margin in zip(view_size or DEFAULT_VIEW_SIZE, _VIEW_MARGINS, strict=True)
    )
    frame, main_layering = _choose_frame(components[0], sizes, (width, height), direction)
    layerings = [main_layering, *(_fit_layers(component, frame) for component in components[1:])]
    layouts = [
        _lay_out_component(component, layering, frame, cluster_paths)
        for component, layering in zip(components, layerings, strict=True)
    ]
    offsets = pack_rectangles([layout.size for layout in layouts], frame.view_size)
    positions = {
        node_id: point + offset
        for layout, offset in zip(layouts, offsets, strict=True)
        for node_id, point in layout.positions.items()
    }
    hints = {arc: points for layout in layouts for arc, points in layout.route_hints.items()}
    if frame.is_transposed:
        positions = {node_id: complex(p.imag, p.real) for node_id, p in positions.items()}
        hints = {arc: tuple(p.conjugate() for p in points) for arc, points in hints.items()}
    return Diagram(positions).with_route_hints(hints)


def extract_subgraph(dag: Dag, node_ids: Collection[int]) -> Dag:
    """Return the subgraph of `dag` that `node_ids` induce."""
    member_ids = set(node_ids)
    return Dag(
        {
            node_id: tuple(filter(member_ids.__contains__, dag.parents[node_id]))
            for node_id in node_ids
        }
    )


def _split_components(dag: Dag, cluster_paths: Mapping[int, ClusterPath]) -> list[_Component]:
    """Return the components, largest first. The members of a cluster count as connected."""
    neighbors = {
        node_id: [*dag.parents[node_id], *dag.children[node_id]] for node_id in dag.parents
    }
    first_member_by_cluster: dict[int, int] = {}
    for node_id in dag.parents:
        if path := cluster_paths.get(node_id):
            first_member_id = first_member_by_cluster.setdefault(path[0], node_id)
            neighbors[node_id].append(first_member_id)
            neighbors[first_member_id].append(node_id)
    root_by_node: dict[int, int] = {}
    members_by_root = defaultdict(list)
    for node_id in dag.parents:
        if node_id not in root_by_node:
            root_by_node.update(dict.fromkeys(find_reachable_nodes(neighbors, [node_id]), node_id))
        members_by_root[root_by_node[node_id]].append(node_id)
    components = []
    routed_node_count = 0
    for node_ids in sorted(members_by_root.values(), key=len, reverse=True):
        is_whole = len(node_ids) == len(dag.parents)
        subgraph = dag if is_whole else Dag({node_id: dag.parents[node_id] for node_id in node_ids})
        assignment = assign_layers(subgraph)
        is_routed = (
            routed_node_count + len(node_ids) <= _MAX_ROUTED_NODES
            and len(subgraph.arcs) <= _MAX_ROUTED_ARCS
            and compute_total_span(subgraph, assignment.layering) <= _MAX_ROUTED_ARC_SPAN
        )
        routed_node_count += len(node_ids) if is_routed else 0
        components.append(_Component(subgraph, assignment, is_routed))
    return components


def _choose_frame(
    component: _Component, sizes: Mapping[int, Size], view_size: Size, direction: LayoutDirection
) -> tuple[_Frame, ScoredLayering]:
    """Return the frame of `direction`, or the better one for `component`, with its layering."""
    candidates = []
    if direction != "right":
        frame = _Frame(False, sizes, view_size)
        layering = _fit_layers(component, frame)
        if direction == "down" or (component.is_small and layering.score >= 1):
            return frame, layering
        candidates.append((layering.score * _TOP_DOWN_PREFERENCE, frame, layering))
    frame = _Frame(True, {node_id: size[::-1] for node_id, size in sizes.items()}, view_size[::-1])
    layering = _fit_layers(component, frame)
    candidates.append((layering.score, frame, layering))
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _fit_layers(component: _Component, frame: _Frame) -> ScoredLayering:
    dag, assignment, is_routed = component
    if component.is_small:
        size = measure_layering(dag, assignment.layering, frame.sizes, _MIN_SPACING)
        if (zoom := compute_fitting_zoom(size, frame.view_size)) >= 1:
            return ScoredLayering(assignment.layering, zoom)
    if is_routed:
        return balance_layers(dag, assignment.layering, frame.sizes, _MIN_SPACING, frame.view_size)
    return wrap_layers(assignment, frame.sizes, _UNROUTED_SPACING, frame.view_size)


def _lay_out_component(
    component: _Component,
    scored_layering: ScoredLayering,
    frame: _Frame,
    cluster_paths: Mapping[int, ClusterPath],
) -> _ComponentLayout:
    layering = scored_layering.layering
    if len(layering) == 1:
        size = frame.sizes[node_id := next(iter(layering))]
        return _ComponentLayout({node_id: complex(size[0] // 2, size[1] // 2)}, {}, size)
    graph = build_layered_graph(
        component.dag,
        component.assignment._replace(layering=layering),
        frame.sizes,
        cluster_paths,
        component.is_routed,
    )
    if component.is_routed or component.is_small:
        spacing, max_width = _choose_spacing(component, scored_layering, frame)
    else:
        spacing, max_width = _UNROUTED_SPACING, frame.view_size[0] / scored_layering.score
    assign_x_coordinates(graph, spacing.node_gap, max_width, component.is_small)
    vertices = [vertex for layer in graph.layers for vertex in layer]
    left = min(vertex.x - (vertex.size or (0, 0))[0] / 2 for vertex in vertices)
    for vertex in vertices:
        vertex.x = float(round(vertex.x - left + 0.01))
    extents = compute_layer_extents(graph, _distribute_layer_gaps(graph, spacing.layer_gap))
    return _ComponentLayout(
        {
            node_id: complex(vertex.x, extents[vertex.layer].center)
            for node_id, vertex in graph.vertex_by_node.items()
        },
        compute_route_hints(graph, extents),
        (max(vertex.x + (vertex.size or (0, 0))[0] / 2 for vertex in vertices), extents[-1].bottom),
    )


def _choose_spacing(
    component: _Component, scored_layering: ScoredLayering, frame: _Frame
) -> tuple[Spacing, float]:
    """Return the widest spacing that costs no zoom, and the width that is available."""
    layering = scored_layering.layering
    min_spacing, max_spacing = (
        widen_layer_gap(component.dag, layering, spacing)
        for spacing in (_MIN_SPACING, _SMALL_GRAPH_SPACING if component.is_small else _MAX_SPACING)
    )
    min_size, max_size = (
        measure_layering(component.dag, layering, frame.sizes, spacing)
        for spacing in (min_spacing, max_spacing)
    )
    zoom = min(compute_fitting_zoom(min_size, frame.view_size), MAX_USEFUL_ZOOM)
    gaps = []
    for axis, (min_gap, max_gap) in enumerate(zip(min_spacing, max_spacing, strict=True)):
        slack = frame.view_size[axis] / zoom - min_size[axis]
        fraction = min(1.0, slack / max(1.0, max_size[axis] - min_size[axis]))
        gaps.append(min_gap + (max_gap - min_gap) * fraction)
    return Spacing(*gaps), frame.view_size[0] / zoom


def _distribute_layer_gaps(graph: LayeredGraph, mean_gap: float) -> Sequence[float]:
    """Return gaps with a mean of `mean_gap`, wider where arcs have a large horizontal extent."""
    if len(graph.vertex_by_node) <= _MAX_SMALL_GRAPH_NODES or len(graph.layers) == 1:
        return [mean_gap] * (len(graph.layers) - 1)
    weights = [
        sum([abs(vertex.x - upper.x) for vertex in layer for upper in vertex.upper_neighbors], 50.0)
        ** 0.5
        for layer in graph.layers[1:]
    ]
    min_gap = max(30.0, mean_gap / 2)
    gap_per_weight = (mean_gap - min_gap) * len(weights) / sum(weights)
    return [min_gap + weight * gap_per_weight for weight in weights]
