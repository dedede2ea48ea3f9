"""A node's CPT and a network's factorization as LaTeX."""

import itertools
import math
from collections.abc import Iterable

from bngui.errors import LimitError, QueryError
from bngui.formats.latex.escaping import escape_latex, format_name_latex, format_name_math
from bngui.formatting import format_integer
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState
from bngui.text.factorization import (
    Factor,
    build_factor,
    build_factorization,
    build_variables,
)
from bngui.text.node_labels import get_display_text

MAX_TABLE_CELLS = 100_000
_FACTORS_PER_LINE = 5
_MAX_LISTED_VARIABLES = 12


def format_cpt_latex(network: Network, node: Node) -> str:
    """Return the CPT of `node` as a `tabular` with booktabs rules. An empty cell stays empty."""
    if not node.is_discrete:
        raise QueryError(f"{node.name} is not discrete, so it has no table.")
    row_count, state_count = network.count_rows(node), len(node.states)
    if row_count * state_count > MAX_TABLE_CELLS:
        raise LimitError(
            f"The table of {node.name} has {format_integer(row_count * state_count)} cells; LaTeX "
            f"is written for up to {MAX_TABLE_CELLS:,}."
        )
    axis_titles = []
    labels_by_axis = []
    for title, axis_labels in network.get_row_axes(node):
        is_parent_axis = title in network.id_by_name and not node.is_noisy_max
        axis_titles.append(
            format_name_latex(
                get_display_text(network.nodes[network.id_by_name[title]])
                if is_parent_axis
                else title
            )
        )
        labels_by_axis.append(list(map(escape_latex, axis_labels)))
    if node.cpd.is_empty:
        rows = [[math.nan] * state_count] * row_count
    else:
        rows = node.discrete_cpd.values.tolist()
    heading = f"${_format_factor(build_factor(network, node.id))}$"
    if node.is_noisy_max:
        heading += ", by each cause alone"
    lines = [
        r"% Needs \usepackage{amsmath,booktabs}",
        f"\\begin{{tabular}}{{{'l' * len(axis_titles)}{'r' * state_count}}}",
        r"  \toprule",
        _format_row(
            [*[""] * len(axis_titles), f"\\multicolumn{{{state_count}}}{{c}}{{{heading}}}"]
        ),
        _format_row([*axis_titles, *map(escape_latex, node.states)]),
        r"  \midrule",
        *(
            _format_row([*row_labels, *map(_format_number, row)])
            for row_labels, row in zip(itertools.product(*labels_by_axis), rows, strict=True)
        ),
        r"  \bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def format_factorization_latex(document_state: DocumentState) -> str:
    """Return the factorization as an `align*` environment; it is truncated under intervention."""
    left_side, factors = format_factorization_terms(document_state)
    lines = [
        " \\, ".join(factors[i : i + _FACTORS_PER_LINE])
        for i in range(0, len(factors), _FACTORS_PER_LINE)
    ]
    body = " \\\\\n  &\\quad \\times ".join(lines) or "1"
    environment = f"\\begin{{align*}}\n  {left_side}\n  &= {body}\n\\end{{align*}}\n"
    return "% Needs \\usepackage{amsmath}\n" + environment


def format_factorization_terms(document_state: DocumentState) -> tuple[str, list[str]]:
    """Return the left-hand side and the factors of the factorization, as LaTeX math."""
    network, factorization = document_state.network, build_factorization(document_state)
    arguments = (
        _format_instance_sets(network, factorization.variable_ids)
        if len(factorization.variable_ids) <= _MAX_LISTED_VARIABLES
        else "\\dots"
    )
    if factorization.intervened_ids:
        intervened_text = _format_instance_sets(network, factorization.intervened_ids)
        arguments += f" \\mid \\mathrm{{do}}({intervened_text})"
    factors = (build_factor(network, node_id) for node_id in factorization.factor_ids)
    return f"p({arguments})", [
        "".join(f"\\prod_{{{format_name_math(name)}}} " for name in factor.index_names)
        + _format_factor(factor)
        for factor in factors
    ]


def _format_factor(factor: Factor) -> str:
    child = format_name_math(factor.child.label)
    parents = ", ".join(format_name_math(parent.label) for parent in factor.parents)
    return f"p({child} \\mid {parents})" if parents else f"p({child})"


def _format_instance_sets(network: Network, node_ids: Iterable[int]) -> str:
    """Return the labels of `node_ids`, with a plated node in braces as the set of its instances."""
    return ", ".join(
        f"\\{{{format_name_math(label)}\\}}" if is_plated else format_name_math(label)
        for label, is_plated in build_variables(network, node_ids)
    )


def _format_row(cells: Iterable[str]) -> str:
    return f"  {' & '.join(cells)} \\\\"


def _format_number(value: float) -> str:
    if math.isnan(value):
        return ""
    mantissa, _, exponent = f"{value:.8g}".partition("e")
    return f"${mantissa} \\times 10^{{{int(exponent)}}}$" if exponent else mantissa
