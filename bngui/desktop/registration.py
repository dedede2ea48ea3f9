"""Registration of bngui's application menu entry and file associations."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from bngui.errors import FileError
from bngui.resource_paths import RESOURCE_DIRECTORY

# The description of each suffix that is used only for network files.
FILE_TYPES = {
    "bngui": "Bayesian network",
    "bif": "BIF network",
    "xmlbif": "XMLBIF network",
    "xdsl": "GeNIe network",
    "dne": "Netica network",
    "dagitty": "dagitty graph",
}
_PROGRAM_ID = "bngui.network"


def register_application(remove: bool = False) -> str:
    """Register bngui for this user, or unregister it if `remove`; return a status message."""
    if sys.platform == "darwin":
        return "On macOS, move bngui.app into Applications, or out of it. Finder does the rest."
    try:
        if sys.platform == "win32":
            _register_on_windows(remove)
        else:
            _register_with_xdg(remove)
    except OSError as error:
        raise FileError(f"Cannot write {error.filename}: {error.strerror}.") from None
    if remove:
        return "bngui is no longer in the menu, and no longer opens network files."
    if sys.platform == "win32" and not _is_frozen():
        return "bngui opens network files. Only the built app can be added to the Start menu."
    return "bngui is in the menu, and opens network files. If you move it, add it again."


def _is_frozen() -> bool:
    return getattr(sys, "frozen", False)


def _get_command(executable: str) -> list[str]:
    return [executable] if _is_frozen() else [executable, "-m", "bngui"]


def _register_on_windows(remove: bool) -> None:
    """Write or delete the file types and, for the built app, the Start menu shortcut."""
    from PySide6.QtCore import QFile

    executable = Path(sys.executable)
    if not _is_frozen():  # python.exe would open a console window with each file
        executable = executable.with_name("pythonw.exe")
    if not (remove or executable.exists()):
        raise FileError(f"Cannot register bngui: {executable} does not exist.")
    command = subprocess.list2cmdline(_get_command(str(executable))) + ' "%1"'
    registry_values = [
        (_PROGRAM_ID, "", FILE_TYPES["bngui"]),
        (rf"{_PROGRAM_ID}\shell\open\command", "", command),
        *((rf".{suffix}\OpenWithProgids", _PROGRAM_ID, "") for suffix in FILE_TYPES),
        (".bngui", "", _PROGRAM_ID),
    ]
    for subkey, name, value in registry_values:
        _set_registry_value(rf"Software\Classes\{subkey}", name, None if remove else value)
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/bngui.lnk")
    shortcut.unlink(missing_ok=True)
    if not remove and _is_frozen() and not (file := QFile(str(executable))).link(str(shortcut)):
        raise FileError(f"Cannot write {shortcut}: {file.errorString()}.")


def _set_registry_value(key_path: str, name: str, value: str | None) -> None:
    """Set `name` under `key_path` in HKEY_CURRENT_USER, or delete it if `value` is None."""
    if sys.platform == "win32":
        import winreg

        root, access = winreg.HKEY_CURRENT_USER, winreg.KEY_SET_VALUE
        try:
            if value is None:
                with suppress(FileNotFoundError), winreg.OpenKey(root, key_path, 0, access) as key:
                    winreg.DeleteValue(key, name)
            else:
                with winreg.CreateKeyEx(root, key_path, 0, access) as key:
                    winreg.SetValueEx(key, name, 0, winreg.REG_SZ, value)
        except OSError as error:
            key_name = rf"HKEY_CURRENT_USER\{key_path}"
            raise FileError(f"Cannot write {key_name}: {error.strerror}.") from None


def _register_with_xdg(remove: bool) -> None:
    data_directory = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    text_by_path = {
        "applications/bngui.desktop": _format_desktop_entry(),
        "mime/packages/bngui.xml": _format_mime_types(),
        "icons/hicolor/scalable/apps/bngui.svg": (
            RESOURCE_DIRECTORY / "icons/bngui.svg"
        ).read_text(),
    }
    for relative_path, text in text_by_path.items():
        (data_directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
        (data_directory / relative_path).unlink(missing_ok=True)
        if not remove:
            (data_directory / relative_path).write_text(
                text, encoding="utf-8", errors="surrogateescape"
            )
    _update_database("update-mime-database", str(data_directory / "mime"))
    _update_database("update-desktop-database", str(data_directory / "applications"))


def _format_desktop_entry() -> str:
    # Quote each argument for the Exec key, then escape the result as a desktop entry string.
    escaped_arguments = (
        re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%")
        for argument in _get_command(sys.executable)
    )
    command = (
        " ".join(f'"{argument}"' for argument in escaped_arguments)
        .replace("\\", "\\\\")
        .replace("\n", "\\n")
    )
    fields = {
        "Type": "Application",
        "Name": "bngui",
        "GenericName": "Bayesian network editor",
        "Comment": "Draw a network, ask what is independent, and see why",
        "Exec": f"{command} %F",
        "Icon": "bngui",
        "Categories": "Education;Math;",
        "MimeType": "".join(f"application/x-{suffix};" for suffix in FILE_TYPES),
        "StartupWMClass": "bngui",
    }
    return "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in fields.items())


def _format_mime_types() -> str:
    elements = "".join(
        f'  <mime-type type="application/x-{suffix}"><comment>{description}</comment>'
        f'<icon name="bngui"/><glob pattern="*.{suffix}"/></mime-type>\n'
        for suffix, description in FILE_TYPES.items()
    )
    namespace = "http://www.freedesktop.org/standards/shared-mime-info"
    return f'<?xml version="1.0"?>\n<mime-info xmlns="{namespace}">\n{elements}</mime-info>\n'


def _update_database(program: str, directory: str) -> None:
    """Run `program` if it is installed, without the library path of the built app."""
    if not shutil.which(program):
        return
    environment = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    result = subprocess.run(
        [program, directory],
        env=environment,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode:
        reason = result.stderr.strip() or f"exit status {result.returncode}"
        raise FileError(f"{program} could not update {directory}: {reason}")
