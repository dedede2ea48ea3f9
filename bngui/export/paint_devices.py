"""Rendering of figures to SVG, PDF and PNG data."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import (
    QBuffer,
    QHashSeed,
    QIODevice,
    QMarginsF,
    QPointF,
    QRectF,
    QSize,
    QSizeF,
    Qt,
    QUuid,
)
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPainterPath, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bngui.export.figure import ExportFigure
from bngui.layout.geometry import Size

POINTS_PER_SCENE_UNIT = 72 / 2.54 / 60  # A circular node is then 1 cm in diameter.
MAX_PIXELS = 32_000_000
_MAX_PNG_SIDE = 16_000
_MAX_PDF_SIDE = 14_400  # points; PDF readers reject larger pages
_PNG_SCALE = 3.0
_FONT_FALLBACKS = {
    "Inter": "Inter, Helvetica, Arial, sans-serif",
    "STIX": "'STIX Two Text', 'Times New Roman', Times, serif",
}


class _SvgPainter(QPainter):
    """Draws text outside Latin-1, which a viewer's fonts may lack, as outlines.

    Nearly transparent text on top keeps it searchable.
    """

    def drawText(self, *arguments: Any) -> None:  # type: ignore[override]
        position = arguments[0]
        text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", arguments[-1])
        if isinstance(position, QPointF) and re.search(r"[^ -ÿ]", text):
            original_pen = self.pen()
            outlines = QPainterPath()
            outlines.setFillRule(Qt.FillRule.WindingFill)
            outlines.addText(position, self.font(), text)
            self.fillPath(outlines, original_pen.color())
            self.setPen(QColor(0, 0, 0, 1))
            super().drawText(position, text)
            self.setPen(original_pen)
        else:
            super().drawText(*arguments)


class PdfBuilder:
    """A context manager that writes a PDF in memory. Identical pages give identical bytes."""

    def __init__(self, size: Size, title: str = "") -> None:
        QHashSeed.setDeterministicGlobalSeed()  # fonts are written in the order of a hash table
        self._buffer = QBuffer()
        self._buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setPageSize(
            QPageSize(QSizeF(*size), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(72)
        self._writer.setTitle(title)
        self._writer.setCreator("bngui")
        self._writer.setDocumentId(QUuid.createUuidV5(QUuid(), title.encode(errors="replace")))
        self._painter = QPainter(self._writer)
        self._page_count = 0

    def __enter__(self) -> PdfBuilder:
        return self

    def __exit__(self, *_: object) -> None:
        self._painter.end()

    @contextmanager
    def add_page(self, scale: float) -> Iterator[QPainter]:
        """Start a page and yield its painter. `scale` is in points per painter unit."""
        if self._page_count:
            self._writer.newPage()
        self._page_count += 1
        self._painter.save()
        self._painter.scale(scale, scale)
        yield self._painter
        self._painter.restore()

    @property
    def data(self) -> bytes:
        """The PDF, with its dates overwritten by spaces so that byte offsets stay valid."""
        date_pattern = rb'/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:\w+Date="[^"]*"'
        return re.sub(
            date_pattern, lambda match: b" " * len(match[0]), bytes(self._buffer.data().data())
        )


def render_pdf(export_figure: ExportFigure) -> bytes:
    """Return `export_figure` as a one-page PDF of its own size."""
    scale = min(POINTS_PER_SCENE_UNIT, _MAX_PDF_SIDE / max(export_figure.bounds.size))
    width, height = (math.ceil(side * scale) for side in export_figure.bounds.size)
    with (
        PdfBuilder((width, height), export_figure.shapes.document_state.network.title) as builder,
        builder.add_page(scale) as painter,
    ):
        export_figure.paint_figure(painter)
    return builder.data


def render_svg(export_figure: ExportFigure) -> bytes:
    """Return `export_figure` as an SVG 1.1 document with a white background."""
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    width, height = map(math.ceil, export_figure.bounds.size)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(width, height))
    generator.setViewBox(QRectF(0, 0, width, height))
    generator.setTitle("Bayesian network")
    generator.setDescription("")
    with _SvgPainter(generator) as painter:
        painter.fillRect(0, 0, width, height, Qt.GlobalColor.white)
        export_figure.paint_figure(painter)
    text = re.sub(r"<g [^<>]*>\s*</g>\s*", "", bytes(buffer.data().data()).decode())
    for family, families in _FONT_FALLBACKS.items():
        text = re.sub(rf'(<[^<>]*?font-family="){family}[^"]*"', rf'\1{families}"', text)
    return text.encode()


def render_image(
    export_figure: ExportFigure, max_scale: float = _PNG_SCALE, max_pixels: int = MAX_PIXELS
) -> QImage:
    """Rasterize `export_figure` at `max_scale`, reduced to stay within `max_pixels`."""
    width, height = export_figure.bounds.size
    scale = min(
        max_scale, math.sqrt(max_pixels / width / height), _MAX_PNG_SIDE / max(width, height)
    )
    raster = QImage(math.ceil(width * scale), math.ceil(height * scale), QImage.Format.Format_RGB32)
    raster.fill(Qt.GlobalColor.white)
    with QPainter(raster) as painter:
        painter.scale(scale, scale)
        export_figure.paint_figure(painter, scale)
    raster.setDotsPerMeterX(round(max(1, scale) * 96 / 0.0254))
    raster.setDotsPerMeterY(raster.dotsPerMeterX())
    return raster


def render_png(export_figure: ExportFigure) -> bytes:
    """Return `export_figure` as PNG data."""
    buffer = QBuffer()
    render_image(export_figure).save(buffer, "PNG", 70)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
