"""The DSC format of Microsoft's MSBN and of bnlearn."""

import re
from collections.abc import Iterator

from bngui.formats.exchange.bif import read_states
from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax.probability_blocks import ProbabilityBlockReader, format_probability_block
from bngui.formats.syntax.scanner import (
    STRING_PATTERN,
    Scanner,
    format_string_literal,
    parse_point,
    parse_string_literal,
)
from bngui.model.state import DocumentState

_SETTING = re.compile(rf'\s*+([A-Za-z_]\w*+)\s*+(?:[:=]|is\b)((?:[^";{{}}]++|{STRING_PATTERN})*+);')
_NODE_NAME = re.compile(rf'\s*+({STRING_PATTERN}|[^\s"{{}};]*+)')
_OTHER_BLOCK = re.compile(
    rf'\s*+(\w*+)[^{{}};]*+\{{(?:[^"{{}}]++|{STRING_PATTERN}|\{{[^{{}}]*+\}})*+\}}'
)


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the DSC `text` into `builder`."""
    scanner = Scanner(text)
    probability_blocks = ProbabilityBlockReader(scanner, builder, uses_state_indices=True)
    if scanner.accept_token("belief"):
        scanner.expect_token("network", "after “belief”")
        builder.title = parse_string_literal(scanner.read_token())
    while scanner.peek_token():
        if scanner.accept_token("node"):
            _read_node(scanner, builder)
        elif scanner.accept_token("probability"):
            probability_blocks.read_block(lambda: _read_optional_setting(scanner))
        elif scanner.peek_token().lower() in ("properties", "{"):
            builder.record_skipped(
                scanner.require_pattern(_OTHER_BLOCK, "a block that ends")[1] or "the header"
            )
        elif not scanner.accept_token(";"):
            raise scanner.create_unexpected_token_error("“node” or “probability”")
    probability_blocks.assign_cpts()


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a DSC file for `document_state`."""
    yield f"belief network {format_string_literal(document_state.network.title or 'unknown')}"
    for node in document_state.network.nodes.values():
        yield f"node {node.name} {{"
        if node.label:
            yield f"  name : {format_string_literal(node.label)};"
        state_list = ", ".join(map(format_string_literal, node.states))
        yield f"  type : discrete [ {len(node.states)} ] = {{ {state_list} }};"
        if (position := document_state.diagram.positions.get(node.id)) is not None:
            yield f"  position : ({position.real:.0f}, {position.imag:.0f});"
        yield "}"
    for node in document_state.network.nodes.values():
        yield from format_probability_block(document_state.network, node, uses_state_indices=True)


def _read_node(scanner: Scanner, builder: NetworkBuilder) -> None:
    node_spec = NodeSpec(
        parse_string_literal(scanner.require_pattern(_NODE_NAME, "a name")[1]),
        (),
        line_number=scanner.get_line_number(),
    )
    scanner.expect_token("{", f"after the name of the node {node_spec.name}")
    while not scanner.accept_token("}"):
        if not node_spec.states and scanner.accept_token("type"):
            for separator in (":", "=", "is"):
                if scanner.accept_token(separator):
                    break
            node_spec.states = read_states(scanner, node_spec.name)
        elif setting := _read_optional_setting(scanner):
            key, value = setting
            if key == "name" and not node_spec.label:
                node_spec.label = value
            elif (
                key == "position" and node_spec.position is None and parse_point(value) is not None
            ):
                node_spec.position = parse_point(value)
            else:
                builder.record_skipped(key)
        elif not scanner.accept_token(";"):
            raise scanner.create_unexpected_token_error(
                f"“type”, “name : value;” or “}}” in the node {node_spec.name}"
            )
    builder.add_node(node_spec)


def _read_optional_setting(scanner: Scanner) -> tuple[str, str] | None:
    setting = scanner.match_pattern(_SETTING)
    return (setting[1].lower(), parse_string_literal(setting[2])) if setting else None
