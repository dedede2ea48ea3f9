"""The toolbar's text field, which accepts arc notation, a query, or a node or action name."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QListView

from bngui.formats import notation
from bngui.formatting import quote_text
from bngui.model.node import Node
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import query as query_commands
from bngui.ui.commands import structure as structure_commands
from bngui.ui.shell.menu_builder import get_action_name
from bngui.ui.widgets.name_matching import (
    compute_match_rank,
    compute_node_match_rank,
    find_matching_nodes,
)
from bngui.ui.widgets.shortcut_text import localize_modifiers
from bngui.ui.widgets.text_fields import TextField, with_accessible_name

_MAX_SUGGESTIONS = 9
_MAX_FITTED_NODES = 30
_READABLE_ZOOM = 0.7


class Suggestion(NamedTuple):
    """One row of the completion list."""

    text: str
    completion: str  # replaces the field's text on Tab
    run: Callable[[], object] | None = None  # if set, Enter calls this instead of completing


class CommandLineEdit(TextField):
    """Shows suggestions during typing, and executes its text on Enter."""

    focus_requested = Signal()
    focus_lost = Signal()
    input_finished = Signal()  # the focus should return to the canvas

    def __init__(self, canvas: EditorView, list_actions: Callable[[], Iterable[QAction]]) -> None:
        super().__init__(
            placeholderText="Type  a -> c <- b   or   a _|_ b | c   or a name or command"
        )
        self.setAccessibleName("Draw, ask or find")
        self._canvas, self._session, self._list_actions = canvas, canvas.session, list_actions
        self._last_query = self._session.state.query
        self.suggestions: list[Suggestion] = []
        self._suggestion_model = QStringListModel(self)
        self.suggestion_view = with_accessible_name(QListView(self), "Suggestions")
        self.suggestion_view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.suggestion_view.setModel(self._suggestion_model)
        self.suggestion_view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.suggestion_view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.suggestion_view.hide()
        self.suggestion_view.pressed.connect(self._accept_input)
        self.textEdited.connect(self._update_suggestions)
        self._session.document.changed.connect(self._clear_stale_input)
        self._session.selection.changed.connect(self._clear_stale_input)

    def start_input(self) -> None:
        """Take the focus and select the text."""
        self.focus_requested.emit()
        self.setFocus()
        self.selectAll()

    def start_query_input(self) -> None:
        """Take the focus, with the current query as the text."""
        query = self._session.state.query
        self.setText(notation.format_query(self._session.ground_network, query) if query.x else "")
        self.focus_requested.emit()
        self.setFocus()
        self._session.notifier.show_message(
            "Type a question such as  a _|_ b | c, d.  Tab completes a name."
        )

    def event(self, event: QEvent) -> bool:
        is_tab = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Tab
        if is_tab and event.type() == QEvent.Type.KeyPress and self.suggestions:
            self._insert_completion(
                self.suggestions[max(0, self.suggestion_view.currentIndex().row())]
            )
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._accept_input(self.suggestion_view.currentIndex())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.suggestions:
            row = self.suggestion_view.currentIndex().row() + (
                1 if event.key() == Qt.Key.Key_Down else -1
            )
            self.suggestion_view.setCurrentIndex(
                self._suggestion_model.index(max(0, min(row, len(self.suggestions) - 1)))
            )
        elif event.text() == "/" and self.selectedText() == self.text():
            self.start_input()  # "/" is this field's shortcut, so it is not inserted
        elif event.key() == Qt.Key.Key_Escape and self.suggestions:
            self._show_suggestions([])
        elif event.key() == Qt.Key.Key_Escape:
            self.input_finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._show_suggestions([])
        if event.reason() not in (
            Qt.FocusReason.PopupFocusReason,
            Qt.FocusReason.ActiveWindowFocusReason,
        ):
            self.focus_lost.emit()

    def _update_suggestions(self, text: str) -> None:
        network = self._session.network
        if notation.is_query_notation(text) or notation.is_arc_notation(text) or "," in text:
            leading_text, name_prefix = notation.split_last_name(text)
            nodes = (
                find_matching_nodes(network, name_prefix, _MAX_SUGGESTIONS) if name_prefix else []
            )
            if name_prefix and network.plates and not notation.is_arc_notation(text):
                instances = find_matching_nodes(
                    self._session.ground_network, name_prefix, _MAX_SUGGESTIONS
                )
                nodes = list({node.id: node for node in (*nodes, *instances)}.values())[
                    :_MAX_SUGGESTIONS
                ]
            if len(nodes) == 1 and nodes[0].name == name_prefix:
                nodes = []
            self._show_suggestions(
                [
                    Suggestion(
                        _format_node_title(node), leading_text + notation.quote_name(node.name)
                    )
                    for node in nodes
                ]
            )
        else:
            self._show_suggestions(
                self._search_nodes_and_actions(text.strip()) if text.strip() else []
            )
            self.suggestion_view.setCurrentIndex(self._suggestion_model.index(0))

    def _search_nodes_and_actions(self, text: str) -> list[Suggestion]:
        ranked = [
            (
                compute_node_match_rank(text, node),
                Suggestion(
                    _format_node_title(node),
                    notation.quote_name(node.name),
                    partial(self._go_to_node, node.id),
                ),
            )
            for node in find_matching_nodes(self._session.network, text, _MAX_SUGGESTIONS)
        ]
        for action in self._list_actions():
            name = get_action_name(action)
            if (
                action.isEnabled()
                and (rank := compute_match_rank(text, [name, f"{name} {action.data()}"]))
                is not None
            ):
                shortcut_text = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                title = f"{name}   ·   command{f', {shortcut_text}' if shortcut_text else ''}"
                ranked.append((rank, Suggestion(title, name, action.trigger)))
        ranked.sort(key=lambda pair: pair[0] or 0)
        return [suggestion for _, suggestion in ranked[:_MAX_SUGGESTIONS]]

    def _show_suggestions(self, suggestions: list[Suggestion]) -> None:
        self.suggestions = suggestions
        self._suggestion_model.setStringList([suggestion.text for suggestion in suggestions])
        if suggestions:
            # Unlike a popup, a child widget of the window does not grab the keyboard.
            self.suggestion_view.setParent(self.window())
            corner = self.mapTo(self.window(), self.rect().bottomLeft())
            height = self.suggestion_view.sizeHintForRow(0) * len(suggestions) + 4
            self.suggestion_view.setGeometry(corner.x(), corner.y() + 3, self.width(), height)
            self.suggestion_view.raise_()
        self.suggestion_view.setVisible(bool(suggestions))

    def _insert_completion(self, suggestion: Suggestion) -> None:
        self.selectAll()
        self.insert(suggestion.completion)  # unlike setText, this can be undone
        self._show_suggestions([])

    def _accept_input(self, index: QModelIndex) -> None:
        suggestion = self.suggestions[index.row()] if index.isValid() else None
        if suggestion and not suggestion.run:
            self._insert_completion(suggestion)
            return
        self._show_suggestions([])
        if suggestion and suggestion.run:
            self.setText("")
            self.input_finished.emit()
            suggestion.run()
        elif text := self.text().strip():
            self._execute_text(text)

    def _execute_text(self, text: str) -> None:
        session = self._session
        if notation.is_query_notation(text):
            if query_commands.set_query_from_text(session, text):
                self._last_query = session.state.query
                self.setText(text)
                self.input_finished.emit()  # so that X, Y and O work on the canvas again
                self._canvas.ensure_visible([*self._last_query.x, *self._last_query.y])
        elif notation.is_arc_notation(text):
            old_network = session.network
            if structure_commands.add_from_notation(session, text):
                self.setText("")
                if len(old_network.nodes) <= _MAX_FITTED_NODES:
                    self._canvas.fit_in_view()
                else:
                    self._canvas.ensure_visible(
                        session.network.nodes.keys() - old_network.nodes.keys()
                    )
        elif matches := self._search_nodes_and_actions(text):
            self._show_suggestions(matches)
            self._accept_input(self._suggestion_model.index(0))
        elif text.casefold().startswith(("p(", "pr(")):
            session.notifier.show_error(
                localize_modifiers(
                    "For probabilities, show the bars (Ctrl+B) and click the given states."
                )
            )
        else:
            session.notifier.show_error(
                f"No node or command matches {quote_text(text)}. To draw, type a -> b. "
                "To ask, type a _|_ b | c."
            )

    def _go_to_node(self, node_id: int) -> None:
        self._session.selection.select_items([node_id])
        self._canvas.ensure_visible([node_id], _READABLE_ZOOM)

    def _clear_stale_input(self) -> None:
        if self.suggestions:
            self._show_suggestions([])
        if self._last_query != self._session.state.query:
            self._last_query = self._session.state.query
            if not self.isModified():
                self.setText("")


def _format_node_title(node: Node) -> str:
    return f"{node.name}   ·   {node.label}" if node.label else node.name
