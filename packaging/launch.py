"""Run bngui from a checkout, with nothing installed but Python.

    python packaging/launch.py [ARGUMENT ...]           the editor, or a bngui command
    python packaging/launch.py --test [ARGUMENT ...]    the tests, with no display
    python packaging/launch.py --build                  the app, in `dist`

The first run makes a virtual environment and installs the versions in `constraints.txt` into it. It
is `.venv` for the Python in `.python-version`, and for another, such as 3.15, `.venv-3.15`.
"""

import compileall
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
IS_DEFAULT_PYTHON = (ROOT / ".python-version").read_text().strip() == PYTHON_VERSION
ENVIRONMENT = ROOT / (".venv" if IS_DEFAULT_PYTHON else f".venv-{PYTHON_VERSION}")
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_dependencies(extra: str) -> None:
    """Install the checkout with `extra`, unless its path and its requirements are unchanged."""
    digest_path = ENVIRONMENT / f"installed{extra}"
    requirements = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    digest = hashlib.sha256(bytes(ROOT) + requirements).hexdigest()
    if PYTHON.exists() and digest_path.exists() and digest_path.read_text() == digest:
        return
    print(f"Setting up bngui in {ENVIRONMENT.name}. This takes a minute.", file=sys.stderr)
    # An environment that another Python version created has to be emptied first.
    is_current = any(ENVIRONMENT.glob(f"*/pip{PYTHON_VERSION}*"))
    venv = [sys.executable, "-m", "venv", *([] if is_current else ["--clear"]), str(ENVIRONMENT)]
    if subprocess.call(venv, stdout=sys.stderr):
        sys.exit(
            f"Could not create {ENVIRONMENT.name}. On Debian or Ubuntu: "
            "sudo apt-get install python3-venv"
        )
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--constraint", str(CONSTRAINTS)]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not install bngui's libraries; pip's reason is above.")
    compileall.compile_dir(ROOT / "bngui", quiet=1)
    digest_path.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 14):
        sys.exit(f"bngui needs Python 3.14 or later; this is {PYTHON_VERSION}.")
    if arguments[:1] == ["--test"]:
        install_dependencies("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if arguments == ["--build"]:
        install_dependencies("[build]")
        return subprocess.call([str(PYTHON), str(ROOT / "packaging" / "build.py")])
    install_dependencies("")
    return subprocess.call([str(PYTHON), "-m", "bngui", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
