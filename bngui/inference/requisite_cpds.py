"""Detection of results whose requisite CPDs (Shachter's Bayes-ball) are unfinished."""

from collections.abc import Iterable

from bngui.errors import UnfinishedError
from bngui.graph.bayes_ball import find_nodes_requiring_cpds
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.inference.findings import Findings
from bngui.model.network import Network


def find_missing_requisite_cpds(
    network: Network, unfinished_ids: list[int], findings: Findings
) -> tuple[dict[int, int], int | None]:
    """Return the nodes of `unfinished_ids` that the results depend on.

    The first item maps each affected node to one such node. The second is one that the probability
    of the evidence depends on, or None.
    """
    intervened_ids = {node_id for node_id, finding in findings.items() if finding.is_intervened}
    hard_evidence_ids = {node_id for node_id, finding in findings.items() if finding.is_hard}
    graph = ConditionedGraph(
        network.dag, hard_evidence_ids, intervened_ids, findings.keys() - hard_evidence_ids
    )
    candidate_ids = [node_id for node_id in unfinished_ids if node_id not in intervened_ids]
    evidence_cpd_ids = (node_id for node_id in candidate_ids if node_id in graph.evidence_ancestors)
    return find_nodes_requiring_cpds(graph, candidate_ids), next(evidence_cpd_ids, None)


def check_requisite_cpds(
    network: Network, unfinished_ids: list[int], findings: Findings, target_ids: Iterable[int]
) -> None:
    """Raise `UnfinishedError` if a Gaussian node in `target_ids` depends on `unfinished_ids`.

    Only empty CPDs are checked: an active path from a discrete CPD to a Gaussian node crosses a
    mixed arc, whose child has an empty CPD that is also requisite.
    """
    empty_ids = [node_id for node_id in unfinished_ids if network.nodes[node_id].cpd.is_empty]
    missing_cpd_by_node = (
        find_missing_requisite_cpds(network, empty_ids, findings)[0] if empty_ids else {}
    )
    for node_id in target_ids:
        if node_id in missing_cpd_by_node:
            raise UnfinishedError(
                network.get_cpt_error(network.nodes[missing_cpd_by_node[node_id]])
            )
