"""Widget helpers, and text fields whose Undo reverts typing before document commands."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPlainTextEdit, QPushButton, QWidget

CommitCallback = Callable[[str], bool]  # returns False if the text is rejected

# On X11, Qt's text fields bind these keys, which would shadow the window's actions.
_WINDOW_SHORTCUTS = (
    Qt.KeyboardModifier.ControlModifier | Qt.Key.Key_U,
    Qt.KeyboardModifier.ControlModifier | Qt.Key.Key_E,
)


def with_accessible_name[W: QWidget](widget: W, name: str) -> W:
    """Set the name that a screen reader announces for `widget`, and return `widget`."""
    widget.setAccessibleName(name)
    return widget


def create_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    """Return a push button that calls `on_click` with no arguments."""
    widget = QPushButton(text, autoDefault=True)  # so that Enter presses it too
    widget.clicked.connect(lambda: on_click())
    return widget


def format_plain_tooltip(text: str) -> str:
    """Escape `text` for a tooltip, which Qt would otherwise interpret as HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:2000])}</p>" if text else ""


def create_plain_label(text: str = "", tone: str = "plain") -> QLabel:
    """Return a label that never interprets HTML. `tone` selects its style sheet color."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    label.setProperty("tone", tone)
    return label


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on, and repolish `widget` if it changed."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def commit_focused_field() -> None:
    """Commit the pending text of the focused field, so that the next command sees it."""
    if isinstance(focus_widget := QApplication.focusWidget(), TextField | MultilineValueField):
        focus_widget.commit_text()


def can_undo_typing(redo: bool = False) -> bool:
    """Return whether the focused field has typing to undo or, if `redo`, to redo."""
    focus_widget = QApplication.focusWidget()
    if not isinstance(focus_widget, QLineEdit | QPlainTextEdit):
        return False
    undo_source = focus_widget if isinstance(focus_widget, QLineEdit) else focus_widget.document()
    return undo_source.isRedoAvailable() if redo else undo_source.isUndoAvailable()


def undo_typing(redo: bool = False) -> bool:
    """Undo or, if `redo`, redo typing in the focused field; return whether there was any."""
    if is_available := can_undo_typing(redo):
        getattr(QApplication.focusWidget(), "redo" if redo else "undo")()
    return is_available


def _is_window_shortcut(event: QEvent) -> bool:
    """Return whether `event` is a shortcut override that the field must leave to the window.

    These are `_WINDOW_SHORTCUTS`, and Undo or Redo when the field has nothing to undo or redo.
    """
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    if event.keyCombination() in _WINDOW_SHORTCUTS:
        return True
    is_redo = event.matches(QKeySequence.StandardKey.Redo)
    return (is_redo or event.matches(QKeySequence.StandardKey.Undo)) and not can_undo_typing(
        is_redo
    )


class TextField(QLineEdit):
    """A line edit that leaves Undo and Redo to the window when it has no typing to revert."""

    def commit_text(self) -> None:
        """Write pending text to the document. Subclasses that edit the document override this."""

    def event(self, event: QEvent) -> bool:
        return False if _is_window_shortcut(event) else super().event(event)


class ValueField(TextField):
    """Displays a value, and commits a change on Enter or on loss of focus."""

    def __init__(self, accessible_name: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(accessible_name)
        self._value = ""
        self._on_commit: CommitCallback = lambda _: False
        self.editingFinished.connect(self.commit_text)

    def bind_value(self, value: str, on_commit: CommitCallback, *, is_new_target: bool) -> None:
        """Display `value`, and pass later edits to `on_commit`.

        Pending text is kept unless `value` has changed or `is_new_target` is true.
        """
        self._on_commit = on_commit
        if is_new_target or value != self._value:
            self._value = value
            self.setText(value)
            self.setCursorPosition(len(value) if self.hasFocus() else 0)

    def commit_text(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._on_commit(self.text())
            self.setText(self._value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._value)
        else:
            super().keyPressEvent(event)


class MultilineValueField(QPlainTextEdit):
    """The multiline counterpart of `ValueField`, which commits on loss of focus."""

    def __init__(self, accessible_name: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setAccessibleName(accessible_name)
        self._value = ""
        self._on_commit: CommitCallback = lambda _: False

    def bind_value(self, value: str, on_commit: CommitCallback, *, is_new_target: bool) -> None:
        """Display `value`, and pass later edits to `on_commit`, as `ValueField.bind_value` does."""
        self._on_commit = on_commit
        if is_new_target or value != self._value:
            self._value = value
            if value != self.toPlainText():
                self.setPlainText(value)
            self._clear_undo_history()

    def commit_text(self) -> None:
        """Pass the text to the commit callback if it was modified."""
        if self.document().isModified():
            self._clear_undo_history()
            self._on_commit(self.toPlainText())

    def event(self, event: QEvent) -> bool:
        return False if _is_window_shortcut(event) else super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit_text()

    def _clear_undo_history(self) -> None:
        self.document().clearUndoRedoStacks()
        self.document().setModified(False)


class InlineEditor(TextField):
    """A temporary field that opens over the text it edits."""

    def __init__(self, parent: QWidget, accessible_name: str) -> None:
        super().__init__(parent)
        self.setAccessibleName(accessible_name)
        self._parent_widget = parent
        self._on_commit: CommitCallback | None = None
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def start_editing(self, text: str, target_rect: QRect, on_commit: CommitCallback) -> None:
        """Show the editor centered on `target_rect`, with `text` selected."""
        self._on_commit = on_commit
        width = min(max(target_rect.width() + 24, 120), self._parent_widget.width())
        editor_rect = QRect(0, 0, width, self.sizeHint().height())
        editor_rect.moveCenter(target_rect.center())
        editor_rect.moveLeft(max(0, min(editor_rect.left(), self._parent_widget.width() - width)))
        self.setGeometry(editor_rect)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def commit_text(self, *, stays_open_on_error: bool = False) -> None:
        """Commit modified text and close, unless it is rejected and `stays_open_on_error`."""
        on_commit, self._on_commit = self._on_commit, None
        if on_commit and self.isModified() and not on_commit(self.text()) and stays_open_on_error:
            self._on_commit = on_commit
        else:
            self.close_editor()

    def close_editor(self) -> None:
        """Hide the editor without committing, and return the focus to its parent."""
        self._on_commit = None
        if self.hasFocus():
            self._parent_widget.setFocus()
        self.hide()

    @property
    def is_open(self) -> bool:
        return self._on_commit is not None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_editor()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit_text(stays_open_on_error=True)
        else:
            super().keyPressEvent(event)
            event.accept()  # Do not propagate arrow keys to the parent widget.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.is_open and event.reason() != Qt.FocusReason.PopupFocusReason:
            self.commit_text()
