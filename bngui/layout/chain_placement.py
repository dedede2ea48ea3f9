"""Placement of new nodes that form a chain on a straight line from a positioned node."""

import cmath
from collections.abc import Mapping, Sequence

from bngui.layout.free_space import NODE_SPACING, Obstacles
from bngui.layout.geometry import Size, normalize_vector
from bngui.model.dag import Dag
from bngui.model.diagram import Point

_MIN_ARC_LENGTH = 60.0
_LOOKAHEAD_COUNT = 3  # the free positions that a new line prefers, so that it can be extended
_ANGLES = tuple(cmath.pi / 4 * step for step in (0, -1, 1, -2, 2))


def find_flow_direction(dag: Dag, positions: Mapping[int, Point]) -> Point:
    """Return 1 if the positioned arcs point mostly to the right, or else 1j for downward."""
    total = sum(
        normalize_vector(positions[child_id] - positions[parent_id])
        for parent_id, child_id in dag.arcs
        if parent_id in positions and child_id in positions
    )
    return 1 if total.real > 1.5 * abs(total.imag) else 1j


def place_chain(
    dag: Dag,
    node_id: int,
    positions: Mapping[int, Point],
    sizes: Mapping[int, Size],
    flow_direction: Point,
) -> dict[int, Point]:
    """Return collinear positions for the chain of new nodes that starts with `node_id`.

    If the positioned neighbor of `node_id` ends a chain, that line is extended. The result is
    empty if `node_id` starts no chain, or if no line is free.
    """

    def list_positioned(node_ids: Sequence[int]) -> list[int]:
        return [other_id for other_id in node_ids if other_id in positions]

    anchor_ids = list_positioned([*dag.parents[node_id], *dag.children[node_id]])
    if len(anchor_ids) != 1:
        return {}
    anchor_id = anchor_ids[0]
    is_forward = anchor_id in dag.parents[node_id]
    successors = dag.children if is_forward else dag.parents
    predecessors = dag.parents if is_forward else dag.children
    chain_ids = [node_id]
    while len(next_ids := successors[chain_ids[-1]]) == 1 and next_ids[0] not in positions:
        chain_ids.append(next_ids[0])
    has_siblings = bool(list_positioned(successors[anchor_id]))
    if has_siblings and len(chain_ids) == 1:
        return {}
    base_direction = flow_direction if is_forward else -flow_direction
    steps = [base_direction * cmath.rect(NODE_SPACING, angle) for angle in _ANGLES]
    attempts = [(step, count) for count in (_LOOKAHEAD_COUNT, 0) for step in steps]
    if len(previous_ids := list_positioned(predecessors[anchor_id])) == 1 and not has_siblings:
        last_step = positions[anchor_id] - positions[previous_ids[0]]
        attempts.insert(0, (normalize_vector(last_step) * min(abs(last_step), 2 * NODE_SPACING), 0))
    obstacles = Obstacles(positions, sizes)
    for step, min_count in attempts:
        chain_sizes = [sizes[chain_id] for chain_id in chain_ids]
        chain_sizes += chain_sizes[-1:] * (min_count - len(chain_ids))
        points = _compute_line(positions[anchor_id], sizes[anchor_id], step, chain_sizes)
        if all(map(obstacles.is_position_free, points, chain_sizes, strict=True)):
            return dict(zip(chain_ids, points, strict=False))
    return {}


def _compute_line(
    start: Point, start_size: Size, step: Point, sizes: Sequence[Size]
) -> list[Point]:
    """Return a point for each of `sizes`, at least `step` apart and with room for an arc."""
    direction = normalize_vector(step)
    points = [start]
    for size, next_size in zip([start_size, *sizes], sizes, strict=False):
        min_distance = min(
            ((length + next_length) / 2 + _MIN_ARC_LENGTH) / max(abs(component), 1e-9)
            for length, next_length, component in zip(
                size, next_size, (direction.real, direction.imag), strict=True
            )
        )
        points.append(points[-1] + direction * max(abs(step), min_distance))
    return points[1:]
