"""The parent distributions that preserve a child's marginal when parents are removed."""

import contextlib
from collections.abc import Sequence

import numpy as np

from bngui.errors import Error
from bngui.formatting import format_list
from bngui.graph.bayes_ball import is_d_separated
from bngui.graph.conditioned_graph import ConditionedGraph
from bngui.inference.discrete.joint import compute_joint
from bngui.inference.gaussian.marginals import build_least_squares_rows, compute_joint_moments
from bngui.model.arrays import Array
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.dag import find_reachable_nodes
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import get_template_id
from bngui.model.unrolling import find_unsupported_arc

_MAX_CPD_COUNT = 400  # CPDs summed over in one edit, across all children
_MAX_COST_PER_CHILD = 2e7  # nanoseconds


class ParentMarginalizer:
    """A `ParentDistributionProvider` for one edit. It records marginals that it cannot preserve."""

    def __init__(self) -> None:
        self._remaining_cpd_count = _MAX_CPD_COUNT
        self._uniformly_averaged_names: dict[str, None] = {}
        self._approximate_leak_names: dict[str, None] = {}

    def __call__(self, network: Network, node: Node, parent_ids: Sequence[int]) -> Array | None:
        ground_network = network.ground_network
        if ground_network is network:
            return self._compute_parent_joint(network, node, parent_ids)
        if node.is_gaussian:
            return self._compute_parent_moments(network, node)
        instance_ids = (
            network.get_instance_ids(node.id) if not find_unsupported_arc(network, node) else ()
        )
        has_tied_ancestors = not any(
            network.nodes[node_id].has_untied_parameters
            for node_id in network.dag.find_ancestors(node.id)
        )
        instance_weights = []
        for instance in map(
            ground_network.nodes.__getitem__,
            instance_ids[:1] if has_tied_ancestors else instance_ids,
        ):
            instance_parent_ids = [
                node_id for node_id in instance.parents if get_template_id(node_id) in parent_ids
            ]
            if (
                weights := self._compute_parent_joint(ground_network, instance, instance_parent_ids)
            ) is None:
                return None
            instance_weights.append(weights)
        if not instance_weights:
            self._uniformly_averaged_names[node.name] = None
            return None
        return (
            np.concatenate(instance_weights * (len(instance_ids) // len(instance_weights)))
            if node.has_untied_parameters
            else np.sum(instance_weights, 0)
        )

    def _compute_parent_moments(self, network: Network, node: Node) -> Array | None:
        """Return the parents' means stacked on their covariance, if all instances share them."""
        ground_network, ancestor_ids = network.ground_network, network.dag.find_ancestors(node.id)
        cpd_sets = (
            {
                ground_network.nodes[instance_id].cpd
                for instance_id in network.get_instance_ids(node_id)
            }
            for node_id in ancestor_ids
            if network.nodes[node_id].is_gaussian
        )
        parent_ids = ground_network.nodes[network.get_instance_ids(node.id)[0]].parents
        required_ids = find_reachable_nodes(ground_network.dag.parents, parent_ids)
        nodes = [ground_network.nodes[node_id] for node_id in required_ids]
        if (
            len(nodes) > self._remaining_cpd_count
            or find_unsupported_arc(network, node)
            or any(ancestor.error_message for ancestor in nodes)
            or any(len(cpds) > 1 for cpds in cpd_sets)
        ):
            return None
        self._remaining_cpd_count -= len(nodes)
        with contextlib.suppress(Error):
            means, covariance_root = compute_joint_moments(
                build_least_squares_rows(nodes, {}), parent_ids
            )
            return np.vstack([means, covariance_root @ covariance_root.T])
        return None

    def _compute_parent_joint(
        self, network: Network, node: Node, parent_ids: Sequence[int]
    ) -> Array | None:
        other_parent_ids = set(node.parents) - set(parent_ids)
        if (
            isinstance(node.cpd, NoisyMaxCpd)
            and other_parent_ids
            and not is_d_separated(
                ConditionedGraph(network.dag, set()), parent_ids, other_parent_ids
            )
        ):
            self._approximate_leak_names[node.name] = None
        cpd_count = len(find_reachable_nodes(network.dag.parents, parent_ids))
        if cpd_count <= self._remaining_cpd_count:
            self._remaining_cpd_count -= cpd_count
            with contextlib.suppress(Error):
                return compute_joint(network, parent_ids, {}, max_cost=_MAX_COST_PER_CHILD)
        self._uniformly_averaged_names[node.name] = None
        return None

    @property
    def warning(self) -> str:
        """The message that names the children whose marginals changed; empty if there are none."""
        warnings = []
        if self._uniformly_averaged_names:
            warnings.append(
                f"The rows of {format_list(self._uniformly_averaged_names, 3)} were averaged with "
                f"equal weights, because "
                "the tables above are unfinished or too large to sum quickly."
            )
        if self._approximate_leak_names:
            warnings.append(
                f"The new leak of {format_list(self._approximate_leak_names, 3)} is approximate, "
                f"because the removed parent is not independent of the others."
            )
        return " ".join(warnings)
