"""The option dialogs for exporting a figure and for exporting worksheets."""

import random

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from bngui.export import paint_devices
from bngui.export.figure_content import ExportOptions
from bngui.export.registry import FIGURE_FORMATS
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback
from bngui.teaching.question_generator import LEVELS
from bngui.teaching.worksheet import MAX_QUESTIONS, MAX_VARIANTS, Worksheet
from bngui.ui.files.export_controller import ExportController
from bngui.ui.session.worker import Worker
from bngui.ui.widgets.text_fields import create_plain_label, with_accessible_name

_PREVIEW_SIZE = QSize(600, 400)


class _ExportDialog(QDialog):
    """A dialog with Save and Cancel buttons that deletes itself when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.button_box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = self.button_box.addButton(
            "&Save…", QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.save_button.setDefault(True)
        self.button_box.accepted.connect(self.accept)
        self.button_box.rejected.connect(self.reject)


class FigureDialog(_ExportDialog):
    """Chooses the format and the content of a figure, with a preview."""

    def __init__(self, parent: QWidget, exporter: ExportController, has_monitors: bool) -> None:
        super().__init__(parent, "Export Figure")
        self._exporter = exporter
        self._has_monitors = has_monitors
        self.worker = Worker(self)
        self.preview_label = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview_label.setObjectName("page")
        self.preview_label.setFixedSize(_PREVIEW_SIZE + QSize(24, 24))
        self.check_boxes = [QCheckBox(text) for text in ("&Highlights", "&Bars", "&Legend")]
        self.format_combo = with_accessible_name(QComboBox(), "Format")
        self.format_combo.addItems([name for name, _ in FIGURE_FORMATS.values()])
        self.format_combo.setCurrentIndex(list(FIGURE_FORMATS).index(exporter.figure_suffix))
        self.copy_button = self.button_box.addButton(
            "&Copy", QDialogButtonBox.ButtonRole.ActionRole
        )
        options_layout, layout = QHBoxLayout(), QVBoxLayout(self)
        initial_checks = (
            exporter.options.shows_highlights,
            has_monitors,
            exporter.options.shows_legend,
        )
        for check_box, is_checked in zip(self.check_boxes, initial_checks, strict=True):
            check_box.setChecked(is_checked)
            check_box.toggled.connect(self._update_preview)
            options_layout.addWidget(check_box)
        options_layout.addStretch(1)
        options_layout.addWidget(self.format_combo)
        layout.setSpacing(10)
        layout.addWidget(self.preview_label)
        layout.addLayout(options_layout)
        layout.addWidget(self.button_box)
        self.format_combo.currentIndexChanged.connect(self._choose_format)
        self.copy_button.clicked.connect(self._copy_and_close)
        self._update_preview()

    def done(self, result: int) -> None:
        self.worker.stop_permanently(wait=True)
        super().done(result)
        if result:
            self._exporter.save_figure()
        self._exporter.options = self._exporter.options._replace(shows_monitors=None)

    def _choose_format(self, index: int) -> None:
        self._exporter.figure_suffix = list(FIGURE_FORMATS)[index]

    def _copy_and_close(self) -> None:
        self._exporter.copy_figure(self._exporter.figure_suffix)
        self.reject()

    def _update_preview(self) -> None:
        shows_highlights, shows_monitors, shows_legend = (
            check_box.isChecked() for check_box in self.check_boxes
        )
        self._exporter.options = ExportOptions(
            shows_highlights,
            None if shows_monitors == self._has_monitors else shows_monitors,
            shows_legend,
        )
        build_figure, pixel_ratio = self._exporter.create_figure_factory(), self.devicePixelRatioF()

        def render_preview(report_progress: ProgressCallback) -> QImage:
            figure = build_figure(report_progress)
            width, height = figure.bounds.size
            scale = min(1.25, _PREVIEW_SIZE.width() / width, _PREVIEW_SIZE.height() / height)
            image = paint_devices.render_image(figure, scale * pixel_ratio)
            image.setDevicePixelRatio(pixel_ratio)
            return image

        self.worker.submit_task(
            "", render_preview, lambda image: self.preview_label.setPixmap(QPixmap(image))
        )


class WorksheetDialog(_ExportDialog):
    """Chooses the title, graph source, variant and question counts, level and seed."""

    def __init__(
        self, parent: QWidget, exporter: ExportController, document_state: DocumentState
    ) -> None:
        super().__init__(parent, "Worksheets")
        self._exporter, self._document_state = exporter, document_state
        defaults = exporter.last_worksheet or Worksheet(random.randint(1000, 9999))
        self.title_edit = QLineEdit(defaults.title)
        self.source_combo = QComboBox()
        self.source_combo.addItem("Random graphs")
        if document_state.network.nodes:
            self.source_combo.addItem("The open network")
        form = QFormLayout()
        form.setSpacing(8)
        form.addRow("&Title", self.title_edit)
        form.addRow("&Graphs", self.source_combo)
        self.spin_boxes: dict[str, QSpinBox] = {}
        for field_name, label, minimum, maximum in (
            ("variant_count", "&Variants", 1, MAX_VARIANTS),
            ("question_count", "&Questions each", 1, MAX_QUESTIONS),
            ("level", "&Level, 1 (easy) to 3", LEVELS[0], LEVELS[-1]),
            ("seed", "S&eed", 0, 2**31 - 1),
        ):
            self.spin_boxes[field_name] = QSpinBox(
                minimum=minimum, maximum=maximum, value=getattr(defaults, field_name)
            )
            form.addRow(label, self.spin_boxes[field_name])
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addLayout(form)
        layout.addWidget(
            create_plain_label(
                "The same seed gives the same sheets. The key is a second file.", "muted"
            )
        )
        layout.addWidget(self.button_box)

    def accept(self) -> None:
        source_state = self._document_state if self.source_combo.currentIndex() else None
        field_values = {
            field_name: spin_box.value() for field_name, spin_box in self.spin_boxes.items()
        }
        worksheet = Worksheet(
            source_state=source_state, title=self.title_edit.text(), **field_values
        )
        super().accept()
        self._exporter.save_worksheet(worksheet)
