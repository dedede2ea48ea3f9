"""Netica's node sets and text notes, as node colors, groups and text boxes.

A node set is declared twice: with its members in `bnet`, and with its color in `visual`, in
ascending order of priority. A text note is a constant node that has a title and no value.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from bngui.formats.identifiers import sanitize_names
from bngui.formats.network_builder import NetworkBuilder
from bngui.formats.syntax.json_depth import check_json_depth
from bngui.formats.syntax.scanner import (
    SyntaxBlock,
    format_string_literal,
    parse_list_items,
    parse_string_literal,
)
from bngui.layout.text_box_sizes import estimate_line_widths, estimate_text_box_size
from bngui.model.annotation_validation import MAX_TEXT_BOX_WIDTH, MIN_TEXT_BOX_WIDTH
from bngui.model.annotations import Group, TextBox
from bngui.model.state import DocumentState

_BUILT_IN_SETS = (
    *("Node", "Nature", "Deterministic", "Finding", "Constant", "ConstantValue"),
    *("Utility", "Decision", "Documentation", "Title"),
)
_COLOR_SET_PREFIX = "Color_"  # of a node set that is written only to color its members
_DEFAULT_SET_COLOR = "#c8c8c8"
_DEFAULT_FONT_SIZE = 10
_MAX_NOTE_WIDTH = 600.0  # at which a line wraps; Netica stores no width
_VALUE_SETTINGS = ("value", "evidence", "levels", "states", "equation", "functable")


class _GroupDetails(msgspec.Struct, omit_defaults=True):
    name: str
    collapsed: bool = False


class _TextDetails(msgspec.Struct, omit_defaults=True):
    width: float
    bold: bool = False


class _Details(msgspec.Struct):
    """What Netica has no setting for, stored as JSON in the network's user field `bngui`."""

    groups: dict[str, _GroupDetails] = msgspec.field(default_factory=dict)  # by node set name
    texts: dict[str, _TextDetails] = msgspec.field(default_factory=dict)  # by node name


class _NodeSet(NamedTuple):
    name: str
    member_names: Sequence[str]
    color: str
    is_disabled: bool  # A disabled set does not color its members.


def is_text_note(block: SyntaxBlock) -> bool:
    """Return whether the node `block` is a constant that only displays its title."""
    settings = block.settings
    return (
        settings.get("kind", "").lower() == "constant"
        and bool(parse_string_literal(settings.get("title", "")).strip())
        and not any(parse_list_items(settings.get(key, "")) for key in _VALUE_SETTINGS)
    )


def read_annotations(
    network_block: SyntaxBlock, note_blocks: Mapping[str, SyntaxBlock], builder: NetworkBuilder
) -> None:
    """Read the node sets of `network_block`, and the text notes `note_blocks`, by node name."""
    details = _pop_details(network_block)
    builder.annotations.has_native_positions = details is not None
    details = details or _Details()
    node_sets = _pop_node_sets(network_block)
    color_by_name = {
        name: node_set.color
        for node_set in node_sets
        if node_set.color and not node_set.is_disabled
        for name in node_set.member_names
    }
    group_id_by_name = _add_groups(node_sets, details, builder)
    for name in builder.node_specs:
        builder.annotations.color_by_name[name] = color_by_name.get(name, "")
        builder.annotations.group_id_by_name[name] = group_id_by_name.get(name)
    visuals = network_block.select_blocks("visual")
    node_font_size = _parse_font_size(visuals[0].settings.get("nodefont", "") if visuals else "")
    builder.annotations.text_boxes += (
        replace(
            _read_note(block, details.texts.get(name), node_font_size or _DEFAULT_FONT_SIZE),
            color=color_by_name.get(name, ""),
            group_id=group_id_by_name.get(name),
        )
        for name, block in note_blocks.items()
    )


def _pop_details(network_block: SyntaxBlock) -> _Details | None:
    for user_block in network_block.select_blocks("user"):
        text = parse_string_literal(user_block.settings.get("bngui", ""))
        check_json_depth(text)
        try:
            details = msgspec.json.decode(text, type=_Details)
        except msgspec.DecodeError:
            continue
        user_block.pop_setting("bngui")
        return details
    return None


