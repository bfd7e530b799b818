"""The right-hand side of a demo's page: presets, controls, the working, and things to try."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QSplitter, QWidget

from nndgui.kit.control_panel import ControlPanel
from nndgui.kit.icons import icon
from nndgui.kit.theme import theme
from nndgui.kit.widgets import Lines, Menu, box, label, scrolling, tool
from nndgui.model.demo import Demo
from nndgui.model.parameters import same
from nndgui.model.run import Moment, Results

from .player import Player


def section(title: str, *content: Any) -> QWidget:
    body = QWidget()
    heading = [label(title.upper(), "muted", 0.8, bold=True)] if title else []
    box(True, *heading, *content, None, gap=5, margins=(12, 7, 10, 6), on=body)
    area = scrolling(body)
    area.setAccessibleName(title or "Controls")
    area.setMinimumHeight(theme().px(40))
    area.setBackgroundRole(QPalette.ColorRole.Base)
    return area


class Side(QWidget):
    def __init__(self, player: Player, reset: Callable[[], None]) -> None:
        super().__init__()
        self.player, demo = player, player.session.demo
        self._demo: Demo[Any] | None = None
        self._preset: dict[str, Any] = {}
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.presets = Menu("preset")
        self.presets.setObjectName("presets")
        self.presets.setPlaceholderText("Presets")
        self.presets.addItems(list(demo.presets))
        self.presets.textActivated.connect(self.load_preset)
        shown = [parameter for parameter in demo.parameters.values() if parameter.place == "panel"]
        self.controls = ControlPanel(demo, shown, player, player.session.unfolded)
        self.working = Lines()
        self.working.setAccessibleName("Working")
        self.ticks = [QLabel() for _ in demo.challenges]
        self._ticked: set[int] | None = None
        rows = []
        for tick, challenge in zip(self.ticks, demo.challenges, strict=True):
            tick.setFixedWidth(theme().px(17))
            tick.setAlignment(Qt.AlignmentFlag.AlignTop)
            rows.append(box(False, tick, label(challenge.text, size=0.94, wrap=True)))
        self.parts = QSplitter(Qt.Orientation.Vertical)
        self.parts.setHandleWidth(1)
        for part in (section("", self.controls), section("Working", self.working), section("Try this", *rows)):
            self.parts.addWidget(part)
        self.top = box(False, self.presets, tool("reset", "Reset", reset), gap=3, margins=(12, 9, 8, 2))
        box(True, self.top, self.parts, gap=0, on=self)

    def load_preset(self, name: str) -> None:
        session = self.player.session
        self.player.change(partial(session.load, session.demo.presets[name]))
        self._preset = session.demo.values
        self.presets.setCurrentText(name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The controls and challenges get what they need, up to their share, and the working gets the rest."""
        total, width = self.parts.height(), self.width() - theme().px(9)
        controls, _, challenges = (self.parts.widget(k).widget().layout() for k in range(3))  # type: ignore[union-attr]
        below = min(challenges.totalHeightForWidth(width - 4) + 6, round(0.22 * total))
        need = max(controls.totalHeightForWidth(width), controls.totalSizeHint().height())
        above = min(need, total - below - min(round(0.31 * total), theme().px(300)))
        self.parts.setSizes([above, total - above - below - 2, below])

    def show_demo(self, demo: Demo[Any]) -> None:
        if demo is not self._demo:
            self._demo = demo
            self.controls.refresh(demo)
            if self._preset and not all(same(value, demo.values[name]) for name, value in self._preset.items()):
                self._preset = {}
                self.presets.setCurrentIndex(-1)

    def show_details(self, at: Moment[Any]) -> None:
        """The working and the ticks. A tick that was earned outside a drag stays until Reset."""
        session, demo = self.player.session, at.demo
        self.working.show_lines(demo.working(at))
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
