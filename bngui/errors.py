"""The exceptions that invalid input raises."""

from collections.abc import Callable


class Error(Exception):
    """The base of every error that bngui raises about its input."""


class UnknownNameError(Error):
    """No node or state has the given name."""


class QueryError(Error):
    """A query or its evidence is invalid for the network."""


class ImpossibleEvidenceError(QueryError):
    """Evidence of probability zero."""


class UnfinishedError(Error):
    """A result requires a CPD that is empty or has a row that does not sum to 1."""


class EditError(Error):
    """An edit would make the network invalid."""


class LimitError(Error):
    """Input beyond a documented limit of size."""


class FileError(Error):
    """A file that cannot be read or written."""

    def __init__(self, message: str, line: int | None = None) -> None:
        message = " ".join(message.splitlines())
        super().__init__(message if line is None else f"line {line}: {message}")


class UnrecognizedFormatError(FileError):
    """The content of a file matches no supported format."""


class AmbiguousOrderError(FileError):
    """The parent order of a file's CPTs is ambiguous, so the user must specify it."""


class EncodingError(FileError):
    """A file that is not readable in the encoding that was given or assumed."""


class LossError(FileError):
    """Saving would lose parameters, and `allow_loss` is false."""


def capture_error[T](compute: Callable[[], T]) -> T | Error:
    """Return the result of `compute`, or the `Error` that it raises.

    The error has no traceback, so storing it does not keep the computation's arrays in memory.
    """
    try:
        return compute()
    except Error as error:
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)
