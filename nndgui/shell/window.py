"""The main window: it shows the gallery, a demo or a slide, and keeps each demo as it was left."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QProgressDialog, QWidget

from nndgui.kit.theme import ZOOMS, theme
from nndgui.kit.touch import touch
from nndgui.kit.widgets.icons import application_icon
from nndgui.kit.widgets.parts import tool
from nndgui.language import _
from nndgui.model.changes import Changes
from nndgui.model.desk import Desk
from nndgui.model.lesson import Slide
from nndgui.model.numbers import quoted
from nndgui.model.parameters import plain
from nndgui.model.registry import find
from nndgui.model.search import Hit
from nndgui.model.session import Session
from nndgui.startup import font_advice

from .collector import Collector
from .dialogs import Notice
from .documents import Documents
from .export.rendering import try_out
from .frame import Frame
from .languages import translate_qt
from .lesson_editor import LessonEditor
from .menus import Menus
from .own_demos import OwnDemos
from .page import Page
from .preferences import settings
from .restoring import offer_recovery
from .sidebar import ROOMY, Sidebar
from .tab_order import put_in_tab_order

if TYPE_CHECKING:
    from nndgui.kit.stage.plot_box import PlotBox

    from .presenter import Presenter

TIDY_MS = 100
"""A closed window frees its memory so much later, in order not to hold up a window that takes its place."""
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
        translate_qt()
        super().__init__()
        self.desk = Desk(session)
        self.session = session
        self._slide_key: object = None
        self._drawable: set[object] = set()
        """The keys of the slides whose display state has been tried out."""
        self.projector = ""
        """The name of the screen that the teacher has swapped the picture to."""
        self.page: Page | None = None
        self.presenter: Presenter | None = None
        self._recent: deque[Session] = deque()
        self._boxes: WeakKeyDictionary[Session, dict[str, PlotBox]] = WeakKeyDictionary()
        """Pages come and go, but what a script has added to a plot stays with its demo."""
        self._at_home = session is None
        self._collector = Collector(self.is_at_rest, self) if interactive else None
        self.documents = Documents(self, interactive)
        self.editor = LessonEditor(self)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        room = self.screen().availableSize() - QSize(0, 40)  # the title bar needs some too
        self.resize(room.boundedTo(QSize(1280, 800)))
        if interactive and room.height() < 800:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.frame = Frame(self)
        self.setCentralWidget(self.frame)
        self.notice = Notice(self)
        self.own_demos = OwnDemos(self)
        self.menus = Menus(self)
        theme().changed.connect(self.rebuild)
        self._build()
        self._name_missing_font()
        if interactive and not self._open:
            QTimer.singleShot(0, self, partial(offer_recovery, self))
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

    @property
    def plots(self) -> dict[str, PlotBox]:
        """The pyqtgraph ViewBox of each plot on screen, by name."""
        if not self.page:
            return {}
        if not self.page.view.layers:  # the first picture is still being prepared
            self.page.player.settle()
        return self.page.view.plots

    # What is shown

    @property
    def sidebar(self) -> Sidebar:
        return self.frame.sidebar

    def _clear(self) -> None:
        if self.page:
            self.page.leave()
        self.frame.clear()
        self.page = None

    def _build(self, focus: bool = True) -> None:
        self._clear()
        if self._collector:
            self._collector.page_changed()
        self.own_demos.page_changed()
        if not self.presenter:
            self.frame.follow_theme()
        if self._at_home or not self.session:
            from .home import Home

            content: QWidget = Home(self)
        else:
            content = self._page_of(self.session)
            if self.session not in self._recent:
                self._recent.append(self.session)
            if len(self._recent) > RUNS_KEPT:
                self._recent.popleft().rest()
        self.sidebar.refresh()
        if self.page:
            self.page.player.refresh()
            self.page.fit(self.width() - (0 if self.sidebar.isHidden() else self.sidebar.maximumWidth()))
        self.frame.fill(content)
        self.refresh()
        self.frame.show_content()
        if focus:
            (self.page.view if self.page else content).setFocus()

    def _page_of(self, session: Session) -> Page:
        self.page = page = self.presenter.page_of(session) if self.presenter else Page(session, self.frame)
        page.view.boxes = self._boxes.setdefault(session, {})
        page.player.opened.connect(self._open_with)
        page.prompts &= self.slide is None
        page.changed.connect(self.refresh)
        if not self.presenter:
            page.heading.insertWidget(0, tool("contents", _("Show or hide the side list"), self.sidebar.toggle))
            page.heading.addWidget(tool("plus", _("Add to lesson"), self.editor.add))
            page.heading.addWidget(tool("present", _("Present (F5)"), self.present))
        return page

    def is_at_rest(self) -> bool:
        page = self.page
        return not (page and (page.player.playing or page.player.working or page.session.in_gesture))

    def refresh(self) -> None:
        """Bring all that tells of the demo's and the lesson's state up to date."""
        lesson, slide = self.desk.lesson, self.slide
        if self.page and slide and slide.is_text:
            self.page.title.clear()  # the picture has it
            shown = self.page.session.demo
            if not self.presenter and self.desk.draft(slide).demo is not shown:
                self.page.player.refresh()
        elif self.page and slide:
            self.page.title.setText(" ".join(slide.title[:300].split()))
        parts = [self.session.demo.card.title] if self.page and self.session else []
        parts += [lesson.name.replace("[*]", "[*][*]") + "[*]"] if lesson.slides else []
        self.setWindowTitle(" – ".join([*parts, "nndgui"]))
        if (unsaved := self.desk.unsaved) != self.isWindowModified():  # setting it is a round trip to the window system
            self.setWindowModified(unsaved)
        self.frame.refresh_strip()
        self.sidebar.refresh_slides()
        self.menus.refresh()
        if self.documents.recovery:
            self.documents.recovery.soon()

    def rebuild(self) -> None:
        """Widgets take their sizes and icons when they are made, so a new theme or scale makes them anew."""
        if not self.frame.content:
            return
        playing = bool(self.page and self.page.player.playing)
        self._build()
        if self.page and playing:
            self.page.player.play()

    @classmethod
    def open_windows(cls) -> list[Window]:
        return list(cls._open)

    def follow_language(self) -> None:
        """All widgets are made anew. The demos keep their values, steps and histories."""
        self.stop_presenting()
        self._clear()
        for session in (*self.desk.sessions(), *filter(None, [self.session])):
            session.follow_language()
        self.menus.remove()
        self.menus = Menus(self)
        self._build()
        self._name_missing_font()

    def _name_missing_font(self) -> None:
        if advice := font_advice():
            QTimer.singleShot(0, self, partial(self.notice.say, advice))

    def _show(self, session: Session, slide: Slide | None, focus: bool = True) -> None:
        self.session, self._at_home = session, False
        self._slide_key = slide.key if slide else None
        self._build(focus)

    def go_home(self) -> None:
        self.stop_presenting()
        self._at_home, self._slide_key = True, None
        self._build()

    def search(self) -> None:
        if self.presenter:
            self.presenter.go_to()
        else:
            self.sidebar.search()

    def open_session(self, session: Session) -> None:
        self.desk.demos[session.demo.card.id] = session
        if self.sidebar.wanted and self.width() < theme().px(ROOMY):
            self.sidebar.wanted = None
        self._show(session, None)

    def open_demo(self, code: str) -> None:
        try:
            if (card := find(code)).source:
                self.own_demos.open(card)
                return
            session = self.desk.demos.get(card.id) or Session.open(card)
        except Exception as error:  # one broken demo must not take the others with it
            self.notice.say(_("Cannot open {code}: {error}").format(code=code, error=error))
        else:
            self.open_session(session)

    def open_hit(self, hit: Hit) -> None:
        """Show what a search has found. Loading its numbers is an edit that can be undone."""
        self.open_demo(hit.card.id)
        if self.page and hit.problem:
            self.page.load_problem(hit.problem)
        elif self.page and hit.preset:
            self.page.side.load_preset(hit.preset)

    def adopt(self, other: Session) -> None:
        """Take over another session's state, as an edit that can be undone."""
        card = other.demo.card
        if not (self.page and self.session and self.session.demo.card is card):
            self.open_demo(card.id)
        if self.page:
            self.page.player.change(partial(self.page.session.become, other.state))

    def _open_with(self, code: str, values: Changes) -> None:
        try:
            self.adopt(Session.open(code, saved=values))
        except ValueError as error:
            self.notice.say(_("Cannot open {code}: {error}").format(code=code, error=error))

    def open_table(self, path: Path) -> None:
        from .dropped_data import offer_table

        offer_table(self, path)

    # Lessons

    @property
    def slide(self) -> Slide | None:
        """The slide on screen, as the lesson has it."""
        return self.desk.lesson.find(self._slide_key)

    def open_slide(self, slide: Slide, focus: bool = True) -> None:
        slide = self.desk.lesson.find(slide.key) or slide  # the caller may hold an earlier version
        session = self.presenter.session_of(slide) if self.presenter else self.desk.draft(slide)
        if session.display and slide.key not in self._drawable:
            try:
                try_out(session)
                self._drawable.add(slide.key)
            except Exception as error:
                self.notice.say(
                    _("Slide {title} is shown without its zoom and pins: {error}").format(
                        title=quoted(slide.title), error=error
                    )
                )
                session.display = {}
        self._show(session, slide, focus)

    def leave_slide(self, slide: Slide) -> None:
        """Show the demo of a slide that has gone, or the gallery if it was text."""
        if slide.is_text:
            self.go_home()
        else:
            self.open_demo(slide.demo)

    def show_slides(self) -> None:
        self.sidebar.wanted = True
        self.sidebar.show_lesson(True)

    # Presenting

    def present(self) -> None:
        from .presenter import Presenter

        if self.presenter:
            return
        lesson = self.documents.lesson
        first = next(iter(lesson.good_slides), None)
        slide = self.slide or (lesson.slide_like(self.page.session) if self.page else first)
        if not slide and not self.page:
            self.notice.say(_("Open a demo or a lesson to present."))
            return
        for window in self.open_windows():  # the scale and the clicker's keys belong to one window at a time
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
        elif self.presenter and event.text().isdecimal():
            self.presenter.go_to(event.text())
        elif player and event.key() == key.Key_Space:
            player.toggle()
        elif player and event.key() in (key.Key_Left, key.Key_Right):
            player.step(1 if event.key() == key.Key_Right else -1)
        elif player and event.key() in (key.Key_Home, key.Key_End):
            player.seek(0) if event.key() == key.Key_Home else player.to_end()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        put_in_tab_order(self)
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
        self.notice.place()

    def changeEvent(self, event: QEvent) -> None:
        """The system may end full screen by a button of its own."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.WindowStateChange and self.presenter and not self.isFullScreen():
            self.presenter.left_full_screen()

    def showEvent(self, event: QShowEvent) -> None:
        self._open.add(self)
        touch().watch(self.windowHandle())
        if not self.frame.content and not self.presenter and not event.spontaneous():
            self._build()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close_window():
            event.ignore()
            return
        self.stop_presenting()
        self._clear()
        self.notice.hide()
        if self._collector:
            self._collector.stop()
        self.own_demos.stop()
        for export in self.findChildren(QProgressDialog):
            export.canceled.emit()
        while self._recent:
            self._recent.pop().rest()
        if self.documents.recovery:
            self.documents.recovery.discard()
        self._open.discard(self)
        QTimer.singleShot(TIDY_MS, self, self._tidy_up)

    def _tidy_up(self) -> None:
        """Qt would keep the megabytes of a closed window's picture for as long as the window's object lives."""
        if not self.isVisible():
            self.frame.drop_old_content()
            self.destroy()

    def close_all(self) -> None:
        all(window.close() for window in self.open_windows())
