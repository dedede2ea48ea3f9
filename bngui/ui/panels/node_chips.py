"""Chips that represent nodes: hovering highlights the node, and clicking navigates to it."""

from collections.abc import Callable, Sequence
from functools import partial

from bngui.model.query import Role
from bngui.text.conditions import (
    ConditionKind,
    format_condition,
)
from bngui.ui.commands import query as query_commands
from bngui.ui.session.session import Session
from bngui.ui.widgets.blocks import CHIP_STYLE, LINK_STYLE, OBSERVED_CHIP_STYLE, Span, SpanStyle

DEFAULT_VISIBLE_COUNT = 12
_EXPANSION_COUNT = 400


class NodeChipFactory:
    """Builds node chips, and stores how many items of each truncated list are visible."""

    def __init__(self, session: Session, refresh_panel: Callable[[], None]) -> None:
        self.session = session
        self._refresh_panel = refresh_panel
        self._visible_count_by_list: dict[object, int] = {}
        session.network_replaced.connect(self._visible_count_by_list.clear)

    def build_name_span(self, node_id: int, style: SpanStyle, column: float = 0.0) -> Span:
        """Return a span with the node's caption that navigates to the node when clicked."""
        go_to_node = partial(self.session.go_to_node, node_id)
        return Span(
            self.session.captions.get_caption(node_id),
            style,
            (node_id,),
            min_x=column,
            on_activate=go_to_node,
        )

    def build_chip(self, node_id: int, role: Role | None = None) -> Span:
        """Return the chip of a node, with a close button that removes `role` or the observation."""
        session = self.session
        graph = session.query.result.graph
        text = session.captions.get_caption(node_id)
        is_observed = node_id in graph.observed
        style = CHIP_STYLE
        if is_observed:
            role = Role.OBSERVED
            style = OBSERVED_CHIP_STYLE
        if node_id in graph.intervened:
            text = format_condition(ConditionKind.INTERVENTION, text)
            style = SpanStyle(fill_color="intervened_fill")
        return Span(
            text,
            style,
            (node_id,),
            tooltip="Observed. × stops observing it." if is_observed else "",
            on_activate=partial(session.go_to_node, node_id),
            on_remove=partial(query_commands.toggle_role, session, [node_id], role)
            if role
            else None,
        )

    def build_chips(
        self, list_key: object, node_ids: Sequence[int], role: Role | None = None
    ) -> list[Span]:
        """Return the chips of the visible part of `node_ids`, and a link if it is truncated."""
        visible_ids, more_links = self.truncate_list(list_key, node_ids)
        return [*(self.build_chip(node_id, role) for node_id in visible_ids), *more_links]

    def truncate_list(
        self,
        list_key: object,
        items: Sequence[int],
        default_count: int = DEFAULT_VISIBLE_COUNT,
        highlights_nodes: bool = True,
    ) -> tuple[Sequence[int], list[Span]]:
        """Return the visible prefix of `items`, and a link that expands it if it is truncated.

        With `highlights_nodes`, `items` are node ids, and hovering the link highlights the hidden
        ones.
        """
        visible_count = self.get_visible_count(list_key, default_count)
        if len(items) <= visible_count + 1:
            return items, []
        hidden_items = tuple(items[visible_count:])
        expand_list = partial(self.set_visible_count, list_key, visible_count + _EXPANSION_COUNT)
        text = f"{len(hidden_items):,}\u00a0more"
        more_link = Span(
            text, LINK_STYLE, hidden_items if highlights_nodes else (), on_activate=expand_list
        )
        return items[:visible_count], [more_link]

    def get_visible_count(self, list_key: object, default_count: int) -> int:
        """Return the number of visible items of the list `list_key`."""
        return self._visible_count_by_list.get(list_key, default_count)

    def set_visible_count(self, list_key: object, count: int) -> None:
        """Set the number of visible items of the list `list_key`, and refresh the panel."""
        self._visible_count_by_list[list_key] = count
        self._refresh_panel()
