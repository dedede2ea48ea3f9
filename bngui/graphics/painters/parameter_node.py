"""A fixed parameter: a small dot, with its name and value beside it."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from bngui.formatting import format_count
from bngui.graphics.painters.node_label import NodeLabel, lay_out_label
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.layout.geometry import Rect, Size
from bngui.model.diagram import Point
from bngui.viewmodel.color_scheme import Palette

DOT_DIAMETER = 14.0
_LABEL_GAP = 6.0


@dataclass(frozen=True)
class ParameterNodePainter:
    """The layout of a fixed parameter's label: its name followed by its value."""

    node_size: Size  # includes space for the label on any side
    title: NodeLabel
    value_text: str
    text_size: Size

    def compute_label_rect(self, center: Point, child_direction: Point) -> Rect:
        """Return the label's rectangle, on the side of `center` opposite to `child_direction`."""
        width, height = self.text_size
        if abs(child_direction.real) > abs(child_direction.imag):
            center += (DOT_DIAMETER / 2 + _LABEL_GAP + width / 2) * (
                -1 if child_direction.real > 0 else 1
            )
        else:
            center += (DOT_DIAMETER / 2 + _LABEL_GAP + height / 2) * (
                -1j if child_direction.imag > 0 else 1j
            )
        return Rect.from_points(
            [center - complex(width, height) / 2, center + complex(width, height) / 2]
        )

    def paint_value(self, painter: QPainter, rect: Rect, palette: Palette) -> None:
        """Paint the value, after the space for the name in `rect`."""
        width = self.title.text_size[0]
        painter.setPen(QColor(palette.muted))
        painter.setFont(get_sans_font(13))
        painter.drawText(
            QPointF(rect.left + width + _LABEL_GAP, rect.center.imag + 5), self.value_text
        )


def get_parameter_painter(text: str, values: tuple[float | None, ...]) -> ParameterNodePainter:
    """Return the painter of a parameter labeled `text`. Four or more values show as a count."""
    value_texts = ["?" if value_text is None else f"{value_text:.4g}" for value_text in values[:4]]
    value_text = (
        f"= {', '.join(value_texts)}"
        if len(values) < 4
        else f"({format_count(len(values) - values.count(None), 'value')})"
    )
    return _build_parameter_painter(text, value_text if values else "")


@lru_cache(maxsize=5000)
def _build_parameter_painter(text: str, value_text: str) -> ParameterNodePainter:
    title = lay_out_label(text)
    width = title.text_size[0] + (
        _LABEL_GAP + measure_text_width(value_text, get_sans_font(13)) if value_text else 0
    )
    height = max(title.text_size[1], 20)
    return ParameterNodePainter(
        (max(width, 44), DOT_DIAMETER + 2 * (_LABEL_GAP + height)),
        title,
        value_text,
        (width, height),
    )
