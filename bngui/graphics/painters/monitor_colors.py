"""The colors of monitors. They are translucent, so that they suit any node fill."""

from functools import cache
from typing import NamedTuple

from PySide6.QtGui import QColor

from bngui.viewmodel.color_scheme import LIGHT_PALETTE, Palette


class MonitorColors(NamedTuple):
    """The colors of a monitor's text, bars and previous-value ticks."""

    text: QColor
    dimmed_text: QColor
    bar: QColor
    observed_bar: QColor
    stale_bar: QColor
    bare_bar: QColor  # a bar with no text in front of it
    bare_observed_bar: QColor
    tick: QColor
    tick_cap: QColor


@cache
def get_monitor_colors(palette: Palette) -> MonitorColors:
    """Return the cached colors for `palette`. Callers must not modify them."""
    is_dark = QColor(palette.background).lightness() < 128
    return MonitorColors(
        text=_create_color(palette.foreground),
        dimmed_text=_create_color(palette.foreground, 0.45),
        # The dark palette's accent is too pale behind light text on an observed node.
        bar=_create_color(LIGHT_PALETTE.accent, 0.6 if is_dark else 0.27),
        observed_bar=_create_color(palette.muted, 0.18 if is_dark else 0.34),
        stale_bar=_create_color(palette.muted, 0.14),
        bare_bar=_create_color(palette.accent, 0.65),
        bare_observed_bar=_create_color(palette.foreground, 0.65),
        tick=_create_color(palette.open, 0.2),
        tick_cap=_create_color(palette.open),
    )


def _create_color(name: str, opacity: float = 1.0) -> QColor:
    color = QColor(name)
    color.setAlphaF(opacity)
    return color
