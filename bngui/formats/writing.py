"""Saving in any format: atomically, and with confirmation before parameters are lost."""

import gzip
from pathlib import Path
from typing import NamedTuple

from bngui.errors import Error, FileError, LimitError, LossError, UnrecognizedFormatError
from bngui.formats.atomic_write import write_atomically
from bngui.formats.conversion_loss import ConversionLoss
from bngui.formats.decoding import MAX_BYTES
from bngui.formats.lossy_conversion import convert_for_format
from bngui.formats.reading import FilePath, ReadResult, read_file, read_text
from bngui.formats.registry import NATIVE_FORMAT, WRITABLE_FORMATS, FileFormat
from bngui.formatting import format_list
from bngui.model.state import DocumentState


class PreparedSave(NamedTuple):
    """A serialized file and its conversion losses, which are confirmed before it is written."""

    path: Path
    format: FileFormat
    data: bytes
    losses: list[ConversionLoss]

    def write_file(self) -> None:
        """Write `data` to `path` atomically."""
        write_atomically(self.path, self.data)


def save(net: DocumentState, path: FilePath, *, allow_loss: bool = False) -> list[str]:
    """Write `net` in the format that the suffix of `path` names, and return the loss messages.

    Raise `LossError` if numbers would be lost, unless `allow_loss`. A failure leaves an existing
    file unchanged.
    """
    prepared_save = prepare_save(net, Path(path), verifies_new_file=False)
    loss_messages = [loss.message for loss in prepared_save.losses if loss.needs_confirmation]
    if loss_messages and not allow_loss:
        raise LossError(
            f"Cannot save {prepared_save.path.name} without a loss. {' '.join(loss_messages)}"
        )
    prepared_save.write_file()
    return [loss.message for loss in prepared_save.losses]


def find_format_by_suffix(path: Path) -> FileFormat | None:
    """Return the writable format for the suffix of `path`, ignoring `.gz`, or None."""
    name = path.name.lower().removesuffix(".gz")
    return next(
        (candidate for candidate in WRITABLE_FORMATS if name.endswith(candidate.suffixes)), None
    )


def serialize_document(
    document_state: DocumentState, file_format: FileFormat
) -> tuple[str, list[ConversionLoss]]:
    """Return the text of `document_state` in `file_format`, and the conversion losses."""
    if file_format is NATIVE_FORMAT:
        return NATIVE_FORMAT.module.write_network(document_state), []
    if not document_state.network.nodes:
        raise FileError(f"{file_format.name} cannot represent a network with no nodes")
    document_state, losses = convert_for_format(document_state, file_format)
    return "\n".join(file_format.module.write_network(document_state)) + "\n", losses


def prepare_save(
    document_state: DocumentState, path: Path, *, verifies_new_file: bool = True
) -> PreparedSave:
    """Serialize `document_state` for `path` and verify that it parses, without writing it.

    Verification costs as much as opening the file. It always runs if `path` exists. A caller
    whose state came from a reader, and was not edited, may turn off `verifies_new_file`.
    """
    is_replacing = path.is_file()
    try:
        if not (file_format := find_format_by_suffix(path)):
            suffixes = format_list(
                (candidate.suffixes[0] for candidate in WRITABLE_FORMATS),
                len(WRITABLE_FORMATS),
                "or",
            )
            raise FileError(f"the name must end in {suffixes}")
        text, losses = serialize_document(document_state, file_format)
        if len(data := text.encode(errors="replace")) > MAX_BYTES:
            raise LimitError(f"its size would exceed the limit of {MAX_BYTES >> 20} MB")
        read_result = _verify_readable(data) if is_replacing or verifies_new_file else None
    except Error as error:
        raise type(error)(f"Cannot save {path.name}: {str(error).rstrip('.')}.") from None
    if read_result and is_replacing and file_format is not NATIVE_FORMAT:
        losses += _list_overwrite_losses(path, read_result)
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, compresslevel=6, mtime=0)
    return PreparedSave(path, file_format, data, losses)


def _verify_readable(data: bytes) -> ReadResult:
    """Parse `data` as `load` would, so that an unreadable file never replaces a readable one."""
    try:
        return read_text(data.decode())
    except Error as error:
        raise FileError(f"bngui could not open the result ({error})") from None


def _list_overwrite_losses(path: Path, new_content: ReadResult) -> list[ConversionLoss]:
    """Return a loss for the skipped content of the file at `path` that `new_content` lacks."""
    try:
        skipped = read_file(path).skipped
    except UnrecognizedFormatError:
        return []
    except Error:
        skipped = ("a model that bngui cannot open",)
    skipped = tuple(item for item in skipped if item not in new_content.skipped)
    if not skipped:
        return []
    message = f"What the old {path.name} holds besides: {format_list(skipped)}."
    return [ConversionLoss(message, needs_confirmation=True)]
