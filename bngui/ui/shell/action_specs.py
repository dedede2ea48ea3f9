"""The records from which menus, toolbar, context menus and the shortcut list are built."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto

type Callback = Callable[[], object]
type MenuItems = tuple[ActionSpec | MenuSpec | None, ...]  # None is a separator


class ActionId(Enum):
    """The actions that code refers to, independently of their menu text."""

    OPEN = auto()
    SAVE = auto()
    UNDO = auto()
    REDO = auto()
    ARRANGE = auto()
    FIT = auto()
    FOCUS = auto()
    MONITORS = auto()
    PRESENT = auto()


TOOLBAR_ACTION_IDS = (  # None is a separator
    *(ActionId.OPEN, ActionId.SAVE, None),
    *(ActionId.UNDO, ActionId.REDO, None),
    *(ActionId.ARRANGE, ActionId.FIT, ActionId.FOCUS, ActionId.MONITORS, ActionId.PRESENT),
)


class ContextTarget(Flag):
    """What a context menu was opened on."""

    NONE = 0
    NODE = auto()
    ARC = auto()
    ANNOTATION = auto()
    CANVAS = auto()


@dataclass(frozen=True, eq=False)
class ActionSpec:
    """One command, with the conditions under which its `QAction` is enabled and checked."""

    text: str
    run: Callback
    shortcuts: str = ""  # separated by spaces
    is_enabled: Callback | None = None
    is_checked: Callback | None = None
    context: ContextTarget = ContextTarget.NONE
    keeps_pending_text: bool = False  # if true, text being typed is not committed first
    search_terms: str = ""  # other words that find it in the command line edit
    unlisted_shortcuts: str = ""  # the same keys on other keyboard layouts
    id: ActionId | None = None


@dataclass(frozen=True, eq=False)
class MenuSpec:
    """A menu or a submenu."""

    title: str
    items: MenuItems = ()
    context_order: int | None = None  # the position of its actions in context menus
    list_items: Callable[[], list[ActionSpec]] | None = None  # replaces `items` on each opening
    context: ContextTarget = ContextTarget.NONE  # the context menus that offer this submenu
