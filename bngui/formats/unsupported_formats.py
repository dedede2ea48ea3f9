"""Formats that are recognized but have no reader, each with conversion instructions."""

import re
from pathlib import Path
from typing import NamedTuple

from bngui.errors import FileError


class _UnsupportedFormat(NamedTuple):
    """The suffixes and signature of a format that has no reader."""

    description: str
    suffixes: tuple[str, ...]
    signature: str | None  # A regular expression, searched for at the start of the file.
    conversion_instructions: str

    def create_error(self) -> FileError:
        return FileError(
            f"it is {self.description}, which bngui does not read. {self.conversion_instructions}"
        )


_UNSUPPORTED_FORMATS = (
    _UnsupportedFormat(
        "a binary Netica file (.neta)", (".neta",), None, "Open it in Netica and save it as .dne"
    ),
    _UnsupportedFormat(
        "a binary Hugin file (.hkb)", (".hkb",), None, "Open it in Hugin and save it as .net"
    ),
    _UnsupportedFormat(
        "an R data file",
        (".rda", ".rds", ".rdata"),
        r"\ARD[XA]\d\n",
        "Load it in R and write it with bnlearn's write.bif",
    ),
    _UnsupportedFormat(
        "an OpenMarkov file (.pgmx)",
        (".pgmx",),
        r"\A\s*+(?:<\?xml[^>]*+>\s*+)?<ProbModelXML\b",
        "Save it as .elv in OpenMarkov, and translate that to Hugin's .net with Elvira",
    ),
    _UnsupportedFormat(
        "an Elvira file (.elv)",
        (".elv",),
        r"(?m)^[ \t]*+node[ \t]++\w++[ \t]*+\(finite-states\)",
        "Translate it to Hugin's .net with Elvira",
    ),
)


def check_supported_content(text: str) -> None:
    """Raise `FileError` if `text` begins like a format that has no reader."""
    for candidate in _UNSUPPORTED_FORMATS:
        if candidate.signature and re.search(candidate.signature, text[:4000]):
            raise candidate.create_error()


def check_supported_suffix(path: Path) -> None:
    """Raise `FileError` if the suffix of `path` is that of a format that has no reader."""
    for candidate in _UNSUPPORTED_FORMATS:
        if path.name.lower().removesuffix(".gz").endswith(candidate.suffixes):
            raise candidate.create_error() from None
