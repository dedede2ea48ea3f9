"""Scenarios that run the application in a subprocess with an injected failure.

Usage: `python -m tests.support.fault_scenarios FUNCTION_NAME`, in a directory with `net.bngui`.
A scenario prints its observations as one line of JSON.
"""

import contextlib
import json
import os
import resource
import signal
import sys
import time
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bngui.layout import arrangement
from bngui.ui.shell import application
from tests.support.driver import Driver

NETWORK_PATH = Path("net.bngui").absolute()
FILE_SIZE_LIMIT = 200  # bytes
NOBODY_USER_ID = 65534


def print_report(**observations):
    print(json.dumps(observations), flush=True)


def process_events(seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.005)


def open_modified_document():
    user = Driver.open_window()
    user.open_file(NETWORK_PATH)
    user.enter_command("Alarm -> Police")
    return user


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_SIZE_LIMIT, FILE_SIZE_LIMIT))


def edit_in_two_windows():
    """Edit two documents, wait for their autosaves, and run until killed."""
    users = [open_modified_document(), Driver.open_window()]
    users[1].enter_command("a -> b")
    process_events(0.1)
    while any(user.is_autosave_pending for user in users):
        process_events(0.05)
    print_report(ready=True)
    process_events(120)


def recover_after_restart():
    first_user = Driver.open_window()
    if offer := first_user.prompt_for_recovery():
        QApplication.processEvents()
        first_user.press_keys("Return")
    summary_by_name = {}
    for user in Driver.iter_open_windows():
        user.wait_until_idle()
        summary_by_name[user.document_name] = [
            user.document_state.names,
            user.is_title_modified,
            user.save_path == NETWORK_PATH,
        ]
    print_report(offer=offer, windows=summary_by_name)
    os._exit(0)


def save_with_failure(inject_failure):
    original_bytes = NETWORK_PATH.read_bytes()
    user = open_modified_document()
    inject_failure()
    user.press_keys("Ctrl+S")
    print_report(
        banner=user.banner_text,
        is_open="Police" in user.document_state.names and user.is_title_modified,
        is_intact=NETWORK_PATH.read_bytes() == original_bytes,
        files=[path.name for path in NETWORK_PATH.parent.iterdir() if path.name != "filler"],
    )
    os._exit(0)


def save_to_full_disk():
    def fill_disk():
        with contextlib.suppress(OSError), Path("filler").open("wb", buffering=0) as filler:
            for _ in range(1000):  # more than the 64 KB file system that the test mounts
                filler.write(b"0" * 1024)

    save_with_failure(fill_disk)


def save_over_quota():
    save_with_failure(limit_file_size)


def save_to_read_only_directory():
    def remove_write_permission():
        NETWORK_PATH.chmod(0o666)
        NETWORK_PATH.parent.chmod(0o555)
        if os.geteuid() == 0:  # root ignores permission bits
            os.seteuid(NOBODY_USER_ID)

    save_with_failure(remove_write_permission)


def abort_during_save():
    """Save, so that SIGXFSZ ends the process when the file exceeds `FILE_SIZE_LIMIT`."""
    user = open_modified_document()
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    limit_file_size()
    user.press_keys("Ctrl+S")


def raise_in_layout():
    user = open_modified_document()
    arrangement.compute_layout = lambda *_: 1 / 0
    user.press_keys("Ctrl+L")
    user.click_banner_button("Copy details")
    user.enter_command("Police -> Court")
    process_events(0.3)
    print_report(
        banner=user.banner_text,
        details=QApplication.clipboard().text(),
        names=user.document_state.names,
        has_recovery_file=user.recovery_path.exists(),
    )
    os._exit(0)


def send_file_open_events():
    first_user = Driver.open_window()
    second_path = NETWORK_PATH.with_name("second.bngui")
    second_path.write_bytes(NETWORK_PATH.read_bytes())
    # Cocoa sends a second event for each file on the command line.
    for path in (NETWORK_PATH, NETWORK_PATH, second_path):
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(QUrl.fromLocalFile(path)))
    names = []
    for user in Driver.iter_open_windows():
        user.wait_until_idle()
        names.append(user.document_name)
    print_report(names=names, first=first_user.is_first_window)
    os._exit(0)


if __name__ == "__main__":
    application.Application()
    globals()[sys.argv[1]]()
