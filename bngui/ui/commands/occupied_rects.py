"""The rectangles that inserted nodes and text boxes must not overlap."""

from collections.abc import Mapping

from bngui.graphics.painters.cpt_table import lay_out_table
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.annotation_placement import position_table
from bngui.layout.geometry import NodeOutline, Rect, Size
from bngui.layout.text_box_sizes import estimate_text_box_size
from bngui.model.state import DocumentState
from bngui.viewmodel.cpt_table import build_cpt_table


def list_occupied_rects(document_state: DocumentState) -> list[Rect]:
    """Return the rectangles of the nodes, text boxes and displayed tables."""
    sizes = measure_node_sizes(document_state)
    return [
        NodeOutline.from_center(position, sizes[node_id]).bounding_rect
        for node_id, position in document_state.diagram.positions.items()
    ] + list_annotation_rects(document_state, sizes)


def list_annotation_rects(document_state: DocumentState, sizes: Mapping[int, Size]) -> list[Rect]:
    """Return the rectangles of the text boxes and displayed tables, given the node `sizes`."""
    network, diagram = document_state.network, document_state.diagram
    rects = [
        Rect(0, 0, *estimate_text_box_size(text_box)).translate_by(text_box.position)
        for text_box in diagram.annotations.text_boxes.values()
    ]
    for node_id, offset in diagram.annotations.cpt_offset_by_node.items():
        if table := build_cpt_table(network, network.nodes[node_id]):
            outline = NodeOutline.from_center(diagram.positions[node_id], sizes[node_id])
            rects.append(position_table(outline.bounding_rect, offset, lay_out_table(table).size))
    return rects
