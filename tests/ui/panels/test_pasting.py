"""Pasting value lists and joint tables into the window."""

import pytest
from PySide6.QtWidgets import QApplication

import bngui
from bngui.ui.panels.explore.registry import ExploreTool


def test_pasted_dash_is_missing_observation(user, tmp_path):
    user.open_example("Gaussian mean")
    user.click(user.get_title_point("x_n"))
    QApplication.clipboard().setText("2.5\n-\n3.5")
    user.press_keys("Ctrl+V")
    bngui.save(user.document_state, tmp_path / "mean.bngui")
    for document_state in (user.document_state, bngui.load(tmp_path / "mean.bngui")):
        nodes = document_state.network.ground_network.nodes
        values = document_state.query.evidence.continuous_values
        actual = {nodes[node_id].name: value for node_id, value in values.items()}
        assert actual == {"x_1": 2.5, "x_3": 3.5}


@pytest.mark.parametrize("states", [("lo", "hi"), ("full", "half"), ("full", "half", "empty")])
def test_pasted_joint_with_other_states_keeps_arcs(user, states, tmp_path):
    user.open_example("fuel-gauge")
    before = user.document_state
    first_states = {name: before.states(name)[0] for name in before.names}
    rows = [[*first_states, "p"]]
    rows += [[*(first_states | {"Gauge": state}).values(), "1"] for state in states]
    QApplication.clipboard().setText("\n".join(map("\t".join, rows)))
    user.show_tool(ExploreTool.IMAP_CHECK)
    user.click_tool_link("Paste a joint table")
    assert (user.document_state.arcs, user.document_state.states("Gauge")) == (before.arcs, states)
    bngui.save(user.document_state, tmp_path / "joint.bngui")
    assert bngui.load(tmp_path / "joint.bngui") == user.document_state
    user.press_keys("Ctrl+Z")
    assert user.document_state.network == before.network
