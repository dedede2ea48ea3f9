"""The models of one window, and the order in which a change propagates through them."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from PySide6.QtCore import QObject, Signal

from bngui.errors import EditError, Error
from bngui.graph.focus_sets import list_explanation_nodes
from bngui.graph.paths import ClassifiedPath
from bngui.model.ids import GroundId, TemplateId
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.ui.session.caption_formatter import CaptionFormatter
from bngui.ui.session.document import Document
from bngui.ui.session.focus_policy import extend_focus, list_hidden_nodes, update_focus, with_focus
from bngui.ui.session.highlight_model import HighlightModel
from bngui.ui.session.inference_controller import InferenceController
from bngui.ui.session.lesson_session import LessonSession
from bngui.ui.session.modification_tracker import ModificationTracker
from bngui.ui.session.notifier import Notifier
from bngui.ui.session.presentation_state import PresentationState
from bngui.ui.session.query_controller import QueryController
from bngui.ui.session.selection_model import SelectionModel, SelectionSnapshot

type Edit = Callable[[DocumentState], DocumentState]


class Session(QObject):
    """Data flows one way: document, selection, controllers, `results_changed`, `changed`.

    Views connect to `changed`, and only read. They modify the document through `apply_edit`.
    """

    results_changed = Signal()  # for models that derive highlights, ahead of the views
    changed = Signal()
    network_about_to_be_replaced = Signal()  # by an unrelated one: another file's or step's
    network_replaced = Signal()
    file_opened = Signal()
    step_changed = Signal()  # a lesson step has been shown, or the lesson has been left
    scroll_requested = Signal(object)  # with the node ids to bring into view and into the focus

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.notifier = Notifier(self)
        self.document = Document(self)
        self.captions = CaptionFormatter(self.document)
        self.selection = SelectionModel(self.document)
        self.lesson = LessonSession(self.document, self.selection)
        self.modification = ModificationTracker(self.lesson)
        self.query = QueryController(self, self.document.state)
        self.inference = InferenceController(self)
        self.presentation = PresentationState(self.query)
        self.highlights = HighlightModel(
            self.document, self.selection, self.query, self.inference, self.presentation
        )
        self.workers = (self.query.worker, *self.inference.workers)
        self.view_size = (1440.0, 810.0)  # of the canvas in pixels, which layouts are fitted to
        self._is_replacement_pending = self._is_step_change_pending = False
        self._connect_models()

    @property
    def state(self) -> DocumentState:
        return self.document.state

    @property
    def network(self) -> Network[TemplateId]:
        """The template network, to which edits and the selection refer."""
        return cast("Network[TemplateId]", self.document.state.network)

    @property
    def ground_network(self) -> Network[GroundId]:
        """The network with its plates unrolled, to which queries and posteriors refer."""
        return self.document.state.network.ground_network

    @property
    def displayed_path(self) -> ClassifiedPath | None:
        """The path that the canvas highlights: during a vote, the one that is being revealed."""
        reveal = self.presentation.current_reveal
        return self.query.current_path if reveal is None else reveal.path

    def list_selected_node_ids(self) -> list[int]:
        """Return the selected nodes and the endpoints of the selected arcs."""
        endpoint_ids = (node_id for arc in self.selection.arcs for node_id in arc)
        return list(dict.fromkeys((*self.selection.node_ids, *endpoint_ids)))

    def apply_edit(
        self,
        name: str,
        edit: Edit,
        selected_ids: Iterable[TemplateId] | None = None,
        is_view_only: bool = False,
    ) -> bool:
        """Run `edit` as one undo command called `name`, and return whether it was accepted.

        An `Error` from `edit` is shown to the user. `selected_ids` replaces the selection. An edit
        that `is_view_only` does not mark the document as modified. A focus follows the edit.
        """
        before = self.document.state
        try:
            edited = edit(before)
            _ = edited.network.ground_network  # raises for a size limit or a duplicate name
            if self.lesson.is_read_only and edited.lesson is not before.lesson:
                raise EditError("The course cannot be changed. The Lesson tab can open a copy.")
            after = update_focus(before, edited, is_view_only)
        except Error as error:
            self.notifier.show_error(str(error))
            return False
        if after != before:
            if is_view_only:
                self.modification.record_view_only_change(before.diagram, after.diagram)
            elif after.diagram is not edited.diagram:
                self.modification.record_view_only_change(edited.diagram, after.diagram)
            if selected_ids is not None:
                instance_indices = self.selection.instance_index_by_plate
                self.selection.restore_snapshot(
                    SelectionSnapshot(tuple(selected_ids), (), instance_indices)
                )
            self.document.push_state(name, after)
        return True

    def load_state(self, document_state: DocumentState) -> None:
        """Load `document_state`, as saved and with no undo history."""
        self._begin_replacement()
        self.file_opened.emit()
        self.lesson.discard_playback()
        self.document.state = document_state
        self.modification.set_saved_state(document_state)
        self.selection.restore_snapshot(SelectionSnapshot())
        self.document.clear_history()

    def go_to_node(self, node_id: int) -> None:
        """Select a node and scroll it into view."""
        self.selection.select_items([node_id])
        self.scroll_requested.emit([node_id])

    def _connect_models(self) -> None:
        self.document.state_about_to_change.connect(self._prepare_for_state)
        self.document.changed.connect(self._update_from_document)
        self.lesson.step_about_to_change.connect(self._prepare_for_step)
        self.selection.changed.connect(self._add_selection_to_focus)
        self.scroll_requested.connect(self._add_to_focus)  # ahead of the views that scroll
        for model in (
            self.selection,
            self.modification,
            self.query,
            self.inference,
            self.presentation,
        ):
            model.changed.connect(self._emit_changed)
        self.query.path_selected.connect(self._scroll_to_path)
        self.presentation.path_revealed.connect(self._scroll_to_path)

    def _list_path_node_ids(self) -> list[int]:
        """Return the nodes of the displayed path and of its evidence routes."""
        return list_explanation_nodes(self.query.result.graph, self.displayed_path)

    def _scroll_to_path(self) -> None:
        if node_ids := self._list_path_node_ids():
            self.scroll_requested.emit(node_ids)

    def _add_selection_to_focus(self) -> None:
        if self.state.diagram.focused_ids is not None:
            self._add_to_focus(self.list_selected_node_ids())

    def _add_to_focus(self, node_ids: Sequence[int]) -> None:
        """Show those of `node_ids` that the focus hides. If they are all the nodes, leave it."""
        if not (hidden_ids := list_hidden_nodes(self.state, node_ids)):
            return
        new_state = (
            with_focus(self.state, None)
            if self.network.nodes.keys() <= set(node_ids)
            else extend_focus(self.state, hidden_ids)
        )
        name = (
            "Leave Focus"
            if new_state.diagram.focused_ids is None
            else f"Add {self.captions.describe_items(hidden_ids)} to Focus"
        )
        self.apply_edit(name, lambda _: new_state, is_view_only=True)

    def _drop_hidden_items(self) -> None:
        """Deselect the nodes, arcs and path that a narrower focus hides, as after an undo."""
        if (focused_ids := self.state.diagram.focused_ids) is None:
            return
        if not focused_ids.issuperset(self.list_selected_node_ids()):
            snapshot = self.selection.take_snapshot()
            self.selection.restore_snapshot(
                snapshot._replace(
                    node_ids=tuple(filter(focused_ids.__contains__, snapshot.node_ids)),
                    arcs=tuple(filter(focused_ids.issuperset, snapshot.arcs)),
                )
            )
        if list_hidden_nodes(self.state, self._list_path_node_ids()):
            self.query.restore_path_index(0)
            self.presentation.restart_vote()

    def _prepare_for_state(self, new_state: DocumentState) -> None:
        self.lesson.detect_step_change(new_state)
        self.selection.remove_missing_items(new_state.network)

    def _prepare_for_step(self, new_state: DocumentState) -> None:
        if new_state.network is not self.network and not self._is_replacement_pending:
            self._begin_replacement()
        self._is_step_change_pending = True

    def _begin_replacement(self) -> None:
        self.presentation.end_vote()
        self.highlights.hovered_ids = frozenset()
        self.inference.clear_posteriors()
        self.network_about_to_be_replaced.emit()
        self._is_replacement_pending = True

    def _update_from_document(self) -> None:
        is_replaced, is_step_changed = self._is_replacement_pending, self._is_step_change_pending
        self._is_replacement_pending = self._is_step_change_pending = False
        self.inference.update_results(self.state)
        old_result, old_path = self.query.result, self.displayed_path
        if is_new_question := self.query.update_result(self.state):
            self.presentation.restart_vote()
        self._drop_hidden_items()
        self._emit_changed()
        if is_replaced:
            self.network_replaced.emit()
        if is_step_changed:
            self.step_changed.emit()
        elif (
            is_new_question
            and not is_replaced
            and _has_new_roles(old_result.query, self.state)
            and self._list_path_node_ids() != list_explanation_nodes(old_result.graph, old_path)
        ):
            self._scroll_to_path()

    def _emit_changed(self) -> None:
        self.results_changed.emit()
        self.changed.emit()


def _has_new_roles(old_query: Query, document_state: DocumentState) -> bool:
    """Return whether the roles differ from `old_query`, other than by a value in a monitor."""
    query = document_state.query
    is_monitor_click = (
        document_state.diagram.has_any_monitor
        and query.evidence.assignments != old_query.evidence.assignments
    )
    return (query.x, query.y) != (old_query.x, old_query.y) or (
        query.d_separation_key != old_query.d_separation_key and not is_monitor_click
    )
