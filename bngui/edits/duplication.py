"""Duplication of nodes, whose copies keep their other parents and so their whole CPDs."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bngui.edits.annotations import move_to_group, with_annotations
from bngui.edits.structure import insert_subnetwork
from bngui.model.diagram import Point
from bngui.model.network import Network
from bngui.model.plates import Plate
from bngui.model.state import DocumentState


def insert_duplicate(
    document_state: DocumentState, fragment: DocumentState, offset: Point
) -> DocumentState:
    """Insert `fragment`, which `extract_subnetwork` took from `document_state`, at `offset`.

    A copy has the parents of its original that are not in `fragment`. It stays in the original's
    plate and group, unless all of that is duplicated.
    """
    network = document_state.network
    inserted_state = insert_subnetwork(document_state, fragment, offset)
    copy_ids = {
        old_id: new_id for new_id, old_id in enumerate(fragment.network.nodes, network.next_node_id)
    }
    copies = {old_id: inserted_state.network.nodes[new_id] for old_id, new_id in copy_ids.items()}
    new_name_by_old = {network.nodes[old_id].name: copy.name for old_id, copy in copies.items()}
    new_plates = _duplicate_plates(network, copy_ids.keys())
    nodes = []
    for old_id, copy in copies.items():
        original = network.nodes[old_id]
        plate = new_plates.get(original.plate_id)
        nodes.append(
            replace(
                original,
                id=copy.id,
                name=copy.name,
                parents=tuple(copy_ids.get(parent_id, parent_id) for parent_id in original.parents),
                cpd=original.cpd.with_parents_renamed(new_name_by_old),
                plate_id=plate.id if plate else original.plate_id,
            )
        )
    plates = {**network.plates, **{plate.id: plate for plate in new_plates.values()}}
    new_network = replace(network, plates=plates).with_nodes(nodes)
    return _extend_annotations(replace(inserted_state, network=new_network), copy_ids)


def _duplicate_plates(network: Network, node_ids: Collection[int]) -> dict[int | None, Plate]:
    """Return a copy of each plate whose members are all in `node_ids`, by the original's id."""
    covered_ids = [
        plate_id
        for plate_id in network.plates
        if all(member_id in node_ids for member_id in network.get_plate_members(plate_id))
    ]
    new_id_by_old: dict[int | None, int] = {
        old_id: new_id for new_id, old_id in enumerate(covered_ids, network.next_plate_id)
    }
    return {
        plate.id: replace(
            plate,
            id=new_id_by_old[plate.id],
            parent_plate_id=new_id_by_old.get(plate.parent_plate_id, plate.parent_plate_id),
        )
        for plate in map(network.plates.__getitem__, covered_ids)
    }


def _extend_annotations(
    document_state: DocumentState, copy_ids: Mapping[int, int]
) -> DocumentState:
    """Label the arcs from outside parents, and add each ungrouped copy to its original's group."""
    annotations = document_state.diagram.annotations
    new_labels = {
        (parent_id, copy_ids[child_id]): label
        for (parent_id, child_id), label in annotations.label_by_arc.items()
        if child_id in copy_ids and parent_id not in copy_ids
    }
    document_state = with_annotations(
        document_state,
        replace(annotations, label_by_arc={**annotations.label_by_arc, **new_labels}),
    )
    copy_ids_by_group: dict[int, list[int]] = {}
    for old_id, new_id in copy_ids.items():
        if (group_id := annotations.get_group_id(old_id)) and not annotations.get_group_id(new_id):
            copy_ids_by_group.setdefault(group_id, []).append(new_id)
    for group_id, node_ids in copy_ids_by_group.items():
        document_state = move_to_group(document_state, node_ids, group_id)
    return document_state
