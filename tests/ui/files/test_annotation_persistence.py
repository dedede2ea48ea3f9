"""Annotations pass through the clipboard and the recovery file."""

import bngui
from tests.support.annotation_samples import build_annotated_network


def test_pasted_annotations_are_autosaved(user, qtbot, tmp_path):
    bngui.save(build_annotated_network(), tmp_path / "net.bngui")
    user.open_file(tmp_path / "net.bngui")
    user.set_autosave_interval(20)
    user.press_keys("Ctrl+A", "Ctrl+C", "Ctrl+V")
    expected, recovery_path = user.document_state, user.recovery_path
    annotations = expected.diagram.annotations
    assert [group.name for group in annotations.groups.values()] == ["Inner", "Outer"] * 2
    assert annotations.label_by_arc == dict.fromkeys([(0, 1), (5, 6)], "causes")
    qtbot.waitUntil(lambda: recovery_path.exists() and bngui.load(recovery_path) == expected)
