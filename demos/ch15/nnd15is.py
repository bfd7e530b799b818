"""Instar.

An instar copies the measurements of the fruit that makes it fire, then recognizes that fruit unseen, and forgets
nothing while it is silent.

Do: Send fruit, and click the sight scanner to switch it off. Drag the line at −b to see which fruit would pass unseen.
Edit the sequence in the strip.
Book: p. 15-15
Also: nnd13is
Topics: associative learning, instar rule, orange recognizer, acceptance angle, conveyor
Order: 5
"""

from collections.abc import Iterator
from typing import Any

from nndgui.engine.associative import Association, acceptance_angle, instar
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Challenge, Verdict
from nndgui.model.notation import col, frac, num, signed, sub, tup
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.fruit import SENSORS

from ._belt import MEASUREMENTS, SIGNED, Conditioning, entries
from ._diagram import Link, neuron_diagram
from ._plots import ELEMENT_COLORS, draw_elements
from ._unseen_view import draw_cone, draw_matches

TOLERANT = {"w0": 1, "b": -0.5, "learning_rate": 0.2, "sequence": entries("orange+ " * 4 + "apple+ " * 3)}


class Instar(Conditioning):
    learning_rate = Number(0.4, "learning rate α", 0, 1, limits=(0, 2))
    b = Number(-2, "bias b", -3, 0)
    w0 = Number(3, "fixed sight weight w⁰", 0, 5, limits=SIGNED)
    w = Numbers([0, 0, 0], "initial weights w", -1, 1, shape=[3])
    measurements = MEASUREMENTS.but()
    sequence = Conditioning.sequence.but(entries("orange- orange+ " * 3 + "orange- apple+ banana+"))
    view = Choice("bars", "view", {"bars": "Bars", "angle": "Angle"}, place="stage", help="Which fruit pass unseen.")

    own = "orange"
    scanners = ("sight", "sensors")
    presets = {
        "Slow learning (P15.2)": {},
        "Book example, Eqs. (15.39) to (15.45)": {"learning_rate": 1, "sequence": entries("orange- orange+ orange-")},
        "Acceptance angle (P15.4)": {"w": [1, -1, -1], "view": "angle"},
        "Too tolerant": TOLERANT,
    }
    challenges = (
        Challenge("Make the instar take an apple for an orange.", lambda d, r: r["accepts"][1], {"b": -0.5}),
        Challenge(
            "Narrow the angle to under 25°, with the orange still inside.",
            lambda d, r: r["angle"] is not None and r["angle"] < 25 and r["accepts"][0],
            {"learning_rate": 1, "b": -2.8},
        ),
    )

    def rule(self) -> Iterator[Association]:
        stimuli = [(scanner * (fruit == self.own), self.look(fruit)) for fruit, scanner in self.sequence]
        return instar(self.w, stimuli, self.learning_rate, self.w0, self.b)

    def angle(self, w: Any) -> float | None:
        return acceptance_angle(w, self.b, 3**0.5)

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        w, _, _, n, a = at.step
        accepts = hardlim(self.measurements @ w + self.b).astype(int)
        return {"w": w, "n": n, "a": a, "outputs": self.outputs(at), "accepts": accepts, "angle": self.angle(w)}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step = at.step
        if not at.k:
            return Verdict(f"The weights start at ${tup(step.w, 3)}$. They move only when the instar fires.")
        fruit = self.sequence[at.k - 1][0]
        if fruit != self.own:
            if step.a:
                return Verdict(f"\\bold{{The {fruit} passes for an orange,}} and the instar starts to learn it.", "bad")
            return Verdict(f"The {fruit} is rejected. The instar is silent, so it forgets nothing.", "good")
        if not step.a:
            return Verdict(f"\\bold{{Orange missed:}} $n = {num(step.n, 3)}$ is below 0, so nothing is learned.", "bad")
        if step.p0:
            return Verdict(f"The orange is seen, the instar fires, and its weights are now ${tup(step.w, 3)}$.")
        return Verdict("\\bold{Recognized unseen:} the measurements alone make the instar fire.", "good")

    def readings(self, step: Association) -> tuple[str, str]:
        return num(step.p0), tup(step.p, 2)

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        rows = "network weights match", "belt belt belt", "strip strip strip"
        stage.layout(*rows, widths=(1.7, 1.35, 1.05), heights=(3.75, 2.8, 0.95))
        step, w = at.step, self.learning(at)
        links = [Link("sight", "p⁰", step.p0, "w⁰", self.w0)]
        for j, ((sense, *_), color) in enumerate(zip(SENSORS, ELEMENT_COLORS, strict=True)):
            p, tag = step.p[j] if at.k else None, sub(j + 1)
            links += [Link(sense, f"p{tag}", p, f"w{tag}", at.previous.w[j], w[j], color)]
        neuron_diagram(stage, links, self.b, step.n, step.a, 2)
        draw_elements(stage, at, self.measurements[0], self.own)

        (draw_cone if self.view == "angle" else draw_matches)(stage, self.measurements, w, self.b, self.angle(w))
        self.draw_belt(stage, at)
        self.draw_strip(stage, at)

    def working(self, at: Moment[Association]) -> list[str]:
        step, old, q = at.step, at.previous.w, at.k
        lines = ["$a = hardlim(w⁰p⁰ + 𝐰ᵀ𝐩 + b)$", "$𝐰 ← 𝐰 + αa(𝐩 − 𝐰)$"]
        if q:
            n = f"{num(self.w0)}·{step.p0} {signed(old @ step.p)} {signed(self.b)}"
            change = f"{num(self.learning_rate)}·{step.a}·{col(step.p - old)}"
            lines = [
                lines[0],
                f"$a({q}) = hardlim({n}) = {step.a}$",
                f"$𝐰({q}) = 𝐰({q - 1}) + αa(𝐩 − 𝐰({q - 1}))$",
                f"$= {col(old)} + {change}$",
                f"$= {tup(step.w)}ᵀ$",
            ]
        if (theta := self.angle(step.w)) is not None:
            lines += [f"$θ = arccos {frac('−b', '√3 ‖𝐰‖')} = {num(theta)}°$"]
        return lines
