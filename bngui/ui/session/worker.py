"""Running cancelable tasks on a background thread."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from bngui.errors import Error
from bngui.progress import ProgressCallback, TaskCanceledError


@dataclass
class _TaskRequest:
    """A submitted task and its outcome."""

    generation: int
    task: Callable[[ProgressCallback], Any]
    on_result: Callable[[Any], None]
    result: Any = None
    error: Exception | None = None
    progress_fraction: float | None = None
    finished_event: threading.Event = field(default_factory=threading.Event)


class Worker(QObject):
    """Runs one task and queues at most one more. Only the newest task's result is delivered.

    Each task receives a progress callback, which raises once the task has been canceled.
    """

    busy_changed = Signal()
    aborted = Signal()  # by the user
    finished_in_background = Signal()  # a result was delivered after `submit_task` had returned
    failed = Signal(str)
    _request_finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.task_name = ""
        self._generation = 0
        self._queued_request: _TaskRequest | None = None
        self._running_request: _TaskRequest | None = None
        self._is_closed = False
        self._close_lock = threading.Lock()
        self._request_finished.connect(
            self._on_request_finished, Qt.ConnectionType.QueuedConnection
        )

    @property
    def is_idle(self) -> bool:
        return self._running_request is None

    @property
    def progress_fraction(self) -> float | None:
        """The completed fraction of the running task, if it reports one."""
        return self._running_request.progress_fraction if self._running_request else None

    def submit_task[T](
        self,
        task_name: str,
        task: Callable[[ProgressCallback], T],
        on_result: Callable[[T], None],
        timeout: float = 0.0,
    ) -> None:
        """Run `task` on a background thread and pass its result to `on_result` on the GUI thread.

        Block for at most `timeout` seconds; if `task` finishes in that time, call `on_result`
        synchronously. A later submission cancels this one.
        """
        self._generation += 1
        request = self._queued_request = _TaskRequest(self._generation, task, on_result)
        self._set_task_name(task_name)
        self._start_queued_request()
        if timeout and self._running_request is request and request.finished_event.wait(timeout):
            self._deliver_result(request)

    def cancel_task(self) -> None:
        """Cancel the running and the queued task, so that neither delivers a result."""
        self._generation += 1
        self._queued_request = None
        self._set_task_name("")

    def abort_task(self) -> None:
        """Cancel the task at the user's request, and emit `aborted` if there was one."""
        if self.task_name:
            self.cancel_task()
            self.aborted.emit()

    def stop_permanently(self, wait: bool = False) -> None:
        """Cancel all tasks before this object is destroyed. `wait` is required if they use Qt."""
        self.blockSignals(True)
        self.cancel_task()
        with self._close_lock:
            self._is_closed = True
        if wait and self._running_request:
            self._running_request.finished_event.wait()

    def _set_task_name(self, task_name: str) -> None:
        if task_name != self.task_name:
            self.task_name = task_name
            self.busy_changed.emit()

    def _start_queued_request(self) -> None:
        if self._queued_request and not self._running_request:
            self._running_request, self._queued_request = self._queued_request, None
            threading.Thread(
                target=self._run_request, args=(self._running_request,), daemon=True
            ).start()

    def _run_request(self, request: _TaskRequest) -> None:
        def report_progress(fraction: float | None = None, /) -> None:
            if request.generation != self._generation:
                raise TaskCanceledError
            if fraction is not None:
                request.progress_fraction = fraction

        try:
            request.result = request.task(report_progress)
        except Exception as error:  # reported or raised again on the GUI thread
            request.error = error
        with self._close_lock:
            if not self._is_closed:
                self._request_finished.emit(request)
        request.finished_event.set()

    def _on_request_finished(self, request: _TaskRequest) -> None:
        is_current = request is self._running_request and request.generation == self._generation
        self._deliver_result(request)
        if is_current:
            self.finished_in_background.emit()

    def _deliver_result(self, request: _TaskRequest) -> None:
        if request is not self._running_request:
            return
        self._running_request = None
        self._start_queued_request()
        if request.generation != self._generation:
            return
        self._set_task_name("")
        if isinstance(request.error, Error):
            self.failed.emit(str(request.error))
        elif request.error:
            raise request.error
        else:
            request.on_result(request.result)
