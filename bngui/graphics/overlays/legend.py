"""The legend, which explains the marks that are in use."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from bngui.graphics.marker_painting import paint_badge
from bngui.graphics.overlays.legend_marks import (
    CANVAS_LEGEND_TEXTS,
    LEGEND_TEXTS,
    DiagramMark,
    LegendMark,
)
from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.styles import EDGE_STYLES, NODE_BORDER_COLORS, RING_STYLES, PenFactory
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight

LEGEND_HEIGHT = 34.0  # of a single-line legend
LEGEND_LINE_HEIGHT = 24.0
# The letter and the color of each badge, and the fill color of each node.
_BADGE_SAMPLES = {
    NodeHighlight.X: ("X", "accent"),
    NodeHighlight.Y: ("Y", "accent"),
    NodeHighlight.BLOCKS: ("", "foreground"),
    NodeHighlight.INCOMPLETE_CPD: ("!", "error"),
}
_SAMPLE_FILL_COLORS = {
    NodeHighlight.OBSERVED: "observed",
    NodeHighlight.INTERVENED: "intervened_fill",
    NodeHighlight.D_CONNECTED: "open_tint",
}


class LegendEntry(NamedTuple):
    """A mark's description and its position in the legend."""

    mark: LegendMark
    text: str
    left: float
    right: float
    line_index: int


def lay_out_legend(highlights: Highlights, width: float) -> list[LegendEntry]:
    """Return the short legend of the canvas, wrapped into lines of at most `width`."""
    used_marks = {
        *(edge.highlight for edge in highlights.overlay_edges),
        *filter(highlights.get_arcs, highlights.arcs),
        *filter(highlights.get_nodes, highlights.nodes),
    }
    return lay_out_marks((mark for mark in CANVAS_LEGEND_TEXTS if mark in used_marks), width)


def lay_out_marks(marks: Iterable[LegendMark], width: float) -> list[LegendEntry]:
    """Return an entry for each of `marks`, wrapped into lines of at most `width`."""
    entries: list[LegendEntry] = []
    x = 18.0
    line_index = 0
    for mark in marks:
        text, sample_width = LEGEND_TEXTS[mark], 37 if isinstance(mark, ArcHighlight) else 25
        entry_width = measure_text_width(text, get_sans_font(12)) + sample_width
        if entries and x + entry_width > width:
            x = 18.0
            line_index += 1
        entries.append(LegendEntry(mark, text, x, x + entry_width, line_index))
        x += entry_width + 19
    return entries


def paint_legend(
    painter: QPainter, entries: list[LegendEntry], palette: Palette, bottom: float
) -> None:
    """Paint `entries` so that the legend ends at the y coordinate `bottom`."""
    for mark, text, left, right, line_index in entries:
        y = bottom - LEGEND_HEIGHT / 2 - LEGEND_LINE_HEIGHT * (entries[-1].line_index - line_index)
        painter.fillRect(
            QRectF(left - 10, y - 12, right - left + 19, 24), QColor(palette.background)
        )
        if isinstance(mark, ArcHighlight):
            painter.setPen(PenFactory(palette).create_edge_pen(EDGE_STYLES[mark]))
            painter.drawLine(QPointF(left, y), QPointF(left + 28, y))
        elif isinstance(mark, NodeHighlight):
            _paint_node_sample(painter, mark, PenFactory(palette), QPointF(left + 9, y))
        else:
            _paint_diagram_sample(painter, mark, palette, QPointF(left + 9, y))
        painter.setPen(QColor(palette.muted))
        painter.setFont(get_sans_font(12))
        painter.drawText(
            QPointF(right - measure_text_width(text, get_sans_font(12)), y + 4.3), text
        )


def _paint_node_sample(
    painter: QPainter, highlight: NodeHighlight, pens: PenFactory, center: QPointF
) -> None:
    if highlight in _BADGE_SAMPLES:
        letter, color = _BADGE_SAMPLES[highlight]
        paint_badge(painter, center, letter, pens.get_color(color), pens.palette.background)
        return
    ring_style = RING_STYLES.get(highlight)
    has_outer_ring = ring_style and not ring_style.is_inside
    painter.setBrush(pens.create_brush(_SAMPLE_FILL_COLORS.get(highlight, "background")))
    if ring_style and has_outer_ring:
        painter.setPen(
            pens.create_ring_pen(ring_style._replace(width=min(ring_style.width / 1.4, 4)))
        )
        painter.drawEllipse(center, 8.5, 8.5)
    color = pens.get_color(NODE_BORDER_COLORS.get(highlight, "foreground"))
    dash_pattern = (3, 2.5) if highlight is NodeHighlight.LATENT else ()
    painter.setPen(create_pen(color, 2 if highlight in NODE_BORDER_COLORS else 1, dash_pattern))
    if not has_outer_ring:
        painter.drawEllipse(center, 8, 8)
    if ring_style:
        painter.drawEllipse(center, 5.5, 5.5)


def _paint_diagram_sample(
    painter: QPainter, mark: DiagramMark, palette: Palette, center: QPointF
) -> None:
    rect = QRectF(-9, -7, 18, 14).translated(center)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(create_pen(palette.foreground, 1))
    match mark:
        case DiagramMark.PREVIOUS_VALUE:
            painter.fillRect(rect.adjusted(0, 1, -8, -1), QColor(palette.accent_tint))
            painter.fillRect(rect.adjusted(13, 0, -3, 0), QColor(palette.open))
        case DiagramMark.PREVIOUS_DENSITY:
            curve = QPainterPath(rect.bottomLeft())
            curve.quadTo(center - QPointF(0, 20), rect.bottomRight())
            painter.strokePath(curve, create_pen(palette.open, 1))
        case DiagramMark.MPE_STAR:
            painter.setFont(get_sans_font(14))
            painter.drawText(center + QPointF(-7, 5), "★")
        case DiagramMark.FIXED_PARAMETER:
            painter.setBrush(QColor(palette.foreground))
            painter.drawEllipse(center, 4.5, 4.5)
        case DiagramMark.PLATE:
            painter.setPen(create_pen(palette.muted, 1))
            painter.drawRoundedRect(rect, 3, 3)
        case DiagramMark.GROUP:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette.accent_tint))
            painter.drawRoundedRect(rect, 4, 4)
        case DiagramMark.COLLAPSED_GROUP:
            painter.setBrush(QColor(palette.accent_tint))
            painter.drawRoundedRect(rect.adjusted(3, 0, 0, -3), 2, 2)
            painter.drawRoundedRect(rect.adjusted(0, 3, -3, 0), 2, 2)
