"""Enumerate the paths between X and Y, and classify their interior nodes.

A chain (head-to-tail) or fork (tail-to-tail) node blocks a path if it is observed. A collider
(head-to-head) blocks it if neither the collider nor any descendant has evidence.
"""

from collections.abc import Collection, Iterator, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.shortest_simple_paths import iter_shortest_simple_paths
from bngui.model.dag import Arc, find_reachable_nodes

type ConnectionType = Literal["head-to-tail", "tail-to-tail", "head-to-head"]
_CONNECTION_BY_ARROWHEAD_COUNT: tuple[ConnectionType, ...] = (
    "tail-to-tail",
    "head-to-tail",
    "head-to-head",
)


class PathNodeStatus(NamedTuple):
    """How two arcs of a path meet at an interior node, and whether that node blocks the path."""

    node_id: int
    connection_type: ConnectionType
    is_blocking: bool

    @property
    def is_blocker_or_collider(self) -> bool:
        """Whether the node blocks the path or is a collider."""
        return self.is_blocking or self.connection_type == "head-to-head"


@dataclass(frozen=True)
class ClassifiedPath:
    """A simple path in the skeleton, with the status of each interior node."""

    node_ids: tuple[int, ...]
    arcs: tuple[Arc, ...]
    node_statuses: tuple[PathNodeStatus, ...]

    @property
    def is_open(self) -> bool:
        return not any(status.is_blocking for status in self.node_statuses)


def iter_paths(
    graph: ConditionedGraph, x: Collection[int], y: Set[int]
) -> Iterator[ClassifiedPath]:
    """Yield the open paths between `x` and `y`, then the blocked ones, each shortest first.

    Paths through another member of `x` or `y` are redundant and are omitted.
    """
    parents = graph.dag.parents
    children = graph.dag.children
    source_ids = set(x)
    # Each node is two search vertices, 2 * id and 2 * id + 1, one per direction of arrival.
    start_vertices = [2 * node_id for node_id in sorted(x)]
    ancestral_set = graph.evidence_ancestors | find_reachable_nodes(
        parents, [*x, *y]
    )  # contains every open path

    def list_open_successors(vertex: int) -> list[int]:
        node_id, is_from_parent = divmod(vertex, 2)
        parent_ids = () if _is_blocking(graph, node_id, is_from_parent + 1) else parents[node_id]
        child_ids = () if _is_blocking(graph, node_id, is_from_parent) else children[node_id]
        return [2 * parent_id for parent_id in parent_ids if parent_id not in source_ids] + [
            2 * child_id + 1
            for child_id in child_ids
            if child_id in ancestral_set and child_id not in source_ids
        ]

    def list_all_successors(vertex: int) -> list[int]:
        node_id = vertex >> 1
        return [
            2 * neighbor_id
            for neighbor_id in (*parents[node_id], *children[node_id])
            if neighbor_id not in source_ids
        ]

    for node_ids in iter_shortest_simple_paths(start_vertices, list_open_successors, y):
        yield _classify_path(graph, node_ids)
    for node_ids in iter_shortest_simple_paths(start_vertices, list_all_successors, y):
        if not (path := _classify_path(graph, node_ids)).is_open:
            yield path


def _is_blocking(graph: ConditionedGraph, node_id: int, arrowhead_count: int) -> bool:
    return (
        node_id not in graph.evidence_ancestors
        if arrowhead_count == 2
        else node_id in graph.observed
    )


def _classify_path(graph: ConditionedGraph, node_ids: tuple[int, ...]) -> ClassifiedPath:
    parents = graph.dag.parents
    arcs = tuple(
        (node_id, next_id) if node_id in parents[next_id] else (next_id, node_id)
        for node_id, next_id in pairwise(node_ids)
    )
    statuses = []
    for node_id, (previous_arc, next_arc) in zip(node_ids[1:-1], pairwise(arcs), strict=True):
        arrowhead_count = (previous_arc[1] == node_id) + (next_arc[1] == node_id)
        statuses.append(
            PathNodeStatus(
                node_id,
                _CONNECTION_BY_ARROWHEAD_COUNT[arrowhead_count],
                _is_blocking(graph, node_id, arrowhead_count),
            )
        )
    return ClassifiedPath(node_ids, arcs, tuple(statuses))
