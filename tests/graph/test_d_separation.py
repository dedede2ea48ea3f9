"""d-separation, paths and Markov blankets, against enumeration and networkx."""

import itertools
import random

import networkx as nx
import pytest

import bngui
from bngui.graph.bayes_ball import find_d_connected_nodes
from bngui.graph.conditioned_graph import ConditionedGraph
from tests.support.graph_queries import generate_random_query, to_networkx
from tests.support.networks import (
    from_arcs,
    generate_random_dag,
    iter_all_dags,
    load_classic,
    load_example,
    parse_graph,
    requires_public_networks,
)


def enumerate_paths(dag, x, y, given):
    """Return the status of each interior node of each path from `x` to `y`, by definition."""
    steps_by_path = {}
    for start, end in itertools.product(x, y):
        for path in nx.all_simple_paths(dag.to_undirected(as_view=True), start, end):
            if set(path[1:-1]) & {*x, *y}:
                continue
            steps = []
            for previous_node, node, next_node in zip(path, path[1:], path[2:], strict=False):
                arrowhead_count = dag.has_edge(previous_node, node) + dag.has_edge(next_node, node)
                observed_descendants = (
                    nx.descendants(dag, node) & set(given) if arrowhead_count == 2 else set()
                )
                blocks = (
                    not (observed_descendants or node in given)
                    if arrowhead_count == 2
                    else node in given
                )
                kind = ("tail-to-tail", "head-to-tail", "head-to-head")[arrowhead_count]
                steps.append((node, kind, blocks, observed_descendants))
            steps_by_path[tuple(path)] = steps
    return steps_by_path


def assert_explanation_matches_enumeration(net, dag, x, y, given):
    expected = enumerate_paths(dag, x, y, given)
    explanation = bngui.explain(net, x, y, given, max_paths=10_000)
    assert explanation.complete
    assert len(explanation.paths) == len(expected)
    assert expected == {
        path.nodes: [(s.node, s.kind, s.blocks, set(s.observed_descendants)) for s in path.steps]
        for path in explanation.paths
    }
    sort_keys = [(not path.open, len(path.nodes)) for path in explanation.paths]
    assert sort_keys == sorted(sort_keys)
    separated = all(any(step[2] for step in steps) for steps in expected.values())
    assert separated == nx.is_d_separator(dag, set(x), set(y), set(given))
    assert separated == explanation.separated == bngui.d_separated(net, x, y, given)


@pytest.mark.parametrize(("node_count", "dag_count"), [(2, 3), (3, 25), (4, 543)])
def test_explain_matches_enumeration_on_all_small_dags(node_count, dag_count):
    nets = list(iter_all_dags(node_count))
    assert len(nets) == dag_count
    for net in nets:
        dag = to_networkx(net)
        for roles in itertools.product("xyz-", repeat=node_count):
            x, y, given = (
                [n for n, r in zip(net.names, roles, strict=True) if r == c] for c in "xyz"
            )
            if x and y and x < y:
                assert_explanation_matches_enumeration(net, dag, x, y, given)


def test_explain_matches_enumeration_on_random_dags():
    rng = random.Random(1)
    for _ in range(3000):
        net = generate_random_dag(rng, rng.randint(5, 9), rng.uniform(0.15, 0.45))
        assert_explanation_matches_enumeration(
            net, to_networkx(net), *generate_random_query(rng, net.names)
        )


def test_max_paths_returns_prefix_of_all_paths():
    rng = random.Random(2)
    for _ in range(100):
        net = generate_random_dag(rng, 8, 0.5)
        query = generate_random_query(rng, net.names)
        all_paths = bngui.explain(net, *query, max_paths=10_000).paths
        truncated = bngui.explain(net, *query, max_paths=5)
        assert truncated.paths == all_paths[:5]
        assert truncated.complete == (len(all_paths) <= 5)


def test_first_path_is_open_when_d_connected():
    rng = random.Random(3)
    for _ in range(300):
        net = generate_random_dag(rng, 60, rng.uniform(0.03, 0.1))
        x, y, given = generate_random_query(rng, net.names)
        separated = nx.is_d_separator(to_networkx(net), set(x), set(y), set(given))
        explanation = bngui.explain(net, x, y, given, max_paths=1)
        assert explanation.separated == separated != any(path.open for path in explanation.paths)


def test_long_open_path_precedes_short_blocked_paths():
    clique_arcs = list(itertools.combinations(range(2, 30), 2))
    endpoint_arcs = [(end, node) for end in (0, 1) for node in range(2, 30)]
    net = from_arcs(80, [*clique_arcs, *endpoint_arcs, *itertools.pairwise([0, *range(30, 80), 1])])
    explanation = bngui.explain(net, "n0", "n1")
    assert [path.open for path in explanation.paths] == [True] + [False] * 99
    assert len(explanation.paths[0].nodes) == 52
    assert not explanation.complete


