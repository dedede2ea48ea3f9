"""Commands that prompt for a name or a number in a text field over the canvas."""

from collections.abc import Sequence
from functools import partial

from bngui.edits import nodes as node_edits
from bngui.formats.tabular.value_lists import format_values
from bngui.formatting import format_list
from bngui.graphics.painters.monitor import NodeMonitor, measure_node_sizes
from bngui.graphics.qt_conversions import to_qrect
from bngui.layout.free_space import find_free_position
from bngui.layout.geometry import NODE_RADIUS, Rect, snap_to_grid
from bngui.layout.plate_bounds import find_plate_at
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.diagram import Point
from bngui.model.ids import GroundId
from bngui.model.plates import get_template_id
from bngui.text.node_labels import get_display_text
from bngui.ui.canvas.session_view import SessionView
from bngui.ui.commands import distributions as distribution_commands
from bngui.ui.commands import evidence as evidence_commands
from bngui.ui.commands import plates as plate_commands
from bngui.ui.commands import structure as structure_commands
from bngui.ui.widgets.text_fields import CommitCallback, InlineEditor


class InlineEditController:
    """Opens the inline editor at a node or plate, and commits its text as an edit."""

    def __init__(self, canvas: SessionView) -> None:
        self._canvas, self.session = canvas, canvas.session
        self.editor = InlineEditor(canvas, "Node name")

    def add_node_near_pointer(self, parent_ids: Sequence[int] = ()) -> None:
        """Add a node at an unoccupied position near the pointer, or below `parent_ids`."""
        positions = self.session.state.diagram.positions
        preferred_position = snap_to_grid(self._canvas.get_insertion_point())
        if parent_positions := [positions[parent_id] for parent_id in parent_ids]:
            preferred_position = complex(
                sum(parent_positions).real / len(parent_positions),
                max(point.imag for point in parent_positions) + 150,
            )
        size = (2 * NODE_RADIUS, 2 * NODE_RADIUS)
        position = find_free_position(
            preferred_position, size, positions, measure_node_sizes(self.session.state)
        )
        self.add_node_at(
            position, parent_ids, self.session.selection.plate_id if parent_ids else None
        )

    def add_node_at(
        self, position: Point, parent_ids: Sequence[int] = (), plate_id: int | None = None
    ) -> None:
        """Add a node at `position`, and prompt for its name."""
        plate_id = (
            find_plate_at(self._canvas.shapes.plate_rects, position)
            if plate_id is None
            else plate_id
        )
        node_id = structure_commands.add_node(self.session, position, parent_ids, plate_id)
        if node_id is not None:
            self.edit_node_name(node_id, is_new_node=True)

    def edit_node_name(self, node_id: int, is_new_node: bool = False) -> None:
        """Prompt for the node's label if it has one, or else for its name."""
        session = self.session
        shape_id, node_id = node_id, get_template_id(node_id)
        node = session.network.nodes[node_id]
        edit = node_edits.set_label if node.label else node_edits.rename_node

        def commit_name(text: str) -> bool:
            previous_state = session.state
            command_name = f"Rename {session.captions.get_caption(node_id)} to {text}"
            is_accepted = session.apply_edit(
                command_name, lambda document_state: edit(document_state, node_id, text)
            )
            if is_new_node and session.state is not previous_state:
                caption = session.captions.get_caption(node_id)
                session.document.merge_last_commands(
                    structure_commands.format_add_command_name(session, caption, node.parents)
                )
            return is_accepted

        self._open_editor(shape_id, "Node name", get_display_text(node), commit_name)

    def add_plate(self) -> None:
        """Enclose the selected nodes in a new plate, and prompt for its index and count."""
        if (plate_id := plate_commands.add_plate(self.session)) is not None:
            self.edit_plate(plate_id)

    def edit_plate(self, plate_id: int) -> None:
        """Prompt for the index name and the instance count of a plate."""
        network, shapes = self.session.network, self._canvas.shapes
        plate = network.plates[plate_id]
        text = f"{plate.index_name} = {plate.count}"
        commit = partial(plate_commands.set_plate_label, self.session, plate_id)
        if outermost_rect := shapes.plate_rects.get(network.get_enclosing_plates(plate_id)[0].id):
            self._canvas.ensure_rect_visible(outermost_rect)
        rect = shapes.plates[plate_id].label_rect if plate_id in shapes.plates else None
        self._open_editor(min(network.get_plate_members(plate_id)), "Plate", text, commit, rect)
        self.session.notifier.show_message(
            "Type the plate's index and its count, as in n = 10, or just the count."
        )

    def activate_monitor_row(
        self, shape_id: int, state_index: int, intervene: bool = False
    ) -> None:
        """Toggle the evidence `state_index` on a discrete node, or prompt for a numeric value."""
        instance_id = self.session.selection.get_instance_id(shape_id)
        node = self.session.ground_network.nodes.get(instance_id)
        if node is None or node.is_gaussian:
            self.edit_value_or_likelihood(shape_id, intervene)
        else:
            evidence_commands.toggle_state(self.session, node.id, state_index, intervene)

    def edit_value_or_likelihood(self, node_id: int, intervene: bool = False) -> None:
        """Prompt for the value of a fixed or Gaussian node, or the likelihood of a discrete one."""
        session, node = self.session, self.session.network.nodes[get_template_id(node_id)]
        if isinstance(node.cpd, FixedParameter):
            text = format_values(node, list(node.cpd.values)) if len(node.cpd.values) < 200 else "…"
            self._open_editor(
                node_id, "Value", text, partial(distribution_commands.set_values, session, node.id)
            )
        elif node.is_gaussian:
            instance_id = session.selection.get_instance_id(node_id)
            text = format_values(
                node, [session.state.query.evidence.continuous_values.get(instance_id)]
            )
            self._open_editor(
                instance_id,
                "Value",
                text,
                partial(evidence_commands.set_continuous_value, session, instance_id, intervene),
            )
            self.editor.setModified(intervene)
            caption = session.captions.get_caption(instance_id)
            session.notifier.show_message(
                f"Type the value of {caption}. An empty one takes it back."
            )
        else:
            self._edit_likelihood(session.selection.get_instance_id(node_id))

    def _edit_likelihood(self, node_id: GroundId) -> None:
        state_names = self.session.ground_network.nodes[node_id].states
        weights = self.session.state.query.evidence.likelihoods.get(
            node_id, (1.0,) * len(state_names)
        )
        commit = partial(evidence_commands.set_likelihood, self.session, node_id)
        self._open_editor(
            node_id, "Likelihood", " : ".join(f"{weight:.12g}" for weight in weights), commit
        )
        self.session.notifier.show_message(
            f"How likely is what you saw under {format_list(state_names, conjunction='or')}? "
            "Type a weight for each."
        )

    def _open_editor(
        self,
        node_id: int,
        accessible_name: str,
        text: str,
        commit: CommitCallback,
        rect: Rect | None = None,
    ) -> None:
        self._canvas.ensure_visible([node_id])
        self.editor.setAccessibleName(accessible_name)
        view_rect = self._canvas.view_transform.map_rect_to_view(
            rect or self._get_title_rect(node_id)
        )
        self.editor.start_editing(text, to_qrect(view_rect).toRect(), commit)

    def _get_title_rect(self, node_id: int) -> Rect:
        """Return the scene rectangle of a node's label, or the view's center if it is hidden."""
        canvas = self._canvas
        shape_ids = canvas.list_displayed_ids(
            [self.session.selection.get_instance_id(node_id)]
        ) or canvas.list_displayed_ids([get_template_id(node_id)])
        if not shape_ids:
            return Rect.from_points([canvas.view_transform.visible_scene_rect.center])
        shape = canvas.shapes.nodes[shape_ids[0]]
        if isinstance(shape.content, NodeMonitor):
            return shape.bounds._replace(bottom=shape.bounds.top + shape.content.header_height)
        return shape.bounds
