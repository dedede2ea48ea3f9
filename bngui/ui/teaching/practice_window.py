"""The practice window, separate from the editor because its panels would reveal the answers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from bngui.errors import Error
from bngui.graphics.typesetting.fonts import get_sans_font
from bngui.graphics.typesetting.paragraphs import fit_paragraph
from bngui.model.state import DocumentState
from bngui.teaching.misconceptions import Misconception
from bngui.teaching.question_generator import LEVELS, QuestionGenerator
from bngui.teaching.questions import Question, QuestionKind, StudentResponse
from bngui.teaching.solutions import (
    WorkedSolution,
    build_question_highlights,
    build_worked_solution,
)
from bngui.text.runs import to_plain_text
from bngui.ui.teaching.question_view import QuestionView
from bngui.ui.widgets import theme
from bngui.ui.widgets.text_fields import create_button, create_plain_label, with_accessible_name
from bngui.viewmodel.highlights import Highlights, NodeHighlight

_MARGIN = 24
_NODE_PICKING_HINT = "Click nodes, or use the arrow keys and Space. Then press Enter."


class _PracticeTextView(QWidget):
    """A colored heading and two paragraphs, at a fixed height so that the graph does not move."""

    def __init__(self, accessible_name: str, height: int, font_size: int) -> None:
        super().__init__(accessibleName=accessible_name)
        self.setFixedHeight(height)
        self._font_size = font_size
        self.set_content()

    def set_content(
        self, heading: str = "", text: str = "", details: str = "", is_correct: bool | None = None
    ) -> None:
        """Replace the texts. Unless it is None, `is_correct` colors the heading and background."""
        self._content = heading, text, details, is_correct
        self.setAccessibleDescription(
            to_plain_text(" ".join(filter(None, (heading, text, details))))
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        heading, text, details, is_correct = self._content
        palette = theme.get_palette()
        if is_correct is None:
            heading_color, background_color = palette.foreground, palette.background
        elif is_correct:
            heading_color, background_color = palette.good, palette.good_tint
        else:
            heading_color, background_color = palette.error, palette.error_tint
        width = self.width() - 2 * _MARGIN
        top = 12.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(background_color))
            if heading:
                painter.setPen(QColor(heading_color))
                painter.setFont(get_sans_font(16, bold=True))
                painter.drawText(_MARGIN, 27, heading)
                top = 37
            for paragraph_text, font_sizes, max_height, color in (
                (text, (self._font_size, self._font_size - 2, 15), 66, palette.foreground),
                (details, (17, 16, 15, 13), 200, palette.foreground if heading else palette.muted),
            ):
                available_height = min(self.height() - top - 6, max_height)
                paragraph = fit_paragraph(paragraph_text, font_sizes, width, available_height)
                painter.setPen(QColor(color))
                paragraph.paint_text(painter, _MARGIN, top)
                top += paragraph.height + 4


class PracticeWindow(QWidget):
    """Asks generated questions, grades the replies and displays the worked solutions."""

    def __init__(self, parent: QWidget, get_document_state: Callable[[], DocumentState]) -> None:
        super().__init__(parent, Qt.WindowType.Window, windowTitle="Practice – bngui")
        self._get_document_state = get_document_state
        self.question_generator = QuestionGenerator()
        self.question: Question | None = None
        self._solution: WorkedSolution | None = None
        self._misconception: Misconception | None = None
        self._is_reply_correct = False
        self._picked_ids = frozenset[int]()
        self._path_index = 0
        self._correct_count = 0
        self._reply_count = 0
        self.kind_selector = self._create_combo_box(
            "Kind", ["All kinds of question", *(kind.value for kind in QuestionKind)]
        )
        self.level_selector = self._create_combo_box(
            "Level", [f"Level {level}" for level in LEVELS]
        )
        self.source_selector = self._create_combo_box(
            "Graphs", ["Random graphs", "The open network"]
        )
        self.score_label = create_plain_label(tone="muted")
        self.prompt_view = _PracticeTextView("Question", 84, 25)
        self.feedback_view = _PracticeTextView("Feedback", 178, 19)
        self.question_view = QuestionView()
        self.question_view.node_picked.connect(self._toggle_node)
        self.yes_button = self._create_button("&Yes", partial(self._submit_reply, True))
        self.no_button = self._create_button("&No", partial(self._submit_reply, False))
        self.next_path_button = self._create_button("Next &Path", self._show_next_path)
        self.continue_button = self._create_button("Check", self._on_continue_clicked)
        self._build_layout()
        self.show_next_question()

    def show_next_question(self) -> None:
        """Generate and display a question of the selected kind and level."""
        kinds = list(QuestionKind)
        if (item_index := self.kind_selector.currentIndex()) > 0:  # Item 0 selects all kinds.
            kinds = [kinds[item_index - 1]]
        document_state = self._get_document_state() if self.source_selector.currentIndex() else None
        self._solution = None
        self._picked_ids = frozenset()
        self._path_index = 0
        try:
            self.question = question = self.question_generator.generate_question(
                LEVELS[self.level_selector.currentIndex()], kinds, document_state
            )
        except Error as error:
            self.question = None
            self.prompt_view.set_content(
                text=f"{error} Choose random graphs, or open another network."
            )
            self.feedback_view.set_content()
        else:
            self.prompt_view.set_content(text=question.prompt)
            input_hint = (
                _NODE_PICKING_HINT if question.selectable_ids else "Press Y for yes, or N for no."
            )
            self.feedback_view.set_content(details=f"{question.subgraph_notice} {input_hint}")
        self._update_widgets()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        button_by_key = {
            Qt.Key.Key_Y: self.yes_button,
            Qt.Key.Key_N: self.no_button,
            Qt.Key.Key_P: self.next_path_button,
            Qt.Key.Key_Return: self.continue_button,
            Qt.Key.Key_Enter: self.continue_button,
        }
        if (target_button := button_by_key.get(Qt.Key(event.key()))) and target_button.isVisible():
            target_button.click()
        elif event.key() == Qt.Key.Key_Escape:
            self.close()

    def _create_combo_box(self, accessible_name: str, options: list[str]) -> QComboBox:
        combo_box = with_accessible_name(QComboBox(), accessible_name)
        combo_box.addItems(options)
        combo_box.activated.connect(self.show_next_question)
        return combo_box

    def _create_button(self, text: str, callback: Callable[[], None]) -> QPushButton:
        push_button = create_button(text, callback)
        push_button.setMinimumWidth(96)
        return push_button

    def _build_layout(self) -> None:
        selector_layout, button_layout, main_layout = (
            QHBoxLayout(),
            QHBoxLayout(),
            QVBoxLayout(self),
        )
        for combo_box in (self.kind_selector, self.level_selector, self.source_selector):
            selector_layout.addWidget(combo_box)
        selector_layout.addStretch(1)
        button_layout.addWidget(self.score_label, 1)
        for widget in (
            self.yes_button,
            self.no_button,
            self.next_path_button,
            self.continue_button,
        ):
            button_layout.addWidget(widget)
        for row_layout in (selector_layout, button_layout):
            row_layout.setContentsMargins(_MARGIN, 8, _MARGIN, 8)
            row_layout.setSpacing(8)
        main_layout.setContentsMargins(0, 0, 0, 0)
        main_layout.setSpacing(0)
        main_layout.addLayout(selector_layout)
        for view in (self.prompt_view, self.question_view, self.feedback_view):
            main_layout.addWidget(view, 1 if view is self.question_view else 0)
        main_layout.addLayout(button_layout)

    def _toggle_node(self, node_id: int) -> None:
        self._picked_ids ^= {node_id}
        self._update_widgets()

    def _on_continue_clicked(self) -> None:
        if self._solution:
            self.show_next_question()
        else:
            self._submit_reply(self._picked_ids)

    def _show_next_path(self) -> None:
        self._path_index += 1
        self._update_widgets()

    def _submit_reply(self, reply: StudentResponse) -> None:
        assert self.question
        self._is_reply_correct = self.question.is_correct(reply)
        self._misconception = self.question_generator.record_response(self.question, reply)
        self._solution = build_worked_solution(self.question, reply)
        self._reply_count += 1
        if self._is_reply_correct:
            self._correct_count += 1
        self._update_widgets()

    def _show_solution(self, question: Question, solution: WorkedSolution) -> None:
        path_index = self._path_index % len(solution.figure_highlights)
        self.question_view.show_question(
            question.document_state, solution.figure_highlights[path_index], frozenset()
        )
        detail_lines = list(solution.list_figure_reasons(path_index))
        if misconception := self._misconception:
            detail_lines.append(
                f"A common mistake is to think “{misconception.belief}”. {misconception.correction}"
            )
        heading = "Right." if self._is_reply_correct else "Not quite."
        self.feedback_view.set_content(
            heading, solution.summary, "\n".join(detail_lines), self._is_reply_correct
        )

    def _update_widgets(self) -> None:
        question, solution = self.question, self._solution
        if question is None:
            self.question_view.show_question(DocumentState(), Highlights(), frozenset())
        elif solution:
            self._show_solution(question, solution)
        elif question.kind is QuestionKind.SEPARATING_SET:
            highlights = build_question_highlights(question).with_nodes(
                NodeHighlight.OBSERVED, self._picked_ids
            )
            self.question_view.show_question(
                question.document_state, highlights, question.selectable_ids
            )
        else:
            highlights = replace(
                build_question_highlights(question), tags=dict.fromkeys(self._picked_ids, "chosen")
            )
            self.question_view.show_question(
                question.document_state,
                highlights.with_nodes(NodeHighlight.HOVERED, self._picked_ids),
                question.selectable_ids,
            )
        awaits_yes_or_no = (
            question is not None and question.kind is QuestionKind.D_SEPARATION and not solution
        )
        self.yes_button.setVisible(awaits_yes_or_no)
        self.no_button.setVisible(awaits_yes_or_no)
        self.next_path_button.setVisible(
            solution is not None and len(solution.figure_highlights) > 1
        )
        self.continue_button.setVisible(question is not None and not awaits_yes_or_no)
        self.continue_button.setText("Next" if solution else "Check")
        frequent_misconceptions = [
            f"most often: “{misconception.belief}”"
            for misconception, count in self.question_generator.misconception_counts.most_common(1)
            if count > 1
        ]
        score = "  ·  ".join(
            [f"{self._correct_count} right of {self._reply_count}", *frequent_misconceptions]
        )
        self.score_label.setText(score if self._reply_count else "")
        self.question_view.setFocus()
