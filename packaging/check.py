"""Smoke-test a distributed artifact with keyboard input under Xvfb.

    python packaging/check.py app       the archive in `dist`, unpacked in a temporary directory
    python packaging/check.py wheel     a wheel, installed outside the checkout
    python packaging/check.py git       the last commit, installed from a git URL

It needs Xvfb, openbox and xdotool.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
_SAMPLE_BIF = """network rain {}
variable Rain { type discrete [2] {yes, no}; }
variable Wet { type discrete [2] {yes, no}; }
probability (Rain) { table 0.2, 0.8; }
probability (Wet | Rain) { (yes) 0.9, 0.1; (no) 0.15, 0.85; }
"""
_BUNDLED_LIBRARY_PATTERN = (
    r"/lib(python|xkbcommon-x11|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb))"
)


def install_artifact(kind: str, directory: Path) -> Path:
    """Install the artifact `kind` in `directory`, and return the path of its executable."""
    if kind == "app":
        shutil.unpack_archive(
            max((ROOT / "dist").glob("*.tar.xz"), key=os.path.getmtime), directory
        )
        for pattern in ("QtPrintSupport*", "libcupsprintersupport.so"):
            assert_condition(any(directory.rglob(pattern)), f"the app has no {pattern}")
        return directory / "bngui" / "bngui"
    pip, source = [sys.executable, "-m", "pip", "--quiet"], f"git+{ROOT.as_uri()}"
    if kind == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", directory, ROOT], check=True)
        source = str(next(directory.glob("*.whl")))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", directory / "venv"], check=True)
    python = str(directory / "venv" / "bin" / "python")
    subprocess.run([*pip, "--python", python, "install", "--no-compile", source], check=True)
    return directory / "venv" / "bin" / "bngui"


@contextmanager
def run_in_background(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(description: str, predicate: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not predicate():
        assert_condition(
            time.monotonic() < deadline, f"timed out after 60 s waiting for {description}"
        )
        time.sleep(0.05)


def assert_condition(condition: object, failure_message: str) -> None:
    if not condition:
        sys.exit(f"The check failed: {failure_message}")


def run_xdotool(*arguments: str) -> str:
    return subprocess.run(
        ["xdotool", *arguments], capture_output=True, text=True, check=False
    ).stdout


def send_keys(title_pattern: str, *keys: str, text: str = "") -> None:
    """Wait until the active window matches `title_pattern`, press `keys`, then enter `text`."""
    wait_until(
        title_pattern,
        lambda: re.search(title_pattern, run_xdotool("getactivewindow", "getwindowname")),
    )
    time.sleep(0.3)
    for key in keys:
        run_xdotool("key", key, "sleep", "0.2")
    if text:
        run_xdotool("type", "--delay", "30", text)
        run_xdotool("key", "Return")


def export_figure(title_pattern: str, path: Path) -> str:
    """Export the figure to `path` through the dialogs, and return the file's text."""
    send_keys(title_pattern, "ctrl+e")
    send_keys("Export Figure", "Return")
    send_keys("Save the Figure", text=path.name)
    wait_until(path.name, path.exists)
    return path.read_text(encoding="utf-8")


def run_smoke_test(executable: Path, directory: Path, is_app: bool) -> None:
    """Exercise the editor and the subcommands of `executable`, with `directory` as HOME."""
    (directory / "pluie é.bif").write_text(_SAMPLE_BIF, encoding="utf-8")
    environment = {
        "HOME": str(directory),
        "PATH": str(directory),
        "LANG": "C.UTF-8",
    }  # PATH contains no Python.
    options: dict[str, Any] = {
        "cwd": directory,
        "env": {**environment, "DISPLAY": os.environ["DISPLAY"]},
    }
    with run_in_background(executable, "pluie é.bif", stderr=subprocess.PIPE, **options) as app:
        send_keys("pluie é.bif –", "Down", "ctrl+Right", "ctrl+Right", "ctrl+l", "ctrl+b")
        assert_condition(
            ">0.300<" in export_figure("é.bif", directory / "rain.svg"), "P(Wet) is not 0.300"
        )
        send_keys("é.bif", "ctrl+s")
        send_keys("Save As", text="rain.bngui")
        send_keys("rain.bngui –", "slash", text="gaussian mean")
        nodes = json.loads((directory / "rain.bngui").read_bytes())["nodes"]
        (parent_x, parent_y), (child_x, child_y) = (node["position"] for node in nodes)
        assert_condition(
            parent_x == child_x and parent_y < child_y, "Arrange did not put Wet under Rain"
        )
        assert_condition(
            "mean 1.108" in export_figure("Gaussian mean –", directory / "mean.svg"),
            "the exported Gaussian mean is not 1.108",
        )
        memory_mappings = Path(f"/proc/{app.pid}/maps").read_text(encoding="utf-8").splitlines()
        system_mappings = [
            line
            for line in memory_mappings
            if re.search(_BUNDLED_LIBRARY_PATTERN, line) and str(directory) not in line
        ]
        assert_condition(
            not (is_app and system_mappings),
            f"the app loaded the system library {system_mappings[:1]}",
        )
        send_keys("Gaussian mean –", "slash", text="take the course")
        send_keys("Gaussian mean –", "Right", "Escape", "ctrl+q")
        assert_condition(
            app.communicate(timeout=60)[1] == "" and app.returncode == 0,
            "the app wrote to stderr or exited with a nonzero status",
        )
    for command_line in (
        "export rain.bngui a.pdf",
        "export rain.bngui a.png",
        "worksheet w.pdf --seed 1",
        "register",
    ):
        subprocess.run(
            [executable, *command_line.split()],
            cwd=directory,
            env=environment,
            check=True,
            stdout=subprocess.DEVNULL,
        )
    desktop_entry = (directory / ".local/share/applications/bngui.desktop").read_text(
        encoding="utf-8"
    )
    assert_condition(
        f'Exec="{directory}' in desktop_entry,
        "the Exec key of the desktop entry is not the installed executable",
    )


def main(kinds: list[str]) -> None:
    with ExitStack() as stack:
        output_options: dict[str, Any] = {"stderr": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        xvfb_command = ("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x900x24")
        server = stack.enter_context(run_in_background(*xvfb_command, **output_options))
        assert server.stdout
        os.environ |= {"DISPLAY": f":{server.stdout.readline().strip()}", "LC_ALL": "C.UTF-8"}
        stack.enter_context(run_in_background("openbox", **output_options))
        wait_until("the window manager", lambda: run_xdotool("get_num_desktops"))
        for kind in kinds:
            with tempfile.TemporaryDirectory(prefix="Mes réseaux ") as directory:
                run_smoke_test(
                    install_artifact(kind, Path(directory)), Path(directory), is_app=kind == "app"
                )
            print(f"The {kind} check has passed.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["app"])
