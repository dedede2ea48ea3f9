"""The names of nodes and arcs as they appear in messages, panels and the undo history."""

from collections.abc import Iterable, Sequence

from bngui.formatting import format_count, format_list
from bngui.model.dag import Arc
from bngui.model.plates import get_template_id
from bngui.text.node_labels import format_plain_label
from bngui.ui.session.document import Document


class CaptionFormatter:
    """Accepts template ids and instance ids of the document's current network."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def get_caption(self, node_id: int) -> str:
        """Return the node's label or name as plain text."""
        network = self._document.state.network
        return format_plain_label(
            network.ground_network.nodes.get(node_id) or network.nodes[get_template_id(node_id)]
        )

    def format_list(
        self, node_ids: Sequence[int], max_count: int = 6, conjunction: str = "and"
    ) -> str:
        """Return a list such as "a, b and 7 more", in time independent of the omitted nodes."""
        captions = [self.get_caption(node_id) for node_id in node_ids[: max_count + 1]]
        return format_list(
            captions + [""] * (len(node_ids) - len(captions)), max_count, conjunction
        )

    def describe_items(self, node_ids: Iterable[int] = (), arcs: Iterable[Arc] = ()) -> str:
        """Return a few words for some nodes and arcs, to name an undo command."""
        node_ids, arcs = list(node_ids), list(arcs)
        if len(node_ids) > 3:
            parts = [format_count(len(node_ids), "node")]
        else:
            parts = [self.get_caption(node_id) for node_id in node_ids]
        if len(arcs) == 1:
            parts.append(" → ".join(map(self.get_caption, arcs[0])))
        elif arcs:
            parts.append(format_count(len(arcs), "arrow"))
        return format_list(parts)
