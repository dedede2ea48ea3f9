"""Selecting, dragging and editing annotations on the canvas."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QRect, Signal

from bngui.graphics.painters.groups import CollapsedGroupShape, GroupFrameShape
from bngui.graphics.painters.text_shapes import (
    TextBoxShape,
    find_polyline_middle,
    get_font_size,
    lay_out_text_box,
)
from bngui.graphics.qt_conversions import to_qrect
from bngui.graphics.typesetting.fonts import get_serif_font
from bngui.layout.geometry import GRID_SPACING, Rect, snap_to_grid
from bngui.model.annotations import AnnotationKey, AnnotationKind, TextBox
from bngui.model.dag import Arc
from bngui.model.diagram import Point
from bngui.ui.canvas.hit_testing import HIT_TOLERANCE
from bngui.ui.canvas.inline_editing import InlineEditController
from bngui.ui.canvas.interactions.annotation_drag import (
    AnnotationMoveInteraction,
    TextResizeInteraction,
)
from bngui.ui.canvas.interactions.base import Interaction
from bngui.ui.canvas.keyboard_navigation import apply_repeatable_edit
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.commands import annotations as annotation_commands
from bngui.ui.commands import groups as group_commands
from bngui.ui.widgets.multiline_editor import MultilineInlineEditor
from bngui.ui.widgets.shortcut_text import localize_modifiers
from bngui.ui.widgets.text_fields import CommitCallback

_MIN_EDITOR_FONT_SIZE, _MAX_EDITOR_FONT_SIZE = 15, 48  # in pixels


class AnnotationEditController(QObject):
    """Receives the canvas's events on annotations, and opens the inline editors for them."""

    table_requested = Signal()  # to edit the CPT of the selected node

    def __init__(self, canvas: SessionView, inline_editing: InlineEditController) -> None:
        super().__init__(canvas)
        self._canvas, self._session = canvas, canvas.session
        self._line_editor = inline_editing.editor
        self.text_editor = MultilineInlineEditor(canvas, "Text box", "Text, with $x^2$ for maths")
        self._session.document.state_about_to_change.connect(self.text_editor.close_editor)
        self._session.network_about_to_be_replaced.connect(self.text_editor.close_editor)
        canvas.view_transform_changed.connect(self.text_editor.commit_text)

    def create_interaction(
        self, key: AnnotationKey, point: Point, extends_selection: bool
    ) -> Interaction:
        """Return the interaction for a press on the annotation `key` at the scene point `point`."""
        shape = self._canvas.shapes.annotations[key]
        if isinstance(shape, TextBoxShape) and isinstance(key.id, int) and not extends_selection:
            tolerance = HIT_TOLERANCE / self._canvas.view_transform.zoom
            if point.real >= shape.bounds.right - min(tolerance, shape.bounds.size[0] / 4):
                return TextResizeInteraction(self._canvas, point, key.id)
        return AnnotationMoveInteraction(self._canvas, point, key, extends_selection)

    def select_annotation(self, key: AnnotationKey) -> None:
        """Make `key` the selection unless it is selected, ahead of its context menu."""
        if key not in self._session.selection.annotation_keys:
            self._session.selection.select_items(annotation_keys=[key])

    def select_next_annotation(self) -> None:
        """Select the displayed annotation after the selected one, in reading order."""
        shapes, selection = self._canvas.shapes.annotations, self._session.selection
        keys = sorted(shapes, key=lambda key: (shapes[key].bounds.top, shapes[key].bounds.left))
        if not keys:
            return
        selected_keys = [key for key in selection.annotation_keys if key in shapes]
        key = keys[(keys.index(selected_keys[-1]) + 1) % len(keys) if selected_keys else 0]
        selection.select_items(annotation_keys=[key])
        self._canvas.ensure_rect_visible(shapes[key].bounds)
        description = annotation_commands.describe_annotation(self._session, key)
        self._session.notifier.show_message(f"Selected {description}.")

    def activate_annotation(self, key: AnnotationKey) -> None:
        """Handle a double-click or Enter on `key`: expand a collapsed group, or else edit it."""
        shape = self._canvas.shapes.annotations.get(key)
        if isinstance(shape, CollapsedGroupShape) and isinstance(key.id, int):
            group_commands.toggle_collapsed(self._session, [key.id])
        else:
            self.edit_annotation(key)

    def edit_annotation(self, key: AnnotationKey) -> None:
        """Prompt for the text or name of `key`, or request the editor of its CPT."""
        session = self._session
        if not isinstance(key.id, int):
            self.edit_arc_label(key.id)
        elif key.kind is AnnotationKind.GROUP:
            self._edit_group_name(key.id, partial(group_commands.rename_group, session, key.id))
        elif key.kind is AnnotationKind.TEXT_BOX:
            text_box = session.state.diagram.annotations.text_boxes[key.id]
            self._open_text_editor(text_box, partial(annotation_commands.set_text, session, key.id))
        else:
            session.selection.select_items([key.id])
            self.table_requested.emit()

    def edit_arc_label(self, arc: Arc) -> None:
        """Prompt for the label of `arc`, if it and both its nodes are displayed."""
        session, shapes = self._session, self._canvas.shapes
        if arc not in shapes.edges or not shapes.nodes.keys() >= set(arc):
            session.notifier.show_message("An arrow is labelled where both its nodes are shown.")
            return
        label = shapes.annotations.get(AnnotationKey(AnnotationKind.ARC_LABEL, arc))
        middle, _ = find_polyline_middle(shapes.edges[arc].polyline)
        self._open_line_editor(
            "Arrow label",
            session.state.diagram.annotations.label_by_arc.get(arc, ""),
            label.bounds if label else Rect.from_points([middle]),
            partial(annotation_commands.set_arc_label, session, arc),
        )
        session.notifier.show_message("Type the arrow's label, with mathematics between $ signs.")

    def add_text_box(self) -> None:
        """Prompt for a new text box at the pointer, in the innermost group that is there."""
        position = snap_to_grid(self._canvas.get_insertion_point())
        group_ids = [
            key.id
            for key, shape in self._canvas.shapes.annotations.items()
            if isinstance(shape, GroupFrameShape)
            and isinstance(key.id, int)
            and shape.bounds.contains_rect(Rect.from_points([position]))
        ]
        text_box = TextBox("", position, group_id=group_ids[-1] if group_ids else None)
        self._open_text_editor(
            text_box,
            lambda text: annotation_commands.add_text_box(
                self._session, replace(text_box, text=text)
            ),
        )

    def add_group(self) -> None:
        """Group the selection, and prompt for the name within the same undo command."""
        session = self._session
        if (group_id := group_commands.group_selection(session)) is None:
            return

        def commit_name(name: str) -> bool:
            unnamed_state, command_name = session.state, session.document.undo_stack.undoText()
            is_accepted = group_commands.rename_group(session, group_id, name)
            if session.state is not unnamed_state:
                session.document.merge_last_commands(f"{command_name} as {name}")
            return is_accepted

        self._edit_group_name(group_id, commit_name)

    def move_selection(self, direction: Point, is_auto_repeat: bool) -> None:
        """Move the selected annotations and nodes by one grid step in `direction`."""
        session = self._session
        name = " ".join(f"Move {annotation_commands.describe_selection(session)}".split())
        apply_repeatable_edit(
            session,
            name,
            lambda _: annotation_commands.move_selection(
                session, self._canvas.shapes, GRID_SPACING * direction
            ),
            is_auto_repeat,
        )

    def _edit_group_name(self, group_id: int, commit: CommitCallback) -> None:
        shape = self._canvas.shapes.annotations.get(AnnotationKey(AnnotationKind.GROUP, group_id))
        if isinstance(shape, GroupFrameShape | CollapsedGroupShape):
            name = self._session.state.diagram.annotations.groups[group_id].name
            self._open_line_editor("Group name", name, shape.name_rect, commit)

    def _open_line_editor(
        self, accessible_name: str, text: str, rect: Rect, commit: CommitCallback
    ) -> None:
        self._line_editor.setAccessibleName(accessible_name)
        self._line_editor.start_editing(text, self._reveal_rect(rect), commit)

    def _open_text_editor(self, text_box: TextBox, commit: CommitCallback) -> None:
        self.text_editor.commit_text()
        view_rect = self._reveal_rect(lay_out_text_box(text_box, is_selected=True).bounds)
        font_size = round(get_font_size(text_box) * self._canvas.view_transform.zoom)
        font = get_serif_font(min(max(font_size, _MIN_EDITOR_FONT_SIZE), _MAX_EDITOR_FONT_SIZE))
        self.text_editor.start_editing(text_box.text, font, view_rect, commit)
        self._session.notifier.show_message(
            localize_modifiers(
                "Enter: new line     Ctrl+Enter or a click outside: done     Esc: cancel"
            )
        )

    def _reveal_rect(self, rect: Rect) -> QRect:
        """Scroll to `rect` if none of it is visible, and return it in view coordinates."""
        if not self._canvas.view_transform.visible_scene_rect.intersects_rect(rect):
            self._canvas.ensure_rect_visible(rect)
        view_rect = to_qrect(self._canvas.view_transform.map_rect_to_view(rect)).toRect()
        view_rect.moveTop(max(4, view_rect.top()))
        return view_rect
