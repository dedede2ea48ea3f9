"""No edge of a displayed network passes behind a node that it does not touch."""

import random
from dataclasses import replace

import pytest

import bngui
from bngui.export.figure_content import ExportOptions, build_figure_content
from bngui.graphics.shape_builder import ShapeBuilder, build_diagram_shapes
from bngui.model.lesson import LessonView
from bngui.progress import ignore_progress
from bngui.resource_paths import RESOURCE_DIRECTORY
from bngui.viewmodel.highlights import Highlights
from tests.support.edge_oracle import find_obstructed_arcs
from tests.support.networks import PUBLIC_DIRECTORY, generate_sparse_dag, load_expected_results

pytestmark = pytest.mark.usefixtures("qapp")

MAX_NODE_COUNT = 100
MOVE_COUNT = 3
EXAMPLE_PATHS = sorted((RESOURCE_DIRECTORY / "examples").glob("*.bngui"))
LARGE_NAMES = {
    name
    for name, expected in load_expected_results().items()
    if expected.get("nodes", 0) > MAX_NODE_COUNT
}
PUBLIC_NAMES = sorted(
    {path.relative_to(PUBLIC_DIRECTORY).as_posix() for path in PUBLIC_DIRECTORY.glob("*/*")}
    - LARGE_NAMES
)


def assert_edges_avoid_nodes(shapes):
    """Assert it for every edge that the user did not bend."""
    diagram = shapes.document_state.diagram
    bent_arcs = diagram.control_points_by_arc.keys() - diagram.auto_routed_arcs
    polylines = {arc: edge.polyline for arc, edge in shapes.edges.items() if arc not in bent_arcs}
    outlines = {node_id: shape.outline for node_id, shape in shapes.nodes.items()}
    assert find_obstructed_arcs(polylines, outlines) == []


def move_random_node(rng, shapes):
    """Return the state with one node moved to free space, preferably onto an edge."""
    node_id = rng.choice(sorted(shapes.nodes))
    points = [(edge.polyline[0] + edge.polyline[-1]) / 2 for edge in shapes.edges.values()] or [0j]
    other_rects = [shape.bounds for other, shape in shapes.nodes.items() if other != node_id]
    spread = 5.0
    while True:
        center = rng.choice(points) + complex(rng.gauss(0, spread), rng.gauss(0, spread))
        rect = shapes.nodes[node_id].outline._replace(center=center).bounding_rect.expand_by(6)
        if not any(map(rect.intersects_rect, other_rects)):
            diagram = shapes.document_state.diagram.with_positions({node_id: center})
            return replace(shapes.document_state, diagram=diagram)
        spread += 2.0


def assert_routes_are_clear_before_and_after_moves(document_state):
    rng = random.Random(0)
    for shows_monitors in (False, True):
        options = ExportOptions(shows_monitors=shows_monitors)
        state, highlights = build_figure_content(
            document_state, Highlights(), LessonView(), options, ignore_progress
        )
        builder = ShapeBuilder()
        shapes = builder.build_shapes(state, highlights)
        assert_edges_avoid_nodes(shapes)
        for _ in range(MOVE_COUNT):
            state = move_random_node(rng, shapes)
            shapes = builder.build_shapes(state, highlights, is_preview=True)
        shapes = builder.build_shapes(state, highlights)
        assert_edges_avoid_nodes(shapes)
        assert shapes.edges == build_diagram_shapes(state, highlights).edges


@pytest.mark.parametrize("path", EXAMPLE_PATHS, ids=lambda path: path.stem)
def test_edges_of_example_avoid_nodes(path):
    assert_routes_are_clear_before_and_after_moves(bngui.load(path))


@pytest.mark.parametrize("seed", range(3))
def test_edges_of_generated_network_avoid_nodes(seed):
    network = generate_sparse_dag(random.Random(seed), 30, parents=3)
    assert_routes_are_clear_before_and_after_moves(network)


@pytest.mark.parametrize("name", PUBLIC_NAMES)
def test_edges_of_public_network_avoid_nodes(name):
    try:
        document_state = bngui.load(PUBLIC_DIRECTORY / name)
    except bngui.Error:
        pytest.skip("the file is not a readable network")
    if len(document_state.names) > MAX_NODE_COUNT:
        pytest.skip(f"the network has more than {MAX_NODE_COUNT} nodes")
    assert_routes_are_clear_before_and_after_moves(document_state)
