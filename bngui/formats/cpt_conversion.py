"""Converting CPDs to the tables that a file format can hold."""

import math
from dataclasses import replace

import numpy as np

from bngui.edits import nodes as node_edits
from bngui.formats.conversion_loss import ConversionLoss, create_omission, format_node_names
from bngui.formats.registry import FileFormat, FormatCapability
from bngui.model.cpds.discrete import MAX_CPT_CELLS, check_cpt_size
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import TemplateId
from bngui.model.names import make_unique_name
from bngui.model.node import Node
from bngui.model.state import DocumentState


def with_uniform_cpts(document_state: DocumentState) -> DocumentState:
    """Return `document_state` with a uniform CPT on each discrete node whose CPT is empty."""
    return document_state.with_nodes(
        [
            _with_uniform_cpt(document_state, node)
            for node in _find_nodes_without_cpts(document_state)
        ]
    )


def pad_single_states(
    document_state: DocumentState, file_format: FileFormat, losses: list[ConversionLoss]
) -> DocumentState:
    """Give each one-state node a second state of probability 0, which changes no posterior."""
    network = document_state.network
    padded_node_by_id = {node.id: node for node in network.nodes.values() if len(node.states) == 1}
    if not (file_format.needs_two_states and padded_node_by_id):
        return document_state
    message = f"{file_format.name} needs two states, so one of probability 0 is added"
    losses.append(
        ConversionLoss(f"{message}, for {format_node_names(padded_node_by_id.values())}.")
    )
    changed_nodes = []
    for node in network.nodes.values():
        cpd = node.discrete_cpd
        state_names = node.states
        parent_sizes = list(network.get_parent_sizes(node))
        if node.id in padded_node_by_id:
            if cpd.is_empty:
                cpd = _with_uniform_cpt(document_state, node).discrete_cpd
            cpd = cpd.with_states((0, None))
            state_names = (*state_names, make_unique_name("impossible", state_names))
        for axis, parent_id in enumerate(node.parents):
            if parent_id in padded_node_by_id and not cpd.is_empty:
                check_cpt_size(node.name, 2 * cpd.values.size)
                cpd = cpd.with_parent_states(parent_sizes, axis, (0, 0))
                parent_sizes[axis] = 2
        changed_nodes.append(replace(node, states=state_names, cpd=cpd))
    return document_state.with_nodes(changed_nodes)


def convert_cpts(
    document_state: DocumentState, file_format: FileFormat, losses: list[ConversionLoss]
) -> DocumentState:
    """Drop, expand or fill in the discrete CPDs that `file_format` cannot represent."""

    def record_omission(
        nodes: list[Node], message_template: str, needs_confirmation: bool = True
    ) -> None:
        if nodes:
            losses.append(
                create_omission(
                    message_template.format(format_node_names(nodes)), needs_confirmation
                )
            )

    if FormatCapability.GAUSSIAN_NODES in file_format.capabilities:
        return document_state
    network = document_state.network
    nodes_with_cpts = [node for node in network.nodes.values() if not node.cpd.is_empty]
    if FormatCapability.CPTS not in file_format.capabilities:
        record_omission(nodes_with_cpts, "All the probabilities: left out, for {}.")
        return document_state
    incomplete_nodes = [node for node in nodes_with_cpts if not node.cpd.is_complete]
    record_omission(incomplete_nodes, "The numbers in unfinished tables: left out, for {}.")
    noisy_nodes = [node for node in nodes_with_cpts if node.is_noisy_max and node.cpd.is_complete]
    if FormatCapability.NOISY_MAX in file_format.capabilities:
        supported_ids = {
            node.id for node in noisy_nodes if file_format.module.supports_noisy_max(network, node)
        }
        document_state = _reorder_noisy_max_states(document_state, supported_ids, losses)
        noisy_nodes = [node for node in noisy_nodes if node.id not in supported_ids]
    oversized_nodes = [
        node
        for node in noisy_nodes
        if math.prod(network.get_parent_sizes(node)) * len(node.states) > MAX_CPT_CELLS
    ]
    record_omission(
        oversized_nodes,
        "Noisy-MAX nodes too large for a full table: their numbers are left out, for {}.",
    )
    oversized_ids = {node.id for node in oversized_nodes}
    expanded_nodes = [node for node in noisy_nodes if node.id not in oversized_ids]
    record_omission(
        expanded_nodes,
        "Noisy-MAX parameters: written as the equivalent full table, for {}.",
        needs_confirmation=False,
    )
    nodes = document_state.network.nodes
    document_state = document_state.with_nodes(
        [
            *(
                replace(nodes[node.id], cpd=TabularCpd())
                for node in (*incomplete_nodes, *oversized_nodes)
            ),
            *(
                node_edits.expand_noisy_max(document_state.network, nodes[node.id])
                for node in expanded_nodes
            ),
        ]
    )
    nodes_without_cpts = _find_nodes_without_cpts(document_state)
    if FormatCapability.EMPTY_CPTS not in file_format.capabilities:
        if nodes_without_cpts:
            message = f"{file_format.name} needs every table, so uniform ones are made up"
            losses.append(
                ConversionLoss(
                    f"{message}, for {format_node_names(nodes_without_cpts)}.",
                    needs_confirmation=True,
                )
            )
        return with_uniform_cpts(document_state)
    if nodes_without_cpts and file_format.other_tools_need_cpts:
        message = (
            f"Other tools will refuse this file, as it has no table for "
            f"{format_node_names(nodes_without_cpts)}."
        )
        losses.append(ConversionLoss(message, is_missing_cpts=True))
    return document_state


def _find_nodes_without_cpts(document_state: DocumentState) -> list[Node]:
    nodes = document_state.network.nodes.values()
    return [node for node in nodes if node.is_discrete and node.cpd.is_empty]


def _with_uniform_cpt(document_state: DocumentState, node: Node) -> Node:
    row_count = math.prod(document_state.network.get_parent_sizes(node))
    state_count = len(node.states)
    check_cpt_size(node.name, row_count * state_count)
    return replace(
        node, cpd=TabularCpd.from_rows(np.full((row_count, state_count), 1 / state_count))
    )


def _reorder_noisy_max_states(
    document_state: DocumentState, node_ids: set[int], losses: list[ConversionLoss]
) -> DocumentState:
    """Sort the states of `node_ids` by descending severity, which is the only order XDSL stores."""
    reordered_nodes = []
    for node_id in map(TemplateId, sorted(node_ids)):
        cpd = document_state.network.nodes[node_id].discrete_cpd
        if not isinstance(cpd, NoisyMaxCpd):
            continue
        state_order = cpd.state_order[::-1]
        if list(state_order) != sorted(state_order):
            reordered_nodes.append(document_state.network.nodes[node_id])
            document_state = node_edits.reindex_states(document_state, node_id, state_order)
    if reordered_nodes:
        losses.append(
            ConversionLoss(
                f"The order of states: changed to that of severity, for "
                f"{format_node_names(reordered_nodes)}."
            )
        )
    return document_state
