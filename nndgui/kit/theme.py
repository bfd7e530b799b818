"""The look of the whole application: light or dark, and one scale factor for type, lines and markers."""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from nndgui.picture.colors import rgb
from nndgui.picture.sketch import FONT

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8, 2.0)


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
        app.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)  # or new pages would be laid out in the old font
        QToolTip.setPalette(app.palette())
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
