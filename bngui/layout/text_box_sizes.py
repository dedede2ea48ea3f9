"""Text box sizes estimated without fonts, for code that runs without Qt."""

import math

from bngui.layout.geometry import Size
from bngui.model.annotations import TextBox

_CHARACTER_WIDTH = 10.0
_LINE_HEIGHT = 25.0
_PADDING = 8.0


def estimate_line_widths(text_box: TextBox) -> list[float]:
    """Return a generous estimate of the unwrapped width of each line of `text_box`."""
    return [
        len(line) * _CHARACTER_WIDTH * text_box.font_scale for line in text_box.text.split("\n")
    ]


def estimate_text_box_size(text_box: TextBox) -> Size:
    """Return a generous estimate of the width and height of `text_box`, with its padding."""
    line_widths = estimate_line_widths(text_box)
    line_count = sum(max(1, math.ceil(width / text_box.width)) for width in line_widths)
    return (
        min(text_box.width, max(line_widths)) + 2 * _PADDING,
        line_count * _LINE_HEIGHT * text_box.font_scale + 2 * _PADDING,
    )
