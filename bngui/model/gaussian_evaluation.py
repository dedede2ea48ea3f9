"""Evaluate the mean and variance expressions of a Gaussian node for each of its instances."""

import math
from collections.abc import Callable
from itertools import compress

import numpy as np

from bngui.errors import EditError, Error, UnfinishedError
from bngui.formatting import format_list
from bngui.model.arrays import Array
from bngui.model.cpds.base import Cpd
from bngui.model.cpds.expression_parser import (
    PI_NAMES,
    LinearForm,
    evaluate_expression,
    format_linear_expression,
    list_random_variables,
    make_constant_form,
    quote_name,
    substitute_variables,
)
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import (
    MAX_MAGNITUDE,
    PLACEHOLDER_GAUSSIAN,
    GaussianExpressions,
    LinearGaussianCpd,
)
from bngui.model.node import Node
from bngui.model.plated_graph import PlatedGraph
from bngui.model.plates import count_instances, get_common_plates


def evaluate_linear_form(
    network: PlatedGraph, node: Node, parameter_name: str, instance_numbers: range
) -> LinearForm:
    """Return the linear form of the expression `parameter_name`, "mean" or "variance", of `node`.

    A fixed parameter without a value gives NaN.
    """
    plate_path = network.get_plate_path(node)
    parents = {
        network.nodes[parent_id].name: network.nodes[parent_id] for parent_id in node.parents
    }

    def resolve_name(name: str) -> LinearForm:
        if (parent := parents.get(name)) is None:
            if name in PI_NAMES:
                return make_constant_form(math.pi)
            raise EditError(f"{name} is not one of its parents")
        if parent.is_gaussian:
            return {"": np.float64(0), name: np.float64(1)}
        if not isinstance(parent.cpd, FixedParameter):
            raise EditError(f"{name} is discrete. Make it Gaussian or a fixed parameter first")
        parameter = parent.cpd
        parent_path = network.get_plate_path(parent)
        instance_count = count_instances(plate_path)
        if len(parameter.values) < 2:
            return make_constant_form(parameter.get_value(0, instance_count))
        if get_common_plates(plate_path, parent_path) != parent_path:
            raise EditError(
                f"{name} has a value for each copy, and {node.name} is not in its plate"
            )
        return {
            "": np.array(
                [
                    parameter.get_value(instance_number, instance_count)
                    for instance_number in instance_numbers
                ],
                dtype=np.float64,
            )
        }

    try:
        form = evaluate_expression(getattr(node.cpd, parameter_name), resolve_name)
        if parameter_name == "variance" and (names := list_random_variables(form)):
            raise EditError(
                f"it may contain only numbers and fixed parameters, not {format_list(names)}"
            )
    except EditError as error:
        raise EditError(f"The {parameter_name} of {node.name} cannot be used: {error}.") from None
    return form


