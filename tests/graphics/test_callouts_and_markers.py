"""Callouts, leaders, tags and badges against an oracle of Qt's geometry and sampled points."""

import math
import random
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter

import bngui
from bngui.export.figure import OVERLAY_SCALE, ExportFigure
from bngui.graphics.badges import Badge, iter_badges, iter_tags
from bngui.graphics.marker_painting import get_marker_rect
from bngui.graphics.node_content import NodeValues, paint_node_content
from bngui.graphics.overlays.callouts import lay_out_callouts
from bngui.graphics.painters.groups import GroupFrameShape
from bngui.graphics.painters.text_shapes import lay_out_text_box
from bngui.graphics.qt_conversions import to_qpoint, to_qrect
from bngui.layout.callout_placement import CalloutPlacer, CalloutRequest
from bngui.layout.geometry import Rect
from bngui.layout.overlap_arrays import EdgeSegments, Obstacles, to_rect_array
from bngui.model.annotations import AnnotationKey, AnnotationKind, TextBox
from bngui.viewmodel.color_scheme import LIGHT_PALETTE
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight
from bngui.viewmodel.monitor_values import MonitorValues
from bngui.viewmodel.view_transform import ViewTransform
from tests.support.diagrams import build_base_shapes, build_query_shapes, with_random_query
from tests.support.networks import (
    PUBLIC_DIRECTORY,
    generate_sparse_dag,
    load_example,
    requires_public_networks,
)

pytestmark = pytest.mark.usefixtures("qapp")
PUBLIC_FILES = [
    "classic/alarm.bif.gz",
    "classic/insurance.bif.gz",
    "classic/hepar2.bif.gz",
    "xdsl/benefits.xdsl",
    "dagitty/Shrier_2008.txt",
]
MINIMAP_RECT = Rect(10, 10, 190, 100)


def sample_polyline(points):
    """Return points that are at most one unit apart along the polyline `points`."""
    return np.concatenate(
        [
            np.linspace(start, end, math.ceil(abs(end - start)) + 1, endpoint=False)
            for start, end in pairwise(points)
        ]
    )


def count_points_in(rect, points):
    xs, ys = points.real, points.imag
    return np.sum(
        (rect.left() < xs) & (xs < rect.right()) & (rect.top() < ys) & (ys < rect.bottom())
    )


def list_marker_rects(shapes, zoom):
    """Return each tag and badge with its rectangle in the scene."""
    node_ids, scale = shapes.nodes.keys(), max(1, 0.9 / zoom)
    return [
        (marker, QRectF(rect.topLeft() * scale + to_qpoint(marker.position), rect.size() * scale))
        for marker in [
            *iter_tags(shapes, node_ids, zoom),
            *iter_badges(shapes, node_ids, zoom=zoom),
        ]
        for rect in [get_marker_rect(marker)]
    ]


def assert_markers_are_clear(shapes, zoom):
    markers = list_marker_rects(shapes, zoom)
    for (_, rect), (_, other_rect) in combinations(markers, 2):
        assert not rect.intersects(other_rect)
    for marker, rect in markers:
        if isinstance(marker, Badge) and marker.letter in ("X", "Y") and zoom < 0.4:
            continue
        for node_id, shape in shapes.nodes.items():
            assert node_id == marker.node_id or not rect.intersects(to_qrect(shape.bounds))
        assert to_qrect(shapes.nodes[marker.node_id].bounds.expand_by(rect.height())).intersects(
            rect
        )
        for edge in shapes.edges.values():
            if not isinstance(marker, Badge) and to_qrect(edge.bounds.expand_by(1)).intersects(
                rect
            ):
                assert count_points_in(rect, sample_polyline(edge.polyline)) < 2.3 * rect.height()


