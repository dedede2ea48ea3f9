"""The blocker of a collapsed group and the holes of a frame, in exported figures."""

from dataclasses import replace

import pytest

from bngui.edits import annotations as edits
from bngui.graphics.overlays.legend_marks import list_drawn_marks
from bngui.graphics.painters.groups import format_blocker_text
from bngui.model.query import Query
from bngui.viewmodel.highlights import NodeHighlight
from tests.support.diagrams import build_query_shapes
from tests.support.exports import extract_text, rename_nodes, requires_latex
from tests.support.networks import from_arcs

pytestmark = pytest.mark.usefixtures("qapp")


def build_blocked_chain():
    net = rename_nodes(from_arcs(4, [(0, 1), (1, 2), (2, 3)]), "a", "b", "R&D", "d")
    net = net.with_positions({node_id: 150j * node_id for node_id in range(4)})
    net = edits.update_group(edits.add_group(net, "Firm", [1, 2]), 1, is_collapsed=True)
    return replace(net, query=Query((0,), (3,), (2,)))


@requires_latex
@pytest.mark.parametrize("file_name", ["a.svg", "a.pdf", "a.tex"])
def test_collapsed_group_names_its_blocker(export_file, file_name):
    net = build_blocked_chain()
    assert NodeHighlight.BLOCKS in list_drawn_marks(build_query_shapes(net))
    assert "R&Dblocks" in extract_text(export_file(net, file_name))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a", "b"], "a, b block"),
        (["long name " * 5], "1 node blocks"),
        (["$x^2$"], "1 node blocks"),
    ],
)
def test_blocker_text_omits_names_that_do_not_fit(names, expected):
    assert format_blocker_text(names, 176) == expected


@requires_latex
def test_tikz_frame_is_clipped_around_each_non_member(export_file):
    net = from_arcs(4, []).with_positions({node_id: 150j * node_id for node_id in range(4)})
    path = export_file(edits.add_group(net, "Ends", [0, 3]), "a.tex")
    assert path.read_text().count("[rounded corners=7pt] (") == 2
    assert "Ends" in extract_text(path)