def _pop_node_sets(network_block: SyntaxBlock) -> list[_NodeSet]:
    """Consume the user-defined node sets, and return them in ascending order of priority."""
    member_names_by_set = defaultdict[str, list[str]](list)
    for block in network_block.select_blocks("nodeset"):
        member_names_by_set[block.header.partition(" ")[2]] += parse_list_items(
            block.pop_setting("nodes")
        )
    node_sets = []
    for visual in network_block.select_blocks("visual")[:1]:
        for block in visual.blocks:
            name = block.header.partition(" ")[2]
            if block.kind == "nodeset" and not _is_true(block.settings.get("builtin", "")):
                block.is_consumed = True
                is_disabled = _is_true(block.pop_setting("disabled"))
                member_names = member_names_by_set.pop(name, [])
                node_sets.append(_NodeSet(name, member_names, _pop_color(block), is_disabled))
    return node_sets + [_NodeSet(*item, "", True) for item in member_names_by_set.items()]


def _is_true(value: str) -> bool:
    return value.lower() in ("1", "true")


def _pop_color(block: SyntaxBlock) -> str:
    if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}", block.settings.get("color", "")):
        return ""
    return f"#{int(block.pop_setting('color'), 16) & 0xFFFFFF:06x}"


def _add_groups(
    node_sets: Sequence[_NodeSet], details: _Details, builder: NetworkBuilder
) -> dict[str, int | None]:
    """Add a group for each node set that nests in the larger ones and encloses no other node.

    Return the innermost group id of each member, by name.
    """
    position_by_name = {
        name: node_spec.position
        for name, node_spec in builder.node_specs.items()
        if node_spec.position is not None
    }
    points = np.array(list(position_by_name.values()), dtype=complex)

    def contains_other_nodes(names: set[str]) -> bool:
        members = np.array([position_by_name[name] for name in position_by_name.keys() & names])
        if len(members) < 2:
            return False
        is_enclosed = (
            (members.real.min() <= points.real)
            & (points.real <= members.real.max())
            & (members.imag.min() <= points.imag)
            & (points.imag <= members.imag.max())
        )
        return int(is_enclosed.sum()) > len(members)

    group_id_by_name: dict[str, int | None] = {}
    for node_set in sorted(node_sets, key=lambda node_set: -len(set(node_set.member_names))):
        group_details = details.groups.get(node_set.name)
        color_set_name = _COLOR_SET_PREFIX + node_set.color[1:]
        if not node_set.member_names or (node_set.name == color_set_name and not group_details):
            continue
        names = builder.node_specs.keys() & node_set.member_names
        parent_ids = {group_id_by_name.get(name) for name in names}
        if len(parent_ids) != 1 or (not group_details and contains_other_nodes(names)):
            builder.record_skipped(f"the name of the node set {node_set.name}")
            continue
        has_group_color = node_set.is_disabled and node_set.color != _DEFAULT_SET_COLOR
        group = Group(
            group_details.name if group_details else node_set.name,
            frozenset(),
            bool(group_details and group_details.collapsed),
            node_set.color if has_group_color else "",
            parent_ids.pop(),
        )
        group_id = builder.annotations.add_group(group)
        group_id_by_name |= dict.fromkeys(node_set.member_names, group_id)
    return group_id_by_name


def _read_note(block: SyntaxBlock, details: _TextDetails | None, node_font_size: int) -> TextBox:
    text = parse_string_literal(block.pop_setting("title"))
    for key in ("kind", "discrete", "parents"):
        block.pop_setting(key)
    center, font_size = 0j, node_font_size
    for visual in block.select_blocks("visual")[:1]:
        center = visual.pop_point("center") or 0j
        font_size = _parse_font_size(visual.pop_setting("font")) or node_font_size
    text_box = TextBox(text, 0j, font_scale=round(font_size / node_font_size, 2))
    width = details.width if details else min(_MAX_NOTE_WIDTH, max(estimate_line_widths(text_box)))
    text_box = replace(
        text_box,
        width=min(max(width, MIN_TEXT_BOX_WIDTH), MAX_TEXT_BOX_WIDTH),
        is_bold=bool(details and details.bold),
    )
    return replace(text_box, position=center - complex(*estimate_text_box_size(text_box)) / 2)


