"""The Markov blanket: the smallest set that d-separates a node from all the rest."""

from collections.abc import Mapping
from typing import NamedTuple

from bngui.model.dag import Dag


class MarkovBlanketIds(NamedTuple):
    """The ids of a node's parents, children and co-parents.

    A parent or child that also shares a child with the node is a co-parent as well.
    """

    parents: tuple[int, ...]
    children: tuple[int, ...]
    co_parents: Mapping[int, list[int]]  # co-parent id to the ids of the shared children

    @property
    def member_ids(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys((*self.parents, *self.children, *self.co_parents)))


def find_markov_blanket(dag: Dag, node_id: int) -> MarkovBlanketIds:
    """Return the parents, children and co-parents of `node_id`."""
    co_parents: dict[int, list[int]] = {}
    for child_id in dag.children[node_id]:
        for parent_id in dag.parents[child_id]:
            if parent_id != node_id:
                co_parents.setdefault(parent_id, []).append(child_id)
    return MarkovBlanketIds(dag.parents[node_id], tuple(dag.children[node_id]), co_parents)
