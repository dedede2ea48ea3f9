"""The spreadsheet-like editor of a conditional probability table (CPT)."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelectionModel,
    QLocale,
    QPointF,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bngui.edits import cpts as cpt_edits
from bngui.formats.tabular import cpt_cells
from bngui.graphics.qt_conversions import create_pen
from bngui.graphics.typesetting.fonts import elide_text, get_sans_font, measure_text_width
from bngui.model.arrays import Indices
from bngui.model.ids import TemplateId
from bngui.model.state import DocumentState
from bngui.ui.panels.node_inspector.cpt_model import AnyModelIndex, CptTableModel
from bngui.ui.session.session import Session
from bngui.ui.widgets import theme
from bngui.ui.widgets.text_fields import TextField, with_accessible_name

ROW_HEIGHT = 28
_CLEAR_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_ADVANCING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class _CptCellEditor(TextField):
    """The line edit for one probability."""

    def __init__(self, parent: QWidget, delegate: QStyledItemDelegate) -> None:
        super().__init__(parent)
        self._delegate = delegate

    def commit_text(self) -> None:
        self._delegate.commitData.emit(self)
        self._delegate.closeEditor.emit(self, QAbstractItemDelegate.EndEditHint.NoHint)


class _CptItemDelegate(QStyledItemDelegate):
    """Paints each probability over a bar of proportional width."""

    def __init__(self, model: CptTableModel) -> None:
        super().__init__(model)
        self._model = model

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: AnyModelIndex
    ) -> QWidget:
        return with_accessible_name(
            _CptCellEditor(parent, self), self._model.describe_cell(index.row(), index.column())
        )

    def setModelData(
        self, editor: QWidget, model: QAbstractItemModel, index: AnyModelIndex
    ) -> None:
        """Skip an unmodified editor, whose text is a rounded value."""
        if isinstance(editor, _CptCellEditor) and editor.isModified():
            super().setModelData(editor, model, index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyModelIndex) -> None:
        model = self._model
        palette = theme.get_palette()
        rect = QRectF(option.rect)
        row, column = index.row(), index.column()
        style_state = option.state
        text = model.format_cell(row, column)
        text_color = palette.muted
        if style_state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(palette.chip))
        painter.fillRect(
            QRectF(rect.x(), rect.bottom() - 1, rect.width(), 1), QColor(palette.border)
        )
        if column >= model.first_state_column:
            probability = model.get_row(row)[1][column - model.first_state_column]
            is_invalid = model.has_invalid_sum(row)
            if math.isnan(probability):
                text_color = palette.faint
            else:
                text_color = palette.error if is_invalid else palette.foreground
            if probability > 0:
                bar_width = (rect.width() - 4) * min(probability, 1)
                bar_rect = QRectF(rect.x() + 2, rect.y() + 4, bar_width, rect.height() - 9)
                bar_color = palette.error_tint if is_invalid else palette.accent_tint
                painter.fillRect(bar_rect, QColor(bar_color))
            # Round the number to fit the cell, because eliding it could remove the exponent.
            for significant_digits in (3, 2, 1):
                if measure_text_width(text, get_sans_font(13)) > rect.width() - 9:
                    text = model.format_cell(row, column, significant_digits)
        painter.setFont(get_sans_font(13))
        painter.setPen(QColor(text_color))
        painter.drawText(
            QPointF(rect.x() + 7, rect.y() + 18),
            elide_text(text or "–", get_sans_font(13), rect.width() - 9),
        )
        if style_state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(create_pen(palette.accent, 2))
            painter.drawRect(rect.adjusted(1, 1, -1, -2))


class CptView(QTableView):
    """A table view with spreadsheet navigation and clipboard operations on CPT cells."""

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.session = session
        self.cpt_model = CptTableModel(session, self)
        self.setAccessibleName("Probability table")
        self.setModel(self.cpt_model)
        self.setItemDelegate(_CptItemDelegate(self.cpt_model))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        # A header that shares the view's selection model calls the Python model for every row.
        header.setSectionsClickable(False)
        header.setSelectionModel(QItemSelectionModel(self.cpt_model, self))
        self.cpt_model.modelReset.connect(self._resize_columns)
        self.selectionModel().currentChanged.connect(self._clear_typed_states)
        self.pressed.connect(self._clear_typed_states)

    def compute_content_height(self) -> int:
        """Return the height in pixels that shows the header and up to 99 rows without scrolling."""
        scroll_bar_height = 10 if self.horizontalHeader().length() > self.viewport().width() else 0
        return (
            self.horizontalHeader().sizeHint().height()
            + ROW_HEIGHT * min(self.cpt_model.row_count, 99)
            + 2
            + scroll_bar_height
        )

    def sizeHint(self) -> QSize:
        return QSize(100, min(self.compute_content_height(), 420))

    def apply_row_edit(
        self, verb: str, edit: Callable[[DocumentState, TemplateId, Indices | None], DocumentState]
    ) -> None:
        """Apply `edit` to the selected rows, or to all rows if at most one cell is selected."""
        rows, columns = self._get_selected_ranges()
        row_indices = np.array(rows) if len(rows) * len(columns) > 1 else None
        node_id = self.cpt_model.node.id
        self.session.apply_edit(
            f"{verb} {self._describe_cpt()}",
            lambda document_state: edit(document_state, node_id, row_indices),
        )

    def copy(self, all_cells: bool = False) -> None:
        """Copy the selected cells, with headers if they include a parent column or all cells."""
        model = self.cpt_model
        rows, columns = self._get_selected_ranges()
        if all_cells or not rows:
            rows, columns = range(model.row_count), range(len(model.headers))
        state_indices = self._to_state_indices(columns) or range(len(model.node.states))
        includes_headers = (
            columns[0] < model.first_state_column
            or len(columns) * len(rows) == len(model.headers) * model.row_count
        )
        decimal_point = QLocale.system().decimalPoint()
        text = cpt_cells.format_cells(
            model.network,
            model.node,
            np.array(rows),
            state_indices,
            includes_headers,
            decimal_point,
        )
        QGuiApplication.clipboard().setText(text)
        self.session.notifier.show_message(
            "Copied. Paste it into a spreadsheet, or into another table."
        )

    def cut(self) -> None:
        """Copy the selected cells, then clear them."""
        self.copy()
        self.clear_cells()

    def paste(self) -> None:
        """Paste the clipboard text, starting at the first selected cell."""
        model = self.cpt_model
        rows, columns = self._get_selected_ranges()
        text = QGuiApplication.clipboard().text()
        state_indices = self._to_state_indices(columns)

        def paste_cells(document_state: DocumentState) -> DocumentState:
            first_cell = (rows[0] if rows else 0, state_indices[0] if state_indices else 0)
            block = cpt_cells.parse_cells(document_state.network, model.node, text, *first_cell)
            if len(block.row_indices) == 1 and len(rows) > 1 and block.row_indices[0] == rows[0]:
                block = block._replace(
                    row_indices=np.array(rows)
                )  # Repeat it in each selected row.
            return cpt_edits.set_cells(document_state, model.node.id, *block)

        self.session.apply_edit(f"Paste into {self._describe_cpt()}", paste_cells)

    def clear_cells(self) -> None:
        """Remove the probabilities from the selected cells."""
        rows, columns = self._get_selected_ranges()
        if state_indices := self._to_state_indices(columns):
            node_id = self.cpt_model.node.id
            empty_value = np.array(np.nan)
            self.session.apply_edit(
                f"Clear cells in {self._describe_cpt()}",
                lambda document_state: cpt_edits.set_cells(
                    document_state, node_id, np.array(rows), state_indices, empty_value
                ),
            )

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter and Tab move to the next cell, and Shift+Tab to the previous one."""
        hint_type = QAbstractItemDelegate.EndEditHint
        super().closeEditor(editor, hint_type.NoHint)
        model = self.cpt_model
        row, column = self.currentIndex().row(), self.currentIndex().column()
        if not model.is_last_edit_accepted:
            model.is_last_edit_accepted = True
        elif hint == hint_type.EditPreviousItem:
            self.setCurrentIndex(model.index(row, max(model.first_state_column, column - 1)))
        elif hint in (hint_type.SubmitModelCache, hint_type.EditNextItem):
            self._advance_cursor()

    def _advance_cursor(self) -> None:
        """Move to the next state's cell in row-major order, whatever the cells contain."""
        model = self.cpt_model
        row, column = self.currentIndex().row(), self.currentIndex().column()
        typed_state_indices = model.typed_state_indices | {column - model.first_state_column}
        self._clear_typed_states()
        if column + 1 < len(model.headers):
            self.setCurrentIndex(model.index(row, column + 1))
            model.typed_state_indices = typed_state_indices
        elif row + 1 < model.row_count:
            self.setCurrentIndex(model.index(row + 1, model.first_state_column))

    def _clear_typed_states(self) -> None:
        self.cpt_model.typed_state_indices = frozenset()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            command_modifiers = (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            is_typing = not event.modifiers() & command_modifiers and (
                event.text() or event.key() == Qt.Key.Key_F2
            )
            if is_typing or event.key() in _CLEAR_KEYS or self._find_shortcut_handler(event):
                event.accept()
                return True
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            # Within a row that is being typed, Enter or Tab alone accepts the cell's value.
            is_editing = self.state() == QTableView.State.EditingState
            if (
                event.key() in _ADVANCING_KEYS
                and self.cpt_model.typed_state_indices
                and not is_editing
            ):
                self._advance_cursor()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() == QTableView.State.EditingState
        if handler := self._find_shortcut_handler(event):
            handler()
        elif event.key() in _CLEAR_KEYS:
            self.clear_cells()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_editing:
            self.edit(self.currentIndex(), QTableView.EditTrigger.EditKeyPressed, event)
        else:
            if event.text().strip() and not is_editing:
                self._move_to_probability_column()
            super().keyPressEvent(event)

    def _find_shortcut_handler(self, event: QKeyEvent) -> Callable[[], None] | None:
        handler_by_key: dict[QKeySequence.StandardKey, Callable[[], None]] = {
            QKeySequence.StandardKey.Copy: self.copy,
            QKeySequence.StandardKey.Cut: self.cut,
            QKeySequence.StandardKey.Paste: self.paste,
            QKeySequence.StandardKey.SelectAll: self.selectAll,
        }
        return next(
            (handler for key, handler in handler_by_key.items() if event.matches(key)), None
        )

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self.currentIndex().isValid() and event.reason() != Qt.FocusReason.MouseFocusReason:
            self._move_to_probability_column()
        super().focusInEvent(event)

    def _move_to_probability_column(self) -> None:
        if (current_index := self.currentIndex()).column() < self.cpt_model.first_state_column:
            self.setCurrentIndex(
                self.cpt_model.index(max(0, current_index.row()), self.cpt_model.first_state_column)
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._resize_columns()

    def _describe_cpt(self) -> str:
        return f"the table of {self.session.captions.get_caption(self.cpt_model.node.id)}"

    def _get_selected_ranges(self) -> tuple[range, range]:
        if (selection := self.selectionModel().selection()).isEmpty():
            return range(0), range(0)
        selection_range = selection.first()
        return range(selection_range.top(), selection_range.bottom() + 1), range(
            selection_range.left(), selection_range.right() + 1
        )

    def _to_state_indices(self, columns: range) -> range:
        first_state_column = self.cpt_model.first_state_column
        return range(
            max(0, columns.start - first_state_column), max(0, columns.stop - first_state_column)
        )

    def _resize_columns(self) -> None:
        model = self.cpt_model
        texts_by_column = [
            *(
                (name, *axis[1][:50])
                for name, axis in zip(model.headers, model.row_axes, strict=False)
            ),
            *((state_name, "0.0000") for state_name in model.node.states),
        ]
        max_width = 190 if model.node.is_noisy_max else 130
        widths = [
            min(
                max_width,
                15 + max(measure_text_width(text, get_sans_font(13, True)) for text in texts),
            )
            for texts in texts_by_column
        ]
        viewport_width = self.viewport().width()
        if widths and sum(widths) > viewport_width >= sum(min(width, 66) for width in widths):
            widths = [min(width, 66) for width in widths]  # Elide the text to avoid scrolling.
        extra_width = max(0, viewport_width - sum(widths)) / max(1, len(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, int(width + extra_width))
        if model.row_count:  # Scroll past the first parent columns if they hide the probabilities.
            self.updateGeometries()
            parents_width = sum(widths[: model.first_state_column])
            needs_scrolling = parents_width > viewport_width - 70
            self.horizontalScrollBar().setValue(
                int(parents_width - viewport_width / 3) if needs_scrolling else 0
            )
