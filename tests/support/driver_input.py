"""The base of the driver: synthetic mouse and key events, and waiting for background tasks."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT_BUTTON = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
_IDLE_TIMEOUT = 60  # seconds


class InputDriver:
    """Sends input to the window of a `WindowController`.

    A point is in the coordinates of `widget`, which is the canvas by default.
    """

    def __init__(self, window):
        self.window = window
        self.canvas = window.canvas
        self.session = window.session
        self.activate_window()

    @property
    def document_state(self):
        return self.session.state

    def activate_window(self):
        """Make the main window the one that receives key events."""
        self.wait_until_active(self.window.main_window)

    @staticmethod
    def wait_until_active(window):
        """Activate the top-level widget `window`, and wait until it is exposed and active."""
        assert QTest.qWaitForWindowExposed(window)
        window.activateWindow()
        assert QTest.qWaitForWindowActive(window)

    def wait_until_idle(self, includes_canvas=True):
        """Process events until no background task, or deferred layout of the canvas, remains."""
        deadline = time.monotonic() + _IDLE_TIMEOUT
        QApplication.processEvents()
        while not (
            self.session.query.is_idle
            and self.session.inference.is_idle
            and (self.canvas.is_idle or not includes_canvas)
            and all(worker.is_idle for worker in self.window.workers)
        ):
            assert time.monotonic() < deadline, f"A task is still running after {_IDLE_TIMEOUT} s."
            time.sleep(0.001)
            QApplication.processEvents()
        QApplication.processEvents()

    def _send_mouse_event(self, send, widget, point, *arguments):
        """Send the event to the `QWindow`, so that Qt handles focus, grabs and double-clicks."""
        main_window = self.window.main_window
        send(main_window.windowHandle(), *arguments, widget.mapTo(main_window, point))

    def hover(self, point, widget=None):
        """Move the pointer to `point`."""
        self._send_mouse_event(QTest.mouseMove, widget or self.canvas, point)

    def click(self, point, widget=None, modifiers=NO_MODIFIER):
        """Click the left button at `point`."""
        self._send_mouse_event(
            QTest.mouseClick, widget or self.canvas, point, LEFT_BUTTON, modifiers
        )

    def _click_center(self, widget):
        self.click(widget.rect().center(), widget)

    def double_click(self, point):
        """Double-click the left button at `point` of the canvas."""
        self._send_mouse_event(QTest.mouseDClick, self.canvas, point, LEFT_BUTTON, NO_MODIFIER)

    def start_drag(self, start, end, widget=None, button=LEFT_BUTTON):
        """Press `button` at `start` and move to `end`, without releasing it."""
        self._send_mouse_event(QTest.mousePress, widget or self.canvas, start, button, NO_MODIFIER)
        self.hover((start + end) / 2, widget)
        self.hover(end, widget)

    def release_mouse(self, point, widget=None, button=LEFT_BUTTON):
        """Release `button` at `point`."""
        self._send_mouse_event(
            QTest.mouseRelease, widget or self.canvas, point, button, NO_MODIFIER
        )

    def drag(self, start, end, widget=None, button=LEFT_BUTTON):
        """Press `button` at `start`, and release it at `end`."""
        self.start_drag(start, end, widget, button)
        self.release_mouse(end, widget, button)

    def press_keys(self, *keys):
        """Press each of `keys`, which are `QKeySequence` strings such as "Ctrl+Z"."""
        for key in keys:
            chord = QKeySequence(key)[0]
            QTest.keyClick(
                self.window.main_window.windowHandle(), chord.key(), chord.keyboardModifiers()
            )
            QApplication.processEvents()

    def type_text(self, text, *keys):
        """Type `text` into the focus widget, and then press `keys`."""
        for character in text:
            QTest.keyClicks(QApplication.focusWidget(), character)
        self.press_keys(*keys)

    def enter_command(self, text):
        """Submit `text` in the command line, and wait until idle."""
        self.press_keys("Ctrl+F")
        self.type_text(text, "Return")
        self.wait_until_idle()
