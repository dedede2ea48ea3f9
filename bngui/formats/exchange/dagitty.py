"""dagitty's graph language."""

import re
from collections.abc import Collection, Iterator, Sequence

from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax.edge_set import Attributes
from bngui.formats.syntax.graph_parser import GraphParser
from bngui.formats.syntax.scanner import Scanner, format_string_literal, parse_point
from bngui.layout.geometry import Rect
from bngui.model.query import Role
from bngui.model.state import DocumentState

_ROLE_BY_ATTRIBUTE = {"exposure": Role.X, "outcome": Role.Y, "adjusted": Role.OBSERVED}
_ATTRIBUTE_ALIASES = {
    "source": "exposure",
    "e": "exposure",
    "target": "outcome",
    "o": "outcome",
    "a": "adjusted",
    "unobserved": "latent",
    "l": "latent",
    "u": "latent",
}
_COORDINATE_SCALE = 100.0
_ASPECT_RATIO = 16 / 9
_MIN_ALIGNED_RATIO = 50.0  # between the sides of a graph that counts as one row or one column


class _DagittyReader(GraphParser):
    """Interprets dagitty's node attributes, and the bounding box of its canvas."""

    canvas_corners: Sequence[complex] = ()

    def apply_graph_attributes(self, attributes: Attributes) -> None:
        for key, value in attributes.items():
            numbers = value.split(",")
            corners = [parse_point(",".join(pair)) for pair in (numbers[:2], numbers[2:])]
            if key == "bb" and None not in corners:
                self.canvas_corners = [corner for corner in corners if corner is not None]
            else:
                self.builder.record_skipped(key)

    def apply_node_attributes(self, node_spec: NodeSpec, attributes: Attributes) -> None:
        for raw_key, value in attributes.items():
            key = _ATTRIBUTE_ALIASES.get(raw_key, raw_key)
            if role := (Role.OBSERVED if key == "selected" else _ROLE_BY_ATTRIBUTE.get(key)):
                if node_spec.role not in (None, role):
                    self.builder.record_skipped(f"all but the last role of {node_spec.name}")
                if key == "selected":
                    self.builder.record_skipped(
                        "the distinction between selected and adjusted nodes"
                    )
                node_spec.role = role
            elif key == "latent":
                node_spec.is_latent = True
            elif key == "pos" and (position := parse_point(value)) is not None:
                node_spec.position = position
            elif key == "label":
                node_spec.label = value
            else:
                self.builder.record_skipped(key)


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the dagitty `text` into `builder`."""
    scanner = Scanner(text, r"^[ \t]*+(?:#|//)[^\n]*+|(?<=\s)//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)")
    reader = _DagittyReader(scanner, builder)
    if (graph_type := scanner.read_token().lower()) in ("mag", "pag"):
        reader.parse_graph()  # an error about a specific edge that is not an arc takes precedence
        raise create_unsupported_model_error(
            "an ancestral graph", f"it begins with “{graph_type}”", 1
        )
    if scanner.peek_token() != "{":
        builder.title = reader.parse_name()
    reader.parse_graph()
    node_specs = builder.node_specs
    positions = [spec.position for spec in node_specs.values() if spec.position is not None]
    x_scale = _compute_x_scale(reader.canvas_corners or positions)

    def scale_point(point: complex | None) -> complex | None:
        return None if point is None else complex(point.real * x_scale, point.imag)

    for node_spec in node_specs.values():
        node_spec.position = scale_point(node_spec.position)
    edges = reader.edges
    child_pair_by_latent = edges.assign_parents()
    for (parent, child), attributes in edges.arcs.items():
        unread_attributes = dict(attributes)  # the edges of one statement share `attributes`
        parent_position = node_specs[parent].position
        child_position = node_specs[child].position
        control_point = scale_point(parse_point(attributes.get("pos", "")))
        if (
            parent_position is not None
            and child_position is not None
            and control_point is not None
            and abs(child_position - parent_position) > 1e-6
        ):
            node_specs[child].control_points_by_parent = {
                **node_specs[child].control_points_by_parent,
                parent: ((control_point - parent_position) / (child_position - parent_position),),
            }
            del unread_attributes["pos"]
        builder.record_skipped(*(f"an edge's {key}" for key in unread_attributes))
    for name, pair in child_pair_by_latent.items():
        unread_attributes = dict(edges.bidirected_edges[pair])
        first_position, second_position = (node_specs[child].position for child in pair)
        if first_position is not None and second_position is not None:
            control_point = scale_point(parse_point(unread_attributes.pop("pos", "")))
            node_specs[name].position = (
                (first_position + second_position) / 2 + (second_position - first_position) * 0.3j
                if control_point is None
                else (first_position + second_position + 2 * control_point) / 4
            )
        builder.record_skipped(*(f"an edge's {key}" for key in unread_attributes))


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the lines of a dagitty graph for `document_state`."""
    network = document_state.network
    positions = document_state.diagram.positions
    role_attributes = {
        node_id: attribute
        for attribute, role in _ROLE_BY_ATTRIBUTE.items()
        for node_id in document_state.query.get_members(role)
    }
    yield "dag {"
    if positions:
        yield _format_canvas(positions.values())
    for node_id, node in network.nodes.items():
        node_attributes = []
        if node_id in role_attributes:
            node_attributes.append(role_attributes[node_id])
        if node.is_latent:
            node_attributes.append("latent")
        if node_id in positions:
            node_attributes.append(_format_position(positions[node_id]))
        attributes = ",".join(node_attributes)
        yield _quote_name(node.name) + (f" [{attributes}]" if attributes else "")
    for arc in network.dag.arcs:
        control_points = document_state.diagram.control_points_by_arc.get(arc, ())
        edge_attributes = ""
        if len(control_points) == 1 and positions.keys() >= set(arc):
            start, end = positions[arc[0]], positions[arc[1]]
            edge_attributes = f" [{_format_position(start + (end - start) * control_points[0])}]"
        yield " -> ".join(map(_quote_name, network.get_names(arc))) + edge_attributes
    yield "}"


def _compute_x_scale(positions: Sequence[complex]) -> float:
    """Return the factor for x that gives `positions` the aspect ratio of a screen.

    dagitty scales each axis to fill its canvas, so the units of the two axes are unrelated.
    """
    width, height = Rect.from_points(positions or [0]).size
    if min(width, height) * _MIN_ALIGNED_RATIO <= max(width, height):
        return 1.0
    return _ASPECT_RATIO * height / width


def _format_canvas(positions: Collection[complex]) -> str:
    """Return a bounding box of `_ASPECT_RATIO`, in which `positions` keep their shape."""
    rect = Rect.from_points(positions).expand_by(_COORDINATE_SCALE)
    height = max(rect.size[0] / _ASPECT_RATIO, rect.size[1])
    half_size = complex(height * _ASPECT_RATIO, height) / 2
    coordinates = Rect.from_points([rect.center - half_size, rect.center + half_size])
    return f'bb="{",".join(f"{value / _COORDINATE_SCALE:.3f}" for value in coordinates)}"'


def _quote_name(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_.]+", name) else format_string_literal(name)


def _format_position(position: complex) -> str:
    return f'pos="{position.real / _COORDINATE_SCALE:.3f},{position.imag / _COORDINATE_SCALE:.3f}"'
