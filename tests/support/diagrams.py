"""Diagram shapes with the highlights of seeded queries, built without a window."""

from dataclasses import replace

from bngui.export.figure_content import ExportOptions, build_figure_content, build_view_highlights
from bngui.graph.d_separation import compute_d_separation
from bngui.graphics.shape_builder import build_diagram_shapes
from bngui.model.evidence import Evidence
from bngui.model.lesson import LessonView
from bngui.model.query import Query
from bngui.progress import ignore_progress
from bngui.viewmodel.highlights import Highlights, with_posteriors


def build_base_shapes(document_state, shows_monitors):
    """Return the shapes of `document_state`, with positions and with posteriors if it has bars."""
    options = ExportOptions(shows_monitors=shows_monitors)
    return build_diagram_shapes(
        *build_figure_content(document_state, Highlights(), LessonView(), options, ignore_progress)
    )


def with_random_query(shapes, rng):
    """Return `shapes` with random X, Y and observed nodes, and the tags of a Markov blanket."""
    network = shapes.document_state.network
    x_id, y_id, blanket_id, *observed_ids = rng.sample(sorted(shapes.nodes), rng.randint(3, 6))
    evidence = Evidence(dict.fromkeys(observed_ids[:2], 0))
    query = Query((x_id,), (y_id,), tuple(observed_ids), evidence=evidence)
    document_state = replace(shapes.document_state, query=query)
    view = LessonView(blanket_node_id=blanket_id if rng.random() < 0.5 else None)
    highlights = with_posteriors(
        build_view_highlights(document_state, compute_d_separation(network.dag, query), view),
        document_state,
        shapes.nodes.keys(),
        shapes.highlights.monitor_values,
    )
    return replace(shapes, document_state=document_state, highlights=highlights)


def build_query_shapes(document_state):
    """Return the shapes of `document_state`, with the highlights of its own query."""
    result = compute_d_separation(document_state.network.dag, document_state.query)
    highlights = build_view_highlights(document_state, result, LessonView())
    return build_diagram_shapes(document_state, highlights)
