"""DSL, the text format of GeNIe 1 and SMILE, which pyAgrum also writes. Read-only."""

import re
from collections.abc import Iterator

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax.genie_noisy_max import set_noisy_max
from bngui.formats.syntax.number_arrays import tokenize_nested_array
from bngui.formats.syntax.record_tree import KeyValueRecord
from bngui.formats.syntax.scanner import (
    STRING_PATTERN,
    Scanner,
    parse_list_items,
    parse_string_literal,
)
from bngui.formatting import quote_text

_BLOCK_START = re.compile(r'\s*+(\w++)\s++([^"{};=]++)\{')
_KEY = re.compile(rf"\s*+(\w++|{STRING_PATTERN})\s*+=")
_VALUE = re.compile(rf'((?:[^"{{}};=]++|{STRING_PATTERN})*+)(?:;|(?=\}}))')
_LINE_CONTINUATION = re.compile(r"\\[ \t]++(?=\n)")

_INFLUENCE_DIAGRAM_TYPES = {"list": "decision", "table": "utility", "mau": "utility"}
_CPT_TYPES = ("cpt", "noisy_or", "noisy_and")  # the last two also store a full CPT


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the DSL `text` into `builder`."""
    scanner = Scanner(_LINE_CONTINUATION.sub(r"\\", text))
    network = _parse_record(scanner, 1)
    scanner.accept_token(";")
    if scanner.peek_token():
        raise scanner.create_unexpected_token_error("nothing after the network's closing brace")
    label, builder.notes = _pop_header(network)
    builder.set_title(label, network.value)
    nodes = list(_pop_nodes(network, builder))
    node_types = [node.pop_value("type").lower() for node in nodes]
    for node, node_type in zip(nodes, node_types, strict=True):
        if kind := _INFLUENCE_DIAGRAM_TYPES.get(node_type):
            raise create_unsupported_model_error(
                "an influence diagram", f"{node.value} is a {kind} node", node.line_number
            )
    for node, node_type in zip(nodes, node_types, strict=True):
        _add_node(node, node_type, builder)
    for node, node_type in zip(nodes, node_types, strict=True):
        _define_cpd(node, node_type, builder)
        builder.record_skipped(*node.iter_unread_keys())
    builder.record_skipped(*network.iter_unread_keys())


def _parse_record(scanner: Scanner, depth: int) -> KeyValueRecord:
    """Parse `kind id { … }`, `KEY = { … }`, `KEY = value;` or a value without a key."""
    scanner.check_depth(depth)
    if start := scanner.match_pattern(_BLOCK_START):
        record = KeyValueRecord(
            start[1].lower(), scanner.get_line_number(start.start(1)), start[2].strip()
        )
    else:
        key = scanner.match_pattern(_KEY)
        record = KeyValueRecord(
            parse_string_literal(key[1]).lower() if key else "(unnamed)", scanner.get_line_number()
        )
        if not (key and scanner.accept_token("{")):
            record.value = scanner.require_pattern(_VALUE, "a value that ends with “;”")[1].strip()
            return record
    while not scanner.accept_token("}"):
        if not scanner.accept_token(";"):
            record.children.append(_parse_record(scanner, depth + 1))
    return record


def _pop_header(record: KeyValueRecord) -> tuple[str, str]:
    """Return the label and the notes of a network, submodel or node."""
    header = record.get_child("header")
    if header.get_child("id").value == record.value:
        header.pop_value("id")
    return parse_string_literal(header.pop_value("name")), parse_string_literal(
        header.pop_value("comment")
    )


def _pop_nodes(model: KeyValueRecord, builder: NetworkBuilder) -> Iterator[KeyValueRecord]:
    """Yield the nodes of `model` and its submodels, and append their text boxes to the notes."""
    for text_box in model.pop_children("screencomment"):
        for caption in re.findall(
            STRING_PATTERN, "".join(child.value for child in text_box.children)
        ):
            if (notes := parse_string_literal(caption)) not in builder.notes:
                builder.notes = f"{builder.notes}\n{notes}".strip()
    members = [child for child in model.children if child.key in ("node", "submodel")]
    model.pop_children("node")
    for member in members:
        if member.key == "node":
            yield member
        else:
            yield from _pop_nodes(member, builder)


def _add_node(node: KeyValueRecord, node_type: str, builder: NetworkBuilder) -> None:
    if node_type not in (*_CPT_TYPES, "truthtable", "noisy_max"):
        message = f"{node.value} has the type {quote_text(node_type.upper())}"
        raise FileError(f"{message}, which bngui does not read", node.line_number)
    state_names = parse_list_items(node.get_child("definition").pop_value("namestates"))
    node_spec = builder.add_node(NodeSpec(node.value, state_names, line_number=node.line_number))
    node_spec.label, node_spec.notes = _pop_header(node)
    position = node.get_child("screen").get_child("position")
    node_spec.position = position.pop_point("center_x", "center_y")


def _define_cpd(node: KeyValueRecord, node_type: str, builder: NetworkBuilder) -> None:
    node_spec = builder.define_cpd(
        node.value, parse_list_items(node.pop_value("parents")), node.line_number
    )
    definition = node.get_child("definition")
    if node_type == "truthtable":
        builder.set_deterministic_cpt(
            node_spec, parse_list_items(definition.pop_value("resultingstates"))
        )
        return
    probabilities = tokenize_nested_array(definition.pop_value("probabilities"))
    if node_type == "noisy_max":
        set_noisy_max(
            builder,
            node_spec,
            probabilities,
            tokenize_nested_array(definition.pop_value("strengths")),
        )
    elif probabilities:
        builder.set_cpt(node_spec, probabilities)
