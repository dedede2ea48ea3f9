"""The bar below the canvas: the factorization, the parameter counts and p(evidence)."""

import math
from collections.abc import Iterable
from itertools import chain

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from bngui.formatting import format_log_probability
from bngui.graphics.typesetting.factorization import (
    iter_factor_boxes,
    typeset_ellipsis,
    typeset_evidence_probability,
    typeset_joint,
)
from bngui.graphics.typesetting.fonts import get_sans_font, measure_text_width
from bngui.graphics.typesetting.paragraphs import TextBox
from bngui.text.factorization import (
    Factorization,
    build_factorization,
)
from bngui.text.node_labels import describe_network_size
from bngui.text.posteriors import list_conditions
from bngui.ui.session.session import Session
from bngui.ui.widgets import theme

_HEIGHT = 58
_MARGIN = 18.0
_GAP = 5.0
# (font size, line count, whether the left-hand side lists every node); the first to fit is used.
_LAYOUT_CANDIDATES = ((20, 1, True), (17, 1, True), (17, 2, True), (15, 2, True), (15, 2, False))


class FactorizationBar(QWidget):
    """Paints the factors. If they overflow, it starts at the selected node and can be scrolled."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Factorisation")
        self._session = session
        self.layout_items: list[tuple[TextBox, QRectF]] = []
        self.size_summary_lines: tuple[str, ...] = ()
        self._factorization = Factorization(session.network)
        self._first_factor_index = 0
        self._evidence_texts: tuple[list[str], list[str], str] | None = None
        self._selected_ids: tuple[int, ...] = ()
        self._scale = 1.0
        self.setFixedHeight(_HEIGHT)
        session.changed.connect(self._update_from_session)

    def set_magnification(self, factor: float) -> None:
        """Scale the text and the height of the bar by `factor`."""
        if factor != self._scale:
            self._scale = factor
            self.setFixedHeight(round(_HEIGHT * factor))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, selected_ids = theme.get_palette(), self._session.selection.node_ids
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.background))
            painter.fillRect(0, 0, self.width(), 1, QColor(palette.border))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._scale, self._scale)
            for text_box, rect in self.layout_items:
                if text_box.node_id in selected_ids:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(palette.accent_tint))
                    painter.drawRoundedRect(rect.adjusted(-2, 0, 2, 0), 4, 4)
                painter.setPen(QColor(palette.foreground))
                text_box.paint_text(painter, rect.x(), rect.y() + rect.height() * 0.7)
            painter.setFont(get_sans_font(12))
            painter.setPen(QColor(palette.muted))
            for line_index, text in enumerate(self.size_summary_lines):
                x = (
                    self.width() / self._scale
                    - _MARGIN
                    - measure_text_width(text, get_sans_font(12))
                )
                painter.drawText(QPointF(x, 26 + 16 * line_index), text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_layout()

    def wheelEvent(self, event: QWheelEvent) -> None:
        angle_delta = event.angleDelta().y() or event.angleDelta().x()
        step = (angle_delta < 0) - (angle_delta > 0)
        self._first_factor_index = max(
            0, min(self._first_factor_index + step, len(self._factorization.network.nodes) - 1)
        )
        self._update_layout()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for text_box, rect in self.layout_items:
            if text_box.node_id is not None and rect.contains(event.position() / self._scale):
                self._session.go_to_node(text_box.node_id)

    def showEvent(self, event: QShowEvent) -> None:
        self._update_from_session()

    def _update_from_session(self) -> None:
        if self.isHidden():
            return
        node = self._session.selection.single_node
        evidence_texts = self._format_evidence_probability()
        factorization = build_factorization(self._session.state)
        if (
            factorization.network is not self._factorization.network
            or evidence_texts != self._evidence_texts
            or factorization.intervened_ids != self._factorization.intervened_ids
        ):
            self._factorization = factorization
            self._evidence_texts = evidence_texts
            self._first_factor_index = 0
            self._update_layout()
        if (
            node
            and not node.is_fixed
            and node.id not in factorization.intervened_ids
            and all(text_box.node_id != node.id for text_box, _ in self.layout_items)
        ):
            self._first_factor_index = self._factorization.factor_ids.index(node.id)
            self._update_layout()
        if self._session.selection.node_ids != self._selected_ids:
            self._selected_ids = self._session.selection.node_ids
            self.update()

    def _format_evidence_probability(self) -> tuple[list[str], list[str], str] | None:
        """Return the observations, the interventions and p(observations | do(...)) as text."""
        network, query = self._session.ground_network, self._session.state.query
        inference = self._session.inference
        observations = list_conditions(network, query, is_intervention=False)
        interventions = list_conditions(network, query, is_intervention=True)
        if not (posteriors := inference.posteriors):
            probability_text = "…" if inference.result.posteriors is None else ""
        else:
            probability_text = (
                format_log_probability(posteriors.log_probability)
                if posteriors.evidence_missing_cpd_id is None
                else ""
            )
        return (
            (observations, interventions, probability_text)
            if observations and probability_text
            else None
        )

    def _update_layout(self) -> None:
        network = self._factorization.network
        self.layout_items, self.size_summary_lines = [], ()
        if network.nodes:
            self.size_summary_lines = tuple(describe_network_size(network))
            self.layout_items = self._layout_factors()
            if self._evidence_texts:
                text_box = typeset_evidence_probability(
                    *self._evidence_texts, 17, self._right_edge - _MARGIN
                )
                self.layout_items.append(
                    (text_box, QRectF(_MARGIN, _HEIGHT / 2 + 1, text_box.width, 24))
                )
        texts = [*(text_box.text for text_box, _ in self.layout_items), *self.size_summary_lines]
        self.setAccessibleDescription(" ".join(texts))
        self.update()

    def _layout_factors(self) -> list[tuple[TextBox, QRectF]]:
        network, node_ids = self._factorization.network, self._factorization.factor_ids
        candidates = list(_LAYOUT_CANDIDATES)
        if self._scale > 1:
            candidates.append((13, 2, False))
        if len(node_ids) > 40:
            candidates.clear()
        for font_size, line_count, lists_all_nodes in candidates:
            text_boxes = chain(
                [typeset_joint(self._factorization, font_size, lists_variables=lists_all_nodes)],
                iter_factor_boxes(network, node_ids, font_size, math.inf),
            )
            layout_items = self._wrap_text_boxes(text_boxes, font_size, line_count, 0)
            if len(layout_items) > len(node_ids):
                return layout_items
        font_size, line_count, _ = _LAYOUT_CANDIDATES[-1]
        ellipsis_box = typeset_ellipsis(font_size)
        leading_boxes = [
            ellipsis_box
            if self._first_factor_index
            else typeset_joint(self._factorization, font_size, lists_variables=False)
        ]
        text_boxes = chain(
            leading_boxes,
            iter_factor_boxes(
                network,
                node_ids[self._first_factor_index :],
                font_size,
                self._right_edge - 2 * _MARGIN - ellipsis_box.width - _GAP,
            ),
        )
        layout_items = self._wrap_text_boxes(
            text_boxes, font_size, line_count, ellipsis_box.width + _GAP
        )
        if layout_items and node_ids and layout_items[-1][0].node_id != node_ids[-1]:
            last_rect = layout_items[-1][1]
            ellipsis_rect = QRectF(
                last_rect.right() + _GAP, last_rect.y(), ellipsis_box.width, last_rect.height()
            )
            layout_items.append((ellipsis_box, ellipsis_rect))
        return layout_items

    @property
    def _right_edge(self) -> float:
        return (
            self.width() / self._scale
            - 2 * _MARGIN
            - max(measure_text_width(line, get_sans_font(12)) for line in self.size_summary_lines)
        )

    def _wrap_text_boxes(
        self, text_boxes: Iterable[TextBox], font_size: int, line_count: int, reserved_width: float
    ) -> list[tuple[TextBox, QRectF]]:
        """Position as many of `text_boxes` as fit in `line_count` lines."""
        right = self._right_edge - reserved_width
        line_height = font_size + 7.0
        top = (
            _HEIGHT / 2
            + 1
            - (line_height if self._evidence_texts else line_count * line_height / 2)
        )
        line_count = 1 if self._evidence_texts else line_count
        layout_items = []
        x, line_index = _MARGIN, 0
        for text_box in text_boxes:
            if x + text_box.width > right:
                x, line_index = 2 * _MARGIN, line_index + 1
            if line_index == line_count or x + text_box.width > right:
                break
            y = top + line_index * line_height
            layout_items.append((text_box, QRectF(x, y, text_box.width, line_height)))
            x += text_box.width + _GAP
        return layout_items
