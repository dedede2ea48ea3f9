"""The result of a d-separation query, with the paths that explain it."""

from dataclasses import dataclass, replace
from itertools import islice

from bngui.graph.bayes_ball import DConnectedSet, find_d_connected_nodes, is_d_separated
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.paths import ClassifiedPath, iter_paths
from bngui.model.dag import Dag
from bngui.model.query import Query
from bngui.progress import ProgressCallback, ignore_progress


@dataclass(frozen=True)
class DSeparationResult:
    """Whether X and Y are d-separated, and the paths between them enumerated so far."""

    graph: ConditionedGraph
    query: Query
    is_separated: bool | None = None  # None if X or Y is empty
    d_connected_set: DConnectedSet | None = None  # set only if X is nonempty and Y is empty
    paths: tuple[ClassifiedPath, ...] = ()
    has_all_paths: bool | None = True  # None until `with_paths` has enumerated further paths

    def with_paths(
        self, max_paths: int, report_progress: ProgressCallback = ignore_progress
    ) -> DSeparationResult:
        """Return a copy that lists the first `max_paths` paths."""
        enumerated_paths = []
        for path in islice(iter_paths(self.graph, self.query.x, set(self.query.y)), max_paths + 1):
            report_progress()
            enumerated_paths.append(path)
        return replace(
            self,
            paths=tuple(enumerated_paths[:max_paths]),
            has_all_paths=len(enumerated_paths) <= max_paths,
        )

    def with_paths_through(self, path_index: int) -> DSeparationResult:
        """Enumerate the paths up to `path_index`, if only the first has been listed so far."""
        return (
            self.with_paths(path_index + 1) if self.has_all_paths is None and path_index else self
        )

    @property
    def collider_ids(self) -> list[int]:
        """The nodes that are colliders on some listed path."""
        statuses = (status for path in self.paths for status in path.node_statuses)
        return list(
            dict.fromkeys(
                status.node_id for status in statuses if status.connection_type == "head-to-head"
            )
        )


def build_conditioned_graph(dag: Dag, query: Query) -> ConditionedGraph:
    """Return `dag` conditioned on the observations, interventions and likelihoods of `query`."""
    return ConditionedGraph(
        dag, set(query.observed), query.intervened, set(query.evidence.likelihoods)
    )


def is_query_d_separated(dag: Dag, query: Query) -> bool:
    """Return whether `query.x` and `query.y` are d-separated in `dag`."""
    return is_d_separated(build_conditioned_graph(dag, query), query.x, set(query.y))


def compute_d_separation(dag: Dag, query: Query) -> DSeparationResult:
    """Decide `query` in linear time, and list one path, which is open if any path is."""
    graph = build_conditioned_graph(dag, query)
    if not (query.x and query.y):
        return DSeparationResult(
            graph,
            query,
            d_connected_set=find_d_connected_nodes(graph, query.x) if query.x else None,
        )
    y = set(query.y)
    first_paths = tuple(islice(iter_paths(graph, query.x, y), 1))
    return DSeparationResult(
        graph,
        query,
        is_separated=is_d_separated(graph, query.x, y),
        paths=first_paths,
        has_all_paths=None if first_paths else True,
    )
