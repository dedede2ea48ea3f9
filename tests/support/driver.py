"""The only interface between the UI tests and a window.

Tests call `Driver` and never access widgets, so replacing a widget changes only the `driver*`
modules. The attributes `window`, `canvas` and `session` are for the monkey and the benchmarks.
"""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from bngui.ui.files.examples import Example
from bngui.ui.shell.menu_builder import get_action_name
from bngui.ui.shell.window_controller import WindowController
from tests.support.driver_canvas import CanvasDriver
from tests.support.driver_dialogs import DialogDriver, PracticeDriver
from tests.support.driver_input import LEFT_BUTTON, NO_MODIFIER
from tests.support.driver_panels import Panel, PanelDriver, get_tab_shortcut, list_panels

__all__ = ["LEFT_BUTTON", "NO_MODIFIER", "Driver", "Panel", "get_tab_shortcut", "list_panels"]


class Driver(CanvasDriver, PanelDriver, DialogDriver):
    """Operates a window as a user does, and reports what it displays."""

    # Windows

    @classmethod
    def open_window(cls, size=None, has_document=False):
        """Open a window of `size` (width, height), with a blank document or the welcome page."""
        window = WindowController.open_window()
        if size:
            window.main_window.resize(*size)
        if has_document:
            window.files.create_document()
        return cls(window)

    @classmethod
    def iter_open_windows(cls):
        """Activate each open window in order of creation, and yield a driver for it."""
        for window in list(WindowController.open_controllers):
            yield cls(window)

    @staticmethod
    def count_open_windows():
        """Return the number of open main windows."""
        return len(WindowController.open_controllers)

    @property
    def is_open(self):
        return self.window in WindowController.open_controllers

    @property
    def is_first_window(self):
        return WindowController.open_controllers[0] is self.window

    @property
    def is_full_screen(self):
        return self.window.main_window.isFullScreen()

    @property
    def is_welcome_page_visible(self):
        return self.window.main_window.welcome_page.isVisible()

    @property
    def visible_controls(self):
        """The names of the visible widgets among those that a presentation hides."""
        widget_by_name = {
            "menu bar": self.window.main_window.menuBar(),
            "toolbar": self.window.toolbar,
            "side tabs": self.window.tabs,
            "status bar": self.window.status_bar,
        }
        return {name for name, widget in widget_by_name.items() if widget.isVisible()}

    def resize_window(self, width, height):
        """Leave full screen, and resize the window."""
        self.window.main_window.showNormal()
        self.window.main_window.resize(width, height)

    def capture_window(self):
        """Return a `QPixmap` of the main window."""
        return self.window.main_window.grab()

    def close_window(self):
        """Request that the window closes, and return whether it did."""
        return self.window.main_window.close()

    def dispose_window(self, discard_unsaved=False):
        """Close the window without a prompt, as at logout."""
        self.window.dispose_window(discard_unsaved=discard_unsaved)

    def click_welcome_tile(self, index):
        """Click the tile at `index` on the welcome page."""
        self.click(QPoint(50, 50), self.window.main_window.welcome_page.tiles[index])

    def open_practice_window(self):
        """Press the shortcut of the practice window, and return a `PracticeDriver`."""
        self.press_keys("F7")
        return PracticeDriver(self.window.practice_window)

    # Menus, the command line and the status bar

    @property
    def actions(self):
        return {get_action_name(action): action for action in self.window.menus.actions}

    @property
    def completions(self):
        return [suggestion.completion for suggestion in self.window.command_line.suggestions]

    @property
    def status_text(self):
        return self.window.status_bar.label.text()

    @property
    def shows_progress(self):
        """Whether the status bar has a progress bar with a value above zero."""
        progress_bar = self.window.status_bar.progress_bar
        return progress_bar.isVisible() and progress_bar.value() > 0

    def get_action_tooltip(self, action_name):
        """Return the rich text of the action's tooltip."""
        return self.actions[action_name].toolTip()

    def list_shortcuts(self):
        """Return the name and the platform-independent shortcut text of each action."""
        return self.window.menus.list_shortcuts(QKeySequence.SequenceFormat.PortableText)

    def click_cancel_button(self):
        """Click the button in the status bar that cancels the background task."""
        self._click_center(self.window.status_bar.cancel_button)

    # Files

    @property
    def document_name(self):
        return self.window.files.document_name

    @property
    def save_path(self):
        return self.window.files.save_path

    @property
    def is_modified(self):
        return self.session.modification.is_modified

    @property
    def is_title_modified(self):
        """Whether the title bar indicates unsaved changes."""
        return self.window.main_window.isWindowModified()

    @property
    def recovery_path(self):
        return self.window.autosave.recovery_file.path

    @property
    def is_autosave_pending(self):
        return self.window.autosave.timer.isActive() or not self.window.autosave.worker.is_idle

    def create_document(self):
        """Replace the document with a blank one."""
        self.window.files.create_document()

    def open_file(self, path):
        """Open the file at `path`, and wait until idle."""
        self.window.files.open_file(path)
        self.wait_until_idle()

    def open_example(self, name):
        """Open the built-in example `name`, and wait until idle."""
        self.window.files.open_example(Example(name, ""))
        self.wait_until_idle()

    def drop_files(self, paths):
        """Drag `paths` onto the window, and wait until idle."""
        mime_data = QMimeData()
        mime_data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        arguments = (Qt.DropAction.CopyAction, mime_data, LEFT_BUTTON, NO_MODIFIER)
        main_window = self.window.main_window
        QApplication.sendEvent(main_window, QDragEnterEvent(QPointF(99, 99), *arguments))
        QApplication.sendEvent(main_window, QDropEvent(QPoint(99, 99), *arguments))
        self.wait_until_idle()

    def set_save_path(self, path):
        """Make Save write to `path` without a dialog."""
        self.window.files.save_path = path

    def mark_saved(self):
        """Treat the document as saved, so that closing it does not prompt."""
        self.session.modification.mark_saved()

    def set_autosave_interval(self, milliseconds):
        """Set the delay between an edit and the update of the recovery file."""
        self.window.autosave.timer.setInterval(milliseconds)

    # Exports

    @property
    def is_export_idle(self):
        return self.window.export_worker.is_idle

    def export_figure(self):
        """Start exporting the figure, bypassing the options dialog."""
        self.window.exporter.save_figure()

    def export_worksheet(self, worksheet):
        """Start exporting `worksheet`, bypassing the options dialog."""
        self.window.exporter.save_worksheet(worksheet)

    def call_on_export_abort(self, callback):
        """Call `callback` when closing has canceled the export, before it waits for the thread."""
        worker = self.window.export_worker
        stop_worker = worker.stop_permanently

        def cancel_and_stop(wait):
            worker.cancel_task()
            callback()
            stop_worker(wait)

        worker.stop_permanently = cancel_and_stop

    # The document and its undo stack

    @property
    def network(self):
        return self.session.network

    @property
    def ground_network(self):
        return self.session.ground_network

    @property
    def _undo_stack(self):
        return self.session.document.undo_stack

    @property
    def undo_texts(self):
        """The texts of the commands that can be undone, oldest first."""
        return [self._undo_stack.text(index) for index in range(self.undo_index)]

    @property
    def redo_text(self):
        return self._undo_stack.redoText()

    @property
    def undo_index(self):
        return self._undo_stack.index()

    @property
    def undo_stack_size(self):
        return self._undo_stack.count()

    def set_undo_index(self, index):
        """Undo or redo until `index` commands are applied."""
        self._undo_stack.setIndex(index)

    def load_state(self, document_state):
        """Replace the document with `document_state`."""
        self.session.load_state(document_state)

    def apply_edit(self, undo_text, edit, selected_ids):
        """Apply the function `edit` to the document as one command, and select `selected_ids`."""
        self.session.apply_edit(undo_text, edit, selected_ids)

    def call_on_change(self, callback):
        """Call `callback` whenever the session changes."""
        self.session.changed.connect(callback)

    # Selection and results

    @property
    def selected_node_ids(self):
        return self.session.selection.node_ids

    @property
    def selected_arcs(self):
        return self.session.selection.arcs

    @property
    def selected_name(self):
        """The name of the only selected node, or None."""
        node = self.session.selection.single_node
        return None if node is None else node.name

    @property
    def is_separated(self):
        return self.session.query.result.is_separated

    @property
    def path_index(self):
        return self.session.query.path_index

    @property
    def posteriors(self):
        """The current marginals, or None while inference is running."""
        return self.session.inference.posteriors

    def select_items(self, node_ids, arcs=()):
        """Select `node_ids` and `arcs` without input events."""
        self.session.selection.select_items(node_ids, arcs)

    def select_path(self, index):
        """Highlight the path at `index` in the list of paths."""
        self.session.query.select_path(index)

    def get_posterior(self, name):
        """Return a ground node's probabilities, or its mean and variance, as a list once idle."""
        self.wait_until_idle()
        return list(self.posteriors.get_marginal(self.ground_network.id_by_name[name]))

    def copy_monitor_values(self, source):
        """Display the current and previous marginals of the driver `source`."""
        self.session.inference.monitor_values = source.session.inference.monitor_values
        self.session.changed.emit()

    # The factorization bar, slides and lessons

    @property
    def factorization_text(self):
        return self.window.slide_view.factorization_bar.accessibleDescription()

    @property
    def last_factor_text(self):
        return self.window.slide_view.factorization_bar.layout_items[-1][0].text

    @property
    def size_summary_lines(self):
        return self.window.slide_view.factorization_bar.size_summary_lines

    @property
    def slide_text(self):
        return self.window.slide_view.accessibleDescription()

    @property
    def is_caption_elided(self):
        lines = self.window.slide_view.narration.caption.lines
        return any(line.fragments[-1].text == "…" for line in lines)

    @property
    def reveal_count(self):
        """The number of reasons that a vote has revealed, or None if there is no vote."""
        return self.session.presentation.reveal_count

    @property
    def persistent_state(self):
        """The state that Save writes, which omits edits made during a lesson step."""
        return self.session.lesson.persistent_state

    @property
    def current_lesson_step(self):
        return self.window.player.current_step

    def add_lesson_step(self):
        """Append the current view to the lesson, and return to editing."""
        self.window.player.add_step()
        self.stop_lesson()

    def stop_lesson(self):
        """Stop playing the lesson."""
        self.window.player.stop_playing()

    def play_course_step(self, index):
        """Start the built-in course at the step at `index`."""
        self.window.start_course()
        self.window.player.play_step(index)
