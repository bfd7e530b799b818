"""The main window."""

from __future__ import annotations

import gc
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from nndgui.kit.icons import application_icon
from nndgui.kit.theme import theme
from nndgui.kit.widgets import box
from nndgui.model.parameters import plain
from nndgui.model.session import Session

from .contents import Contents
from .page import Page


class Window(QMainWindow):
    def __init__(self, session: Session | None = None, *, interactive: bool = False) -> None:
        super().__init__()
        theme().apply()
        self.setWindowIcon(application_icon())
        self.contents = Contents()
        self.contents.setFixedWidth(230)
        self.page = Page(session or Session.open("nnd4db"))
        middle = QWidget()
        box(False, self.contents, self.page, gap=0, on=middle)
        self.setCentralWidget(middle)
        self.menuBar().addMenu("File")
        self.resize(1280, 800)
        self.page.player.refresh()
        self.page.setFocus()
        gc.freeze()
        self.page.player.opened.connect(print)

    def resizeEvent(self, event: Any) -> None:
        self.contents.setVisible(self.width() >= 1250)

    @property
    def parameters(self) -> dict[str, Any]:
        return plain(self.page.session.demo.values)

    @property
    def results(self) -> dict[str, Any]:
        self.page.player.settle()
        return self.page.session.results()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.page.player.toggle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.page.leave()
