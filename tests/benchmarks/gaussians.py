"""Times Gaussian conditioning against pgmpy's `predict_probability`, and plates by instance count.

Both libraries receive new values for a fifth of the nodes, and return the posteriors of the rest.
The optional argument is a directory of pgmpy JSON files. The plate benchmark needs a display.
"""

import random
import statistics
import sys
import tempfile
import tracemalloc
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from pgmpy.models import LinearGaussianBayesianNetwork
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import bngui
from bngui.edits.plates import set_plate_index_and_count
from bngui.ui.shell.application import Application
from bngui.ui.shell.window_controller import WindowController
from tests.benchmarks.measuring import measure_seconds, print_table_header, print_table_row
from tests.benchmarks.window import measure_until_painted
from tests.support.driver import Driver
from tests.support.networks import (
    build_template_network,
    generate_sparse_dag,
    load_example,
    with_random_gaussians,
)

INTERACTION_NAMES = ("drag", "select", "query", "undo", "paste")


def compare_with_pgmpy(name, network, output_directory):
    """Print the table row for `network`, after checking that the posterior means agree."""
    path = output_directory / "net.json"
    bngui.save(network, path)
    pgmpy_model, engine = LinearGaussianBayesianNetwork.load(str(path)), bngui.Inference(network)
    rng, bngui_durations, pgmpy_durations = random.Random(1), [], []
    for _ in range(7):
        observed_names = rng.sample(network.names, len(network.names) // 5)
        evidence = {node_name: rng.gauss(0, 1) for node_name in observed_names}
        data_frame = pd.DataFrame([evidence])
        bngui_durations.append(measure_seconds(lambda: engine.posteriors(evidence)))
        pgmpy_durations.append(measure_seconds(lambda: pgmpy_model.predict_probability(data_frame)))
    unobserved_names, expected_means, _ = pgmpy_model.predict_probability(data_frame)
    posteriors = engine.posteriors(evidence)
    actual_means = [posteriors[node_name].mean for node_name in unobserved_names]
    np.testing.assert_allclose(actual_means, expected_means[0], rtol=1e-3, atol=1e-3)
    bngui_seconds = statistics.median(bngui_durations)
    pgmpy_seconds = statistics.median(pgmpy_durations)
    print_table_row(
        name,
        len(network.names),
        f"{bngui_seconds * 1e3:.2f}",
        f"{pgmpy_seconds * 1e3:.1f}",
        f"{pgmpy_seconds / bngui_seconds:.1f}",
    )


def measure_plate_inference(instance_count):
    """Return the cells for the library's time and peak memory, with a latent node per instance."""
    expressions = {"m": ("0", "1"), "z": ("m", "0.5"), "x": ("z", "0.25")}
    evidence = {"x": np.random.default_rng(1).normal(size=instance_count)}
    timed_network, traced_network = (
        build_template_network("m -> z -> x", expressions, plates=[("z x", instance_count)])
        for _ in range(2)
    )
    seconds = measure_seconds(lambda: bngui.Inference(timed_network).posteriors(evidence))
    tracemalloc.start()
    bngui.Inference(traced_network).posteriors(evidence)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{seconds * 1e3:.0f}", f"{peak_bytes / 2**20:.1f}"


def measure_plate_interactions(driver, instance_count):
    """Return the cell for each of `INTERACTION_NAMES`. A paste includes painting the posteriors."""
    network = load_example("gaussian-mean")
    rng, durations_by_name = random.Random(1), defaultdict(list)
    driver.session.load_state(set_plate_index_and_count(network, 1, "n", instance_count))

    def record_duration(name, interact):
        driver.wait_until_idle()
        durations_by_name[name].append(measure_until_painted(interact))

    def paste_and_wait():
        driver.press_keys("Ctrl+V")
        driver.wait_until_idle()

    for step in range(5):
        QApplication.clipboard().setText(
            "\n".join(f"{rng.gauss(1, 0.5):.4f}" for _ in range(instance_count))
        )
        driver.wait_until_idle()
        record_duration("select", lambda: driver.click(driver.get_title_point("x_n")))
        record_duration("paste", paste_and_wait)
        point = driver.get_title_point("μ")
        driver.start_drag(point, point + QPoint(9, 9))
        record_duration("drag", lambda: driver.hover(point + QPoint(15 - 30 * (step % 2), 0)))
        driver.release_mouse(point)
        record_duration("query", lambda: driver.assign_role("μ", "X"))
        record_duration("undo", lambda: driver.press_keys("Ctrl+Z"))
    driver.session.modification.mark_saved()
    return [f"{statistics.median(durations_by_name[name]) * 1e3:.0f}" for name in INTERACTION_NAMES]


def main(output_directory):
    paths = sorted(Path(sys.argv[1]).glob("*.json")) if len(sys.argv) > 1 else []
    networks = {path.stem: bngui.load(path) for path in paths}
    for node_count in (10, 100, 1000):
        rng = random.Random(node_count)
        networks[f"generated {node_count}"] = with_random_gaussians(
            generate_sparse_dag(rng, node_count), rng
        )[0]
    print_table_header("Network", "Nodes", "bngui (ms)", "pgmpy (ms)", "Times as fast")
    for name, network in networks.items():
        compare_with_pgmpy(name, network, output_directory)
    Application()
    driver = Driver(WindowController.open_window())
    print()
    print_table_header(
        "Copies", "Drag", "Select", "Query", "Undo", "Paste to beliefs", "Library", "MB"
    )
    for instance_count in (100, 1000, 10_000, 40_000):
        print_table_row(
            f"{instance_count:,}",
            *measure_plate_interactions(driver, instance_count),
            *measure_plate_inference(instance_count),
        )
    driver.window.main_window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
