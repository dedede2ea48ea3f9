"""The TikZ commands for the nodes, plates, edges, tags and badges of a figure."""

import cmath
import math
from collections.abc import Iterator

from bngui.export.tikz import monitors as tikz_monitors
from bngui.export.tikz.context import TikzContext
from bngui.export.tikz.edge_paths import format_edge_path
from bngui.export.tikz.styles import NO_ENTRY_BAR, format_fill_option, get_style_name
from bngui.formats.latex.escaping import escape_latex, format_name_latex, format_name_math
from bngui.graphics.badges import iter_badges, iter_tags
from bngui.graphics.painters.monitor import NodeMonitor
from bngui.graphics.painters.node_label import NodeLabel
from bngui.graphics.painters.parameter_node import ParameterNodePainter
from bngui.graphics.styles import NODE_BORDER_COLORS, compute_arc_highlights, compute_node_styles
from bngui.layout.geometry import NODE_RADIUS
from bngui.model.diagram import Point
from bngui.text.node_labels import get_display_text
from bngui.viewmodel.highlights import ArcHighlight, NodeHighlight

_STYLED_NODE_HIGHLIGHTS = (
    *NODE_BORDER_COLORS,
    NodeHighlight.HOVERED,
    NodeHighlight.CHANGES_SEPARATION,
    NodeHighlight.REJECTED,
    NodeHighlight.SELECTED,
    NodeHighlight.OBSERVED,
    NodeHighlight.INTERVENED,
    NodeHighlight.LATENT,
)


def iter_node_commands(context: TikzContext) -> Iterator[str]:
    """Yield a named TikZ node for each node."""
    document_state = context.shapes.document_state
    monitor_values = context.shapes.highlights.monitor_values
    node_styles = compute_node_styles(context.shapes, shows_content=True)
    for node_id, shape in sorted(context.node_shapes.items()):
        content = shape.content
        text = get_display_text(document_state.network.nodes[node_id])
        highlight_styles = [
            get_style_name(highlight)
            for highlight in _STYLED_NODE_HIGHLIGHTS
            if node_id in context.shapes.highlights.get_nodes(highlight)
        ]
        if node_id in node_styles and (fill_color := node_styles[node_id].fill_color)[0] == "#":
            highlight_styles.append(format_fill_option(fill_color))
        placement = (
            f"({context.tikz_names[node_id]}) at {context.format_point(shape.outline.center)}"
        )
        if isinstance(content, ParameterNodePainter):
            label_offset = (shape.label_rect or shape.bounds).center - shape.outline.center
            side = ("right", "below", "left", "above")[
                round(cmath.phase(label_offset) / math.pi * 2)
            ]
            label_source = format_name_latex(text)
            if content.value_text:
                label_source += f" \\scriptsize {escape_latex(content.value_text)}"
            yield context.format_node(
                ["parameter", f"label={{{side}:{{{label_source}}}}}"], placement, ""
            )
        elif isinstance(content, NodeMonitor):
            body = tikz_monitors.format_monitor_body(
                _format_label(content.title, text),
                content,
                node_id,
                document_state,
                monitor_values,
            )
            yield context.format_node(["card", *highlight_styles], placement, body)
            if curve := tikz_monitors.format_density_path(content, node_id, monitor_values):
                scale_option = f"scale={context.node_scale:f}" if context.node_scale < 1 else ""
                options = context.use_styles(
                    "density", f"shift=({context.tikz_names[node_id]})", scale_option
                )
                yield f"\\draw{options} {curve};"
        else:
            base_style = "symbol" if content.node_size == (2 * NODE_RADIUS,) * 2 else "word"
            yield context.format_node(
                [base_style, *highlight_styles], placement, _format_label(content, text)
            )


def iter_plate_commands(context: TikzContext) -> Iterator[str]:
    """Yield plates that fit around their members and two corners that reserve label space."""
    network = context.shapes.document_state.network
    plate_names: dict[int, str] = {}
    inverse_scale_option = f"scale={1 / context.node_scale:f}" if context.node_scale < 1 else ""
    for plate_id, rect in context.shapes.plate_rects.items():
        member_names = [
            context.tikz_names[member_id]
            for member_id in sorted(network.get_plate_members(plate_id))
            if member_id in context.node_shapes
        ]
        member_names += [
            inner_name
            for inner_id, inner_name in plate_names.items()
            if network.plates[inner_id].parent_plate_id == plate_id
        ]
        if not member_names:
            continue
        plate_names[plate_id] = f"plate {plate_id}"
        fit = "".join(f"({member})" for member in member_names)
        fit += context.format_corners(rect.expand_by(-18), "")
        index_name = network.plates[plate_id].index_name
        range_text = context.shapes.plates[plate_id].range_text
        label = f"${format_name_math(index_name)}$ = {escape_latex(range_text)}"
        yield context.format_node(
            ["plate", f"fit={{{fit}}}", inverse_scale_option], f"({plate_names[plate_id]})", ""
        )
        yield context.format_node(
            ["plate label"], f"at ({plate_names[plate_id]}.south east)", label
        )


def iter_edge_commands(context: TikzContext) -> Iterator[str]:
    """Yield the arcs and overlay edges, the highlighted ones last."""
    shapes = context.shapes
    highlight_by_arc = compute_arc_highlights(context.shapes.highlights)
    edges = [
        (arc, highlight_by_arc.get(arc), shapes.edges[arc].control_points)
        for arc in shapes.document_state.network.dag.arcs
        if arc in shapes.edges
    ]
    edges += [
        ((edge.source_id, edge.target_id), edge.highlight, shape.control_points)
        for edge, shape in shapes.overlay_edges.items()
    ]
    for arc, arc_highlight, control_points in sorted(edges, key=lambda edge: edge[1] is not None):
        if arc_highlight is not ArcHighlight.HIDDEN and context.tikz_names.keys() >= set(arc):
            options = context.use_styles(get_style_name(arc_highlight) if arc_highlight else "arc")
            yield f"\\draw{options} {format_edge_path(context, arc, control_points)};"


def iter_badge_commands(context: TikzContext) -> Iterator[str]:
    """Yield the tags and the badges."""
    for tag in iter_tags(context.shapes, context.node_shapes.keys()):
        styles = [
            "tag",
            format_fill_option(tag.color, "foreground"),
            "right" if tag.is_beside_node else "",
        ]
        yield context.format_node(
            styles,
            _format_border_anchor(context, tag.node_id, tag.position),
            escape_latex(tag.text),
        )
    for node_id, position, letter, fill_color in iter_badges(
        context.shapes, context.node_shapes.keys()
    ):
        styles = ["badge", format_fill_option(fill_color, "accent")]
        yield context.format_node(
            styles, _format_border_anchor(context, node_id, position), letter or NO_ENTRY_BAR
        )


def _format_border_anchor(context: TikzContext, node_id: int, point: Point) -> str:
    if isinstance(context.node_shapes[node_id].content, NodeMonitor):  # same size as on the canvas
        return f"at {context.format_point(point)}"
    angle = -math.degrees(cmath.phase(point - context.node_shapes[node_id].outline.center))
    return f"at ({context.tikz_names[node_id]}.{round(angle) % 360})"


def _format_label(node_label: NodeLabel, text: str) -> str:
    lines = [line for _, _, line in node_label.lines]
    return "\\\\ ".join(map(escape_latex, lines)) if len(lines) > 1 else format_name_latex(text)
