"""Recovery from crashes, failed saves and changes on disk, and desktop registration."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import bngui
from bngui.desktop import registration
from bngui.resource_paths import RESOURCE_DIRECTORY
from bngui.ui.files.recovery_files import RecoveryFile
from tests.support.networks import parse_graph

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="the failures are injected with Linux system calls"
)
BURGLARY_PATH = RESOURCE_DIRECTORY / "examples" / "burglary.bngui"


@pytest.fixture
def directory():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        (working_directory := Path(name, "work")).mkdir()
        shutil.copy(BURGLARY_PATH, working_directory / "net.bngui")
        yield working_directory


def start_scenario(directory, scenario, *wrapper):
    xdg_variables = {
        f"XDG_{name}_HOME": str(directory.parent / name) for name in ("DATA", "CONFIG")
    }
    python_variables = {
        "PYTHONPATH": str(Path(__file__).parents[3]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    command = [*wrapper, sys.executable, "-m", "tests.support.fault_scenarios", scenario]
    return subprocess.Popen(
        command,
        cwd=directory,
        env=os.environ | xdg_variables | python_variables,
        stdout=subprocess.PIPE,
    )


def run_scenario(directory, scenario, *wrapper):
    return json.loads(start_scenario(directory, scenario, *wrapper).communicate(timeout=60)[0])


def test_recovery_restores_documents_of_killed_process_only(directory):
    with start_scenario(directory, "edit_in_two_windows") as process:
        try:
            assert json.loads(process.stdout.readline()) == {"ready": True}
            assert run_scenario(directory, "recover_after_restart")["offer"] == ""
        finally:
            process.kill()
    for _ in range(2):  # each run exits without saving, so the second recovers the same documents
        report = run_scenario(directory, "recover_after_restart")
        assert "net.bngui" in report["offer"] and "Untitled" in report["offer"]
        assert report["windows"] == {
            "net.bngui": [[*bngui.load(BURGLARY_PATH).names, "Police"], True, True],
            "": [["a", "b"], True, False],
        }
    assert (directory / "net.bngui").read_bytes() == BURGLARY_PATH.read_bytes()


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ("save_to_full_disk", "No space left"),
        ("save_over_quota", "File too large"),
        ("save_to_read_only_directory", "Permission denied"),
    ],
)
def test_failed_save_keeps_old_file_and_open_document(directory, scenario, cause):
    wrapper = []
    if scenario == "save_to_full_disk":  # a 64 KB tmpfs in the scenario's mount namespace
        mount_point, source = shlex.quote(str(directory)), shlex.quote(str(BURGLARY_PATH))
        script = (
            f"mount -t tmpfs -o size=64k tmpfs {mount_point} && cd {mount_point} "
            f'&& cp {source} net.bngui && "$@"'
        )
        wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        if not shutil.which("unshare") or subprocess.call([*wrapper, "true"]):
            pytest.skip("unshare cannot mount a tmpfs")
    report = run_scenario(directory, scenario, *wrapper)
    assert cause in report.pop("banner")
    assert report == {"is_open": True, "is_intact": True, "files": ["net.bngui"]}


def test_kill_during_save_keeps_old_file(directory):
    with start_scenario(directory, "abort_during_save") as process:
        assert process.wait(60) == -signal.SIGXFSZ
    assert [path.stat().st_size for path in directory.glob(".*.tmp")] == [200]
    assert (directory / "net.bngui").read_bytes() == BURGLARY_PATH.read_bytes()


def test_unhandled_exception_keeps_window_and_offers_details(directory):
    report = run_scenario(directory, "raise_in_layout")
    assert "still open" in report["banner"] and "ZeroDivisionError" in report["details"]
    assert report["names"][-2:] == ["Police", "Court"] and report["has_recovery_file"]


def test_file_open_events_use_blank_window_first(directory):
    assert run_scenario(directory, "send_file_open_events") == {
        "names": ["net.bngui", "second.bngui"],
        "first": True,
    }


def test_recovery_file_exists_only_while_document_is_modified(user, qtbot, stub_save_path):
    stub_save_path("a")
    recovery_path = user.recovery_path
    user.set_autosave_interval(20)
    user.enter_command("a -> b")
    qtbot.waitUntil(recovery_path.exists)
    assert (
        bngui.load(recovery_path) == user.document_state
        and recovery_path.parent.stat().st_mode & 0o077 == 0
    )
    user.press_keys("Ctrl+S")
    qtbot.waitUntil(lambda: not recovery_path.exists())
    user.enter_command("b -> c")
    qtbot.waitUntil(recovery_path.exists)
    user.answer_next_prompt("Discard")
    user.close_window()
    assert not [*recovery_path.parent.iterdir()]


def test_recovery_after_logout_can_be_postponed_or_discarded(open_window):
    first_user = open_window()
    first_user.enter_command("a -> b")
    first_user.dispose_window()
    for answer in ("Later", "Discard"):
        user = open_window(has_document=False)
        user.prompt_for_recovery()
        assert not RecoveryFile.acquire_orphaned()
        user.open_example("burglary")
        if answer == "Discard":
            user.answer_next_prompt("Delete")
        user.click_recovery_button(answer)
    assert not RecoveryFile.acquire_orphaned()


def test_external_change_is_detected_and_overwritten_only_after_prompt(user, qtbot, directory):
    path = directory / "net.bngui"
    user.open_file(path)
    user.enter_command("Alarm -> Police")
    user.press_keys("Ctrl+S")
    qtbot.wait(400)
    assert not user.is_banner_visible
    for arc_notation in ("a -> b", "a -> b -> c"):
        bngui.save(parse_graph(arc_notation), path)
        qtbot.waitUntil(lambda: user.is_banner_visible)
        user.click_banner_button("Reload")
        assert user.document_state.names == parse_graph(arc_notation).names
    user.enter_command("c -> mine")
    bngui.save(parse_graph("theirs -> too"), path)
    prompt_texts = user.answer_next_prompt("Cancel")
    user.press_keys("Ctrl+S")
    assert "Another program" in prompt_texts[0] and bngui.load(path).names == ("theirs", "too")
    user.activate_window()
    user.answer_next_prompt("Replace")
    user.press_keys("Ctrl+S")
    assert "mine" in bngui.load(path).names
    path.unlink()
    qtbot.waitUntil(lambda: user.is_title_modified)
    assert "moved or deleted" in user.banner_text


def test_registration_installs_desktop_entry_and_mime_types(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", '/opt/My "réseaux" 50% $x/bngui')
    registration.register_application()
    entry = tmp_path / "applications" / "bngui.desktop"
    assert r'Exec="/opt/My \\"réseaux\\" 50%% \\$x/bngui" "-m" "bngui" %F' in entry.read_text()
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", entry], check=True)
        assert "application/x-bngui=bngui.desktop" in entry.with_name("mimeinfo.cache").read_text()
    if shutil.which("update-mime-database"):
        assert "application/x-xdsl:*.xdsl" in (tmp_path / "mime" / "globs2").read_text()
    registration.register_application(remove=True)
    assert not entry.exists()
