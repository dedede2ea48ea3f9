"""Painting of badges, tags and plates."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bngui.graphics.badges import Badge, Tag
from bngui.graphics.qt_conversions import create_pen, to_qrect
from bngui.graphics.shapes import PlateShape
from bngui.graphics.styles import PenFactory
from bngui.graphics.typesetting.fonts import (
    elide_text,
    get_sans_font,
    get_serif_font,
    measure_text_width,
)

_BADGE_RADIUS = 10.5
_TAG_HEIGHT = 15.0


def paint_badge(
    painter: QPainter, center: QPointF, letter: str, color: str, background_color: str
) -> None:
    """Paint a disc that contains `letter`, or a no-entry bar if `letter` is empty."""
    painter.setPen(create_pen(background_color, 1.6))
    painter.setBrush(QColor(color))
    painter.drawEllipse(center, _BADGE_RADIUS, _BADGE_RADIUS)
    if letter:
        font = get_sans_font(12, bold=True)
        painter.setFont(font)
        painter.drawText(center + QPointF(-measure_text_width(letter, font) / 2, 4.3), letter)
    else:
        painter.fillRect(
            QRectF(center.x() - 6, center.y() - 1.7, 12, 3.4), QColor(background_color)
        )


def get_marker_rect(marker: Badge | Tag) -> QRectF:
    """Return the rectangle of a badge or a tag, relative to its position and before scaling."""
    if isinstance(marker, Badge):
        return QRectF(-_BADGE_RADIUS, -_BADGE_RADIUS, 2 * _BADGE_RADIUS, 2 * _BADGE_RADIUS)
    left = -2 if marker.is_beside_node else -marker.width / 2
    return QRectF(left, -_TAG_HEIGHT / 2, marker.width, _TAG_HEIGHT)


def paint_marker(painter: QPainter, marker: Badge | Tag, pens: PenFactory) -> None:
    """Paint a badge or a tag with its position at the origin."""
    color, background_color = pens.get_color(marker.color), pens.palette.background
    if isinstance(marker, Badge):
        paint_badge(painter, QPointF(), marker.letter, color, background_color)
        return
    rect = get_marker_rect(marker)
    painter.setPen(create_pen(background_color, 1.2))
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(rect, _TAG_HEIGHT / 2, _TAG_HEIGHT / 2)
    painter.setFont(get_sans_font(10, bold=True))
    painter.drawText(QPointF(rect.left() + 6, 3.5), marker.text)


def paint_plate(painter: QPainter, shape: PlateShape, pens: PenFactory) -> None:
    """Paint the border of a plate, and its label if that is legible."""
    rect, font = shape.rect, get_serif_font(17, italic=True)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(create_pen(pens.palette.muted, pens.clamp_length(1.3, 0.7)))
    painter.drawRoundedRect(to_qrect(rect), 10, 10)
    if font.pixelSize() * pens.zoom >= 7:
        text = elide_text(shape.label_text, font, rect.size[0] - 14)
        painter.setFont(font)
        painter.drawText(
            QPointF(rect.right - 10 - measure_text_width(text, font), rect.bottom - 9), text
        )
