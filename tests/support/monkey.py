"""Monkey testing of a window: `python -m tests.support.monkey SEED ACTIONS [--deterministic]`.

A run fails on any exception or Qt warning, and if undoing every command does not restore the
initial state. After each `ROUND_ACTION_COUNT` actions it undoes every command, opens another
example and prints the memory usage. Without `--deterministic`, some actions are sent while
background tasks are running, so a seed does not reproduce a run exactly.
"""

import difflib
import faulthandler
import gc
import os
import random
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import shiboken6
from PySide6.QtCore import QEvent, QPoint, Qt, QThread, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QMessageBox

import bngui
from bngui.formats.registry import WRITABLE_FORMATS
from bngui.formats.writing import prepare_save
from bngui.ui.files.examples import COUNTEREXAMPLES, EXAMPLES
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.shell import application
from bngui.ui.shell.main_window import MainWindow
from bngui.ui.shell.side_tabs import Tab
from bngui.ui.shell.window_controller import WindowController
from tests.support.driver import LEFT_BUTTON, NO_MODIFIER, Driver, list_panels

ROUND_ACTION_COUNT = 250
CHECK_ACTION_COUNT = 25
ACTION_TIMEOUT = 60  # seconds
RARE_COMMANDS = {
    "New",
    "Open",
    "Take the Course",
    *(example.name for example in (*EXAMPLES, *COUNTEREXAMPLES)),
}
EXCLUDED_COMMANDS = {"Quit", "Close Window", "Print"}  # Print could reach a real printer
KEYS = (
    "Left Right Up Down Shift+Left Shift+Down Ctrl+Up Ctrl+Right Alt+Left Tab Tab Space Return Esc "
    "Esc 1 2 3 Del PgUp PgDown Home End Ctrl+Z Ctrl+Z Ctrl+Y X Y O O"
)
TYPED_TEXTS = [
    "2",
    "0.5",
    "1/4",
    "k = 3",
    "1, 2",
    "",
    r"\mu",
    "$x_$",
    "a_b & 50% <b>",
    "a _|_ b | c",
    "-1e999",
    "1e100",
    "nan",
    "-",
]
PASTED_TEXTS = [
    *TYPED_TEXTS,
    "2.5\n-\n3.5",
    "x\n1\nNaN\n\ninf",
    "1e308\t1e308\n-1\t2",
    "\t0.5\n\n0.1\t",
    "true\n?\nfalse",
    "a\0b \x1b\r\u2028\U0001f600",
    "x" * 1500,
]
IGNORED_QT_MESSAGES = ("This plugin does not support",)  # from the offscreen platform plugin


