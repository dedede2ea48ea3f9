"""Files from other tools, against independently computed results."""

import gzip
import re

import numpy as np
import pytest
from bs4.dammit import UnicodeDammit

import bngui
from tests.support.networks import PUBLIC_DIRECTORY, load_expected_results

EXPECTED = load_expected_results()
READABLE_NAMES = [name for name, expected in EXPECTED.items() if "refuse" not in expected]


@pytest.mark.parametrize("name", READABLE_NAMES)
def test_file_has_expected_structure_and_priors(name):
    net, expected = bngui.load(PUBLIC_DIRECTORY / name), EXPECTED[name]
    assert (len(net.names), len(net.arcs)) == (expected["nodes"], expected["arcs"])
    assert sorted(map(list, net.arcs)) == expected.get("edges", sorted(map(list, net.arcs)))
    posteriors = bngui.Inference(net).posteriors()
    for node_name, prior in expected.get("marginals", {}).items():
        assert net.states(node_name) == tuple(prior)
        np.testing.assert_allclose(posteriors[node_name], list(prior.values()), atol=1e-5)
    for node_name, moments in expected.get("mean_variance", {}).items():
        np.testing.assert_allclose(posteriors[node_name], moments, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in READABLE_NAMES])
def test_unsupported_file_is_rejected_with_its_cause(name):
    pattern = re.escape(EXPECTED[name]["refuse"]) or r"line \d+|table of \S+ is unfinished"
    with pytest.raises(bngui.Error) as error_info:
        dict(bngui.Inference(bngui.load(PUBLIC_DIRECTORY / name)).posteriors())
    assert re.search(
        pattern, str(error_info.value).replace(name.partition("/")[2], ""), re.IGNORECASE
    )


@pytest.mark.parametrize("name", [name for name in READABLE_NAMES if not name.endswith(".gz")])
def test_line_endings_encoding_and_spacing_do_not_change_network(name, tmp_path):
    net, data = bngui.load(PUBLIC_DIRECTORY / name), (PUBLIC_DIRECTORY / name).read_bytes()
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup.replace(
        "\r\n", "\n"
    )
    for variant in (
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-8-sig"),
        gzip.compress(
            ("Week 3\n\n" + re.sub(r"(?<=[;{}>])\n", " \t\n\n", text)).encode("cp1252", "replace")
        ),
    ):
        (tmp_path / "copy").write_bytes(variant)
        assert bngui.load(tmp_path / "copy") == net
