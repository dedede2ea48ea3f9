"""GeNIe's DSL format."""

import contextlib
import random

import numpy as np
import pytest

import bngui
from bngui.formats.reading import read_text
from tests.support.format_samples import DIALECTS_DIRECTORY, YED_GML, YED_GRAPHML
from tests.support.networks import enumerate_marginal, get_cpt, get_node

DSL_TEXT = r"""net Garden
{
 HEADER = { ID = Garden; NAME = "A garden"; COMMENT = "One \%s
   line\r\nTwo"; };
 CREATION = { };
 SCREENCOMMENT = { (1, 2, 3, 4),"A text box"};
 node A { TYPE = CPT; HEADER = { ID = A; NAME = "Rain?"; COMMENT = "a = {b};"; };
  SCREEN = { POSITION = { CENTER_X = 0; CENTER_Y = 0; }; COLOR = 1; };
  PARENTS = (); DEFINITION = { NAMESTATES = (no, yes); PROBABILITIES = (0.7, 0.3); }; };
 submodel Inner { HEADER = { ID = Inner; NAME = "Inner"; };
  node B { TYPE = TRUTHTABLE; PARENTS = (A);
   SCREEN = { POSITION = { CENTER_X = 0; CENTER_Y = 200; }; };
   DEFINITION = { NAMESTATES = (on, off); RESULTINGSTATES = (on, off); }; }; };
 node C { TYPE = NOISY_MAX; PARENTS = (A, B);
  DEFINITION = { NAMESTATES = (wet, dry); STRENGTHS = (1, 0, 0, 1);
   PROBABILITIES = (0.8, 0.2, 0, 1, 0.5, 0.5, 0, 1, 0.1, 0.9); };
  EXTRA_DEFINITION = { RANKED = TRUE; DOCUMENTATION = { }; DOCUMENTATION = { }; }; };
};
""".replace("%s", " ")


def test_dsl_reads_truth_tables_noisy_max_and_submodels():
    network = read_text(DSL_TEXT).document_state
    assert get_cpt(network, "B").tolist() == [[1, 0], [0, 1]]
    assert get_node(network, "C").is_noisy_max
    dry = bngui.Inference(network).posteriors()["C"][1]
    assert dry == pytest.approx(0.9 * (0.3 * 0.2 + 0.7 * 0.5))


def test_dsl_reads_texts_and_positions_and_lists_skipped_fields():
    result = read_text(DSL_TEXT)
    network, positions = result.document_state.network, result.document_state.diagram.positions
    assert (network.title, network.notes) == ("A garden", "One line\nTwo\nA text box")
    assert (network.nodes[0].label, network.nodes[0].notes) == ("Rain?", "a = {b};")
    assert positions[0].imag < positions[1].imag
    assert {"the network id “Garden”", "color", "ranked", "submodel"} <= set(result.skipped)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", range(1, 4))
def test_dsl_written_by_pyagrum_has_its_marginals(seed, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    pyagrum.initRandom(seed)
    model = pyagrum.fastBN("a{x|y|z}->c{p|q}<-b{u|v};d{k|l|m|n}->c;a->b")
    pyagrum.saveBN(model, str(tmp_path / "model.dsl"))
    network = bngui.load(tmp_path / "model.dsl")
    for name in "abcd":
        expected = pyagrum.getPosterior(model, target=name).toarray()
        np.testing.assert_allclose(enumerate_marginal(network, name), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TRUTHTABLE", "LIST", "B is a decision node.*influence diagram"),
        ("NOISY_MAX", "TABLE", "C is a utility node.*influence diagram"),
        ("NOISY_MAX", "NOISY_ADDER", "C has the type “NOISY_ADDER”"),
        ("(1, 0, 0, 1)", "(1, 1, 0, 1)", "strengths of C"),
        ("0.7, 0.3", "0,7, 0,3", "has 4 numbers"),
        ("PARENTS = (A);", "PARENTS = (A)", "expected a value"),
        ("CREATION = { };", "A = { " * 100, "limit of 50"),
    ],
)
def test_unsupported_dsl_is_rejected_with_its_cause(old, new, message):
    with pytest.raises(bngui.Error, match=message):
        read_text(DSL_TEXT.replace(old, new))


@pytest.mark.parametrize(
    "text",
    [
        DSL_TEXT,
        YED_GML,
        YED_GRAPHML,
        (DIALECTS_DIRECTORY / "tetrad_graph.txt").read_text(),
    ],
    ids=["DSL", "GML", "GraphML", "Tetrad"],
)
def test_mutated_file_gives_network_or_error(text):
    rng, opened_count = random.Random(1), 0
    fragments = ["", *'{}()[];,"-\n<>=#\\:0', "1e999", "9" * 30, "nan", "&#0;", "node "]
    for _ in range(1000):
        start = rng.randrange(len(text))
        end = start + rng.choice([0, 1, 5, 40, 9999])
        with contextlib.suppress(bngui.Error):
            read_text(text[:start] + rng.choice(fragments) + text[end:])
            opened_count += 1
    assert 0 < opened_count < 1000
