"""The linear-Gaussian CPD: as typed in a template network, and evaluated in a ground network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import final

from bngui.model.cpds.base import Cpd, VariableType
from bngui.model.cpds.expression_parser import rename_variables

MAX_MAGNITUDE = 1e100


class _GaussianCpd(Cpd):
    """The base of the template and ground forms of a linear-Gaussian CPD."""

    __slots__ = ()
    variable_type = VariableType.CONTINUOUS

    def count_parameters(
        self, state_count: int, parent_sizes: Sequence[int], continuous_parent_count: int
    ) -> int:
        return 2 + continuous_parent_count  # an intercept, a variance and the weights


@final
@dataclass(frozen=True, slots=True)
class GaussianExpressions(_GaussianCpd):
    """The mean and the variance, as expressions in the names of the node's parents."""

    mean: str = ""
    variance: str = ""

    def with_parents_renamed(self, new_name_by_old: Mapping[str, str]) -> GaussianExpressions:
        mean, variance = (
            rename_variables(expression, lambda name: new_name_by_old.get(name, name))
            for expression in (self.mean, self.variance)
        )
        return GaussianExpressions(mean, variance)


@final
@dataclass(frozen=True, slots=True)
class LinearGaussianCpd(_GaussianCpd):
    """N(intercept + weights · parents, variance), for one instance of a node."""

    intercept: float = 0.0
    weights: tuple[float, ...] = ()
    variance: float = 1.0
    is_placeholder: bool = False  # the expressions could not be evaluated

    @property
    def is_empty(self) -> bool:
        return self.is_placeholder

    @property
    def is_complete(self) -> bool:
        return not self.is_placeholder


# A standard normal, which lets inference run. Posteriors that require it are not reported.
PLACEHOLDER_GAUSSIAN = LinearGaussianCpd(is_placeholder=True)
