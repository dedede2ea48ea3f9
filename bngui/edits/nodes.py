"""Edits to a node's name, label, notes, states, parent order and type of discrete CPD."""

import math
from collections.abc import Sequence
from dataclasses import replace

from bngui.errors import EditError
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.ids import TemplateId
from bngui.model.names import make_unique_name, validate_name
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState

_OFF_STATE_NAMES = {"0", "absent", "f", "false", "n", "negative", "no", "none", "normal", "off"}


def rename_node(document_state: DocumentState, node_id: TemplateId, name: str) -> DocumentState:
    """Rename `node_id`, also in its children's expressions and in the reference distribution."""
    node = document_state.network.nodes[node_id]
    if name == node.name:
        return document_state
    used_names = document_state.network.id_by_name.keys() - {node.name}
    name = validate_name(name, used_names, "node")
    document_state = replace(
        document_state,
        analysis_settings=document_state.analysis_settings.with_node_renamed(node.name, name),
    )
    children = (
        document_state.network.nodes[child]
        for child in document_state.network.dag.children[node_id]
    )
    updated_children = (
        replace(child, cpd=child.cpd.with_parents_renamed({node.name: name})) for child in children
    )
    return document_state.with_nodes([replace(node, name=name), *updated_children])


def set_label(document_state: DocumentState, node_id: TemplateId, label: str) -> DocumentState:
    """Set the text that the diagram shows in place of the name of `node_id`."""
    return document_state.with_nodes(
        [replace(document_state.network.nodes[node_id], label=label.strip())]
    )


def set_notes(document_state: DocumentState, node_id: TemplateId, notes: str) -> DocumentState:
    """Set the free-text notes of `node_id`."""
    return document_state.with_nodes([replace(document_state.network.nodes[node_id], notes=notes)])


def move_parent(
    document_state: DocumentState, node_id: TemplateId, old_index: int, new_index: int
) -> DocumentState:
    """Move a parent of `node_id` from `old_index` to `new_index`, preserving the distribution."""
    node = document_state.network.nodes[node_id]
    parent_sizes = document_state.network.get_parent_sizes(node)
    axis_offset = (
        1 if node.has_untied_parameters else 0
    )  # with untied parameters, axis 0 is the instance
    cpd = node.cpd.with_parent_moved(parent_sizes, old_index + axis_offset, new_index + axis_offset)
    parent_ids = _move_item(node.parents, old_index, new_index)
    return document_state.with_nodes([replace(node, parents=parent_ids, cpd=cpd)])


def convert_to_noisy_max(document_state: DocumentState, node_id: TemplateId) -> DocumentState:
    """Replace a CPT with a noisy-MAX CPD that equals it wherever at most one parent is active."""
    network = document_state.network
    node = network.nodes[node_id]
    parent_off_indices = [_infer_off_state(network.nodes[parent_id]) for parent_id in node.parents]
    off_index = _infer_off_state(node)
    state_indices = range(len(node.states))
    state_order = [
        off_index,
        *(
            i
            for i in (state_indices if off_index == 0 else reversed(state_indices))
            if i != off_index
        ),
    ]
    cpd = NoisyMaxCpd.from_cpt(
        node.discrete_cpd, network.get_parent_sizes(node), parent_off_indices, state_order
    )
    return document_state.with_nodes([replace(node, cpd=cpd)])


def convert_to_tabular(document_state: DocumentState, node_id: TemplateId) -> DocumentState:
    """Replace the noisy-MAX CPD of `node_id` with the equivalent CPT."""
    return document_state.with_nodes(
        [expand_noisy_max(document_state.network, document_state.network.nodes[node_id])]
    )


def expand_noisy_max(network: Network, node: Node) -> Node:
    """Return `node` with its CPD as a CPT if it is noisy-MAX, and otherwise unchanged."""
    if not isinstance(node.cpd, NoisyMaxCpd):
        return node
    parent_sizes = network.get_parent_sizes(node)
    check_cpt_size(node.name, math.prod(parent_sizes) * len(node.states))
    return replace(node, cpd=node.cpd.to_tabular(parent_sizes))


def set_latent(
    document_state: DocumentState, node_ids: Sequence[TemplateId], is_latent: bool
) -> DocumentState:
    """Set whether `node_ids` are latent, which excludes them from separators."""
    return document_state.with_nodes(
        replace(document_state.network.nodes[node_id], is_latent=is_latent) for node_id in node_ids
    )


