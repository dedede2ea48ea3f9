"""Separators, equivalence, derivations, reordering and I-map checks, against brute force."""

import itertools
import math
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import bngui
from bngui.analysis.imap_check import (
    align_reference,
    build_network_from_joint,
    project_onto_network,
)
from bngui.analysis.independence_test import check_independence
from bngui.edits.structure import replace_families
from bngui.formats.notation import parse_statement
from bngui.formats.tabular.joint_table import parse_joint_table
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.graph.separators import find_minimum_separator, find_separation_changing_nodes
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.state import DocumentState
from tests.support.graph_queries import generate_random_query, to_networkx
from tests.support.networks import (
    enumerate_joint,
    from_arcs,
    generate_random_dag,
    generate_random_network,
    iter_all_dags,
    load_example,
    parse_graph,
    with_cpt,
)


def list_subsets(items):
    items = sorted(items)
    return [frozenset(s) for n in range(len(items) + 1) for s in itertools.combinations(items, n)]


def enumerate_independencies(net):
    dag = to_networkx(net)
    return frozenset(
        (x, y, given)
        for x, y in itertools.combinations(sorted(net.names), 2)
        for given in list_subsets(set(net.names) - {x, y})
        if nx.is_d_separator(dag, x, y, set(given))
    )


def test_search_steps_end_with_d_separation_result():
    rng = random.Random(1)
    for _ in range(400):
        net = generate_random_dag(rng, 8, 0.3)
        query = generate_random_query(rng, net.names)
        for moral in (False, True):
            last_step = bngui.search_steps(net, *query, moral=moral)[-1]
            assert ("not d-separated" not in last_step) == nx.is_d_separator(
                to_networkx(net), *map(set, query)
            )


def test_search_steps_give_one_sentence_per_step():
    assert bngui.search_steps(load_example("descendant"), "a", "b", ["c", "f"])[1:] == [
        "Start at a, in X: it goes down to e.",
        "It falls from a to e, which is marked but not observed: it bounces up to f and down to c.",
        "It rises from e to f, which is observed, so it stops.",
        "It falls from e to c, which is observed: it bounces up to e.",
        "It rises from c to e, which is not observed, but nothing new that matters lies that way.",
        "There is nowhere left to go. It never reached Y: d-separated.",
    ]


def test_separators_and_separation_changing_nodes_match_brute_force():
    rng = random.Random(2)
    for _ in range(400):
        net = generate_random_dag(rng, rng.randint(5, 9), rng.uniform(0.2, 0.45))
        x, y, given = map(set, generate_random_query(rng, net.names))
        latent = set(rng.sample(net.names, rng.choice([0, 0, 2])))
        net = net.with_nodes(
            replace(n, is_latent=n.name in latent) for n in net.network.nodes.values()
        )
        dag, other_names = to_networkx(net), set(net.names) - x - y
        separators = [
            z for z in list_subsets(other_names - latent) if nx.is_d_separator(dag, x, y, set(z))
        ]
        minimal = [z for z in separators if not any(other < z for other in separators)]
        assert sorted(map(sorted, bngui.minimal_separators(net, x, y))) == sorted(
            map(sorted, minimal)
        )
        x_ids, y_ids, given_ids = (
            {net.network.id_by_name[name] for name in names} for names in (x, y, given)
        )
        minimum_separator = find_minimum_separator(
            ConditionedGraph(net.network.dag, set()), x_ids, y_ids, net.network.latent_ids
        )
        minimum_size_separators = [z for z in minimal if len(z) == min(map(len, minimal))]
        assert (
            frozenset(net.network.get_names(minimum_separator)) in minimum_size_separators
            if minimal
            else minimum_separator is None
        )
        is_separated = nx.is_d_separator(dag, x, y, given)
        expected_changing_names = {
            n
            for n in other_names - given
            if nx.is_d_separator(dag, x, y, given | {n}) != is_separated
        }
        assert (
            set(
                net.network.get_names(
                    find_separation_changing_nodes(
                        ConditionedGraph(net.network.dag, given_ids), x_ids, y_ids
                    )
                )
            )
            == expected_changing_names
        )


