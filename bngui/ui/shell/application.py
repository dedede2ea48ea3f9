"""Application start-up, and the process-wide state that all windows share.

The first window is painted before the editor's modules are imported, because importing them takes
as long as importing Qt.
"""

import gc
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, Qt, QTimer, qVersion
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

import bngui
from bngui.resource_paths import RESOURCE_DIRECTORY
from bngui.ui.shell.main_window import MainWindow
from bngui.ui.widgets import theme


class Application(QApplication):
    """Installs the theme and the exception hook, and runs garbage collection on the GUI thread."""

    def __init__(self) -> None:
        # Cocoa resends each argument as a file-open event, which Qt drops if it knows the argument.
        super().__init__(["bngui", *sys.orig_argv[1:], *sys.argv])
        # The first window and the files to open, until `_finish_startup` has run.
        self._pending_startup: tuple[MainWindow, Sequence[Path]] | None = None
        self.setOrganizationName("bngui")
        self.setApplicationName("bngui")
        self.setDesktopFileName("bngui")
        self.setWindowIcon(QIcon(str(RESOURCE_DIRECTORY / "icons" / "bngui.svg")))
        theme.install_theme(self)
        sys.excepthook = _report_unhandled_exception
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # Painting calls into Python often, and each call can wait this long for a worker's GIL.
        sys.setswitchinterval(0.0002)
        # Automatic garbage collection could destroy Qt objects on a worker thread.
        gc.disable()
        gc_timer = QTimer(self, interval=1000)
        gc_timer.timeout.connect(_collect_garbage)
        gc_timer.start()

    def run_event_loop(self, paths: Sequence[Path]) -> int:
        """Show the first window, open `paths` once it is painted, and return the exit code."""
        main_window = MainWindow()
        self._pending_startup = main_window, paths
        # Finishes start-up if the window never receives a paint event.
        fallback_timer = QTimer(self, singleShot=True, interval=500)
        fallback_timer.timeout.connect(self._finish_startup)
        main_window.welcome_page.blank_tile.painted.connect(
            self._finish_startup, Qt.ConnectionType.QueuedConnection
        )
        fallback_timer.start()
        main_window.show()
        return self.exec()

    def open_file(self, path: Path) -> None:
        """Activate the window that has `path`, or else open it in a blank or new window."""
        from bngui.ui.shell.window_controller import WindowController

        self._finish_startup()
        for controller in WindowController.open_controllers:
            if controller.files.source_path == path.absolute():
                controller.main_window.raise_()
                controller.main_window.activateWindow()
                return
        blank_controllers = (other for other in WindowController.open_controllers if other.is_blank)
        controller = next(blank_controllers, None) or WindowController.open_window()
        controller.files.open_file(path)

    def event(self, event: QEvent) -> bool:
        """Handle `QFileOpenEvent`, which macOS sends for a double-clicked file."""
        if isinstance(event, QFileOpenEvent):
            self.open_file(Path(event.file()))
            return True
        return super().event(event)

    def _finish_startup(self) -> None:
        if self._pending_startup:
            from bngui.ui.shell import recovery_prompt
            from bngui.ui.shell.window_controller import WindowController

            main_window, paths = self._pending_startup
            self._pending_startup = None
            gc.freeze()
            controller = WindowController(main_window)
            for path in paths:
                self.open_file(path)
            recovery_prompt.prompt_for_recovery(controller)


def _collect_garbage() -> None:
    is_due = [
        count >= threshold
        for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)
    ]
    if is_due[0]:
        gc.collect(max(generation for generation in range(3) if is_due[generation]))


def _report_unhandled_exception(
    error_type: type[BaseException], error: BaseException, error_traceback: TracebackType | None
) -> None:
    from bngui.ui.shell.window_controller import WindowController

    traceback.print_exception(error_type, error, error_traceback)
    controllers = WindowController.open_controllers
    for controller in controllers:
        controller.autosave.sync_recovery_file()
    if controllers:
        active_controllers = (other for other in controllers if other.main_window.isActiveWindow())
        next(active_controllers, controllers[0]).banner.show_error(
            f"Something went wrong inside bngui ({error_type.__name__}: {error}). Your network is "
            "still open; save it to be safe.",
            details=f"bngui {bngui.__version__}, Qt {qVersion()}, {sys.platform}\n"
            + "".join(traceback.format_exception(error_type, error, error_traceback)),
        )
