"""The light and dark palettes. Blue, vermilion, green and purple follow Okabe and Ito.

That set remains distinguishable with color blindness.
"""

import colorsys
import math
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Palette:
    """A hexadecimal RGB color for each role in the user interface."""

    background: str
    panel: str
    border: str
    chip: str
    foreground: str
    muted: str
    faint: str
    observed: str
    intervened_fill: str  # the fill color of an intervened node
    accent: str
    accent_tint: str
    open: str
    open_tint: str
    blocked: str
    blocked_tint: str
    good: str
    good_tint: str
    co_parent: str
    error: str
    error_tint: str


LIGHT_PALETTE = Palette(
    background="#ffffff",
    panel="#f6f7f9",
    border="#dde1e7",
    chip="#e8ebf0",
    foreground="#1f2430",
    muted="#5c6677",
    faint="#b3bac6",
    observed="#c5cfde",
    intervened_fill="#fbf1b8",
    accent="#0072b2",
    accent_tint="#dcebf5",
    open="#c85500",
    open_tint="#fff0e4",
    blocked="#5c6677",
    blocked_tint="#f0f2f5",
    good="#007a59",
    good_tint="#e0f4ed",
    co_parent="#9c4a85",
    error="#b3261e",
    error_tint="#fde9e7",
)

DARK_PALETTE = Palette(
    background="#171a21",
    panel="#1f232c",
    border="#363c49",
    chip="#313744",
    foreground="#e7eaf0",
    muted="#a0a9b8",
    faint="#5d6575",
    observed="#4d5a72",
    intervened_fill="#56491a",
    accent="#56b4e9",
    accent_tint="#1d384b",
    open="#ff9a4d",
    open_tint="#3b2a1d",
    blocked="#a0a9b8",
    blocked_tint="#272c37",
    good="#4fd1a5",
    good_tint="#17362e",
    co_parent="#e2a0cb",
    error="#ff8a80",
    error_tint="#432322",
)


# Tints of Okabe and Ito's colors, by the name that the menu shows.
NAMED_FILL_COLORS = {
    "Blue": "#a8dcff",
    "Green": "#a9e8c9",
    "Yellow": "#f9f08a",
    "Orange": "#fdc0a0",
    "Pink": "#f7bfe0",
}
_MIN_FILL_CONTRAST = 7.0  # with the text; WCAG level AAA
_MIN_OBSERVED_DISTANCE = 0.14  # from the fill of an observed node, in the RGB unit cube
_MIN_LIGHT_FILL_LIGHTNESS = 0.74
_MAX_DARK_FILL_LIGHTNESS = 0.24
_MAX_DARK_FILL_SATURATION = 0.6

type _Rgb = tuple[float, ...]


@lru_cache(maxsize=4096)
def to_fill_color(color: str, palette: Palette) -> str:
    """Return the fill that displays a user's `color` behind text of `palette.foreground`.

    It keeps the hue. Its lightness approaches the background's until the text is readable and the
    fill cannot be mistaken for that of an observed node.
    """
    hue, lightness, saturation = colorsys.rgb_to_hls(*_parse_color(color))
    text_rgb, observed_rgb = _parse_color(palette.foreground), _parse_color(palette.observed)
    if _compute_luminance(text_rgb) > 0.5:
        lightness, step = min(1.1 - lightness, _MAX_DARK_FILL_LIGHTNESS), -0.01
        saturation = min(saturation, _MAX_DARK_FILL_SATURATION)
    else:
        lightness, step = max(lightness, _MIN_LIGHT_FILL_LIGHTNESS), 0.01
    while True:
        channels = colorsys.hls_to_rgb(hue, min(1, max(0, lightness)), saturation)
        fill = "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)
        darker, lighter = sorted(map(_compute_luminance, (_parse_color(fill), text_rgb)))
        is_readable = (lighter + 0.05) / (darker + 0.05) >= _MIN_FILL_CONTRAST
        is_distinct = math.dist(_parse_color(fill), observed_rgb) >= _MIN_OBSERVED_DISTANCE
        if (is_readable and is_distinct) or not 0 < lightness < 1:
            return fill
        lightness += step


def _parse_color(color: str) -> _Rgb:
    return tuple(channel / 255 for channel in bytes.fromhex(color[1:]))


def _compute_luminance(rgb: _Rgb) -> float:
    """Return the relative luminance of an sRGB color, as WCAG defines it."""
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in rgb
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
