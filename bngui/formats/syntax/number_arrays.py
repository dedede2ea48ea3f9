"""Bulk conversion between CPT values and text, in full precision."""

from collections.abc import Sequence

import msgspec

from bngui.model.cpds.discrete import DiscreteCpd

_PUNCTUATION_TO_SPACES = str.maketrans("(),", "   ")


def format_cpt_rows(cpd: DiscreteCpd, separator: str) -> list[str]:
    """Return each row of `cpd` with `separator` between values, in the shortest exact form."""
    if cpd.is_empty:
        return []
    rows = msgspec.json.encode(cpd.values.tolist()).decode()[2:-2]
    return rows.replace("],[", "\n").replace(",", separator).split("\n")


def format_nested_array(cpd: DiscreteCpd, parent_sizes: Sequence[int], separator: str) -> str:
    """Return the rows of `cpd` in parentheses, with one level of nesting for each parent."""
    groups = [f"({row})" for row in format_cpt_rows(cpd, separator)]
    group_separator = separator.strip() + "\n\t\t"
    for size in reversed(parent_sizes):
        groups = [
            f"({group_separator.join(groups[i : i + size])})" for i in range(0, len(groups), size)
        ]
    return groups[0]


def tokenize_nested_array(text: str) -> list[str]:
    """Return the value tokens of a parenthesized array, in row-major order."""
    return text.translate(_PUNCTUATION_TO_SPACES).split()
