"""Queries and actions on the annotations that a driver's canvas displays."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bngui.graphics.painters.groups import GroupFrameShape
from bngui.model.annotations import AnnotationKey, AnnotationKind
from tests.support.driver_input import LEFT_BUTTON

FIRST_GROUP = AnnotationKey(AnnotationKind.GROUP, 1)
FIRST_TEXT_BOX = AnnotationKey(AnnotationKind.TEXT_BOX, 1)


def get_annotations(driver):
    """Return the `Annotations` of the document."""
    return driver.document_state.diagram.annotations


def get_shapes(driver):
    """Return the displayed annotation shapes, by key."""
    return driver.canvas.shapes.annotations


def get_selected_keys(driver):
    """Return the keys of the selected annotations."""
    return driver.session.selection.annotation_keys


def get_table_key(driver, name):
    """Return the key of the displayed CPT of the node `name`."""
    return AnnotationKey(AnnotationKind.CPT, driver.network.id_by_name[name])


def get_click_point(driver, key):
    """Return a view position at which a click hits the annotation `key`."""
    shape = get_shapes(driver)[key]
    rect = shape.name_rect if isinstance(shape, GroupFrameShape) else shape.bounds
    return driver.map_to_view(rect.center)


def is_text_editor_open(driver):
    """Return whether the editor of a text box is visible."""
    return driver.canvas.annotation_editing.text_editor.isVisible()


def call_on_table_request(driver, callback):
    """Call `callback` when the canvas requests the editor of the selected node's CPT."""
    driver.canvas.annotation_editing.table_requested.connect(callback)


def add_text_box(driver, scene_point, text):
    """Point at `scene_point`, press the shortcut of New Text Box, type `text` and finish."""
    driver.focus_canvas()
    driver.hover(driver.map_to_view(scene_point + 20))  # Qt discards a move to the last position.
    driver.hover(driver.map_to_view(scene_point))
    driver.press_keys("Alt+K")
    driver.type_text(text, "Ctrl+Return")


def click_submenu_item(driver, point, submenu_title, text):
    """Open the context menu at `point`, and click `text` in the submenu `submenu_title`."""
    menu = driver.open_context_menu(point)
    menu.setActiveAction(_find_action(menu, submenu_title))
    QTest.keyClick(menu, Qt.Key.Key_Right)
    submenu = QApplication.activePopupWidget()
    position = submenu.actionGeometry(_find_action(submenu, text)).center()
    QTest.mouseClick(submenu, LEFT_BUTTON, pos=position)
    driver.activate_window()  # The offscreen platform leaves it inactive after a submenu.


def _find_action(menu, text):
    return next(action for action in menu.actions() if action.text().replace("&", "") == text)
