"""The form of the network diagram that has a number on every wire."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.numbers import num
from nndgui.picture.canvas import Canvas
from nndgui.picture.colors import legible
from nndgui.picture.diagrams.neuron import sum_box, transfer_box
from nndgui.picture.marks import Point
from nndgui.picture.sketch import Side, pairs
from nndgui.picture.stage import Stage

from .parts import (
    BRACE_HEIGHT,
    LIT_COLOR,
    Change,
    Drawn,
    Place,
    Stack,
    Tag,
    draw_braces,
    link_width,
    symbol_of,
    text_width,
)

BLOCK, PICTURE, DISTANCE = 28, 56, 50
"""The widths of a Σ or f block, of a picture in place of an f block, and of a ‖dist‖ block."""
SIGNAL, BARE_SIGNAL = 52, 22
"""The length of a wire between blocks, with and without a value."""
NAMED_CHIP, BARE_CHIP = 108, 54
CROSSING, LANE = 40, 25
"""Where wires cross, each then runs in a level lane of its own, so that it is plain which number is whose."""
ROOMY_ROW, TIGHT_ROW = 86, 64
BIAS_DROP, ONE_DROP = 32, 58
"""How far below its neuron a bias hangs, and below that the constant input 1."""
NAME_WIDTH = 100
FULL_SIZE = 0.88
"""A plan that fits at this zoom is not given up for a plainer one."""
_PLAIN = Tag()


class Plan(NamedTuple):
    """The least room that each part needs, in nominal pixels."""

    named: bool
    """Whether a weight's symbol stands with its number."""
    roomy: bool
    """Whether each bias has its input 1."""
    margins: tuple[float, float]
    wires: tuple[float, ...]
    """The width that each layer's weights take."""
    signals: tuple[float, ...]
    bodies: tuple[float, ...]
    """Each layer's width from its first block to the end of its output."""
    pitches: tuple[float, ...]
    """Of the inputs' rows, and of each layer's."""
    above: float
    below: float
    """From the middle line to the highest label, and to the braces."""

    @property
    def width(self) -> float:
        return sum(self.margins) + sum(self.wires) + sum(self.bodies)

    @property
    def height(self) -> float:
        return self.above + self.below + BRACE_HEIGHT

    def zoom(self, width: float, height: float) -> float:
        return min(width / self.width, height / self.height)


def _overhang(layer: Stack, chip: float) -> float:
    """How far the weights must keep from the neuron, because its bias is wider than its Σ block."""
    return 0 if layer.w.size == 1 or layer.radial else chip / 2 - 22


def _plan(stage: Stage, drawn: Drawn, named: bool, roomy: bool) -> Plan:
    chip, row = NAMED_CHIP if named else BARE_CHIP, ROOMY_ROW if roomy else TIGHT_ROW
    noted = {kind for kind, *_ in drawn.tags}
    wires, signals, bodies, pitches = [], [], [], [float(row)]
    for layer in drawn.layers:
        neurons, inputs = layer.w.shape
        crossed = min(neurons, inputs) > 1
        valued = layer.n is not None or layer.a is not None or noted & {"n", "a", "s"}
        signal = SIGNAL if valued else BARE_SIGNAL
        wires.append(chip + 12 + _overhang(layer, chip) + CROSSING * (crossed or max(neurons, inputs) > 3))
        signals.append(signal)
        bodies.append((DISTANCE + signal) * layer.radial + BLOCK + (PICTURE if layer.picture else BLOCK) + 2 * signal)
        pitches.append(max(row, LANE * inputs + 8 if crossed else 0))
    tops = [pitch * (size - 1) / 2 for pitch, size in zip(pitches, drawn.sizes, strict=True)]
    heads = [
        max(PICTURE / 2 + 2 if one.picture else 22, pitch / 2 - 22)
        for one, pitch in zip(drawn.layers, pitches[1:], strict=True)
    ]
    above = max(tops[0] + 30, *(top + head for top, head in zip(tops[1:], heads, strict=True)))
    below = max(tops[0] + 12, max(tops[1:]) + (ONE_DROP + 4 if roomy else BIAS_DROP + 10))
    before, after = (min(max((text_width(stage, one) for one in some), default=0), NAME_WIDTH) for some in drawn.names)
    left = max(before + 12, 26 if drawn.p is None else 88 if named else 60)
    right = NAME_WIDTH if "e" in noted else after + 12
    return Plan(named, roomy, (left, right), tuple(wires), tuple(signals), tuple(bodies), tuple(pitches), above, below)


