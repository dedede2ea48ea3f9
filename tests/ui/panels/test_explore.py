"""The pages of the Explore tab."""

import pytest
from PySide6.QtWidgets import QApplication

import bngui
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.shell.side_tabs import Tab
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from tests.support.driver import Panel
from tests.support.networks import enumerate_joint


def test_bayes_ball_and_moralization_advance_by_steps(user):
    user.open_example("descendant")
    user.show_tool(ExploreTool.BAYES_BALL)
    user.click_tool_link("Step ›")
    assert "bounces up to f" in user.click_tool_link("Step ›")
    assert user.highlights.tags[3] == "passes and bounces"
    assert "reached b, in Y: not d-separated" in user.click_tool_link("End")
    user.click_tool_link("Moral graph")
    assert "That marries a–f" in user.click_tool_link("Step ›")
    assert [edge[:2] for edge in user.highlights.overlay_edges] == [(0, 4)]
    user.show_tab(Tab.REASONING)
    assert not user.highlights.overlay_edges
    assert not user.undo_texts


def test_clicking_separator_observes_it(user):
    user.enter_command("A -> X; A -> B -> X; C -> B; C -> Y")
    user.enter_command("X _|_ Y")
    user.show_tool(ExploreTool.SEPARATORS)
    assert "C smallest\nA, B" in user.get_panel_text(Panel.EXPLORE)
    assert user.document_state.network.get_names(
        user.highlights.get_nodes(NodeHighlight.CHANGES_SEPARATION)
    ) == ("C",)
    user.click_tool_card("A, B")
    assert user.is_separated
    user.assign_role("B", "Alt+U")
    user.assign_role("C", "Alt+U")
    user.wait_until_idle()
    assert "No set exists: an open path runs through latent" in user.get_panel_text(Panel.EXPLORE)


def test_saved_queries_are_updated_and_saved(user, tmp_path):
    user.enter_command("a -> b -> c")
    user.show_tool(ExploreTool.INDEPENDENCIES)
    user.click_tool_link("a ⊥ c | b")
    assert "a ⊥ c | b holds" in user.click_tool_link("Pin the present question")
    user.enter_command("a -> c")
    assert "a ⊥ c | b not implied" in user.get_panel_text(Panel.EXPLORE)
    bngui.save(user.document_state, tmp_path / "pins.bngui")
    assert bngui.load(tmp_path / "pins.bngui") == user.document_state
    user.click_node("c")
    user.press_keys("Del")
    assert not user.document_state.analysis_settings.saved_queries


def test_typed_statements_give_graphoid_derivation(user):
    user.show_tool(ExploreTool.GRAPHOID_AXIOMS)
    user.focus_tool_input()
    for text in ("x _|_ y | w", "x _|_ w | y"):
        user.type_text(text, "Return")
    assert "x ⊥ w, y" not in user.get_panel_text(Panel.EXPLORE)
    user.click_tool_link("Assume one")
    assert "3 x ⊥ w, y intersection 1, 2" in user.click_tool_card("x ⊥ w, y")
    assert user.undo_texts[-1] == "Assume positivity"


def test_equivalence_class_is_highlighted_and_compared(user):
    user.open_example("sprinkler")
    user.show_tool(ExploreTool.MARKOV_EQUIVALENCE)
    assert "2 arrows are compelled, and 2 may turn" in user.get_panel_text(Panel.EXPLORE)
    assert user.highlights.get_arcs(ArcHighlight.REVERSIBLE) == {(0, 1), (0, 2)}
    joint = enumerate_joint(user.document_state)
    user.click_tool_link("this graph as it is now")
    assert "Equivalent" in user.click_tool_link("Cloudy → Rain")
    assert enumerate_joint(user.document_state) == pytest.approx(joint, abs=1e-12)
    user.enter_command("Rain -> Sprinkler")
    assert "Sprinkler | Cloudy" in user.get_panel_text(Panel.EXPLORE)


def test_imap_check_compares_graphs_with_reference_distribution(user, tmp_path):
    user.open_example("head-to-tail")
    joint = enumerate_joint(user.document_state)
    user.show_tool(ExploreTool.IMAP_CHECK)
    assert "It passes" in user.click_tool_link("Hold this network's joint")
    assert "It does not pass" in user.click_tool_link("The empty graph")
    assert user.highlights.overlay_edges
    assert "It passes" in user.click_tool_link("The complete graph")
    user.click_tool_link("Fill the tables from it")
    assert enumerate_joint(user.document_state) == pytest.approx(joint, abs=1e-12)
    QApplication.clipboard().setText("u\tv\tp\n0\t0\t.5\n1\t1\t.5")
    assert "is 1 bits" in user.click_tool_link("Paste a joint table")
    bngui.save(user.document_state, tmp_path / "held.bngui")
    assert bngui.load(tmp_path / "held.bngui") == user.document_state


def test_minimal_imap_in_reverse_order_keeps_joint(user):
    user.open_example("burglary")
    joint = enumerate_joint(user.document_state)
    user.show_tool(ExploreTool.MINIMAL_IMAP)
    user.click_tool_link("reverse")
    user.drag_link(Panel.EXPLORE, "Alarm", "Burglary")
    user.wait_until_idle()
    assert (
        "Now 4 arrows, 10 parameters\nIn this order 10 arrows, 31 parameters"
        in user.get_panel_text(Panel.EXPLORE)
    )
    assert (
        "Needs Mary calls. The path Mary calls ← Alarm → John calls is open."
        in user.click_tool_link("John calls")
    )
    user.click_tool_link("Use this network")
    assert len(user.undo_texts) == 1
    assert enumerate_joint(user.document_state) == pytest.approx(joint, abs=1e-12)


def test_arc_reversal_keeps_joint(user):
    user.open_example("burglary")
    joint = enumerate_joint(user.document_state)
    user.click(user.get_arc_midpoint("Burglary", "Alarm"))
    user.press_keys("Ctrl+Shift+R")
    assert {("Alarm", "Burglary"), ("Earthquake", "Burglary")} <= set(user.document_state.arcs)
    assert enumerate_joint(user.document_state) == pytest.approx(joint, abs=1e-12)