def assert_callouts_are_clear(shapes, viewport, layouts, marker_zoom, reserved_rects=()):
    def map_to_view(rect):
        return to_qrect(viewport.map_rect_to_view(rect))

    node_rects = {node_id: map_to_view(shape.bounds) for node_id, shape in shapes.nodes.items()}
    other_rects = [
        *(
            map_to_view(Rect(*rect.getCoords()))
            for _, rect in list_marker_rects(shapes, marker_zoom)
        ),
        *(map_to_view(shape.bounds) for shape in shapes.annotations.values()),
        *map(to_qrect, reserved_rects),
    ]
    points_by_arc = {
        arc: sample_polyline([viewport.to_view(point) for point in edge.polyline])
        for arc, edge in shapes.edges.items()
    }
    path_arcs = shapes.highlights.get_arcs(ArcHighlight.OPEN) | shapes.highlights.get_arcs(
        ArcHighlight.BLOCKED
    )
    for callout, rect, anchor in layouts:
        box, leader = to_qrect(rect), sample_polyline([anchor, rect.center])
        assert not box.intersects(node_rects[callout.node_id])
        for obstacle in [
            *other_rects,
            *(node_rect for node_id, node_rect in node_rects.items() if node_id != callout.node_id),
            *(to_qrect(other.rect) for other in layouts if other.callout != callout),
        ]:
            assert not box.intersects(obstacle)
            assert not count_points_in(obstacle, leader)
        for arc, points in points_by_arc.items():
            max_covered_count = 0 if callout.text or arc in path_arcs else 75
            assert count_points_in(box, points) <= min(max_covered_count, 0.4 * len(points))
            assert not count_points_in(box, points[-3:])
            if count_points_in(to_qrect(Rect.from_points([anchor, rect.center])), points):
                assert np.sum(abs(leader[:, None] - points).min(axis=1) < 3) < 30
    leaders = [
        QLineF(to_qpoint(layout.anchor), to_qpoint(layout.rect.center)) for layout in layouts
    ]
    for leader, other_leader in combinations(leaders, 2):
        assert leader.intersects(other_leader)[0] != QLineF.IntersectionType.BoundedIntersection


def check_random_queries(document_state, shows_monitors):
    base_shapes, rng = build_base_shapes(document_state, shows_monitors), random.Random(0)
    callout_count = 0
    for size, zoom, magnification in [
        ((1024, 768), None, 1),
        ((700, 600), None, 1),
        ((1920, 1080), None, 1.8),
        ((1024, 768), 0.6, 1.4),
        ((1440, 820), 1.25, 1),
        ((1440, 820), 0.12, 1),
    ]:
        shapes = with_random_query(base_shapes, rng)
        viewport = ViewTransform(*size).fit_to_rect(shapes.compute_bounds(), 40)
        viewport = viewport.zoom_by(zoom / viewport.zoom if zoom else 1, viewport.view_center)
        zoom, viewport = viewport.zoom, viewport.with_pixel_size(magnification)
        layouts = lay_out_callouts(shapes, viewport, [MINIMAP_RECT], zoom)
        assert_markers_are_clear(shapes, zoom)
        assert_callouts_are_clear(shapes, viewport, layouts, zoom, [MINIMAP_RECT])
        view_rect = QRectF(0, 0, viewport.width, viewport.height)
        assert all(view_rect.contains(to_qrect(layout.rect)) for layout in layouts)
        badges = iter_badges(shapes, shapes.nodes.keys(), zoom=zoom)
        assert {"X", "Y"} <= {badge.letter for badge in badges}
        callout_count += len(layouts)
    assert callout_count


@pytest.mark.parametrize("shows_monitors", [False, True])
@pytest.mark.parametrize("node_count", [8, 20, 45])
def test_generated_networks_have_no_overlap(node_count, shows_monitors):
    network = generate_sparse_dag(random.Random(node_count), node_count, window=8)
    check_random_queries(network, shows_monitors)


@requires_public_networks
@pytest.mark.parametrize("shows_monitors", [False, True])
@pytest.mark.parametrize("file_name", PUBLIC_FILES)
def test_public_networks_have_no_overlap(file_name, shows_monitors):
    check_random_queries(bngui.load(PUBLIC_DIRECTORY / file_name), shows_monitors)


@pytest.mark.parametrize("shows_monitors", [False, True])
def test_exported_figures_have_no_overlap(shows_monitors):
    network = generate_sparse_dag(random.Random(1), 14, window=5)
    base_shapes, callout_count = build_base_shapes(network, shows_monitors), 0
    for seed in range(4):
        shapes = with_random_query(base_shapes, random.Random(seed))
        layouts = ExportFigure(shapes.document_state, shapes.highlights).callout_layouts
        assert_markers_are_clear(shapes, 1)
        assert_callouts_are_clear(shapes, ViewTransform(0, 0, 1 / OVERLAY_SCALE), layouts, 1)
        callout_count += len(layouts)
    assert callout_count


@pytest.mark.parametrize("zoom", [1, 0.6, 0.42, 0.25])
@pytest.mark.parametrize("shows_monitors", [False, True])
def test_markers_cover_no_pixel_of_their_nodes_text(shows_monitors, zoom):
    shapes = build_base_shapes(load_example("burglary"), shows_monitors)
    node_ids = frozenset(shapes.nodes)
    highlights = Highlights(
        nodes={NodeHighlight.X: node_ids, NodeHighlight.BLOCKS: node_ids},
        tags=dict.fromkeys(node_ids, "= true"),
    )
    markers = list_marker_rects(replace(shapes, highlights=highlights), zoom)
    assert len(markers) == len(node_ids) * (3 if zoom >= 0.4 else 2)
    for marker, rect in markers:
        image = QImage(rect.size().toSize(), QImage.Format.Format_Alpha8)
        image.fill(0)
        with QPainter(image) as painter:
            painter.translate(-rect.topLeft())
            values = NodeValues(marker.node_id, None, MonitorValues())
            paint_node_content(painter, shapes.nodes[marker.node_id], values, LIGHT_PALETTE, zoom)
        ys, xs = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1).nonzero()
        radius = rect.height() / 2
        dx = np.maximum(abs(xs + 0.5 - rect.width() / 2) - (rect.width() / 2 - radius), 0)
        assert np.all(np.hypot(dx, ys + 0.5 - radius) > radius - 1)


