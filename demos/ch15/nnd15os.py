"""Outstar.

An outstar learns to recall a whole vector, the pineapple's measurements, from one signal.

Do: Send pineapples, then click the sensors to switch them off and send another. Drag the initial weights to plant
a false memory.
Book: p. 15-20
Also: nnd13os
Topics: associative learning, outstar rule, pattern recall, pineapple recaller, satlins, conveyor
Order: 6
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nndgui.engine.associative import Association, outstar
from nndgui.engine.transfer import satlins
from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import col, num, tup
from nndgui.model.parameters import Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent
from nndgui.picture.fruit import SENSORS, draw_fruit

from ._belt import MEASUREMENTS, Conditioning, entries
from ._diagram import outstar_diagram
from ._plots import ELEMENT_COLORS, draw_elements

SENSES = [name for name, *_ in SENSORS]


def source(step: Association) -> str:
    """Where an output comes from."""
    return "no response" if step.a is None or not step.a.any() else "measured" if step.p0.any() else "recalled"


class Outstar(Conditioning):
    learning_rate = Number(0.5, "learning rate α", 0, 1, limits=(0, 2))
    w = Numbers([0, 0, 0], "initial weights w", -1, 1, shape=[3])
    measurements = MEASUREMENTS.but()
    sequence = Conditioning.sequence.but(
        entries("pineapple- pineapple+ " * 2 + "orange+ pineapple+ apple- pineapple+ pineapple-")
    )

    own = "pineapple"
    scanners = ("sensors", "sight")
    presets = {
        "Book example, Eqs. (15.57) to (15.64)": {
            "learning_rate": 1,
            "sequence": entries("pineapple- pineapple+ pineapple-"),
        },
        "Slow": {"learning_rate": 0.2, "sequence": entries("pineapple+ " * 10 + "pineapple-")},
        "False memory": {"w": [1, 1, -1], "sequence": entries("pineapple+ " * 6 + "pineapple-")},
    }
    challenges = (
        Challenge(
            "Get every recalled measurement within 0.01 of the truth.",
            lambda d, r: np.abs(r["recall"] - d.measurements[3]).max() < 0.01,
            {"learning_rate": 0.8},
        ),
        Challenge("Set a pineapple measurement to 0.5. Why is it recalled as 1?"),
    )

    def rule(self) -> Iterator[Association]:
        stimuli = [(scanner * self.look(fruit), int(fruit == self.own)) for fruit, scanner in self.sequence]
        return outstar(self.w, stimuli, self.learning_rate)

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return {"w": at.step.w, "n": at.step.n, "a": at.step.a, "recall": satlins(at.step.w)}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step = at.step
        if not at.k:
            return Verdict(f"The sight of a pineapple would now recall ${tup(satlins(step.w), 3)}$.")
        if not step.p:
            return Verdict("No pineapple in sight, so $p = 0$ and the weights stay as they are.")
        if step.p0.any():
            return Verdict(f"Seen and measured together: the weights move toward the output, to ${tup(step.w, 3)}$.")
        if not step.a.any():
            return Verdict("A pineapple is seen but not measured, and there is nothing to recall yet.", "warn")
        if np.abs(step.a - self.look(self.own)).max() <= 0.25:
            return Verdict(f"\\bold{{Recalled from sight alone:}} ${tup(step.a, 3)}$.", "good")
        return Verdict(f"Sight alone recalls ${tup(step.a, 3)}$, which is not yet the pineapple.", "warn")

    def exits(self) -> Sequence[tuple[str, str]]:
        return [("Out", "accent")]

    def exit_of(self, fruit: str, step: Association) -> tuple[int, str]:
        return 0, ""

    def says(self, step: Association) -> str:
        return f"$𝐚 = {tup(step.a, 2)}$"

    def readings(self, step: Association) -> tuple[str, str]:
        return tup(step.p0, 2), num(step.p)

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        rows = "network weights output", "belt belt belt", "strip strip strip"
        stage.layout(*rows, widths=(1.72, 1.3, 1.08), heights=(3.75, 2.8, 0.95))
        step = at.step
        outstar_diagram(stage, SENSES, step.p0, step.p, at.previous.w, self.learning(at), step.n, step.a)
        draw_elements(stage, at, self.look(self.own), self.own)

        truth = self.look(self.sequence[at.k - 1][0] if at.k else self.own)
        names = Axis("", -0.55, 2.55, ticks=dict(enumerate(SENSES)))
        plot = stage.plot("output", f"$𝐚$: {source(step)}", names, Axis("", *extent(truth, least=1.15), ticks={}))
        plot.hline(0, dash="")
        plot.bars(np.arange(3) + 0.22, truth, "faint", 0.3, name="true")
        if at.k:
            plot.bars(np.arange(3) - 0.14, step.a, ELEMENT_COLORS, 0.4)
            for x, a in enumerate(step.a):
                plot.text((x, 0), num(a, 2), ELEMENT_COLORS[x], 1.05, "above" if a < 0 else "below", plate=True)
        belt = self.draw_belt(stage, at)
        if source(step) == "recalled" and at.phase > 0.5:
            draw_fruit(belt.canvas, (belt.split - 50, 24), step.a, 19)
            belt.canvas.text((belt.split - 80, 45), "recalled:", "accent", 0.92, "left")
        self.draw_strip(stage, at)

    def working(self, at: Moment[Association]) -> list[str]:
        step, old, q = at.step, at.previous.w, at.k
        if not q:
            return ["$𝐚 = satlins(𝐩⁰ + 𝐰p)$", "$𝐰 ← 𝐰 + α(𝐚 − 𝐰)p$"]
        return [
            f"$𝐧 = 𝐩⁰ + 𝐰p = {col(step.p0, 3)} + {col(old)}·{step.p}$",
            f"$𝐚({q}) = satlins(𝐧) = {col(step.a)}$",
            f"$𝐰({q}) = 𝐰({q - 1}) + α(𝐚 − 𝐰({q - 1}))p$",
            f"$= {col(old)} + {num(self.learning_rate)}{col(step.a - old)}·{step.p}$",
            f"$= {tup(step.w)}ᵀ$",
        ]
