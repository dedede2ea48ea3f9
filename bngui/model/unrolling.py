"""Unroll a template network, with plates and expressions, into its ground network."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from bngui.errors import EditError, LimitError
from bngui.formatting import format_integer, quote_text
from bngui.model.cpds.base import Cpd
from bngui.model.cpds.linear_gaussian import PLACEHOLDER_GAUSSIAN
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.gaussian_evaluation import build_ground_gaussian_cpds
from bngui.model.node import Node
from bngui.model.plated_graph import MAX_ARCS, MAX_NODES, PlatedGraph
from bngui.model.plates import MAX_PLATE_DEPTH, PlatePath, count_instances, get_common_plates

_SUBSCRIPT_PATTERN = re.compile(r"(.+?)_(?:\{([^{}]*)\}|([^_{}]+))")
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SYMBOL_PATTERN = re.compile(r"\\.*|[^\W\d_]")


def unroll_network(network: PlatedGraph) -> tuple[dict[int, Node], dict[str, Sequence[int]]]:
    """Return the ground nodes, and the instance ids of each plated name and fixed parameter.

    A node whose CPD cannot be evaluated gets an `error_message` and an empty CPD, so that the
    posteriors that require it are not reported.
    """
    check_ground_network_size(network)
    nodes: dict[int, Node] = {}
    instance_ids_by_name: dict[str, Sequence[int]] = {}
    for node in network.nodes.values():
        if node.is_fixed:
            instance_ids_by_name[node.name] = ()
            continue
        nodes.update((instance.id, instance) for instance in _build_instances(network, node))
        if node.plate_id is not None:
            instance_ids_by_name[node.name] = network.get_instance_ids(node.id)
    names = [*instance_ids_by_name, *(node.name for node in nodes.values())]
    if len(set(names)) < len(names):
        (name, _), *_ = Counter(names).most_common(1)
        raise EditError(
            f"With the plates unrolled, two nodes would be named {quote_text(name)}. Rename one."
        )
    return nodes, instance_ids_by_name


def strip_plate_subscript(text: str, plate_path: PlatePath) -> str:
    """Return `x` for `x_n`, if the subscript consists of the index names of `plate_path`."""
    text = text.strip("$")
    index_pattern = "|".join(re.escape(plate.index_name) for plate in plate_path)
    match = _SUBSCRIPT_PATTERN.fullmatch(text)
    has_plate_subscript = (
        match
        and plate_path
        and re.fullmatch(rf"(?:{index_pattern}|[, ])++", match[2] or match[3] or "")
    )
    return match[1] if match and has_plate_subscript else text


def format_instance_names(
    node: Node, plate_path: PlatePath, subscripts: Iterable[str]
) -> Iterable[tuple[str, str]]:
    """Return (name, label) for each subscript: `x_12` and `x_{12}`, or `Word_3` and `Word₃`."""
    if not plate_path:
        return [(node.name, node.label)]
    name = strip_plate_subscript(node.name, plate_path)
    label = strip_plate_subscript(node.label or node.name, plate_path)
    prefix, suffix = ("_{", "}") if len(plate_path) > 1 else ("_", "")
    if _SYMBOL_PATTERN.fullmatch(label) and "_" not in label:
        return (
            (f"{name}{prefix}{subscript}{suffix}", f"{label}_{{{subscript}}}")
            for subscript in subscripts
        )
    if match := re.fullmatch(r"(\\\w+|[^\W\d_])_\{?(\w)\}?", label):
        return (
            (f"{name}{prefix}{subscript}{suffix}", f"{match[1]}_{{{match[2]},{subscript}}}")
            for subscript in subscripts
        )
    return (
        (
            f"{name}{prefix}{subscript}{suffix}",
            label
            + (
                subscript.translate(_SUBSCRIPT_DIGITS)
                if subscript[0].isdigit()
                else f"[{subscript}]"
            ),
        )
        for subscript in subscripts
    )


def list_parent_instances(
    network: PlatedGraph, parent: Node, plate_path: PlatePath
) -> list[tuple[int, ...]]:
    """Return the ids of the instances of `parent` for each instance of a child in `plate_path`.

    They are the instances that have the same indices as the child in the common plates.
    """
    instance_ids = network.get_instance_ids(parent.id)
    common_count = count_instances(get_common_plates(plate_path, network.get_plate_path(parent)))
    block_size = len(instance_ids) // common_count
    repeat_count = count_instances(plate_path) // common_count
    blocks = (
        tuple(instance_ids[start : start + block_size])
        for start in range(0, len(instance_ids), block_size)
    )
    return [block for block in blocks for _ in range(repeat_count)]


def find_unsupported_arc(network: PlatedGraph, node: Node) -> str:
    """Return an error message for the first arc into `node` that no CPD supports, or ""."""
    for parent in map(network.nodes.__getitem__, node.parents):
        if parent.is_fixed:
            continue
        arc_description = f"The arrow {parent.name} → {node.name}"
        parent_path = network.get_plate_path(parent)
        if parent.is_gaussian != node.is_gaussian:
            return (
                f"{arc_description} joins a discrete and a Gaussian node, so it carries no numbers."
            )
        if get_common_plates(network.get_plate_path(node), parent_path) != parent_path:
            return f"{arc_description} leaves a plate, so it carries no numbers."
    return ""


def _build_instances(network: PlatedGraph, node: Node) -> Iterable[Node]:
    plate_path = network.get_plate_path(node)
    instance_ids = network.get_instance_ids(node.id)
    indices_by_plate = (map(str, range(1, plate.count + 1)) for plate in plate_path)
    names_and_labels = format_instance_names(
        node, plate_path, map(",".join, itertools.product(*indices_by_plate))
    )
    parents = (network.nodes[node_id] for node_id in node.parents)
    blocks = [
        list_parent_instances(network, parent, plate_path)
        for parent in parents
        if not parent.is_fixed
    ]
    parent_ids_by_instance = [tuple(itertools.chain(*row)) for row in zip(*blocks, strict=True)]
    cpds_and_errors = _build_instance_cpds(network, node, len(instance_ids))
    notes = node.notes
    is_latent = node.is_latent
    return (
        Node(
            id=node_id,
            name=name,
            states=node.states,
            parents=parent_ids,
            cpd=cpd,
            label=label,
            notes=notes,
            is_latent=is_latent,
            error_message=error_message,
        )
        for node_id, (name, label), parent_ids, (cpd, error_message) in zip(
            instance_ids,
            names_and_labels,
            parent_ids_by_instance or [()] * len(instance_ids),
            cpds_and_errors,
            strict=True,
        )
    )


def _build_instance_cpds(
    network: PlatedGraph, node: Node, instance_count: int
) -> list[tuple[Cpd, str]]:
    """Return the CPD and the error message, if any, of each instance of `node`."""
    if error_message := find_unsupported_arc(network, node):
        empty_cpd = PLACEHOLDER_GAUSSIAN if node.is_gaussian else TabularCpd()
        return [(empty_cpd, error_message)] * instance_count
    if node.is_gaussian:
        return build_ground_gaussian_cpds(network, node, range(instance_count))
    cpd = node.discrete_cpd
    if node.has_untied_parameters and not cpd.is_empty:
        return [(TabularCpd.from_rows(rows), "") for rows in np.split(cpd.values, instance_count)]
    if node.is_noisy_max:  # A fixed parameter is an always-active cause, so it joins the leak.
        for axis in reversed(range(len(parent_sizes := network.get_parent_sizes(node)))):
            if network.nodes[node.parents[axis]].is_fixed:
                cpd = cpd.without_parent(parent_sizes, axis, np.ones(1))
                del parent_sizes[axis]
    return [(cpd, "")] * instance_count


def check_ground_network_size(network: PlatedGraph) -> None:
    """Raise `LimitError` if `network` exceeds the limit on plate depth, ground nodes or arcs."""
    plate_paths = {node_id: network.get_plate_path(node) for node_id, node in network.nodes.items()}
    if any(len(plate_path) > MAX_PLATE_DEPTH for plate_path in plate_paths.values()):
        raise LimitError(f"Plates may be nested at most {MAX_PLATE_DEPTH} deep.")
    instance_counts = {
        node_id: count_instances(plate_path) for node_id, plate_path in plate_paths.items()
    }
    node_count = sum(instance_counts.values())
    arc_count = sum(
        instance_counts[parent_id]
        * instance_counts[child_id]
        // count_instances(get_common_plates(plate_paths[parent_id], plate_paths[child_id]))
        for parent_id, child_id in network.dag.arcs
    )
    for noun, count, limit in (("nodes", node_count, MAX_NODES), ("arrows", arc_count, MAX_ARCS)):
        if count > limit:
            raise LimitError(
                f"Unrolled, the network would have {format_integer(count)} {noun}; the limit is "
                f"{limit:,}."
            )
