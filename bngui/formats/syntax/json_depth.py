"""The nesting limit for JSON text, checked before a recursive decoder sees it."""

import re

import numpy as np

from bngui.errors import LimitError
from bngui.formats.syntax.scanner import MAX_NESTING_DEPTH

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # +1 and -1 as int8
_NON_DELIMITERS = bytes(set(range(256)) - set(b'[{]}"'))


def check_json_depth(text: str) -> None:
    """Raise `LimitError` if brackets outside strings nest deeper than `MAX_NESTING_DEPTH`."""
    data = text.encode(errors="replace")
    unescaped = _ESCAPE.sub(b"", data) if "\\" in text else data
    delimiters = unescaped.translate(_DEPTH_CHANGES, _NON_DELIMITERS)
    changes = np.frombuffer(b"".join(delimiters.split(b'"')[::2]), np.int8)  # outside strings
    # The sum passes the limit before int8 could overflow, as it moves in steps of 1.
    if changes.cumsum(dtype=np.int8).max(initial=0) > MAX_NESTING_DEPTH:
        raise LimitError(
            f"its brackets are nested too deeply; the limit is {MAX_NESTING_DEPTH} levels"
        )
