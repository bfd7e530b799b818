"""Pictures of the discrete Hopfield memory."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, perpendicular, replaced, unit
from nndgui.engine.energy import Recalled, binary_states, energy, restless, state_index
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Stage, series
from nndgui.picture.blocks import wire
from nndgui.picture.history import Trace, history
from nndgui.picture.patterns import pattern_grid
from nndgui.picture.sketch import pairs

from ._letters import LETTERS

LOADS = [round(0.02 * k, 2) for k in range(1, 16)]
MOST_SHOWN = 10


def arrange(stage: Stage, small: bool) -> None:
    """A `small` memory also has a cell for the graph of all its states."""
    if small and stage.is_wide():
        stage.layout("patterns weights graph energy", "recall recall graph overlaps", widths=(1.2, 0.8, 1.5, 1.1))
    elif small:
        rows = "patterns patterns weights", "recall recall graph", "energy overlaps graph"
        stage.layout(*rows, widths=(1, 1, 1.4), heights=(1.1, 1.2, 1.4))
    elif stage.is_wide():
        rows = "patterns patterns energy", "recall weights energy", "recall weights overlaps"
        stage.layout(*rows, widths=(2.2, 1, 1.4), heights=(1, 0.3, 1.5))
    else:
        rows = "patterns patterns patterns", "recall recall weights", "energy overlaps overlaps"
        stage.layout(*rows, widths=(1.5, 0.5, 1), heights=(1, 1.7, 1.4))


class MemoryView:
    def __init__(self, stage: Stage, at: Moment[Recalled], patterns: Any, stored: Array) -> None:
        self.stage, self.at, self.patterns, self.stored = stage, at, patterns, stored
        self.letters = isinstance(patterns, str)
        self.size = stored.shape[1]
        self.columns = self.size if self.size < 4 else math.ceil(math.sqrt(self.size))
        self.names = (
            list(patterns)
            if self.letters
            else ["pattern " * (len(stored) == 1) + str(q + 1) for q in range(len(stored))]
        )

    def draw_patterns(self, stable: Array, cue: int | None, start: Array) -> None:
        """The first patterns, each with its badge, and buttons beside it or else below."""
        shown, patterns = self.stored[:MOST_SHOWN], self.patterns
        slots = len(shown) + 1
        beside = slots <= 3 or 106 * slots < self.stage.room("patterns")[0]
        pitch, height, cue_at, remove_at = (
            (112, 104, (48, 20), (41, -18)) if beside else (80, 126, (-20, -69), (17, -69))
        )
        width = max(pitch * slots + (20 if beside else 50), 300)
        canvas = self.stage.canvas("patterns", "", width, height)
        middles = pairs(width / 2 + (np.arange(slots) - (slots - 1) / 2) * pitch - 14, height - 43)
        for q, (p, middle) in enumerate(zip(shown, middles, strict=False)):
            pattern_grid(canvas, f"pattern {q + 1}", p, self.columns, middle + (-6, 0), 64, partial(self.repainted, q))
            canvas.text(middle + (-6, -46), *(("✓ stable", "good") if stable[q] else ("✗ unstable", "bad")), 0.95)
            canvas.button(f"cue with pattern {q + 1}", middle + cue_at, "cue", {"cue": q, "p": None}, on=q == cue)
            if len(self.stored) > 1:
                canvas.button(
                    f"remove pattern {q + 1}",
                    middle + remove_at,
                    "×",
                    {"patterns": patterns[:q] + patterns[q + 1 :]},
                    "muted",
                )
        if len(self.stored) >= MOST_SHOWN:
            canvas.text(middles[-1], f"{len(self.stored)} in all", "muted")
            return
        if unused := self.letters and [letter for letter in LETTERS if letter not in patterns]:
            canvas.button(
                "add a letter", middles[-1] + (14, 18), f"+ Letter {unused[0]}", {"patterns": patterns + unused[0]}
            )
        canvas.button(
            "store the cue", middles[-1] + (14, -16), "+ Store cue", {"patterns": np.vstack([self.stored, start])}
        )

    def repainted(self, q: int, new: Array) -> Changes:
        return {"patterns": replaced(self.stored, q, new)}

    def draw_recall(self, start: Array, flips: Array) -> None:
        canvas, step = self.stage.canvas("recall", "", 440, 196), self.at.step
        cell = 168 / self.columns
        pattern_grid(canvas, "cue", start, self.columns, np.array([94, 108]), 168, lambda new: {"p": new})
        wire(canvas, [(190, 108), (250, 108)], "recall", "muted", 2.0)
        middles = pattern_grid(canvas, "state", step.a, self.columns, np.array([346, 108]), 168)
        canvas.text((94, 10), "the cue: paint it", "muted")
        canvas.text((346, 10), "now" + " (dots would flip)" * bool(flips.any()), "muted")
        canvas.dots(middles[flips], "paint_orange", min(0.35 * cell, 12))
        if step.neuron is not None:
            canvas.circle(middles[step.neuron], min(0.62 * cell, 30), "accent", 3.0)

    def draw_weights(self, w: Array) -> None:
        canvas, top = self.stage.canvas("weights", "Weights $𝐖$", 170, 170), float(np.abs(w).max()) or 1.0
        canvas.cells(w, (2, 2), (168, 168), "signed", (-top, top), digits=2 * (len(w) <= 6))

    def draw_progress(self) -> None:
        at = self.at
        least = (-1, 1) if self.size <= 4 else None
        history(self.stage, at, "energy", "", [Trace(at.series("energy"), "purple")], "energy $E$", least=least)
        shown = self.stored[:MOST_SHOWN]
        overlaps = self.stage.keep(("overlaps", at.run, at.count), lambda: shown @ at.series("a").T / self.size)
        traces = [Trace(values, series(q), self.names[q]) for q, values in enumerate(overlaps)]
        history(self.stage, at, "overlaps", "", traces, "overlap", limits=(-1.1, 1.1))


def draw_capacity(stage: Stage, overlaps: tuple[float, ...], size: int) -> None:
    title = f"Random patterns in {size} neurons, each recalled from itself"
    plot = stage.plot("capacity", title, ("load: patterns per neuron", 0, 0.32), ("mean final overlap", 0, 1.06))
    plot.boxes((plot.left, 0.95), (plot.right, plot.top), "good", 0.1, name="recalled: overlap of 0.95 or more")
    plot.vline(0.138, "second", 1.6)
    plot.label((0.138, 0.08), "0.138: the limit of the outer-product rule", "second", 1.0, "right")
    points = pairs(LOADS[: len(overlaps)], overlaps)
    plot.line(points, "accent", 2.4, pin=True)
    plot.dots(points, ["good" if overlap >= 0.95 else "bad" for overlap in overlaps], 11)


def draw_transitions(stage: Stage, w: Array, b: Array, a: Array, synchronous: bool) -> None:
    """Every state with its energy, and an arrow for each update that changes it. A click starts from a state."""
    states, canvas = 2 * binary_states(len(a)) - 1, stage.canvas("graph", "Every state and its energy", 280, 310)
    e, flips, here = energy(w, b, states), restless(w, b, states), int(state_index(a))
    places = np.arange(len(states))
    turns = 2 * np.pi * (np.argsort(places ^ places >> 1) + 0.5) / len(states)  # neighbors differ in one neuron
    outward = pairs(np.sin(turns), np.cos(turns))
    spots = outward * (88, 108) + (140, 155)
    moves = [
        (source, int(state_index(np.where(update, -state, state))))
        for source, (state, flipping) in enumerate(zip(states, flips, strict=True))
        for update in ([flipping] * bool(flipping.any()) if synchronous else np.diag(flipping)[flipping])
    ]
    for source, target in moves:
        gap = 9 * unit(spots[target] - spots[source])
        lane = 0.8 * perpendicular(gap) * ((target, source) in moves)  # there and back run side by side
        ends = spots[source] + gap + lane, spots[target] - gap + lane
        canvas.arrow(*ends, *(("second", 2.4) if source == here else ("muted", 1.6) if len(a) < 4 else ("faint", 1.0)))
    canvas.dots(spots[here], "second", 24, alpha=0.35)
    canvas.dots(spots, ["muted" if flipping.any() else "good" for flipping in flips], 12)
    canvas.key("stable", "good", "circle")
    canvas.handles("start at state", spots, None, None, click=lambda index, _: {"p": states[index]})
    size = 0.82 if len(a) == 4 else 1.15
    for index, spot in enumerate(spots + outward * (31, 26) * size / 0.82):
        canvas.text(spot + (0, 7.3 * size), "".join("+" if value > 0 else "−" for value in states[index]), size=size)
        canvas.text(spot - (0, 7.3 * size), num(e[index], 3), "purple", size)