def test_minimal_separators_can_be_non_minimum_absent_or_empty():
    net = parse_graph("A -> X; A -> B -> X; C -> B; C -> Y; Z -> X")
    assert sorted(map(sorted, bngui.minimal_separators(net, "X", "Y"))) == [["A", "B"], ["C"]]
    assert list(bngui.minimal_separators(net, "A", "X")) == []
    assert list(bngui.minimal_separators(net, "Z", "Y")) == [set()]


def test_minimal_separators_are_generated_lazily():
    net = from_arcs(
        122, [arc for i in range(2, 122, 2) for arc in ((0, i), (i, i + 1), (i + 1, 1))]
    )
    assert len(set(itertools.islice(bngui.minimal_separators(net, "n0", "n1"), 30))) == 30


def test_implied_independencies_hold_and_cover_every_missing_arc():
    rng = random.Random(3)
    for _ in range(100):
        net = generate_random_dag(rng, 7, 0.35)
        dag, pairwise = to_networkx(net), list(bngui.implied_independencies(net, pairwise=True))
        for statement in (*pairwise, *bngui.implied_independencies(net)):
            assert nx.is_d_separator(dag, *map(set, statement))
        assert {s.x | s.y for s in pairwise} == set(
            map(frozenset, nx.non_edges(dag.to_undirected()))
        )


@pytest.mark.parametrize(("node_count", "class_count"), [(3, 11), (4, 185)])
def test_equivalence_matches_brute_force(node_count, class_count):
    nets, nets_by_class = list(iter_all_dags(node_count)), {}
    for net in nets:
        nets_by_class.setdefault(enumerate_independencies(net), []).append(net)
    assert len(nets_by_class) == class_count
    for members in nets_by_class.values():
        arcs = {arc for net in members for arc in net.arcs}
        for net in members:
            assert bngui.equivalent(net, members[0])
            assert bngui.reversible_arcs(net) == {arc for arc in net.arcs if arc[::-1] in arcs}
    for first, second in itertools.combinations(
        [members[-1] for members in nets_by_class.values()], 2
    ):
        statement = bngui.distinguish(first, second)
        assert bngui.d_separated(first, *statement) != bngui.d_separated(second, *statement)


def compute_graphoid_closure(statements, names, positive):
    partitions = [
        [frozenset(n for n, r in zip(names, roles, strict=True) if r == part) for part in range(4)]
        for roles in itertools.product(range(5), repeat=len(names))
    ]
    while True:
        previous_statements = set(statements)
        statements |= {(y, x, z) for x, y, z in statements}
        for x, y, w, z in (part for part in partitions if all(part[:3])):
            if (x, y | w, z) in statements:
                statements |= {(x, y, z), (x, y, z | w)}
            if (x, w, y | z) in statements and (
                (x, y, z) in statements or (positive and (x, y, w | z) in statements)
            ):
                statements.add((x, y | w, z))
        if statements == previous_statements:
            return statements


@pytest.mark.parametrize("positive", [False, True])
def test_derivations_match_brute_force(positive):
    rng = random.Random(4)
    for _ in range(40):
        premises = [
            bngui.Statement(*map(frozenset, generate_random_query(rng, "abcde"))) for _ in range(4)
        ]
        derivations = bngui.derive(premises, positive=positive)
        assert set(derivations) == compute_graphoid_closure(set(premises), "abcde", positive)
        order = list(derivations)
        for statement, (rule, used_premises) in derivations.items():
            assert (rule == "given") == (statement in premises)
            assert all(order.index(premise) < order.index(statement) for premise in used_premises)


def test_intersection_axiom_requires_positivity():
    premises, goal = ["X _|_ Y | W", "X _|_ W | Y"], parse_statement("X _|_ Y, W")
    assert goal not in bngui.derive(premises)
    assert bngui.derive(premises, positive=True)[goal].rule == "intersection"
    for net in map(load_example, ("exclusive-or", "three-copies")):
        assert [
            check_independence(net.network, saved_query).is_independent
            for saved_query in net.analysis_settings.saved_queries
        ] == [
            True,
            True,
            False,
        ]
    with pytest.raises(bngui.Error, match="limit is 6"):
        bngui.derive("a, b, c _|_ d, e | f, g")


