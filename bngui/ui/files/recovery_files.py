"""Copies of unsaved documents on disk, for recovery after a crash.

Each window has one recovery file with a random name, and owns it through a lock file. The lock of a
terminated process can be acquired by another process.
"""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QStandardPaths

from bngui.errors import FileError
from bngui.formats.atomic_write import write_atomically
from bngui.formats.writing import prepare_save
from bngui.model.state import DocumentState


class DocumentOrigin(NamedTuple):
    """A document's name, its save path, and the last known signature of that file."""

    name: str = ""
    path: str = ""
    file_signature: tuple[int, int] | None = None


def get_recovery_directory() -> Path:
    """Return the directory that contains the recovery files."""
    data_directory = QStandardPaths.writableLocation(
        QStandardPaths.StandardLocation.AppLocalDataLocation
    )
    return Path(data_directory) / "unsaved"


class RecoveryFile:
    """A native file, with a JSON metadata file for its origin and a lock file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or get_recovery_directory() / f"{os.urandom(8).hex()}.bngui"
        self._metadata_path = self.path.with_suffix(".json")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock never becomes stale through its age

    @classmethod
    def acquire_orphaned(cls) -> list[RecoveryFile]:
        """Lock and return the recovery files that no running window owns, oldest first."""
        candidates = (cls(path) for path in get_recovery_directory().glob("*.bngui"))
        acquired = (
            recovery_file
            for recovery_file in candidates
            if recovery_file._lock.tryLock(0) and recovery_file.path.exists()
        )
        return sorted(acquired, key=lambda recovery_file: recovery_file.modification_time)

    @property
    def modification_time(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    @property
    def origin(self) -> DocumentOrigin:
        try:
            # The `json` module also preserves file names that are not valid Unicode.
            name, path, file_signature = json.loads(self._metadata_path.read_bytes())
            return DocumentOrigin(name, path, file_signature and tuple(file_signature))
        except OSError, ValueError:
            return DocumentOrigin()

    def write_state(self, document_state: DocumentState, origin: DocumentOrigin) -> None:
        """Acquire the lock, and write `document_state` and `origin` atomically."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(
                f"Cannot create directory {self.path.parent}: {error.strerror}."
            ) from None
        if not (self._lock.isLocked() or self._lock.tryLock(0)):
            raise FileError(f"Cannot create a lock file in {self.path.parent}.")
        data = prepare_save(document_state, self.path).data
        # Delete old metadata first, so that a crash cannot pair it with another document.
        if is_origin_changed := self.origin != origin:
            self._metadata_path.unlink(missing_ok=True)
        write_atomically(self.path, data)
        if is_origin_changed:
            write_atomically(self._metadata_path, json.dumps(origin).encode())

    def remove_files(self) -> None:
        """Delete the document and its metadata, if this object owns the lock."""
        if self._lock.isLocked():
            self.path.unlink(missing_ok=True)
            self._metadata_path.unlink(missing_ok=True)

    def release_lock(self) -> None:
        """Allow another process to acquire this recovery file."""
        self._lock.unlock()
