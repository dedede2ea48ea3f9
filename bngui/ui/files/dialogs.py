"""The modal file choosers and confirmations for opening, saving and exporting."""

from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from bngui.formats.registry import FORMATS
from bngui.formats.writing import PreparedSave


class LossResponse(Enum):
    """The user's consent to saving in a format that cannot represent the whole document."""

    ACCEPT = auto()
    FILL_UNIFORM = auto()  # accept, with a uniform table in the file for each node that has none


def choose_open_path(parent: QWidget, directory: Path) -> Path | None:
    """Return the network file that the user chooses, or None for Cancel."""
    patterns = " ".join(f"*{suffix}" for file_format in FORMATS for suffix in file_format.suffixes)
    filters = f"Networks ({patterns} *.gz);;All files (*)"
    file_name, _ = QFileDialog.getOpenFileName(parent, "Open", str(directory), filters)
    return Path(file_name) if file_name else None


def choose_save_path(
    parent: QWidget,
    title: str,
    initial_path: Path,
    suffixes_by_format: Mapping[str, tuple[str, ...]],
) -> Path | None:
    """Return the output path that the user chooses, or None for Cancel.

    The selected name filter determines the suffix if the typed name has no known suffix, or still
    has that of the initial filter.
    """
    suffixes_by_filter = {
        f"{name} (*{suffixes[0]})": suffixes for name, suffixes in suffixes_by_format.items()
    }

    def find_name_filter(path: Path) -> str | None:
        name = path.name.lower().removesuffix(".gz")
        return next(
            (
                name_filter
                for name_filter, suffixes in suffixes_by_filter.items()
                if name.endswith(suffixes)
            ),
            None,
        )

    initial_filter = find_name_filter(initial_path) or next(iter(suffixes_by_filter))
    name, returned_filter = QFileDialog.getSaveFileName(
        parent, title, str(initial_path), ";;".join(suffixes_by_filter), initial_filter
    )
    if not name:
        return None
    path, selected_filter = (
        Path(name),
        returned_filter if returned_filter in suffixes_by_filter else initial_filter,
    )
    if find_name_filter(path) is None:
        path = Path(name + suffixes_by_filter[selected_filter][0])
    elif find_name_filter(path) == initial_filter != selected_filter:
        path = path.with_suffix(suffixes_by_filter[selected_filter][0])
    return path if path == Path(name) or confirm_replace_file(parent, path) else None


def confirm_replace_file(parent: QWidget, path: Path) -> bool:
    """Return whether `path` may be written, asking the user if it exists."""
    return not path.exists() or bool(
        _ask_question(parent, f"Replace {path.name}?", "", {"&Replace": True})
    )


def ask_save_changes(parent: QWidget, name: str) -> bool | None:
    """Return True to save the changes, False to discard them, None for Cancel."""
    return _ask_question(
        parent, f"Save the changes to {name}?", "", {"&Save": True, "&Discard": False}
    )


def ask_wait_for_export(parent: QWidget, name: str) -> bool | None:
    """Return True to finish the export before closing, False to abort it, None to stay open."""
    answers = {"&Finish, Then Close": True, "&Abort the Export": False}
    return _ask_question(parent, f"{name} is still being written.", "", answers)


def confirm_overwrite_changes(parent: QWidget, name: str) -> bool:
    """Return whether to overwrite a file that another program has modified."""
    question = f"Another program has changed {name}. Replace it with this window's network?"
    details = "To keep both, cancel and use Save As."
    return bool(
        _ask_question(parent, question, details, {"&Replace": True}, defaults_to_cancel=True)
    )


def confirm_reload(parent: QWidget, name: str) -> bool:
    """Return whether to reload the file and discard the unsaved changes."""
    question = f"Reload {name}, and lose your changes in this window?"
    return bool(_ask_question(parent, question, "", {"&Reload": True}, defaults_to_cancel=True))


def confirm_delete_recovery_files(parent: QWidget, names: str) -> bool:
    """Return whether to delete the recovery files of the documents in `names`."""
    question = f"Delete the unsaved work on {names} for good?"
    return bool(_ask_question(parent, question, "", {"&Delete": True}, defaults_to_cancel=True))


def confirm_losses(parent: QWidget, prepared_save: PreparedSave) -> LossResponse | None:
    """List the losses of `prepared_save` and return the user's response, or None for Cancel."""
    needs_consent = any(loss.needs_confirmation for loss in prepared_save.losses)
    losses = sorted(prepared_save.losses, key=lambda loss: not loss.needs_confirmation)
    format_name, file_name = prepared_save.format.name, prepared_save.path.name
    question = f"{format_name} cannot hold everything. Save {file_name} like this?"
    details = "\n".join(f"•  {loss.message}" for loss in losses) + "\n\nA .bngui file keeps it all."
    answers = {"&Save with These Losses" if needs_consent else "&Save": LossResponse.ACCEPT}
    if any(loss.is_missing_cpts for loss in losses):
        answers["Write &Uniform Tables"] = LossResponse.FILL_UNIFORM
    return _ask_question(parent, question, details, answers, defaults_to_cancel=needs_consent)


def ask_parents_reversed(parent: QWidget, name: str) -> bool | None:
    """Return whether the file lists parents in pyAgrum's reversed order, or None for Cancel."""
    details = (
        "It has pyAgrum's comments, and pyAgrum lists a table's parents in the reverse of the "
        "standard order. The wrong choice gives wrong numbers."
    )
    answers = {"Yes, &pyAgrum's Order": True, "No, the &Standard Order": False}
    return _ask_question(parent, f"Did pyAgrum write {name}?", details, answers)


def _ask_question[T](
    parent: QWidget,
    question: str,
    details: str,
    answers: Mapping[str, T],
    defaults_to_cancel: bool = False,
) -> T | None:
    """Show a button for each key of `answers`, and return its value, or None for Cancel."""
    message_box = QMessageBox(
        QMessageBox.Icon.NoIcon, "bngui", f"{question}\n\n{details}".strip(), parent=parent
    )
    message_box.setTextFormat(Qt.TextFormat.PlainText)
    answer_by_button = {
        message_box.addButton(text, QMessageBox.ButtonRole.AcceptRole): answer
        for text, answer in answers.items()
    }
    cancel_button = message_box.addButton(QMessageBox.StandardButton.Cancel)
    message_box.setDefaultButton(
        cancel_button if defaults_to_cancel else next(iter(answer_by_button))
    )
    message_box.exec()
    message_box.deleteLater()
    return next(
        (
            answer
            for button, answer in answer_by_button.items()
            if button is message_box.clickedButton()
        ),
        None,
    )
