"""Adjustment of arc labels and group frames to the shapes around them."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from bngui.graphics.painters.groups import FRAME_RADIUS, GroupFrameShape
from bngui.graphics.painters.text_shapes import ArcLabelShape
from bngui.graphics.shapes import AnnotationShape, DiagramShapes
from bngui.layout.geometry import Rect
from bngui.layout.overlap_arrays import find_overlapping_pairs, to_rect_array
from bngui.layout.text_placement import select_text_positions
from bngui.model.annotations import AnnotationKey
from bngui.model.plates import get_template_id

type ShapeByKey = dict[AnnotationKey, AnnotationShape]

_HOLE_PADDING = 15.0
_MIN_RIM_WIDTH = 14.0  # A hole that is nearer to the border of its frame becomes a notch.
_MAX_HOLES = 100  # With more, the whole interior of the frame is one hole.


def cut_frame_holes(shapes: DiagramShapes, groups: ShapeByKey) -> ShapeByKey:
    """Return `groups` with a hole in each frame around every node or box that is not in it."""
    frames = [(key, shape) for key, shape in groups.items() if isinstance(shape, GroupFrameShape)]
    if not frames:
        return groups
    annotations = shapes.document_state.diagram.annotations
    list_enclosing_groups = cache(annotations.list_enclosing_groups)
    node_id_by_box = {box: node_id for node_id, box in shapes.collapsed_boxes.items()}
    node_ids = [*shapes.nodes, *node_id_by_box.values()]
    rects = [shape.bounds for shape in shapes.nodes.values()]
    rects += [box.outline.bounding_rect for box in node_id_by_box]
    frame_indices, indices = find_overlapping_pairs(
        to_rect_array([frame.bounds for _, frame in frames]), to_rect_array(rects)
    )
    rects_by_frame = defaultdict[int, list[Rect]](list)
    for frame_index, index in zip(frame_indices.tolist(), indices.tolist(), strict=True):
        group_id = annotations.get_group_id(get_template_id(node_ids[index]))
        if frames[frame_index][0].id not in list_enclosing_groups(group_id):
            rects_by_frame[frame_index].append(rects[index])
    return groups | {
        key: frame._replace(holes=_compute_holes(frame.bounds, rects_by_frame[frame_index]))
        for frame_index, (key, frame) in enumerate(frames)
    }


def _compute_holes(bounds: Rect, rects: list[Rect]) -> tuple[Rect, ...]:
    """Return the holes around `rects` in a frame that occupies `bounds`."""
    inner, outer = bounds.expand_by(-_MIN_RIM_WIDTH), bounds.expand_by(2 * FRAME_RADIUS)
    if len(rects) > _MAX_HOLES:
        return (inner,)
    return tuple(
        Rect(
            left if left > inner.left else min(left, outer.left),
            top if top > inner.top else min(top, outer.top),
            right if right < inner.right else max(right, outer.right),
            bottom if bottom < inner.bottom else max(bottom, outer.bottom),
        )
        for left, top, right, bottom in (rect.expand_by(_HOLE_PADDING) for rect in rects)
    )


def position_texts(
    shapes: DiagramShapes, annotations: Mapping[AnnotationKey, AnnotationShape]
) -> ShapeByKey:
    """Return `annotations` with each arc label and group name at its least obstructed position."""
    texts = {
        key: shape
        for key, shape in reversed([*annotations.items()])  # Labels have the fewest candidates.
        if isinstance(shape, ArcLabelShape | GroupFrameShape)
    }
    positioned_shapes = dict(annotations)
    if not texts:
        return positioned_shapes
    solid_rects = [
        *(shape.bounds for shape in shapes.nodes.values()),
        *(shape.bounds for key, shape in annotations.items() if key not in texts),
        *(plate.label_rect for plate in shapes.plates.values()),
        *(
            hole
            for shape in texts.values()
            if isinstance(shape, GroupFrameShape)
            for hole in shape.holes
        ),
    ]
    candidate_lists = [shape.list_text_rects() for shape in texts.values()]
    indices = select_text_positions(
        candidate_lists,
        solid_rects,
        [edge.bounds for edge in shapes.edges.values()],
        [edge.polyline for edge in shapes.edges.values()],
    )
    for (key, shape), rects, index in zip(texts.items(), candidate_lists, indices, strict=True):
        if index:
            positioned_shapes[key] = shape.with_text_rect(rects[index])
    return positioned_shapes
