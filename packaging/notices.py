"""Generation of the third-party license notices for the built app."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from importlib import metadata
from pathlib import Path

from contents import TocEntry, find_required_distributions, is_system_library

_LICENSE_DIRECTORY = Path(__file__).parent / "licences"
_FONT_LICENSE_PATH = Path(__file__).parent.parent / "resources" / "fonts" / "LICENSE.txt"
_INTRODUCTION = """bngui is built with the software and fonts below.

Qt and Qt for Python are used under the GNU Lesser General Public License, version 3. They are
separate, unchanged libraries in the app's folder, which you may replace. Their source is at
https://code.qt.io, and the notices of their own parts at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""
_COMPONENTS_HEADING = """Components, some of which only the apps for other systems contain

The licence texts follow this list. Where a text has a placeholder for the year and the copyright
holder, the component's copyright lines apply."""


@dataclass(frozen=True)
class Component:
    """An entry of `licences/components.toml`."""

    name: str
    licences: Sequence[str]
    copyright: Sequence[str] = ()
    files: Sequence[str] = ()
    distribution: str | None = None


def load_components() -> list[Component]:
    """Return the entries of `licences/components.toml`."""
    table = tomllib.loads(_read_text(_LICENSE_DIRECTORY / "components.toml"))
    return [Component(**fields) for fields in table["component"]]


def format_notices(binaries: Iterable[TocEntry]) -> str:
    """Return the text of THIRD-PARTY-NOTICES.txt for an app that includes `binaries`."""
    packages = find_required_distributions() | {"pyinstaller": metadata.distribution("pyinstaller")}
    components = load_components()
    license_names = sorted({name for component in components for name in component.licences})
    parts = [
        _INTRODUCTION,
        *(
            _format_package_notice(package)
            for name, package in sorted(packages.items())
            if name != "bngui"
        ),
        *(
            f"Python {sys.version.split()[0]}\n\n{_read_text(path)}"
            for path in _find_python_licenses()
        ),
        *_iter_system_notices(binaries),
        "\n\n".join([_COMPONENTS_HEADING, *map(_format_component, components)]),
        *(f"Licence: {name}\n\n{_read_license(name)}" for name in license_names),
    ]
    return f"\n\n{'=' * 78}\n\n".join(part.strip() for part in parts) + "\n"


def find_unlicensed(entries: Iterable[TocEntry]) -> list[str]:
    """Return the Linux libraries, fonts and packages in `entries` that have no license text."""
    components = load_components()
    patterns = [pattern for component in components for pattern in component.files]
    listed_distributions = {component.distribution for component in components}
    distributions_by_module = metadata.packages_distributions()
    distributions = find_required_distributions() | {
        "pyinstaller": metadata.distribution("pyinstaller")
    }
    # A wheel's license files cover its modules and libraries, but often omit its fonts.
    licensed_distributions = {
        name for name, package in distributions.items() if _find_license_files(package)
    }
    unlicensed = set() if _find_python_licenses() else {"Python"}
    for entry in entries:
        destination, source, kind = entry
        if any(fnmatchcase(destination, pattern) for pattern in patterns):
            continue
        is_library = kind in ("BINARY", "EXTENSION")
        if destination.endswith((".ttf", ".otf")):
            unlicensed.add(destination)
        elif match := re.search(r"/(?:site|dist)-packages/(\w+)", source):
            names = set(distributions_by_module.get(match[1], [match[1]]))
            if is_library and names.isdisjoint(licensed_distributions):
                unlicensed.add(destination)
            elif kind == "PYMODULE" and not names & (licensed_distributions | listed_distributions):
                unlicensed |= names
        elif kind == "BINARY" and not (
            destination.startswith("libpython") or _find_debian_copyright(entry)
        ):
            unlicensed.add(destination)
    return sorted(unlicensed)


def _read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _read_license(name: str) -> str:
    return _read_text(
        _FONT_LICENSE_PATH if name == "OFL-1.1" else _LICENSE_DIRECTORY / f"{name}.txt"
    )


def _format_component(component: Component) -> str:
    lines = [component.name, *component.copyright, f"Licence: {', '.join(component.licences)}"]
    return "\n  ".join(lines)


def _find_python_licenses() -> list[Path]:
    paths = (Path(root, "LICENSE.txt") for root in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return [path for path in paths if path.exists()]


def _find_license_files(package: metadata.Distribution) -> list[Path]:
    return [
        Path(file.locate())
        for file in package.files or ()
        if ".dist-info" in file.parts[0]
        and re.search("LICEN[CS]E|COPYING|NOTICE", file.name, re.IGNORECASE)
    ]


def _format_package_notice(package: metadata.Distribution) -> str:
    package_metadata = package.metadata
    license_text = next(
        iter(
            package_metadata.get_all("License-Expression")
            or package_metadata.get_all("License")
            or [""]
        )
    )
    authors = ", ".join(
        package_metadata.get_all("Author") or package_metadata.get_all("Author-email") or []
    )
    parts = [f"{package.name} {package.version}\n{authors}\n{license_text}"]
    parts += map(_read_text, _find_license_files(package))
    for file in (file for file in package.files or () if ".dist-info" in file.parts[0]):
        if re.search(r"\.(cdx|cyclonedx)\.json$", file.name) and "tools" not in file.name:
            parts.append(
                "It may hold these parts:\n" + "\n".join(_iter_sbom_lines(Path(file.locate())))
            )
    return "\n\n".join(parts)


def _iter_sbom_lines(sbom_path: Path) -> Iterator[str]:
    """Yield a line for each component in the CycloneDX file `sbom_path`."""
    for component in json.loads(_read_text(sbom_path)).get("components", ()):
        license_ids = (
            entry.get("expression") or entry["license"].get("id", "")
            for entry in component.get("licenses", ())
        )
        owner = " ".join((component.get("copyright") or component.get("author", "")).split())
        yield f"  {component['name']}: {', '.join(license_ids)}  {owner}".rstrip()


def _iter_system_notices(binaries: Iterable[TocEntry]) -> Iterator[str]:
    """Yield each distinct copyright file of the system libraries, with the libraries it covers."""
    libraries_by_text: dict[str, list[str]] = {}
    for entry in sorted(binaries):
        if path := _find_debian_copyright(entry):
            libraries_by_text.setdefault(_read_text(path), []).append(entry[0])
    for text, libraries in libraries_by_text.items():
        yield f"{', '.join(libraries)}\n\n{text}"


def _find_debian_copyright(entry: TocEntry) -> Path | None:
    """Return the copyright file of the Debian or Ubuntu package that owns a system library."""
    return _query_dpkg(entry[0]) if is_system_library(entry) and shutil.which("dpkg") else None


@cache
def _query_dpkg(library_name: str) -> Path | None:
    command = ["dpkg", "-S", f"*/{library_name}"]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    paths = (Path("/usr/share/doc", line.split(":")[0], "copyright") for line in lines)
    return next((path for path in paths if path.exists()), None)
