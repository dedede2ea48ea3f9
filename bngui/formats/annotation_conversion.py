"""Conversion of annotations to what a format can represent."""

from dataclasses import replace

from bngui.edits.annotations import with_annotations
from bngui.formats.conversion_loss import ConversionLoss, create_omission
from bngui.formats.identifiers import NAME_RULES
from bngui.formats.registry import FileFormat, FormatCapability
from bngui.formatting import format_list, quote_text
from bngui.model.annotations import Annotations
from bngui.model.dag import Arc
from bngui.model.network import Network
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState


def unroll_annotations(annotations: Annotations, ground_network: Network) -> Annotations:
    """Return `annotations` for `ground_network`, in which each instance has its template's."""
    if annotations.is_empty:
        return annotations
    member_ids_by_group = {group_id: set[int]() for group_id in annotations.groups}
    color_by_node, cpt_offset_by_node = {}, {}
    for node_id in ground_network.nodes:
        template_id = get_template_id(node_id)
        if (group_id := annotations.get_group_id(template_id)) is not None:
            member_ids_by_group[group_id].add(node_id)
        if template_id in annotations.color_by_node:
            color_by_node[node_id] = annotations.color_by_node[template_id]
        if template_id in annotations.cpt_offset_by_node:
            cpt_offset_by_node[node_id] = annotations.cpt_offset_by_node[template_id]
    groups = {
        group_id: replace(group, member_ids=frozenset(member_ids_by_group[group_id]))
        for group_id, group in annotations.groups.items()
    }
    label_by_arc = {
        arc: label
        for arc in ground_network.dag.arcs
        if (
            label := annotations.label_by_arc.get(
                (get_template_id(arc[0]), get_template_id(arc[1]))
            )
        )
    }
    return Annotations(
        color_by_node, groups, annotations.text_boxes, label_by_arc, cpt_offset_by_node
    ).without_empty_groups()


def convert_annotations(
    document_state: DocumentState, file_format: FileFormat, losses: list[ConversionLoss]
) -> DocumentState:
    """Remove the annotations that `file_format` cannot represent, and append them to `losses`."""
    annotations = document_state.diagram.annotations

    def is_omitted(capability: FormatCapability, is_present: object, description: str) -> bool:
        if is_present and capability not in file_format.capabilities:
            losses.append(create_omission(f"{description}: left out."))
            return True
        return False

    if is_omitted(FormatCapability.NODE_COLORS, annotations.color_by_node, "The colours of nodes"):
        annotations = replace(annotations, color_by_node={})
    if is_omitted(FormatCapability.GROUPS, annotations.groups, "Groups"):
        annotations = annotations.without_groups(set(annotations.groups))
    text_boxes = {key: box for key, box in annotations.text_boxes.items() if box.text.strip()}
    if is_omitted(FormatCapability.TEXT_BOXES, text_boxes, "Text boxes"):
        text_boxes = {}
    has_colored_box = any(text_box.color for text_box in text_boxes.values())
    if is_omitted(FormatCapability.TEXT_BOX_COLORS, has_colored_box, "The colours of text boxes"):
        text_boxes = {key: replace(box, color="") for key, box in text_boxes.items()}
    if is_omitted(FormatCapability.ARC_LABELS, annotations.label_by_arc, "The labels of arrows"):
        annotations = replace(annotations, label_by_arc={})
    elif file_format.arc_label_rule:
        label_by_arc = _filter_arc_labels(document_state, file_format.arc_label_rule, losses)
        annotations = replace(annotations, label_by_arc=label_by_arc)
    if annotations.cpt_offset_by_node:
        losses.append(ConversionLoss("Which nodes show their tables: left out."))
    return with_annotations(
        document_state, replace(annotations, text_boxes=text_boxes, cpt_offset_by_node={})
    )


def _filter_arc_labels(
    document_state: DocumentState, rule: str, losses: list[ConversionLoss]
) -> dict[Arc, str]:
    """Return the labels that are valid under `rule` and distinguish the arcs into each child."""
    network = document_state.network
    used_names_by_child: dict[int, set[str]] = {}
    label_by_arc, omitted_labels = {}, []
    for (parent_id, child_id), label in document_state.diagram.annotations.label_by_arc.items():
        if child_id not in used_names_by_child:
            used_names_by_child[child_id] = set(network.get_names(network.nodes[child_id].parents))
        if NAME_RULES[rule](label) == label and label not in used_names_by_child[child_id]:
            used_names_by_child[child_id].add(label)
            label_by_arc[parent_id, child_id] = label
        else:
            omitted_labels.append(quote_text(label))
    if omitted_labels:
        losses.append(
            create_omission(
                "The labels of arrows that are not distinct identifiers: left out, for "
                f"{format_list(dict.fromkeys(omitted_labels), 3)}."
            )
        )
    return label_by_arc
