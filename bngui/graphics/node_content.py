"""Painting of what is inside a node, or beside a parameter's dot, at the detail that is legible."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QColor, QPainter

from bngui.graphics.painters.density_monitor import paint_density, paint_density_curves
from bngui.graphics.painters.label_fitting import MIN_TEXT_PIXELS, fit_label, get_min_font_size
from bngui.graphics.painters.monitor import (
    BAR_INSET,
    MIN_TEXT_ZOOM,
    TEXT_INSET,
    DensityMonitor,
    NodeMonitor,
)
from bngui.graphics.painters.monitor_colors import get_monitor_colors
from bngui.graphics.painters.monitor_rows import paint_bare_bars, paint_state_rows
from bngui.graphics.painters.node_label import LINE_SPACING, NodeLabel
from bngui.graphics.painters.parameter_node import ParameterNodePainter
from bngui.graphics.shapes import NodeShape
from bngui.layout.geometry import Rect
from bngui.model.diagram import Point
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.monitor_values import MonitorValues

MIN_CONTENT_ZOOM = 0.17  # Below this zoom, nodes are drawn without content.
_MIN_BAR_PIXELS = 1.5  # Bars that would be thinner below the title are painted behind it.
_PREFERRED_BAR_PIXELS = 4.0  # A title exceeds one line only if each bar keeps this height.
_MIN_CURVE_PIXELS = 4.0
_TITLE_INSET = 2.0  # from the top and bottom of a monitor to an enlarged title


class NodeValues(NamedTuple):
    """What the content of the node `node_id` displays besides its label."""

    node_id: int
    observed_index: int | None
    monitor_values: MonitorValues
    is_faded: bool = False


def paint_node_content(
    painter: QPainter, shape: NodeShape, values: NodeValues, palette: Palette, zoom: float
) -> None:
    """Paint the label or the monitor of `shape`, in scene coordinates.

    A `zoom` of 1 or more gives full detail. A lower one is allowed only on the GUI thread.
    """
    content = shape.content
    label, center = _lay_out_title(shape, zoom)
    if isinstance(content, NodeMonitor):
        if zoom >= MIN_TEXT_ZOOM:
            _paint_posterior(painter, content, shape.bounds, values, palette, zoom)
        else:
            title_height = label.text_size[1] if label else 0
            _paint_bare_posterior(
                painter, content, shape.bounds, title_height, values, palette, zoom
            )
    elif isinstance(content, ParameterNodePainter) and shape.label_rect and zoom >= MIN_TEXT_ZOOM:
        content.paint_value(painter, shape.label_rect, palette)
    if label:
        colors = get_monitor_colors(palette)
        painter.setPen(QColor(palette.faint) if values.is_faded else colors.text)
        label.paint_text(painter, center, zoom)


def compute_text_rects(shape: NodeShape, zoom: float) -> tuple[Rect, Rect]:
    """Return the rectangles of the title and of the other text at `zoom`, which can be equal."""
    if shape.label_rect:
        return shape.label_rect, shape.label_rect
    label, center = _lay_out_title(shape, zoom) if zoom >= MIN_CONTENT_ZOOM else (None, 0j)
    if not label:
        return (Rect.from_points([shape.outline.center]),) * 2
    x, y, dx, dy = center.real, center.imag, label.text_size[0] / 2, label.text_size[1] / 2
    title_rect = Rect(x - dx, y - dy, x + dx, y + dy)
    if isinstance(shape.content, NodeMonitor) and zoom >= MIN_TEXT_ZOOM:
        return title_rect, _get_body_rect(shape.content, shape.bounds)
    return title_rect, title_rect


def _lay_out_title(shape: NodeShape, zoom: float) -> tuple[NodeLabel | None, Point]:
    """Return the label or title that is legible at `zoom`, or None, and its center."""
    content, (center, width, height, _) = shape.content, shape.outline
    if isinstance(content, NodeLabel):
        if zoom >= MIN_TEXT_ZOOM:
            return content, center
        is_round = width == height
        box_size = (width - 6, height - 6) if is_round else (width - 9, height - 4)
        return fit_label(content, box_size, get_min_font_size(zoom), is_round), center
    if isinstance(content, ParameterNodePainter):
        rect = shape.label_rect or shape.bounds
        if zoom >= MIN_TEXT_ZOOM:
            center = complex(rect.left + content.title.text_size[0] / 2, rect.center.imag)
            return content.title, center
        return fit_label(content.title, content.text_size, get_min_font_size(zoom)), rect.center
    top = shape.bounds.top
    if zoom >= MIN_TEXT_ZOOM:
        return content.title, complex(center.real, top + content.header_height / 2 + 1)
    title = _fit_monitor_title(content, get_min_font_size(zoom))
    return title, complex(
        center.real, top + _TITLE_INSET + (title.text_size[1] / 2 if title else 0)
    )


@lru_cache(maxsize=50_000)
def _fit_monitor_title(monitor: NodeMonitor, min_font_size: int) -> NodeLabel | None:
    """Return the title that fits above the bars of `monitor`, or failing that in one line."""
    width, height = monitor.node_size
    bar_height = _PREFERRED_BAR_PIXELS * min_font_size / MIN_TEXT_PIXELS
    free_height = height - 2 * (BAR_INSET + 1) - bar_height * max(2, len(monitor.state_lines))
    max_height = height - 2 * _TITLE_INSET
    if not monitor.title.is_math:
        max_height = min(max_height, max(free_height, min_font_size * LINE_SPACING + 0.1))
    return fit_label(monitor.title, (width - 2 * BAR_INSET, max_height), min_font_size)


def _get_body_rect(monitor: NodeMonitor, rect: Rect) -> Rect:
    left, top, right, bottom = rect
    return Rect(
        left + TEXT_INSET, top + monitor.header_height, right - TEXT_INSET, bottom - BAR_INSET
    )


def _paint_posterior(
    painter: QPainter,
    monitor: NodeMonitor,
    rect: Rect,
    values: NodeValues,
    palette: Palette,
    zoom: float,
) -> None:
    node_id, observed_index, monitor_values, _ = values
    if isinstance(monitor, DensityMonitor):
        area = _get_body_rect(monitor, rect)
        paint_density(painter, area, node_id, monitor_values, palette, zoom)
    else:
        colors = get_monitor_colors(palette)
        paint_state_rows(
            painter, monitor, rect, node_id, observed_index, monitor_values, colors, zoom
        )


def _paint_bare_posterior(
    painter: QPainter,
    monitor: NodeMonitor,
    rect: Rect,
    title_height: float,
    values: NodeValues,
    palette: Palette,
    zoom: float,
) -> None:
    """Paint the bars or the density, with no text, below a title of `title_height`."""
    node_id, observed_index, monitor_values, _ = values
    area = rect.expand_by(-BAR_INSET - 1)
    lower_area = Rect(area.left, area.top + title_height, area.right, area.bottom)
    free_pixels = (area.bottom - lower_area.top) * zoom
    if isinstance(monitor, DensityMonitor):
        if free_pixels >= _MIN_CURVE_PIXELS:
            paint_density_curves(painter, lower_area, node_id, monitor_values, palette)
    elif (posterior := monitor_values.get_current(node_id)) is not None:
        probabilities = posterior[: len(monitor.state_lines)].tolist()
        colors = get_monitor_colors(palette)
        if not title_height or free_pixels >= _MIN_BAR_PIXELS * len(probabilities):
            area = lower_area
            color = colors.bare_bar if observed_index is None else colors.bare_observed_bar
        else:
            color = colors.bar if observed_index is None else colors.observed_bar
        paint_bare_bars(
            painter, area, probabilities, colors.stale_bar if monitor_values.is_stale else color
        )
