"""The context-dependent usage hints in the status bar."""

from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.widgets.shortcut_text import localize_modifiers

_DEFAULT_HINTS = (
    "Double-click: new node",
    "Drag from a rim: arrow",
    "X, Y: ask about a node",
    "O: observe it",
)
_MONITOR_HINTS = (
    "Click a bar or a curve to give a value",
    "Shift+click: intervene",
    "Thin marks show the belief before the last change",
)
_PLATE_HINTS = (
    "X, then Y: ask about two copies",
    "O: observe them all",
    "Comma, full stop: other copies",
    "Ctrl+U: unroll",
)
_ARC_HINTS = (
    "Ctrl+R: flip the arrow",
    "Ctrl+Shift+R: reverse it, keeping the distribution",
    "Drag it: bend",
    "Alt+S: straighten",
)
_FOCUS_HINTS = (
    "Esc: deselect, then leave Focus",
    "Ctrl+F: find a hidden node",
    "X, Y: ask about a node",
    "O: observe it",
)
_LESSON_HINTS = (
    "Arrow keys: forward and back",
    "Tab: select a node",
    "F5: full screen",
    "Esc: leave",
)


def format_status_hint(canvas: EditorView) -> str:
    """Return the hint for the current interaction or selection of `canvas`."""
    session = canvas.session
    node_ids, arcs = session.selection.node_ids, session.selection.arcs
    if canvas.interaction and canvas.interaction.status_hint:
        return localize_modifiers(canvas.interaction.status_hint)
    cases = (
        (canvas.navigation_handler, _LESSON_HINTS),
        (session.state.diagram.focused_ids is not None, _FOCUS_HINTS),
        (arcs and not node_ids, _ARC_HINTS),
        (session.selection.plate_id is not None, _PLATE_HINTS),
        (session.state.diagram.has_any_monitor, _MONITOR_HINTS),
    )
    hints = next((parts for applies, parts in cases if applies), _DEFAULT_HINTS)
    return localize_modifiers("     ".join(hints))
