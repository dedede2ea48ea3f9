"""Printing a figure. This is the only module that loads Qt's print support."""

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QPageLayout, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from bngui.errors import FileError
from bngui.export.figure import ExportFigure

_MIN_MARGIN = 12.0  # millimeters


def print_figure(dialog_parent: QWidget, figure: ExportFigure, document_name: str) -> bool:
    """Prompt for a printer, and print `figure` fitted to one page. Return False if canceled."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(document_name)
    printer.setCreator("bngui")
    width, height = figure.bounds.size
    orientations = QPageLayout.Orientation
    printer.setPageOrientation(orientations.Landscape if width > height else orientations.Portrait)
    printer.setPageMargins(QMarginsF() + _MIN_MARGIN, QPageLayout.Unit.Millimeter)
    dialog = QPrintDialog(printer, dialog_parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    is_accepted = dialog.exec() == QPrintDialog.DialogCode.Accepted
    dialog.deleteLater()
    if is_accepted:
        _paint_page(printer, figure)
    return is_accepted


def _paint_page(printer: QPrinter, figure: ExportFigure) -> None:
    destination = printer.outputFileName() or printer.printerName()
    painter = QPainter()
    if not painter.begin(printer):
        raise FileError(f"Could not print to {destination}.")
    try:
        figure.paint_in_rect(painter, QRectF(painter.viewport()), max_scale=float("inf"))
    finally:
        is_finished = painter.end()
    if not is_finished:
        raise FileError(f"Could not finish printing to {destination}.")
