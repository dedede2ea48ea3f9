"""Edits to the variable type of nodes, Gaussian expressions, constants and observed data."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from bngui.edits.nodes import reindex_node_and_children
from bngui.edits.plates import set_plate_index_and_count
from bngui.edits.structure import add_arcs
from bngui.errors import EditError, UnknownNameError
from bngui.formatting import format_count, format_list, get_greek_letter
from bngui.model.cpds import expression_parser
from bngui.model.cpds.base import Cpd, VariableType
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.gaussian_evaluation import evaluate_linear_form
from bngui.model.ids import TemplateId
from bngui.model.network import Network
from bngui.model.node import DEFAULT_STATES, Node
from bngui.model.plates import count_instances
from bngui.model.query import Query, Role
from bngui.model.state import DocumentState
from bngui.model.unrolling import strip_plate_subscript


def set_variable_type(
    document_state: DocumentState, node_ids: Sequence[TemplateId], cpd: Cpd
) -> DocumentState:
    """Give `cpd` to each of `node_ids` of another variable type, discarding its evidence."""
    node_ids = [
        node_id
        for node_id in node_ids
        if document_state.network.nodes[node_id].cpd.variable_type != cpd.variable_type
    ]
    if not node_ids:
        return document_state
    states = DEFAULT_STATES if cpd.variable_type is VariableType.DISCRETE else ()
    is_constant = cpd.variable_type is VariableType.CONSTANT
    nodes = dict(document_state.network.nodes)
    # `nodes` is mutated below. No arc changes, so the cached `dag` stays valid.
    working_network = replace(document_state.network, nodes=nodes)
    for node_id in node_ids:
        if is_constant and nodes[node_id].parents:
            name = nodes[node_id].name
            raise EditError(f"A fixed parameter has no parents. Delete the arrows into {name}.")
        nodes[node_id] = replace(nodes[node_id], cpd=TabularCpd(), has_untied_parameters=False)
    for node_id in node_ids:
        if (cardinality := len(states) or 1) != nodes[node_id].cardinality:
            nodes |= {
                node.id: node
                for node in reindex_node_and_children(
                    working_network, node_id, [None] * cardinality
                )
            }
        is_latent = nodes[node_id].is_latent and not is_constant
        nodes[node_id] = replace(nodes[node_id], states=states, cpd=cpd, is_latent=is_latent)
    instance_ids = {
        instance_id
        for node_id in node_ids
        for instance_id in document_state.network.get_instance_ids(node_id)
    }

    def retract_evidence(query: Query) -> Query:
        return query.without_values(instance_ids).without_nodes(
            instance_ids if is_constant else set()
        )

    document_state = replace(
        document_state,
        query=retract_evidence(document_state.query),
        analysis_settings=document_state.analysis_settings.map_saved_queries(retract_evidence),
    )
    return document_state.with_nodes(nodes.values())


def set_expression(
    document_state: DocumentState, node_id: TemplateId, parameter_name: str, text: str
) -> DocumentState:
    """Set the expression `parameter_name`, "mean" or "variance", of `node_id` to `text`.

    Each node that `text` refers to becomes a parent.
    """
    network = document_state.network
    node = document_state.network.nodes[node_id]
    assert isinstance(node.cpd, GaussianExpressions)
    text, referenced_ids = _resolve_references(network, node, " ".join(text.split()))
    document_state = add_arcs(
        document_state,
        [(parent_id, node_id) for parent_id in referenced_ids if parent_id not in node.parents],
    )
    node = replace(
        document_state.network.nodes[node_id], cpd=replace(node.cpd, **{parameter_name: text})
    )
    document_state = document_state.with_nodes([node])
    value = (
        evaluate_linear_form(document_state.network, node, parameter_name, range(1))[""]
        if text
        else 1
    )
    lower_bound = 0 if parameter_name == "variance" else -math.inf
    if not referenced_ids and not lower_bound < value < math.inf:
        raise EditError(f"The {parameter_name} of {node.name} cannot be {value:g}.")
    return document_state


def set_fixed_values(
    document_state: DocumentState, node_id: TemplateId, values: Sequence[float | None]
) -> DocumentState:
    """Set the `values` of the fixed parameter `node_id`: one in all, or one for each instance."""
    if len(values) > 1:
        document_state = _ensure_instance_count(document_state, node_id, len(values))
        values = [
            *values,
            *[None] * (len(document_state.network.get_instance_ids(node_id)) - len(values)),
        ]
    return document_state.with_nodes(
        [replace(document_state.network.nodes[node_id], cpd=FixedParameter(tuple(values)))]
    )


def observe_instances(
    document_state: DocumentState, node_id: TemplateId, values: Sequence[float | None]
) -> DocumentState:
    """Observe a number or state index for each instance of `node_id`. None leaves it unobserved."""
    document_state = _ensure_instance_count(document_state, node_id, len(values))
    instance_ids = document_state.network.get_instance_ids(node_id)
    query = document_state.query
    observations: dict[int, float] = {
        instance_id: value
        for instance_id, value in zip(instance_ids, values, strict=False)
        if value is not None
    }
    query_ids = {*query.x, *query.y}
    query = query.without_values(set(instance_ids)).with_role(
        set(instance_ids) - query_ids - observations.keys(), None
    )
    query = query.with_role(
        [instance_id for instance_id in observations if instance_id not in query_ids], Role.OBSERVED
    )
    query = replace(query, intervened=query.intervened.difference(instance_ids))
    return replace(document_state, query=query).with_observations(observations)


def _ensure_instance_count(
    document_state: DocumentState, node_id: int, value_count: int
) -> DocumentState:
    """Enlarge the outermost plate of `node_id` until it has `value_count` instances."""
    node = document_state.network.nodes[node_id]
    plate_path = document_state.network.get_plate_path(node)
    if value_count <= count_instances(plate_path):
        return document_state
    if not plate_path:
        raise EditError(f"{node.name} is in no plate, so it takes 1 value, not {value_count:,}.")
    if value_count % (inner_count := count_instances(plate_path[1:])):
        raise EditError(
            f"{node.name} takes {format_count(inner_count, 'value')} for each "
            f"{plate_path[0].index_name}."
        )
    return set_plate_index_and_count(
        document_state, plate_path[0].id, plate_path[0].index_name, value_count // inner_count
    )


def _resolve_references(network: Network, node: Node, text: str) -> tuple[str, list[int]]:
    r"""Return `text` with exact node names, and the ids of the nodes that it refers to.

    `mu` may stand for μ or `\mu`, `w0` for `w_0`, and `x` for `x_n`.
    """
    ids_by_normalized_name: dict[str, dict[int, None]] = {}
    for other_node in network.nodes.values():
        for name_or_label in filter(None, (other_node.name, other_node.label)):
            for spelling in (
                name_or_label,
                strip_plate_subscript(name_or_label, network.get_plate_path(other_node)),
            ):
                ids_by_normalized_name.setdefault(_normalize_spelling(spelling), {})[
                    other_node.id
                ] = None
    referenced_ids: dict[int, None] = {}

    def resolve_name(name: str) -> str:
        candidate_ids = [
            candidate_id
            for candidate_id in ids_by_normalized_name.get(_normalize_spelling(name), ())
            if candidate_id != node.id
        ]
        candidate_ids = [
            candidate_id for candidate_id in candidate_ids if candidate_id in node.parents
        ] or candidate_ids
        if (
            name not in network.id_by_name
            and name in expression_parser.PI_NAMES
            and not candidate_ids
        ):
            return name
        if name not in network.id_by_name and len(candidate_ids) > 1:
            raise EditError(
                f"{name} could be "
                f"{format_list(network.get_names(candidate_ids), conjunction='or')}."
            )
        node_id = (
            candidate_ids[0]
            if candidate_ids and name not in network.id_by_name
            else network.resolve_name(name)
        )
        referenced_ids[node_id] = None
        return network.nodes[node_id].name

    try:
        return expression_parser.rename_variables(text, resolve_name), list(referenced_ids)
    except UnknownNameError:  # retry, quoting the names that contain spaces or operators
        names_to_quote = [
            name
            for name in network.id_by_name
            if name in text and expression_parser.quote_name(name) != name and not name[0].isdigit()
        ]
        if not names_to_quote or '"' in text:
            raise
        pattern = "|".join(map(re.escape, sorted(names_to_quote, key=len, reverse=True)))
        referenced_ids.clear()
        text = re.sub(pattern, lambda match: expression_parser.quote_name(match[0]), text)
        return expression_parser.rename_variables(text, resolve_name), list(referenced_ids)


def _normalize_spelling(name: str) -> str:
    unicode_name = re.sub(r"[A-Za-z]{2,}", lambda word: get_greek_letter(word[0]) or word[0], name)
    return re.sub(r"[\\_{}$]", "", unicode_name)
