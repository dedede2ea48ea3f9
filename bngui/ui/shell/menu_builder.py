"""The menu bar, toolbar and context menus, built from action specifications."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar

from bngui.ui.session.session import Session
from bngui.ui.shell.action_specs import ActionId, ActionSpec, ContextTarget, MenuSpec
from bngui.ui.shell.typing_filter import TypingFilter
from bngui.ui.widgets.text_fields import commit_focused_field, format_plain_tooltip


class MenuBuilder(QObject):
    """Creates a `QAction` for each specification, and keeps its enabled and checked state."""

    def __init__(self, main_window: QMainWindow, session: Session) -> None:
        super().__init__(main_window)
        self._main_window, self._session = main_window, session
        self._action_by_spec: dict[ActionSpec, QAction] = {}
        self._action_by_id: dict[ActionId, QAction] = {}
        self._action_by_submenu: dict[MenuSpec, QAction] = {}
        self._context_menus: dict[int, MenuSpec] = {}  # by `context_order`
        main_window.installEventFilter(TypingFilter(main_window, session))

    @property
    def actions(self) -> Iterable[QAction]:
        return self._action_by_spec.values()

    def add_menus(self, specs: Iterable[MenuSpec]) -> None:
        """Append menus to the menu bar."""
        for spec in specs:
            self._populate_menu(self._main_window.menuBar().addMenu(spec.title), spec)
            if spec.context_order is not None:
                self._context_menus[spec.context_order] = spec

    def create_toolbar(self, action_ids: Sequence[ActionId | None]) -> QToolBar:
        """Return a toolbar with the given actions, where None is a separator."""
        toolbar = QToolBar("Toolbar", self._main_window, movable=False)
        toolbar.toggleViewAction().setVisible(False)
        for action_id in action_ids:
            if action_id:
                toolbar.addAction(self._action_by_id[action_id])
            else:
                toolbar.addSeparator()
        return toolbar

    def update_actions(self) -> None:
        """Update what shortcuts and the toolbar depend on. Other check marks wait for a menu."""
        for spec, action in self._action_by_spec.items():
            if spec.is_enabled:
                action.setEnabled(bool(spec.is_enabled()))
            if spec.id and spec.is_checked:
                action.setChecked(bool(spec.is_checked()))
        stack = self._session.document.undo_stack
        for action_id, verb, name in (
            (ActionId.UNDO, "Undo", stack.undoText()),
            (ActionId.REDO, "Redo", stack.redoText()),
        ):
            self._action_by_id[action_id].setToolTip(
                format_plain_tooltip(f"{verb}: {name}" if name else verb)
            )

    def list_shortcuts(
        self, style: QKeySequence.SequenceFormat = QKeySequence.SequenceFormat.NativeText
    ) -> list[tuple[str, str]]:
        """Return the name and the shortcuts of each action that has any."""
        return [
            (
                get_action_name(action),
                "  or  ".join(
                    QKeySequence(keys).toString(style) for keys in spec.shortcuts.split()
                ),
            )
            for spec, action in self._action_by_spec.items()
            if spec.shortcuts
        ]

    def show_context_menu(self, global_position: QPoint) -> None:
        """Open a menu with the enabled actions that apply to the selection."""
        if self._session.selection.node_ids:
            target = ContextTarget.NODE
        elif self._session.selection.annotation_keys:
            target = ContextTarget.ANNOTATION
        else:
            target = ContextTarget.ARC if self._session.selection.arcs else ContextTarget.CANVAS
        menu = QMenu(self._main_window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for order in sorted(self._context_menus):
            actions = (
                self._action_by_spec[item]
                if isinstance(item, ActionSpec)
                else self._action_by_submenu[item]
                for item in self._context_menus[order].items
                if item and target in item.context
            )
            menu.addActions([action for action in actions if action.isEnabled()])
            menu.addSeparator()
        self._update_check_marks()
        menu.popup(global_position)

    def _populate_menu(self, menu: QMenu, spec: MenuSpec) -> None:
        if list_items := spec.list_items:
            menu.aboutToShow.connect(lambda: _replace_actions(menu, list_items()))
            return
        menu.aboutToShow.connect(self._update_check_marks)
        for item in spec.items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, MenuSpec):
                submenu = menu.addMenu(item.title)
                self._action_by_submenu[item] = submenu.menuAction()
                self._populate_menu(submenu, item)
            else:
                action = self._action_by_spec[item] = _add_action(menu, item)
                self._main_window.addAction(action)  # so that it works with the menu bar hidden
                if item.id:
                    # Qt toggles a check mark even if the command then changes nothing.
                    action.triggered.connect(self.update_actions)
                    self._action_by_id[item.id] = action

    def _update_check_marks(self) -> None:
        self.update_actions()
        for spec, action in self._action_by_spec.items():
            if spec.is_checked:
                action.setChecked(bool(spec.is_checked()))


def get_action_name(action: QAction) -> str:
    """Return the menu text of `action` without its mnemonic and ellipsis."""
    return action.text().replace("&", "").rstrip("…")


def _add_action(menu: QMenu, spec: ActionSpec) -> QAction:
    action = menu.addAction(spec.text)
    action.setShortcuts(
        [QKeySequence(keys) for keys in f"{spec.shortcuts} {spec.unlisted_shortcuts}".split()]
    )
    action.setShortcutVisibleInContextMenu(True)
    action.setData(spec.search_terms)
    action.setCheckable(spec.is_checked is not None)
    action.triggered.connect(partial(_run_action, spec))
    return action


def _replace_actions(menu: QMenu, specs: Iterable[ActionSpec]) -> None:
    menu.clear()
    for spec in specs:
        _add_action(menu, spec).setEnabled(not spec.is_enabled or bool(spec.is_enabled()))


def _run_action(spec: ActionSpec, _is_checked: bool = False) -> None:
    if not spec.keeps_pending_text:
        commit_focused_field()
    spec.run()
