"""The actions of the Query menu."""

from collections.abc import Callable
from functools import partial

from bngui.model.query import Query, Role
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import evidence as evidence_commands
from bngui.ui.commands import query as query_commands
from bngui.ui.commands import saved_queries as saved_query_commands
from bngui.ui.panels.explore.registry import TEXTBOOK_NAMES, ExploreTool
from bngui.ui.session.session import Session
from bngui.ui.shell.action_factories import (
    create_node_action,
    create_path_action,
    create_role_action,
    has_instance_in,
    has_nodes,
)
from bngui.ui.shell.action_specs import ActionSpec, ContextTarget, MenuSpec
from bngui.ui.shell.command_line_edit import CommandLineEdit

_TOOL_SEARCH_TERMS = {
    ExploreTool.BAYES_BALL: "moral graph",
    ExploreTool.MINIMAL_IMAP: "reorder rebuild",
}


def build_query_menu(
    session: Session,
    canvas: EditorView,
    command_line: CommandLineEdit,
    show_tool: Callable[[ExploreTool], None],
) -> MenuSpec:
    """Return the Query menu: roles, evidence, paths and the Explore tools."""
    selection = session.selection
    return MenuSpec(
        "&Query",
        context_order=0,
        items=(
            create_role_action(canvas, "In &X", "X", Role.X),
            create_role_action(canvas, "In &Y", "Y", Role.Y),
            create_role_action(canvas, "&Observed", "O", Role.OBSERVED),
            create_node_action(
                canvas,
                "&Intervened",
                "Ctrl+I",
                partial(evidence_commands.toggle_intervention, session),
                lambda node_id: has_instance_in(session, node_id, session.state.query.intervened),
            ),
            create_node_action(
                canvas,
                "Value or &Likelihood…",
                "Alt+W =",
                lambda node_ids: canvas.inline_editing.edit_value_or_likelihood(node_ids[0]),
            ),
            ActionSpec(
                "Observe Its &Blanket",
                lambda: query_commands.observe_markov_blanket(session, selection.node_ids[0]),
                "Ctrl+Shift+M",
                lambda: selection.single_node and not selection.single_node.is_fixed,
                context=ContextTarget.NODE,
            ),
            None,
            ActionSpec("&Type a Question", command_line.start_query_input, "Q", has_nodes(session)),
            ActionSpec(
                "&Pin the Question",
                partial(saved_query_commands.save_current_query, session),
                "Alt+P",
                lambda: session.query.result.is_separated is not None,
            ),
            create_path_action(session, "&Next Path", "J ]", 1),
            create_path_action(session, "&Previous Path", "K [", -1),
            ActionSpec(
                "&Most Probable Explanation",
                partial(evidence_commands.toggle_mpe, session),
                "Alt+M",
                has_nodes(session),
                lambda: session.state.query.show_mpe,
                search_terms="MPE",
            ),
            MenuSpec(
                "Explo&re",
                tuple(
                    ActionSpec(
                        tool.value,
                        partial(show_tool, tool),
                        "",
                        has_nodes(session),
                        search_terms=f"{TEXTBOOK_NAMES[tool]} {_TOOL_SEARCH_TERMS.get(tool, '')}",
                    )
                    for tool in ExploreTool
                ),
            ),
            None,
            ActionSpec(
                "Clear the &Evidence",
                partial(evidence_commands.clear_evidence, session),
                "Ctrl+Shift+O",
                lambda: session.state.query.has_evidence,
                context=ContextTarget.CANVAS,
            ),
            ActionSpec(
                "&Clear the Query",
                partial(query_commands.set_query, session, "Clear the query", Query()),
                "Ctrl+Shift+X",
                lambda: not session.state.query.is_empty,
                context=ContextTarget.CANVAS,
            ),
        ),
    )
