"""What documents a diagram without affecting its distribution: colors, groups, text and tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from bngui.model.dag import Arc, find_reachable_nodes


class AnnotationKind(Enum):
    """A kind of annotation that has a shape of its own."""

    GROUP = auto()
    TEXT_BOX = auto()
    ARC_LABEL = auto()
    CPT = auto()


class AnnotationKey(NamedTuple):
    """Identifies an annotation. `id` is a group id, a text box id, an arc or a node id."""

    kind: AnnotationKind
    id: int | Arc


@dataclass(frozen=True)
class Group:
    """A named set of nodes. A node is a direct member of at most one group.

    Every group contains a node, either directly or in a nested group.
    """

    name: str
    member_ids: frozenset[int]  # excluding the members of nested groups
    is_collapsed: bool = False
    color: str = ""
    parent_group_id: int | None = None


@dataclass(frozen=True)
class TextBox:
    """Free text, with LaTeX between dollar signs."""

    text: str
    position: complex  # of the top left corner
    width: float = 260.0  # at which lines wrap
    color: str = ""  # of the background
    group_id: int | None = None
    font_scale: float = 1.0  # relative to the default font size
    is_bold: bool = False


@dataclass(frozen=True)
class Annotations:
    """Keyed by template node id. A color is "#rrggbb". Group and text box ids are positive."""

    color_by_node: Mapping[int, str] = field(default_factory=dict)
    groups: Mapping[int, Group] = field(default_factory=dict)
    text_boxes: Mapping[int, TextBox] = field(default_factory=dict)
    label_by_arc: Mapping[Arc, str] = field(default_factory=dict)
    # The nodes whose CPT is displayed, with the offset of its center from the node's center.
    cpt_offset_by_node: Mapping[int, complex] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return self == Annotations()

    @property
    def next_group_id(self) -> int:
        return max(self.groups, default=0) + 1

    @property
    def next_text_box_id(self) -> int:
        return max(self.text_boxes, default=0) + 1

    @cached_property
    def subgroup_ids(self) -> Mapping[int, Sequence[int]]:
        """The ids of the groups that are nested directly in each group."""
        subgroup_ids: dict[int, list[int]] = {group_id: [] for group_id in self.groups}
        for group_id, group in self.groups.items():
            if group.parent_group_id is not None:
                subgroup_ids[group.parent_group_id].append(group_id)
        return subgroup_ids

    @cached_property
    def _group_id_by_node(self) -> Mapping[int, int]:
        return {
            node_id: group_id
            for group_id, group in self.groups.items()
            for node_id in group.member_ids
        }

    def get_group_id(self, node_id: int) -> int | None:
        """Return the id of the innermost group that contains `node_id`, if any."""
        return self._group_id_by_node.get(node_id)

    def list_group_members(self, group_id: int) -> list[int]:
        """Return the sorted ids of the nodes in `group_id` and in the groups nested in it."""
        return sorted(
            node_id
            for nested_id in find_reachable_nodes(self.subgroup_ids, [group_id])
            for node_id in self.groups[nested_id].member_ids
        )

    def list_enclosing_groups(self, group_id: int | None) -> list[int]:
        """Return `group_id` and the ids of the groups that enclose it, innermost first."""
        group_ids = []
        while group_id is not None:
            group_ids.append(group_id)
            group_id = self.groups[group_id].parent_group_id
        return group_ids

    def has_key(self, key: AnnotationKey) -> bool:
        """Return whether the annotation `key` exists."""
        match key.kind:
            case AnnotationKind.GROUP:
                return key.id in self.groups
            case AnnotationKind.TEXT_BOX:
                return key.id in self.text_boxes
            case AnnotationKind.ARC_LABEL:
                return key.id in self.label_by_arc
            case AnnotationKind.CPT:
                return key.id in self.cpt_offset_by_node

    def map_positions(self, transform: Callable[[complex], complex]) -> Annotations:
        """Return a copy in which `transform` is applied to the position of each text box."""
        if not self.text_boxes:
            return self
        text_boxes = {
            text_box_id: replace(text_box, position=transform(text_box.position))
            for text_box_id, text_box in self.text_boxes.items()
        }
        return replace(self, text_boxes=text_boxes)

    def without_groups(self, group_ids: set[int]) -> Annotations:
        """Return a copy in which the contents of `group_ids` pass to the enclosing groups."""
        if not group_ids:
            return self

        def find_remaining_group(group_id: int | None) -> int | None:
            enclosing_ids = self.list_enclosing_groups(group_id)
            return next((other_id for other_id in enclosing_ids if other_id not in group_ids), None)

        member_ids_by_group: dict[int | None, set[int]] = {}
        for group_id, group in self.groups.items():
            member_ids_by_group.setdefault(find_remaining_group(group_id), set()).update(
                group.member_ids
            )
        groups = {
            group_id: replace(
                group,
                member_ids=frozenset(member_ids_by_group[group_id]),
                parent_group_id=find_remaining_group(group.parent_group_id),
            )
            for group_id, group in self.groups.items()
            if group_id not in group_ids
        }
        text_boxes = {
            text_box_id: replace(text_box, group_id=find_remaining_group(text_box.group_id))
            for text_box_id, text_box in self.text_boxes.items()
        }
        return replace(self, groups=groups, text_boxes=text_boxes)

    def without_empty_groups(self) -> Annotations:
        """Return a copy without the groups that contain no node."""
        return self.without_groups(self.find_empty_groups())

    def find_empty_groups(self) -> set[int]:
        """Return the ids of the groups that contain no node, directly or in a nested group."""
        return set(self.groups).difference(
            enclosing_id
            for group_id, group in self.groups.items()
            if group.member_ids
            for enclosing_id in self.list_enclosing_groups(group_id)
        )
