"""Small networks for tests: written in one line, enumerated, or drawn at random."""

import itertools
import json
import os
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bngui
from bngui.edits import gaussians as gaussian_edits
from bngui.edits import plates as plate_edits
from bngui.formats.notation import apply_arc_notation
from bngui.model.cpds.expression_parser import format_linear_expression
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState
from bngui.resource_paths import RESOURCE_DIRECTORY

PUBLIC_DIRECTORY = Path(os.environ.get("BNGUI_NETWORKS", "no-such-folder"))
requires_public_networks = pytest.mark.skipif(
    not PUBLIC_DIRECTORY.is_dir(), reason="BNGUI_NETWORKS is not set"
)


def load_expected_results():
    """Return the contents of the public directory's `expected.json`, or nothing if it is absent."""
    path = PUBLIC_DIRECTORY / "expected.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def load_classic(name):
    """Load a standard benchmark network from the public directory."""
    return bngui.load(PUBLIC_DIRECTORY / "classic" / f"{name}.bif.gz")


def load_example(name):
    """Load one of the bundled examples."""
    return bngui.load(RESOURCE_DIRECTORY / "examples" / f"{name}.bngui")


def parse_graph(arc_notation):
    """Return a network without numbers from notation such as `a -> c <- b`."""
    return apply_arc_notation(DocumentState(), arc_notation)


def from_arcs(node_count, arcs):
    """Return a network of nodes `n0`, `n1`, … with the given pairs of indices as arcs."""
    parents = {node: [] for node in range(node_count)}
    for parent, child in arcs:
        parents[child].append(parent)
    return DocumentState(
        Network({n: Node(n, f"n{n}", parents=tuple(p)) for n, p in parents.items()})
    )


def iter_all_dags(node_count):
    """Yield every labeled DAG on `node_count` nodes."""
    pairs = list(itertools.combinations(range(node_count), 2))
    for directions in itertools.product((0, 1, -1), repeat=len(pairs)):
        net = from_arcs(
            node_count,
            [
                pair[::direction]
                for pair, direction in zip(pairs, directions, strict=True)
                if direction
            ],
        )
        if len(net.network.dag.topological_order) == node_count:
            yield net


def generate_random_dag(rng, node_count, density):
    """Return a DAG in which each possible arc is present with probability `density`."""
    order = rng.sample(range(node_count), node_count)
    arcs = [pair for pair in itertools.combinations(order, 2) if rng.random() < density]
    rng.shuffle(arcs)
    return from_arcs(node_count, arcs)


def generate_sparse_dag(rng, node_count, parents=2, window=30):
    """Each node's parents are among the few before it, as in most real networks."""
    arcs = [
        (parent, child)
        for child in range(1, node_count)
        for parent in rng.sample(
            range(max(0, child - window), child), min(child, rng.randint(1, parents))
        )
    ]
    return from_arcs(node_count, arcs)


def with_random_cpts(net, seed, sizes=(1, 2, 3), zeros=0.0):
    """Return `net` with random CPTs. `sizes` are the state counts, and `zeros` the rate of zero
    cells.
    """
    rng = np.random.default_rng(seed)
    net = net.with_nodes(
        replace(node, states=tuple(f"s{i}" for i in range(rng.choice(sizes))))
        for node in net.network.nodes.values()
    )
    nodes = []
    for node in net.network.nodes.values():
        values = rng.random((net.network.count_rows(node), len(node.states))) + 0.01
        values[
            (rng.random(values.shape) < zeros) & (values < values.max(axis=1, keepdims=True))
        ] = 0
        nodes.append(replace(node, cpd=TabularCpd.from_rows(values / values.sum(axis=1)[:, None])))
    return net.with_nodes(nodes)


def generate_random_network(seed, node_count=5, density=0.5, **options):
    """Return a random DAG with random CPTs."""
    return with_random_cpts(
        generate_random_dag(random.Random(seed), node_count, density), seed, **options
    )


def with_cpt(net, name, rows):
    """Return `net` with `rows` as the CPT of the node `name`."""
    node = get_node(net, name)
    return net.with_nodes([replace(node, cpd=TabularCpd.from_rows(np.array(rows, dtype=float)))])


def get_node(net, name):
    """Return the template node called `name`."""
    return net.network.nodes[net.network.id_by_name[name]]


