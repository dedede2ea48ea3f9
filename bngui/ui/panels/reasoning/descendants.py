"""The Descendants section: the status of each collider, or a node's descendants and ancestors."""

from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.widgets.blocks import (
    MUTED_STYLE,
    STRONG_STYLE,
    Block,
    Card,
    Span,
    SpanStyle,
    build_heading,
    build_labeled_row,
    build_note,
    build_row,
)

_LABEL_WIDTH = 92.0
_MAX_EVIDENCE_PATHS = 3


def build_descendant_blocks(chips: NodeChipFactory) -> list[Block]:
    """Return a card per collider on the paths, or else the node's descendants and ancestors."""
    session = chips.session
    result = session.query.result
    if result.is_separated is not None:
        title = build_heading("Descendants", "of head-to-head nodes on the paths")
        if not result.collider_ids:
            return [
                title,
                build_note("No node is head-to-head on these paths, so descendants play no part."),
            ]
        selected_path = result.paths[session.query.path_index]
        path_collider_ids = [
            step.node_id
            for step in selected_path.node_statuses
            if step.connection_type == "head-to-head"
        ]
        collider_ids = list(dict.fromkeys(path_collider_ids + result.collider_ids))
        visible_ids, more_links = chips.truncate_list("head-to-head", collider_ids, 6)
        cards = [_build_collider_card(chips, collider_id) for collider_id in visible_ids]
        return [title, *cards, *(build_row(link) for link in more_links)]
    node_id = session.highlights.inspected_node_id
    if node_id is None:
        return [
            build_heading("Descendants"),
            build_note("Select a node to see its descendants and ancestors."),
        ]
    descendant_ids = sorted(result.graph.dag.find_descendants(node_id))
    ancestor_ids = sorted(result.graph.dag.find_ancestors(node_id))
    return [
        build_heading(
            f"Descendants of {session.captions.get_caption(node_id)}",
            f"{len(descendant_ids):,} below, {len(ancestor_ids):,} above",
        ),
        build_labeled_row(
            "Descendants", chips.build_chips(("descendants", node_id), descendant_ids), _LABEL_WIDTH
        ),
        build_labeled_row(
            "Ancestors", chips.build_chips(("ancestors", node_id), ancestor_ids), _LABEL_WIDTH
        ),
    ]


def _build_collider_card(chips: NodeChipFactory, collider_id: int) -> Card:
    graph = chips.session.query.result.graph
    get_caption = chips.session.captions.get_caption
    descendant_ids = graph.dag.find_descendants(collider_id)
    descendant_count = len(descendant_ids)
    observed_ids = descendant_ids & graph.observed
    is_open = collider_id in graph.evidence_ancestors
    if collider_id in graph.observed:
        reason = "it is observed itself"
    elif observed_ids and descendant_count > 1:
        reason = f"{len(observed_ids):,} of its {descendant_count:,} descendants observed"
    elif observed_ids:
        reason = "its descendant is observed"
    elif is_open:
        reason = "likelihood evidence at or below it"
    elif descendant_count > 1:
        reason = f"none of its {descendant_count:,} descendants observed"
    elif descendant_ids:
        reason = "its descendant is not observed"
    else:
        reason = "not observed, and no descendants"
    status = (
        Span("open:", SpanStyle("open", is_bold=True)) if is_open else Span("blocks:", STRONG_STYLE)
    )
    rows = [
        build_row(
            chips.build_name_span(collider_id, STRONG_STYLE), status, Span(reason, MUTED_STYLE)
        )
    ]
    path_by_descendant = {
        node_id: path
        for node_id, path in graph.find_paths_to_evidence(collider_id, _MAX_EVIDENCE_PATHS).items()
        if node_id in observed_ids
    }
    for node_id, path in path_by_descendant.items():
        if len(path) <= 6:
            names = [*map(get_caption, path)]
        else:
            names = [*map(get_caption, path[:2]), "…", *map(get_caption, path[-2:])]
        rows.append(
            build_row(chips.build_chip(node_id), Span(f"observed, reached by {' → '.join(names)}"))
        )
    remaining_ids = sorted(
        descendant_ids - path_by_descendant.keys(),
        key=lambda node_id: (node_id not in observed_ids, node_id),
    )
    if remaining_ids:
        visible_ids, more_links = chips.truncate_list(("below", collider_id), remaining_ids, 5)
        rows.append(build_row(*map(chips.build_chip, visible_ids), *more_links))
    return Card(tuple(rows))
