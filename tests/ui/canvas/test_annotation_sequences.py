"""Random sequences of annotation commands keep the scene, the selection and the file valid."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt

import bngui
from tests.support.annotation_samples import build_annotated_network, describe_annotations
from tests.support.driver_annotations import (
    get_annotations,
    get_click_point,
    get_selected_keys,
    get_shapes,
    is_text_editor_open,
)
from tests.support.networks import load_example

KEYS = [
    *"Ctrl+G Ctrl+Shift+G Ctrl+Shift+E Alt+K Alt+2 Ctrl+Shift+A Ctrl+A Return E".split(),
    *"Ctrl+D Ctrl+X Ctrl+V Del Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+Left Down Ctrl+B Ctrl+U X O".split(),
]
ACTION_NAMES = ["Add to the Nearest Group", "Take Out of the Group", "Blue", "Edit Annotation"]


def run_random_action(user, rng):
    points = [
        *(get_click_point(user, key) for key in get_shapes(user)),
        *map(user.get_center_by_id, user.displayed_node_ids),
    ]
    point, choice = rng.choice(points or [QPoint(99, 99)]), rng.random()
    if choice < 0.55 or not user.canvas_rect.contains(point):
        user.press_keys(rng.choice(KEYS))
    elif choice < 0.65:
        user.actions[rng.choice(ACTION_NAMES)].trigger()
    elif choice < 0.88:
        modifiers = (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier)
        user.click(point, modifiers=rng.choice(modifiers))
    else:
        user.drag(point, point + QPoint(rng.randint(-60, 60), rng.randint(-60, 60)))
    if is_text_editor_open(user):
        user.type_text("$x$", "Ctrl+Return")
    elif user.is_inline_editor_open:
        user.type_text(f"n{rng.randrange(10**6)}", "Return", "Escape")
    user.focus_canvas()


@pytest.mark.parametrize("seed", range(2))
def test_random_actions_leave_a_consistent_document(user, tmp_path, seed):
    rng = random.Random(seed)
    user.load_state(
        load_example("polynomial-regression") if seed % 2 else build_annotated_network()
    )
    user.fit_in_view()
    user.focus_canvas()
    for _ in range(100):
        run_random_action(user, rng)
        assert all(map(get_annotations(user).has_key, get_selected_keys(user)))
    user.wait_until_idle()
    user.assert_scene_matches_rebuild()
    bngui.save(user.document_state, path := tmp_path / "net.bngui")
    assert describe_annotations(bngui.load(path)) == describe_annotations(user.document_state)
