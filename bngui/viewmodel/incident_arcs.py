"""The highlight of the arcs of the nodes that the user points at or selects."""

from bngui.model.dag import Dag
from bngui.viewmodel.highlights import ArcHighlight, Highlights, NodeHighlight

_MAX_NODES = 8  # The arcs of more nodes would not stand out from the others.
# These have the same color, so an incident arc would be mistaken for one of them.
_CONFLICTING_HIGHLIGHTS = frozenset(
    {
        ArcHighlight.MORAL_EDGE,
        ArcHighlight.REVERSIBLE,
        ArcHighlight.MINIMAL_IMAP,
        ArcHighlight.UNREVEALED_PATH,
    }
)


def with_incident_arcs(highlights: Highlights, dag: Dag, pointer_node_id: int | None) -> Highlights:
    """Highlight the arcs of `pointer_node_id`, and of a few selected or hovered nodes."""
    used_highlights = {highlight for highlight, arcs in highlights.arcs.items() if arcs}
    used_highlights.update(edge.highlight for edge in highlights.overlay_edges)
    if used_highlights & _CONFLICTING_HIGHLIGHTS:
        return highlights
    node_ids = set() if pointer_node_id is None else {pointer_node_id}
    for highlight in (NodeHighlight.SELECTED, NodeHighlight.HOVERED):
        if len(highlights.get_nodes(highlight)) <= _MAX_NODES:
            node_ids |= highlights.get_nodes(highlight)
    return highlights.with_arcs(
        ArcHighlight.INCIDENT,
        (
            arc
            for node_id in node_ids
            if node_id in dag.parents
            for arc in dag.list_incident_arcs(node_id)
        ),
    )
