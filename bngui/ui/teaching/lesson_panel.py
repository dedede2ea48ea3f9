"""The Lesson tab: the list of steps, and the title and caption of the current step."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QListWidget, QVBoxLayout, QWidget

from bngui.formatting import format_count
from bngui.model.lesson import LessonStep
from bngui.text.runs import to_plain_text
from bngui.ui.session.session import Session
from bngui.ui.teaching.lesson_player import LessonPlayer
from bngui.ui.widgets.block_view import BlockView
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    LINK_STYLE,
    ActionCallback,
    Block,
    Span,
    build_heading,
    build_note,
    build_row,
)
from bngui.ui.widgets.shortcut_text import localize_modifiers
from bngui.ui.widgets.text_fields import MultilineValueField, ValueField, commit_focused_field

_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_OFFSET_BY_KEY: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class _StepListWidget(QListWidget):
    """Selecting a row plays the step. Dragging it, or Ctrl+Up and Ctrl+Down, moves it."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self.setAccessibleName("Steps")
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.clicked.connect(lambda index: player.play_step(index.row()))

    def event(self, event: QEvent) -> bool:
        is_shortcut_override = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut_override and isinstance(event, QKeyEvent) and event.key() in _DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        player = self._player
        offset = _OFFSET_BY_KEY.get(event.key())
        if offset and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            player.move_step(player.step_index, player.step_index + offset)
        elif event.key() in _DELETE_KEYS and player.steps:
            player.remove_step()
        elif event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)
            is_enter_key = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if player.steps and (is_enter_key or self.currentRow() != player.step_index):
                player.play_step(max(0, self.currentRow()))

    def dropEvent(self, event: QDropEvent) -> None:
        target_row = self.indexAt(event.position().toPoint()).row()
        if target_row < 0:
            new_index = self.count()
        elif self.dropIndicatorPosition() == QListWidget.DropIndicatorPosition.BelowItem:
            new_index = target_row + 1
        else:
            new_index = target_row
        old_index = self.currentRow()
        if new_index > old_index:
            new_index -= 1  # Removing the dragged row shifts the later rows up.
        # Qt must not move the item: `LessonPanel.refresh` updates the list from the document.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self._player.move_step(old_index, new_index)


