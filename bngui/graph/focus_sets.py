"""The nodes that matter to a selection or to a d-separation query, in order of importance."""

from collections.abc import Iterable, Sequence

from bngui.graph.bayes_ball import run_bayes_ball
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.d_separation import DSeparationResult
from bngui.graph.paths import ClassifiedPath
from bngui.model.dag import Dag

QUERY_NODE_BUDGET = 16


def list_evidence_routes(graph: ConditionedGraph, path: ClassifiedPath) -> list[tuple[int, ...]]:
    """Return a shortest directed path to evidence from each unobserved open collider of `path`."""
    return [
        route
        for status in path.node_statuses
        if status.connection_type == "head-to-head" and status.node_id not in graph.observed
        for route in graph.find_paths_to_evidence(status.node_id).values()
    ]


def list_explanation_nodes(graph: ConditionedGraph, path: ClassifiedPath | None) -> list[int]:
    """Return the nodes of `path` and of its evidence routes. There are none without a path."""
    if path is None:
        return []
    route_ids = (node_id for route in list_evidence_routes(graph, path) for node_id in route)
    return list(dict.fromkeys((*path.node_ids, *route_ids)))


def list_blanket_nodes(dag: Dag, node_ids: Sequence[int]) -> list[int]:
    """Return `node_ids`, then their parents, their children and their co-parents."""
    parent_ids = (parent_id for node_id in node_ids for parent_id in dag.parents[node_id])
    child_ids = dict.fromkeys(
        child_id for node_id in node_ids for child_id in dag.children[node_id]
    )
    co_parent_ids = (parent_id for child_id in child_ids for parent_id in dag.parents[child_id])
    return list(dict.fromkeys((*node_ids, *parent_ids, *child_ids, *co_parent_ids)))


def find_query_nodes(result: DSeparationResult, budget: int = QUERY_NODE_BUDGET) -> set[int]:
    """Return X, Y and the first path, and whatever else explains `result` in `budget` nodes.

    That is the requisite evidence nodes, for at most half of the remaining budget, and then the
    other listed paths. A path is included whole, with its evidence routes, or not at all.
    """
    graph, query = result.graph, result.query
    first_path = result.paths[0] if result.paths else None
    node_ids = {*query.x, *query.y, *list_explanation_nodes(graph, first_path)}
    evidence_ids = [
        node_id
        for node_id in _list_requisite_evidence(graph, (*query.x, *query.y))
        if node_id not in node_ids
    ]
    node_ids.update(evidence_ids[: max(0, budget - len(node_ids)) // 2])
    for path in result.paths[1:]:
        if len(node_ids.union(path.node_ids)) <= budget:
            extended_ids = node_ids.union(list_explanation_nodes(graph, path))
            if len(extended_ids) <= budget:
                node_ids = extended_ids
    return node_ids


def _list_requisite_evidence(graph: ConditionedGraph, source_ids: Iterable[int]) -> list[int]:
    """Return the evidence nodes that Bayes-ball reaches from `source_ids`, nearest first."""
    visited_ids = dict.fromkeys(node_id for node_id, _ in run_bayes_ball(graph, [*source_ids])[1])
    return [
        node_id
        for node_id in visited_ids
        if node_id in graph.observed or node_id in graph.virtual_evidence_nodes
    ]
