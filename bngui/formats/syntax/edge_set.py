"""Conversion of the edges of a graph file to arcs, shared by all structure-only readers."""

from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.model.names import make_unique_name

type Attributes = dict[str, str]

_OPERATORS = {(False, True): "->", (True, False): "<-", (True, True): "<->", (False, False): "--"}


def get_edge_operator(*, has_source_arrowhead: bool, has_target_arrowhead: bool) -> str:
    """Return `->`, `<-`, `<->` or `--` for the given arrowheads."""
    return _OPERATORS[has_source_arrowhead, has_target_arrowhead]


class EdgeSet:
    """Directed and bidirected edges with their attributes. A repeated edge counts once."""

    def __init__(self, builder: NetworkBuilder) -> None:
        self.builder = builder
        self.arcs: dict[tuple[str, str], Attributes] = {}
        self.bidirected_edges: dict[tuple[str, str], Attributes] = {}

    def add_edge(
        self, source: str, operator: str, target: str, line_number: int, attributes: Attributes
    ) -> None:
        """Raise `FileError` unless `operator` is `->`, `<-` or `<->`. `@` or `o` is a circle."""
        if operator not in ("->", "<-", "<->"):
            kind = "circle-marked" if "@" in operator or "o" in operator else "undirected"
            reason = f"the edge {source} {operator} {target} is {kind}"
            raise create_unsupported_model_error(
                "a graph with edges that are not arrows", reason, line_number
            )
        if operator == "<->" and source != target:
            self.bidirected_edges[min(source, target), max(source, target)] = attributes
        else:
            self.arcs[(target, source) if operator == "<-" else (source, target)] = attributes

    def assign_parents(self) -> dict[str, tuple[str, str]]:
        """Set each node's parents, adding a latent confounder for each bidirected edge.

        Return the two children of each added confounder, by its name.
        """
        node_specs = self.builder.node_specs
        confounders: dict[str, tuple[str, str]] = {}
        last_numbers: dict[str, int] = {}
        for pair in self.bidirected_edges:
            name = make_unique_name(f"U_{len(confounders) + 1}", node_specs, last_numbers)
            self.builder.add_node(NodeSpec(name, is_latent=True))
            self.arcs |= {(name, child): {} for child in pair}
            confounders[name] = pair
        parent_names_by_child: dict[str, list[str]] = {name: [] for name in node_specs}
        for parent, child in self.arcs:
            parent_names_by_child[child].append(parent)
        for name, node_spec in node_specs.items():
            node_spec.parents = parent_names_by_child[name]
        if confounders:
            self.builder.remarks.append("Each double-headed arrow became a latent common parent.")
        return confounders
