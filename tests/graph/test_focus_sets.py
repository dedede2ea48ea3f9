"""The nodes that Focus shows, against networkx."""

import random

import networkx as nx
import pytest

from bngui.graph.d_separation import compute_d_separation
from bngui.graph.focus_sets import find_query_nodes, list_blanket_nodes
from bngui.model.query import Query
from tests.support.networks import generate_random_dag, parse_graph


def build_case(seed):
    rng = random.Random(seed)
    dag = generate_random_dag(rng, 24, 0.12).network.dag
    graph = nx.DiGraph(dag.arcs)
    graph.add_nodes_from(dag.parents)
    return rng, dag, graph


@pytest.mark.parametrize("seed", range(10))
def test_blanket_nodes_are_the_moral_neighbors(seed):
    _, dag, graph = build_case(seed)
    moral_graph = nx.moral_graph(graph)
    for node_id in graph:
        node_ids = list_blanket_nodes(dag, [node_id])
        assert node_ids[0] == node_id and sorted(node_ids[1:]) == sorted(moral_graph[node_id])


@pytest.mark.parametrize("budget", [0, 8, 16])
def test_shown_subgraph_has_the_verdict_of_the_network(budget):
    verdicts = set()
    for seed in range(100):
        rng, dag, graph = build_case(seed)
        x, y, *observed = rng.sample(sorted(graph), rng.randint(2, 8))
        result = compute_d_separation(dag, Query((x,), (y,), tuple(observed))).with_paths(20)
        node_ids = find_query_nodes(result, budget)
        assert len(node_ids) <= max(budget, len(find_query_nodes(result, 0)))
        verdict = nx.is_d_separator(graph, x, y, set(observed))
        assert nx.is_d_separator(graph.subgraph(node_ids), x, y, node_ids & {*observed}) == verdict
        verdicts.add(verdict)
    assert verdicts == {False, True}


def test_query_nodes_include_only_requisite_evidence():
    network = parse_graph("x -> y -> near -> far; x -> barren").network
    x, y, near, far = map(network.id_by_name.get, ("x", "y", "near", "far"))
    result = compute_d_separation(network.dag, Query((x,), (y,), (near, far)))
    assert find_query_nodes(result) == {x, y, near}
