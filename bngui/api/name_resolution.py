"""Resolution of the node names in a library call to node ids."""

from collections.abc import Iterable, Set
from itertools import combinations

from bngui.errors import QueryError
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.model.network import Network

type NodeNames = str | Iterable[str]


_NO_IDS: frozenset[int] = frozenset()


def _resolve_names(network: Network, names: NodeNames) -> set[int]:
    try:
        if network.instance_ids_by_name:
            return {
                node_id
                for name in ([names] if isinstance(names, str) else names)
                for node_id in network.resolve_instance_ids(name)
            }
        return (
            {network.id_by_name[names]}
            if isinstance(names, str)
            else {network.id_by_name[name] for name in names}
        )
    except KeyError as error:
        return {network.resolve_name(error.args[0])}  # This raises, with suggested names.
    except TypeError:
        raise QueryError(
            f"Give nodes by name, as a string or a list of strings, not {names!r}."
        ) from None


def resolve_query(
    network: Network,
    x: NodeNames,
    y: NodeNames,
    given: NodeNames = (),
    do: NodeNames = (),
    likelihood: NodeNames = (),
) -> tuple[ConditionedGraph, set[int], set[int]]:
    """Return the conditioned graph, and the ids of `x` and of `y`, which must not be empty."""
    intervened_ids = _resolve_names(network, do) if do else _NO_IDS
    x_ids, y_ids, observed_ids = resolve_roles(network, x, y, given, intervened_ids)
    if not (x_ids and y_ids):
        raise QueryError(f"{'Y' if x_ids else 'X'} is empty: name at least one node.")
    virtual_evidence_ids = _resolve_names(network, likelihood) if likelihood else _NO_IDS
    return (
        ConditionedGraph(network.dag, observed_ids, intervened_ids, virtual_evidence_ids),
        x_ids,
        y_ids,
    )


def resolve_roles(
    network: Network,
    x: NodeNames,
    y: NodeNames,
    given: NodeNames,
    intervened_ids: Set[int] = _NO_IDS,
) -> tuple[set[int], set[int], set[int]]:
    """Return the ids of `x`, `y` and `given`. Raise `QueryError` if a node has two roles."""
    if network.instance_ids_by_name and isinstance(given, Iterable):
        # A fixed parameter is always given.
        given = [
            name
            for name in ([given] if isinstance(given, str) else given)
            if network.instance_ids_by_name.get(str(name)) != ()
        ]
    x_ids, y_ids, observed_ids = (
        _resolve_names(network, x),
        _resolve_names(network, y),
        _resolve_names(network, given),
    )
    conditioning_ids = observed_ids | intervened_ids if intervened_ids else observed_ids
    if not (
        x_ids.isdisjoint(y_ids)
        and x_ids.isdisjoint(conditioning_ids)
        and y_ids.isdisjoint(conditioning_ids)
    ):
        ids_by_role = {
            "X": x_ids,
            "Y": y_ids,
            "the observed nodes": observed_ids,
            "the interventions": intervened_ids,
        }
        first_role, second_role = next(
            (a, b) for a, b in combinations(ids_by_role, 2) if ids_by_role[a] & ids_by_role[b]
        )
        name = network.nodes[min(ids_by_role[first_role] & ids_by_role[second_role])].name
        raise QueryError(f"{name} is in both {first_role} and {second_role}; give it one role.")
    return x_ids, y_ids, observed_ids
