"""Traits of other tools' files, each in every format where it can occur."""

import numpy as np
import pytest

import bngui
from bngui.formats.reading import read_text
from bngui.formats.registry import FORMATS
from bngui.formats.writing import serialize_document
from tests.support.format_samples import DIALECTS_DIRECTORY
from tests.support.networks import enumerate_marginal, get_cpt, get_node, parse_graph, with_cpt

FORMAT_BY_SUFFIX = {file_format.suffixes[0]: file_format for file_format in FORMATS}
TABLE_SUFFIXES = [".bif", ".xmlbif", ".net", ".xdsl", ".dne", ".dsc", ".uai"]
each_table_format = pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
NAN = float("nan")


def read_with_cells(suffix, replacements):
    """Read A -> B after replacing the text of cells. A is (1/16, 15/16); B's rows are eighths."""
    network = with_cpt(parse_graph("A -> B"), "A", [[0.0625, 0.9375]])
    network = with_cpt(network, "B", [[0.125, 0.875], [0.375, 0.625]])
    text = serialize_document(network, FORMAT_BY_SUFFIX[suffix])[0]
    for old, new in replacements.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    return read_text(text).document_state


@each_table_format
@pytest.mark.parametrize("token", ["NaN", "nan", "-nan", "NA", "@undef", "@imposs", "*"])
def test_missing_row_opens_empty_and_survives_saving(suffix, token, tmp_path):
    network = read_with_cells(suffix, {"0.375": token, "0.625": token})
    bngui.save(network, tmp_path / "copy.bngui")
    table = get_cpt(bngui.load(tmp_path / "copy.bngui"), network.names[1])
    np.testing.assert_array_equal(table, [[0.125, 0.875], [NAN, NAN]])


@each_table_format
def test_nan_prior_opens_empty(suffix):
    network = read_with_cells(suffix, {"0.0625": "NaN", "0.9375": "NaN"})
    assert get_node(network, network.names[0]).cpd.is_empty


@each_table_format
def test_tiny_negative_becomes_zero(suffix):
    network = read_with_cells(suffix, {"0.375": "1.00000012", "0.625": "-1.2E-7"})
    assert (get_cpt(network, network.names[1])[1].tolist(), network.remarks) == ([1, 0], ())


@each_table_format
def test_large_negative_is_rejected(suffix):
    with pytest.raises(bngui.Error, match=r"holds -0\.005"):
        read_with_cells(suffix, {"0.375": "1.001", "0.625": "-0.005"})


@each_table_format
def test_normalization_remark_counts_rows_and_names_largest(suffix):
    replacements = {"0.9375": "0.9365", "0.875": "0.87501", "0.375": "0.001", "0.625": "0.99"}
    network = read_with_cells(suffix, replacements)
    parent, child = network.names
    assert get_cpt(network, child)[1] == pytest.approx([0.001 / 0.991, 0.99 / 0.991])
    assert network.remarks == (
        f"Normalised to sum to 1: 2 rows moved by more than 0.0001. The row of {child} for "
        f"{parent} = {network.states(parent)[1]} moved most, by 0.00899; it summed to 0.991.",
    )


def test_net_weights_are_normalized_with_remark():
    network = read_with_cells(".net", {"0.0625": "0.9", "0.9375": "0.9"})
    assert get_cpt(network, "A").tolist() == [[0.5, 0.5]]
    assert "The row of A moved most, by 0.4; it summed to 1.8." in network.remarks[0]


@pytest.mark.parametrize(
    "text",
    [
        "variable A { type discrete [ 1 ] { x }; }",
        "<BIF><NETWORK><VARIABLE><NAME>A</NAME><OUTCOME>x</OUTCOME></VARIABLE></NETWORK></BIF>",
        'node A { states = ("x"); }',
        '<smile><nodes><cpt id="A"><state id="x"/></cpt></nodes></smile>',
        "bnet N { node A { states = (x); probs = (@undef); }; };",
        'belief network "N" node A { type : discrete [ 1 ] = { "x" }; }',
        "BAYES 1 1 0",
    ],
)
def test_single_state_node_has_probability_one(text):
    network = read_text(text).document_state
    assert get_cpt(network, network.names[0]).tolist() == [[1]]


