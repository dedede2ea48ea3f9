"""User text in exported LaTeX: it compiles, and its commands are not executed."""

import random
from dataclasses import replace

from bngui.formats.latex import distributions
from bngui.formats.latex.escaping import escape_latex, format_name_latex, format_rich_text_latex
from bngui.formats.latex.math_sanitizer import sanitize_math
from bngui.model.lesson import LessonStep, LessonView
from tests.support.exports import SPECIAL_CHARACTER_NAME, extract_text, rename_nodes, requires_latex
from tests.support.networks import generate_sparse_dag, get_node, load_example

LATEX_INJECTIONS = [
    r"\input{secret}",
    r"$\input{secret}$",
    r"$x$\input{secret}$y$",
    r"$\text{\input{secret}}$",
    r"$^^5cinput{secret}$",
    r"$\csname input\endcsname{secret}$",
    r"$\immediate\write18{touch x}$",
    r"$\def\a{\a}\a$",
    r"$x}\input{secret}{$",
    r"$x_1_2$",
    r"$\frac{1}$",
    r"$a % b$",
    r"\end{tikzpicture}",
    "]; # ~ ^^M {",
]


@requires_latex
def test_latex_commands_in_user_text_are_not_executed(export_file, output_directory):
    net = rename_nodes(
        generate_sparse_dag(random.Random(0), len(LATEX_INJECTIONS)), *LATEX_INJECTIONS
    )
    actual_text = extract_text(
        export_file(net, "a.tex", "-x", LATEX_INJECTIONS[0], "-y", LATEX_INJECTIONS[-1], "--bars")
    )
    assert "LEAKED" not in actual_text and r"\input{secret}" in actual_text
    positioned = net.with_positions({node_id: node_id * 100j for node_id in net.network.nodes})
    steps = [
        LessonStep(
            positioned.network, positioned.diagram, net.query, LessonView(), text, f"{text}\n{text}"
        )
        for text in LATEX_INJECTIONS[:4]
    ]
    actual_text = extract_text(export_file(replace(net, lesson=tuple(steps)), "b.tex", "--lesson"))
    assert "LEAKED" not in actual_text and actual_text.count("\f") == 4
    assert not (output_directory / "x").exists()


@requires_latex
def test_escaped_random_text_compiles(output_directory):
    rng = random.Random(0)
    fragments = [
        *r"{}$^_&%#~\ '[]*|<>-,1a",
        r"\hat",
        r"\frac",
        r"\alpha",
        r"\not",
        r"\sqrt",
        "\\\\",
        "é",
        "μ",
        "中",
        "\n",
        r"\text{a}",
    ]
    texts = ["".join(rng.choices(fragments, k=rng.randint(1, 6))) for _ in range(1500)]
    lines = [
        f"{format_text(variant)}\\par"
        for text in texts
        for variant in (text, f"${text}$")
        for format_text in (escape_latex, format_name_latex, format_rich_text_latex)
    ]
    assert sum(sanitize_math(text) is not None for text in texts) > 100
    assert extract_text(write_latex_document(output_directory, "\n".join(lines)))


def write_latex_document(output_directory, body):
    preamble = (
        r"\documentclass{article}\usepackage{amsmath,amssymb,booktabs}\hfuzz=999pt\begin{document}"
    )
    (path := output_directory / "a.tex").write_text(
        f"{preamble}\n{body}\n\\end{{document}}", encoding="utf-8"
    )
    return path


@requires_latex
def test_cpts_and_factorizations_compile(output_directory):
    net = rename_nodes(load_example("burglary"), SPECIAL_CHARACTER_NAME, r"\theta_1")
    table = distributions.format_cpt_latex(net.network, get_node(net, "Alarm"))
    assert "true & false & 0.94 & 0.06" in table
    equations = [
        *map(distributions.format_factorization_latex, (net, load_example("polynomial-regression")))
    ]
    assert r"\prod_{n} p(t_n \mid w_0, w_1, w_2, x_n)" in equations[1]
    assert "50%<b>" in extract_text(
        write_latex_document(output_directory, "\n\n".join([table, *equations]))
    )
