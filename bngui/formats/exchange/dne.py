"""Netica's DNE format."""

import bisect
import re
from collections.abc import Iterator
from itertools import pairwise

from bngui.errors import FileError
from bngui.formats.network_builder import (
    MISSING_VALUE_TOKENS,
    NetworkBuilder,
    NodeSpec,
    create_unsupported_model_error,
    parse_finite_numbers,
)
from bngui.formats.syntax.netica_annotations import AnnotationWriter, is_text_note, read_annotations
from bngui.formats.syntax.number_arrays import format_nested_array, tokenize_nested_array
from bngui.formats.syntax.scanner import (
    Scanner,
    SyntaxBlock,
    format_string_settings,
    parse_list_items,
    parse_string_literal,
)
from bngui.formats.syntax.unconsumed import describe_unconsumed
from bngui.formatting import format_list
from bngui.model.state import DocumentState

_UNSUPPORTED_MODEL_BY_KIND = {
    "decision": "an influence diagram",
    "adversary": "an influence diagram",
    "utility": "an influence diagram",
    "disconnected": "a fragment with disconnected links",
}
_INTERVAL_SEPARATOR = " to "  # in a state name such as “0 to 5”, whether read or generated
# Values that Netica recomputes, or that repeat other settings.
_IGNORED_SETTINGS = (
    r"\w+/(autocompile|autoupdate|belief|chance|elimorder|eqndirty|whenchanged)=.*",
    r"\w+/inputs=[(,\s)]*",
)
_SKIPPED_SETTING_DESCRIPTIONS = {
    "visual/.*": "Netica's display settings",
    "user/.*": "user fields",
}


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the DNE `text` into `builder`."""
    root = Scanner(text).parse_block()
    if len(network_blocks := root.select_blocks("bnet")) != 1:
        raise FileError(f"it holds {len(network_blocks)} bnet blocks, and there must be one")
    network_block = network_blocks[0]
    declared_nodes = []
    constant_names = []
    note_blocks = {}
    builder.set_title(
        parse_string_literal(network_block.pop_setting("title")),
        network_block.header.partition(" ")[2],
    )
    builder.notes = parse_string_literal(network_block.pop_setting("comment"))
    network_block.select_blocks("visual", "user")
    templates: dict[str, SyntaxBlock] = {}
    used_template_names = set()
    block_kinds = ("define", "node", "param")
    for block in (*root.select_blocks(*block_kinds), *network_block.select_blocks(*block_kinds)):
        header_tokens = re.findall(r"[^\s(),]+", block.header)
        block.select_blocks("visual", "user")
        if block.kind == "define" and len(header_tokens) > 2:
            templates[header_tokens[2]] = block
        elif block.kind != "define" and len(header_tokens) > 1:
            for template_name in filter(templates.__contains__, header_tokens[2:]):
                block.settings.update(templates[template_name].settings | block.settings)
                used_template_names.add(template_name)
            if is_text_note(block) and header_tokens[1] not in note_blocks:
                note_blocks[header_tokens[1]] = block
            elif node_spec := _add_node(header_tokens[1], block, builder):
                declared_nodes.append((node_spec, block))
            else:
                constant_names.append(header_tokens[1])
                block.settings.clear()
                block.blocks.clear()
        else:
            block.is_consumed = False
    for node_spec, block in declared_nodes:
        _define_node(node_spec, block, builder)
    read_annotations(network_block, note_blocks, builder)
    for name in used_template_names:
        templates[name].settings.clear()
    if constant_names:
        plural = "s" if len(constant_names) > 1 else ""
        builder.record_skipped(f"the constant{plural} {format_list(constant_names, 3)}")
    builder.record_skipped(
        *describe_unconsumed(
            root.iter_unconsumed(), _IGNORED_SETTINGS, _SKIPPED_SETTING_DESCRIPTIONS
        )
    )


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a DNE file for `document_state`."""
    network = document_state.network
    query = document_state.query
    yield "// ~->[DNET-1]->~\n\nbnet unknown {\nautoupdate = TRUE;"
    yield from format_string_settings("\t", title=network.title, comment=network.notes)
    annotation_writer = AnnotationWriter(document_state)
    yield from annotation_writer.write_user_field()
    yield "visual V1 {"
    yield from annotation_writer.write_set_colors()
    yield "\t};"
    label_by_arc = document_state.diagram.annotations.label_by_arc
    for node_id in network.dag.topological_order:
        node = network.nodes[node_id]
        position = document_state.diagram.positions[node_id]
        yield f"\nnode {node.name} {{\n\tkind = NATURE;\n\tdiscrete = TRUE;\n\tchance = CHANCE;"
        yield f"\tstates = ({', '.join(node.states)});"
        link_names = [label_by_arc.get((parent_id, node_id), "") for parent_id in node.parents]
        if any(link_names):
            yield f"\tinputs = ({', '.join(link_names)});"
        yield f"\tparents = ({', '.join(network.get_names(node.parents))});"
        if not node.cpd.is_empty:
            yield (
                f"\tprobs =\n\t\t"
                f"{format_nested_array(node.discrete_cpd, network.get_parent_sizes(node), ', ')};"
            )
        yield from format_string_settings("\t", title=node.label, comment=node.notes)
        if node_id in query.evidence.state_indices:
            yield f"\tevidence = {node.states[query.evidence.state_indices[node_id]]};"
        if node_id in query.evidence.likelihoods:
            yield f"\tlikelihood = ({', '.join(map(repr, query.evidence.likelihoods[node_id]))});"
        center = f"({position.real:.0f}, {position.imag:.0f})"
        yield f"\tvisual V1 {{\n\t\tcenter = {center};\n\t\t}};\n\t}};"
    yield from annotation_writer.write_notes_and_members()
    yield "};"


