"""Distinguish title and header rows from data, including data that cannot be parsed.

A row of unparsable data must be rejected: skipping it as a header would shift every later row.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from bngui.formats.tabular.number_parser import is_missing_marker, is_number, normalize_number_text

MAX_HEADER_ROWS = 8  # Empty rows are not counted.

_QUALIFIER = (
    r"about|approx\w*|around|ca|circa|over|under|above|below|(?:less|more) than|at (?:least|most)"
    r"|[a-z]{1,2}\$|usd|eur|gbp|chf|jpy|cny|inr|rs|kr"
)
_MALFORMED_VALUE = re.compile(
    rf"""
    (?:(?:{_QUALIFIER.replace(" ", r"\s")})(?![a-z]))? \W* \d\S* (?:\s+[^\sa-z]+)* (?:\s+\S+)?
    | \#[a-z][\w/]*[!?] | (?-i:\#[A-Z/]+) | \#\#+ | err:\d+  # Spreadsheet errors.
    | [-+]?inf(?:inity)?
    | (?![%\#]$)\W+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_EMBEDDED_NUMBER = re.compile(r"\d[.,]\d|^\W*\d")


def is_data_like(cell: str) -> bool:
    """Return whether `cell` is a number, a missing marker, or a value such as `<5` or `5 kg`."""
    if not cell:
        return False
    if is_number(cell) or is_missing_marker(cell):
        return True
    return bool(_MALFORMED_VALUE.fullmatch(normalize_number_text(cell[:100])))


def count_header_rows(
    rows: Iterable[Sequence[str]], is_data: Callable[[str], bool] = is_data_like
) -> int:
    """Return the number of leading rows up to and including the last title or header row.

    Those are non-empty rows in which no cell satisfies `is_data`. Text with a number in it, such
    as `Table 8.1`, is a title only above a header or an empty row, or in a row with empty cells.
    """
    header_count = text_row_count = title_count = 0
    for index, row in enumerate(rows):
        if not any(row):
            header_count = title_count
        elif text_row_count == MAX_HEADER_ROWS or any(is_data(cell) for cell in row if cell):
            break
        else:
            text_row_count += 1
            title_count = index + 1
            if not all(map(_EMBEDDED_NUMBER.search, row)):
                header_count = title_count
    return header_count
