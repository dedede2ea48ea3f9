"""Findings: the common representation of observations, interventions and likelihoods."""

import math
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from bngui.errors import ImpossibleEvidenceError
from bngui.formatting import format_list
from bngui.model.evidence import Evidence
from bngui.model.network import Network
from bngui.model.query import Query


class Finding(NamedTuple):
    """The evidence on one node, as a likelihood vector or a Gaussian node's value."""

    weights: tuple[float, ...]  # one for each state, scaled so that the largest is 1
    log_scale: float = 0.0  # logarithm of the factor that `weights` were divided by
    is_hard: bool = True  # observed or intervened, as opposed to virtual evidence
    is_intervened: bool = False
    continuous_value: float = 0.0  # the value of a Gaussian node


type Findings = Mapping[int, Finding]


@lru_cache(maxsize=2000)
def make_hard_finding(state_count: int, state_index: int, is_intervened: bool = False) -> Finding:
    """Return the finding that a discrete node is in state `state_index`."""
    return Finding(
        tuple(float(index == state_index) for index in range(state_count)),
        is_intervened=is_intervened,
    )


def build_findings(
    network: Network,
    evidence: Evidence,
    intervened_ids: Collection[int],
) -> dict[int, Finding]:
    """Return one finding for each node with an assignment or a likelihood in `evidence`."""
    nodes, assignments, likelihoods = network.nodes, evidence.assignments, evidence.likelihoods
    findings = {
        node_id: make_hard_finding(len(nodes[node_id].states), value, node_id in intervened_ids)
        if isinstance(value, int)
        else Finding((1.0,), is_intervened=node_id in intervened_ids, continuous_value=value)
        for node_id, value in assignments.items()
    }
    for node_id, weights in likelihoods.items():
        scale = weights[int(assignments[node_id])] if node_id in assignments else max(weights)
        if not scale:
            raise ImpossibleEvidenceError(
                f"The evidence is impossible: the likelihood on {nodes[node_id].name} rules out "
                f"{'its given state' if node_id in assignments else 'every state'}."
            )
        # Weights above 1 are likelihood ratios, so the largest is treated as probability 1.
        soft_finding = Finding(tuple(weight / scale for weight in weights), is_hard=False)
        log_scale = math.log(scale) - math.log(max(1, *weights))
        findings[node_id] = findings.get(node_id, soft_finding)._replace(log_scale=log_scale)
    return findings


def build_query_findings(network: Network, query: Query) -> dict[int, Finding]:
    """Return the findings for the evidence and interventions of `query`."""
    return build_findings(network, query.evidence, query.intervened)


def describe_finding(network: Network, node_id: int, finding: Finding) -> str:
    """Return `finding` on the discrete node `node_id` as text, such as "do(A = a)"."""
    node = network.nodes[node_id]
    if not finding.is_hard:
        return f"the likelihood on {node.name}"
    text = f"{node.name} = {node.states[finding.weights.index(1)]}"
    return f"do({text})" if finding.is_intervened else text


def build_impossible_evidence_error(
    network: Network, findings: Findings
) -> ImpossibleEvidenceError:
    """Return the error that lists the discrete `findings`, whose joint probability is 0."""
    findings = {
        node_id: finding
        for node_id, finding in findings.items()
        if not network.nodes[node_id].is_gaussian
    }
    descriptions = format_list(
        describe_finding(network, node_id, finding) for node_id, finding in findings.items()
    )
    subject = "together they have" if len(findings) > 1 else "it has"
    return ImpossibleEvidenceError(
        f"The evidence is impossible: {descriptions}; {subject} probability 0."
    )
