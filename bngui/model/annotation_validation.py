"""The limits of annotations, and the validation that edits and file readers share."""

import re
from dataclasses import replace

from bngui.errors import EditError, LimitError
from bngui.formatting import quote_text
from bngui.model.annotations import Annotations, Group, TextBox
from bngui.model.diagram import MAX_COORDINATE, Point
from bngui.model.names import validate_name

MAX_GROUPS = 10_000
MAX_GROUP_DEPTH = 16
MAX_TEXT_BOXES = 10_000
MAX_TEXT_BOX_LENGTH = 10_000
MAX_ARC_LABEL_LENGTH = 1000
MIN_TEXT_BOX_WIDTH, MAX_TEXT_BOX_WIDTH = 10, 10_000
MIN_FONT_SCALE, MAX_FONT_SCALE = 0.25, 10


def validate_color(color: str) -> str:
    """Return `color` in lowercase, or raise `EditError` unless it is "#rrggbb" or ""."""
    if color and not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise EditError(f"The colour {quote_text(color)} is not of the form #rrggbb.")
    return color.lower()


def validate_point(point: Point) -> Point:
    """Return `point`, or raise `LimitError` if a coordinate is NaN or exceeds `MAX_COORDINATE`."""
    if not (abs(point.real) <= MAX_COORDINATE and abs(point.imag) <= MAX_COORDINATE):
        raise LimitError(
            f"The coordinates ({point.real:g}, {point.imag:g}) must be within "
            f"±{MAX_COORDINATE:,.0f}."
        )
    return complex(point)


def validate_arc_label(text: str) -> str:
    """Return `text` without surrounding whitespace, or raise `LimitError` if it is too long."""
    if len(label := text.strip()) > MAX_ARC_LABEL_LENGTH:
        raise LimitError(f"An arrow's label may have at most {MAX_ARC_LABEL_LENGTH:,} characters.")
    return label


def validate_group(group: Group) -> Group:
    """Return `group` with its name and color normalized, or raise an `Error`."""
    return replace(
        group,
        name=validate_name(group.name, (), "group"),
        member_ids=frozenset(group.member_ids),
        color=validate_color(group.color),
    )


def validate_text_box(text_box: TextBox) -> TextBox:
    """Return `text_box` with its color normalized, or raise an `Error`."""
    if len(text_box.text) > MAX_TEXT_BOX_LENGTH:
        raise LimitError(f"A text box may have at most {MAX_TEXT_BOX_LENGTH:,} characters.")
    if not MIN_TEXT_BOX_WIDTH <= text_box.width <= MAX_TEXT_BOX_WIDTH:
        raise LimitError(
            f"The width of a text box must be from {MIN_TEXT_BOX_WIDTH} to "
            f"{MAX_TEXT_BOX_WIDTH:,}, not {text_box.width:g}."
        )
    if not MIN_FONT_SCALE <= text_box.font_scale <= MAX_FONT_SCALE:
        raise LimitError(
            f"The font scale of a text box must be from {MIN_FONT_SCALE} to {MAX_FONT_SCALE}, "
            f"not {text_box.font_scale:g}."
        )
    return replace(
        text_box, position=validate_point(text_box.position), color=validate_color(text_box.color)
    )


def check_hierarchy(annotations: Annotations) -> None:
    """Raise an `Error` unless the groups form a forest and all counts are within their limits."""
    groups = annotations.groups
    if len(groups) > MAX_GROUPS:
        raise LimitError(f"A network may have at most {MAX_GROUPS:,} groups.")
    if len(annotations.text_boxes) > MAX_TEXT_BOXES:
        raise LimitError(f"A network may have at most {MAX_TEXT_BOXES:,} text boxes.")
    for referenced_id in (
        *(group.parent_group_id for group in groups.values()),
        *(text_box.group_id for text_box in annotations.text_boxes.values()),
    ):
        if referenced_id is not None and referenced_id not in groups:
            raise EditError(f"There is no group {referenced_id}.")
    for group_id, group in groups.items():
        path = [group_id]
        while (parent_id := groups[path[-1]].parent_group_id) is not None:
            if parent_id in path:
                name = quote_text(groups[parent_id].name)
                raise EditError(f"The group {name} cannot be nested in itself.")
            if len(path) == MAX_GROUP_DEPTH:
                raise LimitError(
                    f"Groups may be nested at most {MAX_GROUP_DEPTH} deep, and "
                    f"{quote_text(group.name)} exceeds that depth."
                )
            path.append(parent_id)
