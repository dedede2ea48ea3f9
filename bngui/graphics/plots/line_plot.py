"""A plot of a posterior against a fixed parameter: mean, deviation bands and observed points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from bngui.analysis.parameter_sweep import Curve
from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.typesetting.fonts import (
    elide_text,
    get_sans_font,
    get_serif_font,
    measure_text_width,
)
from bngui.viewmodel.color_scheme import Palette

_MAX_CIRCLE_MARKERS = 200


class LinePlot(NamedTuple):
    """The data and axis labels of a parameter sweep plot."""

    curve: Curve
    points: Sequence[tuple[float, float]]
    x_label: str
    y_label: str
    current_parameter_value: float | None  # marked by a dashed vertical line


def paint_plot(painter: QPainter, area: QRectF, plot: LinePlot, palette: Palette) -> None:
    """Paint `plot` in `area`, with bands at one and two standard deviations."""
    x_values = plot.curve.values
    mean = plot.curve.mean
    std_dev = np.sqrt(plot.curve.variance)
    x_min, x_max = float(x_values[0]), float(x_values[-1])
    points = np.array([point for point in plot.points if x_min <= point[0] <= x_max]).reshape(-1, 2)
    y_values = np.concatenate([mean - 2 * std_dev, mean + 2 * std_dev, points[:, 1]])
    y_min, y_max = float(np.nanmin(y_values)), float(np.nanmax(y_values))
    margin = max((y_max - y_min) * 0.04, abs(y_max) * 1e-9, 1e-200)
    y_min, y_max = y_min - margin, y_max + margin
    y_ticks = _compute_ticks(y_min, y_max)
    font = get_sans_font(11)
    axes_rect = area.adjusted(
        max(measure_text_width(f"{tick:g}", font) for tick in y_ticks) + 8, 24, -10, -38
    )

    def to_device_point(x: float, y: float) -> QPointF:
        return QPointF(
            axes_rect.left() + axes_rect.width() * (x - x_min) / (x_max - x_min),
            axes_rect.bottom() - axes_rect.height() * (y - y_min) / (y_max - y_min),
        )

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(axes_rect, QColor(palette.background))
    painter.setFont(font)
    painter.setPen(create_pen(palette.muted, 1))
    for tick in _compute_ticks(x_min, x_max):
        axis_point = to_device_point(tick, y_min)
        text = f"{tick:g}"
        painter.drawLine(axis_point, axis_point - QPointF(0, 4))
        painter.drawText(axis_point + QPointF(-measure_text_width(text, font) / 2, 15), text)
    for tick in y_ticks:
        tick_point = to_device_point(x_min, tick)
        text = f"{tick:g}"
        painter.drawLine(tick_point, tick_point + QPointF(4, 0))
        painter.drawText(tick_point + QPointF(-measure_text_width(text, font) - 6, 4), text)
    painter.drawRect(axes_rect)
    finite_indices = np.flatnonzero(np.isfinite(mean))
    index_runs = np.split(finite_indices, np.flatnonzero(np.diff(finite_indices) > 1) + 1)
    band_color = QColor(palette.accent)
    band_color.setAlpha(42)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(band_color)
    for indices in index_runs:
        for std_dev_count in (1, 2):
            offset = std_dev_count * std_dev[indices]
            upper_points = map(
                to_device_point, x_values[indices], mean[indices] + offset, strict=True
            )
            lower_points = list(
                map(to_device_point, x_values[indices], mean[indices] - offset, strict=True)
            )
            painter.drawPolygon(QPolygonF([*upper_points, *reversed(lower_points)]))
    if len(points) <= _MAX_CIRCLE_MARKERS:
        painter.setPen(create_pen(palette.foreground, 1.4))
        painter.setBrush(QColor(palette.background))
        for x, y in points.tolist():
            painter.drawEllipse(to_device_point(x, y), 3.5, 3.5)
    else:
        painter.setPen(create_pen(palette.muted, 1))
        painter.drawPoints(QPolygonF([to_device_point(x, y) for x, y in points.tolist()]))
    painter.setPen(create_pen(palette.accent, 2))
    for indices in index_runs:
        painter.drawPolyline(
            QPolygonF(list(map(to_device_point, x_values[indices], mean[indices], strict=True)))
        )
    if plot.current_parameter_value is not None and x_min <= plot.current_parameter_value <= x_max:
        painter.setPen(create_pen(palette.open, 1.2, (4, 3)))
        painter.drawLine(
            QLineF(
                to_device_point(plot.current_parameter_value, y_min),
                to_device_point(plot.current_parameter_value, y_max),
            )
        )
    painter.setPen(QColor(palette.foreground))
    painter.setFont(font := get_serif_font(17, italic=True))
    x_label, y_label = (
        elide_text(text, font, axes_rect.width()) for text in (plot.x_label, plot.y_label)
    )
    painter.drawText(
        QPointF(axes_rect.center().x() - measure_text_width(x_label, font) / 2, area.bottom() - 5),
        x_label,
    )
    painter.drawText(QPointF(axes_rect.left(), axes_rect.top() - 7), y_label)


def _compute_ticks(low: float, high: float) -> list[float]:
    """Return two to six round values between `low` and `high`."""
    magnitude = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(
        magnitude * multiplier
        for multiplier in (1, 2, 5, 10)
        if (high - low) / (magnitude * multiplier) <= 5.5
    )
    return [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
