"""The public inference interface, which identifies nodes and states by name."""

import math
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from bngui.analysis.parameter_sweep import Curve, sweep_parameter
from bngui.errors import QueryError, UnfinishedError, UnknownNameError
from bngui.formatting import format_count
from bngui.inference.discrete.evaluator import MEMORY_BUDGET
from bngui.inference.discrete.mpe import compute_mpe
from bngui.inference.engine import InferenceEngine, PosteriorMarginals
from bngui.inference.findings import Findings, build_findings
from bngui.inference.gaussian.marginals import Normal
from bngui.model.evidence import Evidence
from bngui.model.network import Network
from bngui.model.state import DocumentState

T = TypeVar("T")
type NamedValues = Mapping[str, Any] | None
type NamedLikelihoods = Mapping[str, Sequence[float]] | None


class Posteriors(Mapping[str, Any]):
    """Each node's probabilities, in the order of its states, or a Gaussian node's `Normal`."""

    def __init__(self, marginals: PosteriorMarginals) -> None:
        self._marginals = marginals

    def __getitem__(self, name: str) -> Any:
        marginals = self._marginals
        node_id = marginals.network.resolve_name(name)
        if (marginal := marginals.get_marginal(node_id)) is not None:
            return (
                Normal(*marginal.tolist())
                if marginals.network.nodes[node_id].is_gaussian
                else marginal
            )
        if node_id in marginals.missing_cpd_by_node:
            raise UnfinishedError(
                f"No posterior for {name}. "
                f"{marginals.get_cpd_error(marginals.missing_cpd_by_node[node_id])}"
            )
        raise UnknownNameError(f"{name} is not among the requested nodes.")

    def __iter__(self) -> Iterator[str]:
        return iter(self._marginals.network.get_names(self._marginals.slice_by_node))

    def __len__(self) -> int:
        return len(self._marginals.slice_by_node)

    def __contains__(self, name: object) -> bool:
        return self._marginals.network.id_by_name.get(str(name)) in self._marginals.slice_by_node

    def __repr__(self) -> str:
        return f"<bngui.Posteriors of {len(self)} nodes>"

    @property
    def withheld(self) -> dict[str, str]:
        """The error message for each node whose posterior requires an unfinished CPD."""
        marginals, nodes = self._marginals, self._marginals.network.nodes
        requested_ids = (
            node_id
            for node_id in marginals.slice_by_node
            if node_id in marginals.missing_cpd_by_node
        )
        return {
            nodes[node_id].name: marginals.get_cpd_error(marginals.missing_cpd_by_node[node_id])
            for node_id in requested_ids
        }

    @property
    def log_probability(self) -> float:
        """The natural logarithm of the probability of the evidence, given the interventions."""
        marginals = self._marginals
        if marginals.evidence_missing_cpd_id is not None:
            error_message = marginals.get_cpd_error(marginals.evidence_missing_cpd_id)
            raise UnfinishedError(f"No probability for the evidence. {error_message}")
        return marginals.log_probability

    @property
    def probability(self) -> float:
        """The probability or density of the evidence; `inf` for a density above the float range."""
        try:
            return math.exp(self.log_probability)
        except OverflowError:
            return math.inf


@dataclass(frozen=True)
class MostProbable:
    """The most probable explanation (MPE): a state name for each discrete node."""

    states: dict[str, str]
    probability: float  # given the evidence
    log_probability: float


