"""Commands that position nodes: Arrange, alignment and even spacing."""

from collections.abc import Callable

from bngui.graphics.painters.monitor import measure_node_sizes
from bngui.layout import alignment, arrangement
from bngui.model.diagram import Diagram, LayoutDirection
from bngui.ui.commands.annotations import add_table_margins, reposition_tables
from bngui.ui.session.session import Session
from bngui.ui.session.worker import Worker


def align_selected_nodes(session: Session, *, in_row: bool) -> None:
    """Align the selected nodes in a row if `in_row`, or else in a column."""
    node_ids = session.selection.node_ids
    command_name = f"Align {session.captions.describe_items(node_ids)}"
    session.apply_edit(
        command_name,
        lambda document_state: alignment.align_nodes(
            document_state, node_ids, measure_node_sizes(document_state), in_row=in_row
        ),
    )


def distribute_selected_nodes(session: Session) -> None:
    """Space the selected nodes evenly."""
    node_ids = session.selection.node_ids
    command_name = f"Space {session.captions.describe_items(node_ids)} evenly"
    session.apply_edit(
        command_name,
        lambda document_state: alignment.distribute_nodes(document_state, node_ids),
    )


def arrange_nodes(
    session: Session,
    worker: Worker,
    on_arranged: Callable[[], object],
    direction: LayoutDirection = "auto",
) -> None:
    """Lay out the selected nodes, or all nodes if fewer than two are selected, on `worker`.

    `on_arranged` is called after a layout of all nodes has been applied.
    """
    initial_state, view_size = session.state, session.view_size
    selected_ids = session.selection.node_ids
    is_partial = 1 < len(selected_ids) < len(session.network.nodes)
    node_ids = selected_ids if is_partial else tuple(session.network.nodes)
    sizes = measure_node_sizes(initial_state)
    layout_sizes = add_table_margins(initial_state, sizes)

    def apply_layout(layout: Diagram) -> None:
        if session.network.dag != initial_state.network.dag or (
            measure_node_sizes(session.state) != sizes
        ):
            session.notifier.show_error(
                "The network changed while it was being arranged. Try again."
            )
            return
        session.apply_edit(
            f"Arrange {session.captions.describe_items(node_ids)}" if is_partial else "Arrange",
            lambda document_state: reposition_tables(
                arrangement.apply_layout(document_state, layout, sizes), node_ids
            ),
        )
        if is_partial:
            session.scroll_requested.emit(list(node_ids))
        else:
            on_arranged()

    worker.submit_task(
        "Arranging",
        lambda _: arrangement.compute_layout(
            initial_state, node_ids, layout_sizes, view_size, direction
        ),
        apply_layout,
    )
