"""Focus in the window: what it shows, how it follows edits, and what it leaves unchanged."""

import random
from itertools import combinations

import pytest

import bngui
from bngui.layout.node_placement import assign_missing_positions
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.viewmodel.highlights import NodeHighlight
from tests.support.driver import Panel
from tests.support.driver_focus import (
    click_focus_button,
    get_displayed_names,
    get_displayed_path_arcs,
    get_focus_button,
)
from tests.support.exports import extract_text
from tests.support.networks import (
    PUBLIC_DIRECTORY,
    generate_sparse_dag,
    requires_public_networks,
)

GRAPH = "r -> a -> b -> c -> d -> e -> f; p -> c; q -> p; s -> t"
BLANKET = {"a", "b", "c", "p"}


@pytest.fixture
def focused_user(user):
    """A window that is focused on the Markov blanket of b, which is selected."""
    user.enter_command(GRAPH)
    user.click_node("b")
    user.press_keys("Ctrl+Left")  # so that Arrange would change the saved positions
    user.mark_saved()
    click_focus_button(user)
    return user


def assert_no_node_overlap(user):
    rects = user.get_scene_rects().values()
    assert not any(first.intersects_rect(second) for first, second in combinations(rects, 2))


def assert_path_and_selection_drawn(user):
    drawn_ids, query = set(user.displayed_node_ids), user.document_state.query
    assert drawn_ids >= {*user.selected_node_ids, *query.x, *query.y}
    assert set(user.displayed_arcs) >= set(user.selected_arcs)
    assert set(user.displayed_arcs) >= set(get_displayed_path_arcs(user))


def test_focus_shows_the_blanket_and_counts_the_rest(focused_user):
    user = focused_user
    assert get_displayed_names(user) == BLANKET and len(user.displayed_arcs) == 3
    assert user.highlights.heading_lines[-1].startswith("Focus: 7 of 11 nodes hidden")
    id_by_name = user.network.id_by_name
    assert user.highlights.tags == {id_by_name[name]: "+1" for name in "acp"}
    assert get_focus_button(user).isChecked() and not user.is_modified
    assert user.is_diagram_in_view


def test_leaving_and_undoing_restore_the_saved_layout(user):
    user.enter_command(GRAPH)
    user.mark_saved()
    rects, diagram = user.get_scene_rects(), user.document_state.diagram
    user.click_node("b")
    for leaving_keys in ("Ctrl+Shift+F", "Ctrl+Z"):
        user.press_keys("Ctrl+Shift+F")
        assert user.document_state.diagram.positions == diagram.positions
        user.press_keys(leaving_keys)
        assert user.get_scene_rects() == rects and not user.is_modified


def test_focus_without_a_subject_says_what_to_do(user):
    user.enter_command(GRAPH)
    user.press_keys("Esc")
    click_focus_button(user)
    assert "Select a node, or choose X and Y" in user.status_text
    assert not get_focus_button(user).isChecked() and len(user.displayed_node_ids) == 11


def test_question_shows_its_path_and_evidence_route(user):
    user.enter_command(GRAPH)
    user.enter_command("a _|_ p | e, t")
    user.click_node("p")
    click_focus_button(user)
    assert get_displayed_names(user) == {"a", "b", "c", "p", "d", "e"}
    assert "5 of 11 nodes hidden, 1 of them observed" in user.highlights.heading_lines[-1]


def test_clicking_inside_moves_nothing(focused_user):
    user = focused_user
    rects, viewport = user.get_scene_rects(), user.viewport
    for name, key in zip("apc", "XYO", strict=True):
        user.click_node(name)
        user.press_keys(key)
    assert user.is_separated is False
    assert (user.get_scene_rects(), user.viewport) == (rects, viewport)


def test_search_and_panels_show_hidden_nodes_until_undone(focused_user):
    user = focused_user
    user.click_link(Panel.DESCENDANTS, "e")
    assert get_displayed_names(user) == BLANKET | {"e"}
    user.enter_command("q")
    assert get_displayed_names(user) == BLANKET | {"e", "q"} and not user.is_modified
    user.press_keys("Ctrl+Z")
    assert get_displayed_names(user) == BLANKET | {"e"} and user.selected_node_ids == ()


def test_questions_extend_or_replace_the_focus(focused_user):
    user = focused_user
    undo_index = user.undo_index
    user.enter_command("a _|_ p | e")
    assert get_displayed_names(user) == BLANKET | {"d", "e"}
    user.enter_command("s _|_ t")
    assert get_displayed_names(user) == {"s", "t"}
    assert user.undo_index == undo_index + 2 and not user.is_modified


def test_next_path_and_vote_show_hidden_paths(user):
    user.enter_command("x -> u -> y; x -> v -> w -> y; y -> z; k -> x")
    user.enter_command("x _|_ y | u, v")
    user.click_node("u")
    click_focus_button(user)
    assert "v" not in get_displayed_names(user)
    user.press_keys("F6", "J")
    assert {"v", "w"} <= get_displayed_names(user) and user.path_index == 1
    user.press_keys("Ctrl+Z")
    assert "v" not in get_displayed_names(user) and user.path_index == 0
    user.press_keys("F8", "Right", "Right")
    assert {"v", "w"} <= get_displayed_names(user) and user.reveal_count == 2


