"""The text of a lesson step: its title above the figure, its narration and caption below.

Lengths are in pixels of a 1024 by 768 screen.
"""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from bngui.graphics.typesetting.fonts import elide_text, get_sans_font, measure_text_width
from bngui.graphics.typesetting.paragraphs import Paragraph, fit_paragraph
from bngui.teaching.narration import NarrationLine
from bngui.viewmodel.color_scheme import Palette

HEADLINE_HEIGHT = 62.0
MARGIN = 32.0
_MIN_BAND_HEIGHT = 54.0
_HEADING_FONT_SIZE = 25
_MAX_CAPTION_HEIGHT = 190.0


class SlideTextLayout(NamedTuple):
    """The typeset text below a figure: the narration on a tinted band, then the caption."""

    line: NarrationLine
    sentence: Paragraph
    caption: Paragraph
    width: float
    min_height: float = 0.0

    @property
    def _band_height(self) -> float:
        if not (self.line.heading or self.line.text):
            return 0
        return max(_MIN_BAND_HEIGHT, self.sentence.height + 8)

    @property
    def height(self) -> float:
        return max(
            self.min_height,
            self._band_height + (self.caption.height + 30 if self.caption.lines else 0),
        )

    def paint_text(self, painter: QPainter, palette: Palette) -> None:
        """Paint the band and the caption with their top left corner at the origin."""
        if band_height := self._band_height:
            tint = getattr(palette, f"{self.line.color_name}_tint", palette.panel)
            painter.fillRect(QRectF(0, 0, self.width, band_height), QColor(tint))
            painter.setPen(QColor(getattr(palette, self.line.color_name)))
            painter.setFont(get_sans_font(_HEADING_FONT_SIZE, bold=True))
            painter.drawText(QPointF(MARGIN, band_height / 2 + 9), self.line.heading)
            painter.setPen(QColor(palette.foreground))
            self.sentence.paint_text(
                painter,
                _compute_sentence_indent(self.line),
                (band_height - self.sentence.height) / 2 + 0.5,
            )
        painter.setPen(QColor(palette.foreground))
        self.caption.paint_text(painter, MARGIN, band_height + 13)


@lru_cache(maxsize=200)
def lay_out_slide_text(line: NarrationLine, caption: str, width: float) -> SlideTextLayout:
    """Typeset `line` and `caption` for a slide of `width`.

    `line` shrinks or wraps to fit a band of minimum height, so that the figure does not move.
    """
    sentence = fit_paragraph(
        line.text,
        (27, 25, 23, 21, 19, 17),
        width - _compute_sentence_indent(line) - 16,
        _MIN_BAND_HEIGHT - 4,
    )
    caption_paragraph = fit_paragraph(
        caption, (28, 26, 24, 22, 19, 16, 13), width - 2 * MARGIN, _MAX_CAPTION_HEIGHT
    )
    return SlideTextLayout(line, sentence, caption_paragraph, width)


def paint_headline(
    painter: QPainter, title: str, side_text: str, width: float, palette: Palette
) -> None:
    """Paint `title` at the top left of a slide and `side_text` at the top right."""
    side_text = elide_text(side_text, get_sans_font(17), width * (0.5 if title else 0.9))
    left = width - MARGIN - measure_text_width(side_text, get_sans_font(17))
    painter.setPen(QColor(palette.muted))
    painter.setFont(get_sans_font(17))
    painter.drawText(QPointF(left, 42), side_text)
    title_paragraph = fit_paragraph(
        " ".join(title.split()), (36, 32, 28, 21, 15), left - MARGIN - 16, HEADLINE_HEIGHT - 6
    )
    painter.setPen(QColor(palette.foreground))
    title_paragraph.paint_text(painter, MARGIN, (HEADLINE_HEIGHT - title_paragraph.height) / 2 + 3)


def _compute_sentence_indent(line: NarrationLine) -> float:
    return MARGIN + (
        measure_text_width(line.heading, get_sans_font(_HEADING_FONT_SIZE, bold=True)) + 14
        if line.heading
        else 0
    )
