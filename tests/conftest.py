"""Session setup: the offscreen Qt platform and deterministic Hypothesis examples."""

import os

import pytest
from hypothesis import settings

import bngui
from bngui.desktop.library_check import check_qt_requirements

pytest.register_assert_rewrite("tests.support.enumeration", "tests.support.exports")
os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
try:
    check_qt_requirements()
except bngui.Error as error:
    pytest.exit(str(error), 2)
