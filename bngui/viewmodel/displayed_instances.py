"""The instances of plates that the unrolled view displays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import (
    get_instance_number,
    get_template_id,
    to_instance_number,
    to_plate_indices,
)
from bngui.model.state import DocumentState
from bngui.model.unrolling import format_instance_names

_MAX_INSTANCES = 8
_MAX_INSTANCES_WITH_MONITORS = 5
_MAX_NESTED_INSTANCES = 3


def select_instance_indices(
    document_state: DocumentState, instance_index_by_plate: Mapping[int, int]
) -> dict[int, list[int]]:
    """Return the instance indices to display for each plate.

    They are the first few, the last, the current one, and those of the first X and Y nodes.
    """
    network = document_state.network
    query = document_state.query
    has_nested_plates = any(plate.parent_plate_id is not None for plate in network.plates.values())
    queried_instances = [
        to_plate_indices(
            network.get_plate_path(network.nodes[get_template_id(node_id)]),
            get_instance_number(node_id),
        )
        for node_id in (*query.x[:1], *query.y[:1])
    ]
    if has_nested_plates:
        max_count = _MAX_NESTED_INSTANCES
    elif document_state.diagram.has_any_monitor:
        max_count = _MAX_INSTANCES_WITH_MONITORS
    else:
        max_count = _MAX_INSTANCES
    leading_indices = range(max_count - 1)
    indices_by_plate = {}
    for plate_id, plate in network.plates.items():
        candidate_indices = {
            *leading_indices,
            plate.count - 1,
            *(
                index_by_plate.get(plate_id, 0)
                for index_by_plate in (instance_index_by_plate, *queried_instances)
            ),
        }
        indices_by_plate[plate_id] = sorted(
            index for index in candidate_indices if index < plate.count
        )
    return indices_by_plate


def build_instance_subnetwork(network: Network, instance_ids: Iterable[int]) -> Network:
    """Return the subnetwork of `instance_ids`, which may include instances of fixed parameters."""
    instances_by_template: dict[int, dict[int, dict[int, int]]] = {
        node_id: {} for node_id in network.nodes
    }
    for node_id in instance_ids:
        instances_by_template[get_template_id(node_id)][node_id] = to_plate_indices(
            network.get_plate_path(network.nodes[get_template_id(node_id)]),
            get_instance_number(node_id),
        )
    nodes = {}
    for node in network.nodes.values():
        for node_id, index_by_plate in instances_by_template[node.id].items():
            parent_ids = tuple(
                parent_instance_id
                for parent_id in node.parents
                for parent_instance_id, parent_indices in instances_by_template[parent_id].items()
                if all(
                    index_by_plate.get(plate_id, index) == index
                    for plate_id, index in parent_indices.items()
                )
            )
            instance = (
                _build_fixed_instance(network, node, node_id, index_by_plate)
                if node.is_fixed
                else network.ground_network.nodes[node_id]
            )
            nodes[node_id] = (
                instance
                if instance.parents == parent_ids
                else replace(instance, parents=parent_ids)
            )
    return Network(nodes)


def _build_fixed_instance(
    network: Network, node: Node, instance_id: int, index_by_plate: Mapping[int, int]
) -> Node:
    assert isinstance(node.cpd, FixedParameter)
    plate_path = network.get_plate_path(node)
    values = node.cpd.values
    ((name, label),) = format_instance_names(
        node, plate_path, [",".join(str(index_by_plate[plate.id] + 1) for plate in plate_path)]
    )
    instance_values: Sequence[float | None] = (
        [values[to_instance_number(plate_path, index_by_plate)]] if len(values) > 1 else values
    )
    return replace(
        node,
        id=instance_id,
        name=name,
        label=label,
        plate_id=None,
        cpd=FixedParameter(tuple(instance_values)),
    )
