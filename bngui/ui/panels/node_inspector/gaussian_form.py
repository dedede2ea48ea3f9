"""The form of the node inspector for means, variances and lists of values."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFormLayout, QWidget

from bngui.formats.tabular.value_lists import format_values
from bngui.formatting import format_count
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.ids import TemplateId
from bngui.model.node import Node
from bngui.model.plates import get_template_id
from bngui.ui.commands import distributions as distribution_commands
from bngui.ui.session.session import Session
from bngui.ui.widgets.block_layout import MARGIN
from bngui.ui.widgets.blocks import SMALL_STYLE, Block, Span, SpanStyle, build_row
from bngui.ui.widgets.text_fields import ValueField, create_plain_label

_MAX_LISTED_VALUES = 200


class ValueListField(ValueField):
    """A value field in which pasting several lines replaces the content and commits it."""

    def paste(self) -> None:
        if "\n" in (text := QGuiApplication.clipboard().text()).replace("\r", "\n").strip():
            self._on_commit(text)
            self.setText(self._value)
        else:
            super().paste()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        else:
            super().keyPressEvent(event)


class GaussianForm(QWidget):
    """Edits the mean and variance of a Gaussian node, and the values of a node's instances."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.mean_field = ValueField("Mean", "0, or w0 + w1*x")
        self.variance_field = ValueField("Variance", "1, or sigma^2")
        self.mean_field.returnPressed.connect(self.variance_field.setFocus)
        self.values_field = ValueListField("Values")
        self._values_cache_key: tuple[object, ...] = (None, None, None)
        self._cached_values_text = ""
        self._form_layout = QFormLayout(self)
        self._form_layout.setContentsMargins(int(MARGIN), 2, int(MARGIN), 6)
        self._form_layout.setHorizontalSpacing(0)
        self._form_layout.setVerticalSpacing(5)
        self._label_by_field = {
            field: create_plain_label(field.accessibleName(), "muted")
            for field in (self.mean_field, self.variance_field, self.values_field)
        }
        for field, label in self._label_by_field.items():
            label.setFixedSize(68, 28)
            field.setMaxLength(2**24)
            self._form_layout.addRow(label, field)

    def set_node(self, node: Node[TemplateId], is_new_node: bool) -> None:
        """Bind the fields to `node`. `is_new_node` discards any uncommitted text."""
        session = self._session
        is_in_plate = node.plate_id is not None
        self.setVisible(not node.is_discrete or is_in_plate)
        has_expressions = isinstance(node.cpd, GaussianExpressions)
        expressions = (
            node.cpd if isinstance(node.cpd, GaussianExpressions) else GaussianExpressions()
        )
        set_expression = partial(distribution_commands.set_expression, session, node.id)
        self._form_layout.setRowVisible(self.mean_field, has_expressions)
        self.mean_field.bind_value(
            expressions.mean, partial(set_expression, "mean"), is_new_target=is_new_node
        )
        self._form_layout.setRowVisible(self.variance_field, has_expressions)
        self.variance_field.bind_value(
            expressions.variance, partial(set_expression, "variance"), is_new_target=is_new_node
        )
        if node.is_fixed:
            title = "Values" if is_in_plate else "Value"
            list_placeholder = "One for all, or paste a column"
        else:
            title = "Observed"
            list_placeholder = "Type a list, or paste a column"
        self._label_by_field[self.values_field].setText(title)
        self.values_field.setAccessibleName(title)
        self.values_field.setPlaceholderText(list_placeholder if is_in_plate else "A number")
        self.values_field.bind_value(
            self._format_values(node),
            partial(distribution_commands.set_values, session, node.id),
            is_new_target=is_new_node,
        )

    def build_hint_blocks(self, node: Node[TemplateId]) -> list[Block]:
        """Return the validation error or the usage hint to display below the form."""
        session = self._session
        if node.id not in session.network.nodes:
            return []
        if node.is_fixed:
            return [
                build_row(
                    Span(
                        "Not random: it lies on no path. Name it in a mean or a variance.",
                        SMALL_STYLE,
                    )
                )
            ]
        ground_node = session.ground_network.nodes[session.selection.get_instance_id(node.id)]
        if error_message := ground_node.error_message:
            has_both_expressions = (
                isinstance(node.cpd, GaussianExpressions) and node.cpd.mean and node.cpd.variance
            )
            return [
                build_row(
                    Span(error_message, SpanStyle("error") if has_both_expressions else SMALL_STYLE)
                )
            ]
        inactive_ids = session.state.query.evidence.inactive_observations
        if inactive_count := sum(
            get_template_id(instance_id) == node.id for instance_id in inactive_ids
        ):
            verb = "is" if inactive_count == 1 else "are"
            text = (
                f"{format_count(inactive_count, 'value')} here {verb} kept, but not "
                "observed now. Press O to observe it again."
            )
            return [build_row(Span(text, SMALL_STYLE))]
        if node.is_gaussian:
            text = "The mean is linear in Gaussian nodes. Naming a node draws its arrow."
            return [build_row(Span(text, SMALL_STYLE))]
        return []

    def _format_values(self, node: Node[TemplateId]) -> str:
        network = self._session.network
        query = self._session.state.query
        cache_key = (node, network, query)
        if all(old is new for old, new in zip(self._values_cache_key, cache_key, strict=True)):
            return self._cached_values_text
        fixed_values = node.cpd.values if isinstance(node.cpd, FixedParameter) else None
        values = list(
            map(query.observations.get, network.get_instance_ids(node.id))
            if fixed_values is None
            else fixed_values
        )
        if any(value is not None for value in values[_MAX_LISTED_VALUES:]):
            count_text = format_count(len(values) - values.count(None), "value")
            self._cached_values_text = f"{count_text}: {format_values(node, values[:5])}, …"
        else:
            self._cached_values_text = format_values(node, values[:_MAX_LISTED_VALUES])
        self._values_cache_key = cache_key
        return self._cached_values_text
