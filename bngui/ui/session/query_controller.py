"""The d-separation result for the document's query, and the path that is displayed."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from bngui.graph.d_separation import DSeparationResult, compute_d_separation
from bngui.graph.paths import ClassifiedPath
from bngui.model.state import DocumentState
from bngui.ui.session.worker import Worker

MAX_LISTED_PATHS = 5000
_PAGE_SIZE = 20  # paths
_MAX_SYNCHRONOUS_ARCS = 25  # up to this arc count, a page of paths takes no noticeable time


class QueryController(QObject):
    """Computes the verdict at once, and lists further paths in the background."""

    changed = Signal()  # other than by `update_result`
    path_selected = Signal()

    def __init__(self, parent: QObject, document_state: DocumentState) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._dag = document_state.network.ground_network.dag
        self.result = compute_d_separation(self._dag, document_state.query)
        self.path_index = 0
        # The verdict and the first path are painted before the search for more begins.
        self._listing_timer = QTimer(self, singleShot=True, interval=30)
        self._listing_timer.timeout.connect(lambda: self._list_in_background(_PAGE_SIZE))

    @property
    def current_path(self) -> ClassifiedPath | None:
        return self.result.paths[self.path_index] if self.result.paths else None

    @property
    def is_idle(self) -> bool:
        return self.worker.is_idle and not self._listing_timer.isActive()

    def update_result(self, document_state: DocumentState) -> bool:
        """Follow `document_state`, and return whether its graph or its question has changed."""
        dag, query = document_state.network.ground_network.dag, document_state.query
        is_new_graph = dag is not self._dag and dag != self._dag
        is_new_question = (
            is_new_graph or query.d_separation_key != self.result.query.d_separation_key
        )
        if is_new_question:
            self.worker.cancel_task()
            self._listing_timer.stop()
            self.result, self.path_index = compute_d_separation(dag, query), 0
            if len(dag.arcs) <= _MAX_SYNCHRONOUS_ARCS:
                self.ensure_paths_listed(_PAGE_SIZE)
            elif self.result.has_all_paths is None:
                self._listing_timer.start()
        self._dag, self.result = dag, replace(self.result, query=query)
        return is_new_question

    def ensure_paths_listed(self, max_count: int) -> None:
        """List up to `max_count` paths synchronously, unless the listing has already run."""
        if self.result.has_all_paths is None:
            self.result = self.result.with_paths(max_count)

    def restore_path_index(self, index: int) -> None:
        """Display path `index`, or the first if there is no such path. `changed` is not emitted."""
        if index >= len(self.result.paths):
            self.result = self.result.with_paths_through(min(index, MAX_LISTED_PATHS))
        self.path_index = index if index < len(self.result.paths) else 0

    def select_path(self, index: int) -> None:
        """Display path `index`, wrapping around at the ends of the list."""
        self.path_index = index % len(self.result.paths)
        self.changed.emit()
        self.path_selected.emit()

    def list_more_paths(self) -> None:
        """Extend the list of paths fourfold, in the background."""
        max_count = max(_PAGE_SIZE, 4 * len(self.result.paths))
        self._list_in_background(min(MAX_LISTED_PATHS, max_count))

    def _list_in_background(self, max_count: int) -> None:
        result = self.result
        self.worker.submit_task(
            "Listing paths",
            lambda report_progress: result.with_paths(max_count, report_progress),
            self._set_result,
        )

    def _set_result(self, result: DSeparationResult) -> None:
        self.result = replace(result, query=self.result.query)
        self.changed.emit()
