"""Networks with noisy-MAX nodes, and their tabular equivalents."""

import itertools
import math
from dataclasses import replace

import numpy as np

from bngui.edits.nodes import convert_to_tabular
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from tests.support.networks import from_arcs, with_cpt


def with_noisy_nodes(net, seed):
    """Return `net` with random noisy-MAX nodes, and an equivalent network of tabular CPDs."""
    rng, noisy_nodes, tabular_nodes = np.random.default_rng(seed), [], []
    for node in net.network.nodes.values():
        if rng.random() < 0.6:
            parent_sizes, state_count = net.network.get_parent_sizes(node), len(node.states)
            effects = rng.dirichlet(np.ones(state_count) / 2, sum(parent_sizes) + 1)
            state_order = rng.permutation(state_count).tolist()
            effects[rng.random(len(effects)) < 0.3] = np.eye(state_count)[state_order[0]]
            rows = np.zeros((math.prod(parent_sizes), state_count))
            for row_index, parent_states in enumerate(itertools.product(*map(range, parent_sizes))):
                active_effects = [
                    *(effects[sum(parent_sizes[:i]) + s] for i, s in enumerate(parent_states)),
                    effects[-1],
                ]
                for outcomes in itertools.product(range(state_count), repeat=len(active_effects)):
                    probability = math.prod(
                        effect[outcome]
                        for effect, outcome in zip(active_effects, outcomes, strict=True)
                    )
                    rows[row_index, max(outcomes, key=state_order.index)] += probability
            noisy_nodes.append(replace(node, cpd=NoisyMaxCpd.from_effects(effects, state_order)))
            tabular_nodes.append(replace(node, cpd=TabularCpd.from_rows(rows)))
    return net.with_nodes(noisy_nodes), net.with_nodes(tabular_nodes)


def build_noisy_or(parent_count):
    """Return a network with one noisy-OR child, its parents' priors and their strengths."""
    rng = np.random.default_rng(1)
    priors, strengths = rng.uniform(0.01, 0.2, parent_count), rng.uniform(0.1, 0.9, parent_count)
    net = from_arcs(parent_count + 1, [(parent, parent_count) for parent in range(parent_count)])
    for node_id, prior in enumerate(priors):
        net = with_cpt(net, f"n{node_id}", [[prior, 1 - prior]])
    effects = np.array([*(row for s in strengths for row in ([s, 1 - s], [0, 1])), [0.001, 0.999]])
    child = replace(net.network.nodes[parent_count], cpd=NoisyMaxCpd.from_effects(effects, (1, 0)))
    return net.with_nodes([child]), priors, strengths


def expand_noisy_nodes(net):
    """Return `net` with each noisy-MAX CPD converted to a tabular CPD."""
    for node in list(net.network.nodes.values()):
        if node.is_noisy_max:
            net = convert_to_tabular(net, node.id)
    return net
