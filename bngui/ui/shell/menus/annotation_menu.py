"""The actions of the Network menu that document a diagram."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog

from bngui.layout.geometry import Rect
from bngui.model.annotations import AnnotationKind
from bngui.ui.canvas.editor_view import EditorView
from bngui.ui.commands import annotations as annotation_commands
from bngui.ui.commands import groups as group_commands
from bngui.ui.session.session import Session
from bngui.ui.shell.action_specs import ActionSpec, Callback, ContextTarget, MenuItems, MenuSpec
from bngui.viewmodel.color_scheme import NAMED_FILL_COLORS

_NODE_OR_ANNOTATION = ContextTarget.NODE | ContextTarget.ANNOTATION


def list_annotation_items(session: Session, canvas: EditorView) -> MenuItems:
    """Return the actions for colors, groups, text boxes, arc labels and displayed CPTs."""
    selection, editing = session.selection, canvas.annotation_editing
    return (
        _build_color_menu(session, canvas),
        _build_group_menu(session, canvas),
        ActionSpec(
            "New Text &Box",
            editing.add_text_box,
            "Alt+K",
            lambda: session.state.diagram.focused_ids is None,
            context=ContextTarget.CANVAS,
            search_terms="note comment annotation formula",
        ),
        ActionSpec(
            "Label Arrow",
            lambda: editing.edit_arc_label(selection.arcs[0]),
            is_enabled=lambda: len(selection.arcs) == 1,
            context=ContextTarget.ARC,
            search_terms="arc edge text annotation",
        ),
        ActionSpec(
            "S&how Table on the Canvas",
            partial(_toggle_and_reveal_tables, session, canvas),
            "Alt+2",
            lambda: (
                session.state.diagram.focused_ids is None
                and (selection.node_ids or selection.list_annotation_ids(AnnotationKind.CPT))
            ),
            partial(annotation_commands.are_tables_shown, session),
            _NODE_OR_ANNOTATION,
            search_terms="cpt hide distribution annotation",
        ),
    )


def _toggle_and_reveal_tables(session: Session, canvas: EditorView) -> None:
    old_keys = set(canvas.shapes.annotations)
    annotation_commands.toggle_tables(session, canvas.shapes)
    shapes = canvas.shapes
    if new_keys := shapes.annotations.keys() - old_keys:
        rects = [shapes.annotations[key].bounds for key in new_keys]
        rects += (shapes.nodes[key.id].bounds for key in new_keys if isinstance(key.id, int))
        canvas.ensure_rect_visible(Rect.from_rects(rects))


def _build_color_menu(session: Session, canvas: EditorView) -> MenuSpec:
    selection = session.selection
    get_colors = partial(annotation_commands.get_selected_colors, session)

    def is_enabled() -> bool:
        return bool(selection.node_ids or get_colors())

    def create_color_action(text: str, color: str) -> ActionSpec:
        return ActionSpec(
            text,
            partial(annotation_commands.set_selection_color, session, color),
            is_enabled=is_enabled,
            is_checked=lambda: get_colors() == {color},
            search_terms="colour color fill",
        )

    def choose_color() -> None:
        color = QColorDialog.getColor(QColor(max(get_colors()) or "white"), canvas, "Colour")
        if color.isValid():
            annotation_commands.set_selection_color(session, color.name())

    return MenuSpec(
        "Colour",
        (
            *(create_color_action(f"&{name}", color) for name, color in NAMED_FILL_COLORS.items()),
            None,
            create_color_action("&No Colour", ""),
            ActionSpec("O&ther Colour…", choose_color, "", is_enabled, search_terms="color fill"),
        ),
        context=_NODE_OR_ANNOTATION,
    )


def _build_group_menu(session: Session, canvas: EditorView) -> MenuSpec:
    selection = session.selection
    list_targets = partial(group_commands.list_target_groups, session)

    def create_group_action(
        text: str, run: Callback, shortcuts: str, is_applicable: Callback
    ) -> ActionSpec:
        """Return an action that is disabled under Focus, which displays no groups."""
        return ActionSpec(
            text,
            run,
            shortcuts,
            lambda: session.state.diagram.focused_ids is None and is_applicable(),
            search_terms="group submodel",
        )

    return MenuSpec(
        "Grouping",
        (
            create_group_action(
                "&Group",
                canvas.annotation_editing.add_group,
                "Ctrl+G",
                lambda: selection.node_ids or selection.list_annotation_ids(AnnotationKind.GROUP),
            ),
            create_group_action(
                "&Ungroup",
                partial(group_commands.ungroup_selection, session),
                "Ctrl+Shift+G",
                list_targets,
            ),
            create_group_action(
                "&Collapse or Expand",
                lambda: group_commands.toggle_collapsed(session, list_targets()),
                "Ctrl+Shift+E",
                list_targets,
            ),
            None,
            create_group_action(
                "&Add to the Nearest Group",
                lambda: group_commands.add_selection_to_group(session, canvas.shapes),
                "",
                lambda: (
                    session.state.diagram.annotations.groups
                    and (
                        selection.node_ids or selection.list_annotation_ids(AnnotationKind.TEXT_BOX)
                    )
                ),
            ),
            create_group_action(
                "&Take Out of the Group",
                partial(group_commands.remove_selection_from_groups, session),
                "",
                lambda: list_targets() and group_commands.list_containing_groups(session),
            ),
        ),
        context=_NODE_OR_ANNOTATION,
    )
