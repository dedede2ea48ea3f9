"""The x of each vertex and the extent of each layer, for a top-down layout."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bngui.layout.geometry import resolve_overlaps_1d
from bngui.layout.layer_balancing import DUMMY_WIDTH
from bngui.layout.layered_graph import LayeredGraph, Vertex

_MAX_SWEEP_COUNT = 24
_MAX_VERTEX_VISITS = 4000
# The weight of a segment by its number of dummy ends. Higher weights keep long arcs straighter.
_SEGMENT_WEIGHTS = (1.0, 1.0, 4.0)
_CLUSTER_PADDING = 30.0
_CLUSTER_LABEL_HEIGHT = 20.0


class LayerExtent(NamedTuple):
    """The y range of the tallest node of a layer."""

    top: float
    bottom: float

    @property
    def center(self) -> float:
        return (self.top + self.bottom) / 2


def assign_x_coordinates(
    graph: LayeredGraph, node_gap: float, max_width: float, centers_colliders: bool
) -> None:
    """Move each vertex toward its neighbors, keeping the order and the width of the layers.

    The layout is no wider than `max_width`, unless a layer or a cluster needs more.
    """
    layers = graph.layers
    widths = [[_get_width(vertex, node_gap) for vertex in layer] for layer in layers]
    half_width = max(max_width + node_gap, *map(sum, widths)) / 2

    def position_layer(index: int, xs: list[float], weights: Sequence[float] = ()) -> None:
        layer_widths = widths[index]
        centers = resolve_overlaps_1d(xs, layer_widths, weights)
        if max(layer_widths[0] / 2 - centers[0], centers[-1] + layer_widths[-1] / 2) > half_width:
            centers = _clamp_centers(centers, layer_widths, half_width)
        for vertex, center in zip(layers[index], centers, strict=True):
            vertex.x = center

    vertices = [vertex for layer in layers for vertex in layer]
    sort_keys = [vertex.sort_key for vertex in vertices]
    middle_key = (max(sort_keys) + min(sort_keys)) / 2
    key_scale = max(map(sum, widths)) / (max(sort_keys) - min(sort_keys) or 1)
    indices = range(len(layers))
    for index, layer in enumerate(layers):
        position_layer(index, [(vertex.sort_key - middle_key) * key_scale for vertex in layer])
    for _ in range(max(1, min(_MAX_SWEEP_COUNT, _MAX_VERTEX_VISITS // len(vertices)))):
        previous_xs = [vertex.x for vertex in vertices]
        for index in (*indices[::-1], *indices):
            position_layer(index, *_compute_barycenters(layers[index]))
        if max(abs(vertex.x - x) for vertex, x in zip(vertices, previous_xs, strict=True)) < 0.05:
            break
    for index in indices[1:]:
        xs, weights = zip(
            *(_align_with_parents(vertex, centers_colliders) for vertex in layers[index]),
            strict=True,
        )
        position_layer(index, list(xs), weights)
    if any(vertex.cluster_path for vertex in vertices):
        _separate_clusters(graph, node_gap)


def compute_layer_extents(graph: LayeredGraph, gaps: Sequence[float]) -> list[LayerExtent]:
    """Return the extent of each layer, with `gaps` and room for cluster borders between them."""
    top_paddings = [0.0] * len(graph.layers)
    bottom_paddings = [0.0] * len(graph.layers)
    layers_by_cluster = _find_cluster_layers(graph)
    for vertex in graph.vertex_by_node.values() if layers_by_cluster else ():
        spans = [layers_by_cluster[cluster] for cluster in vertex.cluster_path]
        for paddings, end in ((top_paddings, 0), (bottom_paddings, -1)):
            border_count = sum(span[end] == vertex.layer for span in spans)
            paddings[vertex.layer] = max(
                paddings[vertex.layer],
                border_count * (_CLUSTER_PADDING + _CLUSTER_LABEL_HEIGHT / 2),
            )
    extents = []
    y = 0.0
    for index, (layer, gap) in enumerate(zip(graph.layers, [0.0, *gaps], strict=True)):
        height = max([vertex.size[1] for vertex in layer if vertex.size], default=0.0)
        top = round(y + gap + top_paddings[index] + height / 2) - height / 2
        extents.append(LayerExtent(top, top + height))
        y = top + height + bottom_paddings[index]
    return extents


def _get_width(vertex: Vertex, node_gap: float) -> float:
    return vertex.size[0] + node_gap if vertex.size else max(DUMMY_WIDTH, node_gap / 3)


def _clamp_centers(centers: list[float], widths: list[float], half_width: float) -> list[float]:
    """Push disjoint, ordered intervals into the range from -`half_width` to `half_width`."""
    clamped_centers = []
    preceding_width, slack = 0.0, 2 * half_width - sum(widths)
    for center, width in zip(centers, widths, strict=True):
        min_center = preceding_width + width / 2 - half_width
        clamped_centers.append(min(max(center, min_center), min_center + slack))
        preceding_width += width
    return clamped_centers


def _compute_barycenters(layer: list[Vertex]) -> tuple[list[float], list[float]]:
    """Return the weighted mean x of each vertex's neighbors, and the sum of the weights."""
    xs, total_weights = [], []
    for vertex in layer:
        total_weight = 1e-6  # An isolated vertex stays where it is.
        total_x = vertex.x * total_weight
        for neighbor in vertex.upper_neighbors + vertex.lower_neighbors:
            weight = _SEGMENT_WEIGHTS[(vertex.size is None) + (neighbor.size is None)]
            total_x += neighbor.x * weight
            total_weight += weight
        xs.append(total_x / total_weight)
        total_weights.append(total_weight)
    return xs, total_weights


