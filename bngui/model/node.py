"""A variable of the network: its name, states, parents and CPD."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic

from bngui.errors import QueryError, UnknownNameError
from bngui.formatting import format_count, format_list, quote_text
from bngui.model.cpds.base import Cpd, VariableType
from bngui.model.cpds.discrete import DiscreteCpd
from bngui.model.cpds.linear_gaussian import MAX_MAGNITUDE
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import IdT_co

_EMPTY_CPT = TabularCpd()
DEFAULT_STATES = ("true", "false")


@dataclass(frozen=True, slots=True)
class Node(Generic[IdT_co]):  # noqa: UP046 (the new syntax cannot declare covariance)
    """A template node, or an instance of one in a ground network."""

    id: IdT_co
    name: str
    states: tuple[str, ...] = DEFAULT_STATES  # empty unless the node is discrete
    parents: tuple[IdT_co, ...] = ()
    cpd: Cpd = field(default_factory=TabularCpd)
    label: str = ""
    notes: str = ""
    is_latent: bool = False  # whether it is unobservable
    plate_id: int | None = None  # the innermost enclosing plate
    has_untied_parameters: bool = False  # whether `cpd` stacks one CPT for each instance
    error_message: str = ""  # in a ground network, why `cpd` could not be evaluated

    @property
    def cardinality(self) -> int:
        """Its factor in the row count of a child's CPT, which is 1 unless it is discrete."""
        return len(self.states) or 1

    @property
    def discrete_cpd(self) -> DiscreteCpd:
        """`cpd` as rows of probabilities, which are empty unless the node is discrete."""
        return self.cpd if isinstance(self.cpd, DiscreteCpd) else _EMPTY_CPT

    @property
    def is_discrete(self) -> bool:
        return self.cpd.variable_type is VariableType.DISCRETE

    @property
    def is_gaussian(self) -> bool:
        return self.cpd.variable_type is VariableType.CONTINUOUS

    @property
    def is_fixed(self) -> bool:
        return self.cpd.variable_type is VariableType.CONSTANT

    @property
    def is_noisy_max(self) -> bool:
        return isinstance(self.cpd, NoisyMaxCpd)

    def get_state_index(self, state_name: str) -> int:
        """Return the index of `state_name`, or raise `UnknownNameError`."""
        try:
            return self.states.index(state_name)
        except ValueError:
            description = (
                quote_text(state_name)
                if isinstance(state_name, str)
                else f"{state_name!r} (give it as text)"
            )
            known_names = format_list(map(quote_text, self.states), 12)
            raise UnknownNameError(
                f"{self.name} has no state {description}. It has {known_names}."
            ) from None

    def validate_number(self, value: object) -> float:
        """Return `value` as a float of magnitude at most `MAX_MAGNITUDE`, or raise `QueryError`."""
        try:
            number = float(value)  # type: ignore[arg-type]
        except TypeError, ValueError, OverflowError:
            number = math.nan
        if not abs(number) <= MAX_MAGNITUDE:
            raise QueryError(f"{self.name} takes a number, not {quote_text(str(value))}.")
        return number

    def validate_likelihood(self, weights: Iterable[float]) -> tuple[float, ...]:
        """Return `weights` as one finite, non-negative float per state, or raise `QueryError`."""
        if not self.is_discrete:
            raise QueryError(f"{self.name} is not discrete. For a noisy reading, observe a child.")
        try:
            numbers = () if isinstance(weights, str | Mapping) else tuple(map(float, weights))
        except TypeError, ValueError:
            numbers = ()
        if len(numbers) != len(self.states) or not all(
            0 <= weight < math.inf for weight in numbers
        ):
            raise QueryError(
                f"The likelihood of {self.name} needs {format_count(len(self.states), 'number')}, "
                f"none negative: one for each of {format_list(self.states)}."
            )
        return numbers
