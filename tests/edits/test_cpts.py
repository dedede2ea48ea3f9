"""Edits of CPT cells and rows."""

import numpy as np
import pytest

import bngui
from bngui.edits import cpts as cpt_edits
from bngui.edits import nodes as node_edits
from tests.support.networks import from_arcs, get_cpt, parse_graph, with_cpt


def test_oversized_cpt_can_be_empty_but_not_filled():
    net = from_arcs(101, [(parent, 100) for parent in range(100)])
    assert net.network.parameter_count == 100 + 2**100
    assert node_edits.add_state(net, 0).network.nodes[100].cpd.is_empty
    with pytest.raises(bngui.Error, match="limit"):
        cpt_edits.fill_uniform_rows(net, 100)


def test_cell_edit_copies_only_one_block():
    net = cpt_edits.fill_uniform_rows(from_arcs(20, [(parent, 19) for parent in range(19)]), 19)
    edited = cpt_edits.set_cell_and_complement(net, 19, 400_000, 0, 0.25)
    old_cpd, new_cpd = (
        document_state.network.nodes[19].discrete_cpd for document_state in (net, edited)
    )
    assert sum(a is not b for a, b in zip(old_cpd.blocks, new_cpd.blocks, strict=True)) == 1
    assert (new_cpd.get_row(400_000).tolist(), old_cpd.get_row(400_000).tolist()) == (
        [0.25, 0.75],
        [0.5, 0.5],
    )


@pytest.mark.parametrize(
    ("initial_row", "state_index", "value", "expected_row"),
    [
        ([np.nan, np.nan], 0, 0.9, [0.9, 0.1]),
        ([0.9, 0.1], 1, 0.3, [0.7, 0.3]),
        ([np.nan, np.nan], 0, 3, [3, np.nan]),
        ([3, np.nan], 1, 1, [3, 1]),
        ([0.9, 0.1], 0, np.nan, [np.nan, 0.1]),
        ([np.nan, np.nan, np.nan], 0, 0.2, [0.2, np.nan, np.nan]),
        ([0.2, np.nan, np.nan], 2, 0.1, [0.2, 0.7, 0.1]),
        ([0.2, 0.3, 0.5], 0, 0.6, [0.6, 0.3, 0.1]),
        ([0.2, 0.3, 0.5], 2, 0.6, [0.2, 0.3, 0.6]),
    ],
)
def test_set_cell_and_complement_completes_row(initial_row, state_index, value, expected_row):
    net = from_arcs(1, [])
    net = with_cpt(
        node_edits.add_state(net, 0) if len(initial_row) == 3 else net, "n0", [initial_row]
    )
    np.testing.assert_equal(
        get_cpt(cpt_edits.set_cell_and_complement(net, 0, 0, state_index, value), "n0"),
        [expected_row],
    )


def test_normalize_rows_skips_zero_and_incomplete_rows():
    net = with_cpt(parse_graph("a -> c <- b"), "c", [[3, 1], [0, 0], [np.nan, 2], [0.3, 0.7]])
    actual = get_cpt(cpt_edits.normalize_rows(net, 1), "c")
    np.testing.assert_equal(actual, [[0.75, 0.25], [0, 0], [np.nan, 2], [0.3, 0.7]])


def test_random_rows_are_normalized_and_positive():
    cpd = (
        cpt_edits.fill_random_rows(parse_graph("a -> c <- b"), 1, seed=1)
        .network.nodes[1]
        .discrete_cpd
    )
    assert cpd.first_unnormalized_row is None
    assert cpd.values.min() > 0
