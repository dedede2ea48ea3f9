"""Cutting, copying, pasting and duplicating parts of a network."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QMimeData
from PySide6.QtGui import QGuiApplication

from bngui.analysis.parent_marginalization import ParentMarginalizer
from bngui.edits.duplication import insert_duplicate
from bngui.edits.structure import ParentDistributionProvider, extract_subnetwork, insert_subnetwork
from bngui.errors import Error, UnrecognizedFormatError
from bngui.formats import notation
from bngui.formats.reading import read_text
from bngui.formats.registry import NATIVE_FORMAT, FileFormat
from bngui.formats.writing import serialize_document
from bngui.formatting import format_count
from bngui.graphics.annotation_shapes import find_collapsed_roots
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.layout.geometry import Rect, snap_to_grid
from bngui.layout.node_placement import assign_missing_positions, find_free_offset
from bngui.model.annotations import AnnotationKey, AnnotationKind
from bngui.model.diagram import Point
from bngui.model.ids import TemplateId
from bngui.model.state import DocumentState
from bngui.ui.commands import annotations as annotation_commands
from bngui.ui.commands import distributions as distribution_commands
from bngui.ui.commands import plates as plate_commands
from bngui.ui.commands import structure as structure_commands
from bngui.ui.commands.occupied_rects import list_occupied_rects
from bngui.ui.session.session import Session
from bngui.viewmodel.highlights import Highlights

MIME_TYPE = "application/x-bngui"
_DUPLICATE_GAP = 40


def copy_selection(session: Session) -> bool:
    """Copy the selection in the native format, and return whether there was anything to copy.

    Parents outside the selection are marginalized out.
    """
    marginalizer, mime_data = ParentMarginalizer(), QMimeData()
    if not (subnetwork := _extract_selection(session, marginalizer)):
        return False
    mime_data.setData(
        MIME_TYPE, QByteArray(serialize_document(subnetwork, NATIVE_FORMAT)[0].encode())
    )
    texts = (text_box.text for text_box in subnetwork.diagram.annotations.text_boxes.values())
    mime_data.setText(", ".join(subnetwork.network.id_by_name) or "\n\n".join(texts))
    QGuiApplication.clipboard().setMimeData(mime_data)
    session.notifier.show_message(
        f"Copied {annotation_commands.describe_selection(session)}. {marginalizer.warning}"
    )
    return True


def duplicate_selection(session: Session) -> bool:
    """Add and select a copy beside the selection, and return whether that was accepted."""
    if not (fragment := _extract_selection(session, lambda *_: None)):
        return False
    bounds = build_diagram_shapes(fragment, Highlights()).compute_bounds()
    assert bounds is not None
    return _apply_insertion(
        session,
        f"Duplicate {annotation_commands.describe_selection(session)}",
        lambda document_state, offset: insert_duplicate(document_state, fragment, offset),
        snap_to_grid(bounds.size[0] + _DUPLICATE_GAP),
    )


def copy_as_format(session: Session, file_format: FileFormat) -> None:
    """Copy the selected nodes, if there are several, or else the network, as `file_format` text."""
    document_state, node_ids = session.state, session.selection.node_ids
    subnetwork = (
        extract_subnetwork(document_state, node_ids, lambda *_: None)
        if len(node_ids) > 1
        else document_state
    )
    text, losses = serialize_document(subnetwork, file_format)
    QGuiApplication.clipboard().setText(text)
    loss_text = " ".join(loss.message for loss in losses)
    session.notifier.show_message(
        f"Copied {format_count(len(subnetwork.names), 'node')} as {file_format.name}. {loss_text}"
    )


def cut_selection(session: Session) -> None:
    """Copy the selection, and then delete it."""
    if copy_selection(session):
        annotation_commands.delete_selection(session, is_cut=True)


def paste_clipboard(session: Session, position: Point) -> bool:
    """Paste a network at `position`, or arc notation, or values for the selected node.

    Return whether the clipboard's content was accepted.
    """
    mime_data = QGuiApplication.clipboard().mimeData()
    text = ""
    if mime_data:
        text = bytes(mime_data.data(MIME_TYPE).data()).decode(errors="replace") or mime_data.text()
    try:
        subnetwork = read_text(text).document_state
    except UnrecognizedFormatError:
        if notation.is_arc_notation(text):
            return structure_commands.add_from_notation(session, "; ".join(text.splitlines()))
        if (
            (node := session.selection.single_node)
            and (not node.is_discrete or node.plate_id is not None)
            and text.strip()
        ):
            return distribution_commands.set_values(session, node.id, text)
        session.notifier.show_error(
            "The clipboard holds no nodes, and no text that describes a graph."
        )
        return False
    except Error as error:
        session.notifier.show_error(f"Cannot paste: {error}.")
        return False
    is_inserted = bool(
        _list_anchor_points(subnetwork) or subnetwork.network.nodes
    ) and _insert_subnetwork(
        session, assign_missing_positions(subnetwork, measure_node_sizes(subnetwork)), position
    )
    if is_inserted and subnetwork.remarks:
        session.notifier.show_message(" ".join(subnetwork.remarks))
    return is_inserted


def _extract_selection(
    session: Session, get_parent_distribution: ParentDistributionProvider
) -> DocumentState | None:
    """Return the selected nodes, groups and text boxes, or else show a message."""
    node_ids, text_box_ids = annotation_commands.collect_selected_contents(session)
    if not (node_ids or text_box_ids):
        session.notifier.show_message("Select some nodes or a text box first.")
        return None
    return extract_subnetwork(
        session.state,
        list(map(TemplateId, node_ids)),
        get_parent_distribution,
        text_box_ids=text_box_ids,
    )


def _insert_subnetwork(session: Session, subnetwork: DocumentState, position: Point) -> bool:
    names = list(subnetwork.network.id_by_name) or ["text"]
    return _apply_insertion(
        session,
        f"Paste {names[0] if len(names) == 1 else format_count(len(names), 'node')}",
        lambda document_state, offset: insert_subnetwork(document_state, subnetwork, offset),
        snap_to_grid(position - Rect.from_points(_list_anchor_points(subnetwork)).center),
    )


def _list_anchor_points(fragment: DocumentState) -> list[Point]:
    """Return the positions of the nodes of `fragment`, or else those of its text boxes."""
    diagram = fragment.diagram
    text_boxes = diagram.annotations.text_boxes.values()
    return list(diagram.positions.values()) or [text_box.position for text_box in text_boxes]


def _apply_insertion(
    session: Session,
    command_name: str,
    insert: Callable[[DocumentState, Point], DocumentState],
    preferred_offset: Point,
) -> bool:
    """Apply `insert` at a free offset near `preferred_offset`, and select what it displays."""
    old_state = session.state

    def insert_and_resolve(document_state: DocumentState) -> DocumentState:
        # Sizes are measured after a trial insertion, which can add monitors and CPT columns.
        obstacles = list_occupied_rects(document_state)
        trial_rects = list_occupied_rects(insert(document_state, preferred_offset))
        bounds = Rect.from_rects(Counter(trial_rects) - Counter(obstacles))
        offset = preferred_offset + find_free_offset(bounds, obstacles)
        return plate_commands.resolve_plate_overlaps(insert(document_state, offset))

    if not session.apply_edit(command_name, insert_and_resolve, ()):
        return False
    old, new = old_state.diagram.annotations, session.state.diagram.annotations
    is_focused = session.state.diagram.focused_ids is not None
    root_id_by_group = {} if is_focused else find_collapsed_roots(new)
    node_ids = [
        node_id
        for node_id in session.network.nodes
        if node_id not in old_state.network.nodes
        and new.get_group_id(node_id) not in root_id_by_group
    ]
    keys = annotation_commands.to_text_box_keys(
        text_box_id
        for text_box_id, text_box in new.text_boxes.items()
        if text_box_id not in old.text_boxes and text_box.group_id not in root_id_by_group
    )
    new_root_ids = sorted(set(root_id_by_group.values()) - old.groups.keys())
    keys += (AnnotationKey(AnnotationKind.GROUP, group_id) for group_id in new_root_ids)
    session.selection.select_items(node_ids, (), () if is_focused else keys)
    return True
