"""The base class of the Explore tab's pages, and their result cache."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bngui.errors import Error, capture_error
from bngui.formatting import format_list
from bngui.graphics.plots.line_plot import LinePlot
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.progress import ProgressCallback
from bngui.text.conditions import (
    format_condition,
    list_query_conditions,
)
from bngui.ui.commands import query as query_commands
from bngui.ui.files.examples import Example
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.session.worker import Worker
from bngui.ui.widgets.blocks import LINK_STYLE, Block, Row, Span, SpanStyle, build_note, build_row
from bngui.viewmodel.highlights import Highlights

INDEPENDENCE_SYMBOL = "⊥"
_SYNCHRONOUS_TIMEOUT = 0.008  # seconds for which the GUI thread waits for a task


@dataclass
class CachedResult[T]:
    """The result of a background task for `key`; `value` is None until the task succeeds."""

    key: object
    value: T | None = None
    error: Error | None = None


class PageContext(NamedTuple):
    """The window operations that a page can call."""

    open_example: Callable[[Example], None]
    choose_file: Callable[[], Path | None]
    list_other_networks: Callable[[], Iterable[tuple[str, Network]]]  # other windows, by name


class ExplorePage[T]:
    """One Explore tool, which derives its blocks and canvas highlights from the document.

    The page's view state, such as the current step index, is not part of the document.
    """

    tool: ExploreTool
    input_placeholder = ""  # If empty, the page has no input field.
    plot: LinePlot | None = None  # displayed above the blocks

    def __init__(
        self,
        chips: NodeChipFactory,
        worker: Worker,
        refresh_panel: Callable[[], None],
        context: PageContext,
    ) -> None:
        self.chips = chips
        self.session = chips.session
        self.worker = worker
        self.refresh_panel = refresh_panel
        self.context = context
        self._cached_result: CachedResult[T] = CachedResult(None)

    @property
    def result(self) -> T | None:
        """The value from the last call to `compute_cached`, if its task has finished."""
        return self._cached_result.value

    def build_blocks(self) -> list[Block]:
        """Return the content of the page, and start any computation that it requires."""
        raise NotImplementedError

    def apply_highlights(self, highlights: Highlights) -> Highlights:
        """Return `highlights` with this page's overlay, using only what `build_blocks` computed."""
        return highlights

    def submit_text(self, text: str) -> bool:
        """Handle `text` from the input field, and return whether it was accepted."""
        return False

    def cancel_tasks(self) -> None:
        """Cancel the running task and discard its cache entry, so that a refresh restarts it."""
        if self._cached_result.value is None and self._cached_result.error is None:
            self._cached_result = CachedResult(None)
        self.worker.cancel_task()

    def compute_cached(
        self, cache_key: object, task: Callable[[ProgressCallback], T]
    ) -> CachedResult[T]:
        """Return the cache entry for `cache_key`, submitting `task` to the worker on a miss."""
        if self._cached_result.key != cache_key:
            cached_result = self._cached_result = CachedResult(cache_key)

            def run_task(report_progress: ProgressCallback) -> T | Error:
                return capture_error(lambda: task(report_progress))

            def store_result(result: T | Error) -> None:
                if isinstance(result, Error):
                    cached_result.error = result
                else:
                    cached_result.value = result

            self.worker.submit_task(self.tool.value, run_task, store_result, _SYNCHRONOUS_TIMEOUT)
        return self._cached_result

    def build_status_blocks(self) -> list[Block]:
        """Return the error, progress or cancellation message that replaces a missing result."""
        if error := self._cached_result.error:
            return [build_row(Span(str(error), SpanStyle("error")))]
        if self.worker.task_name:
            return [
                build_row(
                    Span("Working…", SpanStyle("muted")),
                    self.build_link("Stop", self.worker.abort_task),
                )
            ]
        return [
            build_row(
                Span("Stopped.", SpanStyle("muted")),
                self.build_link("Start again", self.cancel_tasks),
            )
        ]

    def build_link(
        self, text: str, callback: Callable[[], object], node_ids: Iterable[int] = ()
    ) -> Span:
        """Return a link that calls `callback` and then refreshes the panel."""
        return Span(
            text, LINK_STYLE, tuple(node_ids), on_activate=partial(self._call_and_refresh, callback)
        )

    def build_link_row(self, *links: Span) -> Row:
        """Return `links` as one row, with spacing between them."""
        return build_row(
            *(replace(link, leading_space=10.0 if i else 0.0) for i, link in enumerate(links))
        )

    def build_statement_link(self, query: Query, style: SpanStyle = LINK_STYLE) -> Span:
        """Return `query` as an independence statement that becomes the query when clicked."""
        captions = self.session.captions
        x = captions.format_list(query.x, 5, conjunction="")
        y = captions.format_list(query.y, 5, conjunction="")
        conditions = [
            format_condition(kind, captions.get_caption(node_id))
            for node_id, kind in list_query_conditions(query)
        ]
        text = f"{x} {INDEPENDENCE_SYMBOL} {y}"
        if conditions:
            text += f" | {format_list(conditions, 5, conjunction='')}"
        set_query = partial(query_commands.set_query, self.session, f"Ask {text}", query)
        return Span(text, style, (*query.x, *query.y, *query.observed), on_activate=set_query)

    def build_missing_query_blocks(self) -> list[Block]:
        """Return the instruction to display while the query lacks X or Y."""
        return [
            build_note(
                "Choose X and Y first: point at a node and press X, then at another and press Y."
            )
        ]

    def _call_and_refresh(self, callback: Callable[[], object]) -> None:
        callback()
        self.refresh_panel()
