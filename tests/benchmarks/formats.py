"""Times the BIF reader against `pyagrum.loadBN`, and every reader and writer on large networks.

The selected networks must include diabetes and munin.
"""

import gzip
import tempfile
from pathlib import Path

import pyagrum as gum

import bngui
from bngui.edits.structure import insert_subnetwork
from bngui.formats.registry import WRITABLE_FORMATS, FormatCapability
from tests.benchmarks.measuring import (
    find_network_paths,
    measure_seconds,
    print_table_header,
    print_table_row,
)

MIN_FILE_BYTES = 100_000


def compare_with_pyagrum(output_directory):
    """Print both read times for each BIF file that exceeds `MIN_FILE_BYTES` uncompressed."""
    print_table_header("Network", "Size (KB)", "bngui (ms)", "pyAgrum (ms)", "Times as fast")
    path = output_directory / "plain.bif"
    for name, source_path in find_network_paths().items():
        data = source_path.read_bytes()
        byte_count = path.write_bytes(
            gzip.decompress(data) if source_path.suffix == ".gz" else data
        )
        if byte_count > MIN_FILE_BYTES:
            bngui_seconds = measure_seconds(lambda: bngui.load(path), repeat_count=7)
            pyagrum_seconds = measure_seconds(lambda: gum.loadBN(str(path)), repeat_count=5)
            print_table_row(
                name,
                byte_count // 1000,
                f"{bngui_seconds * 1e3:.0f}",
                f"{pyagrum_seconds * 1e3:.0f}",
                f"{pyagrum_seconds / bngui_seconds:.1f}",
            )


def replicate_network(network, copy_count):
    """Return the disjoint union of `copy_count` copies of `network`."""
    union = network
    for _ in range(copy_count - 1):
        union = insert_subnetwork(union, network, 0j)
    return union


def measure_round_trip(network, path):
    """Return the table cell with the read time and the write time of `network` at `path`."""

    def write_file():
        path.unlink(missing_ok=True)
        bngui.save(network, path, allow_loss=True)

    write_seconds = measure_seconds(write_file, repeat_count=3)
    read_seconds = measure_seconds(lambda: bngui.load(path), repeat_count=3)
    return f"{read_seconds * 1e3:.0f}, {write_seconds * 1e3:.0f}"


def report_round_trips(output_directory):
    """Print a table row for each writable format that supports discrete networks."""
    networks = {name: bngui.load(find_network_paths()[name]) for name in ("diabetes", "munin")}
    networks["10 × munin"] = replicate_network(networks["munin"], copy_count=10)
    print_table_header("Read, write (ms)", *networks)
    for file_format in WRITABLE_FORMATS:
        if file_format.capabilities != FormatCapability.GAUSSIAN_NODES:
            path = output_directory / f"net{file_format.suffixes[0]}"
            cells = [measure_round_trip(network, path) for network in networks.values()]
            print_table_row(file_format.name, *cells)


def main(output_directory):
    compare_with_pyagrum(output_directory)
    print()
    report_round_trips(output_directory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
