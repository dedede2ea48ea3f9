"""Escaping of arbitrary text so that LaTeX prints it as typed, in any font encoding."""

import itertools
import re
import unicodedata

from bngui.formats.latex.math_sanitizer import COMMAND_BY_SYMBOL, sanitize_math
from bngui.text.node_labels import classify_label
from bngui.text.runs import TextRun, iter_text_runs

_ESCAPES = (
    {sign: f"\\{sign}" for sign in "&%#${}_"}
    | {sign: f"${command}$" for sign, command in COMMAND_BY_SYMBOL.items()}
    | {
        subscript: f"\\textsubscript{{{unicodedata.normalize('NFKC', subscript)}}}"
        for subscript in "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ₊"
    }
    | {
        superscript: f"\\textsuperscript{{{digit}}}"
        for digit, superscript in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")
    }
    | {
        "\\": r"\textbackslash{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        '"': r"\texttt{\char34}",
        "`": r"\texttt{\char18}",
        "[": "{[}",  # Unbraced, it could begin an optional argument of the preceding command.
        "]": "{]}",
        "*": "{*}",
        "…": r"\dots{}",
        "−": "$-$",
        "₋": r"\textsubscript{$-$}",
        "⁻": r"\textsuperscript{$-$}",
        "\u0302": r"\llap{\^{}}",
        "\u00a0": "~",
        "\u2009": r"\,",
    }
)
# The characters that pdfLaTeX supports without a font encoding package.
_SUPPORTED_CHARACTER = re.compile(
    r"[ -~¡¿£§¶°–—‘’“”À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-ž]"
)


def escape_latex(text: str) -> str:
    """Return `text` as LaTeX for text mode, with special characters escaped and no ligatures."""
    text = re.sub(r"[^\S\u00a0\u2009]+|[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text))
    parts = []
    for is_supported, group in itertools.groupby(
        text, lambda character: character in _ESCAPES or bool(_SUPPORTED_CHARACTER.match(character))
    ):
        part = "".join(group)
        parts.append(
            "".join(_ESCAPES.get(character, character) for character in part)
            if is_supported
            else _escape_unsupported_characters(part)
        )
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(parts))  # Prevent ligatures.


def format_name_latex(text: str) -> str:
    """Return a node's name or label for text mode, typeset as on the canvas."""
    return _format_run(TextRun(text, classify_label(text)))


def format_name_math(text: str) -> str:
    """Return a node's name or label for math mode."""
    return (
        _format_run_as_math(TextRun(text, classify_label(text)))
        or f"\\text{{{escape_latex(text)}}}"
    )


def format_rich_text_latex(text: str) -> str:
    """Return `text`, which may contain inline math, for text mode. Line breaks are kept."""
    lines = (
        "".join(map(_format_run, iter_text_runs(line)))
        for line in text.splitlines()
        if line.strip()
    )
    return "\\par\n".join(lines)


def _format_run(run: TextRun) -> str:
    return f"${formula}$" if (formula := _format_run_as_math(run)) else escape_latex(run.text)


def _format_run_as_math(run: TextRun) -> str | None:
    """Return `run` as sanitized math, or None if it must be typeset as text."""
    if run.kind == "words" or "$" in run.text.strip("$"):
        return None
    formula = sanitize_math(run.text)
    is_multiletter = run.kind == "symbol" and len(run.text.rstrip("'′*")) > 1
    return f"\\mathit{{{formula}}}" if formula and is_multiletter else formula


def _escape_unsupported_characters(text: str) -> str:
    """Emit `text` for LuaLaTeX and XeLaTeX, and its code points for pdfLaTeX."""
    code_points = " ".join(f"U+{ord(character):04X}" for character in text)
    return f"\\ifdefined\\Uchar {text}\\else{{[{code_points}]}}\\fi{{}}"
