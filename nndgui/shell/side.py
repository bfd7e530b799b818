"""The right-hand side of a demo's page: presets, controls, the working, and things to try."""

from __future__ import annotations

import math
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QLabel, QSlider, QSplitter, QWidget

from nndgui.kit.controls.panel import ControlPanel, LowPanel
from nndgui.kit.theme import theme
from nndgui.kit.widgets.icons import icon
from nndgui.kit.widgets.parts import Lines, Menu, box, label, scrolling
from nndgui.language import _
from nndgui.model.asking import working
from nndgui.model.demo import Adjust, Demo
from nndgui.model.parameters import Choice, Numbers, Parameter, Scalar, Switch, starts_folded
from nndgui.model.run import Moment

from .guess import Guess
from .player import Player

MOST_MAIN_CONTROLS = 3


class Section(NamedTuple):
    """A part of the side that scrolls by itself."""

    area: QWidget
    body: QWidget
    column: QBoxLayout


def section(splitter: QSplitter, title: str) -> Section:
    body = QWidget()
    area = scrolling(body, splitter)
    area.setAccessibleName(title or _("Controls"))
    area.setMinimumHeight(theme().px(40))
    area.setBackgroundRole(QPalette.ColorRole.Base)
    body.setBackgroundRole(QPalette.ColorRole.Base)
    splitter.addWidget(area)
    heading = [label(title.upper(), "muted", 0.8, bold=True)] if title else []
    return Section(area, body, box(True, *heading, gap=5, margins=(12, 7, 2, 6), on=body))


class Strip(QWidget):
    """The presets and the few controls that matter, in a row for presenting."""

    def __init__(self, player: Player, parent: QWidget) -> None:
        super().__init__(parent)
        self.player = player
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.presets = Menu(_("Presets"))
        self.presets.setObjectName("presets")
        self.presets.setPlaceholderText(_("Presets"))
        for name in player.session.demo.presets:
            self.presets.addItem(_(name), name)
        self.presets.activated.connect(lambda index: self.load_preset(self.presets.itemData(index)))
        self.top = box(False, self.presets, gap=3)
        self.panels: list[ControlPanel] = []
        self.lay_out(player.session.demo)

    def lay_out(self, demo: Demo[Any]) -> None:
        main = main_parameters(demo)
        self.panels = [LowPanel(demo, [one.but(group="")], self.player, {}, self) for one in main]
        row = box(False, *self.panels, self.top, gap=22, margins=(14, 4, 10, 4), on=self)
        row.setStretchFactor(self.top, 1)
        for k, panel in enumerate(self.panels):
            row.setStretch(k, max(math.ceil(len(panel.findChildren(QSlider)) / panel.most_rows), 1))
            row.setAlignment(panel, Qt.AlignmentFlag.AlignVCenter)

    def load_preset(self, name: str) -> None:
        self.player.change(partial(self.player.session.load_preset, name))

    def show_demo(self, demo: Demo[Any]) -> None:
        for panel in self.panels:
            panel.refresh(demo)
        if (preset := self.player.session.preset) != self.presets.currentData():
            self.presets.setCurrentIndex(self.presets.findData(preset))

    def show_details(self, at: Moment[Any]) -> None:
        """A presenter has no room for them."""


def main_parameters(demo: Demo[Any]) -> list[Parameter[Any]]:
    """Those whose controls a presenter gets: the ones that the demo names, or else the first small ones in use."""
    adjusted = demo.adjustments()
    named = [demo.parameters[name] for name in demo.first]
    small = [one for one in demo.parameters.values() if not starts_folded(one.group) and _is_small(one)]

    def in_use(parameter: Parameter[Any]) -> bool:
        adjust = adjusted.get(parameter.name, Adjust())
        return parameter.place == "panel" and adjust.visible and adjust.enabled

    return list(filter(in_use, named or small))[:MOST_MAIN_CONTROLS]


def _is_small(parameter: Parameter[Any]) -> bool:
    if isinstance(parameter, Numbers):
        return parameter.shape == [(2, 2)] and parameter.sliders is not False
    return isinstance(parameter, Scalar | Choice | Switch)


