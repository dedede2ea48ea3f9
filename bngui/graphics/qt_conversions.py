"""Conversions between the plain geometry types and Qt's pens, points and rectangles."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF


def create_pen(color: str, width: float, dash_pattern: Iterable[float] = ()) -> QPen:
    """Return a pen with flat caps and round joins. `dash_pattern` is in units of `width`."""
    new_pen = QPen(QColor(color), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dash_pattern:
        new_pen.setDashPattern(list(dash_pattern))
    return new_pen


def to_qpoint(point: complex) -> QPointF:
    """Return the complex number `point` as a `QPointF`."""
    return QPointF(point.real, point.imag)


def to_qrect(rect: tuple[float, float, float, float]) -> QRectF:
    """Return `rect`, given as (left, top, right, bottom), as a `QRectF`."""
    left, top, right, bottom = rect
    return QRectF(left, top, right - left, bottom - top)


def to_qpolygon(points: Iterable[complex]) -> QPolygonF:
    """Return the complex numbers `points` as a `QPolygonF`."""
    return QPolygonF([QPointF(point.real, point.imag) for point in points])


def from_qpoint(position: QPointF) -> complex:
    """Return `position` as a complex number."""
    return complex(position.x(), position.y())


def from_qrect(rect: QRectF) -> tuple[float, float, float, float]:
    """Return `rect` as (left, top, right, bottom)."""
    return rect.left(), rect.top(), rect.right(), rect.bottom()
