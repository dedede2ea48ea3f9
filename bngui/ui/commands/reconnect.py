"""The command that moves one end of an arc to another node."""

from bngui.edits import structure as structure_edits
from bngui.edits.annotations import set_arc_label
from bngui.model.dag import Arc
from bngui.model.state import DocumentState
from bngui.ui.commands.structure import apply_marginalizing_edit
from bngui.ui.session.session import Session


def reconnect_arc(session: Session, old_arc: Arc, new_arc: Arc) -> None:
    """Replace `old_arc` with `new_arc`, which inherits its label and is then selected."""

    def replace_arc(
        document_state: DocumentState, marginalizer: structure_edits.ParentDistributionProvider
    ) -> DocumentState:
        label = document_state.diagram.annotations.label_by_arc.get(old_arc)
        document_state = structure_edits.add_arcs(
            structure_edits.remove_items(document_state, (), [old_arc], marginalizer), [new_arc]
        )
        return set_arc_label(document_state, new_arc, label) if label else document_state

    old_text, new_text = (session.captions.describe_items(arcs=[arc]) for arc in (old_arc, new_arc))
    if apply_marginalizing_edit(session, f"Change {old_text} to {new_text}", replace_arc):
        session.selection.select_items(arcs=[new_arc])
