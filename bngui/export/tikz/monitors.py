"""Monitor content as TikZ source. It defines no macro, so it is valid in any Beamer frame."""

from collections.abc import Iterator

from bngui.formats.latex.escaping import escape_latex
from bngui.graphics.painters.monitor import (
    BAR_INSET,
    ROW_HEIGHT,
    TEXT_INSET,
    DensityMonitor,
    NodeMonitor,
)
from bngui.model.state import DocumentState
from bngui.text.posteriors import format_moments, format_probability
from bngui.viewmodel.monitor_values import MonitorValues, has_probability_changed

_SCENE_UNITS_PER_MM = 6.0
_CARD_INNER_SEP = 1.8 * _SCENE_UNITS_PER_MM  # that of the `card` style
_FONT_COMMANDS = r"\sffamily\fontsize{6}{7.59}\selectfont"  # The leading is `ROW_HEIGHT`.
_TICK_WIDTH = 2.4  # pdfTeX strokes a rule narrower than 1 pt, which would make it opaque.
_STRUT_DEPTH = 0.3 * ROW_HEIGHT


def format_monitor_body(
    title: str,
    monitor: NodeMonitor,
    node_id: int,
    document_state: DocumentState,
    monitor_values: MonitorValues,
) -> str:
    """Return the node text of `monitor`: the title, then a row for each state or the moments.

    `title` is the LaTeX source of a symbol or formula title. The text extends into the node's
    `inner sep`, so that the node has the same size as on the canvas.
    """
    if monitor.title.is_math:
        header_height = monitor.header_height - ROW_HEIGHT / 2
        rows = [f"\\raisebox{{0.3mm}}[{_format_length(header_height)}][0pt]{{\\small {title}}}"]
    else:
        rows = [f"\\textbf{{{escape_latex(line)}}}" for _, _, line in monitor.title.lines]
    if isinstance(monitor, DensityMonitor):
        posterior = monitor_values.get_current(node_id)
        text = "–" if posterior is None else format_moments(posterior)
        strut = f"\\rule{{0pt}}{{{_format_length(monitor.row_offsets[-1] - _STRUT_DEPTH)}}}"
        rows.append(strut + escape_latex(text))
    else:
        observed_index = document_state.query.evidence.state_indices.get(node_id)
        rows += _iter_state_rows(monitor, node_id, observed_index, monitor_values)
    width, height = (_format_length(side - 2 * _CARD_INNER_SEP) for side in monitor.node_size)
    lines = [
        f"{_FONT_COMMANDS}\\parbox[c][{height}][c]{{{width}}}{{\\makebox[{width}]{{%",
        r"\begin{tabular}{@{}c@{}}",
        " \\\\\n    ".join(rows),
        r"\end{tabular}}}",
    ]
    return "\n    ".join(lines)


def format_density_path(monitor: NodeMonitor, node_id: int, monitor_values: MonitorValues) -> str:
    """Return the density curve as a path relative to the monitor's center, or "" if it has none."""
    if (
        not isinstance(monitor, DensityMonitor)
        or (posterior := monitor_values.get_current(node_id)) is None
    ):
        return ""
    axis_y = (BAR_INSET + ROW_HEIGHT + 2 - monitor.node_size[1] / 2) / _SCENE_UNITS_PER_MM / 10
    if not posterior[1]:
        return f"(0, {axis_y:.2f}) -- (0, {axis_y + 0.55:.2f})"
    return rf"plot (\x/2.8, {{0.55*exp(-\x*\x/2) {axis_y:+.2f}}})"


def _iter_state_rows(
    monitor: NodeMonitor, node_id: int, observed_index: int | None, monitor_values: MonitorValues
) -> Iterator[str]:
    posterior = monitor_values.get_current(node_id)
    previous_posterior = monitor_values.get_previous(node_id) if observed_index is None else None
    mpe_index = monitor_values.mpe_states.get(node_id)
    bar_width = monitor.node_size[0] - 2 * BAR_INSET
    text_width = _format_length(monitor.node_size[0] - 2 * TEXT_INSET)
    for index, lines in enumerate(monitor.state_lines):
        star = "★" if index == mpe_index != observed_index else ""
        texts = [escape_latex(line) for line in (*lines[:-1], lines[-1] + star)]
        if index in (observed_index, mpe_index):
            texts = [f"\\textbf{{{text}}}" for text in texts]
        backdrop, number = "", "--"
        if posterior is not None:
            number = escape_latex(format_probability(posterior[index]))
            color = "bnAccent" if observed_index is None else "bnMuted"
            backdrop = _format_bar(color, 0, bar_width * posterior[index], len(lines))
            if previous_posterior is not None and has_probability_changed(
                previous_posterior[index], posterior[index]
            ):
                tick_offset = (bar_width - _TICK_WIDTH) * previous_posterior[index]
                backdrop += _format_bar("bnOpen", tick_offset, _TICK_WIDTH, len(lines), 0.5)
        for text in texts[:-1]:
            yield f"\\makebox[{text_width}][l]{{{text}}}"
        yield f"\\makebox[{text_width}]{{{backdrop}{texts[-1]}\\hfill {number}}}"
    if monitor.hidden_state_count:
        yield f"\\makebox[{text_width}][l]{{and {monitor.hidden_state_count:,} more}}"


def _format_bar(
    color: str, offset: float, width: float, line_count: int, opacity: float = 0.3
) -> str:
    """Return a translucent rule that takes no space, for the last of a row's `line_count` lines."""
    if width < 0.3:
        return ""
    depth, height = _format_length(-3.5), _format_length(ROW_HEIGHT * line_count - 2)
    rule = f"\\smash{{\\rule[{depth}]{{{_format_length(width)}}}{{{height}}}}}"
    return (
        f"\\rlap{{\\kern{_format_length(offset + BAR_INSET - TEXT_INSET)}"
        f"\\pgfsetfillopacity{{{opacity}}}\\textcolor{{{color}}}{{{rule}}}\\pgfsetfillopacity{{1}}}}"
    )


def _format_length(scene_units: float) -> str:
    return f"{scene_units / _SCENE_UNITS_PER_MM:.1f}mm"
