"""Commands that set a node's CPD type, its expressions and its values."""

from collections.abc import Callable, Sequence

from bngui.edits import gaussians as gaussian_edits
from bngui.formats.tabular.value_lists import parse_values
from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout.monitor_layout import remove_monitor_overlaps
from bngui.model.cpds.base import Cpd
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import TemplateId
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.ui.commands.plates import apply_lossy_edit, resolve_plate_overlaps
from bngui.ui.session.session import Session


def set_cpd_type(session: Session, node_ids: Sequence[int], cpd: Cpd) -> None:
    """Give `node_ids` the type of `cpd`, and warn of discrete parents of a Gaussian node."""
    template_ids = list(dict.fromkeys(map(get_template_id, node_ids)))
    command_name = f"Make {session.captions.describe_items(template_ids)} {cpd.variable_type.value}"

    had_parameters = any(
        not session.network.nodes[node_id].cpd.is_empty for node_id in template_ids
    )

    def apply_cpd_type(document_state: DocumentState) -> DocumentState:
        document_state = gaussian_edits.set_variable_type(document_state, template_ids, cpd)
        return remove_monitor_overlaps(document_state, measure_node_sizes(document_state))

    is_accepted = apply_lossy_edit(session, command_name, apply_cpd_type)
    if is_accepted and isinstance(cpd, GaussianExpressions):
        template_nodes = session.network.nodes
        discrete_parent_ids = {
            parent_id
            for node_id in template_ids
            for parent_id in template_nodes[node_id].parents
            if template_nodes[parent_id].is_discrete
        }
        if discrete_parent_ids and not had_parameters:
            names = session.captions.format_list(sorted(discrete_parent_ids), 3)
            session.notifier.show_message(
                f"For numbers, its parents must be Gaussian too: {names}."
            )


def toggle_cpd_type(
    session: Session, node_ids: Sequence[int], cpd: GaussianExpressions | FixedParameter
) -> None:
    """Give `node_ids` the type of `cpd`, or make them tabular if they all have that type."""
    cpd_types = {type(session.network.nodes[get_template_id(node_id)].cpd) for node_id in node_ids}
    set_cpd_type(session, node_ids, TabularCpd() if cpd_types == {type(cpd)} else cpd)


def set_expression(session: Session, node_id: TemplateId, field_name: str, text: str) -> bool:
    """Set the expression `field_name` of a Gaussian node, and return whether it was accepted."""
    command_name = f"Set the {field_name} of {session.captions.get_caption(node_id)}"
    return session.apply_edit(
        command_name,
        lambda document_state: gaussian_edits.set_expression(
            document_state, node_id, field_name, text
        ),
    )


def set_values(session: Session, node_id: TemplateId, text: str) -> bool:
    """Parse `text` as a fixed parameter's values, or as observations of a node's instances."""
    old_network = session.network
    node = old_network.nodes[node_id]
    assign_values: Callable[..., DocumentState] = (
        gaussian_edits.set_fixed_values if node.is_fixed else gaussian_edits.observe_instances
    )
    noun = "values" if node.is_fixed else "observations"
    command_name = f"Set the {noun} of {session.captions.get_caption(node_id)}"

    def parse_and_assign(document_state: DocumentState) -> DocumentState:
        values = parse_values(node, text, len(old_network.get_instance_ids(node_id)))
        return resolve_plate_overlaps(assign_values(document_state, node_id, values))

    is_accepted = session.apply_edit(command_name, parse_and_assign)
    if is_accepted and session.network.plates != old_network.plates:
        session.notifier.show_message(
            f"The plate grew to {len(session.network.get_instance_ids(node_id)):,} copies, to "
            f"hold them."
        )
    return is_accepted
