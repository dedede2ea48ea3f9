"""Choosing a file's encoding from samples of its text."""

import re
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from bngui.formats.decoding import read_bytes

_ENCODING_DESCRIPTIONS = {
    "utf-8": "Unicode",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "cp874": "Thai",
    "mac-roman": "Classic Mac OS",
    "gb18030": "Simplified Chinese, GBK",
    "big5": "Traditional Chinese",
    "cp932": "Japanese, Shift-JIS",
    "euc-jp": "Japanese",
    "cp949": "Korean",
}
_NON_ASCII_WORD = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f][^\x00-@\[-`{-\x7f]{0,12}")
_SAMPLE_BYTES = 200_000


def choose_encoding(parent: QWidget, path: Path) -> str | None:
    """Ask for the encoding of `path`, listing each in which it is valid with its first words."""
    data = read_bytes(path)
    if len(data) > _SAMPLE_BYTES:
        data = data[: data.rfind(b"\n", 0, _SAMPLE_BYTES) + 1]  # never inside a character
    encoding_by_label = {}
    for encoding, description in _ENCODING_DESCRIPTIONS.items():
        try:
            sample = list(dict.fromkeys(_NON_ASCII_WORD.findall(data.decode(encoding))))[:3]
        except UnicodeError:
            continue
        encoding_by_label[f"{description} ({encoding}):   {'  '.join(sample)}"] = encoding
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Reopen with Encoding")
    dialog.setLabelText("Choose the encoding in which the words from the file are legible.")
    dialog.setOption(QInputDialog.InputDialogOption.UseListViewForComboBoxItems)
    dialog.setComboBoxItems(list(encoding_by_label))
    dialog.resize(560, 460)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return encoding_by_label[dialog.textValue()] if is_accepted else None
