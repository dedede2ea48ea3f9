"""The colors and line widths of nodes and edges, shared by scene items and exports."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QBrush, QColor, QPen

from bngui.graphics.badges import BLANKET_ROLE_TAGS
from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.shapes import DiagramShapes
from bngui.model.dag import Arc
from bngui.model.plates import get_template_id
from bngui.viewmodel.color_scheme import Palette, to_fill_color
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight

LINE_WIDTH = 1.6
_MAX_DARK_EDGES = 24


class EdgeStyle(NamedTuple):
    """The appearance of an edge. A color is a field name of `Palette`."""

    color: str
    width: float
    dash_pattern: tuple[float, ...] = ()
    glow_color: str = ""
    has_arrowhead: bool = True
    is_widespread: bool = False  # The style can apply to most edges, so it stays thin at low zoom.


class NodeStyle(NamedTuple):
    """The appearance of a node's outline. A color is a field name of `Palette`, or "#rrggbb"."""

    fill_color: str = "background"
    border_color: str = "foreground"
    is_dashed: bool = False


class RingStyle(NamedTuple):
    """The appearance of a ring that is parallel to a node's outline."""

    color: str
    width: float
    min_pixels: float
    dash_pattern: tuple[float, ...] = ()
    opacity: float = 1.0
    is_inside: bool = False


DEFAULT_EDGE_STYLE = EdgeStyle("foreground", LINE_WIDTH, is_widespread=True)
LIGHT_EDGE_STYLE = EdgeStyle("muted", 1.2, is_widespread=True)
DEFAULT_NODE_STYLE = NodeStyle()
EDGE_STYLES = {
    ArcHighlight.INCIDENT: EdgeStyle("accent", 2.4),
    ArcHighlight.CUT: EdgeStyle("faint", LINE_WIDTH, (3, 3), is_widespread=True),
    ArcHighlight.FADED: EdgeStyle("border", LINE_WIDTH, is_widespread=True),
    ArcHighlight.UNDIRECTED: EdgeStyle(
        "foreground", LINE_WIDTH, has_arrowhead=False, is_widespread=True
    ),
    ArcHighlight.MORAL_EDGE: EdgeStyle(
        "accent", 2.4, (3, 2), has_arrowhead=False, is_widespread=True
    ),
    ArcHighlight.COMPELLED: EdgeStyle("foreground", 2.6, is_widespread=True),
    ArcHighlight.REVERSIBLE: EdgeStyle("accent", 2.4, (3, 2)),
    ArcHighlight.MINIMAL_IMAP: EdgeStyle("accent", 2.4, is_widespread=True),
    ArcHighlight.MISSING_DEPENDENCE: EdgeStyle("open", 2.4, (3, 2), has_arrowhead=False),
    ArcHighlight.MORAL_PATH: EdgeStyle("open", 4.0, has_arrowhead=False),
    ArcHighlight.CURRENT: EdgeStyle("open", 4.0),
    ArcHighlight.UNREVEALED_PATH: EdgeStyle("accent", 4.0),
    ArcHighlight.D_CONNECTING: EdgeStyle("open", 2.4, is_widespread=True),
    ArcHighlight.EVIDENCE_PATH: EdgeStyle("open", 2.4, (1.4, 1.6), "open_tint"),
    ArcHighlight.BLOCKED: EdgeStyle("blocked", 3.6, (2.8, 1.5)),
    ArcHighlight.OPEN: EdgeStyle("open", 4.0),
    ArcHighlight.SELECTED: EdgeStyle("accent", 2.8, (), "accent_tint"),
    ArcHighlight.REJECTED: EdgeStyle("error", 3.6, (), "error_tint"),
}
NODE_BORDER_COLORS = {
    highlight: color for highlight, (_, color) in reversed(BLANKET_ROLE_TAGS.items())
} | {
    NodeHighlight.D_CONNECTED: "open",
    NodeHighlight.FADED: "faint",
}
_OUTLINE_HIGHLIGHTS = (
    *NODE_BORDER_COLORS,
    NodeHighlight.OBSERVED,
    NodeHighlight.INTERVENED,
    NodeHighlight.LATENT,
)
RING_STYLES = {
    NodeHighlight.HOVERED: RingStyle("accent", 9, 6, opacity=0.3),
    NodeHighlight.INTERVENED: RingStyle("foreground", LINE_WIDTH, 1, is_inside=True),
    NodeHighlight.CHANGES_SEPARATION: RingStyle("co_parent", 3, 2),
    NodeHighlight.REJECTED: RingStyle("error", 3, 2),
    NodeHighlight.SELECTED: RingStyle("accent", 1.8, 1.5, (3.5, 1.5)),
}


