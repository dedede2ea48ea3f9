"""Compatibility of written files with bnlearn, dagitty, pyAgrum and pgmpy."""

import random
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import bngui
from bngui.formats.cpt_conversion import with_uniform_cpts
from bngui.formats.reading import read_text
from bngui.formats.writing import prepare_save
from tests.support.format_samples import SPECIAL_NAMES
from tests.support.networks import (
    enumerate_marginal,
    generate_random_network,
    get_cpt,
    load_example,
    parse_graph,
    with_cpt,
)

SYNTAX_LIKE_TEXTS = [
    *SPECIAL_NAMES,
    "constructor",
    "http://a.org",
    "a///b",
    "node e",
    "two states (yes, no)",
    "type: discrete",
    "potential (e)",
    "x_{50%}",
    "probability (e)",
]
# Each script prints one line of tab-separated fields for each file that it is given.
BNLEARN_SCRIPT = """
for (path in commandArgs(TRUE)) {
  model <- getExportedValue("bnlearn", paste0("read.", tools::file_ext(path)))(path)
  fields <- lapply(model, function(node) {
    axes <- c(node$node, rev(node$parents))
    values <- if (length(axes) > 1) aperm(node$prob, axes) else node$prob
    c(node$node, node$parents, dimnames(node$prob)[[1]], sprintf("%.5f", values))
  })
  writeLines(paste(unlist(fields), collapse = "\\t"))
}
"""
DAGITTY_SCRIPT = """
for (path in commandArgs(TRUE)) {
  arcs <- dagitty::edges(dagitty::dagitty(paste(readLines(path), collapse = "\\n")))
  writeLines(paste(paste(arcs$v, arcs$e, arcs$w), collapse = "\\t"))
}
"""


@pytest.mark.parametrize("suffix", [".bif", ".net", ".dsc", ".xmlbif"])
def test_save_reports_missing_tables_without_requiring_consent(suffix, tmp_path):
    network, path = parse_graph("a -> c <- b"), tmp_path / f"network{suffix}"
    assert bngui.save(network, path) == [
        "Other tools will refuse this file, as it has no table for a, c and b."
    ]
    assert [loss.is_missing_cpts for loss in prepare_save(network, path).losses] == [True]
    assert prepare_save(with_uniform_cpts(network), path).losses == []


def test_with_uniform_cpts_fills_only_empty_cpts():
    network = with_uniform_cpts(with_cpt(parse_graph("a -> b"), "a", [[0.1, 0.9]]))
    assert get_cpt(network, "a").tolist() == [[0.1, 0.9]]
    assert get_cpt(network, "b").tolist() == [[0.5, 0.5], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("source", "suffix", "expected"),
    [
        ("dag { a [latent] a -> b }", ".txt", [True]),
        ('digraph { a [label="Rain"] }', ".dagitty", [True]),
        ("dag { a [exposure] a -> b }", ".txt", [False]),
        ('dag { "a:1" -> b }', ".txt", [False]),
        ("dag { a -> b }", ".xdsl", [False]),
        ("dag { a -> b }", ".bif", [False]),
    ],
)
def test_loss_omits_user_content_only_for_authored_fields(source, suffix, expected, tmp_path):
    losses = prepare_save(read_text(source).document_state, tmp_path / f"network{suffix}").losses
    assert [loss.omits_user_content for loss in losses] == expected


def test_loss_omits_user_content_for_dropped_cpts(tmp_path):
    network = with_cpt(parse_graph("a -> b"), "a", [[0.1, 0.9]])
    assert [
        loss.omits_user_content for loss in prepare_save(network, tmp_path / "a.dot").losses
    ] == [True]


@pytest.mark.parametrize("seed", range(10))
def test_xdsl_pads_single_states_without_changing_marginals(seed, tmp_path):
    network = generate_random_network(seed, sizes=(1, 1, 3))
    (loss,) = bngui.save(network, tmp_path / "network.xdsl")
    assert "needs two states" in loss
    reopened = bngui.load(tmp_path / "network.xdsl")
    for name in network.names:
        expected = [1, 0] if len(network.states(name)) == 1 else enumerate_marginal(network, name)
        np.testing.assert_allclose(enumerate_marginal(reopened, name), expected)


@pytest.mark.parametrize("suffix", [".dot", ".dsc", ".net", ".gml", ".graphml"])
@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_carriage_return_in_title_reopens_as_newline(suffix, line_end, tmp_path):
    network = parse_graph("a -> b")
    network = replace(network, network=replace(network.network, title=f"one{line_end}two"))
    bngui.save(network, tmp_path / f"network{suffix}")
    assert bngui.load(tmp_path / f"network{suffix}").network.title == "one\ntwo"


@pytest.mark.parametrize(
    ("name", "suffix", "expected"),
    [
        ("/*a", ".txt", "_*a"),
        ("a<!--", ".txt", "a_!--"),
        ("node", ".dagitty", "node_"),
        ("graph", ".dagitty", "graph_"),
        ("rain_probability", ".dsc", "rain_Probability"),
    ],
)
def test_reserved_node_names_are_replaced_and_reported(name, suffix, expected, tmp_path):
    losses = bngui.save(
        read_text(f'dag {{ "{name}" -> b }}').document_state, tmp_path / f"a{suffix}"
    )
    assert f"The names of nodes: {name} becomes {expected}." in losses
    assert bngui.load(tmp_path / f"a{suffix}").arcs == ((expected, "b"),)


