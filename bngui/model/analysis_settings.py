"""The inputs of the Explore tools, which are saved with the network."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bngui.model.network import Network
from bngui.model.query import Query, Statement


@dataclass(frozen=True)
class AnalysisSettings:
    """Saved queries, premises for the graphoid axioms, and a distribution for the I-map check."""

    saved_queries: tuple[Query, ...] = ()
    premises: tuple[Statement, ...] = ()  # entered as text; the names need not be nodes
    assumes_positivity: bool = False  # whether the intersection axiom applies to `premises`
    reference_distribution: Network | None = None  # for the I-map check; matched by node name

    def map_saved_queries(self, transform: Callable[[Query], Query]) -> AnalysisSettings:
        """Apply `transform` to each saved query, and drop those whose X or Y becomes empty."""
        saved_queries = tuple(
            query for query in map(transform, self.saved_queries) if query.x and query.y
        )
        return (
            self
            if saved_queries == self.saved_queries
            else replace(self, saved_queries=saved_queries)
        )

    def with_node_renamed(self, old_name: str, new_name: str) -> AnalysisSettings:
        """Rename a node of `reference_distribution`, unless it already has a node `new_name`."""
        if (
            not self.reference_distribution
            or old_name not in self.reference_distribution.id_by_name
            or new_name in self.reference_distribution.id_by_name
        ):
            return self
        node = replace(
            self.reference_distribution.nodes[self.reference_distribution.id_by_name[old_name]],
            name=new_name,
        )
        return replace(self, reference_distribution=self.reference_distribution.with_nodes([node]))