class Inference:
    """Exact inference. Reuse an instance: a call recomputes only what its findings changed."""

    def __init__(self, net: DocumentState, *, memory: int = MEMORY_BUDGET) -> None:
        self._template_network = net.network
        self._ground_network = net.network.ground_network
        self._memory_budget = memory
        self._engine: InferenceEngine | None = None
        self._lock = threading.Lock()

    def posteriors(
        self,
        evidence: NamedValues = None,
        do: NamedValues = None,
        likelihood: NamedLikelihoods = None,
        *,
        nodes: Iterable[str] | None = None,
    ) -> Posteriors:
        """Return all posteriors or, with `nodes`, those of the subnetwork that they require."""
        network = self._ground_network
        findings = self._build_findings(evidence, do, likelihood)
        if nodes is not None:
            names = [nodes] if isinstance(nodes, str) else nodes
            requested_ids = [
                node_id for name in names for node_id in network.resolve_instance_ids(name)
            ]
            return Posteriors(
                InferenceEngine(
                    network, [*requested_ids, *findings], self._memory_budget
                ).compute_marginals(findings)
            )
        with self._lock:
            self._engine = self._engine or InferenceEngine(
                network, memory_budget=self._memory_budget
            )
            return Posteriors(self._engine.compute_marginals(findings))

    def most_probable(
        self,
        evidence: NamedValues = None,
        do: NamedValues = None,
        likelihood: NamedLikelihoods = None,
    ) -> MostProbable:
        """Return the most probable joint assignment of the discrete nodes."""
        findings = self._build_findings(evidence, do, likelihood)
        nodes = self._ground_network.nodes
        state_index_by_node, log_probability = compute_mpe(
            self._ground_network, findings, self._memory_budget
        )
        state_name_by_node = {
            nodes[node_id].name: nodes[node_id].states[state_index]
            for node_id, state_index in state_index_by_node.items()
        }
        return MostProbable(state_name_by_node, math.exp(log_probability), log_probability)

    def curve(
        self,
        node: str,
        parameter: str,
        values: Sequence[float],
        evidence: NamedValues = None,
        do: NamedValues = None,
    ) -> Curve:
        """Return the `.mean` and `.variance` of the Gaussian `node` at `values` of `parameter`.

        If `parameter` is in a plate, only its first instance varies.
        """
        template_network = self._template_network
        findings = self._build_findings(evidence, do, None)
        parameter_node = template_network.nodes[template_network.resolve_name(parameter)]
        parameter_values = list(
            map(parameter_node.validate_number, np.array(values, dtype=object).ravel())
        )
        return sweep_parameter(
            template_network,
            findings,
            self._ground_network.resolve_name(node),
            template_network.get_instance_ids(parameter_node.id)[0],
            parameter_values,
        )

    def _build_findings(
        self, evidence: NamedValues, do: NamedValues, likelihood: NamedLikelihoods
    ) -> Findings:
        network = self._ground_network
        observations, interventions = (
            self._resolve_assignments(evidence),
            self._resolve_assignments(do),
        )
        if interventions and (conflicting_ids := observations.keys() & interventions.keys()):
            name = network.nodes[min(conflicting_ids)].name
            raise QueryError(f"{name} is both observed and intervened on; give it one role.")
        likelihoods: dict[int, tuple[float, ...]] = {}
        for name, weights in _get_mapping_items(likelihood):
            node_id = network.resolve_name(name)
            likelihoods[node_id] = network.nodes[node_id].validate_likelihood(weights)
        return build_findings(
            network, Evidence(observations | interventions, likelihoods), interventions
        )

    def _resolve_assignments(self, named_values: NamedValues) -> dict[int, Any]:
        """Return the state index, or a Gaussian node's value, by ground node id."""
        network = self._ground_network
        assignments = {}
        for name, value in _get_mapping_items(named_values):
            for node_id, instance_value in _assign_to_instances(network, name, value):
                node = network.nodes[node_id]
                if node_id in assignments:
                    raise QueryError(f"{node.name} is given two values.")
                assignments[node_id] = (
                    node.validate_number(instance_value)
                    if not node.is_discrete
                    else node.get_state_index(instance_value)
                )
        return assignments


def _assign_to_instances(network: Network, name: str, value: Any) -> Iterable[tuple[int, Any]]:
    """Return the (ground node id, value) pairs that `name` and `value` specify.

    A name in a plate takes a flat or nested list, with None or NaN for a missing value.
    """
    if not (instance_ids := network.instance_ids_by_name.get(name)):
        return [(network.resolve_name(name), value)]
    flat_values = np.array(value, dtype=object).ravel().tolist()
    if len(flat_values) != len(instance_ids):
        raise QueryError(
            f"{name} is in a plate, and takes a list of {format_count(len(instance_ids), 'value')}."
        )
    return [
        (node_id, instance_value)
        for node_id, instance_value in zip(instance_ids, flat_values, strict=True)
        if instance_value is not None and instance_value == instance_value  # false for NaN
    ]


def _get_mapping_items[T](findings: Mapping[str, T] | None) -> Iterable[tuple[str, T]]:
    try:
        return findings.items() if findings else ()
    except AttributeError:
        raise QueryError(f"Give findings as a dictionary by node name, not {findings!r}.") from None
