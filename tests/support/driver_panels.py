"""The part of the driver that depends on how the side panels are implemented."""

from enum import Enum
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bngui.ui.shell.side_tabs import Tab
from bngui.ui.widgets.blocks import to_plain_text
from tests.support.driver_input import InputDriver

_MAX_CAPTURED_ROWS = 50


class Panel(Enum):
    """A section of a side tab that has text and links: its `Tab`, and its attribute there."""

    QUERY = Tab.REASONING, "query_view"
    INDEPENDENCE_TEST = Tab.REASONING, "independence_test_view"
    PATHS = Tab.REASONING, "paths_view"
    MARKOV_BLANKET = Tab.REASONING, "markov_blanket_view"
    DESCENDANTS = Tab.REASONING, "descendants_view"
    NODE_TITLE = Tab.TABLE, "title_view"
    NODE_PROPERTIES = Tab.TABLE, "properties_view"
    CPT_TOOLS = Tab.TABLE, "tools_view"
    EVIDENCE = Tab.TABLE, "evidence_view"
    EXPLORE = Tab.EXPLORE, "block_view"
    LESSON_HEADER = Tab.LESSON, "header_view"
    LESSON_TOOLS = Tab.LESSON, "tools_view"


class Link(NamedTuple):
    """A clickable item of a panel."""

    panel: Panel
    text: str
    item: object


def list_panels(tab):
    """Return the members of `Panel` that are in `tab`."""
    return [panel for panel in Panel if panel.value[0] == tab]


def get_tab_shortcut(tab):
    """Return the key sequence that shows `tab`."""
    return f"Ctrl+{tab + 1}"


