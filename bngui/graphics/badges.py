"""The tags and badges of a diagram, positioned on the rims of their nodes.

They cover no other node, none of their own node's text and no other marker. One that has no such
position is omitted, except that an X or Y badge then covers as few nodes as it can.
"""

from collections.abc import Iterator, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bngui.graphics.diagram_obstacles import DiagramObstacles, get_obstacles
from bngui.graphics.node_content import MIN_CONTENT_ZOOM, compute_text_rects
from bngui.graphics.shapes import DiagramShapes
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.graphics.typesetting.name_wrapping import normalize_name
from bngui.layout.marker_placement import BADGE_STYLE, TAG_STYLE, MarkerPlacer, MarkerRequest
from bngui.layout.overlap_arrays import EdgeSegments, Obstacles, to_rect_array
from bngui.model.diagram import Point
from bngui.viewmodel.highlights import NodeHighlight

MIN_TAG_ZOOM = 0.4  # Below this zoom there are no tags, and no badges for incomplete CPDs.
_MIN_MARKER_ZOOM = 0.9  # Below this zoom, markers keep their size in pixels.
_MAX_GLOBAL_MARKERS = 60
_MAX_LOW_ZOOM_BADGES = 50  # of each letter
_BADGE_RADIUS = 10.5
_TAG_HEIGHT = 15.0
_CELL_SIZE = 150.0
BLANKET_ROLE_TAGS = {
    NodeHighlight.PARENT: ("parent", "accent"),
    NodeHighlight.CHILD: ("child", "good"),
    NodeHighlight.CO_PARENT: ("co-parent", "co_parent"),
}
_BADGE_STYLES = {
    NodeHighlight.X: ("X", "accent"),
    NodeHighlight.Y: ("Y", "accent"),
    NodeHighlight.BLOCKS: ("", "foreground"),
    NodeHighlight.INCOMPLETE_CPD: ("!", "error"),
}


class Tag(NamedTuple):
    """A short text in a pill on the border of a node."""

    node_id: int
    position: Point
    text: str
    color: str  # a field name of `Palette`
    width: float
    is_beside_node: bool  # `position` is 2 units from the tag's left end, instead of its center


class Badge(NamedTuple):
    """A disc at a corner of a node. An empty `letter` denotes a no-entry sign."""

    node_id: int
    position: Point
    letter: str
    color: str


class MarkerLayout(NamedTuple):
    """The badges and tags of a diagram at one zoom."""

    badges: list[Badge]
    tags: list[Tag]
    rects: np.ndarray  # in scene coordinates


_EMPTY_LAYOUT = MarkerLayout([], [], to_rect_array([]))


def iter_tags(shapes: DiagramShapes, node_ids: Set[int], zoom: float = 1.0) -> Iterator[Tag]:
    """Yield the tags of `node_ids`, positioned for a view at `zoom`."""
    return (tag for tag in lay_out_markers(shapes, node_ids, zoom).tags if tag.node_id in node_ids)


def iter_badges(shapes: DiagramShapes, node_ids: Set[int], zoom: float = 1.0) -> Iterator[Badge]:
    """Yield the badges of `node_ids`, positioned for a view at `zoom`."""
    badges = lay_out_markers(shapes, node_ids, zoom).badges
    return (badge for badge in badges if badge.node_id in node_ids)


def lay_out_markers(shapes: DiagramShapes, node_ids: Set[int], zoom: float = 1.0) -> MarkerLayout:
    """Return the cached layout of the markers, drawn at max(1, 0.9 / `zoom`) times their size.

    If the diagram has very many markers, only those of `node_ids` are laid out.
    """
    highlights = shapes.highlights
    badge_ids = [highlights.get_nodes(highlight) for highlight in _BADGE_STYLES]
    role_ids = [highlights.get_nodes(highlight) for highlight in BLANKET_ROLE_TAGS]
    texts = highlights.tags
    if zoom < MIN_TAG_ZOOM:
        badge_ids[-1], role_ids, texts = frozenset(), [], {}
    marker_count = sum(map(len, (*badge_ids, *role_ids, texts)))
    if not marker_count:
        return _EMPTY_LAYOUT
    if marker_count > _MAX_GLOBAL_MARKERS:
        badge_ids = [ids.intersection(node_ids) for ids in badge_ids]
        role_ids = [ids.intersection(node_ids) for ids in role_ids]
        texts = {node_id: texts[node_id] for node_id in node_ids if node_id in texts}
    return _lay_out_markers(
        get_obstacles(shapes),
        tuple(badge_ids),
        tuple(role_ids),
        tuple(texts.items()),
        min(zoom, _MIN_MARKER_ZOOM),
    )


