"""Text encodings, and formats that are recognized but not read."""

import json
import subprocess
import sys

import pytest

import bngui

NAMES_BY_ENCODING = {
    "gbk": ("下雨", "路滑"),
    "shift_jis": ("あめ", "すべる"),
    "windows-1251": ("Дождь", "Ѓорѓи"),
    "windows-1252": ("Pluie", "Chaussée"),
}


def write_graph(directory, names, encoding):
    path = directory / "graph.dot"
    path.write_bytes('digraph {{ "{}" -> "{}" }}'.format(*names).encode(encoding))
    return path


@pytest.mark.parametrize(("encoding", "names"), NAMES_BY_ENCODING.items())
def test_assumed_encoding_is_reported_and_can_be_overridden(tmp_path, caplog, encoding, names):
    path = write_graph(tmp_path, names, encoding)
    assert "is not Unicode, and was read as" in bngui.load(path).remarks[0]
    net = bngui.load(path, encoding=encoding)
    assert (net.names, net.remarks, caplog.records) == (names, (), [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_needs_no_remark(tmp_path, encoding):
    path = write_graph(tmp_path, names := NAMES_BY_ENCODING["gbk"], encoding)
    for net in (bngui.load(path), bngui.load(path, encoding=encoding)):
        assert (net.names, net.remarks) == (names, ())


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("utf-8", "line 1: its bytes are not valid utf-8"), ("hex", "not a text encoding")],
)
def test_wrong_encoding_is_rejected(tmp_path, encoding, message):
    with pytest.raises(bngui.Error, match=message):
        bngui.load(write_graph(tmp_path, NAMES_BY_ENCODING["gbk"], "gbk"), encoding=encoding)


def test_syntax_error_names_the_assumed_encoding(tmp_path):
    path = write_graph(tmp_path, ("能", "表"), "shift_jis")  # each ends in the byte of a backslash
    with pytest.raises(bngui.Error, match="was read as windows-1252"):
        bngui.load(path)
    assert bngui.load(path, encoding="shift_jis").names == ("能", "表")


def test_command_line_takes_an_encoding_and_logs_nothing(tmp_path):
    path = write_graph(tmp_path, names := NAMES_BY_ENCODING["windows-1251"], "windows-1251")
    command = [sys.executable, "-m", "bngui", "info", str(path), "--json"]
    assumed = subprocess.run(command, capture_output=True, check=True)
    assert (assumed.stderr, len(json.loads(assumed.stdout)["remarks"])) == (b"", 1)
    explicit = subprocess.run([*command, "--encoding", "cp1251"], capture_output=True, check=True)
    assert tuple(json.loads(explicit.stdout)["names"]) == names


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.neta", b"\x00\x9f\x01\xfe" * 9, r"Netica.*save it as \.dne"),
        ("a.HKB", b"\x00\x9f\x01\xfe" * 9, r"Hugin.*save it as \.net"),
        ("a.rda", b"BZh9\xfe", "write.bif"),
        ("a.xml", b'<?xml version="1.0"?>\n<ProbModelXML formatVersion="0.2"/>', "OpenMarkov"),
        ("a.elv", b'bnet "a" {\nnode A(finite-states) {\n}\n}', "Elvira"),
        ("a.txt", b"bnet a {\nnode A(finite-states) {\nstates = (x y);\n}\n}", "Elvira"),
    ],
)
def test_unsupported_format_is_named_with_its_conversion(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(bngui.Error, match=message):
        bngui.load(path)
