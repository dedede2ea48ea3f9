"""GeNIe's XDSL format."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax import xml_tree
from bngui.formats.syntax.genie_diagram import (
    DiagramReader,
    DiagramWriter,
    escape_comment,
    unescape_comment,
)
from bngui.formats.syntax.genie_equations import parse_gaussian_equation
from bngui.formats.syntax.genie_noisy_max import set_noisy_max
from bngui.formats.syntax.number_arrays import format_cpt_rows
from bngui.formats.syntax.unconsumed import describe_unconsumed
from bngui.formats.syntax.xml_tree import XmlElement, escape_xml
from bngui.formatting import quote_text
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState

_INFLUENCE_DIAGRAM_TAGS = ("decision", "utility", "mau")
_SUPPORTED_NODE_TAGS = ("cpt", "deterministic", "noisymax", "equation")
_COLLAPSED_PROPERTY = "bngui_collapsed"  # a user property with the ids of the collapsed submodels
_IGNORED_SETTINGS = (
    "(smile|genie)/version=.*",
    "smile/(numsamples|discsamples)=(1000|10000)",
    "genie/faultnameformat=nodestate",
    r"\w+/diagtype=auxiliary",
    r"\w+/(target|ranked|mandatory|fault|default)=false",
    "definition/(lower=-inf|upper=[+]?inf)(inity)?",
    "outline/color=(000080|0000bb)",
    "font/(color=000000|name=Arial|size=(8|10))",
)
_SKIPPED_SETTING_DESCRIPTIONS = {
    "definition/(lower|upper)=.*": "the bounds of equations",
    "state/label=.*": "state labels",
    "submodel/<comment>": "the comments of submodels",
    r"(font|interior|outline)/.*|\w+/<(barchart|window)>": "GeNIe's styling",
}


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the XDSL `text` into `builder`."""
    root = xml_tree.parse_xml(text)
    containers = root.select_children("nodes")
    genie_elements = [
        genie
        for extensions in root.select_children("extensions")
        for genie in extensions.select_children("genie")
    ]
    _reject_unsupported_models(
        root, [element for nodes in containers for element in nodes.children]
    )
    elements = [
        element for nodes in containers for element in nodes.select_children(*_SUPPORTED_NODE_TAGS)
    ]
    node_specs = [_add_node(element, builder) for element in elements]
    applications = [genie.pop_attribute("app") for genie in genie_elements]
    is_from_pyagrum = any(app.lower().startswith("agrum") for app in applications)
    for element, node_spec in zip(elements, node_specs, strict=True):
        parent_names = element.get_child_text("parents").split()
        builder.define_cpd(
            node_spec.name,
            parent_names[::-1] if is_from_pyagrum else parent_names,
            element.line_number,
        )
        if element.tag == "deterministic":
            builder.set_deterministic_cpt(
                node_spec, element.get_child_text("resultingstates").split()
            )
        elif element.tag == "equation":
            node_spec.continuous_cpd = parse_gaussian_equation(
                element.get_child_text("definition"), node_spec
            )
        elif any(parent.continuous_cpd for parent in builder.get_parent_specs(node_spec)):
            raise node_spec.create_error(
                f"{node_spec.name} has a table over an equation node, which bngui does not read"
            )
        elif element.tag == "noisymax":
            parameters, strengths = map(element.get_child_text, ("parameters", "strengths"))
            set_noisy_max(builder, node_spec, parameters.split(), strengths.split())
        elif tokens := element.get_child_text("probabilities").split():
            builder.set_cpt(node_spec, tokens)
    if is_from_pyagrum and any(len(node_spec.parents) > 1 for node_spec in node_specs):
        builder.remarks.append(
            "pyAgrum wrote this file, so its parents were read in reverse, as it means them."
        )
    titles = [genie.pop_attribute("name") for genie in genie_elements]
    builder.set_title(next(filter(None, titles), ""), root.pop_attribute("id"))
    notes = [genie.get_child_text("comment") for genie in genie_elements]
    builder.notes = unescape_comment("\n".join(filter(None, notes)))
    builder.annotations.has_native_positions = applications == ["bngui"]
    collapsed_ids = _read_collapsed_ids(root)
    for genie in genie_elements:
        DiagramReader(genie, builder, collapsed_ids).read_diagram()
    builder.record_skipped(
        *describe_unconsumed(
            root.iter_unconsumed(), _IGNORED_SETTINGS, _SKIPPED_SETTING_DESCRIPTIONS
        )
    )


