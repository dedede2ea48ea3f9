"""Bayes-ball, the linear-time reachability algorithm that decides d-separation.

It is a breadth-first search from X over (node, direction) pairs. A visit from a child continues to
the parents and children unless the node is observed. A visit from a parent continues to the
children unless the node is observed, and to the parents if the node is in `evidence_ancestors`.
"""

from collections.abc import Collection, Set
from typing import NamedTuple

from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.model.dag import Arc, Dag, find_reachable_nodes

type Visit = tuple[int, bool]  # (node_id, is_from_child)
type PredecessorMap = dict[int, Visit | None]  # node id to the preceding visit
# The predecessor maps, indexed by `is_from_child`; the visits in order; the visit that reached Y.
type BayesBallResult = tuple[tuple[PredecessorMap, PredecessorMap], list[Visit], Visit | None]

_NO_NODES: frozenset[int] = frozenset()


class DConnectedSet(NamedTuple):
    """The nodes that are d-connected to X, with the arcs of an active trail to each."""

    node_ids: frozenset[int]  # unobserved, outside X, and not d-separated from X
    arcs: frozenset[Arc]  # the arcs of one active trail to each node


def run_bayes_ball(
    graph: ConditionedGraph, x: Collection[int], y: Set[int] = _NO_NODES
) -> BayesBallResult:
    """Search from `x` until a node of `y` is reached, or to exhaustion if none is."""
    parents = graph.dag.parents
    children = graph.dag.children
    observed = graph.observed
    evidence_ancestors = graph.evidence_ancestors
    # A visit to a child outside `y_ancestors` and `evidence_ancestors` cannot lead to `y`.
    y_ancestors = find_reachable_nodes(parents, y) if y else parents
    visited_from_child: PredecessorMap = dict.fromkeys(x)
    visited_from_parent: PredecessorMap = {}
    queue = [(node_id, True) for node_id in x]
    for visit in queue:
        node_id, is_from_child = visit
        is_unobserved = node_id not in observed
        if is_unobserved if is_from_child else node_id in evidence_ancestors:
            for parent_id in parents[node_id]:
                if parent_id not in visited_from_child:
                    visited_from_child[parent_id] = visit
                    if parent_id in y:
                        return (visited_from_parent, visited_from_child), queue, (parent_id, True)
                    queue.append((parent_id, True))
        if is_unobserved:
            for child_id in children[node_id]:
                if (
                    child_id in y_ancestors or child_id in evidence_ancestors
                ) and child_id not in visited_from_parent:
                    visited_from_parent[child_id] = visit
                    if child_id in y:
                        return (visited_from_parent, visited_from_child), queue, (child_id, False)
                    queue.append((child_id, False))
    return (visited_from_parent, visited_from_child), queue, None


def is_d_separated(graph: ConditionedGraph, x: Collection[int], y: Set[int]) -> bool:
    """Return whether `x` and `y` are d-separated given the evidence of `graph`."""
    return run_bayes_ball(graph, x, y)[2] is None


def get_traversed_arc(visit: Visit, predecessor: Visit) -> Arc:
    """Return the (parent, child) arc along which the search went from `predecessor` to `visit`."""
    return (visit[0], predecessor[0]) if visit[1] else (predecessor[0], visit[0])


def find_d_connected_nodes(graph: ConditionedGraph, x: Collection[int]) -> DConnectedSet:
    """Return the unobserved nodes that are d-connected to `x`."""
    predecessors, queue, _ = run_bayes_ball(graph, x)
    node_ids = frozenset({node_id for node_id, _ in queue} - graph.observed - set(x))
    arcs: set[Arc] = set()
    traced_visits: set[Visit] = set()
    for end_id in node_ids:
        visit = (end_id, end_id in predecessors[True])
        while visit not in traced_visits and (predecessor := predecessors[visit[1]][visit[0]]):
            traced_visits.add(visit)
            arcs.add(get_traversed_arc(visit, predecessor))
            visit = predecessor
    return DConnectedSet(node_ids, frozenset(arcs))


def find_markov_boundary(dag: Dag, node_id: int, candidate_ids: Set[int]) -> set[int]:
    """Return the minimal subset of `candidate_ids` that d-separates `node_id` from the others."""
    return {
        visited_id
        for visited_id, _ in run_bayes_ball(ConditionedGraph(dag, candidate_ids), [node_id])[1]
    } & candidate_ids


def find_nodes_requiring_cpds(
    graph: ConditionedGraph, cpd_node_ids: Collection[int]
) -> dict[int, int]:
    """Map each unobserved node whose posterior requires a CPD of `cpd_node_ids` to one such id.

    This is Shachter's test for requisite CPDs: each CPD becomes an auxiliary parent `~node_id` of
    its node, and is requisite for the nodes that are d-connected to that parent.
    """
    parents = dict(graph.dag.parents)
    for node_id in cpd_node_ids:
        parents[node_id] = (*parents[node_id], ~node_id)
        parents[~node_id] = ()
    extended_graph = ConditionedGraph(
        Dag(parents), graph.observed, virtual_evidence_nodes=graph.virtual_evidence_nodes
    )
    predecessors, queue, _ = run_bayes_ball(extended_graph, [~node_id for node_id in cpd_node_ids])
    cpd_id_by_visit: dict[Visit, int] = {}
    for node_id, is_from_child in queue:
        predecessor = predecessors[is_from_child][node_id]
        cpd_id_by_visit[node_id, is_from_child] = (
            cpd_id_by_visit[predecessor] if predecessor else ~node_id
        )
    cpd_id_by_node = {node_id: cpd_id for (node_id, _), cpd_id in reversed(cpd_id_by_visit.items())}
    return {
        node_id: cpd_id
        for node_id, cpd_id in cpd_id_by_node.items()
        if node_id >= 0 and node_id not in graph.observed
    }
