"""Typesetting limits, cost and logging."""

import subprocess
import sys

import pytest
import ziamath
from ziamath.nodes import Mnode

from bngui.formats.latex.math_sanitizer import sanitize_math
from bngui.graphics.painters.node_label import lay_out_label
from bngui.graphics.typesetting import latex_paths, typesetter
from bngui.graphics.typesetting.latex_paths import SYMBOL_FONT_SIZE, build_formula_path
from bngui.graphics.typesetting.paragraphs import lay_out_paragraph
from bngui.text.node_labels import MAX_FORMULA_LENGTH, MAX_LATEX_DEPTH

NESTED_CONSTRUCTS = [
    (r"\frac{1}{", "}"),
    (r"\frac", " y"),
    (r"\sqrt{", "}"),
    (r"\sqrt", ""),
    ("x^{", "}"),
    ("x_{", "}"),
    (r"\hat{", "}"),
    ("{", "}"),
]
CANVAS_ONLY_CONSTRUCTS = [(r"\left(", r"\right)"), (r"{a\\(", "}"), (r"\underset{a}{", "}")]


def build_nested_formula(opening, closing, depth):
    return f"${opening * depth} x{closing * depth}$"


@pytest.fixture
def layout_calls(monkeypatch):
    """The MathML elements that ziamath lays out, starting from empty caches."""
    elements, initialize = [], Mnode.__init__

    def record_element(node, element, *arguments, **options):
        elements.append(element)
        initialize(node, element, *arguments, **options)

    monkeypatch.setattr(Mnode, "__init__", record_element)
    build_formula_path.cache_clear()
    latex_paths._typeset_formula.cache_clear()
    return elements


@pytest.mark.parametrize(("opening", "closing"), NESTED_CONSTRUCTS + CANVAS_ONLY_CONSTRUCTS)
def test_depth_limit_bounds_layout_cost(layout_calls, opening, closing):
    assert build_formula_path(build_nested_formula(opening, closing, MAX_LATEX_DEPTH + 1)) is None
    assert not layout_calls
    assert build_formula_path(build_nested_formula(opening, closing, MAX_LATEX_DEPTH))
    assert len(layout_calls) < 5 * MAX_LATEX_DEPTH**2


@pytest.mark.parametrize(("opening", "closing"), NESTED_CONSTRUCTS)
def test_latex_export_has_same_depth_limit(opening, closing):
    assert sanitize_math(build_nested_formula(opening, closing, MAX_LATEX_DEPTH))
    assert sanitize_math(build_nested_formula(opening, closing, MAX_LATEX_DEPTH + 1)) is None


def test_formula_past_depth_limit_is_shown_as_typed(qapp):
    text = build_nested_formula(r"\frac{1}{", "}", 16)
    assert lay_out_label(text).formula is None
    assert lay_out_label(text).lines[0][2].startswith(r"$\frac{1}{\frac{1}{")
    assert "".join(line.text for line in lay_out_paragraph(text, 20, 500).lines) == text


@pytest.mark.parametrize(
    "latex",
    [
        "x" * (MAX_FORMULA_LENGTH + 1),
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}{\a\a}\a",
        r"\overbrace{\hspace{99999999em}}",
        r"\left(\rule{1em}{99999999em}\right)",
        r"\sqrt" * 99,
    ],
)
def test_formula_rejects_unbounded_input(latex):
    assert build_formula_path(latex) is None


def test_numbered_series_shares_layouts(layout_calls):
    assert all(build_formula_path(f"x_{{{index}}}") for index in range(1, 1001))
    assert len(layout_calls) < 200


@pytest.mark.parametrize(
    "latex",
    [
        *(f"x_{{{index}}}" for index in (10, 47, 74, 123, 908, 5061)),
        r"\hat{\mu}_{42}",
        "V^{17}",
        "x^a_{12}",
        r"\sum\limits_{10}",
        r"\left(\frac{a}{\left[\frac{b}{c}\right]}\middle|x\right)",
        r"\begin{pmatrix}a&b\\c&\frac{1}{2}\end{pmatrix}",
        r"\sqrt[3]{\frac{a+1}{b}}\phantom{c}\rule{1em}{2em}",
    ],
)
def test_formula_matches_unpatched_ziamath(monkeypatch, latex):
    monkeypatch.setattr(ziamath.config, "svg2", False)
    expected = typesetter._parse_svg(ziamath.Latex(latex, SYMBOL_FONT_SIZE, inline=True).svgxml())
    expected.translate(1 - expected.boundingRect().left(), 0)

    def list_coordinates(path):
        points = map(path.elementAt, range(path.elementCount()))
        return [coordinate for point in points for coordinate in (point.x, point.y)]

    actual = list_coordinates(build_formula_path(latex).outlines)
    assert actual == pytest.approx(list_coordinates(expected), abs=0.01)


def test_typesetting_leaves_logging_untouched():
    script = r"""
import logging
from bngui.graphics.typesetting.latex_paths import build_formula_path
assert build_formula_path(r"\text{AVA fi} x_1^2 \href{a}{b} \smash{y} \mathstrut")
assert not logging.root.handlers
from ziamath.nodes import mnode
assert mnode.logging is logging
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