class Side(Strip):
    """All of it, in a column."""

    def lay_out(self, demo: Demo[Any]) -> None:
        self.parts = QSplitter(Qt.Orientation.Vertical, self)
        self.parts.setHandleWidth(3)
        self._controls = section(self.parts, "")
        shown = [parameter for parameter in demo.parameters.values() if parameter.place == "panel"]
        self.controls = ControlPanel(demo, shown, self.player, self.player.session.unfolded, self._controls.body)
        self.panels = [self.controls]
        self.controls.toggled.connect(self._make_room, Qt.ConnectionType.QueuedConnection)
        self._controls.column.addWidget(self.controls)

        self._calculation = section(self.parts, _("Calculation"))
        self.guess: Guess | None = None
        """Made when Ask is first switched on."""
        self.working = Lines()
        self.working.setAccessibleName(_("Calculation"))
        self._calculation.column.addWidget(self.working)
        self._tallest = 0
        self._asking = False

        self.challenges = section(self.parts, _("Try this"))
        self.challenges.column.addWidget(label(demo.card.do, wrap=True))
        self.ticks = [QLabel() for __ in demo.challenges]
        self._ticked: set[int] | None = None
        for tick, challenge in zip(self.ticks, demo.challenges, strict=True):
            tick.setFixedWidth(theme().px(17))
            tick.setAlignment(Qt.AlignmentFlag.AlignTop)
            self.challenges.column.addLayout(box(False, tick, label(challenge.text, size=0.94, wrap=True)))

        for part in (self._controls, self._calculation, self.challenges):
            part.column.addStretch(1)
        for k in (1, 2):
            self.parts.handle(k).setBackgroundRole(QPalette.ColorRole.Window)
            self.parts.handle(k).setAutoFillBackground(True)
        self.top.setContentsMargins(*map(theme().px, (12, 9, 8, 2)))
        box(True, self.top, self.parts, gap=0, on=self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_out()

    def _make_room(self, wanted: QWidget) -> None:
        """Scroll a group that has been unfolded into view, or as much of it as fits under its heading."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self._share_out()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        area: Any = self.parts.widget(0)
        top, bar = wanted.mapTo(area.widget(), QPoint()).y(), area.verticalScrollBar()
        bar.setValue(max(bar.value(), min(top + wanted.height() - area.height(), top - theme().px(36))))

    def _share_out(self) -> None:
        """The challenges and the working get what they need, up to their share, and the controls come first."""
        total, width = self.height() - self.top.sizeHint().height(), self.width() - theme().px(9)
        controls, challenges = self._controls.column, self.challenges.column
        below = min(challenges.totalHeightForWidth(width - 4) + 6, round(0.27 * total))
        wanted = min(round(0.34 * total), max(self._tallest, theme().px(110)) + theme().px(45))
        if self._asking:  # the calculation is then the task
            below, wanted = 0, round(0.62 * total)
        self.challenges.area.setHidden(self._asking)
        need = max(controls.totalHeightForWidth(width), controls.totalSizeHint().height())
        above = min(need, total - below - wanted)
        self.parts.setSizes([above, total - above - below - 6, below])

    def show_details(self, at: Moment[Any]) -> None:
        """The working and the ticks."""
        session, demo = self.player.session, at.demo
        if at.asking and not self.guess:
            self.guess = Guess()
            self.guess.found.connect(self.player.redraw)
            self._calculation.column.insertWidget(1, self.guess)
        if self.guess:
            self.guess.show_moment(at)
        self.working.show_lines(working(at, self.guess.solved if self.guess else ()))
        if (not self._tallest or self._asking != at.asking) and self.isVisible():
            self._tallest, self._asking = self.working.minimumHeight(), at.asking
            self._share_out()
        settled = not session.in_gesture and at.k == min(session.position, at.count - 1) and not session.busy
        ticked = session.ticks.judge(at, by_preset=bool(session.preset), settled=settled)
        if ticked != self._ticked:
            self._ticked = ticked
            for k, (tick, challenge) in enumerate(zip(self.ticks, demo.challenges, strict=True)):
                name = "done" if k in ticked else "todo" if challenge.met else "think"
                tick.setPixmap(icon(name, theme().dark, "good" if k in ticked else "muted").pixmap(theme().px(16)))
                tick.setAccessibleName(
                    {"done": _("done"), "todo": _("not done yet"), "think": _("to think about")}[name]
                )
