"""Formatting of probabilities."""

from bngui.text.posteriors import format_probability


def test_format_probability_rounds_ties_to_even():
    assert [*map(format_probability, (0.2125 - 1e-16, 0.2125 + 1e-16, 0.7875))] == [
        "0.212",
        "0.212",
        "0.788",
    ]
