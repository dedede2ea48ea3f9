"""Format-specific syntax, axis order and unsupported content in exchange files."""

import math

import pytest

import bngui
from bngui.formats.reading import read_text
from tests.support.format_samples import CASES_DIRECTORY
from tests.support.networks import enumerate_marginal, get_cpt, get_node


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("axis_order.uai", 0.689),
        ("axis_order.xdsl", 0.689),
        ("axis_order.xml", 0.689),
        ("written_by_agrum.xdsl", 0.689),
        ("deterministic.xdsl", 0.8 * 0.85 + 0.2 * 0.35),
    ],
)
def test_cpt_axis_order_gives_expected_marginal(name, expected):
    net = bngui.load(CASES_DIRECTORY / name)
    assert enumerate_marginal(net, net.names[2])[0] == pytest.approx(expected)


def test_ambiguous_uai_file_requires_parent_order():
    with pytest.raises(bngui.Error, match="parent order is ambiguous"):
        bngui.load(CASES_DIRECTORY / "written_by_agrum.uai")
    net = bngui.load(CASES_DIRECTORY / "written_by_agrum.uai", parents_reversed=True)
    assert enumerate_marginal(net, "2")[0] == pytest.approx(0.689)


def test_dne_reads_intervals_functions_and_findings():
    net = read_text(
        """bnet N { define node Base { kind = NATURE; discrete = TRUE; };
        node T1 { kind = CONSTANT; title = "Heat"; value = 3; };
        node Heat { discrete = FALSE; levels = (0, 20, INFINITY); probs = (.25, .75); value = 30;
            title = "Two \\
                lines"; visual V1 { center = (1, 2); }; };
        node Fan (Base) { states = (on, off); parents = (Heat); functable = (#1, on);
            evidence = #0; };
        node Level { discrete = FALSE; levels = (10, 5, 0); parents = (Fan);
            functable = (10, 2.5); };
        node Gap { numstates = 2; parents = (Fan);
            probs = ((.5, .5), (@imposs, @imposs)); }; };"""
    ).document_state
    assert net.states("Heat") == ("0 to 20", "20 to INFINITY")
    assert get_node(net, "Heat").label == "Two lines"
    assert (get_cpt(net, "Fan").tolist(), get_cpt(net, "Level").tolist()) == (
        [[0, 1], [1, 0]],
        [[1, 0], [0, 1]],
    )
    assert math.isnan(get_cpt(net, "Gap")[1, 0])
    assert (net.query.evidence.assignments, net.remarks) == (
        {0: 1, 1: 0},
        ("Skipped: the constant T1.",),
    )


def test_net_reads_weights_unlabeled_states_and_upward_y():
    net = read_text(
        """class C { discrete node A { subtype = interval; states = ("" ""); state_values = (0 1 5);
        position = (0 300); label = "50% sure"; } node B { subtype = boolean; position = (0 0); }
        potential (A |) { data = (10 % ten
        90); } potential (B | A) { model_nodes = (); model_data = (A == 1, A >= 2); } }"""
    ).document_state
    assert (net.states("A"), get_cpt(net, "A").tolist()) == (("0 to 1", "1 to 5"), [[0.1, 0.9]])
    assert net.diagram.positions[0].imag < net.diagram.positions[1].imag
    assert get_node(net, "B").cpd.is_empty
    assert "expressions" in net.remarks[0]


def test_dagitty_reads_roles_groups_latents_and_control_points():
    text = """g <- dagitty('dag { A [exposure,pos="0,0"]; D [outcome,pos="1,0"] B [adjusted]
        A -> { B "C c" } <- D
        A -> D [pos="0.5,-0.5"] B <-> "C c" }')"""
    net = read_text(text).document_state
    assert len(net.arcs) == 7
    assert get_node(net, "U_1").is_latent
    assert [
        net.network.get_names(node_ids)
        for node_ids in (net.query.x, net.query.y, net.query.observed)
    ] == [
        ("A",),
        ("D",),
        ("B",),
    ]
    assert net.diagram.control_points_by_arc == {(0, 1): (0.5 - 0.5j,)}


def test_dot_reads_arcs_from_each_statement_kind():
    net = read_text(
        """strict digraph "G" { rankdir=LR; node [shape=box] graph [x=1]
        subgraph cluster_0 { label="no node"; a:n -> {b; c} } /* d -> e */
        b, c -> "d" + "e" [label=<<b>x</b>>]; 1.5 -> a [dir=back]
        a -> de [style=invis]; a -> b }"""
    ).document_state
    assert sorted(net.arcs) == [("a", "1.5"), ("a", "b"), ("a", "c"), ("b", "de"), ("c", "de")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph { a -- b }", "undirected"),
        ("digraph {\n edge [dir=none] a -> b }", "line 2: the edge a -- b is undirected"),
        ("digraph { a -> b -> a }", "cycle"),
        ("dag { a -> a }", "cycle"),
        ("dag { a @-> b }", "@-> b is circle-marked"),
        ("dag { a -> root-depth }", "root-depth"),
        ("mag { a -> b }", "ancestral graph"),
        ("[A][B|C]", "“C”, a parent of B"),
        ("net { }\ndecision D { }", "line 2: D is a decision node.*influence diagram"),
        ("bnet N { node A { delays = (1); }; };", "dynamic"),
        ("MARKOV 1 2 1 1 0 2 1 1", "Markov"),
        ("BAYES 1 2 1 1 0\n\n3 .5 .5", "line 3: the file ends within"),
        ("BAYES 1 999999999999", "limit"),
        ("digraph " + "{" * 10_000, "limit of 50"),
        ("net { " + "a { " * 10_000, "limit of 50"),
        ("<BIF>" + "<a>" * 10_000, "limit of 50"),
        (
            '<!DOCTYPE BIF [<!ENTITY x SYSTEM "secret">]>\n<BIF>&x;</BIF>',
            "line 2: .*undefined entity",
        ),
        (
            "dag { {"
            + " ".join(f"a{i}" for i in range(1100))
            + "} -> {"
            + " ".join(f"b{i}" for i in range(1100))
            + "} }",
            "limit of 1,000,000 arcs",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_unsupported_content_is_rejected_with_its_cause(text, message):
    with pytest.raises(bngui.Error, match=message):
        read_text(text)


def test_model_string_is_read_from_bnlearn_summary():
    text = "  Random network\n\n  model:\n   [A][B|A]\n   [C|B]\n  nodes:   3\n  arcs:   2\n"
    assert read_text(text).document_state.arcs == (("A", "B"), ("B", "C"))
