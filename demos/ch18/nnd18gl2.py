"""Grossberg layer 2.

Feedback sharpens the contrast between neurons and holds the result after the input is gone; the transfer function
decides what is held.

Do: Drag the bars of a¹, the outlines of n(0) and the line where the input ends. Then try each transfer function on the
stored pattern.
Book: p. 18-22
Also: nnd15gl2
Topics: contrast enhancement, short-term memory, competition, winner-take-all, feedback
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.grossberg import Competition, feedback
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, action
from nndgui.model.notation import col, count, frac, num
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.picture import Axis, Stage, span
from nndgui.picture.editing import edit_values
from nndgui.picture.sketch import pairs

from ._flow import B_MINUS, B_PLUS, EPSILON, INPUT_OFF, Flow, Now, draw_input_off, draw_levels, now, roomy, states
from ._layer import COMPETITION, MOST_NAMED, bar_plot, colors_of, draw_responses, input_levels

MOST = 12
KINDS = {"sigmoid": "sigmoid", "linear": "linear", "faster": "faster than linear", "slower": "slower than linear"}
FORMULAS = {"sigmoid": frac("{c}n²", "{knee} + n²"), "linear": "{c}n", "faster": "{c}n²", "slower": "{c}(1 − e^{−n})"}
STORED = {"w": np.eye(10), "a1": [0] * 10, "n0": [0.02, 0.05, 0.1, 0.05, 0.02, 0.03, 0.1, 0.15, 0.12, 0.03]}


def contrast(values: Array) -> float | None:
    return float(values.max() / values.min()) if values.min() >= 1e-6 else None


class GrossbergLayer2(Flow):
    a1 = Numbers([0.2, 0.8], "output of layer 1, a¹", 0, 10, shape=[(1, MOST)], symbol="a")
    transfer = Choice("sigmoid", "feedback f", KINDS)
    gain = Number(10, "gain c", 0, 20)
    knee = Number(1, "knee", 0.05, 1, limits=(1e-6, None), help="Where the sigmoid reaches half its height.")
    input_off = INPUT_OFF.but(0.25, hi=0.5)
    w = Numbers([[0.9, 0.45], [0.45, 0.9]], "weights W²", 0, 1, shape=[(2, MOST), (1, MOST)], symbol="w")
    n0 = Numbers([], "start n(0)", 0, 1, shape=[(0, MOST)], symbol="n", group="More", help="Empty means zeros.")
    b_plus = B_PLUS.but(hi=3, group="More")
    b_minus = B_MINUS.but(hi=3, group="More")
    epsilon = EPSILON.but(0.1, lo=0.05, hi=1, group="More")
    duration = Flow.duration.but(0.5, lo=0.1, hi=10)

    first = ("transfer", "gain", "input_off", "knee")
    chance = {"a1": (0, 1)}
    presets = {
        "Figure 18.17": {},
        "Stored pattern (Figure 18.19)": STORED | {"knee": 0.1, "duration": 2},
        "Linear storage (P18.6)": {
            "transfer": "linear",
            "gain": 1,
            "b_plus": 1.5,
            "epsilon": 1,
            "input_off": 0,
            "n0": [0.75, 0.5],
            "duration": 10,
        },
    }
    challenges = (
        Challenge(
            "Make the layer forget once the input is gone.",
            lambda d, r: r["status"] == "finished" and r["inputs"].any() and r["n"].max() < 0.05,
            {"gain": 0.5},
        ),
        Challenge(
            "Hold two different values, each above 0.1, after the input is gone.",
            lambda d, r: r["t"] >= d.off + 2 * d.epsilon and r["n"].min() > 0.1 and r["contrast"] > 1.1,
            {"transfer": "linear"},
        ),
    )

    def check(self) -> None:
        if len(self.a1) != self.w.shape[1]:
            raise ValueError(f"a1: needs {count(self.w.shape[1], 'number')}, one for each column of w")
        if len(self.n0) not in (0, len(self.w)):
            raise ValueError(f"n0: needs {len(self.w)} numbers, one for each row of w, or none")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """W, a¹ and n(0) keep fitting each other when one of them is resized."""
        w, a1, n0 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("w", "a1", "n0"))
        rows, columns = w.shape if "w" in changes else (max(len(n0) or len(w), 2), len(a1))
        return changes | {
            "w": padded(padded(w, rows).T, columns).T,
            "a1": padded(a1, columns),
            "n0": padded(n0, rows * bool(len(n0))),
        }

    def adjust(self) -> dict[str, Adjust]:
        return {"input_off": Adjust(range=(0, self.duration)), "knee": Adjust(enabled=self.transfer == "sigmoid")}

    @action("Add neuron", enabled=lambda demo: len(demo.w) < MOST)
    def add_neuron(self, at: Now) -> Changes:
        """One more row of W, the mean of the others."""
        return {"w": np.vstack([self.w, self.w.mean(axis=0).round(3)])}

    @action("Remove neuron", enabled=lambda demo: len(demo.w) > 2)
    def remove_neuron(self, at: Now) -> Changes:
        """Drop the last row of W."""
        return {"w": self.w[:-1]}

    @property
    def off(self) -> float:
        return np.inf if self.input_off is None else self.input_off

    @property
    def layer(self) -> Competition:
        return Competition(feedback(self.transfer, self.gain, self.knee), self.b_plus, self.b_minus, self.epsilon)

    def start(self) -> Array:
        return padded(self.n0, len(self.w))

    def solution(self, t: Array) -> Any:
        return self.layer.response(t, self.w @ self.a1, self.start(), self.off)

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        return {"t": t, "n": n, "inputs": self.w @ self.a1, "total": n.sum(), "contrast": contrast(n)}

    def verdict(self, at: Now) -> Verdict:
        (t, n), u = now(at), self.w @ self.a1
        held = np.flatnonzero(n > max(0.05 * n.max(), 0.01))
        if t <= self.off and self.off > 0 and u.any():
            if contrast(u) and contrast(n):
                return Verdict(
                    f"The input is on. Its contrast of {num(contrast(u), 3)} has become {num(contrast(n), 3)}."
                )
            return Verdict("The input is on, and each neuron excites itself and inhibits the others.")
        if not len(held):
            return Verdict("There is no input, and the feedback holds nothing.", "warn")
        if not at.k:
            return Verdict("There is no input. Press play to see what the feedback makes of this pattern.")
        if (np.abs(n) < 0.97 * np.abs(at.step.y[max(at.k - 25, 0)]))[held].all():
            return Verdict("There is no input, and the whole pattern is fading.")
        if len(held) == 1:
            return Verdict(f"With no input, neuron {held[0] + 1} alone stays on, at {num(n.max(), 3)}.", "good")
        how = "at one level" if np.ptp(n[held]) < 0.02 * n.max() else "at different levels"
        which = f"{len(held)} of {len(n)}" if len(held) < len(n) else "both" if len(n) == 2 else f"all {len(n)}"
        return Verdict(f"With no input, {which} neurons stay on, {how}.", "good")

    def draw(self, stage: Stage, at: Now) -> None:
        y, n, n0, u = states(at), now(at)[1], self.start(), self.w @ self.a1
        colors, until = colors_of(len(n)), min(self.off, self.duration)
        if len(n) > MOST_NAMED:  # a pattern of many neurons is read from its bars
            stage.layout("state state transfer", "response input contrast", widths=(1.4, 1, 1.1), heights=(1.2, 1))
        else:
            stage.layout("response response contrast", "input state transfer", widths=(1, 1.2, 1), heights=(1.35, 1))
        limits, driven = span(y.round(6), n0, least=(0, 1)), until > 0 and u.any()
        levels, name = input_levels(u, limits[1])
        plot = self.time_plot(stage, "response", "", "$n$", span(y.sum(axis=1).round(6), levels * driven, least=limits))
        plot.boxes((0, plot.bottom), (until * driven, plot.top), "second", 0.07)
        draw_input_off(plot, self.input_off, self.duration)
        if driven:
            draw_levels(plot, levels, colors, name, until)
        draw_responses(plot, at, total=True)

        top = roomy(self.a1, least=(0, 1))[1]
        plot = bar_plot(stage, "input", "From layer 1: $𝐚¹$", self.a1, (-0.05 * top, 1.05 * top), "faint")
        places = np.arange(len(self.a1)) + 1
        plot.dots(pairs(places, self.a1), "ink", 9, hollow=True)
        edit_values(plot, "a1", places, self.a1, lambda new: {"a1": new}, limits=(0, np.inf), snap=0.01)

        top = min(max(1.4 * y.max(), 0.2), limits[1])
        plot = bar_plot(stage, "state", "$𝐧$ now", n, span([limits[0] - 0.05 * top, top], pad=0))
        places = np.arange(len(n)) + 1
        outline = pairs(places[:, None] + (-0.42, -0.42, 0.42, 0.42, np.nan), n0[:, None] * (0, 1, 1, 0, 0))
        plot.line(outline, "ink", 1.3, name="$𝐧(0)$")
        plot.dots(pairs(places, n0), "ink", 9, hollow=True)
        edit_values(plot, "start", places, n0, lambda new: {"n0": new}, limits=(0, np.inf), snap=0.01)

        f, x = self.layer.f, np.append(limits[0], limits[1] * np.linspace(0, 1, 33) ** 2)
        heights = list(map(f, x.tolist()))
        plot = stage.plot("transfer", "Feedback $f(n)$", ("$n$", *limits), ("", *roomy(heights, least=(0, 1))))
        plot.curve(x, heights, "muted", 2.0)
        plot.dots(pairs(n, list(map(f, n.tolist()))), colors, 10)
        self.draw_contrast(stage, *(("input $𝐮$", u) if driven else ("$𝐧(0)$", n0)), n)

    def draw_contrast(self, stage: Stage, name: str, source: Array, n: Array) -> None:
        """Both patterns scaled to their largest element."""
        ticks = {0.0: name, 1.0: "$𝐧$ now"}
        plot = stage.plot(
            "contrast", "Contrast: largest ÷ smallest", Axis("", -0.55, 1.55, ticks=ticks), Axis("", 0, 1.2, ticks={})
        )
        for place, values in enumerate((source, n)):
            width, largest = 0.8 / len(values), values.max()
            shares = np.maximum(values, 0) / largest if largest >= 1e-6 else 0 * values
            plot.bars(
                place - 0.4 + width * (np.arange(len(values)) + 0.5), shares, colors_of(len(values)), 0.88 * width
            )
            ratio = contrast(values)
            plot.text((place, 1.1), num(ratio, 3) if ratio else "∞" if largest >= 1e-6 else "–", bold=True)

    def working(self, at: Now) -> list[str]:
        factor = "" if self.gain == 1 else num(self.gain)
        formula = FORMULAS[self.transfer].replace("{c}", factor).replace("{knee}", num(self.knee**2))
        return [
            COMPETITION,
            f"$f(n) = {formula}$",
            f"$𝐮 = 𝐖²𝐚¹ = {col(self.w @ self.a1, most=4)}$   $𝐧 = {col(now(at)[1].round(4), most=4)}$",
        ]
