"""Timing, network selection and Markdown output for the benchmarks.

The usual command line is `[DIRECTORY [NAME ...]]`: a directory of BIF files, and the names of the
networks to use from it.
"""

import random
import statistics
import sys
import time
from pathlib import Path

import bngui
from tests.support.networks import generate_sparse_dag


def measure_seconds(function, repeat_count=1):
    """Return the median duration of `repeat_count` calls of `function`."""
    durations = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start_time)
    return statistics.median(durations)


def find_network_paths():
    """Return the paths of the BIF files that the command line selects, by network name."""
    paths = sorted(Path(sys.argv[1]).glob("*.bif*")) if len(sys.argv) > 1 else []
    path_by_name = {path.name.split(".")[0]: path for path in paths}
    selected_names = sys.argv[2:] or path_by_name
    return {name: path for name, path in path_by_name.items() if name in selected_names}


def load_networks(generated_node_counts):
    """Return the selected networks, and a DAG for each of `generated_node_counts`, by name."""
    networks = {name: bngui.load(path) for name, path in find_network_paths().items()}
    for node_count in generated_node_counts:
        networks[f"generated {node_count}"] = generate_sparse_dag(
            random.Random(node_count), node_count
        )
    return networks


def print_table_row(*cells):
    """Print one row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_table_header(*titles):
    """Print the header row and the delimiter row of a Markdown table."""
    print_table_row(*titles)
    print_table_row(*["---"] * len(titles))
