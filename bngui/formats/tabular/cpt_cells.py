"""Copy the cells of a conditional probability table as text, and parse typed or pasted ones."""

import csv
import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bngui.edits.cpts import copy_rows
from bngui.errors import EditError
from bngui.formats.tabular.delimited_text import TextTable, find_name_index, parse_text_table
from bngui.formats.tabular.header_rows import MAX_HEADER_ROWS, count_header_rows
from bngui.formats.tabular.number_parser import NumberParser, format_number, is_number
from bngui.formatting import format_count, format_list, quote_text
from bngui.model.arrays import Array, Indices
from bngui.model.cpds.discrete import is_normalized
from bngui.model.network import Network
from bngui.model.node import Node

# Text that a spreadsheet would interpret as a formula or a date.
_FORMULA_OR_DATE = re.compile(r"\s*[=+\-@]|'|\d+[-/:]\d")


class CellBlock(NamedTuple):
    """Pasted values with the CPT rows and columns that they map to. NaN is an empty cell."""

    row_indices: Indices
    state_indices: Sequence[int]
    values: Array


class _ColumnLayout(NamedTuple):
    """Indices of the pasted columns, by role."""

    label_column_by_axis: dict[int, int]
    number_columns: Sequence[int]
    state_indices: Sequence[int]  # One for each of `number_columns`.


def parse_probability(text: str) -> float:
    """Parse `0.25`, `0,25`, `25%` or `1/4`; empty `text` is NaN.

    A weight above 1 is accepted, because its row may be normalized later.
    """
    if not text.strip():
        return math.nan
    value = NumberParser([text]).parse_cell(text)
    if value is None or value < 0:
        raise EditError(
            f"{quote_text(text)} is not a probability. Type it like 0.25 or 25% or 1/4."
        )
    return abs(value)  # Negative zero passes the check above.


def format_cells(
    network: Network,
    node: Node,
    row_indices: Indices,
    state_indices: Sequence[int],
    include_headers: bool,
    decimal_mark: str,
) -> str:
    """Return the CPT cells at `row_indices` and `state_indices` as tab-separated text."""
    values = copy_rows(network, node, row_indices)[1][:, list(state_indices)]
    grid = [
        ["" if math.isnan(value) else format_number(value, decimal_mark) for value in row]
        for row in values.tolist()
    ]
    if include_headers:
        axes = network.get_row_axes(node)
        labels = list(
            itertools.product(*(map(_escape_for_spreadsheet, states) for _, states in axes))
        )
        body = [
            [*labels[row], *cells] for row, cells in zip(row_indices.tolist(), grid, strict=True)
        ]
        state_names = [node.states[state_index] for state_index in state_indices]
        body_table = TextTable(body, range(len(body)), range(len(body[0])))
        is_numeric_header = not axes and all(map(is_number, state_names))
        if is_numeric_header or _has_states_in_rows(network, node, body_table):
            # Qualified names prevent the text from being pasted as data, or transposed.
            state_names = [f"P({node.name}={name})" for name in state_names]
        grid = [
            list(map(_escape_for_spreadsheet, [*(name for name, _ in axes), *state_names])),
            *body,
        ]
    # Unquoted, a single column of weights such as 2,5 could also be two columns of counts.
    needs_quotes = len(grid[0]) == 1 and decimal_mark == "," and (values > 1).any()
    text = io.StringIO()
    csv.writer(
        text,
        delimiter="\t",
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if needs_quotes else csv.QUOTE_MINIMAL,
    ).writerows(grid)
    return text.getvalue()


def parse_cells(
    network: Network, node: Node, text: str, start_row: int = 0, start_column: int = 0
) -> CellBlock:
    """Map the cells of `text` to the CPT of `node`, by their headers and labels if they have any.

    Otherwise they begin at `start_row` and `start_column`. Empty cells keep their position, and
    clear the cells that they map to.
    """
    table = parse_text_table(text)
    if not table.column_count:
        raise EditError("The clipboard holds no cells to paste.")
    header, body = _split_header(network, node, _orient_table(network, node, table))
    if not body.rows:
        raise EditError("The clipboard holds no numbers to paste.")
    if header:
        layout = _match_header_columns(network, node, header, body)
    else:
        layout = _infer_columns(network, node, body, start_column)
    row_count = network.count_rows(node)
    if layout.label_column_by_axis:
        body = body.drop_empty_rows()
        row_indices = _match_row_labels(network, node, body, layout.label_column_by_axis)
    else:
        kept_rows = _select_pasted_indices(
            len(body.rows), body.find_nonempty_rows(), row_count, start_row
        )
        body = body.select_rows(kept_rows)
        row_indices = np.arange(len(kept_rows)) + (0 if len(kept_rows) == row_count else start_row)
    values = _parse_numbers(body.select_columns(layout.number_columns))
    state_indices = layout.state_indices
    if not values.size:
        raise EditError("The clipboard holds no numbers to paste.")
    if row_indices.max() >= row_count or max(state_indices) >= len(node.states):
        raise EditError(
            f"{format_count(len(row_indices), 'row')} of "
            f"{format_count(len(state_indices), 'number')} "
            f"will not fit here: the table of {node.name} has "
            f"{format_count(row_count, 'row')} of {len(node.states)}."
        )
    return CellBlock(row_indices, state_indices, values)


