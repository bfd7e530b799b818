"""The units of a Boltzmann machine on a ring, with weights and biases that can be edited."""

from __future__ import annotations

from functools import partial
from itertools import combinations

import numpy as np

from nndgui.demo import STEP, Array, Changes, Stage, _, num, pairs, sub
from nndgui.engine.arrays import replaced
from nndgui.engine.dynamics.binary_energy import Machine, binary_states
from nndgui.picture import sign_color

from ._machine_view import SAMPLED

MIDDLE = np.array([170.0, 160.0])
MOST_WITH_NUMBERS = 5
"""With more units, a weight shows its number only under the mouse."""
PIXELS_PER_WEIGHT = 30


class MachineDiagram:
    """The numbers set the weights `w0` and biases `b0` of the start, so an edit during learning rewinds the run."""

    def __init__(self, stage: Stage, step: Machine, w0: Array, b0: Array, *, learning: bool) -> None:
        self.step = step
        self.w0 = w0
        self.b0 = b0
        self.rewind: Changes = {STEP: 0} if learning else {}
        self.units = units = len(b0)
        self.roomy = units <= MOST_WITH_NUMBERS
        self.size = 44 if self.roomy else 34
        self.a = binary_states(units)[step.state].astype(int)
        title = _("Learning changes the weights") if learning else _("The units switch on and off at random")
        self.canvas = stage.canvas("network", title, 340, 320)
        turns = np.pi / 2 + np.pi / units - 2 * np.pi * np.arange(units) / units
        self.outward = pairs(np.cos(turns), np.sin(turns))
        self.spots = MIDDLE + (134 if units == 4 else 112) * self.outward

    def weighted(self, i: int, j: int, value: float) -> Changes:
        return {"w": replaced(self.w0, ([i, j], [j, i]), round(value, 2)), **self.rewind}

    def slid(self, i: int, j: int, way: Array) -> Changes:
        return self.weighted(i, j, self.w0[i, j] + way.sum() / PIXELS_PER_WEIGHT)

    def biased(self, i: int, value: float) -> Changes:
        return {"b": replaced(self.b0, i, value), **self.rewind}

    def draw_weights(self) -> None:
        canvas, spots = self.canvas, self.spots
        for i, j in combinations(range(self.units), 2):
            name, weight = f"w{sub(i + 1, j + 1)}", self.step.w[i, j]
            canvas.line(spots[[i, j]], color=sign_color(weight), width=1 + min(abs(weight), 5), alpha=0.45)
            middle_is_free = j - i in (1, self.units - 1) or self.units == 5
            spot = spots[i] + (0.5 if middle_is_free else 0.32) * (spots[j] - spots[i])
            if self.roomy:
                color = sign_color(weight) if weight else "muted"
                text = num(round(weight, 2), digits=3)
                canvas.number(name, spot, self.w0[i, j], partial(self.weighted, i, j), color=color, text=text)
            else:
                canvas.grip_line(name, spots[i], spots[j], slide=partial(self.slid, i, j))
                if canvas.stage.lit(name) is not None:
                    canvas.label(spot, f"${name} = {num(weight, digits=3)}$")

        canvas.prompt((MIDDLE[0], 0), _("Drag a weight"), side="center")

    def bias_spot(self, i: int) -> Array:
        across, up = self.outward[i]
        if not self.roomy:
            return self.spots[i] + (40 * across, 28 * up)
        return self.spots[i] + (0, -36 if up < -0.1 else 36)

    def note_spot(self, i: int) -> Array:
        across, up = self.outward[i]
        return self.spots[i] + ((np.copysign(46, across), 0) if self.roomy else (-36 * across, -28 * up))

    def draw_units(self, held: list[int]) -> None:
        """A click flips a unit, and makes the state on screen the start."""
        for i, spot in enumerate(self.spots):
            fill = SAMPLED if self.a[i] else "paper"
            self.canvas.badge(spot, str(self.a[i]), size=self.size, color=SAMPLED, fill=fill, round=i not in held)
            name, bias = f"b{sub(i + 1)}", round(self.step.b[i], 2)
            text = f"${name} = {num(bias, digits=3)}$" if self.roomy else num(bias, digits=2)
            change = partial(self.biased, i)
            self.canvas.number(name, self.bias_spot(i), self.b0[i], change, color="muted", text=text, size=0.92)

        def flipped(i: int, _point: Array) -> Changes:
            return {"p": replaced(self.a, i, 1 - self.a[i])} | ({} if i in held else {STEP: 0})

        self.canvas.grip_areas("unit", self.spots - self.size / 2, self.spots + self.size / 2, click=flipped)

    def draw_hold_buttons(self, held: list[int], start: Array) -> None:
        for i in range(self.units):
            changes = {"clamped": sorted(set(held) ^ {i}), "p": replaced(start, i, self.a[i])}
            self.canvas.button(f"hold unit {i + 1}", self.note_spot(i), _("hold"), changes, color="muted", on=i in held)

    def name_hidden_units(self, visible: int) -> None:
        for i in range(visible, self.units):
            self.canvas.text(self.note_spot(i), _("hidden"), color="muted", size=0.88, plate=True)
