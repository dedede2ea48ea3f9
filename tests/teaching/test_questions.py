"""Question generation, grading, misconceptions, answer reveals and worksheets."""

import random
from collections import Counter
from dataclasses import replace

import networkx as nx
import pytest

import bngui
from bngui.formats.notation import apply_query_notation
from bngui.graph.d_separation import compute_d_separation
from bngui.teaching.answer_reveal import build_vote_highlights, list_reveal_steps
from bngui.teaching.misconceptions import Misconception
from bngui.teaching.question_generator import LEVELS, QuestionGenerator
from bngui.teaching.questions import Question, QuestionKind
from bngui.teaching.solutions import build_question_highlights, build_worked_solution
from bngui.teaching.worksheet import Worksheet
from bngui.text.runs import to_plain_text
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from tests.support.networks import (
    generate_random_dag,
    generate_sparse_dag,
    load_example,
    parse_graph,
)


def build_mutilated_graph(question):
    dag = nx.DiGraph(question.dag.arcs)
    dag.add_nodes_from(question.dag.parents)
    dag.remove_edges_from(list(dag.in_edges(question.document_state.query.intervened)))
    return dag


def is_correct_by_networkx(question, response):
    dag, query, node_id = (
        build_mutilated_graph(question),
        question.document_state.query,
        question.node_id,
    )
    if question.kind is QuestionKind.D_SEPARATION:
        return response == nx.is_d_separator(dag, {*query.x}, {*query.y}, {*query.observed})
    if question.kind is QuestionKind.SEPARATING_SET:
        return nx.is_d_separator(dag, {*query.x}, {*query.y}, {*response})
    if question.kind is QuestionKind.MARKOV_BLANKET:
        return response == {*nx.moral_graph(dag)[node_id]}
    return response == {node_id, *nx.descendants(dag, node_id)}


@pytest.mark.parametrize("source", ["random", "small", "large"])
@pytest.mark.parametrize("level", LEVELS)
def test_answers_and_grading_match_networkx(level, source):
    rng, generator = random.Random(level), QuestionGenerator(f"{level} {source}")
    source_state = {"small": load_example("sprinkler"), "large": generate_sparse_dag(rng, 300)}.get(
        source
    )
    for _ in range(400 if source_state is None else 40):
        question = generator.generate_question(level, source_state=source_state)
        assert is_correct_by_networkx(question, question.correct_response)
        if question.selectable_ids:
            response = frozenset(
                node_id for node_id in question.selectable_ids if rng.random() < 0.4
            )
        else:
            response = rng.random() < 0.5
        assert question.is_correct(response) == is_correct_by_networkx(question, response)
        assert build_worked_solution(question, response).reasons
        assert question.document_state.diagram.positions.keys() == question.dag.parents.keys()


@pytest.mark.parametrize("level", LEVELS)
def test_yes_and_no_answers_are_balanced_in_every_wording(level):
    generator = QuestionGenerator("balance")
    questions = [
        generator.generate_question(level, [QuestionKind.D_SEPARATION]) for _ in range(800)
    ]
    assert sum(question.correct_response for question in questions) == 400
    for has_wording in (
        lambda q: q.asks_about_independence,
        lambda q: q.document_state.query.intervened,
    ):
        answers = [question.correct_response for question in questions if has_wording(question)]
        assert not answers or 0.35 < sum(answers) / len(answers) < 0.65


def test_generator_targets_every_misconception():
    generator = QuestionGenerator("traps")
    target_counts = Counter(generator.generate_question(3).target_misconception for _ in range(500))
    assert target_counts.keys() == {*Misconception, None}
    assert target_counts[None] < 150


@pytest.mark.parametrize(
    ("misconception", "arc_text", "query_text"),
    [
        (Misconception.PATHS_ARE_DIRECTED, "a <- c -> b", "a _|_ b"),
        (Misconception.OBSERVATION_ALWAYS_BLOCKS, "a -> c <- b", "a _|_ b | c"),
        (Misconception.ONLY_COLLIDER_OPENS, "a -> c <- b; c -> d", "a _|_ b | d"),
        (Misconception.ANY_RELATIVE_OPENS, "a -> c <- b; e -> c", "a _|_ b | e"),
        (Misconception.DESCENDANT_BLOCKS, "a -> c -> b; c -> d", "a _|_ b | d"),
        (Misconception.COLLIDER_IS_NODE_PROPERTY, "a -> c <- b; c -> d", "a _|_ d"),
        (Misconception.ONE_BLOCKED_PATH_SUFFICES, "s <- c -> r; s -> w <- r", "s _|_ r"),
        (Misconception.ONE_OPEN_NODE_SUFFICES, "a -> e <- f -> b; e -> c", "a _|_ b | c, f"),
    ],
)
def test_wrong_response_to_minimal_example_identifies_misconception(
    misconception, arc_text, query_text
):
    question = Question(
        QuestionKind.D_SEPARATION, apply_query_notation(parse_graph(arc_text), query_text)
    )
    assert question.find_misconceptions(not question.correct_response)[0] is misconception
    assert question.find_misconceptions(question.correct_response) == []


