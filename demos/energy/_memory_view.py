"""Pictures of the discrete Hopfield memory."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, Moment, Stage, Trace, _, history, num, pairs, pgettext, series, unit
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.dynamics.binary_energy import Recalled, binary_states, energy, restless, state_index
from nndgui.picture.diagrams.blocks import wire
from nndgui.picture.diagrams.patterns import pattern_grid

from ._letters import LETTERS

LOADS = [round(0.02 * k, 2) for k in range(1, 16)]
"""Patterns per neuron, in the experiment."""
RECALLED_OVERLAP = 0.95
CLASSIC_CAPACITY = 0.138
"""Patterns per neuron under the outer-product rule (Amit, Gutfreund and Sompolinsky, 1985)."""
MOST_SHOWN = 10
SMALL = 4
"""A memory of at most so many neurons has few enough states to show them all."""
SLOT = 75
"""The width of a stored pattern with its buttons."""


def _columns(size: int) -> int:
    return size if size < 4 else math.ceil(math.sqrt(size))


def draw_stored(stage: Stage, patterns: Any, stored: Array, stable: Array, cue: int | None, start: Array) -> None:
    """The first patterns with their buttons. `patterns` is the parameter, as letters or as rows."""
    shown = stored[:MOST_SHOWN]
    slots = len(shown) + 1
    width = max(SLOT * slots + 40, 300)
    canvas = stage.canvas("patterns", _("The stored patterns"), width, 112)
    middles = pairs(width / 2 + (np.arange(slots) - (slots - 1) / 2) * SLOT - 20, 66)

    def repainted(q: int, new: Array) -> Changes:
        return {"patterns": replaced(stored, q, new)}

    for q, (p, middle) in enumerate(zip(shown, middles, strict=False)):
        pattern_grid(canvas, f"pattern {q + 1}", p, _columns(len(p)), middle, 64, change=partial(repainted, q))
        if not stable[q]:
            canvas.text(middle + (0, 40), _("unstable"), color="bad", size=1.1, bold=True)
        canvas.button(f"cue with pattern {q + 1}", middle + (-14, -50), _("cue"), {"cue": q, "p": None}, on=q == cue)
        if len(stored) > 1:
            others = {"patterns": patterns[:q] + patterns[q + 1 :]}
            canvas.button(f"remove pattern {q + 1}", middle + (22, -50), "×", others, color="muted")
    spare = middles[-1] + (14, 0)
    if len(stored) >= MOST_SHOWN:
        canvas.text(spare, _("{count} in all").format(count=len(stored)), color="muted")
        return
    unused = [letter for letter in LETTERS if letter not in patterns] if isinstance(patterns, str) else []
    if unused:
        text = _("Store {letter}").format(letter=unused[0])
        canvas.button("add a letter", spare + (0, 16), text, {"patterns": patterns + unused[0]})
    canvas.button("store the cue", spare - (0, 16), _("Store the cue"), {"patterns": np.vstack([stored, start])})


def draw_recall(stage: Stage, at: Moment[Recalled], start: Array, flips: Array, coming: int | None) -> None:
    """The cue beside the present state. Ask hides which neurons would flip, and marks the `coming` one."""
    canvas = stage.canvas("recall", _("The network changes the cue until no neuron would flip"), 440, 196)
    columns = _columns(len(start))
    cell = 168 / columns
    pattern_grid(canvas, "cue", start, columns, np.array([94, 108]), 168, change=lambda new: {"p": new})
    wire(canvas, [(190, 108), (250, 108)], pgettext("from memory", "recall"), color="muted", width=2.4)
    middles = pattern_grid(canvas, "state", at.step.a, columns, np.array([346, 108]), 168)
    canvas.text((94, 10), _("the cue"))
    canvas.text((346, 10), _("the state at step {k}").format(k=at.k))
    canvas.prompt((220, 40), _("← Paint"), side="center")
    if flips.any() and not at.asking:
        canvas.dots(middles[flips], color="paint_orange", size=min(0.4 * cell, 12), name=_("would flip"))
    marked, name = (coming, _("next")) if at.asking else (at.step.neuron, _("updated"))
    if marked is not None and flips.any():
        canvas.circle(middles[marked], min(0.62 * cell, 30), color="accent", width=3.0)
        canvas.key(name, "accent", style="ring")


def draw_weights(stage: Stage, w: Array) -> None:
    canvas = stage.canvas("weights", _("The weights $𝐖$ hold all patterns"), 170, 170)
    top = float(np.abs(w).max()) or 1.0
    canvas.cells(w, (2, 2), (168, 168), limits=(-top, top), digits=2 if len(w) <= 6 else 0)


def draw_energy(stage: Stage, at: Moment[Recalled]) -> None:
    energies = at.series("energy")
    falls = (np.diff(energies) <= 1e-9).all()
    title = _("The energy never rises") if falls else _("Here the energy can rise")
    least = (-1, 1) if len(at.step.a) <= SMALL else None
    history(stage, at, "energy", title, [Trace(energies, "purple")], label=_("energy $E$"), least=least)


def draw_overlaps(stage: Stage, at: Moment[Recalled], stored: Array, names: list[str]) -> None:
    key = "overlaps", at.run, at.count
    overlaps = stage.keep(key, lambda: stored[:MOST_SHOWN] @ at.series("a").T / stored.shape[1])
    traces = [Trace(values, series(q), names[q]) for q, values in enumerate(overlaps)]
    history(
        stage, at, "overlaps", _("An overlap of 1 is a perfect match"), traces, label=_("overlap"), limits=(-1.1, 1.1)
    )


def draw_capacity(stage: Stage, overlaps: tuple[float, ...]) -> None:
    x, y = (_("random patterns stored per neuron"), 0, 0.32), (_("mean overlap after recall"), 0, 1.06)
    plot = stage.plot("capacity", _("How many patterns can the network recall?"), x, y)
    name = _("recalled: overlap of at least {overlap}").format(overlap=RECALLED_OVERLAP)
    plot.boxes((plot.left, RECALLED_OVERLAP), (plot.right, plot.top), color="good", alpha=0.1, name=name)
    plot.vline(CLASSIC_CAPACITY, color="ink", width=1.6)
    text = _("limit of the outer-product rule: {load}").format(load=CLASSIC_CAPACITY)
    plot.label((CLASSIC_CAPACITY, 0.08), text, size=1.15, side="right")
    points = pairs(LOADS[: len(overlaps)], overlaps)
    plot.line(points, color="accent", width=3, pin=True)
    plot.dots(points, color=["good" if overlap >= RECALLED_OVERLAP else "bad" for overlap in overlaps], size=13)


def _moves(states: Array, flips: Array, synchronous: bool) -> list[tuple[int, int]]:
    """The indices of two states, for each update that leads from the one to the other."""
    moves = []
    for source, (state, flipping) in enumerate(zip(states, flips, strict=True)):
        if flipping.any():
            updates = [flipping] if synchronous else np.diag(flipping)[flipping]
            moves += [(source, int(state_index(np.where(update, -state, state)))) for update in updates]
    return moves


def draw_transitions(stage: Stage, at: Moment[Recalled], w: Array, b: Array, synchronous: bool) -> None:
    """Every state with its energy, and unless Ask is on, an arrow for each update. A click starts from a state."""
    canvas = stage.canvas("graph", _("Every state and its energy"), 280, 310)
    neurons, here = len(w), int(state_index(at.step.a))
    states = 2 * binary_states(neurons) - 1
    energies, flips = energy(w, b, states), restless(w, b, states)
    indices = np.arange(len(states))
    ranks = np.argsort(indices ^ indices >> 1)  # by the Gray code, so that neighbors differ in one neuron
    turns = 2 * np.pi * (ranks + 0.5) / len(states)
    outward = pairs(np.sin(turns), np.cos(turns))
    spots = outward * (88, 108) + (140, 155)
    moves = [] if at.asking else _moves(states, flips, synchronous)
    quiet = ("muted", 1.6) if neurons < SMALL else ("faint", 1.0)
    for source, target in moves:
        gap = 9 * unit(spots[target] - spots[source])
        lane = 0.8 * perpendicular(gap) if (target, source) in moves else 0  # there and back run side by side
        color, width = ("accent", 2.6) if source == here else quiet
        canvas.arrow(spots[source] + gap + lane, spots[target] - gap + lane, color=color, width=width)
    canvas.dots(spots[here], color="accent", size=24, alpha=0.35)
    canvas.dots(spots, color="muted", size=12)
    if (stable := ~flips.any(axis=1)).any():
        canvas.dots(spots[stable], color="good", size=13, shape="square", name=_("stable"))
    canvas.handles("start at state", spots, None, color=None, click=lambda index, _point: {"p": states[index]})
    size = 0.82 if neurons == SMALL else 1.15
    for state, e, spot in zip(states, energies, spots + outward * (38, 32) * size, strict=True):
        canvas.text(spot + (0, 7.3 * size), "".join("+" if value > 0 else "−" for value in state), size=size)
        canvas.text(spot - (0, 7.3 * size), num(e, digits=3), color="purple", size=size)
