"""Messages for the status bar, from code that has no access to widgets."""

from PySide6.QtCore import QObject, Signal


class Notifier(QObject):
    """Forwards messages to whichever widget displays them."""

    message_posted = Signal(str)
    error_posted = Signal(str)

    def show_message(self, text: str) -> None:
        """Report the outcome of a command."""
        self.message_posted.emit(text)

    def show_error(self, text: str) -> None:
        """Report why a command was rejected."""
        self.error_posted.emit(text)
