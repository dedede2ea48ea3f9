"""The content of nodes at each zoom, read back from SVG and from pixels."""

import re
from dataclasses import replace
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from bngui.graphics.node_content import MIN_CONTENT_ZOOM, NodeValues, paint_node_content
from bngui.graphics.painters.monitor import MIN_TEXT_ZOOM
from bngui.graphics.painters.monitor_colors import get_monitor_colors
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.graphics.typesetting.fonts import get_sans_font
from bngui.graphics.typesetting.name_wrapping import MAX_NAME_LENGTH, wrap_name
from bngui.model.diagram import Diagram
from bngui.viewmodel.color_scheme import DARK_PALETTE, LIGHT_PALETTE
from bngui.viewmodel.highlights import Highlights
from bngui.viewmodel.monitor_values import MonitorValues
from tests.support.diagrams import build_base_shapes
from tests.support.networks import from_arcs, load_example

pytestmark = pytest.mark.usefixtures("qapp")
LONG_STATE = "between ten and twenty thousand kilometres a year, mostly on unpaved country roads"
LONG_NAME = "Probability that the patient was exposed to a hepatotoxic medication " * 2 + "today"
NAMES = ["a", "x_1", "HR", "HYPOVOLEMIA", "R_LNLW_MED_SEV_12", "<b>&amp;", "Größe", LONG_NAME]
ZOOMS = [1, 0.7, MIN_TEXT_ZOOM, 0.53, 0.44, 0.36, 0.3, 0.25, 0.2, MIN_CONTENT_ZOOM]
VALUES = MonitorValues(lambda _: np.array([0.9999, 1e-4]), lambda _: np.array([0.0, 1.0]))


class SvgText(NamedTuple):
    """A text element, and its font size in scene units."""

    text: str
    font_size: float


def build_node_shape(name, shows_monitor, states=("yes", "no")):
    state = from_arcs(1, [])
    node = replace(state.network.nodes[0], name=name, states=tuple(states))
    diagram = Diagram(positions={0: 0j}).with_monitors(None, shows_monitor)
    state = replace(state, network=replace(state.network, nodes={0: node}), diagram=diagram)
    return build_diagram_shapes(state, Highlights()).nodes[0]


def list_sample_contents():
    """Return shapes of every content class, each with its values."""
    contents = [
        (build_node_shape(name, shows_monitor), NodeValues(0, None, VALUES))
        for name in NAMES
        for shows_monitor in (False, True)
    ]
    mpe_values = MonitorValues(VALUES.get_current, mpe_states={0: 0})
    contents.append(
        (build_node_shape("a", True, [LONG_STATE, "no"]), NodeValues(0, None, mpe_values))
    )
    shapes = build_base_shapes(load_example("polynomial-regression"), True)
    return contents + [
        (shape, NodeValues(node_id, None, shapes.highlights.monitor_values))
        for node_id, shape in shapes.nodes.items()
    ]


def list_painted_texts(shape, zoom, values=None):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        paint_node_content(
            painter, shape, values or NodeValues(0, None, VALUES), LIGHT_PALETTE, zoom
        )
    elements = ElementTree.fromstring(buffer.data().data()).iterfind(".//{*}text")
    return [SvgText(element.text, float(element.get("font-size"))) for element in elements]


def join_painted_texts(shape, zoom, values=None):
    return "|".join(element.text for element in list_painted_texts(shape, zoom, values))


def render_content(shape, values, zoom, margin=20):
    """Return the opacity of each scene unit in and within `margin` of the bounds of `shape`."""
    width, height = (round(side) + 2 * margin for side in shape.bounds.size)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.translate(margin - shape.bounds.left, margin - shape.bounds.top)
        paint_node_content(painter, shape, values, LIGHT_PALETTE, zoom)
    return np.frombuffer(image.constBits(), np.uint8).reshape(height, width, 4)[..., 3].astype(int)


def test_content_is_legible_and_inside_its_node_at_every_zoom():
    for shape, values in list_sample_contents():
        assert render_content(shape, values, 1).any()
        for zoom in ZOOMS:
            for text, font_size in list_painted_texts(shape, zoom, values):
                assert font_size * zoom >= 6.999, text
            opacities = render_content(shape, values, zoom)
            opacities[19:-19, 19:-19] = 0
            assert not opacities.any()