def best_plan(stage: Stage, drawn: Drawn, width: float, height: float) -> Plan:
    """The fullest plan that is not much smaller than a plainer one would be."""
    written = [text_width(stage, tag.text) for (kind, *_), tag in drawn.tags.items() if kind == "w"]
    namings = (True,) if max(written, default=0) > BARE_CHIP else (True, False)

    def chosen() -> Plan:
        plans = [_plan(stage, drawn, named, roomy) for named in namings for roomy in (True, False)]
        enough = min(FULL_SIZE, 0.97 * plans[-1].zoom(width, height))
        return next(plan for plan in plans if plan.zoom(width, height) >= enough)

    known = (drawn.p is None, *[one.n is None and one.a is None for one in drawn.layers])
    return stage.keep(("plan", drawn.structure, known, frozenset(drawn.tags), namings, width, height), chosen)


class Row(NamedTuple):
    """Where the parts of a layer's neurons are, as rows of points."""

    sources: Array
    inlets: Array
    """Where the weights' wires end."""
    sums: Array
    boxes: Array
    outlets: Array
    half: float
    """Of the f block."""


class Wire(NamedTuple):
    place: Place
    way: Array
    chip: Point
    """Where its number stands."""


class Note(NamedTuple):
    """Where a signal's value or a tag may stand, and how wide."""

    place: Place
    at: Point
    side: Side
    room: float