@lru_cache(maxsize=4)
def _lay_out_markers(
    obstacles: DiagramObstacles,
    badge_ids: tuple[frozenset[int], ...],
    role_ids: tuple[frozenset[int], ...],
    texts: tuple[tuple[int, str], ...],
    zoom: float,
) -> MarkerLayout:
    """`badge_ids` and `role_ids` are in the order of `_BADGE_STYLES` and `BLANKET_ROLE_TAGS`."""
    nodes, scale = obstacles.nodes, _MIN_MARKER_ZOOM / zoom
    arrays = obstacles.arrays
    if zoom < MIN_CONTENT_ZOOM:  # Edges are hairlines, and a badge would cover many anywhere.
        arrays = Obstacles(arrays.solid_rects, to_rect_array([]), EdgeSegments.from_polylines([]))
    placer = MarkerPlacer(arrays, _CELL_SIZE * scale)
    max_badge_count = None if zoom >= MIN_TAG_ZOOM else _MAX_LOW_ZOOM_BADGES

    def create_request(node_id: int, width: float, height: float) -> MarkerRequest:
        shape, node_index = nodes[node_id], obstacles.index_by_node[node_id]
        half_size = complex(width, height) * scale / 2
        return MarkerRequest(shape.outline, node_index, compute_text_rects(shape, zoom), half_size)

    badge_contents, requests = [], []
    for (letter, color), node_ids in zip(_BADGE_STYLES.values(), badge_ids, strict=True):
        for node_id in sorted(filter(nodes.__contains__, node_ids))[:max_badge_count]:
            request = create_request(node_id, 2 * _BADGE_RADIUS, 2 * _BADGE_RADIUS)
            if letter in ("X", "Y"):
                # A template node can have one instance in X and another in Y; X goes on the left.
                is_mirrored = letter == "X" and node_id in badge_ids[1]
                request = request._replace(is_required=True, is_mirrored=is_mirrored)
            badge_contents.append((node_id, letter, color))
            requests.append(request)
    badges = [
        Badge(node_id, center, letter, color)
        for index, center in sorted(placer.place_markers(requests, BADGE_STYLE).items())
        for node_id, letter, color in [badge_contents[index]]
    ]

    font = get_sans_font(10, bold=True)
    tag_contents = [
        (node_id, text, color, measure_text_width(text, font) + 12)
        for node_id, text, color in _iter_tag_contents(role_ids, texts)
        if node_id in nodes
    ]
    requests = [create_request(node_id, width, _TAG_HEIGHT) for node_id, *_, width in tag_contents]
    tags = []
    for index, center in sorted(placer.place_markers(requests, TAG_STYLE).items()):
        node_id, text, color, width = tag_contents[index]
        node_offset = center - nodes[node_id].outline.center
        is_beside_node = node_offset.real > 0 and abs(node_offset.imag) < 1e-6
        position = center - (width / 2 - 2) * scale if is_beside_node else center
        tags.append(Tag(node_id, position, text, color, width, is_beside_node))
    return MarkerLayout(badges, tags, to_rect_array(placer.placed_rects))


def _iter_tag_contents(
    role_ids: tuple[frozenset[int], ...], texts: tuple[tuple[int, str], ...]
) -> Iterator[tuple[int, str, str]]:
    """Yield the node id, text and color of each tag, in order of precedence."""
    for node_id, text in sorted(texts):
        yield node_id, normalize_name(text), "foreground"
    for node_id in sorted(frozenset().union(*role_ids)):
        roles = [
            role
            for role, node_ids in zip(BLANKET_ROLE_TAGS.values(), role_ids, strict=True)
            if node_id in node_ids
        ]
        yield node_id, ", ".join(name for name, _ in roles), roles[0][1]
