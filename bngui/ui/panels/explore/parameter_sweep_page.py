"""The Explore page that plots a Gaussian node's posterior against a fixed parameter."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bngui.analysis.parameter_sweep import Curve, DataSeries, list_data_series, sweep_parameter
from bngui.errors import Error
from bngui.formats.tabular.value_lists import parse_values
from bngui.graphics.plots.line_plot import LinePlot, paint_plot
from bngui.inference.findings import build_query_findings
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.network import Network
from bngui.model.node import Node
from bngui.model.plates import get_instance_number, get_template_id
from bngui.model.query import Query
from bngui.progress import ProgressCallback
from bngui.text.posteriors import format_moments
from bngui.ui.files.examples import REGRESSION
from bngui.ui.panels.explore.page import ExplorePage
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.panels.identity_key import IdentityKey
from bngui.ui.widgets import theme
from bngui.ui.widgets.blocks import (
    SMALL_STYLE,
    STRONG_STYLE,
    Block,
    Row,
    Span,
    build_choice_chip,
    build_labeled_row,
    build_note,
    build_row,
)

_SAMPLE_COUNT = 81
_LABEL_WIDTH = 62


class PlotView(QWidget):
    """Paints a line plot, and is hidden while it has none."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Plot", visible=False)
        self.plot: LinePlot | None = None
        self.setFixedHeight(280)

    def show_plot(self, plot: LinePlot | None) -> None:
        """Display `plot`, or hide the widget if it is None."""
        if plot is not self.plot:
            self.plot = plot
            self.setVisible(plot is not None)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plot:
            with QPainter(self) as painter:
                paint_plot(painter, QRectF(self.rect()), self.plot, theme.get_palette())


class ParameterSweepPage(ExplorePage[tuple[LinePlot, list[DataSeries], Curve]]):
    """Selects the target node, the parameter and its range, and runs the sweep."""

    tool = ExploreTool.PARAMETER_SWEEP
    input_placeholder = "A range, such as 0, 1"
    selected_node_id: int | None = None
    selected_parameter_id: int | None = None
    data_set_index = 0
    parameter_range: tuple[float, float] | None = None

    def build_blocks(self) -> list[Block]:
        session = self.session
        network = session.network
        query = session.state.query
        get_caption = session.captions.get_caption
        gaussian_ids = [node_id for node_id, node in network.nodes.items() if node.is_gaussian]
        parameter_ids = [node_id for node_id, node in network.nodes.items() if node.is_fixed]
        if not (gaussian_ids and parameter_ids):
            self.plot = None
            open_example = partial(self.context.open_example, REGRESSION)
            return [
                build_note(
                    "This needs a Gaussian node, and a fixed parameter in some mean or variance."
                ),
                build_row(self.build_link("Open Polynomial regression", open_example)),
            ]
        node_id, parameter_id = self._resolve_selection(gaussian_ids, parameter_ids)
        target_id = session.selection.get_instance_id(node_id)
        swept_id = session.selection.get_instance_id(parameter_id)
        x_label = get_caption(parameter_id)
        if swept_id != parameter_id:
            x_label += f" (copy {get_instance_number(swept_id) + 1:,})"
        y_label = get_caption(target_id)
        arguments = (
            target_id,
            swept_id,
            (x_label, y_label),
            self.parameter_range,
            self.data_set_index,
        )
        result = self.compute_cached(
            (IdentityKey(network), IdentityKey(query), arguments),
            partial(_compute_sweep_plot, network, query, *arguments),
        ).value
        selector_rows = [
            self._build_selector_row("Belief", "node", gaussian_ids, node_id, self._select_node),
            self._build_selector_row(
                "Against", "parameter", parameter_ids, parameter_id, self._select_parameter
            ),
        ]
        if result is None:
            self.plot = None
            return [*selector_rows, *self.build_status_blocks()]
        self.plot, related_data_sets, current_posterior = result
        blocks: list[Block] = [
            build_row(
                Span(f"At {x_label} = {value:g}:  {format_moments((mean, variance))}", STRONG_STYLE)
            )
            for value, mean, variance in zip(*current_posterior, strict=True)
            if not math.isnan(mean)
        ]
        legend = "The line is the mean; the bands are one and two standard deviations."
        if target_id in query.evidence.assignments:
            legend += f" The value of {y_label} itself is left out."
        blocks += [build_row(Span(legend, SMALL_STYLE)), *selector_rows]
        no_data_set_index = len(related_data_sets)  # Clicking the selected data set deselects it.
        data_set_choices = [
            build_choice_chip(
                f"{get_caption(data_set.node_id)} against {get_caption(data_set.parameter_id)}",
                index == self.data_set_index,
                partial(
                    self._select_data_set,
                    no_data_set_index if index == self.data_set_index else index,
                ),
            )
            for index, data_set in enumerate(related_data_sets[:6])
        ]
        if data_set_choices:
            blocks.append(build_labeled_row("Points", data_set_choices, _LABEL_WIDTH))
        return blocks

    def submit_text(self, text: str) -> bool:
        try:
            bounds = parse_values(
                Node(0, "the range", cpd=FixedParameter()), text.replace(" to ", "; "), 2
            )
        except Error:
            bounds = []
        low, high = bounds if len(bounds) == 2 else (None, None)
        if low is None or high is None or not high - low > 1e-9 * max(-low, high, 1e-90):
            self.session.notifier.show_error(
                "Give the range as two numbers, the smaller first: 0, 1."
            )
            return False
        self.parameter_range = (low, high)
        self.refresh_panel()
        return True

    def _resolve_selection(
        self, gaussian_ids: Sequence[int], parameter_ids: Sequence[int]
    ) -> tuple[int, int]:
        """Return the selected node and parameter, with a default for each that is not valid.

        The default node is the last Gaussian child of a parameter, preferably outside plates. The
        default parameter is a parent of that node, preferably one that occurs in its mean.
        """
        nodes = self.session.network.nodes
        if self.selected_node_id is not None and self.selected_node_id in gaussian_ids:
            target_id = self.selected_node_id
        else:
            child_ids = [
                node_id
                for node_id in gaussian_ids
                if any(parent_id in parameter_ids for parent_id in nodes[node_id].parents)
            ]
            target_id = max(
                child_ids or gaussian_ids,
                key=lambda node_id: (nodes[node_id].plate_id is None, node_id),
            )
        if self.selected_parameter_id is not None and self.selected_parameter_id in parameter_ids:
            return target_id, self.selected_parameter_id
        target = nodes[target_id]
        parent_ids = [parent_id for parent_id in target.parents if parent_id in parameter_ids]
        parameter_id = max(
            parent_ids or parameter_ids,
            key=lambda node_id: _is_named_in_mean(nodes[node_id], target),
        )
        return target_id, parameter_id

    def _build_selector_row(
        self,
        label: str,
        list_key: str,
        node_ids: Sequence[int],
        selected_id: int,
        select_node: Callable[[int], None],
    ) -> Row:
        visible_ids, more_links = self.chips.truncate_list(
            ("plot", list_key), node_ids, default_count=8
        )
        spans = [
            build_choice_chip(
                self.session.captions.get_caption(node_id),
                node_id == selected_id,
                partial(select_node, node_id),
                node_ids=(node_id,),
            )
            for node_id in dict.fromkeys([*visible_ids, selected_id])
        ]
        return build_labeled_row(label, [*spans, *more_links], _LABEL_WIDTH)

    def _select_node(self, node_id: int) -> None:
        self.selected_node_id = node_id
        self.refresh_panel()

    def _select_parameter(self, parameter_id: int) -> None:
        self.selected_parameter_id = parameter_id
        self.parameter_range = None
        self.refresh_panel()

    def _select_data_set(self, index: int) -> None:
        self.data_set_index = index
        self.refresh_panel()


