"""The `<genie>` extension of XDSL: node icons, submodels, text boxes and arc comments.

Each submodel has its own coordinate system. The center of the bounding box of its nodes, nested
ones included, corresponds to the center of its icon.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from bngui.formats.identifiers import sanitize_names
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, parse_finite_numbers
from bngui.formats.syntax.xml_tree import XmlElement, escape_xml
from bngui.layout.geometry import Rect
from bngui.layout.node_sizes import estimate_node_size
from bngui.layout.text_box_sizes import estimate_text_box_size
from bngui.model.annotations import Group, TextBox
from bngui.model.diagram import MAX_COORDINATE, Point
from bngui.model.state import DocumentState

_STYLE_TAGS = ("font", "interior", "outline")
_DEFAULT_NODE_COLOR = "#e5f6f7"
_DEFAULT_SUBMODEL_COLOR = "#ffff99"
_FONT_SIZE = 10  # of the nodes that are written
_TEXT_SCALE = 1.25  # bngui's text width divided by GeNIe's at `_FONT_SIZE`
_SUBMODEL_MARGIN = 140 + 60j  # from a submodel's origin to the center of its first item
_SUBMODEL_HALF_SIZE = 60 + 30j


def escape_comment(text: str) -> str:
    """Return `text` as the content of a comment or caption."""
    return escape_xml(text.replace("\\", "\\\\").replace("\n", "\\n"))


def unescape_comment(text: str) -> str:
    """Decode the line breaks and backslashes of a comment or caption."""
    return "\\".join(part.replace("\\n", "\n") for part in text.split("\\\\"))


class DiagramReader:
    """Reads one `<genie>` element into a `NetworkBuilder`."""

    def __init__(
        self, genie: XmlElement, builder: NetworkBuilder, collapsed_ids: Collection[str]
    ) -> None:
        self._genie, self._builder, self._collapsed_ids = genie, builder, collapsed_ids
        node_font_sizes = Counter(
            _parse_font_size(child)
            for element in genie.iter_descendants()
            if element.tag == "node"
            for child in element.children
            if child.tag == "font"
        )
        self._node_font_size = (
            max(node_font_sizes, key=node_font_sizes.__getitem__, default=0) or _FONT_SIZE
        )

    def read_diagram(self) -> None:
        """Read labels, notes, positions and annotations."""
        self._genie.select_children(*_STYLE_TAGS)
        self._read_contents(self._genie, None)
        for element in self._genie.select_children("arccomment"):
            arc = element.pop_attribute("parent"), element.pop_attribute("child")
            text = unescape_comment(element.text)
            if element.pop_attribute("cost") in ("true", "1"):
                self._builder.record_skipped("the comments of cost arcs")
            else:
                self._builder.annotations.label_by_arc[arc] = text

    def _read_contents(self, container: XmlElement, group_id: int | None) -> list[NodeSpec]:
        """Read the items of `container`, and return its positioned nodes, nested ones included."""
        node_specs = []
        for element in container.select_children("node", "textbox", "submodel"):
            element.select_children(*_STYLE_TAGS)
            if element.tag == "submodel":
                node_specs += self._read_submodel(element, group_id)
            elif element.tag == "textbox":
                self._read_text_box(element, group_id)
            elif node_spec := self._builder.node_specs.get(element.pop_attribute("id")):
                self._read_node(element, node_spec, group_id)
                node_specs += [] if node_spec.position is None else [node_spec]
            else:
                self._builder.record_skipped("the drawing of an undeclared node")
        return node_specs

    def _read_node(self, element: XmlElement, node_spec: NodeSpec, group_id: int | None) -> None:
        annotations = self._builder.annotations
        node_spec.label = element.get_child_text("name")
        node_spec.notes = unescape_comment(element.get_child_text("comment"))
        if rect := self._read_rect(element):
            node_spec.position = rect.center
        annotations.color_by_name[node_spec.name] = _pop_color(element, _DEFAULT_NODE_COLOR)
        annotations.group_id_by_name[node_spec.name] = group_id

    def _read_submodel(self, element: XmlElement, parent_group_id: int | None) -> list[NodeSpec]:
        annotations = self._builder.annotations
        identifier = element.pop_attribute("id")
        group = Group(
            element.get_child_text("name") or identifier or "Submodel",
            frozenset(),
            identifier in self._collapsed_ids,
            _pop_color(element, _DEFAULT_SUBMODEL_COLOR),
            parent_group_id,
        )
        first_index = len(annotations.text_boxes)
        node_specs = self._read_contents(element, annotations.add_group(group))
        text_boxes = annotations.text_boxes[first_index:]
        points = [node_spec.position or 0j for node_spec in node_specs] or [
            text_box.position for text_box in text_boxes
        ]
        if (icon_rect := self._read_rect(element)) and points:
            offset = icon_rect.center - Rect.from_points(points).center
            for node_spec in node_specs:
                node_spec.position = (node_spec.position or 0j) + offset
            annotations.text_boxes[first_index:] = (
                replace(text_box, position=text_box.position + offset) for text_box in text_boxes
            )
        return node_specs

    def _read_text_box(self, element: XmlElement, group_id: int | None) -> None:
        text_box = TextBox(
            unescape_comment(element.get_child_text("caption")), 0j, group_id=group_id
        )
        if rect := self._read_rect(element):
            width = rect.size[0] * _TEXT_SCALE * _FONT_SIZE / self._node_font_size
            text_box = replace(text_box, position=complex(rect.left, rect.top), width=round(width))
        for font in element.select_children("font")[:1]:
            font_size = _parse_font_size(font) or self._node_font_size
            font.pop_attribute("size")
            text_box = replace(
                text_box,
                font_scale=round(font_size / self._node_font_size, 2),
                is_bold=font.pop_attribute("bold") in ("true", "1"),
            )
        if text_box.text:
            self._builder.annotations.text_boxes.append(text_box)

    def _read_rect(self, element: XmlElement) -> Rect | None:
        coordinates = parse_finite_numbers(tokens := element.get_child_text("position").split())
        # The builder reports a node's excessive coordinates as an error.
        max_coordinate = float("inf") if element.tag == "node" else MAX_COORDINATE
        if coordinates is not None and len(tokens) == 4 and max(abs(coordinates)) < max_coordinate:
            return Rect(*coordinates.tolist())
        if tokens:
            self._builder.record_skipped("<position>")
        return None


def _pop_color(element: XmlElement, default_color: str) -> str:
    """Consume the interior color of `element`. Return "" if it is the default or is invalid."""
    for interior in element.select_children("interior"):
        if re.fullmatch(r"#?[0-9a-fA-F]{6}", interior.attributes.get("color", "")):
            color = f"#{interior.pop_attribute('color')[-6:].lower()}"
            return "" if color == default_color else color
    return ""


def _parse_font_size(font: XmlElement) -> int:
    """Return the size of `font`, or 0 if it is invalid."""
    size = font.attributes.get("size", "")
    return int(size) if re.fullmatch(r"[0-9]{1,3}", size) else 0


class DiagramWriter:
    """Writes the items of a `<genie>` element."""

    def __init__(self, document_state: DocumentState) -> None:
        self._network, self._diagram = document_state.network, document_state.diagram
        annotations = self._diagram.annotations
        node_names = list(self._network.id_by_name)
        group_names = [group.name for group in annotations.groups.values()]
        identifiers = (
            sanitize_names(node_names + group_names, "identifier", are_node_names=True)
            if group_names
            else []
        )
        self._identifier_by_group = dict(
            zip(annotations.groups, identifiers[len(node_names) :], strict=True)
        )
        self._node_ids = defaultdict[int | None, list[int]](list)
        self._group_ids = defaultdict[int | None, list[int]](list)
        self._text_boxes = defaultdict[int | None, list[TextBox]](list)
        for node_id in self._network.nodes:
            self._node_ids[annotations.get_group_id(node_id)].append(node_id)
        for group_id, group in annotations.groups.items():
            self._group_ids[group.parent_group_id].append(group_id)
        for text_box in annotations.text_boxes.values():
            self._text_boxes[text_box.group_id].append(text_box)
        self._center_by_group = {
            group_id: Rect.from_points(
                self._diagram.positions[node_id]
                for node_id in annotations.list_group_members(group_id)
            ).center
            for group_id in annotations.groups
        }

    def list_collapsed_ids(self) -> list[str]:
        """Return the submodel ids of the collapsed groups."""
        groups = self._diagram.annotations.groups
        return [name for key, name in self._identifier_by_group.items() if groups[key].is_collapsed]

    def write_items(self, indent: str) -> Iterator[str]:
        """Yield the lines of the nodes, submodels, text boxes and arc comments."""
        yield from self._write_contents(None, 0j, indent)
        for arc, label in self._diagram.annotations.label_by_arc.items():
            parent_name, child_name = self._network.get_names(arc)
            attributes = f'parent="{parent_name}" child="{child_name}"'
            yield f"{indent}<arccomment {attributes}>{escape_comment(label)}</arccomment>"

    def _write_contents(self, group_id: int | None, origin: Point, indent: str) -> Iterator[str]:
        for node_id in self._node_ids[group_id]:
            node = self._network.nodes[node_id]
            yield f'{indent}<node id="{node.name}">'
            yield from _write_icon(
                node.label or node.name,
                self._diagram.annotations.color_by_node.get(node_id, _DEFAULT_NODE_COLOR),
                self._diagram.positions[node_id] - origin,
                complex(estimate_node_size(node)[0] * 0.35, 20),
                indent + "\t",
            )
            if node.notes:
                yield f"{indent}\t<comment>{escape_comment(node.notes)}</comment>"
            yield f"{indent}</node>"
        for subgroup_id in self._group_ids[group_id]:
            yield from self._write_submodel(subgroup_id, origin, indent)
        for text_box in self._text_boxes[group_id]:
            yield from _write_text_box(text_box, origin, indent)

    def _write_submodel(self, group_id: int, origin: Point, indent: str) -> Iterator[str]:
        group = self._diagram.annotations.groups[group_id]
        yield f'{indent}<submodel id="{self._identifier_by_group[group_id]}">'
        yield from _write_icon(
            group.name,
            group.color or _DEFAULT_SUBMODEL_COLOR,
            self._center_by_group[group_id] - origin,
            _SUBMODEL_HALF_SIZE,
            indent + "\t",
        )
        bounds = Rect.from_points(
            [
                *(self._diagram.positions[node_id] for node_id in self._node_ids[group_id]),
                *(self._center_by_group[subgroup_id] for subgroup_id in self._group_ids[group_id]),
                *(text_box.position for text_box in self._text_boxes[group_id]),
            ]
        )
        local_origin = complex(bounds.left, bounds.top) - _SUBMODEL_MARGIN
        yield from self._write_contents(group_id, local_origin, indent + "\t")
        yield f"{indent}</submodel>"


def _write_icon(
    name: str, color: str, center: Point, half_size: Point, indent: str
) -> Iterator[str]:
    yield f"{indent}<name>{escape_xml(name)}</name>"
    yield f'{indent}<interior color="{color[1:]}" />'
    yield f'{indent}<outline color="000080" />'
    yield f'{indent}<font color="000000" name="Arial" size="{_FONT_SIZE}" />'
    yield indent + _format_position(center - half_size, center + half_size)


def _write_text_box(text_box: TextBox, origin: Point, indent: str) -> Iterator[str]:
    font_size = round(_FONT_SIZE * text_box.font_scale)
    bold = ' bold="true"' if text_box.is_bold else ""
    position = text_box.position - origin
    corner = complex(round(position.real), round(position.imag))
    size = complex(text_box.width, estimate_text_box_size(text_box)[1]) / _TEXT_SCALE
    yield f"{indent}<textbox>"
    yield f"{indent}\t<caption>{escape_comment(text_box.text)}</caption>"
    yield f'{indent}\t<font color="000000" name="Arial" size="{font_size}"{bold} />'
    yield f"{indent}\t{_format_position(corner, corner + size)}"
    yield f"{indent}</textbox>"


def _format_position(top_left: Point, bottom_right: Point) -> str:
    coordinates = (top_left.real, top_left.imag, bottom_right.real, bottom_right.imag)
    return f"<position>{' '.join(f'{coordinate:.0f}' for coordinate in coordinates)}</position>"
