"""Conversion between a query and a `QueryRecord`, which refers to nodes and states by name."""

from collections import Counter
from collections.abc import Mapping

from bngui.errors import QueryError
from bngui.formats.native.schema import QueryRecord
from bngui.model.evidence import Evidence, Value
from bngui.model.network import Network
from bngui.model.query import Query


def from_query_record(record: QueryRecord, network: Network) -> Query:
    """Return the query of `record`, with its names resolved in `network`."""
    x, y, observed, intervened = (
        tuple(map(network.resolve_name, names))
        for names in (record.x, record.y, record.observed, record.intervened)
    )
    role_counts = Counter((*x, *y, *observed))
    if repeated_ids := [node_id for node_id, count in role_counts.items() if count > 1]:
        raise QueryError(f"{network.nodes[repeated_ids[0]].name} is named twice.")
    values = _from_named_values(record.values, network)
    inactive_observations = _from_named_values(record.kept, network)
    node_by_name = {
        name: network.nodes[network.resolve_name(name)]
        for name in (*record.values, *record.likelihoods)
    }
    if unobserved_ids := (values.keys() - role_counts.keys()) | (set(intervened) - set(observed)):
        name = network.nodes[min(unobserved_ids)].name
        raise QueryError(f"{name} has a value or an intervention, but is not observed.")
    likelihoods = {
        node_by_name[name].id: node_by_name[name].validate_likelihood(weights)
        for name, weights in record.likelihoods.items()
    }
    missing_ids = {node_by_name[name].id for name, value in record.values.items() if value is None}
    evidence = Evidence(values, likelihoods, inactive_observations)
    query = Query(x, y, observed, frozenset(intervened), evidence, record.explaining)
    return query.with_role(missing_ids.intersection(observed), None)


def to_query_record(query: Query, network: Network) -> QueryRecord:
    """Return the record of `query`, with the node and state names of `network`."""
    nodes = network.nodes
    return QueryRecord(
        x=network.get_names(query.x),
        y=network.get_names(query.y),
        observed=network.get_names(query.observed),
        intervened=network.get_names(sorted(query.intervened)),
        values=_to_named_values(query.evidence.assignments, network),
        likelihoods={
            nodes[node_id].name: weights for node_id, weights in query.evidence.likelihoods.items()
        },
        explaining=query.show_mpe,
        kept=_to_named_values(query.evidence.inactive_observations, network),
    )


def _from_named_values(
    value_by_name: Mapping[str, str | float | None], network: Network
) -> dict[int, Value]:
    values: dict[int, Value] = {}
    for name, value in value_by_name.items():
        node = network.nodes[network.resolve_name(name)]
        if value is not None:
            values[node.id] = (
                node.get_state_index(str(value))
                if node.is_discrete
                else node.validate_number(value)
            )
    return values


def _to_named_values(
    values: Mapping[int, Value], network: Network
) -> dict[str, str | float | None]:
    return {
        node.name: node.states[int(value)] if node.is_discrete else value
        for node, value in zip(map(network.nodes.__getitem__, values), values.values(), strict=True)
    }
