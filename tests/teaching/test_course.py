"""The claims of every course step, against the inference engine and enumeration."""

import math

import numpy as np
import pytest

import bngui
from bngui.edits.lessons import to_document_state
from bngui.formats.latex.math_sanitizer import sanitize_math
from bngui.graphics.typesetting.latex_paths import build_formula_path
from bngui.inference.engine import InferenceEngine
from bngui.inference.findings import build_query_findings
from bngui.resource_paths import RESOURCE_DIRECTORY
from bngui.text.runs import iter_text_runs
from tests.support.networks import (
    enumerate_joint,
    enumerate_marginal,
    get_cpt,
    iter_all_dags,
    load_example,
    parse_graph,
)

STEPS = {
    step.title: step for step in bngui.load(RESOURCE_DIRECTORY / "lessons" / "course.bngui").lesson
}
# Step title -> (whether X and Y are d-separated, the nodes that block the displayed path).
EXPECTED_SEPARATIONS = {
    "Conditional independence": (True, "c"),
    "Tail-to-tail: a common cause": (False, ""),
    "Observing a common cause": (True, "c"),
    "Head-to-tail: a chain": (False, ""),
    "Observing the middle of a chain": (True, "c"),
    "Head-to-head: a common effect": (True, "c"),
    "Observing a common effect": (False, ""),
    "Observing a descendant": (False, ""),
    "Observing another relative": (True, "c"),
    "A descendant of a chain": (False, ""),
    "One node, another path": (False, ""),
    "Two paths": (False, ""),
    "d-separation": (True, "Cloudy"),
    "Sets of nodes": (True, "Alarm"),
    "A longer path": (True, "e"),
    "Evidence from below": (False, ""),
    "Opened directly": (False, ""),
    "Blocked twice": (True, "e f"),
    "Two observations": (True, "f"),
    "The search takes linear time": (False, ""),
    "Open does not mean dependent": (False, ""),
    "Symmetry and decomposition": (True, "z"),
    "Weak union": (True, "z"),
    "Contraction": (True, "z y"),
    "A minimal separator": (True, "C"),
    "Minimal is not smallest": (True, "A"),
    "Neighbours have no separator": (False, ""),
    "Equivalent graphs": (True, "c_3"),
    "Independent only given the mean": (True, "μ"),
    "Polynomial regression": (True, "w_0"),
    "Naive Bayes": (True, "z"),
}
# Step title -> {(node name, index): value quoted in the caption}. The index is a state index,
# or for a Gaussian node 0 (mean) or 1 (variance).
EXPECTED_POSTERIORS = {
    "The fuel gauge": {("Fuel", 1): 0.1},
    "Evidence flows against the arrows": {("Fuel", 1): 0.257143},
    "Explaining away": {("Fuel", 1): 0.111111},
    "Second-hand evidence": {("Fuel", 1): 0.2125},
    "Explaining away from below": {("Fuel", 1): 0.109626},
    "Two neighbours call": {("Burglary", 0): 0.284172},
    "Hearing the alarm": {("Burglary", 0): 0.373551},
    "An earthquake explains it away": {("Burglary", 0): 0.003268},
    "Seeing the sprinkler on": {("Rain", 0): 0.3, ("Wet grass", 0): 0.927},
    "Turning the sprinkler on": {("Rain", 0): 0.5, ("Cloudy", 0): 0.5, ("Wet grass", 0): 0.945},
    "Intervening and observing": {("Wet grass", 0): 0.99},
    "Before removing a parent": {("B", 0): 0.27},
    "After removing it": {("B", 0): 0.27},
    "Learning the mean": {("μ", 0): 1.107692, ("μ", 1): 0.076923},
    "Predicting through the weights": {("t_new", 0): 0.546650, ("t_new", 1): 0.064359},
    "Classifying": {("z", 0): 0.727273},
}
CHECK_BY_TITLE = {}


def register_check(*titles):
    """Return a decorator that registers a function as the check of the steps in `titles`."""

    def add_check(check):
        CHECK_BY_TITLE.update(dict.fromkeys(titles, check))
        return check

    return add_check


def compute_probability(net, event, given=(), do=()):
    joint, given = enumerate_joint(net, do), {*dict(given).items()}
    total = sum(p for assignment, p in joint.items() if given <= assignment)
    return (
        sum(p for assignment, p in joint.items() if given | {*event.items()} <= assignment) / total
    )


