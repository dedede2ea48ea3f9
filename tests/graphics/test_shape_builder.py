"""Shapes that depend on more than one element of a diagram."""

import random
from dataclasses import replace
from itertools import pairwise

from bngui.edits.annotations import add_text_box, set_node_color, update_text_box
from bngui.edits.plates import add_plate
from bngui.graphics.mapping_diff import list_changed_keys
from bngui.graphics.shape_builder import ShapeBuilder, build_diagram_shapes
from bngui.graphics.styles import compute_node_styles
from bngui.layout.geometry import Rect
from bngui.model.annotations import TextBox
from bngui.viewmodel.highlights import Highlights
from bngui.viewmodel.plate_projection import PlateProjection
from tests.support.networks import from_arcs, generate_sparse_dag


def is_crossed(rect, polyline):
    points = (a + (b - a) * step / 50 for a, b in pairwise(polyline) for step in range(51))
    return any(rect.contains_rect(Rect.from_points([point])) for point in points)


def test_edge_avoids_a_text_box_and_is_straight_again_once_it_has_moved(qapp):
    document_state = from_arcs(2, [(0, 1)]).with_positions({0: 0j, 1: 600 + 0j})
    document_state = add_text_box(document_state, TextBox("A note", 250 - 15j, width=100))
    builder = ShapeBuilder()
    shapes = builder.build_shapes(document_state, Highlights())
    (text_box_shape,) = shapes.annotations.values()
    assert is_crossed(text_box_shape.bounds, [0j, 600])
    assert not is_crossed(text_box_shape.bounds, shapes.edges[0, 1].polyline)
    moved_state = update_text_box(document_state, 1, position=250 + 200j)
    shapes = builder.build_shapes(moved_state, Highlights())
    assert shapes.edges[0, 1].control_points == ()
    assert shapes == build_diagram_shapes(moved_state, Highlights())


def test_instances_of_an_unrolled_plate_have_the_color_of_their_template(qapp):
    document_state = from_arcs(2, [(0, 1)]).with_positions({0: 0j, 1: 200j})
    document_state = set_node_color(add_plate(document_state, [1]), [1], "#ffcc00")
    diagram = replace(document_state.diagram, shows_ground_network=True)
    projection = PlateProjection(
        replace(document_state, diagram=diagram), {}, lambda _: {0: (60, 60), 1: (60, 60)}
    )
    shapes = build_diagram_shapes(projection.displayed_state, Highlights())
    styles = compute_node_styles(shapes, shows_content=True)
    assert styles.keys() == shapes.nodes.keys() - {0}
    assert [style.fill_color for style in styles.values()] == ["#ffcc00"] * 3


def test_changed_keys_match_a_comparison_of_every_key():
    rng = random.Random(1)
    for _ in range(300):
        old, new = (
            {key: rng.randrange(2) for key in rng.sample(range(6), rng.randrange(7))}
            for _ in range(2)
        )
        assert list_changed_keys(old, new) == [key for key in new if old.get(key) != new[key]]


def test_routing_in_slices_gives_the_same_shapes_as_routing_at_once(qapp):
    rng = random.Random(2)
    document_state = generate_sparse_dag(rng, 120).with_positions(
        {node_id: complex(node_id % 11, node_id // 11) * 130 for node_id in range(120)}
    )
    builder = ShapeBuilder()
    shapes = builder.build_shapes(document_state, Highlights(), is_preview=True)
    expected = build_diagram_shapes(document_state, Highlights())
    assert shapes != expected
    while builder.has_pending_routes:
        shapes = builder.continue_routing(max_seconds=0)
    assert shapes == expected