def test_callout_falls_back_to_its_title_and_then_to_none():
    shapes = build_query_shapes(load_example("head-to-head"))
    [callout] = shapes.highlights.callouts
    viewport = ViewTransform(900, 700, 1).fit_to_rect(shapes.compute_bounds(), 0, 1)
    node_rect = viewport.map_rect_to_view(shapes.nodes[callout.node_id].bounds)

    def list_texts(free_height):
        """Lay out with only a strip of `free_height` available below the node."""
        reserved_rects = [
            Rect(0, 0, node_rect.left, node_rect.bottom),
            Rect(node_rect.right, 0, 900, node_rect.bottom),
            Rect(0, 0, 900, node_rect.top),
            Rect(0, node_rect.bottom + free_height, 900, 700),
        ]
        return [
            layout.callout.text for layout in lay_out_callouts(shapes, viewport, reserved_rects)
        ]

    assert [list_texts(height) for height in (100, 60, 30)] == [[callout.text], [""], []]


@pytest.mark.parametrize(("edge_length", "expected_count"), [(50, 0), (400, 1)])
def test_title_only_callout_crosses_only_long_edges(edge_length, expected_count):
    node_rect = Rect(-30, -15, 30, 15)
    polylines = [[x - 0.5j * edge_length, x + 0.5j * edge_length] for x in range(50, 400, 40)]
    obstacles = Obstacles(
        to_rect_array([node_rect]), to_rect_array([]), EdgeSegments.from_polylines(polylines)
    )
    placer = CalloutPlacer(Rect(0, -13, 400, 13), obstacles, EdgeSegments.from_polylines([]), 1)
    placements = placer.place_callouts([CalloutRequest(0, node_rect, None, (120, 24))])
    assert len(placements) == expected_count


@pytest.mark.parametrize("is_group", [False, True])
def test_callout_moves_away_from_a_text_box_or_a_group_name(is_group):
    shapes = build_query_shapes(load_example("head-to-head"))
    viewport = ViewTransform(900, 700).fit_to_rect(shapes.compute_bounds(), 0, 1)
    [layout] = lay_out_callouts(shapes, viewport)
    left, top, _, _ = viewport.map_rect_to_scene(layout.rect)
    if is_group:
        shape = GroupFrameShape(Rect(left, top, left + 400, top + 400), ("Group",), "")
    else:
        shape = lay_out_text_box(TextBox("A note", complex(left, top)), False)
    key = AnnotationKey(AnnotationKind.GROUP if is_group else AnnotationKind.TEXT_BOX, 1)
    text_rect = viewport.map_rect_to_view(shape.name_rect if is_group else shape.bounds)
    layouts = lay_out_callouts(replace(shapes, annotations={key: shape}), viewport)
    assert layout.rect.intersects_rect(text_rect)
    assert len(layouts) == 1
    assert_callouts_are_clear(shapes, viewport, layouts, 1, [text_rect])


def test_hidden_nodes_have_no_callouts_or_markers():
    shapes = build_query_shapes(load_example("descendant"))
    node_ids, kept_id = shapes.nodes.keys(), shapes.highlights.callouts[1].node_id
    viewport = ViewTransform(900, 700).fit_to_rect(shapes.compute_bounds(), 100)
    shapes = replace(shapes, nodes={kept_id: shapes.nodes[kept_id]}, edges={})
    assert [layout.callout.node_id for layout in lay_out_callouts(shapes, viewport)] == [kept_id]
    assert not [*iter_badges(shapes, node_ids), *iter_tags(shapes, node_ids)]


def test_many_tags_are_laid_out_for_the_requested_nodes():
    shapes = build_base_shapes(generate_sparse_dag(random.Random(0), 90, window=8), False)
    shapes = replace(shapes, highlights=Highlights(tags=dict.fromkeys(shapes.nodes, "= yes")))
    node_ids = set(range(20, 40))
    assert {tag.node_id for tag in iter_tags(shapes, node_ids)} == node_ids
    assert_markers_are_clear(shapes, 1)