@pytest.mark.parametrize(
    ("file_name", "node_name", "expected"),
    [
        ("tiny_negative.net", "B", 0.44),
        ("one_state_no_table.dne", "B", 0.9),
        ("interval_states.bif", "Sold", 0.41),
        ("percent_in_bare_states.net", "B", 0.41),
        ("brackets_in_names.net", "Helps(p1)", 0.41),
        ("child_slowest.xml", "B", 0.41),
    ],
)
def test_sample_file_has_expected_marginal(file_name, node_name, expected):
    assert enumerate_marginal(bngui.load(DIALECTS_DIRECTORY / file_name), node_name)[
        0
    ] == pytest.approx(expected)


@pytest.mark.parametrize("count", ["[ 2 ]", ""])
@pytest.mark.parametrize(
    ("low", "high"), [("(0.0, 5.0]", "(5.0, inf]"), ("[0,5)", "[5,9]"), ("f(a, b)", "(-1,1)")]
)
def test_bif_bracketed_labels_in_states_scopes_and_row_keys(count, low, high):
    network = read_text(
        f"""variable Knows(a,b) {{ type discrete {count} {{ {low}, {high} }}; }}
        variable B {{ type discrete {count} {{ {low}, {high} }}; }}
        variable C {{ type discrete [ 2 ] {{ y, n }}; }}
        probability ( C | Knows(a,b), B ) {{
          ({high}, {low}) 0.3, 0.7; ({low}, {low}) 0.1, 0.9;
          ({high}, {high}) 0.4, 0.6; ({low},{high}) 0.2, 0.8; }}"""
    ).document_state
    assert network.states("B") == (low, high)
    assert get_cpt(network, "C")[:, 0].tolist() == [0.1, 0.2, 0.3, 0.4]


@pytest.mark.parametrize(
    "states", [("10%", "%20"), ("[0;5[", "[5;9]"), ("(0, 5]", "(5, 9]"), ("<=5", "a//b")]
)
def test_net_unquoted_states_and_percent_in_node_name(states):
    network = read_text(
        f"""net {{ }} % states = (a b);
        node rate_% {{ states = ({" ".join(states)} ); % a comment (with brackets);
        label = "instance x : states = (y);"; }}
        potential (rate_%) {{ data = (0.25% first
        0.75); }}"""
    ).document_state
    assert network.states("rate_%") == states
    assert get_node(network, "rate_%").label == "instance x : states = (y);"
    assert get_cpt(network, "rate_%").tolist() == [[0.25, 0.75]]


def test_dsc_node_names_with_arguments():
    network = read_text(
        """belief network "N" node K(a,b) { type : discrete [ 2 ] = { "(0,5]", "(5,9]" }; }
        node H(a) { type : discrete [ 2 ] = { "y", "n" }; }
        probability ( H(a) | K(a,b) ) { (1) : 0.2, 0.8; (0) : 0.9, 0.1; }"""
    ).document_state
    assert network.arcs == (("K(a,b)", "H(a)"),)
    assert get_cpt(network, "H(a)")[:, 0].tolist() == [0.9, 0.2]


@pytest.mark.parametrize(
    ("table", "expected_first_row", "is_transposed"),
    [
        ("0.5 0.4 0.1 0.3 0.2 0.5 0.2 0.4 0.4", [0.5, 0.3, 0.2], True),
        ("0.5 0.4 0.1 0.5 0.4 0.1 0.5 0.4 0.1", [0.5, 0.4, 0.1], False),
    ],
)
def test_xmlbif_axis_order_is_decided_for_whole_file(table, expected_first_row, is_transposed):
    outcomes = "".join(f"<OUTCOME>{state}</OUTCOME>" for state in "xyz")
    addition = "".join(f"<VARIABLE><NAME>{name}</NAME>{outcomes}</VARIABLE>" for name in "CD")
    addition += f"<DEFINITION><FOR>D</FOR><GIVEN>C</GIVEN><TABLE>{table}</TABLE></DEFINITION>"
    text = (DIALECTS_DIRECTORY / "child_slowest.xml").read_text(encoding="utf-8")
    network = read_text(text.replace("</NETWORK>", addition + "</NETWORK>")).document_state
    assert get_cpt(network, "D")[0] == pytest.approx(expected_first_row)
    assert any("slowest" in remark for remark in network.remarks) == is_transposed
    assert (get_node(network, "B").cpd.is_complete) == is_transposed


def test_net_instances_and_several_classes_are_rejected():
    with pytest.raises(bngui.Error, match=r"line 5: I0 .*object-oriented"):
        bngui.load(DIALECTS_DIRECTORY / "instance.oobn")
    with pytest.raises(bngui.Error, match=r"several classes.*object-oriented"):
        read_text("class A { } class B { }")
