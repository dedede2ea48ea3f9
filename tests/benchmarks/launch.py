"""Times the built app from launch to its first paint, against an empty PySide6 bundle.

Build the app first. The benchmark polls a column of pixels, so it needs an X display with no other
windows.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtGui import QGuiApplication

APP_PATH = Path(__file__).parents[2] / "dist" / "bngui" / "bngui"
EMPTY_APP_SOURCE = """from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication([])
window = QMainWindow()
window.resize(1280, 820)
window.show()
application.exec()
"""


def grab_pixel_column(screen):
    """Return an image of one column of `screen`, 100 pixels to the right of its center."""
    geometry = screen.geometry()
    return screen.grabWindow(0, geometry.center().x() + 100, 0, 1, geometry.height()).toImage()


def measure_launch(screen, executable_path, settings_directory):
    """Return the times in seconds of the first and last change of `screen`, within one second."""
    overrides = {
        "XDG_DATA_HOME": str(settings_directory),
        "XDG_CONFIG_HOME": str(settings_directory),
    }
    time.sleep(0.3)
    previous_image, change_times = grab_pixel_column(screen), []
    start_time = time.perf_counter()
    with subprocess.Popen(executable_path, env=os.environ | overrides) as process:
        while time.perf_counter() < start_time + 1:
            image = grab_pixel_column(screen)
            if image != previous_image:
                change_times.append(time.perf_counter() - start_time)
            previous_image = image
            time.sleep(0.002)
        assert process.poll() is None
        process.kill()
    return change_times[0], change_times[-1]


def build_empty_app(output_directory):
    """Bundle `EMPTY_APP_SOURCE` with PyInstaller, and return the path of the executable."""
    (output_directory / "empty.py").write_text(EMPTY_APP_SOURCE)
    command = [sys.executable, "-m", "PyInstaller", "--windowed", "empty.py"]
    subprocess.run(command, cwd=output_directory, check=True, capture_output=True)
    return output_directory / "dist" / "empty" / "empty"


def main(output_directory):
    empty_app_path = build_empty_app(output_directory)
    screen = QGuiApplication([]).primaryScreen()
    runs = []
    for _ in range(15):
        _, empty_app_seconds = measure_launch(screen, empty_app_path, output_directory)
        runs.append((empty_app_seconds, *measure_launch(screen, APP_PATH, output_directory)))
    baseline_seconds, first_paint_seconds, last_paint_seconds = map(
        statistics.median, zip(*runs, strict=True)
    )
    print(f"An empty bundle is painted after {baseline_seconds * 1e3:.0f} ms")
    for label, seconds in (
        ("The window appears", first_paint_seconds),
        ("All of it is there", last_paint_seconds),
    ):
        print(f"{label} after {seconds * 1e3:.0f} ms, {seconds / baseline_seconds:.2f} times that")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
