"""Evidence, interventions and posterior monitors in the window."""

import threading

import pytest
from PySide6.QtCore import Qt

import bngui
from bngui.inference.engine import InferenceEngine
from bngui.ui.shell.side_tabs import Tab
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from tests.support.driver import Panel
from tests.support.networks import get_cpt, parse_graph, with_cpt


def test_clicking_states_shows_explaining_away(user):
    user.open_example("fuel-gauge")
    assert user.get_monitor_value("Fuel") == pytest.approx(0.1, abs=1e-6)
    user.click_state("Gauge", "empty")
    assert (
        user.get_monitor_value("Fuel"),
        user.get_monitor_value("Fuel", is_previous=True),
    ) == pytest.approx((0.257143, 0.1), abs=1e-6)
    user.click_state("Battery", "flat")
    assert (
        user.get_monitor_value("Fuel"),
        user.get_monitor_value("Fuel", is_previous=True),
    ) == pytest.approx((0.111111, 0.257143), abs=1e-6)
    assert "p(Gauge = empty, Battery = flat)  =  0.081" in user.factorization_text
    user.click_state("Battery", "flat")
    assert user.get_monitor_value("Fuel") == pytest.approx(0.257143, abs=1e-6)
    assert user.undo_texts == [
        "Observe Gauge = empty",
        "Observe Battery = flat",
        "Retract Battery = flat",
    ]
    assert not user.is_modified


def test_trial_state_of_x_is_not_evidence(user):
    user.open_example("fuel-gauge")
    user.enter_command("Battery _|_ Fuel")
    user.click_state("Battery", "flat")
    assert user.is_separated
    assert user.get_monitor_value("Fuel") == pytest.approx(0.1, abs=1e-6)
    assert "Battery = flat is only being tried" in user.highlights.heading_lines


def test_intervention_cuts_arcs_and_updates_query(user):
    user.open_example("sprinkler")
    user.press_keys("Ctrl+B")
    user.enter_command("Cloudy _|_ Wet grass | Rain")
    assert "Rain has no value" in user.highlights.heading_lines[-1]
    assert not user.is_separated
    user.click_state("Sprinkler", "on", modifiers=Qt.KeyboardModifier.ShiftModifier)
    highlights = user.highlights
    assert (
        highlights.get_nodes(NodeHighlight.INTERVENED),
        highlights.get_arcs(ArcHighlight.CUT),
    ) == ({1}, {(0, 1)})
    assert user.is_separated
    assert "p(Sprinkler" not in user.factorization_text
    assert (user.get_monitor_value("Cloudy"), user.get_monitor_value("Wet grass")) == pytest.approx(
        (0.5, 0.055), abs=1e-6
    )


def test_likelihood_evidence_opens_collider_and_is_saved(user, tmp_path):
    user.open_example("fuel-gauge")
    user.enter_command("Battery _|_ Fuel")
    user.assign_role("Gauge", "Alt+W")
    user.type_text("0.1, 0.9", "Return")
    assert user.get_monitor_value("Fuel") == pytest.approx(0.2125, abs=1e-6)
    assert "likelihood evidence on Gauge" in user.get_panel_text(Panel.PATHS)
    assert user.is_modified
    user.assign_role("Driver says", "Ctrl+I")
    user.press_keys("2", "Alt+M", "Ctrl+Shift+B")
    bngui.save(user.document_state, tmp_path / "all.bngui")
    assert bngui.load(tmp_path / "all.bngui") == user.document_state


def test_showing_mpe_is_undoable(user):
    user.open_example("burglary")
    user.press_keys("Ctrl+Shift+X")
    user.assign_role("Alarm", "1")
    user.press_keys("Alt+M")
    user.show_tab(Tab.TABLE)
    user.wait_until_idle()
    assert "Burglary = false Earthquake = false" in user.get_panel_text(Panel.EVIDENCE)
    assert user.highlights.tags[0] == "★ false"
    user.press_keys("Ctrl+Z")
    assert 0 not in user.highlights.tags


def test_impossible_evidence_hides_posteriors(user):
    user.open_example("sprinkler")
    user.press_keys("Ctrl+Shift+X", "Ctrl+B")
    for name, state_name in (("Sprinkler", "off"), ("Rain", "false"), ("Wet grass", "true")):
        user.click_state(name, state_name)
    assert user.get_monitor_value("Cloudy") is None
    assert "impossible" in user.highlights.warning


