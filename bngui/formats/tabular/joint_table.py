"""Parse a pasted joint distribution: a column for each variable, then the probabilities."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bngui.errors import EditError
from bngui.formats.tabular.delimited_text import TextTable, find_name_index, parse_text_table
from bngui.formats.tabular.header_rows import count_header_rows
from bngui.formatting import quote_text
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.names import validate_name
from bngui.model.network import Network

_EXPECTED_LAYOUT = (
    "a header row of names, then a row for each combination of states with its probability last"
)
_TOTAL_LABELS = ("total", "totals", "grand total", "sum")


class JointTable(NamedTuple):
    """A joint distribution over discrete variables, with their names and state names."""

    variable_names: list[str]
    state_names: list[Sequence[str]]
    probabilities: Array  # Flat, with the last variable changing fastest; sums to 1.
    original_sum: float  # The sum of the pasted weights before normalization.


def parse_joint_table(text: str, network: Network) -> JointTable:
    """Parse `text`, using the spelling and the state order of the matching nodes of `network`.

    A configuration that is omitted has probability 0. Counts are divided by their total.
    """
    header, body = _split_header(parse_text_table(text).drop_empty_rows().drop_empty_columns())
    weights = _parse_last_column(body)
    if _has_total_row(body, weights):
        body, weights = body.select_rows(range(len(weights) - 1)), weights[:-1]
    node_names = list(network.id_by_name)
    variable_names: list[str] = []
    state_names: list[Sequence[str]] = []
    flat_indices = np.zeros(len(body.rows), dtype=np.intp)
    for column_index, title in enumerate(header[:-1]):
        node_index = find_name_index(node_names, title)
        name = validate_name(
            title if node_index is None else node_names[node_index], variable_names, "column"
        )
        node_states = () if node_index is None else network.nodes[network.id_by_name[name]].states
        column_states, state_indices = _match_states(body, column_index, node_states)
        variable_names.append(name)
        state_names.append(column_states)
        check_cpt_size("the joint distribution", math.prod(map(len, state_names)))
        flat_indices = flat_indices * len(column_states) + np.array(state_indices)
    if (counts := np.bincount(flat_indices)).max() > 1:
        row_index = int(np.flatnonzero(flat_indices == counts.argmax())[1])
        message = f"there are two rows for {quote_text(', '.join(body.rows[row_index][:-1]))}."
        raise body.build_cell_error(row_index, 0, message)
    flat_weights = np.bincount(flat_indices, weights, math.prod(map(len, state_names)))
    if not (weight_sum := float(flat_weights.sum())):
        raise EditError("The probabilities are all 0.")
    return JointTable(variable_names, state_names, flat_weights / weight_sum, weight_sum)


def _split_header(table: TextTable) -> tuple[Sequence[str], TextTable]:
    """Return the header, which is the first full row above the numbers, and the rows below it."""
    if table.column_count >= 2:
        # States may be any text, so only the last column distinguishes data from a header.
        header_count = count_header_rows([row[-1] or "untitled"] for row in table.rows)
        candidates = [index for index in range(header_count) if all(table.rows[index][:-1])]
        if candidates:
            index = next((index for index in candidates if table.rows[index][-1]), candidates[-1])
            header, body = table.rows[index], table.skip_rows(index + 1)
            is_data = all(
                any(row[column] == cell for row in body.rows)
                for column, cell in enumerate(header[:-1])
            )
            if body.rows and not is_data:
                return header, body
    raise EditError(f"The clipboard should hold {_EXPECTED_LAYOUT}.")


def _parse_last_column(body: TextTable) -> list[float]:
    column = body.select_columns([body.column_count - 1])
    weights = column.parse_weights()
    if None in weights:
        raise column.build_cell_error(weights.index(None), 0, "the probability is missing.")
    return [weight for weight in weights if weight is not None]


def _has_total_row(body: TextTable, weights: Sequence[float]) -> bool:
    is_labeled_total = "".join(body.rows[-1][:-1]).casefold() in ("", *_TOTAL_LABELS)
    is_sum = len(weights) > 1 and math.isclose(weights[-1], sum(weights[:-1]), rel_tol=0.01)
    return is_labeled_total and is_sum


def _match_states(
    body: TextTable, column_index: int, node_states: Sequence[str]
) -> tuple[Sequence[str], list[int]]:
    """Return the states of a column, which are `node_states` if possible, and each row's index."""
    cells = [row[column_index] for row in body.rows]
    if "" in cells:
        raise body.build_cell_error(cells.index(""), column_index, "the state is missing.")
    state_by_cell = {}
    for cell in dict.fromkeys(cells):
        index = find_name_index(node_states, cell)
        state_by_cell[cell] = (
            validate_name(cell, (), "state") if index is None else node_states[index]
        )
    state_names: Sequence[str] = tuple(dict.fromkeys(state_by_cell.values()))
    if set(state_names) <= set(node_states):
        state_names = node_states
    else:
        _check_letter_case(body, column_index, state_by_cell)
    index_by_state = {state_name: index for index, state_name in enumerate(state_names)}
    return state_names, [index_by_state[state_by_cell[cell]] for cell in cells]


def _check_letter_case(body: TextTable, column_index: int, state_by_cell: dict[str, str]) -> None:
    """Reject states that differ only in case, unless the rows would be duplicates otherwise."""
    spelling_by_key: dict[str, str] = {}
    for cell, state_name in state_by_cell.items():
        if (
            spelling := spelling_by_key.setdefault(state_name.casefold(), state_name)
        ) == state_name:
            continue
        if len({tuple(map(str.casefold, row[:-1])) for row in body.rows}) < len(body.rows):
            return
        message = (
            f"{quote_text(state_name)} and {quote_text(spelling)} differ only in case. Use "
            f"one spelling."
        )
        raise body.build_cell_error(
            [row[column_index] for row in body.rows].index(cell), column_index, message
        )
