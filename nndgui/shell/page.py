"""A demo's page: heading, buttons, stage, timeline and side panel."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from nndgui.kit.control_panel import control_for
from nndgui.kit.stage_view import StageView
from nndgui.kit.theme import theme
from nndgui.kit.widgets import Flow, box, button, label, tool
from nndgui.model.demo import Adjust, Changes, Demo
from nndgui.model.notation import spoken
from nndgui.model.run import Moment, verdict
from nndgui.model.session import Session
from nndgui.picture.pins import can_pin, pinned

from .player import Player
from .side import Side, Strip
from .timeline import Timeline

DETAILS_MS = 8
"""The working follows the picture by this much, so that it never holds a frame up."""


class Page(QWidget):
    changed = Signal()
    """Parameters, display state or the edit history have changed."""

    def __init__(self, session: Session, *, presenting: bool = False, few_controls: bool = False) -> None:
        super().__init__()
        self.session, self.presenting, demo = session, presenting, session.demo
        self._demo: Demo[Any] | None = None
        self._told: object = None
        self._few = few_controls
        self.player = player = Player(session, self._show, self)
        self.view = StageView(player)
        self.timeline = Timeline(player)
        self.side = Strip(player) if few_controls else Side(player)
        self.pin = tool("pin", "Pin the present curves, to compare", self.add_pin)
        self.unpin = tool("close", "Clear pins and earlier curves", lambda: player.edit({"@pins": None}))
        for one in (tool("reset", "Reset", self.reset), self.pin, self.unpin):
            self.side.top.addWidget(one)
        self.switches = [control_for(p, player) for p in demo.parameters.values() if p.place == "stage"]
        self.buttons = {name: button(a.label, partial(self.act, name), a.help) for name, a in demo.actions.items()}
        self.bar = Flow([*self.switches, *self.buttons.values()])
        self.hint = label(demo.card.do, "muted", 0.92, wrap=True)
        self.hint.setObjectName("hint")
        self.fault = label("", "bad", 1.1, wrap=True)
        self.fault.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.stack, failure = QStackedWidget(), QWidget()
        box(True, None, self.fault, box(False, None, button("Reset", self.reset), None), None, gap=14, on=failure)
        self.stack.addWidget(self.view)
        self.stack.addWidget(failure)
        self._details = QTimer(self, singleShot=True, interval=DETAILS_MS)
        self._details.timeout.connect(self.show_details)
        self._lay_out()

        player.trail = lambda: pinned(self.view.stage, "", demo.trails)
        player.paint_seconds = lambda: self.view.paint_seconds
        player.committed.connect(self._committed)
        player.said.connect(self._say)
        player.failed.connect(self._fail)
        self.view.failed.connect(player.fail, Qt.ConnectionType.QueuedConnection)

    def _lay_out(self) -> None:
        card, presenting = self.session.demo.card, self.presenting
        self.title = label(card.title, size=1.4, bold=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.source = label("" if presenting else " · ".join(filter(None, (card.id, card.book))), "muted", 0.88)
        self.teaches = label(card.teaches, wrap=True)
        self.heading = box(False, self.title, self.source, gap=4)
        self.heading.setStretch(0, 1)
        top = box(True, self.heading, self.teaches, self.bar, gap=4, margins=(10, 5, 10, 0))
        hint = box(False, self.hint, margins=(10, 2, 10, 0))
        main = box(True, top, self.stack, self.timeline, hint, gap=0, margins=(0, 0, 0, 0 if presenting else 6))
        main.setStretch(1, 1)
        box(self._few, main, self.side, gap=0, on=self).setStretch(0, 1)
        unused = {self.teaches: presenting, self.hint: presenting, self.bar: not self.bar.widgets}
        for widget, hidden in (unused | {self.timeline: not self.session.demo.has_steps()}).items():
            if hidden:
                widget.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(self.width())

    def fit(self, width: int) -> None:
        """Told its width before it is shown, the page is laid out and drawn only once."""
        if not self._few:
            self.side.setFixedWidth(min(max(round(0.22 * width), theme().px(280)), theme().px(370)))

    # Showing

    def _show(self, at: Moment[Any] | None) -> None:
        self.stack.setCurrentIndex(0)
        if at is None:  # the last picture stays until there is a new one
            self.timeline.count.setText("preparing…")
            self._show_controls(self.session.demo)
            return
        if self.view.isVisible() or self.view.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.view.show_moment(at)
        if at.demo.has_steps():
            self.timeline.show_moment(at)
        self._show_controls(at.demo)
        self.pin.setEnabled(can_pin(self.view.stage))
        self.unpin.setEnabled(bool(at.display.get("pins")))
        if not self._details.isActive():
            self._details.start()
        self._tell()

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
        if demo is not self._demo:
            self._demo, adjusted = demo, demo.adjust() if self.switches else {}
            self.side.show_demo(demo)
            for control in self.switches:
                control.refresh(demo, adjusted.get(control.parameter.name, Adjust()))
            for name, action in demo.actions.items():
                self.buttons[name].setEnabled(not action.enabled or bool(action.enabled(demo)))

    def show_details(self) -> None:
        self._details.stop()
        if not self.player.error and not self.session.preparing:
            with self.player.guard():
                self.side.show_details(at := self.session.moment())
                self.view.setAccessibleName(f"Picture. {spoken(said.text)}" if (said := verdict(at)) else "Picture")
                if self.session.busy:  # the working may ask for more than the picture did
                    self.player.wake()

    def _say(self, message: str) -> None:
        """A refused gesture is explained where the hint is, which keeps its height so that the picture holds still."""
        text = message or self.session.demo.card.do
        if text != self.hint.text():
            if message and not self.presenting:
                self.hint.setFixedHeight(self.hint.height())
            else:
                self.hint.setMinimumHeight(0)
                self.hint.setMaximumHeight(10_000)
            self.hint.setForegroundRole(
                QPalette.ColorRole.BrightText if message else QPalette.ColorRole.PlaceholderText
            )
            self.hint.setText(text)
            self.hint.setHidden(self.presenting and not message)

    def _fail(self, message: str) -> None:
        self.session.commit()
        self.view.clear()
        self.fault.setText(message)
        self.stack.setCurrentIndex(1)
        with suppress(Exception):  # the fault, which is on screen already, may lie in the demo's controls
            self._show_controls(self.session.demo)

    # Commands

    def act(self, name: str) -> None:
        def changes() -> Changes:
            return getattr(self.session.demo, name)(self.session.moment())

        self.player.edit(changes)

    def reset(self) -> None:
        self.session.ticked = set()
        self.player.change(partial(self.session.load, {"@pins": None}))

    def add_pin(self) -> None:
        if can_pin(self.view.stage):
            self.player.settle()
            self.player.edit({"@pins": pinned(self.view.stage, self.session.summary())})

    def enlarge_next(self) -> None:
        """Each panel alone in turn, and then all together again."""
        names, now = [*self.view.stage.panels, None], self.session.display.get("enlarged")
        self.player.edit({"@enlarged": names[(names.index(now) + 1) % len(names) if now in names else 0]})

    def leave(self) -> None:
        """Stop everything; the session stays as it is."""
        self.player.stop()
        self._details.stop()
        self.timeline.rest()
        self.view.clear()
        self.player.error = self.player.error or RuntimeError("the page is closed")
        self.session.pause()
