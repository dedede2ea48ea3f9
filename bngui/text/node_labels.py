"""Classify node labels as LaTeX, italic symbols or plain text, and format them for panels."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from bngui.formatting import format_count, format_integer, get_greek_letter
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import get_template_id

MAX_LATEX_LENGTH = 200  # characters in a name or label
MAX_FORMULA_LENGTH = 500  # characters in one formula of a caption
MAX_LATEX_DEPTH = 12  # nested groups, fractions, roots, scripts and delimiters
_MAX_LISTED_INSTANCES = 4

_SCRIPT_PATTERN = r"[_^](?:\{[^{}]*\}|\d+|[^\W_]{1,2})"
_LATEX_PATTERN = re.compile(rf"\$.+\$|.*\\[A-Za-z].*|[^\W\d_](?:{_SCRIPT_PATTERN}){{1,2}}'*")
_SYMBOL_PATTERN = re.compile(r"[^\W_]{1,2}['′*]?|[^\W\d_]\d\d")
_SUBSCRIPT_CHARACTERS = "0123456789aehijklmnoprstuvx,+-"
_SUBSCRIPT_TRANSLATION = str.maketrans(_SUBSCRIPT_CHARACTERS, "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,₊₋")
_SUBSCRIPT_PATTERN = re.compile(rf"_([{_SUBSCRIPT_CHARACTERS}]|\{{[{_SUBSCRIPT_CHARACTERS}]+\}})")
_COMMAND_PATTERN = re.compile(r"\\(?:var)?([A-Za-z]+)")


def get_display_text(node: Node) -> str:
    """Return the label of `node`, or its name if it has no label."""
    return node.label or node.name


def classify_label(text: str) -> Literal["latex", "symbol", "words"]:
    """Return how to typeset `text`: as LaTeX, as a short italic symbol, or as upright text."""
    if len(text) <= MAX_LATEX_LENGTH and _LATEX_PATTERN.fullmatch(text):
        return "latex"
    return "symbol" if _SYMBOL_PATTERN.fullmatch(text) else "words"


def describe_network_size(network: Network) -> list[str]:
    """Return the parameter count, then the ground node count or the size of the joint table."""
    lines = [format_count(network.parameter_count, "parameter")]
    ground_network = network.ground_network
    if network.plates:
        return [*lines, f"{format_count(len(ground_network.nodes), 'node')} unrolled"]
    if ground_network.has_gaussian_nodes:
        return lines
    return [*lines, f"a full table has {format_integer(network.joint_parameter_count)}"]


def format_plain_label(node: Node) -> str:
    """Return the plain-text approximation of the label that the canvas shows for `node`."""
    return _format_plain_label(node.label, node.name)


def group_instances(
    network: Network, node_ids: Sequence[int]
) -> tuple[Sequence[int], list[tuple[str, int, int]]]:
    """Split `node_ids` into ids to list individually and groups of instances of one template.

    A group is (template name, instances in `node_ids`, instances in total), and is formed if more
    than `_MAX_LISTED_INSTANCES` are present.
    """
    if not network.instance_ids_by_name or len(node_ids) <= _MAX_LISTED_INSTANCES:
        return node_ids, []
    count_by_template = Counter(map(get_template_id, node_ids))
    group_by_template = {
        get_template_id(instance_ids[0]): (_format_plain_label("", name), count, len(instance_ids))
        for name, instance_ids in network.instance_ids_by_name.items()
        if instance_ids
        and (count := count_by_template[get_template_id(instance_ids[0])]) > _MAX_LISTED_INSTANCES
    }
    ungrouped_templates = count_by_template.keys() - group_by_template.keys()
    return [
        node_id for node_id in node_ids if get_template_id(node_id) in ungrouped_templates
    ] if ungrouped_templates else [], list(group_by_template.values())


def format_plain_labels(network: Network, node_ids: Sequence[int]) -> list[str]:
    """Return the plain-text labels of `node_ids`, with one label for each group of instances."""
    ungrouped_ids, groups = group_instances(network, node_ids)
    group_labels = (
        f"all {count:,} copies of {name}" if count == total else f"{count:,} copies of {name}"
        for name, count, total in groups
    )
    return [
        *(format_plain_label(network.nodes[node_id]) for node_id in ungrouped_ids),
        *group_labels,
    ]


@lru_cache(maxsize=4096)
def _format_plain_label(label: str, name: str) -> str:
    for text in filter(None, (label, name)):
        if classify_label(text) != "latex":
            return " ".join(text.split())
        if "\\" not in (plain := convert_latex_to_unicode(text)):
            return plain
    return name


def convert_latex_to_unicode(text: str) -> str:
    """Replace Greek letters, hats and subscripts with Unicode, and leave other commands."""
    plain = _COMMAND_PATTERN.sub(
        lambda match: get_greek_letter(match[1]) or match[0], _convert_hat_accents(text.strip("$"))
    )
    return _SUBSCRIPT_PATTERN.sub(
        lambda match: match[1].strip("{}").translate(_SUBSCRIPT_TRANSLATION), plain
    )


def _convert_hat_accents(text: str) -> str:
    return re.sub(r"\\hat\s*\{?(\w)\}?(?!\w)", "\\1\u0302", text)