def write_syntax_like_networks(output_directory, suffix):
    """Write networks that use each of `SYNTAX_LIKE_TEXTS` in every text field."""
    paths = []
    for seed, text in enumerate(SYNTAX_LIKE_TEXTS):
        rng, network = (
            random.Random(seed),
            generate_random_network(seed, 4, density=1, sizes=(2, 3)),
        )
        other_texts = [other for other in SYNTAX_LIKE_TEXTS if other not in (text, "e")]
        names = list(dict.fromkeys([text, "e", *rng.sample(other_texts, 3)]))
        network = network.with_nodes(
            replace(
                node,
                name=name,
                states=(text, *rng.sample(other_texts, len(node.states) - 1)),
                label=text,
                notes=text,
            )
            for node, name in zip(network.network.nodes.values(), names, strict=False)
        )
        network = replace(network, network=replace(network.network, title=text, notes=text))
        paths.append(output_directory / f"network{seed}{suffix}")
        bngui.save(network, paths[-1], allow_loss=True)
    return paths


def run_r_script(package, script, paths):
    """Return the fields that `script` prints for each path. Skip without R or `package`."""
    if not (executable := shutil.which("Rscript")):
        pytest.skip("Rscript is not installed")
    script_path = paths[0].with_name("read.R")
    script_path.write_text(f'if (!requireNamespace("{package}")) quit(status = 77)\n{script}')
    result = subprocess.run(
        [executable, script_path, *paths], capture_output=True, encoding="utf-8", check=False
    )
    if result.returncode == 77:
        pytest.skip(f"the R package {package} is not installed")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert result.returncode == 0, f"{paths[len(rows)]}: {result.stderr}"
    return rows


@pytest.mark.parametrize("suffix", [".bif", ".net", ".dsc"])
def test_bnlearn_reads_written_names_states_and_cpts(suffix, tmp_path):
    paths = write_syntax_like_networks(tmp_path, suffix)
    for path, fields in zip(paths, run_r_script("bnlearn", BNLEARN_SCRIPT, paths), strict=True):
        network, expected = bngui.load(path).network, []
        for node in network.nodes.values():
            expected += [node.name, *network.get_names(node.parents), *node.states]
            expected += [f"{value:.5f}" for value in node.discrete_cpd.values.flat]
        assert fields == expected, path


def test_dagitty_reads_written_arcs(tmp_path):
    paths = write_syntax_like_networks(tmp_path, ".dagitty")
    for path, fields in zip(paths, run_r_script("dagitty", DAGITTY_SCRIPT, paths), strict=True):
        assert set(fields) == {" -> ".join(arc) for arc in bngui.load(path).arcs}, path


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("suffix", [".bif", ".net", ".bifxml"])
def test_pyagrum_reads_written_arcs(suffix, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    for path in write_syntax_like_networks(tmp_path, suffix):
        assert pyagrum.loadBN(str(path)).sizeArcs() == 6, path


def iter_peer_networks():
    yield from (load_example(name) for name in ("sprinkler", "fuel-gauge", "burglary"))
    yield with_cpt(load_example("burglary"), "Burglary", [[1e-7, 1 - 1e-7]])
    for seed in range(12):
        net, rng = generate_random_network(seed, 6, sizes=(2, 3, 4), zeros=0.2), random.Random(seed)
        nodes = zip(net.network.nodes.values(), rng.sample(SPECIAL_NAMES, 6), strict=True)
        yield net.with_nodes(
            replace(
                node,
                name=name,
                states=tuple(rng.sample(SPECIAL_NAMES if seed % 3 else "3210", len(node.states))),
                notes=" ".join(rng.sample(SPECIAL_NAMES, 3)),
            )
            for node, name in nodes
        )


def assert_same_priors(path, load_peer_model):
    for net in iter_peer_networks():
        bngui.save(net, path)
        reopened = bngui.load(path)
        posteriors, compute_peer_prior = (
            bngui.Inference(reopened).posteriors(),
            load_peer_model(str(path)),
        )
        for name in reopened.names:
            np.testing.assert_allclose(compute_peer_prior(name), posteriors[name], atol=1e-6)


@pytest.mark.parametrize("suffix", [".bif", ".bifxml", ".net"])
def test_pyagrum_computes_same_priors_from_written_file(suffix, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")

    def load_peer_model(path):
        model = pyagrum.loadBN(path)
        return lambda name: pyagrum.getPosterior(model, target=name).toarray()

    assert_same_priors(tmp_path / f"net{suffix}", load_peer_model)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("suffix", "reader_prefix"),
    [(".bif", "BIF"), (".xml", "XMLBIF"), (".net", "NET"), (".xdsl", "XDSL")],
)
def test_pgmpy_computes_same_priors_from_written_file(suffix, reader_prefix, tmp_path):
    readers, inference = (
        pytest.importorskip(f"pgmpy.{name}") for name in ("readwrite", "inference")
    )

    def load_peer_model(path):
        engine = inference.VariableElimination(
            getattr(readers, f"{reader_prefix}Reader")(path).get_model()
        )
        return lambda name: engine.query([name], show_progress=False).values

    assert_same_priors(tmp_path / f"net{suffix}", load_peer_model)
