"""How Focus follows edits, so that it never hides what the user has just changed or asked."""

from collections.abc import Iterable
from dataclasses import replace

from bngui.errors import EditError
from bngui.graph.d_separation import compute_d_separation
from bngui.graph.focus_sets import find_query_nodes, list_explanation_nodes
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.node_placement import assign_missing_positions
from bngui.layout.plate_bounds import remove_plate_overlaps
from bngui.model.diagram import Diagram
from bngui.model.network import Network
from bngui.model.plates import get_template_id
from bngui.model.query import Query
from bngui.model.state import DocumentState

MAX_FOCUSED_NODES = 150  # Their layout is computed on the GUI thread.
FOCUS_PATH_COUNT = 20  # the number of shortest paths from which those of a question are chosen
_MOVE_ERROR_MESSAGE = "Focus arranges the nodes itself. Leave Focus to move them."


def with_focus(document_state: DocumentState, node_ids: Iterable[int] | None) -> DocumentState:
    """Return a state that is focused on `node_ids`, which may be template or ground ids.

    It has no focus if they are None or number more than `MAX_FOCUSED_NODES`.
    """
    template_ids = frozenset(map(get_template_id, node_ids or ()))
    focused_ids = template_ids if 0 < len(template_ids) <= MAX_FOCUSED_NODES else None
    if focused_ids == document_state.diagram.focused_ids:
        return document_state
    return replace(document_state, diagram=replace(document_state.diagram, focused_ids=focused_ids))


def list_hidden_nodes(document_state: DocumentState, node_ids: Iterable[int]) -> list[int]:
    """Return those of `node_ids` that the focus hides."""
    if (focused_ids := document_state.diagram.focused_ids) is None:
        return []
    return [node_id for node_id in node_ids if get_template_id(node_id) not in focused_ids]


def extend_focus(document_state: DocumentState, node_ids: Iterable[int]) -> DocumentState:
    """Return a state in which `node_ids` are not hidden."""
    hidden_ids = list_hidden_nodes(document_state, node_ids)
    if not hidden_ids:
        return document_state
    return with_focus(document_state, [*(document_state.diagram.focused_ids or ()), *hidden_ids])


def update_focus(before: DocumentState, after: DocumentState, is_view_only: bool) -> DocumentState:
    """Return `after` with a focus that shows what the edit from `before` has changed.

    Raise `EditError` if the edit only moves nodes or bends arcs, which the focus would not display.
    """
    old_diagram, diagram = before.diagram, after.diagram
    is_focused = old_diagram.focused_ids is not None and diagram.focused_ids is not None
    if not is_focused or is_view_only or after.lesson is not before.lesson:
        return after
    if after.network is not before.network:
        after = _position_new_nodes(before.network, after)
        after = extend_focus(after, _list_new_endpoints(before.network, after.network))
    elif _get_undisplayed_annotations(diagram) != _get_undisplayed_annotations(old_diagram):
        return with_focus(after, None)
    elif _get_geometry(diagram) != _get_geometry(old_diagram):
        raise EditError(_MOVE_ERROR_MESSAGE)
    if after.network is before.network and after.query is before.query:
        return after
    return _update_focus_for_query(before.query, after)


def _update_focus_for_query(old_query: Query, document_state: DocumentState) -> DocumentState:
    """Show the nodes with a new role and the first path, or refocus on an unrelated question."""
    query = document_state.query
    result = compute_d_separation(document_state.network.ground_network.dag, query)
    if result.paths and list_hidden_nodes(document_state, (*query.x, *query.y)):
        return with_focus(document_state, find_query_nodes(result.with_paths(FOCUS_PATH_COUNT)))
    path_ids = list_explanation_nodes(result.graph, result.paths[0] if result.paths else None)
    new_ids = query.node_ids - old_query.node_ids
    return extend_focus(document_state, [*query.x, *query.y, *path_ids, *new_ids])


def _position_new_nodes(old_network: Network, document_state: DocumentState) -> DocumentState:
    """Replace the positions of new nodes, which refer to the temporary layout, with free ones."""
    diagram = document_state.diagram
    if diagram.positions.keys() <= old_network.nodes.keys():
        return document_state
    positions = {
        node_id: position
        for node_id, position in diagram.positions.items()
        if node_id in old_network.nodes
    }
    sizes = measure_node_sizes(document_state)
    document_state = replace(document_state, diagram=replace(diagram, positions=positions))
    return remove_plate_overlaps(assign_missing_positions(document_state, sizes), sizes)


def _list_new_endpoints(old_network: Network, network: Network) -> list[int]:
    """Return the new nodes of `network`, and the endpoints of its new arcs."""
    node_ids: list[int] = []
    for node_id, node in network.nodes.items():
        old_node = old_network.nodes.get(node_id)
        if old_node is None:
            node_ids += [node_id, *node.parents]
        elif old_node is not node and (parent_ids := {*node.parents} - {*old_node.parents}):
            node_ids += [node_id, *parent_ids]
    return node_ids


def _get_geometry(diagram: Diagram) -> object:
    return diagram.positions, diagram.control_points_by_arc


def _get_undisplayed_annotations(diagram: Diagram) -> object:
    annotations = diagram.annotations
    return annotations.groups, annotations.text_boxes.keys(), annotations.cpt_offset_by_node.keys()
