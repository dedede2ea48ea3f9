"""Parsing and formatting lists of observed values."""

import pytest

import bngui
from bngui.formats.tabular.value_lists import format_values, parse_values
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.node import Node

GAUSSIAN_NODE = Node(0, "x", cpd=GaussianExpressions())
DISCRETE_NODE = Node(0, "c", ("Heads", "Tails"))


@pytest.mark.parametrize(
    "text",
    [
        "0.8, -1.25, 3",
        "0.8,-1.25,3",
        "[0.8 -1.25 3]",
        "0,8; −1,25; 3",
        "0,8 -1,25 3",
        "0,8, -1,25, 3",
        "0.8\t-1.25\t3\n",
        "\ufeffWeek 3\r\n\r\nheight (m)\r\n0,8\r\n-1,25\r\n3\r\n\r\n",
        '"x"\r"0,8"\r"-1,25"\r"3"',
        "4/5\n-125%\n3e0",
    ],
)
def test_parse_values_accepts_each_list_layout(text):
    assert parse_values(GAUSSIAN_NODE, text, 3) == [0.8, -1.25, 3]


def test_missing_values_keep_their_indices():
    assert parse_values(GAUSSIAN_NODE, "x\n\n1\n\nNA\n2\n", 5) == [None, 1, None, None, 2]
    assert parse_values(GAUSSIAN_NODE, "x\n\n1\n\nNA\n2\n", 3) == [1, None, 2]
    assert parse_values(DISCRETE_NODE, "toss\nheads\n?\nTails") == [0, None, 1]
    assert parse_values(GAUSSIAN_NODE, "0,5") == [0.5]
    assert parse_values(GAUSSIAN_NODE, "1,2,3") == [1, 2, 3]
    for node, values in (
        (GAUSSIAN_NODE, [None, 1e-7, -2.0]),
        (GAUSSIAN_NODE, [0.0, 1.0]),
        (DISCRETE_NODE, [1, None, 0]),
    ):
        assert parse_values(node, format_values(node, values)) == values


@pytest.mark.parametrize(
    ("node", "text", "message"),
    [
        (GAUSSIAN_NODE, "1\n2\nthree", "Value 3 for x is “three”"),
        (GAUSSIAN_NODE, "1.2.3\n2", "Value 1 for x"),
        (GAUSSIAN_NODE, "x\n#DIV/0!\n2", "Value 1 for x"),
        (GAUSSIAN_NODE, "about 0.8\n2", "Value 1 for x"),
        (GAUSSIAN_NODE, "1\n\n2", "Row 2 of the values is empty"),
        (GAUSSIAN_NODE, "1\t2\n3\t4", "several columns"),
        (GAUSSIAN_NODE, "1,250\n980", "thousands separator"),
        (DISCRETE_NODE, "Heads, Edge", "not Heads or Tails"),
    ],
)
def test_parse_values_rejects_invalid_list(node, text, message):
    with pytest.raises(bngui.Error, match=message):
        parse_values(node, text)
