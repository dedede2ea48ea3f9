"""The actions of the Network menu that position nodes."""

from functools import partial

from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import arrange as arrange_commands
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker
from bngui.ui.shell.action_factories import has_nodes, has_selected_nodes
from bngui.ui.shell.action_specs import ActionId, ActionSpec, ContextTarget, MenuItems


def list_arrange_items(session: Session, canvas: EditorView, worker: Worker) -> MenuItems:
    """Return Arrange, which runs on `worker`, and the alignment actions."""
    arrange_nodes = partial(arrange_commands.arrange_nodes, session, worker, canvas.fit_in_view)
    return (
        ActionSpec(
            "&Arrange",
            arrange_nodes,
            "Ctrl+L",
            has_nodes(session),
            context=ContextTarget.CANVAS,
            id=ActionId.ARRANGE,
        ),
        ActionSpec(
            "Arrange Top-&Down",
            partial(arrange_nodes, "down"),
            is_enabled=has_nodes(session),
            search_terms="layout vertical",
        ),
        ActionSpec(
            "Arrange Left to Rig&ht",
            partial(arrange_nodes, "right"),
            is_enabled=has_nodes(session),
            search_terms="layout horizontal",
        ),
        ActionSpec(
            "Align in a Ro&w",
            partial(arrange_commands.align_selected_nodes, session, in_row=True),
            "Ctrl+Shift+H",
            has_selected_nodes(session, 2),
            context=ContextTarget.NODE,
        ),
        ActionSpec(
            "Align in a Col&umn",
            partial(arrange_commands.align_selected_nodes, session, in_row=False),
            "Ctrl+Shift+I",
            has_selected_nodes(session, 2),
            context=ContextTarget.NODE,
        ),
        ActionSpec(
            "Space E&venly",
            partial(arrange_commands.distribute_selected_nodes, session),
            "Ctrl+Shift+D",
            has_selected_nodes(session, 3),
            context=ContextTarget.NODE,
        ),
    )
