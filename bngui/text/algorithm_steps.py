"""Describe Bayes-ball and the moralization test of d-separation step by step."""

from collections.abc import Collection, Set
from itertools import combinations, pairwise
from typing import NamedTuple

from bngui.formatting import format_count, format_list
from bngui.graph.bayes_ball import Visit, get_traversed_arc, run_bayes_ball
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.moralization import build_ancestral_moral_graph
from bngui.model.dag import Arc, find_shortest_paths
from bngui.text.d_separation import NodeNameGetter


class BayesBallStep(NamedTuple):
    """One step of Bayes-ball: the visited node, the action there, and the arcs traversed."""

    sentence: str
    node_id: int | None = None
    action: str = ""
    arcs: tuple[Arc, ...] = ()


class MoralizationStep(NamedTuple):
    """One step of the moralization test, with the graph that it leaves."""

    sentence: str
    node_ids: frozenset[int]
    moral_edges: tuple[Arc, ...] = ()
    is_undirected: bool = False
    path_edges: tuple[Arc, ...] = ()


def describe_bayes_ball(
    graph: ConditionedGraph, x: Collection[int], y: Set[int], get_name: NodeNameGetter
) -> list[BayesBallStep]:
    """Return a step for each visit that `run_bayes_ball` makes from `x` toward `y`."""
    predecessors, queue, target_visit = run_bayes_ball(graph, x, y)
    successors: dict[Visit, list[Visit]] = {}
    for visit in [*queue, *([target_visit] if target_visit else [])]:
        if predecessor := predecessors[visit[1]][visit[0]]:
            successors.setdefault(predecessor, []).append(visit)
    last_visit = predecessors[target_visit[1]][target_visit[0]] if target_visit else None
    marked_names = format_list(map(get_name, sorted(graph.evidence_ancestors)), 5)
    introduction = (
        f"Mark what is observed, and all its ancestors: {marked_names}."
        if marked_names
        else "Nothing is observed, so nothing is marked."
    )
    steps = [
        BayesBallStep(
            f"{introduction} Only at a marked node can the search turn from falling to rising."
        )
    ]
    for visit in queue[: queue.index(last_visit) + 1] if last_visit else queue:
        next_visits = successors.get(visit, [])
        action, sentence = _describe_visit(
            graph, visit, predecessors[visit[1]][visit[0]], next_visits, get_name
        )
        steps.append(
            BayesBallStep(
                sentence,
                visit[0],
                action,
                tuple(get_traversed_arc(next_visit, visit) for next_visit in next_visits),
            )
        )
    if target_visit:
        return [
            *steps,
            BayesBallStep(
                f"It has reached {get_name(target_visit[0])}, in Y: not d-separated.",
                target_visit[0],
                "reached",
            ),
        ]
    conclusion = "It never reached Y: d-separated." if y else "It has reached all that X can reach."
    return [*steps, BayesBallStep(f"There is nowhere left to go. {conclusion}")]


def _describe_visit(
    graph: ConditionedGraph,
    visit: Visit,
    predecessor: Visit | None,
    next_visits: list[Visit],
    get_name: NodeNameGetter,
) -> tuple[str, str]:
    """Return the action at `visit`, and a sentence that describes it."""
    node_id, is_from_child = visit
    if predecessor is None:
        action = "starts"
        sentence = f"Start at {get_name(node_id)}, in X"
    else:
        if node_id in graph.observed:
            action = "stops" if is_from_child else "bounces"
            status = "observed"
        elif is_from_child or node_id not in graph.evidence_ancestors:
            action = "passes"
            status = "not observed" if is_from_child else "not marked"
        else:
            action = "passes and bounces"
            status = "marked but not observed"
        verb = "rises" if is_from_child else "falls"
        sentence = (
            f"It {verb} from {get_name(predecessor[0])} to {get_name(node_id)}, which is {status}"
        )
    if action == "stops":
        return action, f"{sentence}, so it stops."
    parent_names = format_list(
        (get_name(next_id) for next_id, is_upward in next_visits if is_upward), 4
    )
    child_names = format_list(
        (get_name(next_id) for next_id, is_upward in next_visits if not is_upward), 4
    )
    clauses = []
    if parent_names:
        clauses.append(f"up to {parent_names}")
    if child_names:
        clauses.append(f"down to {child_names}")
    if not clauses:
        return "ends", f"{sentence}, but nothing new that matters lies that way."
    verb = "bounces" if parent_names and not is_from_child else "goes"
    return action, f"{sentence}: it {verb} {' and '.join(clauses)}."


def describe_moralization(
    graph: ConditionedGraph, x: Collection[int], y: Set[int], get_name: NodeNameGetter
) -> list[MoralizationStep]:
    """Return the four steps that test `x` and `y` for separation in the ancestral moral graph."""
    moral_graph = build_ancestral_moral_graph(graph, [*x, *y])
    parents = graph.dag.parents
    ancestral_ids = frozenset(moral_graph)
    dropped_ids = sorted(parents.keys() - moral_graph.keys())
    co_parent_pairs = {
        (a, b) for child_id in moral_graph for a, b in combinations(sorted(parents[child_id]), 2)
    }
    moral_edges = tuple(
        sorted((a, b) for a, b in co_parent_pairs if a not in parents[b] and b not in parents[a])
    )
    unobserved_ids = ancestral_ids - graph.observed
    # Node -1 is a source that is adjacent to all of `x`.
    adjacency = {-1: list(x)} | {
        node_id: sorted(moral_graph[node_id] & unobserved_ids) for node_id in unobserved_ids
    }
    path = next(iter(find_shortest_paths(adjacency, -1, y).values()), ())[1:]
    edge_names = format_list((f"{get_name(a)}–{get_name(b)}" for a, b in moral_edges), 4)
    remaining_edges = tuple(edge for edge in moral_edges if unobserved_ids.issuperset(edge))
    observed_names = format_list(map(get_name, sorted(graph.observed)), 5)
    conclusion = (
        f"X and Y are still joined, by {format_count(len(path) - 1, 'link')}: not d-separated."
        if path
        else "Nothing joins X and Y any more: d-separated."
    )
    return [
        MoralizationStep(
            "Keep only X, Y, what is observed, and their ancestors. "
            + (
                f"That drops {format_list(map(get_name, dropped_ids), 5)}."
                if dropped_ids
                else "Here that is every node."
            ),
            ancestral_ids,
        ),
        MoralizationStep(
            "Moralise: join parents that share a child, and forget the directions. "
            + (f"That marries {edge_names}." if edge_names else "Here none are unmarried."),
            ancestral_ids,
            moral_edges,
            is_undirected=True,
        ),
        MoralizationStep(
            f"Remove the observed nodes: {observed_names or 'here there are none'}.",
            unobserved_ids,
            remaining_edges,
            is_undirected=True,
        ),
        MoralizationStep(
            conclusion,
            unobserved_ids,
            remaining_edges,
            is_undirected=True,
            path_edges=tuple(pairwise(path)),
        ),
    ]
