"""The selected nodes, arcs and annotations, and the current instance of each plate."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, cast

from PySide6.QtCore import QObject, Signal

from bngui.model.annotations import AnnotationKey, AnnotationKind
from bngui.model.dag import Arc
from bngui.model.ids import GroundId, TemplateId
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import get_instance_number, get_template_id, to_plate_indices
from bngui.model.state import DocumentState
from bngui.ui.session.document import Document


class SelectionSnapshot(NamedTuple):
    """All that `SelectionModel.restore_snapshot` assigns."""

    node_ids: tuple[TemplateId, ...] = ()
    arcs: tuple[Arc, ...] = ()
    instance_index_by_plate: Mapping[int, int] = {}
    annotation_keys: tuple[AnnotationKey, ...] = ()


class SelectionModel(QObject):
    """The selection is not part of the document state, so changing it is not undoable."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.node_ids: tuple[TemplateId, ...] = ()  # in the order of selection
        self.arcs: tuple[Arc, ...] = ()
        self.annotation_keys: tuple[AnnotationKey, ...] = ()
        self.instance_index_by_plate: Mapping[int, int] = {}
        self._picked_ids: tuple[int, ...] = ()
        document.state_about_to_change.connect(self._remove_missing_annotations)

    @property
    def is_empty(self) -> bool:
        return not (self.node_ids or self.arcs or self.annotation_keys)

    @property
    def picked_ids(self) -> tuple[int, ...]:
        """`node_ids`, with instance ids where the user picked single instances of a plate."""
        network = self._document.state.network
        if self._picked_ids == self.node_ids or not network.plates:
            return self.node_ids
        existing_ids = tuple(
            node_id
            for node_id in self._picked_ids
            if node_id == get_template_id(node_id) or node_id in network.ground_network.nodes
        )
        is_current = set(map(get_template_id, existing_ids)) == set(self.node_ids)
        return existing_ids if is_current else self.node_ids

    @property
    def single_node(self) -> Node[TemplateId] | None:
        """The selected node, if there is exactly one."""
        if len(self.node_ids) != 1:
            return None
        return cast("Node[TemplateId]", self._document.state.network.nodes[self.node_ids[0]])

    @property
    def plate_id(self) -> int | None:
        """The innermost plate that contains all the selected nodes."""
        return self._document.state.network.find_common_plate(self.node_ids)

    def select_items(
        self,
        node_ids: Iterable[int] = (),
        arcs: Iterable[Arc] = (),
        annotation_keys: Iterable[AnnotationKey] = (),
    ) -> None:
        """Replace the selection. An instance id also makes that instance the current one."""
        picked_ids, arcs = tuple(dict.fromkeys(node_ids)), tuple(dict.fromkeys(arcs))
        keys = tuple(dict.fromkeys(annotation_keys))
        if (picked_ids, arcs, keys) == (self.picked_ids, self.arcs, self.annotation_keys):
            return
        self.node_ids, self.arcs = tuple(dict.fromkeys(map(get_template_id, picked_ids))), arcs
        self._picked_ids, self.annotation_keys = picked_ids, keys
        if picked_ids and (last_id := picked_ids[-1]) != get_template_id(last_id):
            network = self._document.state.network
            plate_path = network.get_plate_path(network.nodes[get_template_id(last_id)])
            instance_indices = to_plate_indices(plate_path, get_instance_number(last_id))
            self.instance_index_by_plate = {**self.instance_index_by_plate, **instance_indices}
        self.changed.emit()

    def list_annotation_ids(self, kind: AnnotationKind) -> list[int]:
        """Return the ids of the selected groups or text boxes, or of the selected CPTs' nodes."""
        return [
            key.id for key in self.annotation_keys if key.kind is kind and isinstance(key.id, int)
        ]

    def get_instance_id(self, node_id: int) -> GroundId:
        """Return the current instance of a template node. An instance id is returned unchanged."""
        network = self._document.state.network
        if node_id not in network.nodes:
            return GroundId(node_id)
        return network.get_instance_id(node_id, self.instance_index_by_plate)

    def get_instance_index(self, plate_id: int) -> int:
        """Return the zero-based index of the current instance of a plate."""
        instance_count = self._document.state.network.plates[plate_id].count
        return min(self.instance_index_by_plate.get(plate_id, 0), instance_count - 1)

    def set_instance_index(self, plate_id: int, index: int) -> None:
        """Make instance `index` of a plate the current one, wrapping around at the ends."""
        index %= self._document.state.network.plates[plate_id].count
        self.instance_index_by_plate = {**self.instance_index_by_plate, plate_id: index}
        self._picked_ids = ()
        self.changed.emit()

    def take_snapshot(self) -> SelectionSnapshot:
        """Return the selection in a form that `restore_snapshot` accepts."""
        return SelectionSnapshot(
            self.node_ids, self.arcs, self.instance_index_by_plate, self.annotation_keys
        )

    def restore_snapshot(self, snapshot: SelectionSnapshot) -> None:
        """Assign the selection without emitting `changed`, ahead of a change of the document."""
        self.node_ids, self.arcs, self.instance_index_by_plate, self.annotation_keys = snapshot

    def remove_missing_items(self, network: Network) -> None:
        """Deselect the nodes and arcs that `network` lacks, without emitting `changed`."""
        nodes = network.nodes
        self.node_ids = tuple(node_id for node_id in self.node_ids if node_id in nodes)
        self.arcs = tuple(
            (parent_id, child_id)
            for parent_id, child_id in self.arcs
            if child_id in nodes and parent_id in nodes[child_id].parents
        )

    def _remove_missing_annotations(self, document_state: DocumentState) -> None:
        """Deselect the annotations that `document_state` lacks, or that its Focus hides."""
        diagram = document_state.diagram
        self.annotation_keys = tuple(
            key
            for key in self.annotation_keys
            if diagram.annotations.has_key(key)
            and (diagram.focused_ids is None or key.kind is AnnotationKind.ARC_LABEL)
        )
