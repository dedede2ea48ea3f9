"""The bundled typefaces: Inter for the interface and STIX Two for mathematics."""

from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from bngui.resource_paths import RESOURCE_DIRECTORY


@cache
def _load_bundled_fonts() -> None:
    for path in sorted((RESOURCE_DIRECTORY / "fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFontFromData(path.read_bytes())


def _create_font(families: list[str], pixel_size: int) -> QFont:
    _load_bundled_fonts()
    font = QFont(families)
    font.setPixelSize(pixel_size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # same widths at any zoom
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setFeature(QFont.Tag("calt"), 0)  # Inter would draw a typed -> as an arrow
    return font


@cache
def get_sans_font(pixel_size: int, bold: bool = False) -> QFont:
    """Return the cached interface font. Callers must not modify it."""
    font = _create_font(["Inter", "STIX Two Math"], pixel_size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


@cache
def get_serif_font(pixel_size: int, italic: bool = False) -> QFont:
    """Return the cached font for labels and mathematics. Callers must not modify it."""
    font = _create_font(["STIX Two Text", "STIX Two Math", "Inter"], pixel_size)
    font.setItalic(italic)
    return font


@lru_cache(maxsize=20_000)
def measure_text_width(text: str, font: QFont) -> float:
    """Return the horizontal advance of `text` in `font`."""
    return QFontMetricsF(font).horizontalAdvance(text)


def elide_text(text: str, font: QFont, max_width: float) -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `max_width`."""
    if measure_text_width(text, font) <= max_width:
        return text
    return QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, max_width)
