"""Layout and painting of groups: a tinted frame if expanded, and a box if collapsed."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from bngui.formatting import format_count
from bngui.graphics.painters.text_shapes import is_legible
from bngui.graphics.qt_conversions import create_pen, to_qpoint, to_qrect
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.graphics.typesetting.name_wrapping import normalize_name, wrap_name
from bngui.layout.geometry import NodeOutline, Rect
from bngui.model.diagram import Point
from bngui.text.node_labels import classify_label
from bngui.viewmodel.color_scheme import Palette, to_fill_color

FRAME_OPACITY = 0.45  # of its color, so that a member of the same color stands out
FRAME_RADIUS = 16.0
NAME_LINE_HEIGHT = 20.0
_NAME_FONT_SIZE = 16
_COUNT_FONT_SIZE = 14
_MARK_FONT_SIZE = 12
_MARK_HEIGHT = 17.0
_MARK_GAP = 3.0
_SIGN_RADIUS = 9.0
_FRAME_PADDING = 18.0
_NAME_INSET = 14.0
_NAME_STEP = 10.0  # between the possible positions of a name
_MAX_NAME_STEPS = 30
_BOTTOM_NAME_OVERHANG = 6.0  # beyond `_FRAME_PADDING`, which is less than a line
_MIN_BOX_WIDTH = 176.0  # enough for every mark
_NAME_WRAP_WIDTH = 200.0
_BOX_RADIUS = 8.0
_PATH_SCALE = 4.0
STACK_OFFSET = 5.0  # of the rear outline, which tells the box from a node


class GroupMark(NamedTuple):
    """A role that a hidden member has. The colors are field names of `Palette`."""

    text: str
    fill_color: str
    text_color: str = "background"


class GroupFrameShape(NamedTuple):
    """An expanded group. Only its header and border are clickable, so the inside stays usable."""

    bounds: Rect
    name_lines: tuple[str, ...]
    color: str
    name_offset: Point = 0j  # from the default position, in the top left corner
    holes: tuple[Rect, ...] = ()  # the untinted areas around non-members

    @property
    def is_background(self) -> bool:
        return True

    @property
    def name_rect(self) -> Rect:
        left, top = self.bounds.left + _NAME_INSET, self.bounds.top + 6
        width, height = _measure_name(self.name_lines), NAME_LINE_HEIGHT * len(self.name_lines)
        return Rect(left, top, left + width, top + height).translate_by(self.name_offset)

    def list_text_rects(self) -> list[Rect]:
        """Return the possible positions of the name: along the top, then along the bottom."""
        rect = self.name_rect
        free_width = max(0.0, self.bounds.right - _NAME_INSET - rect.right)
        step_count = min(_MAX_NAME_STEPS, math.ceil(free_width / _NAME_STEP))
        return [
            rect.translate_by(complex(free_width * step / max(1, step_count), dy))
            for dy in (0, self.bounds.bottom + _BOTTOM_NAME_OVERHANG - rect.bottom)
            for step in range(step_count + 1)
        ]

    def with_text_rect(self, rect: Rect) -> GroupFrameShape:
        """Return the frame with its name at `rect`, which is one of `list_text_rects`."""
        return self._replace(
            bounds=self.bounds._replace(bottom=max(self.bounds.bottom, rect.bottom + 6)),
            name_offset=self.name_offset + rect.center - self.name_rect.center,
        )

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether `point` is on the header or name, or within `tolerance` of the border."""
        point_rect, name_rect = Rect.from_points([point]), self.name_rect
        header_bottom = self.bounds.top + name_rect.size[1] + 10
        interior = self.bounds.expand_by(-tolerance)._replace(top=header_bottom)
        is_near = self.bounds.expand_by(tolerance).intersects_rect(point_rect)
        is_on_border = is_near and not interior.intersects_rect(point_rect)
        return is_on_border or name_rect.intersects_rect(point_rect)

    def paint_annotation(self, painter: QPainter, palette: Palette, zoom: float) -> None:
        """Paint the tint, and the name if it is legible."""
        fill = QColor(get_group_fill(self.color, palette))
        fill.setAlphaF(FRAME_OPACITY)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        if self.holes:
            painter.drawPath(_build_frame_path(self.bounds, self.holes))
        else:
            painter.drawRoundedRect(to_qrect(self.bounds), FRAME_RADIUS, FRAME_RADIUS)
        if is_legible(_NAME_FONT_SIZE, zoom):
            painter.setPen(QColor(palette.muted))
            painter.setFont(get_sans_font(_NAME_FONT_SIZE, bold=True))
            left, top, _, _ = self.name_rect
            for index, line in enumerate(self.name_lines):
                painter.drawText(QPointF(left, top + 16 + index * NAME_LINE_HEIGHT), line)


