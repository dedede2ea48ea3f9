"""The export formats, shared by the dialogs and the command line."""

from collections.abc import Callable, Mapping
from pathlib import Path

from bngui.errors import FileError
from bngui.export import paint_devices, slides, worksheets
from bngui.export.figure import ExportFigure
from bngui.export.tikz import writer as tikz_writer
from bngui.formatting import format_list

# Each table maps a file suffix to the format's display name and its export function.
FIGURE_FORMATS: dict[str, tuple[str, Callable[[ExportFigure], bytes]]] = {
    ".pdf": ("PDF", paint_devices.render_pdf),
    ".svg": ("SVG", paint_devices.render_svg),
    ".png": ("PNG", paint_devices.render_png),
    ".tex": ("TikZ", lambda picture: tikz_writer.format_document(picture).encode()),
}
LESSON_FORMATS = {
    ".pdf": ("PDF pages", slides.render_lesson_pdf),
    ".tex": ("Beamer frames", slides.render_lesson_beamer),
}
WORKSHEET_FORMATS = {
    ".pdf": ("PDF", worksheets.render_worksheet_pdf),
    ".tex": ("LaTeX source", worksheets.render_worksheet_latex),
}


def get_export_function[T: Callable[..., object]](
    path: Path, formats: Mapping[str, tuple[str, T]]
) -> T:
    """Return the function in `formats` for the suffix of `path`, or raise `FileError`."""
    if (suffix := path.suffix.lower()) not in formats:
        raise FileError(
            f"Cannot write {path.name}: the name must end in "
            f"{format_list(formats, conjunction='or')}."
        )
    return formats[suffix][1]


def get_answer_key_path(path: Path) -> Path:
    """Return the path of the answer key for the worksheet at `path`."""
    return path.with_stem(f"{path.stem}-key")
