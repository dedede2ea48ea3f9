"""XMLBIF, as written by JavaBayes, Weka, SamIam, AIspace and others."""

from collections.abc import Iterator

import numpy as np

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.normalization import has_normalized_rows
from bngui.formats.syntax import bif_properties, xml_tree
from bngui.formats.syntax.number_arrays import format_cpt_rows, tokenize_nested_array
from bngui.formats.syntax.unconsumed import describe_unconsumed
from bngui.formats.syntax.xml_tree import XmlElement, escape_xml
from bngui.formatting import quote_text
from bngui.model.arrays import Array
from bngui.model.state import DocumentState

_IGNORED_SETTINGS = ("bif/version=.*",)
_CHANCE_TYPES = ("", "nature", "chance", "discrete")


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the XMLBIF `text` into `builder`."""
    root = xml_tree.parse_xml(text)
    if len(networks := root.select_children("network")) != 1:
        raise FileError(
            f"it holds {len(networks)} NETWORK elements, and there must be one", root.line_number
        )
    network = networks[0]
    builder.title = network.get_child_text("name")
    _read_properties(network, builder, None)
    for element in network.select_children("variable"):
        name = element.get_child_text("name")
        for kind in (element.pop_attribute("type").lower(), element.get_child_text("type").lower()):
            if kind in ("decision", "utility"):
                raise create_unsupported_model_error(
                    "an influence diagram", f"{name} is a {kind} node", element.line_number
                )
            if kind not in _CHANCE_TYPES:
                builder.record_skipped(f"the variable type {quote_text(kind)}")
        state_names = [outcome.text for outcome in element.select_children("outcome", "value")]
        node_spec = builder.add_node(
            NodeSpec(
                name,
                state_names,
                observed_state_name=element.get_child_text("obs"),
                line_number=element.line_number,
            )
        )
        _read_properties(element, builder, node_spec)
    for element in network.select_children("definition", "probability"):
        parent_names = [given.text for given in element.select_children("given")]
        node_spec = builder.define_cpd(
            element.get_child_text("for"), parent_names, element.line_number
        )
        if tokens := tokenize_nested_array(
            " ".join(table.text for table in element.select_children("table"))
        ):
            builder.set_cpt(node_spec, tokens)
    _resolve_axis_order(builder, is_old_version=bool(network.select_children("probability")))
    builder.record_skipped(*describe_unconsumed(root.iter_unconsumed(), _IGNORED_SETTINGS, {}))


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of an XMLBIF file for `document_state`."""
    network = document_state.network
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>'
    yield f"<NAME>{escape_xml(network.title.strip() or 'unknown')}</NAME>"
    yield from (
        f"<PROPERTY>{text}</PROPERTY>"
        for text in bif_properties.format_network_properties(document_state)
    )
    for node in network.nodes.values():
        yield f'<VARIABLE TYPE="nature">\n  <NAME>{escape_xml(node.name)}</NAME>'
        yield from (f"  <OUTCOME>{escape_xml(name)}</OUTCOME>" for name in node.states)
        yield from (
            f"  <PROPERTY>{escape_xml(text)}</PROPERTY>"
            for text in bif_properties.format_node_properties(document_state, node)
        )
        yield "</VARIABLE>"
    for node in network.nodes.values():
        yield f"<DEFINITION>\n  <FOR>{escape_xml(node.name)}</FOR>"
        yield from (
            f"  <GIVEN>{escape_xml(name)}</GIVEN>" for name in network.get_names(node.parents)
        )
        if rows := format_cpt_rows(node.discrete_cpd, " "):
            yield f"  <TABLE>{' '.join(rows)}</TABLE>"
        yield "</DEFINITION>"
    yield "</NETWORK>\n</BIF>"


def _read_properties(
    element: XmlElement, builder: NetworkBuilder, node_spec: NodeSpec | None
) -> None:
    for setting in element.select_children("property"):
        if setting.text:
            bif_properties.apply_property(
                builder, node_spec, *bif_properties.parse_property(setting.text)
            )


def _resolve_axis_order(builder: NetworkBuilder, is_old_version: bool) -> None:
    """Read every table with the child slowest if the row sums allow only that order.

    Early JavaBayes wrote that order. One file has one order, so a table that is valid in both
    follows the others.
    """
    candidates: list[tuple[NodeSpec, Array]] = []
    needs_child_slowest = False
    for node_spec in builder.node_specs.values():
        if (values := node_spec.values) is None:
            continue
        transposed = values.reshape(values.shape[::-1]).T
        is_valid, is_transposed_valid = map(has_normalized_rows, (values, transposed))
        if is_valid and not is_transposed_valid:
            return
        needs_child_slowest |= is_transposed_valid and not is_valid
        if not np.array_equal(values, transposed, equal_nan=True):
            candidates.append((node_spec, transposed))
    if needs_child_slowest:
        for node_spec, transposed in candidates:
            node_spec.values = transposed
        builder.remarks.append(
            "The tables were read with the child's state changing slowest, as early JavaBayes "
            "wrote them, because their rows sum to 1 only in that order."
        )
    elif is_old_version:
        for node_spec, transposed in candidates:
            if has_normalized_rows(transposed):
                raise node_spec.create_error(
                    f"the table of {node_spec.name} is in the old PROBABILITY form, and could be "
                    "read in two orders; save the file again as XMLBIF 0.3"
                )
