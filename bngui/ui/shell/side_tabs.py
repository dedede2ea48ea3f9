"""The side panels. Most are built when they are first opened, to keep start-up short."""

from collections.abc import Callable, Mapping
from enum import IntEnum

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from bngui.ui.session.session import Session


class Tab(IntEnum):
    REASONING = 0
    TABLE = 1
    HISTORY = 2
    EXPLORE = 3
    LESSON = 4


class SideTabs(QTabWidget):
    """One tab for each `Tab`, whose panel `panel_factories` creates on first use."""

    def __init__(self, session: Session, panel_factories: Mapping[Tab, Callable[[], QWidget]]):
        super().__init__(tabPosition=QTabWidget.TabPosition.South)
        self._session, self._panel_factories = session, panel_factories
        self._panels: dict[Tab, QWidget] = {}
        self._layouts = [QVBoxLayout(QWidget(self)) for _ in Tab]
        for tab, layout in zip(Tab, self._layouts, strict=True):
            layout.setContentsMargins(0, 0, 0, 0)
            self.addTab(layout.parentWidget() or QWidget(), tab.name.title())
        self.tabBar().setAccessibleName("Side panels")
        self.setMinimumSize(330, 320)  # or a crowded panel would push the window off the screen
        self.get_panel(Tab.REASONING)
        self.currentChanged.connect(lambda index: self.get_panel(Tab(index)))
        self.currentChanged.connect(self._update_reasoning_context)
        session.changed.connect(self._update_lesson_tab)
        session.network_replaced.connect(self._select_initial_tab)
        self._update_lesson_tab()

    def get_panel(self, tab: Tab) -> QWidget:
        """Return the panel of `tab`, creating it if necessary."""
        if tab not in self._panels:
            panel = self._panels[tab] = self._panel_factories[tab]()
            self._layouts[tab].addWidget(panel)
            panel.show()
        return self._panels[tab]

    def focus_tab(self, tab: Tab) -> None:
        """Show `tab`, and give the focus to its panel's focus proxy."""
        self.setTabVisible(tab, True)
        self.setCurrentIndex(tab)
        self.get_panel(tab).setFocus(Qt.FocusReason.TabFocusReason)

    def _update_reasoning_context(self) -> None:
        """Opening the Lesson tab changes nothing, so that a new step captures what was drawn."""
        tab = self.currentIndex()
        if tab != Tab.LESSON:
            self._session.highlights.set_reasoning_context(tab == Tab.REASONING)

    def _update_lesson_tab(self) -> None:
        is_visible = bool(self._session.state.lesson) or self.currentIndex() == Tab.LESSON
        if is_visible != self.isTabVisible(Tab.LESSON):
            self.setTabVisible(Tab.LESSON, is_visible)

    def _select_initial_tab(self) -> None:
        """Open a file that has a lesson on the Lesson tab."""
        document_state = self._session.state
        is_just_opened = not self._session.document.undo_stack.count()
        if document_state.lesson and document_state.lesson_step_index is None and is_just_opened:
            self.setCurrentIndex(Tab.LESSON)
        elif self.currentIndex() == Tab.LESSON and not document_state.lesson:
            self.setCurrentIndex(Tab.REASONING)
            self._update_lesson_tab()
