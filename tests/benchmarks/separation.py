"""Times d-separation against `networkx.is_d_separator`, on the same random queries."""

import random
import statistics

import networkx as nx

import bngui
from tests.benchmarks.measuring import (
    load_networks,
    measure_seconds,
    print_table_header,
    print_table_row,
)

QUERY_COUNT = 100
EXPLAINED_QUERY_COUNT = 5


def compare_with_networkx(name, network):
    """Print the table row for `network`, and return the speedup over networkx."""
    rng, dag = random.Random(1), nx.DiGraph(network.arcs)
    dag.add_nodes_from(network.names)
    node_samples = [
        rng.sample(network.names, rng.randint(2, min(7, len(network.names))))
        for _ in range(QUERY_COUNT)
    ]
    queries = [(x, y, set(given)) for x, y, *given in node_samples]

    def run_bngui_queries():
        return [bngui.d_separated(network, *query) for query in queries]

    def run_networkx_queries():
        return [nx.is_d_separator(dag, *query) for query in queries]

    def explain_queries():
        return [bngui.explain(network, *query) for query in queries[:EXPLAINED_QUERY_COUNT]]

    assert run_bngui_queries() == run_networkx_queries()
    bngui_seconds = measure_seconds(run_bngui_queries, repeat_count=5) / QUERY_COUNT
    networkx_seconds = measure_seconds(run_networkx_queries, repeat_count=3) / QUERY_COUNT
    explain_seconds = measure_seconds(explain_queries) / EXPLAINED_QUERY_COUNT
    speedup = networkx_seconds / bngui_seconds
    print_table_row(
        name,
        len(network.names),
        f"{bngui_seconds * 1e6:.1f}",
        f"{networkx_seconds * 1e6:.0f}",
        f"{speedup:.1f}",
        f"{explain_seconds * 1e3:.1f}",
    )
    return speedup


def report_separator_latency(name, network):
    """Print the maximum total and single latency of 100 minimal separators, over random pairs."""
    rng, max_latencies, total_latencies = random.Random(1), [], []
    for _ in range(40):
        separators = bngui.minimal_separators(network, *rng.sample(network.names, 2))
        latencies = [measure_seconds(lambda: next(separators, None)) for _ in range(100)]
        max_latencies.append(max(latencies))
        total_latencies.append(sum(latencies))
    print(
        f"{name}: 100 separators in at most {max(total_latencies) * 1e3:.0f} ms, "
        f"none after more than {max(max_latencies) * 1e3:.1f} ms"
    )


def main():
    print_table_header(
        "Network", "Nodes", "bngui (µs)", "networkx (µs)", "Times as fast", "explain (ms)"
    )
    networks = load_networks(generated_node_counts=[100, 1000])
    speedups = [compare_with_networkx(name, network) for name, network in networks.items()]
    print(f"\nGeometric mean: {statistics.geometric_mean(speedups):.1f}")
    for name in networks.keys() & {"andes", "munin", "generated 1000"}:
        report_separator_latency(name, networks[name])


if __name__ == "__main__":
    main()