def _is_named_in_mean(parameter: Node, node: Node) -> bool:
    return isinstance(node.cpd, GaussianExpressions) and parameter.name in node.cpd.mean


def _compute_sweep_plot(
    network: Network,
    query: Query,
    target_id: int,
    parameter_id: int,
    axis_labels: tuple[str, str],
    parameter_range: tuple[float, float] | None,
    data_set_index: int,
    report_progress: ProgressCallback,
) -> tuple[LinePlot, list[DataSeries], Curve]:
    """Return the plot, the data sets that apply to it, and the posterior at the current value."""
    all_data_sets = list_data_series(network, query, target_id)
    related_data_sets = [
        data_set
        for data_set in all_data_sets
        if _is_related_data_set(
            network, get_template_id(target_id), get_template_id(parameter_id), data_set
        )
    ]
    points = (
        related_data_sets[data_set_index].points if data_set_index < len(related_data_sets) else []
    )
    parameter_cpd = network.nodes[get_template_id(parameter_id)].cpd
    assert isinstance(parameter_cpd, FixedParameter)
    current_value = parameter_cpd.get_value(
        get_instance_number(parameter_id),
        len(network.get_instance_ids(get_template_id(parameter_id))),
    )
    values = np.linspace(
        *(parameter_range or _compute_default_range([x for x, _ in points], current_value)),
        _SAMPLE_COUNT,
    ).tolist()
    if current_value is not None:
        values.append(current_value)
    curve = sweep_parameter(
        network,
        build_query_findings(network.ground_network, query),
        target_id,
        parameter_id,
        values,
        report_progress,
    )
    sampled_curve = Curve(*(array[:_SAMPLE_COUNT] for array in curve))
    current_posterior = Curve(*(array[_SAMPLE_COUNT:] for array in curve))
    return (
        LinePlot(sampled_curve, points, *axis_labels, current_value),
        related_data_sets,
        current_posterior,
    )


def _is_related_data_set(
    network: Network, node_id: int, parameter_id: int, data_set: DataSeries
) -> bool:
    """Return whether `data_set` belongs on the curve of `node_id` against `parameter_id`.

    It does if it is for the same pair, or if the node's mean uses the parameter and the node shares
    a parent with the observed node.
    """
    target_node, observed_node = network.nodes[node_id], network.nodes[data_set.node_id]
    if node_id == data_set.node_id or parameter_id in observed_node.parents:
        return (node_id, parameter_id) == data_set[:2]
    is_in_mean = _is_named_in_mean(network.nodes[parameter_id], target_node)
    return (
        parameter_id in target_node.parents
        and is_in_mean
        and not set(target_node.parents).isdisjoint(observed_node.parents)
    )


def _compute_default_range(
    x_values: list[float], current_value: float | None
) -> tuple[float, float]:
    values = (x_values if current_value is None else [*x_values, current_value]) or [0.0]
    low, high = min(values), max(values)
    has_spread = high - low > 1e-9 * max(-low, high)
    margin = (high - low) * 0.1 if has_spread else (abs(high) * 0.9 or 1)
    return low - margin, high + margin
