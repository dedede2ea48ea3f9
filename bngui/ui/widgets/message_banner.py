"""A message above the editor, with buttons, that does not block the window."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
)

from bngui.ui.widgets.text_fields import create_button, create_plain_label, set_style_property


class MessageBanner(QFrame):
    """Displays an important message until the user responds to it."""

    def __init__(self) -> None:
        super().__init__()
        self.label = create_plain_label()
        self.label.setWordWrap(True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: dict[str, QPushButton] = {}
        self._row_layout = QHBoxLayout(self)
        self._row_layout.setContentsMargins(16, 8, 10, 8)
        self._row_layout.addWidget(self.label, 1)
        self.hide()

    def show_message(
        self,
        text: str,
        is_error: bool = False,
        callback_by_label: Mapping[str, Callable[[], object]] | None = None,
        *,
        is_dismissible: bool = True,
    ) -> None:
        """Show `text` and a button for each of `callback_by_label`, or hide if `text` is empty."""
        for old_button in self.buttons.values():
            old_button.hide()
            old_button.deleteLater()
        callbacks = dict(callback_by_label or {})
        if is_dismissible:
            callbacks["&Dismiss"] = self.hide
        self.buttons = {
            label.replace("&", ""): create_button(label, callback)
            for label, callback in callbacks.items()
            if text
        }
        for widget in self.buttons.values():
            self._row_layout.addWidget(widget)
        self.label.setText(text[:700])
        set_style_property(self, "failed", is_error)
        self.setVisible(bool(text))

    def show_error(self, text: str, details: str = "") -> None:
        """Show `text` as an error, with a button that copies `details` if there are any."""
        copy_action = {"&Copy details": lambda: QGuiApplication.clipboard().setText(details)}
        self.show_message(text, True, copy_action if details else None)
