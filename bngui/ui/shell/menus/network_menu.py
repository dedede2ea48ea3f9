"""The actions of the Network menu."""

from collections.abc import Callable
from functools import partial

from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import plates as plate_commands
from bngui.ui.commands import structure as structure_commands
from bngui.ui.session.session import Session
from bngui.ui.shell.action_factories import (
    create_cpd_type_action,
    create_node_action,
    create_plate_action,
    has_selected_nodes,
)
from bngui.ui.shell.action_specs import ActionSpec, ContextTarget, MenuItems, MenuSpec
from bngui.ui.shell.menus.annotation_menu import list_annotation_items
from bngui.ui.shell.side_tabs import Tab


def build_network_menu(
    session: Session, canvas: EditorView, show_tab: Callable[[Tab], None], arrange_items: MenuItems
) -> MenuSpec:
    """Return the Network menu: nodes, plates, arcs and layout."""
    selection, inline_editing = session.selection, canvas.inline_editing

    def connect_to_last_selected() -> None:
        *parent_ids, child_id = selection.node_ids
        structure_commands.connect_nodes(session, parent_ids, child_id)

    return MenuSpec(
        "&Network",
        context_order=1,
        items=(
            ActionSpec(
                "New &Node",
                inline_editing.add_node_near_pointer,
                "Ctrl+Return",
                unlisted_shortcuts="Ctrl+Enter",
                context=ContextTarget.CANVAS,
            ),
            ActionSpec(
                "New &Child",
                lambda: inline_editing.add_node_near_pointer(selection.node_ids),
                "Ctrl+Shift+Return",
                has_selected_nodes(session),
                unlisted_shortcuts="Ctrl+Shift+Enter",
                context=ContextTarget.NODE,
            ),
            ActionSpec(
                "Arrow &to Last Selected",
                connect_to_last_selected,
                "Ctrl+J",
                has_selected_nodes(session, 2),
                context=ContextTarget.NODE,
            ),
            ActionSpec(
                "&Rename",
                lambda: inline_editing.edit_node_name(selection.node_ids[0]),
                "F2",
                lambda: selection.single_node,
                context=ContextTarget.NODE,
            ),
            create_node_action(
                canvas,
                "&Latent",
                "Alt+U",
                partial(structure_commands.toggle_latent, session),
                lambda node_id: session.network.nodes[node_id].is_latent,
            ),
            create_cpd_type_action(canvas, "&Gaussian", "Alt+G", GaussianExpressions()),
            create_cpd_type_action(canvas, "Fi&xed Parameter", "Alt+X", FixedParameter()),
            ActionSpec(
                "&Edit Table",
                partial(show_tab, Tab.TABLE),
                "",
                lambda: selection.single_node,
                context=ContextTarget.NODE,
            ),
            None,
            ActionSpec(
                "Add a &Plate",
                inline_editing.add_plate,
                "Ctrl+Shift+P",
                has_selected_nodes(session),
                context=ContextTarget.NODE,
            ),
            create_plate_action(
                session, "Plate's &Index and Count…", "Shift+F2", inline_editing.edit_plate
            ),
            create_plate_action(
                session,
                "Take &Out of the Plate",
                "Alt+O",
                partial(plate_commands.remove_selection_from_plate, session),
            ),
            None,
            ActionSpec(
                "&Flip Arrow",
                partial(structure_commands.flip_selected_arcs, session),
                "Ctrl+R",
                lambda: selection.arcs,
                context=ContextTarget.ARC,
            ),
            ActionSpec(
                "Reverse, &Keeping the Distribution",
                lambda: structure_commands.apply_arc_reversal(session, selection.arcs[0]),
                "Ctrl+Shift+R",
                lambda: len(selection.arcs) == 1,
                context=ContextTarget.ARC,
            ),
            ActionSpec(
                "&Straighten Arrow",
                partial(structure_commands.straighten_selected_arcs, session),
                "Alt+S",
                lambda: selection.arcs,
                context=ContextTarget.ARC,
            ),
            None,
            *arrange_items,
            None,
            *list_annotation_items(session, canvas),
        ),
    )
