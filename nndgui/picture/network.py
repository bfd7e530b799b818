"""The neuron-by-neuron diagram of a multilayer network, in the book's notation."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import Changes, Demo
from nndgui.model.numbers import num, sub, sup

from .canvas import Canvas
from .colors import sign_color
from .neuron import transfer_box
from .sketch import pairs
from .stage import Stage

Place = tuple[str, int, int, int]
"""("w", layer, neuron, input), ("b", layer, neuron, 0) or ("p", 0, input, 0), all counted from 0."""
Change = Callable[[Place, float], Changes | None]
Names = tuple[Sequence[str], Sequence[str]]
"""Of the inputs and of the outputs, as markup."""
_ROW = 88


class Stack(NamedTuple):
    """One layer as it is drawn: S×R weights, S biases, and if they are known, its net inputs and outputs."""

    w: Any
    b: Any
    transfer: str
    n: Any = None
    a: Any = None
    colors: Sequence[str] = ()


def editing(demo: Demo[Any], *names: str, p: str = "") -> Change:
    """A `change` that writes to the parameters named for W¹, b¹, W², b², … and for the input, whatever their shapes."""

    def change(place: Place, value: float) -> Changes | None:
        kind, m, i, j = place
        name = p if kind == "p" else names[2 * m + (kind == "b")]
        if not name:
            return None
        old = np.asarray(demo.values[name])
        index = (i, j) if old.ndim == 2 else i + j if old.ndim else ()  # a flat list is a single row or column
        return {name: replaced(old, index, value)}

    return change


def network_diagram(
    stage: Stage,
    name: str,
    title: str,
    layers: Sequence[Stack],
    p: Any = None,
    change: Change | None = None,
    *,
    reach: float = 6.0,
    lit: Collection[Place] = (),
    compact: bool = False,
    names: Names = ((), ()),
) -> Canvas:
    """Every number on its wire where there is room, and otherwise circles and links whose width follows the weights.

    With `change`, weights, biases and inputs are dragged sideways (by `reach` over a hand's width) or typed in place,
    and a small network keeps its numbers however little room there is.
    The form with circles writes `names` where there is room.
    Pointing at neuron i of layer m (from 1) makes `stage.hovered(f"layer {m} neuron")` i.
    """
    layers = [layer._replace(w=np.reshape(layer.w, (np.size(layer.b), -1)), b=np.ravel(layer.b)) for layer in layers]
    sizes = [layers[0].w.shape[1], *(len(layer.b) for layer in layers)]
    width, height = stage.room(name)
    # From the middle line up to the highest label, and down to the lowest input or hanging bias.
    inputs, neurons = _ROW * (sizes[0] - 1) / 2, _ROW * (max(sizes[1:]) - 1) / 2
    above, below = max(inputs + 32, neurons + 26), max(inputs + 20, neurons + 68)
    tall = (height + (0 if title else 24)) / (above + below)
    wide, narrow = (min(width / (span * len(layers) + 150), tall) for span in (290, 215))
    span = 290 if wide >= min(0.92, narrow) else 215
    shrinks = change and max(sizes) <= 3
    if compact or (narrow < 0.66 and not shrinks) or max(a * b for a, b in pairwise(sizes)) > 9:
        canvas = stage.canvas(name, title, max(width, 60), max(height, 40))
        _compact(canvas, layers, sizes, lit, names)
    else:
        canvas = stage.canvas(name, title, span * len(layers) + 150, above + below, stretch=True)
        _Detailed(canvas, span, below, len(layers), change, reach, lit).draw(layers, sizes, p)
    return canvas


def symbol_of(place: Place, sizes: Sequence[int]) -> str:
    """The book's symbol for a weight or bias of a network with these sizes. It is also the name of its grip."""
    kind, m, i, j = place
    inputs, neurons, alone = sizes[m], sizes[m + 1], len(sizes) == 2
    if kind == "b":
        indices: tuple[int, ...] = (i + 1,) if neurons > 1 else ()
    else:
        indices = () if inputs == neurons == 1 else (j + 1,) if alone and neurons == 1 else (i + 1, j + 1)
    return kind + ("" if alone else sup(m + 1)) + sub(*indices)


def places(sizes: Sequence[int]) -> list[Place]:
    """Every weight and bias, in the order of the vector x."""
    return [
        (kind, m, i, j)
        for m, (inputs, neurons) in enumerate(pairwise(sizes))
        for kind, columns in (("w", inputs), ("b", 1))
        for i in range(neurons)
        for j in range(columns)
    ]


def link_width(weight: float, largest: float) -> float:
    return 1.0 + 4.0 * min(abs(weight) / largest, 1.0) if weight == weight else 1.0


class _Detailed(NamedTuple):
    canvas: Canvas
    span: int
    middle: float
    depth: int
    change: Change | None
    reach: float
    lit: Collection[Place]

    def column(self, x: float, count: int) -> Array:
        return pairs(x, self.middle + _ROW * ((count - 1) / 2 - np.arange(count)))

    def chip(self, place: Place, at: Any, symbol: str, value: float, color: str) -> None:
        change, text = self.change, f"${symbol} = {num(value, 3)}$" if self.span > 250 else num(value, 3)
        if change and change(place, value) is not None:
            on = place in self.lit
            self.canvas.number(symbol, at, value, lambda v: change(place, v), color, text=text, reach=self.reach, on=on)
        else:
            self.canvas.text(at, text, color, 0.95, plate=True, bold=place in self.lit)

    def draw(self, layers: Sequence[Stack], sizes: Sequence[int], p: Any) -> None:
        canvas, wide = self.canvas, self.span > 250
        sources, gap = self.column(78, sizes[0]), (0.31 if wide or self.depth > 1 else 0.35) * self.span
        for j, at in enumerate(sources):
            symbol = "p" + (sub(j + 1) if sizes[0] > 1 else "")
            if p is None or not wide:
                canvas.text(at + ((-16, 0) if p is None else (-36, 22)), f"${symbol}$")
            if p is not None:
                self.chip(("p", 0, j, 0), at - (36, 0), symbol, float(np.ravel(p)[j]), "ink")
        for m, layer in enumerate(layers):
            sums = self.column(78 + (m + 0.52) * self.span, len(layer.b))
            boxes, ends = sums + (gap, 0), sums + ((0.48 if m < self.depth - 1 else 0.72) * self.span, 0)
            self.wires(m, layer, sizes, sources, sums)
            canvas.dots(sources, "ink", 7)
            for i, (node, square, end) in enumerate(zip(sums, boxes, ends, strict=True)):
                color = layer.colors[i] if layer.colors else "ink"
                tag = (sup(m + 1) if self.depth > 1 else "") + (sub(i + 1) if len(sums) > 1 else "")
                (canvas.arrow(node, end, color, 1.6) if m == self.depth - 1 else canvas.line([node, end], color, 1.6))
                canvas.badge(node, "Σ", 30, color)
                transfer_box(canvas, square, layer.transfer, 32, color)
                out = (square + end) / 2 + (8 if m == self.depth - 1 else 12, 0)
                for symbol, values, at in (("n", layer.n, (node + square) / 2), ("a", layer.a, out)):
                    canvas.text(at, f"${symbol}{tag}$", "muted", 0.95, "above", gap=3)
                    if values is not None:
                        value = float(np.ravel(values)[i])
                        room = gap - 35 if symbol == "n" else 2 * (at[0] - square[0] - 18.5)
                        canvas.text(at, num(round(value, 3 + (room > 44)), 3), color, 0.95, "below", gap=4, fit=room)
            canvas.grip_areas(f"layer {m + 1} neuron", sums - 17, boxes + 18, glow=False)
            sources = ends

    def wires(self, m: int, layer: Stack, sizes: Sequence[int], sources: Array, sums: Array) -> None:
        canvas, (count, inputs) = self.canvas, layer.w.shape
        largest = max(float(np.abs(layer.w).max()), self.reach / 2)
        for (i, j), weight in np.ndenumerate(layer.w):
            canvas.line([sources[j], sums[i]], sign_color(weight), link_width(weight, largest), alpha=0.75)
        for i, bias in enumerate(layer.b.tolist()):
            one = sums[i] - (0, 59)
            canvas.line([one + (0, 6), sums[i]], sign_color(bias), link_width(bias, largest), alpha=0.75)
            canvas.text(one, "1", "muted", 0.85)
            symbol = symbol_of(("b", m, i, 0), sizes)
            self.chip(("b", m, i, 0), sums[i] - (0, 35), symbol, bias, sign_color(bias) if bias else "muted")
        along = 0.45 if min(count, inputs) == 1 else 1 / (max(count, inputs) + 1) + 0.04
        for (i, j), weight in np.ndenumerate(layer.w):
            place = ("w", m, i, j)
            at = sources[j] + along * (sums[i] - sources[j])
            self.chip(place, at, symbol_of(place, sizes), weight, sign_color(weight) if weight else "muted")


def _compact(
    canvas: Canvas, layers: Sequence[Stack], sizes: Sequence[int], lit: Collection[Place], names: Names
) -> None:
    room, margin = canvas.height - 16, min(canvas.width / 4, 130)
    pitches = [min(room / size, 52) for size in sizes]
    first, last = (some if pitch >= 12 else () for some, pitch in zip(names, (pitches[0], pitches[-1]), strict=True))
    xs = np.linspace(margin if first else 30, canvas.width - (margin if last else 30), len(sizes))
    columns = [
        pairs(x, 16 + room / 2 + pitch * ((size - 1) / 2 - np.arange(size)))
        for x, size, pitch in zip(xs, sizes, pitches, strict=True)
    ]
    for m, layer in enumerate(layers):
        share = layer.w / (np.abs(layer.w).max() or 1.0)
        share[share != share] = 0
        grade = np.ceil(4 * np.abs(share)) * np.sign(share)
        thick = 1.0 if layer.w.size <= 60 else 0.5
        for one in sorted(set(grade.ravel().tolist()), key=abs):
            neurons, inputs = (grade == one).nonzero()
            width = max(abs(one) * thick, 1 / canvas.scale) if abs(one) > 1 else 1 / canvas.scale
            ends = columns[m][inputs], columns[m + 1][neurons]
            canvas.segments(*ends, sign_color(one), width, alpha=0.3 + 0.12 * abs(one))
    for kind, m, i, j in lit:
        if kind == "w":
            canvas.line([columns[m][j], columns[m + 1][i]], "purple", 4.5)
        elif kind == "b":
            canvas.dots(columns[m + 1][i], "purple", min(pitches[m + 1], 30) + 4, alpha=0.6)
    canvas.dots(columns[0], "ink", min(9, pitches[0]))
    for at, text in zip(columns[0], first, strict=False):
        canvas.text(at, text, "ink", 0.85, "left", gap=8, fit=margin - 8)
    for at, text in zip(columns[-1], last, strict=False):
        canvas.text(at, text, "ink", 0.85, "right", gap=15, fit=margin - 15)
    canvas.text((xs[0], 8), "$p$" if sizes[0] == 1 else "$𝐩$", "muted", 0.9)
    for m, (layer, nodes, pitch) in enumerate(zip(layers, columns[1:], pitches[1:], strict=True)):
        size = min(0.8 * pitch, 22)
        colors = list(layer.colors) or ["ink"] * len(nodes)
        canvas.dots(nodes, colors, size, hollow=not layer.colors and size > 7)
        canvas.text((nodes[0, 0], 8), layer.transfer, "muted", 0.85)
        canvas.grip_areas(f"layer {m + 1} neuron", nodes - (12, pitch / 2), nodes + (12, pitch / 2))
