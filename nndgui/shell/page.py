"""A demo's page: heading, buttons, stage, timeline and side panel."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QStackedWidget, QWidget

from nndgui.engine.status import Status
from nndgui.kit.controls.panel import control_for
from nndgui.kit.stage.view import StageView
from nndgui.kit.theme import theme
from nndgui.kit.widgets.captions import Caption, typeset_button
from nndgui.kit.widgets.parts import Flow, box, button, label, tool
from nndgui.language import _
from nndgui.model.asking import headline_of
from nndgui.model.changes import ASK, ENLARGED, INK, PINS, PROBLEM, STEP, Changes, named_pins, trails
from nndgui.model.demo import Adjust, Demo
from nndgui.model.notation import spoken
from nndgui.model.pin_names import pin_names
from nndgui.model.problems import Problem, parts_of
from nndgui.model.registry import TEXT_SLIDE
from nndgui.model.run import Moment
from nndgui.model.session import Session
from nndgui.picture.pins import can_pin, pinned

from . import dialogs
from .figure_menu import FigureMenu
from .player import Player
from .problem_menu import ProblemMenu
from .side import Side, Strip
from .timeline import Timeline

DETAILS_MS = 33
"""The working follows the picture by this much. Nobody reads it faster, and a drag then has more frames."""
ROOM_FOR_SOURCE = 1150
"""On a narrower page the title needs the place of the demo's code and page number."""


