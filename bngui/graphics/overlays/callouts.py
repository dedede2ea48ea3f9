"""The callouts and the heading, laid out in device units so that zooming does not scale them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from bngui.graphics.badges import lay_out_markers
from bngui.graphics.diagram_obstacles import build_edge_segments, get_obstacles
from bngui.graphics.overlays.legend import LEGEND_HEIGHT
from bngui.graphics.qt_conversions import create_pen, to_qpoint, to_qrect
from bngui.graphics.shapes import DiagramShapes
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.layout.callout_placement import CalloutPlacer, CalloutRequest
from bngui.layout.geometry import Rect, Size
from bngui.layout.overlap_arrays import to_rect_array
from bngui.model.diagram import Point
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.highlights import ArcHighlight, Callout, Highlights
from bngui.viewmodel.view_transform import ViewTransform

_MAX_CALLOUTS = 12
_MAX_DETAILED_CALLOUTS = 5
_HEADING_LINE_HEIGHT = 15.0
_PATH_HIGHLIGHTS = (
    ArcHighlight.OPEN,
    ArcHighlight.BLOCKED,
    ArcHighlight.UNREVEALED_PATH,
    ArcHighlight.EVIDENCE_PATH,
)


class CalloutLayout(NamedTuple):
    """A callout with its rectangle and the point where its leader line meets the node."""

    callout: Callout
    rect: Rect
    anchor: Point


def lay_out_callouts(
    shapes: DiagramShapes,
    transform: ViewTransform,
    reserved_rects: Sequence[Rect] = (),
    marker_zoom: float = 1.0,
) -> list[CalloutLayout]:
    """Position the callouts of the visible nodes, omitting those that have no free position.

    They avoid `reserved_rects`, which are in view coordinates, and the tags and badges as they are
    laid out for `marker_zoom`.
    """
    callouts = _select_callouts(shapes, transform)
    if not callouts:
        return []
    highlights, obstacles = shapes.highlights, get_obstacles(shapes)
    area = transform.visible_scene_rect
    nearby_ids = shapes.find_nodes_in(area.expand_by(max(area.size) / 4)).keys()
    solid_rects = [
        obstacles.arrays.solid_rects,
        lay_out_markers(shapes, nearby_ids, marker_zoom).rects,
        to_rect_array([transform.map_rect_to_scene(rect) for rect in reserved_rects]),
    ]
    path_arcs = frozenset().union(*map(highlights.get_arcs, _PATH_HIGHLIGHTS))
    placer = CalloutPlacer(
        transform.map_rect_to_scene(_compute_allowed_rect(highlights, transform)),
        replace(obstacles.arrays, solid_rects=np.hstack(solid_rects)),
        build_edge_segments([shapes.edges[arc] for arc in path_arcs if arc in shapes.edges]),
        1 / transform.zoom,
    )
    requests = [
        CalloutRequest(
            obstacles.index_by_node[callout.node_id],
            shapes.nodes[callout.node_id].outline.bounding_rect,
            _measure_callout(callout, transform.zoom) if callout.text else None,
            _measure_callout(callout._replace(text=""), transform.zoom),
        )
        for callout in callouts
    ]
    layouts = []
    for index, (rect, is_title_only) in placer.place_callouts(requests).items():
        callout = callouts[index]._replace(text="") if is_title_only else callouts[index]
        anchor = shapes.nodes[callout.node_id].outline.find_boundary_point(rect.center)
        layouts.append(
            CalloutLayout(callout, transform.map_rect_to_view(rect), transform.to_view(anchor))
        )
    return [layout for layout in layouts if not layout.callout.is_hidden]


def _select_callouts(shapes: DiagramShapes, transform: ViewTransform) -> list[Callout]:
    """Return the callouts of visible nodes; of many, only those of blockers and colliders."""
    area = transform.visible_scene_rect
    visible_callouts = (
        callout
        for callout in shapes.highlights.callouts
        if (shape := shapes.nodes.get(callout.node_id)) and shape.bounds.intersects_rect(area)
    )
    callouts = list(islice(visible_callouts, _MAX_CALLOUTS))
    if len(callouts) > _MAX_DETAILED_CALLOUTS:
        callouts = [callout for callout in callouts if callout.is_blocker_or_collider]
    return [
        callout if index < _MAX_DETAILED_CALLOUTS else callout._replace(text="")
        for index, callout in enumerate(callouts)
    ]


def _measure_callout(callout: Callout, zoom: float) -> Size:
    """Return the size of `callout` in scene units."""
    width = max(
        measure_text_width(callout.title, get_sans_font(12, bold=True)),
        measure_text_width(callout.text, get_sans_font(12)),
    )
    return (width + 22) / zoom, (46 if callout.text else 24) / zoom


def _compute_allowed_rect(highlights: Highlights, transform: ViewTransform) -> Rect:
    """Return the part of the view between the heading and the legend."""
    has_heading = highlights.warning or highlights.heading_lines
    top = compute_heading_rect(highlights, transform.width).bottom() + 6 if has_heading else 14
    bottom = max(top, transform.height - LEGEND_HEIGHT)
    return Rect(8, top, max(8, transform.width - 8), bottom)


def paint_callouts(painter: QPainter, layouts: list[CalloutLayout], palette: Palette) -> None:
    """Paint each callout and its leader line."""

    def get_colors(layout: CalloutLayout) -> tuple[str, str]:
        if layout.callout.is_blocking:
            return palette.foreground, palette.blocked_tint
        return palette.open, palette.open_tint

    for layout in layouts:
        painter.setPen(create_pen(get_colors(layout)[0], 1))
        painter.drawLine(to_qpoint(layout.anchor), to_qpoint(layout.rect.center))
    for layout in layouts:
        color, fill_color = get_colors(layout)
        rect = layout.rect
        painter.setPen(create_pen(color, 1))
        painter.setBrush(QColor(fill_color))
        painter.drawRoundedRect(to_qrect(rect), 7, 7)
        painter.setFont(get_sans_font(12, bold=True))
        painter.drawText(
            QPointF(rect.left + 11, rect.top + (19 if layout.callout.text else 16.5)),
            layout.callout.title,
        )
        painter.setPen(QColor(palette.foreground))
        painter.setFont(get_sans_font(12))
        painter.drawText(QPointF(rect.left + 11, rect.top + 36), layout.callout.text)


def estimate_heading_height(highlights: Highlights) -> float:
    """Return the height of the heading, assuming that no line wraps."""
    return _HEADING_LINE_HEIGHT * len(highlights.heading_lines)


def compute_heading_rect(highlights: Highlights, width: float) -> QRectF:
    """Return the bounding rectangle of the heading's text in a view of `width`."""
    metrics = QFontMetricsF(get_sans_font(12, bold=bool(highlights.warning)))
    available_rect = QRectF(18, 10, width - 36, 200)
    return metrics.boundingRect(
        available_rect, Qt.TextFlag.TextWordWrap, _format_heading(highlights)
    )


def paint_heading(
    painter: QPainter, highlights: Highlights, palette: Palette, width: float
) -> None:
    """Paint the warning if there is one, and otherwise the description of the monitors."""
    if not (highlights.warning or highlights.heading_lines):
        return
    area = compute_heading_rect(highlights, width)
    painter.setFont(get_sans_font(12, bold=bool(highlights.warning)))
    painter.setPen(create_pen(palette.error, 1) if highlights.warning else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(palette.error_tint if highlights.warning else palette.background))
    painter.drawRoundedRect(area.adjusted(-8, -4, 8, 4), 6, 6)
    painter.setPen(QColor(palette.error if highlights.warning else palette.muted))
    painter.drawText(
        area.adjusted(0, 0, 1, 0), Qt.TextFlag.TextWordWrap, _format_heading(highlights)
    )


def _format_heading(highlights: Highlights) -> str:
    first_line, *other_lines = (
        [highlights.warning] if highlights.warning else highlights.heading_lines
    )
    if highlights.monitor_values.is_stale:
        first_line += "  (not yet updated)"
    return "\n".join([first_line, *other_lines])
