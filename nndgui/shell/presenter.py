"""Presenter mode: the window full screen with large type, a clicker's keys, a pen, and notes on a second screen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QPalette, QScreen, QShortcut
from PySide6.QtWidgets import QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.icons import icon
from nndgui.kit.widgets.parts import button, tool
from nndgui.language import _
from nndgui.model.changes import INK
from nndgui.model.clicker import Clicker
from nndgui.model.lesson import Slide
from nndgui.model.registry import all_cards
from nndgui.model.session import Session, State
from nndgui.picture.ink import PEN_COLORS

from .go_to import GoTo
from .notes import Glance, Notes
from .overlay import Overlay
from .page import Page

if TYPE_CHECKING:
    from .window import Window

LAPTOP_HEIGHT = 768
SETTLING_MS = 1200
"""How long a system may take to bring a window to full screen on another screen. macOS animates it."""
HALL_GAIN = 1.45
"""Relative to the screen, the picture's type is so many times as large as in a laptop's window."""


class PresentedPage(Page):
    def __init__(self, session: Session, parent: QWidget, prepared: Callable[[], State], *, few_controls: bool) -> None:
        super().__init__(session, parent, presenting=True, few_controls=few_controls)
        self._prepared = prepared

    def reset(self) -> None:
        self.session.ticks.clear()
        self.player.change(partial(self.session.become, self._prepared()))


def _screens_for(own: QScreen) -> list[QScreen]:
    """The screens in the order in which the picture tries them. The teacher's `own` is last, without its mirrors."""
    others = [one for one in QGuiApplication.screens() if not one.geometry().intersects(own.geometry())]
    return [*sorted(others, key=lambda one: one is QGuiApplication.primaryScreen()), own]


def _pass_ink(source: Session, target: Session) -> None:
    """Ink stays with its slide from one lecture to the next. Updating the slide stores it."""
    display = {name: value for name, value in target.display.items() if name != INK.name}
    target.display = display | ({INK.name: ink} if (ink := INK.of(source.display)) else {})


