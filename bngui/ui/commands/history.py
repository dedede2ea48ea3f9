"""Undo and redo, which act on text being typed before they act on the document."""

from bngui.ui.session.session import Session
from bngui.ui.widgets.text_fields import undo_typing


def undo_last_edit(session: Session) -> None:
    """Undo typing in the focused field, or else the last command."""
    stack = session.document.undo_stack
    if not undo_typing() and (name := stack.undoText()):
        stack.undo()
        session.notifier.show_message(f"Undone: {name}")


def redo_last_edit(session: Session) -> None:
    """Redo typing in the focused field, or else the last undone command."""
    stack = session.document.undo_stack
    if not undo_typing(redo=True) and (name := stack.redoText()):
        stack.redo()
        session.notifier.show_message(f"Redone: {name}")
