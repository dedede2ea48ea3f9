"""Times every action and every subcommand, on small, large, dense and deep networks.

In the table, "holds" is the longest interval for which an action blocks the event loop, and "takes"
is the time until all its background tasks finish. The baseline is the bare repaint of `window`.
Arguments select networks and actions by name. It needs a display of 1280x850 or more.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

import bngui
from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.ui.files import dialogs, file_controller
from bngui.ui.files.examples import COUNTEREXAMPLES, EXAMPLES
from bngui.ui.shell.application import Application
from bngui.ui.shell.main_window import MainWindow
from bngui.ui.shell.side_tabs import Tab
from bngui.ui.shell.window_controller import WindowController
from tests.benchmarks.measuring import measure_seconds, print_table_header, print_table_row
from tests.benchmarks.window import measure_bare_repaint
from tests.support.driver import Driver
from tests.support.networks import (
    from_arcs,
    generate_random_dag,
    generate_sparse_dag,
    with_random_cpts,
)

# These close the window, block in a dialog, or repeat the first example.
SKIPPED_ACTIONS = {
    "Quit",
    "Close Window",
    "Print",
    "Other Colour",
    *(example.name for example in (*EXAMPLES[1:], *COUNTEREXAMPLES)),
}
ARC_ACTIONS = {"Flip Arrow", "Reverse, Keeping the Distribution", "Straighten Arrow"}
MULTI_NODE_ACTIONS = {
    "Arrow to Last Selected",
    "Align in a Row",
    "Align in a Column",
    "Space Evenly",
}
# These are measured a second time, with every node selected.
SELECT_ALL_ACTIONS = {
    *MULTI_NODE_ACTIONS,
    "In X",
    "Intervened",
    "Bars on This Node",
    "New Child",
    "Paste",
    "Cut",
    "Copy",
    "Delete",
    "Observed",
    "Latent",
    "Add a Plate",
    "Gaussian",
}
PLATE_ACTION_PREFIXES = ("Unroll", "Next Copy", "Previous Copy", "Plate's", "Take Out")
PREREQUISITES_BY_ACTION = {
    "Undo": ["Delete"],
    "Redo": ["Delete", "Undo"],
    "Paste": ["Copy"],
    "Forward": ["Add a Step", "Delete", "Add a Step", "Play the Lesson", "Back"],
    "Back": ["Add a Step", "Delete", "Add a Step", "Play the Lesson"],
    "Update the Step": ["Add a Step"],
    "Play the Lesson": ["Add a Step"],
    "Export the Lesson": ["Add a Step"],
    "Present Without the Lesson": ["Add a Step"],
}


class ActionTiming(NamedTuple):
    max_blocking_seconds: float
    total_seconds: float


def generate_networks():
    """Return the benchmark's networks by name."""
    rng = random.Random(4)
    chain_arcs = [(node_id, node_id + 1) for node_id in range(9999)]
    return {
        "8": with_random_cpts(generate_sparse_dag(rng, 8), 1, sizes=(2, 3)),
        "1,000": with_random_cpts(generate_sparse_dag(rng, 1000, window=8), 1, sizes=(2, 3)),
        "10,000": with_random_cpts(generate_sparse_dag(rng, 10_000, window=8), 1, sizes=(2, 3)),
        "dense": generate_random_dag(rng, 200, 0.5),  # About 10,000 arcs, and no CPTs.
        "chain": with_random_cpts(from_arcs(10_000, chain_arcs), 1, sizes=(2,)),
    }


def filter_by_arguments(names):
    """Return those of `names` that are command-line arguments, or all of them if none is."""
    return [name for name in names if name in sys.argv[1:]] or list(names)


def measure_action(driver, trigger_action):
    """Return the `ActionTiming` of `trigger_action`, including accepting any modal dialog."""
    window, run_step = driver.window, trigger_action

    def run_step_and_process_events():
        run_step()
        QApplication.processEvents()

    start_time, max_blocking_seconds = time.perf_counter(), 0.0
    while True:
        max_blocking_seconds = max(
            max_blocking_seconds, measure_seconds(run_step_and_process_events)
        )
        dialog = QApplication.activeModalWidget()
        workers = [*window.workers, getattr(dialog, "worker", window.autosave.worker)]
        is_idle = (
            window.session.query.is_idle
            and window.session.inference.is_idle
            and window.canvas.is_idle
            and all(worker.is_idle for worker in workers)
        )
        if not is_idle:
            run_step = partial(time.sleep, 0.001)
        elif dialog:
            run_step = dialog.accept
        else:
            return ActionTiming(max_blocking_seconds, time.perf_counter() - start_time)


