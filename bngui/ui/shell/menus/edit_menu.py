"""The actions of the Edit menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from bngui.formats.registry import GRAPH_LANGUAGES
from bngui.layout.geometry import Rect
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.canvas.keyboard_navigation import select_next_arc
from bngui.ui.commands import annotations as annotation_commands
from bngui.ui.commands import clipboard, history
from bngui.ui.session.session import Session
from bngui.ui.shell.action_factories import (
    create_clipboard_action,
    has_nodes,
)
from bngui.ui.shell.action_specs import ActionId, ActionSpec, ContextTarget, MenuSpec
from bngui.ui.shell.command_line_edit import CommandLineEdit
from bngui.ui.widgets.text_fields import can_undo_typing

if TYPE_CHECKING:  # imported on first use, to keep start-up short
    from bngui.ui.files.export_controller import ExportController


def build_edit_menu(
    session: Session,
    canvas: EditorView,
    command_line: CommandLineEdit,
    get_exporter: Callable[[], ExportController],
) -> MenuSpec:
    """Return the Edit menu: undo, the clipboard, selection and search."""
    selection, undo_group = session.selection, session.document.undo_group

    def create_copy_action(name: str, suffix: str, shortcuts: str = "") -> ActionSpec:
        return ActionSpec(
            f"Copy as {name}",
            lambda: get_exporter().copy_figure(suffix),
            shortcuts,
            has_nodes(session),
        )

    def reveal_selection() -> None:
        if selection.node_ids:
            canvas.ensure_visible(selection.node_ids)
        elif keys := canvas.shapes.annotations.keys() & selection.annotation_keys:
            rects = (canvas.shapes.annotations[key].bounds for key in keys)
            canvas.ensure_rect_visible(Rect.from_rects(rects))

    def duplicate_and_reveal() -> None:
        if clipboard.duplicate_selection(session):
            reveal_selection()

    def paste_at_pointer() -> None:
        if clipboard.paste_clipboard(session, canvas.get_insertion_point()):
            reveal_selection()

    return MenuSpec(
        "&Edit",
        context_order=2,
        items=(
            ActionSpec(
                "&Undo",
                partial(history.undo_last_edit, session),
                "Ctrl+Z",
                lambda: undo_group.canUndo() or can_undo_typing(),
                keeps_pending_text=True,
                id=ActionId.UNDO,
            ),
            ActionSpec(
                "&Redo",
                partial(history.redo_last_edit, session),
                "Ctrl+Shift+Z Ctrl+Y",
                lambda: undo_group.canRedo() or can_undo_typing(redo=True),
                keeps_pending_text=True,
                id=ActionId.REDO,
            ),
            None,
            create_clipboard_action(
                "Cu&t",
                "Ctrl+X",
                lambda widget: widget.cut(),
                partial(clipboard.cut_selection, session),
                ContextTarget.NODE | ContextTarget.ANNOTATION,
            ),
            create_clipboard_action(
                "&Copy",
                "Ctrl+C",
                lambda widget: widget.copy(),
                partial(clipboard.copy_selection, session),
                ContextTarget.NODE | ContextTarget.ANNOTATION,
            ),
            MenuSpec(
                "Cop&y As",
                (
                    create_copy_action("a Picture", ".png", "Ctrl+Shift+C"),
                    create_copy_action("SVG", ".svg"),
                    create_copy_action("PDF", ".pdf"),
                    create_copy_action("TikZ", ".tex"),
                    None,
                    ActionSpec(
                        "Copy the Table as LaTeX",
                        lambda: get_exporter().copy_cpt_as_latex(),
                        "",
                        lambda: selection.single_node and selection.single_node.is_discrete,
                    ),
                    ActionSpec(
                        "Copy the Factorisation as LaTeX",
                        lambda: get_exporter().copy_factorization_as_latex(),
                        "",
                        has_nodes(session),
                    ),
                    None,
                    *(
                        ActionSpec(
                            f"Copy as {language.name}",
                            partial(clipboard.copy_as_format, session, language),
                            "",
                            has_nodes(session),
                        )
                        for language in GRAPH_LANGUAGES
                    ),
                ),
            ),
            create_clipboard_action(
                "&Paste",
                "Ctrl+V",
                lambda widget: widget.paste(),
                paste_at_pointer,
                ContextTarget.CANVAS,
            ),
            ActionSpec(
                "Dup&licate",
                duplicate_and_reveal,
                "Ctrl+D",
                lambda: selection.node_ids or selection.annotation_keys,
                context=ContextTarget.NODE | ContextTarget.ANNOTATION,
            ),
            ActionSpec(
                "&Edit Annotation",
                lambda: canvas.annotation_editing.edit_annotation(selection.annotation_keys[0]),
                is_enabled=lambda: len(selection.annotation_keys) == 1,
                context=ContextTarget.ANNOTATION,
                search_terms="rename group text box label",
            ),
            ActionSpec(
                "&Delete",
                partial(annotation_commands.delete_selection, session),
                "Del Backspace",
                lambda: not selection.is_empty,
                context=ContextTarget.NODE | ContextTarget.ARC | ContextTarget.ANNOTATION,
            ),
            None,
            create_clipboard_action(
                "Select &All",
                "Ctrl+A",
                lambda widget: widget.selectAll(),
                lambda: annotation_commands.select_displayed_items(session, canvas.shapes),
                ContextTarget.CANVAS,
            ),
            ActionSpec(
                "Select Next Arro&w", partial(select_next_arc, session), "E", has_nodes(session)
            ),
            ActionSpec(
                "Select &Next Annotation",
                canvas.annotation_editing.select_next_annotation,
                "Ctrl+Shift+A",
                lambda: not session.state.diagram.annotations.is_empty,
                search_terms="group text box label table",
            ),
            ActionSpec("&Find Node or Command", command_line.start_input, "Ctrl+F Ctrl+K /"),
        ),
    )