def test_long_chain_does_not_exceed_recursion_limit():
    net = from_arcs(10_000, itertools.pairwise(range(10_000)))
    assert len(bngui.explain(net, "n0", "n9999").paths[0].steps) == 9998


@requires_public_networks
@pytest.mark.parametrize("name", ["alarm", "andes", "munin"])
def test_explain_matches_networkx_on_classic_networks(name):
    net, rng = load_classic(name), random.Random(4)
    dag = to_networkx(net)
    for _ in range(30):
        x, y, given = generate_random_query(rng, net.names)
        explanation = bngui.explain(net, x, y, given, max_paths=5)
        assert explanation.separated == nx.is_d_separator(dag, set(x), set(y), set(given))
        assert explanation.separated != any(path.open for path in explanation.paths)


def test_d_connected_nodes_match_networkx():
    rng = random.Random(5)
    for _ in range(300):
        net = generate_random_dag(rng, 10, 0.25)
        x, _, given = generate_random_query(rng, range(10))
        d_connected = find_d_connected_nodes(ConditionedGraph(net.network.dag, set(given)), x)
        dag = nx.DiGraph(net.network.dag.children)
        other_ids = set(range(10)) - {*x, *given}
        assert d_connected.node_ids == {
            n for n in other_ids if not nx.is_d_separator(dag, {*x}, {n}, {*given})
        }
        assert d_connected.arcs <= set(dag.edges)
        assert d_connected.node_ids <= {node for arc in d_connected.arcs for node in arc}


def test_interventions_and_likelihoods_match_modified_graph():
    rng = random.Random(6)
    for _ in range(500):
        net = generate_random_dag(rng, 8, 0.3)
        x, y, given, intervened, likelihood_name = rng.sample(net.names, 5)
        dag = to_networkx(net)
        dag.remove_edges_from(list(dag.in_edges(intervened)))
        dag.add_edge(likelihood_name, "hidden")
        explanation = bngui.explain(
            net, x, y, given, do={intervened: "true"}, likelihood={likelihood_name: [1, 2]}
        )
        assert explanation.separated == nx.is_d_separator(
            dag, {x}, {y}, {given, intervened, "hidden"}
        )
        assert explanation.separated != any(path.open for path in explanation.paths)


def test_markov_blanket_matches_moral_graph_neighbors():
    rng = random.Random(7)
    for _ in range(200):
        net = generate_random_dag(rng, 8, 0.3)
        dag, blanket = to_networkx(net), bngui.markov_blanket(net, "n0")
        members = blanket.parents | blanket.children | blanket.co_parents
        assert members == set(nx.moral_graph(dag)["n0"])
        assert (blanket.parents, blanket.children) == (set(dag.pred["n0"]), set(dag.succ["n0"]))
        for co_parent, shared_children in blanket.shared_children.items():
            assert set(shared_children) == set(dag.succ[co_parent]) & set(dag.succ["n0"])
        assert bngui.descendants(net, "n0") == nx.descendants(dag, "n0")


@pytest.mark.parametrize(
    ("text", "x", "y", "given", "expected"),
    [
        ("a <- c -> b", "a", "b", "", False),
        ("a <- c -> b", "a", "b", "c", True),
        ("a -> c -> b", "a", "b", "", False),
        ("a -> c -> b", "a", "b", "c", True),
        ("a -> c <- b", "a", "b", "", True),
        ("a -> c <- b", "a", "b", "c", False),
        ("a -> c <- b; c -> d", "a", "b", "d", False),
        ("a -> c <- b; e -> c", "a", "b", "e", True),
        ("a -> c -> b; c -> d", "a", "b", "d", False),
        ("P -> X; P -> Y -> M -> N -> X; Q -> Y", "Q", "X", "", False),
    ],
)
def test_d_separated_matches_textbook_cases(text, x, y, given, expected):
    assert bngui.d_separated(parse_graph(text), x, y, list(given)) is expected


@pytest.mark.parametrize(
    ("given", "blockers"), [("", "e"), ("f", "ef"), ("cf", "f"), ("c", ""), ("e", "")]
)
def test_explain_lists_all_blocking_nodes(given, blockers):
    (path,) = bngui.explain(load_example("descendant"), "a", "b", list(given)).paths
    assert path.text == "a → e ← f → b"
    assert [step.node for step in path.steps if step.blocks] == list(blockers)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a", "a"), "a is in both X and Y"),
        (("a", "b", ["b"]), "b is in both Y and the observed"),
        (([], "b"), "X is empty"),
        (("a", "B"), "Did you mean b"),
        (("a", 3), "by name"),
    ],
)
def test_invalid_query_error_names_cause(arguments, message):
    with pytest.raises(bngui.Error, match=message):
        bngui.d_separated(parse_graph("a -> b"), *arguments)