class PanelDriver(InputDriver):
    """Queries and actions on the side tabs."""

    # Tabs

    @property
    def current_tab(self):
        return Tab(self.window.tabs.currentIndex())

    def show_tab(self, tab):
        """Press the shortcut of `tab`."""
        self.press_keys(get_tab_shortcut(tab))

    def set_current_tab(self, tab):
        """Make `tab` current without a key event."""
        self.window.tabs.setCurrentIndex(tab)

    # Text and links

    def _get_panel_view(self, panel):
        tab, attribute_name = panel.value
        return getattr(self.window.tabs.get_panel(tab), attribute_name)

    def get_panel_text(self, panel):
        """Return the content of `panel` as plain text."""
        return to_plain_text(self._get_panel_view(panel).blocks).replace("\u00a0", " ")

    def is_panel_empty(self, panel):
        """Return whether `panel` has no content."""
        return not self._get_panel_view(panel).blocks

    def is_panel_visible(self, panel):
        """Return whether `panel` is on the screen."""
        return self._get_panel_view(panel).isVisible()

    def list_links(self, panel):
        """Return a `Link` for each clickable item of `panel`."""
        items = self._get_panel_view(panel).layout_items
        return [Link(panel, item.text, item) for item in items if item.source.on_activate]

    def _scroll_to_item(self, panel, item):
        """Scroll `item` into view, and return its rectangle."""
        view = self._get_panel_view(panel)
        view.scroll_to_item(item)
        return view.get_item_rect(item)

    def get_link_point(self, panel, text, on_remove_button=False):
        """Scroll to the link `text`, and return a point on it in the coordinates of `panel`."""
        link = next(link for link in self.list_links(panel) if link.text == text)
        rect = self._scroll_to_item(panel, link.item)
        x = rect.right() - 12 if on_remove_button else rect.left() + 8
        return QPoint(x, rect.center().y())

    def click_link(self, panel, text, on_remove_button=False):
        """Click the first link of `panel` whose text is `text`, or its remove button."""
        self.click(self.get_link_point(panel, text, on_remove_button), self._get_panel_view(panel))
        QApplication.processEvents()

    def click_link_center(self, link):
        """Click the center of a `Link` from `list_links`."""
        rect = self._scroll_to_item(link.panel, link.item)
        self.click(rect.center(), self._get_panel_view(link.panel))

    def hover_link(self, panel, text):
        """Move the pointer onto the link `text`."""
        self.hover(self.get_link_point(panel, text), self._get_panel_view(panel))

    def drag_link(self, panel, source_text, target_text):
        """Drag the link `source_text` onto the link `target_text`."""
        start = self.get_link_point(panel, source_text)
        self.drag(start, self.get_link_point(panel, target_text), self._get_panel_view(panel))

    @staticmethod
    def choose_in_node_picker(search_text):
        """Type `search_text` into the open node picker, and accept the first match."""
        search_field = QApplication.activePopupWidget().search_field
        QTest.keyClicks(search_field, search_text)
        QTest.keyClick(search_field, Qt.Key.Key_Return)

    def capture_panel_content(self):
        """Return a value that compares equal for windows with the same Reasoning and Table tabs."""
        content = [self._get_panel_view(panel).blocks for panel in list_panels(Tab.REASONING)]
        self.set_current_tab(Tab.TABLE)
        content.append(self._get_panel_view(Panel.EVIDENCE).blocks)
        if self.session.selection.single_node:
            row_count = min(self._cpt_view.cpt_model.row_count, _MAX_CAPTURED_ROWS)
            cell_texts = [
                self.get_cell_text(row, column)
                for row in range(row_count)
                for column in range(len(self.cpt_headers))
            ]
            content += [
                self.name_field_text,
                self._node_inspector.label_field.text(),
                self._get_panel_view(Panel.NODE_PROPERTIES).blocks,
                self.cpt_headers,
                cell_texts,
            ]
        self.set_current_tab(Tab.REASONING)
        return content

    # The Table tab

    @property
    def _node_inspector(self):
        return self.window.tabs.get_panel(Tab.TABLE)

    @property
    def _cpt_view(self):
        return self._node_inspector.cpt_view

    @property
    def cpt_headers(self):
        return self._cpt_view.cpt_model.headers

    @property
    def is_value_form_visible(self):
        return self.window.node_inspector.gaussian_form.isVisible()

    @property
    def history_row_heights(self):
        view = self.window.tabs.get_panel(Tab.HISTORY)
        tops = [view.visualRect(view.model().index(row, 0)).top() for row in range(3)]
        return [tops[1] - tops[0], tops[2] - tops[1], view.sizeHintForRow(2)]

    @property
    def current_cell(self):
        """The row and column of the cursor in the CPT."""
        index = self._cpt_view.currentIndex()
        return index.row(), index.column()

    @property
    def name_field_text(self):
        return self._node_inspector.name_field.text()

    @property
    def is_state_editor_open(self):
        return self._node_inspector.state_editor.is_open

    def get_cell_text(self, row, column):
        """Return the text of a CPT cell. The parents' columns come first."""
        return self._cpt_view.cpt_model.format_cell(row, column)

    def click_cell(self, row, column):
        """Click a CPT cell. The parents' columns come first."""
        view = self._cpt_view
        self.click(view.visualRect(view.cpt_model.index(row, column)).center(), view.viewport())

    def click_name_field(self):
        """Click in the node's name field, after the end of a short name."""
        self.click(QPoint(110, 10), self._node_inspector.name_field)

    def click_notes_field(self):
        """Click in the node's notes field."""
        self.click(QPoint(20, 10), self._node_inspector.notes_field)

    # The Explore tab

    @property
    def _explore_panel(self):
        return self.window.tabs.get_panel(Tab.EXPLORE)

    @property
    def plot(self):
        """The data of the parameter sweep's plot."""
        return self._explore_panel.plot_view.plot

    def show_tool(self, tool):
        """Show the page of the `ExploreTool` by keyboard, and wait until idle."""
        self.show_tab(Tab.EXPLORE)
        index = [page.tool for page in self._explore_panel.pages].index(tool)
        self.press_keys("Home", *["Down"] * index)
        self.wait_until_idle()

    def set_current_tool(self, tool):
        """Make the page of the `ExploreTool` current, without changing the tab or the focus."""
        self._explore_panel.select_tool(tool)

    def focus_tool_input(self):
        """Give the keyboard focus to the input field of the Explore page."""
        self._explore_panel.input_field.setFocus()

    def click_tool_link(self, text):
        """Click the link `text` of the Explore page, and return the page's text once idle."""
        self.click_link(Panel.EXPLORE, text)
        self.wait_until_idle()
        return self.get_panel_text(Panel.EXPLORE)

    def click_tool_card(self, prefix):
        """Click the first card that starts with `prefix`, and return the page's text once idle."""
        view = self._get_panel_view(Panel.EXPLORE)
        item = next(item for item in view.layout_items if item.text.startswith(prefix))
        self.click(self._scroll_to_item(Panel.EXPLORE, item).center(), view)
        self.wait_until_idle()
        return self.get_panel_text(Panel.EXPLORE)

    # The Lesson tab

    @property
    def _lesson_panel(self):
        return self.window.tabs.get_panel(Tab.LESSON)

    @property
    def step_list_texts(self):
        step_list = self._lesson_panel.step_list
        return [step_list.item(row).text() for row in range(step_list.count())]

    def click_lesson_step(self, row):
        """Click a row of the list of lesson steps."""
        step_list = self._lesson_panel.step_list
        self.click(step_list.visualItemRect(step_list.item(row)).center(), step_list.viewport())

    def click_vote_checkbox(self):
        """Toggle whether the current lesson step has a vote."""
        checkbox = self._lesson_panel.vote_checkbox
        self.click(QPoint(8, checkbox.height() // 2), checkbox)
