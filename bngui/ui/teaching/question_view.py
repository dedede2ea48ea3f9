"""A read-only network view in which nodes are picked with the mouse or the keyboard."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from bngui.graphics.qt_conversions import from_qpoint
from bngui.layout.geometry import find_next_node_in_direction
from bngui.model.state import DocumentState
from bngui.ui.canvas.hit_testing import find_node_at
from bngui.ui.canvas.keyboard_navigation import DIRECTION_BY_KEY
from bngui.ui.canvas.network_view import NetworkView
from bngui.viewmodel.highlights import Highlights, NodeHighlight


class QuestionView(NetworkView):
    """Displays the graph of a practice question, and emits `node_picked` for selectable nodes."""

    node_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The question's graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.setMinimumSize(360, 240)
        self.set_magnification(1.15)
        self._question_highlights = Highlights()
        self._selectable_ids = frozenset[int]()
        self._focused_id: int | None = None

    def show_question(
        self, document_state: DocumentState, highlights: Highlights, selectable_ids: frozenset[int]
    ) -> None:
        """Display `document_state` with `highlights`, and let the user pick `selectable_ids`."""
        is_new_graph = document_state is not self.shapes.document_state
        self._question_highlights = highlights
        self._selectable_ids = selectable_ids
        if is_new_graph or not selectable_ids:
            self._focused_id = None
        self._show_with_focus(document_state)
        if is_new_graph:
            self.fit_in_view()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_over_selectable = self._find_selectable_node(event) is not None
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if is_over_selectable else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (node_id := self._find_selectable_node(event)) is not None:
            self._focused_id = None
            self.node_picked.emit(node_id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.2 ** (event.angleDelta().y() / 120), from_qpoint(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        positions = {
            node_id: self.shapes.document_state.diagram.positions[node_id]
            for node_id in sorted(self._selectable_ids)
        }
        if event.key() in DIRECTION_BY_KEY and positions:
            focus_position = positions.get(-1 if self._focused_id is None else self._focused_id)
            next_id = (
                min(positions)
                if focus_position is None
                else find_next_node_in_direction(
                    positions, focus_position, DIRECTION_BY_KEY[event.key()]
                )
            )
            if next_id is not None:
                self._focused_id = next_id
            self._show_with_focus(self.shapes.document_state)
        elif event.key() == Qt.Key.Key_Space and self._focused_id is not None:
            self.node_picked.emit(self._focused_id)
        else:
            event.ignore()

    def _show_with_focus(self, document_state: DocumentState) -> None:
        focused_ids = () if self._focused_id is None else [self._focused_id]
        self.show_diagram(
            document_state,
            self._question_highlights.with_nodes(NodeHighlight.SELECTED, focused_ids),
        )

    def _find_selectable_node(self, event: QMouseEvent) -> int | None:
        point = self.view_transform.to_scene(from_qpoint(event.position()))
        node_id = find_node_at(self.network_scene, point, 6 / self.view_transform.zoom)
        return node_id if node_id in self._selectable_ids else None
