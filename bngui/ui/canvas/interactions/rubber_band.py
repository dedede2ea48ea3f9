"""Selecting with a dragged rectangle."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from bngui.graphics.qt_conversions import create_pen, to_qrect
from bngui.layout.geometry import (
    Rect,
)
from bngui.model.diagram import Point
from bngui.model.state import DocumentState
from bngui.ui.canvas.interactions.base import Interaction
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.widgets import theme
from bngui.viewmodel.highlights import Highlights, NodeHighlight


class RubberBandInteraction(Interaction):
    """Adds the nodes inside a dragged rectangle to the selection."""

    def __init__(self, canvas: SessionView, start: Point, extends_selection: bool) -> None:
        super().__init__(canvas, start)
        if not extends_selection:
            self.session.selection.select_items()

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        return document_state, highlights.with_nodes(
            NodeHighlight.SELECTED, self.canvas.projection.list_shape_ids(self._list_selected_ids())
        )

    def create_feedback_items(self) -> list[QGraphicsItem]:
        item = QGraphicsRectItem(to_qrect(Rect.from_points([self.start_point, self.current_point])))
        fill = QColor(theme.get_palette().accent)
        item.setPen(create_pen(fill.name(), 0))
        fill.setAlpha(24)
        item.setBrush(fill)
        return [item]

    def on_release(self) -> None:
        selection, band = (
            self.session.selection,
            Rect.from_points([self.start_point, self.current_point]),
        )
        enclosed_keys = (
            key
            for key, shape in self.canvas.shapes.annotations.items()
            if band.contains_rect(shape.bounds)
        )
        keys = [*selection.annotation_keys, *enclosed_keys]
        selection.select_items(self._list_selected_ids(), selection.arcs, keys)

    def _list_selected_ids(self) -> list[int]:
        enclosed_ids = self.canvas.shapes.find_nodes_in(
            Rect.from_points([self.start_point, self.current_point])
        )
        return [*self.session.selection.picked_ids, *sorted(enclosed_ids)]
