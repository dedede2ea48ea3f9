"""The parts of a parsed file that its reader did not consume, as entries of the skipped list."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

_EMPTY_VALUES = ("", '""', "()")


class UnconsumedItem(NamedTuple):
    """An attribute, setting, element or block that the reader did not consume."""

    container: str  # the tag or kind of the enclosing element or block
    name: str
    value: str | None  # None for an element or block


def describe_unconsumed(
    items: Iterable[UnconsumedItem], defaults: Sequence[str], descriptions: Mapping[str, str]
) -> Iterator[str]:
    """Yield a description of each item that carries information.

    Both tables hold regular expressions for the whole of `container/name=value` (or
    `container/name`, for an element or block), in any letter case. An item that matches one of
    `defaults` is omitted. The others are described by the first matching key of `descriptions`,
    or else by their name.
    """

    def matches_pattern(pattern: str, path: str) -> bool:
        return re.fullmatch(pattern, path, re.IGNORECASE | re.DOTALL) is not None

    any_default = "|".join(defaults)
    for container, name, value in dict.fromkeys(items):
        path = f"{container}/{name}" if value is None else f"{container}/{name}={value}"
        if value not in _EMPTY_VALUES and not matches_pattern(any_default, path):
            texts = (text for key, text in descriptions.items() if matches_pattern(key, path))
            yield next(texts, name)
