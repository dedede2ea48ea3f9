"""Layout and line breaking of rich text, which mixes plain text and mathematics."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QPainter

from bngui.graphics.typesetting.fonts import elide_text, get_serif_font, measure_text_width
from bngui.graphics.typesetting.latex_paths import SYMBOL_FONT_SIZE, FormulaPath, build_formula_path
from bngui.text.runs import TextRun, iter_text_runs

LINE_SPACING = 1.3
_TOKEN_PATTERN = re.compile(r"[ \t]+|\n|[\u3000-\u9fff]|[^ \t\n\u3000-\u9fff]{1,40}")


class TextFragment(NamedTuple):
    """A measured run of text in one font, or one formula."""

    text: str
    font: QFont
    width: float
    formula: FormulaPath | None = None
    baseline_offset: float = 0.0  # positive values lower the text


class TextBox(NamedTuple):
    """Fragments that stay on one line: a word, a whole line, or the factor of `node_id`."""

    fragments: tuple[TextFragment, ...]
    node_id: int | None = None

    @property
    def width(self) -> float:
        return sum(fragment.width for fragment in self.fragments)

    @property
    def text(self) -> str:
        return "".join(fragment.text for fragment in self.fragments)

    def paint_text(self, painter: QPainter, x: float, baseline: float) -> None:
        """Paint the fragments from left to right, starting at (`x`, `baseline`)."""
        for fragment in self.fragments:
            if fragment.formula:
                fragment.formula.paint_outlines(
                    painter, x, baseline, fragment.font.pixelSize() / SYMBOL_FONT_SIZE
                )
            else:
                painter.setFont(fragment.font)
                painter.drawText(QPointF(x, baseline + fragment.baseline_offset), fragment.text)
            x += fragment.width


class Paragraph(NamedTuple):
    """Rich text that has been broken into lines."""

    lines: tuple[TextBox, ...]
    font_size: int

    @property
    def height(self) -> float:
        return len(self.lines) * self.font_size * LINE_SPACING

    def paint_text(self, painter: QPainter, left: float, top: float) -> None:
        """Paint the lines with the paragraph's top left corner at (`left`, `top`)."""
        for index, line in enumerate(self.lines):
            line.paint_text(painter, left, top + self.font_size * (0.95 + index * LINE_SPACING))


def create_fragment(text: str, font_size: int, italic: bool = False) -> TextFragment:
    """Return `text` as a fragment in the serif font, elided to 14 em."""
    font = get_serif_font(font_size, italic)
    text = elide_text(text, font, font_size * 14)
    return TextFragment(
        text, font, measure_text_width(text, font) + (font_size / 20 if italic else 0)
    )


def typeset_run(run: TextRun, font_size: int) -> TextFragment:
    """Return `run` as a fragment. Invalid LaTeX is displayed as its source."""
    if run.kind == "latex" and (typeset_formula := build_formula_path(run.text)):
        return TextFragment(
            run.text,
            get_serif_font(font_size),
            typeset_formula.width * font_size / SYMBOL_FONT_SIZE,
            typeset_formula,
        )
    return create_fragment(run.text, font_size, italic=run.kind == "symbol")


@lru_cache(maxsize=2000)
def lay_out_paragraph(text: str, font_size: int, width: float) -> Paragraph:
    """Break the rich text `text` into lines of at most `width`."""
    return wrap_text_boxes(_iter_word_boxes(text.strip(), font_size), font_size, width)


def fit_paragraph(text: str, font_sizes: Iterable[int], width: float, height: float) -> Paragraph:
    """Lay out `text` at the first of `font_sizes` at which it fits `width` and `height`.

    If none fits, use the last size and truncate the text with an ellipsis.
    """
    for font_size in font_sizes:
        if (candidate := lay_out_paragraph(text, font_size, width)).height <= max(0, height):
            return candidate
    *kept_lines, last_line = candidate.lines[: max(1, int(height / font_size / LINE_SPACING))]
    return Paragraph(
        (*kept_lines, TextBox((*last_line.fragments, create_fragment("…", font_size)))), font_size
    )


def wrap_text_boxes(text_boxes: Iterable[TextBox], font_size: int, width: float) -> Paragraph:
    """Break `text_boxes` into lines greedily. A box with no fragments forces a line break."""
    lines: list[list[TextFragment]] = [[]]
    line_width = 0.0
    for text_box in text_boxes:
        if not text_box.fragments or (line_width and line_width + text_box.width > width):
            lines.append([])
            line_width = 0.0
        for fragment in text_box.fragments:
            line = lines[-1]
            line_width += fragment.width
            # Merged fragments need one `drawText` call, and stay searchable in a PDF.
            if line and _can_merge_fragments(line[-1], fragment):
                line[-1] = fragment._replace(
                    text=line[-1].text + fragment.text, width=line[-1].width + fragment.width
                )
            else:
                line.append(fragment)
    return Paragraph(tuple(TextBox(tuple(line)) for line in lines) if any(lines) else (), font_size)


def _can_merge_fragments(first: TextFragment, second: TextFragment) -> bool:
    are_plain = not (
        first.formula or second.formula or first.baseline_offset or second.baseline_offset
    )
    return are_plain and first.font is second.font and not first.font.italic()


def _iter_word_boxes(text: str, font_size: int) -> Iterator[TextBox]:
    """Yield a box for each word with its trailing space, and an empty box for each newline."""
    font = get_serif_font(font_size)
    fragments: list[TextFragment] = []
    for run in iter_text_runs(text):
        if run.kind == "symbol" or (run.kind == "latex" and build_formula_path(run.text)):
            fragments.append(typeset_run(run, font_size))
            continue
        for token in _TOKEN_PATTERN.findall(run.text):
            display_text = token
            if token.isspace():
                display_text = "" if token == "\n" else " "
            fragments.append(
                TextFragment(display_text, font, measure_text_width(display_text, font))
            )
            if token.isspace() or len(token) == 40 or token >= "\u3000":
                yield TextBox(tuple(fragments))
                if token == "\n":
                    yield TextBox(())
                fragments = []
    if fragments:
        yield TextBox(tuple(fragments))
