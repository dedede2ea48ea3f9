"""Validate the names of nodes and states, and generate unused ones."""

import itertools
import string
import unicodedata
from collections.abc import Container

from bngui.errors import EditError
from bngui.formatting import quote_text

MAX_NAME_LENGTH = 1000


def validate_name(text: str, used_names: Container[str], kind: str) -> str:
    """Return `text` with whitespace and Unicode normalized, or raise `EditError`.

    `kind` is the noun for the error message: "node" or "state".
    """
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name:
        raise EditError(f"A {kind} needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise EditError(f"A name may have at most {MAX_NAME_LENGTH:,} characters.")
    if name in used_names:
        raise EditError(f"There is already a {kind} named {quote_text(name)}. Choose another name.")
    return name


def generate_letter_name(used_names: Container[str]) -> str:
    """Return the first of a, b, …, z, a2, b2, … that is not in `used_names`."""
    suffixes = itertools.chain([""], map(str, itertools.count(2)))
    names = (letter + suffix for suffix in suffixes for letter in string.ascii_lowercase)
    return next(name for name in names if name not in used_names)


def make_unique_name(
    name: str, used_names: Container[str], last_suffix_by_stem: dict[str, int] | None = None
) -> str:
    """Return `name` if it is unused, or else its stem with the next unused numeric suffix.

    Pass the same `last_suffix_by_stem` to successive calls, so that no suffix is tested twice.
    """
    if name not in used_names:
        return name
    stem = name.rstrip(string.digits)
    last_suffix_by_stem = {} if last_suffix_by_stem is None else last_suffix_by_stem
    first_suffix = max(int(name[len(stem) :] or 1), last_suffix_by_stem.get(stem, 0)) + 1
    last_suffix_by_stem[stem] = next(
        suffix for suffix in itertools.count(first_suffix) if f"{stem}{suffix}" not in used_names
    )
    return f"{stem}{last_suffix_by_stem[stem]}"
