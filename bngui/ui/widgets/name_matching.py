"""Ranked matching of typed text against the names of nodes and commands."""

from collections.abc import Iterable

from bngui.model.network import Network
from bngui.model.node import Node


def compute_match_rank(search_text: str, candidates: Iterable[str]) -> int | None:
    """Return the lowest rank of `search_text` among `candidates`, or None if none matches.

    Rank 0 is an exact match, 1 a case-insensitive match, 2 a prefix, and 3 a candidate that
    contains every word of `search_text`.
    """
    folded_search = search_text.casefold()
    best_rank = 4
    for candidate in candidates:
        folded_candidate = candidate.casefold()
        if candidate == search_text:
            return 0
        if folded_candidate.startswith(folded_search):
            best_rank = min(best_rank, 1 if folded_candidate == folded_search else 2)
        elif all(word in folded_candidate for word in folded_search.split()):
            best_rank = min(best_rank, 3)
    return best_rank if best_rank < 4 else None


def compute_node_match_rank(search_text: str, node: Node) -> int | None:
    """Return the match rank of `search_text` against the name and label of `node`."""
    return compute_match_rank(search_text, (node.name, node.label) if node.label else (node.name,))


def find_matching_nodes(network: Network, search_text: str, max_count: int) -> list[Node]:
    """Return at most `max_count` nodes that match `search_text`, best match first."""
    search_text = search_text.strip()
    ranks = (
        (compute_node_match_rank(search_text, node), node_id)
        for node_id, node in network.nodes.items()
    )
    ranked_ids = sorted((rank, node_id) for rank, node_id in ranks if rank is not None)
    return [network.nodes[node_id] for _, node_id in ranked_ids[:max_count]]
