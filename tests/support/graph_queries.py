"""Random d-separation queries, and conversion to networkx as a test oracle."""

import networkx as nx


def to_networkx(net):
    """Return the arcs of `net` as a networkx graph keyed by node name."""
    dag = nx.DiGraph(net.arcs)
    dag.add_nodes_from(net.names)
    return dag


def generate_random_query(rng, names):
    """Return disjoint random lists (x, y, given) of `names`."""
    names = rng.sample(names, len(names))
    x_size, y_size = rng.choice((1, 1, 2)), rng.choice((1, 1, 2))
    return (
        names[:x_size],
        names[x_size : x_size + y_size],
        names[x_size + y_size : x_size + y_size + rng.randrange(5)],
    )
