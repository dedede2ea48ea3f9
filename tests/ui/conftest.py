"""Fixtures for the application, its windows and the save dialog."""

import gc
import os
import sys

import pytest
from PySide6.QtCore import QEvent, QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication

from bngui.ui.widgets import theme
from tests.support.driver import Driver


@pytest.fixture(scope="session")
def application(qapp, tmp_path_factory):
    qapp.setOrganizationName("bngui")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    directory = str(tmp_path_factory.mktemp("settings"))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, directory)
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CACHE_HOME"] = directory
    QStandardPaths.setTestModeEnabled(sys.platform != "linux")
    theme.install_theme(qapp)
    yield qapp
    qapp.clipboard().clear()


@pytest.fixture
def open_window(application, qtbot):
    """A function that opens a window and returns its `Driver`. Teardown closes all windows."""

    def create_driver(has_document=True):
        return Driver.open_window(size=(1024, 740), has_document=has_document)

    QSettings().clear()
    gc.disable()  # as in the application, so that only the GUI thread collects garbage
    yield create_driver
    for driver in Driver.iter_open_windows():
        driver.wait_until_idle()
        driver.focus_canvas()
        driver.mark_saved()
        driver.close_window()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect(1)


@pytest.fixture
def user(open_window):
    return open_window()


@pytest.fixture
def stub_save_path(monkeypatch, tmp_path):
    """A function that makes save dialogs return `tmp_path / file_name`, and returns that path."""

    def set_file_name(file_name, name_filter=""):
        Driver.stub_save_dialog(monkeypatch, tmp_path / file_name, name_filter)
        return tmp_path / file_name

    return set_file_name
