"""Worked solutions to questions, as text and as highlights on the graph."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from bngui.formatting import format_count, format_list
from bngui.graph.d_separation import DSeparationResult
from bngui.graph.markov_blanket import find_markov_blanket
from bngui.graph.paths import ClassifiedPath
from bngui.graph.separators import iter_minimal_separators
from bngui.model.dag import find_shortest_paths
from bngui.teaching.narration import describe_path_node, make_name_formatter
from bngui.teaching.questions import Question, QuestionKind, StudentResponse
from bngui.text.d_separation import NodeNameGetter, format_path
from bngui.viewmodel.highlights import (
    ArcHighlight,
    Highlights,
    NodeHighlight,
    build_graph_highlights,
)

_MAX_EXPLAINED_PATHS = 6
_MAX_LISTED_SEPARATORS = 4
_MAX_LISTED_NODES = 40


class WorkedSolution(NamedTuple):
    """The explanation of a question's answer. All strings are rich text."""

    summary: str
    reasons: list[str]
    figure_highlights: list[Highlights]  # one figure for each explained path, and at least one

    def list_figure_reasons(self, figure_index: int) -> list[str]:
        """Return the reasons to show with one figure.

        With three or more figures, the reasons about the other figures' paths are omitted.
        """
        if len(self.figure_highlights) < 3:
            return self.reasons
        return [
            f"Path {figure_index + 1} of {len(self.figure_highlights)}. "
            f"{self.reasons[figure_index]}",
            *self.reasons[len(self.figure_highlights) :],
        ]


def build_question_highlights(question: Question) -> Highlights:
    """Return the highlights that pose `question` without revealing its answer."""
    network = question.document_state.network
    query = question.document_state.query
    if question.kind is QuestionKind.MARKOV_BLANKET:
        return Highlights().with_nodes(NodeHighlight.X, [question.node_id])
    if question.kind is QuestionKind.OPEN_COLLIDER:
        arcs = ((parent_id, question.node_id) for parent_id in (*query.x, *query.y))
        return Highlights().with_arcs(ArcHighlight.UNREVEALED_PATH, arcs)
    return build_graph_highlights(network, question.separation_result, None, None).with_arcs(
        ArcHighlight.CUT, ()
    )


def build_worked_solution(
    question: Question, response: StudentResponse | None = None
) -> WorkedSolution:
    """Return the solution to `question`. A set-valued `response` is compared with it."""
    format_name = make_name_formatter(question.document_state.network)
    if question.kind is QuestionKind.D_SEPARATION:
        is_separated = question.separation_result.is_separated
        summary = "Yes: they are d-separated." if is_separated else "No: they are not d-separated."
        if question.asks_about_independence:
            summary = (
                "Yes: they are d-separated, so they are independent whatever the tables hold."
                if is_separated
                else "No: they are not d-separated, so it depends on the tables."
            )
        return _explain_paths(question, question.separation_result, summary)
    correct_ids = question.correct_response
    assert isinstance(correct_ids, frozenset)
    chosen_ids = response if isinstance(response, frozenset) else correct_ids
    if question.kind is QuestionKind.SEPARATING_SET:
        return _explain_separating_set(question, chosen_ids, format_name)
    if question.kind is QuestionKind.MARKOV_BLANKET:
        base_solution = _explain_markov_blanket(question, correct_ids, format_name)
    else:
        base_solution = _explain_open_collider(question, correct_ids, format_name)
    missing_ids = correct_ids - chosen_ids
    extra_ids = chosen_ids - correct_ids
    error_sentences = []
    if missing_ids:
        error_sentences.append(f"You left out {_format_node_list(missing_ids, format_name)}.")
    if extra_ids:
        error_sentences.append(f"You added {_format_node_list(extra_ids, format_name)}.")
    highlights = base_solution.figure_highlights[0]
    error_tags = dict.fromkeys(missing_ids, "left out") | dict.fromkeys(extra_ids, "no")
    highlights = replace(highlights, tags={**highlights.tags, **error_tags})
    highlights = highlights.with_nodes(NodeHighlight.REJECTED, extra_ids)
    return base_solution._replace(
        summary=" ".join([base_solution.summary, *error_sentences]), figure_highlights=[highlights]
    )


def _format_node_list(node_ids: Collection[int], format_name: NodeNameGetter) -> str:
    return (
        format_list(map(format_name, sorted(node_ids)), _MAX_LISTED_NODES)
        if node_ids
        else "nothing"
    )


