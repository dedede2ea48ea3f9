"""Curved edges in TikZ."""

import random
import re

from tests.support.networks import generate_sparse_dag, parse_graph, with_random_cpts

NUMBER = r"-?[\d.]+"
POINT_PATTERN = rf"\(({NUMBER}), ({NUMBER})\)"


def test_detour_between_circles_is_a_bend(export_file):
    net = parse_graph("a -> b -> c; a -> c").with_positions({0: 0, 1: 150, 2: 300})
    assert re.search(r"\(a\) to\[bend \w+=\d+\] \(c\)", export_file(net, "a.tex").read_text())


def test_curve_has_no_knot_inside_its_monitors(export_file):
    net = with_random_cpts(generate_sparse_dag(random.Random(0), 20, parents=3), 0, sizes=(4,))
    net = net.with_positions({i: complex(i % 5 * 140, i // 5 * 130) for i in range(20)})
    text = export_file(net, "a.tex", "--bars").read_text()
    centers = {
        name: complex(float(x), float(y))
        for name, x, y in re.findall(rf"\((\w+)\) at {POINT_PATTERN}", text)
    }
    curves = re.findall(r"\\draw\[arc\] \((\w+)\.\d+\) (.*) \((\w+)\.\d+\);", text)
    assert len(curves) > 5
    for source_name, path, target_name in curves:
        for x, y in re.findall(POINT_PATTERN, path):
            point = complex(float(x), float(y))
            # Half the side of a monitor with four states is more than 0.6 cm.
            assert min(abs(point - centers[name]) for name in (source_name, target_name)) > 0.6
