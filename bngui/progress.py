"""The callback through which a long computation reports progress and is canceled."""

from typing import Protocol


class TaskCanceledError(Exception):
    """Unwinds a canceled task. It is not an `Error`, so handlers of invalid input let it pass."""


class ProgressCallback(Protocol):
    """Called periodically, with the completed fraction if it is known.

    It raises `TaskCanceledError` to cancel the computation.
    """

    def __call__(self, progress_fraction: float | None = None, /) -> None: ...


def ignore_progress(progress_fraction: float | None = None, /) -> None:
    """Do nothing. This is the default `ProgressCallback`."""
