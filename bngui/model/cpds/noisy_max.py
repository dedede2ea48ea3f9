"""Noisy-MAX, of which noisy-OR is the case with two states.

Each parent, and a leak that represents all other causes, has an independent effect, and the node's
state is the maximum of the effects. The node's cumulative distribution is therefore the product of
the effects' cumulative distributions.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np

from bngui.model.arrays import Array
from bngui.model.cpds.discrete import DiscreteCpd, split_into_blocks
from bngui.model.cpds.tabular import TabularCpd


@final
@dataclass(frozen=True, eq=False)
class NoisyMaxCpd(DiscreteCpd):
    """A row for each state of each parent, holding its effect alone, and a last for the leak."""

    state_order: tuple[int, ...] = ()  # state indices in ascending order; the first is "off"

    @staticmethod
    def from_effects(rows: Array, state_order: Sequence[int]) -> NoisyMaxCpd:
        """Return a CPD that takes ownership of `rows`, whose last row is the leak."""
        return NoisyMaxCpd(split_into_blocks(rows), tuple(state_order))

    @staticmethod
    def from_cpt(
        cpt: DiscreteCpd,
        parent_sizes: Sequence[int],
        off_state_indices: Sequence[int],
        state_order: Sequence[int],
    ) -> NoisyMaxCpd:
        """Return a CPD that equals `cpt` wherever at most one parent is not in its off state.

        An effect that would need a negative probability is left empty.
        """
        ranked_states = list(state_order)
        state_count = len(state_order)
        effects = np.full((sum(parent_sizes) + 1, state_count), np.nan)
        strides = [math.prod(parent_sizes[axis + 1 :]) for axis in range(len(parent_sizes))]
        baseline_row = sum(
            stride * state_index
            for stride, state_index in zip(strides, off_state_indices, strict=True)
        )
        if not cpt.is_empty:
            effects[-1] = cpt.get_row(baseline_row)
        leak_cdf = np.cumsum(effects[-1, ranked_states])
        causes = (
            (axis, state_index)
            for axis, size in enumerate(parent_sizes)
            for state_index in range(size)
        )
        for row_index, (axis, state_index) in enumerate(causes):
            if state_index == off_state_indices[axis]:
                effects[row_index] = np.eye(state_count)[ranked_states[0]]
            elif leak_cdf[0] > 0:
                single_cause_row = cpt.get_row(
                    baseline_row + strides[axis] * (state_index - off_state_indices[axis])
                )
                effect = np.diff(
                    np.cumsum(single_cause_row[ranked_states]) / leak_cdf, prepend=0
                ).round(14)
                effects[row_index, ranked_states] = (
                    np.abs(effect) if (effect >= 0).all() else np.nan
                )
        return NoisyMaxCpd.from_effects(effects, state_order)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, NoisyMaxCpd)
            and self.state_order == other.state_order
            and super().__eq__(other)
        )

    def count_rows(self, parent_sizes: Sequence[int]) -> int:
        return sum(parent_sizes) + 1

    def count_parameters(
        self, state_count: int, parent_sizes: Sequence[int], continuous_parent_count: int
    ) -> int:
        """Return the number of free parameters, excluding the parent states with no effect."""
        return (state_count - 1) * (1 + int((self.values[:-1, self.state_order[0]] != 1).sum()))

    def split_effects(self, parent_sizes: Sequence[int]) -> list[Array]:
        """Return the rows of each parent, followed by the single row of the leak."""
        return np.split(self.values, np.cumsum(parent_sizes, dtype=int))

    def combine_max(self, first: Array, second: Array) -> Array:
        """Return the distribution of the maximum of two independent effects.

        It uses no subtraction, which avoids catastrophic cancellation.
        """
        state_order = list(self.state_order)
        first_ranked = first[..., state_order]
        second_ranked = second[..., state_order]
        first_below = np.zeros_like(first_ranked)
        first_below[..., 1:] = np.cumsum(first_ranked, axis=-1)[..., :-1]
        ranked: Array = (
            first_ranked * np.cumsum(second_ranked, axis=-1) + first_below * second_ranked
        )
        return ranked[..., np.argsort(state_order)]

    def compute_transitions(self, parent_sizes: Sequence[int]) -> list[Array]:
        """Return P(new maximum | previous maximum, parent state) for each parent.

        The axes are (previous maximum, parent state, new maximum).
        """
        transitions = self.combine_max(np.eye(len(self.state_order))[:, None], self.values[None])
        offsets = itertools.accumulate(parent_sizes, initial=0)
        return [transitions[:, start:stop] for start, stop in itertools.pairwise(offsets)]

    def to_tabular(self, parent_sizes: Sequence[int]) -> TabularCpd:
        """Return the equivalent CPT."""
        *causes, rows = self.split_effects(parent_sizes)
        for cause in causes:
            rows = self.combine_max(rows[:, None], cause[None]).reshape(-1, len(self.state_order))
        return TabularCpd.from_rows(rows)

    def with_parent(self, parent_size: int) -> NoisyMaxCpd:
        values = self.values
        no_effect_rows = np.eye(len(self.state_order))[[self.state_order[0]] * parent_size]
        return self._with_effects([values[:-1], no_effect_rows, values[-1:]])

    def without_parent(self, parent_sizes: Sequence[int], axis: int, weights: Array) -> NoisyMaxCpd:
        """Marginalize a parent into the leak. `weights` has an entry for each of its states."""
        *causes, leak = self.split_effects(parent_sizes)
        effect = (weights / weights.sum())[weights > 0] @ causes.pop(axis)[weights > 0]
        return self._with_effects(
            [*causes, leak if effect[self.state_order[0]] == 1 else self.combine_max(leak, effect)]
        )

    def with_parent_moved(
        self, parent_sizes: Sequence[int], old_axis: int, new_axis: int
    ) -> NoisyMaxCpd:
        effects = self.split_effects(parent_sizes)
        effects.insert(new_axis, effects.pop(old_axis))
        return self._with_effects(effects)

    def with_states(self, state_index_map: Sequence[int | None]) -> NoisyMaxCpd:
        """Return the CPD with its states reindexed. An added state is last in `state_order`."""
        retained_states = [
            state_index_map.index(old_index)
            for old_index in self.state_order
            if old_index in state_index_map
        ]
        added_states = [
            new_index for new_index, old_index in enumerate(state_index_map) if old_index is None
        ]
        return NoisyMaxCpd.from_effects(
            self._select_columns(state_index_map), retained_states + added_states
        )

    def with_parent_states(
        self, parent_sizes: Sequence[int], axis: int, state_index_map: Sequence[int | None]
    ) -> NoisyMaxCpd:
        effects = self.split_effects(parent_sizes)
        rows = effects[axis]
        effects[axis] = np.array(
            [rows[0] * np.nan if index is None else rows[index] for index in state_index_map]
        )
        return self._with_effects(effects)

    def _with_effects(self, effects: Sequence[Array]) -> NoisyMaxCpd:
        return NoisyMaxCpd.from_effects(np.concatenate(effects), self.state_order)
