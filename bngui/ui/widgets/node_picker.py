"""A popup for choosing a node by name."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QVBoxLayout, QWidget

from bngui.model.network import Network
from bngui.text.node_labels import format_plain_label
from bngui.ui.widgets.name_matching import find_matching_nodes
from bngui.ui.widgets.text_fields import with_accessible_name


class NodePicker(QFrame):
    """A search field above a list of matching nodes. The chosen id is passed to `on_picked`."""

    def __init__(self, parent: QWidget, network: Network, on_picked: Callable[[int], None]) -> None:
        super().__init__(parent, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._network = network
        self._on_picked = on_picked
        self._node_ids: list[int] = []
        self.search_field = with_accessible_name(
            QLineEdit(placeholderText="Type a name"), "Node name"
        )
        self.node_list = with_accessible_name(QListWidget(), "Nodes")
        self.node_list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addWidget(self.search_field)
        layout.addWidget(self.node_list)
        self.search_field.textChanged.connect(self._filter_nodes)
        self.search_field.returnPressed.connect(self._accept_current_node)
        self.node_list.clicked.connect(self._accept_current_node)
        self._filter_nodes("")

    def show_at(self, global_position: QPoint) -> None:
        """Show the popup at `global_position`, moved left if it would leave the screen."""
        self.resize(230, 56 + 27 * min(8, max(2, len(self._node_ids))))
        screen_rect = self.screen().availableGeometry()
        self.move(min(global_position.x(), screen_rect.right() - self.width()), global_position.y())
        self.show()
        self.search_field.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.node_list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter_nodes(self, text: str) -> None:
        nodes = find_matching_nodes(self._network, text, 200)
        self._node_ids = [node.id for node in nodes]
        self.node_list.clear()
        self.node_list.addItems([format_plain_label(node) for node in nodes])
        self.node_list.setCurrentRow(0)

    def _accept_current_node(self) -> None:
        if self._node_ids:
            self._on_picked(self._node_ids[self.node_list.currentRow()])
            self.close()
