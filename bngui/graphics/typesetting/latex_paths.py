"""LaTeX formulas as `QPainterPath` outlines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath

from bngui.text.node_labels import MAX_FORMULA_LENGTH

if TYPE_CHECKING:
    from bngui.graphics.typesetting.typesetter import PositionedOutline

SYMBOL_FONT_SIZE = 27
_MAX_FORMULA_EXTENT = 900.0
_INDEXED_FORMULA = re.compile(r"([^0-9]*[_^]\{)([0-9]{2,})\}")


@dataclass(frozen=True)
class FormulaPath:
    """A formula typeset at `SYMBOL_FONT_SIZE`, with the left end of its baseline at the origin."""

    outlines: QPainterPath
    width: float
    height: float
    ascent: float

    def paint_outlines(
        self, painter: QPainter, left: float, baseline: float, scale: float = 1.0
    ) -> None:
        """Fill the outlines with the color of the painter's pen."""
        painter.save()
        painter.translate(left, baseline)
        painter.scale(scale, scale)
        painter.fillPath(self.outlines, painter.pen().color())
        painter.restore()


@lru_cache(maxsize=20_000)
def build_formula_path(text: str) -> FormulaPath | None:
    """Typeset `text`; return None if it is invalid or exceeds the length, depth or size limit."""
    latex = text.strip("$")
    if len(latex) > MAX_FORMULA_LENGTH:
        return None
    outlines = QPainterPath()
    outlines.setFillRule(Qt.FillRule.WindingFill)
    for outline, x, y in _compose_indexed_formula(latex) or _typeset_formula(latex):
        outlines.addPath(outline.translated(x, y))
    rect = outlines.boundingRect().adjusted(-1, -1, 1, 1)  # ziamath's own box pads accents
    if not (2 < rect.width() < _MAX_FORMULA_EXTENT and 2 < rect.height() < _MAX_FORMULA_EXTENT):
        return None
    return FormulaPath(
        outlines.translated(-rect.left(), 0), rect.width(), rect.height(), -rect.top()
    )


@lru_cache(maxsize=2000)
def _typeset_formula(latex: str) -> Sequence[PositionedOutline]:
    from bngui.graphics.typesetting.typesetter import typeset_latex

    return typeset_latex(_adjust_operator_spacing(latex), SYMBOL_FONT_SIZE) or ()


def _compose_indexed_formula(latex: str) -> Sequence[PositionedOutline]:
    """Build `x_{123}` from the cached `x_{111}`, `x_{222}` and `x_{333}`.

    A numbered series then needs ten layouts for each digit count. The result is empty unless
    `latex` ends with a numeric script, and those layouts agree on everything that precedes it.
    """
    if not (match := _INDEXED_FORMULA.fullmatch(latex)):
        return ()
    prefix, digits = match.groups()
    digit_count = len(digits)
    layouts = [_typeset_formula(f"{prefix}{digit * digit_count}}}") for digit in digits]
    if any(len(layout) < digit_count for layout in layouts):
        return ()
    base, (_, x, y) = layouts[0][:-digit_count], layouts[0][-digit_count]
    outlines = list(base)
    for layout in layouts:
        if (
            layout[:-digit_count] != base
            or layout[-digit_count][1:] != layouts[0][-digit_count][1:]
        ):
            return ()
        (glyph, left, _), (_, right, _) = layout[-2:]
        outlines.append((glyph, x, y))
        x += right - left
    return outlines


def _adjust_operator_spacing(text: str) -> str:
    """Add the operator spacing that ziamath omits, and overlay the slash of a negated operator."""
    text = re.sub(r"\\perp\s*(?:\\!\s*)+\\perp(?![A-Za-z])", "⫫", text)
    operator_pattern = r"(?:\\(?:perp|sim|times)(?![A-Za-z])|⫫)"
    text = re.sub(rf"(?<=[^^_{{])((?:\\not\s*)?{operator_pattern})", r"\\;\1\\;", text)
    return re.sub(rf"\\not\s*({operator_pattern})", r"\1\\hspace{-0.42em}/\\hspace{0.1em}", text)
