"""The check for Qt's system libraries."""

import sys

import pytest

import bngui
from bngui.desktop import library_check


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_missing_library_error_includes_install_command(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(library_check, "_can_load_library", lambda library: "cursor" not in library)
    monkeypatch.setattr(library_check.shutil, "which", lambda name: name == "dnf")
    with pytest.raises(
        bngui.Error, match=r"(?s)libxcb-cursor.so.0.*sudo dnf install xcb-util-cursor$"
    ):
        library_check.check_qt_requirements()
