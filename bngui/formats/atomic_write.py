"""Atomic file replacement: the file always has either the old content or the new."""

import contextlib
import os
import shutil
import sys
import time
from pathlib import Path

from bngui.errors import FileError

# On Windows, a virus scanner or an indexer that has either file open blocks the rename briefly.
_RETRY_DELAYS = (0.02, 0.05, 0.1, 0.2, 0.4) if sys.platform == "win32" else ()  # seconds


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to a temporary file and rename that to `path`, or to the target of its link."""
    try:
        _replace_file(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise FileError(f"Cannot save {path}: {error.strerror}.") from None


def _replace_file(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "The file is read-only")
    temporary_path = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary_path.open("xb") as file:
            if path.exists():
                _copy_metadata(path, temporary_path)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _rename_with_retries(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _copy_metadata(source: Path, target: Path) -> None:
    """Copy the group, owner, mode and extended attributes, as far as the user may set them."""
    if sys.platform != "win32":
        status = source.stat()
        with contextlib.suppress(OSError):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
    shutil.copystat(source, target)


def _rename_with_retries(source: Path, target: Path) -> None:
    for delay in _RETRY_DELAYS:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    source.replace(target)