class CollapsedGroupShape(NamedTuple):
    """A collapsed group, with a mark for each role in the query that it hides."""

    bounds: Rect
    name_lines: tuple[str, ...]
    color: str
    node_count: int
    marks: tuple[GroupMark, ...]
    blocker_text: str = ""  # set if a member blocks the path, and shown instead of `count_text`

    @property
    def is_background(self) -> bool:
        return False

    @property
    def count_text(self) -> str:
        return format_count(self.node_count, "node")

    @property
    def name_rect(self) -> Rect:
        top = self.bounds.top + STACK_OFFSET + (5 if self.marks or self.blocker_text else 14)
        return self.bounds._replace(top=top, bottom=top + NAME_LINE_HEIGHT * len(self.name_lines))

    def contains_point(self, point: Point, tolerance: float) -> bool:
        """Return whether `point` is within the box."""
        return self.bounds.intersects_rect(Rect.from_points([point]))

    def paint_annotation(self, painter: QPainter, palette: Palette, zoom: float) -> None:
        """Paint two stacked outlines, and the text that is legible."""
        rect = to_qrect(self.bounds.expand_by(-0.8))
        front_rect = rect.adjusted(0, STACK_OFFSET, -STACK_OFFSET, 0)
        painter.setPen(create_pen(palette.foreground, 1.6))
        painter.setBrush(QColor(get_group_fill(self.color, palette)))
        for outline_rect in (front_rect.translated(STACK_OFFSET, -STACK_OFFSET), front_rect):
            painter.drawRoundedRect(outline_rect, _BOX_RADIUS, _BOX_RADIUS)
        center_x, (_, top, _, bottom) = front_rect.center().x(), self.name_rect
        for index, line in enumerate(self.name_lines if is_legible(_NAME_FONT_SIZE, zoom) else ()):
            baseline = top + 16 + index * NAME_LINE_HEIGHT
            _paint_centered_text(painter, line, center_x, baseline, _NAME_FONT_SIZE)
        if is_legible(_COUNT_FONT_SIZE, zoom) and not self.blocker_text:
            _paint_centered_text(
                painter, self.count_text, center_x, bottom + 14, _COUNT_FONT_SIZE, is_bold=False
            )
        self._paint_marks(painter, complex(center_x, bottom + 21), palette, zoom)
        if self.blocker_text:
            self._paint_blocker(painter, complex(center_x, bottom + 10), palette, zoom)

    def _paint_blocker(
        self, painter: QPainter, center: Point, palette: Palette, zoom: float
    ) -> None:
        """Paint a no-entry sign and `blocker_text`, or a larger sign if that is illegible."""
        if not is_legible(_COUNT_FONT_SIZE, zoom):
            _paint_no_entry_sign(painter, center + 10j, 19, palette)
            return
        width = measure_text_width(self.blocker_text, get_sans_font(_COUNT_FONT_SIZE, bold=True))
        _paint_no_entry_sign(painter, center - width / 2 - 2, _SIGN_RADIUS, palette)
        painter.setPen(QColor(palette.foreground))
        x = center.real + _SIGN_RADIUS + 2
        _paint_centered_text(painter, self.blocker_text, x, center.imag + 5, _COUNT_FONT_SIZE)

    def _paint_marks(
        self, painter: QPainter, top_center: Point, palette: Palette, zoom: float
    ) -> None:
        font = get_sans_font(_MARK_FONT_SIZE, bold=True)
        widths = [measure_text_width(mark.text, font) + 10 for mark in self.marks]
        left = top_center.real - (sum(widths) + _MARK_GAP * (len(widths) - 1)) / 2
        for mark, width in zip(self.marks, widths, strict=True):
            rect = QRectF(left, top_center.imag, width, _MARK_HEIGHT)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(getattr(palette, mark.fill_color)))
            painter.drawRoundedRect(rect, _MARK_HEIGHT / 2, _MARK_HEIGHT / 2)
            if is_legible(_MARK_FONT_SIZE, zoom):
                painter.setPen(QColor(getattr(palette, mark.text_color)))
                _paint_centered_text(
                    painter, mark.text, rect.center().x(), rect.top() + 12.8, _MARK_FONT_SIZE
                )
            left += width + _MARK_GAP


