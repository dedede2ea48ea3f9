"""Node outlines."""

import random

import pytest

from bngui.layout.geometry import NodeOutline


def test_boundary_point_lies_on_outline():
    rng = random.Random(1)
    for _ in range(300):
        outline = NodeOutline.from_center(0j, (rng.uniform(60, 200), rng.uniform(50, 120)))
        direction = complex(rng.randint(-3, 3), rng.randint(-3, 3))
        assert outline.compute_signed_distance(
            outline.find_boundary_point(direction)
        ) == pytest.approx(0, abs=1e-9)
