"""The Reasoning tab: d-separation, Markov blanket and Descendants, visible together."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bngui.model.query import Role
from bngui.ui.commands import query as query_commands
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.panels.reasoning.d_separation import build_path_blocks, build_query_blocks
from bngui.ui.panels.reasoning.descendants import build_descendant_blocks
from bngui.ui.panels.reasoning.independence_test import build_independence_test_blocks
from bngui.ui.panels.reasoning.markov_blanket import build_markov_blanket_blocks
from bngui.ui.session.session import Session
from bngui.ui.widgets import theme
from bngui.ui.widgets.block_view import BlockView
from bngui.ui.widgets.blocks import Card
from bngui.ui.widgets.node_picker import NodePicker

_ENTER_AND_LEAVE_EVENT_TYPES = (
    QEvent.Type.Enter,
    QEvent.Type.Leave,
    QEvent.Type.FocusIn,
    QEvent.Type.FocusOut,
    QEvent.Type.Hide,
)


class ReasoningPanel(QWidget):
    """Stacks the sections vertically and distributes the available height among them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chips = NodeChipFactory(session, self._rebuild_content)
        self._question_inputs: tuple[object, ...] = ()
        self._last_path_key = (
            session.query.result.query.d_separation_key,
            session.query.path_index,
        )
        self.query_view = BlockView("d-separation")
        self.independence_test_view = BlockView("The graph against the numbers", top_margin=0)
        self.paths_view = BlockView("Paths", top_margin=6)
        self.markov_blanket_view = BlockView("Markov blanket")
        self.descendants_view = BlockView("Descendants")
        # The stretch factors apply when the total content height exceeds the panel height.
        self._stretch_by_view = {
            self.query_view: 8.0,
            self.independence_test_view: 1.3,
            self.paths_view: 1.8,
            self.markov_blanket_view: 1.2,
            self.descendants_view: 1.0,
        }
        for view in self._stretch_by_view:
            view.setParent(self)
            view.nodes_hovered.connect(session.highlights.set_hovered_nodes)
        self.markov_blanket_view.installEventFilter(self)
        self.setFocusProxy(self.query_view)
        session.changed.connect(self.refresh_content)

    def refresh_content(self) -> None:
        """Rebuild the sections of a visible tab. A hidden verdict leaves only the query."""
        if not self.isVisible():
            return
        chips = self._chips
        selection = self._session.selection
        selected_ids = tuple(map(selection.get_instance_id, selection.node_ids))
        session = self._session
        is_revealed = not session.presentation.is_voting
        query_blocks, path_blocks = self.query_view.blocks, self.paths_view.blocks
        # These two sections are costly, and a change of selection does not alter their text.
        question_inputs = (
            IdentityKey(session.network),
            IdentityKey(session.query.result),
            session.query.path_index,
            session.presentation.reveal_count,
        )
        if question_inputs != self._question_inputs:
            self._question_inputs = question_inputs
            query_blocks = build_query_blocks(chips, self._open_node_picker)
            path_blocks = build_path_blocks(chips) if is_revealed else []
        self.query_view.show_blocks(query_blocks, selected_ids)
        self.independence_test_view.show_blocks(
            build_independence_test_blocks(chips) if is_revealed else []
        )
        self.paths_view.show_blocks(path_blocks, selected_ids)
        self.markov_blanket_view.show_blocks(
            build_markov_blanket_blocks(chips) if is_revealed else [], selected_ids
        )
        self.descendants_view.show_blocks(
            build_descendant_blocks(chips) if is_revealed else [], selected_ids
        )
        self._distribute_height()
        self._scroll_to_selected_path()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Track whether the pointer or the keyboard focus is in the Markov blanket section."""
        if event.type() in _ENTER_AND_LEAVE_EVENT_TYPES:
            view = self.markov_blanket_view
            self._session.highlights.set_blanket_section_active(
                view.isVisible() and (view.underMouse() or view.hasFocus())
            )
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_content()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for view in self._stretch_by_view:
            view.resize(self.width(), view.height())
        self._distribute_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            views_with_divider = (
                self.independence_test_view,
                self.markov_blanket_view,
                self.descendants_view,
            )
            for view, view_below in zip(
                views_with_divider, (self.paths_view, *views_with_divider[1:]), strict=True
            ):
                if view.blocks:
                    painter.fillRect(
                        0, view_below.y() - 1, self.width(), 1, QColor(theme.get_palette().border)
                    )

    def _rebuild_content(self) -> None:
        self._question_inputs = ()
        self.refresh_content()

    def _distribute_height(self) -> None:
        """Divide the height by stretch factor, passing any unused part to the other views."""
        stretch_by_view = self._stretch_by_view
        available_height = self.height() - 3.0
        total_stretch = sum(stretch_by_view.values())
        height_by_view = {}
        for view in sorted(
            stretch_by_view, key=lambda view: view.content_height / stretch_by_view[view]
        ):
            max_height = int(available_height * stretch_by_view[view] / total_stretch)
            height_by_view[view] = min(view.content_height, max_height)
            available_height -= height_by_view[view]
            total_stretch -= stretch_by_view[view]
        y = 0
        for view in stretch_by_view:
            if view in (self.paths_view, self.markov_blanket_view, self.descendants_view):
                y += 1  # Reserve one pixel for the separator line.
            if view.y() != y:  # Repaint the old and the new separator line.
                self.update(0, view.y() - 1, self.width(), 1)
            self.update(0, y - 1, self.width(), 1)
            view.setGeometry(0, y, self.width(), height_by_view[view])
            y += height_by_view[view]

    def _scroll_to_selected_path(self) -> None:
        controller = self._session.query
        path_key = (controller.result.query.d_separation_key, controller.path_index)
        if path_key == self._last_path_key:
            return
        self._last_path_key = path_key
        cards = [item for item in self.paths_view.layout_items if isinstance(item.source, Card)]
        if 0 < controller.path_index < len(cards):
            self.paths_view.scroll_to_item(cards[controller.path_index])
        else:
            self.paths_view.scroll_to_top()

    def _open_node_picker(self, role: Role) -> None:
        session = self._session
        picker = NodePicker(
            self,
            session.ground_network,
            lambda node_id: query_commands.toggle_role(session, [node_id], role),
        )
        picker.show_at(
            self.query_view.mapToGlobal(self.query_view.last_activated_rect.bottomLeft())
        )
