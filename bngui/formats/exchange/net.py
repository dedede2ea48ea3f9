"""The NET language of Hugin, SamIam and UnBBayes."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax.number_arrays import format_nested_array, tokenize_nested_array
from bngui.formats.syntax.scanner import (
    C_COMMENT_PATTERN,
    STRING_PATTERN,
    Scanner,
    SyntaxBlock,
    format_string_literal,
    format_string_settings,
    parse_list_items,
    parse_string_literal,
    split_outside_brackets,
)
from bngui.formats.syntax.unconsumed import describe_unconsumed
from bngui.formatting import quote_text
from bngui.model.state import DocumentState

# `%` is part of a name if it ends a word and a block opens later on the same line.
_COMMENTS = rf"%(?!(?<=\w%)[^\n{{;]{{0,500}}+\{{)[^\n]*+|{C_COMMENT_PATTERN}"
_LIST_END = r"\)[ \t]*+[;}]"
# Strings and comments are matched whole, so that the other alternatives skip their contents.
_IRREGULAR_SYNTAX = re.compile(
    rf"{STRING_PATTERN}?|{_COMMENTS}"
    rf'|\bstates\s*+=\s*+\((?P<states>(?:(?!{_LIST_END})[^"\n])*+)(?P<end>{_LIST_END})?'
    r"|\binstance\s++(?P<instance>\w++)\s*+:",
    re.IGNORECASE,
)
_UNQUOTED_STATES = re.compile(r'states\s*+=\s*+\([^\S\n]*+[^"\n]')
_NODE_HEAD = re.compile(r"((?:discrete |continuous )?\w++) (.++)", re.IGNORECASE)
_IGNORED_SETTINGS = (
    r"\w+/node_size=\(110 40\)",
    '\\w+/(excludepolicy="include whole CPT"|ismapvariable="false"|diagnosistype="auxiliary")',
)
_SKIPPED_SETTING_DESCRIPTIONS = {
    r"\w+/(hr_|hruntime_).*": "Hugin's own settings",
    r"\w+/node_size=.*": "the node size",
    r"\w+/jenginegenerator.*": "SamIam's inference settings",
}
_UNSUPPORTED_MODEL_BY_KIND = {
    "decision": "an influence diagram",
    "utility": "an influence diagram",
    "temporal": "a dynamic network",
    "continuous": "a network with continuous nodes",
    "function": "a network with function nodes",
    "instance": "an object-oriented network",
}


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the NET `text` into `builder`."""
    root = Scanner(_normalize_syntax(text), _COMMENTS).parse_block()
    classes = root.select_blocks("class")
    if len(classes) > 1:
        raise create_unsupported_model_error(
            _UNSUPPORTED_MODEL_BY_KIND["instance"], "it has several classes", classes[1].line_number
        )
    for block in (*root.select_blocks("net"), *classes):
        title = (
            builder.title
            or _pop_string_setting(block, "label")
            or _pop_string_setting(block, "name")
        )
        builder.set_title(title, block.header.partition(" ")[2])
        builder.notes = builder.notes or _pop_string_setting(block, "hr_desc")
    containers = (root, *classes)
    for container in containers:
        for block in container.blocks:
            if block.kind not in ("net", "class", "potential"):
                _read_declaration(block, builder)
    for container in containers:
        for block in container.select_blocks("potential"):
            _read_potential(block, builder)
    builder.record_skipped(
        *describe_unconsumed(
            root.iter_unconsumed(), _IGNORED_SETTINGS, _SKIPPED_SETTING_DESCRIPTIONS
        )
    )


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a NET file for `document_state`."""
    network = document_state.network
    positions = document_state.diagram.positions
    bottom = max((position.imag for position in positions.values()), default=0) + 60
    yield "net\n{\n    node_size = (110 40);"
    yield from _format_label_and_notes(network.title, network.notes)
    yield "}"
    for node in network.nodes.values():
        position = positions[node.id]
        yield f"node {node.name}\n{{"
        yield f"    states = ({' '.join(map(format_string_literal, node.states))});"
        yield f"    position = ({position.real:.0f} {bottom - position.imag:.0f});"
        yield from _format_label_and_notes(node.label, node.notes)
        yield "}"
    for node in network.nodes.values():
        condition_text = f" | {' '.join(network.get_names(node.parents))}" if node.parents else ""
        yield f"potential ({node.name}{condition_text})\n{{"
        if not node.cpd.is_empty:
            yield (
                f"    data = "
                f"{format_nested_array(node.discrete_cpd, network.get_parent_sizes(node), ' ')};"
            )
        yield "}"


def _format_label_and_notes(label: str, notes: str) -> list[str]:
    """Return the settings for `label` and `notes`, with substitutions for two other parsers.

    pyAgrum cannot read an escaped quote, and pgmpy parses “node ” anywhere as a declaration.
    """
    label, notes = (
        text.replace('"', "”").replace("node ", "node\u00a0") for text in (label, notes)
    )
    return format_string_settings("    ", label=label, HR_Desc=notes)


def _pop_string_setting(block: SyntaxBlock, key: str) -> str:
    return parse_string_literal(block.pop_setting(key)).replace("node\u00a0", "node ")


def _normalize_syntax(text: str) -> str:
    """Apply `_normalize_match` to `text`, unless a much faster search rules out any change."""
    folded_text = text.casefold()
    if "instance" not in folded_text and not _UNQUOTED_STATES.search(folded_text):
        return text
    return _IRREGULAR_SYNTAX.sub(_normalize_match, text)


def _normalize_match(match: re.Match[str]) -> str:
    """Quote a one-line list of unquoted states, which may hold `%` or `;`; reject an instance."""
    if name := match["instance"]:
        line = match.string.count("\n", 0, match.start()) + 1
        raise create_unsupported_model_error(
            _UNSUPPORTED_MODEL_BY_KIND["instance"], f"{name} is an instance of a class", line
        )
    if not match["end"] or "/*" in match["states"]:
        return match[0]
    state_names = split_outside_brackets(match["states"], at_spaces=True)
    prefix = match.string[match.start() : match.start("states")]
    return prefix + " ".join(map(format_string_literal, state_names)) + match["end"]


def _read_declaration(block: SyntaxBlock, builder: NetworkBuilder) -> None:
    head = _NODE_HEAD.fullmatch(block.header)
    kinds, name = (head[1].lower().split(), head[2]) if head else ([], "")
    if unsupported_kind := next(
        (kind for kind in kinds if kind in _UNSUPPORTED_MODEL_BY_KIND), None
    ):
        raise create_unsupported_model_error(
            _UNSUPPORTED_MODEL_BY_KIND[unsupported_kind],
            f"{name} is a {unsupported_kind} node",
            block.line_number,
        )
    if kinds[-1:] != ["node"] or len(split_outside_brackets(name, at_spaces=True)) != 1:
        raise FileError(
            f"expected “node” or “potential”, but found {quote_text(block.header)}",
            block.line_number,
        )
    block.is_consumed = True
    _add_node(parse_string_literal(name), block, builder)


def _add_node(name: str, block: SyntaxBlock, builder: NetworkBuilder) -> None:
    state_names = parse_list_items(block.pop_setting("states"))
    subtype = block.pop_setting("subtype").lower()
    levels = parse_list_items(block.pop_setting("state_values"))
    if not all(state_names) or not state_names:
        # Numbered, interval and boolean nodes need no labels.
        intervals = [f"{low} to {high}" for low, high in pairwise(levels)]
        implied_names = {"boolean": ["false", "true"], "interval": intervals}.get(subtype, levels)
        state_names = implied_names or [
            state_name or str(index) for index, state_name in enumerate(state_names)
        ]
    elif levels and levels != state_names:
        builder.record_skipped("state_values")
    if subtype not in ("", "label", "boolean", "number", "interval"):
        builder.record_skipped("subtype")
    if parse_string_literal(block.settings.get("id", "")) == name:
        block.pop_setting("id")
    node_spec = builder.add_node(
        NodeSpec(name, state_names, line_number=block.line_number, has_weights=True)
    )
    node_spec.label = _pop_string_setting(block, "label")
    node_spec.notes = _pop_string_setting(block, "hr_desc")
    if (position := block.pop_point("position")) is not None:
        node_spec.position = position.conjugate()  # in NET, y increases upward


def _read_potential(block: SyntaxBlock, builder: NetworkBuilder) -> None:
    scope = block.header[len("potential") :].strip().removeprefix("(").removesuffix(")")
    children, parents = (
        list(map(parse_string_literal, split_outside_brackets(names, at_spaces=True)))
        for names in scope.partition("|")[::2]
    )
    if len(children) != 1:
        raise create_unsupported_model_error(
            "a chain graph", f"{quote_text(block.header)} is not for one node", block.line_number
        )
    node_spec = builder.define_cpd(children[0], parents, block.line_number)
    if tokens := tokenize_nested_array(block.pop_setting("data")):
        builder.set_cpt(node_spec, tokens)
    elif "model_data" in block.settings:
        builder.record_skipped("expressions that have no table beside them")
