"""A constant that Gaussian expressions can refer to."""

from collections.abc import Sequence
from dataclasses import dataclass

from bngui.model.cpds.base import Cpd, VariableType


@dataclass(frozen=True, slots=True)
class FixedParameter(Cpd):
    """`values` is empty, has one value for all instances, or has one for each."""

    variable_type = VariableType.CONSTANT

    values: tuple[float | None, ...] = ()

    def count_parameters(
        self, state_count: int, parent_sizes: Sequence[int], continuous_parent_count: int
    ) -> int:
        return 0

    def get_value(self, instance_index: int, instance_count: int) -> float | None:
        """Return the value for one instance of this node, or of a node nested in its plate."""
        if not self.values:
            return None
        return self.values[instance_index * len(self.values) // instance_count]