class Numbered:
    def __init__(self, canvas: Canvas, drawn: Drawn, plan: Plan, change: Change | None, reach: float) -> None:
        self.canvas, self.drawn, self.plan, self.change, self.reach = canvas, drawn, plan, change, reach
        self.middle = (canvas.height - plan.height) / 2 + BRACE_HEIGHT + plan.below
        look = ("numbered", drawn.structure, plan, canvas.width, canvas.height)
        self.rows, self.wires, self.notes = canvas.stage.keep(look, self.laid_out)

    def laid_out(self) -> tuple[list[Row], list[list[Wire]], list[list[list[Note]]]]:
        """For each layer: its row, its wires, and the notes of each neuron."""
        plan, layers = self.plan, self.drawn.layers
        # Spare width goes to the wires, up to a point, and what is left to the margins.
        spare = self.canvas.width - plan.width
        extra = min(spare / len(layers), 110)
        rows: list[Row] = []
        sources = self.column(plan.margins[0] + (spare - extra * len(layers)) / 2, 0)
        for m, layer in enumerate(layers):
            signal, half = plan.signals[m] + 0.15 * extra, (PICTURE if layer.picture else BLOCK) / 2
            inlets = self.column(sources[0, 0] + plan.wires[m] + 0.7 * extra, m + 1)
            sums = inlets + ((DISTANCE + plan.signals[m]) * layer.radial + BLOCK / 2, 0)
            boxes = sums + (BLOCK / 2 + signal + half, 0)
            rows.append(Row(sources, inlets, sums, boxes, boxes + (half + signal, 0), half))
            sources = rows[-1].outlets
        wires = [list(self.wires_of(m, row)) for m, row in enumerate(rows)]
        notes = [[self.notes_of(m, i, row) for i in range(len(row.sums))] for m, row in enumerate(rows)]
        return rows, wires, notes

    def column(self, x: float, index: int) -> Array:
        count = self.drawn.sizes[index]
        return pairs(x, self.middle + self.plan.pitches[index] * ((count - 1) / 2 - np.arange(count)))

    def draw(self) -> None:
        """What never changes comes first, so that it is painted only once."""
        drawn = self.drawn
        self.canvas.backdrop((drawn.structure, self.plan, drawn.p is None), self.frame)
        for m, row in enumerate(self.rows):
            self.draw_wires(m, row)
            self.draw_signals(m, row)
            self.canvas.grip_areas(f"layer {m + 1} neuron", row.sums - BLOCK / 2, row.boxes + row.half, glow=False)
        for j, value in enumerate(() if drawn.p is None else drawn.p.tolist()):
            self.chip(("p", 0, j, 0), self.rows[0].sources[j] - (46 if self.plan.named else 31, 0), value, "ink")

    def frame(self) -> None:
        canvas, drawn, first, last = self.canvas, self.drawn, self.rows[0], self.rows[-1]
        for j, at in enumerate(first.sources):
            name = drawn.names[0][j] if j < len(drawn.names[0]) else ""
            text = name or f"${symbol_of(('p', 0, j, 0), drawn.sizes)}$"
            if drawn.p is None:
                canvas.text(at, text, side="left", gap=8, fit=NAME_WIDTH)
            elif name or not self.plan.named:
                canvas.text(at + (0 if name else -20, 21), text, side="left", fit=NAME_WIDTH)
        for at, name in zip(last.outlets, drawn.names[1], strict=False):
            canvas.text(at, name, side="right", gap=6, fit=NAME_WIDTH)
        for m, row in enumerate(self.rows):
            for i in range(len(row.sums)):
                self.neuron(m, i, row)
        edges = [row.sources[0, 0] for row in self.rows] + [last.outlets[0, 0]]
        draw_braces(canvas, drawn, edges, self.middle - self.plan.below)

    def neuron(self, m: int, i: int, row: Row) -> None:
        canvas, layer, color = self.canvas, self.drawn.layers[m], self.drawn.neuron_color(m, i)
        inlet, total, box, outlet = row.inlets[i], row.sums[i], row.boxes[i], row.outlets[i]
        canvas.arrow(total, box - (row.half, 0), color=color, width=1.4)
        if row is self.rows[-1]:
            canvas.arrow(box, outlet, color=color, width=1.4)
        else:
            canvas.line([box, outlet], color=color, width=1.4)
        if layer.radial:
            canvas.arrow(inlet, total - (BLOCK / 2, 0), color=color, width=1.4)
            canvas.box(inlet - (0, BLOCK / 2), inlet + (DISTANCE, BLOCK / 2), fill="paper", outline=color, radius=3)
            canvas.text(inlet + (DISTANCE / 2, 0), "$‖dist‖$", color=color, fit=DISTANCE - 5)
            canvas.badge(total, "×", size=BLOCK, color=color)
        else:
            sum_box(canvas, total, size=BLOCK, color=color)
        if not layer.picture:
            transfer_box(canvas, box, layer.transfer, size=BLOCK, color=color)
        if self.plan.roomy:
            canvas.text(total - (0, ONE_DROP), "$1$", color="muted", size=0.9)
        for kind, at in self.signal_spots(i, row):
            if self.plan.signals[m] == SIGNAL or kind == "a":
                symbol = symbol_of((kind, m, i, 0), self.drawn.sizes)
                canvas.text(at, f"${symbol}$", color="muted", size=1.0, side="above", gap=3)

    def signal_spots(self, i: int, row: Row) -> tuple[tuple[str, Array], ...]:
        before = (row.sums[i] + (BLOCK / 2, 0) + row.boxes[i] - (row.half, 0)) / 2
        after = (row.boxes[i] + (row.half, 0) + row.outlets[i]) / 2
        return ("n", before), ("a", after)

    def wires_of(self, m: int, row: Row) -> Iterator[Wire]:
        """Each weight has a wire of its own, from its input to its neuron. Those of the biases follow."""
        layer = self.drawn.layers[m]
        neurons, inputs = layer.w.shape
        chip = NAMED_CHIP if self.plan.named else BARE_CHIP
        overhang = _overhang(layer, chip)
        for i, j in np.ndindex(neurons, inputs):
            source, rank = row.sources[j], (inputs - 1) / 2 - j
            inlet = row.inlets[i] + (0, rank * min(10, 20 / inputs))
            if max(neurons, inputs) <= 3 and min(neurons, inputs) == 1:
                share = (1 - overhang / (inlet[0] - source[0])) / 2
                way, at = [source, inlet], source + share * (inlet - source)
            elif neurons == 1:
                way, at = [source, source + (chip + 12, 0), inlet], source + (chip / 2 + 8, 0)
            else:
                at = row.inlets[i] + (-chip / 2 - max(overhang + 6, 14), rank * LANE)
                way = [source, at - (chip / 2, 0), at + (chip / 2, 0), inlet]
            yield Wire(("w", m, i, j), np.array(way), _point(at))
        drop = ONE_DROP - 8 if self.plan.roomy else BIAS_DROP
        for i, total in enumerate(row.sums):
            yield Wire(("b", m, i, 0), total - [(0, drop), (0, BLOCK / 2)], _point(total - (0, BIAS_DROP)))

    def notes_of(self, m: int, i: int, row: Row) -> list[Note]:
        signals = [(kind, at - (0, 13)) for kind, at in self.signal_spots(i, row)]
        signals.append(("dist", row.inlets[i] + (DISTANCE + SIGNAL / 2, -13)))
        return [
            *(Note((kind, m, i, 0), _point(at), "center", SIGNAL - 6) for kind, at in signals),
            Note(("s", m, i, 0), _point(row.boxes[i] - (row.half + 4, BIAS_DROP)), "right", NAME_WIDTH),
            Note(("e", m, i, 0), _point(row.outlets[i]), "right", NAME_WIDTH - 6),
        ]

    def draw_wires(self, m: int, row: Row) -> None:
        canvas, layer = self.canvas, self.drawn.layers[m]
        weights = layer.w.ravel().tolist()
        largest = max(self.reach / 2, *map(abs, weights))
        for (place, way, at), value in zip(self.wires[m], weights + layer.b.tolist(), strict=True):
            color = self.drawn.wire_color(place, value)
            if place in self.drawn.lit:
                canvas.line(way, color=LIT_COLOR, width=9, alpha=0.35)
            canvas.line(way, color=color, width=0.4 + 0.7 * link_width(value, largest), alpha=0.8)
            self.chip(place, at, value, legible(color))
        canvas.dots(row.sources, color="ink", size=7)

    def chip(self, place: Place, at: Any, value: float, color: str) -> None:
        canvas, change, tag = self.canvas, self.change, self.drawn.tags.get(place, _PLAIN)
        symbol, lit = symbol_of(place, self.drawn.sizes), place in self.drawn.lit
        text = tag.text or (f"${symbol} = {num(value, 3)}$" if self.plan.named else f"${num(value, 3)}$")
        if tag.click is not None:
            canvas.button(symbol, at, text, tag.click, color=color, on=lit)
        elif change and change(place, value) is not None:
            canvas.number(symbol, at, value, partial(change, place), color=color, text=text, reach=self.reach, on=lit)
        else:
            canvas.text(at, text, color=color, size=0.95, plate=True, bold=lit)
            canvas.lift()

    def draw_signals(self, m: int, row: Row) -> None:
        layer = self.drawn.layers[m]
        entering = self.drawn.layers[m - 1].a if m else self.drawn.p
        known = {"n": layer.n, "a": layer.a}
        if layer.radial and layer.n is not None and entering is not None:
            known["dist"] = np.sqrt(np.square(layer.w - np.ravel(entering)).sum(axis=1))
        values = {kind: np.ravel(signal).tolist() for kind, signal in known.items() if signal is not None}
        for i, notes in enumerate(self.notes[m]):
            if layer.picture:
                layer.picture(self.canvas, i, row.boxes[i], row.half)
            for note in notes:
                if (kind := note.place[0]) in values or note.place in self.drawn.tags:
                    self.note(note, _signal(values[kind][i]) if kind in values else "")

    def note(self, note: Note, text: str) -> None:
        place, (x, y), side, room = note
        tag, lit = self.drawn.tags.get(place, _PLAIN), place in self.drawn.lit
        text, color = tag.text or text, tag.color or self.drawn.neuron_color(place[1], place[2])
        if tag.click is not None:
            x += text_width(self.canvas.stage, text) / 2 + 8 if side == "right" else 0
            self.canvas.button(symbol_of(place, self.drawn.sizes), (x, y), text, tag.click, color=color, on=lit)
        elif text:
            self.canvas.text((x, y), text, color=color, size=0.95, side=side, bold=lit, fit=room)


def _point(at: Array) -> Point:
    return float(at[0]), float(at[1])


def _signal(value: Any) -> str:
    """Rounded, so that a signal near zero needs no power of ten."""
    return f"${num(round(float(value), 4), 3)}$"
