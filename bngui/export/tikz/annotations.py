"""The TikZ commands for groups, text boxes, arc labels and the tables beside nodes."""

from collections.abc import Iterable, Iterator

from bngui.export.tikz.context import SCENE_UNITS_PER_CM, TikzContext, format_group_name
from bngui.export.tikz.styles import NO_ENTRY_BAR, format_fill_option, get_color_name
from bngui.formats.latex.escaping import escape_latex, format_name_latex, format_rich_text_latex
from bngui.graphics.painters.cpt_table import CptShape
from bngui.graphics.painters.groups import STACK_OFFSET, CollapsedGroupShape, GroupFrameShape
from bngui.graphics.painters.text_shapes import ArcLabelShape, TextBoxShape
from bngui.graphics.typesetting.paragraphs import Paragraph
from bngui.viewmodel.cpt_table import CptTable, TableRow

_THICK_RULE = r"\noalign{\hrule height 0.9pt \kern1pt}"


def iter_annotation_commands(context: TikzContext, is_background: bool) -> Iterator[str]:
    """Yield the annotations that are behind the nodes if `is_background`, or else the others."""
    for key, shape in context.shapes.annotations.items():
        if shape.is_background != is_background or not context.is_rect_included(shape.bounds):
            continue
        at_center = f"at {context.format_point(shape.bounds.center)}"
        match shape:
            case GroupFrameShape():
                yield from _iter_frame_commands(context, shape)
            case CollapsedGroupShape() if isinstance(key.id, int):
                yield from _iter_collapsed_group_commands(context, key.id, shape)
            case TextBoxShape():
                text_box = shape.text_box
                styles = [
                    "text box",
                    format_fill_option(text_box.color),
                    "" if text_box.font_scale == 1 else f"scale={text_box.font_scale:.2f}",
                    r"node font=\bfseries" if text_box.is_bold else "",
                ]
                yield context.format_node(
                    styles,
                    f"at {context.format_point(text_box.position)}",
                    _format_paragraph(shape.paragraph),
                )
            case ArcLabelShape():
                text = _format_paragraph(shape.paragraph)
                yield context.format_node(["arc label"], at_center, text)
            case CptShape():
                yield context.format_node(["table"], at_center, _format_table(shape.layout.table))


def _iter_frame_commands(context: TikzContext, shape: GroupFrameShape) -> Iterator[str]:
    options = context.use_styles("group", format_fill_option(shape.color))
    corners = context.format_corners(shape.bounds)
    if shape.holes:
        yield r"\begin{scope}[even odd rule]"
        for hole in shape.holes:  # One clip for each, because holes can overlap.
            yield f"  \\clip {corners} [rounded corners=7pt] {context.format_corners(hole)};"
        yield f"  \\path{options} {corners};"
        yield r"\end{scope}"
    else:
        yield f"\\path{options} {corners};"
    corner = complex(shape.name_rect.left, shape.name_rect.top + 4)
    yield context.format_node(
        ["group name", "below right"],
        f"at {context.format_point(corner)}",
        _join_lines(map(escape_latex, shape.name_lines)),
    )


def _iter_collapsed_group_commands(
    context: TikzContext, group_id: int, shape: CollapsedGroupShape
) -> Iterator[str]:
    """Yield the rear outline, then the named node, whose `outer sep` clears the rear outline."""
    width, height = ((side - STACK_OFFSET) / SCENE_UNITS_PER_CM for side in shape.bounds.size)
    styles = [
        "collapsed group",
        f"minimum width={width:.2f}cm, minimum height={height:.2f}cm",
        format_fill_option(shape.color),
    ]
    rear_center, front_center = (
        context.format_point(shape.bounds.center + sign * STACK_OFFSET * (0.5 - 0.5j))
        for sign in (1, -1)
    )
    lines = [*(f"\\textbf{{{escape_latex(line)}}}" for line in shape.name_lines), shape.count_text]
    if shape.blocker_text:
        lines[-1] = escape_latex(shape.blocker_text)
    if shape.marks:
        marks = (
            f"\\colorbox{{{get_color_name(mark.fill_color)}}}"
            f"{{\\color{{{get_color_name(mark.text_color)}}}\\vphantom{{Xp}}{mark.text}}}"
            for mark in shape.marks
        )
        lines.append(f"\\tiny\\bfseries\\fboxsep=1pt {' '.join(marks)}")
    yield context.format_node(styles, f"at {rear_center}", "")
    yield context.format_node(
        [*styles, f"outer sep={STACK_OFFSET / SCENE_UNITS_PER_CM:.2f}cm"],
        f"({format_group_name(group_id)}) at {front_center}",
        _join_lines(lines),
    )
    if shape.blocker_text:
        corner = complex(shape.bounds.left + 2, shape.bounds.top + STACK_OFFSET + 2)
        yield context.format_node(
            ["badge", "fill=bnInk"], f"at {context.format_point(corner)}", NO_ENTRY_BAR
        )


def _format_paragraph(paragraph: Paragraph) -> str:
    """Return the text of `paragraph` with the line breaks that it has on the canvas."""
    lines = (
        "".join(
            (format_name_latex if fragment.formula else escape_latex)(fragment.text)
            for fragment in line.fragments
        )
        for line in paragraph.lines
    )
    return _join_lines(line.strip() or r"\strut" for line in lines)


def _format_table(table: CptTable) -> str:
    condition_count, value_count = len(table.header.conditions), len(table.header.values)
    lines = [_THICK_RULE]
    if table.title:
        title = f"\\multicolumn{{{value_count}}}{{c}}{{{format_rich_text_latex(table.title)}}}"
        lines.append(f"{'& ' * condition_count}{title} \\\\")
    lines += [_format_row(table.header), r"\hline", *map(_format_row, table.rows), _THICK_RULE]
    lines += (
        f"\\multicolumn{{{condition_count + value_count}}}{{l}}"
        f"{{\\textcolor{{bnMuted}}{{\\small {escape_latex(note)}}}}} \\\\"
        for note in table.notes
    )
    begin = f"\\tabcolsep=4pt\\begin{{tabular}}{{{'c' * (condition_count + value_count)}}}"
    return "\n    ".join([begin, *lines, r"\end{tabular}"])


def _format_row(row: TableRow) -> str:
    values = map(format_rich_text_latex, row.values)
    cells = [
        *map(format_rich_text_latex, row.conditions),
        *(f"\\textcolor{{bnError}}{{{text}}}" if row.is_unfinished else text for text in values),
    ]
    return f"{' & '.join(cells)} \\\\"


def _join_lines(lines: Iterable[str]) -> str:
    return "\\\\ ".join(lines)
