"""The graphics scene of a diagram, which applies the difference between two sets of shapes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Protocol

from PySide6.QtCore import QObject, QRectF, Qt, QTimer
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsScene

from bngui.graphics.badges import Badge, Tag
from bngui.graphics.items.annotation_item import AnnotationItem
from bngui.graphics.items.appearances import AppearanceTable, is_large_diagram
from bngui.graphics.items.edge_item import EdgeItem
from bngui.graphics.items.marker_item import MarkerItem
from bngui.graphics.items.node_item import NodeItem
from bngui.graphics.items.painted_item import NO_PEN, PaintContext
from bngui.graphics.items.plate_item import PlateItem
from bngui.graphics.items.ring_item import RingItem
from bngui.graphics.mapping_diff import list_changed_keys
from bngui.graphics.network_painter import list_markers
from bngui.graphics.qt_conversions import to_qpoint, to_qrect
from bngui.graphics.shapes import DiagramShapes, select_keys_in_area
from bngui.graphics.styles import (
    DEFAULT_NODE_STYLE,
    RING_STYLES,
    PenFactory,
    compute_node_styles,
    find_restyled_arcs,
    find_restyled_nodes,
    get_default_edge_style,
    map_arc_highlights,
)
from bngui.layout.geometry import NodeOutline, Rect
from bngui.model.annotations import AnnotationKey
from bngui.model.dag import Arc
from bngui.viewmodel.color_scheme import LIGHT_PALETTE, Palette
from bngui.viewmodel.highlights import BADGE_HIGHLIGHTS, NodeHighlight, OverlayEdge

_MAX_SEPARATE_UPDATES = 40  # With more changed items, one full repaint is faster.
_MAX_WIDE_RINGS = 100  # in the overview; more are drawn as hairlines


class _ShapeItem[S](Protocol):
    def set_shape(self, shape: S) -> None: ...


class NetworkScene(QGraphicsScene):
    """Keeps an item for each shape. The selection and all positions stay in the models.

    Every item has its current geometry. Styles, rings and markers are updated only in the *active
    area*, which surrounds the visible one, so that their cost is bounded by the size of the view.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        # An explicit rectangle stops Qt from tracking the items' bounds. Views set their own.
        super().__init__(QRectF(0, 0, 1, 1), parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # BSP crashes on removals
        self.context = PaintContext()
        self.node_items: dict[int, NodeItem] = {}
        self.edge_items: dict[Arc, EdgeItem] = {}
        self.overlay_edge_items: dict[OverlayEdge, EdgeItem] = {}
        self.plate_items: dict[int, PlateItem] = {}
        self.annotation_items: dict[AnnotationKey, AnnotationItem] = {}
        self.marker_items: dict[Badge | Tag, MarkerItem] = {}
        self._background_layer = self._add_layer()  # Each layer is in front of the previous one.
        back_edge_layer = self._add_layer()
        self._node_layer = self._add_layer()
        self._edge_layers = back_edge_layer, self._add_layer()
        self._annotation_layer = self._add_layer()
        self._marker_layer = self._add_layer()
        self._feedback_layer = self._add_layer()
        self.ring_items = {highlight: RingItem(self._marker_layer) for highlight in RING_STYLES}
        for ring_item in self.ring_items.values():
            ring_item.setZValue(-1)
        self._feedback_items: Sequence[QGraphicsItem] = ()
        self._appearances = AppearanceTable(LIGHT_PALETTE, 1.0, False, None)
        self._active_area = Rect(0, 0, 0, 0)
        self._last_search: tuple[tuple[complex, float], list[QGraphicsItem]] | None = None
        # Python owns a removed item, and must not free it while Qt is delivering an event.
        self._removed_items: list[QGraphicsItem] = []
        self._release_timer = QTimer(self, singleShot=True, interval=0)
        self._release_timer.timeout.connect(self._release_removed_items)

    @property
    def shapes(self) -> DiagramShapes:
        return self.context.shapes

    def set_shapes(self, shapes: DiagramShapes) -> None:
        """Display `shapes`, changing only the items whose shape or style differs.

        Markers move with their nodes, but are added and removed only by `lay_out_markers`.
        """
        old, context = self.shapes, self.context
        context.shapes = shapes
        node_ids = self._update_items(
            self.node_items,
            old.nodes,
            shapes.nodes,
            lambda node_id: NodeItem(node_id, context, self._node_layer),
        )
        arcs = self._update_items(
            self.edge_items, old.edges, shapes.edges, lambda arc: EdgeItem(arc, self._edge_layers)
        )
        self._update_items(
            self.overlay_edge_items,
            old.overlay_edges,
            shapes.overlay_edges,
            lambda edge: EdgeItem((edge.source_id, edge.target_id), self._edge_layers),
        )
        self._update_items(
            self.plate_items,
            old.plates,
            shapes.plates,
            lambda plate_id: PlateItem(plate_id, context, self._background_layer),
        )
        self._update_annotation_items(old)
        if _has_other_monitor_values(old, shapes):
            self.update()
        node_ids += find_restyled_nodes(old, shapes)
        arcs += find_restyled_arcs(old.highlights, shapes.highlights)
        has_new_appearances = self._update_appearances() is not self._appearances
        if has_new_appearances or get_default_edge_style(shapes) is not get_default_edge_style(old):
            node_ids, arcs = list(shapes.nodes), list(shapes.edges)
        self._restyle_items(node_ids, arcs)
        self._update_rings()
        if shapes.nodes is not old.nodes:
            self._move_markers(old)

    def set_view_parameters(self, visible_area: Rect, zoom: float, palette: Palette) -> None:
        """Adapt the level of detail and the colors to a view that shows `visible_area`."""
        pens = PenFactory(palette, zoom)
        if pens == self.context.pens and self._active_area.contains_rect(visible_area):
            return
        if pens != self.context.pens:
            self.context.pens = pens
            self.update()
        previous = self._update_appearances()
        is_in_active_area = self._active_area.contains_rect(visible_area)
        if not is_in_active_area or not self._appearances.has_same_defaults(previous):
            self._active_area = visible_area.expand_by(max(visible_area.size) / 8)
            self._restyle_items(self.shapes.nodes, self.shapes.edges)
        elif self._appearances is not previous:
            plain = DiagramShapes()
            self._restyle_items(
                find_restyled_nodes(plain, self.shapes),
                find_restyled_arcs(plain.highlights, self.shapes.highlights),
            )
        self._update_rings()
        for item in self.marker_items.values():
            item.setScale(pens.marker_scale)

    def lay_out_markers(self) -> None:
        """Position the badges and tags of the active area for the current shapes and zoom."""
        shapes, pens, highlights = self.shapes, self.context.pens, self.shapes.highlights
        marked_ids = set(highlights.tags).union(*map(highlights.get_nodes, BADGE_HIGHLIGHTS))
        marked_ids = set(select_keys_in_area(shapes.nodes, marked_ids, self._active_area))
        markers = dict.fromkeys(list_markers(shapes, marked_ids, pens.zoom))
        for marker in self.marker_items.keys() - markers.keys():
            self._remove_item(self.marker_items.pop(marker))
        for marker in markers:
            if marker not in self.marker_items:
                self.marker_items[marker] = MarkerItem(marker, self.context, self._marker_layer)
            self.marker_items[marker].setPos(to_qpoint(marker.position))
            self.marker_items[marker].setScale(pens.marker_scale)

    def set_feedback_items(self, items: Sequence[QGraphicsItem]) -> None:
        """Replace the temporary items of a gesture, which are drawn above all others."""
        for item in self._feedback_items:
            self._remove_item(item)
        self._feedback_items = items
        for item in items:
            item.setParentItem(self._feedback_layer)

    def list_items_near(self, point: complex, tolerance: float) -> list[QGraphicsItem]:
        """Return the items whose bounds are within `tolerance` of `point`, front first."""
        # A click asks three times for the same point: on the move, the press and the next key.
        if self._last_search is None or self._last_search[0] != (point, tolerance):
            area = to_qrect(Rect.from_points([point]).expand_by(tolerance))
            items = self.items(area, Qt.ItemSelectionMode.IntersectsItemBoundingRect)
            self._last_search = (point, tolerance), items
        return self._last_search[1]

    def _update_appearances(self) -> AppearanceTable:
        """Replace the table of appearances if it is out of date, and return the previous one."""
        previous, pens = self._appearances, self.context.pens
        is_large = is_large_diagram(self.shapes)
        if not previous.is_valid_for(pens.palette, pens.zoom, is_large):
            self._appearances = AppearanceTable(pens.palette, pens.zoom, is_large, previous)
        return previous

    def _add_layer(self) -> QGraphicsItem:
        layer = QGraphicsRectItem()
        layer.setPen(NO_PEN)
        layer.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.addItem(layer)
        return layer

    def _invalidate_item(self, item: object) -> None:
        """Repaint the area of `item`, ahead of a change of its geometry.

        Qt does so from a cached view rectangle, which a change followed by a scroll can corrupt.
        """
        assert isinstance(item, QGraphicsItem)
        rect = item.mapRectToScene(item.boundingRect() | item.childrenBoundingRect())
        if not rect.isEmpty():
            self.update(rect)

    def _remove_item(self, item: object, invalidates: bool = True) -> None:
        assert isinstance(item, QGraphicsItem)
        if invalidates:
            self._invalidate_item(item)
        self.removeItem(item)
        self._removed_items.append(item)
        self._release_timer.start()

    def _release_removed_items(self) -> None:
        self._removed_items.clear()

    def _update_items[K, S, I: _ShapeItem[S]](  # type: ignore[name-defined]
        self,
        items: dict[K, I],
        old_shapes: Mapping[K, S],
        shapes: Mapping[K, S],
        create_item: Callable[[K], I],
    ) -> list[K]:
        """Add, reshape and remove `items`, and return the keys of all those."""
        if shapes is old_shapes:
            return []
        changed_keys = list_changed_keys(old_shapes, shapes)
        if len(changed_keys) > _MAX_SEPARATE_UPDATES:
            self.update()
        for key in changed_keys:
            if key not in items:
                items[key] = create_item(key)
            elif len(changed_keys) <= _MAX_SEPARATE_UPDATES:
                self._invalidate_item(items[key])
            items[key].set_shape(shapes[key])
        removed_keys = (
            [key for key in reversed(items) if key not in shapes]
            if len(items) > len(shapes)
            else []
        )
        if len(removed_keys) > _MAX_SEPARATE_UPDATES:
            self.update()
        for key in removed_keys:  # Qt removes a last child in constant time.
            self._remove_item(items.pop(key), len(removed_keys) <= _MAX_SEPARATE_UPDATES)
        if changed_keys or removed_keys:
            self._last_search = None
        return changed_keys + removed_keys

    def _update_annotation_items(self, old: DiagramShapes) -> None:
        annotations = self.shapes.annotations
        self._update_items(
            self.annotation_items,
            old.annotations,
            annotations,
            lambda key: AnnotationItem(key, self.context),
        )
        for index, (key, shape) in enumerate(annotations.items()):
            item = self.annotation_items[key]
            item.setParentItem(
                self._background_layer if shape.is_background else self._annotation_layer
            )
            item.setZValue(index - len(annotations))

    def _restyle_items(self, node_ids: Collection[int], arcs: Collection[Arc]) -> None:
        """Update those of `node_ids` and `arcs` that are in the active area, and overlay edges."""
        shapes, appearances = self.shapes, self._appearances
        node_ids = select_keys_in_area(shapes.nodes, node_ids, self._active_area)
        arcs = select_keys_in_area(shapes.edges, arcs, self._active_area)
        if len(node_ids) + len(arcs) > _MAX_SEPARATE_UPDATES:
            self.update()
        else:
            for arc in arcs:  # The arrowhead or the glow may shrink.
                self._invalidate_item(self.edge_items[arc])
        styles = compute_node_styles(shapes, appearances.is_detailed) if node_ids else {}
        appearance_by_style = {
            style: appearances.get_node_appearance(style)
            for style in {DEFAULT_NODE_STYLE, *styles.values()}
        }
        for node_id in node_ids:
            style = styles.get(node_id, DEFAULT_NODE_STYLE)
            self.node_items[node_id].set_appearance(appearance_by_style[style])
        edge_appearances = appearances.edge_appearances
        appearance_by_arc = (
            map_arc_highlights(shapes.highlights, edge_appearances.__getitem__) if arcs else {}
        )
        default_appearance = edge_appearances[get_default_edge_style(shapes)]
        for arc in arcs:
            self.edge_items[arc].set_appearance(appearance_by_arc.get(arc, default_appearance))
        for edge, item in self.overlay_edge_items.items():
            item.set_appearance(edge_appearances[edge.highlight])

    def _update_rings(self) -> None:
        shapes, pens, area = self.shapes, self.context.pens, self._active_area
        highlights = shapes.highlights
        for highlight, ring_item in self.ring_items.items():
            node_ids = select_keys_in_area(shapes.nodes, highlights.get_nodes(highlight), area)
            outlines = {shapes.nodes[node_id].outline for node_id in node_ids}
            if highlight is NodeHighlight.SELECTED:
                outlines.update(
                    NodeOutline(shape.bounds.center, *shape.bounds.size, 4.0)
                    for key in highlights.selected_annotations
                    if (shape := shapes.annotations.get(key))
                )
            if outlines or ring_item.outlines:
                if outlines != ring_item.outlines:
                    self._invalidate_item(ring_item)
                pen = pens.create_ring_pen(RING_STYLES[highlight])
                if len(outlines) > _MAX_WIDE_RINGS and not self._appearances.is_detailed:
                    pen.setWidth(0)
                ring_item.set_rings(outlines, pens.get_ring_gap(RING_STYLES[highlight]), pen)

    def _move_markers(self, old: DiagramShapes) -> None:
        for marker, item in list(self.marker_items.items()):
            old_shape, shape = old.nodes[marker.node_id], self.shapes.nodes.get(marker.node_id)
            if shape is None:
                self._remove_item(self.marker_items.pop(marker))
            elif shape is not old_shape:
                offset = shape.outline.center - old_shape.outline.center
                self._invalidate_item(item)
                item.moveBy(offset.real, offset.imag)


def _has_other_monitor_values(old: DiagramShapes, new: DiagramShapes) -> bool:
    return new.document_state.diagram.has_any_monitor and (
        new.highlights.monitor_values is not old.highlights.monitor_values
        or new.document_state.query.evidence.assignments
        != old.document_state.query.evidence.assignments
    )
