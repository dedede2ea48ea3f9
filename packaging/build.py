"""Build the app for this platform in `dist`, and archive it."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_python_library_path
from PyInstaller.exceptions import PythonLibraryNotFoundError

import bngui

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"


def check_python_library() -> None:
    """Raise `bngui.Error` unless this interpreter has the shared library that the app embeds."""
    try:
        get_python_library_path()
    except PythonLibraryNotFoundError:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        default_version = (ROOT / ".python-version").read_text().strip()
        raise bngui.Error(
            f"Cannot build the app: Python {version} in {sys.base_prefix} has no shared library "
            f"(libpython{version}). Install it, or build with a Python that has one, as in\n"
            f"  python{default_version} packaging/launch.py --build"
        ) from None


def main() -> None:
    check_python_library()
    if sys.platform == "linux":  # A library that is missing here cannot be bundled.
        from bngui.desktop.library_check import check_libraries

        check_libraries(on_x11=True)
    options = ["--noconfirm", "--clean", "--log-level=WARN", "packaging/bngui.spec"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options], cwd=ROOT, check=True)
    # Strip only Python's libraries: `strip` corrupts the patched libraries from wheels.
    if sys.platform == "linux":
        internal_directory = DIST / "bngui" / "_internal"
        library_paths = [
            *internal_directory.glob("libpython*"),
            *internal_directory.glob("python3*/lib-dynload/*.so"),
        ]
        subprocess.run(["strip", "--strip-debug", *library_paths], check=True)
    shutil.copy(ROOT / "build" / "bngui" / "THIRD-PARTY-NOTICES.txt", DIST / "bngui")
    archive_name = f"bngui-{bngui.__version__}-{platform.system()}-{platform.machine()}".lower()
    # A zip archive would not preserve symbolic links.
    archive_format = "zip" if platform.system() == "Windows" else "xztar"
    app_name = "bngui.app" if platform.system() == "Darwin" else "bngui"
    archive_path = Path(
        shutil.make_archive(str(DIST / archive_name), archive_format, DIST, app_name)
    )
    size_mb = archive_path.stat().st_size / 1e6
    print(f"Built {DIST / app_name}, and packed it as {archive_path.name}: {size_mb:.1f} MB")


if __name__ == "__main__":
    try:
        main()
    except bngui.Error as error:
        sys.exit(str(error))
