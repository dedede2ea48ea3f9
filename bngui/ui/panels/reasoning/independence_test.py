"""The section that checks the queried independence numerically against the distribution."""

from functools import partial
from itertools import islice

from bngui.analysis.independence_test import IndependenceCase
from bngui.analysis.partial_correlation import PartialCorrelation
from bngui.errors import Error
from bngui.graphics.typesetting.fonts import elide_text, get_sans_font
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.widgets.blocks import (
    SMALL_STYLE,
    STRONG_STYLE,
    Block,
    Row,
    Span,
    SpanStyle,
    build_row,
)

_COLUMN_OFFSETS = (156.0, 232.0)
_MAX_LISTED_CASES = 1024
_NUMBER_STYLE = SpanStyle(font_size=12)
_SMALL_LINK = SpanStyle("accent", 12)


def build_independence_test_blocks(chips: NodeChipFactory) -> list[Block]:
    """Return the result of the numeric independence check, or nothing without X and Y."""
    session = chips.session
    separation = session.query.result
    query = separation.query
    check = session.inference.independence_result
    get_caption = session.captions.get_caption
    if separation.is_separated is None:
        return []
    if check is None or isinstance(check, Error):
        text = f"No test on numbers. {check}" if check else "Testing the numbers…"
        return [build_row(Span(text, SMALL_STYLE))]
    if not check.is_independent:
        title = "With these numbers they do depend."
    elif separation.is_separated:
        title = "The numbers agree."
    else:
        title = "A path is open, yet with these numbers they are independent."
    information_symbol = "I(X;Y|Z)" if query.observed else "I(X;Y)"
    information_text = f"{information_symbol} = {check.mutual_information:.3g} bits"
    if isinstance(check, PartialCorrelation):
        label = "Partial correlation" if query.observed else "Correlation"
        if len(query.x) + len(query.y) > 2 and not check.is_independent:
            label += " of {} and {}".format(*map(get_caption, check.node_pair))
        text = f"{label} {check.coefficient:.4g},  {information_text}"
        return [build_row(Span(title, STRONG_STYLE)), build_row(Span(text, SMALL_STYLE))]
    worst_case = check.max_difference_case
    max_difference = (
        0.0 if check.is_independent else abs(worst_case.joint - worst_case.product_of_marginals)
    )
    summary = f"Largest gap {max_difference:.3g},  {information_text}"
    visible_count = chips.get_visible_count("cases", 0)
    toggle_link = Span(
        "less" if visible_count else f"{check.case_count:,} cases",
        _SMALL_LINK,
        on_activate=partial(chips.set_visible_count, "cases", 0 if visible_count else 64),
    )
    blocks: list[Block] = [
        build_row(Span(title, STRONG_STYLE)),
        build_row(Span(summary, SMALL_STYLE), trailing_span=toggle_link),
    ]
    if check.clamped_ids:
        names = session.captions.format_list(check.clamped_ids, 3)
        text = f"Tested only at the given values of {names}: there are too many others."
        blocks.append(build_row(Span(text, SMALL_STYLE)))
    header = _format_case_label(
        chips, {node_id: get_caption(node_id) for node_id in check.node_ids}
    )
    condition = "|z" if query.observed else ""
    blocks.append(
        _build_table_row(
            header, f"p(x,y{condition})", f"p(x{condition}) p(y{condition})", SMALL_STYLE
        )
    )
    cases = islice(check.iter_cases(), visible_count) if visible_count else [worst_case]
    emphasizes_worst_case = bool(visible_count and max_difference)
    blocks += [
        _build_case_row(chips, case, emphasizes_worst_case and case == worst_case) for case in cases
    ]
    if 0 < visible_count < min(check.case_count, _MAX_LISTED_CASES):
        show_more = partial(chips.set_visible_count, "cases", 4 * visible_count)
        blocks.append(build_row(Span("More cases", _SMALL_LINK, on_activate=show_more)))
    return blocks


def _format_case_label(chips: NodeChipFactory, text_by_node: dict[int, str]) -> str:
    query = chips.session.query.result.query
    queried_text = ", ".join(text_by_node[node_id] for node_id in (*query.x, *query.y))
    given_text = ", ".join(
        text_by_node[node_id] for node_id in query.observed if node_id in text_by_node
    )
    return f"{queried_text} | {given_text}" if given_text else queried_text


def _build_case_row(chips: NodeChipFactory, case: IndependenceCase, is_emphasized: bool) -> Row:
    nodes = chips.session.ground_network.nodes
    label = _format_case_label(
        chips,
        {
            node_id: nodes[node_id].states[state_index]
            for node_id, state_index in case.state_index_by_node.items()
        },
    )
    return _build_table_row(
        label,
        f"{case.joint:.4g}",
        f"{case.product_of_marginals:.4g}",
        _NUMBER_STYLE._replace(is_bold=is_emphasized),
    )


def _build_table_row(label: str, joint_text: str, product_text: str, style: SpanStyle) -> Row:
    elided_label = elide_text(
        label, get_sans_font(style.font_size, style.is_bold), _COLUMN_OFFSETS[0] - 8
    )
    label_span = Span(elided_label, style, tooltip="" if elided_label == label else label)
    return build_row(
        label_span,
        Span(joint_text, style, min_x=_COLUMN_OFFSETS[0]),
        Span(product_text, style, min_x=_COLUMN_OFFSETS[1]),
    )