def is_independent(net, x, y, given=()):
    for assignment, p in enumerate_joint(net).items():
        x_states, y_states, given_states = (
            {n: s for n, s in assignment if n in names} for names in (x, y, given)
        )
        if (
            p
            and abs(
                compute_probability(net, x_states, y_states | given_states)
                - compute_probability(net, x_states, given_states)
            )
            > 1e-9
        ):
            return False
    return True


def compute_step_posteriors(step):
    network = step.network.ground_network
    marginals = InferenceEngine(network).compute_marginals(
        build_query_findings(network, step.query)
    )
    return {name: marginals.get_marginal(node_id) for name, node_id in network.id_by_name.items()}


@pytest.mark.parametrize("title", EXPECTED_SEPARATIONS)
def test_step_has_expected_separation_and_blockers(title):
    step, (separated, blockers) = STEPS[title], EXPECTED_SEPARATIONS[title]
    net, query = to_document_state(step), step.query
    x, y, given = map(step.network.ground_network.get_names, (query.x, query.y, query.observed))
    explanation = bngui.explain(net, x, y, given)
    assert explanation.separated == separated
    assert [
        s.node for s in explanation.paths[step.view.path_index].steps if s.blocks
    ] == blockers.split()
    if step.network.ground_network is step.network and not step.network.incomplete_node_ids:
        assert is_independent(net, x, y, given) == (separated or "does not mean" in title)


@pytest.mark.parametrize("title", EXPECTED_POSTERIORS)
def test_step_posterior_matches_caption_and_enumeration(title):
    step = STEPS[title]
    network, query = step.network.ground_network, step.query
    for (name, index), expected in EXPECTED_POSTERIORS[title].items():
        assert compute_step_posteriors(step)[name][index] == pytest.approx(expected, abs=1e-6)
        assert f"{expected:.3f}" in step.caption
        if network is step.network:
            net = to_document_state(step)
            evidence = {
                network.nodes[node_id].name: network.nodes[node_id].states[state_index]
                for node_id, state_index in query.evidence.assignments.items()
            }
            interventions = {name: evidence[name] for name in network.get_names(query.intervened)}
            actual = compute_probability(
                net, {name: net.states(name)[index]}, evidence, interventions
            )
            assert actual == pytest.approx(expected, abs=1e-6)


@register_check("A graph is a factorisation")
def check_joint_sums_to_one(net, step):
    assert sum(enumerate_joint(net).values()) == pytest.approx(1)


@register_check("Missing arrows save numbers")
def check_parameter_counts(net, step):
    counts = " + ".join(
        str(net.network.count_parameters(node)) for node in net.network.nodes.values()
    )
    assert f"{counts} = {net.network.parameter_count}" in step.caption
    assert f"need {net.network.joint_parameter_count}" in step.caption


@register_check("The Markov blanket", "The blanket at work")
def check_markov_blanket(net, step):
    blanket = bngui.markov_blanket(net, "x")
    assert (blanket.parents, blanket.children, blanket.co_parents) == ({"b"}, {"c"}, {"e"})
    assert bngui.d_separated(net, "x", [*"adfg"], [*"bce"])
    assert not any(bngui.d_separated(net, "x", n, {*"bce"} - {n}) for n in "bce")


@register_check("Building by order", "A worse order")
def check_reordered_network(net, step):
    parameter_count, burglary_joint = (
        net.network.parameter_count,
        enumerate_joint(load_example("burglary")),
    )
    assert (len(net.arcs), parameter_count) in ((6, 13), (10, 31))
    assert f"{len(net.arcs)} arrows and {parameter_count} numbers" in step.caption
    assert enumerate_joint(net) == pytest.approx(burglary_joint)


@register_check("The graph as a filter")
def check_imap_divergence(net, step):
    sprinkler = load_example("sprinkler")
    result = bngui.passes_filter(sprinkler, net)
    mutual_information = sum(  # I(Cloudy; Rain), for the missing arc Cloudy -> Rain.
        (p := compute_probability(sprinkler, {"Cloudy": c, "Rain": r})) * math.log2(p / 0.25)
        for c in ("true", "false")
        for r in ("true", "false")
    )
    assert not result.passes
    assert result.divergence == pytest.approx(mutual_information)
    assert f"{mutual_information:.3f} bits" in step.caption


@register_check("The widest filter")
def check_complete_graph_is_imap(net, step):
    assert len(net.arcs) == 6
    assert bngui.passes_filter(load_example("sprinkler"), net).passes


