"""Atomic saving: a readable result, and the replaced file's metadata."""

import math
import os
from dataclasses import replace
from pathlib import Path

import pytest

import bngui
from bngui.formats import atomic_write
from tests.support.networks import load_example


@pytest.fixture
def saved_path(tmp_path):
    bngui.save(load_example("burglary"), path := tmp_path / "net.bngui")
    return path


def test_unreadable_state_never_replaces_a_file(saved_path):
    net = load_example("sprinkler")
    invalid = replace(net, diagram=replace(net.diagram, positions={0: complex(math.nan, 0)}))
    with pytest.raises(bngui.Error, match="could not open the result"):
        bngui.save(invalid, saved_path)
    assert bngui.load(saved_path) == load_example("burglary")


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="Python sets them on Linux only")
def test_save_keeps_extended_attributes(saved_path):
    try:
        os.setxattr(saved_path, "user.xdg.tags", b"lecture")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    bngui.save(load_example("sprinkler"), saved_path)
    assert os.getxattr(saved_path, "user.xdg.tags") == b"lecture"


@pytest.mark.skipif(os.name == "nt", reason="POSIX groups")
def test_save_keeps_the_group_and_updates_the_time(saved_path):
    groups = {4242} if os.geteuid() == 0 else set(os.getgroups()) - {saved_path.stat().st_gid}
    if not groups:
        pytest.skip("the user has only one group")
    os.chown(saved_path, -1, group := min(groups))
    os.utime(saved_path, (1000, 1000))
    bngui.save(load_example("sprinkler"), saved_path)
    assert saved_path.stat().st_gid == group
    assert saved_path.stat().st_mtime > 1000


@pytest.mark.parametrize(("failure_count", "expected"), [(2, "sprinkler"), (3, "burglary")])
def test_blocked_rename_is_retried(saved_path, monkeypatch, failure_count, expected):
    errors, rename = [PermissionError(13, "Access is denied")] * failure_count, Path.replace

    def rename_after_failures(source, target):
        if errors:
            raise errors.pop()
        rename(source, target)

    monkeypatch.setattr(atomic_write, "_RETRY_DELAYS", (0, 0))
    monkeypatch.setattr(Path, "replace", rename_after_failures)
    try:
        bngui.save(load_example("sprinkler"), saved_path)
    except bngui.Error as error:
        assert "Access is denied" in str(error)
    assert bngui.load(saved_path) == load_example(expected)
    assert list(saved_path.parent.iterdir()) == [saved_path]
