"""Conversion of names to identifiers."""

from bngui.formats.identifiers import sanitize_names


def test_sanitize_names_spells_out_signs():
    names = [">=7.5", "12+", "-1", "+1", "-INFINITY to 0", "a-b", "5-12"]
    assert sanitize_names(names, "identifier", are_node_names=False) == [
        "ge_7_5",
        "x12_plus",
        "minus_1",
        "plus_1",
        "minus_INFINITY_to_0",
        "a_b",
        "x5_12",
    ]
