"""The vectorized overlap tests, against exhaustive search."""

import random

import numpy as np

from bngui.layout.geometry import Rect
from bngui.layout.overlap_arrays import find_free_rects, find_overlapping_pairs, to_rect_array


def generate_rects(rng, count):
    corners = [(rng.uniform(0, 2000), rng.uniform(0, 2000)) for _ in range(count)]
    return [Rect(x, y, x + rng.uniform(1, 90), y + rng.uniform(1, 90)) for x, y in corners]


def test_subdivided_search_finds_every_overlapping_pair():
    rng = random.Random(0)
    rects, other_rects = generate_rects(rng, 400), generate_rects(rng, 600)
    expected = [
        (index, other_index)
        for index, rect in enumerate(rects)
        for other_index, other_rect in enumerate(other_rects)
        if rect.intersects_rect(other_rect)
    ]
    arrays = to_rect_array(rects), to_rect_array(other_rects)
    assert sorted(zip(*find_overlapping_pairs(*arrays), strict=True)) == expected
    assert set(np.flatnonzero(~find_free_rects(*arrays))) == {index for index, _ in expected}
