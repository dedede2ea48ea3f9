"""Files that released versions saved: each opens with nothing lost."""

import json
from pathlib import Path

import pytest

import bngui

DIRECTORY = Path(__file__).parent / "released"
NULL_VALUE_PATH = DIRECTORY / "format-1" / "null-value.bngui"
PATHS = sorted(set(DIRECTORY.glob("*/*.bngui")) - {NULL_VALUE_PATH})


def read_fields(path):
    fields = json.loads(path.read_bytes())
    del fields["version"]
    return fields


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name)
def test_resaving_keeps_every_field(path, tmp_path):
    bngui.save(bngui.load(path), output_path := tmp_path / path.name)
    expected_fields = read_fields(path)
    steps = expected_fields.get("lesson", ())
    for network_fields in (expected_fields, *(step.get("network", {}) for step in steps)):
        # Version 2 stores the positions that the factors in `stretch` lead back to.
        if stretch := network_fields.pop("stretch", None):
            for node in network_fields["nodes"]:
                node["plain_position"] = [
                    round(coordinate / factor, 1)
                    for coordinate, factor in zip(node["position"], stretch, strict=True)
                ]
    assert read_fields(output_path) == expected_fields


def test_null_gaussian_value_opens_as_missing(tmp_path):
    bngui.save(bngui.load(NULL_VALUE_PATH), output_path := tmp_path / "net.bngui")
    expected_query = {"observed": ["x_1", "x_3"], "values": {"x_1": 2.5, "x_3": 3.5}}
    assert read_fields(output_path) == read_fields(NULL_VALUE_PATH) | {"query": expected_query}


def test_null_inactive_observation_opens_as_missing(tmp_path):
    fields = json.loads(NULL_VALUE_PATH.read_bytes())
    fields["query"] = {"kept": fields["query"]["values"]}
    (path := tmp_path / "net.bngui").write_text(json.dumps(fields))
    bngui.save(bngui.load(path), path)
    assert read_fields(path)["query"] == {"kept": {"x_1": 2.5, "x_3": 3.5}}
