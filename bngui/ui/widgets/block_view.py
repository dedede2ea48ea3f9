"""A widget that paints blocks and handles mouse and keyboard input, with no widget per block."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QScrollBar, QToolTip, QWidget

from bngui.graphics.qt_conversions import create_pen, to_qrect
from bngui.graphics.typesetting.fonts import get_sans_font
from bngui.graphics.typesetting.text_lines import paint_static_text
from bngui.ui.widgets import theme
from bngui.ui.widgets.block_layout import (
    CHIP_PADDING,
    MARGIN,
    REMOVE_BUTTON_WIDTH,
    LayoutItem,
    lay_out_blocks,
    measure_styled_text,
)
from bngui.ui.widgets.blocks import Block, Card, Span, to_plain_text
from bngui.ui.widgets.shortcut_text import localize_modifiers
from bngui.ui.widgets.text_fields import format_plain_tooltip

_STEP_BY_KEY = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_ACTIVATE_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_F2)
_REMOVE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class BlockView(QWidget):
    """A scrollable view of blocks, whose spans and cards can be activated, removed or reordered."""

    nodes_hovered = Signal(object)  # node ids of the hovered or focused item
    content_height_changed = Signal()

    def __init__(
        self, accessible_name: str, top_margin: float = 10.0, side_margin: float = MARGIN
    ) -> None:
        super().__init__(accessibleName=accessible_name)
        self.blocks: Sequence[Block] = ()
        self.layout_items: list[LayoutItem] = []
        self.content_height = 0
        self.last_activated_rect = QRect()  # in widget coordinates
        self._top_margin = top_margin
        self._side_margin = side_margin
        self._interactive_items: list[LayoutItem] = []
        self._selected_ids: frozenset[int] = frozenset()
        self._hovered_item: LayoutItem | None = None
        self._pressed_item: LayoutItem | None = None
        self._focus_index = 0
        self._shows_focus_ring = False
        self._scroll_bar = QScrollBar(self)
        self._scroll_bar.setSingleStep(20)
        self._scroll_bar.valueChanged.connect(self._on_scrolled)
        self.setMouseTracking(True)

    def show_blocks(self, blocks: Sequence[Block], selected_ids: Iterable[int] = ()) -> None:
        """Display `blocks`, emphasizing the items that represent a node in `selected_ids`."""
        selected_ids = frozenset(selected_ids)
        toggled_ids, self._selected_ids = selected_ids ^ self._selected_ids, selected_ids
        if blocks is not self.blocks:
            has_same_text = blocks == self.blocks
            self.blocks = blocks  # The callbacks can differ even if the text does not.
            self._update_layout()
            if not has_same_text:
                self.update()
                self.setAccessibleDescription(to_plain_text(blocks[:12]))
        for item in self.layout_items if toggled_ids else ():
            if not toggled_ids.isdisjoint(item.source.node_ids):
                self.update(self.get_item_rect(item).adjusted(-2, -2, 2, 2))

    def sizeHint(self) -> QSize:
        return QSize(100, min(self.content_height, 300))

    def get_item_rect(self, item: LayoutItem) -> QRect:
        """Return the rectangle of `item` in widget coordinates."""
        return to_qrect(item.rect).translated(0, -self._scroll_bar.value()).toRect()

    def scroll_to_item(self, item: LayoutItem) -> None:
        """Scroll by the smallest distance that makes `item` visible."""
        min_offset = round(item.rect.bottom) + 6 - self.height()
        self._scroll_bar.setValue(
            min(max(self._scroll_bar.value(), min_offset), round(item.rect.top) - 6)
        )

    def scroll_to_top(self) -> None:
        """Reset the scroll position."""
        self._scroll_bar.setValue(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        top = self._scroll_bar.value()
        bottom = top + self.height()
        focused_item = (
            self._get_focused_item() if self._shows_focus_ring and self.hasFocus() else None
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -top)
            for item in self.layout_items:
                if item.rect.bottom >= top and item.rect.top <= bottom:
                    self._paint_item(painter, item)
            if focused_item:
                painter.setPen(create_pen(theme.get_palette().accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(to_qrect(focused_item.rect).adjusted(-2, 0, 2, 0), 6, 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll_bar.move(self.width() - 12, 2)
        if event.size().width() != event.oldSize().width():
            self._update_layout()
        self._update_scroll_range()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_bar.setValue(
            self._scroll_bar.value() - (event.pixelDelta().y() or event.angleDelta().y() // 2)
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set_hovered_item(self._find_item_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hovered_item(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._shows_focus_ring = False
        is_left_button = event.button() == Qt.MouseButton.LeftButton
        self._pressed_item = self._find_item_at(event.position()) if is_left_button else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_item = self._pressed_item
        self._pressed_item = None
        item = self._find_item_at(event.position())
        if not (pressed_item and item):
            return
        source = item.source
        if source != pressed_item.source:
            self._drop_item(pressed_item, item)
        elif (
            isinstance(source, Span)
            and source.on_remove
            and (event.position().x() > item.rect.right - REMOVE_BUTTON_WIDTH - CHIP_PADDING + 3)
        ):
            source.on_remove()
        else:
            self._activate_item(item)
        self._set_hovered_item(self._find_item_at(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_from_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        item = (
            self._find_item_at(QPointF(event.pos())) if is_from_mouse else self._get_focused_item()
        )
        if item and isinstance(span := item.source, Span) and (on_reorder := span.on_reorder):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(localize_modifiers("Move Earlier\tCtrl+Left"), lambda: on_reorder(-1))
            menu.addAction(localize_modifiers("Move Later\tCtrl+Right"), lambda: on_reorder(1))
            if span.on_remove:
                menu.addAction("Remove\tDel", span.on_remove)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        # Keys act on the focused item only after an arrow key or Tab has shown the focus ring.
        item = self._get_focused_item() if self._shows_focus_ring else None
        if key in _STEP_BY_KEY:
            self._shows_focus_ring = True
        span = item.source if item and isinstance(item.source, Span) else None
        if key in _STEP_BY_KEY and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            previous_blocks = self.blocks
            if span and span.on_reorder:
                span.on_reorder(_STEP_BY_KEY[key])
            self._move_focus(_STEP_BY_KEY[key] if self.blocks != previous_blocks else 0)
        elif key in _STEP_BY_KEY:
            self._move_focus(_STEP_BY_KEY[key])
        elif key in _ACTIVATE_KEYS and item:
            self._activate_item(item)
        elif key in _REMOVE_KEYS and span and span.on_remove:
            span.on_remove()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._shows_focus_ring = True
            self._move_focus(0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._set_hovered_item(None)
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            item = self._find_item_at(QPointF(event.pos()))
            tooltip = item.source.tooltip if item and isinstance(item.source, Span) else ""
            QToolTip.showText(event.globalPos(), format_plain_tooltip(tooltip), self)
            return True
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(
                event.key() in _REMOVE_KEYS
                or (self._shows_focus_ring and event.key() in _ACTIVATE_KEYS)
            )
            return event.isAccepted()
        return super().event(event)

    def _update_layout(self) -> None:
        self.layout_items, height = lay_out_blocks(
            self.blocks, self.width(), self._top_margin, self._side_margin
        )
        self._interactive_items = [item for item in self.layout_items if item.source.on_activate]
        self.setFocusPolicy(
            Qt.FocusPolicy.StrongFocus if self._interactive_items else Qt.FocusPolicy.NoFocus
        )
        if (height := round(height)) != self.content_height:
            self.content_height = height
            self.content_height_changed.emit()
        self._update_scroll_range()

    def _update_scroll_range(self) -> None:
        self._scroll_bar.setRange(0, max(0, self.content_height - self.height()))
        self._scroll_bar.setPageStep(self.height())
        # A width of 0 is cheaper than hiding the scroll bar.
        self._scroll_bar.resize(10 if self._scroll_bar.maximum() > 8 else 0, self.height() - 4)

    def _on_scrolled(self) -> None:
        self.update()

    def _get_focused_item(self) -> LayoutItem | None:
        return (
            self._interactive_items[min(self._focus_index, len(self._interactive_items) - 1)]
            if self._interactive_items
            else None
        )

    def _move_focus(self, step: int) -> None:
        self._focus_index = max(0, min(self._focus_index + step, len(self._interactive_items) - 1))
        if item := self._get_focused_item():
            self.scroll_to_item(item)
            self.nodes_hovered.emit(item.source.node_ids)
        self.update()

    def _find_item_at(self, position: QPointF) -> LayoutItem | None:
        x, y = position.x(), position.y() + self._scroll_bar.value()
        for item in reversed(self._interactive_items):
            if item.rect.left <= x <= item.rect.right and item.rect.top <= y <= item.rect.bottom:
                return item
        return None

    def _set_hovered_item(self, item: LayoutItem | None) -> None:
        self.nodes_hovered.emit(item.source.node_ids if item else ())
        if item is not self._hovered_item:
            self._hovered_item = item
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if item else Qt.CursorShape.ArrowCursor
            )
            self.update()

    def _activate_item(self, item: LayoutItem) -> None:
        self._focus_index = next(
            i for i, target in enumerate(self._interactive_items) if target is item
        )
        self.last_activated_rect = self.get_item_rect(item)
        if item.source.on_activate:
            item.source.on_activate()

    def _drop_item(self, dragged_item: LayoutItem, target_item: LayoutItem) -> None:
        """Move the span of `dragged_item` to the index of `target_item`, if they share a row."""
        span, target_span = dragged_item.source, target_item.source
        if (
            isinstance(span, Span)
            and span.on_reorder
            and dragged_item.row
            and dragged_item.row == target_item.row
        ):
            movable_spans = [row_span for row_span in dragged_item.row.spans if row_span.on_reorder]
            if target_span in movable_spans:
                span.on_reorder(movable_spans.index(target_span) - movable_spans.index(span))

    def _paint_item(self, painter: QPainter, item: LayoutItem) -> None:
        source = item.source
        palette = theme.get_palette()
        rect = to_qrect(item.rect)
        is_hovered = self._hovered_item is not None and self._hovered_item.source == source
        if isinstance(source, Card):
            border_color = "accent" if is_hovered else source.border_color or source.fill_color
            painter.setPen(create_pen(getattr(palette, border_color), 1))
            painter.setBrush(QColor(getattr(palette, source.fill_color)))
            painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            if not self._selected_ids.isdisjoint(source.node_ids):
                painter.fillRect(
                    QRectF(rect.x(), rect.y() + 8, 3, rect.height() - 16), QColor(palette.accent)
                )
            return
        style = source.style
        x = rect.x()
        is_selected = len(source.node_ids) == 1 and source.node_ids[0] in self._selected_ids
        if style.fill_color:
            painter.setPen(
                create_pen(palette.accent, 1.2) if is_selected or is_hovered else Qt.PenStyle.NoPen
            )
            painter.setBrush(QColor(getattr(palette, style.fill_color)))
            radius = rect.height() / 2 - 2
            painter.drawRoundedRect(rect.adjusted(0, 2, 0, -2), radius, radius)
            text_area_width = rect.width() - (REMOVE_BUTTON_WIDTH if source.on_remove else 0)
            x += (text_area_width - measure_styled_text(item.text, style)) / 2
        baseline = round(rect.center().y() + style.font_size * 0.36)
        painter.setFont(font := get_sans_font(style.font_size, style.is_bold))
        painter.setPen(
            QColor(
                palette.accent
                if is_selected and not style.fill_color
                else getattr(palette, style.color)
            )
        )
        paint_static_text(painter, item.text, font, x, baseline)
        if source.on_remove:
            painter.setPen(QColor(palette.muted))
            painter.drawText(QPointF(rect.right() - CHIP_PADDING - 8, baseline), "×")
        elif (is_hovered or is_selected) and not style.fill_color:
            painter.drawLine(QPointF(x, baseline + 2.5), QPointF(rect.right(), baseline + 2.5))
