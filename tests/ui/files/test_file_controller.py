"""Opening, importing, saving and closing documents."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint

import bngui
from bngui.ui.files.file_controller import list_recent_paths
from tests.support.driver import Driver
from tests.support.networks import PUBLIC_DIRECTORY, requires_public_networks
from tests.support.shortcuts_page import SHORTCUTS_PATH, format_shortcuts_page

CASES_DIRECTORY = Path(__file__).parents[2] / "formats" / "cases"


@pytest.fixture
def saved_path(stub_save_path):
    """The file that Save writes when the dialog returns a name without a suffix."""
    return stub_save_path("saved").with_suffix(".bngui")


@pytest.mark.parametrize("index", range(8))
def test_welcome_tile_opens_canvas(open_window, index):
    user = open_window(has_document=False)
    user.click_welcome_tile(index)
    user.wait_until_idle()
    assert user.is_canvas_visible
    assert len(user.document_state.names) == (0, 5, 3, 3, 3, 5, 4, 5)[index]
    assert user.save_path is None  # Save must not overwrite an example


def test_imported_file_is_arranged_and_never_overwritten(user, tmp_path, saved_path):
    original_path = Path(shutil.copy(CASES_DIRECTORY / "flat_table_quoted.bif", tmp_path))
    user.open_file(original_path)
    assert len(set(user.document_state.diagram.positions.values())) == 3
    user.enter_command("Loaf -> Smile")
    assert user.is_title_modified
    user.press_keys("Ctrl+S")
    assert not user.is_title_modified
    assert bngui.load(saved_path) == user.document_state
    assert original_path.read_bytes() == (CASES_DIRECTORY / "flat_table_quoted.bif").read_bytes()
    assert list_recent_paths() == [saved_path, original_path]


def test_invalid_file_keeps_open_document(user):
    user.enter_command("a -> b")
    before = user.document_state
    user.open_file(CASES_DIRECTORY / "unknown_parent_state.bif")
    assert "line 24" in user.banner_text
    assert user.is_banner_visible
    assert (user.document_state, user.undo_texts) == (before, ["Draw a -> b"])


def test_closing_modified_document_prompts(user, saved_path):
    user.enter_command("a -> b")
    user.answer_next_prompt("Cancel")
    assert not user.close_window()
    user.answer_next_prompt("Save")
    assert user.close_window()
    assert bngui.load(saved_path).arcs == (("a", "b"),)


def test_failed_save_keeps_window_open(user, tmp_path):
    user.enter_command("a -> b")
    user.set_save_path(tmp_path / "gone" / "net.bngui")
    user.answer_next_prompt("Save")
    assert not user.close_window()
    assert "Cannot save" in user.banner_text


def test_dropped_files_are_opened(user):
    user.drop_files([CASES_DIRECTORY / name for name in ("latin1.bif", "zipped.bif.gz")])
    assert "Mélange" in user.document_state.names
    assert Driver.count_open_windows() == 2


@requires_public_networks
@pytest.mark.parametrize("name", ["alarm", "munin"])
def test_classic_network_is_queried_edited_saved_and_reopened(user, saved_path, name):
    user.open_file(PUBLIC_DIRECTORY / "classic" / f"{name}.bif.gz")
    opened_state, names = user.document_state, user.document_state.names
    user.enter_command(f"{names[0]} _|_ {names[-1]} | {names[9]}")
    assert user.is_separated == bngui.d_separated(opened_state, names[0], names[-1], names[9])
    user.click_node(names[5])
    user.press_keys("Del")
    assert names[5] not in user.document_state.names
    user.press_keys("Ctrl+Z", "Ctrl+S")
    saved_state = user.document_state
    user.open_file(saved_path)
    assert user.document_state == saved_state
    assert user.document_state.network == opened_state.network


def test_lossy_save_lists_losses_once(user, tmp_path, stub_save_path):
    user.open_example("burglary")
    stub_save_path("Burglary.bngui", "Netica DNE (*.dne)")
    prompt_texts = user.answer_next_prompt("Save")
    user.press_keys("Ctrl+S")
    assert "John calls becomes John_calls" in prompt_texts[0]
    user.activate_window()
    user.drag(user.get_node_center("Alarm"), user.get_node_center("Alarm") + QPoint(30, 0))
    user.press_keys("Ctrl+S")
    assert not user.is_modified
    assert bngui.load(tmp_path / "Burglary.dne").network.nodes[3].label == "John calls"


def test_format_without_cpts_is_only_an_export(user, tmp_path, stub_save_path):
    user.open_example("burglary")
    user.enter_command("Alarm -> Police")
    stub_save_path("b.dot")
    prompt_texts = user.answer_next_prompt("Cancel")
    user.press_keys("Ctrl+S")
    assert "All the probabilities" in prompt_texts[0]
    assert not (tmp_path / "b.dot").exists()
    user.activate_window()
    user.answer_next_prompt("Save with")
    user.press_keys("Ctrl+S")
    assert len(bngui.load(tmp_path / "b.dot").arcs) == 5
    assert user.is_modified


def test_ambiguous_parent_order_prompts(user):
    user.answer_next_prompt("pyAgrum")
    user.open_file(CASES_DIRECTORY / "written_by_agrum.uai")
    assert bngui.Inference(user.document_state).posteriors()["2"][0] == pytest.approx(0.689)


@pytest.mark.parametrize("language", ["dagitty", "DOT", "bnlearn model string"])
def test_copied_graph_text_can_be_pasted(user, language):
    user.open_example("sprinkler")
    arcs = sorted(user.document_state.arcs)
    user.enter_command(f"Copy as {language}")
    user.create_document()
    user.press_keys("Ctrl+V")
    assert sorted(user.document_state.arcs) == arcs
    assert bool(user.document_state.query.x) == (language == "dagitty")


def test_manual_lists_current_shortcuts(user):
    assert SHORTCUTS_PATH.read_text(encoding="utf-8") == format_shortcuts_page(user)


def test_showing_monitors_is_unmodified_until_node_moves(user):
    user.open_example("burglary")
    for _ in range(3):
        user.press_keys("Ctrl+B")
        assert not user.is_modified
    user.press_keys("Down", "Ctrl+Right", "Ctrl+B")
    assert user.is_modified


@pytest.mark.parametrize(
    ("typed_text", "expected"),
    [
        ("reorder", "Build by order"),
        ("/vote", "Hold a Vote"),
        ("homework", "Worksheets"),
        ("CPT", "Table"),
        ("posterior", "Bars"),
        ("moral graph", "The algorithm, step by step"),
        ("I-map", "The graph as a filter"),
    ],
)
def test_command_line_finds_commands_by_synonym(user, typed_text, expected):
    user.open_example("burglary")
    user.press_keys("Ctrl+F")
    user.type_text(typed_text)
    assert user.completions[0] == expected
