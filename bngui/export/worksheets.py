"""Export of worksheets and their answer keys, as A4 PDF pages or LaTeX source."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from bngui.export.figure import ExportFigure
from bngui.export.paint_devices import PdfBuilder
from bngui.export.tikz import writer as tikz_writer
from bngui.formats.latex.escaping import escape_latex, format_rich_text_latex
from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.typesetting.fonts import (
    elide_text,
    get_sans_font,
    get_serif_font,
    measure_text_width,
)
from bngui.graphics.typesetting.paragraphs import fit_paragraph
from bngui.progress import ProgressCallback
from bngui.teaching.questions import Question, QuestionKind
from bngui.teaching.solutions import build_question_highlights, build_worked_solution
from bngui.teaching.worksheet import Worksheet
from bngui.viewmodel.color_scheme import LIGHT_PALETTE
from bngui.viewmodel.highlights import Highlights

_A4_SIZE = (595, 842)  # points
_POINTS_PER_UNIT = 0.5  # Font sizes are integers, so this allows half-point sizes.
_CONTENT_LEFT = 100.0
_CONTENT_RIGHT = 1090.0
_CONTENT_TOP = 200.0
_CONTENT_BOTTOM = 1610.0
_COLUMN_GAP = 50.0
_QUESTIONS_PER_PAGE = 6


class _WorksheetItem(NamedTuple):
    """A numbered question and its solution."""

    number: int
    prompt: str
    blank_label: str  # precedes the blank line for the answer
    question_figure: ExportFigure
    result: str
    reasons: list[str]
    solution_figure: ExportFigure


def render_worksheet_pdf(
    worksheet: Worksheet, report_progress: ProgressCallback
) -> tuple[bytes, bytes]:
    """Return the PDF of the questions and the PDF of the answer key."""
    with (
        PdfBuilder(_A4_SIZE, worksheet.title) as question_pdf,
        PdfBuilder(_A4_SIZE, f"{worksheet.title}: key") as answer_pdf,
    ):
        for variant, items in _iter_pages(worksheet, report_progress):
            with question_pdf.add_page(_POINTS_PER_UNIT) as painter:
                _paint_page_header(
                    painter,
                    worksheet.title,
                    worksheet.format_variant_label(variant),
                    _format_instructions(items),
                    "Name:",
                )
                for index, item in enumerate(items):
                    _paint_question(painter, item, *divmod(index, 2))
            with answer_pdf.add_page(_POINTS_PER_UNIT) as painter:
                _paint_page_header(
                    painter,
                    f"Key: {worksheet.title}",
                    worksheet.format_variant_label(variant),
                    worksheet.parameter_summary,
                    "",
                )
                for index, item in enumerate(items):
                    _paint_answer(painter, item, index)
    return question_pdf.data, answer_pdf.data


def render_worksheet_latex(
    worksheet: Worksheet, report_progress: ProgressCallback
) -> tuple[bytes, bytes]:
    """Return the LaTeX source of the questions and that of the answer key."""
    question_figures = tikz_writer.TikzFigureSet()
    answer_figures = tikz_writer.TikzFigureSet()
    question_lines: list[str] = []
    answer_lines: list[str] = []
    title = escape_latex(worksheet.title)
    for variant, items in _iter_pages(worksheet, report_progress):
        label = escape_latex(worksheet.format_variant_label(variant))
        question_lines.append(
            f"\\heading{{{title}}}{{{label}}}{{{_format_instructions(items)} \\name}}"
        )
        answer_lines.append(
            f"\\heading{{Key: {title}}}{{{label}}}{{{escape_latex(worksheet.parameter_summary)}}}"
        )
        for item in items:
            common_arguments = f"{{{item.number}}}{{{format_rich_text_latex(item.prompt)}}}"
            figure_source = question_figures.add_figure(item.question_figure, 8.0, 4.9, 0.85)
            separator = "\\par" if item.number % 2 == 0 else "\\hfill"
            question_lines.append(
                f"\\question{common_arguments}{{{figure_source}}}{{{item.blank_label}}}{separator}"
            )
            figure_source = answer_figures.add_figure(item.solution_figure, 5.2, 3.5, 0.6)
            reasons = format_rich_text_latex("\n".join(item.reasons))
            answer_lines.append(
                f"\\answer{common_arguments}{{{figure_source}}}{{{format_rich_text_latex(item.result)}}}{{{reasons}}}"
            )
    question_macro = (
        r"\newcommand\name{\hfill Name: \rule{4cm}{0.4pt}}"
        "\n"
        r"\newcommand\question[4]{\begin{minipage}[t][7.9cm]{0.475\linewidth}\raggedright"
        "\n  "
        r"\textbf{#1.} #2\par\vfill\centerline{#3}\vfill #4\enspace\hrulefill\par"
        r"\vspace*{5mm}\end{minipage}}"
    )
    answer_macro = (
        r"\newcommand\answer[5]{\begin{minipage}{5.3cm}\centerline{#3}\end{minipage}\hfill"
        "\n  "
        r"\begin{minipage}{11.3cm}\raggedright\small\textbf{#1.} #2\par\smallskip"
        r"\textbf{#4}\par\footnotesize #5\end{minipage}\par\bigskip}"
    )
    return _build_latex_document(
        question_figures, question_macro, question_lines
    ), _build_latex_document(answer_figures, answer_macro, answer_lines)


def _build_latex_document(
    figures: tikz_writer.TikzFigureSet, macro: str, body_lines: list[str]
) -> bytes:
    preamble_lines = [
        r"\documentclass[a4paper]{article}",
        r"\usepackage[margin=18mm]{geometry}",
        figures.preamble,
        r"\pagestyle{empty}\setlength\parindent{0pt}",
        r"\newcommand\heading[3]{\clearpage{\Large #1\hfill #2}\par\medskip",
        r"  {\footnotesize #3}\par\bigskip}",
        macro,
        r"\begin{document}",
    ]
    return "\n".join([*preamble_lines, *body_lines, "\\end{document}\n"]).encode()


def _iter_pages(
    worksheet: Worksheet, report_progress: ProgressCallback
) -> Iterator[tuple[int, list[_WorksheetItem]]]:
    """Yield the variant number and the items of each page."""
    for variant, questions in worksheet:
        report_progress((variant - 1) / worksheet.variant_count)
        items = [_build_item(number, question) for number, question in enumerate(questions, 1)]
        for start in range(0, len(items), _QUESTIONS_PER_PAGE):
            yield variant, items[start : start + _QUESTIONS_PER_PAGE]


def _build_item(number: int, question: Question) -> _WorksheetItem:
    def build_figure(highlights: Highlights) -> ExportFigure:
        return ExportFigure(
            question.document_state, replace(highlights, callouts=()), shows_legend=False
        )

    solution = build_worked_solution(question)
    return _WorksheetItem(
        number=number,
        prompt=f"{question.prompt} {question.subgraph_notice}".strip(),
        blank_label="Yes or no:" if question.kind is QuestionKind.D_SEPARATION else "Nodes:",
        question_figure=build_figure(build_question_highlights(question)),
        result=solution.summary,
        reasons=solution.reasons,
        solution_figure=build_figure(solution.figure_highlights[0]),
    )


def _format_instructions(items: list[_WorksheetItem]) -> str:
    text = "Shaded nodes are observed."
    if any(item.question_figure.shapes.document_state.query.intervened for item in items):
        text += " A double ring marks an intervention."
    return text


def _paint_page_header(
    painter: QPainter, title: str, variant_label: str, subtitle: str, blank_label: str
) -> None:
    painter.setPen(create_pen(LIGHT_PALETTE.foreground, 0.8))
    painter.setFont(get_serif_font(34))
    painter.drawText(QPointF(_CONTENT_LEFT, 116), elide_text(title, get_serif_font(34), 760))
    painter.drawText(
        QPointF(_CONTENT_RIGHT - measure_text_width(variant_label, get_serif_font(34)), 116),
        variant_label,
    )
    painter.setFont(get_sans_font(15))
    painter.drawText(QPointF(_CONTENT_LEFT, 162), subtitle)
    if blank_label:
        _paint_answer_blank(painter, blank_label, _CONTENT_RIGHT - 330, _CONTENT_RIGHT, 162)


def _paint_answer_blank(painter: QPainter, text: str, left: float, right: float, y: float) -> None:
    painter.setFont(get_serif_font(20))
    painter.drawText(QPointF(left, y), text)
    painter.drawLine(
        QLineF(left + measure_text_width(text, get_serif_font(20)) + 10, y + 2, right, y + 2)
    )


def _paint_question_number(painter: QPainter, number: int, left: float, top: float) -> None:
    painter.setPen(create_pen(LIGHT_PALETTE.foreground, 0.8))
    painter.setFont(get_sans_font(19, bold=True))
    painter.drawText(QPointF(left, top + 20), f"{number}.")


def _paint_question(painter: QPainter, item: _WorksheetItem, row: int, column: int) -> None:
    width, height = (
        (_CONTENT_RIGHT - _CONTENT_LEFT - _COLUMN_GAP) / 2,
        (_CONTENT_BOTTOM - _CONTENT_TOP) / 3,
    )
    left, top = _CONTENT_LEFT + column * (width + _COLUMN_GAP), _CONTENT_TOP + row * height
    _paint_question_number(painter, item.number, left, top)
    prompt = fit_paragraph(item.prompt, (21, 19, 16, 13), width - 36, 112)
    prompt.paint_text(painter, left + 36, top)
    _paint_answer_blank(painter, item.blank_label, left, left + width, top + height - 36)
    area = QRectF(left, top + prompt.height + 8, width, height - prompt.height - 80)
    item.question_figure.paint_in_rect(painter, area, 0.8, zoom=0.65)


def _paint_answer(painter: QPainter, item: _WorksheetItem, row: int) -> None:
    height = (_CONTENT_BOTTOM - _CONTENT_TOP) / _QUESTIONS_PER_PAGE
    left = _CONTENT_LEFT + 340
    top = _CONTENT_TOP + row * height
    painter.setPen(create_pen(LIGHT_PALETTE.faint, 0.8))
    painter.drawLine(QLineF(_CONTENT_LEFT, top - 10, _CONTENT_RIGHT, top - 10))
    item.solution_figure.paint_in_rect(
        painter, QRectF(_CONTENT_LEFT, top, 290, height - 20), 0.6, zoom=0.55
    )
    _paint_question_number(painter, item.number, left - 36, top)
    bottom = top + height - 16
    for text, font_sizes, color, max_height in (
        (item.prompt, (20, 17, 13), LIGHT_PALETTE.foreground, 54),
        (item.result, (20, 17, 13), LIGHT_PALETTE.accent, 54),
        ("\n".join(item.reasons), (18, 16, 14, 12, 10, 8), LIGHT_PALETTE.foreground, None),
    ):
        text_layout = fit_paragraph(
            text, font_sizes, _CONTENT_RIGHT - left, max_height or bottom - top
        )
        painter.setPen(QColor(color))
        text_layout.paint_text(painter, left, top + 1)
        top += text_layout.height + 5
