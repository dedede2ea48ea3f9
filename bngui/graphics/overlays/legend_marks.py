"""The marks that a legend can explain, and which of them a diagram contains."""

import math
from collections.abc import Iterator, Mapping
from enum import Enum, auto

from bngui.graphics.painters.groups import CollapsedGroupShape, GroupFrameShape
from bngui.graphics.painters.monitor import DensityMonitor, NodeMonitor
from bngui.graphics.shapes import DiagramShapes, NodeShape
from bngui.graphics.styles import compute_arc_highlights
from bngui.layout.geometry import Rect
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from bngui.viewmodel.monitor_values import has_probability_changed


class DiagramMark(Enum):
    """A graphical convention that is not a highlight."""

    PREVIOUS_VALUE = auto()
    PREVIOUS_DENSITY = auto()
    MPE_STAR = auto()
    FIXED_PARAMETER = auto()
    PLATE = auto()
    GROUP = auto()
    COLLAPSED_GROUP = auto()


type LegendMark = ArcHighlight | NodeHighlight | DiagramMark

# The legend of the canvas, where the panels explain the other marks.
CANVAS_LEGEND_TEXTS: Mapping[LegendMark, str] = {
    ArcHighlight.OPEN: "open path",
    ArcHighlight.BLOCKED: "blocked path",
    NodeHighlight.BLOCKS: "blocks it",
    ArcHighlight.EVIDENCE_PATH: "route to an observed descendant",
    NodeHighlight.D_CONNECTED: "X can reach it",
    NodeHighlight.OBSERVED: "observed",
    NodeHighlight.INTERVENED: "intervened",
    ArcHighlight.CUT: "cut",
    ArcHighlight.MORAL_EDGE: "married",
    ArcHighlight.MORAL_PATH: "joins X and Y",
    ArcHighlight.COMPELLED: "compelled",
    ArcHighlight.REVERSIBLE: "may turn",
    ArcHighlight.MINIMAL_IMAP: "in this order",
    ArcHighlight.MISSING_DEPENDENCE: "dependent, though the graph says not",
    NodeHighlight.LATENT: "latent",
    NodeHighlight.INCOMPLETE_CPD: "unfinished table",
}
# The legend of an export. `ArcHighlight.HIDDEN` has no entry, because such an arc is not drawn.
LEGEND_TEXTS: Mapping[LegendMark, str] = {
    NodeHighlight.X: "in X",
    NodeHighlight.Y: "in Y",
    ArcHighlight.D_CONNECTING: "open path from X",
    ArcHighlight.UNREVEALED_PATH: "path in question",
    **CANVAS_LEGEND_TEXTS,
    NodeHighlight.SELECTED: "its Markov blanket is marked",
    NodeHighlight.PARENT: "parent",
    NodeHighlight.CHILD: "child",
    NodeHighlight.CO_PARENT: "co-parent",
    NodeHighlight.CHANGES_SEPARATION: "would flip the verdict",
    NodeHighlight.HOVERED: "node of this step",
    ArcHighlight.CURRENT: "arrow of this step",
    NodeHighlight.FADED: "node left out",
    ArcHighlight.FADED: "arrow left out",
    ArcHighlight.UNDIRECTED: "direction dropped",
    ArcHighlight.INCIDENT: "arrow of the selected node",
    ArcHighlight.SELECTED: "selected arrow",
    NodeHighlight.REJECTED: "wrong node",
    ArcHighlight.REJECTED: "refused arrow",
    DiagramMark.PREVIOUS_VALUE: "previous probability",
    DiagramMark.PREVIOUS_DENSITY: "previous density",
    DiagramMark.MPE_STAR: "most probable explanation",
    DiagramMark.FIXED_PARAMETER: "fixed parameter",
    DiagramMark.PLATE: "plate: one copy for each index",
    DiagramMark.GROUP: "group",
    DiagramMark.COLLAPSED_GROUP: "collapsed group",
}


def list_drawn_marks(shapes: DiagramShapes, area: Rect | None = None) -> list[LegendMark]:
    """Return the marks that `shapes` draws within `area`, in the order of `LEGEND_TEXTS`."""
    area = area or Rect(-math.inf, -math.inf, math.inf, math.inf)
    highlights, node_shapes = shapes.highlights, shapes.find_nodes_in(area)
    highlight_by_arc = compute_arc_highlights(highlights)
    marks: set[LegendMark | None] = {
        *(mark for mark, node_ids in highlights.nodes.items() if node_ids & node_shapes.keys()),
        *map(highlight_by_arc.get, shapes.find_edges_in(area)),
        *(edge.highlight for edge in shapes.overlay_edges),
    }
    for node_id, node_shape in node_shapes.items():
        marks.update(_iter_node_marks(shapes, node_id, node_shape))
    if any(plate.rect.intersects_rect(area) for plate in shapes.plates.values()):
        marks.add(DiagramMark.PLATE)
    for shape in shapes.annotations.values():
        if isinstance(shape, GroupFrameShape) and shape.bounds.intersects_rect(area):
            marks.add(DiagramMark.GROUP)
        elif isinstance(shape, CollapsedGroupShape) and shape.bounds.intersects_rect(area):
            marks.add(DiagramMark.COLLAPSED_GROUP)
            marks.update(NodeHighlight.__members__.get(mark.text) for mark in shape.marks)  # X, Y
            marks.add(NodeHighlight.BLOCKS if shape.blocker_text else None)
    return [mark for mark in LEGEND_TEXTS if mark in marks]


def _iter_node_marks(shapes: DiagramShapes, node_id: int, shape: NodeShape) -> Iterator[LegendMark]:
    monitor_values = shapes.highlights.monitor_values
    is_observed = node_id in shapes.document_state.query.evidence.state_indices
    if shape.label_rect:
        yield DiagramMark.FIXED_PARAMETER
    if node_id in monitor_values.mpe_states and not is_observed:
        yield DiagramMark.MPE_STAR
    if is_observed or not isinstance(shape.content, NodeMonitor):
        return
    previous, current = monitor_values.get_previous(node_id), monitor_values.get_current(node_id)
    if previous is None or current is None:
        return
    if not isinstance(shape.content, DensityMonitor):
        if any(map(has_probability_changed, previous, current, strict=False)):
            yield DiagramMark.PREVIOUS_VALUE
    elif previous[1] and not all(map(math.isclose, previous, current, strict=False)):
        yield DiagramMark.PREVIOUS_DENSITY
