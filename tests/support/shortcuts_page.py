"""The manual's list of shortcuts, generated from a window's menus."""

from pathlib import Path

from bngui.ui.shell.help_dialogs import GESTURES

SHORTCUTS_PATH = Path(__file__).parents[2] / "docs" / "shortcuts.md"


def _format_table(rows):
    return "".join(
        f"| {action} | {shortcut} |\n"
        for action, shortcut in [("To", "Use"), ("---", "---"), *rows]
    )


def format_shortcuts_page(user):
    """Return the Markdown for `SHORTCUTS_PATH`, from the window of the driver `user`."""
    shortcuts = [(name, keys.replace("  or  ", " or ")) for name, keys in user.list_shortcuts()]
    return (
        "# Shortcuts\n\nF1 shows this list. On macOS, read Cmd for Ctrl. "
        "A role or a value goes to the node under the\npointer, or else to the selection. "
        "Of the bare letters, only X, Y and O change the document.\n\n"
        f"## Gestures\n\n{_format_table(GESTURES)}\n## Commands\n\n{_format_table(shortcuts)}"
    )
