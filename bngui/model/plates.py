"""Plates, and the ids of the node instances that they represent.

A node's plate path lists its enclosing plates, outermost first. Its instances are numbered from 0,
with the innermost plate's index changing fastest. A node outside every plate has one instance,
whose id is the template id.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from bngui.model.ids import GroundId, TemplateId

MAX_PLATE_DEPTH = 8
_INSTANCE_ID_STRIDE = 1_000_003  # exceeds every template id; odd, so that instance ids hash well


@dataclass(frozen=True, slots=True)
class Plate:
    """A subgraph that is repeated `count` times."""

    id: int
    index_name: str
    count: int
    parent_plate_id: int | None = None


type PlatePath = tuple[Plate, ...]


def get_template_id(node_id: int) -> TemplateId:
    """Return the id of the template node of which `node_id` is an instance."""
    return TemplateId(node_id % _INSTANCE_ID_STRIDE)


def get_instance_number(node_id: int) -> int:
    """Return the zero-based position of `node_id` among the instances of its template node."""
    return max(0, node_id // _INSTANCE_ID_STRIDE - 1)


def count_instances(plate_path: PlatePath) -> int:
    """Return the number of instances of a node with `plate_path`."""
    return math.prod(plate.count for plate in plate_path)


def compute_instance_ids(template_id: int, plate_path: PlatePath) -> Sequence[GroundId]:
    """Return the ground node ids of the instances of `template_id`, in instance order."""
    first_id = template_id + _INSTANCE_ID_STRIDE if plate_path else template_id
    end_id = first_id + _INSTANCE_ID_STRIDE * count_instances(plate_path)
    return cast("Sequence[GroundId]", range(first_id, end_id, _INSTANCE_ID_STRIDE))


def to_plate_indices(plate_path: PlatePath, instance_number: int) -> dict[int, int]:
    """Return the index of instance `instance_number` in each plate, keyed by plate id."""
    instance_index_by_plate = {}
    for plate in reversed(plate_path):
        instance_number, instance_index_by_plate[plate.id] = divmod(instance_number, plate.count)
    return instance_index_by_plate


def to_instance_number(plate_path: PlatePath, instance_index_by_plate: Mapping[int, int]) -> int:
    """Invert `to_plate_indices`. A missing index is 0, and one that is too large is clamped."""
    instance_number = 0
    for plate in plate_path:
        instance_number = instance_number * plate.count + min(
            instance_index_by_plate.get(plate.id, 0), plate.count - 1
        )
    return instance_number


def get_common_plates(first_path: PlatePath, second_path: PlatePath) -> PlatePath:
    """Return the common prefix of two plate paths."""
    return tuple(
        plate
        for plate, other_plate in zip(first_path, second_path, strict=False)
        if plate.id == other_plate.id
    )
