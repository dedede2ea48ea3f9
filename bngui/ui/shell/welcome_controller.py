"""The parts of the welcome page that import the editor: actions, file links and thumbnails."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter

from bngui.formats.reading import load
from bngui.graphics.network_painter import paint_diagram
from bngui.graphics.qt_conversions import to_qpoint
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.graphics.shapes import DiagramShapes
from bngui.graphics.styles import PenFactory
from bngui.model.plates import get_template_id
from bngui.ui.files.examples import Example
from bngui.ui.files.file_controller import FileController, list_recent_paths
from bngui.ui.shell.welcome_page import WelcomePage
from bngui.ui.widgets import theme
from bngui.ui.widgets.block_view import BlockView
from bngui.ui.widgets.blocks import LINK_STYLE, MUTED_STYLE, Span, build_row
from bngui.viewmodel.highlights import Highlights, NodeHighlight
from bngui.viewmodel.view_transform import ViewTransform


def connect_welcome_page(
    welcome_page: WelcomePage, files: FileController, start_course: Callable[[], None]
) -> None:
    """Connect the tiles of `welcome_page`, and add its file links and thumbnails."""
    welcome_page.blank_tile.clicked.connect(lambda: files.create_document())
    welcome_page.course_tile.clicked.connect(lambda: start_course())
    for example, tile in welcome_page.tile_by_example.items():
        tile.clicked.connect(lambda _=False, example=example: files.open_example(example))
    recent_links = [
        Span(path.name, LINK_STYLE, tooltip=str(path), on_activate=partial(files.open_file, path))
        for path in list_recent_paths()
    ]
    open_link = Span("Open a file…", LINK_STYLE, on_activate=files.choose_and_open)
    link_view = BlockView("Open a file", top_margin=4, side_margin=4)
    link_view.setParent(welcome_page.footer)
    link_view.resize(welcome_page.footer.size())
    link_view.show_blocks(
        [
            build_row(open_link, Span("or drop one on this window.", MUTED_STYLE)),
            *([build_row(Span("Recent:", MUTED_STYLE), *recent_links[:5])] if recent_links else []),
        ]
    )
    link_view.show()

    def install_thumbnails() -> None:
        for example, tile in welcome_page.tile_by_example.items():
            tile.paint_thumbnail = partial(_paint_thumbnail, example)
            tile.update()

    # The delay lets a file from the command line start loading first.
    QTimer.singleShot(60, welcome_page, install_thumbnails)


@cache
def _load_example_shapes(example: Example) -> DiagramShapes:
    document_state = load(example.path)
    return build_diagram_shapes(
        replace(document_state, diagram=document_state.diagram.with_monitors(None, False)),
        Highlights().with_nodes(
            NodeHighlight.OBSERVED, map(get_template_id, document_state.query.observed)
        ),
    )


def _paint_thumbnail(example: Example, painter: QPainter, width: float, height: float) -> None:
    if bounds := _load_example_shapes(example).compute_bounds():
        transform = ViewTransform(width, height).fit_to_rect(bounds, 8, max_zoom=0.6)
        painter.translate(to_qpoint(transform.origin))
        painter.scale(transform.zoom, transform.zoom)
        pens = PenFactory(theme.get_palette(), transform.zoom)
        paint_diagram(painter, _load_example_shapes(example), bounds, pens)
