"""Edits that add and remove nodes and arcs."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from bngui.edits.annotations import with_annotations
from bngui.edits.diagrams import (
    extend_focus,
    insert_diagram,
    reconcile_diagram,
    select_groups_and_text_boxes,
)
from bngui.errors import EditError, LimitError
from bngui.model import gaussian_evaluation
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.dag import Arc, find_shortest_paths
from bngui.model.diagram import Point
from bngui.model.ids import TemplateId
from bngui.model.names import make_unique_name, validate_name
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plated_graph import MAX_NODES
from bngui.model.plates import get_template_id
from bngui.model.query import Query, Role
from bngui.model.state import DocumentState

type ParentDistributionProvider = Callable[[Network, Node, Sequence[int]], Array | None]
"""Given `(network, node, parent_ids)`, return the joint distribution of those parents of `node`.

An edit that removes a parent uses it to marginalize that parent out of `node.cpd`. The result has
one of two meanings, depending on the variable type of `node`.

Discrete `node`: probability weights.
    A flat array with one weight for each configuration of `parent_ids`, the last parent changing
    fastest. If `node.has_untied_parameters`, it has one such block for each instance. The weights
    need not sum to 1; the rows of the CPD are averaged under them. None means uniform weights.

Gaussian `node`: moments.
    An array of shape (k + 1, k) for the k Gaussian parents. Row 0 has their means, and the other
    rows are their covariance matrix. None means that the moments are unavailable, and the
    expressions of `node` then keep their references to the removed Gaussian parents.
