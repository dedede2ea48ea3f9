"""A network with known marginals for the tests of edits."""

from tests.support.networks import parse_graph, with_cpt


def build_two_node_network():
    """Return A -> B with P(A) = (0.1, 0.9), so that P(B) = (0.27, 0.73)."""
    net = with_cpt(parse_graph("A -> B"), "A", [[0.1, 0.9]])
    return with_cpt(net, "B", [[0.9, 0.1], [0.2, 0.8]])
