"""Reading and writing `.bngui` files."""

import json
import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bngui
from bngui.formats.native import file as native
from bngui.model.query import Query
from bngui.resource_paths import RESOURCE_DIRECTORY
from tests.support.networks import generate_random_network, load_example, parse_graph, with_cpt

TEXT = st.text(min_size=1, max_size=8)


@given(st.integers(0, 10**6), st.lists(TEXT, min_size=5, max_size=5, unique=True), TEXT)
def test_round_trip_is_lossless(seed, names, free_text):
    net = generate_random_network(seed)
    net = net.with_nodes(
        replace(node, name=name, label=free_text, notes=free_text * 2, is_latent=node.id == 1)
        for node, name in zip(net.network.nodes.values(), names, strict=True)
    )
    net = net.with_positions({0: 1.5 - 2j, 3: 0j}).with_control_points(
        dict.fromkeys(net.network.dag.arcs, (0.5 + 0.3j,))
    )
    net = replace(
        net, network=replace(net.network, title=free_text), query=Query((3, 1), (0,), (2,))
    )
    assert native.read_network(native.write_network(net)) == net


def test_incomplete_cpt_round_trips_unchanged(tmp_path):
    net = with_cpt(parse_graph("a -> b"), "b", [[0.333, 0.666], [np.nan, 3]])
    bngui.save(net, tmp_path / "net.bngui")
    assert bngui.load(tmp_path / "net.bngui") == net
    assert json.loads((tmp_path / "net.bngui").read_text())["nodes"][1]["table"][1] == [None, 3]


def test_changing_one_row_changes_one_line():
    net = load_example("sprinkler")
    old_text, new_text = (
        native.write_network(n) for n in (net, with_cpt(net, "Rain", [[0.8, 0.2], [0.3, 0.7]]))
    )
    line_pairs = zip(old_text.splitlines(), new_text.splitlines(), strict=True)
    assert [new.strip() for old, new in line_pairs if old != new] == ["[0.3, 0.7]"]


@pytest.mark.parametrize(
    "path", sorted((RESOURCE_DIRECTORY / "examples").iterdir()), ids=lambda p: p.stem
)
def test_examples_are_complete_and_save_unchanged(path):
    net = bngui.load(path)
    ground_network = net.network.ground_network
    assert not any(map(ground_network.get_cpt_error, ground_network.nodes.values()))
    assert native.write_network(net) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2,', '"version": 99, "plates": [],', "newer bngui.*version 99"),
        ('"bngui"', '"other"', "it is JSON, but"),
        ('"name": "Rain"', '"name": Rain', "line 26: "),
        ('"name": "Rain"', '"name": 3', r"line 25: .*nodes\[2\].name"),
        ('"name": "Rain"', '"name": "Rain", "colour": 1', "unknown field `colour`"),
        ("[0.8, 0.2],", "", "Rain needs 2 rows of 2 numbers"),
        ('"y": ["Rain"]', '"y": ["Snow"]', "Snow"),
        ('"y": ["Rain"]', '"y": ["Sprinkler"]', "named twice"),
        ("[0.0, 0.0]", "[1e300, 0.0]", "beyond the limit"),
        ('"version": 2,', '"version": 2, "x": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_file_error_names_cause(old, new, message):
    with pytest.raises(bngui.Error, match=message):
        native.read_network(native.write_network(load_example("sprinkler")).replace(old, new))


def test_failed_save_keeps_existing_file(tmp_path, monkeypatch):
    bngui.save(load_example("burglary"), path := tmp_path / "net.bngui")

    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(bngui.Error, match="No space left"):
        bngui.save(load_example("sprinkler"), path)
    assert bngui.load(path) == load_example("burglary")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="POSIX links and modes")
def test_save_keeps_symlink_and_permissions(tmp_path):
    (target_path := tmp_path / "real.bngui").touch(0o600)
    (link_path := tmp_path / "link.bngui").symlink_to(target_path)
    bngui.save(load_example("burglary"), link_path)
    assert link_path.is_symlink()
    assert target_path.stat().st_mode & 0o777 == 0o600
    assert bngui.load(target_path) == load_example("burglary")


def test_brackets_in_strings_do_not_count_as_nesting(tmp_path):
    net = load_example("sprinkler")
    net = replace(net, network=replace(net.network, notes='\\"' + "[{" * 60 + "\\"))
    bngui.save(net, path := tmp_path / "net.bngui")
    assert bngui.load(path) == net
