"""The actions of the Teach menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from bngui.ui.panels.node_inspector.cpt_view import CptView
from bngui.ui.session.session import Session
from bngui.ui.shell.action_factories import (
    has_nodes,
)
from bngui.ui.shell.action_specs import ActionId, ActionSpec, Callback, MenuSpec
from bngui.ui.teaching.lesson_player import LessonPlayer
from bngui.ui.teaching.presentation_mode import PresentationController

if TYPE_CHECKING:  # imported on first use, to keep start-up short
    from bngui.ui.files.export_controller import ExportController


def build_teach_menu(
    session: Session,
    player: LessonPlayer,
    presenter: PresentationController,
    dialog_parent: QWidget,
    get_exporter: Callable[[], ExportController],
    *,
    add_step: Callback,
    start_course: Callback,
    open_practice: Callback,
) -> MenuSpec:
    """Return the Teach menu: presenting, votes, lessons, practice and worksheets."""
    presentation = session.presentation

    def can_navigate() -> bool:
        """Return whether there is a lesson or a vote, and no scrollable editor has the focus."""
        is_scrollable = isinstance(QApplication.focusWidget(), CptView | QPlainTextEdit)
        return not is_scrollable and (bool(player.steps) or presentation.is_voting)

    def open_worksheet_dialog() -> None:
        from bngui.ui.files.export_dialogs import WorksheetDialog

        WorksheetDialog(dialog_parent, get_exporter(), session.state).open()

    return MenuSpec(
        "&Teach",
        (
            ActionSpec(
                "&Present",
                presenter.toggle_presenting,
                "F5",
                search_terms="full screen",
                id=ActionId.PRESENT,
            ),
            ActionSpec(
                "Present &Without the Lesson",
                partial(presenter.toggle_presenting, with_lesson=False),
                "Shift+F5",
                lambda: player.is_editable,
            ),
            ActionSpec(
                "&Hold a Vote",
                lambda: presentation.set_reveal_count(None if presentation.is_voting else 0),
                "F8",
                has_nodes(session),
                lambda: presentation.is_voting,
                search_terms="hide the verdict",
            ),
            ActionSpec("&Forward", partial(player.navigate_by, 1), "PgDown", can_navigate),
            ActionSpec("&Back", partial(player.navigate_by, -1), "PgUp", can_navigate),
            None,
            ActionSpec("&Add a Step", add_step, "Ctrl+T", lambda: not session.lesson.is_read_only),
            ActionSpec(
                "&Update the Step", player.update_step, "Ctrl+Shift+T", lambda: player.is_editable
            ),
            ActionSpec(
                "Pla&y the Lesson",
                player.toggle_playing,
                "",
                lambda: player.steps,
                lambda: player.current_step,
            ),
            ActionSpec(
                "&Export the Lesson…",
                lambda: get_exporter().save_lesson(),
                "",
                lambda: player.steps,
            ),
            None,
            ActionSpec("Take the &Course", start_course),
            ActionSpec("P&ractise…", open_practice, "F7", search_terms="practice quiz"),
            ActionSpec("Work&sheets…", open_worksheet_dialog, search_terms="homework exam"),
        ),
    )
