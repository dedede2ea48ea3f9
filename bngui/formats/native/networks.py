"""Conversion between a network with its diagram and a `NetworkRecord`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Literal

import numpy as np

from bngui.errors import FileError
from bngui.formats.native.annotations import from_annotations_record, to_annotations_record
from bngui.formats.native.schema import NetworkRecord, NodeRecord, PlateRecord
from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formatting import format_count
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.dag import Arc
from bngui.model.diagram import MAX_COORDINATE, ControlPoints
from bngui.model.node import Node
from bngui.model.plates import Plate
from bngui.model.state import DocumentState


def from_network_record(record: NetworkRecord) -> DocumentState:
    """Return a document state with the network and the diagram of `record`."""
    document_state = _from_node_records(record.nodes, record.title, record.notes, record.plates)
    monitor_overrides = frozenset(
        node_id
        for node_id, node_record in enumerate(record.nodes)
        if node_record.bars not in (None, record.bars)
    )
    network = document_state.network
    id_by_name = network.id_by_name
    if unknown_names := set(record.focus) - id_by_name.keys():
        raise FileError(f"its focus has the unknown node {min(unknown_names)}")
    diagram = replace(
        document_state.diagram,
        auto_routed_arcs=frozenset(
            (id_by_name[name], node_id)
            for node_id, node_record in enumerate(record.nodes)
            for name in node_record.routed
            if name in node_record.parents and node_record.bends.get(name)
        ),
        focused_ids=frozenset(map(id_by_name.__getitem__, record.focus)) or None,
        annotations=from_annotations_record(record.annotations, network),
        shows_monitors=record.bars,
        monitor_overrides=monitor_overrides,
        layout_direction=record.arranged,
        plain_positions=_read_plain_positions(record),
        plain_route_hints=_read_route_hints(record, id_by_name, attrgetter("plain_bends")),
        monitor_positions={
            node_id: complex(*node_record.bars_position)
            for node_id, node_record in enumerate(record.nodes)
            if node_record.bars_position is not None
        },
        monitor_route_hints=_read_route_hints(record, id_by_name, attrgetter("bars_bends")),
        shows_ground_network=record.unrolled,
    )
    return DocumentState(network, diagram)


def to_network_record(document_state: DocumentState) -> NetworkRecord:
    """Return the record of the network and the diagram of `document_state`."""
    network, diagram = document_state.network, document_state.diagram
    plate_number_by_id = {plate_id: number for number, plate_id in enumerate(network.plates, 1)}
    return NetworkRecord(
        title=network.title,
        notes=network.notes,
        bars=diagram.shows_monitors,
        arranged=diagram.layout_direction,
        unrolled=diagram.shows_ground_network,
        plates=[
            PlateRecord(
                plate.index_name,
                plate.count,
                None
                if plate.parent_plate_id is None
                else plate_number_by_id[plate.parent_plate_id],
            )
            for plate in network.plates.values()
        ],
        nodes=[
            _to_node_record(node, document_state, plate_number_by_id)
            for node in network.nodes.values()
        ],
        focus=network.get_names(sorted(diagram.focused_ids or ())),
        annotations=to_annotations_record(diagram.annotations, network),
    )


def _read_route_hints(
    record: NetworkRecord,
    id_by_name: Mapping[str, int],
    get_bends: Callable[[NodeRecord], Mapping[str, Sequence[tuple[float, float]]]],
) -> dict[Arc, ControlPoints]:
    return {
        (id_by_name[name], node_id): tuple(complex(*point) for point in control_points)
        for node_id, node_record in enumerate(record.nodes)
        for name, control_points in get_bends(node_record).items()
        if name in node_record.parents
    }


def _read_plain_positions(record: NetworkRecord) -> dict[int, complex]:
    """Return the positions without monitors, which version 1 gives as factors in `stretch`."""
    positions = {}
    for node_id, node_record in enumerate(record.nodes):
        if node_record.plain_position is not None:
            positions[node_id] = complex(*node_record.plain_position)
        elif record.stretch and node_record.position is not None:
            coordinates = np.divide(node_record.position, record.stretch).round(1)
            positions[node_id] = complex(*coordinates.clip(-MAX_COORDINATE, MAX_COORDINATE))
    return positions


def _from_node_records(
    node_records: list[NodeRecord], title: str, notes: str, plate_records: Sequence[PlateRecord]
) -> DocumentState:
    builder = NetworkBuilder()
    builder.title, builder.notes = title, notes
    builder.plates = {
        plate_id: Plate(plate_id, plate.index, plate.count, plate.within)
        for plate_id, plate in enumerate(plate_records, 1)
    }
    for plate_number in (
        *(plate.within for plate in plate_records),
        *(record.plate for record in node_records),
    ):
        if plate_number is not None and plate_number not in builder.plates:
            raise FileError(f"there is no plate {plate_number}; they are numbered from 1")
    for record in node_records:
        node_spec = NodeSpec(
            record.name, record.states, record.parents, label=record.label, notes=record.notes
        )
        node_spec.position = None if record.position is None else complex(*record.position)
        node_spec.control_points_by_parent = {
            name: tuple(complex(*point) for point in control_points)
            for name, control_points in record.bends.items()
        }
        node_spec.is_latent = bool(record.latent)
        node_spec.plate_id = record.plate
        node_spec.continuous_cpd = _build_continuous_cpd(record)
        node_spec.states = () if record.kind else record.states
        node_spec.has_untied_parameters = bool(record.separate)
        builder.reserve_arcs(len(record.parents))
        builder.add_node(node_spec)
    for record, node_spec in zip(node_records, builder.node_specs.values(), strict=True):
        if record.severity or record.effects:
            if record.table or sorted(record.severity) != sorted(record.states):
                raise FileError(
                    f"the noisy-MAX node {record.name} takes no table, and needs a severity "
                    "that lists each state once"
                )
            node_spec.state_order = list(map(record.states.index, record.severity))
        if (rows := record.table or record.effects) or record.severity:
            row_count, state_count = builder.reserve_cpt(node_spec)
            if len(rows) != row_count or set(map(len, rows)) != {state_count}:
                raise FileError(
                    f"the table of {record.name} needs {format_count(row_count, 'row')} "
                    f"of {format_count(state_count, 'number')}"
                )
            node_spec.values = np.array(rows, dtype=np.float64)
    return builder.build_document_state()


def _build_continuous_cpd(record: NodeRecord) -> GaussianExpressions | FixedParameter | None:
    """Return the CPD of a Gaussian or fixed node, or None; reject the fields of another kind."""
    fields_by_kind = {
        None: record.states or record.table or record.severity or record.effects or record.separate,
        "gaussian": record.mean or record.variance,
        "fixed": record.values,
    }
    if any(fields for kind, fields in fields_by_kind.items() if kind != record.kind):
        raise FileError(
            f"{record.name} has fields that are not valid for a {record.kind or 'discrete'} node"
        )
    if record.separate and (record.plate is None or record.severity):
        raise FileError(f"{record.name} cannot have a table for each copy")
    if record.kind == "fixed":
        return FixedParameter(record.values)
    return GaussianExpressions(record.mean, record.variance) if record.kind else None


def _to_coordinates(point: complex | None) -> tuple[float, float] | None:
    return None if point is None else (point.real, point.imag)


def _to_bends(
    control_points_by_arc: Mapping[Arc, ControlPoints], node: Node, parent_names: Sequence[str]
) -> dict[str, list[tuple[float, float]]]:
    return {
        name: [(point.real, point.imag) for point in control_points]
        for parent_id, name in zip(node.parents, parent_names, strict=True)
        if (control_points := control_points_by_arc.get((parent_id, node.id)))
    }


def _to_node_record(
    node: Node, document_state: DocumentState, plate_number_by_id: Mapping[int, int]
) -> NodeRecord:
    diagram = document_state.diagram
    parent_names = document_state.network.get_names(node.parents)
    discrete_cpd, cpd = node.discrete_cpd, node.cpd
    rows = [] if discrete_cpd.is_empty else discrete_cpd.values.tolist()
    kind: Literal["gaussian", "fixed"] | None = None
    if node.is_fixed:
        kind = "fixed"
    elif node.is_gaussian:
        kind = "gaussian"
    state_order = discrete_cpd.state_order if isinstance(discrete_cpd, NoisyMaxCpd) else ()
    return NodeRecord(
        name=node.name,
        label=node.label,
        notes=node.notes,
        latent=node.is_latent or None,
        kind=kind,
        states=node.states,
        plate=None if node.plate_id is None else plate_number_by_id[node.plate_id],
        mean=cpd.mean if isinstance(cpd, GaussianExpressions) else "",
        variance=cpd.variance if isinstance(cpd, GaussianExpressions) else "",
        values=cpd.values if isinstance(cpd, FixedParameter) else (),
        separate=node.has_untied_parameters or None,
        parents=parent_names,
        position=_to_coordinates(diagram.positions.get(node.id)),
        bends=_to_bends(diagram.control_points_by_arc, node, parent_names),
        routed=tuple(
            name
            for parent_id, name in zip(node.parents, parent_names, strict=True)
            if (parent_id, node.id) in diagram.auto_routed_arcs
        ),
        plain_position=_to_coordinates(diagram.plain_positions.get(node.id)),
        plain_bends=_to_bends(diagram.plain_route_hints, node, parent_names),
        bars_position=_to_coordinates(diagram.monitor_positions.get(node.id)),
        bars_bends=_to_bends(diagram.monitor_route_hints, node, parent_names),
        bars=not diagram.shows_monitors if node.id in diagram.monitor_overrides else None,
        table=[] if node.is_noisy_max else rows,
        severity=tuple(node.states[state_index] for state_index in state_order),
        effects=rows if node.is_noisy_max else [],
    )
