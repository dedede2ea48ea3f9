"""Selecting, moving and resizing annotations with the mouse."""

import contextlib

from bngui.edits.annotations import update_text_box
from bngui.errors import Error
from bngui.graphics.painters.text_shapes import TEXT_BOX_PADDING
from bngui.layout.geometry import snap_to_grid
from bngui.model.annotation_validation import MAX_TEXT_BOX_WIDTH
from bngui.model.annotations import AnnotationKey, AnnotationKind
from bngui.model.diagram import Point
from bngui.model.state import DocumentState
from bngui.ui.canvas.interactions.base import Interaction, RejectedDragInteraction
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.commands import annotations as annotation_commands
from bngui.ui.commands.plates import resolve_plate_overlaps
from bngui.viewmodel.highlights import Highlights

_MIN_DRAGGED_WIDTH = 40


class AnnotationMoveInteraction(Interaction):
    """A click selects an annotation, and a drag moves the whole selection."""

    status_hint = "Alt: place freely     Esc: cancel"

    def __init__(
        self, canvas: SessionView, start: Point, key: AnnotationKey, extends_selection: bool
    ) -> None:
        super().__init__(canvas, start)
        selection = self.session.selection
        self._key, self._extends_selection = key, extends_selection
        self._was_selected = key in selection.annotation_keys
        if not self._was_selected and extends_selection:
            keys = [*selection.annotation_keys, key]
            selection.select_items(selection.picked_ids, selection.arcs, keys)
        elif not self._was_selected:
            selection.select_items(annotation_keys=[key])
        self._start_shapes = canvas.shapes
        self._offset = 0j

    def get_drag_interaction(self) -> Interaction:
        if self._key.kind is not AnnotationKind.ARC_LABEL:
            return self
        reason = "A label follows its arrow. Drag the arrow to bend it."
        return RejectedDragInteraction(self.canvas, self.start_point, reason)

    def on_drag(self, point: Point, should_snap: bool) -> None:
        offset = point - self.start_point
        self._offset = snap_to_grid(offset) if should_snap else offset

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        with contextlib.suppress(Error):  # `on_release` reports the error
            document_state = self._apply_move()
        return document_state, highlights

    def on_release(self) -> None:
        if self._offset:
            self.session.apply_edit(
                f"Move {annotation_commands.describe_selection(self.session)}",
                lambda _: resolve_plate_overlaps(self._apply_move()),
            )

    def on_click(self) -> None:
        selection = self.session.selection
        if not self._extends_selection:
            selection.select_items(annotation_keys=[self._key])
        elif self._was_selected:
            keys = [key for key in selection.annotation_keys if key != self._key]
            selection.select_items(selection.picked_ids, selection.arcs, keys)

    def _apply_move(self) -> DocumentState:
        return annotation_commands.move_selection(self.session, self._start_shapes, self._offset)


class TextResizeInteraction(Interaction):
    """Sets the width at which the lines of a text box wrap."""

    status_hint = "Drag to set the width of the text     Esc: cancel"

    def __init__(self, canvas: SessionView, start: Point, text_box_id: int) -> None:
        super().__init__(canvas, start)
        self._text_box_id = text_box_id
        self._key = AnnotationKey(AnnotationKind.TEXT_BOX, text_box_id)
        self.session.selection.select_items(annotation_keys=[self._key])

    def build_preview(
        self, document_state: DocumentState, highlights: Highlights
    ) -> tuple[DocumentState, Highlights]:
        return self._apply_width(document_state), highlights

    def on_release(self) -> None:
        description = annotation_commands.describe_annotation(self.session, self._key)
        self.session.apply_edit(f"Resize {description}", self._apply_width)

    def _apply_width(self, document_state: DocumentState) -> DocumentState:
        left = document_state.diagram.annotations.text_boxes[self._text_box_id].position.real
        width = round(self.current_point.real - left - 2 * TEXT_BOX_PADDING)
        width = min(max(width, _MIN_DRAGGED_WIDTH), MAX_TEXT_BOX_WIDTH)
        return update_text_box(document_state, self._text_box_id, width=float(width))
