"""Describe d-separation results, for both the window and the command line."""

from collections.abc import Callable, Sequence

from bngui.formatting import format_count, format_list
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.paths import ClassifiedPath, PathNodeStatus
from bngui.model.query import Query
from bngui.text.conditions import (
    ConditionKind,
    format_condition,
    list_query_conditions,
)

type NodeNameGetter = Callable[[int], str]


def list_query_names(
    query: Query, get_names: Callable[[Sequence[int]], list[str]]
) -> tuple[list[str], list[str], list[str]]:
    """Return the names in X, in Y, and in the conditioning set of `query`."""
    ids_by_kind: dict[ConditionKind, list[int]] = {kind: [] for kind in ConditionKind}
    for node_id, kind in list_query_conditions(query):
        ids_by_kind[kind].append(node_id)
    ids_by_kind[ConditionKind.INTERVENTION].sort()
    given = [
        format_condition(kind, name, in_sentence=True)
        for kind, node_ids in ids_by_kind.items()
        for name in get_names(node_ids)
    ]
    return get_names(query.x), get_names(query.y), given


def format_set_pair(x: Sequence[str], y: Sequence[str]) -> str:
    """Return `a and {b, c}` for the name lists `x` and `y`."""
    return " and ".join(
        names[0] if len(names) == 1 else f"{{{format_list(names, 3, conjunction='')}}}"
        for names in (x, y)
    )


def format_given_clause(given: Sequence[str]) -> str:
    """Return ` given a and b`, or "" if `given` is empty."""
    return f" given {format_list(given, 3)}" if given else ""


def describe_d_separation(
    is_separated: bool, x: Sequence[str], y: Sequence[str], given: Sequence[str]
) -> str:
    """Return a sentence that states whether `x` and `y` are d-separated given `given`."""
    if is_separated:
        return (
            f"{format_set_pair(x, y)} are independent{format_given_clause(given)}, whatever "
            f"the tables hold."
        )
    return (
        f"The graph lets {format_set_pair(x, y)} depend on each other{format_given_clause(given)}."
    )


def summarize_paths(listed_paths: Sequence[ClassifiedPath], has_all_paths: bool) -> str:
    """Return the number of `listed_paths` and of open ones as text."""
    open_count = sum(path.is_open for path in listed_paths)
    if has_all_paths:
        return (
            f"{format_count(len(listed_paths), 'path')}, {open_count or 'none'} open"
            if listed_paths
            else "No path"
        )
    prefix = f"The first {len(listed_paths):,} paths" if len(listed_paths) > 1 else "The first path"
    if open_count == len(listed_paths):
        return f"{prefix}, {'all ' if open_count > 1 else ''}open; there are more"
    return f"{prefix}, {open_count or 'none'} open; the rest are blocked"


def format_path(path: ClassifiedPath, get_name: NodeNameGetter, max_arcs: int | None = None) -> str:
    """Return `a → e ← f`, with the middle elided if `path` has more than `max_arcs` arcs."""
    links = list(zip(path.arcs, path.node_ids[1:], strict=True))
    end_length = len(links) if max_arcs is None or len(links) <= max_arcs else max_arcs // 2
    start, end = (
        "".join(
            f" {'→' if arc[1] == node_id else '←'} {get_name(node_id)}" for arc, node_id in part
        )
        for part in (links[:end_length], links[end_length:][-end_length:])
    )
    return get_name(path.node_ids[0]) + start + (f" …{end}" if end else "")


def describe_node_status(
    graph: ConditionedGraph, status: PathNodeStatus, get_name: NodeNameGetter
) -> str:
    """Return the reason why an interior node blocks its path, or does not."""
    if status.node_id in graph.observed:
        return (
            f"{get_name(status.node_id)} is "
            f"{'set' if status.node_id in graph.intervened else 'observed'}"
        )
    if status.connection_type != "head-to-head":
        return f"{get_name(status.node_id)} is not observed"
    if status.is_blocking:
        subject = get_name(status.node_id) if len(get_name(status.node_id)) <= 8 else "it"
        return f"neither {subject} nor a descendant is observed"
    descendant_ids = graph.find_observed_descendants(status.node_id)
    if observed_names := [
        get_name(node_id) for node_id in descendant_ids if node_id in graph.observed
    ]:
        noun, verb = ("descendant", "is") if len(observed_names) == 1 else ("descendants", "are")
        return f"its {noun} {format_list(observed_names, 2)} {verb} observed"
    return f"there is likelihood evidence on {format_list(map(get_name, descendant_ids), 2)}"
