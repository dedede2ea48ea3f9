"""The highlights of a diagram: the input, besides the document, of every network painter."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from bngui.formatting import format_log_probability
from bngui.graph.d_separation import DSeparationResult
from bngui.graph.focus_sets import list_evidence_routes
from bngui.graph.markov_blanket import find_markov_blanket
from bngui.graph.paths import ClassifiedPath
from bngui.model.annotations import AnnotationKey
from bngui.model.dag import Arc, Dag
from bngui.model.network import Network
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.text.conditions import (
    ConditionKind,
    format_condition,
)
from bngui.text.d_separation import describe_node_status
from bngui.text.node_labels import format_plain_label
from bngui.text.posteriors import format_assigned_value, format_monitor_heading
from bngui.viewmodel.monitor_values import MonitorValues


class NodeHighlight(Enum):
    """A reason to emphasize a node."""

    OBSERVED = auto()
    INTERVENED = auto()
    D_CONNECTED = auto()  # d-connected to X
    X = auto()
    Y = auto()
    BLOCKS = auto()
    PARENT = auto()
    CHILD = auto()
    CO_PARENT = auto()
    INCOMPLETE_CPD = auto()
    LATENT = auto()
    CHANGES_SEPARATION = auto()  # observing the node would change the d-separation result
    FADED = auto()
    HOVERED = auto()
    SELECTED = auto()
    REJECTED = auto()  # part of a rejected edit or of a wrong response


# The highlights that are drawn as a badge or a tag on the node's boundary.
BADGE_HIGHLIGHTS = (
    NodeHighlight.X,
    NodeHighlight.Y,
    NodeHighlight.BLOCKS,
    NodeHighlight.INCOMPLETE_CPD,
    NodeHighlight.PARENT,
    NodeHighlight.CHILD,
    NodeHighlight.CO_PARENT,
)


class ArcHighlight(Enum):
    """A reason to emphasize an arc.

    The members are in ascending precedence: an arc is drawn in the last style that it has.
    """

    INCIDENT = auto()  # to a node that is selected or under the pointer
    HIDDEN = auto()
    FADED = auto()
    CUT = auto()  # removed by an intervention
    UNDIRECTED = auto()
    MORAL_EDGE = auto()  # added by moralization
    COMPELLED = auto()
    REVERSIBLE = auto()
    MINIMAL_IMAP = auto()  # in the minimal I-map for a node order
    MISSING_DEPENDENCE = auto()  # a dependence that the graph does not represent
    UNREVEALED_PATH = auto()  # on a path whose status is still hidden
    D_CONNECTING = auto()  # on an open path from X
    EVIDENCE_PATH = auto()  # from a collider to an observed descendant
    BLOCKED = auto()
    OPEN = auto()
    MORAL_PATH = auto()  # on a path from X to Y in the moral graph
    CURRENT = auto()  # in the current step of an algorithm
    SELECTED = auto()
    REJECTED = auto()


_EMPTY_MONITOR_VALUES = MonitorValues()


class OverlayEdge(NamedTuple):
    """An edge that is drawn between two nodes but is not an arc of the network."""

    source_id: int
    target_id: int
    highlight: ArcHighlight


class Callout(NamedTuple):
    """The explanation of whether an inner node blocks the highlighted path."""

    node_id: int
    title: str
    text: str
    is_blocking: bool
    is_blocker_or_collider: bool
    is_hidden: bool = False  # space is reserved for the callout, but it is not drawn


@dataclass(frozen=True)
class Highlights:
    """Everything that is drawn on a diagram in addition to its nodes, arcs and plates."""

    nodes: Mapping[NodeHighlight, frozenset[int]] = field(default_factory=dict)
    arcs: Mapping[ArcHighlight, frozenset[Arc]] = field(default_factory=dict)
    callouts: tuple[Callout, ...] = ()  # blockers first, then colliders
    overlay_edges: tuple[OverlayEdge, ...] = ()
    tags: Mapping[int, str] = field(default_factory=dict)  # short text by node id
    monitor_values: MonitorValues = _EMPTY_MONITOR_VALUES
    heading_lines: tuple[str, ...] = ()  # the distribution that the monitors display
    warning: str = ""  # the reason why the monitors are empty
    instance_index_by_plate: Mapping[int, int] = field(default_factory=dict)
    selected_annotations: frozenset[AnnotationKey] = frozenset()
    shows_posteriors: bool = False  # monitors or the most probable explanation are displayed

    def get_nodes(self, highlight: NodeHighlight) -> frozenset[int]:
        """Return the ids of the nodes that have `highlight`."""
        return self.nodes.get(highlight, frozenset())

    def get_arcs(self, highlight: ArcHighlight) -> frozenset[Arc]:
        """Return the arcs that have `highlight`."""
        return self.arcs.get(highlight, frozenset())

    def with_nodes(self, highlight: NodeHighlight, node_ids: Iterable[int]) -> Highlights:
        """Return a copy in which exactly `node_ids` have `highlight`."""
        return replace(self, nodes={**self.nodes, highlight: frozenset(node_ids)})

    def with_arcs(self, highlight: ArcHighlight, arcs: Iterable[Arc]) -> Highlights:
        """Return a copy in which exactly `arcs` have `highlight`."""
        return replace(self, arcs={**self.arcs, highlight: frozenset(arcs)})


def build_graph_highlights(
    template_network: Network,
    result: DSeparationResult,
    path: ClassifiedPath | None,
    blanket_node_id: int | None,
) -> Highlights:
    """Return the highlights that need no inference.

    They include the Markov blanket of `blanket_node_id`, unless that is None.
    """
    highlights = _with_node_status(
        build_query_highlights(template_network.ground_network, result, path), template_network
    )
    if blanket_node_id is None:
        return highlights
    return with_markov_blanket(highlights, result.graph.dag, blanket_node_id)


def build_query_highlights(
    network: Network, result: DSeparationResult, path: ClassifiedPath | None
) -> Highlights:
    """Return highlights for the query's roles, and for `path` or the nodes d-connected to X."""
    query = result.query
    cut_arcs = (
        (parent_id, node_id)
        for node_id in query.intervened
        for parent_id in network.nodes[node_id].parents
    )
    highlights = (
        (Highlights() if path is None else _build_path_highlights(network, result, path))
        .with_nodes(NodeHighlight.X, query.x)
        .with_nodes(NodeHighlight.Y, query.y)
        .with_nodes(NodeHighlight.OBSERVED, set(query.observed) - query.intervened)
        .with_nodes(NodeHighlight.INTERVENED, query.intervened)
        .with_arcs(ArcHighlight.CUT, cut_arcs)
    )
    if result.d_connected_set:
        highlights = highlights.with_nodes(
            NodeHighlight.D_CONNECTED, result.d_connected_set.node_ids
        )
        return highlights.with_arcs(ArcHighlight.D_CONNECTING, result.d_connected_set.arcs)
    return highlights


