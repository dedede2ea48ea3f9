"""Presentation mode: the canvas alone, in full screen."""

from PySide6.QtCore import QObject, Qt, Signal

from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.session.presentation_state import PresentationState
from bngui.ui.teaching.lesson_player import LessonPlayer
from bngui.ui.teaching.slide_view import SlideView


class PresentationController(QObject):
    """Switches the window that contains `slide_view` between editing and presenting."""

    about_to_present = Signal()
    presenting_changed = Signal(bool)  # The window then hides or shows its bars and panels.

    def __init__(
        self,
        presentation: PresentationState,
        canvas: EditorView,
        player: LessonPlayer,
        slide_view: SlideView,
    ) -> None:
        super().__init__(slide_view)
        self._presentation = presentation
        self._canvas = canvas
        self._player = player
        self._slide_view = slide_view
        self._previous_window_state = Qt.WindowState.WindowNoState
        self._has_started_lesson = False

    def toggle_presenting(self, with_lesson: bool = True) -> None:
        """Enter or leave presentation mode. Entering `with_lesson` plays the first step."""
        window = self._slide_view.window()
        player = self._player
        is_entering = not self._presentation.is_presenting
        if is_entering:
            self._previous_window_state = window.windowState()
            self._has_started_lesson = (
                with_lesson and bool(player.steps) and player.current_step is None
            )
            self.about_to_present.emit()
            self._canvas.fit_in_view()
            if self._has_started_lesson:
                player.play_step(0)
        elif self._has_started_lesson:
            player.stop_playing()
        self._presentation.set_presenting(is_entering)
        self.presenting_changed.emit(is_entering)
        self._canvas.setFocus()
        window.setWindowState(
            Qt.WindowState.WindowFullScreen if is_entering else self._previous_window_state
        )
        self._slide_view.refresh_content()
        if not is_entering and player.current_step is None:
            self._canvas.fit_in_view()
