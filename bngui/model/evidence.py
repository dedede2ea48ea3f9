"""The values and likelihoods that posteriors are conditioned on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

# The index of a discrete node's state is an `int`, and a continuous node's value a `float`.
type Value = int | float


@dataclass(frozen=True)
class Evidence:
    """Keyed by ground node id. A `Query` marks each value as observed, intervened or a trial."""

    assignments: Mapping[int, Value] = field(default_factory=dict)  # in the order of entry
    likelihoods: Mapping[int, tuple[float, ...]] = field(default_factory=dict)  # virtual evidence
    # The values of nodes that are not observed now, restored when they are observed again.
    inactive_observations: Mapping[int, Value] = field(default_factory=dict)

    @cached_property
    def state_indices(self) -> Mapping[int, int]:
        """The assignments of discrete nodes."""
        return {
            node_id: value for node_id, value in self.assignments.items() if isinstance(value, int)
        }

    @cached_property
    def continuous_values(self) -> Mapping[int, float]:
        """The assignments of continuous nodes."""
        return {
            node_id: value
            for node_id, value in self.assignments.items()
            if isinstance(value, float)
        }

    def with_assignment(self, node_id: int, value: Value | None) -> Evidence:
        """Return the evidence with `value` as the last assignment, or with none for the node."""
        assignments = _omit_keys(self.assignments, {node_id})
        if value is not None:
            assignments[node_id] = value
        return replace(self, assignments=assignments)

    def with_likelihood(self, node_id: int, weights: Sequence[float] | None) -> Evidence:
        """Return the evidence with a weight for each state of a node, or with none."""
        likelihoods = _omit_keys(self.likelihoods, {node_id})
        if weights:
            likelihoods[node_id] = tuple(weights)
        return replace(self, likelihoods=likelihoods)

    def without_assignments(self, node_ids: Collection[int]) -> Evidence:
        """Return the evidence without the assignments of `node_ids`."""
        return replace(self, assignments=_omit_keys(self.assignments, node_ids))

    def without_nodes(self, node_ids: Collection[int]) -> Evidence:
        """Return the evidence with nothing at all about `node_ids`."""
        return replace(
            self,
            assignments=_omit_keys(self.assignments, node_ids),
            likelihoods=_omit_keys(self.likelihoods, node_ids),
            inactive_observations=_omit_keys(self.inactive_observations, node_ids),
        )

    def remap_ids(self, new_id_by_old: Mapping[int, int]) -> Evidence:
        """Return the evidence with each node id replaced through `new_id_by_old`."""

        def remap_keys[T](mapping: Mapping[int, T]) -> dict[int, T]:
            return {new_id_by_old[node_id]: value for node_id, value in mapping.items()}

        return replace(
            self,
            assignments=remap_keys(self.assignments),
            likelihoods=remap_keys(self.likelihoods),
            inactive_observations=remap_keys(self.inactive_observations),
        )

    def reindex_states(
        self, node_ids: Collection[int], state_index_map: Sequence[int | None]
    ) -> Evidence:
        """Follow a change to the states of `node_ids`, given as the old index of each new state.

        A removed state loses its assignment, and an added one has likelihood 1.
        """

        def reindex_values(values: Mapping[int, Value]) -> dict[int, Value]:
            return {
                node_id: state_index_map.index(int(value)) if node_id in node_ids else value
                for node_id, value in values.items()
                if node_id not in node_ids or value in state_index_map
            }

        def reindex_weights(weights: tuple[float, ...]) -> tuple[float, ...]:
            return tuple(1.0 if index is None else weights[index] for index in state_index_map)

        return replace(
            self,
            assignments=reindex_values(self.assignments),
            likelihoods={
                node_id: reindex_weights(weights) if node_id in node_ids else weights
                for node_id, weights in self.likelihoods.items()
            },
            inactive_observations=reindex_values(self.inactive_observations),
        )


def _omit_keys[T](mapping: Mapping[int, T], node_ids: Collection[int]) -> dict[int, T]:
    return {node_id: value for node_id, value in mapping.items() if node_id not in node_ids}
