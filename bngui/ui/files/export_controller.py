"""Writing figures, lessons and worksheets in the background, to files or to the clipboard."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QDir, QMimeData, QStandardPaths, QUrl
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from bngui.errors import Error
from bngui.export import paint_devices
from bngui.export.figure import ExportFigure
from bngui.export.figure_content import ExportOptions, build_figure_content
from bngui.export.registry import (
    FIGURE_FORMATS,
    LESSON_FORMATS,
    WORKSHEET_FORMATS,
    get_answer_key_path,
    get_export_function,
)
from bngui.export.tikz import writer as tikz_writer
from bngui.formats.atomic_write import write_atomically
from bngui.formats.latex import distributions
from bngui.formatting import format_list
from bngui.model.lesson import LessonView
from bngui.progress import ProgressCallback
from bngui.teaching.worksheet import Worksheet
from bngui.ui.files import dialogs
from bngui.ui.files.file_controller import FileController
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker

_MAX_CLIPBOARD_PIXELS = 6_000_000  # the GUI thread blocks while the clipboard copies the image
type FigureFactory = Callable[[ProgressCallback], ExportFigure]


class ExportController:
    """Runs one export at a time on a worker, and remembers the last options."""

    def __init__(
        self, dialog_parent: QWidget, session: Session, files: FileController, worker: Worker
    ) -> None:
        self._dialog_parent, self._session = dialog_parent, session
        self._files, self._worker = files, worker
        self.options = ExportOptions()
        self.figure_suffix = ".pdf"
        self.last_worksheet: Worksheet | None = None  # provides the dialog's defaults
        self._output_path: Path | None = None  # of the last task; None if it writes no file
        self._on_written: Callable[[], object] | None = None

    @property
    def pending_path(self) -> Path | None:
        """The file that is being exported."""
        return self._output_path if self._worker.task_name else None

    def call_when_written(self, callback: Callable[[], object]) -> None:
        """Call `callback` once the pending export has succeeded, or at once if there is none."""
        self._on_written = callback
        if self.pending_path is None:
            callback()

    def create_figure_factory(self) -> FigureFactory:
        """Return a thread-safe function that builds a figure of the current document state."""
        document_state, highlights = (
            self._session.state,
            self._session.highlights.build_export_highlights(),
        )
        view, options = (
            LessonView(instance_index_by_plate=self._session.selection.instance_index_by_plate),
            self.options,
        )
        return lambda report_progress: ExportFigure(
            *build_figure_content(document_state, highlights, view, options, report_progress),
            options.shows_legend,
        )

    def save_figure(self) -> None:
        """Prompt for a path, and write the figure to it."""
        build_figure = self.create_figure_factory()
        if path := self._choose_output_path(
            "Save the Figure", FIGURE_FORMATS, "", self.figure_suffix
        ):
            self._write_in_background(
                [path],
                lambda report_progress: [
                    get_export_function(path, FIGURE_FORMATS)(build_figure(report_progress))
                ],
            )

    def print_figure(self) -> None:
        """Build the figure in the background, then prompt for a printer and print it."""

        def send_to_printer(figure: ExportFigure) -> None:
            from bngui.ui.files import printing

            try:
                if printing.print_figure(self._dialog_parent, figure, self._files.file_stem):
                    self._session.notifier.show_message("Printed the figure.")
            except Error as error:
                self._session.notifier.show_error(str(error))

        if self._check_no_pending_export():
            self._output_path = None
            self._worker.submit_task(
                "Preparing to print", self.create_figure_factory(), send_to_printer
            )

    def save_lesson(self) -> None:
        """Prompt for a path, and write the lesson's slides to it."""
        document_state = self._session.state
        if path := self._choose_output_path("Save the Slides", LESSON_FORMATS, "-slides", ".pdf"):
            self._write_in_background(
                [path],
                lambda report_progress: [
                    get_export_function(path, LESSON_FORMATS)(
                        document_state, ExportOptions(), report_progress
                    )
                ],
            )

    def save_worksheet(self, worksheet: Worksheet) -> None:
        """Prompt for a path, and write `worksheet` and its answer key."""
        self.last_worksheet = worksheet
        path = self._choose_output_path(
            "Save the Worksheets", WORKSHEET_FORMATS, "-worksheet", ".pdf"
        )
        if path and dialogs.confirm_replace_file(self._dialog_parent, get_answer_key_path(path)):
            self._write_in_background(
                [path, get_answer_key_path(path)],
                lambda report_progress: get_export_function(path, WORKSHEET_FORMATS)(
                    worksheet, report_progress
                ),
            )

    def copy_figure(self, suffix: str) -> None:
        """Copy the figure to the clipboard, in the format that `suffix` identifies."""
        build_figure, format_name = self.create_figure_factory(), FIGURE_FORMATS[suffix][0]

        def render_figure(report_progress: ProgressCallback) -> QImage | bytes:
            figure = build_figure(report_progress)
            if suffix == ".png":
                return paint_devices.render_image(figure, max_pixels=_MAX_CLIPBOARD_PIXELS)
            if suffix == ".tex":
                return tikz_writer.format_fragment(figure).encode()
            data = FIGURE_FORMATS[suffix][1](figure)
            if suffix == ".pdf":
                write_atomically(_get_clipboard_pdf_path(), data)
            return data

        def set_clipboard(result: QImage | bytes) -> None:
            mime_data = QMimeData()
            if isinstance(result, QImage):
                mime_data.setImageData(result)
            elif suffix == ".pdf":
                mime_data.setData("application/pdf", QByteArray(result))
                # Programs on macOS and Windows do not read that type, but they paste a file.
                mime_data.setUrls([QUrl.fromLocalFile(_get_clipboard_pdf_path())])
            else:
                mime_data.setText(result.decode())
                if suffix == ".svg":
                    mime_data.setData("image/svg+xml", QByteArray(result))
            QGuiApplication.clipboard().setMimeData(mime_data)
            self._session.notifier.show_message(f"Copied the figure as {format_name}.")

        if self._check_no_pending_export():
            self._output_path = None
            self._worker.submit_task("Copying the figure", render_figure, set_clipboard)

    def copy_cpt_as_latex(self) -> None:
        """Copy the CPT of the selected node as a LaTeX table."""
        if node := self._session.selection.single_node:
            self._copy_latex(
                f"the table of {node.name}",
                lambda: distributions.format_cpt_latex(self._session.network, node),
            )

    def copy_factorization_as_latex(self) -> None:
        """Copy the factorization of the joint distribution as a LaTeX formula."""
        self._copy_latex(
            "the factorisation",
            lambda: distributions.format_factorization_latex(self._session.state),
        )

    def _check_no_pending_export(self) -> bool:
        """Return True, or show an error if a new task would cancel a file export."""
        if is_busy := self.pending_path is not None:
            self._session.notifier.show_error(
                "Another export is running. Wait for it, or cancel it."
            )
        return not is_busy

    def _copy_latex(self, description: str, format_latex: Callable[[], str]) -> None:
        try:
            QGuiApplication.clipboard().setText(format_latex())
        except Error as error:
            self._session.notifier.show_error(str(error))
        else:
            self._session.notifier.show_message(f"Copied {description} as LaTeX.")

    def _choose_output_path(
        self, title: str, outputs: Mapping[str, tuple[str, object]], stem_suffix: str, suffix: str
    ) -> Path | None:
        if not self._check_no_pending_export():
            return None
        files = self._files
        suffixes_by_format = {
            name: (format_suffix,) for format_suffix, (name, _) in outputs.items()
        }
        return dialogs.choose_save_path(
            self._dialog_parent,
            title,
            files.directory / f"{files.file_stem}{stem_suffix}{suffix}",
            suffixes_by_format,
        )

    def _write_in_background(
        self, paths: list[Path], render_contents: Callable[[ProgressCallback], Sequence[bytes]]
    ) -> None:
        def write_files(report_progress: ProgressCallback) -> None:
            contents = render_contents(report_progress)
            report_progress()
            for path, data in zip(paths, contents, strict=True):
                write_atomically(path, data)

        def report_success(_: None) -> None:
            names = [str(paths[0]), *(path.name for path in paths[1:])]
            self._session.notifier.show_message(f"Wrote {format_list(names)}")
            if self._on_written:
                self._on_written()

        self._output_path, self._on_written = paths[0], None
        self._worker.submit_task(f"Writing {paths[0].name}", write_files, report_success)


def _get_clipboard_pdf_path() -> Path:
    """Return the one file, in the user's cache directory, that each copied PDF overwrites."""
    directory = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
    QDir().mkpath(directory)
    return Path(directory, "figure.pdf")
