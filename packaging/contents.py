"""Selection of the modules, libraries and data files that the built app includes."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.depend.bindepend import get_imports

TocEntry = tuple[str, str, str]  # PyInstaller's (destination, source path, type code)

_UNUSED_MODULES = (
    "PySide6.QtNetwork PySide6.QtOpenGL PySide6.QtQml PySide6.QtQuick PySide6.QtTest "
    "_hashlib _ssl _uuid curses dbm lib2to3 numpy.f2py numpy.testing pydoc_data readline "
    "sqlite3 ssl tkinter unittest"
).split()
_INCLUDED_PLUGIN_PATTERN = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|platforminputcontexts/lib(compose|ibus)"
    r"|platformthemes/libqxdg|(imageformats|iconengines)/(lib)?qsvg|styles/|printsupport/"
    r"|wayland-(shell-integration/libxdg|decoration-client/libbradient)"
)
# Other system libraries are not bundled: a Linux desktop has them, in versions that match its
# services.
_BUNDLED_LIBRARY_PATTERN = re.compile(
    r"lib(X11-xcb|xcb-|xkbcommon|python|bz2|expat|ffi|lzma|mpdec)"
)


def find_required_distributions(name: str = "bngui") -> dict[str, metadata.Distribution]:
    """Return the distribution `name` and its transitive requirements, by name."""
    distribution = metadata.distribution(name)
    distributions = {distribution.name: distribution}
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            distributions |= find_required_distributions(requirement.name)
    return distributions


def list_excluded_modules() -> list[str]:
    """Return the unused modules, which PyInstaller would include through optional imports."""
    required_names, distributions_by_module = (
        find_required_distributions().keys(),
        metadata.packages_distributions(),
    )
    return [
        *_UNUSED_MODULES,
        *(
            name
            for name in distributions_by_module
            if required_names.isdisjoint(distributions_by_module[name])
        ),
    ]


def prune_entries(
    binaries: Iterable[TocEntry], datas: Iterable[TocEntry]
) -> tuple[list[TocEntry], list[TocEntry]]:
    """Remove Qt's unused plugins and translations, and the libraries that only they link to."""
    kept_binaries = [
        _prefer_interpreter_library(entry)
        for entry in binaries
        if _is_included(entry[0]) and not _is_unbundled_system_library(entry)
    ]
    source_by_library = {
        Path(destination).name: source
        for destination, source, _ in kept_binaries
        if ".so" in destination
    }
    root_names = [
        Path(destination).name
        for destination, _, kind in kept_binaries
        if kind == "EXTENSION" or "/plugins/" in destination
    ]
    required_names = {
        name for name in source_by_library if name in root_names or name.startswith("libpython")
    }
    for name in (queue := list(required_names)):
        linked_names = {
            Path(dependency).name for dependency, _ in get_imports(source_by_library[name])
        }
        new_names = (linked_names & source_by_library.keys()) - required_names
        queue += new_names
        required_names |= new_names
    unused_names = source_by_library.keys() - required_names
    kept_binaries = [entry for entry in kept_binaries if Path(entry[0]).name not in unused_names]
    return kept_binaries, [
        entry
        for entry in datas
        if _is_included(entry[0]) and Path(entry[0]).name not in unused_names
    ]


def _prefer_interpreter_library(entry: TocEntry) -> TocEntry:
    """Replace a system library with the copy that the interpreter ships, if there is one.

    PyInstaller takes the first library of each name that it finds, such as the libexpat of the
    system's fontconfig. That one can lack symbols that the interpreter's pyexpat calls.
    """
    destination, _, kind = entry
    path = Path(sys.base_prefix, "lib", destination)
    return (destination, str(path), kind) if is_system_library(entry) and path.exists() else entry


def _is_included(destination: str) -> bool:
    destination = Path(destination).as_posix()
    if "PySide6" in destination and "/plugins/" in destination:
        return bool(_INCLUDED_PLUGIN_PATTERN.search(destination))
    return not ("/translations/" in destination or "/sboms/" in destination)


def is_system_library(entry: TocEntry) -> bool:
    """Return whether `entry` is a shared library of the operating system."""
    return (
        entry[2] == "BINARY"
        and bool(re.match(r"/(usr/)?lib[^ ]*/lib[^/]*\.so", entry[1]))
        and "-packages/" not in entry[1]
    )


def _is_unbundled_system_library(entry: TocEntry) -> bool:
    return is_system_library(entry) and not _BUNDLED_LIBRARY_PATTERN.match(entry[0])
