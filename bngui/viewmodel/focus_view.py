"""What Focus displays: a temporary layout of some nodes, and counts of the hidden ones."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.geometry import Size
from bngui.model.annotations import Annotations
from bngui.model.diagram import Diagram
from bngui.model.network import Network
from bngui.model.plates import Plate
from bngui.model.state import DocumentState
from bngui.viewmodel.highlights import Highlights, NodeHighlight

type NodeMeasurer = Callable[[DocumentState], Mapping[int, Size]]

# A view counts as the nearest of these, so that a small change of its size moves no node.
_VIEW_SIZES = ((1440.0, 810.0), (900.0, 720.0), (600.0, 900.0))


@dataclass(frozen=True)
class _LayoutRequest:
    """The argument of the cached layout. Requests are equal if they give the same layout."""

    structure: Hashable
    view_size: Size
    network: Network = field(compare=False)
    sizes: Mapping[int, Size] = field(compare=False)


def build_focused_state(
    document_state: DocumentState,
    node_ids: Collection[int],
    measure_nodes: NodeMeasurer,
    view_size: Size | None,
) -> DocumentState:
    """Return `document_state` with a diagram that has positions only for `node_ids`.

    Of the annotations, it keeps those that take no space of their own: colors and arc labels.
    """
    diagram = document_state.diagram
    network = _build_subnetwork(document_state.network, node_ids)
    sizes = measure_nodes(DocumentState(network, diagram))
    structure = (
        tuple(
            (node.id, node.parents, node.plate_id, node.is_fixed, sizes[node.id])
            for node in network.nodes.values()
        ),
        tuple((plate.id, plate.parent_plate_id) for plate in network.plates.values()),
    )
    layout = _compute_layout(_LayoutRequest(structure, _round_view_size(view_size), network, sizes))
    annotations = diagram.annotations
    focused_diagram = replace(
        layout,
        shows_monitors=diagram.shows_monitors,
        monitor_overrides=diagram.monitor_overrides.intersection(node_ids),
        annotations=Annotations(annotations.color_by_node, label_by_arc=annotations.label_by_arc),
    )
    return replace(document_state, diagram=focused_diagram)


def filter_highlights(highlights: Highlights, focused_state: DocumentState) -> Highlights:
    """Return `highlights` without the hidden nodes, which a heading line and tags count."""
    shown_ids, dag = focused_state.diagram.positions.keys(), focused_state.network.dag
    tags = {node_id: text for node_id, text in highlights.tags.items() if node_id in shown_ids}
    has_hidden_neighbors = False
    for node_id in shown_ids:
        neighbor_ids = (*dag.parents[node_id], *dag.children[node_id])
        if hidden_count := sum(neighbor_id not in shown_ids for neighbor_id in neighbor_ids):
            has_hidden_neighbors = True
            prefix = f"{tags[node_id]} · " if node_id in tags else ""
            tags[node_id] = f"{prefix}+{hidden_count:,}"
    observed_ids = highlights.get_nodes(NodeHighlight.OBSERVED).union(
        highlights.get_nodes(NodeHighlight.INTERVENED)
    )
    heading_line = _format_heading_line(
        len(dag.parents), len(shown_ids), len(observed_ids - shown_ids), has_hidden_neighbors
    )
    return replace(
        highlights,
        nodes={
            highlight: node_ids.intersection(shown_ids)
            for highlight, node_ids in highlights.nodes.items()
        },
        arcs={
            highlight: frozenset(arc for arc in arcs if arc[0] in shown_ids and arc[1] in shown_ids)
            for highlight, arcs in highlights.arcs.items()
        },
        callouts=tuple(callout for callout in highlights.callouts if callout.node_id in shown_ids),
        overlay_edges=tuple(
            edge
            for edge in highlights.overlay_edges
            if edge.source_id in shown_ids and edge.target_id in shown_ids
        ),
        tags=tags,
        heading_lines=(*highlights.heading_lines, heading_line),
    )


def _format_heading_line(
    node_count: int, shown_count: int, hidden_observed_count: int, has_hidden_neighbors: bool
) -> str:
    text = f"Focus: {node_count - shown_count:,} of {node_count:,} nodes hidden"
    if hidden_observed_count:
        text += f", {hidden_observed_count:,} of them observed"
    return f"{text}; +n counts hidden neighbours" if has_hidden_neighbors else text


def _round_view_size(view_size: Size | None) -> Size:
    width, height = view_size or _VIEW_SIZES[0]
    return min(_VIEW_SIZES, key=lambda size: abs(size[0] / size[1] - width / max(height, 1)))


def _build_subnetwork(network: Network, node_ids: Collection[int]) -> Network:
    """Return the graph that `node_ids` induce, with their plates. Its CPDs must not be used."""
    nodes, plates = {}, dict[int, Plate]()
    for node_id in sorted(node_ids):
        node = network.nodes[node_id]
        parent_ids = tuple(parent_id for parent_id in node.parents if parent_id in node_ids)
        nodes[node_id] = replace(node, parents=parent_ids)
        plates |= {plate.id: plate for plate in network.get_plate_path(node)}
    return Network(nodes, plates=plates)


@lru_cache(maxsize=16)
def _compute_layout(request: _LayoutRequest) -> Diagram:
    state = DocumentState(request.network)
    return apply_auto_layout(state, request.sizes, request.view_size).diagram
