"""Export of a lesson as PDF pages or Beamer frames. A step with a vote produces two slides."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF

from bngui.edits.lessons import to_document_state
from bngui.errors import QueryError
from bngui.export.figure import ExportFigure
from bngui.export.figure_content import (
    ExportOptions,
    build_figure_content,
    build_view_highlights,
    get_blanket_node_id,
)
from bngui.export.paint_devices import PdfBuilder
from bngui.export.tikz import writer as tikz_writer
from bngui.export.tikz.styles import get_color_name
from bngui.formats.latex.escaping import escape_latex, format_rich_text_latex
from bngui.graph.d_separation import compute_d_separation
from bngui.graphics.overlays.slide_text import (
    HEADLINE_HEIGHT,
    MARGIN,
    lay_out_slide_text,
    paint_headline,
)
from bngui.layout.geometry import Rect
from bngui.model.lesson import LessonStep
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback
from bngui.teaching.answer_reveal import RevealStep, build_vote_highlights
from bngui.teaching.narration import (
    NarrationLine,
    build_narration,
    format_factorization,
    should_show_factorization,
)
from bngui.viewmodel.color_scheme import LIGHT_PALETTE

_SLIDE_WIDTH, _SLIDE_HEIGHT = 1024.0, 768.0
_FRAME_SIZE_CM = (11.6, 7.7)  # the area below a Beamer frame's title


class _Slide(NamedTuple):
    """The content of one slide. `step_number` starts at 1."""

    step_number: int
    title: str
    figure: ExportFigure | None
    line: NarrationLine
    caption: str


def render_lesson_pdf(
    document_state: DocumentState, options: ExportOptions, report_progress: ProgressCallback
) -> bytes:
    """Return the lesson of `document_state` as a PDF with one page for each slide."""
    with PdfBuilder((720, 540), document_state.network.title) as builder:
        for slide in _iter_slides(document_state, options, report_progress):
            text_layout = lay_out_slide_text(slide.line, slide.caption, _SLIDE_WIDTH)
            text_top = _SLIDE_HEIGHT - text_layout.height
            with builder.add_page(720 / _SLIDE_WIDTH) as painter:
                paint_headline(
                    painter, slide.title, str(slide.step_number), _SLIDE_WIDTH, LIGHT_PALETTE
                )
                area = QRectF(
                    MARGIN,
                    HEADLINE_HEIGHT + 8,
                    _SLIDE_WIDTH - 2 * MARGIN,
                    text_top - HEADLINE_HEIGHT - 20,
                )
                if slide.figure:
                    slide.figure.paint_in_rect(painter, area, 1.7)
                painter.translate(0, text_top)
                text_layout.paint_text(painter, LIGHT_PALETTE)
    return builder.data


def render_lesson_beamer(
    document_state: DocumentState, options: ExportOptions, report_progress: ProgressCallback
) -> bytes:
    """Return the lesson of `document_state` as a Beamer document with TikZ figures."""
    figure_set = tikz_writer.TikzFigureSet()
    frames = []
    for slide in _iter_slides(document_state, options, report_progress):
        lead, sentence, lead_color = slide.line
        lead_source = (
            f"\\textcolor{{{get_color_name(lead_color)}}}{{\\bfseries {escape_latex(lead)}}}"
        )
        narration_source = f"{lead_source}\\enspace {format_rich_text_latex(sentence)}"
        paragraphs = [narration_source] if lead else []
        if slide.caption:
            paragraphs.append(format_rich_text_latex(slide.caption))
        size_command, line_height_cm, characters_per_line = (
            ("small", 0.43, 68) if len(slide.caption) < 450 else ("tiny", 0.25, 115)
        )
        line_count = sum(
            1 + len(text_line) // characters_per_line
            for text_line in f"{lead}  {sentence}\n{slide.caption}".splitlines()
        )
        figure_height_cm = max(2.0, _FRAME_SIZE_CM[1] - line_height_cm * line_count - 0.7)
        figure_source = (
            figure_set.add_figure(slide.figure, _FRAME_SIZE_CM[0], figure_height_cm, 1.5)
            if slide.figure
            else ""
        )
        figure_set.register_colors(narration_source)
        frames += [
            f"\\begin{{frame}}{{{format_rich_text_latex(' '.join(slide.title.split()))}}}",
            f"\\centerline{{{figure_source}}}",
            f"\\medskip\\{size_command}",
            "\\par\\smallskip\n".join(paragraphs),
            "\\end{frame}\n",
        ]
    preamble_lines = [
        r"\documentclass{beamer}",
        r"\usefonttheme[onlymath]{serif}",
        r"\setbeamertemplate{navigation symbols}{}",
        r"\setbeamersize{text margin left=6mm, text margin right=6mm}",
        figure_set.preamble,
        "\\begin{document}\n",
    ]
    return "\n".join([*preamble_lines, *frames, "\\end{document}\n"]).encode()


def _iter_slides(
    document_state: DocumentState, options: ExportOptions, report_progress: ProgressCallback
) -> Iterator[_Slide]:
    if not document_state.lesson:
        raise QueryError("There is no lesson to export: this file has no steps.")
    for index, step in enumerate(document_state.lesson):
        report_progress(index / len(document_state.lesson))
        for reveal in (RevealStep(), None) if step.has_vote else (None,):
            export_figure, line = _build_slide_content(step, reveal, options, report_progress)
            caption = step.get_visible_caption(bool(reveal))
            if should_show_factorization(step_state := to_document_state(step), line):
                caption = f"{format_factorization(step_state)}\n{caption}"
            yield _Slide(index + 1, step.title, export_figure, line, caption)


def _build_slide_content(
    step: LessonStep,
    reveal: RevealStep | None,
    options: ExportOptions,
    report_progress: ProgressCallback,
) -> tuple[ExportFigure | None, NarrationLine]:
    document_state = to_document_state(step)
    view = step.view
    if not document_state.network.nodes:
        return None, NarrationLine()
    separation_result = compute_d_separation(
        document_state.network.ground_network.dag, document_state.query
    ).with_paths_through(view.path_index)
    highlights = (
        build_vote_highlights(document_state.network, separation_result, reveal)
        if reveal
        else build_view_highlights(document_state, separation_result, view)
    )
    area = (
        Rect(*view.visible_rect) if view.visible_rect and options.shows_monitors is None else None
    )
    export_figure = ExportFigure(
        *build_figure_content(document_state, highlights, view, options, report_progress),
        options.shows_legend,
        area,
    )
    return export_figure, build_narration(
        document_state.network.ground_network,
        separation_result,
        reveal,
        get_blanket_node_id(document_state, view),
    )