@pytest.mark.parametrize(
    ("order", "arc_count", "parameter_count"),
    [("BEAJM", 4, 10), ("MJABE", 6, 13), ("MJEBA", 10, 31)],
)
def test_reorder_gives_textbook_arc_and_parameter_counts(order, arc_count, parameter_count):
    net = load_example("burglary")
    names = sorted(net.names, key=lambda name: order.index(name[0]))
    structure_only = net.with_nodes(
        replace(node, cpd=TabularCpd()) for node in net.network.nodes.values()
    )
    for reordered in (bngui.reorder(net, names), bngui.reorder(structure_only, names)):
        assert (len(reordered.arcs), reordered.network.parameter_count) == (
            arc_count,
            parameter_count,
        )


@pytest.mark.parametrize("seed", range(60))
def test_reorder_and_reverse_arc_keep_joint(seed):
    rng, net = random.Random(seed), generate_random_network(seed, zeros=0.3 * (seed % 2))
    expected_joint, order = pytest.approx(enumerate_joint(net), abs=1e-12), rng.sample(net.names, 5)
    reordered = bngui.reorder(net, order)
    assert enumerate_joint(reordered) == expected_joint
    for parent, child in reordered.arcs:
        assert order.index(parent) < order.index(child)
        node = reordered.network.nodes[reordered.network.id_by_name[child]]
        node_without_parent = replace(
            node,
            parents=tuple(p for p in node.parents if p != reordered.network.id_by_name[parent]),
        )
        assert not bngui.passes_filter(
            net, replace_families(reordered, [node_without_parent])
        ).passes
    for arc in net.arcs:
        if len(list(nx.all_simple_paths(to_networkx(net), *arc))) > 1:
            with pytest.raises(bngui.Error, match="cycle"):
                bngui.reverse_arc(net, *arc)
        else:
            assert arc[::-1] in (reversed_net := bngui.reverse_arc(net, *arc)).arcs
            assert enumerate_joint(reversed_net) == expected_joint


def test_reorder_and_reverse_arc_reject_incomplete_cpts():
    net = with_cpt(parse_graph("a -> b"), "a", [[0.5, 0.5]])
    for apply_edit in (
        lambda: bngui.reorder(net, ["b", "a"]),
        lambda: bngui.reverse_arc(net, "a", "b"),
    ):
        with pytest.raises(bngui.UnfinishedError):
            apply_edit()


@pytest.mark.parametrize("seed", range(60))
def test_passes_filter_matches_enumeration(seed):
    rng, net = random.Random(seed), generate_random_network(seed, 5, 0.35, zeros=0.2 * (seed % 2))
    structure_nodes = generate_random_dag(rng, 5, rng.choice([0, 0.5, 0.9, 1])).network.nodes
    candidate = net.with_nodes(
        replace(n, parents=structure_nodes[k].parents) for k, n in net.network.nodes.items()
    )
    projected_joint = enumerate_joint(
        candidate.with_nodes(
            project_onto_network(align_reference(net.network, candidate.network), candidate.network)
        )
    )
    divergence = sum(
        p * math.log2(p / projected_joint[assignment])
        for assignment, p in enumerate_joint(net).items()
        if p
    )
    result = bngui.passes_filter(net, candidate)
    assert result.divergence == pytest.approx(divergence, abs=1e-10)
    assert result.passes == (divergence < 1e-12) == (result.broken is None)
    assert result.passes or (
        bngui.d_separated(candidate, *result.broken) and not bngui.d_separated(net, *result.broken)
    )


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\tp\nno\tno\t0.1\nno\tyes\t0.3\nyes\tyes\t0.6\n",
        "Week 3;;\r\n\r\na;b;P(a,b)\r\nno;no;0,1\r\nno;yes;30%\r\nyes;yes;3/5\r\nyes;no;0",
        "a,b,count\nno,no,1\nno,yes,3\nyes,yes,6",
        "a b p\nno no 0,1\nno yes 0,3\nyes yes 0,6",
    ],
)
def test_parsed_joint_table_keeps_probabilities(text):
    names, states, table, _ = parse_joint_table(text, DocumentState().network)
    joint = enumerate_joint(DocumentState(build_network_from_joint(names, states, table)))
    np.testing.assert_allclose(list(joint.values()), [0.1, 0.3, 0, 0.6])
