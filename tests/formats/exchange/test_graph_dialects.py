"""DOT arrowheads, dagitty roles, Tetrad graph text, GML and GraphML."""

import itertools
import random

import networkx as nx
import pytest

import bngui
from bngui.formats.reading import read_text
from bngui.formats.registry import GRAPH_LANGUAGES
from tests.support.format_samples import DIALECTS_DIRECTORY, YED_GML, YED_GRAPHML
from tests.support.networks import get_node

FORWARD, BACKWARD, CONFOUNDED = {("a", "b")}, {("b", "a")}, {("U_1", "a"), ("U_1", "b")}


def read_arcs(text):
    return set(read_text(text).document_state.arcs)


def get_latent_names(network):
    return {node.name for node in network.network.nodes.values() if node.is_latent}


def get_offset(network):
    """Return the vector from the node a to the node b."""
    a, b = (network.diagram.positions[get_node(network, name).id] for name in "ab")
    return b - a


def format_gml(body):
    return f'graph [ directed 1 node [ id 0 label "a" ] node [ id 1 label "b" ]\n{body} ]'


@pytest.mark.parametrize(
    ("direction", "tail", "head"),
    list(itertools.product(["forward", "back", "both", "none"], *[["none", "normal", "vee"]] * 2)),
)
@pytest.mark.parametrize("template", ["digraph { a -> b [%s] }", "graph { edge [%s] a -- b }"])
def test_dot_direction_follows_drawn_arrowheads(template, direction, tail, head):
    text = template % f"dir={direction}, arrowtail={tail}, arrowhead={head}"
    has_tail = direction in ("back", "both") and tail != "none"
    has_head = direction in ("forward", "both") and head != "none"
    if has_tail or has_head:
        assert read_arcs(text) == (
            FORWARD if not has_tail else CONFOUNDED if has_head else BACKWARD
        )
    else:
        with pytest.raises(bngui.Error, match="a -- b is undirected"):
            read_text(text)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a -> b [arrowtail=odot]", FORWARD),
        ("a -> b [dir=both, arrowtail=nonenone]", FORWARD),
        ("a -> b [arrowhead=nonenormal]", FORWARD),
        ("a -> b; edge [dir=back]", FORWARD),
        ("{ edge [dir=back] } a -> b", FORWARD),
        ("{ edge [dir=back] } { a -> b }", FORWARD),
        ("edge [dir=back] a -> b [dir=forward]", FORWARD),
        ('edge [dir=back] a -> b [dir=""]', FORWARD),
        ("edge [dir=both] subgraph s { edge [arrowhead=none] { a -> b } }", BACKWARD),
        ("subgraph s { edge [dir=back] } subgraph s { a -> b }", BACKWARD),
    ],
)
def test_dot_edge_defaults_have_subgraph_scope(body, expected):
    assert read_arcs(f"digraph {{ {body} }}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "digraph G { label=T; subgraph s { graph [color=red] a:n -> b [arrowhead=tee, x=1] } }",
            [
                "the network id “G”",
                "named subgraphs",
                "a subgraph's color",
                "ports",
                "an edge's arrowhead shape",
                "an edge's x",
            ],
        ),
        (
            'dag { bb="0,0" a [pos=top] a -> b [pos="1,1"] a <-> b [beta=2] }',
            ["bb", "pos", "an edge's pos", "an edge's beta"],
        ),
        (format_gml("z 1 edge [ source 0 target 1 weight 2 ]"), ["an edge's weight", "z"]),
        (YED_GRAPHML, ["groups", "fill"]),
    ],
)
def test_unread_attributes_are_listed_as_skipped(text, expected):
    assert list(read_text(text).skipped) == expected


def test_dagitty_selected_node_is_observed():
    network = bngui.load(DIALECTS_DIRECTORY / "selected.dagitty")
    assert network.network.get_names(network.query.observed) == ("S",)


@pytest.mark.parametrize("suffix", [".dot", ".gml", ".graphml"])
def test_latent_flag_round_trips(suffix, tmp_path):
    assert (
        bngui.save(bngui.load(DIALECTS_DIRECTORY / "dowhy_latent.dot"), tmp_path / f"a{suffix}")
        == []
    )
    assert get_latent_names(bngui.load(tmp_path / f"a{suffix}")) == {"U"}


@pytest.mark.parametrize("nodes", ["a;b;c;(L)", "a, b, c, (L)", "a b c (L)", "a;b;\nc;(L);"])
def test_tetrad_reads_latent_nodes_edge_kinds_and_sections(nodes):
    result = read_text(
        f"Graph Nodes:\n{nodes}\n\nGraph Edges:\n1. L --> c dd nl\n2. a <-> b\n"
        "3. c <-- b [c <-- b]:0.9;[no edge]:0.1;\n\nGraph Attributes:\nBIC: -1.5\n\n"
        "Ambiguous triples (i.e. list of triples):\n<a, b, c>\n"
    )
    assert set(result.document_state.arcs) == CONFOUNDED | {("L", "c"), ("b", "c")}
    assert get_latent_names(result.document_state) == {"L", "U_1"}
    assert {"edge properties", "the section “Graph Attributes”"} < set(result.skipped)


@pytest.mark.parametrize("text", [YED_GML, YED_GRAPHML], ids=["GML", "GraphML"])
def test_yed_file_keeps_labels_grouped_nodes_and_positions(text):
    network = read_text(text).document_state
    assert (network.names, set(network.arcs)) == (("a", "b"), FORWARD)
    assert get_offset(network).real == pytest.approx(0)
    assert get_offset(network).imag > 0


