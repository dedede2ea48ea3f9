"""The layout of monitors, which show a posterior: a bar for each state, or a Gaussian density."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from bngui.graphics.painters.label_fitting import MIN_TEXT_PIXELS
from bngui.graphics.painters.node_label import NodeLabel, lay_out_label, lay_out_title
from bngui.graphics.painters.parameter_node import ParameterNodePainter, get_parameter_painter
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.graphics.typesetting.name_wrapping import wrap_name
from bngui.layout.geometry import Rect, Size
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.diagram import Point
from bngui.model.node import Node
from bngui.model.state import DocumentState
from bngui.text.node_labels import get_display_text
from bngui.text.posteriors import format_probability

ROW_FONT_SIZE = 13
MIN_TEXT_ZOOM = MIN_TEXT_PIXELS / ROW_FONT_SIZE  # From this zoom, states are shown and clickable.
CORNER_RADIUS = 5.0
ROW_HEIGHT = 16.0  # of a state whose name is one line
BAR_INSET = 3.0  # from the border to the bars
TEXT_INSET = 6.0  # from the border to the text
_MIN_NUMBER_GAP = 3.0  # before the widest number; most numbers are one character shorter
_MIN_ROWS_WIDTH = 76.0
_STATE_WRAP_WIDTH = 220.0
_MIN_TITLE_WRAP_WIDTH = 124.0
_DENSITY_SIZE = (136.0, 56.0)
_MAX_ROWS = 120


@dataclass(frozen=True, eq=False)
class NodeMonitor:
    """The layout of a discrete node's monitor: a title, and a row with a bar for each state."""

    node_size: Size
    title: NodeLabel
    header_height: float  # from the top of the monitor to its first row
    state_lines: tuple[tuple[str, ...], ...] = ()  # the wrapped name of each row's state
    row_offsets: tuple[float, ...] = ()  # from the header to each row, and to the end of the last
    hidden_state_count: int = 0  # states beyond `_MAX_ROWS`

    def get_row_rect(self, rect: Rect, state_index: int) -> Rect:
        """Return the row of `state_index` in a monitor that occupies `rect`."""
        top, bottom = (
            rect.top + self.header_height + offset
            for offset in self.row_offsets[state_index : state_index + 2]
        )
        return Rect(rect.left + BAR_INSET, top, rect.right - BAR_INSET, bottom)

    def find_state_index_at(self, rect: Rect, point: Point) -> int | None:
        """Return the index of the state whose row is at `point`, or None."""
        index = bisect_right(self.row_offsets, point.imag - rect.top - self.header_height) - 1
        is_inside = rect.left + TEXT_INSET <= point.real <= rect.right - TEXT_INSET
        return index if is_inside and 0 <= index < len(self.row_offsets) - 1 else None


@dataclass(frozen=True, eq=False)
class DensityMonitor(NodeMonitor):
    """The monitor of a Gaussian node. For hit testing, the area below the title is state 0."""


def get_node_painter(
    node: Node, shows_monitor: bool
) -> NodeMonitor | ParameterNodePainter | NodeLabel:
    """Return the cached layout of the content of `node`."""
    if isinstance(node.cpd, FixedParameter):
        return get_parameter_painter(get_display_text(node), node.cpd.values)
    if shows_monitor and not node.is_discrete:
        return _build_density_monitor(get_display_text(node))
    return (
        _build_monitor(get_display_text(node), node.states)
        if shows_monitor
        else lay_out_label(get_display_text(node))
    )


def measure_node_sizes(document_state: DocumentState) -> dict[int, Size]:
    """Return the size of every node as displayed, by node id."""
    shows_monitor = document_state.diagram.has_monitor
    return {
        node_id: get_node_painter(node, shows_monitor(node_id)).node_size
        for node_id, node in document_state.network.nodes.items()
    }


@lru_cache(maxsize=50_000)
def _build_monitor(text: str, state_names: tuple[str, ...]) -> NodeMonitor:
    state_lines, rows_width = _wrap_state_names(state_names[:_MAX_ROWS])
    row_offsets = (0.0, *accumulate(ROW_HEIGHT * len(lines) for lines in state_lines))
    hidden_state_count = len(state_names) - len(state_lines)
    body_size = (rows_width, row_offsets[-1])
    if hidden_state_count:
        body_size = (max(rows_width, 110), row_offsets[-1] + ROW_HEIGHT)
    return NodeMonitor(
        *_lay_out_frame(text, body_size), state_lines, row_offsets, hidden_state_count
    )


@lru_cache(maxsize=50_000)
def _build_density_monitor(text: str) -> NodeMonitor:
    return DensityMonitor(*_lay_out_frame(text, _DENSITY_SIZE), row_offsets=(0, _DENSITY_SIZE[1]))


def _lay_out_frame(text: str, body_size: Size) -> tuple[Size, NodeLabel, float]:
    """Return the node size, title and header height of a monitor with a body of `body_size`."""
    title = lay_out_title(text, max(body_size[0], _MIN_TITLE_WRAP_WIDTH))
    width = max(title.text_size[0], body_size[0]) + 2 * TEXT_INSET
    header_height = max(title.text_size[1], 17 if title.is_math else 0) + 4
    height = 2 * math.ceil((header_height + body_size[1] + BAR_INSET) / 2)
    return (2 * math.ceil(width / 2), height), title, height - body_size[1] - BAR_INSET


@lru_cache(maxsize=5000)
def _wrap_state_names(state_names: tuple[str, ...]) -> tuple[tuple[tuple[str, ...], ...], float]:
    """Return the lines of each name, and the width that the names and numbers need."""
    font = get_sans_font(ROW_FONT_SIZE)
    state_lines = tuple(tuple(wrap_name(name, font, _STATE_WRAP_WIDTH)) for name in state_names)
    name_width = max(measure_text_width(line, font) for lines in state_lines for line in lines)
    number_width = measure_text_width(format_probability(0.9999), font)
    return state_lines, max(_MIN_ROWS_WIDTH, name_width + _MIN_NUMBER_GAP + number_width)
