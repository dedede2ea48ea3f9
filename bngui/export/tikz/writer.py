"""Export of a figure as editable TikZ source: named nodes, shared styles, lengths in cm."""

from collections.abc import Sequence

from bngui.export.figure import ExportFigure
from bngui.export.tikz import annotations, graph, overlays
from bngui.export.tikz.context import SCENE_UNITS_PER_CM, TikzContext
from bngui.export.tikz.styles import PREAMBLE, build_definitions


def format_fragment(export_figure: ExportFigure) -> str:
    """Return a `tikzpicture` to paste into a document, with a comment listing its packages."""
    preamble_comment = "".join(f"%   {line}\n" for line in PREAMBLE.splitlines())
    return f"% The preamble needs:\n{preamble_comment}{_format_with_definitions(export_figure)}\n"


def format_document(export_figure: ExportFigure) -> str:
    r"""Return a LaTeX file that compiles to one page of the figure's size, or can be `\input`."""
    return "\n".join(
        [
            r"% Compile this file, or \input it into a document that loads the same packages.",
            r"\expandafter\ifx\csname @nodocument\endcsname\relax\else",
            r"\documentclass{article}",
            PREAMBLE,
            r"\hoffset=-1in \voffset=-1in",
            r"\ifdefined\pdfpagewidth\else",
            r"  \let\pdfpagewidth\pagewidth \let\pdfpageheight\pageheight\fi",
            r"\def\shipfigure{\egroup",
            r"  \pdfpagewidth=\dimexpr\wd0+4pt \pdfpageheight=\dimexpr\ht0+\dp0+4pt",
            r"  \csname tex_shipout:D\endcsname\vbox{\kern2pt\hbox{\kern2pt\box0}}\end{document}}",
            r"\begin{document}\setbox0=\hbox\bgroup",
            r"\fi",
            _format_with_definitions(export_figure) + "%",
            "\\csname shipfigure\\endcsname\n",
        ]
    )


class TikzFigureSet:
    """The figures of one document, whose styles and colors are defined once in `preamble`."""

    def __init__(self) -> None:
        self._used_styles: set[str] = set()
        self._sources: list[str] = []

    def add_figure(
        self,
        export_figure: ExportFigure,
        max_width_cm: float,
        max_height_cm: float,
        max_scale: float,
    ) -> str:
        """Record the styles of `export_figure` and return its source, scaled to fit the limits."""
        context = TikzContext(export_figure)
        body = _format_body(context)
        width_cm, height_cm = (
            side * context.coordinate_scale / SCENE_UNITS_PER_CM
            for side in export_figure.bounds.size
        )
        self._used_styles |= context.used_styles
        self._sources.append(body)
        scale = min(max_scale, max_width_cm / width_cm, max_height_cm / height_cm)
        return f"\\scalebox{{{scale:.3g}}}{{{_format_environment(context, body, [])}}}"

    def register_colors(self, source: str) -> None:
        """Make `preamble` define the colors that the LaTeX text `source` refers to."""
        self._sources.append(source)

    @property
    def preamble(self) -> str:
        color_lines, styles = build_definitions(self._used_styles, "".join(self._sources))
        return "\n".join(
            [PREAMBLE, *color_lines, r"\tikzset{", *(f"  {style}" for style in styles), "}"]
        )


def _format_with_definitions(export_figure: ExportFigure) -> str:
    context = TikzContext(export_figure)
    body = _format_body(context)
    color_lines, styles = build_definitions(context.used_styles, body)
    return "".join(f"{line}%\n" for line in color_lines) + _format_environment(
        context, body, styles
    )


def _format_body(context: TikzContext) -> str:
    commands = [
        *annotations.iter_annotation_commands(context, is_background=True),
        *graph.iter_node_commands(context),
        *annotations.iter_annotation_commands(context, is_background=False),
        *graph.iter_plate_commands(context),
        *graph.iter_edge_commands(context),
        *graph.iter_badge_commands(context),
    ]
    if clip_rect := context.figure.clip_rect:
        clip_command = f"\\clip {context.format_corners(clip_rect)};"
        commands = [r"\begin{scope}", clip_command, *commands, r"\end{scope}"]
    commands += [
        *overlays.iter_callout_commands(context),
        *overlays.iter_heading_commands(context),
        *overlays.iter_legend_commands(context),
    ]
    return "\n".join(f"  {line}" for line in commands)


def _format_environment(context: TikzContext, body: str, styles: Sequence[str]) -> str:
    """Return the `tikzpicture` environment, with the definitions `styles` as its options."""
    options = list(styles)
    if context.node_scale < 1:
        options.append(f"nodes={{scale={context.node_scale:f}}},")
    option_list = "".join(["[\n", *(f"  {line}\n" for line in options), "]"]) if options else ""
    return f"\\begin{{tikzpicture}}{option_list}\n{body}\n\\end{{tikzpicture}}"
