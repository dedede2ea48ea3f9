"""Enumerate the conditional independencies that a DAG implies."""

from collections.abc import Iterator, Sequence

from bngui.graph.bayes_ball import is_d_separated
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.model.dag import Dag
from bngui.model.query import Query


def iter_local_markov_independencies(
    dag: Dag, node_ids: Sequence[int] | None = None
) -> Iterator[Query]:
    """Yield for each node its independence of its other non-descendants given its parents."""
    for node_id in dag.topological_order if node_ids is None else node_ids:
        excluded_ids = {node_id, *dag.parents[node_id], *dag.find_descendants(node_id)}
        if non_descendant_ids := tuple(
            other_id for other_id in dag.topological_order if other_id not in excluded_ids
        ):
            yield Query((node_id,), non_descendant_ids, dag.parents[node_id])


def iter_pairwise_independencies(dag: Dag, required_id: int | None = None) -> Iterator[Query]:
    """Yield an independence for each nonadjacent pair, or each that includes `required_id`."""
    for position, later_id in enumerate(dag.topological_order):
        earlier_ids = dag.topological_order[:position]
        for node_id in (
            earlier_ids
            if required_id in (None, later_id)
            else [n for n in earlier_ids if n == required_id]
        ):
            if node_id not in dag.parents[later_id]:
                yield find_parent_separator(dag, node_id, later_id)


def find_parent_separator(dag: Dag, first_id: int, second_id: int) -> Query:
    """Return a query that d-separates two nonadjacent nodes by a minimal set of parents."""
    separator = set(
        dag.parents[first_id if second_id in dag.find_ancestors(first_id) else second_id]
    )
    for node_id in sorted(separator):
        if is_d_separated(ConditionedGraph(dag, separator - {node_id}), [first_id], {second_id}):
            separator.remove(node_id)
    return Query((first_id,), (second_id,), tuple(sorted(separator)))
