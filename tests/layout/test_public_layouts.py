"""Crossings and overlaps of the public sample networks."""

import shutil

import pytest

from bngui.errors import Error
from bngui.formats.reading import read_file
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.geometry import Rect
from bngui.ui.files.file_controller import complete_layout
from tests.benchmarks import layout as benchmark
from tests.support.layout_metrics import count_overlaps
from tests.support.networks import PUBLIC_DIRECTORY, load_classic, requires_public_networks

pytestmark = [requires_public_networks, pytest.mark.usefixtures("qapp")]

CLASSIC_NAMES = (
    "asia cancer earthquake survey sachs child insurance water mildew alarm barley hepar2"
)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_total_crossing_count_does_not_exceed_graphviz():
    nets = [benchmark.arrange_network(load_classic(name)) for name in CLASSIC_NAMES.split()]
    actual = sum(benchmark.measure_displayed_drawing(net).crossing_count for net in nets)
    assert actual <= sum(benchmark.measure_dot_drawing(net).crossing_count for net in nets)


def test_no_nodes_overlap_in_any_sample():
    checked_count = 0
    for path in sorted(PUBLIC_DIRECTORY.glob("*/*")):
        try:
            read_result = read_file(path)
        except Error:
            continue
        if len(read_result.document_state.network.nodes) > benchmark.MAX_COMPARED_NODES:
            continue
        opened = complete_layout(read_result, benchmark.CANVAS_SIZE)
        for net in (opened, benchmark.show_monitors(opened)):
            assert count_overlaps(net.diagram.positions, measure_node_sizes(net)) == 0, path.name
        checked_count += 1
    assert checked_count > 100


@pytest.mark.parametrize("name", ["Sebastiani_2005", "Shrier_2008"])
def test_dagitty_graph_has_the_aspect_ratio_of_a_screen(name):
    net = read_file(PUBLIC_DIRECTORY / "dagitty" / f"{name}.txt").document_state
    width, height = Rect.from_points(net.diagram.positions.values()).size
    assert 1.3 < width / height < 2.4