def compute_node_styles(shapes: DiagramShapes, shows_content: bool) -> dict[int, NodeStyle]:
    """Return the style of each node that does not have `DEFAULT_NODE_STYLE`.

    A fill denotes evidence. Without `shows_content`, it also repeats the border color.
    """
    highlights = shapes.highlights
    border_colors = {
        node_id: color
        for highlight, color in NODE_BORDER_COLORS.items()
        for node_id in highlights.get_nodes(highlight)
    }
    user_colors = _get_user_colors(shapes)
    if shows_content:
        connected_ids = highlights.get_nodes(NodeHighlight.D_CONNECTED)
        fill_colors = {**dict.fromkeys(connected_ids, "open_tint"), **user_colors}
    else:
        fill_colors = {**user_colors, **border_colors}
    for highlight, color in (
        (NodeHighlight.OBSERVED, "observed" if shows_content else "muted"),
        (NodeHighlight.INTERVENED, "intervened_fill"),
        (NodeHighlight.FADED, "background"),
    ):
        fill_colors |= dict.fromkeys(highlights.get_nodes(highlight), color)
    latent_ids = highlights.get_nodes(NodeHighlight.LATENT)
    return {
        node_id: _get_node_style(
            fill_colors.get(node_id, "background"),
            border_colors.get(node_id, "foreground"),
            node_id in latent_ids,
        )
        for node_id in {*fill_colors, *border_colors, *latent_ids}
    }


def _get_user_colors(shapes: DiagramShapes) -> Mapping[int, str]:
    """Return the color by node id. An instance of an unrolled plate has its template's color."""
    colors = shapes.document_state.diagram.annotations.color_by_node
    if not colors:
        return colors
    return {
        node_id: color
        for node_id in shapes.nodes
        if (color := colors.get(get_template_id(node_id)))
    }


def get_default_edge_style(shapes: DiagramShapes) -> EdgeStyle:
    """Return the style of edges without a highlight, which is lighter if there are many."""
    return DEFAULT_EDGE_STYLE if len(shapes.edges) <= _MAX_DARK_EDGES else LIGHT_EDGE_STYLE


_get_node_style = lru_cache(maxsize=1000)(NodeStyle)


def compute_arc_highlights(highlights: Highlights) -> Mapping[Arc, ArcHighlight]:
    """Return the highlight of highest precedence for each arc that has any."""
    return map_arc_highlights(highlights, ArcHighlight)


def map_arc_highlights[T](
    highlights: Highlights, convert: Callable[[ArcHighlight], T]
) -> dict[Arc, T]:
    """Return `convert` of the highlight of highest precedence, for each arc that has any."""
    value_by_arc: dict[Arc, T] = {}
    for highlight in ArcHighlight:
        if arcs := highlights.get_arcs(highlight):
            value_by_arc |= dict.fromkeys(arcs, convert(highlight))
    return value_by_arc


