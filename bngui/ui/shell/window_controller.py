"""One editor window: creates its models and views, and connects them."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QSplitter, QUndoView

from bngui.model.network import Network
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.canvas.status_hints import format_status_hint
from bngui.ui.commands.focus import leave_focus
from bngui.ui.files import dialogs
from bngui.ui.files.autosave import AutosaveController
from bngui.ui.files.file_controller import FileController
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.reasoning.panel import ReasoningPanel
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker
from bngui.ui.shell.action_specs import TOOLBAR_ACTION_IDS
from bngui.ui.shell.command_line_edit import CommandLineEdit
from bngui.ui.shell.help_dialogs import show_shortcuts
from bngui.ui.shell.main_window import MainWindow
from bngui.ui.shell.menu_builder import MenuBuilder
from bngui.ui.shell.menus.arrange_menu import list_arrange_items
from bngui.ui.shell.menus.edit_menu import build_edit_menu
from bngui.ui.shell.menus.file_menu import build_file_menu
from bngui.ui.shell.menus.help_menu import build_help_menu
from bngui.ui.shell.menus.network_menu import build_network_menu
from bngui.ui.shell.menus.query_menu import build_query_menu
from bngui.ui.shell.menus.teach_menu import build_teach_menu
from bngui.ui.shell.menus.view_menu import build_view_menu
from bngui.ui.shell.side_tabs import SideTabs, Tab
from bngui.ui.shell.status_bar import StatusBar
from bngui.ui.shell.welcome_controller import connect_welcome_page
from bngui.ui.teaching.lesson_player import COURSE_PATH, LessonPlayer
from bngui.ui.teaching.presentation_mode import PresentationController
from bngui.ui.teaching.slide_view import SlideView
from bngui.ui.widgets.message_banner import MessageBanner

if TYPE_CHECKING:  # imported on first use, to keep start-up short
    from bngui.ui.files.export_controller import ExportController
    from bngui.ui.panels.explore.panel import ExplorePanel
    from bngui.ui.panels.node_inspector.panel import NodeInspector
    from bngui.ui.teaching.lesson_panel import LessonPanel
    from bngui.ui.teaching.practice_window import PracticeWindow


class WindowController(QObject):
    """Passes each part the objects that it uses. No part refers back to this controller."""

    open_controllers: ClassVar[list[WindowController]] = []

    @classmethod
    def open_window(cls) -> WindowController:
        """Show a new window, and return its controller."""
        controller = cls(MainWindow())
        controller.main_window.show()
        return controller

    def __init__(self, main_window: MainWindow) -> None:
        super().__init__(main_window)
        self.open_controllers.append(self)
        self.main_window = main_window
        self.session = session = Session(self)
        self.banner = self.add_banner()
        self.files = FileController(main_window, session, self.banner)
        self.autosave = AutosaveController(session, lambda: self.files.origin)
        self.export_worker, self._layout_worker = Worker(self), Worker(self)
        self._explore_worker = Worker(self)
        self.workers = [
            self.export_worker,
            self.files.worker,
            self._layout_worker,
            self._explore_worker,
            *session.workers,
        ]
        self.canvas = EditorView(session)
        self.player = LessonPlayer(self.canvas)
        self.slide_view = SlideView(self.canvas, self.player)
        self.presenter = PresentationController(
            session.presentation, self.canvas, self.player, self.slide_view
        )
        self.tabs = self._create_tabs()
        self.status_bar = StatusBar(self.workers)
        self.menus = MenuBuilder(main_window, session)
        self.command_line = CommandLineEdit(self.canvas, lambda: self.menus.actions)
        self._add_menus()
        self.toolbar = self.menus.create_toolbar(TOOLBAR_ACTION_IDS)
        self._displayed_state = session.state
        self._layout_widgets()
        self._connect_signals()
        self._update_from_session()
        main_window.welcome_page.blank_tile.setFocus()

    @cached_property
    def exporter(self) -> ExportController:
        from bngui.ui.files.export_controller import ExportController

        return ExportController(self.main_window, self.session, self.files, self.export_worker)

    @cached_property
    def practice_window(self) -> PracticeWindow:
        from bngui.ui.teaching.practice_window import PracticeWindow

        return PracticeWindow(self.main_window, lambda: self.session.lesson.persistent_state)

    @cached_property
    def node_inspector(self) -> NodeInspector:
        from bngui.ui.panels.node_inspector.panel import NodeInspector

        inline_editing = self.canvas.inline_editing
        return NodeInspector(
            self.session, inline_editing.edit_value_or_likelihood, inline_editing.edit_plate
        )

    @cached_property
    def explore_panel(self) -> ExplorePanel:
        from bngui.ui.panels.explore.page import PageContext
        from bngui.ui.panels.explore.panel import ExplorePanel

        context = PageContext(
            self.files.open_example, self.files.choose_open_path, self._list_other_networks
        )
        return ExplorePanel(self.session, self._explore_worker, context)

    @cached_property
    def lesson_panel(self) -> LessonPanel:
        from bngui.ui.teaching.lesson_panel import LessonPanel

        copy_course = partial(self.files.open_file, COURSE_PATH, "Course")
        return LessonPanel(self.session, self.player, self._leave_lesson, copy_course)

    @property
    def is_blank(self) -> bool:
        """Whether a file can be opened in this window without replacing anything."""
        document_state, stack = self.session.state, self.session.document.undo_stack
        is_used = document_state.network.nodes or document_state.lesson or stack.count()
        return not is_used and self.files.worker.is_idle

    def add_banner(self) -> MessageBanner:
        """Return a new banner. Opening a file hides only the one in `banner`."""
        self.main_window.banner_layout.insertWidget(0, banner := MessageBanner())
        return banner

    def start_course(self) -> None:
        """Play the built-in course from where it was left."""
        self.player.play_course()
        self._show_tab(Tab.LESSON)
        self.canvas.setFocus()

    def dispose_window(self, discard_unsaved: bool = False) -> None:
        """Stop the workers and delete the window. Unsaved work stays recoverable by default."""
        if self in self.open_controllers:
            self.open_controllers.remove(self)
            self.autosave.finish_autosaving(discard_unsaved)
            QObject.disconnect(self._focus_connection)
            for worker in self.workers:
                worker.stop_permanently(wait=worker is self.export_worker)
            self.main_window.hide()  # Panels react to it, so it precedes their destruction.
            self.session.document.close_stacks()
            self.main_window.deleteLater()

    def _create_history_view(self) -> QUndoView:
        view = QUndoView(emptyLabel="Start")
        view.setAccessibleName("History")
        view.ensurePolished()  # or the existing rows are laid out without the style sheet
        view.setGroup(self.session.document.undo_group)
        return view

    def _create_tabs(self) -> SideTabs:
        return SideTabs(
            self.session,
            {
                Tab.REASONING: partial(ReasoningPanel, self.session),
                Tab.TABLE: lambda: self.node_inspector,
                Tab.HISTORY: self._create_history_view,
                Tab.EXPLORE: lambda: self.explore_panel,
                Tab.LESSON: lambda: self.lesson_panel,
            },
        )

    def _add_menus(self) -> None:
        session, canvas, main_window = self.session, self.canvas, self.main_window

        def get_exporter() -> ExportController:
            return self.exporter

        def show_shortcut_list() -> None:
            show_shortcuts(main_window, self.menus.list_shortcuts())

        arrange_items = list_arrange_items(session, canvas, self._layout_worker)
        menus = (
            build_file_menu(session, self.files, main_window, get_exporter, self.open_window),
            build_edit_menu(session, canvas, self.command_line, get_exporter),
            build_view_menu(session, canvas, self._show_tab),
            build_query_menu(session, canvas, self.command_line, self._show_tool),
            build_network_menu(session, canvas, self._show_tab, arrange_items),
            build_teach_menu(
                session,
                self.player,
                self.presenter,
                main_window,
                get_exporter,
                add_step=self._add_step,
                start_course=self.start_course,
                open_practice=self._open_practice,
            ),
            build_help_menu(main_window, self.banner, show_shortcut_list),
        )
        self.menus.add_menus(menus)

    def _layout_widgets(self) -> None:
        self.command_line.setMaximumWidth(460)
        self.toolbar.addSeparator()
        self.toolbar.addWidget(self.command_line)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.slide_view)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([600, 390])
        self.main_window.addToolBar(self.toolbar)
        self.main_window.setStatusBar(self.status_bar)
        self.main_window.add_editor(splitter)
        for bar in (self.main_window.menuBar(), self.toolbar, self.status_bar):
            bar.show()
        connect_welcome_page(self.main_window.welcome_page, self.files, self.start_course)

    def _connect_signals(self) -> None:
        self.main_window.close_requested.connect(self._on_close_requested)
        self.main_window.activated.connect(self.files.watcher.poll_file)
        self.main_window.files_dropped.connect(self._open_files)
        self.session.changed.connect(self._update_from_session)
        self.session.network_replaced.connect(self._reset_view)
        self.session.notifier.message_posted.connect(self.status_bar.show_message)
        self.session.notifier.error_posted.connect(self.status_bar.show_error)
        self.canvas.annotation_editing.table_requested.connect(partial(self._show_tab, Tab.TABLE))
        self.canvas.context_menu_requested.connect(self.menus.show_context_menu)
        self.canvas.hint_changed.connect(self._update_hint)
        self.canvas.escape_pressed.connect(self._on_escape)
        self.presenter.about_to_present.connect(self._show_editor)
        self.presenter.presenting_changed.connect(self._set_bars_hidden)
        self._explore_worker.failed.connect(self.status_bar.show_error)
        self.autosave.failed.connect(self.banner.show_error)
        self.export_worker.failed.connect(self.banner.show_error)
        self.status_bar.message_changed.connect(self.slide_view.show_message)
        self.command_line.focus_requested.connect(
            partial(self._set_presentation_toolbar_visible, True)
        )
        self.command_line.input_finished.connect(self.canvas.setFocus)
        self.command_line.focus_lost.connect(partial(self._set_presentation_toolbar_visible, False))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self._focus_connection = application.focusChanged.connect(self.menus.update_actions)
        application.aboutToQuit.connect(self.dispose_window)

    def _update_from_session(self) -> None:
        if self.session.state is not self._displayed_state:
            self._displayed_state = self.session.state
            self.status_bar.clear_message()
            self._show_editor()
        name = self.files.document_name or ("Untitled" if self.main_window.shows_editor else "")
        self.main_window.update_title(name, self.session.modification.is_modified)
        self.menus.update_actions()
        self._update_hint()

    def _update_hint(self) -> None:
        self.status_bar.set_hint(
            format_status_hint(self.canvas) if self.main_window.shows_editor else ""
        )

    def _reset_view(self) -> None:
        self._layout_worker.cancel_task()
        if self.player.current_step is None:
            self.canvas.fit_in_view()
            self.canvas.setFocus()

    def _show_editor(self) -> None:
        if not self.main_window.shows_editor:
            is_typing = self.command_line.hasFocus()
            self.main_window.pages.setCurrentIndex(1)
            focus_widget = self.command_line if is_typing else self.canvas
            focus_widget.setFocus()

    def _show_tab(self, tab: Tab) -> None:
        if self.session.presentation.is_presenting:
            self.status_bar.show_message("The panels are hidden while you present.")
        else:
            self._show_editor()
            self.tabs.focus_tab(tab)

    def _show_tool(self, tool: ExploreTool) -> None:
        self._show_tab(Tab.EXPLORE)
        self.explore_panel.select_tool(tool)

    def _set_bars_hidden(self, is_hidden: bool) -> None:
        menu_bar, banners = self.main_window.menuBar(), self.main_window.banner_container
        for widget in (menu_bar, banners, self.toolbar, self.status_bar, self.tabs):
            widget.setVisible(not is_hidden)

    def _set_presentation_toolbar_visible(self, is_visible: bool) -> None:
        """While presenting, the toolbar is shown only as long as its field is typed in."""
        if self.session.presentation.is_presenting:
            self.toolbar.setVisible(is_visible)

    def _on_escape(self) -> None:
        if self.session.presentation.is_presenting:
            self.presenter.toggle_presenting()
        elif self.player.current_step:
            self._leave_lesson()
        elif self.session.presentation.is_voting or not leave_focus(self.session):
            self.session.presentation.set_reveal_count(None)

    def _add_step(self) -> None:
        if self.session.presentation.is_presenting:
            self.player.add_step()
        else:
            self._show_tab(Tab.LESSON)
            self.lesson_panel.add_step()

    def _leave_lesson(self) -> None:
        self.player.stop_playing()
        if self.is_blank and not self.files.document_name:
            self.main_window.pages.setCurrentWidget(self.main_window.welcome_page)
            self.main_window.welcome_page.course_tile.setFocus()
            self._update_from_session()

    def _open_practice(self) -> None:
        # It covers the panels, which show the answers.
        self.practice_window.setGeometry(self.main_window.geometry())
        self.practice_window.show()
        self.practice_window.activateWindow()

    def _open_files(self, paths: Sequence[Path]) -> None:
        for index, path in enumerate(paths):
            controller = self if index == 0 else self.open_window()
            controller.files.open_file(path)

    def _list_other_networks(self) -> list[tuple[str, Network]]:
        return [
            (other.files.document_name or "Untitled", other.session.ground_network)
            for other in self.open_controllers
            if other is not self and other.session.network.nodes
        ]

    def _on_close_requested(self, event: QCloseEvent) -> None:
        is_disposed = self not in self.open_controllers
        event.setAccepted(
            is_disposed or (self._confirm_abort_export() and self.files.confirm_discard_changes())
        )
        if event.isAccepted():
            self.dispose_window(discard_unsaved=True)

    def _confirm_abort_export(self) -> bool:
        """Return whether no export has to be waited for. After one that has, the window closes."""
        if self.export_worker.is_idle or (path := self.exporter.pending_path) is None:
            return True
        should_wait = dialogs.ask_wait_for_export(self.main_window, path.name)
        if should_wait:
            self.session.notifier.show_message(f"This window closes once {path.name} is written.")
            self.exporter.call_when_written(lambda: QTimer.singleShot(0, self.main_window.close))
        return should_wait is False
