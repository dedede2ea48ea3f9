"""Parse lists typed on a line or pasted as a column: values of instances, and likelihoods."""

import difflib
import re
from collections.abc import Sequence
from functools import partial

from bngui.errors import EditError
from bngui.formats.tabular.delimited_text import normalize_line_ends
from bngui.formats.tabular.header_rows import count_header_rows, is_data_like
from bngui.formats.tabular.number_parser import (
    AmbiguousNumberError,
    NumberParser,
    is_missing_marker,
    is_number,
)
from bngui.formatting import format_list, quote_text
from bngui.model.node import Node
from bngui.model.plated_graph import MAX_NODES

# An integer with a leading zero is a digit group or a fractional part, not a list item.
_LEADING_ZERO = re.compile(r"0\d+(?:[.,]\d*)?")


def parse_values(node: Node, text: str, expected_count: int | None = None) -> list[float | None]:
    """Return finite numbers, or state indices if `node` is discrete. None is a missing value.

    `expected_count` resolves text with several readings, such as a column with an empty row.
    """
    text = normalize_line_ends(text)
    is_column = "\n" in text.strip()
    cells = _split_column(text) if is_column else _split_line(node, text, expected_count)
    cells = [cell.strip().strip('"').strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if is_column or "\t" in text:
        header_count = _count_header_cells(node, cells, expected_count)
        cells = _remove_spacing(cells[header_count:], header_count, expected_count)
        is_dash_state = node.is_discrete and "-" in node.states
        if header_count and cells[0] == "-" and len(cells) != expected_count and not is_dash_state:
            raise EditError(
                f"Row {header_count + 1} is “-”, which may be a unit or a missing value. "
                "Delete it, or put ? in it."
            )
    if len(cells) > MAX_NODES:
        raise EditError(f"That is {len(cells):,} values; the limit is {MAX_NODES:,}.")
    # In a pasted column with integers such as 350, the point in 1.200 may separate thousands.
    has_hundreds = any(len(cell) == 3 and cell.isdecimal() for cell in cells)
    parser = NumberParser(cells, may_be_counts=is_column and has_hundreds)
    values: list[float | None] = []
    for position, cell in enumerate(cells, 1):
        try:
            value = _find_state_index(node, cell) if node.is_discrete else parser.parse_cell(cell)
        except AmbiguousNumberError as error:
            raise EditError(f"Value {position:,} for {node.name}: {error}") from None
        if value is None and not is_missing_marker(cell):
            expected = (
                "a number" if not node.is_discrete else format_list(node.states, conjunction="or")
            )
            raise EditError(
                f"Value {position:,} for {node.name} is {quote_text(cell)}, which is not "
                f"{expected}."
            )
        values.append(value)
    return values


def parse_weights(text: str, expected_count: int) -> list[float]:
    """Parse a likelihood of `expected_count` weights, such as `0.8, 0.2`, `0,8 0,2` or `4 : 1`."""
    line = re.sub(r"\s*[:\r\n]\s*", ";", text.strip().strip("[]()").strip())
    cells = _split_numbers(line, expected_count)
    if len(cells) == 1 < expected_count:
        cells = _split_at_commas(line)
    parser = NumberParser(cells)
    weights = []
    for position, cell in enumerate(cells, 1):
        weight = parser.parse_cell(cell)
        if weight is None or weight < 0:
            raise EditError(
                f"Weight {position} is {quote_text(cell)}, which is not a non-negative number."
            )
        weights.append(weight)
    return weights


def format_values(node: Node, values: list[float | None]) -> str:
    """Return `values` as one line that `parse_values` parses; a missing value is `?`."""
    while values and values[-1] is None:
        values = values[:-1]
    cells = [_format_value(node, value) for value in values]
    return ("; " if any("," in cell for cell in cells) else ", ").join(cells)


def _format_value(node: Node, value: float | None) -> str:
    if value is None:
        return "?"
    return node.states[int(value)] if node.is_discrete else repr(value).removesuffix(".0")


def _split_column(text: str) -> list[str]:
    """Return the cell on each line, without the delimiters of empty neighboring columns."""
    cells = [line.rstrip(";,\t ").lstrip(";\t ") for line in text.split("\n")]
    if any(cell.startswith(",") and not is_number(cell) for cell in cells):
        cells = [cell.lstrip(",") for cell in cells]
    if any("\t" in cell or ";" in cell for cell in cells):
        raise EditError("That is several columns. Copy just the one for this node.")
    return cells


def _split_line(node: Node, text: str, expected_count: int | None) -> list[str]:
    line = text.strip(" \n")  # A leading tab is an empty cell.
    if not node.is_discrete:
        return _split_numbers(line.strip("[]()").strip(" "), expected_count)
    if _find_state_index(node, line) is not None:
        return [line]
    line = line.strip("[]()")
    return line.split(next((delimiter for delimiter in "\t;," if delimiter in line), None))


def _split_numbers(line: str, expected_count: int | None) -> list[str]:
    """Split `line` at its strongest delimiter; commas and spaces may also be part of a number."""
    line = " ".join(filter(None, line.split(" "))).replace(" %", "%")
    line = line.replace(" /", "/").replace("/ ", "/").replace(" ,", ",")
    for delimiter in ("\t", ";", ", "):
        if delimiter in line:
            cells = [cell.strip() for cell in line.split(delimiter)]
            return cells if delimiter != ", " else _split_non_numbers(cells)
    if not is_number(line):
        return _split_non_numbers(line.split())
    items = line.split(" " if " " in line else ",")
    if len(items) == 1 or expected_count == 1 or any(map(_LEADING_ZERO.fullmatch, items)):
        return [line]
    if " " not in line and line.count(",") == 1 and "." not in line:
        return items if line in ("0,1", "1,0") else [line]
    if len(items) == expected_count or (len(items) > 2 and all(map(is_number, items))):
        return items
    raise EditError(
        f"{quote_text(line)} may be one number with a thousands separator, or a list. "
        "Remove the separator, or put semicolons between the values."
    )


def _split_non_numbers(cells: Sequence[str]) -> list[str]:
    return [
        item
        for cell in cells
        for item in ([cell] if is_number(cell.strip('"')) else _split_at_commas(cell))
    ]


def _split_at_commas(text: str) -> list[str]:
    items = text.split(",")
    if any(map(_LEADING_ZERO.fullmatch, items[1:])):
        raise EditError(
            f"The commas in {quote_text(text)} may be decimal marks, thousands separators or "
            "delimiters. Put semicolons between the values."
        )
    return items


def _count_header_cells(node: Node, cells: Sequence[str], expected_count: int | None) -> int:
    header_count = count_header_rows(([cell] for cell in cells), partial(_is_value_like, node))
    if header_count == len(cells):
        return 0
    has_node_name = node.name.casefold() in map(str.casefold, cells[:header_count])
    # With exactly one cell for each instance, the first may be a mistyped value.
    return header_count if has_node_name or len(cells) != expected_count else 0


def _is_value_like(node: Node, cell: str) -> bool:
    if node.is_discrete:
        if _find_state_index(node, cell) is not None:
            return True
        casefolded_names = [state_name.casefold() for state_name in node.states]
        is_misspelled_state = difflib.get_close_matches(cell.casefold(), casefolded_names, 1, 0.75)
        if is_misspelled_state and cell.casefold() != node.name.casefold():
            return True
    return is_data_like(cell)


def _remove_spacing(cells: list[str], header_count: int, expected_count: int | None) -> list[str]:
    """Return `cells` without the empty ones if those are only layout; reject them if ambiguous."""
    nonempty_cells = list(filter(None, cells))
    if len(cells) in (expected_count, len(nonempty_cells)):
        return cells
    if len(nonempty_cells) == expected_count:
        trimmed_cells = cells[cells.index(nonempty_cells[0]) :]
        is_evenly_spaced = nonempty_cells in (trimmed_cells, trimmed_cells[::2])
        if is_evenly_spaced or any(map(is_missing_marker, nonempty_cells)):
            return nonempty_cells
    raise EditError(
        f"Row {header_count + cells.index('') + 1:,} of the values is empty, which may or may not "
        "be a missing value. Put ? in it, delete it, or give the plate its count first."
    )


def _find_state_index(node: Node, cell: str) -> int | None:
    if cell in node.states:
        return node.states.index(cell)
    casefolded_names = [state_name.casefold() for state_name in node.states]
    return (
        casefolded_names.index(cell.casefold())
        if casefolded_names.count(cell.casefold()) == 1
        else None
    )
