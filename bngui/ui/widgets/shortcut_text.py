"""Modifier keys in hints, under the names that the platform gives them."""

import re
from functools import cache

from PySide6.QtGui import QKeySequence


def localize_modifiers(text: str) -> str:
    """Return `text` with `Ctrl+`, `Alt+` and `Shift+` in native form, such as ⌘ on macOS."""
    return re.sub(r"\b(Ctrl|Alt|Shift)(\+|(?=:))", _replace_modifier, text)


def _replace_modifier(match: re.Match[str]) -> str:
    prefix = _get_native_prefix(match[1])
    return prefix if match[2] else prefix.removesuffix("+")


@cache
def _get_native_prefix(modifier: str) -> str:
    shortcut = QKeySequence(f"{modifier}+A")
    return shortcut.toString(QKeySequence.SequenceFormat.NativeText).removesuffix("A")
