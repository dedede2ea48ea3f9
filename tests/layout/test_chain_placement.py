"""Typed chains are straight lines."""

from itertools import pairwise

import pytest

from bngui.formats.notation import apply_arc_notation
from bngui.layout.node_placement import assign_missing_positions
from bngui.model.state import DocumentState
from tests.support.layout_metrics import count_overlaps
from tests.support.networks import load_example


@pytest.mark.parametrize(
    ("example_name", "commands", "chain"),
    [
        (None, ["p -> q -> r -> s"], "pqrs"),
        (None, ["p -> q", "q -> r", "r -> s"], "pqrs"),
        (None, ["r -> s", "q -> r", "p -> q"], "pqrs"),
        ("descendant", ["p -> q -> r -> s"], "pqrs"),
        ("descendant", ["e -> p -> q -> r"], "epqr"),
        ("descendant", ["e -> p", "p -> q", "q -> r"], "epqr"),
        ("descendant", ["b -> p", "p -> q -> r"], "fbpqr"),
        ("descendant", ["p -> q -> r -> e"], "pqre"),
    ],
)
def test_typed_chain_is_straight(example_name, commands, chain):
    net = load_example(example_name) if example_name else DocumentState()
    for command in commands:
        old_positions = net.diagram.positions
        net = apply_arc_notation(net, command)
        sizes = {node_id: (60 + node_id % 3 * 17, 60) for node_id in net.network.nodes}
        net = assign_missing_positions(net, sizes)
        assert old_positions.items() <= net.diagram.positions.items()
    points = [net.diagram.positions[net.network.id_by_name[name]] for name in chain]
    directions = [(end - start) / abs(end - start) for start, end in pairwise(points)]
    assert directions == pytest.approx(directions[:1] * len(directions), abs=0.002)
    assert count_overlaps(net.diagram.positions, sizes) == 0
