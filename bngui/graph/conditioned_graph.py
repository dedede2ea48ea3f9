"""The mutilated graph and conditioning set of a query, the input of the graph algorithms."""

from collections.abc import Collection, Set

from bngui.model.dag import Dag, find_reachable_nodes, find_shortest_paths


class ConditionedGraph:
    """A DAG with its evidence. An intervened node loses its incoming arcs and is observed.

    Virtual (likelihood) evidence on a node acts as an implicit observed child: it activates the
    colliders among that node and its ancestors, and blocks no path.
    """

    __slots__ = ("dag", "evidence_ancestors", "intervened", "observed", "virtual_evidence_nodes")

    def __init__(
        self,
        dag: Dag,
        observed: Set[int],
        intervened: Collection[int] = (),
        virtual_evidence_nodes: Set[int] = frozenset(),
    ) -> None:
        if intervened:
            dag = Dag({**dag.parents, **dict.fromkeys(intervened, ())})
            observed = observed | set(intervened)
        self.dag = dag
        self.observed = observed
        self.intervened = intervened
        self.virtual_evidence_nodes = virtual_evidence_nodes
        # The evidence nodes and their ancestors. A collider is open if it is one of these.
        self.evidence_ancestors = find_reachable_nodes(
            dag.parents, observed | virtual_evidence_nodes if virtual_evidence_nodes else observed
        )

    def find_observed_descendants(self, node_id: int) -> list[int]:
        """Return the descendants with evidence, and `node_id` if it has virtual evidence."""
        if node_id not in self.evidence_ancestors:
            return []
        descendant_ids = self.dag.find_descendants(node_id)
        return sorted(
            (descendant_ids & self.observed)
            | ((descendant_ids | {node_id}) & self.virtual_evidence_nodes)
        )

    def find_paths_to_evidence(
        self, node_id: int, max_paths: int = 1
    ) -> dict[int, tuple[int, ...]]:
        """Return a shortest directed path to each of the nearest `max_paths` evidence nodes."""
        target_ids = (self.observed - {node_id}) | self.virtual_evidence_nodes
        return (
            find_shortest_paths(self.dag.children, node_id, target_ids, max_paths)
            if node_id in self.evidence_ancestors
            else {}
        )
