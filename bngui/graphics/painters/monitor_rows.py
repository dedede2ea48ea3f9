"""The content of a discrete node's monitor: a bar, a name and a probability for each state."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from bngui.graphics.painters.monitor import (
    BAR_INSET,
    ROW_FONT_SIZE,
    ROW_HEIGHT,
    TEXT_INSET,
    NodeMonitor,
)
from bngui.graphics.painters.monitor_colors import MonitorColors
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.graphics.typesetting.text_lines import paint_condensed_text, paint_text_lines
from bngui.layout.geometry import Rect
from bngui.text.posteriors import format_probability
from bngui.viewmodel.monitor_values import MonitorValues, has_probability_changed

_BASELINE = 12.7  # from the top of a row
_MIN_BAR_PROBABILITY = 1e-3
_TICK_WIDTH = 2.0


def paint_state_rows(
    painter: QPainter,
    monitor: NodeMonitor,
    rect: Rect,
    node_id: int,
    observed_index: int | None,
    monitor_values: MonitorValues,
    colors: MonitorColors,
    zoom: float,
) -> None:
    """Paint the rows of a monitor at `rect`, with a tick at each previous value that differs."""
    is_stale, offsets = monitor_values.is_stale, monitor.row_offsets
    posterior = monitor_values.get_current(node_id)
    row_count = len(monitor.state_lines)
    probabilities: list[float] = [] if posterior is None else posterior[:row_count].tolist()
    left, top = rect.left + BAR_INSET, rect.top + monitor.header_height
    bar_width = rect.right - BAR_INSET - left
    bar_color = colors.bar if observed_index is None else colors.observed_bar
    for index, probability in enumerate(probabilities):
        if probability > _MIN_BAR_PROBABILITY:
            height = offsets[index + 1] - offsets[index] - 2
            bar = QRectF(left, top + offsets[index] + 1, bar_width * probability, height)
            painter.fillRect(bar, colors.stale_bar if is_stale else bar_color)
    previous_posterior = monitor_values.get_previous(node_id)
    if previous_posterior is not None and not is_stale and observed_index is None:
        pairs = zip(previous_posterior.tolist(), probabilities, strict=False)
        for index, (previous, current) in enumerate(pairs):
            if has_probability_changed(previous, current):
                x = left + (bar_width - _TICK_WIDTH) * previous
                _paint_tick(painter, x, top + offsets[index], top + offsets[index + 1], colors)

    font = get_sans_font(ROW_FONT_SIZE)
    origin, text_width = complex(rect.left + TEXT_INSET, top), rect.size[0] - 2 * TEXT_INSET
    numbers = list(map(format_probability, probabilities)) or ["–"] * row_count
    number_lines = [
        (text_width - measure_text_width(number, font), bottom - ROW_HEIGHT + _BASELINE, number)
        for number, bottom in zip(numbers, offsets[1:], strict=False)
    ]
    painter.setPen(colors.dimmed_text if is_stale or not probabilities else colors.text)
    paint_text_lines(painter, number_lines, font, origin, zoom)

    painter.setPen(colors.text)
    mpe_index = None if is_stale else monitor_values.mpe_states.get(node_id)
    name_lines = []
    for index, lines in enumerate(monitor.state_lines):
        for line_index, line in enumerate(lines):
            baseline = offsets[index] + line_index * ROW_HEIGHT + _BASELINE
            if index not in (observed_index, mpe_index):
                name_lines.append((0.0, baseline, line))
                continue
            star = "★" if index != observed_index and line_index == len(lines) - 1 else ""
            bold_font, max_width = get_sans_font(ROW_FONT_SIZE, True), number_lines[index][0] - 2
            paint_condensed_text(painter, line + star, bold_font, origin + 1j * baseline, max_width)
    if monitor.hidden_state_count:
        name_lines.append((0, offsets[-1] + _BASELINE, f"and {monitor.hidden_state_count:,} more"))
    paint_text_lines(painter, name_lines, font, origin, zoom)


def paint_bare_bars(
    painter: QPainter, area: Rect, probabilities: list[float], color: QColor
) -> None:
    """Paint a bar for each of `probabilities`, in equal rows that fill `area`."""
    left, top, right, bottom = area
    row_height = (bottom - top) / len(probabilities)
    for index, probability in enumerate(probabilities):
        if probability > _MIN_BAR_PROBABILITY:
            y = top + (index + 0.08) * row_height
            painter.fillRect(
                QRectF(left, y, (right - left) * probability, 0.84 * row_height), color
            )


def _paint_tick(
    painter: QPainter, x: float, top: float, bottom: float, colors: MonitorColors
) -> None:
    """Paint a vertical line that is opaque only above and below the row's text."""
    painter.fillRect(QRectF(x, top + 1, _TICK_WIDTH, bottom - top - 2), colors.tick)
    painter.fillRect(QRectF(x, top + 0.5, _TICK_WIDTH, 2.5), colors.tick_cap)
    painter.fillRect(QRectF(x, bottom - 3, _TICK_WIDTH, 2.5), colors.tick_cap)