def reset_window(driver, document_state, action_name="", select_all=False):
    """Close other windows, load `document_state`, and establish the action's preconditions."""
    window, selection = driver.window, driver.session.selection
    for widget in QApplication.topLevelWidgets():
        if (
            widget is not window.main_window
            and isinstance(widget, QDialog | MainWindow)
            and widget.isVisible()
        ):
            widget.close()
    if "practice_window" in vars(window):  # Reading the cached property would create the window.
        window.practice_window.close()
    if window.session.presentation.is_presenting:
        window.presenter.toggle_presenting()
    window.tabs.setCurrentIndex(Tab.REASONING)
    window.files.save_path = None
    driver.session.load_state(document_state)
    driver.activate_window()
    driver.canvas.setFocus()
    node_count, parents = len(document_state.names), document_state.network.dag.parents
    child_id = next(node_id for node_id in range(node_count // 2, node_count) if parents[node_id])
    selection.select_items([1, 2, child_id] if action_name in MULTI_NODE_ACTIONS else [child_id])
    if action_name in ARC_ACTIONS:
        selection.select_items(arcs=[(parents[child_id][-1], child_id)])
    if action_name.startswith(PLATE_ACTION_PREFIXES):
        driver.actions["Add a Plate"].trigger()
        driver.press_keys("Esc")
    if select_all:
        selection.select_items(document_state.network.nodes)
    for prerequisite_name in PREREQUISITES_BY_ACTION.get(action_name, ()):
        driver.actions[prerequisite_name].trigger()
        driver.canvas.setFocus()
    window.tabs.setCurrentIndex(Tab.REASONING)
    driver.wait_until_idle()


def measure_actions(driver, document_state):
    """Return the median `ActionTiming` of each selected action and of autosave, by row label."""
    action_by_name, timing_by_label = driver.actions, {}
    repeat_count = 3 if len(document_state.names) <= 1000 else 1

    def measure_median_timing(name, select_all):
        timings = []
        for _ in range(repeat_count):
            reset_window(driver, document_state, name, select_all)
            timings.append(measure_action(driver, action_by_name[name].trigger))
        return sorted(timings)[repeat_count // 2]

    names = [name for name in action_by_name if name not in SKIPPED_ACTIONS and "Menu" not in name]
    for name in filter_by_arguments(names):
        timing_by_label[name] = measure_median_timing(name, select_all=False)
        if name in SELECT_ALL_ACTIONS:
            timing_by_label[f"{name} (all selected)"] = measure_median_timing(name, select_all=True)
    reset_window(driver, document_state)
    driver.session.modification.mark_unsaved()
    timing_by_label["(Autosave)"] = measure_action(
        driver, driver.window.autosave.sync_recovery_file
    )
    return timing_by_label


def measure_subcommands(path, document_state):
    """Return the seconds for each subcommand on the file at `path`, by row label."""
    names = document_state.names
    x, y, given = names[0], names[-1], names[len(names) // 3]
    query_arguments = ["-x", x, "-y", y, "--given", given]
    arguments_by_label = {
        "info": ["info", path],
        "dsep": ["dsep", path, *query_arguments],
        "blanket": ["blanket", path, given],
        "query": ["query", path, "--evidence", f"{given}={document_state.states(given)[0]}"],
        "convert": ["convert", path, "out.bif"],
        **{
            f"export {extension}": ["export", path, f"out.{extension}", *query_arguments]
            for extension in ("svg", "pdf", "png", "tex")
        },
        "worksheet": ["worksheet", "out.pdf", "--seed", "1", "--on", path],
    }

    def run_subcommand(arguments):
        command = [sys.executable, "-m", "bngui", *arguments]
        subprocess.run(command, capture_output=True, cwd=path.parent)

    return {
        label: measure_seconds(partial(run_subcommand, arguments))
        for label, arguments in arguments_by_label.items()
    }


def print_action_table(timings_by_network):
    """Print a row per action, by descending blocking time on "1,000" or on the first network."""
    print_table_header("Holds, takes (ms)", *timings_by_network)
    first_timings = next(iter(timings_by_network.values()))
    sort_timings = timings_by_network.get("1,000", first_timings)
    for label in sorted(first_timings, key=lambda label: -sort_timings[label].max_blocking_seconds):
        row_timings = [timings[label] for timings in timings_by_network.values()]
        cells = (
            f"{timing.max_blocking_seconds * 1e3:.0f}, {timing.total_seconds * 1e3:.0f}"
            for timing in row_timings
        )
        print_table_row(label, *cells)


def print_subcommand_table(durations_by_network):
    """Print a row per subcommand and a column per network."""
    print_table_header("Subcommand (s)", *durations_by_network)
    for label in next(iter(durations_by_network.values()), ()):
        cells = (f"{durations[label]:.2f}" for durations in durations_by_network.values())
        print_table_row(label, *cells)


def main(output_directory):
    os.environ |= {"XDG_DATA_HOME": str(output_directory), "XDG_CONFIG_HOME": str(output_directory)}
    Application()
    path, driver = output_directory / "net.bngui", Driver(WindowController.open_window())

    def get_save_file_name(_parent, _caption, suggested_path, *_):
        return str(output_directory / f"out{Path(suggested_path).suffix}"), ""

    # These dialogs run a nested event loop, in which `measure_action` cannot accept them.
    QFileDialog.getOpenFileName = lambda *_: (str(path), "")
    QFileDialog.getSaveFileName = get_save_file_name
    dialogs.confirm_replace_file = lambda *_: True
    file_controller.choose_encoding = lambda *_: "utf-8"
    action_timings, subcommand_durations, networks = {}, {}, generate_networks()
    for name in filter_by_arguments(networks):
        document_state = networks[name]
        node_count = len(document_state.names)
        document_state = document_state.with_query(
            document_state.query.with_node_sets([0], [node_count - 1], [node_count // 3])
        )
        document_state = apply_auto_layout(
            document_state, estimate_node_sizes(document_state.network)
        )
        bngui.save(document_state, path)
        driver.open_file(path)
        repaint_seconds = measure_bare_repaint(driver)
        print(f"{name}: a bare repaint takes {repaint_seconds * 1e3:.1f} ms", flush=True)
        action_timings[name] = measure_actions(driver, driver.document_state)
        if len(action_timings[name]) > 20:  # A run of a few selected actions omits the subcommands.
            subcommand_durations[name] = measure_subcommands(path, document_state)
        reset_window(driver, document_state)
    print_action_table(action_timings)
    print_subcommand_table(subcommand_durations)
    driver.window.dispose_window(discard_unsaved=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
