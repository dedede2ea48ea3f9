"""Nodes and plates with their structural lookups: all that unrolling needs of a network."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Self

from bngui.model.dag import Dag
from bngui.model.ids import GroundId, IdT_co, TemplateId
from bngui.model.node import Node
from bngui.model.plates import (
    MAX_PLATE_DEPTH,
    Plate,
    PlatePath,
    compute_instance_ids,
    count_instances,
    to_instance_number,
)

MAX_NODES = 100_000
MAX_ARCS = 1_000_000


@dataclass(frozen=True)
class PlatedGraph(Generic[IdT_co]):  # noqa: UP046
    """Nodes and plates by id. It is the base class of `Network`."""

    nodes: Mapping[int, Node[IdT_co]] = field(default_factory=dict)
    title: str = ""
    notes: str = ""
    plates: Mapping[int, Plate] = field(default_factory=dict)

    def get_enclosing_plates(self, plate_id: int | None) -> PlatePath:
        """Return the plate path that ends with `plate_id`, cut at `MAX_PLATE_DEPTH` + 1 plates."""
        plate_path: PlatePath = ()
        while plate_id is not None and len(plate_path) <= MAX_PLATE_DEPTH:
            plate = self.plates[plate_id]
            plate_path = (plate, *plate_path)
            plate_id = plate.parent_plate_id
        return plate_path

    def get_plate_path(self, node: Node) -> PlatePath:
        """Return the plates that contain `node`, outermost first."""
        return self.get_enclosing_plates(node.plate_id)

    def get_instance_ids(self, node_id: int) -> Sequence[GroundId]:
        """Return the ground node ids of the instances of the template node `node_id`."""
        return compute_instance_ids(node_id, self.get_plate_path(self.nodes[node_id]))

    def get_instance_id(self, node_id: int, instance_index_by_plate: Mapping[int, int]) -> GroundId:
        """Return the id of the instance of `node_id` that has the given index in each plate."""
        return self.get_instance_ids(node_id)[
            to_instance_number(self.get_plate_path(self.nodes[node_id]), instance_index_by_plate)
        ]

    def get_plate_members(self, plate_id: int | None) -> set[int]:
        """Return the ids of the nodes in `plate_id`, including those in nested plates."""
        return self._member_ids_by_plate.get(plate_id, set())

    @cached_property
    def _member_ids_by_plate(self) -> dict[int | None, set[int]]:
        member_ids_by_plate: dict[int | None, set[int]] = {}
        if not self.plates:
            return member_ids_by_plate
        for node_id, node in self.nodes.items():
            for plate in self.get_plate_path(node):
                member_ids_by_plate.setdefault(plate.id, set()).add(node_id)
        return member_ids_by_plate

    def find_common_plate(self, node_ids: Collection[int]) -> int | None:
        """Return the id of the innermost plate that contains all of `node_ids`, if any."""
        plate_path = self.get_plate_path(self.nodes[min(node_ids)]) if node_ids else ()
        return next(
            (
                plate.id
                for plate in reversed(plate_path)
                if self.get_plate_members(plate.id).issuperset(node_ids)
            ),
            None,
        )

    @property
    def next_plate_id(self) -> int:
        return max(self.plates, default=0) + 1

    def without_empty_plates(self) -> Self:
        """Return a copy without the plates that contain no node."""
        return replace(
            self,
            plates={
                plate_id: plate
                for plate_id, plate in self.plates.items()
                if self.get_plate_members(plate_id)
            },
        )

    @cached_property
    def dag(self) -> Dag:
        return Dag({node_id: node.parents for node_id, node in self.nodes.items()})

    @cached_property
    def id_by_name(self) -> Mapping[str, IdT_co]:
        return {node.name: node.id for node in self.nodes.values()}

    @cached_property
    def next_node_id(self) -> TemplateId:
        return TemplateId(max(self.nodes, default=-1) + 1)

    def get_names(self, node_ids: Iterable[int]) -> tuple[str, ...]:
        """Return the names of `node_ids`, in the same order."""
        return tuple(self.nodes[node_id].name for node_id in node_ids)

    def with_nodes(self, changed_nodes: Iterable[Node]) -> Self:
        """Return a copy in which `changed_nodes` are added, or replace those with the same ids."""
        nodes: dict[int, Any] = {**self.nodes, **{node.id: node for node in changed_nodes}}
        return replace(self, nodes=nodes)

    def get_parent_sizes(self, node: Node) -> list[int]:
        """Return the cardinality of each parent of `node`.

        If `node` has untied parameters, its instance count comes first, as if it were a parent.
        """
        sizes = [self.nodes[parent_id].cardinality for parent_id in node.parents]
        return (
            [count_instances(self.get_plate_path(node)), *sizes]
            if node.has_untied_parameters
            else sizes
        )
