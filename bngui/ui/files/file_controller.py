"""Opening and saving a window's document, and the list of recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from bngui.errors import AmbiguousOrderError, EncodingError, Error
from bngui.formats.conversion_loss import ConversionLoss
from bngui.formats.cpt_conversion import with_uniform_cpts
from bngui.formats.reading import ReadResult, load, read_file
from bngui.formats.registry import NATIVE_FORMAT, WRITABLE_FORMATS
from bngui.formats.writing import PreparedSave, find_format_by_suffix, prepare_save
from bngui.formatting import format_count
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.geometry import Size
from bngui.layout.monitor_layout import remove_node_overlaps
from bngui.layout.node_placement import assign_lesson_positions, assign_missing_positions
from bngui.model.state import DocumentState
from bngui.ui.files import dialogs
from bngui.ui.files.encoding_dialog import choose_encoding
from bngui.ui.files.examples import Example
from bngui.ui.files.file_watcher import FileWatcher, read_file_signature
from bngui.ui.files.recovery_files import DocumentOrigin, RecoveryFile
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker
from bngui.ui.widgets.message_banner import MessageBanner
from bngui.ui.widgets.text_fields import commit_focused_field

_MAX_RECENT_FILES = 8


def list_recent_paths() -> list[Path]:
    """Return the recently opened or saved files, newest first."""
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def _add_recent_path(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *list_recent_paths()])
    QSettings().setValue("recent", [str(path) for path in paths][:_MAX_RECENT_FILES])


class FileController(QObject):
    """Owns the document's name and path, and runs the New, Open and Save commands."""

    def __init__(self, window: QWidget, session: Session, banner: MessageBanner) -> None:
        super().__init__(window)
        self._window, self._session, self._banner = window, session, banner
        self.document_name = ""
        self.save_path: Path | None = None  # the target of Save; None for an imported file
        self._accepted_losses: set[ConversionLoss] = set()
        self._encoding: str | None = None  # the user's choice for the watched file
        self._opening_path: Path | None = None
        self.directory = next((path.parent for path in list_recent_paths()), Path.home())
        self.worker = Worker(self)
        self.worker.failed.connect(banner.show_error)
        self.watcher = FileWatcher(self)
        self.watcher.changed.connect(self._on_file_changed)

    @property
    def origin(self) -> DocumentOrigin:
        return DocumentOrigin(
            self.document_name,
            str(self.save_path or ""),
            self.watcher.file_signature if self.save_path else None,
        )

    @property
    def file_stem(self) -> str:
        return self.document_name.removesuffix(".gz").rsplit(".", 1)[0] or "Untitled"

    @property
    def source_path(self) -> Path | None:
        """The file that is being opened, or else the one that was last opened or saved."""
        return self.watcher.path if self.worker.is_idle else self._opening_path

    def create_document(self) -> None:
        """Replace the document with an empty one, after confirming the loss of unsaved changes."""
        if self.confirm_discard_changes():
            canceled_path = None if self.worker.is_idle else self._opening_path
            self.worker.cancel_task()
            self._set_document(DocumentState(), "Untitled", None)
            if canceled_path:
                self._session.notifier.show_message(f"Stopped opening {canceled_path.name}.")

    def choose_open_path(self) -> Path | None:
        """Return the network file that the user chooses, or None for Cancel."""
        return dialogs.choose_open_path(self._window, self.directory)

    def choose_and_open(self) -> None:
        """Prompt for a network file, and open it."""
        if path := self.choose_open_path():
            self.open_file(path)

    def open_example(self, example: Example) -> None:
        """Open a bundled example as a document that has no `save_path`."""
        self.open_file(example.path, example.name)

    def open_file(
        self,
        path: Path,
        example_name: str = "",
        parents_reversed: bool | None = None,
        discardable_state: DocumentState | None = None,
        encoding: str | None = None,
    ) -> None:
        """Read and lay out `path` in the background, and only then replace the document.

        The user is not asked to save the document if its state is still `discardable_state`.
        """
        path = self._opening_path = path.absolute()
        task_name = f"Opening {path.name}"
        file_signature = read_file_signature(path)
        encoding_answers = {"Reopen with &Encoding…": partial(self.reopen_with_encoding, path)}

        def try_read_file(_: object) -> ReadResult | AmbiguousOrderError | EncodingError:
            try:
                return read_file(path, parents_reversed, encoding)
            except (AmbiguousOrderError, EncodingError) as error:
                return error

        def on_file_read(read_result: ReadResult | AmbiguousOrderError | EncodingError) -> None:
            if isinstance(read_result, EncodingError):
                self._banner.show_message(str(read_result), True, encoding_answers)
            elif isinstance(read_result, AmbiguousOrderError):
                is_reversed = dialogs.ask_parents_reversed(self._window, path.name)
                if is_reversed is not None:
                    self.open_file(path, example_name, is_reversed, discardable_state, encoding)
            else:
                view_size = self._session.view_size
                self.worker.submit_task(
                    task_name,
                    lambda _: (
                        complete_layout(read_result, view_size),
                        _list_cpt_warnings(read_result.document_state),
                    ),
                    partial(on_layout_finished, read_result),
                )

        def on_layout_finished(
            read_result: ReadResult, layout_result: tuple[DocumentState, list[str]]
        ) -> None:
            document_state, cpt_warnings = layout_result
            if (
                self._session.lesson.persistent_state is discardable_state
                or self.confirm_discard_changes()
            ):
                is_native = (
                    read_result.format is NATIVE_FORMAT is find_format_by_suffix(path)
                    and not example_name
                )
                self._set_document(
                    document_state, example_name or path.name, path if is_native else None
                )
                self._encoding = encoding
                answers = encoding_answers if read_result.assumed_encoding else None
                self._banner.show_message(
                    " ".join([*cpt_warnings, *document_state.remarks]), callback_by_label=answers
                )
                if not example_name:
                    self.directory = path.parent
                    _add_recent_path(path)
                    self.watcher.watch_file(path, file_signature)

        self.worker.submit_task(task_name, try_read_file, on_file_read)

    def reopen_with_encoding(self, path: Path | None = None) -> None:
        """Ask for the text encoding of `path`, by default the open file, and open it with that."""
        if (path := path or self.watcher.path) is None:
            return
        try:
            encoding = choose_encoding(self._window, path)
        except Error as error:
            self._banner.show_error(f"Cannot open {path.name}: {error}.")
            return
        if encoding:
            self.open_file(path, encoding=encoding)

    def recover_document(
        self, recovery_file: RecoveryFile, on_recovered: Callable[[], None]
    ) -> None:
        """Load `recovery_file` as an unsaved document, and then call `on_recovered`."""
        origin = recovery_file.origin

        def on_file_read(document_state: DocumentState) -> None:
            if self.confirm_discard_changes():
                self._set_document(
                    document_state, origin.name, Path(origin.path) if origin.path else None
                )
                self._session.modification.mark_unsaved()
                on_recovered()
                self._banner.show_message("This work has been recovered, and is not saved yet.")
                self.watcher.watch_file(self.save_path, origin.file_signature)

        self.worker.submit_task("Recovering", lambda _: load(recovery_file.path), on_file_read)

    def save_document(self) -> bool:
        """Write the document to its file, and return whether a file was written."""
        return self._write_document(self.save_path) if self.save_path else self.save_as()

    def save_as(self) -> bool:
        """Write the document to a file that the user chooses, and return whether one was."""
        return self._prompt_and_write(self.save_path or self._get_native_path())

    def save_as_native(self) -> bool:
        """Like `save_as`, but propose the native format, which is lossless."""
        return self._prompt_and_write(self._get_native_path())

    def confirm_discard_changes(self) -> bool:
        """Offer to save any unsaved changes, and return whether the document may be replaced."""
        commit_focused_field()
        modification = self._session.modification
        if not modification.is_modified:
            return True
        should_save = dialogs.ask_save_changes(self._window, self.document_name or "Untitled")
        if not should_save:
            return should_save is not None
        if self.save_document() and modification.is_modified:
            # The format omitted part of the document.
            self.save_as_native()
        return not modification.is_modified

    def _get_native_path(self) -> Path:
        return self.directory / (self.file_stem + NATIVE_FORMAT.suffixes[0])

    def _prompt_and_write(self, initial_path: Path) -> bool:
        commit_focused_field()
        suffixes_by_format = {
            file_format.name: file_format.suffixes for file_format in WRITABLE_FORMATS
        }
        path = dialogs.choose_save_path(self._window, "Save As", initial_path, suffixes_by_format)
        return path is not None and self._write_document(path)

    def _set_document(self, document_state: DocumentState, name: str, path: Path | None) -> None:
        self.document_name, self.save_path, self._encoding = name, path, None
        self._banner.hide()
        self.watcher.watch_file(None, None)
        self._session.load_state(document_state)

    def _on_file_changed(self) -> None:
        if (path := self.watcher.path) is None:
            return

        def reload_file() -> None:
            is_modified = self._session.modification.is_modified
            if not is_modified or dialogs.confirm_reload(self._window, path.name):
                current_state = self._session.lesson.persistent_state
                self.open_file(path, discardable_state=current_state, encoding=self._encoding)

        if path.exists():
            answers = {"&Reload": reload_file}
            self._banner.show_message(
                f"Another program has changed {path.name}.", callback_by_label=answers
            )
        else:
            self._session.modification.mark_unsaved()
            self._banner.show_message(
                f"{path.name} has been moved or deleted. Save to keep this network."
            )

    def _write_document(self, path: Path) -> bool:
        commit_focused_field()
        if self.watcher.has_external_changes(path) and not dialogs.confirm_overwrite_changes(
            self._window, path.name
        ):
            return False
        try:
            if (prepared_save := self._prepare_with_consent(path)) is None:
                return False
            prepared_save.write_file()
        except Error as error:
            answers = {"Save &As…": self.save_as}
            self._banner.show_message(f"{error} Your work is still open.", True, answers)
            return False
        self.directory = path.parent
        _add_recent_path(path)
        self._banner.hide()
        omits_work = any(loss.omits_user_content for loss in prepared_save.losses)
        if path == self.watcher.path or not omits_work:
            self.watcher.watch_file(path, read_file_signature(path))
            self._encoding = None
        if omits_work and path != self.save_path:  # only an export: the document keeps its own file
            self._session.notifier.show_message(
                f"Wrote {path}, without what that format cannot hold."
            )
            return True
        self.document_name, self.save_path = path.name, path
        self._accepted_losses = set(prepared_save.losses)
        if omits_work:
            self._session.modification.mark_unsaved()
            self._banner.show_message(
                f"Wrote {path.name}, but {prepared_save.format.name} cannot hold all of your "
                "work, so that is still unsaved.",
                callback_by_label={"Save as .&bngui…": self.save_as_native},
            )
        else:
            self._session.modification.mark_saved()
            is_in_lesson = self._session.lesson.persistent_state is not self._session.state
            note = ". What is tried in a step is kept only by Update." if is_in_lesson else ""
            self._session.notifier.show_message(f"Saved {path}{note}")
        return True

    def _prepare_with_consent(self, path: Path) -> PreparedSave | None:
        """Serialize the document for `path`, or return None if the user rejects the losses.

        The losses are not shown again if the user accepted them on the last save to `path`.
        """
        prepared_save = prepare_save(self._session.lesson.persistent_state, path)
        if not prepared_save.losses or (
            path == self.save_path and set(prepared_save.losses) <= self._accepted_losses
        ):
            return prepared_save
        match dialogs.confirm_losses(self._window, prepared_save):
            case dialogs.LossResponse.ACCEPT:
                return prepared_save
            case dialogs.LossResponse.FILL_UNIFORM:
                return prepare_save(with_uniform_cpts(self._session.lesson.persistent_state), path)
        return None


def complete_layout(read_result: ReadResult, view_size: Size) -> DocumentState:
    """Assign the missing positions, and adapt imported ones to the measured node sizes."""
    document_state = read_result.document_state
    sizes = measure_node_sizes(document_state)
    if read_result.format is not NATIVE_FORMAT:
        document_state = remove_node_overlaps(document_state, sizes)
    return assign_lesson_positions(assign_missing_positions(document_state, sizes, view_size))


def _list_cpt_warnings(document_state: DocumentState) -> list[str]:
    """Return the error message of the first invalid CPT, and a count of the other invalid ones."""
    network = document_state.network
    nodes_with_cpds = (node for node in network.nodes.values() if not node.cpd.is_empty)
    error_messages = [
        error_message for node in nodes_with_cpds if (error_message := network.get_cpt_error(node))
    ]
    if len(error_messages) <= 1:
        return error_messages
    other_count = len(error_messages) - 1
    verb = "is" if other_count == 1 else "are"
    return [error_messages[0], f"So {verb} {format_count(other_count, 'other table')}."]
