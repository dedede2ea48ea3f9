"""The text notation for arcs and queries."""

import pytest

import bngui
from bngui.formats.notation import apply_arc_notation, apply_query_notation, format_query
from tests.support.networks import load_example, parse_graph


@pytest.mark.parametrize(
    "text", ["a -> c <- b", "a->c<-b", "a → c ← b", "a, b --> c", "{a, b} -> c", "a -> c; b -> c;"]
)
def test_arc_notation_accepts_each_collider_syntax(text):
    assert sorted(parse_graph(text).arcs) == [("a", "c"), ("b", "c")]


def test_arc_notation_reuses_existing_nodes():
    net = apply_arc_notation(load_example("burglary"), "burglary -> alarm -> Police come")
    assert net.names == (*load_example("burglary").names, "Police come")
    assert parse_graph('x -> X -> "a, b" -> w_{i,j}').names == ("x", "X", "a, b", "w_{i,j}")


@pytest.mark.parametrize(
    "text",
    ["a _|_ b | c, f", "a⊥b|c,f", "A _||_ B | c f", "a _|_ b given c, f", "{a} ⫫ b | {c, f}"],
)
def test_query_notation_accepts_each_syntax(text):
    net = apply_query_notation(load_example("descendant"), text)
    assert format_query(net.network, net.query) == "a _|_ b | c, f"


@pytest.mark.parametrize(
    ("apply_notation", "text", "message"),
    [
        (apply_arc_notation, "a ->", "each end"),
        (apply_arc_notation, "a <-> b", "one head"),
        (apply_arc_notation, "c -> a", "cycle"),
        (apply_query_notation, "a _|_", "each side"),
        (apply_query_notation, "a _|_ z", "no node named “z”"),
        (apply_query_notation, "a _|_ b | a", "one role"),
        (apply_query_notation, "a _|_ b _|_ c", "one question"),
    ],
)
def test_invalid_notation_error_names_cause(apply_notation, text, message):
    with pytest.raises(bngui.Error, match=message):
        apply_notation(load_example("descendant"), text)
