"""Painting of positioned lines of plain text."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText

from bngui.graphics.typesetting.fonts import measure_text_width

type TextLine = tuple[float, float, str]  # (left, baseline, text)


def paint_text_lines(
    painter: QPainter, lines: Iterable[TextLine], font: QFont, origin: complex, zoom: float = 1.0
) -> None:
    """Paint `lines`, positioned relative to `origin`, with the painter's pen.

    A `zoom` below 1, at which a view shows many nodes, uses `QStaticText`. That is faster, but is
    allowed only on the GUI thread.
    """
    painter.setFont(font)
    x, y = origin.real, origin.imag
    for left, baseline, text in lines:
        if zoom < 1:
            paint_static_text(painter, text, font, x + left, y + baseline)
        else:
            painter.drawText(QPointF(x + left, y + baseline), text)


def paint_static_text(painter: QPainter, text: str, font: QFont, x: float, baseline: float) -> None:
    """Paint `text` from a cached layout, on the GUI thread. `font` must be the painter's font."""
    if text.isascii():  # A fallback font would change the ascent.
        static_text, ascent = _get_static_text(text, font)
        painter.drawStaticText(QPointF(x, baseline - ascent), static_text)
    else:
        painter.drawText(QPointF(x, baseline), text)


def paint_condensed_text(
    painter: QPainter, text: str, font: QFont, origin: complex, max_width: float
) -> None:
    """Paint `text` with its baseline starting at `origin`, scaled horizontally to `max_width`."""
    width = measure_text_width(text, font)
    painter.save()
    painter.translate(origin.real, origin.imag)
    if width > max_width:
        painter.scale(max_width / width, 1)
    paint_text_lines(painter, [(0, 0, text)], font, 0j)
    painter.restore()


@lru_cache(maxsize=10_000)
def _get_static_text(text: str, font: QFont) -> tuple[QStaticText, float]:
    """Return the layout of `text`, and the distance from its top to its baseline."""
    static_text = QStaticText(text)
    static_text.setTextFormat(Qt.TextFormat.PlainText)
    return static_text, QFontMetricsF(font).ascent()
