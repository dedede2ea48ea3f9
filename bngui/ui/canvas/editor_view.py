"""The editable canvas: displays the document and maps input events to interactions."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from bngui.graphics.painters.monitor import MIN_TEXT_ZOOM
from bngui.graphics.qt_conversions import from_qpoint
from bngui.model.diagram import Point
from bngui.ui.canvas import keyboard_navigation
from bngui.ui.canvas.annotation_editing import AnnotationEditController
from bngui.ui.canvas.feedback_items import create_handle_items
from bngui.ui.canvas.hit_testing import Hit, find_hit
from bngui.ui.canvas.inline_editing import InlineEditController
from bngui.ui.canvas.interactions.base import Interaction, PanInteraction
from bngui.ui.canvas.interactions.bend import BendInteraction
from bngui.ui.canvas.interactions.connect import ConnectInteraction, ReconnectInteraction
from bngui.ui.canvas.interactions.move import MonitorRowInteraction, MoveInteraction
from bngui.ui.canvas.interactions.rubber_band import RubberBandInteraction
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.canvas.tooltips import format_tooltip
from bngui.ui.canvas.touchpad import WheelHandler
from bngui.ui.commands import evidence as evidence_commands
from bngui.ui.session.session import Session
from bngui.ui.widgets.text_fields import format_plain_tooltip
from bngui.viewmodel.incident_arcs import with_incident_arcs

_EXTEND_SELECTION_MODIFIERS = (
    Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
)


class EditorView(SessionView):
    """Hit-tests mouse events, and delegates each press and drag to an `Interaction`."""

    context_menu_requested = Signal(QPoint)
    hint_changed = Signal()
    escape_pressed = Signal()  # only if there is no interaction or selection to cancel

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.inline_editing = InlineEditController(self)
        self.annotation_editing = AnnotationEditController(self, self.inline_editing)
        self.inline_editor = self.inline_editing.editor
        self.interaction: Interaction | None = None
        # If set, this receives the arrow keys as -1 or 1, and Tab selects nodes instead.
        self.navigation_handler: Callable[[int], None] | None = None
        self._press_position: Point | None = None  # in pixels; None once the press becomes a drag
        self._hover_hit = Hit()
        self._is_space_pressed = False
        self._wheel_handler = WheelHandler()
        self._displayed_highlights = self.highlights  # with the arcs of the hovered node
        self.setAccessibleName("Network canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.set_controls_visible(True)
        self.setMinimumSize(320, 240)
        self.view_transform_changed.connect(self.inline_editor.commit_text)
        self.view_transform_changed.connect(self._update_handles)
        self.update_from_session()

    def get_target_node_ids(self) -> tuple[int, ...]:
        """Return the nodes that a shortcut acts on: the one under the pointer, or the selection."""
        selected_ids = self.session.selection.picked_ids
        if self._pointer_position is None:
            return selected_ids
        node_id = self._find_hit(self._pointer_position).node_id
        return selected_ids if node_id is None or node_id in selected_ids else (node_id,)

    def toggle_monitors(self, node_ids: Sequence[int] | None = None) -> None:
        """Toggle the monitors of `node_ids`, or of all nodes, and warn if they are illegible."""
        evidence_commands.toggle_monitors(self.session, node_ids)
        if self.view_transform.zoom < MIN_TEXT_ZOOM and self.session.state.diagram.has_any_monitor:
            self.session.notifier.show_message(
                "Zoom in to read and click the bars, or Focus on fewer nodes."
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.interaction:  # pressing a second button cancels the interaction
            self._set_interaction(None)
            return
        self._pointer_position = self._press_position = from_qpoint(event.position())
        point = self.view_transform.to_scene(self._pointer_position)
        if event.button() == Qt.MouseButton.MiddleButton or self._is_space_pressed:
            self._set_interaction(PanInteraction(self, point))
        elif event.button() == Qt.MouseButton.LeftButton:
            hit = self._find_hit(self._pointer_position)
            self._set_interaction(self._create_interaction(hit, point, event.modifiers()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer_position = from_qpoint(event.position())
        if not self.interaction:
            self._update_hover_feedback()
        elif (
            self._press_position is None
            or abs(self._pointer_position - self._press_position) >= _get_drag_threshold()
        ):
            self._press_position = None
            self.interaction = self.interaction.get_drag_interaction()
            is_alt_pressed = event.modifiers() & Qt.KeyboardModifier.AltModifier
            self.interaction.on_drag(
                self.view_transform.to_scene(self._pointer_position),
                self.is_snapping_enabled and not is_alt_pressed,
            )
            self._update_scene()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if interaction := self.interaction:
            self.interaction = None
            if self._press_position is None:
                interaction.on_release()
            else:
                interaction.on_click()
            self._set_interaction(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = from_qpoint(event.position())
        hit = self._find_hit(position)
        if (
            event.button() != Qt.MouseButton.LeftButton
            or event.modifiers() & _EXTEND_SELECTION_MODIFIERS
            or hit.state_index is not None
        ):
            self.mousePressEvent(event)
        elif hit.node_id is not None:
            self.inline_editing.edit_node_name(hit.node_id)
        elif hit.plate_id is not None:
            self.inline_editing.edit_plate(hit.plate_id)
        elif hit.annotation_key:
            self.annotation_editing.activate_annotation(hit.annotation_key)
        elif hit.arc:
            self.annotation_editing.edit_arc_label(hit.arc)
        else:
            self.inline_editing.add_node_at(self.snap_point(self.view_transform.to_scene(position)))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        selection = self.session.selection
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            hit = self._find_hit(from_qpoint(QPointF(event.pos())))
            if hit.annotation_key:
                self.annotation_editing.select_annotation(hit.annotation_key)
            elif hit.node_id is None and not hit.arc:
                selection.select_items(self._list_plate_members(hit.plate_id))
            elif hit.node_id not in selection.picked_ids and hit.arc not in selection.arcs:
                node_ids = [] if hit.node_id is None else [hit.node_id]
                selection.select_items(node_ids, [hit.arc] if hit.arc else [])
        self.context_menu_requested.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel_handler.handle_wheel_event(self, event)
        self._update_hover_feedback()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selection = self.session.selection
        if event.key() == Qt.Key.Key_Escape and self.interaction:
            self._set_interaction(None)
        elif event.key() == Qt.Key.Key_Escape:
            should_deselect = not selection.is_empty and not self.navigation_handler
            if should_deselect:
                selection.select_items()
            else:
                self.escape_pressed.emit()
        elif event.key() == Qt.Key.Key_Space:
            self._is_space_pressed = True
            self._update_hover_feedback()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate_selection()
        elif (
            Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_9
            and len(node_ids := self.get_target_node_ids()) == 1
        ):
            self.inline_editing.activate_monitor_row(node_ids[0], event.key() - Qt.Key.Key_1)
        elif direction := keyboard_navigation.DIRECTION_BY_KEY.get(event.key()):
            self._clear_pointer_position()
            if (
                event.modifiers() & Qt.KeyboardModifier.ControlModifier
                and selection.annotation_keys
            ):
                self.annotation_editing.move_selection(direction, event.isAutoRepeat())
            else:
                keyboard_navigation.handle_arrow_key(self, event, self.navigation_handler)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        if self.navigation_handler and self.hasFocus():
            self._clear_pointer_position()
            if keyboard_navigation.select_next_node(self, 1 if next else -1):
                return True
        return super().focusNextPrevChild(next)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._is_space_pressed = False
            self._update_hover_feedback()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._is_space_pressed = False
        if self.interaction:
            self._set_interaction(None)

    def leaveEvent(self, event: QEvent) -> None:
        if not QApplication.activePopupWidget():  # context menu actions use the pointer position
            self._clear_pointer_position()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), from_qpoint(event.position()))
            return True
        if isinstance(event, QHelpEvent):
            text = format_tooltip(self, self._find_hit(from_qpoint(QPointF(event.pos()))))
            QToolTip.showText(event.globalPos(), format_plain_tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _create_interaction(
        self, hit: Hit, point: Point, modifiers: Qt.KeyboardModifier
    ) -> Interaction:
        extends_selection = bool(modifiers & _EXTEND_SELECTION_MODIFIERS)
        if hit.node_id is not None and hit.state_index is not None:
            intervene = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
            return MonitorRowInteraction(
                self, self.inline_editing, point, hit.node_id, hit.state_index, intervene
            )
        if hit.node_id is not None and hit.is_on_border and not extends_selection:
            return ConnectInteraction(self, self.inline_editing, point, hit.node_id)
        if hit.node_id is not None:
            return MoveInteraction(self, point, hit.node_id, extends_selection)
        if hit.arc and hit.end_index is not None:
            return ReconnectInteraction(self, point, hit.arc, hit.end_index, extends_selection)
        if hit.arc:
            return BendInteraction(self, point, hit.arc, extends_selection)
        if hit.annotation_key:
            key = hit.annotation_key
            return self.annotation_editing.create_interaction(key, point, extends_selection)
        if member_ids := self._list_plate_members(hit.plate_id):
            self.session.selection.select_items(member_ids)
            return MoveInteraction(self, point, member_ids[0], False, keeps_selection=True)
        return RubberBandInteraction(self, point, extends_selection)

    def _activate_selection(self) -> None:
        selection = self.session.selection
        if selection.single_node:
            self.inline_editing.edit_node_name(selection.single_node.id)
        elif len(selection.annotation_keys) == 1:
            self.annotation_editing.activate_annotation(selection.annotation_keys[0])
        elif len(selection.arcs) == 1:
            self.annotation_editing.edit_arc_label(selection.arcs[0])

    def update_from_session(self) -> None:
        if self.session.state is not self.document_state:
            self.interaction, self._hover_hit = None, Hit(self._hover_hit.node_id)
            if self.inline_editor.is_open:
                self.inline_editor.close_editor()
        super().update_from_session()

    def show_projection(self) -> None:
        self._displayed_highlights = self.highlights
        if not self.session.presentation.is_voting:  # A class would take the arcs for a path.
            dag, pointer_node_id = (
                self.projection.displayed_state.network.dag,
                self._hover_hit.node_id,
            )
            self._displayed_highlights = with_incident_arcs(self.highlights, dag, pointer_node_id)
        self._update_scene()

    def _update_scene(self) -> None:
        if self.interaction and self._press_position is None:
            document_state, highlights = self.interaction.build_preview(
                self.document_state, self._displayed_highlights
            )
            displayed_state = self.create_projection(document_state).displayed_state
            self.show_diagram(displayed_state, highlights, is_preview=True)
            self.network_scene.set_feedback_items(self.interaction.create_feedback_items())
        else:
            self.show_diagram(self.projection.displayed_state, self._displayed_highlights)
            self._update_handles()

    def _update_handles(self) -> None:
        if self.interaction and self._press_position is None:
            return
        selected_arcs = () if self.projection.is_unrolled else self.session.selection.arcs
        pointer_point = self.get_insertion_point()
        self.network_scene.set_feedback_items(
            create_handle_items(
                self.network_scene.context, self._hover_hit, pointer_point, selected_arcs
            )
        )

    def _set_interaction(self, interaction: Interaction | None) -> None:
        self.interaction, self._hover_hit = interaction, Hit(self._hover_hit.node_id)
        self._update_scene()
        self.hint_changed.emit()

    def _clear_pointer_position(self) -> None:
        self._pointer_position = None
        self._update_hover_feedback()

    def _update_hover_feedback(self) -> None:
        if self.interaction:
            return
        old_hit, position = self._hover_hit, self._pointer_position
        hit = Hit() if position is None or self._is_space_pressed else self._find_hit(position)
        self._hover_hit = hit
        cursor = Qt.CursorShape.ArrowCursor
        if self._is_space_pressed:
            cursor = Qt.CursorShape.OpenHandCursor
        elif hit.state_index is not None:
            cursor = Qt.CursorShape.PointingHandCursor
        elif hit.is_on_border or hit.end_index is not None:
            cursor = Qt.CursorShape.CrossCursor
        self.viewport().setCursor(cursor)
        if hit.node_id != old_hit.node_id:
            self.show_projection()
        else:
            self._update_handles()

    def _find_hit(self, position: Point) -> Hit:
        """Return what is at the view point `position`. Unrolled plates have no editable arcs."""
        transform = self.view_transform
        hit = find_hit(self.network_scene, transform.to_scene(position), transform.zoom)
        if self.projection.is_unrolled:
            return hit._replace(is_on_border=False, arc=None, end_index=None)
        return hit

    def _list_plate_members(self, plate_id: int | None) -> list[int]:
        return sorted(self.session.network.get_plate_members(plate_id))


def _get_drag_threshold() -> int:
    return QApplication.startDragDistance() // 2
