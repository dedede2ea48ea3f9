"""The appearance of each node and edge style at a zoom."""

import math

from PySide6.QtGui import QColor, QPen

from bngui.graphics.items.edge_item import OVERVIEW_SAMPLE_STEP, EdgeAppearance
from bngui.graphics.items.node_item import NodeAppearance
from bngui.graphics.items.painted_item import NO_PEN
from bngui.graphics.node_content import MIN_CONTENT_ZOOM
from bngui.graphics.shapes import DiagramShapes
from bngui.graphics.styles import (
    DEFAULT_EDGE_STYLE,
    DEFAULT_NODE_STYLE,
    EDGE_STYLES,
    LIGHT_EDGE_STYLE,
    EdgeStyle,
    NodeStyle,
    PenFactory,
)
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.highlights import ArcHighlight

_PLAIN_EDGE_STYLES = (DEFAULT_EDGE_STYLE, LIGHT_EDGE_STYLE)
_MAX_SMALL_DIAGRAM_NODES = 300
_MAX_SMALL_DIAGRAM_EDGES = 900
_MIN_LARGE_DIAGRAM_CONTENT_ZOOM = 0.38  # Below it, hundreds of abbreviated labels would be in view.
_ZOOM_STEPS_PER_OCTAVE = 2
_OVERVIEW_EDGE_OPACITY = 0.4
_OVERVIEW_BORDER_OPACITY = 0.65


class AppearanceTable:
    """Pens for a zoom that is rounded to a step, so that most zooming restyles no item.

    In the overview, most pens are hairlines: they are the same at every zoom, and are drawn and
    measured without stroking.
    """

    def __init__(
        self, palette: Palette, zoom: float, is_large: bool, previous: AppearanceTable | None
    ) -> None:
        """An appearance that equals the one in `previous` is the same object."""
        self.pens = PenFactory(palette, _round_zoom(zoom))
        self.is_large = is_large
        self.is_detailed = _is_detailed(zoom, is_large)
        self._previous_by_style = previous._appearance_by_style if previous else {}
        self._appearance_by_style: dict[NodeStyle, NodeAppearance] = {}
        self.edge_appearances: dict[EdgeStyle | ArcHighlight, EdgeAppearance] = {}
        for key in (*_PLAIN_EDGE_STYLES, *ArcHighlight):
            appearance = self._create_edge_appearance(key)
            if previous and appearance == previous.edge_appearances[key]:
                appearance = previous.edge_appearances[key]
            self.edge_appearances[key] = appearance

    def is_valid_for(self, palette: Palette, zoom: float, is_large: bool) -> bool:
        """Return whether a table for these arguments would be equal to this one."""
        is_same_detail = (self.is_large, self.is_detailed) == (
            is_large,
            _is_detailed(zoom, is_large),
        )
        return is_same_detail and self.pens == PenFactory(palette, _round_zoom(zoom))

    def has_same_defaults(self, other: AppearanceTable) -> bool:
        """Return whether nodes and edges without a highlight look the same in `other`."""
        defaults, other_defaults = (
            (
                *map(table.edge_appearances.get, _PLAIN_EDGE_STYLES),
                table.get_node_appearance(DEFAULT_NODE_STYLE),
            )
            for table in (self, other)
        )
        return self.pens.palette is other.pens.palette and defaults == other_defaults

    def get_node_appearance(self, style: NodeStyle) -> NodeAppearance:
        """Return the appearance of `style`, which is the same object on each call."""
        if style not in self._appearance_by_style:
            pen = self.pens.create_node_pen(style)
            if not self.is_detailed:
                is_plain = style.border_color == "foreground"
                pen = _create_hairline_pen(pen.color(), _OVERVIEW_BORDER_OPACITY if is_plain else 1)
            brush = self.pens.create_brush(style.fill_color)
            appearance = NodeAppearance(pen, brush, self.is_detailed)
            previous = self._previous_by_style.get(style)
            self._appearance_by_style[style] = (
                previous if previous and previous == appearance else appearance
            )
        return self._appearance_by_style[style]

    def _create_edge_appearance(self, key: EdgeStyle | ArcHighlight) -> EdgeAppearance:
        if isinstance(key, EdgeStyle):
            appearance, color = (
                EdgeAppearance.from_style(key, self.pens),
                QColor(self.pens.palette.muted),
            )
            if self.is_detailed:
                return (
                    appearance._replace(pen=_create_hairline_pen(color, 0.8))
                    if self.is_large
                    else appearance
                )
            return _create_overview_appearance(color, _OVERVIEW_EDGE_OPACITY)
        if key is ArcHighlight.HIDDEN:
            return EdgeAppearance(NO_PEN)
        appearance = EdgeAppearance.from_style(EDGE_STYLES[key], self.pens, key.value)
        if self.is_detailed or not EDGE_STYLES[key].is_widespread:
            return appearance
        return _create_overview_appearance(appearance.pen.color(), 1)


def is_large_diagram(shapes: DiagramShapes) -> bool:
    """Return whether `shapes` has so many nodes or edges that they are drawn more simply."""
    return (
        len(shapes.nodes) > _MAX_SMALL_DIAGRAM_NODES or len(shapes.edges) > _MAX_SMALL_DIAGRAM_EDGES
    )


def _is_detailed(zoom: float, is_large: bool) -> bool:
    return zoom >= (_MIN_LARGE_DIAGRAM_CONTENT_ZOOM if is_large else MIN_CONTENT_ZOOM)


def _round_zoom(zoom: float) -> float:
    step = round(math.log2(min(zoom, 1.0)) * _ZOOM_STEPS_PER_OCTAVE)
    return math.exp2(step / _ZOOM_STEPS_PER_OCTAVE)


def _create_overview_appearance(color: QColor, opacity: float) -> EdgeAppearance:
    return EdgeAppearance(_create_hairline_pen(color, opacity), sample_step=OVERVIEW_SAMPLE_STEP)


def _create_hairline_pen(color: QColor, opacity: float) -> QPen:
    color.setAlphaF(opacity)
    return QPen(color, 0)
