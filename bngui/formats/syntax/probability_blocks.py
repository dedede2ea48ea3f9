"""The `probability ( child | parents ) { … }` blocks of BIF and DSC."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bngui.errors import FileError
from bngui.formats.network_builder import (
    NetworkBuilder,
    NodeSpec,
    parse_cpt_values,
    parse_finite_numbers,
)
from bngui.formats.syntax.number_arrays import format_cpt_rows
from bngui.formats.syntax.scanner import (
    PLAIN_STRING_PATTERN,
    Scanner,
    split_outside_brackets,
    strip_quotes,
)
from bngui.formatting import format_count, format_list, quote_text
from bngui.model.arrays import Array
from bngui.model.network import Network
from bngui.model.node import Node

STATEMENT_TEXT_PATTERN = rf'(?:[^"{{}};]++|{PLAIN_STRING_PATTERN})*+'
_SCOPE = re.compile(rf"\s*+\(({STATEMENT_TEXT_PATTERN})\{{")
_STATEMENT = re.compile(rf"[\s:=]*+({STATEMENT_TEXT_PATTERN})(?:;|(?=\}}))")
_BARE_NUMBERS = re.compile(
    rf"\s*+((?=[-+.\d]|(?i:nan?)[\s,;]){STATEMENT_TEXT_PATTERN})(?:;|(?=\}}))"
)
_ROW = re.compile(rf"\s*+\(({STATEMENT_TEXT_PATTERN})(?:;|(?=\}}))")
_PLAIN_ROWS = re.compile(r'\s*+(?:\([^"{}();]*+\)[^"{}();]*+;\s*+)++')
_PUNCTUATION_TO_SPACES = str.maketrans(",;:=", "    ")
_NAME = re.compile(rf'{PLAIN_STRING_PATTERN}|[^\s,|"]++')


@dataclass
class _ProbabilityBlock:
    """A block, kept as text until every node has been declared."""

    scope: str
    line_number: int
    row_keys: list[str] = field(default_factory=list)
    row_value_texts: list[str] = field(default_factory=list)
    row_spans: list[tuple[int, int]] = field(
        default_factory=list
    )  # Text offsets of consecutive rows.
    table_statement: re.Match[str] | None = None
    default_statement: re.Match[str] | None = None


def _split_plain_names(text: str) -> list[str]:
    """Split `text` into names; only at commas if it has any, as unquoted names may have spaces."""
    if "," in text and '"' not in text:
        return [name for part in text.split(",") if (name := part.strip())]
    return [strip_quotes(item) for item in _NAME.findall(text)]


def split_names(text: str, is_valid: Callable[[list[str]], bool]) -> list[str]:
    """Split `text` into names, keeping brackets intact if only that satisfies `is_valid`."""
    plain_names = _split_plain_names(text)
    if ("(" not in text and "[" not in text) or '"' in text or is_valid(plain_names):
        return plain_names
    splits = (split_outside_brackets(text, at_spaces) for at_spaces in (False, True))
    return next(filter(is_valid, splits), plain_names)


def format_probability_block(
    network: Network, node: Node, uses_state_indices: bool
) -> Iterator[str]:
    """Yield the lines of the block of `node`, with rows keyed by state names or state indices."""
    conditioning_text = f" | {', '.join(network.get_names(node.parents))}" if node.parents else ""
    yield f"probability ( {node.name}{conditioning_text} ) {{"
    rows = format_cpt_rows(node.discrete_cpd, ", ")
    if node.parents:
        labels = (
            _list_state_labels(network.nodes[parent_id].states, uses_state_indices)
            for parent_id in node.parents
        )
        row_keys = map(", ".join, itertools.product(*labels))
        key_suffix = " :" if uses_state_indices else ""
        yield from (
            f"  ({row_key}){key_suffix} {row};"
            for row, row_key in zip(rows, row_keys, strict=False)
        )
    else:
        yield from (f"  {'' if uses_state_indices else 'table '}{row};" for row in rows)
    yield "}"


class ProbabilityBlockReader:
    """Parses blocks whose rows are keyed by the parents' state names or state indices."""

    def __init__(self, scanner: Scanner, builder: NetworkBuilder, uses_state_indices: bool) -> None:
        self._scanner = scanner
        self._builder = builder
        self._uses_state_indices = uses_state_indices
        self._blocks: list[_ProbabilityBlock] = []

    def read_block(self, read_setting: Callable[[], tuple[str, str] | None]) -> None:
        """Parse one block, starting after the keyword `probability`.

        `read_setting` consumes and returns a key-value property of the dialect, or returns None.
        """
        scanner = self._scanner
        header = scanner.require_pattern(_SCOPE, "( child | parents ) and “{”")
        if not (scope := header[1].rstrip()).endswith(")"):
            raise scanner.create_error(f"expected “)” after {quote_text(scope)}")
        block = _ProbabilityBlock(scope[:-1].strip(), scanner.get_line_number(header.start(1)))
        context = f"the table of {quote_text(block.scope)}"
        while True:
            self._read_rows(block)
            if scanner.accept_token("}"):
                break
            if block.table_statement is None and scanner.accept_token("table"):
                block.table_statement = scanner.require_pattern(
                    _STATEMENT, f"numbers and “;” in {context}"
                )
            elif block.default_statement is None and scanner.accept_token("default"):
                block.default_statement = scanner.require_pattern(
                    _STATEMENT, f"numbers and “;” in {context}"
                )
            elif (
                "|" not in scope
                and not block.table_statement
                and (bare_numbers := scanner.match_pattern(_BARE_NUMBERS))
            ):
                block.table_statement = bare_numbers
            elif setting := read_setting():
                if setting[0] == "function":
                    raise scanner.create_error(
                        f"{context} is given by the function {quote_text(setting[1])}, which is "
                        f"not "
                        "read from this format; export the network with full tables, or as XDSL"
                    )
                self._builder.record_skipped(setting[0])
            elif not scanner.accept_token(";"):
                raise scanner.create_unexpected_token_error(
                    f"a row that ends with “;”, or “}}”, in {context}"
                )
        self._blocks.append(block)

    def assign_cpts(self) -> None:
        """Set the parents and the CPT of each block's node, once all nodes are declared."""
        for block in self._blocks:
            child, *parents = self._parse_scope(block.scope)
            node_spec = self._builder.define_cpd(child, parents, block.line_number)
            if block.row_keys or block.table_statement or block.default_statement:
                node_spec.values = self._parse_cpt(node_spec, block)

    def _read_rows(self, block: _ProbabilityBlock) -> None:
        scanner = self._scanner
        start = scanner.position
        # Fast path: rows with no quotes or inner brackets are split in bulk.
        if plain_rows := scanner.match_pattern(_PLAIN_ROWS):
            parts = plain_rows[0].replace("(", ")").split(")")
            block.row_keys += parts[1::2]
            block.row_value_texts += parts[2::2]
        for row in scanner.iter_matches(_ROW):
            row_key, _, value_text = row[1].rpartition(")")
            block.row_keys.append(row_key)
            block.row_value_texts.append(value_text)
        block.row_spans.append((start, scanner.position))

    def _list_row_line_numbers(self, block: _ProbabilityBlock) -> list[int]:
        """Return the line number of each row. This rescans the text, so the fast path avoids it."""
        scanner = self._scanner
        return [
            scanner.get_line_number(row.start(1))
            for span in block.row_spans
            for row in _ROW.finditer(scanner.text, span[0], span[1] + 1)
        ]

    def _parse_scope(self, scope: str) -> list[str]:
        """Return the name of the child, followed by the names of its parents."""
        node_specs = self._builder.node_specs
        if scope in node_specs:
            return [scope]
        if "|" in scope and '"' not in scope:
            child, _, parents_text = (part.strip() for part in scope.partition("|"))
            if parents_text in node_specs:
                return [child, parents_text]
            return [child, *split_names(parents_text, self._are_declared)]
        return split_names(scope, self._are_declared) or [""]

    def _are_declared(self, node_names: list[str]) -> bool:
        return all(map(self._builder.node_specs.__contains__, node_names))

    def _parse_cpt(self, node_spec: NodeSpec, block: _ProbabilityBlock) -> Array:
        row_count, state_count = self._builder.reserve_cpt(node_spec)
        values = np.full((row_count, state_count), np.nan)
        if block.default_statement:
            values[:] = self._parse_statement_values(
                node_spec, block.default_statement, state_count
            )
        if block.table_statement:  # In a `table` statement, the child's state changes slowest.
            flat_values = self._parse_statement_values(
                node_spec, block.table_statement, row_count * state_count
            )
            values[:] = flat_values.reshape(state_count, row_count).T
        if block.row_keys:
            cells = list(
                map(
                    str.split,
                    "\0".join(block.row_value_texts).translate(_PUNCTUATION_TO_SPACES).split("\0"),
                )
            )
            rows = parse_finite_numbers(cells)
            if rows is None or rows.shape != (len(block.row_keys), state_count):
                numbered_rows = zip(cells, self._list_row_line_numbers(block), strict=True)
                rows = np.array(
                    [
                        parse_cpt_values(node_spec, row, state_count, line_number)
                        for row, line_number in numbered_rows
                    ]
                )
            values[self._resolve_row_indices(node_spec, block, row_count)] = rows
        return values

    def _parse_statement_values(
        self, node_spec: NodeSpec, statement: re.Match[str], expected_count: int
    ) -> Array:
        tokens = statement[1].replace(",", " ").split()
        return parse_cpt_values(
            node_spec, tokens, expected_count, self._scanner.get_line_number(statement.start(1))
        )

    def _resolve_row_indices(
        self, node_spec: NodeSpec, block: _ProbabilityBlock, row_count: int
    ) -> list[int]:
        labels_by_parent = [
            _list_state_labels(parent.states, self._uses_state_indices)
            for parent in self._builder.get_parent_specs(node_spec)
        ]
        row_indices: list[int] = []
        # Fast path: most files join the labels of every key with ", ", so one lookup finds its row.
        if (
            labels_by_parent
            and row_count <= 2 * len(block.row_keys)
            and "," not in "".join(map("".join, labels_by_parent))
        ):
            index_by_canonical_key = dict(
                zip(map(", ".join, itertools.product(*labels_by_parent)), itertools.count())
            )
            with contextlib.suppress(KeyError):
                row_indices = list(map(index_by_canonical_key.__getitem__, block.row_keys))
        if not row_indices:
            state_index_maps = [
                {label: i for i, label in enumerate(labels)} for labels in labels_by_parent
            ]
            rows = zip(block.row_keys, self._list_row_line_numbers(block), strict=True)
            row_indices = [
                _resolve_row_key(node_spec, state_index_maps, row_key, line_number)
                for row_key, line_number in rows
            ]
        if len(set(row_indices)) < len(row_indices):
            first_occurrences: dict[int, int] = {}
            duplicate_position = next(
                position
                for position, row_index in enumerate(row_indices)
                if first_occurrences.setdefault(row_index, position) != position
            )
            row_key = block.row_keys[duplicate_position]
            message = f"the table of {node_spec.name} has two rows for {quote_text(row_key)}"
            raise FileError(message, self._list_row_line_numbers(block)[duplicate_position])
        return row_indices


def _resolve_row_key(
    node_spec: NodeSpec, state_index_maps: list[dict[str, int]], row_key: str, line_number: int
) -> int:
    """Return the index of the CPT row for the parent configuration `row_key`."""
    if len(state_index_maps) == 1:
        labels = [strip_quotes(row_key)]
    else:
        labels = split_names(row_key, lambda labels: len(labels) == len(state_index_maps))
    if len(labels) != len(state_index_maps):
        raise FileError(
            f"the row {quote_text(row_key)} of {node_spec.name} names "
            f"{format_count(len(labels), 'state')} "
            f"for {format_count(len(state_index_maps), 'parent')}",
            line_number,
        )
    row_index = 0
    for parent, index_by_label, label in zip(
        node_spec.parents, state_index_maps, labels, strict=True
    ):
        if label not in index_by_label:
            raise FileError(
                f"a row of {node_spec.name} names {quote_text(label)}, which is not a state of "
                f"{parent} ({format_list(index_by_label)})",
                line_number,
            )
        row_index = row_index * len(index_by_label) + index_by_label[label]
    return row_index


def _list_state_labels(state_names: Sequence[str], uses_state_indices: bool) -> Sequence[str]:
    return list(map(str, range(len(state_names)))) if uses_state_indices else state_names
