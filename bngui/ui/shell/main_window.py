"""The top-level window. It has few imports, so that it can be shown before the editor loads."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMargins, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from bngui.ui.shell.welcome_page import WelcomePage

_PLACEHOLDER_MARGINS = QMargins(0, 72, 0, 26)  # reserves space for the menu, tool and status bars


class MainWindow(QMainWindow):
    """Stacks the welcome page and the editor, and forwards window events as signals."""

    close_requested = Signal(object)  # with the `QCloseEvent`, which a slot may ignore
    activated = Signal()
    files_dropped = Signal(object)  # with the list of paths

    def __init__(self) -> None:
        super().__init__()
        self.welcome_page = WelcomePage()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome_page)
        self._central_layout = QVBoxLayout(central_widget := QWidget())
        self._central_layout.setSpacing(0)
        self._central_layout.setContentsMargins(_PLACEHOLDER_MARGINS)
        self.banner_container = QWidget()
        self.banner_layout = QVBoxLayout(self.banner_container)
        self.banner_layout.setSpacing(0)
        self.banner_layout.setContentsMargins(QMargins())
        self._central_layout.addWidget(self.banner_container)
        self._central_layout.addWidget(self.pages, 1)
        self.setCentralWidget(central_widget)
        self.setWindowTitle("bngui[*]")
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 820).boundedTo(self.screen().availableSize() - QSize(0, 28)))

    @property
    def shows_editor(self) -> bool:
        return self.pages.currentWidget() is not self.welcome_page

    def add_editor(self, editor: QWidget) -> None:
        """Add `editor` as the second page, and remove the placeholder margins."""
        self.pages.addWidget(editor)
        self._central_layout.setContentsMargins(QMargins())

    def update_title(self, document_name: str, is_modified: bool) -> None:
        """Show `document_name` and the modification marker in the title bar."""
        self.setWindowTitle(
            f"{document_name.replace('[*]', '[*][*]')}[*] – bngui" if document_name else "bngui[*]"
        )
        if self.isWindowModified() != is_modified:  # avoids a round trip to the display server
            self.setWindowModified(is_modified)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_requested.emit(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.files_dropped.emit([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])
