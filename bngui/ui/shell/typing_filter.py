"""Keeps typed text from running shortcuts."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.session.session import Session
from bngui.ui.widgets.shortcut_text import localize_modifiers

_WORD_TIMEOUT = 1000  # milliseconds after a letter within which the next key continues the word
_ROLE_KEYS = (Qt.Key.Key_X, Qt.Key.Key_Y, Qt.Key.Key_O)


class TypingFilter(QObject):
    """An event filter for a window, which sees the shortcut overrides that no child accepted.

    A letter without a shortcut, typed on the canvas, starts a word. The status bar then says how
    to name a node, and the rest of the word runs no shortcut except X, Y and O. That includes
    Backspace, which would delete the selection.
    """

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._word_timer = QTimer(self, singleShot=True, interval=_WORD_TIMEOUT)
        # The hint is deferred, since the edit that X, Y or O makes clears the status bar.
        self._hint_timer = QTimer(self, singleShot=True, interval=0)
        self._hint_timer.timeout.connect(self._show_naming_hint)
        session.selection.changed.connect(self._word_timer.stop)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        is_typing = _is_option_character(event) or self._track_word(event)
        if is_typing:
            event.accept()
        return is_typing

    def _track_word(self, event: QKeyEvent) -> bool:
        """Start, continue or end a word, and return whether `event` must run no shortcut."""
        if event.key() == Qt.Key.Key_Shift:
            return False
        is_unmodified = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        is_letter = event.key() < Qt.Key.Key_Escape and chr(event.key()).isalpha()
        if self._word_timer.isActive():
            is_in_word = is_letter or event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Space)
        else:
            is_in_word = is_letter and not self._has_shortcut(event)
        if not (is_in_word and is_unmodified and _has_canvas_focus()):
            self._word_timer.stop()
            return False
        self._word_timer.start()
        self._hint_timer.start()
        return event.key() not in _ROLE_KEYS

    def _has_shortcut(self, event: QKeyEvent) -> bool:
        if event.key() > Qt.Key.Key_ydiaeresis:  # Qt maps such a key to a Latin one for shortcuts
            return True
        keys = QKeySequence(event.keyCombination())
        return any(keys in action.shortcuts() for action in self._window.actions())

    def _show_naming_hint(self) -> None:
        if node := self._session.selection.single_node:
            caption = self._session.captions.get_caption(node.id)
            hint = f"To rename {caption}, press F2 or Enter, and then type."
        else:
            hint = localize_modifiers(
                "To add a node, double-click or press Ctrl+Enter. To rename one, select it and "
                "press F2."
            )
        self._session.notifier.show_message(hint)


def _has_canvas_focus() -> bool:
    return isinstance(QApplication.focusWidget(), EditorView)


def _is_option_character(event: QKeyEvent) -> bool:
    """Return whether `event` types a character into a text field with the Option key of macOS."""
    return (
        sys.platform == "darwin"
        and event.modifiers() == Qt.KeyboardModifier.AltModifier
        and isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit)
    )