def evaluate_gaussian_cpds(
    network: PlatedGraph, node: Node, instance_numbers: range
) -> list[LinearGaussianCpd | Error]:
    """Return the CPD of each of `instance_numbers`, or the error that prevents its evaluation."""
    assert isinstance(node.cpd, GaussianExpressions)
    if missing_names := [
        parameter_name
        for parameter_name in ("mean", "variance")
        if not getattr(node.cpd, parameter_name)
    ]:
        missing_text = format_list(missing_names, conjunction="or")
        return [UnfinishedError(f"{node.name} has no {missing_text} yet.")] * len(instance_numbers)
    try:
        mean, variance = (
            evaluate_linear_form(network, node, parameter_name, instance_numbers)
            for parameter_name in ("mean", "variance")
        )
    except EditError as error:
        return [error] * len(instance_numbers)
    parent_names = [
        network.nodes[parent_id].name
        for parent_id in node.parents
        if network.nodes[parent_id].is_gaussian
    ]
    columns = [variance[""], mean[""], *(mean.get(name, 0.0) for name in parent_names)]
    rows = np.array(np.broadcast_arrays(*columns)).reshape(len(columns), -1).T
    valid_mask = (np.abs(rows) <= MAX_MAGNITUDE).all(axis=1) & (rows[:, 0] >= 1 / MAX_MAGNITUDE)
    results: list[LinearGaussianCpd | Error] = [
        LinearGaussianCpd(row[1], tuple(row[2:]), row[0])
        if is_valid
        else UnfinishedError(_describe_invalid_cpd(network, node, instance_number, row[0]))
        for instance_number, row, is_valid in zip(
            instance_numbers, rows.tolist(), valid_mask.tolist(), strict=False
        )
    ]
    # `results` has a single entry if no coefficient varies between instances.
    return results * (len(instance_numbers) // len(results))


def build_ground_gaussian_cpds(
    network: PlatedGraph, node: Node, instance_numbers: range
) -> list[tuple[Cpd, str]]:
    """Return the `cpd` and `error_message` of the ground node of each of `instance_numbers`."""
    return [
        (PLACEHOLDER_GAUSSIAN, str(result)) if isinstance(result, Error) else (result, "")
        for result in evaluate_gaussian_cpds(network, node, instance_numbers)
    ]


def marginalize_gaussian_parents(
    network: PlatedGraph,
    node: Node,
    removed_ids: set[int],
    compute_moments: Callable[[], Array | None],
) -> GaussianExpressions:
    """Return expressions without the parents `removed_ids` that preserve the marginal of `node`.

    `compute_moments` returns the means of the Gaussian parents as the first row, followed by their
    covariance matrix. A reference that cannot be replaced is left for the user to correct.
    """
    expressions = node.cpd
    assert isinstance(expressions, GaussianExpressions)
    parents = [network.nodes[parent_id] for parent_id in node.parents]
    replacements = {
        parent.name: f"({parent.cpd.values[0]:.15g})"
        for parent in parents
        if parent.id in removed_ids
        and isinstance(parent.cpd, FixedParameter)
        and len(parent.cpd.values) == 1
        and parent.cpd.values[0] is not None
    }
    gaussian_parents = [parent for parent in parents if parent.is_gaussian]
    added_variance = 0.0
    removed_mask = np.array([parent.id in removed_ids for parent in gaussian_parents], dtype=bool)
    instance_cpds = (
        evaluate_gaussian_cpds(network, node, range(len(network.get_instance_ids(node.id))))
        if removed_mask.any()
        else []
    )
    distinct_weights = {
        tuple(compress(cpd.weights, removed_mask)) if isinstance(cpd, LinearGaussianCpd) else ()
        for cpd in instance_cpds
    }
    removed_weights = distinct_weights.pop() if len(distinct_weights) == 1 else ()
    if removed_weights and not any(removed_weights):
        replacements |= {parent.name: "(0)" for parent in compress(gaussian_parents, removed_mask)}
    elif removed_weights and (joint := compute_moments()) is not None:
        means = joint[0]
        covariance = joint[1:]
        # Replace each removed parent with its linear regression on the retained parents.
        slopes = np.linalg.lstsq(
            covariance[~removed_mask][:, ~removed_mask],
            covariance[~removed_mask][:, removed_mask],
            rcond=None,
        )[0].T
        residual_covariance = (
            covariance[removed_mask][:, removed_mask]
            - slopes @ covariance[~removed_mask][:, removed_mask]
        )
        added_variance = float(removed_weights @ residual_covariance @ removed_weights)
        retained_names = [parent.name for parent in compress(gaussian_parents, ~removed_mask)]
        intercepts = means[removed_mask] - slopes @ means[~removed_mask]
        for parent, intercept, row in zip(
            compress(gaussian_parents, removed_mask), intercepts, slopes, strict=True
        ):
            terms = [
                (name, _round_coefficient(slope))
                for name, slope in zip(retained_names, row, strict=True)
                if abs(slope) > 1e-14
            ]
            replacements[parent.name] = (
                f"({format_linear_expression(_round_coefficient(intercept), terms)})"
            )
    mean, variance = (
        substitute_variables(text, lambda name: replacements.get(name) or quote_name(name))
        for text in (expressions.mean, expressions.variance)
    )
    return GaussianExpressions(
        mean, f"{variance} + {added_variance:.13g}" if added_variance > 0 else variance
    )


def _round_coefficient(number: float) -> float:
    return float(f"{number:.13g}") + 0.0


def _describe_invalid_cpd(
    network: PlatedGraph, node: Node, instance_number: int, variance: float
) -> str:
    instance_count = count_instances(network.get_plate_path(node))
    for parent in map(network.nodes.__getitem__, node.parents):
        if isinstance(parent.cpd, FixedParameter):
            values = parent.cpd.values
            if (
                not values
                or values[value_index := instance_number * len(values) // instance_count] is None
            ):
                instance_suffix = f" for copy {value_index + 1:,}" if len(values) > 1 else ""
                return f"The fixed parameter {parent.name} has no value{instance_suffix}."
    if variance < 1 / MAX_MAGNITUDE:
        return f"The variance of {node.name} evaluates to {variance:g}, and must be positive."
    return f"The mean or variance of {node.name} does not evaluate to a finite number."
