"""Compares the automatic layout with Graphviz `dot`, for the same node sizes.

Each network is laid out as when it is opened, and again with its monitors shown. The text size is
that of node names, or of state names with monitors, when the drawing is fitted to the canvas. `dot`
runs top-down and left-to-right, and is credited with the better result in each column.
"""

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication

from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.graphics.painters.node_label import LABEL_FONT_SIZE
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.monitor_layout import set_monitors
from bngui.viewmodel.highlights import Highlights
from tests.benchmarks.measuring import (
    load_networks,
    measure_seconds,
    print_table_header,
    print_table_row,
)
from tests.support.graphviz_layout import run_dot
from tests.support.layout_metrics import count_crossings

CANVAS_SIZE = (1440, 820)
USABLE_SIZE = (1412, 772)  # without the scroll bars, the heading and the margins
STATE_FONT_SIZE = 13
MAX_COMPARED_NODES = 100


class DrawingMetrics(NamedTuple):
    text_size: float  # in pixels
    crossing_count: int


def measure_drawing(document_state, size, polylines):
    """Return the metrics of a drawing of `document_state` that has `size` and `polylines`."""
    font_size = STATE_FONT_SIZE if document_state.diagram.shows_monitors else LABEL_FONT_SIZE
    zoom = min(USABLE_SIZE[0] / size[0], USABLE_SIZE[1] / size[1])
    return DrawingMetrics(font_size * zoom, count_crossings(polylines))


def measure_displayed_drawing(document_state):
    """Return the metrics of the shapes that the canvas displays."""
    shapes = build_diagram_shapes(document_state, Highlights())
    polylines = [edge.polyline for edge in shapes.edges.values()]
    return measure_drawing(document_state, shapes.compute_bounds().size, polylines)


def measure_dot_drawing(document_state):
    """Return the best metrics of `dot` over its two directions."""
    dag, sizes = document_state.network.dag, measure_node_sizes(document_state)
    text_sizes, crossing_counts = zip(
        *(measure_drawing(document_state, *run_dot(dag, sizes, name)) for name in ("TB", "LR")),
        strict=True,
    )
    return DrawingMetrics(max(text_sizes), min(crossing_counts))


def arrange_network(document_state):
    return apply_auto_layout(document_state, measure_node_sizes(document_state), CANVAS_SIZE)


def show_monitors(document_state):
    return set_monitors(document_state, None, True, measure_node_sizes, CANVAS_SIZE)


def compare_with_dot(name, compute_state):
    """Print the row for the state from `compute_state`; return our crossings and those of `dot`."""
    document_state = compute_state()
    node_count = len(document_state.names)
    label_cells = (name, node_count, "on" if document_state.diagram.shows_monitors else "off")
    milliseconds = f"{measure_seconds(compute_state, repeat_count=3) * 1000:.0f}"
    if node_count > MAX_COMPARED_NODES:
        print_table_row(*label_cells, "", "", "", "", milliseconds, "")
        return 0, 0
    actual, peer = measure_displayed_drawing(document_state), measure_dot_drawing(document_state)
    sizes = measure_node_sizes(document_state)
    peer_seconds = measure_seconds(lambda: run_dot(document_state.network.dag, sizes, "TB"))
    print_table_row(
        *label_cells,
        f"{actual.text_size:.1f}",
        f"{peer.text_size:.1f}",
        actual.crossing_count,
        peer.crossing_count,
        milliseconds,
        f"{peer_seconds * 1000:.0f}",
    )
    return actual.crossing_count, peer.crossing_count


def main():
    _application = QGuiApplication([])
    print_table_header(
        "Network", "Nodes", "Bars", "Text, px", "dot", "Crossings", "dot", "Time, ms", "dot"
    )
    counts_by_setting = {"off": [], "on": []}
    for name, network in load_networks([1000, 10_000]).items():
        arranged = arrange_network(network)
        counts_by_setting["off"].append(compare_with_dot(name, partial(arrange_network, network)))
        counts_by_setting["on"].append(compare_with_dot(name, partial(show_monitors, arranged)))
    for setting, counts in counts_by_setting.items():
        print_table_row("Total", "", setting, "", "", *map(sum, zip(*counts, strict=True)), "", "")


if __name__ == "__main__":
    main()
