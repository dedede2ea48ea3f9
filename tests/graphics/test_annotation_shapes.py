"""The geometry of groups, text boxes, arc labels and displayed CPTs."""

import cmath
import itertools
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from bngui.edits import annotations as edits
from bngui.graphics.painters.text_shapes import lay_out_arc_label
from bngui.graphics.shape_builder import ShapeBuilder, build_diagram_shapes
from bngui.layout.annotation_placement import TablePlacer, position_table
from bngui.layout.geometry import Rect, sample_curve
from bngui.model.annotations import AnnotationKey, AnnotationKind
from bngui.viewmodel.color_scheme import LIGHT_PALETTE
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight
from tests.support.annotation_samples import build_annotated_network
from tests.support.networks import from_arcs, load_example, with_cpt

pytestmark = pytest.mark.usefixtures("qapp")
INNER, OUTER = (AnnotationKey(AnnotationKind.GROUP, group_id) for group_id in (1, 2))


def is_crossed_by_polyline(rect, polyline):
    points = np.concatenate([np.linspace(a, b, 100) for a, b in itertools.pairwise(polyline)])
    is_within_columns = (rect.left < points.real) & (points.real < rect.right)
    return (is_within_columns & (rect.top < points.imag) & (points.imag < rect.bottom)).any()


def test_frames_enclose_their_members_tables_text_and_nested_groups():
    net = edits.update_group(build_annotated_network(), 1, is_collapsed=False)
    shapes = build_diagram_shapes(net, Highlights())
    rects = {key: shape.bounds for key, shape in shapes.annotations.items()}
    contents = [
        shapes.nodes[0].bounds,
        rects[AnnotationKind.CPT, 1],
        rects[AnnotationKind.TEXT_BOX, 1],
    ]
    assert all(map(rects[INNER].contains_rect, contents))
    assert all(map(rects[OUTER].contains_rect, [rects[INNER], shapes.nodes[2].bounds]))
    assert list(rects)[:2] == [OUTER, INNER]


def test_collapsed_group_hides_its_contents_and_marks_their_roles():
    highlights = (
        Highlights()
        .with_nodes(NodeHighlight.X, [0])
        .with_nodes(NodeHighlight.Y, [4])
        .with_nodes(NodeHighlight.OBSERVED, [1])
        .with_arcs(ArcHighlight.BLOCKED, [(1, 2)])
    )
    shapes = build_diagram_shapes(build_annotated_network(), highlights)
    assert set(shapes.annotations) == {INNER, OUTER, (AnnotationKind.TEXT_BOX, 2)}
    box = shapes.annotations[INNER]
    assert box.node_count == 2 and [mark.text for mark in box.marks] == ["X", "observed", "path"]


def test_focus_omits_groups_and_text_boxes():
    net = build_annotated_network()
    net = replace(net, diagram=replace(net.diagram, focused_ids=frozenset(net.network.nodes)))
    shapes = build_diagram_shapes(net, Highlights())
    assert len(shapes.nodes) == 5
    assert {key.kind for key in shapes.annotations} == {
        AnnotationKind.CPT,
        AnnotationKind.ARC_LABEL,
    }


@pytest.mark.parametrize("control_points", [(), (0.5 + 0.4j,), (0.3 - 0.3j, 0.7 + 0.3j)])
def test_arc_label_is_beside_the_middle_of_its_edge(control_points):
    for angle in range(0, 360, 20):
        polyline = sample_curve(0, cmath.rect(300, np.radians(angle)), control_points)
        rect = lay_out_arc_label("a longer label", polyline, 0).bounds
        assert not is_crossed_by_polyline(rect, polyline)
        assert is_crossed_by_polyline(rect.expand_by(30), polyline)


def test_table_is_reused_until_its_numbers_change():
    net, builder = load_example("burglary"), ShapeBuilder()

    def get_layout(state):
        return builder.build_shapes(state, Highlights()).annotations[AnnotationKind.CPT, 0].layout

    assert get_layout(net) is get_layout(net.with_positions({0: 50j}))
    assert get_layout(with_cpt(net, "Burglary", [[0.25, 0.75]])).table.rows[0].values == ("0.25",)


@pytest.mark.parametrize("offset", [0, 20, -5j, 40 + 40j])
def test_table_never_covers_its_node(offset):
    node_rect = Rect(-60, -40, 60, 40)
    assert not position_table(node_rect, complex(offset), (200, 90)).intersects_rect(node_rect)


def test_allocated_tables_avoid_nodes_edges_and_each_other():
    shapes = build_diagram_shapes(load_example("burglary"), Highlights())
    node_rects = [shape.bounds for shape in shapes.nodes.values()]
    polylines = [shape.polyline for shape in shapes.edges.values()]
    placer, size = TablePlacer(node_rects, polylines), (220, 110)
    rects = [position_table(rect, placer.allocate_offset(rect, size), size) for rect in node_rects]
    assert not any(a.intersects_rect(b) for a, b in itertools.combinations(rects + node_rects, 2))
    assert not any(itertools.starmap(is_crossed_by_polyline, itertools.product(rects, polylines)))


@pytest.mark.parametrize("side", [-1, 1])
def test_arc_label_is_on_the_side_that_no_edge_crosses(side):
    net = from_arcs(4, [(0, 1), (2, 3)])
    net = net.with_positions({0: 0j, 1: 200j, 2: 70 * side - 200j, 3: 70 * side + 400j})
    shapes = build_diagram_shapes(edits.set_arc_label(net, (0, 1), "a longer label"), Highlights())
    rect = shapes.annotations[AnnotationKind.ARC_LABEL, (0, 1)].bounds
    assert not any(is_crossed_by_polyline(rect, edge.polyline) for edge in shapes.edges.values())


@pytest.mark.parametrize("arcs", [[(2, 0)], [(2, 0), (3, 1)]])
def test_group_name_is_where_no_edge_crosses_it(arcs):
    net = from_arcs(4, arcs).with_positions({0: 0j, 1: 140 + 0j, 2: -200j, 3: 140 - 200j})
    shapes = build_diagram_shapes(edits.add_group(net, "Diagnostic results", [0, 1]), Highlights())
    frame = shapes.annotations[INNER]
    rect = frame.name_rect
    assert not any(is_crossed_by_polyline(rect, edge.polyline) for edge in shapes.edges.values())
    assert (rect.top > 0) == (len(arcs) == 2) and not shapes.find_nodes_in(rect)
    assert frame.bounds.contains_rect(rect) and frame.contains_point(rect.center, 0)


@pytest.mark.parametrize("is_collapsed", [False, True])
def test_frame_is_tinted_around_members_only(is_collapsed):
    positions = [100 + 100j, 700 + 500j, 400 + 300j, 430 + 330j, 700 + 100j, 200 + 450j]
    net = from_arcs(6, []).with_positions(dict(enumerate(positions)))
    net = edits.add_group(edits.add_group(net, "Frame", [0, 1]), "Other", [5])
    shapes = build_diagram_shapes(
        edits.update_group(net, 2, is_collapsed=is_collapsed), Highlights()
    )
    image = QImage(800, 600, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        shapes.annotations[INNER].paint_annotation(painter, LIGHT_PALETTE, 1)
    for node_id in range(6):
        rect = shapes.get_outline(node_id).bounding_rect.expand_by(6)
        for x, y in itertools.product(rect[::2], rect[1::2]):
            assert bool(image.pixelColor(int(x), int(y)).alpha()) == (node_id < 2)
