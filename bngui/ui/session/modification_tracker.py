"""Whether the document has changes that no file holds."""

from dataclasses import fields

from PySide6.QtCore import QObject, Signal

from bngui.model.diagram import Diagram
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.ui.session.lesson_session import LessonSession

# Every other field of the state counts as a change, including any field that is added later.
_EXCLUDED_FIELDS = ("lesson_step_index", "remarks", "query", "diagram")
_COMPARED_FIELDS = [
    field.name for field in fields(DocumentState) if field.name not in _EXCLUDED_FIELDS
]
_IDENTITY_FIELDS = ("network", "lesson")  # too large to compare by value after each edit


class ModificationTracker(QObject):
    """Compares the persistent state with the one that was last opened or saved."""

    changed = Signal()  # the saved state

    def __init__(self, lesson: LessonSession) -> None:
        super().__init__(lesson)
        self._lesson = lesson
        self._saved_state = lesson.persistent_state
        self._view_only_diagrams: list[Diagram] = []  # the saved diagram, with other display flags

    @property
    def is_modified(self) -> bool:
        """Asking a question or clicking a state is no modification, but typing a number is."""
        current, saved = self._lesson.persistent_state, self._saved_state
        return (
            any(_is_field_changed(current, saved, name) for name in _COMPARED_FIELDS)
            or _get_typed_numbers(current.query) != _get_typed_numbers(saved.query)
            or not self._is_saved_diagram(current.diagram)
        )

    def record_view_only_change(self, before: Diagram, after: Diagram) -> None:
        """Count the diagram `after` as saved if `before` is."""
        if self._is_saved_diagram(before):
            self._view_only_diagrams.append(after)

    def set_saved_state(self, document_state: DocumentState) -> None:
        """Compare with `document_state` from here on, without emitting `changed`."""
        self._saved_state, self._view_only_diagrams = document_state, []

    def mark_saved(self) -> None:
        """Record that a file holds the persistent state."""
        self.set_saved_state(self._lesson.persistent_state)
        self.changed.emit()

    def mark_unsaved(self) -> None:
        """Record that no file holds any state of this document."""
        self.set_saved_state(DocumentState())
        self.changed.emit()

    def _is_saved_diagram(self, diagram: Diagram) -> bool:
        is_view_only = any(diagram is other for other in self._view_only_diagrams)
        return is_view_only or diagram == self._saved_state.diagram


def _is_field_changed(current: DocumentState, saved: DocumentState, name: str) -> bool:
    current_value, saved_value = getattr(current, name), getattr(saved, name)
    if current_value is saved_value:
        return False
    return name in _IDENTITY_FIELDS or current_value != saved_value


def _get_typed_numbers(query: Query) -> object:
    return query.evidence.likelihoods, query.observations, query.hypothetical_values