"""


def add_nodes(document_state: DocumentState, names: Sequence[str]) -> DocumentState:
    """Add a node without a position for each of `names`, with ids from `next_node_id` on."""
    network = document_state.network
    used_names = set(document_state.network.id_by_name)
    nodes = []
    _check_node_limit(network, len(names))
    for node_id, name in enumerate(names, network.next_node_id):
        nodes.append(Node(node_id, validate_name(name, used_names, "node")))
        used_names.add(nodes[-1].name)
    diagram = extend_focus(document_state.diagram, (node.id for node in nodes))
    return replace(document_state, diagram=diagram).with_nodes(nodes)


def get_new_arc_error(network: Network, parent_id: int, child_id: int) -> str:
    """Return the reason why an arc from `parent_id` to `child_id` cannot be added, or ""."""
    if network.nodes[child_id].is_fixed:
        return f"{network.nodes[child_id].name} is a fixed parameter, so no arrow can lead into it."
    if parent_id in network.nodes[child_id].parents:
        return f"There is already an arrow {' → '.join(network.get_names((parent_id, child_id)))}."
    return _describe_cycle(network, parent_id, child_id)


def add_arcs(document_state: DocumentState, arcs: Sequence[Arc]) -> DocumentState:
    """Add `arcs`, or raise `EditError` if one is a duplicate, is invalid or closes a cycle."""
    network = document_state.network
    new_parents_by_child: dict[int, list[int]] = {}
    for parent_id, child_id in arcs:
        new_parents_by_child.setdefault(child_id, []).append(parent_id)
    new_state = document_state.with_nodes(
        _append_parents(network, *family) for family in new_parents_by_child.items()
    )
    dag = new_state.network.dag
    sorted_ids = set(dag.topological_order)  # omits the nodes on a cycle and their descendants
    if len(sorted_ids) < len(dag.parents):
        for child_id, parent_ids in reversed(new_parents_by_child.items()):
            if child_id in sorted_ids:
                continue
            if path_by_parent := find_shortest_paths(dag.children, child_id, set(parent_ids)):
                raise EditError(
                    _describe_cycle(new_state.network, next(iter(path_by_parent)), child_id)
                )
    return new_state


def _append_parents(network: Network, child_id: int, new_parent_ids: Sequence[int]) -> Node:
    node = network.nodes[child_id]
    parent_ids = set(node.parents)
    cpd = node.cpd
    for parent_id in new_parent_ids:
        if parent_id in parent_ids or node.is_fixed:
            partial_network = network.with_nodes([replace(node, parents=tuple(parent_ids))])
            raise EditError(get_new_arc_error(partial_network, parent_id, child_id))
        parent_ids.add(parent_id)
    new_parent_sizes = [network.nodes[parent_id].cardinality for parent_id in new_parent_ids]
    if not cpd.is_empty:
        row_count = cpd.count_rows([*network.get_parent_sizes(node), *new_parent_sizes])
        check_cpt_size(node.name, row_count * len(node.states))
    for size in new_parent_sizes:
        cpd = cpd.with_parent(size)
    return replace(node, parents=(*node.parents, *new_parent_ids), cpd=cpd)


def _describe_cycle(network: Network, parent_id: int, child_id: int) -> str:
    if not (cycle := network.get_names(network.dag.find_cycle_with_arc(parent_id, child_id))):
        return ""
    elided_cycle = cycle if len(cycle) <= 8 else (*cycle[:4], "…", *cycle[-3:])
    return (
        f"{cycle[-1]} → {cycle[0]} would close the cycle {' → '.join((*elided_cycle, cycle[0]))}."
    )


def remove_items(
    document_state: DocumentState,
    node_ids: Collection[TemplateId],
    arcs: Iterable[Arc],
    get_parent_distribution: ParentDistributionProvider,
) -> DocumentState:
    """Remove `node_ids`, their incident arcs and `arcs`, marginalizing out the lost parents."""
    network = document_state.network
    removed_ids = set(node_ids)
    removed_arcs = {
        *arcs,
        *(arc for node_id in removed_ids for arc in network.dag.list_incident_arcs(node_id)),
    }
    removed_parent_ids: defaultdict[int, set[int]] = defaultdict(set)
    for parent_id, child_id in removed_arcs:
        removed_parent_ids[child_id].add(parent_id)
    remaining_nodes = {
        node_id: _marginalize_parents(
            network, node, removed_parent_ids[node_id], get_parent_distribution
        )
        if node_id in removed_parent_ids
        else node
        for node_id, node in network.nodes.items()
        if node_id not in removed_ids
    }
    instance_ids = {
        instance_id for node_id in removed_ids for instance_id in network.get_instance_ids(node_id)
    }
    analysis_settings = document_state.analysis_settings.map_saved_queries(
        lambda query: query.without_nodes(instance_ids)
    )
    network = replace(network, nodes=remaining_nodes).without_empty_plates()
    query = document_state.query.without_nodes(instance_ids)
    return replace(
        document_state,
        network=network,
        diagram=reconcile_diagram(document_state.diagram, network),
        query=query,
        analysis_settings=analysis_settings,
    )


def flip_arcs(
    document_state: DocumentState,
    arcs: Collection[Arc],
    get_parent_distribution: ParentDistributionProvider,
) -> DocumentState:
    """Reverse `arcs` by removing and adding them, which does not preserve the distribution.

    Each arc keeps its label and the shape of its curve.
    """
    flipped = add_arcs(
        remove_items(document_state, (), arcs, get_parent_distribution),
        [(child_id, parent_id) for parent_id, child_id in arcs],
    )
    return replace(flipped, diagram=reconcile_diagram(document_state.diagram, flipped.network))


def replace_families(document_state: DocumentState, nodes: Iterable[Node]) -> DocumentState:
    """Replace `nodes`, with their parents and CPDs. A reversed arc keeps its curve and label."""
    network = document_state.network.with_nodes(nodes)
    return replace(
        document_state, network=network, diagram=reconcile_diagram(document_state.diagram, network)
    )


def extract_subnetwork(
    document_state: DocumentState,
    node_ids: Collection[TemplateId],
    get_parent_distribution: ParentDistributionProvider,
    *,
    text_box_ids: Collection[int] = (),
) -> DocumentState:
    """Return `node_ids` as a separate document, with their other parents marginalized out.

    It has the groups that lie wholly in `node_ids`, their text boxes, and `text_box_ids`.
    """
    annotations = select_groups_and_text_boxes(
        document_state.diagram.annotations, node_ids, text_box_ids
    )
    fragment = remove_items(
        with_annotations(document_state, annotations),
        set(map(TemplateId, document_state.network.nodes)).difference(node_ids),
        (),
        get_parent_distribution,
    )
    network = Network(fragment.network.nodes, plates=fragment.network.plates)
    diagram = replace(fragment.diagram, focused_ids=None)
    return _copy_observations(DocumentState(network, diagram), fragment.query)


def insert_subnetwork(
    document_state: DocumentState, fragment: DocumentState, offset: Point
) -> DocumentState:
    """Add the nodes of `fragment`, displaced by `offset`, with ids from `next_node_id` on.

    Its annotations and observations are copied, and so is its whole query if `document_state` has
    an empty one. Groups and text boxes get ids from `next_group_id` and `next_text_box_id` on.
    """
    _check_node_limit(document_state.network, len(fragment.network.nodes))
    new_id_by_old = {
        old_id: new_id
        for new_id, old_id in enumerate(fragment.network.nodes, document_state.network.next_node_id)
    }
    used_names = {*document_state.network.id_by_name, *fragment.network.id_by_name}
    new_plate_id_by_old = {
        old_id: new_id
        for new_id, old_id in enumerate(
            fragment.network.plates, document_state.network.next_plate_id
        )
    }
    new_name_by_old = {}
    last_suffix_by_stem: dict[str, int] = {}
    for name in fragment.network.id_by_name:
        new_name_by_old[name] = (
            make_unique_name(name, used_names, last_suffix_by_stem)
            if name in document_state.network.id_by_name
            else name
        )
        used_names.add(new_name_by_old[name])
    nodes = [
        replace(
            node,
            cpd=node.cpd.with_parents_renamed(new_name_by_old),
            id=new_id_by_old[node.id],
            name=new_name_by_old[node.name],
            parents=tuple(new_id_by_old[parent_id] for parent_id in node.parents),
            plate_id=None if node.plate_id is None else new_plate_id_by_old[node.plate_id],
        )
        for node in fragment.network.nodes.values()
    ]
    new_plates = {
        new_plate_id_by_old[plate_id]: replace(
            plate,
            id=new_plate_id_by_old[plate_id],
            parent_plate_id=None
            if plate.parent_plate_id is None
            else new_plate_id_by_old[plate.parent_plate_id],
        )
        for plate_id, plate in fragment.network.plates.items()
    }
    document_state = replace(
        document_state,
        network=replace(
            document_state.network, plates={**document_state.network.plates, **new_plates}
        ),
    )
    query = fragment.query.remap_ids(
        {
            ground_id: ground_id
            - get_template_id(ground_id)
            + new_id_by_old[get_template_id(ground_id)]
            for ground_id in fragment.query.node_ids
        }
    )
    document_state = document_state.with_nodes(nodes)
    document_state = (
        document_state.with_query(query)
        if document_state.query == Query()
        else _copy_observations(document_state, query)
    )
    diagram = insert_diagram(document_state.diagram, fragment.diagram, new_id_by_old, offset)
    return replace(document_state, diagram=diagram)


def _copy_observations(document_state: DocumentState, source_query: Query) -> DocumentState:
    observed_ids = [
        node_id
        for node_id in source_query.observations
        if node_id not in source_query.evidence.inactive_observations
    ]
    return replace(
        document_state, query=document_state.query.with_role(observed_ids, Role.OBSERVED)
    ).with_observations(source_query.observations)


def _marginalize_parents(
    network: Network,
    node: Node,
    removed_parent_ids: set[int],
    get_parent_distribution: ParentDistributionProvider,
) -> Node:
    def compute_weights(parent_ids: Sequence[int]) -> Array:
        distribution = get_parent_distribution(network, node, parent_ids)
        configuration_count = math.prod(
            network.nodes[parent_id].cardinality for parent_id in parent_ids
        )
        cpt_count = len(network.get_instance_ids(node.id)) if node.has_untied_parameters else 1
        return np.ones(configuration_count * cpt_count) if distribution is None else distribution

    parent_ids = tuple(
        parent_id for parent_id in node.parents if parent_id not in removed_parent_ids
    )
    cpd = node.discrete_cpd
    parent_sizes = network.get_parent_sizes(node)
    first_axis = (
        1 if node.has_untied_parameters else 0
    )  # with untied parameters, axis 0 is the instance
    axes = [
        axis
        for axis, parent_id in enumerate(node.parents, first_axis)
        if parent_id in removed_parent_ids
    ][::-1]
    if node.is_noisy_max:
        for axis in axes:
            cpd = cpd.without_parent(parent_sizes, axis, compute_weights([node.parents[axis]]))
            del parent_sizes[axis]
    elif not cpd.is_empty:
        weights = compute_weights(node.parents)
        for axis in axes:
            if not cpd.is_empty:
                cpd = cpd.without_parent(parent_sizes, axis, weights)
            weights = weights.reshape(
                math.prod(parent_sizes[:axis]), parent_sizes.pop(axis), -1
            ).sum(axis=1)
    elif node.is_gaussian:
        expressions = gaussian_evaluation.marginalize_gaussian_parents(
            network,
            node,
            removed_parent_ids,
            lambda: get_parent_distribution(network, node, node.parents),
        )
        return replace(node, parents=parent_ids, cpd=expressions)
    return replace(node, parents=parent_ids, cpd=cpd)


def _check_node_limit(network: Network, added_count: int) -> None:
    if len(network.nodes) + added_count > MAX_NODES:
        raise LimitError(f"A network may have at most {MAX_NODES:,} nodes.")
