"""The light and dark themes, for Qt's widgets and for custom painting."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from bngui.graphics.typesetting.fonts import get_sans_font
from bngui.resource_paths import RESOURCE_DIRECTORY
from bngui.viewmodel.color_scheme import DARK_PALETTE, LIGHT_PALETTE, Palette

_QT_ROLES_BY_COLOR = {
    "panel": ("Window", "AlternateBase"),
    "background": ("Base", "Button", "ToolTipBase", "Light"),
    "foreground": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "muted": ("PlaceholderText",),
    "border": ("Mid", "Midlight", "Dark"),
    "accent": ("Link", "Accent"),
    "accent_tint": ("Highlight",),
}
_current_palette = LIGHT_PALETTE


def get_palette() -> Palette:
    """Return the palette of the active theme."""
    return _current_palette


def get_theme_name() -> str:
    """Return the saved preference: `system`, `light` or `dark`."""
    return str(QSettings().value("colours", "system"))


def set_theme_name(name: str) -> None:
    """Save the preference `name` and apply it."""
    QSettings().setValue("colours", name)
    _apply_theme()


def install_theme(application: QApplication) -> None:
    """Style `application`, and restyle it whenever the system color scheme changes."""
    application.setStyle("Fusion")
    application.setFont(get_sans_font(13))
    application.styleHints().colorSchemeChanged.connect(_apply_theme)
    _apply_theme()


def _apply_theme() -> None:
    global _current_palette
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    is_system_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current_palette = {"light": LIGHT_PALETTE, "dark": DARK_PALETTE}.get(
        get_theme_name(), DARK_PALETTE if is_system_dark else LIGHT_PALETTE
    )
    colors = asdict(_current_palette)
    qt_palette = QPalette(QColor(_current_palette.panel))
    for color_name, roles in _QT_ROLES_BY_COLOR.items():
        for role in roles:
            qt_palette.setColor(QPalette.ColorRole[role], QColor(colors[color_name]))
    application.setPalette(qt_palette)
    style_sheet = (RESOURCE_DIRECTORY / "style.qss").read_text(encoding="utf-8")
    application.setStyleSheet(Template(style_sheet).substitute(colors))
