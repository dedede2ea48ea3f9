"""The Explore tab, which displays one page at a time and overlays its canvas highlights."""

from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from bngui.ui.panels.explore.bayes_ball_page import BayesBallPage
from bngui.ui.panels.explore.equivalence_page import MarkovEquivalencePage
from bngui.ui.panels.explore.graphoid_page import GraphoidPage
from bngui.ui.panels.explore.imap_page import ImapPage
from bngui.ui.panels.explore.independencies_page import IndependenciesPage
from bngui.ui.panels.explore.minimal_imap_page import MinimalImapPage
from bngui.ui.panels.explore.page import ExplorePage, PageContext
from bngui.ui.panels.explore.parameter_sweep_page import ParameterSweepPage, PlotView
from bngui.ui.panels.explore.registry import TEXTBOOK_NAMES, ExploreTool
from bngui.ui.panels.explore.separators_page import SeparatorsPage
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker
from bngui.ui.widgets.block_view import BlockView
from bngui.ui.widgets.text_fields import TextField, with_accessible_name

_PAGE_CLASSES = (
    BayesBallPage,
    SeparatorsPage,
    IndependenciesPage,
    GraphoidPage,
    MarkovEquivalencePage,
    ImapPage,
    MinimalImapPage,
    ParameterSweepPage,
)


class ExplorePanel(QWidget):
    """A page selector above the input field, plot and blocks of the current page."""

    def __init__(self, session: Session, worker: Worker, context: PageContext) -> None:
        super().__init__()
        self._session = session
        self._worker = worker
        self._page_arguments = (
            NodeChipFactory(session, self.refresh_content),
            worker,
            self.refresh_content,
            context,
        )
        self.pages: list[ExplorePage[Any]] = [
            page_class(*self._page_arguments) for page_class in _PAGE_CLASSES
        ]
        self.page_selector = with_accessible_name(QComboBox(), "Page")
        # The longest title must not set the width of the side panel.
        self.page_selector.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.page_selector.addItems(
            [f"{page.tool.value} ({TEXTBOOK_NAMES[page.tool]})" for page in self.pages]
        )
        self.input_field = with_accessible_name(TextField(), "Statement")
        self.plot_view = PlotView()
        self.block_view = BlockView("Explore", top_margin=2)
        self.setFocusProxy(self.page_selector)
        header_layout, layout = QVBoxLayout(), QVBoxLayout(self)
        header_layout.setContentsMargins(16, 12, 16, 0)
        header_layout.addWidget(self.page_selector)
        header_layout.addWidget(self.input_field)
        header_layout.addWidget(self.plot_view)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(header_layout)
        layout.addWidget(self.block_view, 1)
        self.page_selector.currentIndexChanged.connect(self._on_page_changed)
        self.input_field.returnPressed.connect(self._submit_input)
        self.block_view.nodes_hovered.connect(session.highlights.set_hovered_nodes)
        session.results_changed.connect(self.refresh_content)
        session.network_about_to_be_replaced.connect(self._recreate_pages)
        worker.aborted.connect(self.refresh_content)
        worker.finished_in_background.connect(self.refresh_content)

    @property
    def current_page(self) -> ExplorePage[Any]:
        return self.pages[self.page_selector.currentIndex()]

    def select_tool(self, tool: ExploreTool) -> None:
        """Make the page of `tool` the current one."""
        self.page_selector.setCurrentIndex([page.tool for page in self.pages].index(tool))

    def refresh_content(self) -> None:
        """Update the content and the canvas overlay from the current page, if visible."""
        if self.isVisible():
            blocks = self.current_page.build_blocks()
            self._session.highlights.set_overlay(self.current_page.apply_highlights)
            self.input_field.setVisible(bool(self.current_page.input_placeholder))
            self.input_field.setPlaceholderText(self.current_page.input_placeholder)
            self.block_view.show_blocks(blocks)
            self.plot_view.show_plot(self.current_page.plot)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_content()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._deactivate_pages()

    def _deactivate_pages(self) -> None:
        self._session.highlights.set_overlay(None)
        for page in self.pages:
            page.cancel_tasks()

    def _on_page_changed(self) -> None:
        self._deactivate_pages()
        self.block_view.scroll_to_top()
        self.refresh_content()

    def _recreate_pages(self) -> None:
        self._deactivate_pages()
        self.pages = [page_class(*self._page_arguments) for page_class in _PAGE_CLASSES]

    def _submit_input(self) -> None:
        text = self.input_field.text().strip()
        if text and self.current_page.submit_text(text):
            self.input_field.setText("")
