"""Typed notation: `a -> c <- b` adds arcs, and `a _|_ b | c` is an independence query."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from bngui.edits.structure import add_arcs, add_nodes
from bngui.errors import EditError, QueryError
from bngui.formatting import get_greek_letter, quote_text
from bngui.model.dag import Arc
from bngui.model.names import validate_name
from bngui.model.network import Network
from bngui.model.query import Query, Statement
from bngui.model.state import DocumentState

_QUOTED_NAME = r'"[^"]*"'
_INDEPENDENCE_OPERATOR = r"_\|\|?_|[⊥⫫⟂]+|\\perp\b"
_ARC_OPERATOR = r"<-+>|↔|-+>|<-+|→|←"
_CONDITIONING_OPERATOR = r"\||(?i:(?<=\s)given(?=\s))"
_NAME_SEPARATOR = r",(?![^{]*\})"  # A comma inside braces, as in x_{i,j}, is part of the name.
_ANY_DELIMITER = (
    f"{_INDEPENDENCE_OPERATOR}|{_ARC_OPERATOR}|{_CONDITIONING_OPERATOR}|{_NAME_SEPARATOR}|;"
)


def is_query_notation(text: str) -> bool:
    """Return whether `text` contains an independence operator outside quotes."""
    return len(_split_outside_quotes(text, _INDEPENDENCE_OPERATOR)) > 1


def is_arc_notation(text: str) -> bool:
    """Return whether `text` contains an arc operator outside quotes."""
    return len(_split_outside_quotes(text, _ARC_OPERATOR)) > 1


def parse_statement(text: str) -> Statement:
    """Parse the independence statement `text`, whose names need not be those of nodes."""
    x, y, given = (frozenset(_parse_name_list(part)) for part in _split_statement(text))
    return Statement(x, y, given)


def apply_query_notation(document_state: DocumentState, text: str) -> DocumentState:
    """Return `document_state` with the independence statement `text` as its query."""
    ground_network = document_state.network.ground_network
    x, y, given = (
        list(_resolve_node_ids(ground_network, part, part_index == 2))
        for part_index, part in enumerate(_split_statement(text))
    )
    if not (x and y):
        raise QueryError("Name a node on each side of _|_, as in a _|_ b | c.")
    if repeated_ids := (set(x) & set(y)) | ({*x, *y} & set(given)):
        name = ground_network.nodes[min(repeated_ids)].name
        raise QueryError(f"{quote_text(name)} is in two parts of the question; give it one role.")
    return document_state.with_query(document_state.query.with_node_sets(x, y, given))


def apply_arc_notation(document_state: DocumentState, text: str) -> DocumentState:
    """Add the nodes and arcs in `text` that `document_state` lacks. New nodes have no position."""
    name_index = _NodeNameIndex(document_state.network)
    new_names: list[str] = []
    arcs: dict[Arc, None] = {}  # An ordered set.

    def find_or_add_node(name: str) -> int:
        # x and X may be distinct nodes, so a name of up to 2 characters must match exactly.
        if (node_id := name_index.find_node_id(name, allow_inexact=len(name) > 2)) is None:
            node_id = document_state.network.next_node_id + len(new_names)
            name_index.add_node(node_id, name)
            new_names.append(name)
        return node_id

    for statement in filter(str.strip, _split_outside_quotes(text, ";")[::2]):
        segments = _split_outside_quotes(statement, _ARC_OPERATOR)
        groups = [list(map(find_or_add_node, _parse_name_list(part))) for part in segments[::2]]
        if not all(groups):
            raise EditError("An arrow needs a node at each end, as in a -> b.")
        for operator, (left_ids, right_ids) in zip(segments[1::2], pairwise(groups), strict=True):
            is_forward, is_backward = operator[-1] in ">→↔", operator[0] in "<←↔"
            if is_forward and is_backward:
                raise EditError("An arrow has one head. For a common cause, type a <- u -> b.")
            arcs |= dict.fromkeys(
                product(left_ids, right_ids) if is_forward else product(right_ids, left_ids)
            )
    existing_arcs = set(document_state.network.dag.arcs)
    return add_arcs(
        add_nodes(document_state, new_names), [arc for arc in arcs if arc not in existing_arcs]
    )


def format_query(network: Network, query: Query) -> str:
    """Return `query` in the notation that `apply_query_notation` parses."""
    x, y, given = (
        ", ".join(map(quote_name, network.get_grouped_names(node_ids)))
        for node_ids in (query.x, query.y, query.observed)
    )
    return f"{x} _|_ {y} | {given}" if given else f"{x} _|_ {y}"


def quote_name(name: str) -> str:
    """Return `name`, in double quotes if it contains an operator or a delimiter."""
    return f'"{name}"' if len(_split_outside_quotes(name, _ANY_DELIMITER)) > 1 else name


def split_last_name(text: str) -> tuple[str, str]:
    """Split `text` into a prefix and its last, possibly incomplete, name, for completion."""
    name = _split_outside_quotes(text, _ANY_DELIMITER)[-1].lstrip()
    return text[: len(text) - len(name)], name.strip('"')


def _split_statement(text: str) -> list[str]:
    """Return the texts of X, Y and the conditioning set; the last may be empty."""
    sides = _split_outside_quotes(text.replace("∅", ""), _INDEPENDENCE_OPERATOR)[::2]
    parts = [*sides[:-1], *_split_outside_quotes(sides[-1], _CONDITIONING_OPERATOR)[::2]]
    if len(sides) != 2 or len(parts) > 3:
        raise QueryError("Give one question at a time, as in a _|_ b | c, d.")
    return [*parts, ""][:3]


def _split_outside_quotes(text: str, delimiter_pattern: str) -> list[str]:
    """Split `text` outside quotes; the delimiters are at the odd indices of the result."""
    segments = []
    start = 0
    for match in re.finditer(f"{_QUOTED_NAME}|({delimiter_pattern})", text):
        if match[1]:
            segments += [text[start : match.start()], match[1]]
            start = match.end()
    return [*segments, text[start:]]


def _parse_name_list(text: str) -> list[str]:
    text = text.strip()
    if text[:1] + text[-1:] == "{}":
        text = text[1:-1]
    parts = (part.strip() for part in _split_outside_quotes(text, _NAME_SEPARATOR)[::2])
    return [validate_name(part.strip('"'), (), "node") for part in parts if part]


class _NodeNameIndex:
    """Node lookup by exact name or, if unambiguous, by case-insensitive name or label."""

    def __init__(self, network: Network) -> None:
        self._id_by_name: dict[str, int] = {}
        self._ids_by_casefolded_text: dict[str, set[int]] = {}
        for node in network.nodes.values():
            self.add_node(node.id, node.name, node.label)

    def add_node(self, node_id: int, name: str, label: str = "") -> None:
        self._id_by_name[name] = node_id
        for text in (name, label):
            self._ids_by_casefolded_text.setdefault(text.casefold(), set()).add(node_id)

    def find_node_id(self, name: str, allow_inexact: bool = True) -> int | None:
        inexact_ids = (
            self._ids_by_casefolded_text.get(name.casefold(), set()) if allow_inexact else set()
        )
        return self._id_by_name.get(name, min(inexact_ids) if len(inexact_ids) == 1 else None)


def _resolve_node_ids(network: Network, text: str, is_conditioning_set: bool) -> Iterator[int]:
    """Yield the ids of the nodes that the name list `text` refers to."""
    name_index = _NodeNameIndex(network)
    for name in _parse_name_list(text):
        token_ids = list(map(name_index.find_node_id, name.split()))
        if name in network.instance_ids_by_name:
            # A fixed parameter is valid only in the conditioning set.
            yield from (
                network.instance_ids_by_name[name]
                if is_conditioning_set
                else network.resolve_instance_ids(name)
            )
        elif (node_id := name_index.find_node_id(name)) is not None:
            yield node_id
        elif greek_names := network.id_by_name.keys() & {get_greek_letter(name), f"\\{name}"}:
            yield network.id_by_name[min(greek_names)]
        elif None not in token_ids:  # `name` is a space-separated list of names.
            yield from (token_id for token_id in token_ids if token_id is not None)
        else:
            yield network.resolve_name(name)
