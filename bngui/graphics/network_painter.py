"""Painting of a diagram on any device and thread. Scene items use the same functions."""

from collections.abc import Iterable, Mapping, Set

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from bngui.graphics.badges import MIN_TAG_ZOOM, Badge, Tag, iter_badges, iter_tags
from bngui.graphics.marker_painting import paint_marker, paint_plate
from bngui.graphics.node_content import NodeValues, paint_node_content
from bngui.graphics.qt_conversions import to_qpoint, to_qpolygon, to_qrect
from bngui.graphics.shapes import DiagramShapes, EdgeShape, NodeShape
from bngui.graphics.styles import (
    DEFAULT_NODE_STYLE,
    EDGE_STYLES,
    RING_STYLES,
    EdgeStyle,
    PenFactory,
    compute_arc_highlights,
    compute_node_styles,
    get_default_edge_style,
)
from bngui.layout.geometry import NodeOutline, Rect, compute_arrowhead
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.highlights import NodeHighlight

_MAX_MARKER_EXTENT = 120.0  # beyond a node's bounds, in pixels


def paint_diagram(painter: QPainter, shapes: DiagramShapes, area: Rect, pens: PenFactory) -> None:
    """Paint the shapes that intersect `area` in full detail, in scene coordinates."""
    area = area.expand_by(pens.clamp_length(_MAX_MARKER_EXTENT, _MAX_MARKER_EXTENT))
    node_shapes, highlights = shapes.find_nodes_in(area), shapes.highlights
    highlight_by_arc = compute_arc_highlights(highlights)
    edges = [
        (highlight_by_arc.get(arc), shape) for arc, shape in shapes.find_edges_in(area).items()
    ]
    edges += [(edge.highlight, shape) for edge, shape in shapes.overlay_edges.items()]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_annotations(painter, shapes, pens, is_background=True)
    for plate_shape in shapes.plates.values():
        paint_plate(painter, plate_shape, PenFactory(pens.palette))

    def paint_edge_layer(is_widespread: bool) -> None:
        for edge_highlight, style in ((None, get_default_edge_style(shapes)), *EDGE_STYLES.items()):
            if style.is_widespread == is_widespread:
                styled_edges = [shape for highlight, shape in edges if highlight is edge_highlight]
                _paint_edges(
                    painter, sorted(styled_edges, key=lambda shape: shape.bounds), style, pens
                )

    paint_edge_layer(is_widespread=True)
    _paint_nodes(painter, shapes, node_shapes, pens)
    paint_edge_layer(is_widespread=False)  # A path stays whole where it cannot avoid a node.
    _paint_rings(painter, shapes, node_shapes, pens)
    _paint_annotations(painter, shapes, pens, is_background=False)
    scale = min(pens.marker_scale, 0.9 / MIN_TAG_ZOOM)
    for marker in list_markers(shapes, node_shapes.keys(), max(pens.zoom, MIN_TAG_ZOOM)):
        painter.save()
        painter.translate(to_qpoint(marker.position))
        painter.scale(scale, scale)
        paint_marker(painter, marker, pens)
        painter.restore()


def list_markers(shapes: DiagramShapes, node_ids: Set[int], zoom: float) -> list[Tag | Badge]:
    """Return the tags and badges of `node_ids` that are drawn at `zoom`."""
    return [*iter_tags(shapes, node_ids, zoom), *iter_badges(shapes, node_ids, zoom=zoom)]


def build_edge_polygons(polyline: list[complex], head_scale: float) -> tuple[QPolygonF, QPolygonF]:
    """Return the shaft and the arrowhead of an edge. A `head_scale` of 0 omits the arrowhead."""
    if not head_scale:
        return to_qpolygon(polyline), QPolygonF()
    *head, shaft_end = compute_arrowhead(polyline, head_scale)
    return to_qpolygon([*polyline[:-1], shaft_end]), to_qpolygon(head)


def build_ring_path(outlines: Iterable[NodeOutline], gap: float) -> QPainterPath:
    """Return a path with a ring at the distance `gap` from each of `outlines`."""
    path = QPainterPath()
    for outline in outlines:
        radius = max(0.0, outline.corner_radius + gap)
        path.addRoundedRect(to_qrect(outline.bounding_rect.expand_by(gap)), radius, radius)
    return path


def paint_node(
    painter: QPainter, shapes: DiagramShapes, node_id: int, palette: Palette, zoom: float
) -> None:
    """Paint a node's outline with the current pen and brush, and then its content."""
    shape, highlights = shapes.nodes[node_id], shapes.highlights
    if shape.label_rect:
        painter.setBrush(painter.pen().brush())
    radius = shape.outline.corner_radius
    painter.drawRoundedRect(to_qrect(shape.outline.bounding_rect), radius, radius)
    values = NodeValues(
        node_id,
        shapes.document_state.query.evidence.state_indices.get(node_id),
        highlights.monitor_values,
        node_id in highlights.get_nodes(NodeHighlight.FADED),
    )
    paint_node_content(painter, shape, values, palette, zoom)


def _paint_edges(
    painter: QPainter, edge_shapes: Iterable[EdgeShape], style: EdgeStyle, pens: PenFactory
) -> None:
    pen, head_scale = pens.create_edge_pen(style), pens.get_arrowhead_scale(style)
    for shape in edge_shapes:
        shaft, head = build_edge_polygons(shape.polyline, head_scale)
        if style.glow_color:
            painter.setPen(pens.create_glow_pen(style))
            painter.drawPolyline(shaft)
        painter.setPen(pen)
        if shaft.size() == 2:  # Qt draws a line far faster than a polyline.
            painter.drawLine(shaft.first(), shaft.last())
        else:
            painter.drawPolyline(shaft)
        if head_scale:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            painter.drawConvexPolygon(head)


def _paint_annotations(
    painter: QPainter, shapes: DiagramShapes, pens: PenFactory, is_background: bool
) -> None:
    for shape in shapes.annotations.values():
        if shape.is_background == is_background:
            shape.paint_annotation(painter, pens.palette, 1.0)


def _paint_nodes(
    painter: QPainter, shapes: DiagramShapes, node_shapes: Mapping[int, NodeShape], pens: PenFactory
) -> None:
    styles = compute_node_styles(shapes, shows_content=True)
    for node_id in sorted(node_shapes):
        style = styles.get(node_id, DEFAULT_NODE_STYLE)
        painter.setPen(pens.create_node_pen(style))
        painter.setBrush(pens.create_brush(style.fill_color))
        paint_node(painter, shapes, node_id, pens.palette, 1.0)


def _paint_rings(
    painter: QPainter, shapes: DiagramShapes, node_shapes: Mapping[int, NodeShape], pens: PenFactory
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for highlight, style in RING_STYLES.items():
        if node_ids := sorted(shapes.highlights.get_nodes(highlight) & node_shapes.keys()):
            outlines = (node_shapes[node_id].outline for node_id in node_ids)
            painter.setPen(pens.create_ring_pen(style))
            painter.drawPath(build_ring_path(outlines, pens.get_ring_gap(style)))