def move_noisy_max_state(
    document_state: DocumentState, node_id: TemplateId, old_index: int, new_index: int
) -> DocumentState:
    """Move an entry of the noisy-MAX `state_order` from `old_index` to `new_index`."""
    node = document_state.network.nodes[node_id]
    cpd = node.discrete_cpd
    assert isinstance(cpd, NoisyMaxCpd)
    cpd = replace(cpd, state_order=_move_item(cpd.state_order, old_index, new_index))
    return document_state.with_nodes([replace(node, cpd=cpd)])


def rename_state(
    document_state: DocumentState, node_id: TemplateId, state_index: int, name: str
) -> DocumentState:
    """Rename state `state_index` of `node_id`."""
    node = document_state.network.nodes[node_id]
    before = node.states[:state_index]
    after = node.states[state_index + 1 :]
    states = (*before, validate_name(name, before + after, "state"), *after)
    return document_state.with_nodes([replace(node, states=states)])


def add_state(document_state: DocumentState, node_id: TemplateId) -> DocumentState:
    """Append a state with a generated name and probability 0 to `node_id`."""
    states = document_state.network.nodes[node_id].states
    name = make_unique_name(f"state{len(states) + 1}", states)
    return reindex_states(document_state, node_id, (*range(len(states)), None), name)


def remove_state(
    document_state: DocumentState, node_id: TemplateId, state_index: int
) -> DocumentState:
    """Remove state `state_index` of `node_id`, or raise `EditError` if it is the only one."""
    node = document_state.network.nodes[node_id]
    if len(node.states) == 1:
        raise EditError(f"{node.name} needs at least one state.")
    return reindex_states(
        document_state, node_id, [i for i in range(len(node.states)) if i != state_index]
    )


def move_state(
    document_state: DocumentState, node_id: TemplateId, old_index: int, new_index: int
) -> DocumentState:
    """Move a state of `node_id` from `old_index` to `new_index`."""
    return reindex_states(
        document_state,
        node_id,
        _move_item(range(len(document_state.network.nodes[node_id].states)), old_index, new_index),
    )


def reindex_states(
    document_state: DocumentState,
    node_id: TemplateId,
    state_index_map: Sequence[int | None],
    new_name: str = "",
) -> DocumentState:
    """Reindex the states of `node_id` in every CPD and query.

    `state_index_map` has the old index of each new state, or None for an added state `new_name`.
    """
    changed_nodes = reindex_node_and_children(
        document_state.network, node_id, state_index_map, new_name
    )
    instance_ids = document_state.network.get_instance_ids(node_id)
    analysis_settings = document_state.analysis_settings.map_saved_queries(
        lambda query: query.reindex_states(instance_ids, state_index_map)
    )
    return replace(
        document_state.with_nodes(changed_nodes),
        query=document_state.query.reindex_states(instance_ids, state_index_map),
        analysis_settings=analysis_settings,
    )


def reindex_node_and_children(
    network: Network, node_id: TemplateId, state_index_map: Sequence[int | None], new_name: str = ""
) -> list[Node]:
    """Return `node_id` and its children, with its states reindexed by `state_index_map`."""
    node = network.nodes[node_id]
    children = [network.nodes[child] for child in network.dag.children[node_id]]
    for affected in (node, *children):
        _check_resized_cpt(network, affected, node.cardinality, len(state_index_map))
    states = tuple(new_name if index is None else node.states[index] for index in state_index_map)
    changed_nodes = [
        replace(node, states=states, cpd=node.discrete_cpd.with_states(state_index_map))
    ]
    for child in children:
        parent_sizes = network.get_parent_sizes(child)
        axis = child.parents.index(node_id) + (1 if child.has_untied_parameters else 0)
        cpd = child.cpd.with_parent_states(parent_sizes, axis, state_index_map)
        changed_nodes.append(replace(child, cpd=cpd))
    return changed_nodes


def _check_resized_cpt(
    network: Network, node: Node, old_cardinality: int, new_cardinality: int
) -> None:
    if not node.cpd.is_empty:
        check_cpt_size(
            node.name,
            network.count_rows(node) * len(node.states) // old_cardinality * new_cardinality,
        )


def _infer_off_state(node: Node) -> int:
    """Return the index of the state that means "absent", by its name or else the last."""
    if isinstance(node.cpd, NoisyMaxCpd):
        return node.cpd.state_order[0]
    matching_indices = (
        index for index, name in enumerate(node.states) if name.casefold() in _OFF_STATE_NAMES
    )
    return next(matching_indices, node.cardinality - 1)


def _move_item[T](items: Sequence[T], old_index: int, new_index: int) -> tuple[T, ...]:
    result = list(items)
    result.insert(new_index, result.pop(old_index))
    return tuple(result)