def get_cpt(net, name):
    """Return the CPT rows of the node called `name`."""
    return get_node(net, name).discrete_cpd.values


def enumerate_joint(net, do=()):
    """{frozenset of (name, state): probability}, one term at a time."""
    nodes, do, joint = net.network.nodes, dict(do), {}
    for state_indices in itertools.product(*(range(len(node.states)) for node in nodes.values())):
        state_index_by_node, probability = dict(zip(nodes, state_indices, strict=True)), 1.0
        for node_id, node in nodes.items():
            row = 0
            for parent in node.parents:
                row = row * len(nodes[parent].states) + state_index_by_node[parent]
            if node.name in do:
                probability *= node.states[state_index_by_node[node_id]] == do[node.name]
            else:
                probability *= node.discrete_cpd.get_row(row)[state_index_by_node[node_id]]
        joint[frozenset((n.name, n.states[state_index_by_node[k]]) for k, n in nodes.items())] = (
            probability
        )
    return joint


def enumerate_marginal(net, name):
    """Return the prior of the node `name`, by summing the enumerated joint."""
    joint = enumerate_joint(net)
    return [
        sum(p for assignment, p in joint.items() if (name, s) in assignment)
        for s in net.states(name)
    ]


def sample_assignment(net, rng):
    """One state for every node, drawn from a network of full tables."""
    nodes, state_index_by_node = net.network.nodes, {}
    for node_id in net.network.dag.topological_order:
        row = 0
        for parent in nodes[node_id].parents:
            row = row * len(nodes[parent].states) + state_index_by_node[parent]
        (state_index_by_node[node_id],) = rng.choices(
            range(len(nodes[node_id].states)), nodes[node_id].discrete_cpd.get_row(row)
        )
    return {
        nodes[node_id].name: nodes[node_id].states[state_index]
        for node_id, state_index in state_index_by_node.items()
    }


def to_pyagrum(net):
    """With the very same numbers, which its own reader rounds. Node i is `net.names[i]`."""
    import pyagrum as gum

    model, nodes = gum.BayesNet(), net.network.nodes
    ids = {node_id: model.add(f"v{node_id}", len(node.states)) for node_id, node in nodes.items()}
    for node_id, node in nodes.items():
        for parent in reversed(node.parents):
            model.addArc(ids[parent], ids[node_id])
        model.cpt(ids[node_id]).fillWith(node.discrete_cpd.values.ravel().tolist())
    return model


def build_template_network(arc_notation, gaussian=None, fixed=None, plates=()):
    """From typed arrows, `name: (mean, variance)`, `name: values`, and `(names, count)` pairs."""
    net = apply_arc_notation(DocumentState(), arc_notation)
    ids = net.network.id_by_name
    for names, node_count in plates:
        net = plate_edits.add_plate(net, [ids[name] for name in names.split()], node_count)
    net = gaussian_edits.set_variable_type(
        net, [ids[name] for name in gaussian or ()], GaussianExpressions()
    )
    net = gaussian_edits.set_variable_type(
        net, [ids[name] for name in fixed or ()], FixedParameter()
    )
    for name, values in (fixed or {}).items():
        net = gaussian_edits.set_fixed_values(net, ids[name], values)
    for name, expressions in (gaussian or {}).items():
        for parameter_name, text in zip(("mean", "variance"), expressions, strict=True):
            net = gaussian_edits.set_expression(net, ids[name], parameter_name, text)
    return net


def with_random_gaussians(net, rng):
    """Random equations, with their weights, intercepts and variances as dense arrays."""
    node_count, nodes = len(net.names), []
    weights, intercepts, variances = (
        np.zeros((node_count, node_count)),
        np.zeros(node_count),
        np.zeros(node_count),
    )
    for node_id, node in net.network.nodes.items():
        intercepts[node_id], variances[node_id] = rng.uniform(-2, 2), rng.uniform(0.1, 2)
        for parent in node.parents:
            weights[node_id, parent] = rng.uniform(-1, 1)
        terms = [(net.network.nodes[p].name, float(weights[node_id, p])) for p in node.parents]
        cpd = GaussianExpressions(
            format_linear_expression(float(intercepts[node_id]), terms),
            repr(float(variances[node_id])),
        )
        nodes.append(replace(node, states=(), cpd=cpd))
    return net.with_nodes(nodes), weights, intercepts, variances
