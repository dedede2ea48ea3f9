"""The immutable state of a document."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bngui.model.analysis_settings import AnalysisSettings
from bngui.model.dag import Arc
from bngui.model.diagram import ControlPoints, Diagram, Point
from bngui.model.lesson import LessonStep
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import get_template_id
from bngui.model.query import Query


@dataclass(frozen=True, repr=False)
class DocumentState:
    """A network with its diagram, query and lesson. `bngui.load` returns one."""

    network: Network = field(default_factory=Network)
    diagram: Diagram = field(default_factory=Diagram)
    query: Query = field(default_factory=Query)
    analysis_settings: AnalysisSettings = field(default_factory=AnalysisSettings)
    lesson: tuple[LessonStep, ...] = ()
    lesson_step_index: int | None = None  # the step being played; never saved
    remarks: tuple[str, ...] = field(default=(), compare=False)  # warnings of the file reader

    def __repr__(self) -> str:
        return f"<bngui.State: {len(self.names)} nodes, {len(self.arcs)} arcs>"

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the nodes, in the file's order, with any plates unrolled."""
        return tuple(self.network.ground_network.id_by_name)

    @property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """(parent, child) pairs of names."""
        network = self.network.ground_network
        return tuple(
            (network.nodes[parent_id].name, network.nodes[child_id].name)
            for parent_id, child_id in network.dag.arcs
        )

    def states(self, name: str) -> tuple[str, ...]:
        """Return the state names of the node `name`. A Gaussian node has none."""
        network = self.network.ground_network
        node = network.nodes[network.resolve_instance_ids(name)[0]]
        return node.states

    def with_nodes(self, nodes: Iterable[Node]) -> DocumentState:
        """Return a copy in which `nodes` are added, or replace the nodes with the same ids."""
        return replace(self, network=self.network.with_nodes(nodes))

    def with_query(self, query: Query) -> DocumentState:
        """Return a copy with `query`, in which a node that is observed again regains its value."""
        old_query = self.query
        if old_query.observations:
            restored_values = {
                node_id: old_query.evidence.inactive_observations[node_id]
                for node_id in old_query.intervened
                & old_query.evidence.inactive_observations.keys()
            }
            observations = {**old_query.observations, **query.observations, **restored_values}
            return replace(self, query=query).with_observations(observations)
        return replace(self, query=query)

    def with_observations(self, observations: Mapping[int, float]) -> DocumentState:
        """Return a copy whose query has `observations`, keyed by ground node id."""
        gaussian_ids = {node_id for node_id, node in self.network.nodes.items() if node.is_gaussian}
        return replace(
            self,
            query=self.query.with_observations(
                observations, lambda node_id: get_template_id(node_id) in gaussian_ids
            ),
        )

    def with_positions(self, positions: Mapping[int, Point]) -> DocumentState:
        """Return a copy in which the nodes in `positions` are moved."""
        return replace(self, diagram=self.diagram.with_positions(positions))

    def with_control_points(
        self, control_points_by_arc: Mapping[Arc, ControlPoints]
    ) -> DocumentState:
        """Return a copy with new control points for some arcs."""
        return replace(self, diagram=self.diagram.with_control_points(control_points_by_arc))