@register_check("Symmetry and decomposition", "Weak union", "Contraction")
def check_graphoid_axioms(net, step):
    def is_derivable(premises, text):
        parts = text.replace("_|_", "|").split("|")
        goal = bngui.Statement(*(frozenset(part.replace(",", " ").split()) for part in parts))
        return goal in bngui.derive(premises) or goal._replace(x=goal.y, y=goal.x) in bngui.derive(
            premises
        )

    assert is_derivable(["x _|_ y, w | z"], "y _|_ x | z")
    assert is_derivable(["x _|_ y, w | z"], "x _|_ y | z, w")
    assert is_derivable(["x _|_ y | z", "x _|_ w | y, z"], "x _|_ y, w | z")
    assert not is_derivable(["x _|_ y | z", "x _|_ w | z"], "x _|_ y, w | z")


@register_check("Decomposition is one-way")
def check_composition_counterexample(net, step):
    assert is_independent(net, "X", "Y") and is_independent(net, "X", "W")
    assert not is_independent(net, "X", "YW")
    assert max(compute_step_posteriors(step)["X"]) == 1


@register_check("Intersection needs positivity", "Zeros, and the limits of the rules")
def check_intersection_counterexample(net, step):
    assert is_independent(net, "X", "Y", "W") and is_independent(net, "X", "W", "Y")
    assert not is_independent(net, "X", "YW")


@register_check("After removing it")
def check_parent_marginalization(net, step):
    before = to_document_state(STEPS["Before removing a parent"])
    assert not net.arcs and enumerate_marginal(net, "B") == pytest.approx(
        enumerate_marginal(before, "B")
    )
    assert f"{np.mean(get_cpt(before, 'B')[:, 0]):.3f}" in step.caption


@register_check("Impossible evidence")
def check_impossible_evidence(net, step):
    assert compute_probability(net, {"A": "false", "B": "true"}) == 0
    with pytest.raises(bngui.ImpossibleEvidenceError):
        compute_step_posteriors(step)


@register_check("A minimal separator", "Minimal is not smallest", "Neighbours have no separator")
def check_minimal_separators(net, step):
    assert {*bngui.minimal_separators(net, "S", "T")} == {frozenset("C"), frozenset("AB")}
    assert [*bngui.minimal_separators(net, "S", "A")] == []
    assert [*bngui.minimal_separators(net, "A", "C")] == [frozenset()]


@register_check("Equivalent graphs")
def check_equivalence_classes(net, step):
    chain, fork, collider = map(parse_graph, ("a -> c -> b", "a <- c -> b", "a -> c <- b"))
    assert bngui.equivalent(chain, fork) and not bngui.equivalent(chain, collider)
    for node_count, template in (
        (3, "The {} graphs on three nodes fall into {}"),
        (4, "{} on four nodes into {}"),
    ):
        dags, representatives = [*iter_all_dags(node_count)], []
        for dag in dags:
            if not any(bngui.equivalent(dag, other) for other in representatives):
                representatives.append(dag)
        assert template.format(len(dags), len(representatives)) in step.caption


@register_check("Data in a plate", "Independent only given the mean")
def check_gaussian_mean_model(net, step):
    engine = bngui.Inference(net)
    assert tuple(engine.posteriors()["μ"]) == pytest.approx((0, 1))
    assert engine.posteriors({"μ": 0})["x_1"].variance == pytest.approx(0.25)
    assert engine.posteriors({"x_1": 1})["x_3"].mean == pytest.approx(0.8)  # corr(x_1, x_3)


@register_check("Naive Bayes")
def check_naive_bayes_dependence(net, step):
    assert not bngui.d_separated(net, "x_1", "x_2")


@pytest.mark.parametrize("title", CHECK_BY_TITLE)
def test_step_passes_registered_check(title):
    CHECK_BY_TITLE[title](to_document_state(STEPS[title]), STEPS[title])


def test_every_step_except_first_and_last_is_checked():
    first, *inner_titles, last = STEPS
    assert {*inner_titles} == {*EXPECTED_SEPARATIONS, *EXPECTED_POSTERIORS, *CHECK_BY_TITLE}
    assert all(step.caption for step in (STEPS[first], STEPS[last]))


def test_every_caption_formula_can_be_typeset():
    texts = {r.text for s in STEPS.values() for r in iter_text_runs(s.caption) if r.kind == "latex"}
    assert [text for text in texts if not (build_formula_path(text) and sanitize_math(text))] == []
