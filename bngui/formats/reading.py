"""Loading a network in any format, which is detected from the content."""

import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bngui.errors import (
    AmbiguousOrderError,
    EncodingError,
    FileError,
    LimitError,
    UnrecognizedFormatError,
)
from bngui.formats.decoding import decode_bytes, read_bytes
from bngui.formats.network_builder import NetworkBuilder
from bngui.formats.registry import FORMATS, NATIVE_FORMAT, FileFormat
from bngui.formats.unsupported_formats import check_supported_content, check_supported_suffix
from bngui.formatting import format_list, quote_text
from bngui.model.state import DocumentState

type FilePath = str | os.PathLike[str]

_MAX_SIGNATURE_OFFSET = 100_000  # A format's signature must occur within this many characters.
_STRING_OR_COMMENT = (
    r'"(?:[^"\\\n]|\\.)*+"'
    r"|/\*[\s\S]*?(?:\*/|\Z)|<!--[\s\S]*?(?:-->|\Z)|^[ \t]*+(?://|%|#)[^\n]*+"
)


class ReadResult(NamedTuple):
    """A parsed file: its document state, its format, and what was skipped or assumed."""

    document_state: DocumentState
    format: FileFormat
    skipped: tuple[str, ...] = ()  # Descriptions of the file content that was not imported.
    assumed_encoding: str | None = None  # Set if the file is not Unicode and none was specified.


def load(
    path: FilePath, encoding: str | None = None, *, parents_reversed: bool | None = None
) -> DocumentState:
    """Read a network file of any supported format, gzipped or not.

    `encoding` names the text encoding of a file that is not Unicode. `parents_reversed` specifies
    the order of parents in a UAI file that pyAgrum may have written.
    """
    return read_file(path, parents_reversed, encoding).document_state


def read_file(
    path: FilePath, parents_reversed: bool | None = None, encoding: str | None = None
) -> ReadResult:
    """Like `load`, but also return the format, the skipped content and the assumed encoding."""
    try:
        return _read_path(Path(path), parents_reversed, encoding)
    except (FileError, LimitError) as error:
        raise type(error)(f"Cannot open {Path(path).name}: {str(error).rstrip('.')}.") from None


def _read_path(path: Path, parents_reversed: bool | None, encoding: str | None) -> ReadResult:
    text, assumed_encoding = decode_bytes(read_bytes(path), encoding)
    check_supported_content(text)
    warning = (
        f"The file is not Unicode, and was read as {assumed_encoding}. If names look wrong, "
        "specify its encoding."
    )
    try:
        read_result = read_text(text, parents_reversed)
    except FileError as error:
        check_supported_suffix(path)
        if assumed_encoding and not isinstance(
            error, AmbiguousOrderError | UnrecognizedFormatError
        ):
            raise EncodingError(f"{str(error).rstrip('.')}. {warning}") from None
        raise
    if assumed_encoding is None:
        return read_result
    document_state = replace(
        read_result.document_state, remarks=(warning, *read_result.document_state.remarks)
    )
    return read_result._replace(document_state=document_state, assumed_encoding=assumed_encoding)


def read_text(text: str, parents_reversed: bool | None = None) -> ReadResult:
    """Detect the format of `text` and parse it. `parents_reversed` is as in `load`."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.match(NATIVE_FORMAT.signature, text):
        return ReadResult(NATIVE_FORMAT.module.read_network(text), NATIVE_FORMAT)
    text = unicodedata.normalize("NFC", text).rstrip("\x1a\x00")
    if not (
        detection := _detect_format(text[:2000]) or _detect_format(text[:_MAX_SIGNATURE_OFFSET])
    ):
        format_names = format_list((candidate.name for candidate in FORMATS), len(FORMATS), "or")
        raise UnrecognizedFormatError(
            f"it is not a network in {format_names} form" if text.strip() else "the file is empty"
        )
    file_format, start, preamble = detection
    builder = NetworkBuilder(parents_reversed)
    if "{" in preamble and text[start] != "<":
        # `preamble` is malformed syntax, not a title: include it so that the reader reports it.
        start = 0
    elif preamble and not preamble.startswith("<"):
        builder.record_skipped(f"the text above the network ({quote_text(preamble)})")
    file_format.module.read_network("\n" * text.count("\n", 0, start) + text[start:], builder)
    return ReadResult(builder.build_imported_document_state(), file_format, tuple(builder.skipped))


def _detect_format(prefix: str) -> tuple[FileFormat, int, str] | None:
    """Return the format whose signature occurs first outside comments in `prefix`, or None.

    The result also has the offset of the signature and the text that precedes it.
    """
    prefix = re.sub(_STRING_OR_COMMENT, _replace_comment_with_spaces, prefix, flags=re.MULTILINE)
    detection = None
    first_offset = len(prefix) + 1
    for candidate in FORMATS[1:]:
        match = re.search(candidate.signature, prefix, re.IGNORECASE | re.MULTILINE)
        if match and match.start() < first_offset:
            first_offset = match.start()
            preamble = prefix[:first_offset].strip()
            detection = candidate, first_offset, preamble
            if not preamble:
                break
    return detection


def _replace_comment_with_spaces(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else re.sub(r".", " ", match[0])