def find_restyled_nodes(old: DiagramShapes, new: DiagramShapes) -> set[int]:
    """Return the nodes for which `compute_node_styles` may differ between `old` and `new`."""
    old_colors, new_colors = _get_user_colors(old), _get_user_colors(new)
    node_ids = set[int]()
    if new_colors is not old_colors:
        node_ids.update(node_id for node_id, _ in old_colors.items() ^ new_colors.items())
    for highlight in _OUTLINE_HIGHLIGHTS:
        old_ids, new_ids = old.highlights.get_nodes(highlight), new.highlights.get_nodes(highlight)
        if old_ids is not new_ids and old_ids != new_ids:
            node_ids |= old_ids ^ new_ids
    return node_ids


def find_restyled_arcs(old: Highlights, new: Highlights) -> set[Arc]:
    """Return the arcs that gain or lose a highlight from `old` to `new`."""
    arcs = set[Arc]()
    for highlight in {*old.arcs, *new.arcs}:
        old_arcs, new_arcs = old.get_arcs(highlight), new.get_arcs(highlight)
        if old_arcs is not new_arcs and old_arcs != new_arcs:
            arcs |= old_arcs ^ new_arcs
    return arcs


@dataclass(frozen=True)
class PenFactory:
    """Converts styles to pens and brushes for a palette and a zoom.

    Highlights have a minimum width in pixels, so that a path stays visible among a thousand nodes.
    """

    palette: Palette
    zoom: float = 1.0

    @property
    def marker_scale(self) -> float:
        """The factor by which badges and tags are enlarged, so that they stay legible."""
        return self.clamp_length(1.0, 0.9)

    def get_color(self, color: str) -> str:
        """Return the RGB value of a palette field, or of a user's color in this palette."""
        if color.startswith("#"):
            return to_fill_color(color, self.palette)
        return str(getattr(self.palette, color))

    def clamp_length(self, length: float, min_pixels: float) -> float:
        """Return `length` in scene units, increased to cover at least `min_pixels`."""
        return max(length, min_pixels / self.zoom)

    def create_brush(self, color: str) -> QBrush:
        """Return a solid brush."""
        return QBrush(QColor(self.get_color(color)))

    def create_node_pen(self, style: NodeStyle) -> QPen:
        """Return the pen of a node's outline."""
        is_plain = style.border_color == "foreground"
        width = self.clamp_length(LINE_WIDTH, 0.6) if is_plain else self.clamp_length(2.4, 0.99)
        dash_pattern = (3, 2.5) if style.is_dashed else ()
        return create_pen(self.get_color(style.border_color), width, dash_pattern)

    def create_edge_pen(self, style: EdgeStyle) -> QPen:
        """Return the pen of an edge's shaft."""
        return create_pen(self.get_color(style.color), self._get_width(style), style.dash_pattern)

    def create_glow_pen(self, style: EdgeStyle) -> QPen:
        """Return the wide pen that is drawn behind an edge that has a `glow_color`."""
        return create_pen(self.get_color(style.glow_color), 4.5 * self._get_width(style))

    def get_arrowhead_scale(self, style: EdgeStyle) -> float:
        """Return the size of an edge's arrowhead relative to the default, or 0 if it has none."""
        if not style.has_arrowhead:
            return 0.0
        return round(max(0.65 + style.width / 6, self._get_width(style) / 3.1) * 4) / 4

    def create_ring_pen(self, style: RingStyle) -> QPen:
        """Return the pen of a ring."""
        width = self.clamp_length(style.width, style.min_pixels)
        pen = create_pen(
            self.get_color(style.color), width, style.dash_pattern if self.zoom >= 0.4 else ()
        )
        color = pen.color()
        color.setAlphaF(style.opacity)
        pen.setColor(color)
        return pen

    def get_ring_gap(self, style: RingStyle) -> float:
        """Return the distance of a ring from the node's outline, which is negative inside."""
        return -3.0 if style.is_inside else self.clamp_length(5, 2.5)

    def _get_width(self, style: EdgeStyle) -> float:
        if style in (DEFAULT_EDGE_STYLE, LIGHT_EDGE_STYLE):
            return self.clamp_length(style.width, 0.3)
        return self.clamp_length(style.width, 0.95 if style.is_widespread else style.width * 0.7)
