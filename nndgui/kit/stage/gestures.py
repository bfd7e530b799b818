"""Turns what a mouse, a finger, a trackpad or the keys do on the stage into edits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from nndgui.engine.arrays import Array
from nndgui.kit.host import Host
from nndgui.model.changes import ENLARGED
from nndgui.picture.axes import nice
from nndgui.picture.grips import AREA, BACKGROUND, Grip, Reactions
from nndgui.picture.panel import Panel
from nndgui.picture.stage import Stage

Held = tuple[Grip, int]
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_FINE_SLACK = 3
"""Pixels that a mouse may move before it drags a handle. All other presses get the system's wider slack."""
_PAUSE_SECONDS = 0.3
"""After so long a rest, two fingers begin a new movement. Not every system tells when they are lifted."""
_MOST_STOPS = 16
"""A grip with more members is one stop for the Tab key; [ and ] walk through them."""


@dataclass
class Press:
    """A button that is down. It keeps the grip of that moment, so a drag works from the values at its start."""

    x: float
    y: float
    panel: Panel
    held: Held | None
    by_hand: bool = False
    """Whether it is a finger or a pen."""
    moved: bool = False
    path: list[Array] = field(default_factory=list)
    began: float = field(default_factory=monotonic)

    @property
    def slack(self) -> int:
        """Pixels that the pointer may move in a click."""
        grip = self.held[0] if self.held else None
        only_drags = grip and grip.draggable and not (grip.click or grip.number)
        return _FINE_SLACK if only_drags and not self.by_hand else QGuiApplication.styleHints().startDragDistance()

    @property
    def is_long(self) -> bool:
        """Whether it stands for a right click: a finger or pen that has rested in one place."""
        long_ms = QGuiApplication.styleHints().mousePressAndHoldInterval()
        return self.by_hand and not self.moved and 1000 * (monotonic() - self.began) >= long_ms


@dataclass
class Glide:
    """What two fingers have done so far to a panel, as it was when they began."""

    x: float
    y: float
    panel: Panel
    across: float = 0.0
    down: float = 0.0
    factor: float = 1.0
    latest: float = field(default_factory=monotonic)


