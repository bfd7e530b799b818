"""The main window: it shows the gallery, a demo or a slide, and keeps each demo as it was left."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QProgressDialog, QWidget

from nndgui.kit.icons import application_icon
from nndgui.kit.theme import ZOOMS, theme
from nndgui.kit.widgets import box, tool
from nndgui.model.demo import Changes
from nndgui.model.lesson import Slide, restore
from nndgui.model.numbers import quoted
from nndgui.model.parameters import plain
from nndgui.model.registry import find
from nndgui.model.session import Session
from nndgui.model.threads import one_thread

from .collector import Collector
from .dialogs import Notice
from .documents import Documents
from .menus import Menus
from .page import Page
from .preferences import settings
from .rendering import try_out
from .sidebar import ROOMY, Sidebar

if TYPE_CHECKING:
    from .presenter import Presenter

RUNS_KEPT = 3
"""The runs of so many demos stay in memory. The others are computed again on return."""


class Window(QMainWindow):
    _open: ClassVar[set[Window]] = set()
    """Keeps windows alive that nobody else holds."""

    def __init__(self, session: Session | None = None, *, interactive: bool = False) -> None:
        if interactive and not self._open:
            mode, zoom = str(settings().value("theme")), str(settings().value("zoom"))
            theme().apply(
                mode if mode in ("light", "dark") else "system", next((z for z in ZOOMS if str(z) == zoom), 1.0)
            )
        theme().apply()
        one_thread()
        super().__init__()
        self.sessions: dict[str, Session] = {session.demo.card.id: session} if session else {}
        self.session = session
        self.slide: Slide | None = None
        self.page: Page | None = None
        self.presenter: Presenter | None = None
        self._content: QWidget | None = None
        self._recent: deque[Session] = deque()
        self._at_home = session is None
        self._collector = Collector(self._at_rest, self)
        self.documents = Documents(self, interactive)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        room = self.screen().availableSize() - QSize(0, 40)  # the title bar needs some too
        self.resize(room.boundedTo(QSize(1280, 800)))
        if interactive and room.height() < 800:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.setCentralWidget(QWidget())
        self.sidebar = Sidebar(self)
        self._row = box(False, self.sidebar, gap=0, on=self.centralWidget())
        self.notice = Notice(self)
        self.menus = Menus(self)
        theme().changed.connect(self.rebuild)
        self._build()
        if interactive and not self._open:
            QTimer.singleShot(0, self, self.documents.offer_recovery)
            QTimer.singleShot(500, self, partial(import_module, "numpy.random"))  # 10 ms, better spent at rest

    # For scripts

    @property
    def parameters(self) -> dict[str, Any]:
        """The values on screen."""
        return plain(self.session.demo.values) if self.session else {}

    @property
    def results(self) -> dict[str, Any]:
        """The results of the step on screen, once that step has been computed."""
        results = self.session.results() if self.session else {}
        if self.page:
            self.page.player.redraw()
        return results

    # What is shown

    def _clear(self) -> None:
        if self.page:
            self.page.leave()
        if self._content:
            if focused := self._content.focusWidget():
                focused.clearFocus()  # or hiding it would put the whole window in tab order, to find the next one
            self._content.hide()
            self._row.removeWidget(self._content)
            self._content.deleteLater()
        self.page = self._content = None

    def _build(self, focus: bool = True) -> None:
        self._clear()
        self._collector.page_changed()
        if self._at_home or not self.session:
            from .home import Home

            self._content = Home(self)
        else:
            few = bool(self.presenter and not self.presenter.all_controls)
            self._content = self.page = page = Page(self.session, presenting=bool(self.presenter), few_controls=few)
            page.player.opened.connect(self._open_with)
            page.changed.connect(self._edited)
            self.show_title()
            if self.presenter:
                self.presenter.dress(page)
            else:
                page.heading.insertWidget(0, tool("contents", "Show or hide the side list", self.sidebar.toggle))
                page.heading.addWidget(tool("plus", "Add to lesson", self.add_slide))
                page.heading.addWidget(tool("present", "Present (F5)", self.present))
            if self.session not in self._recent:
                self._recent.append(self.session)
            if len(self._recent) > RUNS_KEPT:
                self._recent.popleft().rest()
            page.player.refresh()
        self.sidebar.refresh()
        if self.page:
            self.page.fit(self.width() - (0 if self.sidebar.isHidden() else self.sidebar.maximumWidth()))
        self._row.addWidget(self._content, 1)
        if focus:
            (self.page.view if self.page else self._content).setFocus()
        self._edited()

    def _at_rest(self) -> bool:
        page = self.page
        return not (page and (page.player.playing or page.player.working or page.session.in_gesture))

    def _edited(self) -> None:
        self.menus.refresh()
        self.documents.changed()

    def show_title(self) -> None:
        lesson = self.documents.lesson
        if self.page and self.slide:
            self.page.title.setText(" ".join(self.slide.title[:300].split()))
        parts = [self.session.demo.card.title] if self.page and self.session else []
        parts += [lesson.name.replace("[*]", "[*][*]") + "[*]"] if lesson.slides else []
        self.setWindowTitle(" – ".join([*parts, "nndgui"]))
        if lesson.unsaved != self.isWindowModified():  # setting it is a round trip to the window system
            self.setWindowModified(lesson.unsaved)

    def rebuild(self) -> None:
        """Widgets take their sizes and icons when they are made, so a new theme or scale makes them anew."""
        if not self._content:
            return
        old, player = self.sidebar, self.page.player if self.page else None
        playing = bool(player and player.playing)
        self.sidebar = Sidebar(self)
        self.sidebar.wanted = old.wanted
        self._row.replaceWidget(old, self.sidebar)
        old.hide()
        old.deleteLater()
        self._build()
        self.sidebar.show_lesson(old.on_lesson)
        if self.page and playing:
            self.page.player.play()

    def _show(self, session: Session, slide: Slide | None, focus: bool = True) -> None:
        self.session, self.slide, self._at_home = session, slide, False
        self._build(focus)

    def go_home(self) -> None:
        self.stop_presenting()
        self._at_home, self.slide = True, None
        self._build()

    def search(self) -> None:
        self.stop_presenting()
        self.sidebar.search()

    def open_session(self, session: Session) -> None:
        self.sessions[session.demo.card.id] = session
        if self.sidebar.wanted and self.width() < theme().px(ROOMY):
            self.sidebar.wanted = None
        self._show(session, None)

    def open_demo(self, code: str) -> None:
        try:
            session = self.sessions.get(find(code).id) or Session.open(code)
        except Exception as error:  # one broken demo must not take the others with it
            self.notice.say(f"Cannot open {code}: {error}")
        else:
            self.open_session(session)

    def adopt(self, other: Session) -> None:
        """Take over another session's state, as an edit that can be undone."""
        card = other.demo.card
        if not (self.page and self.session and self.session.demo.card is card):
            self.open_demo(card.id)
        if self.page:
            self.page.player.change(partial(self.page.session.become, other.state))

    def _open_with(self, code: str, values: Changes) -> None:
        try:
            self.adopt(Session.open(code, values=values))
        except ValueError as error:
            self.notice.say(f"Cannot open {code}: {error}")

    def open_table(self, path: Path) -> None:
        from .tables import offer_table

        offer_table(self, path)

    # Lessons

    def open_slide(self, slide: Slide, focus: bool = True) -> None:
        if slide.session is None and slide.live().display:
            try:
                try_out(slide.live())
            except Exception as error:
                self.notice.say(f"Slide {quoted(slide.title)} is shown without its zoom and pins: {error}")
                slide.live().display = {}
        self._show(self.presenter.session_of(slide) if self.presenter else slide.visit(), slide, focus)

    def leave_slide(self) -> None:
        """The slide on screen is no longer in the lesson; its demo stays."""
        if self.slide and self.session:
            self.open_session(self.session.copy())
        self.sidebar.refresh()

    def show_slides(self) -> None:
        self.sidebar.wanted = True
        self.sidebar.show_lesson(True)

    def add_slide(self, stay: bool = False) -> None:
        """Add the demo as it stands. With `stay`, or from another slide, further edits go into the new slide."""
        session, before, lesson = self.session, self.slide, self.documents.lesson
        if not (self.page and session):
            return
        self.page.player.pause()
        try:
            slide = lesson.add(session, lesson.slides.index(before) + 1 if before else None)
        except ValueError as error:
            self.notice.say(str(error))
            return
        if before and not self.presenter:  # the edits were meant for the new slide, so the old one goes back
            before.revert()
        if before or stay:
            self.sessions = {name: other for name, other in self.sessions.items() if other is not session}
            slide.live(restore(slide.stored) if self.presenter else session)
            self.open_slide(slide)
        if not stay:
            self.sidebar.show_lesson(True)
            self.sidebar.slides.refresh(slide)
            self.notice.say(f"Added as slide {lesson.slides.index(slide) + 1} of {len(lesson.slides)}.", good=True)
        self._edited()

    # Presenting

    def present(self) -> None:
        from .presenter import Presenter

        if self.presenter:
            return
        lesson = self.documents.lesson
        first = next((slide for slide in lesson.slides if not slide.problem), None)
        slide = self.slide or (lesson.slide_like(self.page.session) if self.page else first)
        if not slide and not self.page:
            self.notice.say("Open a demo or a lesson to present.")
            return
        for window in list(self._open):  # the scale and the clicker's keys belong to one window at a time
            window.stop_presenting()
        self._clear()
        self.presenter = Presenter(self)
        self.presenter.start()
        self.open_slide(slide) if slide else self._build()

    def stop_presenting(self) -> None:
        if self.presenter:
            self._clear()
            self.presenter.stop()
            self.presenter = None
            self.open_slide(self.slide) if self.slide else self._build()

    # Events

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the widget with the focus had no use for."""
        key, player = Qt.Key, self.page.player if self.page else None
        if event.key() == key.Key_Escape:
            (self.presenter.escape if self.presenter else self.notice.hide)()
        elif player and event.key() == key.Key_Space:
            player.toggle()
        elif player and event.key() in (key.Key_Left, key.Key_Right):
            player.step(1 if event.key() == key.Key_Right else -1)
        elif player and event.key() in (key.Key_Home, key.Key_End):
            player.seek(0) if event.key() == key.Key_Home else player.to_end()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab goes column by column and from the top down, however late a control was made."""
        columns = [self.sidebar, *([self.page.side, self.page] if self.page else [])]

        def place(widget: QWidget) -> tuple[int, int, int]:
            middle = widget.mapTo(self, widget.rect().center())
            column = [(0, 2, 1)[k] for k, part in enumerate(columns) if part.isAncestorOf(widget)]
            return (*column, 1)[0], middle.y() // theme().px(10), middle.x()

        stops = [w for w in self.findChildren(QWidget) if w.isVisible() and w.window() is self and not w.focusProxy()]
        stops = sorted((w for w in stops if w.focusPolicy() & Qt.FocusPolicy.TabFocus), key=place)
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        with suppress(StopIteration):
            path = Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
            event.acceptProposedAction()
            QTimer.singleShot(0, self, lambda: self.documents.open(path))  # a question must not hold up the drop

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sidebar.fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._open.add(self)
        if not self._content and not self.presenter and not event.spontaneous():
            self._build()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        self.stop_presenting()
        self._clear()
        self.notice.hide()
        self._collector.stop()
        for export in self.findChildren(QProgressDialog):
            export.canceled.emit()
        while self._recent:
            self._recent.pop().rest()
        if self.documents.recovery:
            self.documents.recovery.discard()
        self._open.discard(self)

    def close_all(self) -> None:
        all(window.close() for window in list(self._open))