def test_misconceptions_are_identified_for_every_question_kind():
    net = parse_graph("a -> c <- b; c -> d; e -> c")
    a, c, b, d, e = (net.network.id_by_name[name] for name in "acbde")
    assert Question(QuestionKind.MARKOV_BLANKET, net, a).find_misconceptions(frozenset({c})) == [
        Misconception.BLANKET_IS_NEIGHBORS
    ]
    assert Question(QuestionKind.MARKOV_BLANKET, net, a).find_misconceptions(frozenset({d})) == []
    queried_net = apply_query_notation(net, "a _|_ b")
    collider_question = Question(QuestionKind.OPEN_COLLIDER, queried_net, c)
    assert collider_question.find_misconceptions(frozenset({c})) == [
        Misconception.ONLY_COLLIDER_OPENS
    ]
    assert collider_question.find_misconceptions(frozenset({c, d, e})) == [
        Misconception.ANY_RELATIVE_OPENS
    ]
    assert (
        Question(QuestionKind.SEPARATING_SET, queried_net).find_misconceptions(frozenset({c}))[0]
        is Misconception.OBSERVATION_ALWAYS_BLOCKS
    )
    two_path_question = Question(
        QuestionKind.SEPARATING_SET,
        apply_query_notation(parse_graph("s <- c -> r; s -> w <- r"), "s _|_ r"),
    )
    assert two_path_question.find_misconceptions(frozenset()) == []
    independence_question = Question(
        QuestionKind.D_SEPARATION,
        apply_query_notation(net, "a _|_ d"),
        asks_about_independence=True,
    )
    assert independence_question.find_misconceptions(True) == [
        Misconception.D_CONNECTED_IMPLIES_DEPENDENT
    ]
    intervened_net = replace(queried_net, query=queried_net.query.with_intervention([c], True))
    assert (
        Question(QuestionKind.D_SEPARATION, intervened_net).find_misconceptions(False)[0]
        is Misconception.OBSERVATION_IS_INTERVENTION
    )
    assert b in collider_question.document_state.query.y


def test_misconception_is_targeted_more_often_until_answered_correctly():
    def count_targeted_questions(generator):
        return sum(
            generator.generate_question(2).target_misconception is Misconception.ONLY_COLLIDER_OPENS
            for _ in range(300)
        )

    question = Question(
        QuestionKind.D_SEPARATION,
        apply_query_notation(parse_graph("a -> c <- b; c -> d"), "a _|_ b | d"),
        target_misconception=Misconception.ONLY_COLLIDER_OPENS,
    )
    generator = QuestionGenerator("again")
    baseline_count = count_targeted_questions(generator)
    assert [generator.record_response(question, True) for _ in range(2)] == [
        Misconception.ONLY_COLLIDER_OPENS
    ] * 2
    assert count_targeted_questions(generator) > 2.5 * baseline_count
    for _ in range(8):
        generator.record_response(question, False)
    assert count_targeted_questions(generator) < 2 * baseline_count


def test_question_highlights_do_not_reveal_answer():
    generator = QuestionGenerator("secret")
    for _ in range(100):
        highlights = build_question_highlights(generator.generate_question(3))
        used_highlights = {
            highlight
            for highlight, items in {**highlights.nodes, **highlights.arcs}.items()
            if items
        }
        assert used_highlights <= {
            NodeHighlight.X,
            NodeHighlight.Y,
            NodeHighlight.OBSERVED,
            NodeHighlight.INTERVENED,
            ArcHighlight.UNREVEALED_PATH,
        }
        assert not (highlights.callouts or highlights.tags)


def test_vote_reveals_callouts_before_path_highlight():
    rng = random.Random(1)
    for _ in range(150):
        net = apply_query_notation(generate_random_dag(rng, 7, 0.35), "n0 _|_ n1 | n2, n3")
        result = compute_d_separation(net.network.dag, net.query).with_paths(20)
        first_step, *later_steps = list_reveal_steps(result)
        initial_highlights = build_vote_highlights(net.network, result, first_step)
        assert not (
            initial_highlights.callouts
            or any(initial_highlights.arcs.values())
            or initial_highlights.get_nodes(NodeHighlight.BLOCKS)
        )
        assert not later_steps or (
            later_steps[-1].is_path_complete and later_steps[-1].path.is_open != result.is_separated
        )
        for reveal_step in (
            reveal_step for reveal_step in later_steps if not reveal_step.is_path_complete
        ):
            highlights = build_vote_highlights(net.network, result, reveal_step)
            revealed_ids = {
                status.node_id
                for status in reveal_step.path.node_statuses[: reveal_step.revealed_count]
            }
            assert {
                callout.node_id for callout in highlights.callouts if not callout.is_hidden
            } == revealed_ids
            assert highlights.get_nodes(NodeHighlight.BLOCKS) <= revealed_ids
            assert not (
                highlights.get_arcs(ArcHighlight.OPEN) or highlights.get_arcs(ArcHighlight.BLOCKED)
            )


def test_variant_depends_only_on_seed_and_number():
    def list_questions(worksheet, variant_number):
        return [
            (to_plain_text(q.prompt), q.document_state.arcs)
            for q in worksheet.generate_variant(variant_number)
        ]

    assert list_questions(Worksheet(7, 3), 2) == list_questions(Worksheet(7, 80), 2)
    assert len({str(list_questions(Worksheet(s, 5), n)) for s in (7, 8) for n in range(1, 6)}) == 10


def test_too_small_network_and_invalid_variant_count_are_rejected():
    for net in (bngui.State(), parse_graph("a -> b")):
        with pytest.raises(bngui.Error, match="too few nodes"):
            QuestionGenerator().generate_question(1, source_state=net)
    with pytest.raises(bngui.LimitError, match="variants must be from 1 to 2,000"):
        Worksheet(1, variant_count=0)
    # A source network without a collider still fills a worksheet.
    assert len(Worksheet(1, source_state=parse_graph("a -> b -> c")).generate_variant(1)) == 6
