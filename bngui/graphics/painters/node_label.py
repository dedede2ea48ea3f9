"""Measurement and painting of node labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from bngui.graphics.typesetting.fonts import get_sans_font, get_serif_font, measure_text_width
from bngui.graphics.typesetting.latex_paths import SYMBOL_FONT_SIZE, FormulaPath, build_formula_path
from bngui.graphics.typesetting.name_wrapping import normalize_name, wrap_name
from bngui.graphics.typesetting.text_lines import TextLine, paint_text_lines
from bngui.layout.geometry import NODE_RADIUS, Size
from bngui.model.diagram import Point
from bngui.text.node_labels import classify_label

LABEL_FONT_SIZE = 20
TITLE_FONT_SIZE = 13
_TITLE_SYMBOL_FONT_SIZE = 19
LINE_SPACING = 1.15  # in units of the font size
_MAX_UNWRAPPED_LENGTH = 18  # characters
_WRAP_WIDTH = 170.0
_PADDING = (14.0, 10.0)


@dataclass(frozen=True, eq=False)
class NodeLabel:
    """A typeset label: lines of text in `font`, or a formula at the size of `font`."""

    text: str
    text_size: Size
    font: QFont
    lines: tuple[TextLine, ...] = ()  # relative to the label's center
    formula: FormulaPath | None = None
    width_scale: float = 1.0  # applied to `lines`, and included in `text_size`

    @property
    def is_math(self) -> bool:
        return bool(self.formula) or self.font.italic()

    @property
    def node_size(self) -> Size:
        """The size of a circle if a symbol or formula fits in one, and otherwise a padded size."""
        width, height = self.text_size
        if self.is_math and math.hypot(width, height) <= 2 * NODE_RADIUS - 7:
            return 2 * NODE_RADIUS, 2 * NODE_RADIUS
        width = 2 * math.ceil(max(width, 36) / 2 + _PADDING[0])
        height = 2 * math.ceil(max(height, 23) / 2 + _PADDING[1])
        return width + 2 if width == height else width, height  # Equal sides denote a circle.

    def paint_text(self, painter: QPainter, center: Point, zoom: float = 1.0) -> None:
        """Paint the label in the color of the painter's pen. `paint_text_lines` explains `zoom`."""
        if formula := self.formula:
            scale = self.text_size[0] / formula.width
            baseline = center.imag + (formula.ascent - formula.height / 2) * scale
            formula.paint_outlines(painter, center.real - self.text_size[0] / 2, baseline, scale)
        elif self.width_scale < 1:
            painter.save()
            painter.translate(center.real, center.imag)
            painter.scale(self.width_scale, 1)
            paint_text_lines(painter, self.lines, self.font, 0j, zoom)
            painter.restore()
        else:
            paint_text_lines(painter, self.lines, self.font, center, zoom)


@lru_cache(maxsize=50_000)
def lay_out_label(text: str) -> NodeLabel:
    """Typeset `text` as LaTeX, as an italic symbol or as wrapped plain text."""
    is_long_symbol = len(text) >= 3 and classify_label(text) == "symbol"
    if label := lay_out_math(text, LABEL_FONT_SIZE + 2 if is_long_symbol else SYMBOL_FONT_SIZE):
        return label
    font = get_serif_font(LABEL_FONT_SIZE)
    if len(text) <= _MAX_UNWRAPPED_LENGTH:
        return lay_out_lines(text, [normalize_name(text)], font)
    return lay_out_lines(text, _wrap_label(text, font, _WRAP_WIDTH), font)


def lay_out_title(text: str, wrap_width: float) -> NodeLabel:
    """Typeset `text` as the title of a monitor. Plain text is bold, and wraps at `wrap_width`."""
    is_acronym = len(text) == 2 and text.isascii() and text.isalpha() and text.isupper()
    if not is_acronym and (label := lay_out_math(text, _TITLE_SYMBOL_FONT_SIZE)):
        return label
    font = get_sans_font(TITLE_FONT_SIZE, bold=True)
    return lay_out_lines(text, _wrap_label(text, font, wrap_width), font)


def lay_out_math(text: str, font_size: int) -> NodeLabel | None:
    """Typeset `text` as a formula or an italic symbol; return None if it is neither."""
    kind = classify_label(text)
    if kind == "latex" and (formula := build_formula_path(text)):
        scale = font_size / SYMBOL_FONT_SIZE
        size = (formula.width * scale, formula.height * scale)
        return NodeLabel(text, size, get_serif_font(font_size), formula=formula)
    if kind != "symbol":
        return None
    font = get_serif_font(font_size, italic=True)
    glyph_rect = QFontMetricsF(font).tightBoundingRect(text)
    origin = (-glyph_rect.center().x(), -glyph_rect.center().y(), text)
    return NodeLabel(text, (glyph_rect.width(), glyph_rect.height()), font, (origin,))


def lay_out_lines(text: str, lines: Sequence[str], font: QFont) -> NodeLabel:
    """Return the label of `text` that shows `lines`, each centered."""
    line_height = font.pixelSize() * LINE_SPACING
    widths = [measure_text_width(line, font) for line in lines]
    first_baseline = 0.325 * font.pixelSize() - line_height * (len(lines) - 1) / 2
    origins = tuple(
        (-width / 2, first_baseline + i * line_height, line)
        for i, (line, width) in enumerate(zip(lines, widths, strict=True))
    )
    return NodeLabel(text, (max(widths), line_height * len(lines)), font, origins)


def _wrap_label(text: str, font: QFont, wrap_width: float) -> list[str]:
    """Wrap `text` at `wrap_width`, or wider if the block would be less than 3:1."""
    text_area = measure_text_width(normalize_name(text), font) * font.pixelSize() * LINE_SPACING
    return wrap_name(text, font, max(wrap_width, math.sqrt(3 * text_area)))