def test_posteriors_are_withheld_until_cpt_is_filled(user):
    user.open_example("fuel-gauge")
    user.enter_command("Gauge -> Lamp")
    assert (user.get_monitor_value("Lamp"), user.get_monitor_value("Gauge")) == pytest.approx(
        (None, 0.315), abs=1e-6
    )
    assert user.highlights.tags[4] == "needs its table"
    user.enter_command("Lamp")
    user.press_keys("Ctrl+2")
    user.type_text("0", "Return", "Return")
    user.type_text("1", "Return")
    assert user.get_monitor_value("Lamp") == pytest.approx(0.685, abs=1e-6)


def test_toggling_monitors_avoids_overlaps_and_restores_layout(user):
    user.enter_command("a, b, c -> d -> e")
    before = user.document_state.diagram
    user.focus_canvas()
    user.press_keys("Ctrl+B")
    rects = user.get_scene_rects().values()
    assert sum(a.intersects_rect(b) for a in rects for b in rects) == len(rects)
    user.press_keys("Ctrl+B")
    assert user.document_state.diagram == before
    zoom = user.zoom
    user.press_keys("Ctrl+B", "Ctrl+Z")
    assert user.zoom == zoom


def test_slow_inference_keeps_window_responsive_and_monitors_stale(user, monkeypatch):
    user.open_example("fuel-gauge")
    may_finish = threading.Event()
    compute_marginals = InferenceEngine.compute_marginals

    def compute_marginals_slowly(*arguments):
        assert may_finish.wait(30)
        return compute_marginals(*arguments)

    monkeypatch.setattr(InferenceEngine, "compute_marginals", compute_marginals_slowly)
    user.click_state("Gauge", "empty")
    user.click_state("Battery", "flat")
    assert len(user.undo_texts) == 2
    assert user.are_monitors_stale
    assert user.posteriors is None
    may_finish.set()
    assert user.get_monitor_value("Fuel") == pytest.approx(0.111111, abs=1e-6)
    assert not user.are_monitors_stale


def test_xor_is_d_connected_but_independent(user, tmp_path):
    net = with_cpt(parse_graph("a -> c <- b"), "c", [[0, 1], [1, 0], [1, 0], [0, 1]])
    for name in "ab":
        net = with_cpt(net, name, [[0.5, 0.5]])
    bngui.save(net, tmp_path / "xor.bngui")
    user.open_file(tmp_path / "xor.bngui")
    panel = Panel.INDEPENDENCE_TEST
    user.enter_command("a _|_ c")
    assert "A path is open, yet with these numbers they are independent." in user.get_panel_text(
        panel
    )
    user.enter_command("a _|_ b | c")
    assert "Largest gap 0.25,  I(X;Y|Z) = 1 bits" in user.get_panel_text(panel)
    user.click_link(panel, "8 cases")
    assert "true, true | false 0.5 0.25" in user.get_panel_text(panel)


def test_noisy_or_is_edited_by_parameter_rows(user, tmp_path):
    user.open_example("sprinkler")
    user.click_node("Wet grass")
    user.press_keys("Ctrl+2")
    user.click_link(Panel.NODE_PROPERTIES, "Noisy-OR")
    assert [user.get_cell_text(row, 0) for row in (0, 4)] == ["Sprinkler = on", "leak"]
    user.press_keys("Ctrl+2")
    user.type_text("0.5", "Return")
    user.click_link(Panel.CPT_TOOLS, "Copy")
    user.click_link(Panel.CPT_TOOLS, "Uniform")
    assert get_cpt(user.document_state, "Wet grass")[:, 0].tolist() == [0.5, 0, 0.5, 0, 0.5]
    user.click_link(Panel.CPT_TOOLS, "Paste")
    assert get_cpt(user.document_state, "Wet grass")[:, 0].tolist() == [0.5, 0, 0.9, 0, 0]
    user.click_link(Panel.NODE_PROPERTIES, "true")
    user.press_keys("Esc")
    user.drag_link(Panel.NODE_PROPERTIES, "true", "false")
    assert "Severity false (off) true" in user.get_panel_text(Panel.NODE_PROPERTIES)
    bngui.save(user.document_state, tmp_path / "noisy.bngui")
    assert bngui.load(tmp_path / "noisy.bngui") == user.document_state
