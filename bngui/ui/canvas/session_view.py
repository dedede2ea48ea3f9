"""A view of a session's network: the base that interactions and inline editors act on."""

from collections.abc import Iterable

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QResizeEvent

from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.graphics.shapes import DiagramShapes
from bngui.layout.snapping import snap_position
from bngui.model.diagram import Diagram, Point
from bngui.model.state import DocumentState
from bngui.ui.canvas.network_view import NetworkView
from bngui.ui.session.session import Session
from bngui.ui.widgets.text_fields import create_plain_label
from bngui.viewmodel.highlights import Highlights
from bngui.viewmodel.plate_projection import PlateProjection

_PLACEHOLDER_TEXT = "Double-click to add a node, or press  /  and type  a -> c <- b"


class SessionView(NetworkView):
    """Displays the session's document and highlights, through the plate projection."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.document_state = session.state
        self.projection = self.create_projection(session.state)
        self.highlights = Highlights()
        self.is_snapping_enabled = bool(QSettings().value("snap", True, bool))
        self._pointer_position: Point | None = None  # in pixels
        self._placeholder = create_plain_label(_PLACEHOLDER_TEXT, "muted")
        self._placeholder.setParent(self)
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._placeholder.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        session.changed.connect(self.update_from_session)
        session.highlights.changed.connect(self.update_from_session)
        session.scroll_requested.connect(self.ensure_visible)

    def update_from_session(self) -> None:
        """Display the session's state, and move the view if the nodes have been rearranged."""
        old_shapes, old_diagram = self.shapes, self.document_state.diagram
        was_unrolled, was_content_visible = self.projection.is_unrolled, self.is_content_visible
        self.document_state = self.session.state
        self.projection = self.create_projection(self.document_state)
        self.highlights = self.session.highlights.build_canvas_highlights(self.projection)
        self.show_projection()
        diagram = self.document_state.diagram
        is_refocused = (diagram.focused_ids is None) != (old_diagram.focused_ids is None) or (
            diagram.focused_ids is not None and self.shapes.nodes.keys() != old_shapes.nodes.keys()
        )
        if is_refocused or self.projection.is_unrolled != was_unrolled:
            self.fit_in_view()
        elif _has_toggled_monitors(old_diagram, diagram):
            if was_content_visible:
                self.fit_in_view()
            else:
                self.follow_central_node(old_shapes)
        elif diagram is not old_diagram and self._has_lost_content(old_shapes, was_content_visible):
            self.fit_in_view()
        self._placeholder.setVisible(self.content_bounds is None)
        selection = self.session.selection
        description = self.session.captions.describe_items(selection.node_ids, selection.arcs)
        self.setAccessibleDescription(f"Selected: {description or 'nothing'}")

    def show_projection(self) -> None:
        """Display `projection` with `highlights`."""
        self.show_diagram(self.projection.displayed_state, self.highlights)

    def create_projection(self, document_state: DocumentState) -> PlateProjection:
        """Return the projection of `document_state` for the current plate instances."""
        instance_indices = self.session.selection.instance_index_by_plate
        return PlateProjection(
            document_state, instance_indices, measure_node_sizes, self.session.view_size
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._placeholder.setGeometry(self.viewport().geometry())
        if self.isVisible():
            self.session.view_size = (self.width(), self.height())

    def ensure_visible(self, node_ids: Iterable[int], min_zoom: float = 0.0) -> None:
        super().ensure_visible(self.projection.list_shape_ids(node_ids), min_zoom)

    def list_displayed_ids(self, node_ids: Iterable[int]) -> list[int]:
        """Return the node shapes that represent `node_ids`, omitting those that are hidden."""
        shape_ids = self.projection.list_shape_ids(node_ids)
        return [shape_id for shape_id in shape_ids if shape_id in self.shapes.nodes]

    def get_insertion_point(self) -> Point:
        """Return the scene position for a new item: the pointer, or else the viewport's center."""
        return self.view_transform.to_scene(
            self.view_transform.view_center
            if self._pointer_position is None
            else self._pointer_position
        )

    def snap_point(self, point: Point) -> Point:
        """Return `point` aligned to the grid and the visible nodes, if snapping is enabled."""
        node_centers = [
            shape.outline.center
            for shape in self.shapes.find_nodes_in(self.view_transform.visible_scene_rect).values()
        ]
        return (
            snap_position(point, node_centers, self.view_transform.zoom)[0]
            if self.is_snapping_enabled
            else point
        )

    def toggle_snapping(self) -> None:
        """Enable or disable snapping, and store the choice in the settings."""
        self.is_snapping_enabled = not self.is_snapping_enabled
        QSettings().setValue("snap", self.is_snapping_enabled)

    def _has_lost_content(self, old_shapes: DiagramShapes, was_content_visible: bool) -> bool:
        """Return whether a change, such as undoing Arrange, has taken the diagram out of view."""
        if self.is_content_visible or len(self.shapes.nodes) > len(old_shapes.nodes):
            return False
        area = self.view_transform.visible_scene_rect
        visible_count = len(self.shapes.find_nodes_in(area))
        if was_content_visible:
            return 2 * visible_count < len(self.shapes.nodes)
        return not visible_count and bool(old_shapes.find_nodes_in(area))


def _has_toggled_monitors(old: Diagram, new: Diagram) -> bool:
    is_toggled = (
        old.shows_monitors != new.shows_monitors or old.monitor_overrides != new.monitor_overrides
    )
    return is_toggled and old.positions.keys() == new.positions.keys()
