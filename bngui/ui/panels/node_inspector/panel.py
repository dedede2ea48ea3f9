"""The node inspector (Table tab): the selected node's properties, states, parents and CPD."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from bngui.edits import cpts as cpt_edits
from bngui.edits import nodes as node_edits
from bngui.formatting import format_count, format_integer
from bngui.model.cpds.discrete import MAX_CPT_CELLS
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.ids import TemplateId
from bngui.model.node import Node
from bngui.model.state import DocumentState
from bngui.ui.commands import structure as structure_commands
from bngui.ui.panels.node_chips import NodeChipFactory
from bngui.ui.panels.node_inspector.cpd_type_selector import build_cpd_type_blocks
from bngui.ui.panels.node_inspector.cpt_view import CptView
from bngui.ui.panels.node_inspector.evidence import build_evidence_blocks
from bngui.ui.panels.node_inspector.gaussian_form import GaussianForm
from bngui.ui.session.session import Session
from bngui.ui.widgets import theme
from bngui.ui.widgets.block_layout import MARGIN
from bngui.ui.widgets.block_view import BlockView
from bngui.ui.widgets.blocks import (
    CHIP_STYLE,
    LINK_STYLE,
    SMALL_STYLE,
    Block,
    Span,
    SpanStyle,
    build_heading,
    build_labeled_row,
    build_note,
    build_row,
)
from bngui.ui.widgets.text_fields import (
    InlineEditor,
    MultilineValueField,
    ValueField,
    create_plain_label,
)

_LABEL_WIDTH = 58


class NodeInspector(QWidget):
    """Edits the selected node, or shows a network overview unless exactly one is selected."""

    def __init__(
        self,
        session: Session,
        prompt_for_evidence: Callable[[int], None],
        edit_plate: Callable[[int], None],
    ) -> None:
        super().__init__()
        self.session = session
        self._chips = NodeChipFactory(session, self.refresh_content)
        self._prompt_for_evidence = prompt_for_evidence
        self._edit_plate = edit_plate
        self._node_id: TemplateId | None = None
        self.title_view = BlockView("Selected node")
        self.name_field = ValueField("Name")
        self.label_field = ValueField("Label", r"Words, or \mu")
        self.notes_field = MultilineValueField("Notes")
        self.properties_view = BlockView("States and parents", top_margin=4)
        self.gaussian_form = GaussianForm(self.session)
        self.cpt_view = CptView(self.session)
        self.tools_view = BlockView("Table tools", top_margin=6)
        self.evidence_view = BlockView("Evidence")
        self.state_editor = InlineEditor(self.properties_view, "State name")
        self._node_editor = QWidget()
        self._build_layout()
        for view in (self.title_view, self.properties_view, self.tools_view, self.evidence_view):
            view.content_height_changed.connect(partial(self._update_height_limits, view))
            view.nodes_hovered.connect(session.highlights.set_hovered_nodes)
        self.cpt_view.selectionModel().currentChanged.connect(self._update_tools)
        session.changed.connect(self.refresh_content)
        self.session.network_replaced.connect(self._clear_node_id)

    def refresh_content(self) -> None:
        """Update all sections from the session, if the panel is visible."""
        if not self.isVisible():
            return
        node = self.session.selection.single_node
        network = self.session.network
        self._node_editor.setVisible(node is not None)
        self.evidence_view.show_blocks(
            build_evidence_blocks(self._chips, self._prompt_for_evidence)
        )
        if self.state_editor.is_open and node is not self.cpt_view.cpt_model.node:
            self.state_editor.close_editor()
        if node is None:
            self._node_id = None
            self.title_view.show_blocks(self._build_overview_blocks())
            return
        is_new_node = node.id != self._node_id
        self._node_id = node.id
        name = self.session.captions.get_caption(node.id)
        parameter_count_text = (
            "" if node.is_fixed else format_count(network.count_parameters(node), "parameter")
        )
        self.title_view.show_blocks([build_heading(name, parameter_count_text)])
        for field, value, undo_text, edit in (
            (self.name_field, node.name, f"Rename {node.name}", node_edits.rename_node),
            (self.label_field, node.label, f"Label {node.name}", node_edits.set_label),
            (self.notes_field, node.notes, f"Edit the notes on {name}", node_edits.set_notes),
        ):
            field.bind_value(
                value,
                partial(self._apply_edit, undo_text, edit, node.id),
                is_new_target=is_new_node,
            )
        self.notes_field.setFixedHeight(64 if len(node.notes) > 36 or "\n" in node.notes else 30)
        self.properties_view.show_blocks(self._build_property_blocks(node))
        self.gaussian_form.set_node(node, is_new_node)
        self.cpt_view.cpt_model.set_node(network, node)
        self.cpt_view.setVisible(self.cpt_view.cpt_model.row_count > 0 and node.is_discrete)
        self.cpt_view.setMinimumHeight(min(self.cpt_view.compute_content_height(), 172))
        self.cpt_view.setMaximumHeight(self.cpt_view.compute_content_height())
        self.cpt_view.updateGeometry()
        self._update_tools()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                0, self.evidence_view.y(), self.width(), 1, QColor(theme.get_palette().border)
            )

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Pass the focus on to the first editor that the selected node has."""
        editors = (self.cpt_view, self.gaussian_form.mean_field, self.gaussian_form.values_field)
        first_editor = next(
            (editor for editor in editors if editor.isVisible()), self.evidence_view
        )
        first_editor.setFocus(event.reason())

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_content()

    def _build_layout(self) -> None:
        margin = int(MARGIN)
        field_layout = QGridLayout()
        field_layout.setContentsMargins(margin, 0, margin, 0)
        field_layout.setHorizontalSpacing(0)
        field_layout.setVerticalSpacing(5)
        for field, cell, column_span in (
            (self.name_field, (0, 0), 1),
            (self.label_field, (0, 2), 1),
            (self.notes_field, (1, 0), 3),
        ):
            label = create_plain_label(field.accessibleName(), "muted")
            label.setFixedSize(_LABEL_WIDTH - 4 * cell[1], 28)
            label.setIndent(5 * cell[1])
            field_layout.addWidget(label, *cell, Qt.AlignmentFlag.AlignTop)
            field_layout.addWidget(field, cell[0], cell[1] + 1, 1, column_span)
        cpt_layout = QHBoxLayout()
        cpt_layout.setContentsMargins(margin, 0, margin, 0)
        cpt_layout.addWidget(self.cpt_view)
        self.cpt_view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        editor_layout, main_layout = QVBoxLayout(self._node_editor), QVBoxLayout(self)
        editor_layout.addLayout(field_layout)
        editor_layout.addWidget(self.properties_view)
        editor_layout.addWidget(self.gaussian_form)
        editor_layout.addLayout(cpt_layout)
        editor_layout.addWidget(self.tools_view)
        main_layout.addWidget(self.title_view)
        main_layout.addWidget(self._node_editor)
        main_layout.addWidget(self.evidence_view)
        main_layout.addStretch(1)
        for layout in (editor_layout, main_layout):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)

    def _update_height_limits(self, view: BlockView) -> None:
        """Let `view` shrink and scroll in favor of the CPT view; the evidence shrinks furthest."""
        view.setMinimumHeight(min(view.content_height, 62 if view is self.evidence_view else 156))
        view.setMaximumHeight(view.content_height)
        view.updateGeometry()

    def _clear_node_id(self) -> None:
        self._node_id = None

    def _apply_edit(
        self, undo_text: str, edit: Callable[..., DocumentState], *arguments: object
    ) -> bool:
        return self.session.apply_edit(
            undo_text, lambda document_state: edit(document_state, *arguments)
        )

    def _build_overview_blocks(self) -> list[Block]:
        network = self.session.network
        blocks: list[Block] = [build_heading(network.title or "Table")]
        blocks += [build_row(Span(line)) for line in network.notes.splitlines() if line]
        blocks.append(build_note("Select one node to edit its name, states and probabilities."))
        if incomplete_ids := self.session.ground_network.incomplete_node_ids:
            visible_ids, more_links = self._chips.truncate_list("unfinished", incomplete_ids)
            blocks.append(
                build_labeled_row(
                    "Unfinished",
                    [
                        *(
                            replace(self._chips.build_chip(node_id), on_remove=None)
                            for node_id in visible_ids
                        ),
                        *more_links,
                    ],
                    78,
                )
            )
        return blocks

    def _build_property_blocks(self, node: Node[TemplateId]) -> list[Block]:
        node_id = node.id
        name = self.session.captions.get_caption(node_id)

        def move_item(
            list_name: str,
            edit: Callable[..., DocumentState],
            item_count: int,
            old_index: int,
            offset: int,
        ) -> None:
            if 0 <= old_index + offset < item_count:
                self._apply_edit(
                    f"Reorder the {list_name} of {name}",
                    edit,
                    node_id,
                    old_index,
                    old_index + offset,
                )

        visible_indices, more_links = self._chips.truncate_list(
            ("chips", node_id), range(len(node.states)), default_count=6, highlights_nodes=False
        )
        state_chips = [
            Span(
                state_name,
                CHIP_STYLE,
                tooltip="Click to rename, drag to reorder",
                on_activate=partial(self._open_state_editor, node_id, index),
                on_remove=partial(
                    self._apply_edit,
                    f"Remove the state {state_name} of {name}",
                    node_edits.remove_state,
                    node_id,
                    index,
                ),
                on_reorder=partial(
                    move_item, "states", node_edits.move_state, len(node.states), index
                ),
            )
            for index, state_name in zip(visible_indices, node.states, strict=False)
        ]
        parent_chips = [
            Span(
                self.session.captions.get_caption(parent_id),
                CHIP_STYLE,
                (parent_id,),
                tooltip="Drag to reorder",
                on_activate=partial(self.session.go_to_node, parent_id),
                on_remove=partial(
                    structure_commands.remove_parent, self.session, parent_id, node_id
                ),
                on_reorder=partial(
                    move_item, "parents", node_edits.move_parent, len(node.parents), index
                ),
            )
            for index, parent_id in enumerate(node.parents)
        ]
        add_chip = Span(
            "+", CHIP_STYLE, tooltip="Add a state", on_activate=partial(self._add_state, node_id)
        )
        blocks: list[Block] = []
        if node.is_discrete:
            blocks.append(
                build_labeled_row("States", [*state_chips, *more_links, add_chip], _LABEL_WIDTH)
            )
        if not node.is_fixed:
            blocks.append(build_labeled_row("Parents", parent_chips, _LABEL_WIDTH))
        blocks += build_cpd_type_blocks(self.session, node, self._edit_plate, _LABEL_WIDTH)
        if isinstance(node.cpd, NoisyMaxCpd):
            move_rank = partial(
                move_item, "severity", node_edits.move_noisy_max_state, len(node.states)
            )
            severity_chips = [
                Span(
                    node.states[state_index] + ("" if rank else " (off)"),
                    CHIP_STYLE,
                    tooltip="From off to the most severe. Click to move it earlier, or drag it.",
                    on_activate=partial(move_rank, rank, -1 if rank else 1),
                    on_reorder=partial(move_rank, rank),
                )
                for rank, state_index in enumerate(node.cpd.state_order)
            ]
            blocks.append(build_labeled_row("Severity", severity_chips, _LABEL_WIDTH))
        return blocks

    def _add_state(self, node_id: TemplateId) -> None:
        undo_text = f"Add a state to {self.session.captions.get_caption(node_id)}"
        if self._apply_edit(undo_text, node_edits.add_state, node_id):
            state_count = len(self.session.network.nodes[node_id].states)
            self._chips.set_visible_count(("chips", node_id), state_count)
            self._open_state_editor(node_id, state_count - 1)

    def _open_state_editor(self, node_id: TemplateId, index: int) -> None:
        state_name = self.session.network.nodes[node_id].states[index]
        chip = self.properties_view.layout_items[1 + index]  # Item 0 is the label of the row.
        self.properties_view.scroll_to_item(chip)
        undo_text = f"Rename the state {state_name} of {self.session.captions.get_caption(node_id)}"
        commit = partial(self._apply_edit, undo_text, node_edits.rename_state, node_id, index)
        self.state_editor.start_editing(
            state_name, self.properties_view.get_item_rect(chip), commit
        )

    def _update_tools(self) -> None:
        cpt_view = self.cpt_view
        model = cpt_view.cpt_model
        if self.session.network.nodes.get(model.node.id) is not model.node:
            return  # `model.node` is stale; `refresh_content` calls this again after replacing it.
        if not model.node.is_discrete:
            self.tools_view.show_blocks(self.gaussian_form.build_hint_blocks(model.node))
            return
        if not model.row_count:
            cell_count_text = format_integer(
                model.network.count_rows(model.node) * len(model.node.states)
            )
            text = (
                f"This table would have {cell_count_text} cells, and the limit is "
                f"{format_integer(MAX_CPT_CELLS)}. Questions about the graph still work."
            )
            self.tools_view.show_blocks([build_note(text)])
            return
        rows_tip = "the selected rows, or all of them"
        buttons = (
            (
                "Normalise",
                f"Scale {rows_tip}, to sum to 1",
                partial(cpt_view.apply_row_edit, "Normalise", cpt_edits.normalize_rows),
            ),
            (
                "Uniform",
                f"Equal probabilities in {rows_tip}",
                partial(cpt_view.apply_row_edit, "Make uniform", cpt_edits.fill_uniform_rows),
            ),
            (
                "Random",
                f"Random probabilities in {rows_tip}",
                partial(cpt_view.apply_row_edit, "Randomise", cpt_edits.fill_random_rows),
            ),
            ("Copy", "The whole table, for a spreadsheet", partial(cpt_view.copy, all_cells=True)),
            ("Paste", "From a spreadsheet, with or without headers", cpt_view.paste),
        )
        blocks: list[Block] = [
            build_row(
                *(
                    Span(
                        text, CHIP_STYLE, tooltip=tip, on_activate=partial(self._run_tool, callback)
                    )
                    for text, tip, callback in buttons
                )
            )
        ]
        if (current_index := cpt_view.currentIndex()).isValid():
            blocks.append(
                build_row(
                    Span(
                        model.describe_cell(current_index.row(), current_index.column()),
                        SMALL_STYLE,
                    )
                )
            )
        if model.node.cpd.is_empty:
            blocks.append(build_note("No numbers yet. Click a cell and type 0.25, 25% or 1/4."))
        elif error_message := model.network.get_cpt_error(model.node):
            blocks.append(
                build_row(
                    Span(error_message, SpanStyle("error")),
                    Span("Go there", LINK_STYLE, on_activate=self._go_to_invalid_row),
                )
            )
        self.tools_view.show_blocks(blocks + self.gaussian_form.build_hint_blocks(model.node))

    def _run_tool(self, callback: Callable[[], None]) -> None:
        callback()
        self.cpt_view.setFocus()  # Keep typing and the clipboard shortcuts directed at the cells.

    def _go_to_invalid_row(self) -> None:
        model = self.cpt_view.cpt_model
        self.cpt_view.setCurrentIndex(
            model.index(
                model.node.discrete_cpd.first_unnormalized_row or 0, model.first_state_column
            )
        )
        self.cpt_view.setFocus()
