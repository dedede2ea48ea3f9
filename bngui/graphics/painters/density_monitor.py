"""The content of a Gaussian node's monitor: its density, mean and standard deviation."""

import math

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from bngui.graphics.painters.label_fitting import MIN_TEXT_PIXELS
from bngui.graphics.painters.monitor import ROW_FONT_SIZE
from bngui.graphics.painters.monitor_colors import get_monitor_colors
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.graphics.typesetting.text_lines import paint_condensed_text
from bngui.layout.geometry import Rect
from bngui.text.posteriors import format_moments
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.monitor_values import MonitorValues

_CAPTION_HEIGHT = 28.0  # below the axis: its limits, then the moments
_LIMIT_FONT_SIZE = 10
_HALF_RANGE = 3.2  # standard deviations
_UNIT_GAUSSIAN_SAMPLES = [
    (z := _HALF_RANGE * (i / 20 - 1), math.exp(-z * z / 2)) for i in range(41)
]


def paint_density(
    painter: QPainter,
    area: Rect,
    node_id: int,
    monitor_values: MonitorValues,
    palette: Palette,
    zoom: float,
) -> None:
    """Paint the density in `area`, above its moments and, if legible, the limits of its axis."""
    axis_y, width = area.bottom - _CAPTION_HEIGHT, area.size[0]
    x_min, x_max = paint_density_curves(
        painter, area._replace(bottom=axis_y), node_id, monitor_values, palette
    )
    if x_max > x_min and zoom * _LIMIT_FONT_SIZE >= MIN_TEXT_PIXELS:
        font = get_sans_font(_LIMIT_FONT_SIZE)
        painter.setFont(font)
        painter.setPen(QColor(palette.muted))
        digit_count = max(2, min(6, 2 + int(math.log10(max(-x_min, x_max) / (x_max - x_min)))))
        min_text, max_text = (f"{float(f'{x:.{digit_count}g}'):g}" for x in (x_min, x_max))
        painter.drawText(QPointF(area.left, axis_y + 11), min_text)
        max_text_left = area.right - measure_text_width(max_text, font)
        painter.drawText(QPointF(max_text_left, axis_y + 11), max_text)
    moments = monitor_values.get_current(node_id)
    text = "–" if moments is None else format_moments(moments)
    font, colors = get_sans_font(ROW_FONT_SIZE), get_monitor_colors(palette)
    is_dimmed = monitor_values.is_stale or moments is None
    painter.setPen(colors.dimmed_text if is_dimmed else colors.text)
    left = area.center.real - min(width, measure_text_width(text, font)) / 2
    paint_condensed_text(painter, text, font, complex(left, area.bottom - 3), width)


def paint_density_curves(
    painter: QPainter, area: Rect, node_id: int, monitor_values: MonitorValues, palette: Palette
) -> tuple[float, float]:
    """Paint the posterior in `area`, and the previous one as a thin line. Return the x range."""
    painter.setPen(QPen(QColor(palette.faint), 1))
    painter.drawLine(QLineF(area.left, area.bottom, area.right, area.bottom))
    if (moments := monitor_values.get_current(node_id)) is None:
        return 0.0, 0.0
    previous_moments = None if monitor_values.is_stale else monitor_values.get_previous(node_id)
    curves = [(float(moments[0]), math.sqrt(moments[1]))]
    if (
        previous_moments is not None
        and previous_moments[1]
        and not all(map(math.isclose, moments, previous_moments, strict=False))
    ):
        curves.append((float(previous_moments[0]), math.sqrt(previous_moments[1])))
    x_min = min(mean - _HALF_RANGE * std_dev for mean, std_dev in curves)
    x_max = max(mean + _HALF_RANGE * std_dev for mean, std_dev in curves)
    min_std_dev = min((std_dev for _, std_dev in curves if std_dev), default=0)
    width, max_height = area.size[0], area.size[1] - 2
    for index, (mean, std_dev) in reversed(list(enumerate(curves))):
        height = max_height * (min_std_dev / std_dev if std_dev else 1)
        points = [
            QPointF(
                area.left
                + width
                * ((mean + z * std_dev - x_min) / (x_max - x_min) if x_max > x_min else 0.5),
                area.bottom - height * relative_density,
            )
            for z, relative_density in _UNIT_GAUSSIAN_SAMPLES
        ]
        color = palette.accent if std_dev else palette.foreground
        if monitor_values.is_stale:
            color = palette.faint
        if not index and not monitor_values.is_stale:
            fill_color = QColor(color)
            fill_color.setAlpha(56)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fill_color)
            painter.drawPolygon(QPolygonF(points))
        painter.setPen(QPen(QColor(palette.open if index else color), 1 if index else 2))
        painter.drawPolyline(QPolygonF(points))
    return x_min, x_max
