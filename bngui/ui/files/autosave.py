"""Keeping a window's recovery file up to date in the background."""

import contextlib
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from bngui.errors import Error
from bngui.model.state import DocumentState
from bngui.ui.files.recovery_files import DocumentOrigin, RecoveryFile
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker

_AUTOSAVE_DELAY_MS = 1500  # counted from the first edit that the recovery file lacks


class AutosaveController(QObject):
    """Writes the recovery file while the document is modified, and removes it once it is saved."""

    failed = Signal(str)  # only for the first of consecutive failures

    def __init__(self, session: Session, get_origin: Callable[[], DocumentOrigin]) -> None:
        super().__init__(session)
        self._session, self._get_origin = session, get_origin
        self.recovery_file = RecoveryFile()
        self.worker = Worker(self)
        self._autosaved_state: DocumentState | None = None  # the last state submitted for writing
        self._is_failing = False
        self.timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_DELAY_MS)
        self.timer.timeout.connect(self.sync_recovery_file)
        self.worker.failed.connect(self._on_sync_failed)
        session.document.changed.connect(self._schedule_sync)
        session.modification.changed.connect(self._schedule_sync)

    def use_recovery_file(self, recovery_file: RecoveryFile) -> None:
        """Continue with `recovery_file`, whose content has just been loaded into this window."""
        self.recovery_file, self._autosaved_state = (
            recovery_file,
            self._session.lesson.persistent_state,
        )

    def sync_recovery_file(self) -> None:
        """Write or remove the recovery file in the background, if it is out of date."""
        recovery_file, origin = self.recovery_file, self._get_origin()
        if (
            document_state := self._get_unsaved_state()
        ) is not self._autosaved_state or self._is_failing:
            self._autosaved_state = document_state
            self.worker.submit_task(
                "",
                lambda _: (
                    recovery_file.write_state(document_state, origin)
                    if document_state
                    else recovery_file.remove_files()
                ),
                self._on_sync_succeeded,
            )

    def finish_autosaving(self, discard_unsaved: bool) -> None:
        """Stop, and keep unsaved work in the recovery file unless `discard_unsaved` is true."""
        self.timer.stop()
        self.worker.stop_permanently(wait=True)
        with contextlib.suppress(Error):
            if (document_state := self._get_unsaved_state()) and not discard_unsaved:
                self.recovery_file.write_state(document_state, self._get_origin())
            else:
                self.recovery_file.remove_files()
        self.recovery_file.release_lock()

    def _get_unsaved_state(self) -> DocumentState | None:
        return (
            self._session.lesson.persistent_state
            if self._session.modification.is_modified
            else None
        )

    def _schedule_sync(self) -> None:
        if self._autosaved_state and not self._session.modification.is_modified:
            self.sync_recovery_file()
        elif not self.timer.isActive():
            self.timer.start()

    def _on_sync_succeeded(self, _: None) -> None:
        self._is_failing = False

    def _on_sync_failed(self, error_message: str) -> None:
        if not self._is_failing:
            self.failed.emit(f"Autosave does not work, so save often. {error_message}")
        self._is_failing = True
