"""The text of the tables that are displayed beside nodes."""

import math
from dataclasses import replace

import numpy as np

from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.text.runs import to_plain_text
from bngui.viewmodel.cpt_table import build_cpt_table
from tests.support.networks import (
    build_template_network,
    get_node,
    load_example,
    parse_graph,
    with_cpt,
    with_random_cpts,
)


def format_table(net, name):
    """Return the lines of the node's table, with "!" after an unfinished row."""
    table = build_cpt_table(net.network, get_node(net, name))
    rows = [
        " | ".join(map(to_plain_text, row.conditions + row.values)) + "!" * row.is_unfinished
        for row in (table.header, *table.rows)
    ]
    return list(filter(None, [to_plain_text(table.title), *rows, *table.notes]))


def test_boolean_node_shows_only_the_probability_of_true():
    assert format_table(load_example("burglary"), "Alarm") == [
        "Burglary | Earthquake | P(Alarm)",
        "true | true | 0.95",
        "true | false | 0.94",
        "false | true | 0.29",
        "false | false | 0.001",
    ]


def test_probability_is_not_rounded_to_one():
    assert (
        format_table(with_cpt(parse_graph("a -> b"), "a", [[0.999999, 1e-6]]), "a")[1] == "0.999999"
    )


def test_unfinished_rows_are_marked_and_show_every_column():
    net = parse_graph("a -> b")
    assert format_table(net, "a") == ["P(a)", "?!", "unfinished"]
    assert format_table(with_cpt(net, "b", [[0.2, 0.8], [0.5, math.nan]]), "b") == [
        "P(b)",
        "a | true | false",
        "true | 0.2 | 0.8",
        "false | 0.5 | ?!",
        "unfinished",
    ]


def test_large_table_is_truncated_with_counts():
    lines = format_table(with_random_cpts(parse_graph("a -> c <- b"), seed=0, sizes=(10,)), "c")
    assert len(lines) == 2 + 16 + 2 and lines[-2:] == ["and 84 more rows", "and 2 more states"]
    net = parse_graph("; ".join(f"p{index} -> c" for index in range(30)))
    assert format_table(net, "c") == ["P(c)", "1,073,741,824 rows, too many to show"]


def test_noisy_or_lists_the_causes_that_have_an_effect():
    net = parse_graph("a -> b")
    cpd = NoisyMaxCpd.from_effects(np.array([[0.8, 0.2], [0, 1], [0.01, 0.99]]), (1, 0))
    assert format_table(net.with_nodes([replace(get_node(net, "b"), cpd=cpd)]), "b") == [
        "Cause | P(b)",
        "a = true | 0.8",
        "leak | 0.01",
        "noisy-OR: each cause alone",
    ]


def test_gaussian_node_shows_its_expressions():
    net = build_template_network("a -> b", gaussian={"a": ("0", "1"), "b": ("2**3*a", "0.5^2")})
    assert format_table(net, "b") == ["b | Gaussian", "mean | 2**3 · a", "variance | 0.5²"]
