"""Labels for a view that is zoomed out: enlarged, then condensed, then abbreviated, then absent."""

import math
import re
from dataclasses import replace
from functools import lru_cache

from PySide6.QtGui import QFont

from bngui.graphics.painters.node_label import NodeLabel, lay_out_lines, lay_out_math
from bngui.graphics.typesetting.fonts import get_sans_font, get_serif_font, measure_text_width
from bngui.graphics.typesetting.name_wrapping import normalize_name, wrap_name
from bngui.layout.geometry import Size

MIN_TEXT_PIXELS = 7.0
_PREFERRED_SIZE_RATIO = 1.3  # of the font size that a label grows to, to the least legible one
_SCRIPT_SIZE_RATIO = 0.71  # of a formula's subscripts to its font size
_MAX_ADDED_LINES = 3
_MIN_WIDTH_SCALE = 0.78  # of condensed text
_MIN_FRAGMENT_LENGTH = 3  # characters
_NUMERIC_SUFFIX = re.compile(r"(?<!\d)\d{1,4}$")


def get_min_font_size(zoom: float) -> int:
    """Return the least legible font size at `zoom`. As an integer, it lets zooms share layouts."""
    return math.ceil(MIN_TEXT_PIXELS / zoom)


@lru_cache(maxsize=50_000)
def fit_label(
    label: NodeLabel, box_size: Size, min_font_size: int, is_round: bool = False
) -> NodeLabel | None:
    """Return `label` in a font of at least `min_font_size`, or None if that does not fit.

    It fits in a rectangle of `box_size`, or with `is_round` in the inscribed circle.
    """
    if label.formula:
        min_font_size = math.ceil(min_font_size / _SCRIPT_SIZE_RATIO)
    preferred_size = round(min_font_size * _PREFERRED_SIZE_RATIO)
    original_size = label.font.pixelSize()
    if original_size >= preferred_size:
        return label
    if label.is_math:
        font_size = min(preferred_size, _compute_max_font_size(label, box_size, is_round))
        if font_size >= max(min_font_size, original_size + 1):
            return lay_out_math(label.text, font_size)
        return label if original_size >= min_font_size else None
    variants = _list_wrapped_variants(label, box_size)
    font_size, lines = max(
        ((min(preferred_size, max_size), lines) for max_size, lines in variants),
        key=lambda option: option[0],
    )
    if font_size >= max(min_font_size, original_size + 1):
        return lay_out_lines(label.text, lines, _resize_font(label.font, font_size))
    if original_size >= min_font_size:
        return label
    font = _resize_font(label.font, min_font_size)
    for lines in ([normalize_name(label.text)], *(lines for _, lines in variants)):
        if condensed_label := _condense_label(lay_out_lines(label.text, lines, font), box_size):
            return condensed_label
    return _abbreviate_label(label, box_size, font)


def _compute_max_font_size(label: NodeLabel, box_size: Size, is_round: bool = False) -> int:
    width, height = label.text_size
    if is_round:
        scale = box_size[0] / math.hypot(width, height)
    else:
        scale = min(box_size[0] / max(width, 1), box_size[1] / max(height, 1))
    return math.floor(label.font.pixelSize() * scale)


def _measure_variant(label: NodeLabel, lines: list[str], box_size: Size) -> tuple[int, list[str]]:
    """Return the largest font size at which `lines` fit in `box_size`, and `lines`."""
    return _compute_max_font_size(lay_out_lines(label.text, lines, label.font), box_size), lines


@lru_cache(maxsize=20_000)
def _list_wrapped_variants(label: NodeLabel, box_size: Size) -> list[tuple[int, list[str]]]:
    """Return the measured ways of breaking `label` between words, fewest lines first."""
    widths = [label.text_size[0] * 0.7**i + 1 for i in range(_MAX_ADDED_LINES + 1)]
    return [
        _measure_variant(label, wrap_name(label.text, label.font, width), box_size)
        for width in widths
    ]


def _condense_label(label: NodeLabel, box_size: Size) -> NodeLabel | None:
    """Return `label` scaled horizontally to fit in `box_size`, or None if it cannot fit."""
    width, height = label.text_size
    scale = min(1.0, box_size[0] / max(width, 1))
    if scale < _MIN_WIDTH_SCALE or height > box_size[1]:
        return None
    return replace(label, text_size=(width * scale, height), width_scale=scale)


def _abbreviate_label(label: NodeLabel, box_size: Size, font: QFont) -> NodeLabel | None:
    """Return the longest prefix of `label` that fits, followed by any number that ends it."""
    text = normalize_name(label.text)
    suffix = match[0] if (match := _NUMERIC_SUFFIX.search(text)) else ""
    abbreviation = None
    for length in range(max(1, _MIN_FRAGMENT_LENGTH - len(suffix)), len(text) - len(suffix)):
        candidate = f"{text[:length].rstrip()}…{suffix}"
        if measure_text_width(candidate, font) * _MIN_WIDTH_SCALE > box_size[0]:
            break
        abbreviation = candidate
    if abbreviation is None:
        return None
    return _condense_label(lay_out_lines(label.text, [abbreviation], font), box_size)


def _resize_font(font: QFont, font_size: int) -> QFont:
    """Return a monitor title's bold font or a label's serif font at `font_size`."""
    return get_sans_font(font_size, bold=True) if font.bold() else get_serif_font(font_size)
