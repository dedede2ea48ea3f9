"""The mapping from the ground nodes of a network with plates to the displayed shapes.

In the rolled view, a template node represents all its instances and displays the values of the
current one. In the unrolled view, some instances of each plate are displayed side by side.
Under a focus, either view is then reduced to the focused nodes.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from bngui.formatting import format_count
from bngui.layout.geometry import Size
from bngui.layout.plate_instances import lay_out_instances
from bngui.model.evidence import Evidence
from bngui.model.plates import (
    get_template_id,
    to_instance_number,
)
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.text.posteriors import format_assigned_value
from bngui.viewmodel.displayed_instances import build_instance_subnetwork, select_instance_indices
from bngui.viewmodel.focus_view import NodeMeasurer, build_focused_state, filter_highlights
from bngui.viewmodel.highlights import Highlights, NodeHighlight

_MAX_VALUES_PER_TAG = 4


class PlateProjection:
    """Projects a document state and its highlights onto the shapes that the scene displays."""

    def __init__(
        self,
        document_state: DocumentState,
        instance_index_by_plate: Mapping[int, int],
        measure_nodes: NodeMeasurer,
        view_size: Size | None = None,
    ) -> None:
        """`instance_index_by_plate` selects the current instance of each plate.

        The layout of a focus suits `view_size`, in pixels.
        """
        network = document_state.network
        self._document_state = document_state
        self.displayed_state = document_state  # the input of the scene
        self.is_unrolled = document_state.diagram.shows_ground_network and bool(network.plates)
        self.instance_id_by_shape: dict[int, int] = {}  # plate members in the rolled view only
        self._instance_index_by_plate = instance_index_by_plate
        self._truncation_notices = list[str]()
        if self.is_unrolled:
            indices_by_plate = select_instance_indices(document_state, instance_index_by_plate)
            diagram = lay_out_instances(
                document_state, indices_by_plate, measure_nodes(document_state)
            )
            self.displayed_state = DocumentState(
                build_instance_subnetwork(network, diagram.positions),
                diagram,
                document_state.query,
            )
            self._truncation_notices = [
                f"{len(indices_by_plate[plate_id])} of the {plate.count:,} copies "
                f"over {plate.index_name} are drawn"
                for plate_id, plate in network.plates.items()
                if len(indices_by_plate[plate_id]) < plate.count
            ]
        elif network.plates:
            plate_members = (node for node in network.nodes.values() if node.plate_id is not None)
            self.instance_id_by_shape = {
                node.id: network.get_instance_id(node.id, instance_index_by_plate)
                for node in plate_members
            }
            assignments = document_state.query.evidence.assignments
            shape_assignments = {
                shape_id: assignments[instance_id]
                for shape_id in network.nodes
                if (instance_id := self.get_instance_id(shape_id)) in assignments
            }
            self.displayed_state = document_state.with_query(
                Query(evidence=Evidence(shape_assignments))
            )
        focused_ids = document_state.diagram.focused_ids
        self.is_focused = focused_ids is not None
        if focused_ids is not None:
            shape_ids = (
                {
                    shape_id
                    for shape_id in self.displayed_state.network.nodes
                    if get_template_id(shape_id) in focused_ids
                }
                if self.is_unrolled
                else focused_ids
            )
            self.displayed_state = build_focused_state(
                self.displayed_state, shape_ids, measure_nodes, view_size
            )

    @property
    def visible_ground_ids(self) -> Collection[int]:
        """The ground nodes whose values are displayed."""
        state = self.displayed_state
        shape_ids = state.diagram.positions if self.is_focused else state.network.nodes
        return [*map(self.get_instance_id, shape_ids)] if self.instance_id_by_shape else shape_ids

    def get_instance_id(self, shape_id: int) -> int:
        """Return the ground node whose values the shape `shape_id` displays."""
        return self.instance_id_by_shape.get(shape_id, shape_id)

    def list_shape_ids(self, node_ids: Iterable[int]) -> list[int]:
        """Return the drawn shapes that represent `node_ids`, which are template or ground ids."""
        shape_ids = self._map_to_shape_ids(node_ids)
        if self.is_focused:
            return list(filter(self.displayed_state.diagram.positions.__contains__, shape_ids))
        return shape_ids

    def project_highlights(self, highlights: Highlights) -> Highlights:
        """Return the part of `highlights` that is drawn, with shape ids for ground ids."""
        highlights = self._map_highlights(highlights)
        return (
            filter_highlights(highlights, self.displayed_state) if self.is_focused else highlights
        )

    def _map_to_shape_ids(self, node_ids: Iterable[int]) -> list[int]:
        if not self._document_state.network.plates:
            return list(node_ids)
        if not self.is_unrolled:
            return list(dict.fromkeys(map(get_template_id, node_ids)))
        requested_ids = set(node_ids)
        return [
            shape_id
            for shape_id in self.displayed_state.network.nodes
            if shape_id in requested_ids or get_template_id(shape_id) in requested_ids
        ]

    def _map_highlights(self, highlights: Highlights) -> Highlights:
        """Return `highlights` with ground ids replaced by shape ids."""
        if not self._document_state.network.plates:
            return highlights
        displayed_nodes = self.displayed_state.network.nodes
        to_shape_id: Callable[[int], int] = int if self.is_unrolled else get_template_id
        nodes = {
            highlight: frozenset(self._map_to_shape_ids(node_ids))
            for highlight, node_ids in highlights.nodes.items()
        }
        arcs = {
            highlight: frozenset(
                arc
                for arc in {
                    (to_shape_id(parent_id), to_shape_id(child_id))
                    for parent_id, child_id in ground_arcs
                }
                if arc[0] in displayed_nodes and arc[1] in displayed_nodes
            )
            for highlight, ground_arcs in highlights.arcs.items()
        }
        callouts = {
            to_shape_id(callout.node_id): callout._replace(node_id=to_shape_id(callout.node_id))
            for callout in reversed(highlights.callouts)
        }
        projected_edges = (
            edge._replace(
                source_id=to_shape_id(edge.source_id), target_id=to_shape_id(edge.target_id)
            )
            for edge in highlights.overlay_edges
        )
        overlay_edges = (
            edge
            for edge in dict.fromkeys(projected_edges)
            if edge.source_id != edge.target_id
            and displayed_nodes.keys() >= {edge.source_id, edge.target_id}
        )
        tags = {
            shape_id: highlights.tags[self.get_instance_id(shape_id)]
            for shape_id in displayed_nodes
            if self.get_instance_id(shape_id) in highlights.tags
        }
        monitor_values = highlights.monitor_values
        instance_indices = {}
        if not self.is_unrolled:
            instance_indices = self._get_instance_indices()
            monitor_values = replace(
                monitor_values,
                get_current=lambda shape_id: highlights.monitor_values.get_current(
                    self.get_instance_id(shape_id)
                ),
                get_previous=lambda shape_id: highlights.monitor_values.get_previous(
                    self.get_instance_id(shape_id)
                ),
                mpe_states={
                    shape_id: monitor_values.mpe_states[instance_id]
                    for shape_id in displayed_nodes
                    if (instance_id := self.get_instance_id(shape_id)) in monitor_values.mpe_states
                },
            )
            if nodes.get(NodeHighlight.OBSERVED):
                partly_observed_ids = self._summarize_observations(
                    highlights.get_nodes(NodeHighlight.OBSERVED), tags
                )
                nodes[NodeHighlight.OBSERVED] -= partly_observed_ids
        return replace(
            highlights,
            nodes=nodes,
            arcs=arcs,
            callouts=tuple(
                callout
                for shape_id, callout in reversed(callouts.items())
                if shape_id in displayed_nodes
            ),
            overlay_edges=tuple(overlay_edges),
            tags=tags,
            monitor_values=monitor_values,
            heading_lines=(*highlights.heading_lines, *self._truncation_notices),
            instance_index_by_plate=instance_indices,
        )

    def _get_instance_indices(self) -> dict[int, int]:
        """Return the index of the current instance of each plate that has monitors."""
        network = self._document_state.network
        diagram = self._document_state.diagram
        return {
            plate_id: to_instance_number((plate,), self._instance_index_by_plate)
            for plate_id, plate in network.plates.items()
            if any(map(diagram.has_monitor, network.get_plate_members(plate_id)))
        }

    def _summarize_observations(
        self, observed_ids: frozenset[int], tags: dict[int, str]
    ) -> set[int]:
        """Add to `tags` a summary of the observed instances of each template node.

        Return the template nodes of which only some instances are observed.
        """
        network = self._document_state.network
        query = self._document_state.query
        observed_counts = Counter(map(get_template_id, observed_ids))
        partly_observed_ids: set[int] = set()
        for template_id in observed_counts.keys() & self.instance_id_by_shape.keys():
            instance_ids = network.get_instance_ids(template_id)
            assigned_ids = [
                instance_id
                for instance_id in instance_ids
                if instance_id in query.evidence.assignments
            ]
            if observed_counts[template_id] < len(instance_ids):
                partly_observed_ids.add(template_id)
                tags[template_id] = (
                    f"{observed_counts[template_id]:,} of {len(instance_ids):,} observed"
                )
            elif assigned_ids and not self._document_state.diagram.has_monitor(template_id):
                lists_values = len(assigned_ids) == len(instance_ids) <= _MAX_VALUES_PER_TAG
                value_texts = (
                    format_assigned_value(network.ground_network, query, instance_id)
                    for instance_id in assigned_ids
                )
                tags[template_id] = (
                    f"= {', '.join(value_texts)}"
                    if lists_values
                    else format_count(len(assigned_ids), "value")
                )
        return partly_observed_ids
