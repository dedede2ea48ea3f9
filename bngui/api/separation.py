"""The public d-separation and Markov blanket functions, which identify nodes by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

from bngui.api.name_resolution import NodeNames, resolve_query
from bngui.errors import QueryError
from bngui.graph import paths as graph_paths
from bngui.graph.bayes_ball import is_d_separated
from bngui.graph.markov_blanket import find_markov_blanket
from bngui.graph.paths import ConnectionType, iter_paths
from bngui.model.state import DocumentState
from bngui.text.d_separation import describe_node_status, format_path, summarize_paths


@dataclass(frozen=True)
class PathStep:
    """An inner node of a path. Only a head-to-head node lists observed descendants."""

    node: str
    kind: ConnectionType
    blocks: bool
    observed_descendants: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Path:
    """A path between X and Y, with the status of each inner node."""

    nodes: tuple[str, ...]
    open: bool
    steps: tuple[PathStep, ...]
    text: str


@dataclass(frozen=True)
class Explanation:
    """A d-separation result with its paths. `complete` is false if paths were omitted."""

    separated: bool
    complete: bool
    paths: tuple[Path, ...]
    summary: str


@dataclass(frozen=True)
class MarkovBlanket:
    """The Markov blanket of a node. `shared_children` is keyed by co-parent."""

    parents: frozenset[str]
    children: frozenset[str]
    co_parents: frozenset[str]
    shared_children: Mapping[str, tuple[str, ...]]


def d_separated(
    net: DocumentState,
    x: NodeNames,
    y: NodeNames,
    given: NodeNames = (),
    *,
    do: NodeNames = (),
    likelihood: NodeNames = (),
) -> bool:
    """Return whether `given` blocks every path between `x` and `y`.

    `do` names intervened nodes and `likelihood` those with soft evidence. Only the names are used,
    so dictionaries keyed by name are accepted.
    """
    return is_d_separated(*resolve_query(net.network.ground_network, x, y, given, do, likelihood))


def explain(
    net: DocumentState,
    x: NodeNames,
    y: NodeNames,
    given: NodeNames = (),
    *,
    do: NodeNames = (),
    likelihood: NodeNames = (),
    max_paths: int = 100,
) -> Explanation:
    """Return the d-separation result with up to `max_paths` paths, open first, then by length."""
    if max_paths < 1:
        raise QueryError(f"max_paths must be at least 1, not {max_paths}.")
    network = net.network.ground_network
    graph, x_ids, y_ids = resolve_query(network, x, y, given, do, likelihood)
    listed_paths = list(islice(iter_paths(graph, x_ids, y_ids), max_paths + 1))
    is_complete = len(listed_paths) <= max_paths
    del listed_paths[max_paths:]

    def get_name(node_id: int) -> str:
        return network.nodes[node_id].name

    @cache
    def to_named_step(step: graph_paths.PathNodeStatus) -> PathStep:
        node_id, kind, blocks = step
        descendant_ids = graph.find_observed_descendants(node_id) if kind == "head-to-head" else ()
        return PathStep(
            get_name(node_id),
            kind,
            blocks,
            network.get_names(descendant_ids),
            describe_node_status(graph, step, get_name),
        )

    named_paths = tuple(
        Path(
            network.get_names(path.node_ids),
            path.is_open,
            tuple(map(to_named_step, path.node_statuses)),
            format_path(path, get_name),
        )
        for path in listed_paths
    )
    return Explanation(
        is_d_separated(graph, x_ids, y_ids),
        is_complete,
        named_paths,
        summarize_paths(listed_paths, is_complete),
    )


def markov_blanket(net: DocumentState, node: str) -> MarkovBlanket:
    """Return the parents, children and co-parents of `node`."""
    network = net.network.ground_network
    blanket_ids = find_markov_blanket(network.dag, network.resolve_name(node))
    parents, children, co_parents = (
        frozenset(network.get_names(node_ids)) for node_ids in blanket_ids
    )
    shared_children = {
        network.nodes[co_parent_id].name: network.get_names(child_ids)
        for co_parent_id, child_ids in blanket_ids.co_parents.items()
    }
    return MarkovBlanket(parents, children, co_parents, shared_children)


def descendants(net: DocumentState, node: str) -> frozenset[str]:
    """Return the names of the nodes that a directed path from `node` reaches."""
    network = net.network.ground_network
    return frozenset(network.get_names(network.dag.find_descendants(network.resolve_name(node))))
