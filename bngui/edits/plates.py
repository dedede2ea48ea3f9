"""Edits to plates. An instance that still exists keeps its role, its value and its CPT."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from bngui.edits.nodes import expand_noisy_max, rename_node, set_label
from bngui.errors import EditError
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import TemplateId
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import (
    Plate,
    PlatePath,
    count_instances,
    get_template_id,
    to_instance_number,
    to_plate_indices,
)
from bngui.model.query import Query, Role
from bngui.model.state import DocumentState
from bngui.model.unrolling import check_ground_network_size, strip_plate_subscript

_DEFAULT_INDEX_NAMES = "nkdijmlst"


def add_plate(
    document_state: DocumentState, node_ids: Collection[TemplateId], instance_count: int = 3
) -> DocumentState:
    """Add a plate with id `next_plate_id` around `node_ids`, inside their common plates."""
    network = document_state.network
    used_names = {plate.index_name for plate in network.plates.values()}
    subscripts = (
        name[-1]
        for name in network.get_names(node_ids)
        if name[-2:-1] == "_" and name[-1].isalpha()
    )
    index_name = next(
        (letter for letter in (*subscripts, *_DEFAULT_INDEX_NAMES) if letter not in used_names), "n"
    )
    plate = Plate(
        network.next_plate_id, index_name, instance_count, network.find_common_plate(node_ids)
    )
    return _move_nodes_and_plates(
        document_state, {**network.plates, plate.id: plate}, node_ids, plate.id
    )


def move_to_plate(
    document_state: DocumentState, node_ids: Collection[TemplateId], plate_id: int | None
) -> DocumentState:
    """Move `node_ids` into `plate_id`, along with any plate whose members all move."""
    return _move_nodes_and_plates(
        document_state, dict(document_state.network.plates), node_ids, plate_id
    )


def remove_plate(document_state: DocumentState, plate_id: int) -> DocumentState:
    """Remove `plate_id`. Each member remains, with the data of its first instance."""
    network = document_state.network
    parent_plate_id = document_state.network.plates[plate_id].parent_plate_id
    plates = {
        other_id: replace(plate, parent_plate_id=parent_plate_id)
        if plate.parent_plate_id == plate_id
        else plate
        for other_id, plate in network.plates.items()
    }
    member_nodes = (
        replace(node, plate_id=parent_plate_id)
        for node in network.nodes.values()
        if node.plate_id == plate_id
    )
    return _apply_plate_change(
        document_state, replace(network.with_nodes(member_nodes), plates=plates)
    )


def set_plate_index_and_count(
    document_state: DocumentState, plate_id: int, index_name: str, instance_count: int
) -> DocumentState:
    """Set the index name and instance count of `plate_id`, and update its members' subscripts."""
    if instance_count < 1 or not 0 < len(index_name) <= 20:
        raise EditError(
            "A plate needs an index name of 1 to 20 characters and a count of at least 1, "
            "as in n = 10."
        )
    old_plate = document_state.network.plates[plate_id]
    for node in map(
        document_state.network.nodes.__getitem__,
        sorted(document_state.network.get_plate_members(plate_id)),
    ):
        plate_path = document_state.network.get_plate_path(node)
        name, label = (
            _rename_subscript_index(text, plate_path, old_plate.index_name, index_name)
            for text in (node.name, node.label)
        )
        if name not in document_state.network.id_by_name:
            document_state = rename_node(document_state, TemplateId(node.id), name)
        if label != node.label:
            document_state = set_label(document_state, TemplateId(node.id), label)
    plate = replace(old_plate, index_name=index_name, count=instance_count)
    return _apply_plate_change(
        document_state,
        replace(document_state.network, plates={**document_state.network.plates, plate_id: plate}),
    )


def untie_parameters(document_state: DocumentState, node_id: TemplateId) -> DocumentState:
    """Give each instance of `node_id` its own copy of the CPT."""
    network = document_state.network
    if (node := expand_noisy_max(network, network.nodes[node_id])).has_untied_parameters:
        return document_state
    cpd = node.discrete_cpd
    instance_count = len(network.get_instance_ids(node_id))
    if not cpd.is_empty:
        check_cpt_size(node.name, cpd.values.size * instance_count)
        cpd = TabularCpd.from_rows(np.tile(cpd.values, (instance_count, 1)))
    return document_state.with_nodes([replace(node, has_untied_parameters=True, cpd=cpd)])


def tie_parameters(
    document_state: DocumentState, node_id: TemplateId, instance_number: int = 0
) -> DocumentState:
    """Make all instances of `node_id` share the CPT of instance `instance_number`."""
    if not (node := document_state.network.nodes[node_id]).has_untied_parameters:
        return document_state
    if not (cpd := node.discrete_cpd).is_empty:
        cpd = TabularCpd.from_rows(
            np.split(cpd.values, len(document_state.network.get_instance_ids(node_id)))[
                instance_number
            ]
        )
    return document_state.with_nodes([replace(node, has_untied_parameters=False, cpd=cpd)])


def _rename_subscript_index(text: str, plate_path: PlatePath, old_name: str, new_name: str) -> str:
    """Return `x_m` for `x_n`, if `old_name` is `n` and `new_name` is `m`."""
    if old_name == new_name or strip_plate_subscript(text, plate_path) == text.strip("$"):
        return text
    base, _, subscript = text.strip("$").rpartition("_")
    subscript = subscript.strip("{}").replace(old_name, new_name)
    return f"{base}_{subscript}" if len(subscript) == 1 else f"{base}_{{{subscript}}}"


