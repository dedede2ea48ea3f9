"""Edits to the lesson. During playback they keep `lesson_step_index` up to date."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bngui.model.lesson import LessonStep, LessonView, check_lesson_limits
from bngui.model.state import DocumentState


def to_document_state(step: LessonStep) -> DocumentState:
    """Return a document state with the network, diagram and query of `step`."""
    return DocumentState(step.network, step.diagram, step.query)


def show_step(document_state: DocumentState, step_index: int) -> DocumentState:
    """Return the state that plays step `step_index` of the lesson."""
    return replace(
        to_document_state(document_state.lesson[step_index]),
        lesson=document_state.lesson,
        lesson_step_index=step_index,
    )


def add_step(
    document_state: DocumentState, step_index: int, view: LessonView, has_vote: bool = False
) -> DocumentState:
    """Insert a snapshot of `document_state` and `view` as step `step_index`."""
    step = LessonStep(
        document_state.network,
        document_state.diagram,
        document_state.query,
        view,
        has_vote=has_vote,
    )
    return _with_steps(
        document_state,
        (*document_state.lesson[:step_index], step, *document_state.lesson[step_index:]),
        step_index,
    )


def update_step_snapshot(
    document_state: DocumentState, step_index: int, view: LessonView
) -> DocumentState:
    """Replace the snapshot in step `step_index`, and keep its title, caption and vote."""
    return set_step_fields(
        document_state,
        step_index,
        network=document_state.network,
        diagram=document_state.diagram,
        query=document_state.query,
        view=view,
    )


def set_step_fields(document_state: DocumentState, step_index: int, **fields: Any) -> DocumentState:
    """Replace the `LessonStep` fields of step `step_index` that `fields` names."""
    steps = list(document_state.lesson)
    steps[step_index] = replace(steps[step_index], **fields)
    return _with_steps(document_state, steps, document_state.lesson_step_index)


def move_step(document_state: DocumentState, old_index: int, new_index: int) -> DocumentState:
    """Move the step at `old_index` to `new_index`."""
    order = list(range(len(document_state.lesson)))
    order.insert(new_index, order.pop(old_index))
    return _with_steps(
        document_state,
        [document_state.lesson[i] for i in order],
        order.index(document_state.lesson_step_index or 0),
    )


def remove_step(document_state: DocumentState, step_index: int) -> DocumentState:
    """Remove step `step_index`. During playback, show the adjacent step."""
    steps = document_state.lesson[:step_index] + document_state.lesson[step_index + 1 :]
    new_state = replace(document_state, lesson=steps, lesson_step_index=None)
    return (
        new_state
        if document_state.lesson_step_index is None or not steps
        else show_step(new_state, min(step_index, len(steps) - 1))
    )


def _with_steps(
    document_state: DocumentState, steps: Sequence[LessonStep], current_index: int | None
) -> DocumentState:
    check_lesson_limits(steps)
    return replace(
        document_state,
        lesson=tuple(steps),
        lesson_step_index=None if document_state.lesson_step_index is None else current_index,
    )