def _add_node(name: str, block: SyntaxBlock, builder: NetworkBuilder) -> NodeSpec | None:
    """Add the node of `block` to `builder`, or return None if `block` is a constant."""
    kind = block.pop_setting("kind").lower()
    title = parse_string_literal(block.pop_setting("title"))
    comment = parse_string_literal(block.pop_setting("comment"))
    if kind in _UNSUPPORTED_MODEL_BY_KIND:
        raise create_unsupported_model_error(
            _UNSUPPORTED_MODEL_BY_KIND[kind], f"{name} is a {kind} node", block.line_number
        )
    if re.search(r"[1-9]", block.pop_setting("delays")):
        raise create_unsupported_model_error(
            "a dynamic network", f"a link to {name} has a time delay", block.line_number
        )
    if kind in ("constant", "assume"):
        return None
    if kind not in ("", "nature"):
        builder.record_skipped(f"the node kind {kind}")
    node_spec = NodeSpec(
        name,
        _read_state_names(name, block, builder),
        label=title,
        notes=comment,
        line_number=block.line_number,
    )
    if visuals := block.select_blocks("visual"):
        node_spec.position = visuals[0].pop_point("center")
    return builder.add_node(node_spec)


def _read_state_names(name: str, block: SyntaxBlock, builder: NetworkBuilder) -> list[str]:
    levels = parse_list_items(block.settings.get("levels", ""))
    state_count_text = block.pop_setting("numstates")
    is_continuous = block.settings.get("discrete", "").upper() == "FALSE"
    if state_names := parse_list_items(block.pop_setting("states")):
        return state_names
    titles = parse_list_items(block.settings.get("statetitles", ""))
    if all(titles) and len(titles) == len(set(titles)) > 0:
        block.pop_setting("statetitles")
        return titles
    if levels:
        return (
            [
                f"{low}{_INTERVAL_SEPARATOR}{high}" if low != high else low
                for low, high in pairwise(levels)
            ]
            if is_continuous
            else levels
        )
    if is_continuous:
        raise create_unsupported_model_error(
            "a network with continuous nodes", f"{name} has no intervals", block.line_number
        )
    return builder.create_numbered_states(
        int(state_count_text) if re.fullmatch(r"[0-9]{1,12}", state_count_text) else 0
    )


def _define_node(node_spec: NodeSpec, block: SyntaxBlock, builder: NetworkBuilder) -> None:
    """Read the parents, the CPD and the evidence of a declared node."""
    builder.define_cpd(
        node_spec.name, parse_list_items(block.pop_setting("parents")), node_spec.line_number
    )
    _read_link_names(node_spec, block, builder)
    is_continuous = block.pop_setting("discrete").upper() == "FALSE"
    levels = _parse_levels(block.pop_setting("levels"))
    if (
        levels
        and _INTERVAL_SEPARATOR not in node_spec.states[0]
        and _parse_levels(" ".join(node_spec.states)) != levels
    ):
        builder.record_skipped("the numeric levels of named states")

    def resolve_state_name(token: str) -> str:
        """Return the state for a name, `#index` or real value, or `token` if none matches."""
        if re.fullmatch(r"#[0-9]{1,9}", token) and int(token[1:]) < len(node_spec.states):
            return node_spec.states[int(token[1:])]
        if token in node_spec.states or not (values := _parse_levels(token)):
            return token
        if not is_continuous:
            index = levels.index(values[0]) if values[0] in levels else -1
        else:
            sign = -1 if levels[:1] > levels[-1:] else 1
            bounds = [sign * level for level in levels]
            index = bisect.bisect(bounds, sign * values[0]) - 1
            if levels[-1:] == values:  # the last interval includes its end point
                index -= 1
        return node_spec.states[index] if 0 <= index < len(node_spec.states) else token

    def is_missing(token: str) -> bool:
        return token.lower() in MISSING_VALUE_TOKENS and token not in node_spec.states

    if tokens := tokenize_nested_array(block.pop_setting("probs")):
        builder.set_cpt(node_spec, tokens)
    elif function_values := parse_list_items(block.pop_setting("functable")):
        builder.set_deterministic_cpt(
            node_spec,
            [None if is_missing(token) else resolve_state_name(token) for token in function_values],
        )
    if finding := block.pop_setting("evidence") or block.pop_setting("value"):
        block.pop_setting("value")
        node_spec.observed_state_name = resolve_state_name(parse_string_literal(finding))
    if (
        weights := parse_finite_numbers(tokenize_nested_array(block.pop_setting("likelihood")))
    ) is not None:
        node_spec.likelihood = weights.tolist()
    else:
        builder.record_skipped("likelihood")


def _read_link_names(node_spec: NodeSpec, block: SyntaxBlock, builder: NetworkBuilder) -> None:
    """Read each link name in `inputs` as an arc label, unless it repeats the parent's name."""
    link_names = block.settings.get("inputs", "").strip("()").split(",")
    if len(link_names) == len(node_spec.parents):
        block.pop_setting("inputs")
        for parent_name, link_name in zip(node_spec.parents, link_names, strict=True):
            if (label := parse_string_literal(link_name)) not in ("", parent_name):
                builder.annotations.label_by_arc[parent_name, node_spec.name] = label


def _parse_levels(text: str) -> list[float]:
    try:
        return list(
            map(float, tokenize_nested_array(text))
        )  # `float` also accepts Netica's INFINITY
    except ValueError:
        return []
