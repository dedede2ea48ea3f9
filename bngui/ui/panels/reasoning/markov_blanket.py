"""The Markov blanket section."""

from functools import partial

from bngui.formatting import format_count
from bngui.graph.markov_blanket import MarkovBlanketIds, find_markov_blanket
from bngui.ui.commands import query as query_commands
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.widgets.blocks import (
    LINK_STYLE,
    SMALL_STYLE,
    Block,
    Row,
    Span,
    SpanStyle,
    build_heading,
    build_labeled_row,
    build_note,
    build_row,
)

_LABEL_WIDTH = 80.0


def build_markov_blanket_blocks(chips: NodeChipFactory) -> list[Block]:
    """Return the parents, children and co-parents of the node under inspection."""
    session = chips.session
    node_id = session.highlights.inspected_node_id
    if node_id is None:
        return [
            build_heading("Markov blanket"),
            build_note("Select a node to see what shields it from the rest."),
        ]
    node_blanket = find_markov_blanket(session.query.result.graph.dag, node_id)
    status_rows, link_rows = _build_observation_rows(chips, node_id, node_blanket)
    return [
        build_heading(
            f"Markov blanket of {session.captions.get_caption(node_id)}",
            format_count(len(node_blanket.member_ids), "node"),
        ),
        *status_rows,
        build_labeled_row(
            "Parents", chips.build_chips(("parents", node_id), node_blanket.parents), _LABEL_WIDTH
        ),
        build_labeled_row(
            "Children",
            chips.build_chips(("children", node_id), node_blanket.children),
            _LABEL_WIDTH,
        ),
        *_build_co_parent_rows(chips, node_id, node_blanket),
        *link_rows,
    ]


def _build_co_parent_rows(
    chips: NodeChipFactory, node_id: int, node_blanket: MarkovBlanketIds
) -> list[Row]:
    """Return the co-parents, with one row for each label of children shared with `node_id`."""
    visible_ids, more_links = chips.truncate_list(
        ("co-parents", node_id), list(node_blanket.co_parents)
    )
    chips_by_label: dict[str, list[Span]] = {}
    for co_parent_id in visible_ids:
        label = chips.session.captions.format_list(node_blanket.co_parents[co_parent_id], 2)
        chips_by_label.setdefault(label, []).append(chips.build_chip(co_parent_id))
    lines = [
        [*group, Span(f"{'shares' if len(group) == 1 else 'share'}\u00a0{label}", SMALL_STYLE)]
        for label, group in chips_by_label.items()
    ]
    if more_links:
        lines.append(more_links)
    first_line, *other_lines = lines or [[]]
    return [
        build_labeled_row("Co-parents", first_line, _LABEL_WIDTH),
        *(build_labeled_row("", line, _LABEL_WIDTH) for line in other_lines),
    ]


def _build_observation_rows(
    chips: NodeChipFactory, node_id: int, node_blanket: MarkovBlanketIds
) -> tuple[list[Row], list[Row]]:
    """Return the rows that report whether the blanket is observed, and those that observe it."""
    session = chips.session
    result = session.query.result
    member_ids = node_blanket.member_ids
    if not member_ids:
        return [], []
    observe_members = partial(query_commands.observe_markov_blanket, session, node_id)
    link_rows = [
        build_row(Span("Observe the blanket", LINK_STYLE, member_ids, on_activate=observe_members))
    ]
    if not result.d_connected_set or result.query.x != (node_id,) or not result.graph.observed:
        return [], link_rows
    unobserved_ids = [
        member_id for member_id in member_ids if member_id not in result.graph.observed
    ]
    if not unobserved_ids:
        name = session.captions.get_caption(node_id)
        text = f"It holds: nothing else tells more about {name}. Press a × to see it leak."
        return [build_row(Span(text, SpanStyle("good")))], []
    connected_ids = result.d_connected_set.node_ids
    connected_member_ids = [member_id for member_id in unobserved_ids if member_id in connected_ids]
    if not connected_member_ids:
        return [], link_rows
    text = f"It leaks through {session.captions.format_list(connected_member_ids, 2)}"
    if outside_ids := sorted(connected_ids - set(unobserved_ids)):
        text += f", on to {session.captions.format_list(outside_ids, 2)}"
    return [build_row(Span(f"{text}.", SpanStyle("open")))], link_rows
