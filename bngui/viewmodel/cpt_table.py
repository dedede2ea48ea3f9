"""The text of a CPD as a small table beside its node, shared by the canvas and TikZ."""

import math
import re
from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from bngui.formatting import format_count, format_integer
from bngui.model.cpds.discrete import ROW_SUM_TOLERANCE
from bngui.model.cpds.expression_parser import substitute_variables
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.text.runs import wrap_label, wrap_node_label

MAX_ROWS = 16
MAX_STATE_COLUMNS = 8
MAX_CONDITION_COLUMNS = 10
_MAX_CELL_LENGTH = 200
_EMPTY_CELL_TEXT = "?"
_FALSE_STATE_BY_TRUE_STATE = {"true": "false", "t": "f", "yes": "no"}
# What is kept (a label, or a power other than 2), a square, or a product.
_OPERATOR_PATTERN = re.compile(
    r"(\x02[^\x03]*\x03|\*\*(?!2(?![\w.])))|((?:\^|\*\*)2(?![\w.]))| *\* *"
)
_PROBABILITY_SYMBOL = wrap_label("P")


class TableRow(NamedTuple):
    """The rich text of one row. A row that is unfinished has an empty cell or does not sum to 1."""

    conditions: tuple[str, ...]
    values: tuple[str, ...]
    is_unfinished: bool = False


class CptTable(NamedTuple):
    """Rich text. `title`, if there is one, is above the value columns of `header`."""

    title: str
    header: TableRow
    rows: tuple[TableRow, ...]
    notes: tuple[str, ...] = ()  # lines below the table


def build_cpt_table(network: Network, node: Node) -> CptTable | None:
    """Return the table of `node`, or None if it has neither probabilities nor expressions."""
    if isinstance(node.cpd, GaussianExpressions):
        return _build_gaussian_table(network, node, node.cpd)
    if not node.is_discrete:
        return None
    axes, row_count = network.get_row_axes(node), network.count_rows(node)
    if len(axes) > MAX_CONDITION_COLUMNS:
        header = TableRow((), (f"{_PROBABILITY_SYMBOL}({wrap_node_label(node)})",))
        return CptTable("", header, (), (f"{format_count(row_count, 'row')}, too many to show",))
    labeled_indices = enumerate(product(*(labels for _, labels in axes)))
    notes = []
    if isinstance(node.cpd, NoisyMaxCpd):
        off_index = node.cpd.state_order[0]
        effective_rows = [
            (index, labels)
            for index, labels in labeled_indices
            if index == row_count - 1 or _get_probabilities(node, index)[off_index] != 1
        ]
        displayed_rows, row_count = effective_rows[:MAX_ROWS], len(effective_rows)
        notes.append(f"noisy-{'OR' if len(node.states) == 2 else 'MAX'}: each cause alone")
    else:
        displayed_rows = list(islice(labeled_indices, MAX_ROWS))
    probability_rows = [_get_probabilities(node, index) for index, _ in displayed_rows]
    title, value_titles, state_indices = _select_columns(node, probability_rows)
    rows = tuple(
        TableRow(
            tuple(map(_escape_text, labels)),
            tuple(_format_cell(probabilities[index]) for index in state_indices),
            not _is_normalized(probabilities),
        )
        for (_, labels), probabilities in zip(displayed_rows, probability_rows, strict=True)
    )
    if not node.cpd.is_complete:
        notes.append("unfinished")
    if title and len(node.states) > len(state_indices):
        notes.insert(0, _format_remainder(len(node.states) - len(state_indices), "state"))
    if row_count > len(rows):
        notes.insert(0, _format_remainder(row_count - len(rows), "row"))
    header = TableRow(_format_condition_titles(network, node, axes), value_titles)
    return CptTable(title, header, rows, tuple(notes))


def _build_gaussian_table(network: Network, node: Node, cpd: GaussianExpressions) -> CptTable:
    parents = (network.nodes[parent_id] for parent_id in node.parents)
    label_by_name = {parent.name: wrap_node_label(parent) for parent in parents}

    def format_expression(expression: str) -> str:
        text = substitute_variables(
            _escape_text(expression), lambda name: label_by_name.get(name, name)
        )
        text = _OPERATOR_PATTERN.sub(lambda match: match[1] or ("²" if match[2] else " · "), text)
        return text or _EMPTY_CELL_TEXT

    rows = tuple(
        TableRow((name,), (format_expression(expression),), not expression.strip())
        for name, expression in (("mean", cpd.mean), ("variance", cpd.variance))
    )
    return CptTable("", TableRow((wrap_node_label(node),), ("Gaussian",)), rows)


def _select_columns(
    node: Node, probability_rows: Sequence[Sequence[float]]
) -> tuple[str, tuple[str, ...], Sequence[int]]:
    """Return the title, the column titles and the state index of each value column.

    A Boolean node has one column, unless that would hide why a row is unfinished.
    """
    label, names = wrap_node_label(node), [name.casefold() for name in node.states]
    is_complement_redundant = len(names) == 2 and all(
        _is_normalized(row) or all(map(math.isnan, row)) for row in probability_rows
    )
    for index, name in enumerate(names if is_complement_redundant else ()):
        if _FALSE_STATE_BY_TRUE_STATE.get(name) == names[1 - index]:
            event = f"{label} = {node.states[index]}" if name == "yes" else label
            return "", (f"{_PROBABILITY_SYMBOL}({event})",), [index]
    state_names = tuple(map(_escape_text, node.states[:MAX_STATE_COLUMNS]))
    return f"{_PROBABILITY_SYMBOL}({label})", state_names, range(len(state_names))


def _format_condition_titles(
    network: Network, node: Node, axes: Sequence[tuple[str, Sequence[str]]]
) -> tuple[str, ...]:
    """Return the titles of `axes`, of which the last are the parents unless `node` is noisy-MAX."""
    parent_ids = () if node.is_noisy_max else node.parents
    return (
        *(wrap_label(name) for name, _ in axes[: len(axes) - len(parent_ids)]),
        *(wrap_node_label(network.nodes[parent_id]) for parent_id in parent_ids),
    )


def _get_probabilities(node: Node, row_index: int) -> list[float]:
    if node.cpd.is_empty:
        return [math.nan] * len(node.states)
    return list(node.discrete_cpd.get_row(row_index).tolist())


def _is_normalized(probabilities: Sequence[float]) -> bool:
    return abs(sum(probabilities) - 1) <= ROW_SUM_TOLERANCE


def _format_cell(probability: float) -> str:
    """Return four significant digits, or as many more as tell `probability` from 1."""
    if math.isnan(probability):
        return _EMPTY_CELL_TEXT
    text = f"{probability:.4g}"
    return f"{probability:.10g}" if text == "1" else text


def _format_remainder(count: int, noun: str) -> str:
    return f"and {format_integer(count)} more {noun}{'' if count == 1 else 's'}"


def _escape_text(text: str) -> str:
    """Return rich text that displays `text` literally, on one line."""
    line = re.sub(r"[\s\x02\x03]+", " ", text).strip()
    if len(line) > _MAX_CELL_LENGTH:
        line = line[: _MAX_CELL_LENGTH - 1] + "…"
    return line.replace("$", r"\$")
