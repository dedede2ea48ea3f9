"""Random questions with balanced yes and no answers, most of which target a misconception."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bngui.errors import QueryError
from bngui.graph.d_separation import is_query_d_separated
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.teaching.graph_generator import ensure_layout, generate_random_graph, sample_subgraph
from bngui.teaching.misconceptions import Misconception
from bngui.teaching.questions import Question, QuestionKind, StudentResponse

LEVELS = (1, 2, 3)
_MAX_ATTEMPTS = 150
_ATTEMPTS_PER_GRAPH = 10
_MAX_FULL_GRAPH_NODES = 12  # a larger network is sampled down to a size that depends on the level
_UNTARGETED_WEIGHT = 0.6  # relative to a base weight of 1 for each misconception
_BOOST_INCREMENT = 4
_MAX_BOOST = 12
# Misconceptions that produce a wrong “no” or a wrong “yes” to “Is it d-separated?”.
_FALSE_NO_MISCONCEPTIONS = (
    Misconception.ANY_RELATIVE_OPENS,
    Misconception.ONE_OPEN_NODE_SUFFICES,
    Misconception.COLLIDER_IS_NODE_PROPERTY,
)
_FALSE_YES_MISCONCEPTIONS = (
    Misconception.OBSERVATION_ALWAYS_BLOCKS,
    Misconception.ONLY_COLLIDER_OPENS,
    Misconception.ONE_BLOCKED_PATH_SUFFICES,
    Misconception.DESCENDANT_BLOCKS,
    Misconception.PATHS_ARE_DIRECTED,
    Misconception.COLLIDER_IS_NODE_PROPERTY,
)
_TARGETS_BY_KIND = {
    QuestionKind.D_SEPARATION: (
        *_FALSE_NO_MISCONCEPTIONS,
        *_FALSE_YES_MISCONCEPTIONS,
        Misconception.D_CONNECTED_IMPLIES_DEPENDENT,
        Misconception.OBSERVATION_IS_INTERVENTION,
    ),
    QuestionKind.MARKOV_BLANKET: (Misconception.BLANKET_IS_NEIGHBORS,),
    QuestionKind.SEPARATING_SET: (
        Misconception.OBSERVATION_ALWAYS_BLOCKS,
        Misconception.ONE_BLOCKED_PATH_SUFFICES,
    ),
    QuestionKind.OPEN_COLLIDER: (
        Misconception.ONLY_COLLIDER_OPENS,
        Misconception.ANY_RELATIVE_OPENS,
    ),
}


class QuestionGenerator:
    """Generates questions by rejection sampling, favoring the misconceptions seen in responses."""

    def __init__(self, seed: str | None = None) -> None:
        self.misconception_counts: Counter[Misconception] = Counter()
        self._weight_boosts: Counter[Misconception] = Counter()
        self._rng = random.Random(seed)
        self._pending_answers: list[bool] = []

    def generate_question(
        self,
        level: int,
        kinds: Sequence[QuestionKind] = tuple(QuestionKind),
        source_state: DocumentState | None = None,
        allow_other_kinds: bool = False,
    ) -> Question:
        """Return a question about `source_state`, or about a random graph if that is None.

        A network of more than `_MAX_FULL_GRAPH_NODES` nodes contributes only a subgraph. If it
        admits none of `kinds`, try every kind when `allow_other_kinds` is set, and otherwise raise
        `QueryError`.
        """
        remaining_kinds = list(kinds)
        while remaining_kinds:
            weights = [
                (2 if candidate_kind is QuestionKind.D_SEPARATION else 1)
                + sum(self._weight_boosts[target] for target in {*_TARGETS_BY_KIND[candidate_kind]})
                / 2
                for candidate_kind in remaining_kinds
            ]
            (kind,) = self._rng.choices(remaining_kinds, weights)
            if question := self._find_question(kind, level, source_state):
                node_count = len(source_state.network.ground_network.nodes) if source_state else 0
                subgraph_notice = (
                    "Only this part of the network counts."
                    if node_count > _MAX_FULL_GRAPH_NODES
                    else ""
                )
                return replace(
                    question,
                    document_state=ensure_layout(question.document_state),
                    subgraph_notice=subgraph_notice,
                )
            remaining_kinds.remove(kind)
        if allow_other_kinds:
            return self.generate_question(level, tuple(QuestionKind), source_state)
        raise QueryError("This network has too few nodes and arrows for such questions.")

    def record_response(
        self, question: Question, response: StudentResponse
    ) -> Misconception | None:
        """Return the most likely misconception behind `response`, and update its sampling weight.

        A misconception raises the weight; each correct response to a question that targets it
        lowers the weight by 1.
        """
        misconception = next(iter(question.find_misconceptions(response)), None)
        if misconception:
            self.misconception_counts[misconception] += 1
            self._weight_boosts[misconception] = min(
                _MAX_BOOST, self._weight_boosts[misconception] + _BOOST_INCREMENT
            )
        elif (
            question.target_misconception
            and self._weight_boosts[question.target_misconception]
            and question.is_correct(response)
        ):
            self._weight_boosts[question.target_misconception] -= 1
        return misconception

    def _find_question(
        self, kind: QuestionKind, level: int, source_state: DocumentState | None
    ) -> Question | None:
        """Return a question of `kind`, or None if no candidate exists.

        The wording is sampled independently of the answer, so that it does not predict the answer.
        """
        targets = _TARGETS_BY_KIND[kind]
        is_separated = None
        wording_target = None
        if kind is QuestionKind.D_SEPARATION:
            wording_target = self._sample_target(
                (
                    Misconception.D_CONNECTED_IMPLIES_DEPENDENT,
                    Misconception.OBSERVATION_IS_INTERVENTION,
                ),
                level,
                7,
            )
            if not self._pending_answers:
                self._pending_answers = self._rng.sample([True, False] * 4, 8)
            is_separated = self._pending_answers.pop()
            targets = _FALSE_NO_MISCONCEPTIONS if is_separated else _FALSE_YES_MISCONCEPTIONS
        target = self._sample_target(targets, level, _UNTARGETED_WEIGHT * len(targets) / 3)
        if (wording_target, is_separated) in (
            (Misconception.D_CONNECTED_IMPLIES_DEPENDENT, False),
            (Misconception.OBSERVATION_IS_INTERVENTION, True),
        ):
            target = wording_target
        best_question = None
        best_score = -1
        for question in self._iter_candidates(kind, level, wording_target, source_state):
            has_expected_answer = (
                is_separated is None
                or is_query_d_separated(question.dag, question.document_state.query) == is_separated
            )
            if has_expected_answer and (
                target is None or _can_detect_misconception(question, target)
            ):
                return replace(question, target_misconception=target)
            if int(has_expected_answer) > best_score:
                best_question = question
                best_score = int(has_expected_answer)
        return best_question

    def _sample_target(
        self, targets: Sequence[Misconception], level: int, untargeted_weight: float
    ) -> Misconception | None:
        weights = [
            int(target.min_level <= level) + self._weight_boosts[target] for target in targets
        ]
        return self._rng.choices([*targets, None], [*weights, untargeted_weight])[0]

    def _iter_candidates(
        self,
        kind: QuestionKind,
        level: int,
        wording_target: Misconception | None,
        source_state: DocumentState | None,
    ) -> Iterator[Question]:
        rng = self._rng
        for _ in range(_MAX_ATTEMPTS // _ATTEMPTS_PER_GRAPH * (1 if source_state else 8)):
            if source_state is None:
                document_state = generate_random_graph(rng, level)
            else:
                uses_full_graph = (
                    len(source_state.network.ground_network.nodes) <= _MAX_FULL_GRAPH_NODES
                )
                document_state = sample_subgraph(
                    rng, source_state, _MAX_FULL_GRAPH_NODES if uses_full_graph else 4 + 2 * level
                )
            if len(document_state.network.nodes) <= 2:
                continue
            for _ in range(_ATTEMPTS_PER_GRAPH):
                if question := _sample_question(rng, kind, level, wording_target, document_state):
                    yield question


def _sample_question(
    rng: random.Random,
    kind: QuestionKind,
    level: int,
    wording_target: Misconception | None,
    document_state: DocumentState,
) -> Question | None:
    """Return a question about random nodes, or None if those nodes do not admit one of `kind`."""
    dag = document_state.network.dag
    x_id, y_id, *other_ids = rng.sample(list(dag.parents), len(dag.parents))
    if kind is QuestionKind.MARKOV_BLANKET:
        return Question(kind, document_state, x_id) if dag.list_incident_arcs(x_id) else None
    if kind is QuestionKind.OPEN_COLLIDER:
        if len(dag.parents[x_id]) < 2:
            return None
        first_parent_id, second_parent_id = sorted(rng.sample(dag.parents[x_id], 2))
        return Question(
            kind,
            replace(document_state, query=Query((first_parent_id,), (second_parent_id,))),
            x_id,
        )
    if x_id in dag.parents[y_id] or y_id in dag.parents[x_id]:
        return None
    query = Query((min(x_id, y_id),), (max(x_id, y_id),))
    if kind is QuestionKind.SEPARATING_SET:
        return (
            None
            if is_query_d_separated(dag, query)
            else Question(kind, replace(document_state, query=query))
        )
    intervened_count = 1 if wording_target is Misconception.OBSERVATION_IS_INTERVENTION else 0
    max_observed_count = level + 1 if rng.random() < 0.3 else level
    observed_ids = other_ids[: rng.randint(intervened_count, max_observed_count)]
    query = replace(
        query,
        observed=tuple(sorted(observed_ids)),
        intervened=frozenset(observed_ids[:intervened_count]),
    )
    return Question(
        kind,
        replace(document_state, query=query),
        asks_about_independence=wording_target is Misconception.D_CONNECTED_IMPLIES_DEPENDENT,
    )


def _can_detect_misconception(question: Question, target: Misconception) -> bool:
    """Return whether a student with the misconception `target` would answer `question` wrongly."""
    dag = question.dag
    node_id = question.node_id
    response: StudentResponse
    if question.kind is QuestionKind.D_SEPARATION:
        response = not question.correct_response
    elif question.kind is QuestionKind.MARKOV_BLANKET:
        response = frozenset({*dag.parents[node_id], *dag.children[node_id]})
    elif question.kind is QuestionKind.OPEN_COLLIDER:
        ancestor_ids = (
            dag.find_ancestors(node_id) & question.selectable_ids
            if target is Misconception.ANY_RELATIVE_OPENS
            else ()
        )
        response = frozenset({node_id, *ancestor_ids})
    else:
        inner_ids_by_path = [
            [status.node_id for status in path.node_statuses]
            for path in question.separation_result.paths
        ]
        response = frozenset(
            inner_ids_by_path[0][:1]
            if target is Misconception.ONE_BLOCKED_PATH_SUFFICES
            else (inner_id for inner_ids in inner_ids_by_path for inner_id in inner_ids)
        )
    return target in question.find_misconceptions(response)
