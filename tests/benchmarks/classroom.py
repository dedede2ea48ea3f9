"""Times lesson steps against query clicks, and exports from the window and the command line.

The selected networks must include munin. It needs a display of 1280x850 or more.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QFileDialog

from bngui.teaching.question_generator import QuestionGenerator
from bngui.teaching.worksheet import Worksheet
from bngui.ui.files import dialogs
from bngui.ui.shell.application import Application
from bngui.ui.shell.window_controller import WindowController
from bngui.ui.teaching.lesson_player import load_course_steps
from tests.benchmarks.actions import measure_action
from tests.benchmarks.measuring import (
    find_network_paths,
    measure_seconds,
    print_table_header,
    print_table_row,
)
from tests.benchmarks.window import measure_until_painted
from tests.support.driver import Driver

READING_SECONDS = 0.3


class ExportCase(NamedTuple):
    label: str
    suffix: str
    trigger_export: Callable[[], None]
    arguments: list  # The equivalent subcommand, without its output path.


def simulate_reading(driver):
    """Process events for `READING_SECONDS`, as the window does while a user reads a step."""
    deadline = time.monotonic() + READING_SECONDS
    while time.monotonic() < deadline:
        driver.wait_until_idle()
        time.sleep(0.002)


def print_lesson_row(label, step_durations, click_durations):
    """Print the median and maximum step time, the median click time, and the medians' ratio."""
    step_seconds = statistics.median(step_durations)
    click_seconds = statistics.median(click_durations)
    print_table_row(
        label,
        f"{step_seconds * 1e3:.1f}",
        f"{max(step_durations) * 1e3:.0f}",
        f"{click_seconds * 1e3:.1f}",
        f"{step_seconds / click_seconds:.2f}",
    )


def report_course(driver):
    """Print the table row for the built-in course in presentation mode."""
    step_durations, click_durations = [], []
    driver.window.start_course()
    driver.press_keys("F5")
    for step_index in range(1, len(load_course_steps())):
        driver.session.presentation.set_reveal_count(None)
        if "c" in driver.document_state.names:
            for _ in range(2):
                click_durations.append(measure_until_painted(lambda: driver.assign_role("c", "O")))
        simulate_reading(driver)
        step_durations.append(measure_until_painted(lambda: driver.press_keys("PgDown")))
        assert driver.document_state.lesson_step_index == step_index
    driver.press_keys("Esc", "Esc")
    print_lesson_row("The course, full screen", step_durations, click_durations)


def report_generated_lesson(driver, network_name):
    """Print the table row for a lesson of 24 random queries on the open network.

    The timed click selects another Y node, so it changes the highlighted path as a step does.
    """
    rng, step_durations, click_durations = random.Random(1), [], []
    for _ in range(24):
        driver.enter_command("{} _|_ {} | {}".format(*rng.sample(driver.document_state.names, 3)))
        driver.press_keys("Ctrl+0")
        driver.window.player.add_step()
    driver.window.player.play_step(0)
    for _ in range(23):
        (y_id,) = driver.document_state.query.y
        driver.assign_role(driver.document_state.network.nodes[y_id].name, "Y")
        simulate_reading(driver)
        click_durations.append(
            measure_until_painted(
                lambda: driver.assign_role(rng.choice(driver.document_state.names), "Y")
            )
        )
        simulate_reading(driver)
        step_durations.append(measure_until_painted(lambda: driver.press_keys("PgDown")))
    driver.press_keys("Esc")
    print_lesson_row(f"24 questions about {network_name}", step_durations, click_durations)


def build_export_cases(driver, network_path):
    """Return the figure and worksheet cases for the open network, which is at `network_path`."""
    exporter = driver.window.exporter
    cases = [
        ExportCase(
            f"{network_path.name} as {suffix}",
            suffix,
            exporter.save_figure,
            ["export", network_path],
        )
        for suffix in (".pdf", ".svg", ".png", ".tex")
    ]
    for suffix, source_state in ((".pdf", None), (".tex", None), (".pdf", driver.document_state)):
        label = f"80 variants as {suffix}"
        arguments = ["worksheet", "--seed", "1", "--variants", "80"]
        if source_state is not None:
            label += f", on {network_path.name}"
            arguments += ["--on", network_path]
        worksheet = Worksheet(1, 80, source_state=source_state)
        cases.append(
            ExportCase(label, suffix, partial(exporter.save_worksheet, worksheet), arguments)
        )
    return cases


def report_exports(driver, network_path, output_directory):
    """Print the window's times, the command line's time and the file size for each export."""
    print_table_header("Work", "Window (s)", "Longest hold (ms)", "Command line (s)", "MB")
    for case in build_export_cases(driver, network_path):
        output_path = output_directory / f"out{case.suffix}"
        QFileDialog.getSaveFileName = lambda *_: (str(output_path), "")
        timing = measure_action(driver, case.trigger_export)
        command = [sys.executable, "-m", "bngui", *case.arguments, output_path]
        command_seconds = measure_seconds(
            lambda: subprocess.run(command, check=True, capture_output=True), repeat_count=3
        )
        print_table_row(
            case.label,
            f"{timing.total_seconds:.2f}",
            f"{timing.max_blocking_seconds * 1e3:.0f}",
            f"{command_seconds:.2f}",
            f"{output_path.stat().st_size / 1e6:.1f}",
        )


def main(output_directory):
    os.environ |= {"XDG_DATA_HOME": str(output_directory), "XDG_CONFIG_HOME": str(output_directory)}
    Application()
    dialogs.confirm_replace_file = lambda *_: True
    driver, network_path = Driver(WindowController.open_window()), find_network_paths()["munin"]
    print_table_header("Lesson", "A step (ms)", "Worst (ms)", "A query click (ms)", "Ratio")
    report_course(driver)
    QApplication.processEvents()
    driver.activate_window()
    driver.open_file(network_path)
    report_generated_lesson(driver, "munin")
    report_exports(driver, network_path, output_directory)
    generator = QuestionGenerator("benchmark")
    durations = [measure_seconds(lambda: generator.generate_question(3)) for _ in range(1000)]
    print(
        f"A question at level 3: {statistics.median(durations) * 1e3:.1f} ms, "
        f"at worst {max(durations) * 1e3:.0f}"
    )
    driver.window.dispose_window(discard_unsaved=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
