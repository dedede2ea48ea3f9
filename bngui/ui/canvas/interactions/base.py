"""The base class of mouse interactions, and panning."""

from PySide6.QtWidgets import QGraphicsItem

from bngui.model.diagram import Point
from bngui.model.state import DocumentState
from bngui.ui.canvas.session_view import SessionView
from bngui.viewmodel.highlights import Highlights


class Interaction:
    """One press, drag and release, in scene coordinates. Discarding the object cancels it."""

    status_hint = ""

    def __init__(self, canvas: SessionView, start: Point) -> None:
        self.canvas = canvas
        self.session = canvas.session
        self.start_point = self.current_point = start

    def get_drag_interaction(self) -> Interaction:
        """Return the interaction that handles a drag, once the pointer has moved far enough."""
        return self

    def on_drag(self, point: Point, should_snap: bool) -> None:
        """Handle a pointer move to `point`."""
        self.current_point = point

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        """Return the state and the highlights to display during the drag."""
        return document_state, highlights

    def create_feedback_items(self) -> list[QGraphicsItem]:
        """Return the items to display above the preview, in scene coordinates."""
        return []

    def on_release(self) -> None:
        """Commit the interaction at the end of a drag."""

    def on_click(self) -> None:
        """Handle a release before the pointer has passed the drag threshold."""


class PanInteraction(Interaction):
    """Scrolls the viewport with the pointer."""

    def on_drag(self, point: Point, should_snap: bool) -> None:
        self.canvas.pan_by((point - self.start_point) * self.canvas.view_transform.zoom)


class RejectedDragInteraction(Interaction):
    """Changes nothing, and explains why in its `status_hint`."""

    def __init__(self, canvas: SessionView, start: Point, reason: str) -> None:
        super().__init__(canvas, start)
        self.status_hint = reason
        self.session.notifier.show_message(reason)
