"""The TikZ commands for the callouts, the heading and the legend of a figure."""

from collections.abc import Iterator

from bngui.export.figure import OVERLAY_SCALE
from bngui.export.tikz.context import SCENE_UNITS_PER_CM, TikzContext
from bngui.export.tikz.styles import NO_ENTRY_BAR, get_style_name
from bngui.formats.latex.escaping import escape_latex
from bngui.graphics.overlays.legend import LEGEND_LINE_HEIGHT, lay_out_marks
from bngui.graphics.overlays.legend_marks import DiagramMark, LegendMark
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight

# The styles and the text of each legend sample that is not a line or a styled circle.
_LEGEND_SAMPLES: dict[LegendMark, tuple[tuple[str, ...], str]] = {
    NodeHighlight.X: (("badge",), "X"),
    NodeHighlight.Y: (("badge",), "Y"),
    NodeHighlight.BLOCKS: (("badge", "fill=bnInk"), NO_ENTRY_BAR),
    NodeHighlight.INCOMPLETE_CPD: (("badge", "fill=bnError"), "!"),
    DiagramMark.PREVIOUS_VALUE: (("caption", "text=bnOpen"), r"\rule{0.3mm}{2.7mm}"),
    DiagramMark.MPE_STAR: (("caption", "text=bnInk"), escape_latex("★")),
    DiagramMark.FIXED_PARAMETER: (("parameter",), ""),
    DiagramMark.PLATE: (("plate", "rounded corners=2pt", "inner sep=1.5mm"), ""),
    DiagramMark.GROUP: (("group", "rounded corners=2pt", "inner sep=1.7mm"), ""),
    DiagramMark.COLLAPSED_GROUP: (
        ("collapsed group", "rounded corners=1pt", "inner sep=1.4mm"),
        "",
    ),
}


def iter_callout_commands(context: TikzContext) -> Iterator[str]:
    """Yield each callout and its leader line."""
    for callout_number, (callout, rect, _) in enumerate(context.figure.callout_layouts, 1):
        style, color = ("blocking note", "bnInk") if callout.is_blocking else ("note", "bnOpen")
        label = f"\\textcolor{{{color}}}{{\\bfseries {escape_latex(callout.title)}}}"
        if callout.text:
            label += f"\\\\ {escape_latex(callout.text)}"
        placement = (
            f"(note {callout_number}) at {context.format_point(rect.center * OVERLAY_SCALE)}"
        )
        yield context.format_node([style], placement, label)
        yield (
            f"\\draw[{color}] (note {callout_number}) -- ({context.tikz_names[callout.node_id]});"
        )


def iter_heading_commands(context: TikzContext) -> Iterator[str]:
    """Yield the heading, if the figure has one."""
    export_figure = context.figure
    rect = export_figure.bounds
    if export_figure.heading_lines:
        width_options = f"text width={min(rect.size[0] / SCENE_UNITS_PER_CM, 30):.1f}cm, align=left"
        styles = ["caption", "above right", width_options]
        if context.shapes.highlights.warning:
            styles.append("text=bnError")
        placement = (
            f"at {context.format_point(complex(rect.left + 12, export_figure.content_rect.top))}"
        )
        yield context.format_node(
            styles, placement, "\\\\ ".join(map(escape_latex, export_figure.heading_lines))
        )


def iter_legend_commands(context: TikzContext) -> Iterator[str]:
    """Yield a sample and a description for each entry of the legend."""
    export_figure = context.figure
    # A TikZ monitor draws only the current density.
    marks = [
        entry.mark
        for entry in export_figure.legend_entries
        if entry.mark is not DiagramMark.PREVIOUS_DENSITY
    ]
    entries = lay_out_marks(marks, export_figure.legend_width)
    for mark, text, left, _, line_index in entries:
        x_offset = left - max(entry.right for entry in entries) / 2 - 9
        position = complex(export_figure.bounds.center.real, export_figure.content_rect.bottom)
        position += complex(x_offset, 17 + LEGEND_LINE_HEIGHT * line_index) * OVERLAY_SCALE
        if isinstance(mark, ArcHighlight):
            options = context.use_styles(get_style_name(mark), "-")
            sample = (
                f"\\draw{options} {context.format_point(position)} -- "
                f"{context.format_point(position + 34)}"
            )
        else:
            styles, symbol = (
                (("sample", get_style_name(mark)), "")
                if isinstance(mark, NodeHighlight) and mark not in _LEGEND_SAMPLES
                else _LEGEND_SAMPLES[mark]
            )
            node = f"node{context.use_styles(*styles)} {{{symbol}}}"
            sample = (
                f"\\path {context.format_point(position + 12)} {node} "
                f"{context.format_point(position + 22)}"
            )
        yield (
            f"{sample} node{context.use_styles('caption', 'right=1.5mm')} {{{escape_latex(text)}}};"
        )
