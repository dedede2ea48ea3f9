"""The posteriors that the nodes' monitors display."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bngui.errors import Error
from bngui.inference.discrete.mpe import MpeResult
from bngui.inference.engine import PosteriorMarginals
from bngui.model.arrays import Array


class InferenceResult(NamedTuple):
    """Each field is a result, an error, or None if it has not been computed."""

    posteriors: PosteriorMarginals | Error | None = None
    mpe: MpeResult | Error | None = None


@dataclass(frozen=True, eq=False)
class MonitorValues:
    """Posterior lookups by node id, and the most probable explanation (MPE)."""

    get_current: Callable[[int], Array | None] = lambda _: None
    get_previous: Callable[[int], Array | None] = lambda _: None
    is_stale: bool = False  # `get_current` is for an earlier document state, and is drawn dimmed
    mpe_states: Mapping[int, int] = field(default_factory=dict)
    mpe_log_probability: float = 0.0  # log p(`mpe_states` | evidence)
    # In ground ids, even after plate projection: a node with no posterior to the CPD it requires.
    missing_cpd_by_node: Mapping[int, int] = field(default_factory=dict)
    error: Error | None = None  # the reason that no node has a posterior


def build_monitor_values(
    result: InferenceResult, get_previous: Callable[[int], Array | None]
) -> MonitorValues:
    """Return what the monitors display for `result`. Without posteriors, omit `get_previous`."""
    posteriors = result.posteriors
    if not isinstance(posteriors, PosteriorMarginals):
        return MonitorValues(error=posteriors)
    mpe = result.mpe if isinstance(result.mpe, MpeResult) else MpeResult({}, 0.0)
    return MonitorValues(
        get_current=posteriors.get_marginal,
        get_previous=get_previous,
        mpe_states=mpe.state_index_by_node,
        mpe_log_probability=mpe.log_probability,
        missing_cpd_by_node=posteriors.missing_cpd_by_node,
    )


def has_probability_changed(previous: float, current: float) -> bool:
    """Return whether the change is large enough for a monitor to mark `previous`."""
    return abs(previous - current) >= 5e-4