class Presenter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.main = window
        self._sessions: dict[object, Session] = {}
        self._first_states: dict[Session, State] = {}
        self._before = (window.saveGeometry(), theme().zoom)
        self._height = float(LAPTOP_HEIGHT)
        self._highlight = self.all_controls = False
        self._rehearsing = False
        self._gain = 1.0
        self._color = PEN_COLORS[0]
        self._place_in_lesson: Slide | None = None
        """The last slide that was shown, to which a detour comes back."""
        self.overlay: Overlay | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self.left_full_screen)
        self.blank = QWidget(window)
        self.blank.setAutoFillBackground(True)
        self.blank.setPalette(QPalette(Qt.GlobalColor.black, Qt.GlobalColor.black))
        self.blank.setCursor(Qt.CursorShape.BlankCursor)
        self.blank.hide()
        self._own = window.screen()
        self._screens = _screens_for(self._own)
        self.screen = next((one for one in self._screens if one.name() == window.projector), self._screens[0])
        self.notes = Notes(window)
        self.glance = Glance(window)
        keys: dict[str, Callable[[], None]] = {
            "PgDown": partial(self.click, forward=True),
            "PgUp": partial(self.click, forward=False),
            "Backspace": self.come_back,
            "A": self.toggle_ask,
            "B": self.toggle_blank,
            ".": self.toggle_blank,
            "C": self.toggle_controls,
            "E": self.erase,
            "G": self.go_to,
            "H": self.toggle_highlight,
            "K": self.next_color,
            "N": lambda: self.glance.toggle(self.notes.text.toPlainText()),
            "P": self.toggle_pen,
            "S": self.swap,
        }
        self._keys = [QShortcut(QKeySequence(key), window, act) for key, act in keys.items()]
        for key in self._keys:
            key.setContext(Qt.ShortcutContext.ApplicationShortcut)

    def start(self) -> None:
        self.main.menuBar().hide()
        app = QGuiApplication.instance()
        if isinstance(app, QGuiApplication):
            app.screenRemoved.connect(self.notes.hide)  # at once, or the system moves them to the screen that is left
            for changed in (app.screenAdded, app.screenRemoved):
                changed.connect(self._screens_changed, Qt.ConnectionType.QueuedConnection)
        self._place()

    def _place(self) -> None:
        """Put the picture on its screen, and the notes on another one or nowhere."""
        window = self.main
        self.notes.hide()
        if self.screen is not window.screen():
            self._settling.start()
            window.showNormal()
            window.setScreen(self.screen)
            window.move(self.screen.geometry().topLeft())
        others = [one for one in self._screens if one is not self.screen]
        if others and window.documents.lesson.slides:
            self.notes.show_on(others[-1])
        window.showFullScreen()
        window.activateWindow()
        self.fit(self.screen.size())

    def left_full_screen(self) -> None:
        """End the lecture, unless the window is only on its way to another screen."""
        if not self._settling.isActive():
            QTimer.singleShot(0, self, self._end_unless_full_screen)

    def _end_unless_full_screen(self) -> None:
        window = self.main
        if window.presenter is self and not (window.isFullScreen() or window.isMinimized() or self._rehearsing):
            window.stop_presenting()

    def swap(self) -> None:
        """Move the picture to the next screen. Later lectures in this window start there."""
        if len(self._screens) == 1:
            self.main.notice.say(_("There is only one screen."), good=True)
            return
        self.screen = self._screens[(self._screens.index(self.screen) + 1) % len(self._screens)]
        self.main.projector = self.screen.name()
        self._place()

    def _screens_changed(self) -> None:
        if self.main.presenter is self:
            if self._own not in QGuiApplication.screens():
                self._own = QGuiApplication.primaryScreen()
            self._screens = _screens_for(self._own)
            self.screen = self._screens[0]
            self._place()

    def rehearse(self, size: QSize) -> None:
        """Go on in an ordinary window, which looks as a screen of this size would. Screenshots and timings use it."""
        self._rehearsing = True
        self.main.showNormal()
        self.fit(size)
        self.main.resize(size)

    def fit(self, size: QSize) -> None:
        """Scale all type for a screen of this size."""
        self._height = min(size.height(), size.width() * 3 / 4)
        self._gain = min(max(min(size.width() / 1280, size.height() / 740), 1.1), 3)
        page = self.main.page
        theme().apply(zoom=round(self._before[1] * self._gain, 2))
        if page and page is self.main.page:  # small screens share one zoom of the widgets, but not of the picture
            self.main.rebuild()

    def stop(self) -> None:
        for part in (*self._keys, self.blank, self.notes, self.glance, self):
            if isinstance(part, QShortcut):
                part.setEnabled(False)
            elif isinstance(part, QWidget):
                part.hide()
            part.deleteLater()
        for key, session in self._sessions.items():
            session.rest()
            if slide := self.main.desk.lesson.find(key):
                _pass_ink(session, self.main.desk.draft(slide))
        self.main.menuBar().show()
        self.main.showNormal()
        self.main.restoreGeometry(self._before[0])
        theme().apply(zoom=self._before[1])

    def session_of(self, slide: Slide) -> Session:
        """What is dragged during a lecture stays for that lecture, and leaves the prepared slide as it was."""
        if slide.key not in self._sessions or self._sessions[slide.key].demo.card is not slide.card:
            self._sessions[slide.key] = slide.live()
            _pass_ink(self.main.desk.draft(slide), self._sessions[slide.key])
        return self._sessions[slide.key]

    def page_of(self, session: Session) -> Page:
        """A page with the presenter's tools, on which Reset goes back to the slide, or to the demo as it came up."""
        first = self._first_states.setdefault(session, session.state)

        def prepared() -> State:
            slide = self.main.slide
            return slide.state if slide and slide.state else first

        page = PresentedPage(session, self.main.frame, prepared, few_controls=not self.all_controls)
        self._dress(page)
        return page

    def _dress(self, page: Page) -> None:
        """Add the presenter's tools to a new page, and show its notes."""
        window, slides = self.main, self.main.documents.lesson.good_slides
        hall_zoom = HALL_GAIN * self._height / LAPTOP_HEIGHT
        page.view.zoom = (1.1 if self.all_controls else hall_zoom) / self._gain
        self.glance.hide()
        self.overlay = Overlay(page.view)
        self.overlay.highlight = self._highlight
        self.overlay.color = self._color
        slide = window.slide if window.slide in slides else None
        self._place_in_lesson = slide or self._place_in_lesson
        if not slide and self._place_in_lesson:
            page.heading.addWidget(button(_("Back to the slide"), self.come_back, _("Backspace")))
        self._add_tools(page)
        if not slide:
            self.notes.show_texts(page.title.text(), "", "")
            return
        number = slides.index(slide) + 1
        page.source.setText(f"{number} / {len(slides)}")
        following = (
            _("Next: {title}").format(title=slides[number].title) if number < len(slides) else _("The last slide")
        )
        self.notes.show_texts(f"{number} / {len(slides)}   {slide.title}", slide.notes, following)

    def _add_tools(self, page: Page) -> None:
        self._pen = tool("pen", _("Pen (P). E erases, and Ctrl+Z undoes a stroke"), self.toggle_pen)
        self._swatch = tool("swatch", _("Color of the pen (K)"), self.next_color)
        self._spot = tool("spot", _("Highlight the pointer (H)"), self.toggle_highlight)
        tools = (
            tool("back", _("Back (Page Up)"), partial(self.click, forward=False)),
            tool("forward", _("On (Page Down)"), partial(self.click, forward=True)),
            tool("search", _("Go to a slide or a demo (G)"), self.go_to),
            self._pen,
            self._swatch,
            self._spot,
            tool("contents", _("All controls and the calculation (C)"), self.toggle_controls),
            tool("close", _("Leave (Esc)"), self.main.stop_presenting),
        )
        for one in tools:
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            page.heading.addWidget(one)
        self._pen.setCheckable(True)
        self._spot.setCheckable(True)
        self._spot.setChecked(self._highlight)
        self._swatch.setIcon(icon("swatch", theme().dark, self._color))

    # Moving through the lecture

    def click(self, *, forward: bool) -> None:
        """A press of the clicker: through the steps of what is on screen, and then on to another slide."""
        page, slide = self.main.page, self.main.slide
        if not self.blank.isHidden():
            self.toggle_blank()
            return
        if page and not page.player.error and not page.session.preparing:
            first = (slide.state if slide and slide.state else self._first_states[page.session]).position
            clicker, at = slide.clicker if slide else Clicker(), page.session.moment()
            changes = clicker.forward(at, first, playing=page.player.playing) if forward else clicker.back(at, first)
            if changes:
                page.player.edit(changes)
                return
        self.turn(1 if forward else -1)

    def turn(self, by: int) -> None:
        """To the next or previous slide, or back from a detour. Without a lesson, to another demo."""
        window = self.main
        slides = window.documents.lesson.good_slides
        if window.slide in slides:
            if 0 <= (index := slides.index(window.slide) + by) < len(slides):
                window.open_slide(slides[index])
        elif slides:
            window.open_slide(self._place_in_lesson or slides[0])
        elif window.session:
            demos = list(all_cards())
            window.open_demo(demos[(demos.index(window.session.demo.card.id) + by) % len(demos)])

    def go_to(self, query: str = "") -> None:
        GoTo(self.main, query).open()

    def come_back(self) -> None:
        if self._place_in_lesson and not self.main.slide:
            self.main.open_slide(self._place_in_lesson)

    # Tools

    def toggle_controls(self) -> None:
        self.all_controls = not self.all_controls
        self.main.rebuild()

    def toggle_ask(self) -> None:
        if self.main.page:
            self.main.page.toggle_ask()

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
        if self.main.page:
            self.main.page.player.edit({INK: None})

    def next_color(self) -> None:
        """Choosing a colour also takes the pen."""
        if self.overlay:
            self._color = self.overlay.color = PEN_COLORS[(PEN_COLORS.index(self._color) + 1) % len(PEN_COLORS)]
            self._swatch.setIcon(icon("swatch", theme().dark, self._color))
            self.overlay.take_pen(True)
            self._pen.setChecked(True)

    def escape(self) -> None:
        if not self.blank.isHidden():
            self.toggle_blank()
        elif not self.glance.isHidden():
            self.glance.hide()
        else:
            self.main.stop_presenting()
