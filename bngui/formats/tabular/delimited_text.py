"""Split pasted text into a rectangular table in which every cell keeps its position."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bngui.errors import EditError
from bngui.formats.tabular.number_parser import (
    AmbiguousNumberError,
    NumberParser,
    is_missing_marker,
    is_number,
)
from bngui.formatting import quote_text

_SAMPLE_LINE_COUNT = 200
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_eE]")  # A lone `e` may be an exponent.
_DELIMITING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_COMMA_PROBABILITY = re.compile(r"0,\d+|1,0+")


@dataclass(frozen=True)
class TextTable:
    """Rows of equal length, with the 1-based row and column numbers that they had in the text."""

    rows: Sequence[Sequence[str]]
    row_numbers: Sequence[int]
    column_numbers: Sequence[int]
    is_transposed: bool = False

    @property
    def column_count(self) -> int:
        return len(self.column_numbers)

    def find_nonempty_rows(self) -> list[int]:
        """Return the indices of the rows that have a non-empty cell."""
        return [index for index, row in enumerate(self.rows) if any(row)]

    def find_nonempty_columns(self) -> list[int]:
        """Return the indices of the columns that have a non-empty cell."""
        return [index for index in range(self.column_count) if any(row[index] for row in self.rows)]

    def select_rows(self, indices: Sequence[int]) -> TextTable:
        """Return a table with only the rows at `indices`."""
        rows = [self.rows[i] for i in indices]
        numbers = [self.row_numbers[i] for i in indices]
        return replace(self, rows=rows, row_numbers=numbers)

    def select_columns(self, indices: Sequence[int]) -> TextTable:
        """Return a table with only the columns at `indices`."""
        if list(indices) == list(range(self.column_count)):
            return self
        rows = [[row[i] for i in indices] for row in self.rows]
        numbers = [self.column_numbers[i] for i in indices]
        return replace(self, rows=rows, column_numbers=numbers)

    def skip_rows(self, row_count: int) -> TextTable:
        """Return the table without its first `row_count` rows."""
        return self.select_rows(range(row_count, len(self.rows)))

    def drop_empty_rows(self) -> TextTable:
        """Return the table without the rows in which every cell is empty."""
        return self.select_rows(self.find_nonempty_rows())

    def drop_empty_columns(self) -> TextTable:
        """Return the table without the columns in which every cell is empty."""
        return self.select_columns(self.find_nonempty_columns())

    def to_transposed(self) -> TextTable:
        """Return the transposed table; its errors still cite positions in the original text."""
        rows = list(zip(*self.rows, strict=True))
        return TextTable(rows, self.column_numbers, self.row_numbers, not self.is_transposed)

    def build_cell_error(self, row_index: int, column_index: int, message: str) -> EditError:
        """Return an error that prefixes `message` with the cell's position in the pasted text."""
        numbers = self.row_numbers[row_index], self.column_numbers[column_index]
        row_number, column_number = numbers[::-1] if self.is_transposed else numbers
        return EditError(f"Pasted row {row_number:,}, column {column_number:,}: {message}")

    def parse_weights(self) -> list[float | None]:
        """Return all cells in row-major order as probabilities or counts; None is missing."""
        cells = [cell for row in self.rows for cell in row]
        parser = NumberParser(cells, may_be_counts=True)
        weights: list[float | None] = []
        for index, cell in enumerate(cells):
            try:
                weight = parser.parse_cell(cell) if cell else None
            except AmbiguousNumberError as error:
                raise self.build_cell_error(*divmod(index, self.column_count), str(error)) from None
            if not (is_missing_marker(cell) if weight is None else weight >= 0):
                message = f"{quote_text(cell)} is not a probability or a count."
                raise self.build_cell_error(*divmod(index, self.column_count), message)
            weights.append(weight)
        return weights


def normalize_line_ends(text: str) -> str:
    """Remove a byte order mark from `text`, and convert CRLF and CR to LF."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_text_table(text: str) -> TextTable:
    """Split `text` into cells. Only the trailing lines that contain no cell at all are dropped."""
    text = normalize_line_ends(text).rstrip(" \n")
    delimiter = _detect_delimiter(text)
    if delimiter == " ":
        text = "\n".join(re.sub(r" +%", "%", line.strip()) for line in text.split("\n"))
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise EditError(f"The clipboard does not hold a table: {error}.") from None
    column_count = max(map(len, rows), default=0)
    if column_count * len(rows) > 4 * len(text) + 1000:
        raise EditError("The clipboard does not hold a table: its rows differ in length.")
    for row in rows:
        row += [""] * (column_count - len(row))
    return TextTable(rows, range(1, len(rows) + 1), range(1, column_count + 1))


def find_name_index(names: Sequence[str], cell: str, node_name: str = "") -> int | None:
    """Return the index of the name in `cell`, which may differ in case or be `P(node = name)`."""
    cell = cell.removeprefix("'") if cell not in names else cell
    if cell in names:
        return names.index(cell)
    pattern = rf"(?:p\s*\()?\s*{re.escape(node_name)}\s*=\s*(.*?)\s*(?:\|.*)?\)?"
    if match := re.fullmatch(pattern, cell, re.IGNORECASE):
        cell = match[1]
    matches = [index for index, name in enumerate(names) if name.casefold() == cell.casefold()]
    return matches[0] if len(matches) == 1 else None


def _detect_delimiter(text: str) -> str:
    """Return the delimiter of `text`; a single column counts as tab-delimited."""
    if "\t" in text or not text.strip():
        return "\t"
    lines = [line.strip() for line in text.rsplit("\n", _SAMPLE_LINE_COUNT)[-_SAMPLE_LINE_COUNT:]]
    lines = [line for line in lines if line]
    if not lines:
        return "\t"
    last_line = lines[-1]
    # Titles may contain any punctuation, so only these lines are evidence.
    data_lines = [line for line in lines[:-1] if not _WORD.search(line)] + [last_line]
    for delimiter in ";|":
        if any(delimiter in line for line in data_lines):
            return delimiter
    aligned_lines = (line for line in lines if line.count(",") == last_line.count(","))
    if _has_delimiting_comma([*data_lines, *aligned_lines]):
        return ","
    if len(data_lines) > 1 and "1,0" in data_lines and set(data_lines) <= {"0,1", "1,0"}:
        return ","  # A deterministic table.
    _check_unambiguous_lines(data_lines)
    return " " if all(" " in line.replace(" %", "%") for line in data_lines) else "\t"


def _has_delimiting_comma(lines: Iterable[str]) -> bool:
    """Return whether a comma in `lines` can be neither a decimal mark nor a group separator."""
    for line in lines:
        if _DELIMITING_COMMA.search(line):
            return True
        for token in re.sub(r'"[^"]*"', "", line).split():
            if "," in token and ("." in token or token.count(",") > 1) and not is_number(token):
                return True
    return False


def _check_unambiguous_lines(lines: Sequence[str]) -> None:
    """Reject `lines` if each is both one number and several counts, like `3,1` or `1 200`."""
    if not all(map(is_number, lines)) or all(map(_COMMA_PROBABILITY.fullmatch, lines)):
        return
    has_commas = all("," in line for line in lines) and "".join(lines).count(",") > 1
    if has_commas or all(re.search(r"\d \d", line) for line in lines):
        raise EditError(
            f"The pasted line {quote_text(lines[0])} may be one number or several. Separate "
            f"columns "
            "with tabs or semicolons, or write each number with no separator but a decimal point."
        )
