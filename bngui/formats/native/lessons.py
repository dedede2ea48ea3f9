"""Conversion between a lesson and its records. Steps that share a network store it once."""

from collections.abc import Sequence

from bngui.edits.lessons import to_document_state
from bngui.errors import Error, FileError
from bngui.formats.native.networks import from_network_record, to_network_record
from bngui.formats.native.queries import from_query_record, to_query_record
from bngui.formats.native.schema import StepRecord
from bngui.model.lesson import LessonStep, LessonView, check_lesson_limits
from bngui.model.state import DocumentState


def from_step_records(
    records: Sequence[StepRecord], document_state: DocumentState
) -> tuple[LessonStep, ...]:
    """Return the lesson steps of `records`, which may refer to the network of `document_state`."""
    steps: list[LessonStep] = []
    for step_number, record in enumerate(records, 1):
        try:
            steps.append(_from_step_record(record, document_state, steps))
            check_lesson_limits(steps)
        except Error as error:
            raise FileError(f"in step {step_number} of its lesson: {error}") from None
    return tuple(steps)


def to_step_records(document_state: DocumentState) -> list[StepRecord]:
    """Return a record for each lesson step of `document_state`."""
    records = []
    diagrams_by_network_id = {id(document_state.network): [(0, document_state.diagram)]}
    for step_number, step in enumerate(document_state.lesson, 1):
        network, view = step.network, step.view
        stored_diagrams = diagrams_by_network_id.setdefault(id(network), [])
        source_step_number = next(
            (
                stored_number
                for stored_number, diagram in stored_diagrams
                if diagram == step.diagram
            ),
            None,
        )
        if source_step_number is None:
            stored_diagrams.append((step_number, step.diagram))
        instance_indices = tuple(
            view.instance_index_by_plate.get(plate_id, 0) for plate_id in network.plates
        )
        records.append(
            StepRecord(
                title=step.title,
                caption=step.caption,
                vote=step.has_vote,
                area=view.visible_rect,
                path=view.path_index,
                subject=""
                if view.blanket_node_id is None
                else network.nodes[view.blanket_node_id].name,
                copies=instance_indices if any(instance_indices) else (),
                query=to_query_record(step.query, network.ground_network),
                like=source_step_number,
                network=to_network_record(to_document_state(step))
                if source_step_number is None
                else None,
            )
        )
    return records


def _from_step_record(
    record: StepRecord, document_state: DocumentState, previous_steps: Sequence[LessonStep]
) -> LessonStep:
    source: DocumentState | LessonStep
    if record.network is not None and record.like is None:
        source = from_network_record(record.network)
    elif record.network is None and record.like is not None and record.like <= len(previous_steps):
        source = previous_steps[record.like - 1] if record.like else document_state
    else:
        raise FileError('it needs either a "network", or "like" with the number of an earlier step')
    network = source.network
    area = record.area
    if area and not (area[0] < area[2] and area[1] < area[3]):
        raise FileError('its "area" must be left, top, right and bottom')
    inspected_node_id = network.resolve_name(record.subject) if record.subject else None
    instance_index_by_plate = {
        plate_id: index
        for plate_id, index in zip(network.plates, record.copies, strict=False)
        if index
    }
    query = from_query_record(record.query, network.ground_network)
    view = LessonView(area, record.path, inspected_node_id, instance_index_by_plate)
    return LessonStep(
        network, source.diagram, query, view, record.title, record.caption, record.vote
    )
