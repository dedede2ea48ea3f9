"""The content of figures exported as SVG, PDF, PNG and TikZ."""

import pytest
from PySide6.QtGui import QImage

from bngui.edits import nodes as node_edits
from tests.support.exports import (
    SPECIAL_CHARACTER_NAME,
    extract_text,
    rename_nodes,
    requires_latex,
    requires_poppler,
)
from tests.support.networks import load_example


@pytest.mark.parametrize(
    "file_name",
    [
        "a.svg",
        pytest.param("a.pdf", marks=requires_poppler),
        pytest.param("a.tex", marks=requires_latex),
    ],
)
def test_export_keeps_special_characters_in_names(export_file, file_name):
    net = rename_nodes(
        load_example("fuel-gauge"), SPECIAL_CHARACTER_NAME, r"C:\data{1}", "Größe #2"
    )
    net = node_edits.rename_state(net, 1, 0, "<i>&amp;")
    actual_text = (
        extract_text(export_file(net, file_name)).replace("o\u0308", "ö").replace("\u00a8o", "ö")
    )
    # LaTeX draws an underscore as a rule, which pdftotext does not extract.
    expected_name = (
        SPECIAL_CHARACTER_NAME.replace("_", "") if file_name == "a.tex" else SPECIAL_CHARACTER_NAME
    )
    for text in (expected_name, r"C:\data{1}", "Größe #2", "<i>&amp;", "0.685"):
        assert text.replace(" ", "") in actual_text


def test_options_override_saved_query_and_display_settings(export_file):
    def export_text(*options):
        return extract_text(export_file(load_example("descendant"), "a.svg", *options))

    assert "head-to-head:open" in export_text() and "openpath" in export_text()
    assert "tail-to-tail:blocks" in export_text("-x", "a", "-y", "b", "--given", "f")
    assert "openpath" not in export_text("--no-legend") and "head-to-head" in export_text(
        "--no-legend"
    )
    assert export_text("--no-highlights") == "Bayesiannetworkabcefobserved"
    assert "true" in export_text("--bars") and "true" not in export_text()


def test_svg_and_pdf_are_vector_and_png_has_palette_colors(export_file):
    net = load_example("polynomial-regression")
    assert b"<image" not in export_file(net, "a.svg").read_bytes()
    assert b"/Image\n" not in export_file(net, "a.pdf").read_bytes()
    image = QImage(str(export_file(load_example("descendant"), "a.png")))
    colors = {
        image.pixelColor(x, y).name()
        for x in range(0, image.width(), 3)
        for y in range(0, image.height(), 3)
    }
    assert {"#ffffff", "#c85500", "#c5cfde", "#0072b2"} <= colors
    assert {image.pixelColor(x, 0).name() for x in range(image.width())} == {"#ffffff"}
