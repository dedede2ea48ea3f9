"""Replace the states of nodes while keeping the graph."""

from collections.abc import Sequence
from dataclasses import replace

from bngui.edits.nodes import reindex_states
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import TemplateId
from bngui.model.state import DocumentState


def replace_states(
    document_state: DocumentState, node_id: TemplateId, state_names: Sequence[str]
) -> DocumentState:
    """Give a node `state_names`. Evidence and probabilities follow the states that remain.

    If a state is removed, the tables of the node and its children are cleared.
    """
    network = document_state.network
    old_names = network.nodes[node_id].states
    if not set(old_names) <= set(state_names):
        affected_ids = (node_id, *network.dag.children[node_id])
        document_state = document_state.with_nodes(
            replace(network.nodes[affected_id], cpd=TabularCpd())
            for affected_id in affected_ids
            if network.nodes[affected_id].is_discrete
        )
    old_indices = [old_names.index(name) if name in old_names else None for name in state_names]
    document_state = reindex_states(document_state, node_id, old_indices)
    node = document_state.network.nodes[node_id]
    return document_state.with_nodes([replace(node, states=tuple(state_names))])
