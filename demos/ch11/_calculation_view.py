"""The diagram on which one iteration of backpropagation is worked: a card for each neuron, a number on each wire."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Network
from nndgui.model.demo import Changes
from nndgui.model.notation import count, num, sub
from nndgui.picture import Stage
from nndgui.picture.network import Change, Place, places, symbol_of
from nndgui.picture.neuron import transfer_box

from ._calculation import COLORS, Phase, Sheet, neuron_symbol

LEFT, CROSSING, WIRE, CARD, OUTLET, RIGHT = 78, 22, 130, 116, 8, 88
"""Widths, from the inputs to the error."""
COLUMN, HEADER = CROSSING + WIRE + CARD + OUTLET, 28


class Diagram:
    def __init__(self, stage: Stage, network: Network, sheet: Sheet, reveal: Callable[[str], Changes | None]) -> None:
        """`reveal` gives what a click on a new number does, or None if the number is not hidden."""
        self.network, self.sheet, self.reveal, self.sizes = network, sheet, reveal, network.sizes
        self.pitch = 25 if max(self.sizes) > 2 else 34
        self.tall = self.pitch * max(max(self.sizes[:-1]) + 1, 3)
        self.body = (self.tall + 10) * max(*self.sizes, 2)
        width = LEFT + COLUMN * (len(self.sizes) - 1) + RIGHT
        self.canvas = stage.canvas("network", "", width, self.body + HEADER)
        self.places = places(self.sizes)
        self.chosen = next((one for one in self.places if stage.lit(symbol_of(one, self.sizes)) is not None), None)

    def y(self, column: int, i: int) -> float:
        return self.body / 2 + (self.tall + 10) * ((self.sizes[column] - 1) / 2 - i)

    def wire(self, place: Place) -> Array:
        """From its source, across to its own row, and along that row into the neuron."""
        kind, m, i, j = place
        x, row = LEFT + m * COLUMN, j if kind == "w" else self.sizes[m]
        y = self.y(m + 1, i) + self.pitch * (self.sizes[m] / 2 - row)
        start = (x, self.y(m, j)) if kind == "w" else (x + CROSSING + WIRE / 2, y)
        return np.array([start, (x + CROSSING, y) if kind == "w" else start, (x + CROSSING + WIRE, y)])

    def chain(self) -> Collection[Place]:
        """The chosen weight, and the wires by which it reaches the error."""
        if not self.chosen:
            return ()
        _, m, i, _ = self.chosen
        return [self.chosen, *(one for one in self.places if one[0] == "w" and one[1] > m and one[3] == i)]

    def hides(self, name: str, at: Any, phase: Phase) -> bool:
        """In a quiz, a new number is a button until it is clicked."""
        if not (changes := self.reveal(name)):
            return False
        self.canvas.button(f"reveal {name}", at, f"${name} = ?$", changes, COLORS[phase[0]], on=True)
        return True

    def value(self, symbol: str, at: Any, value: float, phase: Phase, room: float = CARD - 34) -> None:
        known = phase in self.sheet.done
        if not self.hides(symbol, at, phase):
            color = COLORS[phase[0]] if known else "muted"
            text = f"${symbol} = {num(value, 4 if abs(value) >= 1 else 3) if known else '?'}$"
            self.canvas.text(at, text, color, 1.05, bold=phase == self.sheet.now, fit=room)

    def draw(self, change: Change, resize: Callable[[int, int], Changes | None]) -> None:
        canvas, it, chain = self.canvas, self.sheet.iteration, self.chain()
        kind, layer = self.sheet.now
        for place in self.places:
            points = self.wire(place)
            if place in chain:
                canvas.line(points, "gold", 9, alpha=0.35)
            forward = (kind, layer) == ("forward", place[1])
            back = (kind, layer + 1, place[0]) == ("back", place[1], "w")
            color = COLORS[kind] if forward or back or (kind, layer) == ("update", place[1]) else "faint"
            canvas.line(points, color, 1.5 if color == "faint" else 2.4)
            if forward:
                canvas.arrow(points[1], points[2], color, 1.8)
            elif back:
                canvas.arrow(points[1], points[0], color, 2.4)
        for m in range(len(self.sizes) - 1):
            for i in range(self.sizes[m + 1]):
                self.neuron(m, i, any(one[1:3] == (m, i) for one in chain))
        for j, p in enumerate(it.p.tolist()):
            symbol = "p" + (sub(j + 1) if len(it.p) > 1 else "")
            canvas.dots((LEFT, self.y(0, j)), "ink", 7)
            edit = partial(change, ("p", 0, j, 0))
            canvas.number(symbol, (LEFT - 42, self.y(0, j)), p, edit, "ink", text=f"${symbol} = {num(p, 3)}$", reach=4)
        for place, old, new in zip(self.places, it.x.tolist(), it.x_after.tolist(), strict=True):
            self.weight(place, old, new, partial(change, place))
        self.header(resize)

    def weight(self, place: Place, old: float, new: float, edit: Callable[[float], Changes | None]) -> None:
        symbol, phase = symbol_of(place, self.sizes), ("update", place[1])
        at, updated = self.wire(place)[2] - (WIRE / 2 + 2, 0), phase in self.sheet.done
        if not self.hides(symbol, at, phase):
            text = f"${num(old, 3)} → {num(new, 3)}$" if updated else f"${symbol} = {num(old, 3)}$"
            color = "gold" if place == self.chosen else "good" if updated else "ink"
            self.canvas.number(symbol, at, old, edit, color, text=text, reach=3)

    def neuron(self, m: int, i: int, on_chain: bool) -> None:
        canvas, it, (kind, layer) = self.canvas, self.sheet.iteration, self.sheet.now
        x, y, last = LEFT + m * COLUMN + CROSSING + WIRE, self.y(m + 1, i), m == len(self.sizes) - 2
        active = layer == m and kind in ("forward", "back")
        color = COLORS[kind] if active or (last and kind == "error") else "faint"
        outlet = [(x + CARD, y), (x + CARD + OUTLET + 12 * last, y)]
        if on_chain:
            canvas.line(outlet, "gold", 9, alpha=0.35)
        if last:
            tail, head = outlet[:: -1 if active and kind == "back" else 1]
            canvas.arrow(tail, head, color, 1.8)
            tag, middle = sub(i + 1) if len(it.t) > 1 else "", outlet[1][0] + RIGHT / 2 - 6
            canvas.text((middle, y + 12), f"$t{tag} = {num(it.t[i], 4)}$", "ink", 1.05, fit=RIGHT - 14)
            self.value(neuron_symbol("e", m, i, self.sizes), (middle, y - 12), it.e[i], ("error", m), RIGHT - 14)
        else:
            canvas.line(outlet, color, 1.5)
            canvas.dots(outlet[1], "ink", 7)
        outline = "gold" if on_chain else color if active else "faint"
        corners = (x, y - self.tall / 2), (x + CARD, y + self.tall / 2)
        canvas.box(*corners, color, 0.1, outline=outline, width=2 if active else 1.2, radius=9)
        transfer_box(canvas, (x + 16, y), self.network.transfers[m].name, 22)
        n, a, s = (neuron_symbol(letter, m, i, self.sizes) for letter in "nas")
        middle, apart = x + CARD / 2, 0.28 * self.tall
        self.value(n, (middle + 13, y + apart), it.layers[m].n[0, i], ("forward", m))
        self.value(a, (middle + 13, y), it.layers[m].a[0, i], ("forward", m))
        self.value(s, (middle, y - apart), it.s[m][i], ("back", m), CARD - 8)

    def header(self, resize: Callable[[int, int], Changes | None]) -> None:
        """Each column's size, between buttons that change it."""
        y = self.body + HEADER / 2
        for column, size in enumerate(self.sizes):
            x = LEFT - 10 if not column else LEFT + column * COLUMN - OUTLET - CARD / 2
            what = f"neuron in layer {column}" if column else "input"
            self.canvas.text((x, y), count(size, "neuron" if column else "input"), "muted", 0.95)
            for by, verb, sign in ((-1, "remove", "−"), (1, "add", "+")):
                if changes := resize(column, size + by):
                    self.canvas.button(f"{verb} {what}", (x + 48 * by, y), sign, changes, "muted")
        if len(self.sizes) == 2 and (changes := resize(2, 1)):
            self.canvas.button("add a layer", (self.canvas.width - 36, y), "+ layer", changes, "muted")