def filter_role_highlights(highlights: Highlights) -> Highlights:
    """Return `highlights` without paths, d-connected nodes and the Markov blanket."""
    retained = (
        NodeHighlight.X,
        NodeHighlight.Y,
        NodeHighlight.OBSERVED,
        NodeHighlight.INTERVENED,
        NodeHighlight.LATENT,
    )
    nodes = {highlight: highlights.get_nodes(highlight) for highlight in retained}
    arcs = {ArcHighlight.CUT: highlights.get_arcs(ArcHighlight.CUT)}
    return replace(highlights, nodes=nodes, arcs=arcs, callouts=())


def clear_query_highlights(highlights: Highlights) -> Highlights:
    """Return `highlights` without the query, except for the evidence of displayed posteriors."""
    retained = [NodeHighlight.LATENT]
    if highlights.shows_posteriors:
        retained += [NodeHighlight.OBSERVED, NodeHighlight.INTERVENED]
    return replace(
        highlights,
        nodes={highlight: highlights.get_nodes(highlight) for highlight in retained},
        arcs={},
        callouts=(),
        tags={},
    )


def with_posteriors(
    highlights: Highlights,
    document_state: DocumentState,
    visible_ids: Collection[int],
    monitor_values: MonitorValues,
) -> Highlights:
    """Return `highlights` with monitor values, a heading, and tags for the nodes `visible_ids`.

    All ids are ground ids.
    """
    ground_network = document_state.network.ground_network
    query = document_state.query
    diagram = document_state.diagram
    nodes = ground_network.nodes
    observed_ids = set(query.observed)
    missing_cpd_by_node = monitor_values.missing_cpd_by_node
    tags = {}
    for node_id in filter(missing_cpd_by_node.__contains__, visible_ids):
        if diagram.has_monitor(get_template_id(node_id)):
            incomplete_node = nodes[missing_cpd_by_node[node_id]]
            missing_part = "numbers" if incomplete_node.error_message else "table"
            tags[node_id] = (
                f"needs its {missing_part}"
                if node_id == incomplete_node.id
                else f"needs the {missing_part} of {format_plain_label(incomplete_node)}"
            )
    if not monitor_values.is_stale:
        mpe_states = monitor_values.mpe_states
        for node_id in filter(mpe_states.__contains__, visible_ids):
            if not diagram.has_monitor(get_template_id(node_id)):
                tags[node_id] = f"★ {nodes[node_id].states[mpe_states[node_id]]}"
    tags |= dict.fromkeys(query.evidence.likelihoods, "likelihood")
    for node_id in observed_ids.union(query.evidence.assignments).intersection(visible_ids):
        has_value = node_id in query.evidence.assignments
        value = format_assigned_value(ground_network, query, node_id)
        if node_id in query.intervened and has_value:
            tags[node_id] = format_condition(ConditionKind.INTERVENTION, value)
        elif node_id in query.intervened:
            tags[node_id] = f"do: choose a {'value' if nodes[node_id].is_gaussian else 'state'}"
        elif node_id not in observed_ids:
            tags[node_id] = f"trying {value}"
        elif has_value != diagram.has_monitor(get_template_id(node_id)):
            tags[node_id] = f"= {value}" if has_value else "observed, no value"
    heading = (
        tuple(format_monitor_heading(ground_network, query)) if diagram.has_any_monitor else ()
    )
    if monitor_values.mpe_states:
        probability_text = format_log_probability(monitor_values.mpe_log_probability)
        heading += (f"★ The most probable explanation, with probability {probability_text}",)
    return replace(
        highlights,
        tags=tags,
        monitor_values=monitor_values,
        heading_lines=heading,
        warning=str(monitor_values.error) if monitor_values.error else "",
        shows_posteriors=diagram.has_any_monitor or bool(monitor_values.mpe_states),
    )


