"""The Help menu's commands."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import (
    QDialog,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

import bngui
from bngui.desktop import registration
from bngui.errors import Error
from bngui.resource_paths import THIRD_PARTY_NOTICES_PATH
from bngui.ui.widgets.message_banner import MessageBanner
from bngui.ui.widgets.shortcut_text import localize_modifiers
from bngui.ui.widgets.text_fields import with_accessible_name

GESTURES = (
    ("Add a node, or rename one", "Double-click"),
    ("Add an arrow, or a child", "Drag from a rim"),
    ("Bend an arrow", "Drag it, or Ctrl+arrow keys"),
    ("Move an arrow to another node", "Drag its head, or a handle when it is selected"),
    ("Highlight a node's arrows", "Point at it, or select it"),
    ("Label an arrow, or edit an annotation", "Double-click"),
    ("Select several", "Drag a box, Shift+click, or Shift+arrow keys"),
    ("Go to the next node", "Arrow keys"),
    ("Move nodes", "Drag them, or Ctrl+arrow keys"),
    ("Observe a state, or retract it", "Click its bar, or press 1 to 9"),
    ("Set a state by intervention", "Shift+click its bar"),
    ("Zoom", "Wheel, or pinch"),
    ("Pan", "Middle-drag, Space+drag, or Alt+arrow keys"),
    ("Go to a part that is out of view", "Scroll bars, or click or drag the minimap"),
    ("Cancel a drag, select nothing, or leave Focus", "Esc"),
    ("Step through a lesson or a vote", "Arrow keys; Tab then selects nodes"),
    ("Move through a panel", "Tab, arrow keys, Enter, Del"),
)


def show_shortcuts(parent: QWidget, shortcuts: Sequence[tuple[str, str]]) -> None:
    """Open a table of `GESTURES` and of the (action name, keys) pairs in `shortcuts`."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    table = with_accessible_name(QTreeWidget(), "Shortcuts")
    table.setRootIsDecorated(False)
    table.setHeaderLabels(["To", "Use"])
    gestures = [(purpose, localize_modifiers(gesture)) for purpose, gesture in GESTURES]
    table.addTopLevelItems([QTreeWidgetItem(list(row)) for row in (*gestures, *shortcuts)])
    table.setColumnWidth(0, 250)
    QVBoxLayout(dialog).addWidget(table)
    dialog.resize(620, 600)
    dialog.show()


def register_desktop_entry(banner: MessageBanner) -> None:
    """Add bngui to the desktop's application menu, and report the outcome in `banner`."""
    try:
        banner.show_message(registration.register_application())
    except Error as error:
        banner.show_error(str(error))


def show_about(parent: QWidget) -> None:
    """Open the About dialog, with the third-party notices as its details."""
    text = (
        f"bngui {bngui.__version__}\n\nAn editor for Bayesian networks that shows why variables "
        f"are independent.\n\nBuilt with Qt {qVersion()} and Qt for Python, under the LGPL. Set in "
        "Inter and STIX Two."
    )
    message_box = QMessageBox(QMessageBox.Icon.NoIcon, "About bngui", text, parent=parent)
    if THIRD_PARTY_NOTICES_PATH.exists():
        message_box.setDetailedText(THIRD_PARTY_NOTICES_PATH.read_text(encoding="utf-8"))
    message_box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    message_box.show()
