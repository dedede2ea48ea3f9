"""Layer assignment, the first phase of the Sugiyama method."""

from typing import NamedTuple

from bngui.model.dag import Dag

# fast-sugiyama cannot be interrupted, and takes seconds on graphs above these limits.
_MAX_SUGIYAMA_NODES = 1500
_MAX_TOTAL_ARC_SPAN = 12_000
_MAX_TRANSPOSED_ARCS = 40

type Layering = dict[int, int]  # the layer of each node id, counted from 0


class LayerAssignment(NamedTuple):
    """The layer of each node, and a first order of the nodes within the layers."""

    layering: Layering
    sort_key_by_node: dict[int, float]  # increases along a layer; comparable between layers


def assign_layers(dag: Dag) -> LayerAssignment:
    """Return layers that minimize the total arc span, or approximately so for a large `dag`."""
    depth_by_node: Layering = {}
    for node_id in dag.topological_order:
        depth_by_node[node_id] = max(
            [depth_by_node[parent_id] + 1 for parent_id in dag.parents[node_id]], default=0
        )
    if (
        not 2 < len(depth_by_node) <= _MAX_SUGIYAMA_NODES
        or not 0 < compute_total_span(dag, depth_by_node) <= _MAX_TOTAL_ARC_SPAN
    ):
        return _assign_layers_by_depth(dag, depth_by_node)
    return _assign_layers_by_sugiyama(dag)


def compute_total_span(dag: Dag, layering: Layering) -> int:
    """Return the sum over the arcs of the difference between the layers of their ends."""
    return sum(layering[child_id] - layering[parent_id] for parent_id, child_id in dag.arcs)


def _assign_layers_by_sugiyama(dag: Dag) -> LayerAssignment:
    from fast_sugiyama import from_edges

    connected_ids = sorted({node_id for arc in dag.arcs for node_id in arc})
    index_by_node = {node_id: index for index, node_id in enumerate(connected_ids)}
    components = from_edges(
        [
            (index_by_node[parent_id], index_by_node[child_id])
            for child_id in dag.topological_order
            for parent_id in dag.parents[child_id]
        ],
        vertex_spacing=10,
        dummy_vertices=True,
        transpose=len(dag.arcs) <= _MAX_TRANSPOSED_ARCS,
        check_layout=False,
    )
    layering = dict.fromkeys(dag.parents, 0)
    sort_keys = {node_id: float(index) for index, node_id in enumerate(dag.parents)}
    for positions, *_ in components:
        ys = sorted({y for _, (_, y) in positions}, reverse=True)
        layer_by_y = {y: layer for layer, y in enumerate(ys)}
        for vertex, (x, y) in positions:
            if (index := int(vertex)) < len(connected_ids):
                layering[connected_ids[index]] = layer_by_y[y]
                sort_keys[connected_ids[index]] = float(x)
    return LayerAssignment(layering, sort_keys)


def _assign_layers_by_depth(dag: Dag, depth_by_node: Layering) -> LayerAssignment:
    """Use longest-path layering and the barycenter of each node's parents, in linear time."""
    sort_keys: dict[int, float] = {}
    for node_id in dag.topological_order:
        if parent_ids := dag.parents[node_id]:
            sort_keys[node_id] = sum(map(sort_keys.__getitem__, parent_ids)) / len(parent_ids)
        else:
            sort_keys[node_id] = len(sort_keys)
            child_depths = (depth_by_node[child_id] for child_id in dag.children[node_id])
            depth_by_node[node_id] = min(child_depths, default=1) - 1
    return LayerAssignment(depth_by_node, sort_keys)
