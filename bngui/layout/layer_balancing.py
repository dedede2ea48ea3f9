"""Redistribution of nodes over the layers, so that a layout has the shape of its view.

All sizes are those of a top-down layout. The caller transposes them for a left-to-right one.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bngui.layout.geometry import Size
from bngui.layout.layer_assignment import LayerAssignment, Layering, compute_total_span
from bngui.model.dag import AdjacencyMap, Dag

DUMMY_WIDTH = 9.0  # the width that an arc occupies in a layer that it crosses
MAX_USEFUL_ZOOM = 1.25  # a view that fits a diagram magnifies it no further
_LAYER_GAP_PER_ARC = 2.0
_WIDTH_LIMIT_RATIO = 0.94  # between consecutive width limits
_MAX_WIDTH_FACTOR = 2.2  # of the first width limit, relative to a layout with no empty area
_SPAN_PENALTY_EXPONENT = 0.2  # doubling the total arc span must gain 15% of zoom


class Spacing(NamedTuple):
    """The gap between adjacent nodes of a layer, and that between adjacent layers."""

    node_gap: float
    layer_gap: float


class ScoredLayering(NamedTuple):
    """A layering, and the zoom at which it fits the view, reduced by a penalty for long arcs."""

    layering: Layering
    score: float


def compute_fitting_zoom(size: Size, view_size: Size) -> float:
    """Return the largest zoom at which a rectangle of `size` fits in `view_size`."""
    return min(view_size[0] / max(size[0], 1), view_size[1] / max(size[1], 1))


def measure_layering(
    dag: Dag, layering: Layering, sizes: Mapping[int, Size], spacing: Spacing
) -> Size:
    """Return the smallest size of a layout with `layering` and a dummy vertex in every long arc."""
    width = max(_compute_layer_widths(dag, layering, sizes, spacing)) - spacing.node_gap
    return width, _compute_height(layering, sizes, spacing)


def widen_layer_gap(dag: Dag, layering: Layering, spacing: Spacing) -> Spacing:
    """Return `spacing` with room for the mean number of arcs between two layers."""
    arc_count = compute_total_span(dag, layering) / max(1, *layering.values())
    return spacing._replace(layer_gap=max(spacing.layer_gap, arc_count * _LAYER_GAP_PER_ARC))


def balance_layers(
    dag: Dag, layering: Layering, sizes: Mapping[int, Size], spacing: Spacing, view_size: Size
) -> ScoredLayering:
    """Return the best of `layering` and of layerings with narrower layers."""
    min_span = max(1, compute_total_span(dag, layering))

    def score_layering(candidate: Layering) -> ScoredLayering:
        size = measure_layering(dag, candidate, sizes, widen_layer_gap(dag, candidate, spacing))
        zoom = compute_fitting_zoom(size, view_size)
        span_ratio = max(1, compute_total_span(dag, candidate) / min_span)
        return ScoredLayering(
            candidate, min(zoom, MAX_USEFUL_ZOOM) / span_ratio**_SPAN_PENALTY_EXPONENT
        )

    candidates = [layering, *_iter_narrower_layerings(dag, layering, sizes, spacing, view_size)]
    return max(map(score_layering, candidates), key=lambda candidate: candidate.score)


def wrap_layers(
    assignment: LayerAssignment, sizes: Mapping[int, Size], spacing: Spacing, view_size: Size
) -> ScoredLayering:
    """Split each wide layer into rows that take its nodes in turn, in near-linear time."""
    layers: list[list[int]] = [[] for _ in range(max(assignment.layering.values()) + 1)]
    for node_id in sorted(assignment.layering, key=assignment.sort_key_by_node.__getitem__):
        layers[assignment.layering[node_id]].append(node_id)
    widths = [sum([sizes[node_id][0] + spacing.node_gap for node_id in layer]) for layer in layers]
    heights = [
        max([sizes[node_id][1] for node_id in layer], default=0) + spacing.layer_gap
        for layer in layers
    ]

    def compute_zoom(max_width: float) -> float:
        height = sum(
            math.ceil(width / max_width) * height
            for width, height in zip(widths, heights, strict=True)
        )
        return compute_fitting_zoom((max_width, height), view_size)

    max_width = max(widths)
    while compute_zoom(max_width * _WIDTH_LIMIT_RATIO) > compute_zoom(max_width):
        max_width *= _WIDTH_LIMIT_RATIO
    layering = {}
    first_row = 0
    for layer, width in zip(layers, widths, strict=True):
        row_count = min(len(layer), math.ceil(width / max_width))
        for index, node_id in enumerate(layer):
            layering[node_id] = first_row + index % row_count
        first_row += row_count
    return ScoredLayering(layering, compute_zoom(max_width))


def _compute_height(layering: Layering, sizes: Mapping[int, Size], spacing: Spacing) -> float:
    heights = [0.0] * (max(layering.values()) + 1)
    for node_id, layer in layering.items():
        heights[layer] = max(heights[layer], sizes[node_id][1])
    return sum(heights) + spacing.layer_gap * (len(heights) - 1)


def _compute_layer_widths(
    dag: Dag, layering: Layering, sizes: Mapping[int, Size], spacing: Spacing
) -> list[float]:
    widths = [0.0] * (max(layering.values()) + 1)
    for node_id, layer in layering.items():
        widths[layer] += sizes[node_id][0] + spacing.node_gap
    for parent_id, child_id in dag.arcs:
        for layer in range(layering[parent_id] + 1, layering[child_id]):
            widths[layer] += DUMMY_WIDTH
    return widths


def _iter_narrower_layerings(
    dag: Dag, layering: Layering, sizes: Mapping[int, Size], spacing: Spacing, view_size: Size
) -> Iterator[Layering]:
    """Yield layerings for decreasing width limits, until their height is what limits the zoom."""
    initial_width, initial_height = measure_layering(dag, layering, sizes, spacing)
    widths = {node_id: sizes[node_id][0] + spacing.node_gap for node_id in layering}
    area = sum(widths[node_id] * (sizes[node_id][1] + spacing.layer_gap) for node_id in layering)
    dense_width = math.sqrt(area * view_size[0] / view_size[1])
    max_width = min(initial_width + spacing.node_gap, _MAX_WIDTH_FACTOR * dense_width)
    min_width = max(view_size[0] * initial_height / view_size[1], view_size[0] / MAX_USEFUL_ZOOM)
    while max_width > min_width:
        max_width *= _WIDTH_LIMIT_RATIO
        heights = []
        for is_reversed in (False, True):
            candidate = _schedule_nodes(dag, widths, max_width, is_reversed)
            _shorten_arcs(
                dag,
                candidate,
                widths,
                _compute_layer_widths(dag, candidate, sizes, spacing),
                max_width,
            )
            widened_spacing = widen_layer_gap(dag, candidate, spacing)
            heights.append(_compute_height(candidate, sizes, widened_spacing))
            yield candidate
        min_width = max(min_width, view_size[0] * min(heights) / view_size[1])


def _schedule_nodes(
    dag: Dag, widths: Mapping[int, float], max_width: float, is_reversed: bool
) -> Layering:
    """Fill the layers in turn up to `max_width`, by list scheduling with the longest path first.

    If `is_reversed`, the scheduling starts at the last layer.
    """
    predecessors: AdjacencyMap = dag.children if is_reversed else dag.parents
    successors: AdjacencyMap = dag.parents if is_reversed else dag.children
    path_lengths: dict[int, int] = {}
    for node_id in dag.topological_order[:: 1 if is_reversed else -1]:
        path_lengths[node_id] = 1 + max([path_lengths[i] for i in successors[node_id]], default=0)
    pending_counts = {node_id: len(predecessors[node_id]) for node_id in widths}
    ready_ids = [node_id for node_id, count in pending_counts.items() if not count]
    layers: list[list[int]] = []
    open_arc_count = 0
    while ready_ids:
        ready_ids.sort(key=lambda i: (-path_lengths[i], len(successors[i]) - len(predecessors[i])))
        layer: list[int] = []
        deferred_ids = []
        layer_width = open_arc_count * DUMMY_WIDTH
        for node_id in ready_ids:
            added_width = widths[node_id] - len(predecessors[node_id]) * DUMMY_WIDTH
            if not layer or added_width <= 0 or layer_width + added_width <= max_width:
                layer.append(node_id)
                layer_width += added_width
            else:
                deferred_ids.append(node_id)
        ready_ids = deferred_ids
        for node_id in layer:
            open_arc_count += len(successors[node_id]) - len(predecessors[node_id])
            for successor_id in successors[node_id]:
                pending_counts[successor_id] -= 1
                if not pending_counts[successor_id]:
                    ready_ids.append(successor_id)
        layers.append(layer)
    return {
        node_id: index
        for index, layer in enumerate(layers[::-1] if is_reversed else layers)
        for node_id in layer
    }


def _shorten_arcs(
    dag: Dag,
    layering: Layering,
    widths: Mapping[int, float],
    layer_widths: list[float],
    max_width: float,
) -> None:
    """Move nodes in `layering` toward the side with more arcs, where a layer has room for them."""
    for node_id in (*dag.topological_order[::-1], *dag.topological_order):
        parent_ids, child_ids = dag.parents[node_id], dag.children[node_id]
        if len(parent_ids) == len(child_ids):
            continue
        layer = layering[node_id]
        if len(child_ids) > len(parent_ids):
            step, last_layer = 1, min(layering[child_id] for child_id in child_ids) - 1
        else:
            step, last_layer = -1, max(layering[parent_id] for parent_id in parent_ids) + 1
        fewer, more = sorted([len(parent_ids) * DUMMY_WIDTH, len(child_ids) * DUMMY_WIDTH])
        for target_layer in range(last_layer, layer, -step):
            if layer_widths[target_layer] + widths[node_id] - more <= max_width:
                layer_widths[target_layer] += widths[node_id] - more
                layer_widths[layer] += fewer - widths[node_id]
                for crossed_layer in range(layer + step, target_layer, step):
                    layer_widths[crossed_layer] += fewer - more
                layering[node_id] = target_layer
                break
    index_by_layer = {layer: index for index, layer in enumerate(sorted(set(layering.values())))}
    layering.update({node_id: index_by_layer[layer] for node_id, layer in layering.items()})
