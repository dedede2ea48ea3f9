"""The interface through which edits, inference and views use any type of CPD."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import ClassVar, Self


class VariableType(Enum):
    """What values a node takes. The enum value is its name in the window."""

    DISCRETE = "discrete"  # one of its named states
    CONTINUOUS = "Gaussian"  # a random real number
    CONSTANT = "a fixed parameter"  # a real number that is not random


class Cpd(ABC):
    """The immutable distribution of a node given its parents.

    `parent_sizes` is always the cardinality of each parent, in the node's parent order. The `with_`
    methods follow an edit of the parents, and by default return the CPD unchanged.
    """

    __slots__ = ()
    variable_type: ClassVar[VariableType]

    @property
    def is_empty(self) -> bool:
        """Whether it holds no probabilities or coefficients. Unevaluated expressions are none."""
        return True

    @property
    def is_complete(self) -> bool:
        """Whether inference can use all of it as it is."""
        return False

    @abstractmethod
    def count_parameters(
        self, state_count: int, parent_sizes: Sequence[int], continuous_parent_count: int
    ) -> int:
        """Return the number of free parameters."""

    def count_rows(self, parent_sizes: Sequence[int]) -> int:
        """Return the number of rows that describe it: by default, one per parent configuration."""
        return math.prod(parent_sizes)

    def with_parent(self, parent_size: int) -> Self:
        """Return the CPD with a new last parent, which has no influence yet."""
        return self

    def with_parent_moved(self, parent_sizes: Sequence[int], old_axis: int, new_axis: int) -> Self:
        """Return the same distribution with the parent at `old_axis` moved to `new_axis`."""
        return self

    def with_parent_states(
        self, parent_sizes: Sequence[int], axis: int, state_index_map: Sequence[int | None]
    ) -> Self:
        """Return the CPD after the states of the parent at `axis` have been reindexed.

        `state_index_map` has the old index of each new state, or None for an added state.
        """
        return self

    def with_parents_renamed(self, new_name_by_old: Mapping[str, str]) -> Self:
        """Return the CPD with its references to parents' names updated."""
        return self
