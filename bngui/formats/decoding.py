"""Reading a file's bytes, gzipped or not, and decoding them to text."""

import codecs
import gzip
import zlib
from itertools import islice
from pathlib import Path

from bngui.errors import EncodingError, FileError, LimitError
from bngui.formatting import quote_text

MAX_BYTES = 512 * 2**20


def read_bytes(path: Path) -> bytes:
    """Return the content of `path`, decompressed if it is gzip data, up to `MAX_BYTES`."""
    try:
        with path.open("rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            chunks = list(islice(iter(lambda: source.read(2**20), b""), (MAX_BYTES >> 20) + 1))
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise FileError("its gzip data is damaged or truncated") from None
    except OSError as error:
        raise FileError(str(error.strerror)) from None
    if sum(map(len, chunks)) > MAX_BYTES:
        raise LimitError(f"its size exceeds the limit of {MAX_BYTES >> 20} MB")
    return b"".join(chunks)


def decode_bytes(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """Return the text of `data`, and the encoding that was assumed if it is not Unicode.

    An explicit `encoding` is applied strictly, and is never reported as assumed.
    """
    if encoding is not None:
        return _decode_with_encoding(data, encoding), None
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared_encoding = EncodingDetector.find_declared_encoding(data) or ""  # From an XML prolog.
    # Latin-1 accepts every byte, so the library neither guesses nor logs a warning.
    candidates = [
        "utf-8",
        *([] if "utf" in declared_encoding else [declared_encoding]),
        "windows-1252",
        "latin-1",
    ]
    decoded = UnicodeDammit(data, user_encodings=[name for name in candidates if name])
    used_encoding = decoded.original_encoding or "utf-8"
    return decoded.unicode_markup or "", None if "utf" in used_encoding else used_encoding


def _decode_with_encoding(data: bytes, encoding: str) -> str:
    try:
        return data.removeprefix(codecs.BOM_UTF8).decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise EncodingError(
            f"{quote_text(encoding)} is not a text encoding. Examples are utf-8, gbk, shift_jis "
            f"and windows-1251"
        ) from None
    except UnicodeError as error:
        line_number = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise EncodingError(f"its bytes are not valid {encoding}", line_number) from None
