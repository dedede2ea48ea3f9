"""The BIF reader: dialects, encodings, errors and size limits."""

import gzip

import pytest

import bngui
from bngui.formats.reading import read_text
from tests.support.format_samples import CASES_DIRECTORY
from tests.support.networks import get_cpt, get_node

BIF_TEXT = (CASES_DIRECTORY / "rows_shuffled.bif").read_text()
EXPECTED_FIRST_COLUMN = [0.9, 0.7, 0.45, 0.6, 0.25, 0.05]


def load_text(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "network.txt").write_bytes(text.encode(encoding))
    return bngui.load(path)


@pytest.mark.parametrize(
    "name",
    [
        "flat_table_quoted.bif",
        "integer_names.bif",
        "latin1.bif",
        "rounded_row.bif",
        "rows_first_parent_fastest.bif",
        "rows_shuffled.bif",
        "unquoted_spaces.bif",
        "utf8_bom.bif",
        "zipped.bif.gz",
    ],
)
def test_dialects_give_same_cpt(name):
    net = bngui.load(CASES_DIRECTORY / name)
    oven, flour, loaf = net.names
    assert net.arcs == ((oven, loaf), (flour, loaf))
    assert get_cpt(net, loaf)[:, 0] == pytest.approx(EXPECTED_FIRST_COLUMN)
    assert not any(map(net.network.get_cpt_error, net.network.nodes.values()))


def test_node_and_state_names_are_preserved():
    assert bngui.load(CASES_DIRECTORY / "latin1.bif").states("Mélange") == (
        "seigle",
        "épeautre",
        "avoine",
    )
    assert bngui.load(CASES_DIRECTORY / "unquoted_spaces.bif").states("Oven") == (
        ">= 200 C",
        "< 200 C",
    )


def test_explicit_rows_override_default_row():
    table = get_cpt(bngui.load(CASES_DIRECTORY / "default_row.bif"), "Loaf")
    assert table[:, 0].tolist() == [0.9, 0.35, 0.45, 0.35, 0.25, 0.35]


@pytest.mark.parametrize("name", ["missing_row.bif", "row_sum_wrong.bif"])
def test_invalid_row_opens_as_incomplete_cpt(name):
    net = bngui.load(CASES_DIRECTORY / name)
    assert "Oven = cool, Flour = spelt" in net.network.get_cpt_error(get_node(net, "Loaf"))


@pytest.mark.parametrize(
    ("transform_text", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-8-sig"),
        (lambda text: text.replace("\n", "\r"), "utf-16"),
        (lambda text: text.replace("\n", " "), "ascii"),
        (lambda text: text.replace(" ", "\t").replace("\n", "\n\n"), "ascii"),
        (lambda text: text.replace(", ", ","), "ascii"),
        (lambda text: text.replace(";", "; // a } comment\n/* and { another */"), "ascii"),
        (lambda text: text.replace("variable", "VARIABLE").replace("table", "Table"), "ascii"),
        (lambda text: "Week 3: the bakery\n\n" + text, "ascii"),
        (lambda text: text.replace("};", "};\nproperty url http://example.org/a;"), "ascii"),
    ],
)
def test_whitespace_comments_and_encoding_do_not_change_network(tmp_path, transform_text, encoding):
    assert load_text(tmp_path, transform_text(BIF_TEXT), encoding) == bngui.load(
        CASES_DIRECTORY / "rows_shuffled.bif"
    )


def test_skipped_property_is_reported():
    result = read_text(
        BIF_TEXT.replace("cool };", 'cool }; property cost = 3; property "position = (4, -9.5)";')
    )
    assert result.document_state.remarks == ("Skipped: cost.",)
    assert list(result.document_state.diagram.positions) == [0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(hot, rye)", "(hot, millet)", "line 20: .*millet.*Flour"),
        ("(hot, rye)", "(cool, oat)", "line 20: .*two rows"),
        ("(hot, rye)", "(hot)", "line 20: .*1 state for 2 parents"),
        ("0.9, 0.1;", "0.9;", "line 20: .*Loaf has 1 number"),
        ("0.9, 0.1;", "0.9, inf;", "line 20: .*inf"),
        ("0.9, 0.1;", "1.1, -0.1;", "Loaf holds -0.1"),
        ("0.9, 0.1;", "0.9, 0.1", "line 20: "),
        ("[ 3 ]", "[ 4 ]", "line 7: Flour declares 4 states"),
        ("spelt, oat }", "rye, oat }", "two states named “rye”"),
        ("variable Flour", "variable Oven", "line 6: .*two nodes"),
        ("| Oven, Flour", "| Oven, Yeast", "line 18: “Yeast”"),
        ("( Oven ) {\n  table 0.8, 0.2;", "( Oven | Loaf ) {", "Oven → Loaf → Oven"),
        ("( Flour )", "( Oven )", "two tables"),
        ("(hot, rye)", "property function max; (hot, rye)", "function “max”"),
        ("0.7, 0.3;\n}", "0.7, 0.3;", "the file ends"),
    ],
)
def test_error_names_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(bngui.Error, match=f"network.txt: .*{message}"):
        load_text(tmp_path, BIF_TEXT.replace(old, new))


def test_limits_are_checked_before_allocating(tmp_path, monkeypatch):
    names = [f"v{i}" for i in range(60)]
    text = "".join(f"variable {name} {{ type discrete [ 2 ] {{ a, b }}; }}\n" for name in names)
    with pytest.raises(bngui.Error, match="limit"):
        load_text(tmp_path, text + f"probability ( {' '.join(names)} ) {{ default 0.5 0.5; }}")
    monkeypatch.setattr("bngui.formats.decoding.MAX_BYTES", 2**20)
    (compressed_path := tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * 2**22))
    with pytest.raises(bngui.Error, match="limit of 1 MB"):
        bngui.load(compressed_path)


@pytest.mark.parametrize("data", [b"", b"hello", b"\x1f\x8b\x08broken", bytes(range(256))])
def test_non_bif_content_is_rejected(tmp_path, data):
    (path := tmp_path / "x.bif").write_bytes(data)
    with pytest.raises(bngui.Error, match=r"Cannot open x\.bif"):
        bngui.load(path)
