"""Find sets of nodes that d-separate X and Y.

A minimal d-separator is a minimal separator in the ancestral moral graph of X and Y. The nodes that
`graph` already observes, such as interventions, stay observed and are not listed.
"""

import heapq
import itertools
from collections.abc import Iterator, Set

from bngui.graph.bayes_ball import find_d_connected_nodes, is_d_separated
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.moralization import (
    UndirectedGraph,
    build_ancestral_moral_graph,
    find_connected_component,
    get_node_boundary,
)
from bngui.model.dag import find_shortest_paths


def iter_minimal_separators(
    graph: ConditionedGraph, x: Set[int], y: Set[int], latent_ids: Set[int]
) -> Iterator[frozenset[int]]:
    """Yield each minimal d-separator without `latent_ids` once, by Takata's algorithm.

    The delay is polynomial, and smaller separators tend to come first. Each branch moves one member
    of a separator to the component of `x` and takes the closest separator beyond it; the members of
    earlier branches are excluded from that component.
    """
    moral_graph = _build_unobserved_moral_graph(graph, x, y)
    tie_breaker = itertools.count()
    observable_ids = moral_graph.keys() - latent_ids
    heap: list[tuple[int, int, frozenset[int], set[int], set[int]]] = []

    def push_closest_separator(x_side: Set[int], excluded_ids: set[int]) -> None:
        # A latent neighbor cannot be in a separator, so it joins `x_side`.
        x_side = find_connected_component(moral_graph, x_side, observable_ids | y)
        if y.isdisjoint(neighbor_ids := get_node_boundary(moral_graph, x_side)):
            separator = get_node_boundary(
                moral_graph, find_connected_component(moral_graph, y, neighbor_ids)
            )
            if excluded_ids.isdisjoint(
                x_side := find_connected_component(moral_graph, x, separator)
            ):
                heapq.heappush(
                    heap,
                    (len(separator), next(tie_breaker), frozenset(separator), x_side, excluded_ids),
                )

    push_closest_separator(x, set())
    while heap:
        _, _, separator, x_side, excluded_ids = heapq.heappop(heap)
        yield separator
        for member_id in sorted(separator - excluded_ids):
            push_closest_separator(x_side | {member_id}, excluded_ids)
            excluded_ids = excluded_ids | {member_id}


def find_minimum_separator(
    graph: ConditionedGraph, x: Set[int], y: Set[int], latent_ids: Set[int]
) -> frozenset[int] | None:
    """Return a smallest d-separator without `latent_ids`, or None, as a minimum vertex cut."""
    import networkx as nx

    moral_graph = _build_unobserved_moral_graph(graph, x, y)
    # Node n is split into the edge (2n, 2n + 1). The source is -1 and the sink is -2. An edge
    # without a `capacity` has infinite capacity.
    flow_network: nx.DiGraph[int] = nx.DiGraph()
    flow_network.add_edges_from(
        (2 * node_id + 1, 2 * neighbor_id)
        for node_id in moral_graph
        for neighbor_id in moral_graph[node_id]
    )
    for node_id in moral_graph:
        if node_id in x or node_id in y or node_id in latent_ids:
            flow_network.add_edge(2 * node_id, 2 * node_id + 1)
        else:
            flow_network.add_edge(2 * node_id, 2 * node_id + 1, capacity=1)
    flow_network.add_edges_from(
        [*((-1, 2 * node_id) for node_id in x), *((2 * node_id + 1, -2) for node_id in y)]
    )
    try:
        _, (source_side, sink_side) = nx.minimum_cut(
            flow_network, -1, -2, flow_func=nx.flow.edmonds_karp
        )
    except nx.NetworkXUnbounded:
        return None
    return frozenset(
        node_id
        for node_id in moral_graph
        if 2 * node_id in source_side and 2 * node_id + 1 in sink_side
    )


def find_separation_changing_nodes(graph: ConditionedGraph, x: Set[int], y: Set[int]) -> set[int]:
    """Return the nodes whose additional observation changes whether `x` and `y` are d-separated."""
    if is_d_separated(graph, x, y):
        # By weak transitivity, these are the nodes that are d-connected to both `x` and `y`.
        return set(
            find_d_connected_nodes(graph, x).node_ids & find_d_connected_nodes(graph, y).node_ids
        )
    # Otherwise they are the cut vertices between `x` and `y` in the moral graph: the nodes of
    # one path that no detour bypasses. Node -1 is a source that is adjacent to all of `x`.
    moral_graph = _build_unobserved_moral_graph(graph, x, y) | {-1: set(x)}
    (path,) = find_shortest_paths(moral_graph, -1, y).values()
    position = {node_id: index for index, node_id in enumerate(path)} | dict.fromkeys(y, len(path))
    visited_ids = set(position)
    max_reached_index = 0
    cut_vertices = set()
    for index, node_id in enumerate(path[:-1]):
        if max_reached_index == index and index > 1:
            cut_vertices.add(node_id)
        detour = [node_id]
        for detour_id in detour:
            max_reached_index = max(
                [
                    max_reached_index,
                    *(position.get(neighbor_id, 0) for neighbor_id in moral_graph[detour_id]),
                ]
            )
            unvisited_ids = moral_graph[detour_id] - visited_ids
            detour += unvisited_ids
            visited_ids |= unvisited_ids
    return cut_vertices


def _build_unobserved_moral_graph(
    graph: ConditionedGraph, x: Set[int], y: Set[int]
) -> UndirectedGraph:
    moral_graph = build_ancestral_moral_graph(graph, [*x, *y])
    return {
        node_id: neighbor_ids - graph.observed
        for node_id, neighbor_ids in moral_graph.items()
        if node_id not in graph.observed
    }