def _move_nodes_and_plates(
    document_state: DocumentState,
    plates: dict[int, Plate],
    node_ids: Collection[int],
    target_plate_id: int | None,
) -> DocumentState:
    """Move `node_ids` to `target_plate_id`. That plate and its enclosing plates never move."""
    network = document_state.network
    changed_nodes = []
    stationary_ids = {
        plate.id for plate in replace(network, plates=plates).get_enclosing_plates(target_plate_id)
    }
    moving_plate_ids = {
        plate_id
        for plate_id in network.plates
        if network.get_plate_members(plate_id) <= set(node_ids)
    } - stationary_ids
    for node in map(network.nodes.__getitem__, node_ids):
        if outer_plate := next(
            (plate for plate in network.get_plate_path(node) if plate.id in moving_plate_ids), None
        ):
            plates[outer_plate.id] = replace(outer_plate, parent_plate_id=target_plate_id)
        else:
            changed_nodes.append(replace(node, plate_id=target_plate_id))
    return _apply_plate_change(
        document_state, replace(network.with_nodes(changed_nodes), plates=plates)
    )


def _apply_plate_change(document_state: DocumentState, network: Network) -> DocumentState:
    """Return the state with `network`, remapping per-instance CPDs and queries to its plates."""
    old_network = document_state.network
    network = network.without_empty_plates()
    check_ground_network_size(network)
    new_id_by_old: dict[int, int | None] = {}
    added_ids_by_template: dict[int, list[int]] = {}
    changed_nodes = []
    for node_id, node in network.nodes.items():
        old_path = old_network.get_plate_path(old_network.nodes[node_id])
        new_path = network.get_plate_path(node)
        if [(plate.id, plate.count) for plate in old_path] != [
            (plate.id, plate.count) for plate in new_path
        ]:
            source_numbers = _map_instance_numbers(old_path, new_path)
            changed_nodes.append(
                _remap_instance_parameters(node, source_numbers, old_path, new_path)
            )
            old_ids = old_network.get_instance_ids(node_id)
            new_ids = network.get_instance_ids(node_id)
            new_id_by_old |= dict.fromkeys(old_ids)
            new_id_by_old |= {
                old_ids[source]: new_id
                for new_id, source in zip(new_ids, source_numbers, strict=True)
                if source is not None
            }
            added_ids_by_template[node_id] = [
                new_id
                for new_id, source in zip(new_ids, source_numbers, strict=True)
                if source is None
            ]

    def remap_query(query: Query) -> Query:
        """Remap `query`. Added instances are observed if the old were all observed or queried."""
        observed_ids = set(query.observed) - query.intervened
        observed_template_ids = {
            get_template_id(node_id) for node_id in observed_ids
        } & added_ids_by_template.keys()
        ids_with_role = observed_ids.union(query.x, query.y)
        added_ids = [
            new_id
            for node_id in observed_template_ids
            if ids_with_role.issuperset(old_network.get_instance_ids(node_id))
            for new_id in added_ids_by_template[node_id]
        ]
        query = query.without_nodes(
            {node_id for node_id in query.node_ids if new_id_by_old.get(node_id, node_id) is None}
        )
        id_map = {
            node_id: node_id if (new_id := new_id_by_old.get(node_id)) is None else new_id
            for node_id in query.node_ids
        }
        return query.remap_ids(id_map).with_role(added_ids, Role.OBSERVED)

    network = network.with_nodes(changed_nodes)
    analysis_settings = document_state.analysis_settings.map_saved_queries(remap_query)
    return replace(
        document_state,
        network=network,
        query=remap_query(document_state.query),
        analysis_settings=analysis_settings,
    )


def _map_instance_numbers(old_path: PlatePath, new_path: PlatePath) -> list[int | None]:
    """Return the old instance number of each new instance, or None for an added one."""
    old_count_by_plate = {plate.id: plate.count for plate in old_path}

    def find_old_number(instance_index_by_plate: Mapping[int, int]) -> int | None:
        existed = all(
            index < old_count_by_plate.get(plate_id, 1)
            for plate_id, index in instance_index_by_plate.items()
        )
        return to_instance_number(old_path, instance_index_by_plate) if existed else None

    return [
        find_old_number(to_plate_indices(new_path, instance_number))
        for instance_number in range(count_instances(new_path))
    ]


def _remap_instance_parameters(
    node: Node, source_numbers: list[int | None], old_path: PlatePath, new_path: PlatePath
) -> Node:
    """Remap per-instance parameters: a new plate repeats them; a larger count adds empty ones."""
    old_count_by_plate = {plate.id: plate.count for plate in old_path}
    if not old_count_by_plate.keys() >= {plate.id for plate in new_path}:
        source_numbers = [
            to_instance_number(old_path, to_plate_indices(new_path, instance_number))
            for instance_number in range(len(source_numbers))
        ]
    if isinstance(node.cpd, FixedParameter) and len(values := node.cpd.values) > 1:
        return replace(
            node,
            cpd=FixedParameter(
                tuple(None if source is None else values[source] for source in source_numbers)
            ),
        )
    if not node.has_untied_parameters:
        return node
    if not (cpd := node.discrete_cpd).is_empty:
        instance_cpts = cpd.values.reshape(count_instances(old_path), -1)
        check_cpt_size(node.name, instance_cpts.shape[1] * len(source_numbers))
        instance_cpts = np.vstack([instance_cpts, np.full(instance_cpts.shape[1], np.nan)])
        selected_cpts = instance_cpts[
            [-1 if source is None else source for source in source_numbers]
        ]
        cpd = TabularCpd.from_rows(selected_cpts.reshape(-1, len(node.states)))
    return replace(node, cpd=cpd, has_untied_parameters=bool(new_path))
