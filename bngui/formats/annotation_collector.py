"""Collection of the annotations in another tool's file. One that exceeds a limit is skipped."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from bngui.errors import Error
from bngui.model import annotation_validation as validation
from bngui.model.annotations import Annotations, Group, TextBox
from bngui.model.network import Network


class AnnotationCollector:
    """The annotations that a reader has parsed, which refer to nodes by name."""

    def __init__(self, record_skipped: Callable[[str], None]) -> None:
        self.color_by_name: dict[str, str] = {}
        self.group_id_by_name: dict[str, int | None] = {}
        self.label_by_arc: dict[tuple[str, str], str] = {}
        self.text_boxes: list[TextBox] = []
        # If true, bngui wrote the file, so its positions need no separation.
        self.has_native_positions = False
        self._groups: dict[int, Group] = {}
        self._record_skipped = record_skipped

    def add_group(self, group: Group) -> int | None:
        """Add `group` and return its id. If it exceeds a limit, return the id of its parent."""
        parent_ids = Annotations(groups=self._groups).list_enclosing_groups(group.parent_group_id)
        if (
            len(parent_ids) < validation.MAX_GROUP_DEPTH
            and len(self._groups) < validation.MAX_GROUPS
        ):
            try:
                self._groups[len(self._groups) + 1] = validation.validate_group(group)
                return len(self._groups)
            except Error:
                pass
        self._record_skipped("groups that exceed a limit of count, depth or name length")
        return group.parent_group_id

    def build_annotations(self, network: Network) -> tuple[Annotations, list[str]]:
        """Return the annotations of `network`, and the text of each box that exceeds a limit."""
        id_by_name = network.id_by_name
        member_ids_by_group = defaultdict[int | None, set[int]](set)
        for name, group_id in self.group_id_by_name.items():
            member_ids_by_group[group_id].add(id_by_name[name])
        text_boxes, rejected_texts = self._validate_text_boxes()
        annotations = Annotations(
            {id_by_name[name]: color for name, color in self.color_by_name.items() if color},
            {
                group_id: replace(group, member_ids=frozenset(member_ids_by_group[group_id]))
                for group_id, group in self._groups.items()
            },
            dict(enumerate(text_boxes, 1)),
            self._resolve_arc_labels(network),
        )
        if empty_ids := annotations.find_empty_groups():
            self._record_skipped("groups without nodes")
        return annotations.without_groups(empty_ids), rejected_texts

    def _validate_text_boxes(self) -> tuple[list[TextBox], list[str]]:
        text_boxes = []
        rejected_texts = []
        for text_box in self.text_boxes[: validation.MAX_TEXT_BOXES]:
            clamped_box = replace(
                text_box,
                width=min(
                    max(text_box.width, validation.MIN_TEXT_BOX_WIDTH),
                    validation.MAX_TEXT_BOX_WIDTH,
                ),
                font_scale=min(
                    max(text_box.font_scale, validation.MIN_FONT_SCALE), validation.MAX_FONT_SCALE
                ),
            )
            try:
                text_boxes.append(validation.validate_text_box(clamped_box))
            except Error:
                rejected_texts.append(text_box.text)
        excess_boxes = self.text_boxes[validation.MAX_TEXT_BOXES :]
        return text_boxes, rejected_texts + [text_box.text for text_box in excess_boxes]

    def _resolve_arc_labels(self, network: Network) -> dict[tuple[int, int], str]:
        if not self.label_by_arc:
            return {}
        arc_by_names = {network.get_names(arc): arc for arc in network.dag.arcs}
        label_by_arc = {}
        for names, text in self.label_by_arc.items():
            if names not in arc_by_names:
                self._record_skipped("the label of an undeclared arrow")
            elif len(label := text.strip()) > validation.MAX_ARC_LABEL_LENGTH:
                self._record_skipped(
                    f"arrow labels of more than {validation.MAX_ARC_LABEL_LENGTH:,} characters"
                )
            elif label:
                label_by_arc[arc_by_names[names]] = label
        return label_by_arc
