"""TikZ figures: their source, and compilation with pdflatex."""

import pytest

from bngui.export.tikz.styles import PREAMBLE
from tests.support.exports import extract_text, requires_latex
from tests.support.networks import build_template_network, load_example


def test_tikz_has_named_nodes_shared_styles_and_plates(export_file):
    text = export_file(
        load_example("gaussian-mean"), "a.tex", "--no-bars", "--no-highlights"
    ).read_text()
    assert r"\node[symbol] (mu) at (0, 3.33) {$\mu$};" in text
    assert r"\node[symbol, observed node] (x_n) at (0, 0) {$x_n$};" in text
    assert r"\draw[arc] (mu) -- (x_n);" in text
    assert r"\node[plate, fit={(x_n)" in text
    assert "#" not in text  # "#" is an error inside a Beamer frame.


@requires_latex
@pytest.mark.parametrize(
    "example_name", ["descendant", "polynomial-regression", "sprinkler", "naive-bayes"]
)
def test_tikz_compiles_to_one_page(export_file, example_name):
    assert extract_text(export_file(load_example(example_name), "a.tex", "--bars")).count("\f") == 1


@requires_latex
def test_tikz_compiles_with_nested_plates_curves_and_large_coordinates(export_file):
    net = build_template_network("a -> b -> c; a -> c", plates=[("b c", 3), ("c", 2)])
    net = net.with_positions({0: 0, 1: 200, 2: 400}).with_control_points(
        {(0, 2): (0.3 + 0.4j, 0.7 + 0.4j), (0, 1): (0.5 - 0.3j,)}
    )
    assert extract_text(export_file(net, "a.tex")).count("=1") == 2
    assert extract_text(export_file(net.with_positions({0: -9e6}), "a.tex")).count("\f") == 1


@requires_latex
def test_tikz_file_compiles_inside_beamer_frame(export_file, output_directory):
    export_file(load_example("fuel-gauge"), "figure.tex")
    frame = r"\begin{frame}\scalebox{0.5}{\input{figure}} after\end{frame}"
    text = rf"\documentclass{{beamer}}{PREAMBLE}\begin{{document}}{frame * 2}\end{{document}}"
    (beamer_path := output_directory / "talk.tex").write_text(text)
    actual_text = extract_text(beamer_path)
    assert actual_text.count("0.685") == actual_text.count("after") == 2