def with_markov_blanket(highlights: Highlights, dag: Dag, node_id: int) -> Highlights:
    """Return `highlights` with `node_id` selected and its Markov blanket highlighted."""
    node_blanket = find_markov_blanket(dag, node_id)
    return (
        highlights.with_nodes(NodeHighlight.SELECTED, [node_id])
        .with_nodes(NodeHighlight.PARENT, node_blanket.parents)
        .with_nodes(NodeHighlight.CHILD, node_blanket.children)
        .with_nodes(NodeHighlight.CO_PARENT, node_blanket.co_parents)
    )


def _with_node_status(highlights: Highlights, network: Network) -> Highlights:
    """Highlight latent nodes and partly filled CPDs. An empty CPD is not an error."""
    incomplete_ids = network.partly_filled_ids
    return highlights.with_nodes(NodeHighlight.INCOMPLETE_CPD, incomplete_ids).with_nodes(
        NodeHighlight.LATENT, network.latent_ids
    )


def _build_path_highlights(
    network: Network, result: DSeparationResult, path: ClassifiedPath
) -> Highlights:
    graph = result.graph
    evidence_paths = list_evidence_routes(graph, path)
    statuses = sorted(
        path.node_statuses,
        key=lambda status: (not status.is_blocking, status.connection_type != "head-to-head"),
    )
    callouts = tuple(
        Callout(
            status.node_id,
            f"{status.connection_type}: {'blocks' if status.is_blocking else 'open'}",
            describe_node_status(
                graph, status, lambda node_id: format_plain_label(network.nodes[node_id])
            ),
            status.is_blocking,
            status.is_blocker_or_collider,
        )
        for status in statuses
    )
    return (
        Highlights(callouts=callouts)
        .with_nodes(
            NodeHighlight.BLOCKS, (status.node_id for status in statuses if status.is_blocking)
        )
        .with_arcs(ArcHighlight.OPEN if path.is_open else ArcHighlight.BLOCKED, path.arcs)
        .with_arcs(
            ArcHighlight.EVIDENCE_PATH,
            (arc for evidence_path in evidence_paths for arc in pairwise(evidence_path)),
        )
    )
