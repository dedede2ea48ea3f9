"""Playing a lesson on a second undo stack, while the user's own state is suspended."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from bngui.edits.lessons import show_step
from bngui.model.ids import TemplateId
from bngui.model.lesson import LessonStep, LessonView
from bngui.model.state import DocumentState
from bngui.ui.session.document import Document, SnapshotCommand
from bngui.ui.session.selection_model import SelectionModel, SelectionSnapshot


class _SuspendedWork(NamedTuple):
    document_state: DocumentState
    selection: SelectionSnapshot


class LessonSession(QObject):
    """Of the commands run during a lesson, only edits of the lesson reach the main stack."""

    step_about_to_change = Signal(object)  # with the state that shows the step, or leaves it

    def __init__(self, document: Document, selection: SelectionModel) -> None:
        super().__init__(document)
        self._document, self._selection = document, selection
        self._lesson_stack = document.create_stack()
        self._suspended_work: _SuspendedWork | None = None
        self.is_read_only = False  # true for a lesson from another file, such as the course

    @property
    def persistent_state(self) -> DocumentState:
        """The state that is saved: the user's own, with any edits of its lesson."""
        current_state = self._document.state
        if self._suspended_work is None:
            return current_state
        suspended_state = self._suspended_work.document_state
        if self.is_read_only or suspended_state.lesson is current_state.lesson:
            return suspended_state
        return replace(suspended_state, lesson=current_state.lesson)

    def play_step(self, index: int, read_only_steps: tuple[LessonStep, ...] = ()) -> None:
        """Show step `index` of the document's lesson, or begin to play `read_only_steps`."""
        document = self._document
        steps = read_only_steps or document.state.lesson
        step_state = show_step(replace(document.state, lesson=steps), index)
        if self._suspended_work is None:
            self._suspended_work = _SuspendedWork(document.state, self._selection.take_snapshot())
            self.is_read_only = bool(read_only_steps)
            document.activate_stack(self._lesson_stack)
            document.set_state(step_state)
            document.changed.emit()
            return
        self._enter_step(step_state)  # the current step starts again, too
        if step_state == document.state:
            document.changed.emit()
        else:
            document.push_state(f"Go to step {index + 1}", step_state)

    def stop_playing(self) -> None:
        """Restore the suspended state, and replay the edits of the lesson on the main stack."""
        if self._suspended_work is None:
            return
        document, (suspended_state, selection) = self._document, self._suspended_work
        commands = map(self._lesson_stack.command, range(self._lesson_stack.index()))
        lesson_edits = [
            (command.text(), command.after.lesson)
            for command in commands
            if isinstance(command, SnapshotCommand)
            and command.after.lesson is not command.before.lesson
        ]
        self.discard_playback()
        document.set_state(suspended_state)
        self._selection.restore_snapshot(selection)
        with QSignalBlocker(document):
            for name, steps in lesson_edits:
                document.push_state(name, replace(suspended_state, lesson=steps))
        document.changed.emit()

    def discard_playback(self) -> None:
        """Return to the main stack, dropping the lesson's commands and the suspended state."""
        self._suspended_work, self.is_read_only = None, False
        self._document.activate_stack(self._document.main_stack)
        with QSignalBlocker(self._lesson_stack):
            self._lesson_stack.clear()

    def detect_step_change(self, new_state: DocumentState) -> None:
        """Enter the step of `new_state` if it differs from that of the current state."""
        if _get_step_view(new_state) is not _get_step_view(self._document.state):
            self._enter_step(new_state)

    def _enter_step(self, new_state: DocumentState) -> None:
        self.step_about_to_change.emit(new_state)
        view = _get_step_view(new_state) or LessonView()
        node_ids = tuple(map(TemplateId, new_state.network.nodes.keys() & {view.blanket_node_id}))
        self._selection.restore_snapshot(
            SelectionSnapshot(node_ids, (), view.instance_index_by_plate)
        )


def _get_step_view(document_state: DocumentState) -> LessonView | None:
    """Return the current step's view, which keeps its identity when the step is edited or moved."""
    index = document_state.lesson_step_index
    return None if index is None else document_state.lesson[index].view