def get_group_fill(color: str, palette: Palette) -> str:
    """Return the fill of a group whose `color` is "#rrggbb", or empty for the default."""
    return to_fill_color(color, palette) if color else palette.accent_tint


def lay_out_frame(name: str, color: str, content_rect: Rect) -> GroupFrameShape:
    """Return the frame around `content_rect`, widened if `name` needs that."""
    rect = content_rect.expand_by(_FRAME_PADDING)
    lines = wrap_group_name(name, max(_NAME_WRAP_WIDTH, round(rect.size[0] - 2 * _NAME_INSET)))
    extra_width = max(0.0, _measure_name(lines) + 2 * _NAME_INSET - rect.size[0])
    top = rect.top - NAME_LINE_HEIGHT * len(lines)
    bounds = Rect(rect.left - extra_width / 2, top, rect.right + extra_width / 2, rect.bottom)
    return GroupFrameShape(bounds, lines, color)


def compute_box_outline(name: str, center: Point) -> NodeOutline:
    """Return the outline of a collapsed group called `name`."""
    lines = wrap_group_name(name)
    width = max(_MIN_BOX_WIDTH, round(_measure_name(lines)) + 2 * _NAME_INSET)
    return NodeOutline(center, width, 56 + NAME_LINE_HEIGHT * len(lines), _BOX_RADIUS)


@lru_cache(maxsize=2000)
def wrap_group_name(name: str, max_width: float = _NAME_WRAP_WIDTH) -> tuple[str, ...]:
    """Return the lines of `name`."""
    return tuple(wrap_name(name, get_sans_font(_NAME_FONT_SIZE, bold=True), max_width))


def format_blocker_text(names: Sequence[str], box_width: float) -> str:
    """Return the text for the blockers `names`, which omits them if it would exceed `box_width`."""
    verb = "blocks" if len(names) == 1 else "block"
    font = get_sans_font(_COUNT_FONT_SIZE, bold=True)
    max_width = box_width - STACK_OFFSET - 2 * _SIGN_RADIUS - 16
    if all(classify_label(name) != "latex" for name in names):
        joined_names = normalize_name(", ".join(names))
        for text in (f"{joined_names} {verb}", joined_names):
            if measure_text_width(text, font) <= max_width:
                return text
    return f"{format_count(len(names), 'node')} {verb}"


def _build_frame_path(bounds: Rect, holes: tuple[Rect, ...]) -> QPainterPath:
    """Return a copy of the cached path, because painting modifies a path's internal state."""
    path = QPainterPath()
    path.addPath(_subtract_holes(bounds, holes))
    return path


@lru_cache(maxsize=200)
def _subtract_holes(bounds: Rect, holes: tuple[Rect, ...]) -> QPainterPath:
    """Qt flattens curves coarsely in set operations, so they run at `_PATH_SCALE`."""
    frame_path, hole_path = QPainterPath(), QPainterPath()
    hole_path.setFillRule(Qt.FillRule.WindingFill)
    radius = FRAME_RADIUS * _PATH_SCALE
    frame_path.addRoundedRect(to_qrect(bounds.scale_by(_PATH_SCALE)), radius, radius)
    for hole in holes:
        hole_path.addRoundedRect(to_qrect(hole.scale_by(_PATH_SCALE)), radius, radius)
    transform = QTransform.fromScale(1 / _PATH_SCALE, 1 / _PATH_SCALE)
    return transform.map(frame_path.subtracted(hole_path))


def _paint_no_entry_sign(painter: QPainter, center: Point, radius: float, palette: Palette) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(palette.foreground))
    painter.drawEllipse(to_qpoint(center), radius, radius)
    half_size = radius * (0.6 + 0.17j)
    bar_rect = Rect.from_points([center - half_size, center + half_size])
    painter.fillRect(to_qrect(bar_rect), QColor(palette.background))


def _measure_name(lines: tuple[str, ...]) -> float:
    font = get_sans_font(_NAME_FONT_SIZE, bold=True)
    return max(measure_text_width(line, font) for line in lines)


def _paint_centered_text(
    painter: QPainter, text: str, x: float, baseline: float, font_size: int, is_bold: bool = True
) -> None:
    font = get_sans_font(font_size, is_bold)
    painter.setFont(font)
    painter.drawText(QPointF(x - measure_text_width(text, font) / 2, baseline), text)
