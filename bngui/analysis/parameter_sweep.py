"""The posterior of a Gaussian node as a function of a fixed parameter, and the observed data."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bngui.errors import QueryError, UnfinishedError
from bngui.inference.discrete.evaluator import MEMORY_BUDGET
from bngui.inference.findings import Findings
from bngui.inference.gaussian.marginals import (
    build_least_squares_rows,
    compute_joint_moments,
    convert_numeric_errors,
)
from bngui.inference.gaussian.sparse_qr import CONSTANT_COLUMN, factorize_qr
from bngui.inference.requisite_cpds import check_requisite_cpds
from bngui.model.arrays import Array
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.gaussian_evaluation import build_ground_gaussian_cpds
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import get_instance_number, get_template_id
from bngui.model.query import Query
from bngui.model.unrolling import find_unsupported_arc
from bngui.progress import ProgressCallback, ignore_progress

# With more kept variables, eliminating the others once in advance saves no time.
_MAX_KEPT_VARIABLES = 300


class Curve(NamedTuple):
    """The posterior at each parameter value; NaN where that value makes a requisite CPD invalid."""

    values: Array
    mean: Array
    variance: Array


class DataSeries(NamedTuple):
    """The (parameter value, observed value) points of one Gaussian node in a plate."""

    node_id: int
    parameter_id: int
    points: list[tuple[float, float]]


def sweep_parameter(
    network: Network,
    findings: Findings,
    target_id: int,
    parameter_id: int,
    values: Sequence[float],
    report_progress: ProgressCallback = ignore_progress,
) -> Curve:
    """Return the posterior of `target_id` at each of the `values` of `parameter_id`.

    `network` is the template network, and both ids are instance ids. A finding on `target_id` is
    ignored, so that the curve predicts it.
    """
    ground_network = network.ground_network
    parameter_node = network.nodes[get_template_id(parameter_id)]
    if not (ground_network.nodes[target_id].is_gaussian and parameter_node.is_fixed):
        raise QueryError("A curve needs a Gaussian node and a fixed parameter.")
    findings = {node_id: finding for node_id, finding in findings.items() if node_id != target_id}
    dependents = _ParameterDependents(network, parameter_id)
    unfinished_ids = [
        node_id
        for node_id in ground_network.incomplete_node_ids
        if node_id not in dependents.node_ids
    ]
    check_requisite_cpds(ground_network, unfinished_ids, findings, [target_id])
    constant_rows = build_least_squares_rows(
        (
            ground_network.nodes[node_id]
            for node_id in ground_network.dag.topological_order
            if node_id not in dependents.node_ids
        ),
        findings,
    )
    family_ids = (
        member_id
        for node_id in dependents.node_ids
        for member_id in (node_id, *ground_network.nodes[node_id].parents)
    )
    kept_ids = [
        node_id for node_id in dict.fromkeys([target_id, *family_ids]) if node_id not in findings
    ]
    if len(kept_ids) <= _MAX_KEPT_VARIABLES:
        with convert_numeric_errors():
            constant_rows = factorize_qr(
                constant_rows, kept_ids, MEMORY_BUDGET, report_progress
            ).get_trailing_rows(len(kept_ids))
        constant_rows = [
            {
                column_id: weight
                for column_id, weight in row.items()
                if weight or column_id == CONSTANT_COLUMN
            }
            for row in constant_rows
        ]
    moments, errors = [], []
    for value in values:
        report_progress()
        nodes = dependents.build_nodes(value)
        if invalid_ids := [node.id for node in nodes if node.error_message]:
            try:
                check_requisite_cpds(
                    ground_network.with_nodes(nodes), invalid_ids, findings, [target_id]
                )
            except UnfinishedError as error:
                errors.append(error)
                moments.append((math.nan, math.nan))
                continue
        mean, covariance_root = compute_joint_moments(
            [*constant_rows, *build_least_squares_rows(nodes, findings)],
            [target_id],
            report_progress,
        )
        moments.append((mean[0], covariance_root[0, 0] ** 2))
    if errors and len(errors) == len(values):
        raise errors[-1]
    mean, variance = np.array(moments).reshape(-1, 2).T
    return Curve(np.array(values, dtype=np.float64), mean, variance)


def list_data_series(network: Network, query: Query, target_id: int) -> list[DataSeries]:
    """Return a series for each observed plate node and each per-instance parameter of it.

    The series that share the most nodes with the family of `target_id` come first.
    """
    all_series = []
    family_ids = {get_template_id(target_id), *network.nodes[get_template_id(target_id)].parents}
    for node_id, node in network.nodes.items():
        instance_ids = network.get_instance_ids(node_id)
        for parent in map(network.nodes.__getitem__, node.parents if node.is_gaussian else ()):
            parent_cpd = parent.cpd
            if (
                isinstance(parent_cpd, FixedParameter)
                and len(parent_cpd.values) > 1
                and node_id in network.get_plate_members(parent.plate_id)
            ):
                points = [
                    (x, query.evidence.continuous_values[instance_id])
                    for instance_index, instance_id in enumerate(instance_ids)
                    if instance_id in query.evidence.continuous_values
                    and (x := parent_cpd.get_value(instance_index, len(instance_ids))) is not None
                ]
                if points:
                    all_series.append(DataSeries(node_id, parent.id, points))
    return sorted(
        all_series,
        key=lambda series: (
            -len(family_ids & {series.node_id, *network.nodes[series.node_id].parents})
        ),
    )


class _ParameterDependents:
    """The ground nodes whose CPDs depend on one instance of a fixed parameter."""

    def __init__(self, network: Network, parameter_id: int) -> None:
        self._network = network
        self._parameter_node = network.nodes[get_template_id(parameter_id)]
        self._instance_index = get_instance_number(parameter_id)
        self._instance_count = len(network.get_instance_ids(self._parameter_node.id))
        self._children: list[tuple[Node, range]] = []
        for child in map(network.nodes.__getitem__, network.dag.children[self._parameter_node.id]):
            if child.is_gaussian and not find_unsupported_arc(network, child):
                dependent_count = len(network.get_instance_ids(child.id))
                start = 0
                if child.id in network.get_plate_members(self._parameter_node.plate_id):
                    dependent_count //= self._instance_count
                    start = self._instance_index * dependent_count
                self._children.append((child, range(start, start + dependent_count)))
        self.node_ids = {
            network.get_instance_ids(child.id)[index]
            for child, instance_indices in self._children
            for index in instance_indices
        }

    def build_nodes(self, value: float) -> list[Node]:
        """Return the dependent ground nodes with their CPDs evaluated at `value`."""
        assert isinstance(self._parameter_node.cpd, FixedParameter)
        values = list(self._parameter_node.cpd.values or [None])
        values *= self._instance_count // len(values)
        values[self._instance_index] = value
        network = self._network.with_nodes(
            [replace(self._parameter_node, cpd=FixedParameter(tuple(values)))]
        )
        ground_nodes = self._network.ground_network.nodes
        nodes: list[Node] = []
        for child, instance_indices in self._children:
            instance_ids = network.get_instance_ids(child.id)
            for instance_index, (cpd, error_message) in zip(
                instance_indices,
                build_ground_gaussian_cpds(network, child, instance_indices),
                strict=True,
            ):
                node = ground_nodes[instance_ids[instance_index]]
                # The constructor is faster than `replace`, and this runs for every value.
                nodes.append(
                    Node(
                        node.id,
                        node.name,
                        node.states,
                        node.parents,
                        cpd=cpd,
                        error_message=error_message,
                    )
                )
        return nodes
