"""Typesetting of a network's factorization and of the probability of the evidence."""

from collections.abc import Iterable, Iterator, Sequence

from bngui.formatting import format_list
from bngui.graphics.typesetting.fonts import get_serif_font, measure_text_width
from bngui.graphics.typesetting.paragraphs import (
    TextBox,
    TextFragment,
    create_fragment,
    typeset_run,
)
from bngui.model.network import Network
from bngui.text.factorization import Factor, Factorization, Variable, build_factor, build_variables
from bngui.text.node_labels import classify_label
from bngui.text.runs import TextRun


def typeset_joint(
    factorization: Factorization, font_size: int, *, lists_variables: bool
) -> TextBox:
    """Return the left-hand side `p(...) =`, with a `do(...)` clause for any intervention."""
    network, intervened_ids = factorization.network, factorization.intervened_ids
    arguments = (
        _typeset_instance_sets(network, factorization.variable_ids, font_size)
        if lists_variables
        else [create_fragment("…", font_size)]
    )
    if intervened_ids:
        intervened_names = (
            _typeset_instance_sets(network, intervened_ids, font_size)
            if len(intervened_ids) < 3
            else [create_fragment("…", font_size)]
        )
        arguments += [
            create_fragment("\u2009|\u2009do(", font_size),
            *intervened_names,
            create_fragment(")", font_size),
        ]
    return TextBox(
        (
            create_fragment("p", font_size, True),
            create_fragment("(", font_size),
            *arguments,
            create_fragment(")  = ", font_size),
        )
    )


def iter_factor_boxes(
    network: Network, node_ids: Iterable[int], font_size: int, max_width: float
) -> Iterator[TextBox]:
    """Yield the factor of each node. A factor wider than `max_width` elides its last parents."""
    for node_id in node_ids:
        factor = build_factor(network, node_id)
        fragments = [
            *_iter_product_signs(factor, font_size),
            create_fragment("p", font_size, True),
            create_fragment("(", font_size),
            _typeset_variable(factor.child, font_size),
        ]
        for index, parent in enumerate(factor.parents):
            parent_fragments = [
                create_fragment(", " if index else "\u2009|\u2009", font_size),
                _typeset_variable(parent, font_size),
            ]
            if TextBox((*fragments, *parent_fragments)).width > max_width - 2.5 * font_size:
                fragments += [parent_fragments[0], create_fragment("…", font_size)]
                break
            fragments += parent_fragments
        yield TextBox((*fragments, create_fragment(")", font_size)), node_id)


def typeset_evidence_probability(
    observation_texts: Sequence[str],
    intervention_texts: Sequence[str],
    probability_text: str,
    font_size: int,
    max_width: float,
) -> TextBox:
    """Return a term such as `p(Gauge = empty | do(Fuel = full)) = 0.26`.

    Fewer findings are listed if the term would exceed `max_width`.
    """
    font = get_serif_font(font_size)
    for max_findings in (6, 3, 1):
        parts = (
            format_list(part, max_findings, conjunction="")
            for part in (observation_texts, intervention_texts)
            if part
        )
        text = f"({' | '.join(parts)})  =  {probability_text}"
        if measure_text_width(text, font) + font_size <= max_width:
            break
    else:
        text = f"(evidence)  =  {probability_text}"
    return TextBox(
        (
            create_fragment("p", font_size, True),
            TextFragment(text, font, measure_text_width(text, font)),
        )
    )


def typeset_ellipsis(font_size: int) -> TextBox:
    """Return the ellipsis that replaces omitted factors."""
    return TextBox((create_fragment("…", font_size),))


def _iter_product_signs(factor: Factor, font_size: int) -> Iterator[TextFragment]:
    for index_name in factor.index_names:
        yield create_fragment("∏", font_size)
        subscript = create_fragment(f"{index_name}\u2009", round(font_size * 0.7), italic=True)
        yield subscript._replace(baseline_offset=font_size * 0.3)


def _typeset_variable(variable: Variable, font_size: int) -> TextFragment:
    return typeset_run(TextRun(variable.label, classify_label(variable.label)), font_size)


def _typeset_instance_sets(
    network: Network, node_ids: Iterable[int], font_size: int
) -> list[TextFragment]:
    """Return comma-separated labels, with a plated node in braces as the set of its instances."""
    fragments = []
    for variable in build_variables(network, node_ids):
        name = _typeset_variable(variable, font_size)
        fragments += (
            [create_fragment("{", font_size), name, create_fragment("}", font_size)]
            if variable.is_plated
            else [name]
        )
        fragments.append(create_fragment(", ", font_size))
    return fragments[:-1]