def _parse_numbers(table: TextTable) -> Array:
    values = np.array(table.parse_weights(), dtype=np.float64)
    return np.abs(values).reshape(len(table.rows), table.column_count)  # Without negative zeros.


def _escape_for_spreadsheet(text: str) -> str:
    return "'" + text if _FORMULA_OR_DATE.match(text) else text


def _select_pasted_indices(
    pasted_count: int, nonempty_indices: Sequence[int], table_size: int, start_index: int
) -> Sequence[int]:
    """Return the indices of the pasted rows, or columns, to write to an axis of `table_size`.

    Empty ones are omitted only if the paste would not fit with them, and either the others fill
    the whole axis or the empty ones are last.
    """
    available_count = table_size - start_index
    if pasted_count == table_size or pasted_count <= available_count:
        return range(pasted_count)
    if len(nonempty_indices) == table_size:
        return nonempty_indices
    return range(max(available_count, max(nonempty_indices, default=-1) + 1))


def _orient_table(network: Network, node: Node, table: TextTable) -> TextTable:
    """Transpose a table that has a row for each state of `node`, as GeNIe and Hugin show it."""
    state_count = len(node.states)
    compact_table = table.drop_empty_rows()
    if compact_table.column_count != network.count_rows(node) + 1:
        compact_table = compact_table.drop_empty_columns()
    if not _has_states_in_rows(network, node, compact_table):
        return table
    first_state_row = len(compact_table.rows) - state_count
    label_rows = [index for index in range(first_state_row) if any(compact_table.rows[index][1:])]
    qualified_prefix = f"p({node.name}=".casefold()
    if any(row[-1].casefold().startswith(qualified_prefix) for row in compact_table.rows):
        return table  # The last column is named after a state.
    return compact_table.select_rows(
        [*label_rows, *range(first_state_row, len(compact_table.rows))]
    ).to_transposed()


def _has_states_in_rows(network: Network, node: Node, table: TextTable) -> bool:
    state_count, row_count = len(node.states), network.count_rows(node)
    if table.column_count != row_count + 1 or len(table.rows) < state_count:
        return False
    state_rows = table.skip_rows(len(table.rows) - state_count)
    labels = [row[0] for row in state_rows.rows]
    state_indices = {find_name_index(node.states, label, node.name) for label in labels}
    if state_indices != set(range(state_count)):
        return False
    axes = network.get_row_axes(node)
    if len(axes) != 1 or any(find_name_index(axes[0][1], label) is None for label in labels):
        return True
    # The labels name the parent's states too, so the orientation whose rows sum to 1 is chosen.
    values = _parse_numbers(state_rows.select_columns(range(1, table.column_count)))
    return bool(is_normalized(values.T).all() and not is_normalized(values).all())


def _split_header(
    network: Network, node: Node, table: TextTable
) -> tuple[Sequence[str], TextTable]:
    """Return the header row, which is empty if there is none, and the rows below the titles."""
    first_labels = next((states for _, states in network.get_row_axes(node)), ())
    title_count = count_header_rows(table.rows)
    nonempty_rows = (index for index, row in enumerate(table.rows) if any(row))
    for index in itertools.islice(nonempty_rows, MAX_HEADER_ROWS):
        row = table.rows[index]
        if _is_state_header(network, node, table, index):
            return row, table.skip_rows(index + 1)
        if find_name_index(first_labels, next(filter(None, row))) is not None:
            title_count = min(title_count, count_header_rows(table.rows[:index]))
            break  # A labeled row is data even if it has no numbers.
        if index >= title_count:
            break
    body = table.skip_rows(title_count)
    last_title = table.rows[title_count - 1] if title_count else ()
    first_row = next(filter(any, body.rows), ())
    is_header = sum(map(bool, last_title)) >= max(2, sum(map(bool, first_row)))
    return last_title if is_header else (), body


