"""The stepwise display of a hidden d-separation result during a class vote."""

from dataclasses import replace
from typing import NamedTuple

from bngui.graph.d_separation import DSeparationResult
from bngui.graph.paths import ClassifiedPath
from bngui.model.network import Network
from bngui.viewmodel.highlights import (
    ArcHighlight,
    Highlights,
    NodeHighlight,
    build_graph_highlights,
)

MAX_REVEALED_PATHS = 4
# On a path with more inner nodes than this, only blockers and colliders get a step.
_MAX_STEPS_PER_PATH = 5


class RevealStep(NamedTuple):
    """One step of a vote. `path` is None in the first step."""

    path: ClassifiedPath | None = None
    revealed_count: int = 0  # the number of inner nodes of `path` that have been explained

    @property
    def is_path_complete(self) -> bool:
        return self.path is not None and self.revealed_count == len(self.path.node_statuses)


def list_reveal_steps(result: DSeparationResult) -> list[RevealStep]:
    """Return the steps that precede the display of `result`.

    An open path determines the result, so it comes last.
    """
    blocked_paths = [path for path in result.paths if not path.is_open]
    open_paths = [path for path in result.paths if path.is_open]
    if open_paths and not (result.has_all_paths and len(blocked_paths) < MAX_REVEALED_PATHS):
        blocked_paths = []
    reveal_steps = [RevealStep()]
    for path in [*blocked_paths[:MAX_REVEALED_PATHS], *open_paths[:1]]:
        is_short = len(path.node_statuses) <= _MAX_STEPS_PER_PATH
        revealed_counts = [
            count
            for count, status in enumerate(path.node_statuses, 1)
            if is_short or status.is_blocker_or_collider
        ]
        revealed_counts = [
            *dict.fromkeys([*revealed_counts[:_MAX_STEPS_PER_PATH], len(path.node_statuses)])
        ]
        reveal_steps += [RevealStep(path, revealed_count) for revealed_count in revealed_counts]
    return reveal_steps


def build_vote_highlights(
    network: Network, result: DSeparationResult, reveal_step: RevealStep
) -> Highlights:
    """Return the highlights of `result` without the parts that follow `reveal_step`."""
    highlights = build_graph_highlights(
        network, replace(result, d_connected_set=None), reveal_step.path, None
    )
    if reveal_step.path is None or reveal_step.is_path_complete:
        return highlights
    revealed_ids = {
        status.node_id for status in reveal_step.path.node_statuses[: reveal_step.revealed_count]
    }
    explained_ids = {callout.node_id for callout in highlights.callouts} & revealed_ids
    route_source_ids = revealed_ids.union(*map(result.graph.dag.find_descendants, explained_ids))
    pending_ids = {
        status.node_id for status in reveal_step.path.node_statuses[reveal_step.revealed_count :]
    }
    route_arcs = (
        arc
        for arc in highlights.get_arcs(ArcHighlight.EVIDENCE_PATH)
        if arc[0] in route_source_ids - pending_ids
    )
    callouts = tuple(
        callout._replace(is_hidden=callout.node_id in pending_ids)
        for callout in highlights.callouts
    )
    return (
        replace(highlights, callouts=callouts)
        .with_nodes(NodeHighlight.BLOCKS, highlights.get_nodes(NodeHighlight.BLOCKS) & revealed_ids)
        .with_arcs(ArcHighlight.OPEN, ())
        .with_arcs(ArcHighlight.BLOCKED, ())
        .with_arcs(ArcHighlight.EVIDENCE_PATH, route_arcs)
        .with_arcs(ArcHighlight.UNREVEALED_PATH, reveal_step.path.arcs)
    )
