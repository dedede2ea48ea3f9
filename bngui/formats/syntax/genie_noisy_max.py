"""Noisy-MAX parameters as GeNIe stores them."""

from collections.abc import Sequence

import numpy as np

from bngui.formats.network_builder import NetworkBuilder, NodeSpec


def set_noisy_max(
    builder: NetworkBuilder,
    node_spec: NodeSpec,
    parameters: Sequence[str],
    strengths: Sequence[str],
) -> None:
    """Set the CPD of `node_spec`, whose last state is the off state.

    `strengths` has a permutation of each parent's state indices, or is empty for the identity.
    `parameters` has a distribution for each entry of those permutations, then the leak.
    """
    node_spec.state_order = range(len(node_spec.states))[::-1]
    ranked_rows = builder.set_cpt(node_spec, parameters)
    row_indices: list[int] = []
    for parent in builder.get_parent_specs(node_spec):
        offset = len(row_indices)
        identity = list(map(str, range(len(parent.states))))
        order = strengths[offset : offset + len(identity)] if strengths else identity
        if sorted(order) != sorted(identity):
            raise node_spec.create_error(
                f"the strengths of {node_spec.name} do not order the states of {parent.name}"
            )
        row_indices += [offset + int(state_index) for state_index in order]
    if len(strengths) > len(row_indices):
        builder.record_skipped("surplus strengths")
    node_spec.values = ranked_rows[np.argsort([*row_indices, len(row_indices)])]
