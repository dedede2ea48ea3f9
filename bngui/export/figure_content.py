"""The content of an exported figure, computed with no window: highlights and posteriors."""

from dataclasses import replace
from typing import NamedTuple

from bngui.errors import Error, QueryError, capture_error
from bngui.graph.d_separation import DSeparationResult
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.inference.discrete.mpe import compute_mpe
from bngui.inference.engine import InferenceEngine
from bngui.inference.findings import build_query_findings
from bngui.layout.monitor_layout import set_monitors
from bngui.layout.node_placement import assign_missing_positions
from bngui.model.lesson import LessonView
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback
from bngui.viewmodel.highlights import (
    ArcHighlight,
    Highlights,
    NodeHighlight,
    build_graph_highlights,
    with_posteriors,
)
from bngui.viewmodel.monitor_values import InferenceResult, MonitorValues, build_monitor_values
from bngui.viewmodel.plate_projection import PlateProjection

_ESSENTIAL_HIGHLIGHTS = (NodeHighlight.OBSERVED, NodeHighlight.INTERVENED, NodeHighlight.LATENT)


class ExportOptions(NamedTuple):
    """The optional parts of an exported figure."""

    shows_highlights: bool = True  # If False, only `_ESSENTIAL_HIGHLIGHTS` and cut arcs remain.
    shows_monitors: bool | None = None  # None keeps the diagram's setting.
    shows_legend: bool = True


def build_view_highlights(
    document_state: DocumentState, separation_result: DSeparationResult, view: LessonView
) -> Highlights:
    """Return the graph highlights for the path and the Markov blanket that `view` selects."""
    paths = separation_result.paths
    path = paths[min(view.path_index, len(paths) - 1)] if paths else None
    return build_graph_highlights(
        document_state.network, separation_result, path, get_blanket_node_id(document_state, view)
    )


def get_blanket_node_id(document_state: DocumentState, view: LessonView) -> int | None:
    """Return the ground node whose Markov blanket `view` highlights, or None."""
    if (
        view.blanket_node_id is None
        or document_state.diagram.has_any_monitor
        or document_state.network.nodes[view.blanket_node_id].is_fixed
    ):
        return None
    return document_state.network.get_instance_id(
        view.blanket_node_id, view.instance_index_by_plate
    )


def build_figure_content(
    document_state: DocumentState,
    highlights: Highlights,
    view: LessonView,
    options: ExportOptions,
    report_progress: ProgressCallback,
) -> tuple[DocumentState, Highlights]:
    """Return the state and highlights to display, after layout and plate projection.

    `highlights` holds the graph highlights; this function adds the posteriors.
    """
    if not document_state.network.nodes:
        raise QueryError("There is nothing to draw: the network has no nodes.")
    document_state = assign_missing_positions(document_state, measure_node_sizes(document_state))
    if options.shows_monitors not in (None, document_state.diagram.has_any_monitor):
        document_state = set_monitors(
            document_state, None, bool(options.shows_monitors), measure_node_sizes
        )
    projection = PlateProjection(document_state, view.instance_index_by_plate, measure_node_sizes)
    result = _run_inference(document_state, options, report_progress)
    previous_values = highlights.monitor_values if options.shows_highlights else MonitorValues()
    posterior_highlights = with_posteriors(
        highlights,
        document_state,
        projection.visible_ground_ids,
        build_monitor_values(result, previous_values.get_previous),
    )
    if options.shows_highlights:
        return projection.displayed_state, projection.project_highlights(
            replace(posterior_highlights, tags={**posterior_highlights.tags, **highlights.tags})
        )
    essential_highlights = replace(
        posterior_highlights,
        nodes={highlight: highlights.get_nodes(highlight) for highlight in _ESSENTIAL_HIGHLIGHTS},
        arcs={ArcHighlight.CUT: highlights.get_arcs(ArcHighlight.CUT)},
        callouts=(),
        overlay_edges=(),
    )
    return projection.displayed_state, replace(
        projection.project_highlights(essential_highlights), tags={}
    )


def _run_inference(
    document_state: DocumentState, options: ExportOptions, report_progress: ProgressCallback
) -> InferenceResult:
    """Compute the results that the figure shows. It displays an error as a warning."""
    network, query = document_state.network.ground_network, document_state.query
    shows_mpe = query.show_mpe and options.shows_highlights
    if not (document_state.diagram.has_any_monitor or shows_mpe):
        return InferenceResult()
    try:
        findings = build_query_findings(network, query)
        posteriors = InferenceEngine(network, report_progress=report_progress).compute_marginals(
            findings, report_progress
        )
    except Error as error:
        return InferenceResult(error)
    if not shows_mpe:
        return InferenceResult(posteriors)
    mpe = capture_error(lambda: compute_mpe(network, findings, report_progress=report_progress))
    return InferenceResult(posteriors, mpe)
