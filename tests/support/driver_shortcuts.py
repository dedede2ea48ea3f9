"""Driver functions for the keys of a window."""

from PySide6.QtGui import QKeySequence


def list_menu_mnemonics(user):
    """Return the keys that open the menus of the menu bar, such as "Alt+F"."""
    menu_actions = user.window.main_window.menuBar().actions()
    return [QKeySequence.mnemonic(action.text()).toString() for action in menu_actions]
