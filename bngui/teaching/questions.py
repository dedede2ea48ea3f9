"""The question kinds, with their prompts, correct responses and diagnosis of wrong responses."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from bngui.graph.d_separation import DSeparationResult, compute_d_separation, is_query_d_separated
from bngui.graph.markov_blanket import find_markov_blanket
from bngui.graph.separators import iter_minimal_separators
from bngui.model.dag import Dag
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.teaching import narration
from bngui.teaching.misconceptions import Misconception, find_misleading_misconceptions
from bngui.text.d_separation import format_given_clause, format_set_pair
from bngui.text.runs import wrap_node_label

type StudentResponse = bool | frozenset[int]

_MAX_PATHS = 40


class QuestionKind(Enum):
    """The type of a question. The value is its label in the user interface."""

    D_SEPARATION = "Is it d-separated?"
    MARKOV_BLANKET = "Find the Markov blanket"
    SEPARATING_SET = "Separate two nodes"
    OPEN_COLLIDER = "Open a head-to-head node"


@dataclass(frozen=True)
class Question:
    """One exercise about the graph and the query of `document_state`."""

    kind: QuestionKind
    document_state: (
        DocumentState  # for `OPEN_COLLIDER`, X and Y of its query are two parents of the collider
    )
    node_id: int = -1  # the subject of a `MARKOV_BLANKET` or `OPEN_COLLIDER` question
    asks_about_independence: bool = (
        False  # `D_SEPARATION` worded as whether the graph implies independence
    )
    target_misconception: Misconception | None = (
        None  # the misconception that the question was generated to detect
    )
    subgraph_notice: str = ""  # nonempty if the graph is a subgraph of a larger network

    @property
    def dag(self) -> Dag:
        return self.document_state.network.dag

    @cached_property
    def separation_result(self) -> DSeparationResult:
        return self.compute_separation(self.document_state.query)

    def compute_separation(self, query: Query) -> DSeparationResult:
        """Return the d-separation result of `query`, with up to `_MAX_PATHS` paths."""
        return compute_d_separation(self.dag, query).with_paths(_MAX_PATHS)

    def build_query_observing(self, node_ids: frozenset[int]) -> Query:
        """Return the query of this question with `node_ids` as its conditioning set."""
        return replace(self.document_state.query, observed=tuple(sorted(node_ids)))

    @property
    def prompt(self) -> str:
        x_names, y_names, given_names = narration.format_query_names(
            self.document_state.network, self.document_state.query
        )
        format_name = narration.make_name_formatter(self.document_state.network)
        if self.kind is QuestionKind.MARKOV_BLANKET:
            return f"Which nodes form the Markov blanket of {format_name(self.node_id)}?"
        if self.kind is QuestionKind.SEPARATING_SET:
            return (
                f"Choose nodes to observe so that {format_set_pair(x_names, y_names)} are "
                f"d-separated."
            )
        if self.kind is QuestionKind.OPEN_COLLIDER:
            path = f"{x_names[0]} → {format_name(self.node_id)} ← {y_names[0]}"
            return f"Which nodes, each observed alone, would open the path {path}? Give them all."
        if self.asks_about_independence:
            return (
                f"Does the graph alone settle whether {format_set_pair(x_names, y_names)} are "
                f"independent"
                f"{format_given_clause(given_names)}?"
            )
        return narration.format_separation_question(x_names, y_names, given_names)

    @property
    def duplicate_key(self) -> Hashable:
        """A value that is equal for questions that ask the same thing about the same nodes.

        Nodes are compared by label, because a student cannot see their ids.
        """
        nodes = self.document_state.network.nodes
        query = self.document_state.query
        subject_ids = (
            [self.node_id]
            if self.kind in (QuestionKind.MARKOV_BLANKET, QuestionKind.OPEN_COLLIDER)
            else []
        )
        observed_ids = [node_id for node_id in query.observed if node_id not in query.intervened]
        labels_by_role = tuple(
            tuple(wrap_node_label(nodes[node_id]) for node_id in node_ids)
            for node_ids in (subject_ids, query.x, query.y, observed_ids, sorted(query.intervened))
        )
        return self.kind, self.asks_about_independence, labels_by_role

    @property
    def selectable_ids(self) -> frozenset[int]:
        """The nodes that a response may contain."""
        if self.kind is QuestionKind.D_SEPARATION:
            return frozenset()
        query = self.document_state.query
        excluded_ids = (
            [self.node_id] if self.kind is QuestionKind.MARKOV_BLANKET else [*query.x, *query.y]
        )
        return frozenset(self.dag.parents.keys() - excluded_ids)

    @cached_property
    def correct_response(self) -> StudentResponse:
        """A correct response. It is unique for every kind but `SEPARATING_SET`."""
        if self.kind is QuestionKind.D_SEPARATION:
            return bool(self.separation_result.is_separated)
        if self.kind is QuestionKind.MARKOV_BLANKET:
            return frozenset(find_markov_blanket(self.dag, self.node_id).member_ids)
        if self.kind is QuestionKind.OPEN_COLLIDER:
            return frozenset({self.node_id, *self.dag.find_descendants(self.node_id)})
        query = self.document_state.query
        return next(
            iter_minimal_separators(self.separation_result.graph, {*query.x}, {*query.y}, set())
        )

    def is_correct(self, response: StudentResponse) -> bool:
        """Return whether `response` answers the question correctly."""
        if self.kind is QuestionKind.SEPARATING_SET and isinstance(response, frozenset):
            return is_query_d_separated(self.dag, self.build_query_observing(response))
        return response == self.correct_response

    def find_misconceptions(self, response: StudentResponse) -> list[Misconception]:
        """Return the misconceptions that would produce `response`, the most likely first."""
        if self.is_correct(response):
            return []
        if isinstance(response, bool):
            assumes_dependence = self.asks_about_independence and response
            misconceptions = (
                [Misconception.D_CONNECTED_IMPLIES_DEPENDENT]
                if assumes_dependence
                else find_misleading_misconceptions(self.dag, self.separation_result)
            )
        elif self.kind is QuestionKind.SEPARATING_SET:
            result = self.compute_separation(self.build_query_observing(response))
            misconceptions = find_misleading_misconceptions(self.dag, result) if response else []
            blocks_a_path = any(
                status.is_blocking and status.node_id in response
                for path in result.paths
                for status in path.node_statuses
            )
            if not blocks_a_path and Misconception.ONE_BLOCKED_PATH_SUFFICES in misconceptions:
                misconceptions.remove(Misconception.ONE_BLOCKED_PATH_SUFFICES)
        elif self.kind is QuestionKind.MARKOV_BLANKET:
            neighbor_ids = {*self.dag.parents[self.node_id], *self.dag.children[self.node_id]}
            misconceptions = (
                [Misconception.BLANKET_IS_NEIGHBORS] if response == neighbor_ids else []
            )
        elif response == {self.node_id}:
            misconceptions = [Misconception.ONLY_COLLIDER_OPENS]
        else:
            extra_ids = response - self.dag.find_descendants(self.node_id) - {self.node_id}
            misconceptions = [Misconception.ANY_RELATIVE_OPENS] if extra_ids else []
        return sorted(
            misconceptions, key=lambda misconception: misconception is not self.target_misconception
        )
