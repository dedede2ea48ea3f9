"""A comparable description of the items of a `NetworkScene`."""

from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPolygonItem

from bngui.graphics.items.painted_item import NO_PEN


def describe_items(scene, area):
    """Return the geometry of all items, and the appearance of those that intersect `area`."""
    shapes = scene.shapes
    node_ids, arcs = shapes.find_nodes_in(area), shapes.find_edges_in(area)
    visible_outlines = {shape.outline for shape in node_ids.values()}
    return {
        "node rects": {key: item.rect() for key, item in scene.node_items.items()},
        "edge shapes": {key: item.edge_shape for key, item in scene.edge_items.items()},
        "nodes": {key: _describe_tree(scene.node_items[key]) for key in node_ids},
        "node appearances": {key: scene.node_items[key].appearance for key in node_ids},
        "edges": {key: _describe_tree(scene.edge_items[key]) for key in arcs},
        "overlay edges": {
            key: _describe_tree(item) for key, item in scene.overlay_edge_items.items()
        },
        "plates": {key: item.plate_shape for key, item in scene.plate_items.items()},
        "annotations": {
            key: (item.annotation_shape, item.zValue())
            for key, item in scene.annotation_items.items()
        },
        "rings": {key: item.outlines & visible_outlines for key, item in scene.ring_items.items()},
        "markers": {
            marker: (item.pos(), item.scale())
            for marker, item in scene.marker_items.items()
            if marker.node_id in node_ids
        },
    }


def _describe_tree(item):
    """Describe `item` and its children, omitting those that draw nothing."""
    descriptions = []
    for part in (item, *item.childItems()):
        if not part.isVisible():
            continue
        if isinstance(part, QGraphicsPathItem):
            if part is not item and part.pen() == NO_PEN:
                continue
            geometry = part.path()
        else:
            geometry = (
                list(part.polygon()) if isinstance(part, QGraphicsPolygonItem) else part.rect()
            )
        descriptions.append((geometry, part.pen(), part.brush(), part.zValue()))
    return descriptions
