"""Annotations and complete legends in exported figures and slides."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from bngui.edits import annotations as edits
from bngui.edits.plates import set_plate_index_and_count
from bngui.export.figure import ExportFigure
from bngui.export.registry import FIGURE_FORMATS
from bngui.graphics.overlays.legend import lay_out_legend, lay_out_marks
from bngui.graphics.overlays.legend_marks import LEGEND_TEXTS, DiagramMark
from bngui.model.annotations import TextBox
from bngui.model.lesson import LessonStep
from bngui.viewmodel.color_scheme import NAMED_FILL_COLORS
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight
from bngui.viewmodel.monitor_values import MonitorValues
from tests.support.annotation_samples import build_annotated_network
from tests.support.exports import SPECIAL_CHARACTER_NAME, extract_text, requires_latex
from tests.support.networks import load_example

UNDRAWN_HIGHLIGHTS = {ArcHighlight.HIDDEN}  # exempt from the legend


def build_documented_network():
    net = edits.add_group(load_example("burglary"), "Causes & co", [0, 1])
    net = edits.update_group(edits.add_group(net, "Callers", [3, 4]), 2, is_collapsed=True)
    net = edits.set_node_color(net, [0], NAMED_FILL_COLORS["Green"])
    text = f"{SPECIAL_CHARACTER_NAME} $x^2$\n\n$\\input{{secret}}$ [end]"
    net = edits.add_text_box(net, TextBox(text, 300 + 300j, color="#ffcc00", is_bold=True))
    return edits.set_arc_label(net, (1, 2), "shakes #1")


@requires_latex
@pytest.mark.parametrize("argv", ["a.svg", "a.pdf", "a.tex", "a.pdf --lesson", "a.tex --lesson"])
def test_every_kind_of_annotation_is_exported_as_text(export_file, argv):
    net = build_documented_network()
    net = replace(net, lesson=(LessonStep(net.network, net.diagram, net.query, title="Step"),))
    text = extract_text(export_file(net, *argv.split()))
    expected_parts = ["Causes&co", "Callers2nodes", "50%<b>", "[end]", "shakes#1", "0.94"]
    assert [part for part in [*expected_parts, "collapsedgroup"] if part not in text] == []
    assert "LEAKED" not in text and "P(Johncalls)" not in text


def test_node_color_and_collapsed_arcs_are_exported(export_file):
    net, color = build_documented_network(), NAMED_FILL_COLORS["Green"]
    source = export_file(net, "a.tex").read_text()
    name = f"bnFill{color[1:].upper()}"
    assert f"\\definecolor{{{name}}}" in source and f"fill={name}] (Burglary)" in source
    assert "(Alarm) -- (group 2);" in source
    image = QImage(str(export_file(net, "a.png"))).convertToFormat(QImage.Format.Format_RGB32)
    assert int(f"ff{color[1:]}", 16) in np.frombuffer(image.constBits(), np.uint32)


def test_every_mark_has_a_legend_entry_or_an_exemption():
    assert {*NodeHighlight, *ArcHighlight, *DiagramMark} - UNDRAWN_HIGHLIGHTS == set(LEGEND_TEXTS)


@requires_latex
@pytest.mark.parametrize("suffix", [".svg", ".tex"])
def test_every_legend_entry_is_rendered(output_directory, suffix):
    figure = ExportFigure(load_example("sprinkler"), Highlights())
    figure.legend_entries = lay_out_marks(LEGEND_TEXTS, figure.legend_width)
    (path := output_directory / f"a{suffix}").write_bytes(FIGURE_FORMATS[suffix][1](figure))
    text = extract_text(path)
    missing_marks = {
        mark for mark, label in LEGEND_TEXTS.items() if "".join(label.split()) not in text
    }
    assert missing_marks == ({DiagramMark.PREVIOUS_DENSITY} if suffix == ".tex" else set())


def test_legend_lists_exactly_the_drawn_marks():
    net = build_annotated_network()
    net = replace(net, diagram=net.diagram.with_monitors(None, True))
    monitor_values = MonitorValues(
        lambda _: np.array([0.2, 0.8]), lambda _: np.array([0.5, 0.5]), mpe_states={3: 0}
    )
    highlights = (
        Highlights(monitor_values=monitor_values)
        .with_nodes(NodeHighlight.X, [0])
        .with_nodes(NodeHighlight.LATENT, [1])  # in the collapsed group
        .with_nodes(NodeHighlight.CHILD, [4])
    )
    assert [entry.mark.name for entry in ExportFigure(net, highlights).legend_entries] == [
        *("X", "CHILD", "PREVIOUS_VALUE", "MPE_STAR", "GROUP", "COLLAPSED_GROUP")
    ]
    assert [entry.text for entry in lay_out_legend(highlights, 800)] == ["latent"]


def test_long_plate_label_is_whole(export_file):
    net = load_example("gaussian-mean")
    net = set_plate_index_and_count(net, *net.network.plates, "measurementinstances", 5)
    text = extract_text(export_file(net, "a.svg", "--no-bars"))
    assert "measurementinstances=1…5" in text and "plate:onecopy" in text


def test_heading_is_as_wide_as_its_longest_name():
    highlights = Highlights(heading_lines=(f"Bars show {'W' * 100}",))
    assert ExportFigure(load_example("sprinkler"), highlights).bounds.size[0] > 100 * 12
