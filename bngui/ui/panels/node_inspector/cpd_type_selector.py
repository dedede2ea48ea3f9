"""The rows of the node inspector that select the CPD type and list the enclosing plates."""

from collections.abc import Callable
from functools import partial

from bngui.edits import nodes as node_edits
from bngui.edits import plates as plate_edits
from bngui.edits.gaussians import set_variable_type
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.ids import TemplateId
from bngui.model.node import Node
from bngui.model.plates import get_instance_number
from bngui.model.state import DocumentState
from bngui.ui.commands import distributions as distribution_commands
from bngui.ui.commands import plates as plate_commands
from bngui.ui.session.session import Session
from bngui.ui.widgets.blocks import CHIP_STYLE, Block, Span, build_choice_chip, build_labeled_row


def build_cpd_type_blocks(
    session: Session, node: Node[TemplateId], edit_plate: Callable[[int], None], label_width: float
) -> list[Block]:
    """Return the rows for the CPD type, the plates and the parameter tying of `node`."""
    node_id = node.id
    type_choices = [
        build_choice_chip(
            "Full table",
            node.is_discrete and not node.is_noisy_max,
            partial(_convert_to_tabular, session, node_id),
            "A row for each combination of parents",
        )
    ]
    if node.parents or node.is_noisy_max:
        noisy_label = "Noisy-OR" if len(node.states) < 3 else "Noisy-MAX"
        tip = "A row for each cause alone; the worst effect wins"
        type_choices.append(
            build_choice_chip(
                noisy_label,
                node.is_noisy_max,
                partial(_convert_to_noisy_max, session, node_id),
                tip,
            )
        )
    set_cpd_type = partial(distribution_commands.set_cpd_type, session, [node_id])
    type_choices.append(
        build_choice_chip(
            "Gaussian",
            node.is_gaussian,
            partial(set_cpd_type, GaussianExpressions()),
            "A real number, with a mean and a variance",
        )
    )
    if not node.parents:
        type_choices.append(
            build_choice_chip(
                "Fixed",
                node.is_fixed,
                partial(set_cpd_type, FixedParameter()),
                "A parameter that is not random",
            )
        )
    blocks: list[Block] = [build_labeled_row("Kind", type_choices, label_width)]
    for plate in session.network.get_plate_path(node):
        index = session.selection.get_instance_index(plate.id)
        select_instance = partial(session.selection.set_instance_index, plate.id)
        spans = [
            Span(
                f"{plate.index_name} = 1…{plate.count:,}",
                CHIP_STYLE,
                tooltip="Click to change the index or the count. × removes the plate.",
                on_activate=partial(edit_plate, plate.id),
                on_remove=partial(plate_commands.remove_plate, session, plate.id),
            ),
            Span(
                "‹",
                CHIP_STYLE,
                tooltip="The copy before",
                leading_space=8,
                on_activate=partial(select_instance, index - 1),
            ),
            Span(f"copy {index + 1:,}"),
            Span(
                "›",
                CHIP_STYLE,
                tooltip="The next copy",
                on_activate=partial(select_instance, index + 1),
            ),
        ]
        blocks.append(build_labeled_row("Plate", spans, label_width))
    if node.plate_id is not None and node.is_discrete:
        name = session.captions.get_caption(node_id)
        instance_index = get_instance_number(session.selection.get_instance_id(node_id))
        tie_parameters = partial(
            session.apply_edit,
            f"Let the copies of {name} share a table",
            lambda document_state: plate_edits.tie_parameters(
                document_state, node_id, instance_index
            ),
        )
        untie_parameters = partial(
            session.apply_edit,
            f"Give each copy of {name} a table",
            lambda document_state: plate_edits.untie_parameters(document_state, node_id),
        )
        tying_choices = [
            build_choice_chip(
                "Share a table",
                not node.has_untied_parameters,
                tie_parameters,
                "That of the copy shown",
            ),
            build_choice_chip(
                "One each",
                node.has_untied_parameters,
                untie_parameters,
                "The table gets rows for each copy",
            ),
        ]
        blocks.append(build_labeled_row("Copies", tying_choices, label_width))
    return blocks


def _convert_to_tabular(session: Session, node_id: TemplateId) -> None:
    if not session.network.nodes[node_id].is_discrete:
        distribution_commands.set_cpd_type(session, [node_id], TabularCpd())
    else:
        undo_text = f"Give {session.captions.get_caption(node_id)} a full table"
        session.apply_edit(
            undo_text, lambda document_state: node_edits.convert_to_tabular(document_state, node_id)
        )


def _convert_to_noisy_max(session: Session, node_id: TemplateId) -> None:
    def convert_cpd(document_state: DocumentState) -> DocumentState:
        document_state = plate_edits.tie_parameters(
            set_variable_type(document_state, [node_id], TabularCpd()),
            node_id,
            get_instance_number(session.selection.get_instance_id(node_id)),
        )
        return node_edits.convert_to_noisy_max(document_state, node_id)

    node = session.network.nodes[node_id]
    is_applied = not node.is_noisy_max and session.apply_edit(
        f"Make {session.captions.get_caption(node_id)} noisy", convert_cpd
    )
    if is_applied and not node.cpd.is_empty:
        session.notifier.show_message(
            "Rows with at most one cause present are kept where they can be; the others "
            "now follow from them. Undo brings the full table back."
        )
