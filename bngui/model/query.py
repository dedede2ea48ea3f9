"""The d-separation query that all panels share, with its evidence."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from bngui.model.evidence import Evidence, Value
from bngui.model.plates import get_template_id


class Role(Enum):
    """The set of a query to which a node belongs. The enum value is its name in the window."""

    X = "X"
    Y = "Y"
    OBSERVED = "Given"


class Statement(NamedTuple):
    """The conditional independence of `x` and `y` given `given`, in node names."""

    x: frozenset[str]
    y: frozenset[str]
    given: frozenset[str] = frozenset()

    def __str__(self) -> str:
        x, y, given = (", ".join(sorted(part)) for part in self)
        return f"{x} _|_ {y} | {given}" if given else f"{x} _|_ {y}"


@dataclass(frozen=True)
class Query:
    """`x`, `y` and `observed` are disjoint, each in the order its nodes were chosen."""

    x: tuple[int, ...] = ()
    y: tuple[int, ...] = ()
    observed: tuple[int, ...] = ()
    intervened: frozenset[int] = frozenset()  # a subset of `observed`
    # An assignment to a node in X or Y is a trial: the node keeps its role.
    evidence: Evidence = field(default_factory=Evidence)
    show_mpe: bool = False  # whether to compute the most probable explanation

    @cached_property
    def observations(self) -> Mapping[int, Value]:
        """The active or inactive observed value of each Gaussian node and each plate instance."""
        evidence = self.evidence
        observed_ids = (evidence.assignments.keys() & self.observed) - self.intervened
        return {
            **evidence.inactive_observations,
            **{
                node_id: value
                for node_id, value in evidence.assignments.items()
                if node_id in observed_ids
                and (isinstance(value, float) or node_id != get_template_id(node_id))
            },
        }

    @cached_property
    def hypothetical_values(self) -> Mapping[int, float]:
        """The Gaussian values that are not observations: interventions, and trials in X or Y."""
        values = self.evidence.continuous_values
        node_ids = values.keys() & self.intervened.union(self.x, self.y)
        return {node_id: values[node_id] for node_id in node_ids}

    @property
    def node_ids(self) -> set[int]:
        evidence = self.evidence
        return {
            *self.x,
            *self.y,
            *self.observed,
            *evidence.likelihoods,
            *evidence.inactive_observations,
        }

    @property
    def has_evidence(self) -> bool:
        return bool(self.observed or self.evidence.assignments or self.evidence.likelihoods)

    @property
    def is_empty(self) -> bool:
        return not (self.x or self.y or self.has_evidence or self.show_mpe)

    @property
    def d_separation_key(self) -> object:
        """The fields on which d-separation depends, for comparing two queries."""
        return self.x, self.y, self.observed, self.intervened, set(self.evidence.likelihoods)

    def get_members(self, role: Role) -> tuple[int, ...]:
        """Return the ids of the nodes that have `role`."""
        if role is Role.X:
            return self.x
        return self.y if role is Role.Y else self.observed

    def with_role(self, node_ids: Iterable[int], role: Role | None) -> Query:
        """Return a copy in which `node_ids` have `role`, or no role if it is None.

        A node whose role changes loses its assignment and its intervention.
        """
        selected_ids = dict.fromkeys(node_ids)
        changed_ids = selected_ids.keys() - set(self.get_members(role) if role else ())

        def compute_members(member_role: Role) -> tuple[int, ...]:
            if member_role is role:
                return tuple(dict.fromkeys(self.get_members(member_role)) | selected_ids)
            return tuple(
                node_id for node_id in self.get_members(member_role) if node_id not in selected_ids
            )

        return replace(
            self,
            x=compute_members(Role.X),
            y=compute_members(Role.Y),
            observed=compute_members(Role.OBSERVED),
            intervened=self.intervened - changed_ids,
            evidence=self.evidence.without_assignments(changed_ids),
        )

    def with_node_sets(self, x: Sequence[int], y: Sequence[int], observed: Sequence[int]) -> Query:
        """Return a copy with new `x`, `y` and `observed`. A node that stays observed keeps its
        value.
        """
        cleared_ids = [*self.x, *self.y, *(set(self.observed) - set(observed))]
        query = self.with_role(cleared_ids, None).with_role(observed, Role.OBSERVED)
        return query.with_role(y, Role.Y).with_role(x, Role.X)

    def with_value(self, node_id: int, value: Value | None) -> Query:
        """Observe `value`, or assign it as a trial if `node_id` is in X or Y. None retracts it."""
        is_query_node = node_id in self.x or node_id in self.y
        query = (
            self
            if is_query_node
            else self.with_role([node_id], None if value is None else Role.OBSERVED)
        )
        return replace(query, evidence=query.evidence.with_assignment(node_id, value))

    def with_observations(
        self, observations: Mapping[int, Value], is_gaussian: Callable[[int], bool]
    ) -> Query:
        """Assign `observations` to the observed nodes, and store the others as inactive."""
        observed_ids = (observations.keys() & self.observed) - self.intervened
        assignments = dict(self.evidence.assignments)
        inactive = dict(self.evidence.inactive_observations)
        for node_id, value in observations.items():
            if node_id in observed_ids:
                assignments[node_id] = float(value) if is_gaussian(node_id) else int(value)
                inactive.pop(node_id, None)
            else:
                inactive[node_id] = value
        evidence = replace(self.evidence, assignments=assignments, inactive_observations=inactive)
        return replace(self, evidence=evidence)

    def without_values(self, node_ids: Collection[int]) -> Query:
        """Return a copy without evidence about `node_ids`, which keep their roles."""
        return replace(self, evidence=self.evidence.without_nodes(node_ids))

    def with_intervention(self, node_ids: Collection[int], is_intervened: bool) -> Query:
        """Apply the do-operator to `node_ids`, or revert them to ordinary observations."""
        if not is_intervened:
            return replace(self, intervened=self.intervened.difference(node_ids))
        return replace(
            self.with_role(node_ids, Role.OBSERVED), intervened=self.intervened.union(node_ids)
        )

    def with_likelihood(self, node_id: int, weights: Sequence[float] | None) -> Query:
        """Return a copy with virtual evidence `weights` on `node_id`. None retracts it."""
        return replace(self, evidence=self.evidence.with_likelihood(node_id, weights))

    def without_evidence(self) -> Query:
        """Return a copy with only `x`, `y` and `show_mpe`."""
        return Query(self.x, self.y, show_mpe=self.show_mpe)

    def without_nodes(self, node_ids: Collection[int]) -> Query:
        """Return a copy in which `node_ids` have neither a role nor evidence."""
        return self.with_role(node_ids, None).without_values(node_ids)

    def remap_ids(self, new_id_by_old: Mapping[int, int]) -> Query:
        """Return a copy with each node id replaced through `new_id_by_old`."""
        x, y, observed = (
            tuple(new_id_by_old[node_id] for node_id in self.get_members(role)) for role in Role
        )
        intervened = frozenset(new_id_by_old[node_id] for node_id in self.intervened)
        evidence = self.evidence.remap_ids(new_id_by_old)
        return replace(self, x=x, y=y, observed=observed, intervened=intervened, evidence=evidence)

    def reindex_states(
        self, node_ids: Collection[int], state_index_map: Sequence[int | None]
    ) -> Query:
        """Follow a change to the states of `node_ids`, given as the old index of each new state."""
        evidence = self.evidence.reindex_states(node_ids, state_index_map)
        retracted_ids = self.evidence.assignments.keys() - evidence.assignments.keys()
        query = self.with_role(retracted_ids.intersection(self.observed), None)
        return replace(query, evidence=evidence)
