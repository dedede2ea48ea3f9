"""The actions of the View menu."""

from collections.abc import Callable
from functools import partial

from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import focus as focus_commands
from bngui.ui.commands import plates as plate_commands
from bngui.ui.session.session import Session
from bngui.ui.shell.action_factories import (
    create_node_action,
    create_theme_action,
    has_nodes,
    has_plates,
)
from bngui.ui.shell.action_specs import ActionId, ActionSpec, ContextTarget, MenuSpec
from bngui.ui.shell.side_tabs import Tab
from bngui.viewmodel.view_transform import DEFAULT_ZOOM

_AZERTY_DIGIT_KEYS = "À&É\"'("  # what the keys 0 to 5 of a French keyboard type without Shift


def build_view_menu(
    session: Session, canvas: EditorView, show_tab: Callable[[Tab], None]
) -> MenuSpec:
    """Return the View menu: zoom, Focus, monitors, plate display, color scheme and side tabs."""

    def create_tab_action(text: str, tab: Tab, search_terms: str = "") -> ActionSpec:
        return ActionSpec(
            text,
            partial(show_tab, tab),
            f"Ctrl+{tab + 1}",
            search_terms=search_terms,
            unlisted_shortcuts=f"Ctrl+{_AZERTY_DIGIT_KEYS[tab + 1]}",
        )

    return MenuSpec(
        "&View",
        context_order=3,
        items=(
            ActionSpec(
                "&Fit",
                canvas.fit_in_view,
                "Z Ctrl+0",
                has_nodes(session),
                context=ContextTarget.CANVAS,
                unlisted_shortcuts=f"Ctrl+{_AZERTY_DIGIT_KEYS[0]}",
                id=ActionId.FIT,
            ),
            ActionSpec("Zoom &In", partial(canvas.zoom_by, 1.25), "Ctrl++ Ctrl+="),
            ActionSpec("&Zoom Out", partial(canvas.zoom_by, 0.8), "Ctrl+-"),
            ActionSpec(
                "&Actual Size", lambda: canvas.zoom_by(DEFAULT_ZOOM / canvas.view_transform.zoom)
            ),
            None,
            ActionSpec(
                "Focus",
                partial(focus_commands.toggle_focus, session),
                "Ctrl+Shift+F",
                has_nodes(session),
                lambda: session.state.diagram.focused_ids is not None,
                ContextTarget.NODE | ContextTarget.CANVAS,
                search_terms="neighbourhood subgraph hide isolate",
                id=ActionId.FOCUS,
            ),
            ActionSpec(
                "&Bars",
                canvas.toggle_monitors,
                "Ctrl+B",
                has_nodes(session),
                lambda: session.state.diagram.has_any_monitor,
                search_terms="posteriors marginals beliefs monitors",
                id=ActionId.MONITORS,
            ),
            create_node_action(
                canvas,
                "Bars on This &Node",
                "Ctrl+Shift+B",
                canvas.toggle_monitors,
                lambda node_id: session.state.diagram.has_monitor(node_id),
            ),
            ActionSpec(
                "&Unroll the Plates",
                partial(plate_commands.toggle_unrolled, session),
                "Ctrl+U",
                has_plates(session),
                lambda: session.state.diagram.shows_ground_network,
                ContextTarget.CANVAS,
            ),
            ActionSpec(
                "Ne&xt Copy",
                partial(plate_commands.shift_current_instance, session, 1),
                ".",
                has_plates(session),
            ),
            ActionSpec(
                "&Previous Copy",
                partial(plate_commands.shift_current_instance, session, -1),
                ",",
                has_plates(session),
            ),
            ActionSpec(
                "&Snap", canvas.toggle_snapping, is_checked=lambda: canvas.is_snapping_enabled
            ),
            MenuSpec(
                "Co&lours",
                (
                    create_theme_action("&System Colours", "system"),
                    create_theme_action("&Light Colours", "light"),
                    create_theme_action("&Dark Colours", "dark"),
                ),
            ),
            None,
            create_tab_action(
                "&Reasoning", Tab.REASONING, "d-separation Markov blanket descendants"
            ),
            create_tab_action("&Table", Tab.TABLE, "CPT conditional probability"),
            create_tab_action("&History", Tab.HISTORY),
            create_tab_action("&Explore", Tab.EXPLORE),
            create_tab_action("Less&on", Tab.LESSON),
            ActionSpec("Go to &Canvas", canvas.setFocus, "F6"),
        ),
    )
