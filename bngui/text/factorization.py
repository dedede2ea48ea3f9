"""A network's factorization as records, which the window, slides and LaTeX each format."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bngui.model.network import Network
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.model.unrolling import format_instance_names, strip_plate_subscript
from bngui.text.node_labels import get_display_text


class Variable(NamedTuple):
    """A template node as an argument of p(...)."""

    label: str  # subscripted with the index names of its plates
    is_plated: bool


class Factor(NamedTuple):
    """The term p(`child` | `parents`), under a product sign for each of `index_names`."""

    node_id: int
    child: Variable
    parents: list[Variable]
    index_names: list[str]


@dataclass(frozen=True, eq=False)
class Factorization:
    """p(variables | do(intervened)) as a product of factors, truncated under intervention.

    Labels are built on request, because the window shows few of a large network's factors.
    """

    network: Network
    intervened_ids: tuple[int, ...] = ()  # sorted; they have no factor

    @cached_property
    def variable_ids(self) -> list[int]:
        """The random nodes of the left-hand side, in the order of `network.nodes`."""
        intervened_ids = set(self.intervened_ids)
        return [
            node_id
            for node_id, node in self.network.nodes.items()
            if node_id not in intervened_ids and not node.is_fixed
        ]

    @cached_property
    def factor_ids(self) -> list[int]:
        """`variable_ids` in topological order, but with plated nodes last.

        This keeps a factor outside a plate from appearing to be in the scope of its product sign.
        """
        network, variable_ids = self.network, set(self.variable_ids)
        order = [node_id for node_id in network.dag.topological_order if node_id in variable_ids]
        if network.plates:
            order.sort(key=lambda node_id: network.nodes[node_id].plate_id is not None)
        return order


def build_factorization(document_state: DocumentState) -> Factorization:
    """Return the factorization. A node loses its factor if all its instances are intervened on."""
    network, ground_ids = document_state.network, document_state.query.intervened
    intervened_ids = (
        node_id
        for node_id in set(map(get_template_id, ground_ids))
        if ground_ids.issuperset(network.get_instance_ids(node_id))
    )
    return Factorization(network, tuple(sorted(intervened_ids)))


def build_factor(network: Network, node_id: int) -> Factor:
    """Return the factor of the template node `node_id`."""
    node = network.nodes[node_id]
    child, *parents = build_variables(network, (node_id, *node.parents))
    index_names = [plate.index_name for plate in network.get_plate_path(node)]
    return Factor(node_id, child, parents, index_names)


def build_variables(network: Network, node_ids: Iterable[int]) -> list[Variable]:
    """Return the variable of each of the template nodes `node_ids`."""
    return [
        Variable(
            _format_indexed_label(network, node_id), network.nodes[node_id].plate_id is not None
        )
        for node_id in node_ids
    ]


def _format_indexed_label(network: Network, node_id: int) -> str:
    """Return the label of `node_id`, subscripted with its plates' index names if it lacks them."""
    node = network.nodes[node_id]
    text = get_display_text(node)
    plate_path = network.get_plate_path(node)
    if plate_path and strip_plate_subscript(text, plate_path) == text.strip("$"):
        ((_, text),) = format_instance_names(
            node, plate_path, [",".join(plate.index_name for plate in plate_path)]
        )
    return " ".join(text.split())