def _explain_paths(
    question: Question, separation: DSeparationResult, summary: str
) -> WorkedSolution:
    network = question.document_state.network
    format_name = make_name_formatter(question.document_state.network)
    paths = (
        separation.paths[:_MAX_EXPLAINED_PATHS] if separation.is_separated else separation.paths[:1]
    )
    reasons = [_describe_path(separation, path, format_name) for path in paths]
    if separation.is_separated and len(separation.paths) > len(paths):
        omitted_count = len(separation.paths) - len(paths)
        omitted_text = (
            f"The other {format_count(omitted_count, 'path')}"
            if separation.has_all_paths
            else "All other paths"
        )
        verb = "is" if omitted_count == 1 and separation.has_all_paths else "are"
        reasons.append(f"{omitted_text} {verb} blocked too.")
    if not paths:
        reasons.append("No path joins them.")
    if separation.query.intervened:
        reasons.append(
            f"Setting {_format_node_list(separation.query.intervened, format_name)} cuts the "
            f"arrows into it."
        )
    figure_paths: Iterable[ClassifiedPath | None] = paths or [None]
    return WorkedSolution(
        summary,
        reasons,
        [build_graph_highlights(network, separation, path, None) for path in figure_paths],
    )


def _describe_path(
    separation: DSeparationResult, path: ClassifiedPath, format_name: NodeNameGetter
) -> str:
    statuses = (
        path.node_statuses
        if path.is_open
        else [status for status in path.node_statuses if status.is_blocking][:1]
    )
    reason = "; ".join(
        describe_path_node(separation.graph, status, format_name) for status in statuses
    )
    return f"{format_path(path, format_name)} is {'open' if path.is_open else 'blocked'}: {reason}."


def _explain_separating_set(
    question: Question, chosen_ids: frozenset[int], format_name: NodeNameGetter
) -> WorkedSolution:
    query = question.document_state.query
    separation = question.compute_separation(question.build_query_observing(chosen_ids))
    separators = iter_minimal_separators(
        question.separation_result.graph, {*query.x}, {*query.y}, set()
    )
    separator_texts = [
        "{" + ", ".join(map(format_name, sorted(node_ids))) + "}"
        for node_ids in islice(separators, _MAX_LISTED_SEPARATORS + 1)
    ]
    verb = "include" if len(separator_texts) > _MAX_LISTED_SEPARATORS else "are"
    minimal_sets_sentence = (
        f"The only minimal set is {separator_texts[0]}."
        if len(separator_texts) == 1
        else f"The minimal sets {verb} {format_list(separator_texts[:_MAX_LISTED_SEPARATORS])}."
    )
    effect = "blocks every path" if separation.is_separated else "leaves a path open"
    return _explain_paths(
        question,
        separation,
        f"Observing {_format_node_list(chosen_ids, format_name)} {effect}. {minimal_sets_sentence}",
    )


def _explain_markov_blanket(
    question: Question, correct_ids: frozenset[int], format_name: NodeNameGetter
) -> WorkedSolution:
    node_blanket = find_markov_blanket(question.dag, question.node_id)
    co_parent_names = [
        f"{format_name(co_parent_id)} (through {_format_node_list(child_ids, format_name)})"
        for co_parent_id, child_ids in sorted(node_blanket.co_parents.items())
    ]
    sections = (
        ("Parents", list(map(format_name, node_blanket.parents))),
        ("Children", list(map(format_name, node_blanket.children))),
        ("Co-parents", co_parent_names),
    )
    sentences = (
        f"{title}: {format_list(names, _MAX_LISTED_NODES) if names else 'none'}."
        for title, names in sections
    )
    reasons = [" ".join(sentences)]
    highlights = build_graph_highlights(
        question.document_state.network, question.separation_result, None, question.node_id
    )
    summary = f"The blanket is {_format_node_list(correct_ids, format_name)}."
    return WorkedSolution(
        summary,
        reasons,
        [
            highlights.with_nodes(NodeHighlight.SELECTED, ()).with_nodes(
                NodeHighlight.X, [question.node_id]
            )
        ],
    )


def _explain_open_collider(
    question: Question, correct_ids: frozenset[int], format_name: NodeNameGetter
) -> WorkedSolution:
    collider_id = question.node_id
    descendant_ids = correct_ids - {question.node_id}
    descendant_paths = (
        find_shortest_paths(question.dag.children, collider_id, descendant_ids, len(descendant_ids))
        if descendant_ids
        else {}
    )
    highlights = replace(
        build_question_highlights(question), tags=dict.fromkeys(correct_ids, "opens")
    )
    highlights = highlights.with_arcs(
        ArcHighlight.D_CONNECTING,
        (arc for path in descendant_paths.values() for arc in pairwise(path)),
    )
    reason = (
        "A head-to-head node is opened by observing it or any of its descendants, and "
        f"{format_name(collider_id)} "
        f"has {format_count(len(descendant_ids), 'descendant') if descendant_ids else 'none'}."
    )
    summary = (
        f"{_format_node_list(correct_ids, format_name)}"
        f"{' open it' if descendant_ids else ' alone opens it'}."
    )
    return WorkedSolution(summary, [reason], [highlights])
