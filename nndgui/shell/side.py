"""The right-hand side of a demo's page: presets, controls, the working, and things to try."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QSplitter, QWidget

from nndgui.kit.control_panel import ControlPanel
from nndgui.kit.icons import icon
from nndgui.kit.theme import theme
from nndgui.kit.widgets import Lines, Menu, box, label, scrolling
from nndgui.model.demo import Adjust, Demo
from nndgui.model.parameters import Choice, Numbers, Parameter, Scalar, Switch
from nndgui.model.run import Moment, Results

from .player import Player


def section(title: str, *content: Any) -> QWidget:
    body = QWidget()
    heading = [label(title.upper(), "muted", 0.8, bold=True)] if title else []
    box(True, *heading, *content, None, gap=5, margins=(12, 7, 2, 6), on=body)
    area = scrolling(body)
    area.setAccessibleName(title or "Controls")
    area.setMinimumHeight(theme().px(40))
    area.setBackgroundRole(QPalette.ColorRole.Base)
    body.setBackgroundRole(QPalette.ColorRole.Base)
    return area


class Strip(QWidget):
    """The presets and the few controls that matter, in a row for presenting."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player = player
        self._demo: Demo[Any] | None = None
        self._preset: dict[str, Any] = {}
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.presets = Menu("preset")
        self.presets.setObjectName("presets")
        self.presets.setPlaceholderText("Presets")
        self.presets.addItems(list(player.session.demo.presets))
        self.presets.textActivated.connect(self.load_preset)
        self.top = box(False, self.presets, gap=3)
        self.panels: list[ControlPanel] = []
        self.lay_out(player.session.demo)

    def lay_out(self, demo: Demo[Any]) -> None:
        adjusted = demo.adjust()
        main = [
            parameter
            for name, parameter in demo.parameters.items()
            if parameter.place == "panel"
            and not parameter.group.startswith("More")
            and adjusted.get(name, Adjust()).visible
            and (
                (isinstance(parameter, Scalar | Choice | Switch) and np.ndim(demo.values[name]) == 0)
                or _is_pair(parameter)
            )
        ]
        self.panels = [ControlPanel(demo, [one.but(group="")], self.player, {}) for one in main[:3]]
        row = box(False, *self.panels, self.top, gap=22, margins=(14, 4, 10, 4), on=self)
        for k in range(row.count()):
            row.setStretch(k, 1)
        for panel in self.panels:
            row.setAlignment(panel, Qt.AlignmentFlag.AlignVCenter)

    def load_preset(self, name: str) -> None:
        session = self.player.session
        self.player.change(partial(session.load, session.demo.presets[name]))
        self._preset = session.demo.values
        self.presets.setCurrentText(name)

    def show_demo(self, demo: Demo[Any]) -> None:
        if demo is not self._demo:
            self._demo = demo
            for panel in self.panels:
                panel.refresh(demo)
            if self._preset and self.player.session.differences(self._preset):
                self._preset = {}
                self.presets.setCurrentIndex(-1)

    def show_details(self, at: Moment[Any]) -> None:
        """A presenter has no room for them."""


def _is_pair(parameter: Parameter[Any]) -> bool:
    return isinstance(parameter, Numbers) and parameter.shape == [(2, 2)] and parameter.sliders is not False


class Side(Strip):
    """All of it, in a column."""

    def lay_out(self, demo: Demo[Any]) -> None:
        shown = [parameter for parameter in demo.parameters.values() if parameter.place == "panel"]
        self.controls = ControlPanel(demo, shown, self.player, self.player.session.unfolded)
        self.panels = [self.controls]
        self.controls.toggled.connect(self._make_room, Qt.ConnectionType.QueuedConnection)
        self.working = Lines()
        self._tallest = 0
        self.working.setAccessibleName("Working")
        self.ticks = [QLabel() for _ in demo.challenges]
        self._ticked: set[int] | None = None
        rows = []
        for tick, challenge in zip(self.ticks, demo.challenges, strict=True):
            tick.setFixedWidth(theme().px(17))
            tick.setAlignment(Qt.AlignmentFlag.AlignTop)
            rows.append(box(False, tick, label(challenge.text, size=0.94, wrap=True)))
        self.parts = QSplitter(Qt.Orientation.Vertical)
        self.parts.setHandleWidth(3)
        for part in (section("", self.controls), section("Working", self.working), section("Try this", *rows)):
            self.parts.addWidget(part)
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
        controls, _, challenges = (self.parts.widget(k).widget().layout() for k in range(3))  # type: ignore[union-attr]
        below = min(challenges.totalHeightForWidth(width - 4) + 6, round(0.22 * total))
        need = max(controls.totalHeightForWidth(width), controls.totalSizeHint().height())
        above = min(
            need, total - below - min(round(0.34 * total), max(self._tallest, theme().px(110)) + theme().px(45))
        )
        self.parts.setSizes([above, total - above - below - 6, below])

    def show_details(self, at: Moment[Any]) -> None:
        """The working and the ticks. A tick that was earned outside a drag stays until Reset."""
        session, demo = self.player.session, at.demo
        self.working.show_lines(demo.working(at))
        if not self._tallest and self.isVisible():
            self._tallest = self.working.minimumHeight()
            self._share_out()
        unmet = {k: one.met for k, one in enumerate(demo.challenges) if one.met and k not in session.ticked}
        results = Results(at) if unmet else {}
        ticked = session.ticked | {k for k, met in unmet.items() if met(demo, results)}
        if not session.in_gesture and at.k == min(session.position, at.count - 1) and not session.busy:
            session.ticked = ticked
        if ticked != self._ticked:
            self._ticked = ticked
            for k, (tick, challenge) in enumerate(zip(self.ticks, demo.challenges, strict=True)):
                name = "done" if k in ticked else "todo" if challenge.met else "think"
                tick.setPixmap(icon(name, theme().dark, "good" if k in ticked else "muted").pixmap(theme().px(16)))
                tick.setAccessibleName({"done": "done", "todo": "not done yet", "think": "to think about"}[name])
