"""pgmpy's JSON for linear-Gaussian networks."""

from collections.abc import Iterator

import msgspec

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax.json_depth import check_json_depth
from bngui.formatting import format_list, quote_text
from bngui.model.cpds.expression_parser import format_linear_expression
from bngui.model.cpds.linear_gaussian import GaussianExpressions, LinearGaussianCpd
from bngui.model.state import DocumentState

_INTERCEPT = "(Intercept)"


class _JsonCpd(msgspec.Struct):
    """The linear-Gaussian CPD of one node."""

    coefficients: dict[str, tuple[float] | float]
    variance: tuple[float] | float
    parents: list[str] | str | None = None  # R serializes a one-element list as a scalar


class _JsonNetwork(msgspec.Struct):
    """The top-level JSON object."""

    nodes: list[str]
    arcs: list[tuple[str, str]]
    cpds: dict[str, msgspec.Raw]


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the JSON `text` into `builder`."""
    check_json_depth(text)
    try:
        json_network = msgspec.json.decode(text, type=_JsonNetwork)
    except msgspec.DecodeError as error:
        raise FileError(f"it is not a linear-Gaussian network: {error}") from None
    _skip_unknown_keys(text, _JsonNetwork, builder)
    builder.reserve_arcs(len(json_network.arcs))
    parents_by_name: dict[str, list[str]] = {}
    for name in json_network.nodes:
        parents_by_name[name] = []
        builder.add_node(
            NodeSpec(name, (), parents_by_name[name], continuous_cpd=GaussianExpressions())
        )
    for name in (*(child for _, child in json_network.arcs), *json_network.cpds):
        if name not in parents_by_name:
            raise FileError(f"{quote_text(name)} is not among its nodes")
    for parent, child in json_network.arcs:
        parents_by_name[child].append(parent)
    for name, raw_cpd in json_network.cpds.items():
        try:
            json_cpd = msgspec.json.decode(raw_cpd, type=_JsonCpd)
        except msgspec.DecodeError as error:
            raise FileError(f"in the distribution of {name}: {error}") from None
        _skip_unknown_keys(raw_cpd, _JsonCpd, builder)
        weights = {term: _to_scalar(weight) for term, weight in json_cpd.coefficients.items()}
        intercept = weights.pop(_INTERCEPT, 0.0)
        parent_names = json_cpd.parents or list(weights)
        parent_names = [parent_names] if isinstance(parent_names, str) else parent_names
        if not sorted(parent_names) == sorted(weights) == sorted(parents_by_name[name]):
            raise FileError(
                f"the arcs, parents and coefficients of {name} disagree: the arcs give "
                f"{format_list(parents_by_name[name]) or 'no parents'}"
            )
        if (variance := _to_scalar(json_cpd.variance)) <= 0:
            raise FileError(f"the variance of {name} is {variance:g}, and must be positive")
        mean = format_linear_expression(
            intercept, ((parent, weights[parent]) for parent in parent_names)
        )
        builder.node_specs[name].parents = parent_names
        builder.node_specs[name].continuous_cpd = GaussianExpressions(mean, repr(variance))


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the JSON text for `document_state`."""
    network = document_state.network
    raw_cpds = {}
    for node in network.nodes.values():
        if isinstance(cpd := node.cpd, LinearGaussianCpd) and not node.error_message:
            parent_names = network.get_names(node.parents)
            terms = zip((_INTERCEPT, *parent_names), (cpd.intercept, *cpd.weights), strict=True)
            coefficients: dict[str, tuple[float] | float] = {
                name: (weight,) for name, weight in terms
            }
            json_cpd = _JsonCpd(coefficients, (cpd.variance,), list(parent_names))
            raw_cpds[node.name] = msgspec.Raw(msgspec.json.encode(json_cpd))
    json_network = _JsonNetwork(list(document_state.names), list(document_state.arcs), raw_cpds)
    yield msgspec.json.format(msgspec.json.encode(json_network)).decode()


def _skip_unknown_keys(
    json_object: str | msgspec.Raw, schema: type[msgspec.Struct], builder: NetworkBuilder
) -> None:
    keys = msgspec.json.decode(json_object, type=dict[str, msgspec.Raw])
    builder.record_skipped(
        *(quote_text(key) for key in keys if key not in schema.__struct_fields__)
    )


def _to_scalar(value: tuple[float] | float) -> float:
    return value[0] if isinstance(value, tuple) else value
