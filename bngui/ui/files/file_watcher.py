"""Detecting that another program has modified the open file."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

type FileSignature = tuple[int, int] | None  # (mtime in ns, size), or None for a missing file


def read_file_signature(path: Path) -> FileSignature:
    """Return the modification time and size of `path`, or None if it is inaccessible."""
    try:
        stat_result = path.stat()
    except OSError:
        return None
    return stat_result.st_mtime_ns, stat_result.st_size


class FileWatcher(QObject):
    """Emits `changed` when the signature of one file changes."""

    changed = Signal()  # once for each change

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.file_signature: FileSignature = None  # as this window last read or wrote it
        self._reported_signature: FileSignature = None
        self._watcher = QFileSystemWatcher(self)
        # One save by another program can cause several notifications.
        self._debounce_timer = QTimer(self, singleShot=True, interval=300)
        self._debounce_timer.timeout.connect(self.poll_file)
        self._watcher.fileChanged.connect(lambda _: self._debounce_timer.start())

    def watch_file(self, path: Path | None, file_signature: FileSignature) -> None:
        """Watch `path`, which had `file_signature` when it was last read or written."""
        self.path, self.file_signature, self._reported_signature = (
            path,
            file_signature,
            file_signature,
        )
        self.poll_file()

    def poll_file(self) -> None:
        """Emit `changed` if the signature differs from the one that was last reported.

        This is also called on window activation, because network drives send no notifications.
        """
        # `QFileSystemWatcher` stops watching a replaced file, so the path is added again.
        if watched_paths := self._watcher.files():
            self._watcher.removePaths(watched_paths)
        if self.path is None:
            return
        if current_signature := read_file_signature(self.path):
            self._watcher.addPath(str(self.path))
        if current_signature != self._reported_signature:
            self._reported_signature = current_signature
            self.changed.emit()

    def has_external_changes(self, path: Path) -> bool:
        """Return whether `path` is the watched file, and another program has modified it."""
        return path == self.path and read_file_signature(path) not in (self.file_signature, None)
