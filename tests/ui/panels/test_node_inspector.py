"""Editing CPTs, states and names in the Table tab."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import bngui
from bngui.edits.cpts import fill_uniform_rows
from tests.support.driver import Panel
from tests.support.networks import (
    enumerate_joint,
    from_arcs,
    get_cpt,
    get_node,
    parse_graph,
    with_cpt,
)


@pytest.fixture
def gauge_user(user):
    """A driver with the CPT of Gauge open."""
    user.open_example("fuel-gauge")
    user.press_keys("Ctrl+B")
    user.load_state(user.document_state)
    user.click_node("Gauge")
    user.press_keys("Ctrl+2")
    return user


def test_typing_completes_row_and_advances_cursor(gauge_user):
    gauge_user.click_cell(0, 2)
    for text in ("0,95", "", "80%", "", "oops", "1/4", ""):
        gauge_user.type_text(text, "Return")
    assert get_cpt(gauge_user.document_state, "Gauge").tolist() == [
        [0.95, 0.05],
        [0.8, 0.2],
        [0.25, 0.75],
        [0.1, 0.9],
    ]
    assert gauge_user.undo_texts[0] == "Set p(Gauge = full | Battery = charged, Fuel = full)"
    assert len(gauge_user.undo_texts) == 3


def test_keys_in_cpt_are_not_canvas_commands(gauge_user):
    gauge_user.click_cell(1, 2)
    gauge_user.press_keys("Del", "X", "Esc")
    assert gauge_user.undo_texts == ["Clear cells in the table of Gauge"]
    assert "Fuel = empty has an empty cell" in gauge_user.get_panel_text(Panel.CPT_TOOLS)


def test_copied_cpt_is_pasted_back_after_uniform(gauge_user):
    before = get_cpt(gauge_user.document_state, "Gauge")
    gauge_user.click_link(Panel.CPT_TOOLS, "Copy")
    assert (
        QApplication.clipboard().text().startswith("Battery\tFuel\tfull\tempty\ncharged\tfull\t0")
    )
    gauge_user.click_link(Panel.CPT_TOOLS, "Uniform")
    assert (get_cpt(gauge_user.document_state, "Gauge") == 0.5).all()
    gauge_user.click_cell(2, 3)
    gauge_user.press_keys("Ctrl+V")
    assert (get_cpt(gauge_user.document_state, "Gauge") == before).all()


def test_pasted_counts_are_normalized_on_request(gauge_user):
    QApplication.clipboard().setText("3\t1\n1\t1\n1\t4\n0\t9")
    gauge_user.click_link(Panel.CPT_TOOLS, "Paste")
    assert get_cpt(gauge_user.document_state, "Gauge")[0].tolist() == [3, 1]
    gauge_user.click_link(Panel.CPT_TOOLS, "Normalise")
    assert get_cpt(gauge_user.document_state, "Gauge")[:, 0].tolist() == [0.75, 0.5, 0.2, 0]


def test_states_and_parents_are_edited_as_chips(gauge_user):
    joint = enumerate_joint(gauge_user.document_state)
    gauge_user.drag_link(Panel.NODE_PROPERTIES, "Battery", "Fuel")
    gauge_user.drag_link(Panel.NODE_PROPERTIES, "empty", "full")
    assert gauge_user.cpt_headers == ("Fuel", "Battery", "empty", "full")
    assert enumerate_joint(gauge_user.document_state) == joint
    gauge_user.click_link(Panel.NODE_PROPERTIES, "+")
    gauge_user.type_text("half", "Return")
    assert gauge_user.document_state.states("Gauge") == ("empty", "full", "half")
    assert np.isnan(get_cpt(gauge_user.document_state, "Driver says")[2]).all()
    gauge_user.click_link(Panel.NODE_PROPERTIES, "half", on_remove_button=True)
    assert enumerate_joint(gauge_user.document_state) == joint


def test_undo_reverts_typing_before_commands(gauge_user):
    gauge_user.click_name_field()
    gauge_user.type_text(" A", "Return")
    gauge_user.type_text("bc", "Ctrl+Z")
    assert (gauge_user.name_field_text, gauge_user.undo_texts) == ("Gauge A", ["Rename Gauge"])
    gauge_user.press_keys("Ctrl+Z")
    assert (gauge_user.name_field_text, gauge_user.undo_texts) == ("Gauge", [])
    gauge_user.press_keys("Ctrl+Shift+Z")
    assert gauge_user.name_field_text == "Gauge A"


def test_pending_text_is_committed_to_original_node(gauge_user):
    gauge_user.click_notes_field()
    gauge_user.type_text("sticks")
    gauge_user.click_node("Fuel")
    assert (
        get_node(gauge_user.document_state, "Gauge").notes,
        get_node(gauge_user.document_state, "Fuel").notes,
    ) == ("sticks", "")


def test_save_commits_cell_being_edited(gauge_user, tmp_path):
    gauge_user.set_save_path(tmp_path / "gauge.bngui")
    gauge_user.click_cell(0, 2)
    gauge_user.type_text("0.6", "Ctrl+S")
    assert get_cpt(bngui.load(tmp_path / "gauge.bngui"), "Gauge")[0].tolist() == [0.6, 0.4]


def test_last_of_million_cells_can_be_edited(user, tmp_path):
    bngui.save(from_arcs(20, [(parent, 19) for parent in range(19)]), tmp_path / "big.bngui")
    user.open_file(tmp_path / "big.bngui")
    user.apply_edit("Fill", lambda document_state: fill_uniform_rows(document_state, 19), [19])
    user.press_keys("Ctrl+2", "Ctrl+End")
    user.type_text("0.1", "Return")
    assert get_cpt(user.document_state, "n19")[-1].tolist() == [0.9, 0.1]


@pytest.mark.parametrize("key", ["Return", "Tab"])
@pytest.mark.parametrize("is_normalized", [True, False])
@pytest.mark.parametrize(
    "typed_row",
    [[0.3, 0.7], [3, 1], [0.3, 0.3], [0.3, 0.4, 0.3], [1, 0, 0], [2, 5, 1], [0.25, 0.75, 0, 0]],
)
def test_typing_whole_row_changes_only_that_row(user, typed_row, is_normalized, key, tmp_path):
    state_count = len(typed_row)
    net = parse_graph("p -> c")
    net = net.with_nodes([replace(get_node(net, "c"), states=tuple("abcd"[:state_count]))])
    expected = np.full((2, state_count), 1 / state_count if is_normalized else np.nan)
    bngui.save(with_cpt(net, "c", expected.copy()) if is_normalized else net, tmp_path / "c.bngui")
    user.open_file(tmp_path / "c.bngui")
    user.select_items([get_node(user.document_state, "c").id])
    user.press_keys("Ctrl+2")
    user.click_cell(0, 1)
    for value in typed_row:
        user.type_text(str(value), key)
    expected[0] = typed_row
    np.testing.assert_array_equal(get_cpt(user.document_state, "c"), expected)
    assert user.current_cell == (1, 1)


@pytest.mark.parametrize(
    ("example_name", "node_name", "expected"),
    [("burglary", "Alarm", False), ("gaussian-mean", "x_n", True)],
)
def test_value_form_is_hidden_for_plain_discrete_nodes(user, example_name, node_name, expected):
    user.open_example(example_name)
    user.click(user.get_title_point(node_name))
    user.press_keys("Ctrl+2")
    assert user.selected_name == node_name
    assert user.is_value_form_visible == expected
