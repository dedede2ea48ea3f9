"""An exportable figure: the scene and its callouts, with a heading above and a legend below."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from bngui.graphics.badges import iter_tags
from bngui.graphics.network_painter import paint_diagram
from bngui.graphics.overlays.callouts import (
    compute_heading_rect,
    lay_out_callouts,
    paint_callouts,
    paint_heading,
)
from bngui.graphics.overlays.legend import (
    LEGEND_HEIGHT,
    LEGEND_LINE_HEIGHT,
    lay_out_marks,
    paint_legend,
)
from bngui.graphics.overlays.legend_marks import list_drawn_marks
from bngui.graphics.qt_conversions import to_qrect
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.graphics.shapes import DiagramShapes
from bngui.graphics.styles import PenFactory
from bngui.graphics.typesetting.fonts import get_sans_font, get_serif_font, measure_text_width
from bngui.layout.geometry import Rect
from bngui.model.state import DocumentState
from bngui.viewmodel.color_scheme import LIGHT_PALETTE
from bngui.viewmodel.highlights import Highlights
from bngui.viewmodel.view_transform import ViewTransform

OVERLAY_SCALE = 1.3  # size of callouts, heading and legend relative to the scene
_SCENE_MARGIN = 14.0  # space for badges and rings
_CALLOUT_MARGIN = 520 + 260j  # space around the scene in which callouts may be positioned
_MIN_LEGEND_WIDTH = 380.0


class ExportFigure:
    """A figure that is laid out and can be painted on any device.

    `bounds`, `content_rect` and `clip_rect` are in scene units. Callouts, heading and legend are in
    units of `OVERLAY_SCALE` scene units.
    """

    def __init__(
        self,
        document_state: DocumentState,
        highlights: Highlights,
        shows_legend: bool = True,
        area: Rect | None = None,
    ) -> None:
        """Lay out the figure, clipped to `area` if one is given."""
        self.shapes = shapes = _fit_plates_to_labels(
            build_diagram_shapes(document_state, highlights)
        )
        scene_rect = (shapes.compute_bounds() or Rect(0, 0, 0, 0)).expand_by(_SCENE_MARGIN)
        self.clip_rect = (
            area if area and not area.expand_by(_SCENE_MARGIN).contains_rect(scene_rect) else None
        )
        callout_area = self.clip_rect or Rect.from_points(
            [
                _get_top_left(scene_rect) - _CALLOUT_MARGIN,
                _get_top_left(scene_rect) + complex(*scene_rect.size) + _CALLOUT_MARGIN,
            ]
        )
        transform = ViewTransform(
            *callout_area.size, 1.0, -_get_top_left(callout_area)
        ).with_pixel_size(OVERLAY_SCALE)
        self.callout_layouts = [
            layout._replace(
                rect=layout.rect.translate_by(-transform.origin),
                anchor=layout.anchor - transform.origin,
            )
            for layout in lay_out_callouts(shapes, transform)
        ]
        tag_ends = (
            tag.position + tag.width * width_fraction
            for tag in iter_tags(shapes, shapes.nodes.keys())
            for width_fraction in ((0, 1) if tag.is_beside_node else (-0.5, 0.5))
        )
        content_rect = self.clip_rect or Rect.from_rects(
            [
                scene_rect,
                Rect.from_points([scene_rect.center, *tag_ends]),
                *(
                    layout.rect.expand_by(2).scale_by(OVERLAY_SCALE)
                    for layout in self.callout_layouts
                ),
            ]
        )
        self._lay_out_heading_and_legend(
            content_rect.scale_by(1 / OVERLAY_SCALE), highlights, shows_legend
        )

    def paint_figure(self, painter: QPainter, zoom: float = 1.0) -> None:
        """Paint with the top left corner of `bounds` at the origin.

        A `zoom` below 1 enlarges the highlights to keep them visible.
        """
        painter.save()
        painter.translate(-self.bounds.left, -self.bounds.top)
        painter.save()
        if self.clip_rect:
            painter.setClipRect(to_qrect(self.clip_rect), Qt.ClipOperation.IntersectClip)
        pens = PenFactory(LIGHT_PALETTE, min(1.0, zoom))
        paint_diagram(painter, self.shapes, self.clip_rect or self.bounds, pens)
        painter.restore()
        painter.scale(OVERLAY_SCALE, OVERLAY_SCALE)
        paint_callouts(painter, self.callout_layouts, LIGHT_PALETTE)
        overlay_rect = self.bounds.scale_by(1 / OVERLAY_SCALE)
        painter.translate(overlay_rect.left - 8, overlay_rect.top - 4)
        if self.heading_lines:
            paint_heading(painter, self.shapes.highlights, LIGHT_PALETTE, overlay_rect.size[0] + 17)
        if self.legend_entries:
            spare_width = (
                overlay_rect.size[0] + 8 - max(entry.right for entry in self.legend_entries)
            )
            painter.translate((spare_width - 10) / 2, 0)
            paint_legend(painter, self.legend_entries, LIGHT_PALETTE, overlay_rect.size[1] + 8)
        painter.restore()

    def paint_in_rect(
        self, painter: QPainter, area: QRectF, max_scale: float, zoom: float = 1.0
    ) -> None:
        """Paint the figure centered in `area` and scaled to fit, by at most `max_scale`."""
        width, height = self.bounds.size
        scale = min(max_scale, area.width() / width, area.height() / height)
        painter.save()
        painter.translate(
            area.center().x() - width * scale / 2, area.center().y() - height * scale / 2
        )
        painter.scale(scale, scale)
        self.paint_figure(painter, zoom)
        painter.restore()

    def _lay_out_heading_and_legend(
        self, content_rect: Rect, highlights: Highlights, shows_legend: bool
    ) -> None:
        self.legend_width = max(content_rect.size[0], _MIN_LEGEND_WIDTH)
        marks = list_drawn_marks(self.shapes, self.clip_rect) if shows_legend else []
        self.legend_entries = lay_out_marks(marks, self.legend_width)
        self.heading_lines = list(highlights.heading_lines) if shows_legend else []
        if highlights.warning:
            self.heading_lines = [highlights.warning]
        heading_widths = (
            _compute_heading_width(line, self.legend_width) for line in self.heading_lines
        )
        extra_width = (
            max(
                [
                    content_rect.size[0],
                    *heading_widths,
                    *(entry.right for entry in self.legend_entries),
                ]
            )
            - content_rect.size[0]
        )
        heading_height = (
            compute_heading_rect(highlights, content_rect.size[0] + extra_width + 17).bottom()
            if self.heading_lines
            else 0
        )
        legend_height = (
            LEGEND_HEIGHT - 4 + LEGEND_LINE_HEIGHT * self.legend_entries[-1].line_index
            if self.legend_entries
            else 0
        )
        self.content_rect = content_rect.scale_by(OVERLAY_SCALE)
        self.bounds = Rect(
            content_rect.left - extra_width / 2,
            content_rect.top - heading_height,
            content_rect.right + extra_width / 2,
            content_rect.bottom + legend_height,
        ).scale_by(OVERLAY_SCALE)


def _fit_plates_to_labels(shapes: DiagramShapes) -> DiagramShapes:
    """Return `shapes` with its plates widened where their labels would be elided."""
    plates = dict(shapes.plates)
    for plate_id in shapes.plates:  # innermost first
        plate, rect = plates[plate_id], plates[plate_id].rect
        label_width = measure_text_width(plate.label_text, get_serif_font(17, italic=True)) + 20
        if (extra_width := label_width - rect.size[0]) <= 6:
            continue
        for enclosing_plate in shapes.document_state.network.get_enclosing_plates(plate_id):
            left, top, right, bottom = plates[enclosing_plate.id].rect
            plates[enclosing_plate.id] = plates[enclosing_plate.id]._replace(
                rect=Rect(left - extra_width / 2, top, right + extra_width / 2, bottom)
            )
    return replace(shapes, plates=plates)


def _compute_heading_width(line: str, wrap_width: float) -> float:
    """Return the width that `line` needs. It exceeds `wrap_width` only for an unbreakable word."""
    line_width, *word_widths = (
        measure_text_width(text, get_sans_font(12, True)) + 24 for text in (line, *line.split())
    )
    return max([min(line_width, wrap_width), *word_widths])


def _get_top_left(rect: Rect) -> complex:
    return complex(rect.left, rect.top)
