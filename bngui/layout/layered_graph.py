"""The ordered layers of nodes and dummy vertices on which the later layout phases work."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bngui.layout.crossing_reduction import Segment, reduce_crossings
from bngui.layout.geometry import Size
from bngui.layout.layer_assignment import LayerAssignment
from bngui.model.dag import Arc, Dag

# The indices of the clusters that contain a node, outermost first.
type ClusterPath = tuple[int, ...]


@dataclass(eq=False, slots=True)
class Vertex:
    """A node, or the dummy vertex of an arc in a layer that the arc crosses."""

    layer: int
    sort_key: float
    size: Size | None = None  # None for a dummy vertex
    cluster_path: ClusterPath = ()
    x: float = 0.0
    upper_neighbors: list[Vertex] = field(default_factory=list)
    lower_neighbors: list[Vertex] = field(default_factory=list)


class LayeredGraph(NamedTuple):
    """Layers of vertices in left-to-right order. The vertices of a cluster are consecutive."""

    layers: list[list[Vertex]]
    vertex_by_node: dict[int, Vertex]
    vertices_by_arc: dict[Arc, list[Vertex]]  # from the parent to the child; empty if not routed


def build_layered_graph(
    dag: Dag,
    assignment: LayerAssignment,
    sizes: Mapping[int, Size],
    cluster_paths: Mapping[int, ClusterPath],
    is_routed: bool,
) -> LayeredGraph:
    """Return the ordered layers; if `is_routed`, with dummy vertices and reduced crossings."""
    vertex_by_node = {
        node_id: Vertex(
            assignment.layering[node_id],
            assignment.sort_key_by_node[node_id],
            sizes[node_id],
            cluster_paths.get(node_id, ()),
        )
        for node_id in dag.parents
    }
    vertices = list(vertex_by_node.values())
    vertices_by_arc = {}
    if is_routed:
        for arc in dag.arcs:
            vertices_by_arc[arc] = _create_arc_vertices(*map(vertex_by_node.__getitem__, arc))
            vertices += vertices_by_arc[arc][1:-1]
        _order_vertices(list(vertex_by_node.values()), list(vertices_by_arc.values()))
        links = [link for path in vertices_by_arc.values() for link in pairwise(path)]
    else:
        links = [(vertex_by_node[parent], vertex_by_node[child]) for parent, child in dag.arcs]
        if cluster_paths:
            ranks = _rank_by_cluster(
                [vertex.cluster_path for vertex in vertices],
                np.array([vertex.sort_key for vertex in vertices]),
            )
            for vertex, rank in zip(vertices, ranks.tolist(), strict=True):
                vertex.sort_key = rank
    for upper, lower in links:
        upper.lower_neighbors.append(lower)
        lower.upper_neighbors.append(upper)
    layers: list[list[Vertex]] = [[] for _ in range(max(assignment.layering.values()) + 1)]
    for vertex in sorted(vertices, key=lambda vertex: vertex.sort_key):
        layers[vertex.layer].append(vertex)
    return LayeredGraph(layers, vertex_by_node, vertices_by_arc)


def _create_arc_vertices(source: Vertex, target: Vertex) -> list[Vertex]:
    sort_key = (source.sort_key + target.sort_key) / 2
    shared_path = tuple(index for index in source.cluster_path if index in target.cluster_path)
    dummies = (
        Vertex(layer, sort_key, cluster_path=shared_path)
        for layer in range(source.layer + 1, target.layer)
    )
    return [source, *dummies, target]


def _order_vertices(node_vertices: list[Vertex], arc_paths: list[list[Vertex]]) -> None:
    """Replace the sort keys with ranks that give few crossings."""
    blocks = [[vertex] for vertex in node_vertices]
    blocks += [path[1:-1] for path in arc_paths if len(path) > 2]
    block_by_vertex = {vertex: index for index, block in enumerate(blocks) for vertex in block}
    segments = [
        Segment(upper.layer, block_by_vertex[upper], block_by_vertex[lower])
        for path in arc_paths
        for upper, lower in pairwise(path)
    ]
    cluster_paths = [block[0].cluster_path for block in blocks]
    ranks = reduce_crossings(
        segments,
        [block[0].sort_key for block in blocks],
        partial(_rank_by_cluster, cluster_paths) if any(cluster_paths) else None,
    )
    for vertex, block_index in block_by_vertex.items():
        vertex.sort_key = ranks[block_index]


def _rank_by_cluster(cluster_paths: Sequence[ClusterPath], sort_keys: np.ndarray) -> np.ndarray:
    """Return ranks near the order of `sort_keys` in which each cluster is consecutive."""
    keys = sort_keys.tolist()
    keys_by_cluster = defaultdict(list)
    for path, key in zip(cluster_paths, keys, strict=True):
        for cluster in path:
            keys_by_cluster[cluster].append(key)
    mean_keys = {cluster: sum(values) / len(values) for cluster, values in keys_by_cluster.items()}
    nested_keys = [
        [*((mean_keys[cluster], cluster) for cluster in path), (key, -1)]
        for path, key in zip(cluster_paths, keys, strict=True)
    ]
    return np.argsort(sorted(range(len(keys)), key=nested_keys.__getitem__))
