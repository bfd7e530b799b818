"""Sliders: a flat one that jumps to the pointer, and one that stands for a parameter's range."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from nndgui.kit.host import Host
from nndgui.kit.stage.stamps import Stamp, stamped
from nndgui.kit.stage.strokes import pen
from nndgui.kit.theme import qcolor, theme
from nndgui.model.demo import Adjust
from nndgui.model.numbers import typed
from nndgui.model.parameters import Scalar
from nndgui.picture.axes import nice, span


@lru_cache(32)
def _knob(radius: float, rim: float, color: str, filling: str, dark: bool, ratio: float) -> Stamp:
    def draw(painter: QPainter) -> None:
        painter.setPen(pen(color, dark, 1.0, rim))
        painter.setBrush(qcolor(filling, dark))
        painter.drawEllipse(QPointF(), radius, radius)

    return stamped(draw, radius + rim, ratio)


class FlatSlider(QSlider):
    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAutoFillBackground(True)  # so that a move repaints nothing behind it
        self.origin = 0.0
        """The share of the groove from which it is filled."""
        self.marks: list[tuple[float, str]] = []
        self.zones: list[tuple[float, str, str]] = []

    def sizeHint(self) -> QSize:
        labelled = self.zones or any(label for _, label in self.marks)
        return QSize(theme().px(60), theme().px(33 if labelled else 20))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def x_at(self, share: float) -> float:
        margin = theme().px(9)
        return margin + min(max(share, 0.0), 1.0) * (self.width() - 2 * margin)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme()
        y, r, thickness = look.px(10), look.px(7), look.px(4)
        left, right = self.x_at(0), self.x_at(1)
        here = self.x_at((self.value() - self.minimum()) / max(self.maximum() - self.minimum(), 1))
        color = "accent" if self.isEnabled() else "faint"
        with QPainter(self) as painter:

            def groove(start: float, end: float, color: str) -> None:
                painter.fillRect(
                    QRectF(min(start, end), y - thickness // 2, abs(end - start), thickness), look.color(color)
                )

            def caption(x: float, text: str, color: str, room: float) -> None:
                painter.setFont(look.font(0.8))
                painter.setPen(look.color(color))
                width = painter.fontMetrics().horizontalAdvance(text)
                if width <= room:
                    painter.drawText(QPointF(min(max(x - width / 2, 0), self.width() - width), look.px(30)), text)

            groove(left, right, "edge")
            start = left
            for share, label, shade in self.zones:
                groove(start, end := self.x_at(share), shade)
                caption((start + end) / 2, label, shade, end - start + 8)
                start = end
            if not self.zones:
                groove(self.x_at(self.origin), here, color)
            for share, label in self.marks:
                painter.fillRect(QRectF(self.x_at(share) - 1, y - r, 2, 2 * r), look.color("muted"))
                caption(self.x_at(share), label, "muted", self.width())
            filling = color if self.hasFocus() or self.isSliderDown() else "field"
            _knob(r - 0.5, 2.0 * look.zoom, color, filling, look.dark, self.devicePixelRatioF()).put(painter, here, y)

    def position_at(self, x: float) -> int:
        share = (x - self.x_at(0)) / max(self.x_at(1) - self.x_at(0), 1)
        return round(self.minimum() + min(max(share, 0), 1) * (self.maximum() - self.minimum()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(self.position_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self.clearFocus()  # so that Home, End and the arrows go on moving the timeline
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel, and must not change what happens to pass under it


class ValueSlider(FlatSlider):
    """Its positions are round numbers, evenly or logarithmically spaced. It widens to hold a typed value."""

    def __init__(self, name: str, parameter: Scalar[Any], host: Host, change: Callable[[float], object]) -> None:
        super().__init__(name)
        self.parameter, self.host, self._change = parameter, host, change
        self._range = (0.0, 0.0)
        self._step, self._first = 1.0, 0
        self._catches: list[int] = []
        self._zero = parameter.log and parameter.bounds[0] <= 0 and not parameter.positive
        self.valueChanged.connect(self._moved)
        self.sliderPressed.connect(host.begin)
        self.sliderReleased.connect(host.commit)

    def _moved(self, position: int) -> None:
        self._change(self.number_at(position))

    def number_at(self, position: int) -> float:
        lo, hi = self._range
        if not self.parameter.log:
            return min(max(round((self._first + position) * self._step, 12), lo), hi)
        value = min(max(float(f"{lo * 10 ** (position * self._step):.2g}"), lo), hi)
        return 0.0 if position < 0 else round(value) if self.parameter.whole else value

    def position_of(self, value: float) -> int:
        if not self.parameter.log:
            return round(value / self._step) - self._first
        return round(math.log10(value / self._range[0]) / self._step) if value > 0 else self.minimum()

    def position_at(self, x: float) -> int:
        position = super().position_at(x)
        near = 5 * (self.maximum() - self.minimum()) / max(self.width(), 1)
        return next((catch for catch in self._catches if abs(catch - position) <= near), position)

    def show_number(self, value: float | None, adjust: Adjust) -> None:
        parameter = self.parameter
        self.blockSignals(True)
        if not self.isSliderDown():
            lo, hi = adjust.range or (parameter.lo, parameter.hi)
            if value is not None and not lo <= value <= hi:
                lo, hi = span([value], least=(lo, hi), log=parameter.log)
            self._fit(max(lo, parameter.bounds[0]), min(hi, parameter.bounds[1]))
        if value is None or self.number_at(self.value()) != value:
            self.setValue(self.maximum() if value is None else self.position_of(value))
        self.blockSignals(False)
        self.setAccessibleDescription("none" if value is None else typed(value))  # its own value is only a position
        marks = [(self._share(at), label) for at, label in adjust.marks if self._range[0] <= at <= self._range[1]]
        zones = [(self._share(min(end, self._range[1])), label, color) for end, label, color in adjust.zones]
        if (marks, zones) != (self.marks, self.zones):
            self.marks, self.zones = marks, zones
            self.updateGeometry()
            self.update()

    def _share(self, value: float) -> float:
        return (self.position_of(value) - self.minimum()) / max(self.maximum() - self.minimum(), 1)

    def _fit(self, lo: float, hi: float) -> None:
        parameter, hi = self.parameter, max(hi, lo + 1e-12)
        if self._range == (lo, hi):
            return
        self._range = lo, hi
        if parameter.log:
            self._step = 0.05
            self.setRange(-4 if self._zero else 0, math.ceil(math.log10(hi / lo) / self._step - 1e-9))
        else:
            fine = 10.0 ** math.floor(math.log10((hi - lo) / 100))
            self._step = max(parameter.step or (1.0 if parameter.whole else fine), nice((hi - lo) / 1e5))
            self._first = math.floor(lo / self._step + 1e-9)
            self.setRange(0, math.ceil(hi / self._step - 1e-9) - self._first)
            self.origin = self._share(0.0) if lo < 0 < hi else 0.0
        self.setPageStep(max((self.maximum() - self.minimum()) // 10, 1))
        self._catches = [self.position_of(value) for value in parameter.catch]
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isSliderDown():
            self.host.cancel()
            self.setSliderDown(False)
        else:
            super().keyPressEvent(event)
