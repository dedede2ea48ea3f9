"""GeNIe's equations, where they are linear with normal noise: `C=2*A+Normal(2,0.5)`."""

import math

from bngui.errors import EditError
from bngui.formats.network_builder import NodeSpec
from bngui.model.cpds.expression_parser import (
    LinearForm,
    evaluate_expression,
    format_linear_expression,
    list_random_variables,
    make_constant_form,
)
from bngui.model.cpds.linear_gaussian import GaussianExpressions


def parse_gaussian_equation(definition: str, node_spec: NodeSpec) -> GaussianExpressions:
    """Parse `definition` as the linear-Gaussian CPD of `node_spec`, or raise `FileError`."""
    noise_names: list[str] = []

    def evaluate_normal(arguments: list[LinearForm]) -> LinearForm:
        if len(arguments) != 2 or list_random_variables(arguments[1]):
            raise EditError("Normal needs a mean and a constant standard deviation")
        noise_names.append(f"the noise {len(noise_names) + 1}")
        return {**arguments[0], noise_names[-1]: arguments[1][""]}

    def resolve_name(name: str) -> LinearForm:
        if name not in node_spec.parents:
            raise EditError(f"it uses {name}, which is not a parent")
        return {**make_constant_form(0), name: make_constant_form(1)[""]}

    try:
        left_side, _, right_side = definition.partition("=")
        if left_side.strip() != node_spec.name:
            raise EditError(f"it does not begin with {node_spec.name}=")
        linear_form = evaluate_expression(
            right_side.replace(",", ";"), resolve_name, {"normal": evaluate_normal}
        )
        variance = sum(
            float(linear_form[noise_name]) * float(linear_form[noise_name])
            for noise_name in noise_names
        )
        if not all(map(math.isfinite, (variance, *linear_form.values()))) or not variance:
            raise EditError("it has no Normal noise of a finite, positive size")
    except EditError as error:
        raise node_spec.create_error(
            f"the equation of {node_spec.name} is not linear-Gaussian: {error}"
        ) from None
    coefficients = (
        (name, float(linear_form[name])) for name in node_spec.parents if name in linear_form
    )
    return GaussianExpressions(
        format_linear_expression(float(linear_form[""]), coefficients), f"{variance:.15g}"
    )
