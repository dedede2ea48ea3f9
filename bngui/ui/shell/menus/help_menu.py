"""The actions of the Help menu."""

import sys
from functools import partial

from PySide6.QtWidgets import QWidget

from bngui.ui.shell.action_specs import ActionSpec, Callback, MenuSpec
from bngui.ui.shell.help_dialogs import register_desktop_entry, show_about
from bngui.ui.widgets.message_banner import MessageBanner


def build_help_menu(
    dialog_parent: QWidget, banner: MessageBanner, show_shortcuts: Callback
) -> MenuSpec:
    """Return the Help menu: the shortcut list, desktop registration and the About dialog."""
    actions = [ActionSpec("&Shortcuts", show_shortcuts, "F1")]
    if sys.platform != "darwin":
        actions.append(
            ActionSpec("Add bngui to the &Menu", partial(register_desktop_entry, banner))
        )
    return MenuSpec(
        "&Help",
        (
            *actions,
            ActionSpec("&About bngui", partial(show_about, dialog_parent)),
        ),
    )