def _parse_font_size(font: str) -> int:
    """Return the size in `font {shape= "Arial"; size= 9;}`, or 0 if there is none."""
    match = re.search(r"\bsize\s*+=\s*+([0-9]{1,3})\b", font)
    return int(match[1]) if match else 0


class AnnotationWriter:
    """Writes annotations as node sets and text notes."""

    def __init__(self, document_state: DocumentState) -> None:
        network, annotations = document_state.network, document_state.diagram.annotations
        note_names = _create_unique_names(
            list(network.id_by_name),
            [f"NOTE{index + 1}" for index in range(len(annotations.text_boxes))],
        )
        self._text_box_by_name = dict(zip(note_names, annotations.text_boxes.values(), strict=True))
        names_by_color = defaultdict[str, list[str]](list)
        names_by_group = defaultdict[int, list[str]](list)
        items = [
            (node.name, annotations.color_by_node.get(node.id), annotations.get_group_id(node.id))
            for node in network.nodes.values()
        ] + [(name, box.color, box.group_id) for name, box in self._text_box_by_name.items()]
        for name, color, group_id in items:
            if color:
                names_by_color[color].append(name)
            for enclosing_id in annotations.list_enclosing_groups(group_id):
                names_by_group[enclosing_id].append(name)
        color_sets = [
            _NodeSet(_COLOR_SET_PREFIX + color[1:], names, color, False)
            for color, names in names_by_color.items()
        ]
        # Of two sets with the same members, the reader nests the later in the earlier.
        group_ids = sorted(
            annotations.groups, key=lambda key: len(annotations.list_enclosing_groups(key))
        )
        set_names = _create_unique_names(
            [*_BUILT_IN_SETS, *(node_set.name for node_set in color_sets)],
            [annotations.groups[group_id].name for group_id in group_ids],
        )
        self._node_sets = []
        self._details = _Details(
            texts={
                name: _TextDetails(text_box.width, text_box.is_bold)
                for name, text_box in self._text_box_by_name.items()
            }
        )
        for group_id, set_name in zip(group_ids, set_names, strict=True):
            group = annotations.groups[group_id]
            color = group.color or _DEFAULT_SET_COLOR
            self._node_sets.append(_NodeSet(set_name, names_by_group[group_id], color, True))
            self._details.groups[set_name] = _GroupDetails(group.name, group.is_collapsed)
        self._node_sets += color_sets

    def write_user_field(self) -> Iterator[str]:
        """Yield the network's `user` block, if there is a group or a text box."""
        if self._details != _Details():
            text = msgspec.json.encode(self._details).decode()
            yield f"user U1 {{\n\tbngui = {format_string_literal(text)};\n\t}};"

    def write_set_colors(self) -> Iterator[str]:
        """Yield the node sets' declarations for the network's `visual` block."""
        for name, _, color, is_disabled in self._node_sets:
            disabled = "Disabled = 1; " if is_disabled else ""
            yield f"\tNodeSet {name} {{{disabled}Color = 0x00{color[1:].upper()};}};"

    def write_notes_and_members(self) -> Iterator[str]:
        """Yield the text notes, and then the members of each node set."""
        for name, text_box in self._text_box_by_name.items():
            font_size = max(1, round(_DEFAULT_FONT_SIZE * text_box.font_scale))
            rounded_box = replace(text_box, font_scale=font_size / _DEFAULT_FONT_SIZE)
            center = text_box.position + complex(*estimate_text_box_size(rounded_box)) / 2
            yield f"\nnode {name} {{\n\tkind = CONSTANT;\n\tdiscrete = FALSE;\n\tparents = ();"
            yield f"\ttitle = {format_string_literal(text_box.text)};"
            yield f"\tvisual V1 {{\n\t\tcenter = ({center.real:.0f}, {center.imag:.0f});"
            yield f'\t\tfont = font {{shape= "Arial"; size= {font_size};}};\n\t\t}};\n\t}};'
        for node_set in self._node_sets:
            yield f"NodeSet {node_set.name} {{Nodes = ({', '.join(node_set.member_names)});}};"


def _create_unique_names(used_names: list[str], names: list[str]) -> list[str]:
    """Return `names` as identifiers that differ from each other and from `used_names`."""
    if not names:
        return []
    all_names = sanitize_names(used_names + names, "short identifier", are_node_names=True)
    return all_names[len(used_names) :]
