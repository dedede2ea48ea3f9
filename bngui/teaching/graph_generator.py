"""Graphs for exercises: random planar DAGs, and connected subgraphs of a given network."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace

from bngui.layout.arrangement import apply_auto_layout
from bngui.layout.monitor_layout import restore_plain_layout
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.model.annotations import Annotations
from bngui.model.diagram import Diagram, Point
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.state import DocumentState

_NODE_NAMES = "ABCDEFGHJK"
_COLUMN_SPACING = 132.0
_ROW_SPACING = 112.0
# Each value is ((minimum node count, maximum node count), row count, column count).
_LATTICE_BY_LEVEL = {1: ((4, 5), 3, 3), 2: ((6, 7), 3, 4), 3: ((8, 10), 4, 4)}
_EXTRA_ARC_PROBABILITY = 0.3  # for each pair of neighbors that the spanning tree does not join


def generate_random_graph(rng: random.Random, level: int) -> DocumentState:
    """Return a random connected DAG on a triangular lattice, so that no arcs cross.

    An arc points down, or along its row in a direction that is chosen once for each row.
    """
    node_count_range, row_count, column_count = _LATTICE_BY_LEVEL[level]
    cells = [(r, c) for r in range(row_count) for c in range(r % 2, 2 * column_count - 1, 2)]

    def list_neighbors(index: int) -> list[int]:
        row, column = cells[index]
        offsets = ((abs(r - row), abs(c - column)) for r, c in cells)
        return [i for i, offset in enumerate(offsets) if offset in ((0, 2), (1, 1))]

    predecessors = _sample_random_tree(
        rng, rng.randrange(len(cells)), list_neighbors, rng.randint(*node_count_range)
    )
    row_directions = [rng.choice((1, -1)) for _ in range(row_count)]
    order = sorted(
        predecessors, key=lambda i: (cells[i][0], cells[i][1] * row_directions[cells[i][0]])
    )
    names = dict(zip(sorted(predecessors), _NODE_NAMES, strict=False))
    nodes = {}
    for rank, node_id in enumerate(order):
        earlier_neighbor_ids = (
            other_id for other_id in order[:rank] if other_id in list_neighbors(node_id)
        )
        parent_ids = (
            parent_id
            for parent_id in earlier_neighbor_ids
            if parent_id == predecessors[node_id]
            or node_id == predecessors[parent_id]
            or rng.random() < _EXTRA_ARC_PROBABILITY
        )
        nodes[node_id] = Node(node_id, names[node_id], parents=tuple(parent_ids))
    positions = {node_id: _compute_cell_position(*cells[node_id]) for node_id in nodes}
    return DocumentState(Network(dict(sorted(nodes.items()))), Diagram(positions))


def sample_subgraph(
    rng: random.Random, document_state: DocumentState, max_node_count: int
) -> DocumentState:
    """Return the ground graph of `document_state`, without CPDs or query.

    If it has more than `max_node_count` nodes, return a random connected subgraph.
    """
    ground_network = document_state.network.ground_network
    dag = ground_network.dag
    node_ids = set(ground_network.nodes)
    if len(node_ids) > max_node_count:
        start_id = rng.choice(dag.arcs)[0] if dag.arcs else min(node_ids)

        def list_neighbors(node_id: int) -> tuple[int, ...]:
            return (*dag.parents[node_id], *dag.children[node_id][:max_node_count])

        node_ids = set(_sample_random_tree(rng, start_id, list_neighbors, max_node_count))
    nodes = {}
    for node_id in sorted(node_ids):
        node = ground_network.nodes[node_id]
        parent_ids = tuple(parent_id for parent_id in node.parents if parent_id in node_ids)
        nodes[node_id] = Node(node_id, node.name, parents=parent_ids, label=node.label)
    subgraph = Network(nodes)
    diagram = document_state.diagram
    if not node_ids or node_ids != diagram.positions.keys():
        return DocumentState(subgraph)
    diagram = replace(diagram, annotations=Annotations(), focused_ids=None)
    return DocumentState(
        subgraph, restore_plain_layout(diagram.with_monitors(None, False), subgraph.dag)
    )


def ensure_layout(document_state: DocumentState) -> DocumentState:
    """Lay out `document_state` if it has no positions.

    `sample_subgraph` omits the layout, because most of its samples are discarded.
    """
    if document_state.diagram.positions:
        return document_state
    return apply_auto_layout(
        document_state, estimate_node_sizes(document_state.network), direction="down"
    )


def _compute_cell_position(row: int, column: int) -> Point:
    return complex(column * _COLUMN_SPACING / 2, row * _ROW_SPACING)


def _sample_random_tree(
    rng: random.Random,
    start_id: int,
    list_neighbors: Callable[[int], Iterable[int]],
    max_node_count: int,
) -> dict[int, int]:
    """Return the predecessor of each node of a random tree with at most `max_node_count` nodes."""
    predecessors = {start_id: start_id}
    frontier = [(node_id, start_id) for node_id in list_neighbors(start_id)]
    while frontier and len(predecessors) < max_node_count:
        node_id, predecessor_id = frontier.pop(rng.randrange(len(frontier)))
        if node_id not in predecessors:
            predecessors[node_id] = predecessor_id
            frontier += [(neighbor_id, node_id) for neighbor_id in list_neighbors(node_id)]
    return predecessors
