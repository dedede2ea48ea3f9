"""File > Print, with a PDF file in place of a printer."""

import re
import subprocess

import pytest
from PySide6.QtPrintSupport import QPrintDialog

from tests.support.exports import extract_text, requires_poppler


@pytest.fixture
def print_to(user, monkeypatch, tmp_path):
    """A function that presses Ctrl+P and chooses a file in the dialog, or cancels it for None."""
    # With these addresses, CUPS finds no print server and no network printer.
    monkeypatch.setenv("CUPS_SERVER", str(tmp_path / "cups.sock"))
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path / 'bus.sock'}")

    def run_print_command(path):
        def choose_file(dialog):
            dialog.printer().setOutputFileName(str(path or ""))
            return QPrintDialog.DialogCode.Accepted if path else QPrintDialog.DialogCode.Rejected

        monkeypatch.setattr(QPrintDialog, "exec", choose_file)
        user.press_keys("Ctrl+P")
        user.wait_until_idle()

    return run_print_command


@requires_poppler
@pytest.mark.parametrize(
    ("graph", "is_landscape"),
    [("Rain -> Wet, Cold, Dark, Slippery, Late", True), ("Rain -> Wet", False)],
)
def test_page_has_the_figure_as_text_and_vectors(user, print_to, tmp_path, graph, is_landscape):
    user.enter_command(graph)
    user.press_keys("Esc")
    print_to(path := tmp_path / "page.pdf")
    assert all(name in extract_text(path) for name in user.network.id_by_name)
    description = subprocess.check_output(["pdfinfo", path], text=True)
    width, height = map(float, re.search(r"size: +([\d.]+) x ([\d.]+)", description).groups())
    assert (width > height) == is_landscape and re.search(r"Pages: +1\n", description)
    assert b"/Subtype /Image" not in path.read_bytes()
    assert user.status_text == "Printed the figure."


@pytest.mark.qt_log_ignore("QPainter::begin", extend=True)
def test_cancel_and_failure_are_not_reported_as_printed(user, print_to, tmp_path):
    user.open_example("burglary")
    print_to(None)
    assert "Print" not in user.status_text
    print_to(tmp_path / "missing" / "page.pdf")
    assert user.status_text.startswith("Could not print to")
