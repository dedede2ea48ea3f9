"""Times inference against the faster of pyAgrum's two exact engines, in the same run.

Both libraries reuse their engine between findings and return every node's posterior. Each update
adds or retracts one finding, with values from a forward sample of the network. pyAgrum is timed
with one thread and with its default thread count, and its minimum time is reported.
"""

import itertools
import random
import statistics
import tracemalloc
from functools import partial
from typing import NamedTuple

import numpy as np
import pyagrum as gum

import bngui
from tests.benchmarks.measuring import (
    find_network_paths,
    measure_seconds,
    print_table_header,
    print_table_row,
)
from tests.support.networks import (
    generate_sparse_dag,
    sample_assignment,
    to_pyagrum,
    with_random_cpts,
)

TOO_LARGE_FOR_PYAGRUM = ("link", "munin1")
PYAGRUM_ENGINE_CLASSES = (gum.LazyPropagation, gum.ShaferShenoyInference)
VERIFIED_EVIDENCE_INDEX = 2


class Measurement(NamedTuple):
    initial_seconds: float  # To create an engine and compute the priors.
    update_seconds: float  # The mean over the evidence sets.
    posteriors: list  # For the evidence set at `VERIFIED_EVIDENCE_INDEX`.


def generate_evidence_sets(network, min_set_count):
    """Return at least `min_set_count` evidence sets, where consecutive ones differ by a finding."""
    rng, evidence, evidence_sets = random.Random(1), {}, []
    max_finding_count = min(8, len(network.names) // 2)
    while len(evidence_sets) < min_set_count:
        assignment = sample_assignment(network, rng)
        for name in rng.sample(network.names, max_finding_count):
            evidence = evidence | {name: assignment[name]}
            evidence_sets.append(evidence)
        for retracted_name in rng.sample(list(evidence), max_finding_count):
            evidence = {name: state for name, state in evidence.items() if name != retracted_name}
            evidence_sets.append(evidence)
    return evidence_sets


def measure_bngui(create_network, evidence_sets):
    """Return the `Measurement` of `bngui.Inference` on the network from `create_network`."""
    engine, names = None, create_network().names

    def compute_posteriors(names, evidence):
        posteriors = engine.posteriors(evidence)
        return [posteriors[name] for name in names]

    def measure_initialization():
        nonlocal engine
        engine, network = None, create_network()  # A new network has no cached properties.

        def initialize_engine():
            nonlocal engine
            engine = bngui.Inference(network)
            compute_posteriors(network.names, {})

        return measure_seconds(initialize_engine)

    repeat_count = 9 if len(names) < 100 else 3
    initial_seconds = statistics.median(measure_initialization() for _ in range(repeat_count))
    total_seconds = measure_seconds(
        lambda: [compute_posteriors(names, evidence) for evidence in evidence_sets]
    )
    posteriors = compute_posteriors(names, evidence_sets[VERIFIED_EVIDENCE_INDEX])
    return Measurement(initial_seconds, total_seconds / len(evidence_sets), posteriors)


def measure_pyagrum(network, evidence_sets, engine_class, thread_count):
    """Return the `Measurement` of pyAgrum's `engine_class` with `thread_count` threads."""
    engine, model = None, to_pyagrum(network)
    index_by_name = {name: index for index, name in enumerate(network.names)}

    def compute_posteriors():
        engine.makeInference()
        return [engine.posterior(index) for index in range(len(index_by_name))]

    def initialize_engine():
        nonlocal engine
        engine = engine_class(model)
        engine.setNumberOfThreads(thread_count)
        compute_posteriors()

    def apply_evidence_sets():
        for previous_evidence, evidence in itertools.pairwise([{}, *evidence_sets]):
            (name,) = previous_evidence.keys() ^ evidence.keys()
            if name in evidence:
                engine.addEvidence(index_by_name[name], network.states(name).index(evidence[name]))
            else:
                engine.eraseEvidence(index_by_name[name])
            compute_posteriors()

    repeat_count = 9 if len(index_by_name) < 30 else 3
    initial_seconds = measure_seconds(initialize_engine, repeat_count)
    total_seconds = measure_seconds(apply_evidence_sets)
    engine.setEvidence(
        {
            index_by_name[name]: network.states(name).index(state)
            for name, state in evidence_sets[VERIFIED_EVIDENCE_INDEX].items()
        }
    )
    posteriors = [posterior.toarray() for posterior in compute_posteriors()]
    return Measurement(initial_seconds, total_seconds / len(evidence_sets), posteriors)


def format_comparison(bngui_seconds, pyagrum_seconds):
    """Return the table cells for both times, in ms, and for the speedup."""
    speedup = pyagrum_seconds / bngui_seconds
    return f"{bngui_seconds * 1e3:.3g}", f"{pyagrum_seconds * 1e3:.3g}", f"{speedup:.1f}"


def compare_with_pyagrum(name, create_network):
    """Print the table row for a network, and return the update and initialization speedups."""
    network = create_network()
    evidence_sets = generate_evidence_sets(network, 200 if len(network.names) < 25 else 16)
    initial_seconds, update_seconds, posteriors = measure_bngui(create_network, evidence_sets)
    pyagrum_runs = [
        measure_pyagrum(network, evidence_sets, engine_class, thread_count)
        for engine_class in PYAGRUM_ENGINE_CLASSES
        for thread_count in {1, gum.getNumberOfThreads()}
    ]
    for actual, expected in zip(posteriors, pyagrum_runs[0].posteriors, strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-9)
    pyagrum_initial_seconds = min(run.initial_seconds for run in pyagrum_runs)
    pyagrum_update_seconds = min(run.update_seconds for run in pyagrum_runs)
    print_table_row(
        name,
        len(network.names),
        *format_comparison(update_seconds, pyagrum_update_seconds),
        *format_comparison(initial_seconds, pyagrum_initial_seconds),
    )
    return pyagrum_update_seconds / update_seconds, pyagrum_initial_seconds / initial_seconds


def report_without_pyagrum(name, create_network):
    """Print bngui's times and peak memory for a network."""
    evidence_sets = generate_evidence_sets(create_network(), 16)
    initial_seconds, update_seconds, _ = measure_bngui(create_network, evidence_sets)
    tracemalloc.start()
    bngui.Inference(create_network()).posteriors()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"{name}: first beliefs {initial_seconds:.2f} s, a finding {update_seconds:.3f} s, "
        f"{peak_bytes // 2**20} MB"
    )


