"""The Reasoning tab and the command line."""

import itertools

import bngui
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight
from tests.support.driver import Panel
from tests.support.networks import from_arcs


def test_open_path_shows_callouts_and_route_to_descendant(user):
    user.open_example("descendant")
    id_by_name = user.document_state.network.id_by_name
    assert "The graph lets a and b depend on each other given c." in user.get_panel_text(
        Panel.QUERY
    )
    assert "e head-to-head open: its descendant c is observed" in user.get_panel_text(Panel.PATHS)
    assert "c observed, reached by e → c" in user.get_panel_text(Panel.DESCENDANTS)
    assert user.highlights.get_arcs(ArcHighlight.EVIDENCE_PATH) == {
        (id_by_name["e"], id_by_name["c"])
    }
    callouts = user.list_callouts()
    node_rects = user.list_view_rects()
    assert [callout.title for callout in callouts] == ["head-to-head: open", "tail-to-tail: open"]
    assert not any(
        callout.rect.intersects_rect(rect) for callout in callouts for rect in node_rects
    )
    user.click_link(Panel.PATHS, "Observing f would block it.")
    user.click_link(Panel.QUERY, "c", on_remove_button=True)
    assert "Blocked by e and f." in user.get_panel_text(Panel.PATHS)
    assert user.get_highlighted_names(NodeHighlight.BLOCKS) == {"e", "f"}
    assert not user.is_modified


def test_selected_path_is_highlighted(user):
    user.open_example("sprinkler")
    assert "2 paths, 1 open" in user.get_panel_text(Panel.PATHS)
    user.press_keys("]")
    assert user.get_highlighted_names(NodeHighlight.BLOCKS) == {"Wet grass"}
    assert not user.highlights.get_arcs(ArcHighlight.OPEN)


def test_node_picker_adds_to_query_set(user):
    user.enter_command("rain -> wet <- hose")
    user.click_link(Panel.QUERY, "+")
    user.choose_in_node_picker("ho")
    assert user.get_highlighted_names(NodeHighlight.X) == {"hose"}
    assert user.get_highlighted_names(NodeHighlight.D_CONNECTED) == {"wet"}


def test_assigning_role_removes_previous_role(user):
    user.open_example("descendant")
    user.assign_role("a", "O")
    assert (
        user.get_highlighted_names(NodeHighlight.X),
        user.get_highlighted_names(NodeHighlight.OBSERVED),
    ) == (set(), {"a", "c"})


def test_markov_blanket_separates_until_member_is_removed(user):
    user.open_example("descendant")
    panel = Panel.MARKOV_BLANKET
    user.click_node("a")
    assert "Co-parents f shares e" in user.get_panel_text(panel)
    user.hover_link(panel, "f")  # The example's path hides the blanket until then.
    assert (
        user.get_highlighted_names(NodeHighlight.CHILD),
        user.get_highlighted_names(NodeHighlight.CO_PARENT),
    ) == ({"e"}, {"f"})
    assert user.get_highlighted_names(NodeHighlight.HOVERED) == {"f"}
    user.click_link(panel, "Observe the blanket")
    assert "It holds" in user.get_panel_text(panel)
    user.click_link(panel, "f", on_remove_button=True)
    assert "It leaks through f, on to b." in user.get_panel_text(panel)
    assert user.get_highlighted_names(NodeHighlight.D_CONNECTED) == {"b", "f"}


def test_selection_without_query_lists_descendants_and_ancestors(user):
    user.enter_command("a -> b -> c -> d")
    user.click_node("b")
    assert "Descendants c d\nAncestors a" in user.get_panel_text(Panel.DESCENDANTS)


def test_truncated_path_list_can_be_extended(user, tmp_path):
    bngui.save(from_arcs(12, itertools.combinations(range(12), 2)), tmp_path / "dense.bngui")
    user.open_file(tmp_path / "dense.bngui")
    user.enter_command("n3 _|_ n7")
    panel = Panel.PATHS
    assert "The first 20 paths, all open; there are more" in user.get_panel_text(panel)
    user.click_link(panel, "List more paths")
    user.wait_until_idle()
    assert "The first 80 paths" in user.get_panel_text(panel)


def test_command_line_completes_names_and_finds_nodes_and_commands(user):
    user.open_example("burglary")
    user.press_keys("Ctrl+F")
    user.type_text("Burglary _|_ ear", "Tab")
    user.type_text(" | calls", "Down", "Down", "Return", "Return")
    assert user.undo_texts == ["Ask Burglary _|_ Earthquake | Mary calls"]
    user.enter_command("john")
    assert user.selected_name == "John calls"
    user.enter_command("clear query")
    assert user.undo_texts[-1] == "Clear the query"
    user.enter_command("zebra")
    assert "No node or command matches “zebra”" in user.status_text


def test_markup_in_names_is_escaped(user):
    user.enter_command("<b>x</b> -> a&b")
    user.click_node("a&b")
    assert "Parents <b>x</b>" in user.get_panel_text(Panel.MARKOV_BLANKET)
    assert "&lt;b&gt;" in user.get_action_tooltip("Undo")
