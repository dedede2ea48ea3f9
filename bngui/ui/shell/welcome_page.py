"""The first screen: a blank canvas, the course, the examples and recent files."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QLabel,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.typesetting.fonts import get_sans_font, get_serif_font
from bngui.ui.files.examples import EXAMPLES
from bngui.ui.widgets import theme

_TILE_WIDTH, _TILE_HEIGHT = 204, 154
_CAPTION_HEIGHT = 46
_COLUMN_COUNT = 4
_TILE_SPACING = 12


class WelcomeTile(QAbstractButton):
    """A button with a title, a description, and a thumbnail or a symbol."""

    painted = Signal()

    def __init__(self, title: str, description: str, symbol: str = "") -> None:
        super().__init__(text=title)
        self.setAccessibleDescription(description)
        self.paint_thumbnail: Callable[[QPainter, float, float], None] | None = None
        self._symbol = symbol  # painted if there is no thumbnail
        self.setFixedSize(_TILE_WIDTH, _TILE_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, has_focus = theme.get_palette(), self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                create_pen(palette.accent if has_focus else palette.border, 1.5 if has_focus else 1)
            )
            painter.setBrush(QColor(palette.chip if self.underMouse() else palette.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 10, 10)
            for text, font, color, y in (
                (self.text(), get_sans_font(14, bold=True), palette.foreground, _TILE_HEIGHT - 28),
                (self.accessibleDescription(), get_sans_font(12), palette.muted, _TILE_HEIGHT - 11),
            ):
                painter.setFont(font)
                painter.setPen(QColor(color))
                painter.drawText(QPointF(14, y), text)
            area = QRectF(0, 0, _TILE_WIDTH, _TILE_HEIGHT - _CAPTION_HEIGHT)
            if self.paint_thumbnail:
                self.paint_thumbnail(painter, area.width(), area.height())
            elif self._symbol:
                painter.setPen(create_pen(palette.accent, 1.5, (3, 2.5)))
                painter.drawEllipse(area.center(), 26, 26)
                painter.setFont(get_sans_font(26))
                painter.drawText(area.translated(0, -2), Qt.AlignmentFlag.AlignCenter, self._symbol)
        self.painted.emit()


class WelcomePage(QScrollArea):
    """A grid of tiles, which are inactive until `connect_welcome_page` has been called."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.blank_tile = WelcomeTile("Blank canvas", "draw your own", "+")
        self.course_tile = WelcomeTile("Take the course", "from the rules to plates", "→")
        self.tile_by_example = {example: WelcomeTile(*example) for example in EXAMPLES}
        self.tiles = [self.blank_tile, self.course_tile, *self.tile_by_example.values()]
        grid = QGridLayout()
        grid.setSpacing(_TILE_SPACING)
        for index, tile in enumerate(self.tiles):
            grid.addWidget(tile, *divmod(index, _COLUMN_COUNT))
        title = QLabel("Draw a network. Ask what is independent. See why.")
        title.setFont(get_serif_font(30))
        self.footer = QWidget()
        self.footer.setFixedSize(
            width := _COLUMN_COUNT * (_TILE_WIDTH + _TILE_SPACING) - _TILE_SPACING, 52
        )
        column = QWidget()
        column.setFixedWidth(width)
        layout = QVBoxLayout(column)
        layout.setSpacing(12)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(title)
        layout.addLayout(grid)
        layout.addWidget(self.footer)
        page = QWidget()
        QVBoxLayout(page).addWidget(column, 0, Qt.AlignmentFlag.AlignCenter)
        self.setWidget(page)
