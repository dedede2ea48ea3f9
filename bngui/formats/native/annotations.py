"""The records of a diagram's annotations, and their conversion."""

from collections import Counter

from bngui.errors import Error, FileError
from bngui.formats.native.strict_record import StrictRecord
from bngui.formatting import quote_text
from bngui.model.annotation_validation import (
    check_hierarchy,
    validate_arc_label,
    validate_color,
    validate_group,
    validate_point,
    validate_text_box,
)
from bngui.model.annotations import Annotations, Group, TextBox
from bngui.model.dag import Arc
from bngui.model.network import Network


class GroupRecord(StrictRecord):
    """A group and its direct members. `within` is the 1-based number of the enclosing group."""

    name: str
    nodes: tuple[str, ...] = ()
    within: int | None = None
    collapsed: bool = False
    color: str = ""


class TextBoxRecord(StrictRecord, kw_only=True):
    """A text box. `group` is the 1-based number of its group."""

    text: str = ""
    position: tuple[float, float]
    width: float = TextBox.width
    color: str = ""
    group: int | None = None
    scale: float | None = None  # of the font; None is 1
    bold: bool = False


class ArcLabelRecord(StrictRecord):
    """The label of the arc from `parent` to `child`."""

    parent: str
    child: str
    text: str


class AnnotationsRecord(StrictRecord):
    """The annotations of a network, which refer to nodes by name."""

    colors: dict[str, str] = {}
    groups: list[GroupRecord] = []
    texts: list[TextBoxRecord] = []
    labels: list[ArcLabelRecord] = []
    tables: dict[str, tuple[float, float]] = {}  # the offsets of the displayed CPTs


def from_annotations_record(record: AnnotationsRecord | None, network: Network) -> Annotations:
    """Return the annotations in `record`, or raise `FileError` if they are invalid."""
    if record is None:
        return Annotations()
    try:
        annotations = Annotations(
            {
                _resolve_node_name(name, network): validate_color(color)
                for name, color in record.colors.items()
                if color
            },
            _from_group_records(record.groups, network),
            dict(enumerate(map(_from_text_box_record, record.texts), 1)),
            _from_label_records(record.labels, network),
            {
                _resolve_node_name(name, network): validate_point(complex(*offset))
                for name, offset in record.tables.items()
            },
        )
        check_hierarchy(annotations)
        if empty_ids := annotations.find_empty_groups():
            name = annotations.groups[min(empty_ids)].name
            raise FileError(f"The group {quote_text(name)} contains no node.")
    except Error as error:
        raise FileError(f"in its annotations: {error}") from None
    return annotations


def to_annotations_record(annotations: Annotations, network: Network) -> AnnotationsRecord | None:
    """Return the record of `annotations`, or None if there are none."""
    if annotations.is_empty:
        return None
    number_by_group_id: dict[int | None, int] = {
        group_id: number for number, group_id in enumerate(annotations.groups, 1)
    }
    return AnnotationsRecord(
        colors={
            network.nodes[node_id].name: color
            for node_id, color in sorted(annotations.color_by_node.items())
        },
        groups=[
            GroupRecord(
                group.name,
                network.get_names(sorted(group.member_ids)),
                number_by_group_id.get(group.parent_group_id),
                group.is_collapsed,
                group.color,
            )
            for group in annotations.groups.values()
        ],
        texts=[
            TextBoxRecord(
                text=text_box.text,
                position=(text_box.position.real, text_box.position.imag),
                width=float(text_box.width),
                color=text_box.color,
                group=number_by_group_id.get(text_box.group_id),
                scale=None if text_box.font_scale == 1 else float(text_box.font_scale),
                bold=text_box.is_bold,
            )
            for text_box in annotations.text_boxes.values()
        ],
        labels=[
            ArcLabelRecord(network.nodes[parent_id].name, network.nodes[child_id].name, label)
            for (parent_id, child_id), label in sorted(annotations.label_by_arc.items())
        ],
        tables={
            network.nodes[node_id].name: (offset.real, offset.imag)
            for node_id, offset in sorted(annotations.cpt_offset_by_node.items())
        },
    )


def _resolve_node_name(name: str, network: Network) -> int:
    if name not in network.id_by_name:
        raise FileError(f"There is no node named {quote_text(name)}.")
    return network.id_by_name[name]


def _from_group_records(records: list[GroupRecord], network: Network) -> dict[int, Group]:
    group_counts = Counter(name for record in records for name in set(record.nodes))
    if shared_names := [name for name, count in group_counts.items() if count > 1]:
        raise FileError(
            f"The node {quote_text(min(shared_names))} is in more than one group. "
            "List it only in the innermost."
        )
    return {
        group_id: validate_group(
            Group(
                record.name,
                frozenset(_resolve_node_name(name, network) for name in record.nodes),
                record.collapsed,
                record.color,
                record.within,
            )
        )
        for group_id, record in enumerate(records, 1)
    }


def _from_text_box_record(record: TextBoxRecord) -> TextBox:
    return validate_text_box(
        TextBox(
            record.text,
            complex(*record.position),
            record.width,
            record.color,
            record.group,
            1.0 if record.scale is None else record.scale,
            record.bold,
        )
    )


def _from_label_records(records: list[ArcLabelRecord], network: Network) -> dict[Arc, str]:
    arcs = set(network.dag.arcs)
    label_by_arc = {}
    for record in records:
        arc = _resolve_node_name(record.parent, network), _resolve_node_name(record.child, network)
        if arc not in arcs:
            raise FileError(f"There is no arrow {record.parent} → {record.child} to label.")
        if arc in label_by_arc:
            raise FileError(f"The arrow {record.parent} → {record.child} has two labels.")
        if label := validate_arc_label(record.text):
            label_by_arc[arc] = label
    return label_by_arc
