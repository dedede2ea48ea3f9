"""The Bayesian Interchange Format, in the dialects of JavaBayes, bnlearn, pyAgrum and pgmpy."""

import re
from collections.abc import Iterator

from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax import bif_properties
from bngui.formats.syntax.probability_blocks import (
    STATEMENT_TEXT_PATTERN,
    ProbabilityBlockReader,
    format_probability_block,
    split_names,
)
from bngui.formats.syntax.scanner import (
    PLAIN_STRING_PATTERN,
    Scanner,
    split_outside_brackets,
    strip_quotes,
)
from bngui.formatting import format_count, quote_text
from bngui.model.state import DocumentState

_BLOCK_NAME = re.compile(rf'\s*+({PLAIN_STRING_PATTERN}|[^"{{}};\n]*+)\s*+\{{')
_STATES = re.compile(
    rf"\s*+(?:\[\s*+(\d{{1,9}})\s*+\])?\s*+=?\s*+\{{({STATEMENT_TEXT_PATTERN})\}}\s*+;?"
)
_PROPERTY = re.compile(r'((?:"[^"]*+"|[^";}])*+)(?:;|(?=\}))')


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the BIF `text` into `builder`."""
    scanner = Scanner(text, string_pattern=PLAIN_STRING_PATTERN)
    probability_blocks = ProbabilityBlockReader(scanner, builder, uses_state_indices=False)
    is_in_network_block = False
    while keyword := scanner.read_token().lower():
        if keyword == "variable":
            _read_variable(scanner, builder)
        elif keyword == "probability":
            probability_blocks.read_block(lambda: _read_optional_property(scanner))
        elif keyword == "network":  # this block may be empty, or may enclose all the other blocks
            if builder.title and builder.node_specs:
                raise scanner.create_error("there is a second network block, and there must be one")
            builder.title = strip_quotes(scanner.require_pattern(_BLOCK_NAME, "a name and “{”")[1])
            is_in_network_block = True
        elif is_in_network_block and keyword == "property":
            bif_properties.apply_property(builder, None, *_read_property_body(scanner))
        elif is_in_network_block and keyword == "}":
            is_in_network_block = False
        elif keyword != ";":
            raise scanner.create_error(
                f"expected “variable” or “probability”, but found {quote_text(keyword)}"
            )
    probability_blocks.assign_cpts()


def read_states(scanner: Scanner, node_name: str) -> list[str]:
    """Parse `discrete [ 2 ] { a, b };` and return the state names."""
    scanner.expect_token("discrete", f"as the type of {node_name}")
    declared_count, list_text = scanner.require_pattern(
        _STATES, f"the states of {node_name}, as [ 2 ] {{ a, b }}"
    ).groups()
    if declared_count == "1" and '"' not in list_text:
        return [list_text.strip()]
    if declared_count is None:
        expected_count = len(split_outside_brackets(list_text, at_spaces=False))
    else:
        expected_count = int(declared_count)
    state_names = split_names(list_text, lambda state_names: len(state_names) == expected_count)
    if declared_count is not None and int(declared_count) != len(state_names):
        raise scanner.create_error(
            f"{node_name} declares {format_count(int(declared_count), 'state')} "
            f"but lists {len(state_names)}"
        )
    return state_names


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a BIF file for `document_state`."""
    yield "network unknown {"
    yield from (
        f"  property {text} ;" for text in bif_properties.format_network_properties(document_state)
    )
    yield "}"
    for node in document_state.network.nodes.values():
        yield f"variable {node.name} {{"
        yield f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        yield from (
            f"  property {text} ;"
            for text in bif_properties.format_node_properties(document_state, node)
        )
        yield "}"
    for node in document_state.network.nodes.values():
        yield from format_probability_block(document_state.network, node, uses_state_indices=False)


def _read_variable(scanner: Scanner, builder: NetworkBuilder) -> None:
    if not (header := scanner.match_pattern(_BLOCK_NAME)):
        name = strip_quotes(scanner.read_token())
        raise scanner.create_error(
            f"expected “{{” after the name of the variable {quote_text(name)}"
        )
    node_spec = NodeSpec(
        strip_quotes(header[1]), (), line_number=scanner.get_line_number(header.start(1))
    )
    while not scanner.accept_token("}"):
        if not node_spec.states and scanner.accept_token("type"):
            node_spec.states = read_states(scanner, node_spec.name)
        elif setting := _read_optional_property(scanner):
            bif_properties.apply_property(builder, node_spec, *setting)
        elif not scanner.accept_token(";"):
            raise scanner.create_unexpected_token_error(
                f"“type”, “property” or “}}” in the variable {node_spec.name}"
            )
    builder.add_node(node_spec)


def _read_optional_property(scanner: Scanner) -> tuple[str, str] | None:
    return _read_property_body(scanner) if scanner.accept_token("property") else None


def _read_property_body(scanner: Scanner) -> tuple[str, str]:
    return bif_properties.parse_property(
        scanner.require_pattern(_PROPERTY, "a property that ends with “;”")[1]
    )