class Monkey(Driver):
    """A driver that sends random input, and saves and exports files in `output_directory`."""

    def __init__(self, seed, output_directory, is_deterministic):
        super().__init__(WindowController.open_window())
        self.rng = random.Random(seed)
        self.output_directory = output_directory
        self.is_deterministic = is_deterministic
        self.command_counts = Counter()
        self.saved_paths = []
        self.initial_state = self.document_state
        self.session.file_opened.connect(self.clear_initial_state)
        self.session.network_replaced.connect(self.record_initial_state)
        self.prompt_timer = QTimer(self.window.main_window, interval=5)
        self.prompt_timer.timeout.connect(self.answer_prompt)
        self.prompt_timer.start()
        QFileDialog.getSaveFileName = self.choose_save_path
        QFileDialog.getOpenFileName = lambda *_: (self.rng.choice([*self.saved_paths, ""]), "")

    def clear_initial_state(self):
        self.initial_state = None

    def record_initial_state(self):
        self.initial_state = self.initial_state or self.document_state

    def choose_save_path(self, _parent, title, *_):
        if title != "Save As":
            suffix = self.rng.choice([".pdf", ".tex", ".svg"])
            return str(self.output_directory / f"out{suffix}"), ""
        suffix = self.rng.choice([".bngui", self.rng.choice(WRITABLE_FORMATS).suffixes[0]])
        self.saved_paths = [*self.saved_paths[-5:], str(self.output_directory / f"net{suffix}")]
        return self.saved_paths[-1], ""

    def answer_prompt(self):
        """Close a dialog that blocks in its own event loop."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.rng.choice(dialog.buttons()).click()
        elif dialog and QThread.currentThread().loopLevel() > 0:
            dialog.reject()

    def _send_mouse_event(self, send, widget, point, *arguments):
        """Replace a point outside the window, for which QTest emits a warning."""
        main_window = self.window.main_window
        window_point = widget.mapTo(main_window, point)
        if not main_window.rect().contains(window_point):
            window_point = QPoint(300, 300)
        send(main_window.windowHandle(), *arguments, window_point)

    def choose_point_in(self, rect):
        return QPoint(self.rng.randrange(rect.width()), self.rng.randrange(rect.height()))

    def choose_canvas_point(self):
        point_near_node = self.choose_point_near_node(self.rng, max_offset=45)
        uniform_point = self.choose_point_in(self.canvas_rect)
        if self.canvas_rect.contains(point_near_node) and self.rng.random() < 0.9:
            return point_near_node
        return uniform_point

    def trigger_random_command(self):
        name = self.rng.choice([name for name in self.actions if name not in EXCLUDED_COMMANDS])
        if name not in RARE_COMMANDS or self.rng.random() < 0.15:
            self.hover(self.choose_canvas_point())
            self.actions[name].trigger()
            self.command_counts[name] += 1

    def press_random_key(self):
        self.press_keys(self.rng.choice(KEYS.split()))

    def press_key_during_drag(self, start):
        end = self.choose_canvas_point()
        self.start_drag(start, end)
        self.press_random_key()
        self.release_mouse(end)

    def send_random_mouse_gesture(self):
        point = self.choose_canvas_point()
        modifiers = self.rng.choice([NO_MODIFIER, NO_MODIFIER, Qt.KeyboardModifier.ShiftModifier])
        middle_button = Qt.MouseButton.MiddleButton
        gestures = [
            lambda: self.click(point, modifiers=modifiers),
            lambda: self.click(point),
            lambda: self.double_click(point),
            lambda: self.drag(point, self.choose_canvas_point()),
            lambda: self.drag(point, self.choose_canvas_point(), button=middle_button),
            lambda: self.press_key_during_drag(point),
        ]
        self.rng.choice(gestures)()

    def scroll_by_random_angle(self):
        self.scroll_wheel(self.choose_canvas_point(), QPoint(0, self.rng.choice([-240, 120, 240])))

    def choose_context_menu_action(self):
        if menu := self.open_context_menu(self.choose_canvas_point()):
            actions = [action for action in menu.actions() if action.text()]
            menu.setActiveAction(self.rng.choice(actions))
            QTest.keyClick(menu, Qt.Key.Key_Return)

    def type_random_text(self):
        if hasattr(QApplication.focusWidget(), "paste"):
            self.type_text(self.rng.choice(TYPED_TEXTS), self.rng.choice(["Return", "Tab", "Esc"]))

    def paste_random_text(self):
        QApplication.clipboard().setText(self.rng.choice(PASTED_TEXTS))
        self.press_keys("Ctrl+V", self.rng.choice(["Return", "Tab"]))

    def enter_random_statement(self):
        quoted_names = [f'"{name}"' for name in self.document_state.names[:30] if name.isascii()]
        template = self.rng.choice(["{} -> {}", "{} -> {} <- {}", "{} _|_ {}", "{} _|_ {} | {}"])
        self.press_keys("Ctrl+F")
        if self.window.command_line.hasFocus():
            self.type_text(template.format(*self.rng.sample([*"pqr", *quoted_names], 3)), "Return")

    def click_in_current_tab(self):
        tab_widget = self.window.tabs.currentWidget()
        links = [
            link
            for panel in list_panels(self.current_tab)
            if self.is_panel_visible(panel)
            for link in self.list_links(panel)
        ]
        if links and self.rng.random() < 0.7:
            self.click_link_center(self.rng.choice(links))
        elif tab_widget.isVisible():
            self.click(self.choose_point_in(tab_widget.rect()), tab_widget)

    def show_random_tab(self):
        self.show_tab(self.rng.choice(list(Tab)))
        if self.current_tab is Tab.EXPLORE:
            self.set_current_tool(self.rng.choice(list(ExploreTool)))

    def activate_random_control(self, window):
        controls = [
            control
            for control_class in (QAbstractButton, QComboBox)
            for control in window.findChildren(control_class)
            if control.isVisible()
        ]
        control = self.rng.choice([*controls, None])
        if isinstance(control, QComboBox):
            QTest.keyClick(control, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif control:
            QTest.mouseClick(control, LEFT_BUTTON)

    def close_secondary_windows(self):
        """Send random input to each popup and secondary window, and then close it."""
        while popup := QApplication.activePopupWidget():
            QTest.keyClick(popup, self.rng.choice([Qt.Key.Key_Return, Qt.Key.Key_Escape]))
            popup.close()
        main_window = self.window.main_window
        secondary_windows = [
            window
            for window in QApplication.topLevelWidgets()
            if window.isVisible()
            and window is not main_window
            and window.windowType() != Qt.WindowType.ToolTip
        ]
        for window in secondary_windows:
            input_count = self.rng.randrange(8)
            for _ in range(0 if isinstance(window, MainWindow) else input_count):
                self.activate_random_control(window)
                if not (shiboken6.isValid(window) and window.isVisible()):
                    break
            else:
                window.close()
        if secondary_windows:
            self.close_secondary_windows()  # closing a window may have opened another
        elif not main_window.isActiveWindow():
            main_window.activateWindow()
            QTest.qWaitForWindowActive(main_window, 500)

    def run_random_action(self):
        weight_by_action = {
            self.trigger_random_command: 30,
            self.press_random_key: 18,
            self.send_random_mouse_gesture: 18,
            self.click_in_current_tab: 14,
            self.type_random_text: 6,
            self.enter_random_statement: 5,
            self.show_random_tab: 4,
            self.choose_context_menu_action: 3,
            self.scroll_by_random_angle: 2,
            self.paste_random_text: 6,
        }
        (run_action,) = self.rng.choices([*weight_by_action], [*weight_by_action.values()])
        if self.is_welcome_page_visible:
            self.create_document()
        run_action()
        self.close_secondary_windows()
        if self.rng.random() < 0.7 or self.is_deterministic:
            self.wait_until_idle()
            self.close_secondary_windows()
        # This raises if the saved file could not be loaded again.
        prepare_save(self.persistent_state, Path("check.bngui"))

    def check_invariants(self):
        """Check the scene, the window's minimum size, and a round trip through a file."""
        self.wait_until_idle()
        self.assert_scene_matches_rebuild()
        self.assert_no_stale_pixels()
        min_size = self.window.main_window.minimumSizeHint()
        assert min_size.width() <= 1024 and min_size.height() <= 740, min_size
        bngui.save(self.persistent_state, path := self.output_directory / "check.bngui")
        expected = path.read_text(encoding="utf-8").splitlines()
        bngui.save(bngui.load(path), path)
        actual = path.read_text(encoding="utf-8").splitlines()
        assert actual == expected, "\n".join([*difflib.unified_diff(expected, actual)][:30])

    def undo_all_commands(self):
        """Undo every command by keyboard, and check that `initial_state` is restored."""
        self.wait_until_idle()
        self.close_secondary_windows()
        self.activate_window()
        self.focus_canvas()
        self.press_keys("Esc")
        self.stop_lesson()
        for _ in range(self.undo_index):
            self.press_keys("Ctrl+Z")
        assert self.undo_index == 0, QApplication.focusWidget()
        assert self.document_state == self.initial_state


