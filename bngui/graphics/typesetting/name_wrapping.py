"""Line breaking for node and state names, which often contain no spaces."""

import math
import re
from collections.abc import Iterator

from PySide6.QtGui import QFont

from bngui.graphics.typesetting.fonts import measure_text_width

MAX_NAME_LENGTH = 400  # characters; a longer name is truncated with an ellipsis
_MAX_WORD_LENGTH = 32  # characters; a longer run with no break opportunity is split
_BREAK_OPPORTUNITY = re.compile(
    r"(?<= )"
    r"|(?<=[^\W_]{2}[_/-])(?=[^\W_]{2})"  # snake_case, but not a subscript or a minus sign
    r"|(?<=[a-z]{2})(?=[A-Z][A-Za-z])"  # CamelCase
    r"|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"  # HTMLParser
)


def normalize_name(name: str) -> str:
    """Return `name` with single spaces, limited to `MAX_NAME_LENGTH` characters."""
    name = " ".join(name.split())
    return name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH - 1] + "…"


def wrap_name(name: str, font: QFont, max_width: float) -> list[str]:
    """Break `name` into the fewest lines of at most `max_width`, balanced in width.

    A word that is wider than `max_width` is kept whole.
    """
    name = normalize_name(name)
    if (total_width := measure_text_width(name, font)) <= max_width:
        return [name]
    words = [
        (word, measure_text_width(word.rstrip(), font), measure_text_width(word, font))
        for word in _iter_words(name)
    ]
    max_width = max(max_width, *(width for _, width, _ in words))
    lines = _fill_lines(words, max_width)
    min_width = total_width / (len(lines) + 1)
    while max_width - min_width > 4:  # Bisect for the least width that needs no further line.
        width = (min_width + max_width) / 2
        if len(narrower_lines := _fill_lines(words, width)) <= len(lines):
            lines, max_width = narrower_lines, width
        else:
            min_width = width
    return lines


def _iter_words(name: str) -> Iterator[str]:
    for word in filter(None, _BREAK_OPPORTUNITY.split(name)):
        chunk_length = math.ceil(len(word) / math.ceil(len(word) / _MAX_WORD_LENGTH))
        yield from (word[i : i + chunk_length] for i in range(0, len(word), chunk_length))


def _fill_lines(words: list[tuple[str, float, float]], max_width: float) -> list[str]:
    """Fill lines greedily with `words`: (text, width, width with the trailing space)."""
    lines: list[str] = []
    line_width = math.inf
    for word, width, advance in words:
        if line_width + width > max_width:
            lines.append("")
            line_width = 0.0
        lines[-1] += word
        line_width += advance
    return [line.rstrip() for line in lines]
