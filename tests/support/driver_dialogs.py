"""The part of the driver for prompts, dialogs, banners and the practice window."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QListView

from bngui.teaching.question_generator import QuestionGenerator
from bngui.ui.shell import recovery_prompt
from tests.support.driver_input import LEFT_BUTTON, NO_MODIFIER, InputDriver


def _call_on_next_modal_widget(callback):
    """Poll until a modal widget is open, and pass it to `callback`."""

    def poll_modal_widget():
        if widget := QApplication.activeModalWidget():
            callback(widget)
        else:
            QTimer.singleShot(1, poll_modal_widget)

    QTimer.singleShot(0, poll_modal_widget)


class DialogDriver(InputDriver):
    """Queries and actions on modal dialogs and banners."""

    @staticmethod
    def stub_save_dialog(monkeypatch, path, name_filter=""):
        """Make each save dialog return `path` and `name_filter` without opening."""
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), name_filter))

    @staticmethod
    def answer_next_prompt(button_text):
        """Click the first button that contains `button_text` in the next message box.

        Return a list to which the text of the message box will be appended.
        """
        prompt_texts = []

        def click_button(message_box):
            prompt_texts.append(message_box.text())
            button = next(
                button
                for button in message_box.buttons()
                if button_text in button.text().replace("&", "")
            )
            QTest.mouseClick(button, LEFT_BUTTON)

        _call_on_next_modal_widget(click_button)
        return prompt_texts

    @staticmethod
    def answer_next_encoding_dialog(sample_text):
        """Accept the first encoding whose sample contains `sample_text` in the next dialog."""

        def choose_encoding(dialog):
            samples = dialog.findChild(QListView)
            model = samples.model()
            row = next(
                i for i in range(model.rowCount()) if sample_text in model.index(i, 0).data()
            )
            QTest.keyClick(samples, Qt.Key.Key_Home)
            for _ in range(row):
                QTest.keyClick(samples, Qt.Key.Key_Down)
            QTest.keyClick(samples, Qt.Key.Key_Return)

        _call_on_next_modal_widget(choose_encoding)

    def toggle_dialog_checkbox(self, text):
        """Toggle the checkbox `text` of the open export dialog by keyboard."""
        self.wait_until_active(dialog := QApplication.activeModalWidget())
        checkbox = next(box for box in dialog.check_boxes if box.text().replace("&", "") == text)
        QTest.keyClick(checkbox, " ")

    @staticmethod
    def accept_dialog():
        """Press Return in the open modal dialog."""
        QTest.keyClick(QApplication.activeModalWidget(), "\r")

    @property
    def banner_text(self):
        return self.window.banner.label.text()

    @property
    def is_banner_visible(self):
        return self.window.banner.isVisible()

    def click_banner_button(self, text):
        """Click the button `text` of the banner, waiting until idle before and after."""
        self._click_button_in_banner(self.window.banner, text)

    @property
    def _top_banner(self):
        return self.window.main_window.banner_layout.itemAt(0).widget()

    def prompt_for_recovery(self):
        """Offer orphaned recovery files as at start-up, and return the offer's text, or ""."""
        recovery_prompt.prompt_for_recovery(self.window)
        return self._top_banner.label.text()

    def click_recovery_button(self, text):
        """Click the button `text` of the banner that `prompt_for_recovery` added."""
        self._click_button_in_banner(self._top_banner, text)

    def _click_button_in_banner(self, banner, text):
        self.wait_until_idle()
        self._click_center(banner.buttons[text])
        self.wait_until_idle()


class PracticeDriver:
    """Queries and actions on a `PracticeWindow`."""

    def __init__(self, practice_window):
        self._window = practice_window
        InputDriver.wait_until_active(practice_window)

    @property
    def question(self):
        return self._window.question

    @property
    def callouts(self):
        return self._window.question_view.shapes.highlights.callouts

    @property
    def prompt_text(self):
        return self._window.prompt_view.accessibleDescription()

    @property
    def feedback_text(self):
        return self._window.feedback_view.accessibleDescription()

    @property
    def score_text(self):
        return self._window.score_label.text()

    @property
    def has_yes_button(self):
        return self._window.yes_button.isVisibleTo(self._window)

    def set_seed(self, seed):
        """Generate the following questions from `seed`."""
        self._window.question_generator = QuestionGenerator(seed)

    def select_level(self, text):
        """Choose the entry `text` of the level selector."""
        self._window.level_selector.setCurrentText(text)

    def select_source(self, text):
        """Choose the entry `text` of the selector for the source of graphs."""
        self._window.source_selector.setCurrentText(text)

    def show_next_question(self):
        """Replace the question without answering it."""
        self._window.show_next_question()

    def press_key(self, character):
        """Press the key of `character`."""
        QTest.keyClick(self._window.windowHandle(), character)

    def click_yes_button(self):
        """Answer a yes-or-no question with yes."""
        self._window.yes_button.click()

    def click_node(self, node_id):
        """Click the center of a node of the question's graph."""
        view = self._window.question_view
        point = view.view_transform.to_view(view.shapes.nodes[node_id].outline.center)
        QTest.mouseClick(
            view.viewport(), LEFT_BUTTON, NO_MODIFIER, QPoint(int(point.real), int(point.imag))
        )

    def capture_window(self):
        """Return a `QPixmap` of the practice window."""
        return self._window.grab()
