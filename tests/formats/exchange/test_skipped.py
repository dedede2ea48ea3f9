"""Content that a reader does not consume is listed as skipped, at every level of every format."""

import json
import re

import pytest

import bngui
from bngui.edits import nodes as node_edits
from bngui.formats.reading import read_text
from bngui.formats.registry import FORMATS
from bngui.formats.writing import serialize_document
from tests.support.format_samples import generate_special_name_network
from tests.support.networks import build_template_network, load_example

FORMAT_BY_SUFFIX = {file_format.suffixes[0]: file_format for file_format in FORMATS}
DIAGNOSTIC_XDSL = """<smile version="1.0" id="Printer_v2" numsamples="10000"><nodes>
<cpt id="A" diagtype="target" target="true"><state id="broken" fault="true"/><state id="ok"/>
<probabilities>0.1 0.9</probabilities></cpt>
<cpt id="B" diagtype="observation" ranked="true" mandatory="false"><state id="y"/><state id="n"/>
<probabilities>0.5 0.5</probabilities></cpt></nodes>
<extensions><genie version="1.0" app="GeNIe" name="Printer" faultnameformat="nodestate">
<submodel id="S"><name>Parts</name><position>0 0 9 9</position>
<node id="A"><name>Drum</name></node></submodel></genie></extensions></smile>"""


def write_sample(suffix):
    network = node_edits.convert_to_noisy_max(load_example("sprinkler"), 3)
    return serialize_document(network, FORMAT_BY_SUFFIX[suffix])[0]


def iter_injected_texts(text, pattern, insertion):
    """Yield (match, copy of `text` with `insertion` after that match) for each match."""
    matches = list(re.finditer(pattern, text))
    assert len(matches) > 3
    for match in matches:
        yield match, text[: match.end()] + insertion + text[match.end() :]


@pytest.mark.parametrize("suffix", [".bif", ".xmlbif", ".net", ".xdsl", ".dne", ".dsc", ".uai"])
@pytest.mark.parametrize("title", ["", "Bakery", "Week 3: a 50% loaf"])
def test_written_file_has_empty_skipped_list(suffix, title):
    result = read_text(
        serialize_document(generate_special_name_network(1, title), FORMAT_BY_SUFFIX[suffix])[0]
    )
    assert (result.skipped, result.document_state.remarks) == ((), ())


@pytest.mark.parametrize("suffix", [".xmlbif", ".xdsl"])
@pytest.mark.parametrize(
    ("pattern", "insertion", "expected"),
    [
        (r"<(\w+)", ' novel="1"', "novel"),
        (r"<(\w+)[^<>]*(?<!/)>", "<novel><inner a='1'/></novel>", "<novel>"),
    ],
)
def test_xml_lists_injected_markup(suffix, pattern, insertion, expected):
    text = write_sample(suffix)
    original = read_text(text).document_state
    for match, injected_text in iter_injected_texts(text, pattern, insertion):
        if (match[1], expected) == ("nodes", "<novel>"):
            with pytest.raises(bngui.Error, match="<novel> node"):
                read_text(injected_text)
            continue
        result = read_text(injected_text)
        is_style = match[1] in ("font", "interior", "outline")
        assert result.skipped == ("GeNIe's styling" if is_style else expected,)
        assert result.document_state == original


@pytest.mark.parametrize(
    ("suffix", "pattern", "insertion"),
    [
        (".bif", r"(?m)\{$", " property novel = 1;"),
        (".dsc", r"(?m)\{$", " novel : 1;"),
        (".net", r"(?m)[{};]$", " novel = 1;"),
        (".net", r"(?m)[{;]$", " novel { inner = 1; }"),
        (".dne", r"(?m)[{;]$", " novel = 1;"),
        (".dne", r"(?m)[{;]$", " novel N1 { inner = 1; };"),
    ],
)
def test_brace_languages_list_injected_statements(suffix, pattern, insertion):
    text = write_sample(suffix)
    original = read_text(text).document_state
    for match, injected_text in iter_injected_texts(text, pattern, insertion):
        result = read_text(injected_text)
        is_visual = re.search(r"visual V1 \{[^}]*\Z", text[: match.end()])
        assert result.skipped == ("Netica's display settings" if is_visual else "novel",)
        assert result.document_state == original


def test_gaussian_json_lists_unknown_keys():
    network = build_template_network("a -> b", gaussian={"a": ("0", "1"), "b": ("2*a", "1")})
    text = serialize_document(network, FORMAT_BY_SUFFIX[".json"])[0]
    assert read_text(text).skipped == ()
    document = json.loads(text)
    document["source"] = "survey"
    document["cpds"]["b"]["residuals"] = [0.1]
    assert read_text(json.dumps(document)).skipped == ("“source”", "“residuals”")


def test_xdsl_lists_diagnostic_attributes_and_id():
    result = read_text(DIAGNOSTIC_XDSL)
    expected = {"diagtype", "fault", "target", "ranked", "the network id “Printer_v2”"}
    assert set(result.skipped) == expected
    assert result.document_state.network.nodes[0].label == "Drum"


def test_xdsl_keeps_id_that_equals_title():
    result = read_text(DIAGNOSTIC_XDSL.replace("Printer_v2", "Printer"))
    assert not any("network id" in entry for entry in result.skipped)
    assert (
        ' id="Printer" ' in serialize_document(result.document_state, FORMAT_BY_SUFFIX[".xdsl"])[0]
    )


@pytest.mark.parametrize(
    ("suffix", "old", "new", "expected"),
    [
        (".xdsl", "</cpt>", "<probabilities>1 0</probabilities></cpt>", "<probabilities>"),
        (".xdsl", "</cpt>", "0.5</cpt>", "the text inside <cpt>"),
        (".xdsl", "<position>", "<position>left ", "<position>"),
        (".xmlbif", "</FOR>", "</FOR><PROPERTY>source = x</PROPERTY>", "<property>"),
        (".net", "data =", "data = (1 0); data =", "a repeated data"),
        (".net", "position = (", "position = (left ", "position"),
        (".dsc", "position : (", "position : (left ", "position"),
        (".dne", "bnet unknown", "bnet Lawn_2", "the network id “Lawn_2”"),
        (".dne", "kind =", 'statetitles = ("Yes", ""); kind =', "statetitles"),
        (".dne", "kind =", "likelihood = (high, low); kind =", "likelihood"),
        (".bif", "network unknown", "network Lawn_2", "the network id “Lawn_2”"),
    ],
)
def test_known_names_with_unused_values_are_listed(suffix, old, new, expected):
    assert read_text(write_sample(suffix).replace(old, new, 1)).skipped == (expected,)
