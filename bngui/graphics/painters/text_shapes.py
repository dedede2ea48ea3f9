"""Layout and painting of text boxes and arc labels."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from bngui.graphics.qt_conversions import create_pen, to_qrect
from bngui.graphics.typesetting.fonts import get_serif_font
from bngui.graphics.typesetting.paragraphs import LINE_SPACING, Paragraph, lay_out_paragraph
from bngui.layout.geometry import Rect, normalize_vector
from bngui.model.annotations import TextBox
from bngui.model.diagram import Point
from bngui.viewmodel.color_scheme import Palette, to_fill_color

TEXT_BOX_FONT_SIZE = 18
TEXT_BOX_PADDING = 8.0
_MIN_FONT_PIXELS = 7.0
_ARC_LABEL_FONT_SIZE = 17
_ARC_LABEL_WIDTH = 180.0  # at which lines wrap
_ARC_LABEL_GAP = 5.0  # from the edge


def is_legible(font_size: float, zoom: float) -> bool:
    """Return whether text of `font_size` is large enough to be painted at `zoom`."""
    return font_size * zoom >= _MIN_FONT_PIXELS


class TextBoxShape(NamedTuple):
    """A text box. It is as wide as its text, unless it is selected and so has a resize handle."""

    bounds: Rect
    paragraph: Paragraph
    text_box: TextBox
    has_resize_handle: bool

    @property
    def is_background(self) -> bool:
        return True

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether `point` is within `tolerance` of the box."""
        return self.bounds.expand_by(tolerance).intersects_rect(Rect.from_points([point]))

    def paint_annotation(self, painter: QPainter, palette: Palette, zoom: float) -> None:
        """Paint the background, the text and the resize handle."""
        rect = self.bounds
        painter.setPen(Qt.PenStyle.NoPen)
        if self.text_box.color:
            painter.setBrush(QColor(to_fill_color(self.text_box.color, palette)))
            painter.drawRoundedRect(to_qrect(rect), 5, 5)
        if self.has_resize_handle:
            painter.setBrush(QColor(palette.accent))
            painter.drawRoundedRect(QRectF(rect.right - 5, rect.center.imag - 11, 5, 22), 2.5, 2.5)
        _paint_paragraph(painter, self.paragraph, rect.expand_by(-TEXT_BOX_PADDING), palette, zoom)


class ArcLabelShape(NamedTuple):
    """The label of an arc."""

    bounds: Rect
    paragraph: Paragraph
    text: str
    opposite_rect: Rect  # the alternative to the preferred `bounds`, on the other side of the edge

    @property
    def is_background(self) -> bool:
        return False

    def list_text_rects(self) -> list[Rect]:
        """Return the possible positions of the label, in order of preference."""
        return [self.bounds, self.opposite_rect]

    def with_text_rect(self, rect: Rect) -> ArcLabelShape:
        """Return the label at `rect`, which is one of `list_text_rects`."""
        return self._replace(bounds=rect)

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether `point` is within the label."""
        return self.bounds.intersects_rect(Rect.from_points([point]))

    def paint_annotation(self, painter: QPainter, palette: Palette, zoom: float) -> None:
        """Paint the text."""
        _paint_paragraph(painter, self.paragraph, self.bounds, palette, zoom)


def get_font_size(text_box: TextBox) -> int:
    """Return the font size of `text_box`, in scene units."""
    return round(TEXT_BOX_FONT_SIZE * text_box.font_scale)


def lay_out_text_box(text_box: TextBox, is_selected: bool = False) -> TextBoxShape:
    """Return the shape of `text_box`."""
    lay_out_text = _lay_out_bold_paragraph if text_box.is_bold else lay_out_paragraph
    paragraph = lay_out_text(text_box.text, get_font_size(text_box), text_box.width)
    width = max(_measure_width(paragraph), text_box.width if is_selected else 0)
    height = max(paragraph.height, paragraph.font_size * LINE_SPACING)
    size = complex(width + 2 * TEXT_BOX_PADDING, height + 2 * TEXT_BOX_PADDING)
    bounds = Rect.from_points([text_box.position, text_box.position + size])
    return TextBoxShape(bounds, paragraph, text_box, is_selected)


def lay_out_arc_label(text: str, polyline: Sequence[Point], avoided_point: Point) -> ArcLabelShape:
    """Return the shape of `text` beside the middle of `polyline`.

    It is on the outside of a curve, and on the side of a straight edge opposite `avoided_point`.
    """
    paragraph = lay_out_paragraph(text, _ARC_LABEL_FONT_SIZE, _ARC_LABEL_WIDTH)
    half_size = complex(_measure_width(paragraph) + 1, paragraph.height) / 2
    middle, tangent = find_polyline_middle(polyline)
    normal = -1j * tangent if tangent.real >= 0 else 1j * tangent  # upward
    bulge = ((middle - (polyline[0] + polyline[-1]) / 2) / normal).real
    if (bulge if abs(bulge) > 4 else ((middle - avoided_point) / normal).real) < -1:
        normal = -normal

    def project_half_size(axis: Point) -> float:
        return abs(axis.real) * half_size.real + abs(axis.imag) * half_size.imag

    half_length = project_half_size(tangent)
    local_points = ((point - middle) / normal for point in polyline)
    offsets = [0, *(point.real for point in local_points if abs(point.imag) < half_length)]
    distance = _ARC_LABEL_GAP + project_half_size(normal)
    bounds, opposite_rect = (
        Rect.from_points([center - half_size, center + half_size])
        for offset in (max(offsets) + distance, min(offsets) - distance)
        for center in [middle + normal * offset]
    )
    return ArcLabelShape(bounds, paragraph, text, opposite_rect)


def find_polyline_middle(polyline: Sequence[Point]) -> tuple[Point, Point]:
    """Return the point at half the length of `polyline`, and the unit tangent there."""
    distances = list(accumulate(abs(end - start) for start, end in pairwise(polyline)))
    index = next(i for i, distance in enumerate(distances) if distance >= distances[-1] / 2)
    tangent = normalize_vector(polyline[index + 1] - polyline[index])
    return polyline[index + 1] - tangent * (distances[index] - distances[-1] / 2), tangent


@lru_cache(maxsize=2000)
def _lay_out_bold_paragraph(text: str, font_size: int, width: float) -> Paragraph:
    """Break lines as in the regular weight, and then make everything but formulas bold."""
    font = QFont(get_serif_font(font_size))
    font.setBold(True)
    metrics = QFontMetricsF(font)
    lines = (
        line._replace(
            fragments=tuple(
                fragment
                if fragment.formula
                else fragment._replace(font=font, width=metrics.horizontalAdvance(fragment.text))
                for fragment in line.fragments
            )
        )
        for line in lay_out_paragraph(text, font_size, width).lines
    )
    return Paragraph(tuple(lines), font_size)


def _measure_width(paragraph: Paragraph) -> float:
    return max((line.width for line in paragraph.lines), default=0.0)


def _paint_paragraph(
    painter: QPainter, paragraph: Paragraph, rect: Rect, palette: Palette, zoom: float
) -> None:
    """Paint `paragraph` from the top left corner of `rect`, or a bar for each illegible line."""
    if is_legible(paragraph.font_size, zoom):
        painter.setPen(QColor(palette.foreground))
        paragraph.paint_text(painter, rect.left, rect.top)
        return
    painter.setPen(create_pen(palette.faint, paragraph.font_size * 0.35))
    for index, line in enumerate(paragraph.lines):
        y = rect.top + (index + 0.5) * paragraph.font_size * LINE_SPACING
        painter.drawLine(QLineF(rect.left, y, rect.left + line.width, y))
