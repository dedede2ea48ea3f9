"""Panel content as plain values, which a `BlockView` lays out and paints.

Text is never interpreted as markup, so node names need no escaping.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

type ActionCallback = Callable[[], object]


class SpanStyle(NamedTuple):
    """The font and colors of a span. Colors are `Palette` field names; a fill makes a chip."""

    color: str = "foreground"
    font_size: int = 13
    is_bold: bool = False
    fill_color: str = ""


TEXT_STYLE = SpanStyle()
STRONG_STYLE = SpanStyle(is_bold=True)
HEADING_STYLE = SpanStyle(font_size=14, is_bold=True)
MUTED_STYLE = SpanStyle("muted")
SMALL_STYLE = SpanStyle("muted", 12)
LINK_STYLE = SpanStyle("accent")
CHIP_STYLE = SpanStyle(fill_color="chip")
OBSERVED_CHIP_STYLE = SpanStyle(fill_color="observed")


@dataclass(frozen=True)
class Span:
    """Text in one style, with optional callbacks that make it interactive."""

    text: str
    style: SpanStyle = TEXT_STYLE
    node_ids: tuple[int, ...] = ()  # highlighted on the canvas while the span is hovered
    tooltip: str = ""
    min_x: float = 0.0  # relative to the left edge of the row
    leading_space: float = 0.0  # added to the normal gap before the span
    on_activate: ActionCallback | None = field(default=None, compare=False)
    on_remove: ActionCallback | None = field(default=None, compare=False)  # adds a × button
    on_reorder: Callable[[int], object] | None = field(
        default=None, compare=False
    )  # takes an offset


@dataclass(frozen=True)
class Row:
    """A sequence of spans that wraps at the width of the view."""

    spans: tuple[Span, ...]
    trailing_span: Span | None = None  # right-aligned
    indent: float = 0.0  # of the lines after the first


@dataclass(frozen=True)
class Card:
    """Rows on a rounded background, which can be activated as a whole."""

    rows: tuple[Row, ...]
    fill_color: str = "background"
    border_color: str = "border"
    node_ids: tuple[int, ...] = ()
    on_activate: ActionCallback | None = field(default=None, compare=False)


type Block = Row | Card


def build_row(*spans: Span, trailing_span: Span | None = None, indent: float = 0.0) -> Row:
    """Return a `Row` of `spans`."""
    return Row(spans, trailing_span, indent)


def build_heading(title: str, trailing_text: str = "") -> Row:
    """Return a heading row. `trailing_text` is omitted if `title` has 34 or more characters."""
    return build_row(
        Span(title, HEADING_STYLE),
        trailing_span=Span(trailing_text, SMALL_STYLE)
        if trailing_text and len(title) < 34
        else None,
    )


def build_choice_chip(
    text: str,
    is_selected: bool,
    on_activate: ActionCallback,
    tooltip: str = "",
    node_ids: tuple[int, ...] = (),
) -> Span:
    """Return a chip for one of several options, in the accent color if `is_selected`."""
    return Span(
        text,
        SpanStyle("accent", fill_color="accent_tint") if is_selected else CHIP_STYLE,
        node_ids,
        tooltip,
        on_activate=on_activate,
    )


def build_note(text: str) -> Row:
    """Return a row of muted text."""
    return build_row(Span(text, MUTED_STYLE))


def build_labeled_row(label: str, spans: Iterable[Span], label_width: float) -> Row:
    """Return a row of `label` followed by `spans`, or by "none" if `spans` is empty."""
    first_span, *other_spans = [*spans] or [Span("none", MUTED_STYLE)]
    return build_row(
        Span(label, MUTED_STYLE),
        replace(first_span, min_x=label_width),
        *other_spans,
        indent=label_width,
    )


def to_plain_text(blocks: Iterable[Block]) -> str:
    """Return the text of `blocks`, with one line for each row."""
    rows = (
        block_row
        for block in blocks
        for block_row in (block.rows if isinstance(block, Card) else [block])
    )
    return "\n".join(
        " ".join(span.text for span in (*block_row.spans, block_row.trailing_span) if span)
        for block_row in rows
    )