def supports_noisy_max(network: Network, node: Node) -> bool:
    """Return whether every parent of `node` has the distinguished state that GeNIe requires."""
    return all(state_index is not None for state_index in _find_distinguished_states(network, node))


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of an XDSL file for `document_state`."""
    network = document_state.network
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    network_id = (
        network.title if re.fullmatch(r"[A-Za-z]\w*", network.title, re.ASCII) else "unknown"
    )
    yield f'<smile version="1.0" id="{network_id}" numsamples="10000" discsamples="10000">'
    diagram_writer = DiagramWriter(document_state)
    if collapsed_ids := diagram_writer.list_collapsed_ids():
        yield "\t<properties>"
        yield f'\t\t<property id="{_COLLAPSED_PROPERTY}">{" ".join(collapsed_ids)}</property>'
        yield "\t</properties>"
    yield "\t<nodes>"
    for node_id in network.dag.topological_order:
        yield from _write_node(network, network.nodes[node_id])
    yield "\t</nodes>\n\t<extensions>"
    yield f'\t\t<genie version="1.0" app="bngui" name="{escape_xml(network.title or "unknown")}">'
    if network.notes:
        yield f"\t\t\t<comment>{escape_comment(network.notes)}</comment>"
    yield from diagram_writer.write_items("\t\t\t")
    yield "\t\t</genie>\n\t</extensions>\n</smile>"


def _reject_unsupported_models(root: XmlElement, elements: list[XmlElement]) -> None:
    for element in sorted(elements, key=lambda element: element.tag not in _INFLUENCE_DIAGRAM_TAGS):
        reason = f"{element.attributes.get('id', 'a node')} is a <{element.tag}> node"
        if element.tag in _INFLUENCE_DIAGRAM_TAGS:
            raise create_unsupported_model_error(
                "an influence diagram", reason, element.line_number
            )
        if element.tag not in _SUPPORTED_NODE_TAGS:
            raise FileError(f"{reason}, a kind that bngui does not read", element.line_number)
    for element in root.select_children("dynamic"):
        if element.children or any("dynamic" in node.attributes for node in elements):
            raise create_unsupported_model_error(
                "a dynamic network", "it has time slices", element.line_number
            )


def _add_node(element: XmlElement, builder: NetworkBuilder) -> NodeSpec:
    name = element.pop_attribute("id")
    if len(name.split()) > 1:
        raise FileError(
            f"the id {quote_text(name)} has a space, which makes lists of parents ambiguous",
            element.line_number,
        )
    if element.tag == "equation":
        return builder.add_node(
            NodeSpec(
                name, (), continuous_cpd=GaussianExpressions(), line_number=element.line_number
            )
        )
    state_names = [
        state_element.pop_attribute("id") for state_element in element.select_children("state")
    ]
    if not all(state_names) or not state_names:  # numeric nodes need no state ids
        intervals = [
            f"{low} to {high}"
            for low, high in pairwise(element.get_child_text("intervals").split())
        ]
        state_names = intervals or element.get_child_text("points").split() or state_names
    return builder.add_node(NodeSpec(name, state_names, line_number=element.line_number))


def _read_collapsed_ids(root: XmlElement) -> set[str]:
    """Consume the property `_COLLAPSED_PROPERTY`, and return the submodel ids in it."""
    for container in root.children:
        for element in container.children if container.tag == "properties" else ():
            if element.attributes.get("id") == _COLLAPSED_PROPERTY:
                container.is_consumed = element.is_consumed = True
                element.pop_attribute("id")
                return set(element.text.split())
    return set()


def _find_distinguished_states(network: Network, node: Node) -> list[int | None]:
    """Return for each parent the last state that has no effect on `node`, or None."""
    cpd = node.discrete_cpd
    assert isinstance(cpd, NoisyMaxCpd)
    inactive_states = (
        np.flatnonzero(rows[:, cpd.state_order[0]] == 1)
        for rows in cpd.split_effects(network.get_parent_sizes(node))[:-1]
    )
    return [
        int(state_indices[-1]) if len(state_indices) else None for state_indices in inactive_states
    ]


def _write_node(network: Network, node: Node) -> Iterator[str]:
    cpd = node.discrete_cpd
    tag = "noisymax" if node.is_noisy_max else "cpt"
    yield f'\t\t<{tag} id="{node.name}">'
    yield from (f'\t\t\t<state id="{name}" />' for name in node.states)
    if node.parents:
        yield f"\t\t\t<parents>{' '.join(network.get_names(node.parents))}</parents>"
    if isinstance(cpd, NoisyMaxCpd):
        parent_sizes = network.get_parent_sizes(node)
        state_orders = [
            sorted(range(size), key=lambda state_index: state_index == distinguished_state)
            for size, distinguished_state in zip(
                parent_sizes, _find_distinguished_states(network, node), strict=True
            )
        ]
        rows = [
            effect[state_order]
            for effect, state_order in zip(
                cpd.split_effects(parent_sizes), [*state_orders, [0]], strict=True
            )
        ]
        if state_orders:
            strengths = " ".join(
                str(state_index) for state_order in state_orders for state_index in state_order
            )
            yield f"\t\t\t<strengths>{strengths}</strengths>"
        parameters = " ".join(format_cpt_rows(TabularCpd.from_rows(np.concatenate(rows)), " "))
        yield f"\t\t\t<parameters>{parameters}</parameters>"
    else:
        yield f"\t\t\t<probabilities>{' '.join(format_cpt_rows(cpd, ' '))}</probabilities>"
    yield f"\t\t</{tag}>"
