"""A diagram of one hidden layer of up to eight neurons, narrow enough to keep all its numbers beside a plot."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import num, sub
from nndgui.picture import Canvas, Stage, sign_color
from nndgui.picture.network import Place, editing, link_width, symbol_of

if TYPE_CHECKING:
    from ._hidden import HiddenLayer

Neuron = Callable[[Canvas, int, Array, float], None]
"""Draws hidden neuron i about a point, reaching so far to each side."""


def wiring(demo: HiddenLayer, stage: Stage, title: str, neuron: Neuron, output: str, largest: float) -> None:
    """The signal runs to the right in a tall panel, and down in a wide one. Every weight is dragged or typed.

    `output` is written where the signal leaves. A neuron reaches at most `largest` to each side.
    """
    (size, inputs), (width, height) = demo.w1.shape, (max(side, 60) for side in stage.room("network"))
    down = width > 2 * height
    shrink = min(1, width / (82 * size), height / 165) if down else min(1, width / 310, height / (60 * size + 24))
    canvas = stage.canvas("network", title, width / shrink, height / shrink)
    length, breadth = (canvas.height, canvas.width) if down else (canvas.width, canvas.height)
    pitch = min((breadth - 24) / size, 170 if down else 125)
    half = min(largest, (pitch - 50) / 2, (length - 106) / 2) if down else min(largest, (pitch - 26) / 2)
    across, change = pitch * (np.arange(size) - (size - 1) / 2), editing(demo, "w1", "b1", "w2", "b2", p="p")

    def at(along: float, aside: float) -> Array:
        return np.array([breadth / 2 + aside - 10, length - along] if down else [along, breadth / 2 - aside + 20])

    strongest = max(float(np.abs(demo.x).max()), 3)
    chips: list[tuple[Place, Array, float]] = []

    def link(place: Place, weight: float, *way: Array) -> None:
        canvas.line(way, sign_color(weight), link_width(weight, strongest), alpha=0.6)
        chips.append((place, way[1], weight))

    start, first, middle = (10, 42, length / 2 + 4) if down else (22, 0.27 * length, 0.52 * length)
    second, end = (length - 37, length - 14) if down else (0.8 * length - 6, length - 18)
    spread = np.arange(inputs) - (inputs - 1) / 2
    sources = [at(start, one * (150 if down else 70)) for one in spread]
    roomy = not down or pitch > 150
    hang = half + (14 if not down else 36 if roomy else 24)
    for i, aside in enumerate(across):
        for j, lane in enumerate(aside + spread * (40 if down else 24)):
            link(("w", 0, i, j), demo.w1[i, j], sources[j], at(first, lane), at(middle - half, (lane + aside) / 2))
        link(("b", 0, i, 0), demo.b1[i], at(middle, aside), at(middle, aside + hang))
        link(("w", 1, 0, i), demo.w2[i], at(middle, aside), at(second, aside), at(end, 0))
    link(("b", 1, 0, 0), demo.b2, at(end, 0), at(end, -70) if down else at(end - 3, -44))
    tip = at(end, 36 if down else min(across[-1] + half + 30, breadth / 2))
    canvas.arrow(at(end, 0), tip, "ink", 1.6)
    canvas.badge(at(end, 0), "Σ", 26)
    for i, aside in enumerate(across):
        neuron(canvas, i, at(middle, aside), half)
    for place, spot, value in chips:
        symbol, color = symbol_of(place, demo.network.sizes), sign_color(value) if value else "muted"
        named = place[0] == "b" and (down if place[1] else roomy)
        text = f"${symbol} = {num(value, 3)}$" if named else ""
        canvas.number(symbol, spot, value, partial(change, place), color, text=text, size=0.9)
    if not down:
        canvas.text(at(end - 3, -64), "$b²$")
    for j, (spot, value) in enumerate(zip(sources, np.ravel(demo.read("p")), strict=True)):
        symbol = "p" + sub(j + 1) * (inputs > 1)
        canvas.text(spot + ((-38, 0) if down else (0, -20 if j else 20)), f"${symbol}$", plate=True)
        canvas.number(symbol, spot, value, partial(change, ("p", 0, j, 0)), "ink", size=0.9)
    canvas.text(tip + ((0, 0) if down else (20, -10)), output, side="right" if down else "left", plate=True)
    corners = np.array([at(middle, aside) for aside in across])
    canvas.grip_areas("layer 1 neuron", corners - half, corners + half, glow=False)
