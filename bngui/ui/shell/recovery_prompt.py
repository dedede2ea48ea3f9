"""The start-up banner that offers to recover unsaved documents after a crash."""

from functools import partial

from bngui.formatting import format_list
from bngui.ui.files import dialogs
from bngui.ui.files.recovery_files import RecoveryFile
from bngui.ui.shell.window_controller import WindowController


def prompt_for_recovery(controller: WindowController) -> None:
    """Lock the orphaned recovery files, and offer to recover, delete or keep them.

    They stay locked until the user responds, so no other process offers them.
    """
    if not (recovery_files := RecoveryFile.acquire_orphaned()):
        return
    names = format_list(
        f"{recovery_file.origin.name or 'Untitled'} "
        f"({recovery_file.modification_time:%d %b, %H:%M})"
        for recovery_file in recovery_files
    )

    def recover_all() -> None:
        for index, recovery_file in enumerate(recovery_files):
            target = (
                controller if controller.is_blank and not index else WindowController.open_window()
            )
            target.files.recover_document(
                recovery_file, partial(target.autosave.use_recovery_file, recovery_file)
            )
        banner.hide()

    def discard_all() -> None:
        if dialogs.confirm_delete_recovery_files(controller.main_window, names):
            for recovery_file in recovery_files:
                recovery_file.remove_files()
            release_all()

    def release_all() -> None:
        for recovery_file in recovery_files:
            recovery_file.release_lock()
        banner.hide()

    banner = controller.add_banner()
    banner.show_message(
        f"bngui stopped with unsaved work on {names}.",
        callback_by_label={"&Recover": recover_all, "D&iscard": discard_all, "&Later": release_all},
        is_dismissible=False,
    )
    next(iter(banner.buttons.values())).setFocus()
