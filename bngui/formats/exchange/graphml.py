"""GraphML, in the dialects of networkx, igraph, Gephi and yEd."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, create_unsupported_model_error
from bngui.formats.syntax import xml_tree
from bngui.formats.syntax.attributed_graph import read_graph
from bngui.formats.syntax.record_tree import KeyValueRecord
from bngui.formats.syntax.xml_tree import XmlElement, escape_xml
from bngui.model.state import DocumentState

_GENERATED_ID = re.compile(r"n?\d++(?:::n\d++)*+")  # as igraph, Gephi and yEd number nodes
_STRUCTURAL_KEYS = ("id", "source", "target", "directed", "node", "edge")
_NODE_KEY_TYPES = dict.fromkeys(("name", "label", "description", "observed"), "string")
_NODE_KEY_TYPES |= {"x": "double", "y": "double"}


class _KeyDeclaration(NamedTuple):
    """The declaration of a `<data>` attribute."""

    name: str
    domain: str
    default: str


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the GraphML `text` into `builder`."""
    root = xml_tree.parse_xml(text)
    graphs = root.select_children("graph")
    if len(graphs) != 1:
        raise FileError(f"expected one <graph> element, but found {len(graphs)}", root.line_number)
    converter = _GraphmlConverter(root, builder)
    graph = converter.convert_element(graphs[0])
    graph.pop_value("id")
    graph.children += converter.iter_members(graphs[0], "")
    node_ids = (node.get_child("id").value for node in graph.children if node.key == "node")
    has_generated_ids = all(map(_GENERATED_ID.fullmatch, node_ids))
    read_graph(graph, builder, ("name", "label") if has_generated_ids else ())
    builder.record_skipped(*converter.convert_element(root).iter_unread_keys())


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a GraphML file for `document_state`."""
    network = document_state.network
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for name in ("name", "description"):
        yield f'  <key id="graph_{name}" for="graph" attr.name="{name}" attr.type="string"/>'
    for name, key_type in _NODE_KEY_TYPES.items():
        yield f'  <key id="{name}" for="node" attr.name="{name}" attr.type="{key_type}"/>'
    yield '  <graph edgedefault="directed">'
    yield from _format_data("    ", graph_name=network.title, graph_description=network.notes)
    for node in network.nodes.values():
        yield f'    <node id="{escape_xml(node.name)}">'
        yield from _format_data(
            "      ",
            name=node.name,
            label=node.label,
            description=node.notes,
            observed="no" if node.is_latent else "",
        )
        if (position := document_state.diagram.positions.get(node.id)) is not None:
            yield from _format_data("      ", x=f"{position.real:.1f}", y=f"{-position.imag:.1f}")
        yield "    </node>"
    for arc in network.dag.arcs:
        source, target = map(escape_xml, network.get_names(arc))
        yield f'    <edge source="{source}" target="{target}"/>'
    yield "  </graph>\n</graphml>"


class _GraphmlConverter:
    """Converts GraphML elements to the records of the equivalent GML."""

    def __init__(self, root: XmlElement, builder: NetworkBuilder) -> None:
        self._builder = builder
        self._keys: dict[str, _KeyDeclaration] = {}
        for element in root.select_children("key"):
            key_id = element.attributes.get("id", "")
            name = element.attributes.get("attr.name", key_id).lower()
            domain = element.attributes.get("for", "all")
            self._keys[key_id] = _KeyDeclaration(name, domain, element.get_child_text("default"))
        self._keys_with_defaults = [key for key in self._keys.values() if key.default]

    def iter_members(self, graph: XmlElement, edge_default: str) -> Iterator[KeyValueRecord]:
        """Yield the nodes and edges of `graph` and of the graphs nested in its nodes."""
        edge_default = graph.attributes.get("edgedefault", edge_default).lower()
        if hyperedges := graph.select_children("hyperedge"):
            raise create_unsupported_model_error(
                "a hypergraph", "it has a <hyperedge>", hyperedges[0].line_number
            )
        for element in graph.select_children("node", "edge"):
            record = self.convert_element(element)
            if element.tag == "edge":
                record.pop_value("id")
                if edge_default and "directed" not in element.attributes:
                    is_directed = edge_default == "directed"
                    record.children.append(
                        KeyValueRecord("directed", element.line_number, str(is_directed))
                    )
            yield record
            for subgraph in element.select_children("graph"):
                record.children.append(KeyValueRecord("isgroup", element.line_number, "1"))
                yield from self.iter_members(subgraph, edge_default)

    def convert_element(self, element: XmlElement) -> KeyValueRecord:
        """Return a record of the XML attributes and the `<data>` of `element`."""
        record = KeyValueRecord(element.tag, element.line_number)
        for name, value in element.attributes.items():
            if not name.startswith(("xml", "xsi:", "parse.", "edgedefault")):
                record.children.append(KeyValueRecord(name, element.line_number, value))
        for child in element.children:
            if child.tag == "data" and child.children:
                record.children += _convert_yed_graphics(child)
            elif child.tag == "data":
                key_id = child.attributes.get("key", "")
                name = self._keys[key_id].name if key_id in self._keys else key_id.lower()
                name = f"{name} data" if name in _STRUCTURAL_KEYS else name
                record.children.append(KeyValueRecord(name, child.line_number, child.text))
            elif child.tag == "desc":
                record.children.append(KeyValueRecord("description", child.line_number, child.text))
            elif child.tag not in ("key", "graph", "node", "edge", "hyperedge"):
                self._builder.record_skipped(f"<{child.tag}>")
            elif child.tag in ("node", "edge") and element.tag != "graph":
                raise FileError(f"a <{child.tag}> is outside a <graph>", child.line_number)
        present_keys = {child.key for child in record.children}
        for key in self._keys_with_defaults:
            if key.domain in (element.tag, "all") and key.name not in present_keys:
                record.children.append(KeyValueRecord(key.name, element.line_number, key.default))
        return record


def _convert_yed_graphics(data: XmlElement) -> list[KeyValueRecord]:
    """Return the label and the `graphics` record for the XML that yEd nests in `<data>`."""
    graphics = KeyValueRecord("graphics", data.line_number)
    labels = list[KeyValueRecord]()
    for element in data.iter_descendants():
        values = {element.tag: element.text or " ".join(element.attributes.values())}
        if element.tag == "nodelabel" and element.text and not labels:
            labels.append(KeyValueRecord("label", element.line_number, element.text))
            continue
        if element.tag == "arrows":
            values = {
                f"{end}arrow": element.attributes.get(end, "") for end in ("source", "target")
            }
        elif element.tag == "geometry":
            geometry = KeyValueRecord("", element.line_number)
            geometry.children = [
                KeyValueRecord(key, geometry.line_number, text)
                for key, text in element.attributes.items()
            ]
            if (corner := geometry.pop_point("x", "y")) is not None:
                center = corner + (geometry.pop_point("width", "height") or 0) / 2
                values = {"x": str(center.real), "y": str(center.imag)}
        graphics.children += (
            KeyValueRecord(key, element.line_number, text) for key, text in values.items()
        )
    return [*labels, graphics]


def _format_data(indent: str, **texts: str) -> Iterator[str]:
    return (
        f'{indent}<data key="{key}">{escape_xml(text)}</data>'
        for key, text in texts.items()
        if text
    )
