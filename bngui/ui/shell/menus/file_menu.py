"""The actions of the File menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from bngui.ui.files.examples import COUNTEREXAMPLES, EXAMPLES, Example
from bngui.ui.files.file_controller import FileController, list_recent_paths
from bngui.ui.session.session import Session
from bngui.ui.shell.action_factories import (
    has_nodes,
)
from bngui.ui.shell.action_specs import ActionId, ActionSpec, Callback, MenuSpec
from bngui.ui.shell.main_window import MainWindow

if TYPE_CHECKING:  # imported on first use, to keep start-up short
    from bngui.ui.files.export_controller import ExportController


def build_file_menu(
    session: Session,
    files: FileController,
    main_window: MainWindow,
    get_exporter: Callable[[], ExportController],
    open_window: Callback,
) -> MenuSpec:
    """Return the File menu: opening, saving, exporting and printing a figure, and closing."""

    def create_example_action(example: Example) -> ActionSpec:
        return ActionSpec(
            example.name, partial(files.open_example, example), search_terms="example"
        )

    def list_recent_files() -> list[ActionSpec]:
        return [
            ActionSpec(str(path).replace("&", "&&"), partial(files.open_file, path))
            for path in list_recent_paths()
        ] or [ActionSpec("No recent files", lambda: None, is_enabled=lambda: False)]

    def open_figure_dialog() -> None:
        from bngui.ui.files.export_dialogs import FigureDialog

        FigureDialog(main_window, get_exporter(), session.state.diagram.has_any_monitor).open()

    return MenuSpec(
        "&File",
        (
            ActionSpec("&New", files.create_document, "Ctrl+N"),
            ActionSpec("New &Window", open_window, "Ctrl+Shift+N"),
            ActionSpec("&Open…", files.choose_and_open, "Ctrl+O", id=ActionId.OPEN),
            MenuSpec("Open &Recent", list_items=list_recent_files),
            ActionSpec(
                "Reopen with Enco&ding…", files.reopen_with_encoding, "", lambda: files.watcher.path
            ),
            MenuSpec(
                "&Examples",
                (
                    *map(create_example_action, EXAMPLES),
                    None,
                    *map(create_example_action, COUNTEREXAMPLES),
                ),
            ),
            None,
            ActionSpec(
                "&Save",
                files.save_document,
                "Ctrl+S",
                lambda: main_window.shows_editor,
                id=ActionId.SAVE,
            ),
            ActionSpec(
                "Save &As…", files.save_as, "Ctrl+Shift+S", lambda: main_window.shows_editor
            ),
            None,
            ActionSpec(
                "Export &Figure…",
                open_figure_dialog,
                "Ctrl+E",
                has_nodes(session),
                search_terms="slides image pdf svg png tikz",
            ),
            ActionSpec(
                "&Print…", lambda: get_exporter().print_figure(), "Ctrl+P", has_nodes(session)
            ),
            None,
            ActionSpec("&Close Window", main_window.close, "Ctrl+W"),
            ActionSpec("&Quit", QApplication.closeAllWindows, "Ctrl+Q"),
        ),
    )
