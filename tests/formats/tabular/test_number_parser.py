"""The number parser and the header rule, and every kind of input that uses them."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bngui
from bngui.formats.tabular.cpt_cells import parse_cells, parse_probability
from bngui.formats.tabular.joint_table import parse_joint_table
from bngui.formats.tabular.number_parser import AmbiguousNumberError, NumberParser, format_number
from bngui.formats.tabular.value_lists import parse_values, parse_weights
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.network import Network
from bngui.model.node import Node
from tests.support.networks import get_node, load_example

REAL_NODE = Node(0, "x", cpd=FixedParameter())
MALFORMED_VALUES = ["<5", "$5", "5 kg", "<0.001", "#DIV/0!", "inf", "about 5", "1e999", "(2.5)"]


def parse_gauge_cells(text):
    document_state = load_example("fuel-gauge")
    node = get_node(document_state, "Gauge")
    return parse_cells(document_state.network, node, text).values.tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,200", "0,5"], 1.2),
        (["1,200", "0.5"], 1200),
        (["1,200", "1,000,000"], 1200),
        (["1.200", "0,5"], 1200),
        (["1.200"], 1.2),
        (["0,125"], 0.125),
        (["1 200"], 1200),
        (["1\u202f200,5"], 1200.5),
        (["1'200.5"], 1200.5),
        (["12,34,567"], 1234567),
        (["\u20132"], -2),
        (["\uff11\uff12"], 12),
        (["10²"], None),
    ],
)
def test_parser_resolves_first_cell_from_all_cells(cells, expected):
    assert NumberParser(cells).parse_cell(cells[0]) == expected


@pytest.mark.parametrize("cells", [["1,200"], ["1,200", "7"], ["1,200", "0.5", "0,5"]])
def test_parser_rejects_ambiguous_number(cells):
    with pytest.raises(AmbiguousNumberError, match="1,200"):
        NumberParser(cells).parse_cell(cells[0])


@given(st.floats(-1e30, 1e30), st.sampled_from(".,"))
def test_formatted_number_round_trips(value, decimal_mark):
    text = format_number(value, decimal_mark)
    assert NumberParser([text]).parse_cell(text) == value


@given(st.lists(st.sampled_from([*"019.,-/% \n;", "e", "e999", "nan", "inf"])).map("".join))
def test_lists_never_contain_nan_or_infinity(text):
    for parse_list in (lambda: parse_values(REAL_NODE, text, 3), lambda: parse_weights(text, 2)):
        try:
            values = parse_list()
        except bngui.Error:
            continue
        assert all(value is None or math.isfinite(value) for value in values)


@pytest.mark.parametrize(
    "parse_input",
    [
        lambda: parse_probability("1,200"),
        lambda: parse_gauge_cells("1,880\t120\n35\t7"),
        lambda: parse_gauge_cells("1.880\t120\n35\t7"),
        lambda: parse_weights("1,000:1", 2),
        lambda: parse_values(REAL_NODE, "1,200", 1),
        lambda: parse_values(REAL_NODE, "1,200\n7\n8", 3),
        lambda: parse_values(REAL_NODE, "1.200\n350\n2.400", 3),
        lambda: parse_joint_table("a\tcount\nyes\t1,880\nno\t120", Network()),
    ],
)
def test_every_input_rejects_ambiguous_number(parse_input):
    with pytest.raises(bngui.Error, match="decimal mark or a thousands separator"):
        parse_input()


@pytest.mark.parametrize("text", ["0.1,0.9", "0.1, 0.9", "0,1 0,9", "0,1;0,9", "10% : 90%"])
def test_likelihood_accepts_each_delimiter(text):
    assert parse_weights(text, 2) == [0.1, 0.9]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2.5\n-\n3.5", [2.5, None, 3.5]),
        ("1 200\n3\n4", [1200, 3, 4]),
        ("\u20132\n3\n4\n5", [-2, 3, 4, 5]),
        ("#N/A\n3\n4\n5", [None, 3, 4, 5]),
        ("height\n-\n3\n4", [None, 3, 4]),
        ("0.1,0.9,0.2", [0.1, 0.9, 0.2]),
    ],
)
def test_value_list_keeps_positions(text, expected):
    assert parse_values(REAL_NODE, text, 3) == expected


def test_value_list_rejects_possible_units_row():
    with pytest.raises(bngui.Error, match=r"Row 2 .* unit or a missing value"):
        parse_values(REAL_NODE, "height\n-\n1\n2\n3", 3)


@pytest.mark.parametrize("cell", MALFORMED_VALUES)
def test_malformed_first_value_is_rejected_at_its_position(cell):
    with pytest.raises(bngui.Error, match="Value 1 for x"):
        parse_values(REAL_NODE, f"{cell}\n1\n2\n3", 3)
    with pytest.raises(bngui.Error, match="row 1, column 1"):
        parse_gauge_cells(f"{cell}\n0.2\n0.3")
    with pytest.raises(bngui.Error, match="row 1, column 2"):
        parse_gauge_cells(f"0.5\t{cell}\n0.2\t0.8")
    with pytest.raises(bngui.Error, match="row 2, column 2"):
        parse_joint_table(f"a\tp\nlow\t{cell}\nmid\t1\nhigh\t2", Network())


def test_joint_table_keeps_first_row_with_grouped_count():
    joint = parse_joint_table("Survey\n\na\tcount\nlow\t1 200\nhigh\t800\nTotal\t2 000", Network())
    assert (joint.variable_names, joint.state_names) == (["a"], [("low", "high")])
    assert joint.probabilities.tolist() == [0.6, 0.4]


def test_joint_table_requires_header():
    with pytest.raises(bngui.Error, match="header row"):
        parse_joint_table("yes\tyes\t<5\nyes\tno\t7\nno\tyes\t1\nno\tno\t2", Network())
