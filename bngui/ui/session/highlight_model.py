"""What the canvas highlights, derived from the other models without changing any of them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from bngui.teaching.answer_reveal import build_vote_highlights
from bngui.ui.session.document import Document
from bngui.ui.session.inference_controller import InferenceController
from bngui.ui.session.presentation_state import PresentationState
from bngui.ui.session.query_controller import QueryController
from bngui.ui.session.selection_model import SelectionModel
from bngui.viewmodel.highlights import (
    ArcHighlight,
    Highlights,
    NodeHighlight,
    build_graph_highlights,
    with_posteriors,
)
from bngui.viewmodel.monitor_values import MonitorValues
from bngui.viewmodel.plate_projection import PlateProjection

type Overlay = Callable[[Highlights], Highlights]  # a pure function


class HighlightModel(QObject):
    """Owns the hovered nodes and an Explore page's overlay, and adds them to the results."""

    changed = Signal()  # the hovered nodes, the overlay, or whether the blanket is drawn

    def __init__(
        self,
        document: Document,
        selection: SelectionModel,
        query: QueryController,
        inference: InferenceController,
        presentation: PresentationState,
    ) -> None:
        super().__init__(document)
        self._document, self._selection = document, selection
        self._query, self._inference, self._presentation = query, inference, presentation
        self._overlay: Overlay | None = None
        self._is_reasoning_context, self._is_blanket_section_active = True, False
        self.hovered_ids: frozenset[int] = frozenset()

    @property
    def inspected_node_id(self) -> int | None:
        """The node whose Markov blanket and descendants the panels list."""
        if node := self._selection.single_node:
            return None if node.is_fixed else self._selection.get_instance_id(node.id)
        query = self._document.state.query
        return query.x[0] if len(query.x) == 1 and not query.y else None

    def get_blanket_node_id(self) -> int | None:
        """Return the node whose Markov blanket is drawn, if the user is looking at one.

        That is so in the panel's blanket section, and in a lesson step about the blanket. It is
        also so beside the Reasoning tab or on a slide, unless there is a path or a monitor to see.
        """
        if self._is_blanket_section_active:
            return self.inspected_node_id
        document_state, node = self._document.state, self._selection.single_node
        if node is None or document_state.diagram.has_any_monitor:
            return None
        query, step_index = document_state.query, document_state.lesson_step_index
        is_step_subject = (
            step_index is not None
            and document_state.lesson[step_index].view.blanket_node_id == node.id
        )
        presentation = self._presentation
        is_slide = presentation.is_presenting or presentation.is_voting or step_index is not None
        has_question = bool(query.x and query.y)
        is_drawn = is_step_subject or (
            (self._is_reasoning_context or is_slide) and not has_question
        )
        return self.inspected_node_id if is_drawn else None

    def build_canvas_highlights(self, projection: PlateProjection) -> Highlights:
        """Return every highlight, mapped to the shapes of `projection`."""
        selection = self._selection
        highlights = with_posteriors(
            self._build_graph_highlights(self.get_blanket_node_id()),
            self._document.state,
            projection.visible_ground_ids,
            self._inference.monitor_values,
        )
        highlights = replace(
            self._apply_overlay(highlights),
            selected_annotations=frozenset(selection.annotation_keys),
        )
        return projection.project_highlights(
            highlights.with_nodes(NodeHighlight.SELECTED, selection.picked_ids)
            .with_nodes(
                NodeHighlight.HOVERED,
                self.hovered_ids | highlights.get_nodes(NodeHighlight.HOVERED),
            )
            .with_arcs(ArcHighlight.SELECTED, selection.arcs)
        )

    def build_export_highlights(self) -> Highlights:
        """Return the highlights for a figure: no selection, hover or current posteriors."""
        highlights = self._build_graph_highlights(self.get_blanket_node_id())
        previous_only = MonitorValues(get_previous=self._inference.monitor_values.get_previous)
        return replace(self._apply_overlay(highlights), monitor_values=previous_only)

    def set_hovered_nodes(self, node_ids: Iterable[int]) -> None:
        """Highlight the nodes that the pointer indicates in a panel."""
        if (hovered_ids := frozenset(node_ids)) != self.hovered_ids:
            self.hovered_ids = hovered_ids
            self.changed.emit()

    def set_reasoning_context(self, is_reasoning: bool) -> None:
        """Record whether the side tab is one beside which a selected node shows its blanket."""
        if is_reasoning != self._is_reasoning_context:
            self._is_reasoning_context = is_reasoning
            self.changed.emit()

    def set_blanket_section_active(self, is_active: bool) -> None:
        """Record whether the pointer or the keyboard focus is in the Markov blanket section."""
        if is_active != self._is_blanket_section_active:
            self._is_blanket_section_active = is_active
            self.changed.emit()

    def set_overlay(self, overlay: Overlay | None) -> None:
        """Let `overlay` transform the highlights, except during a vote."""
        if overlay or self._overlay:
            self._overlay = overlay
            self.changed.emit()

    def _build_graph_highlights(self, blanket_node_id: int | None) -> Highlights:
        network, query = self._document.state.network, self._query
        if reveal := self._presentation.current_reveal:
            return build_vote_highlights(network, query.result, reveal)
        return build_graph_highlights(network, query.result, query.current_path, blanket_node_id)

    def _apply_overlay(self, highlights: Highlights) -> Highlights:
        if self._overlay is None or self._presentation.is_voting:
            return highlights
        return self._overlay(highlights)
