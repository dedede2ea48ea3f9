"""The directed acyclic graph of a network, and breadth-first searches."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

type Arc = tuple[int, int]
type AdjacencyMap = Mapping[int, Collection[int]]


@dataclass(frozen=True)
class Dag:
    """A directed graph, stored as the ordered parent ids of each node id."""

    parents: Mapping[int, tuple[int, ...]]

    @cached_property
    def children(self) -> Mapping[int, Sequence[int]]:
        children: dict[int, list[int]] = {node_id: [] for node_id in self.parents}
        for child_id, parent_ids in self.parents.items():
            for parent_id in parent_ids:
                children[parent_id].append(child_id)
        return children

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple(
            (parent_id, child_id)
            for child_id, parent_ids in self.parents.items()
            for parent_id in parent_ids
        )

    @cached_property
    def topological_order(self) -> tuple[int, ...]:
        """The node ids by Kahn's algorithm. Nodes on a cycle and their descendants are omitted."""
        in_degrees = {node_id: len(parent_ids) for node_id, parent_ids in self.parents.items()}
        order = [node_id for node_id, in_degree in in_degrees.items() if not in_degree]
        children = self.children
        for node_id in order:
            for child_id in children[node_id]:
                in_degrees[child_id] -= 1
                if not in_degrees[child_id]:
                    order.append(child_id)
        return tuple(order)

    def find_ancestors(self, node_id: int) -> set[int]:
        """Return the ids of the proper ancestors of `node_id`."""
        return find_reachable_nodes(self.parents, self.parents[node_id])

    def find_descendants(self, node_id: int) -> set[int]:
        """Return the ids of the proper descendants of `node_id`."""
        return find_reachable_nodes(self.children, self.children[node_id])

    def list_incident_arcs(self, node_id: int) -> list[Arc]:
        """Return the arcs into `node_id`, followed by the arcs out of it."""
        return [(parent_id, node_id) for parent_id in self.parents[node_id]] + [
            (node_id, child_id) for child_id in self.children[node_id]
        ]

    def find_cycle_with_arc(self, parent_id: int, child_id: int) -> tuple[int, ...]:
        """Return the shortest cycle that a new arc would close, from `child_id` to `parent_id`.

        The result is empty if the arc would close no cycle.
        """
        return find_shortest_paths(self.children, child_id, [parent_id]).get(parent_id, ())


def find_reachable_nodes(adjacency: AdjacencyMap, source_ids: Iterable[int]) -> set[int]:
    """Return `source_ids` and every node reachable from them, by breadth-first search."""
    visited_ids = set(source_ids)
    queue = list(visited_ids)
    for node_id in queue:
        for neighbor_id in adjacency[node_id]:
            if neighbor_id not in visited_ids:
                visited_ids.add(neighbor_id)
                queue.append(neighbor_id)
    return visited_ids


def find_shortest_paths(
    adjacency: AdjacencyMap, source_id: int, target_ids: Collection[int], max_paths: int = 1
) -> dict[int, tuple[int, ...]]:
    """Return a shortest path from `source_id` to each of the nearest `max_paths` targets."""
    predecessors = {source_id: source_id}
    queue = [source_id]
    path_by_target: dict[int, tuple[int, ...]] = {}
    for node_id in queue:
        if node_id in target_ids:
            reversed_path = [node_id]
            while reversed_path[-1] != source_id:
                reversed_path.append(predecessors[reversed_path[-1]])
            path_by_target[node_id] = tuple(reversed(reversed_path))
            if len(path_by_target) == max_paths:
                break
        for neighbor_id in adjacency[node_id]:
            if neighbor_id not in predecessors:
                predecessors[neighbor_id] = node_id
                queue.append(neighbor_id)
    return path_by_target
