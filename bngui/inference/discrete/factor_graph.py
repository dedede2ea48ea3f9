"""The factor graph of a network's discrete nodes, over integer-indexed variables."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

import numpy as np

from bngui.inference.findings import Finding
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import check_cpt_size
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.network import Network
from bngui.model.node import Node


class FactorGraph:
    """The scopes and tables of the factors whose product is the joint distribution.

    A node with one state has no variable. A noisy-MAX node is decomposed into a chain of auxiliary
    variables, indexed after the others, each of which is the maximum effect of the parents so far.
    An unfinished CPD row is replaced by a uniform row; the caller must check that its result does
    not depend on that row.
    """

    def __init__(
        self,
        network: Network,
        node_ids: Iterable[int],
        intervened_ids: Collection[int] = (),
        kept_ids: Collection[int] = (),
        expanded_ids: Collection[int] = (),
    ) -> None:
        """Build the factors of `node_ids`, which must include their parents.

        A node in `intervened_ids` has no parents. A node in `kept_ids` will not be summed out. Each
        noisy-MAX node in `expanded_ids` becomes one tabular factor instead of a chain.
        """
        nodes = [network.nodes[node_id] for node_id in node_ids]
        variable_nodes = [node for node in nodes if len(node.states) > 1]
        self.variable_by_node = {node.id: index for index, node in enumerate(variable_nodes)}
        self.cardinalities = [len(node.states) for node in variable_nodes]
        self.scopes: list[tuple[int, ...]] = []
        self.tables: list[Array] = []
        self.unfinished_ids = [node.id for node in nodes if not node.cpd.is_complete]
        self._cpd_factor_by_node: dict[int, int] = {}  # The node is the last axis of this factor.
        for node in variable_nodes:
            if node.id in intervened_ids or node.cpd.is_empty:
                state_count = len(node.states)
                self._add_factor(
                    (self.variable_by_node[node.id],), np.full(state_count, 1 / state_count)
                )
            elif isinstance(node.cpd, NoisyMaxCpd):
                cpd = node.cpd.fill_unnormalized_rows().renormalize_rows()
                self._add_noisy_max(network, node, cpd, expand=node.id in expanded_ids)
            else:
                values = node.discrete_cpd.fill_unnormalized_rows().renormalize_rows().values
                self._add_factor(self._get_scope((*node.parents, node.id)), values)
            self._cpd_factor_by_node[node.id] = len(self.scopes) - 1
        # For each partly filled CPD, the indices of unit factors whose cells, concatenated,
        # correspond to its rows. Their adjoints are nonzero at the rows that can occur.
        self.row_factor_indices = {
            node_id: self._add_row_factors(network.nodes[node_id])
            for node_id in self.unfinished_ids
            if node_id not in intervened_ids and not network.nodes[node_id].cpd.is_empty
        }
        # A variable is summed out when two factors are contracted, so one that occurs in a single
        # factor gets a unit factor too. That is also the cheapest factor to apply its evidence to.
        self._evidence_factor_by_node = dict(self._cpd_factor_by_node)
        occurrence_counts = Counter(chain.from_iterable(self.scopes))
        for node_id, variable in self.variable_by_node.items():
            if occurrence_counts[variable] == 1 and node_id not in kept_ids:
                self._evidence_factor_by_node[node_id] = len(self.scopes)
                self._add_factor((variable,), np.ones(self.cardinalities[variable]))
        if not self.scopes:
            self._add_factor((), np.ones(()))

    def compute_changed_tables(
        self, node_id: int, old_finding: Finding | None, new_finding: Finding | None
    ) -> dict[int, Array]:
        """Return the tables, by factor index, that change with the finding on `node_id`."""
        if node_id not in self._cpd_factor_by_node:
            return {}
        cpd_index, evidence_index = (
            self._cpd_factor_by_node[node_id],
            self._evidence_factor_by_node[node_id],
        )
        evidence_table = self.tables[evidence_index]
        if new_finding:
            evidence_table = evidence_table * new_finding.weights
        table_by_index = {evidence_index: evidence_table}
        if new_finding and new_finding.is_intervened:  # An intervention replaces the CPD.
            table_by_index[cpd_index] = np.broadcast_to(
                new_finding.weights, self.tables[cpd_index].shape
            )
        elif old_finding and old_finding.is_intervened and cpd_index != evidence_index:
            table_by_index[cpd_index] = self.tables[cpd_index]
        return table_by_index

    def compute_conditioned_tables(self, findings: Mapping[int, Finding]) -> list[Array]:
        """Return the table of every factor with `findings` applied."""
        tables = list(self.tables)
        for node_id, finding in findings.items():
            for factor_index, table in self.compute_changed_tables(node_id, None, finding).items():
                tables[factor_index] = table
        return tables

    def _add_factor(self, scope: tuple[int, ...], table: Array) -> None:
        self.scopes.append(scope)
        self.tables.append(table.reshape([self.cardinalities[variable] for variable in scope]))

    def _get_scope(self, node_ids: Iterable[int]) -> tuple[int, ...]:
        return tuple(
            [
                self.variable_by_node[node_id]
                for node_id in node_ids
                if node_id in self.variable_by_node
            ]
        )

    def _add_row_factors(self, node: Node) -> range:
        """Add the unit factors that index the rows of `node`, and return their indices."""
        first_index = len(self.scopes)
        # A noisy-MAX CPD has a row for each state of each parent, then one for the leak.
        groups = (
            [*((parent_id,) for parent_id in node.parents), ()]
            if node.is_noisy_max
            else [node.parents]
        )
        for scope in map(self._get_scope, groups):
            self._add_factor(scope, np.ones([self.cardinalities[variable] for variable in scope]))
        return range(first_index, len(self.scopes))

    def _add_noisy_max(self, network: Network, node: Node, cpd: NoisyMaxCpd, expand: bool) -> None:
        """Add a chain with one factor for each parent or, if `expand`, the chain's product."""
        state_count, parent_sizes = len(node.states), network.get_parent_sizes(node)
        check_cpt_size(node.name, state_count * state_count * max(parent_sizes, default=1))
        transitions = cpd.compute_transitions(parent_sizes)
        table = cpd.get_row(sum(parent_sizes))
        chain_start = len(transitions) if expand else 1
        for transition in transitions[:chain_start]:  # the first factor includes the leak
            table = table.reshape(-1, state_count) @ transition.reshape(state_count, -1)
        auxiliary_variables = range(
            len(self.cardinalities), len(self.cardinalities) + len(transitions[chain_start:])
        )
        self.cardinalities += [state_count] * len(auxiliary_variables)
        outputs = [*auxiliary_variables, self.variable_by_node[node.id]]
        self._add_factor((*self._get_scope(node.parents[:chain_start]), outputs[0]), table)
        for index, parent_id in enumerate(node.parents[chain_start:]):
            scope = (outputs[index], *self._get_scope([parent_id]), outputs[index + 1])
            self._add_factor(scope, transitions[chain_start + index])
