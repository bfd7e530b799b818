"""The look of the whole application: light or dark, and one scale factor for type, lines and markers."""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from nndgui.picture.colors import NAMED, rgb
from nndgui.picture.sketch import FONT

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8, 2.0)

_SHEET = """
QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {edge}; padding: 4px; }}
QLineEdit {{ background: {field}; border: 1px solid {edge}; border-radius: 5px; padding: 1px 3px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QLineEdit:disabled {{ background: transparent; }}
QLineEdit[wrong="true"] {{ border-color: {bad}; }}
QPushButton, QToolButton {{ background: {field}; border: 1px solid {edge}; border-radius: 6px; padding: 4px 9px; }}
QPushButton:hover, QToolButton:hover, QPushButton:focus, QToolButton:focus {{ border-color: {accent}; }}
QPushButton:pressed, QToolButton:pressed {{ background: {grid}; }}
QPushButton:checked, QToolButton:checked {{ background: {accent}; border-color: {accent}; color: {paper}; }}
QPushButton:checked:focus, QToolButton:checked:focus {{ border-color: {ink}; }}
QPushButton:disabled, QToolButton:disabled {{ background: transparent; color: {faint}; }}
QToolButton[flat="true"] {{ background: transparent; border-color: transparent; padding: 3px; }}
QToolButton[flat="true"]:hover, QToolButton[flat="true"]:focus {{ background: {grid}; border-color: {edge}; }}
QToolButton::menu-indicator {{ width: 0; }}
QTreeView, QListView {{ border: none; }}
QTreeView::item {{ padding: 3px 0; }}
QScrollBar:vertical {{ background: transparent; width: 9px; }}
QScrollBar:horizontal {{ background: transparent; height: 9px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 1px; min-height: 24px; min-width: 7px; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QSplitter::handle {{ background: {edge}; }}
"""


@lru_cache(4096)
def qcolor(name: str, dark: bool, alpha: float = 1.0) -> QColor:
    return QColor(*rgb(name, dark), round(255 * min(max(alpha, 0.0), 1.0)))


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self.mode, self.zoom, self.dark = "system", 1.0, False
        self._applied: tuple[bool, float] | None = None
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _follow_system(self) -> None:
        self.apply()

    def color(self, name: str, alpha: float = 1.0) -> QColor:
        return qcolor(name, self.dark, alpha)

    def px(self, nominal: float) -> int:
        return round(nominal * self.zoom)

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        font = QFont(QApplication.font().family())
        font.setPixelSize(self.px(FONT * size))
        font.setBold(bold)
        return font

    def apply(self, mode: str | None = None, zoom: float | None = None) -> None:
        """`mode` is `system`, `light` or `dark`."""
        self.mode, self.zoom = mode or self.mode, zoom or self.zoom
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.dark = self.mode == "dark" or (self.mode == "system" and system_is_dark)
        app = QApplication.instance()
        if self._applied == (self.dark, self.zoom) or not isinstance(app, QApplication):
            return
        if self._applied is None:
            app.setStyle("Fusion")
        self._applied = (self.dark, self.zoom)
        app.setPalette(self._palette())
        app.setFont(self.font())
        app.setStyleSheet(_SHEET.format_map({name: pair[self.dark] for name, pair in NAMED.items()}))
        self.changed.emit()

    def _palette(self) -> QPalette:
        role = QPalette.ColorRole
        palette = QPalette(self.color("field"), self.color("window"))
        for name, roles in {
            "ink": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
            "paper": (role.Base, role.ToolTipBase, role.HighlightedText),
            "window": (role.AlternateBase,),
            "accent": (role.Highlight, role.Link, role.Accent),
            "muted": (role.PlaceholderText,),
            "edge": (role.Mid,),
            "bad": (role.BrightText,),
        }.items():
            for one in roles:
                palette.setColor(one, self.color(name))
        for one in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, one, self.color("faint"))
        return palette


@cache
def theme() -> Theme:
    return Theme()
