"""The container of the canvas, the slide headline, the narration and the factorization bar."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bngui.graphics.overlays.slide_text import (
    HEADLINE_HEIGHT,
    SlideTextLayout,
    lay_out_slide_text,
    paint_headline,
)
from bngui.teaching.narration import build_narration, should_show_factorization
from bngui.text.runs import to_plain_text
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.canvas.factorization_bar import FactorizationBar
from bngui.ui.teaching.lesson_player import LessonPlayer
from bngui.ui.widgets import theme

_REFERENCE_SIZE = (1024, 768)  # the screen size in pixels at which the scale is 1
_MIN_SCALE = 0.62
_MAGNIFICATION = 1.55  # of the callouts and the legend, at `_REFERENCE_SIZE`


class SlideView(QWidget):
    """Positions its children without a `QLayout`, so a step is painted once, at its final size."""

    def __init__(self, canvas: EditorView, player: LessonPlayer) -> None:
        super().__init__(accessibleName="Narration")
        self._canvas = canvas
        self._player = player
        self._session = canvas.session
        self.factorization_bar = FactorizationBar(canvas.session)
        self.headline: tuple[str, str] | None = None
        self.narration: SlideTextLayout | None = None
        self._message = ""
        self._scale = 1.0
        canvas.setParent(self)
        self.factorization_bar.setParent(self)
        self.setMinimumSize(360, 320)
        canvas.session.changed.connect(self.refresh_content)

    def show_message(self, message: str) -> None:
        """Display a status message in the headline while presenting hides the status bar."""
        self._message = message
        if self._player.is_presenting:
            self.refresh_content()

    def refresh_content(self) -> None:
        """Update the headline and the narration, and give the remaining height to the canvas."""
        step = self._player.current_step
        is_presenting = self._player.is_presenting
        width, height = self.width(), self.height()
        scale = max(_MIN_SCALE, min(width / _REFERENCE_SIZE[0], height / _REFERENCE_SIZE[1]))
        shows_headline = is_presenting or step is not None
        shows_narration = shows_headline or self._session.presentation.is_voting
        layout = self._layout_narration(width / scale) if shows_narration else None
        headline = self._format_headline() if shows_headline else None
        if (layout, headline, scale) != (self.narration, self.headline, self._scale):
            self.narration = layout
            self.headline = headline
            self._scale = scale
            texts = (*(headline or ()), *(layout.line[:2] if layout else ()), self._get_caption())
            self.setAccessibleDescription(to_plain_text(" ".join(texts)))
            self.update()
        magnification = _MAGNIFICATION * scale if is_presenting else 1.0
        top = round(HEADLINE_HEIGHT * scale) if headline else 0
        bottom = height - (round(layout.height * scale) if layout else 0)
        shows_factorization = self._should_show_factorization()
        self.factorization_bar.setVisible(shows_factorization)
        if shows_factorization:
            self.factorization_bar.set_magnification(magnification)
            bottom -= self.factorization_bar.height()
            self.factorization_bar.setGeometry(0, bottom, width, self.factorization_bar.height())
        self._canvas.set_controls_visible(not is_presenting)
        self._canvas.set_magnification(magnification)
        self._canvas.setGeometry(0, top, width, bottom - top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_content()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = theme.get_palette()
        width = self.width() / self._scale
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._scale, self._scale)
            if self.headline:
                paint_headline(painter, *self.headline, width, palette)
            if self.narration and self.narration.height:
                painter.translate(0, self.height() / self._scale - self.narration.height)
                painter.fillRect(QRectF(0, 0, width, 1 / self._scale), QColor(palette.border))
                self.narration.paint_text(painter, palette)

    def _get_caption(self) -> str:
        step = self._player.current_step
        return step.get_visible_caption(self._session.presentation.is_voting) if step else ""

    def _layout_narration(self, width: float) -> SlideTextLayout:
        session = self._session
        line = build_narration(
            session.ground_network,
            session.query.result,
            session.presentation.current_reveal,
            session.highlights.get_blanket_node_id(),
        )
        layout = lay_out_slide_text(line, self._get_caption(), width)
        if (step := self._player.current_step) and step.has_vote:
            # Reserve the height of the taller caption, so that ending the vote moves nothing.
            alternate_layout = lay_out_slide_text(
                line, step.get_visible_caption(not session.presentation.is_voting), width
            )
            return layout._replace(min_height=alternate_layout.height)
        return layout

    def _format_headline(self) -> tuple[str, str]:
        """Return the title and the status text of the headline."""
        player = self._player
        message = self._message if player.is_presenting else ""
        if player.current_step is None:
            return self._session.network.title, message or f"{self._format_key_hint()}Esc: leave"
        status = f"{player.step_index + 1} / {len(player.steps)}"
        if player.is_step_modified:
            status = f"trying things out  ·  {status}"
        return player.current_step.title, message or status

    def _format_key_hint(self) -> str:
        if self._session.presentation.is_voting:
            return "Arrow keys: reveal     "
        if self._session.query.result.query.x:
            return "F8: hold a vote     "
        return ""

    def _should_show_factorization(self) -> bool:
        if self.headline and self.narration:
            return should_show_factorization(self._session.state, self.narration.line)
        return True
