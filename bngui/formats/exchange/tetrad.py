"""Tetrad's graph text, which causal-learn and causal-cmd also write. Read-only."""

import re
from typing import NamedTuple

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax.edge_set import EdgeSet
from bngui.formatting import quote_text

_GRAPH_HEADING = re.compile(r"graph (nodes|edges) ?: ?(.*)", re.IGNORECASE)
_OTHER_HEADING = re.compile(r"(\w[^:]*+):")
_EDGE_NUMBER = re.compile(r"\A\d++\. ")
_OPERATOR = r"[<o-]-[>o-]"
_EDGE = re.compile(rf"(.+?) ({_OPERATOR}) (.+)")
_OPERATORS = {"-->": "->", "<--": "<-"}


class _NumberedLine(NamedTuple):
    """A line of the file with its one-based line number."""

    number: int
    text: str


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse Tetrad's graph `text` into `builder`."""
    sections = _split_sections(text, builder)
    for heading in ("nodes", "edges"):
        if heading not in sections:
            raise FileError(f"the heading “Graph {heading.title()}:” is missing")
    has_separators = any(re.search("[;,]", line.text) for line in sections["nodes"])
    default_separator = "," if has_separators else " "
    for line in sections["nodes"]:
        separator = ";" if ";" in line.text else default_separator
        for token in filter(None, map(str.strip, line.text.split(separator))):
            name = _strip_parentheses(token)
            builder.add_node(NodeSpec(name, is_latent=name != token, line_number=line.number))
    edges = EdgeSet(builder)
    for line in sections["edges"]:
        _read_edge(line, edges)
    edges.assign_parents()


def _split_sections(text: str, builder: NetworkBuilder) -> dict[str, list[_NumberedLine]]:
    """Return the lines under "nodes" and "edges", and list the other sections as skipped."""
    sections: dict[str, list[_NumberedLine]] = {}
    section: list[_NumberedLine] | None = None
    for number, raw_line in enumerate(text.split("\n"), 1):
        line = " ".join(raw_line.split())
        if heading := _GRAPH_HEADING.fullmatch(line):
            if heading[1].lower() in sections:
                raise FileError("a second graph begins, but a file may hold only one", number)
            section = sections.setdefault(heading[1].lower(), [])
            line = heading[2]
        elif heading := _OTHER_HEADING.fullmatch(line):
            builder.record_skipped(f"the section {quote_text(heading[1])}")
            section = None
        if not line or line.startswith(("#", "//")):
            continue
        if section is not None:
            section.append(_NumberedLine(number, line))
        elif not sections:
            builder.record_skipped("the text above the graph")
        elif _EDGE_NUMBER.match(line) and _EDGE.fullmatch(line):
            raise FileError(f"the edge {quote_text(line)} is outside “Graph Edges:”", number)
    return sections


def _strip_parentheses(token: str) -> str:
    """Tetrad encloses the name of a latent node in parentheses."""
    return token[1:-1] if token.startswith("(") and token.endswith(")") else token


def _read_edge(line: _NumberedLine, edges: EdgeSet) -> None:
    """Parse `1. a --> b`, which properties such as `dd nl` or bootstrap frequencies may follow."""
    builder = edges.builder
    if not (edge := _EDGE.fullmatch(_EDGE_NUMBER.sub("", line.text))):
        message = f"expected an edge such as “1. a --> b”, but found {quote_text(line.text)}"
        raise FileError(message, line.number)
    source, operator, target = edge.groups()
    if _strip_parentheses(target) not in builder.node_specs:
        target, _, properties = target.partition(" ")
        if re.search(_OPERATOR, properties.partition("[")[0]):
            raise FileError(f"expected one edge, but found {quote_text(line.text)}", line.number)
        builder.record_skipped("edge properties")
    source, target = _strip_parentheses(source), _strip_parentheses(target)
    for name in (source, target):
        if name not in builder.node_specs:
            raise FileError(f"{quote_text(name)} is not listed under “Graph Nodes:”", line.number)
    builder.reserve_arcs(1)
    edges.add_edge(source, _OPERATORS.get(operator, operator), target, line.number, {})
