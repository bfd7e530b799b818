"""Play, pause, step, scrub and speed."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QWidget

from nndgui.engine.status import Status
from nndgui.kit.theme import theme
from nndgui.kit.widgets.icons import icon
from nndgui.kit.widgets.parts import Menu, box, label, tool
from nndgui.kit.widgets.sliders import FlatSlider
from nndgui.language import _
from nndgui.model.run import Moment
from nndgui.picture.history import last_step_shown

from .player import Player

SPEEDS = {"⅛×": 0.125, "¼×": 0.25, "½×": 0.5, "1×": 1.0, "2×": 2.0, "4×": 4.0, "8×": 8.0}


class Timeline(QWidget):
    def __init__(self, player: Player, parent: QWidget) -> None:
        super().__init__(parent)
        self.player = player
        self.play = tool("play", _("Play"), player.toggle, flat=False)
        self.buttons = {
            "start": tool("start", _("To the start"), lambda: player.seek(0)),
            "back": tool("back", _("Step back"), lambda: player.step(-1)),
            "play": self.play,
            "forward": tool("forward", _("Step forward"), lambda: player.step(1)),
            "end": tool("end", _("To the end"), player.to_end),
        }
        for name, button in self.buttons.items():
            button.setObjectName(name)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider = FlatSlider(_("step"))
        self.slider.setObjectName("timeline")
        self.slider.valueChanged.connect(self._scrubbed)
        self.count = label()
        self.count.setFixedSize(theme().px(132), theme().px(22))
        self.count.setAutoFillBackground(True)  # so that a new count repaints nothing behind it
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hold = tool("stop", _("Stop computing"), lambda: player.change(player.session.hold))
        self.hold.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hold.hide()
        self._long = QTimer(self, singleShot=True, interval=400)
        self._long.timeout.connect(self.hold.show)
        self.speed = Menu(_("playback speed"))
        self.speed.addItems(list(SPEEDS))
        self.speed.setCurrentIndex(list(SPEEDS.values()).index(player.session.speed))
        self.speed.setFixedWidth(theme().px(60))
        self.speed.currentTextChanged.connect(self._sped)
        player.playing_changed.connect(self._show_playing)
        box(
            False,
            *self.buttons.values(),
            self.slider,
            self.hold,
            self.count,
            self.speed,
            gap=4,
            margins=(8, 0, 8, 0),
            on=self,
        )

    def _scrubbed(self, k: int) -> None:
        self.player.seek(k)

    def _sped(self, text: str) -> None:
        self.player.session.speed = SPEEDS[text]

    def _show_playing(self, playing: bool) -> None:
        _dress(self.play, *(("pause", _("Pause")) if playing else ("play", _("Play"))))

    def rest(self) -> None:
        self._long.stop()
        self.hold.hide()

    def show_moment(self, at: Moment[Any]) -> None:
        self.slider.blockSignals(True)
        self.slider.setRange(0, last_step_shown(at) if at.asking else at.count - 1)
        self.slider.setPageStep(max(at.count // 10, 1))
        self.slider.setValue(at.k)
        self.slider.blockSignals(False)
        if at.outcome != Status.RUNNING:
            self.rest()
        elif self.hold.isHidden() and not self._long.isActive():
            self._long.start()  # only a run that takes a while gets a stop button
        held = at.outcome == Status.RUNNING and self.player.session.held
        _dress(self.hold, *(("end", _("Go on computing")) if held else ("stop", _("Stop computing"))))
        if at.asking:
            text = _("step {k}")
        elif held:
            text = _("stopped {k} / {last}")
        else:
            text = _("step {k} / {last}…") if at.outcome == Status.RUNNING else _("step {k} / {last}")
        self.count.setText(text.format(k=at.k, last=at.count - 1))


def _dress(button: QAbstractButton, name: str, tip: str) -> None:
    if tip != button.toolTip():
        button.setIcon(icon(name, theme().dark))
        button.setToolTip(tip)
        button.setAccessibleName(tip)
