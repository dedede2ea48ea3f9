"""The geometry of a diagram as immutable records, which both scene items and exports draw."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from PySide6.QtGui import QPainter

from bngui.graphics.painters.monitor import NodeMonitor
from bngui.graphics.painters.node_label import NodeLabel
from bngui.graphics.painters.parameter_node import ParameterNodePainter
from bngui.layout.geometry import NodeOutline, Rect
from bngui.layout.plate_bounds import PLATE_LABEL_HEIGHT
from bngui.model.annotations import AnnotationKey
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints, Point
from bngui.model.state import DocumentState
from bngui.viewmodel.color_scheme import Palette
from bngui.viewmodel.highlights import Highlights, OverlayEdge


class NodeShape(NamedTuple):
    """The geometry of a node, and the object that paints its content."""

    outline: NodeOutline
    content: NodeMonitor | ParameterNodePainter | NodeLabel
    bounds: Rect
    label_rect: Rect | None = None  # set if the label is outside the outline

    def compute_distance(self, point: Point) -> float:
        """Return the distance from `point` to the node, or 0 inside the node or its label."""
        is_on_label = self.label_rect and self.label_rect.intersects_rect(Rect.from_points([point]))
        return 0.0 if is_on_label else max(0.0, self.outline.compute_signed_distance(point))

    def find_state_index_at(self, point: Point) -> int | None:
        """Return the index of the state whose monitor row is at `point`, or None."""
        if isinstance(self.content, NodeMonitor):
            return self.content.find_state_index_at(self.bounds, point)
        return None


class EdgeShape(NamedTuple):
    """The route of an edge, and its polyline from one outline to the other."""

    polyline: list[Point]
    bounds: Rect
    control_points: ControlPoints = ()


class PlateShape(NamedTuple):
    """The rectangle of a plate, and the two sides of its label."""

    rect: Rect
    index_name: str
    range_text: str  # the range of the index, or the current instance

    @property
    def label_text(self) -> str:
        return f"{self.index_name} = {self.range_text}"

    @property
    def label_rect(self) -> Rect:
        rect = self.rect
        return rect._replace(left=rect.right - 110, top=rect.bottom - PLATE_LABEL_HEIGHT - 10)

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether `point` is on the label, or within `tolerance` of the border."""
        point_rect = Rect.from_points([point])
        return self.label_rect.intersects_rect(point_rect) or (
            self.rect.expand_by(tolerance).intersects_rect(point_rect)
            and not self.rect.expand_by(-tolerance).intersects_rect(point_rect)
        )


class CollapsedBox(NamedTuple):
    """The box of a collapsed group, at which the arcs of its members end."""

    outline_id: int  # negative, so that it differs from every node id
    outline: NodeOutline


class AnnotationShape(Protocol):
    """An immutable value that compares equal to another if it is painted identically."""

    @property
    def bounds(self) -> Rect: ...

    @property
    def is_background(self) -> bool:
        """Whether it is drawn behind the edges and nodes."""

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether a click at `point` hits the annotation."""

    def paint_annotation(self, painter: QPainter, palette: Palette, zoom: float) -> None:
        """Paint within `bounds`, in scene coordinates."""


@dataclass(frozen=True)
class DiagramShapes:
    """The shapes of one document state, with its highlights.

    A node that has no position or is in a collapsed group has no shape.
    """

    document_state: DocumentState = field(default_factory=DocumentState)
    highlights: Highlights = field(default_factory=Highlights)
    nodes: Mapping[int, NodeShape] = field(default_factory=dict)
    edges: Mapping[Arc, EdgeShape] = field(default_factory=dict)
    plates: Mapping[int, PlateShape] = field(default_factory=dict)  # innermost first
    overlay_edges: Mapping[OverlayEdge, EdgeShape] = field(default_factory=dict)
    collapsed_boxes: Mapping[int, CollapsedBox] = field(default_factory=dict)  # by hidden node id
    annotations: Mapping[AnnotationKey, AnnotationShape] = field(default_factory=dict)

    @property
    def plate_rects(self) -> dict[int, Rect]:
        return {plate_id: shape.rect for plate_id, shape in self.plates.items()}

    def compute_bounds(self) -> Rect | None:
        """Return the bounding rectangle of all shapes, or None if there are none."""
        rects = [
            *(shape.bounds for shape in self.nodes.values()),
            *(shape.bounds for shape in self.edges.values() if shape.control_points),
            *(shape.bounds for shape in self.annotations.values()),
            *self.plate_rects.values(),
        ]
        return Rect.from_rects(rects) if rects else None

    def get_outline(self, node_id: int) -> NodeOutline | None:
        """Return the outline of a node or of the collapsed group that hides it, or else None."""
        shape = self.nodes.get(node_id) or self.collapsed_boxes.get(node_id)
        return shape.outline if shape else None

    def find_nodes_in(self, area: Rect) -> dict[int, NodeShape]:
        """Return the node shapes whose bounds intersect `area`, by node id."""
        return {key: self.nodes[key] for key in select_keys_in_area(self.nodes, self.nodes, area)}

    def find_edges_in(self, area: Rect) -> dict[Arc, EdgeShape]:
        """Return the edge shapes whose bounds intersect `area`, by arc."""
        return {arc: self.edges[arc] for arc in select_keys_in_area(self.edges, self.edges, area)}


def select_keys_in_area[K](
    shapes: Mapping[K, NodeShape] | Mapping[K, EdgeShape], keys: Iterable[K], area: Rect
) -> list[K]:
    """Return those of `keys` that have a shape whose bounds intersect `area`."""
    left, top, right, bottom = area
    return [  # `Rect.intersects_rect` is inlined, because `keys` can be all shapes.
        key
        for key in keys
        if (shape := shapes.get(key))
        and (rect := shape.bounds)[0] <= right
        and rect[2] >= left
        and rect[1] <= bottom
        and rect[3] >= top
    ]
