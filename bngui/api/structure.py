"""The public functions for separators, implied independencies, equivalence and I-maps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bngui.analysis import arc_reversal, imap_check, minimal_imap
from bngui.api.name_resolution import NodeNames, resolve_query
from bngui.edits.structure import replace_families
from bngui.errors import QueryError
from bngui.formats.notation import parse_statement
from bngui.graph import graphoid_axioms, markov_equivalence, separators
from bngui.graph import implied_independencies as implied
from bngui.model.query import Statement
from bngui.model.state import DocumentState
from bngui.text import algorithm_steps


@dataclass(frozen=True)
class FilterResult:
    """The result of the I-map test, with a violated independence statement if one was found."""

    passes: bool
    divergence: float  # in bits
    broken: Statement | None


def search_steps(
    net: DocumentState, x: NodeNames, y: NodeNames, given: NodeNames = (), *, moral: bool = False
) -> list[str]:
    """Return one sentence for each step of Bayes-ball or, if `moral`, of the moral graph method."""
    graph, x_ids, y_ids = resolve_query(net.network.ground_network, x, y, given)
    describe_steps = (
        algorithm_steps.describe_moralization if moral else algorithm_steps.describe_bayes_ball
    )
    return [
        step.sentence
        for step in describe_steps(
            graph,
            sorted(x_ids),
            y_ids,
            lambda node_id: net.network.ground_network.nodes[node_id].name,
        )
    ]


def minimal_separators(net: DocumentState, x: NodeNames, y: NodeNames) -> Iterator[frozenset[str]]:
    """Return a lazy iterator over the minimal sets that d-separate `x` from `y`.

    It yields the empty set if they are already d-separated, and nothing if no separator exists.
    """
    network = net.network.ground_network
    id_sets = separators.iter_minimal_separators(*resolve_query(network, x, y), network.latent_ids)
    return (frozenset(network.get_names(separator)) for separator in id_sets)


def implied_independencies(net: DocumentState, *, pairwise: bool = False) -> Iterator[Statement]:
    """Return the local Markov statements or, if `pairwise`, one for each nonadjacent pair."""
    queries = (
        implied.iter_pairwise_independencies
        if pairwise
        else implied.iter_local_markov_independencies
    )(net.network.ground_network.dag)
    return (net.network.ground_network.to_statement(query) for query in queries)


def derive(
    statements: Iterable[str | Statement], *, positive: bool = False
) -> dict[Statement, graphoid_axioms.Derivation]:
    """Return the closure of `statements` under the semi-graphoid axioms.

    `positive` adds the intersection axiom. Each derivation has a `.rule` and `.premises`.
    """
    premises = [statements] if isinstance(statements, str) else statements
    return graphoid_axioms.compute_graphoid_closure(
        (parse_statement(premise) if isinstance(premise, str) else premise for premise in premises),
        positive,
    )


def reversible_arcs(net: DocumentState) -> frozenset[tuple[str, str]]:
    """Return the arcs that are not compelled in the Markov equivalence class of `net`."""
    nodes = net.network.ground_network.nodes
    return frozenset(
        (nodes[parent_id].name, nodes[child_id].name)
        for parent_id, child_id in markov_equivalence.find_reversible_arcs(
            net.network.ground_network.dag
        )
    )


def equivalent(net: DocumentState, other: DocumentState) -> bool:
    """Return whether `net` and `other` have the same nodes and are Markov equivalent."""
    return set(net.names) == set(other.names) and distinguish(net, other) is None


def distinguish(net: DocumentState, other: DocumentState) -> Statement | None:
    """Return a statement that exactly one of two graphs on the same nodes implies, or None."""
    if unmatched_names := set(net.names) ^ set(other.names):
        raise QueryError(f"{min(unmatched_names)} is in only one of the two networks.")
    difference = markov_equivalence.find_distinguishing_independence(
        net.network.ground_network.dag,
        markov_equivalence.remap_dag_by_name(
            other.network.ground_network, net.network.ground_network
        ),
    )
    return net.network.ground_network.to_statement(difference[0]) if difference else None


def passes_filter(distribution: DocumentState, graph: DocumentState) -> FilterResult:
    """Test whether `graph` is an I-map of the joint distribution of `distribution`."""
    network = graph.network
    result = imap_check.check_imap(
        imap_check.align_reference(distribution.network, network), network.dag
    )
    return FilterResult(
        result.is_imap,
        result.divergence,
        network.to_statement(result.violated_independence)
        if result.violated_independence
        else None,
    )


def reorder(net: DocumentState, names: Sequence[str]) -> DocumentState:
    """Return the minimal I-map of `net` for the node order `names`.

    It has the same joint distribution or, if all CPDs are empty, is built from d-separation alone.
    """
    network = net.network
    network.require_discrete_without_plates("Building by order")
    order = list(map(network.resolve_name, names))
    if sorted(order) != sorted(network.nodes):
        invalid_id = next(node_id for node_id in network.nodes if order.count(node_id) != 1)
        raise QueryError(
            f"The order must name each node once, and {network.nodes[invalid_id].name} is not."
        )
    imap_nodes = minimal_imap.build_minimal_imap(
        network, order, minimal_imap.has_complete_cpds(network)
    )
    return replace_families(net, [imap_node.node for imap_node in imap_nodes])


def reverse_arc(net: DocumentState, parent: str, child: str) -> DocumentState:
    """Return `net` with the arc `parent` → `child` reversed and the same joint distribution."""
    parent_id, child_id = net.network.resolve_name(parent), net.network.resolve_name(child)
    if parent_id not in net.network.nodes[child_id].parents:
        raise QueryError(f"There is no arc {parent} → {child}.")
    return arc_reversal.reverse_arc(net, parent_id, child_id)
