"""Markov equivalence: DAGs with the same skeleton and the same v-structures."""

from itertools import combinations

from bngui.graph.implied_independencies import find_parent_separator
from bngui.model.dag import Arc, Dag
from bngui.model.network import Network
from bngui.model.query import Query


def find_reversible_arcs(dag: Dag) -> set[Arc]:
    """Return the arcs that are not compelled, by Chickering's edge-labeling algorithm."""
    position = {node_id: index for index, node_id in enumerate(dag.topological_order)}
    compelled_parents: dict[int, set[int]] = {}  # the tails of each node's compelled arcs
    for node_id in dag.topological_order:
        parent_ids = set(dag.parents[node_id])
        if not parent_ids:
            compelled_parents[node_id] = parent_ids
            continue
        last_parent_id = max(parent_ids, key=position.__getitem__)
        is_shielded = compelled_parents[last_parent_id] <= parent_ids and parent_ids - {
            last_parent_id
        } <= set(dag.parents[last_parent_id])
        compelled_parents[node_id] = (
            compelled_parents[last_parent_id] if is_shielded else parent_ids
        )
    return {
        (parent_id, child_id)
        for parent_id, child_id in dag.arcs
        if parent_id not in compelled_parents[child_id]
    }


def is_covered_arc(dag: Dag, arc: Arc) -> bool:
    """Return whether `arc` is covered, so that reversing it alone gives an equivalent DAG."""
    return set(dag.parents[arc[1]]) == {arc[0], *dag.parents[arc[0]]}


def remap_dag_by_name(network: Network, reference: Network) -> Dag:
    """Return the DAG of `network` in the ids of `reference`, which has the same node names."""
    new_id_by_old = {
        node_id: reference.id_by_name[node.name] for node_id, node in network.nodes.items()
    }
    return Dag(
        {
            new_id_by_old[node_id]: tuple(new_id_by_old[parent_id] for parent_id in node.parents)
            for node_id, node in network.nodes.items()
        }
    )


def find_distinguishing_independence(first_dag: Dag, second_dag: Dag) -> tuple[Query, bool] | None:
    """Return an independence that only one DAG implies, and whether that is `first_dag`.

    Return None if the DAGs are Markov equivalent.
    """
    cases = ((first_dag, second_dag, True), (second_dag, first_dag, False))
    for dag, other_dag, is_first in cases:
        for first_id, second_id in other_dag.arcs:
            if first_id not in dag.parents[second_id] and second_id not in dag.parents[first_id]:
                return find_parent_separator(dag, first_id, second_id), is_first
    for dag, other_dag, is_first in cases:
        for child_id, parent_ids in dag.parents.items():
            if not set(parent_ids) <= set(other_dag.parents[child_id]):
                for first_id, second_id in combinations(parent_ids, 2):
                    is_nonadjacent = (
                        first_id not in dag.parents[second_id]
                        and second_id not in dag.parents[first_id]
                    )
                    if is_nonadjacent and not {first_id, second_id} <= set(
                        other_dag.parents[child_id]
                    ):
                        return find_parent_separator(dag, first_id, second_id), is_first
    return None