def _align_with_parents(vertex: Vertex, centers_colliders: bool) -> tuple[float, float]:
    """Return the final preferred x of `vertex`, and its weight."""
    parents = vertex.upper_neighbors
    if parents and centers_colliders and vertex.size:
        return sum(parent.x for parent in parents) / len(parents), 1e3 if len(parents) > 1 else 1.0
    if len(parents) == 1 and vertex.size and len(vertex.lower_neighbors) <= 1:
        return parents[0].x, 1.0
    return vertex.x, 1.0 if centers_colliders else 4.0


def _find_cluster_layers(graph: LayeredGraph) -> dict[int, range]:
    layers_by_cluster = defaultdict(list)
    for vertex in graph.vertex_by_node.values():
        for cluster in vertex.cluster_path:
            layers_by_cluster[cluster].append(vertex.layer)
    return {
        cluster: range(min(layers), max(layers) + 1)
        for cluster, layers in layers_by_cluster.items()
    }


def _separate_clusters(graph: LayeredGraph, node_gap: float) -> None:
    """Move vertices so that the bounding rectangle of a cluster contains no other vertex.

    Each border of a cluster is one extra vertex that belongs to all the layers of the cluster.
    """
    layers = [list(layer) for layer in graph.layers]
    widths = {vertex: _get_width(vertex, node_gap) for layer in layers for vertex in layer}
    members_by_cluster = defaultdict(list)
    for vertex in widths:
        for cluster in vertex.cluster_path:
            members_by_cluster[cluster].append(vertex)
    for cluster, layer_range in _find_cluster_layers(graph).items():
        members = members_by_cluster[cluster]
        key_offset = 0.4 / (1 + members[0].cluster_path.index(cluster))
        center_x = sum(member.x for member in members) / len(members)
        for sort_key in (
            min(member.sort_key for member in members) - key_offset,
            max(member.sort_key for member in members) + key_offset,
        ):
            border = Vertex(layer_range[0], sort_key, x=center_x)
            widths[border] = _CLUSTER_PADDING
            for index in layer_range:
                layers[index].append(border)
    left_neighbors: dict[Vertex, list[Vertex]] = {vertex: [] for vertex in widths}
    for layer in layers:
        for left, right in pairwise(sorted(layer, key=lambda vertex: vertex.sort_key)):
            left_neighbors[right].append(left)
    order = sorted(widths, key=lambda vertex: vertex.sort_key)
    # Pushing right and pushing left both satisfy the constraints, and so does their mean.
    max_xs = {vertex: vertex.x for vertex in order}
    min_xs = dict(max_xs)
    for right in order:
        for left in left_neighbors[right]:
            max_xs[right] = max(max_xs[right], max_xs[left] + (widths[left] + widths[right]) / 2)
    for right in order[::-1]:
        for left in left_neighbors[right]:
            min_xs[left] = min(min_xs[left], min_xs[right] - (widths[left] + widths[right]) / 2)
    for vertex in order:
        vertex.x = (min_xs[vertex] + max_xs[vertex]) / 2
