"""What the parts of a TikZ figure share: coordinates in cm, node names and the styles in use."""

import re
import unicodedata
from collections.abc import Sequence

from bngui.export.figure import ExportFigure
from bngui.formats.latex.math_sanitizer import COMMAND_BY_SYMBOL
from bngui.layout.geometry import Rect
from bngui.model.diagram import Point

SCENE_UNITS_PER_CM = 60.0
_MAX_LENGTH_CM = 400.0  # TeX's maximum dimension is 575 cm.


class TikzContext:
    """Formats the coordinates and options of one figure, and records its `used_styles`."""

    def __init__(self, export_figure: ExportFigure) -> None:
        self.figure = export_figure
        self.shapes = shapes = export_figure.shapes
        clip_rect = export_figure.clip_rect
        self._area = clip_rect and clip_rect.expand_by(max(clip_rect.size) / 2)
        self.node_shapes = shapes.find_nodes_in(self._area) if self._area else shapes.nodes
        nodes = shapes.document_state.network.nodes
        # A node in a collapsed group has the name of the group's box.
        self.tikz_names = _assign_tikz_names(
            {node_id: nodes[node_id].name for node_id in self.node_shapes}
        ) | {
            node_id: format_group_name(-box.outline_id)
            for node_id, box in shapes.collapsed_boxes.items()
            if self.is_rect_included(box.outline.bounding_rect)
        }
        centers = [shape.outline.center for shape in self.node_shapes.values()]
        center_rect = Rect.from_points(centers or [export_figure.bounds.center])
        self._origin = complex(center_rect.left, center_rect.bottom)
        max_length = _MAX_LENGTH_CM * SCENE_UNITS_PER_CM
        extent = max(export_figure.bounds.size) * (2 if clip_rect else 1)
        self.coordinate_scale = min(1.0, round(max_length / extent, 6))
        # TikZ measures an edge in the scale of its nodes, where `_MAX_LENGTH_CM` also applies.
        max_edge_extent = max((max(edge.bounds.size) for edge in shapes.edges.values()), default=0)
        self.node_scale = min(1.0, self.coordinate_scale * max(1.0, max_edge_extent / max_length))
        self.used_styles: set[str] = set()

    def is_rect_included(self, rect: Rect) -> bool:
        """Return whether `rect` is near enough to the visible area to be written."""
        return not self._area or self._area.intersects_rect(rect)

    def format_point(self, point: Point) -> str:
        """Return the TikZ coordinate of the scene position `point`."""
        point = (point - self._origin) * self.coordinate_scale / SCENE_UNITS_PER_CM
        # `+ 0` and `0 -` avoid "-0". The y axis of TikZ points up.
        return f"({round(point.real, 2) + 0:g}, {0 - round(point.imag, 2):g})"

    def format_corners(self, rect: Rect, separator: str = " rectangle ") -> str:
        """Return the coordinates of two opposite corners of `rect`, joined by `separator`."""
        return separator.join(map(self.format_point, (complex(*rect[:2]), complex(*rect[2:]))))

    def use_styles(self, *styles: str) -> str:
        """Record `styles` as used, and return the non-empty ones as an option list."""
        self.used_styles.update(styles)
        return f"[{', '.join(filter(None, styles))}]"

    def format_node(self, styles: Sequence[str], placement: str, text: str) -> str:
        r"""Return a `\node` command whose content is the LaTeX source `text`."""
        return f"\\node{self.use_styles(*styles)} {placement} {{{text}}};"


def format_group_name(group_id: int) -> str:
    """Return the TikZ node name of a collapsed group."""
    return f"group {group_id}"


def _assign_tikz_names(names: dict[int, str]) -> dict[int, str]:
    """Return a unique TikZ node name that resembles each of `names`.

    The results contain no space, unlike the names of plates, groups or callouts.
    """
    node_id_by_name: dict[str, int] = {}
    for node_id, text in sorted(names.items()):
        letters = (
            COMMAND_BY_SYMBOL.get(character, character)
            for character in unicodedata.normalize("NFKD", text[:40])
        )
        tikz_name = re.sub(
            r"[^A-Za-z0-9]+",
            "_",
            "".join(character for character in letters if character.isascii()),
        ).strip("_")
        tikz_name = tikz_name or "node"
        node_id_by_name[f"{tikz_name}-{node_id}" if tikz_name in node_id_by_name else tikz_name] = (
            node_id
        )
    return {node_id: tikz_name for tikz_name, node_id in node_id_by_name.items()}
