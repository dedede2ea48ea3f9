"""A temporary editor of several lines, which opens over the text that it edits."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent, QFont, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bngui.ui.widgets.text_fields import CommitCallback, MultilineValueField

_MIN_WIDTH = 200
_VERTICAL_PADDING = 18


class MultilineInlineEditor(MultilineValueField):
    """Enter starts a new line. Ctrl+Enter or loss of focus commits, and Esc cancels."""

    def __init__(self, parent: QWidget, accessible_name: str, placeholder: str) -> None:
        super().__init__(accessible_name, placeholder)
        self.setParent(parent)
        self._parent_widget = parent
        self._target_rect = QRect()
        self._commit: CommitCallback | None = None
        self.textChanged.connect(self._fit_to_text)
        self.hide()

    @property
    def is_open(self) -> bool:
        return self._commit is not None

    def start_editing(
        self, text: str, font: QFont, target_rect: QRect, commit: CommitCallback
    ) -> None:
        """Show the editor over `target_rect`, with the cursor at the end of `text`."""
        self._target_rect, self._commit = target_rect, commit
        self.setFont(font)
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.show()
        self._fit_to_text()
        self.setFocus()

    def commit_text(self) -> None:
        """Commit modified text and close. Rejected text stays open, so that it is not lost."""
        commit, self._commit = self._commit, None
        if commit and self.document().isModified() and not commit(self.toPlainText().strip()):
            self._commit = commit
        else:
            self.close_editor()

    def close_editor(self) -> None:
        """Hide the editor without committing, and return the focus to its parent."""
        self._commit = None
        if self.hasFocus():
            self._parent_widget.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and _is_commit_key(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_editor()
        elif _is_commit_key(event):
            self.commit_text()
        else:
            super().keyPressEvent(event)
            event.accept()  # Do not propagate arrow keys to the parent widget.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        QPlainTextEdit.focusOutEvent(self, event)
        is_temporary = event.reason() in (
            Qt.FocusReason.PopupFocusReason,
            Qt.FocusReason.ActiveWindowFocusReason,
        )
        if self.is_open and not is_temporary:
            self.commit_text()

    def _fit_to_text(self) -> None:
        """Resize to show every line, within the parent widget."""
        area, target = self._parent_widget.rect(), self._target_rect
        width = min(max(target.width(), _MIN_WIDTH), area.width())
        self.resize(width, self.height())
        document = self.document()
        text_height = sum(
            self.blockBoundingRect(document.findBlockByNumber(index)).height()
            for index in range(min(document.blockCount(), 100))
        )
        min_height = 2 * self.fontMetrics().lineSpacing()
        height = min(round(max(text_height, min_height)) + _VERTICAL_PADDING, area.height())
        left = max(0, min(target.left(), area.width() - width))
        self.setGeometry(left, max(0, min(target.top(), area.height() - height)), width, height)
        if height < area.height():
            self.verticalScrollBar().setValue(0)


def _is_commit_key(event: QEvent) -> bool:
    return (
        isinstance(event, QKeyEvent)
        and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    )