def _is_state_header(network: Network, node: Node, table: TextTable, row_index: int) -> bool:
    """Return whether the row names states of `node`, which may be numbers such as 0 and 1."""
    row = table.rows[row_index]
    last_column = max(index for index, cell in enumerate(row) if cell)
    if find_name_index(node.states, row[last_column], node.name) is None:
        return False
    if any(any(later_row[last_column + 1 :]) for later_row in table.rows[row_index + 1 :]):
        return False
    cells = [cell for cell in row if cell]
    state_cells = {
        cell for cell in cells if find_name_index(node.states, cell, node.name) is not None
    }
    if not all(map(is_number, state_cells)):
        return True
    parent_names = [name for name, _ in network.get_row_axes(node)]
    if any(
        find_name_index(parent_names, cell) is not None for cell in cells if cell not in state_cells
    ):
        return True
    has_extra_row = len(table.rows) - row_index > network.count_rows(node)
    return len(state_cells) == len(cells) == len(node.states) and has_extra_row


def _match_header_columns(
    network: Network, node: Node, header: Sequence[str], body: TextTable
) -> _ColumnLayout:
    parent_names = [name for name, _ in network.get_row_axes(node)]
    nonempty_columns = set(body.find_nonempty_columns())
    column_by_axis: dict[int, int] = {}
    column_by_state: dict[int, int] = {}
    unnamed_columns: list[int] = []
    for column, cell in enumerate(header):
        axis, state_index = (
            find_name_index(parent_names, cell),
            find_name_index(node.states, cell, node.name),
        )
        if axis is not None and axis not in column_by_axis:
            column_by_axis[axis] = column
        elif state_index is not None and state_index not in column_by_state:
            column_by_state[state_index] = column
        elif not cell and column not in nonempty_columns:
            continue
        elif (
            column_by_state
            or not any(header[column + 1 :])
            or (cell and len(unnamed_columns) >= len(parent_names))
        ):
            raise EditError(
                f"The column {quote_text(cell)} is not a parent of {node.name}, nor one of its "
                f"states ({format_list(node.states)})."
            )
        elif column in nonempty_columns:
            unnamed_columns.append(column)
    if not column_by_axis and len(unnamed_columns) == len(parent_names):
        column_by_axis = dict(enumerate(unnamed_columns))
    missing_parents = [name for axis, name in enumerate(parent_names) if axis not in column_by_axis]
    if (column_by_axis or unnamed_columns) and missing_parents:
        raise EditError(
            f"The pasted table has no column for the parent {format_list(missing_parents)}."
        )
    return _ColumnLayout(column_by_axis, list(column_by_state.values()), list(column_by_state))


def _infer_columns(
    network: Network, node: Node, body: TextTable, start_state: int
) -> _ColumnLayout:
    """Return the layout of a table with no header, whose first columns may be parents' labels."""
    axes = network.get_row_axes(node)
    state_count = len(node.states)
    nonempty_columns = body.find_nonempty_columns()
    label_columns: Sequence[int] = ()
    if 0 < len(axes) <= len(nonempty_columns):
        first_cell = next(filter(None, (row[nonempty_columns[0]] for row in body.rows)))
        is_label = find_name_index(axes[0][1], first_cell, axes[0][0]) is not None
        if len(nonempty_columns) == len(axes) + state_count or (
            is_label and (len(nonempty_columns) > state_count or not is_number(first_cell))
        ):
            label_columns = nonempty_columns[: len(axes)]
    offset = label_columns[-1] + 1 if label_columns else 0
    kept_columns = _select_pasted_indices(
        body.column_count - offset,
        [column - offset for column in nonempty_columns[len(label_columns) :]],
        state_count,
        start_state,
    )
    first_state = 0 if len(kept_columns) == state_count else start_state
    return _ColumnLayout(
        dict(enumerate(label_columns)),
        [offset + column for column in kept_columns],
        range(first_state, first_state + len(kept_columns)),
    )


def _match_row_labels(
    network: Network, node: Node, body: TextTable, label_column_by_axis: dict[int, int]
) -> Indices:
    """Return the table row that each row of `body` names."""
    if not body.rows:
        raise EditError("The clipboard holds no numbers to paste.")
    row_indices = np.zeros(len(body.rows), dtype=np.intp)
    for axis, (name, state_names) in enumerate(network.get_row_axes(node)):
        column = label_column_by_axis[axis]
        # A merged cell is copied as its text followed by empty cells.
        labels = [row[column] for row in body.rows]
        for index in range(1, len(labels)):
            labels[index] = labels[index] or labels[index - 1]
        state_index_by_label = {
            label: find_name_index(state_names, label, name) for label in dict.fromkeys(labels)
        }
        for label, state_index in state_index_by_label.items():
            if state_index is None:
                message = (
                    f"{quote_text(label)} is not a state of {name} ({format_list(state_names)})."
                )
                raise body.build_cell_error(labels.index(label), column, message)
        row_indices = row_indices * len(state_names) + np.array(
            [state_index_by_label[label] for label in labels]
        )
    row, occurrence_count = Counter(row_indices.tolist()).most_common(1)[0]
    if occurrence_count > 1:
        raise EditError(f"The pasted table has two rows for {network.describe_row(node, row)}.")
    return row_indices
