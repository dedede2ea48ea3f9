"""Registering bngui with the desktop: failures, and Windows through a fake registry."""

import errno
import os
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from bngui.desktop import registration
from bngui.errors import FileError

COMMAND_KEY = (r"Software\Classes\bngui.network\shell\open\command", "")


class FakeWinreg:
    HKEY_CURRENT_USER, KEY_SET_VALUE, REG_SZ = "HKCU", 2, 1

    def __init__(self):
        self.values = {}
        self.is_read_only = False

    def CreateKeyEx(self, root, key_path, reserved, access):
        assert (root, access) == (self.HKEY_CURRENT_USER, self.KEY_SET_VALUE)
        if self.is_read_only:
            raise PermissionError(errno.EACCES, "Access is denied")
        return nullcontext(key_path)

    OpenKey = CreateKeyEx

    def SetValueEx(self, key_path, name, reserved, value_type, value):
        self.values[key_path, name] = value

    def DeleteValue(self, key_path, name):
        if self.values.pop((key_path, name), None) is None:
            raise FileNotFoundError(errno.ENOENT, "The system cannot find the file specified")


@pytest.fixture
def registry(tmp_path, monkeypatch):
    (scripts := tmp_path / "My Scripts").mkdir()
    (scripts / "python.exe").touch()
    (scripts / "pythonw.exe").touch()
    windows_sys = SimpleNamespace(platform="win32", executable=str(scripts / "python.exe"))
    monkeypatch.setattr(registration, "sys", windows_sys)
    monkeypatch.setitem(sys.modules, "winreg", winreg := FakeWinreg())
    monkeypatch.setenv("APPDATA", str(tmp_path))
    return winreg


def test_windows_registration_uses_pythonw(registry, tmp_path):
    registration.register_application()
    pythonw = tmp_path / "My Scripts" / "pythonw.exe"
    assert registry.values[COMMAND_KEY] == f'"{pythonw}" -m bngui "%1"'
    assert registry.values[r"Software\Classes\.bngui", ""] == "bngui.network"


def test_windows_removal_is_idempotent_and_keeps_other_programs(registry):
    other_program = {(r"Software\Classes\.xdsl\OpenWithProgids", "GeNIe.xdsl"): ""}
    registry.values |= other_program
    registration.register_application()
    registration.register_application(remove=True)
    registration.register_application(remove=True)
    assert registry.values == other_program


@pytest.mark.parametrize("remove", [False, True])
def test_windows_registry_error_names_key(registry, remove):
    registry.is_read_only = True
    with pytest.raises(FileError, match=r"Classes\\bngui\.network: Access is denied"):
        registration.register_application(remove)


def test_windows_registration_fails_without_pythonw(registry, tmp_path):
    (tmp_path / "My Scripts" / "pythonw.exe").unlink()
    with pytest.raises(FileError, match=r"pythonw\.exe does not exist"):
        registration.register_application()
    assert not registry.values


@pytest.mark.skipif(os.name != "posix", reason="the shortcut is checked as a symbolic link")
def test_windows_app_creates_shortcut_or_reports_failure(registry, tmp_path):
    (executable := tmp_path / "My Scripts" / "bngui.exe").touch()
    registration.sys.frozen, registration.sys.executable = True, str(executable)
    with pytest.raises(FileError, match=r"Cannot write .*bngui\.lnk"):
        registration.register_application()
    (start_menu := tmp_path / "Microsoft/Windows/Start Menu/Programs").mkdir(parents=True)
    registration.register_application()
    assert (start_menu / "bngui.lnk").samefile(executable)
    assert registry.values[COMMAND_KEY] == f'"{executable}" "%1"'


@pytest.mark.skipif(sys.platform != "linux", reason="XDG directories")
def test_xdg_registration_reports_failed_database_update(tmp_path, monkeypatch):
    program = tmp_path / "update-mime-database"
    program.write_text("#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with pytest.raises(FileError, match=r"update-mime-database could not update .*No space left"):
        registration.register_application()
