"""User colors stay readable and distinct in both palettes."""

import itertools
import math

import numpy as np
import pytest

from bngui.viewmodel.color_scheme import (
    DARK_PALETTE,
    LIGHT_PALETTE,
    NAMED_FILL_COLORS,
    to_fill_color,
)

PALETTES = pytest.mark.parametrize("palette", [LIGHT_PALETTE, DARK_PALETTE], ids=["light", "dark"])


def parse_color(color):
    return np.array([int(color[start : start + 2], 16) for start in (1, 3, 5)])


def compute_contrast(*colors):
    rgb = np.array(list(map(parse_color, colors))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    luminances = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return luminances.max() / luminances.min()


@PALETTES
def test_any_color_keeps_text_readable_and_differs_from_the_observed_shade(palette):
    grid = ("#" + bytes(rgb).hex() for rgb in itertools.product(range(0, 256, 51), repeat=3))
    for color in (*grid, LIGHT_PALETTE.observed, DARK_PALETTE.observed):
        fill = to_fill_color(color, palette)
        assert compute_contrast(fill, palette.foreground) >= 7, color
        assert math.dist(parse_color(fill), parse_color(palette.observed)) > 35, color


@PALETTES
def test_named_colors_differ_from_each_other_and_from_the_background(palette):
    fills = [
        palette.background,
        *(to_fill_color(rgb, palette) for rgb in NAMED_FILL_COLORS.values()),
    ]
    for first, second in itertools.combinations(fills, 2):
        assert math.dist(parse_color(first), parse_color(second)) > 30, (first, second)
