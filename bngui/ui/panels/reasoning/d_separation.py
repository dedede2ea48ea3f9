"""The d-separation section: the query, the result and the paths."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bngui.formatting import format_count, format_list
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.paths import ClassifiedPath, PathNodeStatus
from bngui.model.query import Query, Role
from bngui.text.d_separation import (
    describe_d_separation,
    describe_node_status,
    format_path,
    list_query_names,
    summarize_paths,
)
from bngui.text.node_labels import format_plain_labels
from bngui.ui.commands import query as query_commands
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.session.query_controller import MAX_LISTED_PATHS
from bngui.ui.widgets.block_layout import measure_styled_text
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    HEADING_STYLE,
    LINK_STYLE,
    MUTED_STYLE,
    SMALL_STYLE,
    STRONG_STYLE,
    TEXT_STYLE,
    Block,
    Card,
    Row,
    Span,
    SpanStyle,
    build_labeled_row,
    build_note,
    build_row,
)

_MAX_EXPANDED_PATHS = 3  # With more paths, only the selected path lists its inner nodes.
_MAX_LISTED_INNER_NODES = 200
_OPEN_STYLE = SpanStyle("open", 12, True, "open_tint")
_BLOCKED_STYLE = SpanStyle("blocked", 12, True, "chip")


def build_query_blocks(chips: NodeChipFactory, pick_node: Callable[[Role], None]) -> list[Block]:
    """Return the heading, the chips of X, Y and the conditioning set, and the result."""
    session = chips.session
    query = session.query.result.query
    clear_query = partial(query_commands.set_query, session, "Clear the query", Query())
    clear_link = Span("clear", SpanStyle("accent", 12), on_activate=clear_query)
    blocks: list[Block] = [
        build_row(
            Span("d-separation", HEADING_STYLE),
            trailing_span=None if query.is_empty else clear_link,
        )
    ]
    spans_by_role: dict[Role, list[Span]] = {}
    inline_spans = []
    for role in Role:
        visible_ids, more_links = chips.truncate_list(
            role, query.get_members(role), default_count=4
        )
        member_chips = [chips.build_chip(node_id, role) for node_id in visible_ids]
        tip = "Observe a node" if role is Role.OBSERVED else f"Add a node to {role.value}"
        add_chip = Span("+", CHIP_STYLE, tooltip=tip, on_activate=partial(pick_node, role))
        spans_by_role[role] = [*member_chips, *more_links, add_chip]
        role_label = Span(role.value, MUTED_STYLE, leading_space=0 if role is Role.X else 10)
        inline_spans += [role_label, *spans_by_role[role]]
    if sum(measure_styled_text(span.text, TEXT_STYLE) + 26 for span in inline_spans) < 340:
        blocks.append(build_row(*inline_spans))
    else:
        blocks += [
            build_labeled_row(role.value, spans, 46) for role, spans in spans_by_role.items()
        ]
    return [*blocks, _build_result_block(chips)]


def build_path_blocks(chips: NodeChipFactory) -> list[Block]:
    """Return a card for each path from X to Y or, without Y, the nodes d-connected to X."""
    controller = chips.session.query
    result = controller.result
    if result.d_connected_set and result.d_connected_set.node_ids:
        return [build_row(*chips.build_chips("reach", sorted(result.d_connected_set.node_ids)))]
    if result.is_separated is None:
        return []
    if not result.paths:
        return [build_note("No path joins them at all.")]
    if result.has_all_paths is None:
        summary = "Looking for more paths…"
    else:
        summary = summarize_paths(result.paths, result.has_all_paths)
    select_next_path = partial(controller.select_path, controller.path_index + 1)
    next_link = Span("next: J", SpanStyle("accent", 12), on_activate=select_next_path)
    blocks: list[Block] = [
        build_row(
            Span(summary, SMALL_STYLE), trailing_span=next_link if len(result.paths) > 1 else None
        )
    ]
    blocks += [_build_path_card(chips, index, path) for index, path in enumerate(result.paths)]
    if result.has_all_paths is False and len(result.paths) < MAX_LISTED_PATHS:
        blocks.append(
            build_row(Span("List more paths", LINK_STYLE, on_activate=controller.list_more_paths))
        )
    return blocks


def _build_result_block(chips: NodeChipFactory) -> Block:
    session = chips.session
    result = session.query.result
    presentation = session.presentation
    x, y, given = list_query_names(
        result.query, partial(format_plain_labels, session.ground_network)
    )
    if (reveal_count := presentation.reveal_count) is not None:
        reveal_next = partial(presentation.set_reveal_count, reveal_count + 1)
        links = (
            Span(
                "Reveal a reason",
                LINK_STYLE,
                tooltip="Right arrow, or Page Down",
                on_activate=reveal_next,
            ),
            Span(
                "Show it",
                LINK_STYLE,
                leading_space=8,
                on_activate=partial(presentation.set_reveal_count, None),
            ),
        )
        placeholder = Span("The verdict is hidden", SpanStyle("accent", 14, True))
        return Card((build_row(placeholder), build_row(*links)), "accent_tint", "")
    if result.is_separated is not None:
        title = "d-separated" if result.is_separated else "Not d-separated"
        color = "good" if result.is_separated else "open"
        sentence = describe_d_separation(result.is_separated, x, y, given)
        rows = (build_row(Span(title, SpanStyle(color, 19, True))), build_row(Span(sentence)))
        return Card(rows, f"{color}_tint", "")
    if result.d_connected_set:
        if connected_count := len(result.d_connected_set.node_ids):
            title = f"{format_list(x, 3)} can reach {format_count(connected_count, 'node')}"
            sentence = "Choose a Y to see the paths and their reasons."
            color = "open"
        else:
            title = f"{format_list(x, 3)} can reach no unobserved node"
            sentence = "Every path from it is blocked."
            color = "good"
        rows = (build_row(Span(title, SpanStyle(color, 14, True))), build_row(Span(sentence)))
        return Card(rows, f"{color}_tint", "")
    if len(session.ground_network.nodes) < 2:
        return build_note("Draw two nodes, then ask whether they are independent.")
    if y:
        return build_note("Now point at another node and press X.")
    return build_note(
        "Point at a node and press X, then at another and press Y. Press O to observe one."
    )


def _build_path_card(chips: NodeChipFactory, index: int, path: ClassifiedPath) -> Card:
    controller = chips.session.query
    get_caption = chips.session.captions.get_caption
    is_selected = index == controller.path_index
    listed_path_count = len(controller.result.paths)
    status = Span("open", _OPEN_STYLE) if path.is_open else Span("blocked", _BLOCKED_STYLE)
    texts = (format_path(path, get_caption, max_arcs) for max_arcs in (24, 12, 8, 6, 4))
    text = next((text for text in texts if len(text) <= 130), format_path(path, get_caption, 2))
    title = Span(text, STRONG_STYLE if is_selected else TEXT_STYLE)
    rows = [build_row(title, trailing_span=status)]
    if len(text) > 60:  # A long `title` requires the full width of the card.
        rows = [
            build_row(
                Span(format_count(len(path.arcs), "arrow"), SMALL_STYLE), trailing_span=status
            ),
            build_row(title),
        ]
    blocker_names = [get_caption(step.node_id) for step in path.node_statuses if step.is_blocking]
    blockers_text = f"Blocked by {format_list(blocker_names, len(blocker_names))}."
    if is_selected or listed_path_count <= _MAX_EXPANDED_PATHS:
        rows += _build_inner_node_rows(chips, path)
        rows.append(
            build_row(_build_blocking_hint(chips, path) if path.is_open else Span(blockers_text))
        )
    elif not path.is_open:
        rows.append(build_note(blockers_text))
    border = "border"
    if is_selected and listed_path_count > 1:
        border = "open" if path.is_open else "blocked"
    return Card(
        tuple(rows),
        border_color=border,
        node_ids=path.node_ids,
        on_activate=partial(controller.select_path, index),
    )


def _build_inner_node_rows(chips: NodeChipFactory, path: ClassifiedPath) -> list[Row]:
    graph = chips.session.query.result.graph
    get_caption = chips.session.captions.get_caption
    steps = path.node_statuses[:_MAX_LISTED_INNER_NODES]
    name_width = (
        max(
            (measure_styled_text(get_caption(step.node_id), STRONG_STYLE) for step in steps),
            default=0,
        )
        + 12
    )
    reason_offset = name_width + 96
    rows = []
    for step in steps:
        reason = _format_short_reason(graph, step, get_caption)
        text = f"blocks: {reason}" if step.is_blocking else f"open: {reason}"
        if len(text) < 24:
            text = text.replace(" ", "\u00a0")
        reason_span = Span(text, TEXT_STYLE if step.is_blocking else MUTED_STYLE)
        name_span = chips.build_name_span(step.node_id, STRONG_STYLE)
        if name_width <= 50:
            kind_span = Span(step.connection_type, min_x=name_width)
            reason_span = replace(reason_span, min_x=reason_offset)
            rows.append(build_row(name_span, kind_span, reason_span, indent=reason_offset))
        else:
            rows.append(build_row(name_span, Span(step.connection_type), reason_span, indent=12))
    if len(path.node_statuses) > len(steps):
        rows.append(
            build_note(
                f"{format_count(len(path.node_statuses) - len(steps), 'more inner node')} follow."
            )
        )
    return rows


def _format_short_reason(
    graph: ConditionedGraph, step: PathNodeStatus, get_caption: Callable[[int], str]
) -> str:
    """Return why an inner node blocks its path or not, for a row that already names the node."""
    if step.node_id in graph.observed:
        return "intervened_fill" if step.node_id in graph.intervened else "observed"
    if step.connection_type != "head-to-head":
        return "not observed"
    return describe_node_status(graph, step, get_caption)


def _build_blocking_hint(chips: NodeChipFactory, path: ClassifiedPath) -> Span:
    """Return a link that toggles observations to block the open `path`, or why none can."""
    session = chips.session
    graph = session.query.result.graph
    if not path.node_statuses:
        return Span("A direct arrow: nothing can block it.", MUTED_STYLE)
    non_collider_ids = [
        step.node_id for step in path.node_statuses if step.connection_type != "head-to-head"
    ]
    if non_collider_ids:
        node_ids = non_collider_ids[:1]
        verb = "Observing"
    else:
        collider_id = path.node_statuses[0].node_id
        descendant_ids = graph.find_observed_descendants(collider_id)
        if not graph.virtual_evidence_nodes.isdisjoint(descendant_ids):
            return Span("Likelihood evidence holds it open.", MUTED_STYLE)
        node_ids = [
            node_id for node_id in (collider_id, *descendant_ids) if node_id in graph.observed
        ]
        verb = "Not observing"
    text = f"{verb} {session.captions.format_list(node_ids, 3)} would block it."
    toggle_observations = partial(query_commands.toggle_role, session, node_ids, Role.OBSERVED)
    return Span(text, LINK_STYLE, tuple(node_ids), on_activate=toggle_observations)
