"""The status bar: hints, messages, and the progress of background tasks."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from bngui.ui.session.worker import Worker
from bngui.ui.widgets.text_fields import (
    create_button,
    create_plain_label,
    format_plain_tooltip,
    set_style_property,
)


class StatusBar(QStatusBar):
    """Shows a hint, which a message replaces temporarily, and the progress of `workers`."""

    message_changed = Signal(str)  # with the message, or "" when it is cleared

    def __init__(self, workers: Sequence[Worker]) -> None:
        super().__init__(sizeGripEnabled=False)
        self.label = create_plain_label(tone="muted")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.label.setContentsMargins(12, 2, 0, 2)
        self.addWidget(self.label, 1)
        self._hint = ""
        self._message_timer = QTimer(self, singleShot=True, interval=9000)
        self._message_timer.timeout.connect(self.clear_message)
        self._workers = workers
        self._task_label = create_plain_label()
        self.cancel_button = create_button("Cancel", self._abort_tasks)
        self.progress_bar = QProgressBar(maximum=0, textVisible=False)
        self._progress_widgets = (self._task_label, self.progress_bar, self.cancel_button)
        self.progress_bar.setFixedSize(110, 8)
        for widget in self._progress_widgets:
            self.addPermanentWidget(widget)
            widget.hide()
        self._progress_timer = QTimer(self, singleShot=True)
        self._progress_timer.timeout.connect(self._show_progress)
        for worker in workers:
            worker.busy_changed.connect(self._on_busy_changed)

    def set_hint(self, text: str) -> None:
        """Set the text that is displayed while there is no message."""
        self._hint = text
        if not self._message_timer.isActive():
            self._set_label(text, "muted")

    def show_message(self, text: str, tone: str = "plain") -> None:
        """Display `text` in the style `tone` until the message timer expires."""
        self._set_label(text, tone)
        self.label.setToolTip(format_plain_tooltip(text))
        self._message_timer.start()
        self.message_changed.emit(text)

    def show_error(self, text: str) -> None:
        """Display `text` as an error message."""
        self.show_message(text, "error")

    def clear_message(self) -> None:
        """Remove the message, and display the hint again."""
        self._message_timer.stop()
        self.label.setToolTip("")
        self.message_changed.emit("")
        self._set_label(self._hint, "muted")

    def _set_label(self, text: str, tone: str) -> None:
        self.label.setText(text)
        set_style_property(self.label, "tone", tone)

    def _on_busy_changed(self) -> None:
        if any(worker.task_name for worker in self._workers):
            self._progress_timer.start(500)
        else:
            self._progress_timer.stop()
            self._show_progress()

    def _show_progress(self) -> None:
        busy_worker = next((worker for worker in self._workers if worker.task_name), None)
        task_name, progress_fraction = (
            (busy_worker.task_name, busy_worker.progress_fraction) if busy_worker else ("", None)
        )
        self.progress_bar.setMaximum(0 if progress_fraction is None else 100)
        self.progress_bar.setValue(round(100 * (progress_fraction or 0)))
        if busy_worker:
            self._progress_timer.start(150)
        self._task_label.setText(f"{task_name}…")
        for widget in self._progress_widgets:
            widget.setVisible(bool(task_name))

    def _abort_tasks(self) -> None:
        for worker in self._workers:
            worker.abort_task()
