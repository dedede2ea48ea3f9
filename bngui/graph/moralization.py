"""The ancestral moral graph, in which d-separation is undirected separation."""

from collections.abc import Collection, Iterable, Set

from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.model.dag import find_reachable_nodes

type UndirectedGraph = dict[int, set[int]]


def build_ancestral_moral_graph(
    graph: ConditionedGraph, node_ids: Iterable[int]
) -> UndirectedGraph:
    """Return the moral graph of `node_ids`, the evidence nodes and all their ancestors."""
    parents = graph.dag.parents
    moral_graph: UndirectedGraph = {
        node_id: set()
        for node_id in sorted(graph.evidence_ancestors | find_reachable_nodes(parents, node_ids))
    }
    for child_id in moral_graph:
        family = (child_id, *parents[child_id])
        for member_id in family:
            moral_graph[member_id].update(family)
    for node_id, neighbor_ids in moral_graph.items():
        neighbor_ids.discard(node_id)
    return moral_graph


def find_connected_component(
    graph: UndirectedGraph, source_ids: Collection[int], excluded_ids: Set[int]
) -> set[int]:
    """Return `source_ids` and the nodes reachable from them without entering `excluded_ids`."""
    visited_ids = set(source_ids)
    frontier = set(source_ids)
    while frontier:
        frontier = get_node_boundary(graph, frontier) - visited_ids - excluded_ids
        visited_ids |= frontier
    return visited_ids


def get_node_boundary(graph: UndirectedGraph, node_ids: Set[int]) -> set[int]:
    """Return the neighbors of `node_ids` that are not in `node_ids`."""
    return set[int]().union(*map(graph.__getitem__, node_ids)) - node_ids