def test_graphml_key_default_applies_to_nodes_without_data():
    assert get_latent_names(read_text(YED_GRAPHML).document_state) == {"a"}


def test_yed_direction_follows_drawn_arrowheads():
    assert read_arcs(YED_GML.replace("targetArrow", "sourceArrow")) == BACKWARD
    assert read_arcs(YED_GRAPHML.replace('source="none"', 'source="delta"')) == CONFOUNDED


@pytest.mark.parametrize(
    "text",
    [
        'Creator "igraph version 0.10"\nVersion 1\ngraph\n[\n directed 1\n'
        'node [ id 0 name "a" x 0 y 1 ] node [ id 1 name "b" x 0 y 0 ] edge [ source 0 target 1 ]]',
        'graph\n[\n Creator Gephi\n node [ id 7 label "a" graphics [ x 0.0 y 90.0 z 0.0 ] ]\n'
        'node [ id 3 label "b" graphics [ x 0 y 0 ] ] edge [ id 0 source 7 target 3 directed 1 ]]',
        'g = """graph[directed 1 node[id "a" pos 0 pos 1] node[id "b" pos "(0, 0)"]\n'
        'edge[source "a" target "b"] edge[source "a" target "b"]]"""',
    ],
    ids=["igraph", "Gephi", "DoWhy"],
)
def test_gml_reads_names_and_upward_y(text):
    network = read_text(text).document_state
    assert set(network.arcs) == FORWARD
    assert get_offset(network).imag > 0


def test_gml_repeated_labels_do_not_become_names():
    network = read_text(
        format_gml("edge [ source 0 target 1 ]").replace('"b"', '"a"')
    ).document_state
    assert (network.arcs, get_node(network, "1").label) == ((("0", "1"),), "a")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["gml", "graphml"])
def test_networkx_and_bngui_read_each_other(kind, seed, tmp_path):
    rng, path = random.Random(seed), tmp_path / f"graph.{kind}"
    names = rng.sample(["雨", "a b", 'say "x"', "<&amp;>", "1", "n0", "#", "[x]", "é\\"], 7)
    expected = nx.DiGraph(arc for arc in itertools.combinations(names, 2) if rng.random() < 0.5)
    expected.add_nodes_from(names, observed="yes")
    expected.add_node(names[0], observed="no")
    getattr(nx, f"write_{kind}")(expected, path)
    network = bngui.load(path)
    assert (network.names, set(network.arcs)) == (tuple(expected), set(expected.edges))
    assert (get_latent_names(network), network.remarks) == ({names[0]}, ())
    bngui.save(network, path)
    actual = getattr(nx, f"read_{kind}")(path)
    assert (list(actual), set(actual.edges)) == (list(expected), set(expected.edges))
    assert actual.nodes[names[0]]["observed"] == "no"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("digraph { a -> b [dir=both, arrowtail=odot] }", "a o-> b is circle-marked"),
        ("digraph { a -> b [arrowhead=dot] }", "a --o b is circle-marked"),
        ("graph { a -> b }", "undirected graph"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a --- b", "line 4: .*a --- b is undirected"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a o-> b", "a o-> b is circle-marked"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a --> c", "“c” is not listed"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a -> b", "expected an edge"),
        ("Graph Nodes:\na;b;c\nGraph Edges:\n1. a --> b --> c", "expected one edge"),
        ("Graph Nodes:\na;b\n", "“Graph Edges:” is missing"),
        ("Graph Nodes:\na\nGraph Edges:\nGraph Nodes:\nb", "second graph"),
        ("graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] ]", "undirected graph"),
        (format_gml("edge [ source 0 target 1 directed 0 ]"), "line 2: .*a -- b is undirected"),
        (format_gml("edge [ source 0 target 2 ]"), "target “2”, which is not the id"),
        (format_gml("edge [ source 0 target 1 target 0 ]"), "conflicting values"),
        (format_gml("node [ id 1 ]"), "two nodes have the id"),
        (format_gml("] graph [ node [ id 3 ]"), "nothing after"),
        (YED_GML.replace('targetArrow "standard"', ""), "undirected"),
        (YED_GRAPHML.replace('"standard"', '"transparent_circle"'), "circle-marked"),
        (YED_GRAPHML.replace('target="n1::n0"', 'target="n1"'), "is a group"),
        ("\n".join(nx.generate_graphml(nx.path_graph(2))), "undirected"),
        ("<graphml><graph><hyperedge/></graph></graphml>", "hypergraph"),
        ("<graphml><graph/><graph/></graphml>", "one <graph>"),
        ('<!DOCTYPE graphml [<!ENTITY x "a">]>\n<graphml>&x;</graphml>', "undefined entity"),
        ("<graphml>" + "<a>" * 10_000, "limit of 50"),
        ("graph [ " * 10_000, "limit of 50"),
    ],
    ids=lambda value: value[:24],
)
def test_unsupported_graph_is_rejected_with_its_cause(text, message):
    with pytest.raises(bngui.Error, match=message):
        read_text(text)


def test_graph_languages_exclude_verbose_formats():
    assert [file_format.name for file_format in GRAPH_LANGUAGES] == [
        "dagitty",
        "DOT",
        "bnlearn model string",
    ]
