"""Checks for Qt's system libraries and a display, without which Qt aborts the process."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable

from bngui.errors import Error

# Each library's package name on Debian, Fedora and Arch, in the order of `_INSTALL_COMMANDS`.
_BASE_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libzstd.so.1": ("libzstd1", "libzstd", "zstd"),
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": (
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}
_INSTALL_COMMANDS = ("apt-get install", "dnf install", "pacman -S")


def check_qt_requirements() -> None:
    """On Linux, raise `Error` if a library or the display that Qt requires is missing."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    uses_x11 = platform.startswith("xcb")
    check_libraries(uses_x11)
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise Error("The editor needs a display. For what works without one, see “bngui --help”.")


def check_libraries(on_x11: bool) -> None:
    """Raise `Error`, with an install command, if a required system library does not load."""
    packages_by_library = _BASE_LIBRARIES | _X11_LIBRARIES if on_x11 else _BASE_LIBRARIES
    if missing_libraries := [
        library for library in packages_by_library if not _can_load_library(library)
    ]:
        command = _format_install_command(
            packages_by_library[library] for library in missing_libraries
        )
        raise Error(
            f"Qt needs system libraries that are missing: {', '.join(missing_libraries)}.\n"
            f"Install them with: {command}"
        )


def _can_load_library(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _format_install_command(packages: Iterable[tuple[str, ...]]) -> str:
    available_indices = (
        index for index, command in enumerate(_INSTALL_COMMANDS) if shutil.which(command.split()[0])
    )
    distribution_index = next(available_indices, 0)
    package_names = sorted({names[distribution_index] for names in packages})
    return f"sudo {_INSTALL_COMMANDS[distribution_index]} {' '.join(package_names)}"
