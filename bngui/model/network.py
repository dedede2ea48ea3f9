"""The Bayesian network: nodes with ordered parents and CPDs, optionally in plates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

import numpy as np

from bngui.errors import QueryError, UnknownNameError
from bngui.formatting import format_list, get_greek_letter, quote_text
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import (
    GaussianExpressions,
)
from bngui.model.ids import GroundId, IdT_co
from bngui.model.node import Node
from bngui.model.plated_graph import PlatedGraph
from bngui.model.plates import get_template_id
from bngui.model.query import Query, Role, Statement
from bngui.model.unrolling import unroll_network

_NON_DISCRETE_LABELS = ("any",)  # the row label for a parent that is not discrete


@dataclass(frozen=True)
class Network(PlatedGraph[IdT_co]):
    """A template network as the user edits it, or the ground network that it unrolls to."""

    # In a ground network: the instance ids of each plated name, and () for a fixed parameter.
    instance_ids_by_name: Mapping[str, Sequence[int]] = field(default_factory=dict)

    @property
    def ground_network(self) -> Network[GroundId]:
        """The network with plates unrolled and expressions evaluated, on which queries run."""
        return cast("Network[GroundId]", self._distinct_ground_network or self)

    @property
    def has_distinct_ground_network(self) -> bool:
        """Whether the network has plates, expressions or fixed parameters to unroll."""
        return self._distinct_ground_network is not None

    @cached_property
    def _distinct_ground_network(self) -> Network | None:
        has_expressions = any(
            isinstance(node.cpd, GaussianExpressions | FixedParameter)
            for node in self.nodes.values()
        )
        if not (has_expressions or self.plates):
            return None
        nodes, instance_ids_by_name = unroll_network(self)
        return Network(nodes, self.title, self.notes, instance_ids_by_name=instance_ids_by_name)

    def require_discrete_without_plates(self, operation_name: str) -> None:
        """Raise `QueryError` for `operation_name` if there is a plate or a non-discrete node."""
        if self.plates or any(not node.is_discrete for node in self.nodes.values()):
            raise QueryError(f"{operation_name} needs a network of discrete nodes, without plates.")

    def resolve_name(self, name: str) -> IdT_co:
        """Return the id of the node `name`, or raise an error that suggests similar names."""
        if isinstance(name, str) and name in self.id_by_name:
            return self.id_by_name[name]
        if (instance_ids := self.instance_ids_by_name.get(str(name))) is not None:
            raise QueryError(
                f"{name} is in a plate. Name one copy, such as {self.nodes[instance_ids[0]].name}."
                if instance_ids
                else f"{name} is a fixed parameter, which is not random."
            )
        import difflib

        name_by_casefold = {known_name.casefold(): known_name for known_name in self.id_by_name}
        matches = difflib.get_close_matches(str(name).casefold(), name_by_casefold, n=3)
        letter = get_greek_letter(str(name) or "?")
        matches = [text for text in (letter, f"\\{name}") if text in name_by_casefold] or matches
        hint = (
            f" Did you mean "
            f"{format_list((name_by_casefold[match] for match in matches), conjunction='or')}?"
            if matches
            else ""
        )
        raise UnknownNameError(f"There is no node named {quote_text(str(name))}.{hint}")

    def resolve_instance_ids(self, name: str) -> Sequence[int]:
        """Return the id of the node `name`, or all instance ids if it names a node in a plate."""
        return self.instance_ids_by_name.get(name) or [self.resolve_name(name)]

    def get_grouped_names(self, node_ids: Sequence[int]) -> list[str]:
        """Return the names of `node_ids`, with a template's name in place of all its instances."""
        selected_ids = set(node_ids)
        name_by_template_id = {
            get_template_id(instance_ids[0]): name
            for name, instance_ids in self.instance_ids_by_name.items()
            if instance_ids and selected_ids.issuperset(instance_ids)
        }
        return list(
            dict.fromkeys(
                name_by_template_id.get(get_template_id(node_id)) or self.nodes[node_id].name
                for node_id in node_ids
            )
        )

    def to_statement(self, query: Query) -> Statement:
        """Return the independence statement of `query`, in node names."""
        return Statement(*(frozenset(self.get_names(query.get_members(role))) for role in Role))

    @cached_property
    def latent_ids(self) -> frozenset[int]:
        return frozenset(node_id for node_id, node in self.nodes.items() if node.is_latent)

    @cached_property
    def partly_filled_ids(self) -> frozenset[int]:
        """The nodes whose CPD is neither complete nor empty."""
        return frozenset(
            node_id
            for node_id, node in self.nodes.items()
            if not node.cpd.is_complete and not node.cpd.is_empty
        )

    @cached_property
    def has_gaussian_nodes(self) -> bool:
        return any(node.is_gaussian for node in self.nodes.values())

    def count_rows(self, node: Node) -> int:
        """Return the number of rows of the CPD of `node`."""
        return node.cpd.count_rows(self.get_parent_sizes(node))

    def get_row_axes(self, node: Node) -> list[tuple[str, Sequence[str]]]:
        """Return (name, values) for each axis that indexes CPT rows; the last changes fastest."""
        parents = [self.nodes[parent] for parent in node.parents]
        if not node.is_noisy_max:
            plate_path = self.get_plate_path(node) if node.has_untied_parameters else ()
            plate_axes = [
                (plate.index_name, tuple(map(str, range(1, plate.count + 1))))
                for plate in plate_path
            ]
            return [
                *plate_axes,
                *((parent.name, parent.states or _NON_DISCRETE_LABELS) for parent in parents),
            ]
        causes = (
            f"{parent.name} = {state_name}"
            for parent in parents
            for state_name in parent.states or _NON_DISCRETE_LABELS
        )
        return [("Cause", (*causes, "leak"))]

    def get_row_labels(self, node: Node, row_index: int) -> list[str]:
        """Return the value of each axis of `get_row_axes` in row `row_index`."""
        labels = []
        for _, values in reversed(self.get_row_axes(node)):
            row_index, index = divmod(row_index, len(values))
            labels.append(values[index])
        return labels[::-1]

    def describe_row(self, node: Node, row_index: int) -> str:
        """Return the parent configuration of row `row_index` as text, such as `a = true`."""
        labels = self.get_row_labels(node, row_index)
        if node.is_noisy_max:
            return "the leak" if row_index == self.count_rows(node) - 1 else labels[0]
        return ", ".join(map("{0[0]} = {1}".format, self.get_row_axes(node), labels, strict=True))

    def get_cpt_error(self, node: Node) -> str:
        """Return the reason why inference cannot use the CPD of `node`, or "" if it can."""
        cpd = node.discrete_cpd
        if node.cpd.is_complete or cpd.first_unnormalized_row is None:
            return ""
        if cpd.is_empty:
            return node.error_message or f"The table of {node.name} is empty."
        row_sum = float(np.sum(cpd.get_row(cpd.first_unnormalized_row)))
        problem = "has an empty cell" if math.isnan(row_sum) else f"sums to {row_sum:.7g}, not 1"
        configuration = self.describe_row(node, cpd.first_unnormalized_row)
        row_description = f"the row for {configuration}" if configuration else "its row"
        return f"The table of {node.name} is unfinished: {row_description} {problem}."

    @cached_property
    def incomplete_node_ids(self) -> list[int]:
        return [node_id for node_id, node in self.nodes.items() if not node.cpd.is_complete]

    def count_parameters(self, node: Node) -> int:
        """Return the number of free parameters of the CPD of `node`."""
        continuous_count = sum([self.nodes[parent_id].is_gaussian for parent_id in node.parents])
        return node.cpd.count_parameters(
            len(node.states), self.get_parent_sizes(node), continuous_count
        )

    @cached_property
    def parameter_count(self) -> int:
        return sum(map(self.count_parameters, self.nodes.values()))

    @cached_property
    def joint_parameter_count(self) -> int:
        """The number of free parameters of the full joint probability table."""
        return math.prod(node.cardinality for node in self.nodes.values()) - 1
