"""Plates, Gaussian nodes and fixed parameters, by mouse and keys."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import bngui
from bngui.edits.plates import set_plate_index_and_count
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.shell.side_tabs import Tab
from bngui.viewmodel.highlights import NodeHighlight
from tests.support.driver import Panel, get_tab_shortcut
from tests.support.networks import get_node

RANDOM_KEYS = [
    *"X Y O Ctrl+I Alt+W Ctrl+Shift+M Alt+U Ctrl+Shift+P Ctrl+Shift+P".split(),
    *"Ctrl+Shift+Return Ctrl+Return Ctrl+J E Ctrl+R Ctrl+Shift+R Alt+S Ctrl+Shift+H".split(),
    *"Alt+M Alt+P 1 2 . , ] Del F2 Left Shift+Down Ctrl+Up".split(),
    *"Alt+O Alt+G Alt+X Ctrl+Shift+B Ctrl+Shift+O".split(),
    *"Shift+F2 Ctrl+U Ctrl+U Ctrl+B Ctrl+L Ctrl+A Ctrl+C Ctrl+V Ctrl+Z Ctrl+Z Ctrl+Y".split(),
    *map(get_tab_shortcut, (Tab.REASONING, Tab.TABLE, Tab.EXPLORE)),
    "Ctrl+0",
]
TABLE_PANELS = [Panel.NODE_PROPERTIES, Panel.CPT_TOOLS, Panel.EVIDENCE]
# These links open a dialog or another document.
EXCLUDED_LINK_PREFIXES = ("Open", "a file", "Exclusive", "Three")


def add_node(user, name, x, y, *keys):
    user.double_click(QPoint(x, y))
    user.type_text(name, "Return", *keys)


def fill_parameters(user, name, *texts):
    user.click_node(name)
    user.press_keys("Ctrl+2")
    for text in texts:
        user.type_text(text, "Tab")
    user.wait_until_idle()


def list_plate_members(user):
    network = user.network
    return [
        set(network.get_names(network.get_plate_members(plate_id))) for plate_id in network.plates
    ]


def assert_save_and_undo_round_trip(user, path):
    expected = user.document_state
    bngui.save(expected, path)
    assert bngui.load(path) == expected
    user.focus_canvas()
    command_count = len(user.undo_texts)
    user.press_keys(*["Ctrl+Z"] * command_count)
    assert user.document_state == bngui.State()
    user.press_keys(*["Ctrl+Y"] * command_count)
    assert user.document_state == expected


def test_gaussian_mean_is_built_from_blank_canvas(user, tmp_path):
    add_node(user, r"\mu", 300, 120, "Alt+G")
    user.drag(user.get_node_boundary_point(r"\mu"), QPoint(300, 340))
    user.type_text("x_n", "Return", "Ctrl+Shift+P", "Return")
    fill_parameters(user, r"\mu", "0", "1")
    fill_parameters(user, "x_n", "mu", "0.25")
    user.show_tab(Tab.REASONING)
    user.assign_role("x_n", "X")
    user.assign_role("x_n", "Y")
    user.wait_until_idle()
    assert "x₁ and x₂" in user.get_panel_text(Panel.QUERY)
    assert "Correlation 0.8," in user.get_panel_text(Panel.INDEPENDENCE_TEST)
    user.assign_role(r"\mu", "O")
    user.wait_until_idle()
    assert user.is_separated
    assert "Partial correlation 0," in user.get_panel_text(Panel.INDEPENDENCE_TEST)
    QApplication.clipboard().setText("height\r\n0,8\r\n1,2\r\n1,6\r\n")
    user.press_keys("Ctrl+Shift+X", "Ctrl+V")
    assert user.get_posterior(r"\mu") == pytest.approx([1.107692, 0.076923], abs=5e-7)
    assert_save_and_undo_round_trip(user, tmp_path / "mean.bngui")


def test_regression_is_built_from_blank_canvas(user, tmp_path):
    for index in range(3):
        add_node(user, f"w_{index}", 120 + 150 * index, 90, "Alt+G")
    for name, x in (("n", 160), ("new", 420)):
        add_node(user, f"t_{name}", x, 280, "Alt+G")
        add_node(user, f"x_{name}", x, 420, "Alt+X")
    user.drag(QPoint(60, 200), QPoint(250, 480))
    user.press_keys("Ctrl+Shift+P", "Return")
    for index in range(3):
        fill_parameters(user, f"w_{index}", "0", "2")
    fill_parameters(user, "t_n", "w0 + w1*x + w2*x^2", "0.04", "0.1 0.9 0.2")
    fill_parameters(user, "t_new", "w0 + w1 x_new + w2 x_new^2", "0.2^2")
    fill_parameters(user, "x_n", "0, 0.5, 1")
    fill_parameters(user, "x_new", "1/4")
    assert user.get_posterior("t_new") == pytest.approx([0.546650, 0.064359], abs=5e-7)
    user.show_tool(ExploreTool.PARAMETER_SWEEP)
    plot = user.plot
    assert (plot.points, plot.current_parameter_value) == ([(0, 0.1), (0.5, 0.9), (1, 0.2)], 0.25)
    assert "mean 0.547" in user.get_panel_text(Panel.EXPLORE)
    user.focus_tool_input()
    user.type_text("0.25, 2", "Return")
    user.wait_until_idle()
    assert user.plot.curve.mean[0] == pytest.approx(0.546650, abs=5e-7)
    assert_save_and_undo_round_trip(user, tmp_path / "regression.bngui")


def test_naive_bayes_is_built_from_blank_canvas(user, tmp_path):
    add_node(user, "z", 300, 120)
    user.drag(user.get_node_boundary_point("z"), QPoint(300, 340))
    user.type_text("x_d", "Return", "Ctrl+Shift+P")
    user.type_text("2", "Return", "Ctrl+2")
    user.click_link(Panel.NODE_PROPERTIES, "One each")
    QApplication.clipboard().setText(
        "z\td\ttrue\tfalse\ntrue\t1\t.8\t.2\ntrue\t2\t.3\t.7\nfalse\t1\t.1\t.9\nfalse\t2\t.6\t.4"
    )
    user.click_link(Panel.CPT_TOOLS, "Paste")
    user.click_node("z")
    user.press_keys("Ctrl+2")
    user.type_text("0.4", "Return")
    user.focus_canvas()
    user.press_keys("Ctrl+B")
    user.click_state("x_d", "true")
    user.press_keys(".")
    user.click_state("x_d", "true")
    assert user.get_posterior("z")[0] == pytest.approx(0.727273, abs=5e-7)
    assert_save_and_undo_round_trip(user, tmp_path / "bayes.bngui")


def test_dragging_changes_membership_of_nested_plates(user):
    add_node(user, "b", 480, 120)
    add_node(user, "a", 200, 300, "Ctrl+Shift+P", "Return")
    user.drag(user.get_node_center("b"), user.get_node_center("a") + QPoint(0, 70))
    assert (list_plate_members(user), user.undo_texts[-1]) == ([{"a", "b"}], "Move b into a plate")
    user.press_keys("Ctrl+Shift+P")
    user.type_text("k = 1..2", "Return")
    assert user.document_state.names[:3] == ("b_{1,1}", "b_{1,2}", "b_{2,1}")
    user.drag(user.get_node_center("b"), QPoint(520, 100))
    assert list_plate_members(user) == [{"a"}, {"b"}]
    assert user.document_state.names[:3] == ("b_1", "b_2", "a_1")
    before = user.get_node_center("a")
    border_point = user.get_plate_border_point(1)
    user.drag(border_point, border_point + QPoint(0, 100))
    assert user.get_node_center("a").y() > before.y() + 80
    user.press_keys("Alt+O")
    assert list_plate_members(user) == [{"b"}]


def test_plate_rect_excludes_non_members(user):
    user.enter_command("a -> b -> c -> d; a -> e -> d; f -> c")
    id_by_name = user.network.id_by_name
    user.select_items([id_by_name["a"], id_by_name["c"]])
    user.press_keys("F6", "Ctrl+Shift+P", "Return")
    for key in ("Esc", "Ctrl+L", "Ctrl+B"):
        user.press_keys(key)
        user.wait_until_idle()
        plate_rect = user.get_plate_rect(1)
        overlapping_ids = {
            node_id
            for node_id, rect in user.get_scene_rects().items()
            if rect.intersects_rect(plate_rect)
        }
        assert overlapping_ids == {id_by_name["a"], id_by_name["c"]}


def test_unrolled_plate_displays_each_instance(user):
    user.open_example("Gaussian mean")
    user.press_keys("Ctrl+U")
    ground_network = user.ground_network
    assert set(user.displayed_node_ids) == ground_network.nodes.keys()
    instance_center = user.get_center_by_id(ground_network.id_by_name["x_2"])
    user.click(instance_center)
    user.type_text("-0.4", "Return")
    assert user.get_posterior("μ")[0] == pytest.approx((0.8 - 0.4 + 1.6) / 3.25)
    assert user.is_modified
    user.hover(instance_center)
    user.press_keys("X")
    assert user.highlights.get_nodes(NodeHighlight.X) == {ground_network.id_by_name["x_2"]}
    user.press_keys("Ctrl+U")
    assert user.highlights.tags[user.network.id_by_name["x_n"]] == "2 of 3 observed"


def test_observations_persist_when_query_changes(user, tmp_path):
    user.open_example("Gaussian mean")
    initial_posterior = user.get_posterior("μ")
    user.enter_command("x_1 _|_ x_2 | mu")
    assert not user.document_state.query.evidence.assignments
    assert not user.is_modified
    bngui.save(user.document_state, tmp_path / "asked.bngui")
    user.open_file(tmp_path / "asked.bngui")
    user.press_keys("Ctrl+Shift+X")
    assert user.get_posterior("μ") == pytest.approx([0, 1])
    user.hover(user.get_title_point("x_n"))
    user.press_keys("Ctrl+I", "=")
    user.type_text("9", "Return")
    user.press_keys("Ctrl+Shift+O", "O")
    assert user.get_posterior("μ") == pytest.approx(initial_posterior)
    user.click(user.get_title_point("x_n"))
    user.press_keys("Shift+F2")
    user.type_text("m = 2", "Return")
    assert "dropped 1 value" in user.status_text
    assert user.document_state.names == ("μ", "x_1", "x_2")
    assert "x_m" in user.network.id_by_name


def test_rejected_edits_leave_document_unchanged(user):
    user.open_example("Polynomial regression")
    before = user.document_state
    user.assign_role("x_new", "X")
    assert "not random" in user.status_text
    user.click(user.get_title_point("t_new"))
    user.press_keys("Ctrl+2", "Ctrl+A")
    user.type_text("w0*w1", "Return")
    assert "not linear" in user.status_text
    user.click(user.get_title_point("t_n"))
    user.press_keys("Shift+F2")
    user.type_text("1,000,000", "Return")
    assert "limit is 100,000" in user.status_text
    assert user.document_state is before


def test_cut_and_paste_keep_plate_and_observations(user):
    user.open_example("Gaussian mean")
    user.press_keys("Ctrl+A", "Ctrl+X", "Ctrl+V")
    assert user.get_posterior("μ")[0] == pytest.approx(1.107692, abs=5e-7)
    user.press_keys("Ctrl+V")
    assert user.get_posterior("μ2") == pytest.approx(user.get_posterior("μ"))


def test_pasting_long_column_grows_plate(user):
    user.open_example("Gaussian mean")
    user.click(user.get_title_point("x_n"))
    user.press_keys("Ctrl+2", "Tab", "Tab")
    QApplication.clipboard().setText("\n".join(["0.123456", "2"] * 5000))
    user.press_keys("Ctrl+V", "F6", "Ctrl+U")
    assert user.get_posterior("μ")[0] == pytest.approx(2.123456 * 5000 / 10_000.25)
    assert len(user.displayed_node_ids) == 6
    assert get_node(user.document_state, "x_n").cpd.variance == "0.25"


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_can_be_saved_and_undone(user, seed, tmp_path):
    user.open_example(("Polynomial regression", "Naive Bayes", "Gaussian mean")[seed % 3])
    initial_state = set_plate_index_and_count(user.document_state, 1, "n", 12 if seed % 2 else 3)
    user.load_state(initial_state)
    rng = random.Random(seed)

    def choose_point():
        point = user.choose_point_near_node(rng, max_offset=50)
        return point if user.canvas_rect.contains(point) else QPoint(99, 99)

    for _ in range(250):
        user.focus_canvas()
        if (choice := rng.random()) < 0.15:
            user.click(choose_point())
        elif choice < 0.27:
            user.drag(choose_point(), choose_point())
        elif choice < 0.4 and user.current_tab in (Tab.TABLE, Tab.EXPLORE):
            user.set_current_tool(rng.choice(list(ExploreTool)))
            user.wait_until_idle()
            is_table_tab = user.current_tab is Tab.TABLE
            panel = rng.choice(TABLE_PANELS) if is_table_tab else Panel.EXPLORE
            link_texts = [
                link.text
                for link in user.list_links(panel)
                if link.text and not link.text.startswith(EXCLUDED_LINK_PREFIXES)
            ]
            if link_texts and user.is_panel_visible(panel):
                user.click_link(panel, rng.choice(link_texts))
        else:
            user.hover(choose_point())
            user.press_keys(rng.choice(RANDOM_KEYS))
        if user.is_inline_editor_open:
            user.type_text(rng.choice(["2", "k = 4", "0.5", "1, 2"]), "Return", "Esc")
        user.wait_until_idle()
        user.assert_scene_matches_rebuild()
    bngui.save(user.document_state, path := tmp_path / "used.bngui")
    saved_bytes = path.read_bytes()
    bngui.save(bngui.load(path), path)
    assert path.read_bytes() == saved_bytes
    user.set_undo_index(0)
    assert user.document_state == initial_state
