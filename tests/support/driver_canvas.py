"""The part of the driver that depends on how the canvas is implemented."""

import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bngui.graphics.network_scene import NetworkScene
from bngui.graphics.qt_conversions import from_qpoint, to_qpoint
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.ui.canvas.hit_testing import get_handle_position
from bngui.viewmodel.highlights import ArcHighlight
from tests.support.driver_input import LEFT_BUTTON, NO_MODIFIER, InputDriver
from tests.support.scene_items import describe_items

_DASH_TOLERANCE = 7  # pixels; the phase of a dashed line depends on the clip rectangle
_COLOR_TOLERANCE = 90


def _to_channel_array(pixmap):
    image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).astype(np.int16)


def _count_unmatched_pixels(image, reference):
    """Return how many pixels of `image` have no similar pixel nearby in `reference`."""
    height, width, _ = image.shape
    rows, columns, _ = np.nonzero(np.abs(image - reference) > _COLOR_TOLERANCE)
    if not len(rows):
        return 0
    is_unmatched = np.ones(len(rows), bool)
    offsets = range(-_DASH_TOLERANCE, _DASH_TOLERANCE + 1)
    for dy, dx in itertools.product(offsets, offsets):
        nearby = reference[np.clip(rows + dy, 0, height - 1), np.clip(columns + dx, 0, width - 1)]
        is_unmatched &= (np.abs(image[rows, columns] - nearby) > _COLOR_TOLERANCE).any(axis=1)
    is_inside = (np.minimum(rows, height - rows) > _DASH_TOLERANCE) & (
        np.minimum(columns, width - columns) > _DASH_TOLERANCE
    )
    return np.count_nonzero(is_unmatched & is_inside)


class CalloutBox(NamedTuple):
    """The title of a callout, and its rectangle in view coordinates."""

    title: str
    rect: object


