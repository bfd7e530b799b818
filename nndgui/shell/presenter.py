"""Presenter mode: the window full screen with large type, a clicker's keys, a pen, and notes on a second screen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QPalette, QScreen, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets import box, label, tool
from nndgui.model.lesson import Slide
from nndgui.model.registry import cards
from nndgui.model.session import Session

from .overlay import Overlay
from .page import Page

if TYPE_CHECKING:
    from .window import Window


class Notes(QWidget):
    """What only the teacher sees."""

    def __init__(self, parent: QWidget, screen: QScreen) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Notes")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.title, self.next = label(size=1.5, bold=True, wrap=True), label(color="muted", size=1.1, wrap=True)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Notes")
        self.text.setFont(theme().font(1.35))
        box(True, self.title, self.text, self.next, gap=12, margins=(20, 20, 20, 20), on=self)
        self.setScreen(screen)
        self.setGeometry(screen.availableGeometry().adjusted(60, 60, -60, -60))


class Presenter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.main = window
        self._sessions: dict[Slide, Session] = {}
        self._before = (window.saveGeometry(), theme().zoom)
        self._highlight = self._tall = self.all_controls = False
        self._gain = 1.0
        self._shown: Session | None = None
        self.overlay: Overlay | None = None
        self.blank = QWidget(window)
        self.blank.setAutoFillBackground(True)
        self.blank.setPalette(QPalette(Qt.GlobalColor.black, Qt.GlobalColor.black))
        self.blank.setCursor(Qt.CursorShape.BlankCursor)
        self.blank.hide()
        screens = QGuiApplication.screens()
        own = QGuiApplication.primaryScreen()
        self.screen = next((one for one in (window.screen(), *screens) if one is not own), own)
        self.notes = Notes(window, own) if self.screen is not own and window.documents.lesson.slides else None
        keys: dict[str, Callable[[], None]] = {
            "PgDown": partial(self.turn, 1),
            "PgUp": partial(self.turn, -1),
            "B": self.toggle_blank,
        }
        keys |= {".": self.toggle_blank, "P": self.toggle_pen, "H": self.toggle_highlight, "E": self.erase}
        keys |= {"C": self.toggle_controls}
        self._keys = [QShortcut(QKeySequence(key), window, act) for key, act in keys.items()]
        for key in self._keys:
            key.setContext(Qt.ShortcutContext.ApplicationShortcut)

    def start(self) -> None:
        window = self.main
        window.menuBar().hide()
        if self.screen is not window.screen():
            window.setScreen(self.screen)
            window.move(self.screen.geometry().topLeft())
        if self.notes:
            self.notes.show()
        window.showFullScreen()
        window.activateWindow()
        self.fit(self.screen.size())

    def fit(self, size: QSize) -> None:
        """Scale all type for a screen of this size."""
        self._tall = size.height() > 800
        self._gain = min(max(min(size.width() / 1280, size.height() / 740), 1.1), 3)
        theme().apply(zoom=round(self._before[1] * self._gain, 2))

    def stop(self) -> None:
        for part in (*self._keys, self.blank, self.notes, self):
            if isinstance(part, QShortcut):
                part.setEnabled(False)
            elif isinstance(part, QWidget):
                part.hide()
            if part:
                part.deleteLater()
        for session in self._sessions.values():
            session.rest()
        self.main.menuBar().show()
        self.main.showNormal()
        self.main.restoreGeometry(self._before[0])
        theme().apply(zoom=self._before[1])

    def session_of(self, slide: Slide) -> Session:
        """What is dragged during a lecture stays for that lecture, and leaves the prepared slide as it was."""
        if slide not in self._sessions:
            self._sessions[slide] = slide.live().copy()
        return self._sessions[slide]

    def dress(self, page: Page) -> None:
        """Add the presenter's tools to a new page, and show its notes."""
        window, slides = self.main, [slide for slide in self.main.documents.lesson.slides if not slide.problem]
        page.view.zoom = (1.2 if self._tall else 1.1) / self._gain
        strokes = self.overlay.strokes if self.overlay and page.session is self._shown else []
        self.overlay, self._shown = Overlay(page.view.viewport()), page.session
        self.overlay.strokes = strokes
        self.overlay.highlight = self._highlight
        self._pen, self._spot = (
            tool("pen", "Pen (P); E erases", self.toggle_pen),
            tool("spot", "Highlight the pointer (H)", self.toggle_highlight),
        )
        turns = [
            tool("back", "Previous (Page Up)", partial(self.turn, -1)),
            tool("forward", "Next (Page Down)", partial(self.turn, 1)),
        ]
        more = tool("contents", "All controls and the working (C)", self.toggle_controls)
        for one in (*turns, self._pen, self._spot, more, tool("close", "Leave (Esc)", window.stop_presenting)):
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            page.heading.addWidget(one)
        self._pen.setCheckable(True)
        self._spot.setCheckable(True)
        self._spot.setChecked(self._highlight)
        slide = window.slide if window.slide in slides else None
        index = slides.index(slide) if slide else -1
        if slide:
            page.source.setText(f"{index + 1} / {len(slides)}")
        if self.notes:
            self.notes.title.setText(f"{index + 1} / {len(slides)}   {slide.title}" if slide else page.title.text())
            self.notes.text.setPlainText(slide.notes if slide else "")
            self.notes.next.setText(f"Next: {slides[index + 1].title}" if index + 1 < len(slides) else "The last slide")

    def turn(self, by: int) -> None:
        """To the next or previous slide; without a lesson, demo."""
        window = self.main
        if not self.blank.isHidden():
            self.toggle_blank()
        elif slides := [slide for slide in window.documents.lesson.slides if not slide.problem]:
            index = slides.index(window.slide) + by if window.slide in slides else 0
            if 0 <= index < len(slides):
                window.open_slide(slides[index])
        elif window.session:
            demos = list(cards())
            window.open_demo(demos[(demos.index(window.session.demo.card.id) + by) % len(demos)])

    def toggle_controls(self) -> None:
        self.all_controls = not self.all_controls
        self.main.rebuild()

    def toggle_blank(self) -> None:
        self.blank.setGeometry(self.main.rect())
        self.blank.setHidden(not self.blank.isHidden())
        self.blank.raise_()

    def toggle_pen(self) -> None:
        if self.overlay:
            self.overlay.take_pen(not self.overlay.pen_in_hand)
            self._pen.setChecked(self.overlay.pen_in_hand)

    def toggle_highlight(self) -> None:
        if self.overlay:
            self._highlight = self.overlay.highlight = not self._highlight
            self._spot.setChecked(self._highlight)
            self.overlay.update()

    def erase(self) -> None:
        if self.overlay:
            self.overlay.erase()

    def escape(self) -> None:
        (self.main.stop_presenting if self.blank.isHidden() else self.toggle_blank)()