class Gestures:
    def __init__(self, stage: Stage, host: Host, type_in: Callable[[Grip, int], None]) -> None:
        self.stage, self.hand, self.host, self.type_in = stage, stage.hand, host, type_in
        self.press: Press | None = None
        self._glide: Glide | None = None
        self._by_keys = False
        """Whether the keyboard has made the selection."""
        self._clicked: tuple[str, int] | None = None

    def panel_at(self, x: float, y: float) -> Panel | None:
        return next((panel for panel in self.stage.shown if panel.cell.holds(x, y)), None)

    def grip_at(self, x: float, y: float) -> Held | None:
        panel = self.panel_at(x, y)
        hits = [
            ((grip.rank, hit[0], -order), grip, hit[1])
            for order, grip in enumerate(panel.grips if panel else ())
            if (hit := grip.hit(x, y))
        ]
        return min(hits, key=lambda hit: hit[0])[1:] if hits else None

    @property
    def selected(self) -> Held | None:
        name, index = self.hand.selected or ("", 0)
        return next(((grip, index) for grip in self.stage.grips if grip.name == name and index < len(grip.px)), None)

    def _point(self, held: Held, x: float, y: float) -> Array:
        """The pointer in the panel's coordinates: kept in view, snapped, and on the grip's own axis if it has one."""
        grip, index = held
        panel, anchor = grip.panel, grip.anchors[index]
        if not grip.stroke or grip.kind == "point":
            x, y = min(max(x, panel.area.x), panel.area.right), min(max(y, panel.area.y), panel.area.bottom)
        point = panel.snapped(panel.locate(x, y, anchor), grip.snap)
        return np.where((grip.axis == "x", grip.axis == "y"), point, anchor) if grip.axis and not grip.stroke else point

    def _react(self, reaction: Reactions | None, index: int, point: Array) -> None:
        if reaction:
            self.host.edit(partial(reaction, index, point))

    # Mouse, finger and pen

    def hover(self, where: tuple[float, float] | None) -> Held | None:
        held = self.grip_at(*where) if where else None
        hovered = (held[0].name, held[1]) if held and held[0].rank != BACKGROUND else None
        panels = {self.panel_at(*place) for place in (where, self.hand.pointer) if place}
        stale = hovered != self.hand.hovered or any(panel and panel.name in self.stage.tracked for panel in panels)
        self.hand.pointer, self.hand.hovered = where, hovered
        if stale:
            self.host.redraw()
        return held

    def down(self, x: float, y: float, button: Qt.MouseButton, by_hand: bool = False) -> None:
        panel, held, self._glide = self.panel_at(x, y), self.grip_at(x, y), None
        if self.press or not panel:
            return
        if button == Qt.MouseButton.RightButton:
            if held:
                self._right_click(held, x, y)
            return
        held = held if button == Qt.MouseButton.LeftButton else None
        self.press = Press(x, y, panel, held, by_hand)
        self.hand.pointer = x, y  # a finger has not hovered here first
        self.hand.hovered = (held[0].name, held[1]) if held and held[0].rank != BACKGROUND else None
        self.hand.selected = self.hand.hovered if held and held[0].draggable and held[0].rank < AREA else None
        self._by_keys = False
        self.host.begin()
        if held and held[0].draggable:
            self.hand.frozen = {one.name: one.view for one in self.stage.shown if one.link == panel.link}
        if held and held[0].places:
            self._drag(self.press, held, x, y, False)
        self.host.redraw()

    def _right_click(self, held: Held, x: float, y: float) -> None:
        self._react(held[0].remove or held[0].right, held[1], self._point(held, x, y))

    def move(self, x: float, y: float, shift: bool) -> None:
        press = self.press
        if not press or not (press.moved or math.hypot(x - press.x, y - press.y) > press.slack):
            return
        press.moved, self.hand.pointer = True, (x, y)
        if press.held and press.held[0].draggable:
            self._drag(press, press.held, x, y, shift)
        elif press.by_hand and press.panel.name in self.stage.tracked:  # one finger hovers, and two pan
            self.host.redraw()
        elif press.panel.area.holds(press.x, press.y):
            self.host.edit(partial(press.panel.pan, x - press.x, y - press.y))

    def _drag(self, press: Press, held: Held, x: float, y: float, shift: bool) -> None:
        (grip, index), point = held, self._point(held, x, y)
        if grip.number and grip.rate:
            self._count(held, (x - press.x) / grip.panel.scale * (0.1 if shift else 1))
        elif grip.stroke:
            press.path.append(point)
            self._react(grip.stroke, index, np.array(press.path))
        elif grip.slide:
            self._react(grip.slide, index, point - self._point(held, press.x, press.y))
        else:
            self._react(grip.shift if shift and grip.shift else grip.move, index, point)

    def _count(self, held: Held, pixels: float) -> None:
        grip, index = held
        if grip.number:
            step = nice(grip.rate / 2)
            value = round(round((grip.values[index] + pixels * grip.rate) / step) * step, 12)
            self.host.edit(partial(grip.number, index, value))

    def up(self, x: float, y: float) -> None:
        press, self.press, self.hand.frozen = self.press, None, {}
        if not press:
            return
        grip, index = press.held or (None, 0)
        self._clicked = (grip.name, index) if grip and not press.moved else None
        if grip and grip.remove and press.moved and grip.draggable and not press.panel.area.grown(12).holds(x, y):
            self.host.cancel()
            self._remove((grip, index))
        elif grip and press.is_long and (grip.remove or grip.right):
            self.host.cancel()
            self.hand.selected = self.hand.hovered = None
            self._right_click((grip, index), press.x, press.y)
        elif grip and not press.moved:
            self._react(grip.click, index, self._point((grip, index), press.x, press.y))
        elif grip:
            self._react(grip.release, index, self._point((grip, index), x, y))
        self.host.commit()
        self.host.redraw()
        if grip and grip.number and not press.moved:
            self.type_in(grip, index)

    def double(self, x: float, y: float, by_hand: bool = False) -> None:
        panel, held = self.panel_at(x, y), self.grip_at(x, y)
        if held and held[0].double:
            if self._clicked in (None, (held[0].name, held[1])):  # not on a point that the first click has just made
                self._react(held[0].double, held[1], self._point(held, x, y))
        elif panel and not held and y < panel.cell.y + panel.header + 6:
            self.host.edit({ENLARGED: None if ENLARGED.of(self.stage.display) else self.stage.figure_of(panel.name)})
        else:
            self.down(x, y, Qt.MouseButton.LeftButton, by_hand)

    def wheel(self, x: float, y: float, notches: float) -> None:
        self._glide = None
        if (panel := self.panel_at(x, y)) and not self.press:
            self.host.edit(partial(panel.wheel, notches, x, y))

    def two_fingers_down(self) -> None:
        """What the first of them has begun to do alone is taken back."""
        self._glide = None
        if self.press:
            self.escape()

    def glide(self, x: float, y: float, across: float = 0.0, down: float = 0.0, factor: float = 1.0) -> None:
        """Two fingers have moved by so many pixels, or spread by a factor."""
        glide = self._glide
        if not glide or monotonic() - glide.latest > _PAUSE_SECONDS:
            panel = self.panel_at(x, y)
            glide = self._glide = Glide(x, y, panel) if panel else None
        if not glide or self.press or factor <= 0:
            return
        glide.across += across
        glide.down += down
        glide.factor *= factor
        self.host.edit(partial(glide.panel.pinch, glide.factor, glide.x, glide.y, glide.across, glide.down))
        glide.latest = monotonic()

    def escape(self) -> bool:
        """Cancel the drag, or else clear the selection. False if there was neither."""
        if self.press:
            self.press, self.hand.frozen = None, {}
            self.host.cancel()
        elif self.selected:
            self.hand.selected = None
        else:
            return False
        self.host.redraw()
        return True

    def _remove(self, held: Held) -> None:
        self.hand.selected = self.hand.hovered = None
        self._react(held[0].remove, held[1], held[0].anchors[held[1]])

    # Keyboard

    def tab(self, forward: bool) -> bool:
        """Select the next grip. False once past the last, when the focus should leave the stage."""
        stops = [
            (grip.name, index)
            for grip in sorted(self.stage.grips, key=lambda grip: grip.rank)
            if grip.draggable or grip.click or grip.number or grip.pans
            for index in range(min(len(grip.px), 1) if grip.columns or len(grip.px) > _MOST_STOPS else len(grip.px))
        ][:: 1 if forward else -1]
        name, index = self.hand.selected or ("", 0)
        here = next((stops.index(stop) for stop in ((name, index), (name, 0)) if stop in stops), -1)
        self._by_keys = True
        self.hand.selected = stops[here + 1] if here + 1 < len(stops) else None
        self.host.redraw()
        return self.hand.selected is not None

    def key(self, key: int, shift: bool) -> bool:
        """Act on the selected grip. False if the key means nothing to it."""
        if not (held := self.selected) or self.press:
            return bool(self.press)
        grip, index = held
        if key in _ARROWS and not self._by_keys and self.host.moment().demo.has_steps():
            return False  # after a drag, the arrows are still the timeline's
        if key in _ARROWS:
            self._nudge(held, *_ARROWS[Qt.Key(key)], shift)
        elif key in (Qt.Key.Key_BracketLeft, Qt.Key.Key_BracketRight):
            self._walk(held, 1 if key == Qt.Key.Key_BracketRight else -1)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and grip.remove:
            self._remove(held)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Minus) and grip.pans:
            x, y = grip.panel.px(grip.anchors[index])[0]
            self.wheel(x, y, 1 if key == Qt.Key.Key_Plus else -1)
        elif key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif grip.number:
            self.type_in(grip, index)
        elif grip.stroke and not grip.click:
            self._react(grip.stroke, index, grip.anchors[index][None])
        else:
            self._react(grip.click or grip.double, index, grip.anchors[index])
        return True

    def _walk(self, held: Held, by: int) -> None:
        self.hand.selected = (held[0].name, (held[1] + by) % len(held[0].px))
        self.host.redraw()

    def _nudge(self, held: Held, across: int, up: int, shift: bool) -> None:
        grip, index = held
        anchor = grip.anchors[index]
        if grip.columns:
            self._walk(held, across - up * grip.columns)
        elif grip.rate:
            self._count(held, 5 * (across + up))
        elif grip.pans:
            self.host.edit(partial(grip.panel.pan, 20 * across, -20 * up))
        elif grip.axis != ("y" if across else "x"):
            point = grip.panel.nudged(anchor, across, up, grip.key_step)
            point = np.where(point != anchor, grip.panel.snapped(point, 0.0), anchor) if not grip.key_step else point
            if grip.slide:
                self._react(grip.slide, index, point - anchor)
            else:
                self._react(grip.shift if shift and grip.shift else grip.move, index, np.round(point, 12))
