"""The Graph Modeling Language (GML), in the dialects of networkx, DoWhy, igraph, Gephi and yEd."""

import html
import re
from collections.abc import Iterator

from bngui.formats.network_builder import NetworkBuilder
from bngui.formats.syntax.attributed_graph import read_graph
from bngui.formats.syntax.record_tree import KeyValueRecord
from bngui.formats.syntax.scanner import Scanner, strip_quotes
from bngui.formatting import quote_text
from bngui.model.state import DocumentState

_STRING = r'"[^"]*+"'
_KEY = re.compile(r"\s*+([^\W\d][\w.]*+)")
_VALUE = re.compile(rf'\s*+({_STRING}|[^\s"\[\]]++)')
_CHARACTER_REFERENCE = re.compile(r"&#?\w{1,32};")
_RESERVED_CHARACTER = re.compile(r'[^ -~]|["&]')


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the GML `text` into `builder`."""
    scanner = Scanner(text, r"#[^\n]*+", _STRING)
    header = KeyValueRecord("", 1)
    while (graph := _parse_record(scanner, 1)).key != "graph":
        header.children.append(graph)
    if trailing_text := scanner.text[scanner.position :].strip("\"') \t\n"):
        if "[" in trailing_text:
            raise scanner.create_unexpected_token_error("nothing after the graph's closing bracket")
        builder.record_skipped(f"the text after the graph ({quote_text(trailing_text)})")
    creator = (header.pop_value("creator") or graph.pop_value("creator")).lower()
    header.pop_value("version")
    if creator.startswith("yfiles"):
        _add_default_arrowheads(graph)
    read_graph(graph, builder, ("label", "name"), is_y_up=creator.startswith("gephi"))
    builder.record_skipped(*header.iter_unread_keys())


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a GML file for `document_state`.

    networkx and DoWhy identify a node by `label`, so that attribute holds the name.
    """
    network = document_state.network
    indices = {node_id: index for index, node_id in enumerate(network.nodes)}
    yield "graph [\n  directed 1"
    yield from _format_strings("  ", label=network.title, comment=network.notes)
    for node in network.nodes.values():
        yield f"  node [\n    id {indices[node.id]}"
        yield from _format_strings(
            "    ",
            label=node.name,
            displayLabel=node.label,
            comment=node.notes,
            observed="no" if node.is_latent else "",
        )
        if (position := document_state.diagram.positions.get(node.id)) is not None:
            yield f"    graphics [ x {position.real:.1f} y {position.imag:.1f} ]"
        yield "  ]"
    for parent_id, child_id in network.dag.arcs:
        yield f"  edge [ source {indices[parent_id]} target {indices[child_id]} ]"
    yield "]"


def _parse_record(scanner: Scanner, depth: int) -> KeyValueRecord:
    scanner.check_depth(depth)
    key = scanner.require_pattern(_KEY, "a key or “]”")[1]
    record = KeyValueRecord(key.lower(), scanner.get_line_number())
    if scanner.accept_token("["):
        while not scanner.accept_token("]"):
            record.children.append(_parse_record(scanner, depth + 1))
    else:
        value = strip_quotes(scanner.require_pattern(_VALUE, f"a value for {quote_text(key)}")[1])
        record.value = _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), value)
    return record


def _add_default_arrowheads(graph: KeyValueRecord) -> None:
    """yEd declares every graph directed, and omits the arrow keys of an undirected edge."""
    for edge in graph.children:
        graphics = edge.get_child("graphics")
        if edge.key == "edge" and not any("arrow" in child.key for child in graphics.children):
            graphics.children.append(KeyValueRecord("arrow", edge.line_number, "none"))


def _format_strings(indent: str, **texts: str) -> Iterator[str]:
    for key, text in texts.items():
        if escaped := _RESERVED_CHARACTER.sub(lambda match: f"&#{ord(match[0])};", text):
            yield f'{indent}{key} "{escaped}"'