class LessonPanel(QWidget):
    """Lists and edits the steps of the lesson."""

    def __init__(
        self,
        session: Session,
        player: LessonPlayer,
        exit_lesson: ActionCallback,
        copy_course: ActionCallback,
    ) -> None:
        super().__init__()
        self._session = session
        self._player = player
        self._copy_course = copy_course
        self._exit_lesson = exit_lesson
        self._listed_steps: tuple[LessonStep, ...] | None = None
        self._bound_step_index = -1
        self.header_view = BlockView("Lesson", side_margin=0)
        self.tools_view = BlockView("Step tools", top_margin=2, side_margin=0)
        self.step_list = _StepListWidget(player)
        self.title_field = ValueField("Title", "Title")
        self.caption_field = MultilineValueField("Caption", r"Caption. Mathematics: $p(a \mid b)$")
        self.caption_field.setFixedHeight(104)
        self.title_field.returnPressed.connect(self.caption_field.setFocus)
        self.vote_checkbox = QCheckBox("Begin with a vote")
        self.vote_checkbox.setToolTip(
            "A line of --- in the caption parts the question from the answer."
        )
        self.vote_checkbox.clicked.connect(player.set_vote)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 0, 16, 4)
        layout.setSpacing(6)
        for widget in (
            self.header_view,
            self.step_list,
            self.title_field,
            self.caption_field,
            self.vote_checkbox,
            self.tools_view,
        ):
            layout.addWidget(widget, 1 if widget is self.step_list else 0)
        for view in (self.header_view, self.tools_view):
            view.content_height_changed.connect(
                lambda view=view: view.setFixedHeight(view.content_height)
            )
        self.setFocusProxy(self.step_list)
        session.changed.connect(self.refresh_content)

    def add_step(self) -> None:
        """Capture the canvas as a new step, and focus its title field."""
        if self._player.add_step():
            self.title_field.setFocus()

    def refresh_content(self) -> None:
        """Update the list, the fields and the tools from the player, if the tab is visible."""
        if not self.isVisible():
            return
        player = self._player
        steps = player.steps
        index = player.step_index
        if steps is not self._listed_steps:
            self._listed_steps = steps
            self._populate_list(steps)
        if self.step_list.currentRow() != index:
            self.step_list.setCurrentRow(index)
        self.step_list.setDragEnabled(player.is_editable)
        for widget in (self.title_field, self.caption_field, self.vote_checkbox):
            widget.setVisible(player.is_editable)
        if player.is_editable:
            is_new_step = index != self._bound_step_index
            self._bound_step_index = index
            step = steps[index]
            self.title_field.bind_value(
                step.title, partial(player.set_title, index), is_new_target=is_new_step
            )
            self.caption_field.bind_value(
                step.caption, partial(player.set_caption, index), is_new_target=is_new_step
            )
            self.vote_checkbox.setChecked(step.has_vote)
        self.header_view.show_blocks(self._build_header_blocks())
        self.tools_view.show_blocks(self._build_tool_blocks())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            commit_focused_field()
            self._exit_lesson()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_content()

    def _populate_list(self, steps: tuple[LessonStep, ...]) -> None:
        while self.step_list.count() > len(steps):
            self.step_list.takeItem(len(steps))
        self.step_list.addItems([""] * (len(steps) - self.step_list.count()))
        for index, step in enumerate(steps):
            label = to_plain_text(step.title or step.caption[:80]) or "Untitled"
            if step.has_vote:
                label += "  ·  vote"
            self.step_list.item(index).setText(f"{index + 1}   {label}")

    def _build_header_blocks(self) -> list[Block]:
        player = self._player
        title = build_heading(
            "Course" if self._session.lesson.is_read_only else "Lesson",
            format_count(len(player.steps), "step"),
        )
        if not player.steps:
            return [
                title,
                build_note("Set the canvas up as the class should see it, then add a step."),
            ]
        if player.current_step is None:
            return [title, build_note("Click a step to play it. F5 presents them all.")]
        update_hint = "What you try on the canvas is kept only by Update."
        return [
            title,
            build_note(
                update_hint if player.is_editable else "Try anything: the course stays as it is."
            ),
        ]

    def _build_tool_blocks(self) -> list[Block]:
        player = self._player
        index = player.step_index
        step_number = index + 1

        def build_button(text: str, tip: str, callback: ActionCallback) -> Span:
            def on_click() -> None:
                commit_focused_field()
                callback()

            return Span(text, CHIP_STYLE, tooltip=tip, on_activate=on_click)

        tools = [build_button("Add step", "Capture the canvas as a new step", self.add_step)]
        if player.is_editable:
            tools += [
                build_button(
                    "Update", f"Capture the canvas again as step {step_number}", player.update_step
                ),
                build_button(
                    "↑",
                    localize_modifiers("Move it earlier (Ctrl+Up)"),
                    lambda: player.move_step(index, index - 1),
                ),
                build_button(
                    "↓",
                    localize_modifiers("Move it later (Ctrl+Down)"),
                    lambda: player.move_step(index, index + 1),
                ),
                build_button("Delete", f"Delete step {step_number}", player.remove_step),
            ]
        blocks: list[Block] = [] if self._session.lesson.is_read_only else [build_row(*tools)]
        if player.current_step:
            links = [
                Span(
                    "Leave",
                    LINK_STYLE,
                    tooltip="Back to your own network (Esc)",
                    on_activate=self._exit_lesson,
                ),
                Span(
                    "Keep this network",
                    LINK_STYLE,
                    leading_space=8,
                    tooltip="In place of your own",
                    on_activate=player.keep_step_network,
                ),
            ]
            if self._session.lesson.is_read_only:
                tip = "Open the course as a file"
                links.append(
                    Span(
                        "Edit a copy",
                        LINK_STYLE,
                        leading_space=8,
                        tooltip=tip,
                        on_activate=self._copy_course,
                    )
                )
            blocks.append(build_row(*links))
        return blocks
