"""The current document state and its undo stack."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from bngui.model.state import DocumentState


class SnapshotCommand(QUndoCommand):
    """The only undo command. It holds two immutable states, so `redo` and `undo` cannot fail."""

    def __init__(
        self,
        name: str,
        before: DocumentState,
        after: DocumentState,
        set_state: Callable[[DocumentState], None],
    ):
        super().__init__(" ".join(name.split()))
        self.before, self.after, self._set_state = before, after, set_state

    def redo(self) -> None:
        self._set_state(self.after)

    def undo(self) -> None:
        self._set_state(self.before)


class Document(QObject):
    """Holds the state, and records each change on the active stack of `undo_group`."""

    state_about_to_change = Signal(object)  # with the new state, once for each command
    changed = Signal()  # once, however many commands a jump in the history runs

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = DocumentState()
        self.undo_group = QUndoGroup(self)
        self.main_stack = self.undo_stack = self.create_stack()
        self.activate_stack(self.main_stack)

    def create_stack(self) -> QUndoStack:
        """Add an undo stack to `undo_group`, and return it."""
        stack = QUndoStack(self.undo_group)
        stack.indexChanged.connect(self.changed)
        return stack

    def activate_stack(self, stack: QUndoStack) -> None:
        """Make `stack` the one that receives commands, and that Undo and the history act on."""
        self.undo_stack = stack
        self.undo_group.setActiveStack(stack)

    def push_state(self, name: str, document_state: DocumentState) -> None:
        """Change to `document_state` as one undo command called `name`."""
        self.undo_stack.push(SnapshotCommand(name, self.state, document_state, self.set_state))

    def set_state(self, document_state: DocumentState) -> None:
        """Assign the state without recording a command or emitting `changed`."""
        self.state_about_to_change.emit(document_state)
        self.state = document_state

    def merge_last_commands(self, name: str) -> None:
        """Replace the last two commands with one called `name`."""
        index = self.undo_stack.index() - 2
        first = self.undo_stack.command(index)
        assert isinstance(first, SnapshotCommand)
        merged = SnapshotCommand(name, first.before, self.state, self.set_state)
        # With this object's signals blocked, no model sees the intermediate states.
        with QSignalBlocker(self):
            self.undo_stack.setIndex(index)
        self.undo_stack.push(merged)

    def clear_history(self) -> None:
        """Empty the active stack, and emit `changed` once."""
        with QSignalBlocker(self):
            self.undo_stack.clear()
        self.changed.emit()

    def close_stacks(self) -> None:
        """Empty every stack silently, since a stack emits signals while it is being destroyed."""
        for stack in self.undo_group.stacks():
            stack.blockSignals(True)
            stack.clear()
