"""After random edits, undos and redos, the views equal those of a newly opened window."""

import random
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.shell.side_tabs import Tab
from tests.support.driver import Panel

COMMAND_KEYS = [
    *"X Y O O 1 2 Ctrl+Shift+M Ctrl+R Alt+S Ctrl+Shift+H Ctrl+Shift+I Ctrl+Shift+D".split(),
    *"Ctrl+J E ] Ctrl+I Alt+M Alt+P Ctrl+Shift+R Alt+U".split(),
    "Del",
    "Down",
    "Ctrl+Shift+X",
    "Ctrl+Shift+B",
    "Ctrl+Right",
    *(f"Ctrl+{letter}" for letter in "CVXLB"),
]
# These links open a list, a dialog or another document.
EXCLUDED_LINK_PATTERN = re.compile("more|file|Exclusive|Three")
UNDO_REDO_KEYS = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"]
DISCRETE_TOOLS = [tool for tool in ExploreTool if tool is not ExploreTool.PARAMETER_SWEEP]


def run_random_action(user, rng):
    names, arcs = user.document_state.names, user.document_state.arcs
    point = QPoint(rng.randrange(40, 580), rng.randrange(40, 480))
    user.focus_canvas()
    user.fit_in_view()
    choice = rng.randrange(12) if names else 0
    if choice == 0:
        user.enter_command(" -> ".join(rng.sample(["a", "b", "c", "x_n", "long name", "q"], 3)))
    elif choice == 1:
        user.drag(
            user.get_node_boundary_point(rng.choice(names)),
            rng.choice([point, user.get_node_center(rng.choice(names))]),
        )
        user.press_keys("Return" if user.is_inline_editor_open else "Esc")
    elif choice == 2:
        user.drag(user.get_node_center(rng.choice(names)), point)
    elif choice == 3 and arcs:
        user.drag(user.get_arc_midpoint(*rng.choice(arcs)), point)
        user.press_keys(rng.choice(COMMAND_KEYS))
    elif choice == 4:
        user.drag(QPoint(2, 2), point)
        user.press_keys(rng.choice(COMMAND_KEYS))
    elif choice == 5:
        user.click_node(rng.choice(names))
        user.show_tab(Tab.TABLE)
        click_random_link(user, rng, [Panel.NODE_PROPERTIES, Panel.CPT_TOOLS, Panel.EVIDENCE])
        user.show_tab(Tab.REASONING)
    elif choice == 6:
        click_random_link(user, rng, [Panel.PATHS, Panel.MARKOV_BLANKET, Panel.DESCENDANTS])
    elif choice < 9:
        user.press_keys(*rng.choices(UNDO_REDO_KEYS, k=rng.randint(1, 4)))
    else:
        user.click_node(rng.choice(names))
        user.press_keys(rng.choice(COMMAND_KEYS[:6] if choice == 9 else COMMAND_KEYS))
    user.wait_until_idle()


def click_random_link(user, rng, panels):
    links = [
        link
        for panel in panels
        if user.is_panel_visible(panel)
        for link in user.list_links(panel)
        if link.text and not EXCLUDED_LINK_PATTERN.search(link.text)
    ]
    if links:
        link = rng.choice(links)
        user.click_link(link.panel, link.text, on_remove_button=rng.random() < 0.4)
        if user.is_inline_editor_open:
            user.type_text("3 : 1", "Return", "Esc")
        if user.is_state_editor_open:
            user.type_text(f"s{rng.randrange(9)}", "Return", "Esc")


def capture_views(user):
    return user.capture_canvas_content(), user.size_summary_lines, user.capture_panel_content()


@pytest.mark.parametrize("seed", range(6))
def test_updated_views_equal_new_window_and_undo_is_exact(open_window, seed):
    rng = random.Random(seed)
    user = open_window()
    user.open_example("burglary")
    state_by_index = {0: user.document_state}
    user.call_on_change(lambda: state_by_index.update({user.undo_index: user.document_state}))
    for _ in range(8):
        for _ in range(12):
            run_random_action(user, rng)
        user.focus_canvas()
        for _ in range(3):  # incremental updates only, in a constant viewport
            names = user.document_state.names
            user.click(user.get_node_center(rng.choice(names)) if names else QPoint(9, 9))
            user.press_keys(rng.choice(["O", "X", "Ctrl+Right", "Del", "Ctrl+Z"]))
        user.hover(QPoint(5, -5))
        user.wait_until_idle()
        reference = open_window()
        reference.load_state(user.document_state)
        reference.select_items(user.selected_node_ids, user.selected_arcs)
        reference.wait_until_idle()
        if user.path_index:
            reference.select_path(user.path_index)
        reference.set_viewport(user.viewport)
        assert capture_views(user) == capture_views(reference)
        reference.copy_monitor_values(user)  # a new window has no previous marginals
        mismatch_count = int(
            (np.abs(user.capture_canvas_pixels() - reference.capture_canvas_pixels()) > 90).sum()
        )
        assert mismatch_count < 10
        reference.close_window()
        user.activate_window()
    expected_by_index = dict(state_by_index)
    assert user.undo_stack_size > 10
    for index in rng.sample(range(user.undo_stack_size + 1), user.undo_stack_size + 1):
        user.set_undo_index(index)
        assert user.document_state is expected_by_index[index]
        assert index == 0 or user.undo_texts[-1]


@pytest.mark.parametrize(("seed", "tool"), list(enumerate(DISCRETE_TOOLS)))
def test_random_edits_are_undoable_while_explore_page_is_shown(user, seed, tool):
    rng = random.Random(seed)
    user.open_example("burglary")
    initial_state = user.document_state
    for _ in range(60):
        user.set_current_tab(Tab.EXPLORE)
        user.set_current_tool(tool)
        user.wait_until_idle()
        click_random_link(user, rng, [Panel.EXPLORE])
        user.wait_until_idle()
        run_random_action(user, rng)
    user.set_undo_index(0)
    assert user.document_state is initial_state


def test_history_rows_do_not_overlap_when_first_shown(user):
    user.enter_command("a -> b")
    user.enter_command("b -> c")
    user.press_keys("Ctrl+3")
    assert len(set(user.history_row_heights)) == 1
