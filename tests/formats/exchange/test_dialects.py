"""Small files in other tools' dialects, against the results in `../dialects/expected.json`."""

import json

import pytest

import bngui
from tests.support.format_samples import DIALECTS_DIRECTORY

EXPECTED = json.loads((DIALECTS_DIRECTORY / "expected.json").read_bytes())
REJECTED_NAMES = [name for name in EXPECTED if "refuse" in EXPECTED[name]]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in REJECTED_NAMES])
def test_dialect_opens_with_expected_content(name):
    expected = EXPECTED[name]
    net = bngui.load(DIALECTS_DIRECTORY / name, encoding=expected.get("encoding"))
    network = net.network
    assert (len(net.names), len(net.arcs)) == (expected["nodes"], expected["arcs"])
    assert sorted(map(list, net.arcs)) == sorted(expected.get("edges", map(list, net.arcs)))
    assert list(network.get_names(net.query.observed)) == expected.get("observed", [])
    assert list(network.get_names(network.latent_ids)) == expected.get("latent", [])
    posteriors = bngui.Inference(net).posteriors()
    for node_name, marginal in expected.get("marginals", {}).items():
        actual = dict(zip(net.states(node_name), posteriors[node_name], strict=True))
        assert actual == pytest.approx(marginal, abs=1e-5)
    if "unfinished" in expected:
        assert list(network.get_names(network.incomplete_node_ids)) == expected["unfinished"]


@pytest.mark.parametrize("name", REJECTED_NAMES)
def test_unsupported_dialect_is_rejected_by_name(name):
    with pytest.raises(bngui.Error, match=EXPECTED[name]["refuse"]):
        bngui.load(DIALECTS_DIRECTORY / name)
