"""The shapes of a diagram as `Obstacles`, cached for as long as the geometry is unchanged."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bngui.graphics.painters.groups import GroupFrameShape
from bngui.graphics.shapes import DiagramShapes, EdgeShape, NodeShape
from bngui.layout.geometry import Rect
from bngui.layout.overlap_arrays import EdgeSegments, Obstacles, to_rect_array
from bngui.model.dag import Arc


@dataclass(frozen=True, eq=False)
class DiagramObstacles:
    """The geometry that callouts, tags and badges avoid. It is hashed by identity."""

    nodes: Mapping[int, NodeShape]
    edges: Mapping[Arc, EdgeShape]
    overlay_edges: list[EdgeShape]
    annotation_rects: list[Rect]
    plate_label_rects: list[Rect]

    @cached_property
    def index_by_node(self) -> dict[int, int]:
        """The index of each node in `arrays.solid_rects`."""
        return dict(zip(self.nodes, range(len(self.nodes)), strict=True))

    @cached_property
    def arrays(self) -> Obstacles:
        segments = build_edge_segments([*self.edges.values(), *self.overlay_edges])
        return Obstacles(
            to_rect_array([shape.bounds for shape in self.nodes.values()] + self.annotation_rects),
            np.hstack([segments.arrowhead_rects, to_rect_array(self.plate_label_rects)]),
            segments,
        )


_last_obstacles = DiagramObstacles({}, {}, [], [], [])


def get_obstacles(shapes: DiagramShapes) -> DiagramObstacles:
    """Return the obstacles of `shapes`: the previous result, if the geometry is the same."""
    global _last_obstacles
    annotation_rects = [
        shape.name_rect if isinstance(shape, GroupFrameShape) else shape.bounds
        for shape in shapes.annotations.values()
    ]
    other_geometry = (
        list(shapes.overlay_edges.values()),
        annotation_rects,
        [plate.label_rect for plate in shapes.plates.values()],
    )
    obstacles = _last_obstacles  # read once, as an export on another thread can replace it
    if (
        obstacles.nodes is not shapes.nodes
        or obstacles.edges is not shapes.edges
        or (obstacles.overlay_edges, obstacles.annotation_rects, obstacles.plate_label_rects)
        != other_geometry
    ):
        _last_obstacles = obstacles = DiagramObstacles(shapes.nodes, shapes.edges, *other_geometry)
    return obstacles


def build_edge_segments(edge_shapes: Collection[EdgeShape]) -> EdgeSegments:
    """Return the segments of `edge_shapes`."""
    return EdgeSegments.from_polylines([shape.polyline for shape in edge_shapes])
