"""Node sizes estimated without fonts, for code that runs without Qt."""

from bngui.layout.geometry import NODE_RADIUS, Size
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.text.node_labels import classify_label, get_display_text


def estimate_node_size(node: Node) -> Size:
    """Return a generous estimate of the width and height of `node`."""
    text = get_display_text(node)
    if classify_label(text) != "words" and len(text) <= 8:
        return 2 * NODE_RADIUS, 2 * NODE_RADIUS
    line_length = min(32, max([min(18, len(text)), *map(len, text.split())]))
    if text.isupper():
        character_width = 14.0
    elif text.isascii():
        character_width = 10.5
    else:
        character_width = 20.0
    line_count = 1 if len(text) <= line_length else min(5, 2 + len(text) // (line_length + 4))
    return max(74, line_length * character_width + 40), 27 + 23 * line_count


def estimate_node_sizes(network: Network) -> dict[int, Size]:
    """Return the estimated size of each node of `network` by node id."""
    return {node_id: estimate_node_size(node) for node_id, node in network.nodes.items()}
