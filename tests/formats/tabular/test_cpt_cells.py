"""Parsing and formatting CPT cells for the clipboard."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import bngui
from bngui.edits.cpts import fill_uniform_rows, set_cells
from bngui.formats.tabular.cpt_cells import format_cells, parse_cells, parse_probability
from tests.support.networks import get_cpt, get_node, load_example, parse_graph, with_cpt

GAUGE_CPT = [[0.8, 0.2], [0.25, 0.75], [0.3, 0.7], [0.1, 0.9]]
TEXT_WITH_HEADERS = (
    "Battery\tFuel\tfull\tempty\ncharged\tfull\t0.8\t0.2\ncharged\tempty\t0.25\t0.75\n"
    "flat\tfull\t0.3\t0.7\nflat\tempty\t0.1\t0.9\n"
)
TEXT_WITHOUT_HEADERS = "0.8\t0.2\n0.25\t0.75\n0.3\t0.7\n0.1\t0.9\n"


def paste_cells(text, *start_indices, net=None, name="Gauge"):
    net = net or load_example("fuel-gauge")
    node = get_node(net, name)
    block = parse_cells(net.network, node, text, *start_indices)
    return get_cpt(set_cells(fill_uniform_rows(net, node.id), node.id, *block), name).tolist()


@pytest.mark.parametrize(
    "text", ["0.25", "0,25", ".25", "25%", "25\u00a0%", "1/4", " 1 / 4 ", "2.5e-1"]
)
def test_parse_probability_accepts_each_notation(text):
    assert parse_probability(text) == 0.25


@pytest.mark.parametrize("text", ["-0.1", "abc", "1/0", "nan", "inf", "1e999", "0.1.2", "1_0"])
def test_parse_probability_rejects_invalid_text(text):
    with pytest.raises(bngui.Error, match="not a probability"):
        parse_probability(text)


@pytest.mark.parametrize(
    "text",
    [
        TEXT_WITHOUT_HEADERS,
        TEXT_WITHOUT_HEADERS.replace("\t", " "),
        TEXT_WITHOUT_HEADERS.replace("\t", ","),
        TEXT_WITHOUT_HEADERS.replace("\t", ", "),
        TEXT_WITHOUT_HEADERS.replace(".", ","),
        TEXT_WITHOUT_HEADERS.replace(".", ",").replace("\t", ";"),
        TEXT_WITHOUT_HEADERS.replace(".", ",").replace("\t", " "),
        "full\tempty\n" + TEXT_WITHOUT_HEADERS,
        "80%\t20%\n1/4\t3/4\n30 %\t70 %\n.1\t.9",
        TEXT_WITH_HEADERS,
        TEXT_WITH_HEADERS.upper(),
        TEXT_WITH_HEADERS.replace("\t", ","),
        TEXT_WITH_HEADERS.partition("\n")[2],
        TEXT_WITH_HEADERS.replace("Battery\tFuel", "\t"),
        TEXT_WITH_HEADERS.replace("full\tempty\n", "P(Gauge=full)\tP(Gauge = empty)\n", 1),
        TEXT_WITH_HEADERS.replace("charged\tempty", "\tempty"),
        "Table 8.1\t\t\t\n\n" + TEXT_WITH_HEADERS.replace("\n", "\t\r\n\r\n"),
        "Fuel\tBattery\tempty\tfull\nempty\tflat\t.9\t.1\nfull\tflat\t.7\t.3\n"
        "empty\tcharged\t.75\t.25\nfull\tcharged\t.2\t.8",
        "Battery\tcharged\t\tflat\t\nFuel\tfull\tempty\tfull\tempty\n"
        "full\t.8\t.25\t.3\t.1\nempty\t.2\t.75\t.7\t.9",
        "full\t.8\t.25\t.3\t.1\nempty\t.2\t.75\t.7\t.9",
    ],
)
def test_paste_accepts_each_table_layout(text):
    assert paste_cells(text) == GAUGE_CPT
    assert paste_cells(text, 2, 1) == GAUGE_CPT


def test_partial_paste_starts_at_current_cell():
    assert paste_cells("0.3\n0.4", 1, 1) == [[0.5, 0.5], [0.5, 0.3], [0.5, 0.4], [0.5, 0.5]]


def test_paste_distinguishes_numeric_state_names_from_values():
    net = parse_graph("a -> b")
    net = net.with_nodes(replace(n, states=("0", "1")) for n in net.network.nodes.values())
    for text in ("0\t1\n1\t0", "0\t1\n0\t1\n1\t0", "a\t1\t0\n1\t0\t1\n0\t1\t0", "0\t0\t1\n1\t1\t0"):
        assert paste_cells(text, net=net, name="b") == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no cells"),
        ("hello", "no numbers"),
        (TEXT_WITHOUT_HEADERS + "0.5\t0.5", "5 rows of 2 numbers will not fit"),
        (TEXT_WITHOUT_HEADERS.replace("0.3", "x"), "“x”"),
        (TEXT_WITH_HEADERS.replace("flat", "dead"), "“dead” is not a state of Battery"),
        (TEXT_WITH_HEADERS.replace("flat", "charged"), "two rows for Battery = charged"),
        ("Fuel\tfull\tempty\nfull\t.5\t.5", "no column for the parent Battery"),
        ("low\thigh\n" + TEXT_WITHOUT_HEADERS, "“low”|“high”"),
    ],
)
def test_paste_rejects_mismatched_table(text, message):
    with pytest.raises(bngui.Error, match=message):
        paste_cells(text)


@given(
    st.lists(
        st.sampled_from(["=1+1", "-x", "@a", "5-12", "0", "1", 'a "b"', "a,b", "'q", "Ü"]),
        min_size=4,
        max_size=4,
        unique=True,
    ),
    st.sampled_from(".,"),
)
def test_copy_escapes_formula_like_states_and_round_trips(states, decimal_mark):
    net = parse_graph("p -> c")
    parent, child = net.network.nodes.values()
    net = net.with_nodes(
        [replace(parent, states=tuple(states[:2])), replace(child, states=tuple(states[2:]))]
    )
    net = with_cpt(net, "c", rows := [[1 / 3, 2 / 3], [1e-7, 1 - 1e-7]])
    text = format_cells(net.network, get_node(net, "c"), np.arange(2), [0, 1], True, decimal_mark)
    assert not any(cell.startswith(("=", "-", "@", "5-")) for cell in text.split())
    assert paste_cells(text, net=net, name="c") == rows


@st.composite
def draw_index_range(draw, size):
    start = draw(st.integers(0, size - 1))
    return range(start, draw(st.integers(start + 1, size)))


@settings(max_examples=300, deadline=None)
@given(st.data(), st.booleans(), st.sampled_from(".,"))
def test_copy_then_paste_of_any_rectangle_is_identity(data, has_headers, decimal_mark):
    net = parse_graph(data.draw(st.sampled_from(["c", "p -> c", "p -> c; q -> c"])))
    state_names = st.sampled_from(["ab", "abc", "01", "012", "123", "xyzw", ["-", "NA"]])
    net = net.with_nodes(
        [replace(node, states=tuple(data.draw(state_names))) for node in net.network.nodes.values()]
    )
    node = get_node(net, "c")
    shape = net.network.count_rows(node), len(node.states)
    values = st.sampled_from([np.nan, 0, 1, 2, 0.5, 1 / 3, 1e-7, 1.234, 2.5, 1880])
    table = data.draw(arrays(np.float64, shape, elements=values, fill=st.just(np.nan)))
    net = with_cpt(net, "c", table)
    rows, columns = (data.draw(draw_index_range(size)) for size in shape)
    node = get_node(net, "c")
    text = format_cells(net.network, node, np.array(rows), columns, has_headers, decimal_mark)
    block = parse_cells(net.network, node, text, rows.start, columns.start)
    assert (block.row_indices.tolist(), list(block.state_indices)) == (list(rows), list(columns))
    np.testing.assert_array_equal(block.values, table[np.ix_(rows, columns)])


def test_missing_marker_and_empty_row_keep_their_positions():
    expected = [[np.nan, 0.2], [np.nan, np.nan], [0.3, 0.7], [0.5, 0.5]]
    np.testing.assert_array_equal(paste_cells("#N/A\t0.2\n\t\n0.3\t0.7\n"), expected)
