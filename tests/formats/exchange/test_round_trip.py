"""Saving and reopening discrete networks in every exchange format."""

import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bngui
from bngui.edits import nodes as node_edits
from bngui.formats.reading import read_text
from bngui.formats.registry import WRITABLE_FORMATS, FormatCapability
from bngui.formats.writing import serialize_document
from bngui.model.evidence import Evidence
from bngui.model.query import Query
from tests.support.format_samples import (
    CASES_DIRECTORY,
    SPECIAL_NAMES,
    generate_special_name_network,
)
from tests.support.networks import (
    enumerate_marginal,
    generate_random_network,
    load_example,
    parse_graph,
    with_cpt,
)
from tests.support.noisy_networks import build_noisy_or, with_noisy_nodes

DISCRETE_FORMATS = [
    file_format
    for file_format in WRITABLE_FORMATS
    if FormatCapability.GAUSSIAN_NODES not in file_format.capabilities
]
FREE_TEXTS = st.lists(st.sampled_from([*SPECIAL_NAMES, "\n", " "]), max_size=4).map(
    lambda parts: "".join(parts).strip()
)
each_format = pytest.mark.parametrize(
    "file_format", DISCRETE_FORMATS, ids=lambda file_format: file_format.suffixes[0]
)


@each_format
@settings(max_examples=60)
@given(st.integers(0, 10**6), FREE_TEXTS)
def test_round_trip_keeps_each_field_or_reports_its_loss(file_format, seed, free_text):
    net = generate_special_name_network(
        seed, free_text, sizes=(2, 3) if file_format.needs_two_states else (1, 2, 3)
    )
    text, losses = serialize_document(net, file_format)
    reopened, detected_format, *_ = read_text(text)
    assert detected_format is file_format
    order = (
        net.network.dag.topological_order
        if file_format.suffixes[0] in (".xdsl", ".dne", ".txt")
        else range(5)
    )
    reopened_nodes = dict(zip(order, reopened.network.nodes.values(), strict=True))
    loss_text = " ".join(loss.message for loss in losses)
    if "double quotes" in loss_text or "would misread" in loss_text:
        loss_text += " Labels Notes title"
    for node_id, node in net.network.nodes.items():
        assert reopened_nodes[node_id].parents == tuple(
            reopened_nodes[parent].id for parent in node.parents
        )
        assert reopened_nodes[node_id].name == node.name or "names of nodes" in loss_text
        assert reopened_nodes[node_id].states == node.states or "names of states" in loss_text
        assert (
            reopened_nodes[node_id].discrete_cpd == node.discrete_cpd
            or FormatCapability.CPTS not in file_format.capabilities
        )
        assert reopened_nodes[node_id].notes == node.notes or "Notes" in loss_text
        assert reopened_nodes[node_id].label == node.label or not free_text or "Labels" in loss_text
    assert reopened.network.title == net.network.title or "title" in loss_text
    assert reopened.network.notes == net.network.notes or "Notes" in loss_text
    assert (
        reopened.query.evidence.assignments == {reopened_nodes[2].id: 0}
        or "Observed values" in loss_text
    )
    assert reopened.query.x == (reopened_nodes[0].id,) or "question" in loss_text
    if FormatCapability.POSITIONS in file_format.capabilities:
        a, b, c = (reopened.diagram.positions[reopened_nodes[node_id].id] for node_id in range(3))
        assert (c - a) / (b - a) == pytest.approx((800 + 1200j) / (400 + 300j), abs=0.01)


@each_format
def test_truncated_or_mutated_file_gives_network_or_error(file_format):
    rng, opened_count = random.Random(1), 0
    net = node_edits.convert_to_noisy_max(load_example("sprinkler"), 3).with_query(
        Query((0,), (), (2,), evidence=Evidence({2: 0}))
    )
    texts = [
        serialize_document(n, file_format)[0]
        for n in (net, generate_special_name_network(1, "note"))
    ]
    texts += [
        p.read_text("latin-1")
        for p in CASES_DIRECTORY.iterdir()
        if p.suffix in file_format.suffixes
    ]
    fragments = [
        "",
        *'{}()[];,|"-e\n<>=#%\\:0',
        "/*",
        "1e999",
        "9" * 30,
        "1e308 ",
        "nan",
        "²",
        "table",
        "node ",
        "->",
    ]
    for _ in range(1500):
        text = rng.choice(texts)
        for _ in range(rng.choice([1, 1, 3])):
            start = rng.randrange(len(text) + 1)
            text = (
                text[:start]
                + rng.choice(fragments)
                + text[start + rng.choice([0, 1, 1, 5, 40, 9999]) :]
            )
        with contextlib.suppress(bngui.Error):
            document_state = read_text(text).document_state
            assert (
                read_text(serialize_document(document_state, WRITABLE_FORMATS[0])[0]).document_state
                == document_state
            )
            opened_count += 1
    assert 30 < opened_count < 1400


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("suffix", [".xdsl", ".net"])
def test_round_trip_keeps_noisy_max_marginals(seed, suffix, tmp_path):
    net, tabular_net = with_noisy_nodes(generate_random_network(seed), seed)
    bngui.save(net, tmp_path / f"noisy{suffix}")
    reopened = bngui.load(tmp_path / f"noisy{suffix}")
    posteriors = bngui.Inference(reopened).posteriors()
    for name in net.names:
        enumerated_marginal = dict(
            zip(net.states(name), enumerate_marginal(tabular_net, name), strict=True)
        )
        expected = dict.fromkeys(reopened.states(name), 0) | enumerated_marginal
        assert dict(zip(reopened.states(name), posteriors[name], strict=True)) == pytest.approx(
            expected
        )


def test_noisy_or_with_44_parents_saves_as_xdsl_but_not_bif(tmp_path):
    net = build_noisy_or(44)[0]
    assert bngui.save(net, tmp_path / "big.xdsl.gz") == []
    assert bngui.load(tmp_path / "big.xdsl.gz").network == net.network
    with pytest.raises(bngui.LossError, match="too large for a full table"):
        bngui.save(net, tmp_path / "big.bif")


@each_format
def test_dropping_or_filling_cpts_requires_allow_loss(file_format, tmp_path):
    path = tmp_path / f"net{file_format.suffixes[0]}"
    with pytest.raises(bngui.LossError):
        bngui.save(with_cpt(load_example("sprinkler"), "Cloudy", [[0.5, 0.2]]), path)
    assert not path.exists()
    with (
        contextlib.nullcontext()
        if FormatCapability.EMPTY_CPTS in file_format.capabilities
        else pytest.raises(bngui.LossError)
    ):
        bngui.save(parse_graph("a -> c <- b"), path)
    for _ in range(2):
        bngui.save(
            parse_graph("a -> c <- b"),
            path,
            allow_loss=FormatCapability.EMPTY_CPTS not in file_format.capabilities,
        )
    assert len(bngui.load(path).arcs) == 2


def test_overwriting_file_with_skipped_content_raises_loss_error(tmp_path):
    (path := tmp_path / "external.net").write_text('node A { states = ("x"); cost = 3; }')
    with pytest.raises(bngui.LossError, match="holds besides: cost"):
        bngui.save(bngui.load(path), path)
    assert "cost" in path.read_text()
