"""Graphical instar.

An active instar moves its weight vector the fraction α of the way to the input.

Do: Press Update. Drag the first weight vector, an input, or the tip of the bold arrow to set α. Click to add an input,
and right-click one to remove it.
Book: p. 15-15
Also: nnd13gis
Topics: associative learning, instar rule, weight vector, learning rate, recognition
Order: 4
"""

from itertools import cycle
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, replaced, unit
from nndgui.engine.associative import Association, instar
from nndgui.model.demo import PLAY, STEP, Adjust, Challenge, Changes, Demo, Steps, Verdict, action
from nndgui.model.notation import col, num, sub, tup
from nndgui.model.parameters import Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, extent, span

from ._belt import SIGNED
from ._plots import against_q, draw_weight

MOST_INPUTS = 100


class GraphicalInstar(Demo[Association]):
    learning_rate = Number(0.5, "learning rate α", 0, 1, limits=(0, 2))
    w = Numbers([1, -0.5], "initial weights w", -1.2, 1.2, shape=[2])
    points = Numbers([[0.5, 1]] * 4, "inputs p", -1.2, 1.2, shape=[(0, MOST_INPUTS), 2])
    p0 = Numbers(
        [],
        "cycle of p⁰",
        0,
        1,
        shape=[(0, MOST_INPUTS)],
        among=[0, 1],
        whole=True,
        help="0s and 1s that repeat, one for each step. While there are none, the instar is always active.",
    )
    w0 = Number(3, "fixed weight w⁰", 0, 5, limits=SIGNED)
    b = Number(-2, "bias b", -3, 0)

    opens_at = 0
    pace = 1.0
    presets = {
        "One jump": {"learning_rate": 1},
        "P15.5": {"w": [0, 0], "points": [[-1, 1]] * 4, "p0": [0, 1]},
        "Exercise E15.5": {
            "w": [0, 0],
            "learning_rate": 0.6,
            "w0": 1,
            "b": -0.5,
            "p0": [1, 0],
            "points": [[0.174, 0.985], [-0.174, 0.985]] * 3,
        },
    }
    challenges = (
        Challenge(
            "Come within 0.01 of the input with α below 1.",
            lambda d, r: r["distance"] is not None and r["distance"] < 0.01 and d.learning_rate < 1,
            {"learning_rate": 0.8},
        ),
        Challenge("Alternate between two inputs. Where does w end up, and how long is it?"),
    )

    def steps(self) -> Steps[Association]:
        stimuli = zip(cycle(self.p0.tolist() or [None]), self.points, strict=False)
        yield from instar(self.w, stimuli, self.learning_rate, self.w0, self.b)
        return "finished"

    def adjust(self) -> dict[str, Adjust]:
        return {name: Adjust(visible=bool(len(self.p0))) for name in ("w0", "b")}

    @action("Update", enabled=lambda demo: len(demo.points))
    def update(self, at: Moment[Association]) -> Changes:
        """Take the next step. After the last, present the last input again."""
        again = at.k == len(self.points) < MOST_INPUTS
        return {"points": [*self.points, *self.points[-1:][:again]], STEP: at.k, PLAY: at.k + 1}

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return {"w": at.step.w, "a": at.step.a, "distance": norm(at.step.p - at.step.w) if at.k else None}

    def verdict(self, at: Moment[Association]) -> Verdict:
        share = f"{num(100 * self.learning_rate, 3)}%"
        if not len(self.points):
            return Verdict("There are no inputs. Click in the plane to add one.")
        if not at.k:
            return Verdict(f"Each step on which the instar is active takes $𝐰$ {share} of the way to $𝐩$.")
        if not at.step.a:
            return Verdict(f"The instar is silent ($n = {num(at.step.n, 3)}$), so $𝐰$ stays where it is.", "warn")
        left = num(norm(at.step.p - at.step.w), 3)
        return Verdict(f"$𝐰$ has moved {share} of the way, to ${tup(at.step.w, 3)}$. It is now {left} from $𝐩$.")

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.layout("plane distance", "plane table", widths=(2.1, 1))
        trail, w = at.series("w"), at.glide("w")
        lo, hi = extent(trail, self.points, least=1.3)
        plot = stage.plot("plane", "", ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        plot.circle((0, 0), 1)
        if len(self.p0):
            plot.halfplane(w, self.b, name="fires without $p⁰$")
        plot.dots(self.points, "green", 9)
        plot.line(np.vstack([trail[: at.k], w]), "accent", 1.2, alpha=0.5, pin=True)
        plot.dots(trail[: at.k], "accent", 7)
        self.draw_change(plot, at, w)
        plot.arrow((0, 0), w, "accent", 3, label=f"$𝐰({at.k - (at.phase < 1)})$")
        labelled = [plot.px(w)[0]]
        for q, spot in enumerate(plot.px(trail[: min(at.k, 12)])):
            if np.abs(labelled - spot).max(axis=1).min() > 20:
                labelled.append(spot)
                plot.label(trail[q], f"$𝐰({q})$", "accent", side="right", gap=10)
        plot.handle("initial weight", self.w, lambda p: {"w": p}, size=14, key_step=0.05)
        distinct = np.unique(self.points, axis=0)
        same = [(self.points == p).all(axis=1) for p in distinct]
        plot.handles(
            "input",
            distinct,
            lambda i, p: {"points": replaced(self.points, same[i], p)},
            "green",
            size=14,
            key_step=0.05,
            remove=lambda i, _: {"points": self.points[~same[i]]},
        )
        plot.background("add an input", click=lambda p: {"points": [*self.points, p]})

        inputs = np.vstack([self.points[:1], self.points]) if len(self.points) else trail
        distances = np.hypot(*(inputs[: at.count] - trail).T)
        small = against_q(stage, at, "distance", "$‖𝐩 − 𝐰‖$", ("", *span(distances, least=(-0.05, 1))))
        small.dots(draw_weight(small, at, distances, "second"), "second", 7)
        steps = at.steps
        stage.table(
            "table",
            "",
            ["$q$", "$a$", *(f"$w{sub(j)}$" for j in (1, 2))],
            at.count,
            lambda q: [str(q), steps[q].a, *steps[q].w],
            current=at.k,
            click=lambda q: {STEP: q},
            shares=[1, 1, 2, 2],
        )

    def draw_change(self, plot: Plot, at: Moment[Association], w: Array) -> None:
        """The next input, and the step that is about to be taken toward it."""
        if not len(self.points):
            return
        q = at.k - (at.phase < 1 and at.k > 0)
        p, start = self.points[min(q, len(self.points) - 1)], at.steps[q].w
        plot.arrow((0, 0), p, "green", 3, label="$𝐩$")
        plot.line([start, p], "muted", 1.4, dash="dash")
        way, apart = p - start, np.abs(plot.px(p) - plot.px(start)).max()
        p0 = self.p0[q % len(self.p0)] if len(self.p0) else None
        *_, coming = instar(start, [(p0, p)], self.learning_rate, self.w0, self.b)
        if not coming.a:
            plot.label(start + way / 2, "silent next: no change", "muted")
        elif apart > 30:
            tip = start + self.learning_rate * way
            plot.arrow(w, tip, "second", 5)
            if apart > 110 * plot.scale:  # any nearer, the label would cover the arrow of p
                plot.label(
                    (start + tip) / 2, "$α(𝐩 − 𝐰)$", "second", 1.1, "left" if start[0] + tip[0] > 0 else "right", gap=14
                )

            def aimed(to: Array) -> Changes:
                return {"learning_rate": round(min(max((to - start) @ way / (way @ way), 0), 1), 2)}

            knob = tip
            if np.hypot(*(plot.px([*self.points, self.w]) - plot.px(tip)).T).min() < 20 * plot.scale:
                across = unit(perpendicular(way))  # aside, so that both can be grabbed; only the way along counts
                knob = plot.offset(tip, *(28 * across * (1 if across @ tip >= 0 else -1)))
                plot.line([tip, knob], "second", 1.6)
            plot.handle("change", knob, aimed, "second", shape="diamond", size=11)

    def working(self, at: Moment[Association]) -> list[str]:
        lines, step, old, q = ["$𝐰 ← 𝐰 + αa(𝐩 − 𝐰)$"], at.step, at.previous.w, at.k
        if step.n is not None:
            lines += [f"$a = hardlim({num(self.w0)}·{step.p0} + 𝐰ᵀ𝐩 + b) = hardlim({num(step.n)}) = {step.a}$"]
        if q:
            change = f"{num(self.learning_rate)}·{step.a}·{col(step.p - old)}"
            return [*lines, f"$𝐰({q}) = {col(old)} + {change} = {col(step.w)}$"]
        return [*lines, f"$𝐰(0) = {col(step.w)}$"]
