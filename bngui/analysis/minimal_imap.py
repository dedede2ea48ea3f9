"""Construction of the minimal I-map of a network's distribution for a given node order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bngui.errors import UnfinishedError
from bngui.graph.bayes_ball import find_markov_boundary
from bngui.inference.discrete.joint import compute_joint
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.progress import ProgressCallback, ignore_progress

# In a larger network, a node whose parents are unchanged is pruned from its CPT alone, without the
# joint of its family. That misses only a parent that zeros in other CPDs make redundant.
_MAX_NODES_FOR_SUPPORT_CHECK = 60


class ImapNode(NamedTuple):
    """One node of a minimal I-map."""

    node: Node  # with its new parents and CPD
    pruned_parents: tuple[int, ...]  # required by d-separation, but numerically redundant


def compute_conditional_cpd(family_table: Array) -> TabularCpd:
    """Normalize a joint table whose last axis is the child. A zero-probability row is uniform."""
    rows = family_table.reshape(-1, family_table.shape[-1])
    totals = rows.sum(axis=1, keepdims=True)
    return TabularCpd.from_rows(
        np.divide(rows, totals, out=np.full_like(rows, 1 / rows.shape[1]), where=totals > 0)
    )


def compute_family_joint(
    network: Network,
    parent_ids: Sequence[int],
    node_id: int,
    report_progress: ProgressCallback = ignore_progress,
) -> Array:
    """Return p(`parent_ids`, `node_id`) with the axes (parent configurations, states)."""
    state_counts = [len(network.nodes[member_id].states) for member_id in (*parent_ids, node_id)]
    check_cpt_size(network.nodes[node_id].name, math.prod(state_counts))
    return compute_joint(network, [*parent_ids, node_id], {}, report_progress).reshape(
        -1, state_counts[-1]
    )


def has_complete_cpds(network: Network) -> bool:
    """Return True if every CPD is complete and False if every CPD is empty; otherwise raise."""
    nodes = network.nodes.values()
    error_messages = [message for node in nodes if (message := network.get_cpt_error(node))]
    if error_messages and not all(node.cpd.is_empty for node in nodes):
        raise UnfinishedError(
            f"Rebuilding needs every table finished, or none begun. {error_messages[0]}"
        )
    return not error_messages


def build_minimal_imap(
    network: Network,
    order: Sequence[int],
    computes_cpds: bool,
    report_progress: ProgressCallback = ignore_progress,
) -> Iterator[ImapNode]:
    """Yield each node of `order` with its Markov boundary among its predecessors as parents.

    If `computes_cpds` is false, only d-separation is used and the new CPDs are empty.
    """
    network.require_discrete_without_plates("Building by order")
    position_by_predecessor: dict[int, int] = {}
    is_topological = True  # whether every node so far follows its parents in `order`
    for node_id in order:
        report_progress()
        node = network.nodes[node_id]
        is_topological = is_topological and position_by_predecessor.keys() >= set(node.parents)
        boundary_ids = (
            node.parents
            if is_topological
            else find_markov_boundary(network.dag, node_id, position_by_predecessor.keys())
        )
        required_ids = sorted(boundary_ids, key=position_by_predecessor.__getitem__)
        position_by_predecessor[node_id] = len(position_by_predecessor)
        has_same_parents = set(required_ids) == set(node.parents)
        if not computes_cpds:
            parent_ids = node.parents if has_same_parents else tuple(required_ids)
            yield ImapNode(replace(node, parents=parent_ids, cpd=TabularCpd()), ())
        elif has_same_parents and node.is_noisy_max:
            yield ImapNode(node, ())
        else:
            if has_same_parents and len(network.nodes) > _MAX_NODES_FOR_SUPPORT_CHECK:
                required_ids, table = list(node.parents), node.discrete_cpd.values
            else:
                table = compute_family_joint(network, required_ids, node_id, report_progress)
            parent_ids, table = _prune_parents(network, required_ids, table)
            pruned_ids = tuple(
                parent_id for parent_id in required_ids if parent_id not in parent_ids
            )
            is_unchanged = has_same_parents and not pruned_ids
            yield ImapNode(
                node
                if is_unchanged
                else replace(node, parents=parent_ids, cpd=compute_conditional_cpd(table)),
                pruned_ids,
            )


def _prune_parents(
    network: Network, parent_ids: list[int], table: Array
) -> tuple[tuple[int, ...], Array]:
    """Remove each parent that the child is independent of, given the other parents."""
    kept_ids, state_count = list(parent_ids), table.shape[1]
    for parent_id in parent_ids:
        parent_sizes = [len(network.nodes[node_id].states) for node_id in kept_ids]
        axis = kept_ids.index(parent_id)
        split = table.reshape(math.prod(parent_sizes[:axis]), parent_sizes[axis], -1, state_count)
        marginalized = split.sum(axis=1, keepdims=True)
        cpt_without_parent = compute_conditional_cpd(marginalized).values.reshape(
            marginalized.shape
        )
        reconstructed = cpt_without_parent * split.sum(axis=3, keepdims=True)
        if np.allclose(split, reconstructed, rtol=2e-13, atol=0):
            table = marginalized.reshape(-1, state_count)
            kept_ids.remove(parent_id)
    return tuple(kept_ids), table
