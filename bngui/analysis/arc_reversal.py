"""Shachter's arc reversal, which preserves the joint distribution."""

import math
from collections.abc import Sequence
from dataclasses import replace

from bngui.analysis.minimal_imap import compute_conditional_cpd
from bngui.edits.nodes import expand_noisy_max
from bngui.edits.structure import replace_families
from bngui.errors import EditError, UnfinishedError
from bngui.formatting import format_list
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState


def reverse_arc(document_state: DocumentState, parent_id: int, child_id: int) -> DocumentState:
    """Reverse an arc by Bayes' rule on its two CPDs. Each node inherits the other's parents."""
    network = document_state.network
    network.require_discrete_without_plates("Reversing an arrow with its distribution")
    tail, head = network.nodes[parent_id], network.nodes[child_id]
    if cycle_ids := [
        node_id
        for node_id in head.parents
        if node_id != parent_id and parent_id in network.dag.find_ancestors(node_id)
    ]:
        raise EditError(
            f"Reversing {tail.name} → {head.name} would close a cycle through "
            f"{format_list(network.get_names(cycle_ids))}."
        )
    shared_parent_ids = tuple(
        dict.fromkeys(node_id for node_id in (*head.parents, *tail.parents) if node_id != parent_id)
    )
    head_cpd = tail_cpd = TabularCpd()
    if not (tail.cpd.is_empty and head.cpd.is_empty):
        if error_message := network.get_cpt_error(tail) or network.get_cpt_error(head):
            raise UnfinishedError(f"Reversing needs both tables. {error_message}")
        axis_ids = (*shared_parent_ids, child_id, parent_id)
        check_cpt_size(
            tail.name, math.prod(len(network.nodes[node_id].states) for node_id in axis_ids)
        )
        joint = _to_broadcastable_table(network, tail, axis_ids) * _to_broadcastable_table(
            network, head, axis_ids
        )
        joint = joint.reshape(-1, len(head.states), len(tail.states))
        head_cpd = compute_conditional_cpd(joint.sum(axis=2))
        tail_cpd = compute_conditional_cpd(joint)
    new_head = replace(head, parents=shared_parent_ids, cpd=head_cpd)
    new_tail = replace(tail, parents=(*shared_parent_ids, child_id), cpd=tail_cpd)
    return replace_families(document_state, [new_head, new_tail])


def _to_broadcastable_table(network: Network, node: Node, axis_ids: Sequence[int]) -> Array:
    """Return the CPT of `node` with an axis for each of `axis_ids` that has several states."""
    state_counts = {node_id: len(network.nodes[node_id].states) for node_id in axis_ids}
    family_ids = [node_id for node_id in (*node.parents, node.id) if state_counts[node_id] > 1]
    values = expand_noisy_max(network, node).discrete_cpd.values.reshape(
        [state_counts[node_id] for node_id in family_ids]
    )
    values = values.transpose(
        [family_ids.index(node_id) for node_id in axis_ids if node_id in family_ids]
    )
    return values.reshape(
        [
            state_counts[node_id] if node_id in family_ids else 1
            for node_id in axis_ids
            if state_counts[node_id] > 1
        ]
    )
