"""Graphviz's DOT language."""

import re
from collections.abc import Iterator

from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax.attributed_graph import parse_latent_flag
from bngui.formats.syntax.edge_set import Attributes, get_edge_operator
from bngui.formats.syntax.graph_parser import GraphParser
from bngui.formats.syntax.scanner import (
    C_COMMENT_PATTERN,
    Scanner,
    format_string_literal,
    parse_point,
)
from bngui.model.state import DocumentState

# The shape attributes that Graphviz draws for each value of `dir`.
_DRAWN_ENDS = {
    "forward": ("arrowhead",),
    "back": ("arrowtail",),
    "both": ("arrowtail", "arrowhead"),
    "none": (),
}
_DEFAULT_DIRECTIONS = {"->": "forward", "--": "none", "<-": "back", "<->": "both"}
_NO_SHAPE = re.compile(r"(?:o?[lr]?none)+")  # a shape is a sequence of primitives


class _DotReader(GraphParser):
    """Interprets Graphviz's node, edge and graph attributes."""

    has_keywords = True
    is_digraph = True

    def apply_node_attributes(self, node_spec: NodeSpec, attributes: Attributes) -> None:
        for key, value in attributes.items():
            if key == "label":
                node_spec.label = "" if value == r"\N" else value
            elif key == "comment" or (key == "tooltip" and "comment" not in attributes):
                node_spec.notes = value
            elif key == "pos" and (position := parse_point(value)) is not None:
                node_spec.position = position.conjugate()  # in DOT, y increases upward
            elif key == "fillcolor" and re.fullmatch(r"#[0-9a-fA-F]{6}", value):
                self.builder.annotations.color_by_name[node_spec.name] = value.lower()
            elif (key, value) == ("style", "filled"):
                continue
            elif (is_latent := parse_latent_flag(key, value)) is not None:
                node_spec.is_latent = is_latent
            else:
                self.builder.record_skipped(key)

    def apply_graph_attributes(self, attributes: Attributes) -> None:
        if title := attributes.pop("label", ""):
            self.builder.set_title(title, self.builder.title or title)
        self.builder.notes = attributes.pop("comment", self.builder.notes)
        self.builder.record_skipped(*attributes)

    def resolve_edge_operator(self, operator: str, attributes: Attributes) -> str:
        """Return the edge operator for the arrowheads that Graphviz would draw."""
        unread_attributes = {key: value for key, value in attributes.items() if key != "label"}
        if "invis" in unread_attributes.get("style", "").lower():
            self.builder.record_skipped("invisible edges")
            return ""
        if operator not in _DEFAULT_DIRECTIONS:
            return operator
        if operator != "--" and not self.is_digraph:
            reason = "it begins with “graph” instead of “digraph”"
            raise create_unsupported_model_error(
                "an undirected graph", reason, self.scanner.get_line_number()
            )
        direction = unread_attributes.pop("dir", "").lower()
        drawn_ends = _DRAWN_ENDS.get(direction, _DRAWN_ENDS[_DEFAULT_DIRECTIONS[operator]])
        tail_mark, head_mark = (
            self._read_end_mark(end, unread_attributes.pop(end, "").lower(), end in drawn_ends)
            for end in ("arrowtail", "arrowhead")
        )
        self.builder.record_skipped(*(f"an edge's {key}" for key in unread_attributes))
        if "o" in (tail_mark, head_mark):
            return f"{tail_mark.replace('>', '<')}-{head_mark}"
        return get_edge_operator(
            has_source_arrowhead=tail_mark == ">", has_target_arrowhead=head_mark == ">"
        )

    def _read_end_mark(self, end: str, shape: str, is_drawn: bool) -> str:
        """Return `>` for an arrowhead, `o` for a circle and `-` for a plain end."""
        if shape not in ("", "normal", "none"):
            self.builder.record_skipped(f"an edge's {end} shape")
        if not is_drawn or _NO_SHAPE.fullmatch(shape):
            return "-"
        return "o" if "dot" in shape else ">"


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the DOT `text` into `builder`."""
    scanner = Scanner(text, rf"^[ \t]*+#[^\n]*+|{C_COMMENT_PATTERN}")
    reader = _DotReader(scanner, builder)
    scanner.accept_token("strict")
    reader.is_digraph = scanner.accept_token("digraph")
    if not reader.is_digraph:
        scanner.expect_token("graph", "or “digraph”")
    if scanner.peek_token() != "{":
        builder.title = reader.parse_name()
    reader.parse_graph()
    reader.edges.assign_parents()
    for arc, attributes in reader.edges.arcs.items():
        if label := attributes.get("label"):
            builder.annotations.label_by_arc[arc] = label
    if any(attributes.get("label") for attributes in reader.edges.bidirected_edges.values()):
        builder.record_skipped("the label of a double-headed arrow")


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a DOT file for `document_state`."""
    network, annotations = document_state.network, document_state.diagram.annotations
    yield f"digraph {format_string_literal(network.title)} {{" if network.title else "digraph {"
    if network.notes:
        yield f"  comment={format_string_literal(network.notes)};"
    for node_id, node in network.nodes.items():
        position = document_state.diagram.positions.get(node_id)
        position_text = "" if position is None else f"{position.real:.1f},{-position.imag:.1f}"
        color = annotations.color_by_node.get(node_id, "")
        attributes = _format_attributes(
            label=node.label,
            comment=node.notes,
            pos=position_text,
            observed="no" if node.is_latent else "",
            style="filled" if color else "",
            fillcolor=color,
        )
        yield f"  {format_string_literal(node.name)}{attributes};"
    for arc in network.dag.arcs:
        attributes = _format_attributes(label=annotations.label_by_arc.get(arc, ""))
        yield f"  {' -> '.join(map(format_string_literal, network.get_names(arc)))}{attributes};"
    yield "}"


def _format_attributes(**texts: str) -> str:
    """Return the attribute list of the nonempty `texts`, with a leading space, or ""."""
    items = [f"{name}={format_string_literal(text)}" for name, text in texts.items() if text]
    return f" [{', '.join(items)}]" if items else ""
