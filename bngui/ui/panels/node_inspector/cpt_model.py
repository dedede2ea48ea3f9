"""A node's CPT as a Qt item model: a column for each parent, then one for each state."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from bngui.edits import cpts as cpt_edits
from bngui.formats.tabular.cpt_cells import parse_probability
from bngui.graphics.typesetting.fonts import get_sans_font
from bngui.model.cpds.discrete import MAX_CPT_CELLS, ROW_SUM_TOLERANCE
from bngui.model.ids import TemplateId
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.text.node_labels import format_plain_label
from bngui.ui.session.session import Session

type AnyModelIndex = QModelIndex | QPersistentModelIndex

_ROOT_INDEX = QModelIndex()
_LABEL_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_PROBABILITY_FLAGS = _LABEL_FLAGS | Qt.ItemFlag.ItemIsEditable
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)


class CptTableModel(QAbstractTableModel):
    """Reads cells from the CPT on demand, so the cost is independent of the row count."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.network = Network()
        self.node = Node(TemplateId(-1), "", ())
        self.headers: tuple[str, ...] = ()
        self.row_axes: list[tuple[str, Sequence[str]]] = []
        self.row_count = 0
        self.is_last_edit_accepted = True  # False if the last `setData` call rejected its text.
        # State indices that were entered consecutively in the current row, up to the cursor.
        self.typed_state_indices: frozenset[int] = frozenset()
        self._structure_key: object = None
        self._cached_row: tuple[int, list[str], list[float]] | None = None

    @property
    def first_state_column(self) -> int:
        return len(self.row_axes)

    def set_node(self, network: Network, node: Node[TemplateId]) -> None:
        """Display the CPT of `node`, resetting the model only if its rows or columns differ."""
        row_axes = network.get_row_axes(node)
        if node.is_noisy_max:
            parent_headers = ["Cause, acting alone"]
        else:
            parent_headers = [
                format_plain_label(network.nodes[parent_id]) for parent_id in node.parents
            ]
        plate_headers = [name for name, _ in row_axes[: len(row_axes) - len(parent_headers)]]
        headers = (*plate_headers, *parent_headers, *node.states)
        structure_key = (node.id, headers, row_axes)
        has_new_structure = structure_key != self._structure_key
        has_node_changed = node is not self.node
        if has_new_structure:
            self.beginResetModel()
            self.typed_state_indices = frozenset()
        self.network = network
        self.node = node
        self.headers = headers
        self.row_axes = row_axes
        self._structure_key = structure_key
        self._cached_row = None
        row_count = network.count_rows(node)
        self.row_count = row_count if row_count * len(node.states) <= MAX_CPT_CELLS else 0
        if has_new_structure:
            self.endResetModel()
        elif has_node_changed and self.row_count:
            self.dataChanged.emit(
                self.index(0, 0), self.index(self.row_count - 1, len(headers) - 1)
            )

    def get_row(self, row: int) -> tuple[list[str], list[float]]:
        """Return the parents' state names and the probabilities (NaN if empty) of `row`."""
        if not self._cached_row or self._cached_row[0] != row:
            cpd = self.node.discrete_cpd
            nan_row = [math.nan] * len(self.node.states)
            probabilities = nan_row if cpd.is_empty else cpd.get_row(row).tolist()
            self._cached_row = (row, self.network.get_row_labels(self.node, row), probabilities)
        return self._cached_row[1:]

    def has_invalid_sum(self, row: int) -> bool:
        """Return whether `row` has no empty cell and its sum differs from 1."""
        return abs(sum(self.get_row(row)[1]) - 1) > ROW_SUM_TOLERANCE

    def format_cell(self, row: int, column: int, significant_digits: int = 4) -> str:
        """Return the text of a cell, with a probability rounded to `significant_digits`."""
        labels, probabilities = self.get_row(row)
        if column < len(labels):
            return labels[column]
        value = probabilities[column - len(labels)]
        if math.isnan(value):
            return ""
        text = f"{value:.{significant_digits}g}".replace("e-0", "e-")
        return f"{value:.12g}" if text == "1" else text  # Do not round 0.99999 to 1.

    def describe_cell(self, row: int, column: int) -> str:
        """Return a cell in probability notation, such as `p(Gauge = full | Fuel = empty)`."""
        condition = self.network.describe_row(self.node, row)
        if column < self.first_state_column:
            return condition
        event = f"{format_plain_label(self.node)} = {self.headers[column]}"
        if self.node.is_noisy_max:
            return f"p({event} from {condition} alone)"
        return f"p({event} | {condition})" if condition else f"p({event})"

    def rowCount(self, parent: AnyModelIndex = _ROOT_INDEX) -> int:
        return self.row_count

    def columnCount(self, parent: AnyModelIndex = _ROOT_INDEX) -> int:
        return len(self.headers)

    def flags(self, index: AnyModelIndex) -> Qt.ItemFlag:
        return _LABEL_FLAGS if index.column() < self.first_state_column else _PROBABILITY_FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.FontRole:
            return get_sans_font(13, bold=section >= self.first_state_column)
        return self.headers[section] if role in _TEXT_ROLES else None

    def data(self, index: AnyModelIndex, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.EditRole:
            return self.format_cell(index.row(), index.column(), 12)
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self.describe_cell(index.row(), index.column())
        return self.format_cell(index.row(), index.column()) if role in _TEXT_ROLES else None

    def setData(self, index: AnyModelIndex, value: Any, role: int = 0) -> bool:
        row, column = index.row(), index.column()
        node_id = self.node.id
        state_index = column - self.first_state_column
        self.is_last_edit_accepted = self.session.apply_edit(
            f"Set {self.describe_cell(row, column)}",
            lambda document_state: cpt_edits.set_cell_and_complement(
                document_state,
                node_id,
                row,
                state_index,
                parse_probability(value),
                self.typed_state_indices,
            ),
        )
        return self.is_last_edit_accepted
