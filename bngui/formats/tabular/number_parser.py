"""Parse numbers that were typed, or formatted by a spreadsheet in any common locale.

A cell such as `1,200` has two readings, so a `NumberParser` is built from all the cells that share
a format: a pasted table, a list, or one column of a data set. It never returns NaN or infinity.
"""

import re
from collections.abc import Collection
from decimal import Decimal
from functools import cached_property

from bngui.errors import EditError
from bngui.formatting import quote_text
from bngui.model.cpds.discrete import MAX_CELL_VALUE

_MAX_NUMBER_LENGTH = 1000
_DECIMAL_MARKS = ".,"
_MISSING_MARKERS = frozenset(
    ("", "?", "-", "--", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none")
)
# NFKC normalization is unsuitable, because it turns 10² into 102.
_ASCII_EQUIVALENTS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # Full-width forms.
    **dict.fromkeys(map(ord, "\u2212\u2010\u2011\u2012\u2013\u2014"), ord("-")),
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), ord(" ")),
    ord("\u2019"): ord("'"),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff")),  # Zero-width characters are deleted.
}
# Most cells match this, have one reading, and are within range, so `float` can convert them.
_PLAIN_NUMBER = re.compile(
    r"-?(?![1-9]\d{0,2}[.,]\d{3}$)\d{1,20}(?:[.,]\d{1,30})?(?:[eE]-\d{1,3})?", re.ASCII
)


def _compile_number_pattern(decimal_mark: str) -> re.Pattern[str]:
    mark = f"[{decimal_mark}]"
    group_separator = f"[ '{_DECIMAL_MARKS.replace(decimal_mark, '')}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{group_separator}\d{{3}})+"
    if decimal_mark == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # Indian grouping: 12,34,567.
    ungrouped = rf"(?:\d+(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d{{1,3}})?"
    magnitude = rf"((?:{grouped})(?:{mark}\d*)?|{ungrouped})"
    return re.compile(rf"([-+]?){magnitude} *(?:(%)|/ *{magnitude})?", re.ASCII)


_PATTERN_BY_DECIMAL_MARK = {mark: _compile_number_pattern(mark) for mark in _DECIMAL_MARKS}


class AmbiguousNumberError(EditError):
    """The value of a cell depends on the decimal mark, which the other cells do not determine."""


class NumberParser:
    """Parse cells, resolving the decimal mark of `1,200` or `1.200` from all of `cells`.

    If no cell determines the mark, `1,200` is ambiguous and `1.200` is 1.2. With `may_be_counts`,
    `1.200` is ambiguous too when another cell is an integer above 1.
    """

    def __init__(self, cells: Collection[str], *, may_be_counts: bool = False) -> None:
        self._cells = cells
        self._may_be_counts = may_be_counts

    def parse_cell(self, text: str) -> float | None:
        """Return the finite value of `text`, or None if it is not a number.

        Raises `AmbiguousNumberError` if it has two readings.
        """
        if _PLAIN_NUMBER.fullmatch(text):
            return float(text.replace(",", "."))
        value_by_mark = _parse_with_each_mark(text)
        if len(set(value_by_mark.values())) < 2:
            return next(iter(value_by_mark.values()), None)
        if self._decimal_mark is None or (not self._decimal_mark and self._is_ambiguous(text)):
            decimal, integer = sorted(value_by_mark.values(), key=abs)
            raise AmbiguousNumberError(
                f"{quote_text(text)} may have a decimal mark or a thousands separator. "
                f"Write {decimal:.4f} or {integer:.15g}."
            )
        return value_by_mark[self._decimal_mark or "."]

    def _is_ambiguous(self, text: str) -> bool:
        return "," in normalize_number_text(text) or (self._may_be_counts and self._has_counts)

    @cached_property
    def _has_counts(self) -> bool:
        return any(cell.isdecimal() and float(cell) > 1 for cell in self._cells)

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The mark that the cells imply: "" if none implies one, None if they conflict."""
        readings = map(_parse_with_each_mark, set(self._cells))
        marks = {mark for reading in readings if len(reading) == 1 for mark in reading}
        return None if len(marks) > 1 else "".join(marks)


def parse_number(text: str, decimal_mark: str) -> float | None:
    """Return the value of a decimal, percentage or fraction with a known `decimal_mark`.

    Return None for any other text, and for a magnitude above `MAX_CELL_VALUE`.
    """
    if len(text) > _MAX_NUMBER_LENGTH:
        return None
    if not (match := _PATTERN_BY_DECIMAL_MARK[decimal_mark].fullmatch(normalize_number_text(text))):
        return None
    sign, numerator_text, percent_sign, denominator_text = match.groups()
    separators = str.maketrans({**dict.fromkeys(" '.,"), decimal_mark: "."})
    numerator = Decimal(sign + numerator_text.translate(separators))
    denominator = Decimal(100 if percent_sign else (denominator_text or "1").translate(separators))
    if not denominator:
        return None
    value = float(numerator / denominator)
    return value if abs(value) <= MAX_CELL_VALUE else None


def is_number(text: str) -> bool:
    """Return whether `text` is a number with either decimal mark."""
    return bool(_PLAIN_NUMBER.fullmatch(text) or _parse_with_each_mark(text))


def is_missing_marker(text: str) -> bool:
    """Return whether `text` is empty or a conventional marker for a missing value."""
    return normalize_number_text(text).casefold() in _MISSING_MARKERS


def format_number(value: float, decimal_mark: str) -> str:
    """Return text that `NumberParser` reads as exactly `value`, with no other cell as context."""
    if decimal_mark == ".":
        return repr(value)
    text = repr(value).removesuffix(".0").replace(".", decimal_mark)
    return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text) else text


def normalize_number_text(text: str) -> str:
    """Replace typographic signs, spaces and full-width digits with their ASCII equivalents."""
    return text.translate(_ASCII_EQUIVALENTS).strip()


def _parse_with_each_mark(text: str) -> dict[str, float]:
    values = ((mark, parse_number(text, mark)) for mark in _DECIMAL_MARKS)
    return {mark: value for mark, value in values if value is not None}
