"""The tooltips of the canvas."""

from bngui.text.posteriors import format_precise_moments
from bngui.ui.canvas.hit_testing import Hit
from bngui.ui.canvas.session_view import SessionView

_MIN_LEGIBLE_ZOOM = 0.8  # Below this zoom, a name may be abbreviated or hidden.


def format_tooltip(canvas: SessionView, hit: Hit) -> str:
    """Return the precise value of a monitor row, or else the name, notes and error of a node."""
    if hit.node_id is None:
        return ""
    network = canvas.shapes.document_state.network
    node = network.nodes[hit.node_id]
    posteriors = canvas.session.inference.posteriors
    if posteriors and hit.state_index is not None:
        instance_id = canvas.projection.get_instance_id(hit.node_id)
        if (marginal := posteriors.get_marginal(instance_id)) is None:
            return posteriors.get_cpd_error(posteriors.missing_cpd_by_node[instance_id])
        if node.is_gaussian:
            return format_precise_moments(marginal)
        return f"{node.states[hit.state_index]}: {marginal[hit.state_index]:.6g}"
    error_message = "" if node.cpd.is_empty else network.get_cpt_error(node)
    name = node.name if node.label or canvas.view_transform.zoom < _MIN_LEGIBLE_ZOOM else ""
    return "\n".join(filter(None, (name, node.notes, error_message)))