@pytest.mark.parametrize("keys", ["Ctrl+Right", "Ctrl+L", "Ctrl+Shift+H"])
def test_position_commands_are_refused(focused_user, keys):
    user = focused_user
    user.select_items([user.network.id_by_name[name] for name in "bc"])
    state = user.document_state
    user.press_keys("F6", keys)
    user.wait_until_idle()
    assert user.document_state is state and "Leave Focus" in user.status_text


def test_new_nodes_and_arcs_appear_and_get_free_saved_positions(focused_user):
    user = focused_user
    positions = user.document_state.diagram.positions
    user.press_keys("F6", "Ctrl+Shift+Return")
    user.type_text("child", "Return", "Ctrl+Return")
    user.type_text("single", "Return")
    user.enter_command("s -> b")
    assert get_displayed_names(user) == BLANKET | {"child", "single", "s"}
    user.press_keys("Ctrl+Shift+F")
    assert user.document_state.diagram.positions.items() >= positions.items()
    assert len(user.displayed_node_ids) == 13
    assert_no_node_overlap(user)


def test_select_all_keeps_the_focus_and_selecting_every_node_leaves_it(focused_user):
    user = focused_user
    user.press_keys("F6", "Ctrl+A")
    assert set(user.network.get_names(user.selected_node_ids)) == BLANKET
    user.select_items(user.network.nodes)
    assert len(user.displayed_node_ids) == 11 and not get_focus_button(user).isChecked()


def test_files_keep_every_node_and_figures_follow(focused_user, stub_save_path):
    user = focused_user
    state = user.document_state
    for name in ("graph.bngui", "graph.dot"):
        path = stub_save_path(name)
        bngui.save(state, path)
        assert sorted(bngui.load(path).arcs) == sorted(state.arcs)
    assert bngui.load(path.with_suffix(".bngui")).diagram == state.diagram
    path = stub_save_path("figure.svg")
    user.export_figure()
    user.wait_until_idle()
    assert "Focus:7of11nodeshidden" in extract_text(path)


def test_lesson_step_replays_the_focus(focused_user):
    user = focused_user
    user.add_lesson_step()
    user.press_keys("Ctrl+Shift+F")
    assert len(user.displayed_node_ids) == 11
    user.enter_command("Play the Lesson")
    assert get_displayed_names(user) == BLANKET and user.is_diagram_in_view


def test_focus_with_plates_and_monitors(user):
    user.open_example("polynomial-regression")
    inputs = next(node for node in user.network.nodes.values() if node.is_fixed and node.plate_id)
    user.select_items([inputs.id])
    click_focus_button(user)
    template_count = len(user.displayed_node_ids)
    assert template_count < len(user.network.nodes)
    plate_rect = user.get_plate_rect(inputs.plate_id)
    enclosed_ids = {
        node_id
        for node_id, rect in user.get_scene_rects().items()
        if rect.intersects_rect(plate_rect)
    }
    assert enclosed_ids == user.network.get_plate_members(inputs.plate_id)
    user.press_keys("Ctrl+U")
    copy_count = user.network.plates[inputs.plate_id].count
    for _ in range(2):
        assert len(user.displayed_node_ids) == template_count + 2 * (copy_count - 1)
        assert_no_node_overlap(user)
        user.press_keys("Ctrl+B")
    assert not user.is_modified


@pytest.mark.parametrize("seed", range(2))
def test_random_use_never_hides_the_selection_or_the_path(user, seed):
    rng = random.Random(seed)
    state = generate_sparse_dag(rng, 25, window=6)
    user.load_state(assign_missing_positions(state, estimate_node_sizes(state.network)))
    keys = "X Y O O J K E Down Left Esc Del F8 Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+Shift+F".split()
    focused_count = 0
    for _ in range(100):
        if rng.random() < 0.25:
            user.select_items([rng.choice([*user.network.nodes])])
        else:
            user.press_keys("F6", rng.choice(keys))
        focused_count += user.document_state.diagram.focused_ids is not None
        assert_path_and_selection_drawn(user)
    assert focused_count > 10


@requires_public_networks
@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("alarm", "HYPOVOLEMIA _|_ INTUBATION | BP, HRBP"),
        ("hepar2", "alcoholism _|_ gallstones | jaundice, fatigue"),
    ],
)
def test_question_on_a_real_network_stays_small(user, name, question):
    user.open_file(PUBLIC_DIRECTORY / "classic" / f"{name}.bif.gz")
    user.enter_command(question)
    click_focus_button(user)
    for _ in range(2):
        assert len(user.displayed_node_ids) <= 16 and user.is_diagram_in_view
        assert len(user.highlights.get_nodes(NodeHighlight.OBSERVED)) == 2
        assert_path_and_selection_drawn(user)
        assert_no_node_overlap(user)
        user.press_keys("Ctrl+B")


def test_escape_deselects_and_then_leaves_the_focus(focused_user):
    focused_user.focus_canvas()
    focused_user.press_keys("Esc")
    assert focused_user.document_state.diagram.focused_ids is not None
    focused_user.press_keys("Esc")
    assert focused_user.document_state.diagram.focused_ids is None
