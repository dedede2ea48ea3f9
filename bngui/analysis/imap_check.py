"""The I-map test: whether a reference distribution factorizes over a graph."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bngui.analysis.independence_test import MAX_ROWS, check_independence
from bngui.analysis.minimal_imap import compute_conditional_cpd, compute_family_joint
from bngui.errors import QueryError
from bngui.graph.bayes_ball import find_markov_boundary
from bngui.graph.markov_equivalence import remap_dag_by_name
from bngui.model.arrays import Array
from bngui.model.dag import Dag
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.query import Query
from bngui.progress import ProgressCallback, ignore_progress

_DIVERGENCE_TOLERANCE = 1e-11  # bits


class ImapResult(NamedTuple):
    """Whether a graph is an I-map of a distribution and, if it is not, the discrepancy."""

    is_imap: bool
    divergence: float  # KL divergence in bits, from the distribution to its projection on the graph
    violated_independence: Query | None  # implied by the graph, but false in the distribution


def build_network_from_joint(
    names: Sequence[str], state_names: Sequence[Sequence[str]], joint: Array
) -> Network:
    """Return the complete network that represents `joint`, by the chain rule.

    The last variable of `joint` changes fastest.
    """
    nodes = {}
    for node_id in reversed(range(len(names))):
        joint = joint.reshape(-1, len(state_names[node_id]))
        nodes[node_id] = Node(
            node_id,
            names[node_id],
            tuple(state_names[node_id]),
            tuple(range(node_id)),
            compute_conditional_cpd(joint),
        )
        joint = joint.sum(axis=1)
    return Network(dict(sorted(nodes.items())))


def align_reference(reference: Network, network: Network) -> Network:
    """Return `reference` with the node ids of `network`. Names and states must match."""
    for operand in (reference, network):
        operand.require_discrete_without_plates("The filter")
    if unmatched_names := reference.id_by_name.keys() ^ network.id_by_name.keys():
        name = min(unmatched_names)
        location = "the held distribution" if name in reference.id_by_name else "the network"
        raise QueryError(f"{name} is only in {location}. Both need the same nodes.")
    dag = remap_dag_by_name(reference, network)
    nodes = {}
    for node_id, node in network.nodes.items():
        reference_node = reference.nodes[reference.id_by_name[node.name]]
        if reference_node.states != node.states:
            raise QueryError(f"The states of {node.name} are not those of the held distribution.")
        nodes[node_id] = replace(reference_node, id=node_id, parents=dag.parents[node_id])
    return Network(nodes)


def check_imap(
    reference: Network, dag: Dag, report_progress: ProgressCallback = ignore_progress
) -> ImapResult:
    """Test whether `dag` is an I-map of `reference`, which must come from `align_reference`.

    The KL divergence is the sum over the nodes of the difference in conditional entropy.
    """
    divergence = 0.0
    for node_id, node in reference.nodes.items():
        if set(dag.parents[node_id]) != set(node.parents):
            divergence += _compute_conditional_entropy(
                compute_family_joint(reference, dag.parents[node_id], node_id, report_progress)
            )
            divergence -= _compute_conditional_entropy(
                compute_family_joint(reference, node.parents, node_id, report_progress)
            )
    candidates = (
        query
        for query in _iter_candidate_independencies(reference, dag, report_progress)
        if _count_joint_rows(reference, query) <= MAX_ROWS
    )
    violated_independence = next(
        (
            query
            for query in candidates
            if not check_independence(reference, query, report_progress).is_independent
        ),
        None,
    )
    is_imap = violated_independence is None and divergence < _DIVERGENCE_TOLERANCE
    return ImapResult(is_imap, 0.0 if is_imap else max(0.0, divergence), violated_independence)


def project_onto_network(
    reference: Network, network: Network, report_progress: ProgressCallback = ignore_progress
) -> list[Node]:
    """Return the nodes of `network`, with CPDs computed from the distribution `reference`."""
    return [
        replace(
            node,
            cpd=compute_conditional_cpd(
                compute_family_joint(reference, node.parents, node_id, report_progress)
            ),
        )
        for node_id, node in network.nodes.items()
    ]


def _compute_conditional_entropy(joint: Array) -> float:
    """Return H(child | parents) in bits, from `joint` with the axes (parent rows, child states)."""
    support = joint > 0
    return -float(joint[support] @ np.log2(compute_conditional_cpd(joint).values[support]))


def _count_joint_rows(reference: Network, query: Query) -> int:
    return math.prod(
        len(reference.nodes[node_id].states) for node_id in (*query.x, *query.y, *query.observed)
    )


def _iter_candidate_independencies(
    reference: Network, dag: Dag, report_progress: ProgressCallback
) -> Iterator[Query]:
    """Yield the ordered Markov statements of `dag` that the graph of `reference` does not imply."""
    predecessor_ids: set[int] = set()
    for node_id in dag.topological_order:
        report_progress()
        parent_ids = dag.parents[node_id]
        if not set(reference.nodes[node_id].parents) <= set(
            parent_ids
        ) or not predecessor_ids.isdisjoint(reference.dag.find_descendants(node_id)):
            dependent_ids = sorted(
                find_markov_boundary(reference.dag, node_id, predecessor_ids) - set(parent_ids)
            )
            yield from (Query((node_id,), (other_id,), parent_ids) for other_id in dependent_ids)
            if len(dependent_ids) > 1:
                yield Query((node_id,), tuple(dependent_ids), parent_ids)
        predecessor_ids.add(node_id)