class Fault(QWidget):
    """Stands in the place of a picture that cannot be drawn."""

    def __init__(self, reset: Callable[[], None]) -> None:
        super().__init__()
        self.message = label("", "bad", 1.1, wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        box(True, None, self.message, box(False, None, button(_("Reset"), reset), None), None, gap=14, on=self)


class Page(QWidget):
    changed = Signal()
    """Parameters, display state or the edit history have changed."""

    def __init__(
        self, session: Session, parent: QWidget, *, presenting: bool = False, few_controls: bool = False
    ) -> None:
        """Large parts are made inside their parents, since Qt goes through all of a widget that it moves to another."""
        super().__init__(parent)
        self.session, self.presenting, demo = session, presenting, session.demo
        self._demo: Demo[Any] | None = None
        self._awaited = False
        self._told: object = None
        self._few = few_controls
        self.prompts = not presenting
        """Whether the first thing to grab says so."""
        self.player = player = Player(session, self._show, self)
        self.stack = QStackedWidget(self)
        self.view = StageView(player, self.stack)
        self.stack.addWidget(self.view)
        self.timeline = Timeline(player, self) if demo.has_steps() else None
        self.side = Strip(player, self) if few_controls else Side(player, self)
        self.pin = tool("pin", _("Pin the present curves, to compare"), self.add_pin)
        self.unpin = tool("close", _("Clear pins, earlier curves and ink"), self.clear_pins)
        for one in (tool("reset", _("Reset"), self.reset), self.pin, self.unpin):
            self.side.top.addWidget(one)
        self.switches = [control_for(p, player) for p in demo.parameters.values() if p.place == "stage"]
        self.buttons = {
            name: typeset_button(a.label, partial(self.act, name), _(a.help)) for name, a in demo.actions.items()
        }
        self.bar = Flow([*self.switches, *self.buttons.values()])
        self.figures = FigureMenu(player, lambda: self.view.stage)
        self.problems = ProblemMenu(demo.card, self.load_problem)
        self._problem: Problem | None = None
        self._problem_name = ""
        self.ask = button(_("Ask"), self.toggle_ask, _("Hide the later steps, so that a class can predict them"))
        self.ask.setCheckable(True)
        self.refusal = label("", "bad", wrap=True)
        self.refusal.setParent(self)
        self.refusal.setAutoFillBackground(True)
        self.refusal.setBackgroundRole(QPalette.ColorRole.Base)
        self.refusal.setMargin(theme().px(6))
        self.refusal.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.refusal.hide()
        self.fault: Fault | None = None
        self._details = QTimer(self, singleShot=True, interval=DETAILS_MS)
        self._details.timeout.connect(self.show_details)
        self._lay_out()

        player.trail = lambda: pinned(self.view.stage, demo, demo.trails)
        player.paint_seconds = lambda: self.view.paint_seconds
        player.committed.connect(self._committed)
        self.view.painted.connect(self._details.start, Qt.ConnectionType.SingleShotConnection)
        self.view.painted.connect(player.make_way)
        player.said.connect(self._say)
        player.failed.connect(self._fail)
        self.view.failed.connect(player.fail, Qt.ConnectionType.QueuedConnection)

    def _lay_out(self) -> None:
        card, presenting = self.session.demo.card, self.presenting
        self.title = label(card.title, size=1.4, bold=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.source = label("" if presenting else " · ".join(filter(None, (card.id, _(card.book)))), "muted", 0.88)
        self.teaches = Caption(card.sentence, wrap=True)
        self.heading = box(False, self.title, self.source, self.problems, self.figures, self.ask, gap=4)
        self.heading.setStretch(0, 1)
        top = box(True, self.heading, self.teaches, self.bar, gap=4, margins=(10, 5, 10, 0))
        main = box(True, top, self.stack, gap=0, margins=(0, 0, 0, 0 if presenting else 4))
        main.setStretch(1, 1)
        if self.timeline:
            main.addWidget(self.timeline)
        box(self._few, main, self.side, gap=0, on=self).setStretch(0, 1)
        unused = {self.teaches: presenting, self.problems: presenting, self.bar: not self.bar.widgets}
        if card is TEXT_SLIDE:
            unused = dict.fromkeys((self.teaches, self.bar, self.side, self.figures, self.ask), True)
            self.source.clear()
        for widget, hidden in unused.items():
            if hidden:
                widget.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(self.width())

    def fit(self, width: int) -> None:
        """Told its width before it is shown, the page is laid out and drawn only once."""
        if not self._few:
            self.side.setFixedWidth(min(max(round(0.21 * width), theme().px(280)), theme().px(370)))
            self.source.setHidden(not self.presenting and width < theme().px(ROOM_FOR_SOURCE))

    # Showing

    def _show(self, at: Moment[Any] | None) -> None:
        if self.fault:
            self.stack.setCurrentIndex(0)
        self._show_problem()
        if at is None:  # the last picture stays until there is a new one
            if self.timeline:
                self.timeline.count.setText(_("preparing…"))
            self._show_controls(self.session.demo)
            return
        if self.view.isVisible() or self.view.testAttribute(Qt.WidgetAttribute.WA_Resized):
            stage = self.view.stage
            stage.presenting = self._few
            is_fresh = not (self.session.can_undo or self.session.in_gesture)
            stage.prompting = self.prompts and is_fresh and not at.asking
            self.view.show_moment(at)
            self.figures.refresh()
        self.ask.setChecked(at.asking)
        if self.timeline:
            self.timeline.show_moment(at)
        self._show_controls(at.demo)
        self.pin.setEnabled(can_pin(self.view.stage))
        self.unpin.setEnabled(bool(PINS.of(at.display) or INK.of(at.display)))
        if self.view.paint_seconds and not self._details.isActive():  # a page's first picture goes ahead of them
            self._details.start()
        self._tell()

    def _show_problem(self) -> None:
        """A problem says what to read off, in the place of what the demo teaches."""
        if (name := PROBLEM.of(self.session.display)) != self._problem_name:
            card = self.session.demo.card
            self._problem_name = name
            self._problem = next((one for one in parts_of(name) if one.demo == card.id), None)
            self.teaches.set_markup(self._problem.sentence if self._problem else card.sentence)
            self.teaches.setHidden(self.presenting and not self._problem)

    def _tell(self) -> None:
        session = self.session
        now = (id(session.demo), id(session.display), session.can_undo, session.can_redo, session.position)
        if now != self._told and not session.in_gesture and not self.player.playing:
            self._told = now
            self.changed.emit()

    def _committed(self) -> None:
        self._details.start()
        self._tell()

    def _show_controls(self, demo: Demo[Any]) -> None:
        if demo is not self._demo or self._awaited != self.player.awaiting:
            self._demo = demo
            self._awaited = self.player.awaiting
            adjusted = demo.adjustments() if self.switches else {}
            self.side.show_demo(demo)
            for control in self.switches:
                control.refresh(demo, adjusted.get(control.parameter.name, Adjust()))
            for name, action in demo.actions.items():
                self.buttons[name].setEnabled(action.is_enabled(demo))

    def show_details(self) -> None:
        self._details.stop()
        if not (self.player.error or self.player.awaiting or self.session.preparing):
            with self.player.guard():
                self.side.show_details(at := self.session.moment())
                self.view.setAccessibleName(
                    _("Picture. {text}").format(text=spoken(said.text)) if (said := headline_of(at)) else _("Picture")
                )
                if self.session.busy:  # the working may ask for more than the picture did
                    self.player.wake()

    def _say(self, message: str) -> None:
        """A refused gesture is explained over the foot of the picture, which so holds still."""
        if message != self.refusal.text():
            self.refusal.setText(message)
            room = self.stack.geometry()
            height = self.refusal.heightForWidth(room.width())
            self.refusal.setGeometry(room.left(), room.bottom() + 1 - height, room.width(), height)
            self.refusal.setHidden(not message)
            self.refusal.raise_()

    def _fail(self, message: str) -> None:
        self.session.commit()
        self.view.clear()
        if not self.fault:
            self.fault = Fault(self.reset)
            self.stack.addWidget(self.fault)
        self.fault.message.setText(message)
        self.stack.setCurrentWidget(self.fault)
        with suppress(Exception):  # the fault, which is on screen already, may lie in the demo's controls
            self._show_controls(self.session.demo)

    # Commands

    def act(self, name: str) -> None:
        def changes() -> Changes:
            return self.session.demo.actions[name].changes(self.session.moment())

        self.player.edit(changes)

    def load_problem(self, problem: Problem) -> None:
        self.player.change(partial(self.session.load, problem.opening()))

    def reset(self) -> None:
        """Back to the problem's numbers, if one is open, and otherwise to the defaults."""
        self.session.ticks.clear()
        start = self._problem.opening() if self._problem else {}
        self.player.change(partial(self.session.load, {**start, PINS: None}))

    def add_pin(self) -> None:
        if can_pin(self.view.stage):
            self.player.settle()
            self.player.edit({PINS: pinned(self.view.stage, self.session.demo)})

    def clear_pins(self) -> None:
        self.player.edit({PINS: None, INK: None})

    def rename_pins(self) -> None:
        """A pin that is given a name no longer follows the values."""
        pins = named_pins(self.session.display)
        if not pins:
            self._say(_("There is no pin to rename. Pin the curves first."))
            return
        names = pin_names(pins, self.session.demo)
        fields = [QLineEdit(name, maxLength=80) for name in names]
        form = {_("Pin {number}").format(number=k + 1): field for k, field in enumerate(fields)}
        if dialogs.fill_in(self, _("Rename the pins"), form):
            renamed = [
                pin if field.text() in ("", name) else {"label": field.text(), "trail": False, "curves": pin["curves"]}
                for pin, name, field in zip(pins, names, fields, strict=True)
            ]
            self.player.edit({PINS: trails(self.session.display) + renamed})

    def enlarge_next(self) -> None:
        """Each figure alone in turn, and then the usual ones together again."""
        stage = self.view.stage
        names = [*(stage.figures or stage.panels), None]
        now = ENLARGED.of(self.session.display)
        following = (names.index(now) + 1) % len(names) if now in names else 0
        self.player.edit({ENLARGED: names[following]})

    def toggle_ask(self) -> None:
        """A run that has ended leaves nothing to predict, so Ask takes it back to the start."""

        def changes() -> Changes:
            at = self.session.moment()
            if at.asking:
                return {ASK: None}
            return {ASK: True, STEP: at.k if at.status == Status.RUNNING else 0}

        self.player.edit(changes)

    def leave(self) -> None:
        """Stop everything; the session stays as it is."""
        self.player.stop()
        self._details.stop()
        if self.timeline:
            self.timeline.rest()
        self.view.clear()
        self.player.error = self.player.error or RuntimeError("the page is closed")
        self.session.pause()
