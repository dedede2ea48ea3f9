"""Families of actions that differ only in a parameter."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.query import Role
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import distributions as distribution_commands
from bngui.ui.commands import query as query_commands
from bngui.ui.panels.node_inspector.cpt_view import CptView
from bngui.ui.session.session import Session
from bngui.ui.shell.action_specs import ActionSpec, Callback, ContextTarget
from bngui.ui.widgets import theme

type TextWidget = QLineEdit | QPlainTextEdit | CptView


def has_nodes(session: Session) -> Callback:
    """Return the condition that the network has a node."""
    return lambda: session.network.nodes


def has_plates(session: Session) -> Callback:
    """Return the condition that the network has a plate."""
    return lambda: session.network.plates


def has_selected_nodes(session: Session, min_count: int = 1) -> Callback:
    """Return the condition that at least `min_count` nodes are selected."""
    return lambda: len(session.selection.node_ids) >= min_count


def has_instance_in(session: Session, node_id: int, instance_ids: Iterable[int]) -> bool:
    """Return whether any of `instance_ids` is an instance of the template node `node_id`."""
    return any(map(session.network.get_instance_ids(node_id).__contains__, instance_ids))


def create_clipboard_action(
    text: str,
    shortcuts: str,
    run_on_text: Callable[[TextWidget], object],
    run_on_network: Callback,
    context: ContextTarget,
) -> ActionSpec:
    """Return an action that goes to the focused text field or table, if there is one."""

    def dispatch_by_focus() -> None:
        if isinstance(widget := QApplication.focusWidget(), QLineEdit | QPlainTextEdit | CptView):
            run_on_text(widget)
        else:
            run_on_network()

    return ActionSpec(text, dispatch_by_focus, shortcuts, context=context, keeps_pending_text=True)


def create_node_action(
    canvas: EditorView,
    text: str,
    shortcuts: str,
    run: Callable[[Sequence[int]], object],
    is_set_on: Callable[[int], bool] | None = None,
) -> ActionSpec:
    """Return an action on the node under the pointer, or else on the selected nodes.

    With `is_set_on`, it is checked when that holds for every selected node.
    """
    session = canvas.session

    def run_on_targets() -> None:
        if node_ids := canvas.get_target_node_ids():
            run(node_ids)
        else:
            session.notifier.show_message("Point at a node or select one first.")

    def is_set_on_selection() -> bool:
        node_ids = session.selection.node_ids
        return bool(is_set_on and node_ids and all(map(is_set_on, node_ids)))

    is_checked = is_set_on_selection if is_set_on else None
    return ActionSpec(
        text, run_on_targets, shortcuts, has_nodes(session), is_checked, ContextTarget.NODE
    )


def create_role_action(canvas: EditorView, text: str, shortcuts: str, role: Role) -> ActionSpec:
    """Return the action that toggles `role` on nodes."""
    session = canvas.session
    return create_node_action(
        canvas,
        text,
        shortcuts,
        lambda node_ids: query_commands.toggle_role(session, node_ids, role),
        lambda node_id: has_instance_in(session, node_id, session.state.query.get_members(role)),
    )


def create_cpd_type_action(
    canvas: EditorView, text: str, shortcuts: str, cpd: GaussianExpressions | FixedParameter
) -> ActionSpec:
    """Return the action that toggles nodes between discrete and the type of `cpd`."""
    session = canvas.session
    return create_node_action(
        canvas,
        text,
        shortcuts,
        lambda node_ids: distribution_commands.toggle_cpd_type(session, node_ids, cpd),
        lambda node_id: type(session.network.nodes[node_id].cpd) is type(cpd),
    )


def create_plate_action(
    session: Session, text: str, shortcuts: str, run: Callable[[int], object]
) -> ActionSpec:
    """Return an action on the innermost plate that contains the selection."""

    def run_on_plate() -> None:
        if (plate_id := session.selection.plate_id) is not None:
            run(plate_id)

    def is_enabled() -> bool:
        return session.selection.plate_id is not None

    return ActionSpec(text, run_on_plate, shortcuts, is_enabled, context=ContextTarget.NODE)


def create_path_action(session: Session, text: str, shortcuts: str, offset: int) -> ActionSpec:
    """Return the action that displays the path `offset` entries further in the list."""
    query = session.query
    return ActionSpec(
        text,
        lambda: query.select_path(query.path_index + offset),
        shortcuts,
        lambda: query.result.paths,
    )


def create_theme_action(text: str, name: str) -> ActionSpec:
    """Return the action that selects the color scheme `name`."""
    return ActionSpec(
        text, partial(theme.set_theme_name, name), is_checked=lambda: theme.get_theme_name() == name
    )