class CanvasDriver(InputDriver):
    """Queries and actions on the canvas. A `QPoint` is in view coordinates."""

    # ViewTransform

    @property
    def viewport(self):
        """A value that compares equal for the same zoom and scroll position."""
        return self.canvas.view_transform

    @property
    def zoom(self):
        return self.canvas.view_transform.zoom

    @property
    def view_origin(self):
        return self.canvas.view_transform.origin

    @property
    def visible_scene_center(self):
        return self.canvas.view_transform.visible_scene_rect.center

    @property
    def is_diagram_in_view(self):
        return self.canvas.view_transform.contains_rect(self.canvas.shapes.compute_bounds())

    @property
    def is_canvas_visible(self):
        return self.canvas.isVisible()

    @property
    def canvas_rect(self):
        return self.canvas.viewport().rect()

    def set_viewport(self, viewport):
        """Apply a value of `viewport`, which may come from another window."""
        self.canvas.set_view_transform(viewport)

    def resize_canvas(self, width, height):
        """Resize the window so that the canvas, with its scroll bars, has this size."""
        QApplication.processEvents()
        window = self.window.main_window
        window.resize(window.size() + QSize(width, height) - self.canvas.size())
        QApplication.processEvents()
        assert self.canvas.size() == QSize(width, height)

    def fit_in_view(self):
        """Zoom and scroll so that the whole diagram is visible."""
        self.canvas.fit_in_view()

    # Displayed content

    @property
    def displayed_state(self):
        """The `DocumentState` that is drawn, which is a preview during a drag."""
        return self.canvas.shapes.document_state

    @property
    def displayed_node_ids(self):
        return list(self.canvas.shapes.nodes)

    @property
    def displayed_arcs(self):
        return list(self.canvas.shapes.edges)

    @property
    def highlights(self):
        return self.canvas.shapes.highlights

    @property
    def are_monitors_stale(self):
        return self.highlights.monitor_values.is_stale

    @property
    def is_inline_editor_open(self):
        return self.canvas.inline_editor.is_open

    def get_highlighted_names(self, highlight):
        """Return the set of names of the nodes that have the `NodeHighlight`."""
        return set(self.document_state.network.get_names(self.highlights.get_nodes(highlight)))

    def get_monitor_value(self, name, is_previous=False):
        """Return the last state's probability in the node's monitor once idle, or None."""
        self.wait_until_idle()
        monitor_values = self.highlights.monitor_values
        get_marginal = monitor_values.get_previous if is_previous else monitor_values.get_current
        marginal = get_marginal(self._get_node_id(name))
        return None if marginal is None else marginal[-1]

    def is_label_typeset(self, name):
        """Return whether the node's label is drawn as a formula."""
        return bool(self._get_node_shape(name).content.formula)

    def get_label_text(self, name):
        """Return the first line of the node's plain-text label."""
        return self._get_node_shape(name).content.lines[0][2]

    def is_node_circular(self, name):
        """Return whether the node's outline has equal width and height."""
        outline = self.get_node_outline(name)
        return outline.width == outline.height

    def list_callouts(self):
        """Return a `CalloutBox` for each callout of the highlighted path."""
        return [
            CalloutBox(layout.callout.title, layout.rect)
            for layout in self.canvas.overlays.callout_layouts
        ]

    def capture_canvas_content(self):
        """Return a value that compares equal for canvases with the same shapes and highlights."""
        self.session.highlights.set_hovered_nodes(())
        scene = self.canvas.shapes
        highlights = scene.highlights.with_arcs(ArcHighlight.INCIDENT, ())  # depends on the pointer
        marginals = map(scene.highlights.monitor_values.get_current, sorted(scene.nodes))
        return [
            scene.nodes,
            scene.edges,
            replace(highlights, monitor_values=None),
            [None if marginal is None else marginal.round(9).tolist() for marginal in marginals],
        ]

    def capture_canvas_pixels(self):
        """Return the canvas's color channels as a flat array of integers."""
        return _to_channel_array(self.canvas.grab())

    def assert_scene_matches_rebuild(self):
        """Assert that the incrementally updated scene equals a newly built one."""
        scene, view = self.canvas.network_scene, self.canvas.view_transform
        shapes = build_diagram_shapes(scene.shapes.document_state, scene.shapes.highlights)
        expected = NetworkScene()
        expected.set_view_parameters(view.visible_scene_rect, view.zoom, scene.context.pens.palette)
        expected.set_shapes(shapes)
        expected.lay_out_markers()
        if not self.canvas.interaction:  # A preview may defer routing.
            assert scene.shapes == shapes
            area = view.visible_scene_rect
            assert describe_items(scene, area) == describe_items(expected, area)

    def assert_no_stale_pixels(self):
        """Assert that the partial repaints have left what a full repaint draws."""
        QApplication.processEvents()
        before = self._capture_screen_pixels()
        self.canvas.viewport().repaint()
        after = self._capture_screen_pixels()
        stale_count = _count_unmatched_pixels(before, after) + _count_unmatched_pixels(
            after, before
        )
        assert stale_count == 0, f"{stale_count} pixels were stale"

    def _capture_screen_pixels(self):
        window, viewport = self.window.main_window, self.canvas.viewport()
        origin = viewport.mapTo(window, QPoint())
        channels = _to_channel_array(
            window.screen().grabWindow(
                window.winId(), *origin.toTuple(), *viewport.size().toTuple()
            )
        )

        return channels.reshape(viewport.height(), viewport.width(), 4)

    # Scroll bars and the minimap

    @property
    def scrollable_axes(self):
        """The axes, of "xy", whose scroll bar is visible and has something to scroll."""
        bars = self.canvas.horizontalScrollBar(), self.canvas.verticalScrollBar()
        return "".join(
            axis
            for axis, bar in zip("xy", bars, strict=True)
            if bar.isVisible() and bar.isEnabled()
        )

    @property
    def is_minimap_visible(self):
        return self.canvas.minimap.isVisible()

    def count_covered_nodes(self):
        """Return how many nodes lie partly under the heading or the legend."""
        return sum(map(self.canvas.overlays.is_covered, self.list_view_rects()))

    def drag_scroll_bar_to_end(self):
        """Drag the handle of the horizontal scroll bar to its right end."""
        bar = self.canvas.horizontalScrollBar()
        span = bar.maximum() - bar.minimum() + bar.pageStep()
        x = round((bar.value() - bar.minimum() + bar.pageStep() / 2) / span * bar.width())
        self.drag(QPoint(x, 5), QPoint(bar.width() - 1, 5), bar)

    def click_minimap(self, x_fraction, y_fraction):
        """Click the minimap at fractions of its width and height."""
        minimap = self.canvas.minimap
        x, y = round(minimap.width() * x_fraction), round(minimap.height() * y_fraction)
        self.click(QPoint(x, y), minimap)

    def get_qt_view_point(self, name):
        """Return where Qt's own transform draws the center of the node, as a complex number."""
        center = to_qpoint(self.get_scene_position(name))
        return from_qpoint(self.canvas.viewportTransform().map(center))

    def list_node_item_types(self, name):
        """Return the class names of the scene's items at the center of the node, front first."""
        return [type(item).__name__ for item in self.canvas.items(self.get_node_center(name))]

    # Scene coordinates

    def _get_node_id(self, name):
        return self.document_state.network.id_by_name[name]

    def _get_node_shape(self, name):
        return self.canvas.shapes.nodes[self._get_node_id(name)]

    def get_node_outline(self, name):
        """Return the node's outline in scene coordinates."""
        return self._get_node_shape(name).outline

    def get_scene_position(self, name):
        """Return the node's center in scene coordinates, as a complex number."""
        return self.get_node_outline(name).center

    def get_scene_rects(self):
        """Return the bounding rectangle of each displayed node, by node id."""
        return {node_id: shape.bounds for node_id, shape in self.canvas.shapes.nodes.items()}

    def get_plate_rect(self, plate_id):
        """Return the plate's rectangle in scene coordinates."""
        return self.canvas.shapes.plate_rects[plate_id]

    # View coordinates

    def map_to_view(self, point):
        """Return the `QPoint` of `point`, a complex number in scene coordinates."""
        point = self.canvas.view_transform.to_view(point)
        return QPoint(round(point.real), round(point.imag))

    def list_view_rects(self):
        """Return the bounding rectangles of the displayed nodes in view coordinates."""
        return list(
            map(self.canvas.view_transform.map_rect_to_view, self.get_scene_rects().values())
        )

    def get_node_center(self, name):
        """Return the center of the node."""
        return self.map_to_view(self.get_scene_position(name))

    def get_center_by_id(self, node_id):
        """Return the center of a displayed node, which may be an instance in an unrolled plate."""
        return self.map_to_view(self.canvas.shapes.nodes[node_id].outline.center)

    def get_node_boundary_point(self, name):
        """Return the leftmost point of the node's outline, where a drag starts an arc."""
        outline = self.get_node_outline(name)
        return self.map_to_view(outline.find_boundary_point(outline.center - 1))

    def get_arc_midpoint(self, parent, child):
        """Return the midpoint of the arc between the nodes named `parent` and `child`."""
        line = self.canvas.shapes.edges[
            self._get_node_id(parent), self._get_node_id(child)
        ].polyline
        return self.map_to_view((line[len(line) // 2] + line[(len(line) - 1) // 2]) / 2)

    def get_arc_end_point(self, parent, child, end_index):
        """Return the handle at the parent's end (0) or the child's end (1) of an arc."""
        shape = self.canvas.shapes.edges[self._get_node_id(parent), self._get_node_id(child)]
        return self.map_to_view(get_handle_position(shape, end_index, self.zoom))

    def get_title_point(self, name):
        """Return a point on the title of the node's monitor, or on its label if it has none."""
        shape = self._get_node_shape(name)
        if not hasattr(shape.content, "get_row_rect"):
            return self.get_node_center(name)
        first_row = shape.content.get_row_rect(shape.bounds, 0)
        return self.map_to_view(complex(first_row.center.real, first_row.top - 6))

    def get_state_point(self, name, state_name):
        """Return the center of the row of `state_name` in the node's monitor."""
        shape = self._get_node_shape(name)
        row = self.document_state.states(name).index(state_name)
        return self.map_to_view(shape.content.get_row_rect(shape.bounds, row).center)

    def get_plate_border_point(self, plate_id):
        """Return the midpoint of the plate's left border."""
        rect = self.get_plate_rect(plate_id)
        return self.map_to_view(complex(rect.left, rect.center.imag))

    def choose_point_near_node(self, rng, max_offset):
        """Return a point within `max_offset` pixels in x and y of a random node's center."""
        node_ids = self.displayed_node_ids
        center = self.get_center_by_id(rng.choice(node_ids)) if node_ids else QPoint(200, 200)
        offset = QPoint(rng.randint(-max_offset, max_offset), rng.randint(-max_offset, max_offset))
        return center + offset

    # Actions

    def focus_canvas(self):
        """Give the keyboard focus to the canvas."""
        self.canvas.setFocus()

    def click_node(self, name, modifiers=NO_MODIFIER):
        """Click the center of the node."""
        self.click(self.get_node_center(name), modifiers=modifiers)

    def click_state(self, name, state_name, modifiers=NO_MODIFIER):
        """Click the row of `state_name` in the node's monitor."""
        self.click(self.get_state_point(name, state_name), modifiers=modifiers)

    def assign_role(self, name, key):
        """Press `key` with the pointer over the node, for example "X" or "O"."""
        self.focus_canvas()
        # Qt discards a move to the pointer's last known position.
        self.hover(self.get_node_center(name) + QPoint(1, 0))
        self.hover(self.get_node_center(name))
        self.press_keys(key)

    def scroll_wheel(self, point, angle_delta):
        """Send a wheel event at `point`. One notch is 120 units of the `QPoint` `angle_delta`."""
        position = QPointF(point)
        event = QWheelEvent(
            position,
            position,
            QPoint(),
            angle_delta,
            Qt.MouseButton.NoButton,
            NO_MODIFIER,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(self.canvas.viewport(), event)

    def open_context_menu(self, point):
        """Request the context menu at `point`, and return it, or None if none opens."""
        reason = QContextMenuEvent.Reason.Mouse
        event = QContextMenuEvent(reason, point, self.canvas.mapToGlobal(point))
        QApplication.sendEvent(self.canvas.viewport(), event)
        return QApplication.activePopupWidget()

    def click_context_menu_item(self, point, text):
        """Open the context menu at `point`, and click the action whose text is `text`."""
        menu = self.open_context_menu(point)
        action = next(action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT_BUTTON, pos=menu.actionGeometry(action).center())