def generate_network(node_count, parent_window, state_counts):
    """Return a sparse network with random CPTs, seeded by `node_count`."""
    dag = generate_sparse_dag(random.Random(node_count), node_count, 3, parent_window)
    return with_random_cpts(dag, node_count, state_counts)


def main():
    factories = {name: partial(bngui.load, path) for name, path in find_network_paths().items()}
    factories |= {
        "generated 30": partial(generate_network, 30, parent_window=10, state_counts=(2, 3)),
        "generated 200": partial(generate_network, 200, parent_window=12, state_counts=(2, 3, 4)),
        "generated 1000": partial(generate_network, 1000, parent_window=8, state_counts=(2, 3)),
    }
    print(
        f"pyAgrum {gum.__version__}, with 1 and {gum.getNumberOfThreads()} threads. Times in ms.\n"
    )
    print_table_header(
        "Network", "Nodes", "A finding", "pyAgrum", "Ratio", "First beliefs", "pyAgrum", "Ratio"
    )
    speedups = [
        compare_with_pyagrum(name, create_network)
        for name, create_network in factories.items()
        if name not in TOO_LARGE_FOR_PYAGRUM
    ]
    update_mean, initial_mean = (
        f"**{statistics.geometric_mean(column):.1f}**" for column in zip(*speedups, strict=True)
    )
    print_table_row("Geometric mean", "", "", "", update_mean, "", "", initial_mean)
    print()
    for name in TOO_LARGE_FOR_PYAGRUM:
        if name in factories:
            report_without_pyagrum(name, factories[name])


if __name__ == "__main__":
    main()
