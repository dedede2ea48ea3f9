"""The `export` and `worksheet` subcommands, which require Qt but no display."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import bngui
from bngui.api.name_resolution import resolve_roles
from bngui.cli.query_commands import CommandOutput
from bngui.formats.atomic_write import write_atomically
from bngui.graph.d_separation import compute_d_separation
from bngui.model.lesson import LessonView
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback, ignore_progress


def run_export(options: argparse.Namespace) -> CommandOutput:
    """Write the network's figure, or its lesson, to `options.out`."""
    _start_qt()
    from bngui.export.figure import ExportFigure
    from bngui.export.figure_content import (
        ExportOptions,
        build_figure_content,
        build_view_highlights,
    )
    from bngui.export.registry import FIGURE_FORMATS, LESSON_FORMATS, get_export_function

    output_path = Path(options.out)
    document_state: DocumentState = options.reading.document_state
    export_options = ExportOptions(options.highlights, options.bars, options.legend)
    if options.x or options.y or options.given:
        if options.lesson:
            raise bngui.Error(
                "A lesson's steps have their own queries: leave out -x, -y and --given."
            )
        roles = resolve_roles(
            document_state.network.ground_network, options.x, options.y, options.given
        )
        x, y, given = (tuple(sorted(node_ids)) for node_ids in roles)
        # The saved focus could hide the paths of another query.
        diagram = replace(document_state.diagram, focused_ids=None)
        document_state = replace(document_state, diagram=diagram, query=Query(x, y, given))
    if options.lesson:
        with _show_terminal_progress() as report_progress:
            content = get_export_function(output_path, LESSON_FORMATS)(
                document_state, export_options, report_progress
            )
    else:
        render_figure = get_export_function(output_path, FIGURE_FORMATS)
        highlights = build_view_highlights(
            document_state,
            compute_d_separation(document_state.network.ground_network.dag, document_state.query),
            LessonView(),
        )
        content = render_figure(
            ExportFigure(
                *build_figure_content(
                    document_state, highlights, LessonView(), export_options, ignore_progress
                ),
                export_options.shows_legend,
            )
        )
    write_atomically(output_path, content)
    return {"files": [str(output_path)]}, [f"Wrote {output_path}."]


def run_worksheet(options: argparse.Namespace) -> CommandOutput:
    """Write a worksheet to `options.out`, and its answer key to the same directory."""
    _start_qt()
    from bngui.export.registry import WORKSHEET_FORMATS, get_answer_key_path, get_export_function
    from bngui.teaching.worksheet import Worksheet

    settings = {
        "variant_count": options.variants,
        "question_count": options.questions,
        "level": options.level,
        "title": options.title,
    }
    overrides = {name: value for name, value in settings.items() if value is not None}
    worksheet_spec = Worksheet(
        options.seed, source_state=options.reading and options.reading.document_state, **overrides
    )
    output_path = Path(options.out)
    with _show_terminal_progress() as report_progress:
        worksheet_content, answer_key_content = get_export_function(output_path, WORKSHEET_FORMATS)(
            worksheet_spec, report_progress
        )
    write_atomically(output_path, worksheet_content)
    write_atomically(get_answer_key_path(output_path), answer_key_content)
    return {"files": [str(output_path), str(get_answer_key_path(output_path))]}, [
        f"Wrote {output_path} and {get_answer_key_path(output_path)}."
    ]


def _start_qt() -> None:
    # Other platforms always have a display, and their native plugin provides the fonts.
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from bngui.desktop.library_check import check_qt_requirements

    check_qt_requirements()
    from PySide6.QtGui import QGuiApplication

    if not QGuiApplication.instance():
        QGuiApplication(["bngui"])


@contextmanager
def _show_terminal_progress() -> Iterator[ProgressCallback]:
    """Yield a progress callback that prints a percentage if stderr is a terminal."""

    def print_progress(progress_fraction: float | None = None, /) -> None:
        if progress_fraction is not None:
            print(f"\r{progress_fraction:4.0%}", end="", file=sys.stderr, flush=True)

    is_terminal = sys.stderr.isatty()
    try:
        yield print_progress if is_terminal else ignore_progress
    finally:
        if is_terminal:
            print("\r    \r", end="", file=sys.stderr)