def get_resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def exit_with_error(message):
    print(message, *traceback.format_stack()[-8:], file=sys.stderr, flush=True)
    os._exit(1)


def handle_qt_message(_message_type, _context, message):
    if not message.startswith(IGNORED_QT_MESSAGES):
        exit_with_error(f"Qt: {message}")


def main(seed, action_count, output_directory, is_deterministic):
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        os.environ[variable] = str(output_directory)
    faulthandler.enable()
    qInstallMessageHandler(handle_qt_message)
    app = application.Application()
    sys.excepthook = lambda *error: exit_with_error("".join(traceback.format_exception(*error)))
    monkey = Monkey(seed, output_directory, is_deterministic)
    for count in range(1, action_count + 1):
        faulthandler.dump_traceback_later(ACTION_TIMEOUT, exit=True)
        monkey.run_random_action()
        if count % CHECK_ACTION_COUNT == 0:
            monkey.check_invariants()
        if count % ROUND_ACTION_COUNT == 0 or count == action_count:
            monkey.undo_all_commands()
            monkey.mark_saved()
            monkey.open_example(monkey.rng.choice(EXAMPLES).name)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
            print(
                f"After {count:,}: {get_resident_megabytes()} MB, "
                f"{len(gc.get_objects()):,} objects, {len(QApplication.allWidgets())} widgets",
                flush=True,
            )
    unused_commands = monkey.actions.keys() - monkey.command_counts.keys() - EXCLUDED_COMMANDS
    print(f"Commands never triggered: {', '.join(sorted(unused_commands)) or 'none'}")
    if app.platformName() == "offscreen":  # its clipboard data would outlive the interpreter
        app.clipboard().clear()
    QTimer.singleShot(0, lambda: monkey.press_keys("Ctrl+Q"))
    return app.exec()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        sys.exit(
            main(int(sys.argv[1]), int(sys.argv[2]), Path(directory), "--deterministic" in sys.argv)
        )
