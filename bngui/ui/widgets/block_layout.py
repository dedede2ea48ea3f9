"""Layout of blocks in a single column."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bngui.graphics.typesetting.fonts import elide_text, get_sans_font, measure_text_width
from bngui.layout.geometry import Rect
from bngui.ui.widgets.blocks import HEADING_STYLE, Block, Card, Row, Span, SpanStyle

MARGIN = 16.0
CHIP_PADDING = 9.0
REMOVE_BUTTON_WIDTH = 14.0
_CARD_PADDING = 11.0
_SPACING = 6.0


@dataclass(slots=True)
class LayoutItem:
    """A positioned span, line of a wrapped span, or card background."""

    source: Span | Card
    rect: Rect
    text: str = ""
    row: Row | None = None


def lay_out_blocks(
    blocks: Sequence[Block], width: float, top: float, margin: float
) -> tuple[list[LayoutItem], float]:
    """Return the items of `blocks` in painting order, and the total height."""
    items: list[LayoutItem] = []
    left, right = margin, width - margin
    y = top
    for block in blocks:
        if isinstance(block, Row):
            if items and block.spans[0].style is HEADING_STYLE:
                y += 9
            y = _lay_out_row(block, left, right, y, items) + 4
            continue
        y += 2
        items.append(card_item := LayoutItem(block, Rect(left, y, right, y)))
        y += 7
        for row in block.rows:
            y = _lay_out_row(row, left + _CARD_PADDING, right - _CARD_PADDING, y, items) + 1
        card_item.rect = card_item.rect._replace(bottom=y + 6)
        y += 4 + _SPACING
    return items, y + 5 if blocks else 0


def measure_styled_text(text: str, style: SpanStyle) -> float:
    """Return the width of `text` in the font of `style`."""
    return measure_text_width(text, get_sans_font(style.font_size, style.is_bold))


def _lay_out_row(row: Row, left: float, right: float, top: float, items: list[LayoutItem]) -> float:
    """Append the items of `row` to `items`, and return the y coordinate of its bottom."""
    spans = (*row.spans, row.trailing_span) if row.trailing_span else row.spans
    height = max(span.style.font_size + (13 if span.style.fill_color else 6) for span in spans)
    trailing_items = []
    if row.trailing_span:
        text, width = _elide_span(row.trailing_span, (right - left) * 0.62)
        trailing_items = [
            LayoutItem(row.trailing_span, Rect(right - width, top, right, top + height), text, row)
        ]
        right -= width + _SPACING
    x, y = left, top
    wrap_left = left + row.indent
    lines: tuple[tuple[str, float], ...]
    for span in row.spans:
        x = max(x + span.leading_space, left + span.min_x)
        if span.style.fill_color or not span.text:
            lines = (_elide_span(span, right - wrap_left),)
            if x + lines[0][1] > right and x > wrap_left:
                x, y = wrap_left, y + height
        else:
            lines = _wrap_text(span.text, span.style, right - x, right - wrap_left)
        for line_index, (text, width) in enumerate(lines):
            if line_index:
                x, y = wrap_left, y + height
            if text:
                items.append(LayoutItem(span, Rect(x, y, x + width, y + height), text, row))
            x += width
        x += _SPACING - 1 if span.style.fill_color else _SPACING
    items += trailing_items
    return y + height


def _elide_span(span: Span, available_width: float) -> tuple[str, float]:
    """Return the text of `span` elided to `available_width`, and its width with padding."""
    style = span.style
    padding = (2 * CHIP_PADDING if style.fill_color else 0) + (
        REMOVE_BUTTON_WIDTH if span.on_remove else 0
    )
    text = elide_text(
        span.text, get_sans_font(style.font_size, style.is_bold), available_width - padding
    )
    return text, max(measure_styled_text(text, style) + padding, 24 if style.fill_color else 0)


@lru_cache(maxsize=20_000)
def _wrap_text(
    text: str, style: SpanStyle, first_line_width: float, other_line_width: float
) -> tuple[tuple[str, float], ...]:
    """Return each line and its width. The first line is empty if no word fits on it."""
    font = get_sans_font(style.font_size, style.is_bold)
    if (width := measure_text_width(text, font)) <= first_line_width:
        return ((text, width),)
    space_width = measure_text_width(" ", font)
    available_width = first_line_width
    line_width = 0.0
    lines: list[list[str]] = [[]]
    for full_word in text.split(" "):
        word = elide_text(full_word, font, other_line_width)
        width = measure_text_width(word, font)
        if line_width + width > available_width and (
            line_width or available_width < other_line_width
        ):
            lines.append([])
            available_width = other_line_width
            line_width = 0.0
        lines[-1].append(word)
        line_width += width + space_width
    return tuple(
        (
            " ".join(line_tokens),
            sum(measure_text_width(word, font) + space_width for word in line_tokens) - space_width,
        )
        for line_tokens in lines
    )
