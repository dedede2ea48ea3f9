"""Common misconceptions about d-separation, most of them modeled as wrong blocking rules."""

from collections.abc import Callable
from enum import Enum

from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.d_separation import DSeparationResult, is_query_d_separated
from bngui.graph.paths import ClassifiedPath, PathNodeStatus
from bngui.model.dag import Dag
from bngui.model.query import Query


class Misconception(Enum):
    """A wrong belief, its correction, and the lowest level at which questions target it.

    The more specific members come first, because one wrong response can match several.
    """

    OBSERVATION_IS_INTERVENTION = (
        "Observing is intervening",
        "Setting a node cuts the arrows into it; observing it cuts nothing.",
        3,
    )
    D_CONNECTED_IMPLIES_DEPENDENT = (
        "Not d-separated means dependent",
        "An open path only allows dependence. The tables decide whether there is any.",
        2,
    )
    BLANKET_IS_NEIGHBORS = (
        "The blanket is the neighbours",
        "It also holds the other parents of the node's children.",
        1,
    )
    OBSERVATION_ALWAYS_BLOCKS = (
        "Observing always blocks",
        "Observing a head-to-head node opens it.",
        1,
    )
    ONLY_COLLIDER_OPENS = (
        "Only the head-to-head node itself opens it",
        "Observing any of its descendants opens it too.",
        2,
    )
    ANY_RELATIVE_OPENS = (
        "Any relative of a head-to-head node opens it",
        "Only the node itself and its descendants open it.",
        2,
    )
    ONE_BLOCKED_PATH_SUFFICES = ("One blocked path is enough", "Every path has to be blocked.", 1)
    DESCENDANT_BLOCKS = (
        "An observed descendant blocks a chain",
        "A head-to-tail or tail-to-tail node blocks only if it is observed itself.",
        2,
    )
    PATHS_ARE_DIRECTED = ("Paths follow the arrows", "A path may go along an arrow either way.", 1)
    COLLIDER_IS_NODE_PROPERTY = (
        "Head-to-head is a property of the node",
        "A node is head-to-head only on a path whose two arrows both point into it.",
        3,
    )
    ONE_OPEN_NODE_SUFFICES = (
        "One open node opens the path",
        "A single blocking node closes a whole path.",
        1,
    )

    def __init__(self, belief: str, correction: str, min_level: int) -> None:
        self.belief = belief
        self.correction = correction
        self.min_level = min_level


def find_misleading_misconceptions(dag: Dag, result: DSeparationResult) -> list[Misconception]:
    """Return the misconceptions whose rule contradicts `result`, which must list all its paths."""
    graph = result.graph
    query = result.query
    misconceptions = []
    if (
        query.intervened
        and is_query_d_separated(dag, Query(query.x, query.y, query.observed))
        != result.is_separated
    ):
        misconceptions.append(Misconception.OBSERVATION_IS_INTERVENTION)
    if not (result.has_all_paths and result.paths):
        return misconceptions
    for misconception in Misconception:
        if misconception is Misconception.ONE_BLOCKED_PATH_SUFFICES:
            # Students tend to check only the shortest paths.
            min_length = min(len(path.node_ids) for path in result.paths)
            is_separated = any(
                len(path.node_ids) == min_length and not path.is_open for path in result.paths
            )
        elif misconception is Misconception.ONE_OPEN_NODE_SUFFICES:
            is_separated = all(map(_is_blocked_at_every_node, result.paths))
        elif blocking_rule := _BLOCKING_RULES.get(misconception):
            is_separated = all(
                any(blocking_rule(graph, status) for status in path.node_statuses)
                for path in result.paths
            )
        else:
            continue
        if is_separated != result.is_separated:
            misconceptions.append(misconception)
    return misconceptions


def _is_blocked_at_every_node(path: ClassifiedPath) -> bool:
    return bool(path.node_statuses) and all(status.is_blocking for status in path.node_statuses)


def _is_collider(status: PathNodeStatus) -> bool:
    return status.connection_type == "head-to-head"


def _is_blocked_if_collider_is_node_property(
    graph: ConditionedGraph, status: PathNodeStatus
) -> bool:
    if len(graph.dag.parents[status.node_id]) > 1:
        return status.node_id not in graph.evidence_ancestors
    return status.is_blocking


def _is_blocked_if_ancestors_open(graph: ConditionedGraph, status: PathNodeStatus) -> bool:
    is_opened = _is_collider(status) and not graph.observed.isdisjoint(
        graph.dag.find_ancestors(status.node_id)
    )
    return status.is_blocking and not is_opened


def _is_blocked_if_observation_always_blocks(
    graph: ConditionedGraph, status: PathNodeStatus
) -> bool:
    return status.is_blocking or status.node_id in graph.observed


def _is_blocked_if_only_collider_opens(graph: ConditionedGraph, status: PathNodeStatus) -> bool:
    return status.node_id not in graph.observed if _is_collider(status) else status.is_blocking


def _is_blocked_if_descendants_block(graph: ConditionedGraph, status: PathNodeStatus) -> bool:
    return (
        status.is_blocking if _is_collider(status) else status.node_id in graph.evidence_ancestors
    )


def _is_blocked_if_paths_are_directed(_graph: ConditionedGraph, status: PathNodeStatus) -> bool:
    return status.is_blocking or status.connection_type != "head-to-tail"


# Each rule returns whether an inner node blocks its path according to the misconception.
_BLOCKING_RULES: dict[Misconception, Callable[[ConditionedGraph, PathNodeStatus], bool]] = {
    Misconception.OBSERVATION_ALWAYS_BLOCKS: _is_blocked_if_observation_always_blocks,
    Misconception.ONLY_COLLIDER_OPENS: _is_blocked_if_only_collider_opens,
    Misconception.ANY_RELATIVE_OPENS: _is_blocked_if_ancestors_open,
    Misconception.DESCENDANT_BLOCKS: _is_blocked_if_descendants_block,
    Misconception.PATHS_ARE_DIRECTED: _is_blocked_if_paths_are_directed,
    Misconception.COLLIDER_IS_NODE_PROPERTY: _is_blocked_if_collider_is_node_property,
}