def test_static_text_is_painted_at_the_same_position():
    shape, values = build_node_shape("HYPOVOLEMIA", True), NodeValues(0, None, VALUES)
    assert np.array_equal(render_content(shape, values, 0.99), render_content(shape, values, 1))


def test_monitor_drops_states_then_abbreviates_its_title():
    shape = build_node_shape("Temperature", True)
    assert join_painted_texts(shape, MIN_TEXT_ZOOM) == ">0.999|<0.001|yes|no|Temperature"
    assert join_painted_texts(shape, 0.5) == "Temperature"
    assert re.fullmatch("Tem\\w*…", join_painted_texts(shape, 0.25))
    assert not join_painted_texts(shape, 0.1)
    assert render_content(shape, NodeValues(0, None, VALUES), 0.1).any()


@pytest.mark.parametrize("name", ["DISCONNECT", "GoodStudent", "irregular_liver", "hepatomegaly"])
def test_zoomed_out_title_is_one_line_above_the_bars(name):
    shape = build_node_shape(name, True)
    for zoom in (0.53, 0.44, 0.36, 0.3, 0.25):
        [(text, _)] = list_painted_texts(shape, zoom)
        assert text == name or (zoom < 0.44 and name.startswith(text.removesuffix("…")))
        with_bars, without_bars = (
            render_content(shape, NodeValues(0, None, values), zoom, margin=0)
            for values in (VALUES, MonitorValues())
        )
        bar_rows = (with_bars != without_bars).any(axis=1).nonzero()[0]
        assert bar_rows.min() >= without_bars.any(axis=1).nonzero()[0].max()


def test_label_grows_then_abbreviates_and_keeps_its_number():
    [grown_text] = list_painted_texts(build_node_shape("age", False), 0.3)
    assert grown_text.text == "age"
    assert grown_text.font_size > 23
    assert re.fullmatch("S\\w*…12", join_painted_texts(build_node_shape("Sensor_12", False), 0.22))


@pytest.mark.parametrize("shows_monitor", [False, True])
def test_long_names_are_painted_whole(shows_monitor):
    shape = build_node_shape(LONG_NAME, shows_monitor, [LONG_STATE, "no"])
    text = join_painted_texts(shape, 1).replace("|", " ")
    assert LONG_NAME in text
    assert (LONG_STATE in text) == shows_monitor
    assert shape.bounds.size[0] < 330


def test_rows_of_wrapped_states_are_hit_where_they_are_drawn():
    shape = build_node_shape("a", True, ["first", LONG_STATE, "last"])
    rows = [shape.content.get_row_rect(shape.bounds, index) for index in range(3)]
    assert rows[1].size[1] > rows[0].size[1] == 16
    for index, row in enumerate(rows):
        assert shape.bounds.contains_rect(row)
        for y in (row.top + 1, row.bottom - 1):
            assert shape.find_state_index_at(complex(row.center.real, y)) == index
    assert shape.find_state_index_at(complex(rows[0].center.real, rows[0].top - 1)) is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("blood_pressure_systolic", ["blood_", "pressure_", "systolic"]),
        ("LowerBodyO2", ["Lower", "BodyO2"]),
        ("HTMLParser", ["HTML", "Parser"]),
        ("Hyperbilirubinemia", ["Hyperbilirubinemia"]),
    ],
)
def test_names_wrap_at_break_opportunities(name, expected):
    assert wrap_name(name, get_sans_font(13), 10) == expected


def test_absurd_name_is_truncated():
    text = "".join(wrap_name("x" * 100_000, get_sans_font(13), 200))
    assert text == "x" * (MAX_NAME_LENGTH - 1) + "…"


def compute_luminance(channels):
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("palette", [LIGHT_PALETTE, DARK_PALETTE])
def test_text_on_bars_has_wcag_contrast(palette):
    colors = get_monitor_colors(palette)
    fills = [palette.background, palette.observed, palette.intervened_fill, palette.open_tint]
    for fill in fills:
        for bar_color in (colors.bar, colors.observed_bar):
            *bar_channels, opacity = bar_color.getRgbF()
            channels = opacity * np.array(bar_channels)
            channels += (1 - opacity) * np.array(QColor(fill).getRgbF()[:3])
            text_channels = np.array(colors.text.getRgbF()[:3])
            low, high = sorted(map(compute_luminance, (channels, text_channels)))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (fill, bar_color)
