"""Layout and painting of a CPD beside its node, with the horizontal rules of a printed table."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter

from bngui.graphics.painters.text_shapes import is_legible
from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.typesetting.paragraphs import TextBox, lay_out_paragraph
from bngui.layout.geometry import Rect, Size
from bngui.model.diagram import Point
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.cpt_table import CptTable

_FONT_SIZE = 16
_NOTE_FONT_SIZE = 14
_ROW_HEIGHT = 20.0
_BASELINE = 15.0  # from the top of a row
_COLUMN_GAP = 14.0
_PADDING = 5.0
_RULE_GAP = 2.0  # between a rule and the adjacent row


class _Cell(NamedTuple):
    """A line of text, positioned from the top left corner of the table."""

    line: TextBox
    left: float
    baseline: float
    color: str  # a field name of `Palette`


@dataclass(frozen=True)
class CptLayout:
    """The typeset form of `table`, which alone determines equality."""

    table: CptTable
    size: Size = field(compare=False)
    cells: tuple[_Cell, ...] = field(compare=False)
    rule_offsets: tuple[float, float, float] = field(compare=False)  # top, middle and bottom


@dataclass(frozen=True)
class CptShape:
    """The displayed CPD of a node."""

    bounds: Rect
    layout: CptLayout
    sources: tuple[object, ...] = field(compare=False)  # the model objects that `layout` displays
    is_background = True

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether `point` is within the table."""
        return self.bounds.intersects_rect(Rect.from_points([point]))

    def paint_annotation(self, painter: QPainter, palette: Palette, zoom: float) -> None:
        """Paint the rules, and the cells if they are legible."""
        left, top, right, _ = self.bounds
        shows_text = is_legible(_NOTE_FONT_SIZE, zoom)
        for offset, width in zip(self.layout.rule_offsets, (1.4, 0.7, 1.4), strict=True):
            painter.setPen(create_pen(palette.foreground if shows_text else palette.faint, width))
            painter.drawLine(QLineF(left, top + offset, right, top + offset))
        for cell in self.layout.cells:
            x, baseline = left + cell.left, top + cell.baseline
            if shows_text:
                painter.setPen(QColor(getattr(palette, cell.color)))
                cell.line.paint_text(painter, x, baseline)
            else:
                painter.setPen(create_pen(palette.border, 7))
                painter.drawLine(QLineF(x, baseline - 4, x + cell.line.width, baseline - 4))


@lru_cache(maxsize=2000)
def lay_out_table(table: CptTable) -> CptLayout:
    """Typeset `table`. Conditions are centered, and values share their left edge."""
    rows = (table.header, *table.rows)
    line_rows = [[_typeset_line(text) for text in (*row.conditions, *row.values)] for row in rows]
    widths = [max(line.width for line in column) for column in zip(*line_rows, strict=True)]
    value_widths = [
        max((lines[index].width for lines in line_rows[1:]), default=0.0)
        for index in range(len(widths))
    ]
    condition_count = len(table.header.conditions)
    title = _typeset_line(table.title)
    notes = [_typeset_line(text, _NOTE_FONT_SIZE) for text in table.notes]
    spans = [(condition_count, title), *((0, note) for note in notes)]
    for first_index, line in spans:
        spanned_widths = widths[first_index:]
        shortfall = line.width - sum(spanned_widths) - _COLUMN_GAP * (len(spanned_widths) - 1)
        extra_width = max(0.0, shortfall) / len(spanned_widths)
        widths[first_index:] = [width + extra_width for width in spanned_widths]
    lefts = list(accumulate((width + _COLUMN_GAP for width in widths), initial=_PADDING))
    right = lefts[-1] - _COLUMN_GAP
    cells, y = [], 1 + _RULE_GAP
    if table.title:
        title_left = (lefts[condition_count] + right - title.width) / 2
        cells.append(_Cell(title, title_left, y + _BASELINE, "foreground"))
        y += _ROW_HEIGHT
    middle_rule_offset = y + _ROW_HEIGHT + _RULE_GAP
    for row_index, (row, lines) in enumerate(zip(rows, line_rows, strict=True)):
        for index, line in enumerate(lines):
            is_value = row_index > 0 and index >= condition_count
            indent = (widths[index] - (value_widths[index] if is_value else line.width)) / 2
            color = "error" if is_value and row.is_unfinished else "foreground"
            cells.append(_Cell(line, lefts[index] + indent, y + _BASELINE, color))
        y += _ROW_HEIGHT if row_index else _ROW_HEIGHT + 2 * _RULE_GAP
    bottom_rule_offset = y = y + _RULE_GAP
    for note in notes:
        cells.append(_Cell(note, _PADDING, y + _BASELINE, "muted"))
        y += _ROW_HEIGHT - 2
    size = (right + _PADDING, y + 2)
    return CptLayout(table, size, tuple(cells), (1, middle_rule_offset, bottom_rule_offset))


def _typeset_line(text: str, font_size: int = _FONT_SIZE) -> TextBox:
    lines = lay_out_paragraph(text, font_size, math.inf).lines
    return lines[0] if lines else TextBox(())
