"""Crossing reduction by global sifting (Bachmaier, Brandenburg, Brunner and Hübner, 2010).

A block is a node, or all the dummy vertices of one long arc. One order of all blocks gives the
order of every layer, so two long arcs never cross between dummy vertices. Sifting moves one block
to its best position in that order. Many orders are improved at once, as the columns of an array.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

_MAX_ORDER_COUNT = 16
_MAX_ROUND_COUNT = 7
_SMOOTHING_STEP_COUNT = 12
_MAX_COMPARISON_COUNT = 2_500_000  # of segment pairs, summed over the orders and rounds


class Segment(NamedTuple):
    """The part of an arc between `layer` and the next layer, and the blocks at its two ends."""

    layer: int
    upper_block: int
    lower_block: int


class _Comparisons(NamedTuple):
    """The segment pairs whose crossing depends on the position of one block.

    When the block passes `passed_blocks[i]` from the left, a crossing appears if `far_blocks[i]`
    is to the right of `adjacent_blocks[i]`, and disappears if it is to the left.
    """

    passed_blocks: np.ndarray
    far_blocks: np.ndarray
    adjacent_blocks: np.ndarray


def reduce_crossings(
    segments: Sequence[Segment],
    sort_keys: Sequence[float],
    constrain_order: Callable[[np.ndarray], np.ndarray] | None = None,
) -> list[int]:
    """Return the rank of each block in an order with few crossings; `sort_keys` wins a tie.

    `constrain_order` maps the ranks of one order to those of a similar, admissible order.
    """
    pairs = _list_segment_pairs(segments)
    ranks = _to_ranks(np.array(sort_keys)[:, None])

    def constrain_orders(ranks: np.ndarray) -> np.ndarray:
        return np.apply_along_axis(constrain_order, 0, ranks) if constrain_order else ranks

    best_ranks = constrain_orders(ranks)[:, 0].copy()
    min_crossing_count = _count_crossings(pairs, best_ranks[:, None])[0]
    if not min_crossing_count:
        return list(best_ranks.tolist())
    comparisons = _group_comparisons(pairs, len(sort_keys))
    run_count = _MAX_COMPARISON_COUNT // sum(len(group.passed_blocks) for group in comparisons)
    round_count = max(1, min(_MAX_ROUND_COUNT, run_count))
    order_count = max(1, min(_MAX_ORDER_COUNT, run_count // round_count))
    rng = np.random.default_rng(0)
    ranks = np.hstack([ranks, _generate_orders(segments, len(sort_keys), order_count - 1, rng)])
    for round_index in range(round_count):
        for block in rng.permutation(len(comparisons)).tolist():
            _sift_block(ranks, block, comparisons[block], rng)
        ranks = constrain_orders(ranks)
        crossing_counts = _count_crossings(pairs, ranks)
        columns = crossing_counts.argsort(kind="stable")
        if crossing_counts[columns[0]] < min_crossing_count:
            min_crossing_count = crossing_counts[columns[0]]
            best_ranks = ranks[:, columns[0]].copy()
        if not min_crossing_count:
            break
        if round_index >= 2 and (half_count := order_count // 2):
            ranks[:, columns[-half_count:]] = ranks[:, columns[:half_count]]
    return list(best_ranks.tolist())


def _to_ranks(sort_keys: np.ndarray) -> np.ndarray:
    return sort_keys.argsort(axis=0, kind="stable").argsort(axis=0).astype(np.int16)


def _list_segment_pairs(segments: Sequence[Segment]) -> np.ndarray:
    """Return the rows (upper, lower, other upper, other lower) for the pairs that can cross."""
    table = np.array(segments, dtype=np.intp).reshape(-1, 3)
    chunks = [np.empty((4, 0), dtype=np.intp)]
    for layer in sorted({segment.layer for segment in segments}):
        _, uppers, lowers = table[table[:, 0] == layer].T
        is_inner = uppers == lowers
        first, second = np.nonzero(
            (uppers[:, None] < uppers)
            & (lowers[:, None] != lowers)
            & ~(is_inner[:, None] & is_inner)
        )
        chunks.append(np.array([uppers[first], lowers[first], uppers[second], lowers[second]]))
    return np.hstack(chunks)


def _count_crossings(pairs: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return the number of crossings for each column of `ranks`."""
    upper, lower, other_upper, other_lower = ranks.take(pairs, axis=0)
    return np.asarray(((upper < other_upper) != (lower < other_lower)).sum(axis=0))


def _group_comparisons(pairs: np.ndarray, block_count: int) -> list[_Comparisons]:
    """Return the comparisons of each block."""
    # Each of the four ends of a pair takes the role of the moving block in turn.
    moving, adjacent, passed, far = np.hstack(
        [pairs, pairs[[1, 0, 3, 2]], pairs[[2, 3, 0, 1]], pairs[[3, 2, 1, 0]]]
    )
    # Both ends of an inner segment move, and its upper end is beside `passed` at that moment.
    adjacent = np.where(adjacent == moving, passed, adjacent)
    columns = np.array([passed, far, adjacent])[:, moving.astype(np.int16).argsort(kind="stable")]
    boundaries = np.bincount(moving, minlength=block_count).cumsum()[:-1]
    return [_Comparisons(*chunk) for chunk in np.split(columns, boundaries, axis=1)]


def _generate_orders(
    segments: Sequence[Segment], block_count: int, order_count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return random orders in which each block was repeatedly moved to its neighbors' mean."""
    _, uppers, lowers = np.array(segments).T
    weights = np.eye(block_count)
    weights[uppers, lowers] = weights[lowers, uppers] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    ranks = _to_ranks(rng.random((block_count, order_count)))
    for _ in range(_SMOOTHING_STEP_COUNT):
        # Rounding makes ties independent of the order in which the products are summed.
        ranks = _to_ranks((weights @ (weights @ ranks)).round(6))
    return ranks


def _sift_block(
    ranks: np.ndarray, block: int, comparisons: _Comparisons, rng: np.random.Generator
) -> None:
    """Move `block` to a position with the fewest crossings in each column of `ranks`."""
    block_count, order_count = ranks.shape
    changes = np.sign(
        ranks.take(comparisons.far_blocks, axis=0) - ranks.take(comparisons.adjacent_blocks, axis=0)
    )
    ranks -= ranks > ranks[block]
    slots = (ranks.take(comparisons.passed_blocks, axis=0) + 1) + (
        np.arange(order_count) * block_count
    )
    costs = np.bincount(slots.ravel(), changes.ravel(), ranks.size).reshape(order_count, -1)
    # Noise below 1 chooses at random among the best positions, so the search can leave plateaus.
    new_ranks = (costs.cumsum(axis=1) + rng.random(block_count)).argmin(axis=1).astype(np.int16)
    ranks += ranks >= new_ranks
    ranks[block] = new_ranks
