"""Grossberg layer 2.

Feedback in layer 2 increases the contrast between the neurons, and stores the result after the input ends.

Do: Drag the line where the input ends. Then choose the preset “Stored pattern”, and try each feedback function.
Book: p. 18-22
Also: nnd15gl2
Topics: contrast enhancement, short-term memory, competition, winner-take-all, feedback
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Verdict,
    _,
    action,
    answer,
    col,
    edit_values,
    frac,
    ngettext,
    num,
    pairs,
    span,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.grossberg import Competition, feedback

from ..families.flow import (
    B_MINUS,
    B_PLUS,
    EPSILON,
    INPUT_OFF,
    Flow,
    Now,
    draw_input_off,
    draw_levels,
    now,
    roomy,
    states,
)
from ..families.shunting import COMPETITION, MOST_NAMED, bar_plot, colors_of, draw_responses, input_levels
from ._connections import draw_competition

MOST = 12
KINDS = {
    "sigmoid": _("sigmoid"),
    "linear": _("linear"),
    "faster": _("faster than linear"),
    "slower": _("slower than linear"),
}
FORMULAS = {"sigmoid": frac("{c}n²", "{knee} + n²"), "linear": "{c}n", "faster": "{c}n²", "slower": "{c}(1 − e^{−n})"}
STORED = {"w": np.eye(10), "a1": [0] * 10, "n0": [0.02, 0.05, 0.1, 0.05, 0.02, 0.03, 0.1, 0.15, 0.12, 0.03]}


def contrast(values: Array) -> float | None:
    """The largest value divided by the smallest, if that is above zero."""
    return float(values.max() / values.min()) if values.min() >= 1e-6 else None


class GrossbergLayer2(Flow):
    a1 = Numbers([0.2, 0.8], _("output of layer 1, $𝐚¹$"), 0, 10, shape=[(1, MOST)], symbol="a")
    transfer = Choice("sigmoid", _("feedback $f$"), KINDS)
    gain = Number(10, _("gain $c$"), 0, 20)
    knee = Number(
        1,
        _("half-height point of $f$"),
        0.05,
        1,
        limits=(1e-6, None),
        help=_("The sigmoid reaches half its height at this value of n."),
    )
    input_off = INPUT_OFF.but(0.25, hi=0.5)
    w = Numbers([[0.9, 0.45], [0.45, 0.9]], _("weights $𝐖²$"), 0, 1, shape=[(2, MOST), (1, MOST)], symbol="w")
    n0 = Numbers(
        [],
        _("start $𝐧(0)$"),
        0,
        1,
        shape=[(0, MOST)],
        symbol="n",
        group="More",
        help=_("If it is empty, every neuron starts at 0."),
    )
    b_plus = B_PLUS.but(hi=3, group="More")
    b_minus = B_MINUS.but(hi=3, group="More")
    epsilon = EPSILON.but(0.1, lo=0.05, hi=1, group="More")
    duration = Flow.duration.but(0.5, lo=0.1, hi=10)

    first = ("transfer", "gain", "input_off")
    chance = {"a1": (0, 1)}
    needs = (Needs("knee", "transfer", "sigmoid"),)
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
            _("Make the layer forget its pattern after the input ends."),
            lambda d, r: r["status"] == Status.FINISHED and r["inputs"].any() and r["n"].max() < 0.05,
            {"gain": 0.5},
        ),
        Challenge(
            _("Store two different values, each above 0.1, after the input ends."),
            lambda d, r: r["t"] >= d.off + 2 * d.epsilon and r["n"].min() > 0.1 and r["contrast"] > 1.1,
            {"transfer": "linear"},
        ),
    )

    def check(self) -> None:
        rows, columns = self.w.shape
        if len(self.a1) != columns:
            text = ngettext(
                "needs {count} number, as w has one column", "needs {count} numbers, one for each column of w", columns
            )
            raise ValueError("a1: " + text.format(count=columns))
        if len(self.n0) not in (0, rows):
            raise ValueError("n0: " + _("needs {count} numbers, one for each row of w, or none").format(count=rows))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """W, a¹ and n(0) keep fitting each other when one of them is resized."""
        w, a1, n0 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("w", "a1", "n0"))
        rows, columns = w.shape if "w" in changes else (max(len(n0) or len(w), 2), len(a1))
        return changes | {
            "w": padded(padded(w, rows).T, columns).T,
            "a1": padded(a1, columns),
            "n0": padded(n0, rows if len(n0) else 0),
        }

    def adjust(self) -> dict[str, Adjust]:
        return {"input_off": Adjust(range=(0, self.duration))}

    @action(_("Add neuron"), enabled=lambda demo: len(demo.w) < MOST)
    def add_neuron(self, at: Now) -> Changes:
        """Add a row to W that is the mean of the other rows."""
        return {"w": np.vstack([self.w, self.w.mean(axis=0).round(3)])}

    @action(_("Remove neuron"), enabled=lambda demo: len(demo.w) > 2)
    def remove_neuron(self, at: Now) -> Changes:
        """Remove the last row of W."""
        return {"w": self.w[:-1]}

    @property
    def off(self) -> float:
        return np.inf if self.input_off is None else self.input_off

    @property
    def u(self) -> Array:
        """The input of each neuron."""
        return self.w @ self.a1

    @property
    def layer(self) -> Competition:
        return Competition(feedback(self.transfer, self.gain, self.knee), self.b_plus, self.b_minus, self.epsilon)

    def start(self) -> Array:
        return padded(self.n0, len(self.w))

    def solution(self, t: Array) -> Any:
        return self.layer.response(t, self.u, self.start(), self.off)

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        return {"t": t, "n": n, "inputs": self.u, "total": n.sum(), "contrast": contrast(n)}

    @property
    def is_driven(self) -> bool:
        """Whether the layer gets any input."""
        return bool(self.off > 0 and self.u.any())

    def verdict(self, at: Now) -> Verdict:
        t, n = now(at)
        if t > self.off or not self.is_driven:
            return self.storage_verdict(at)
        before, after = contrast(self.u), contrast(n)
        if before and after:
            text = _(
                "The input is on. The ratio of the largest value to the smallest has changed from {before} to {after}."
            )
            return Verdict(text.format(before=num(before, digits=3), after=num(after, digits=3)))
        return Verdict(_("The input is on. Each neuron excites itself and inhibits the others."))

    def storage_verdict(self, at: Now) -> Verdict:
        """What the feedback does with the pattern while there is no input."""
        n = now(at)[1]
        held = np.flatnonzero(n > max(0.05 * n.max(), 0.01))
        if not len(held):
            return Verdict(_("There is no input, and the layer stores nothing."), "warn")
        if not at.k:
            return Verdict(_("There is no input, so only the feedback changes this pattern."), hint=_("Press play."))
        earlier = at.step.y[max(at.k - 25, 0)]
        if (np.abs(n) < 0.97 * np.abs(earlier))[held].all():
            return Verdict(_("There is no input, and the whole pattern is fading."))
        if len(held) == 1:
            text = _("The layer stores the winner: with no input, only neuron {number} stays on, at {n}.")
            return Verdict(text.format(number=held[0] + 1, n=num(n.max(), digits=3)))
        if np.ptp(n[held]) < 0.02 * n.max():
            text = _("With no input, {held} neurons stay on, at the same level.")
        else:
            text = _("With no input, {held} neurons stay on, at different levels.")
        return Verdict(text.format(held=len(held)))

    def draw(self, stage: Stage, at: Now) -> None:
        response = Figure("response", _("Response in time"), self.draw_response)
        state = Figure("state", _("Start and response"), self.draw_state)
        comparison = Figure("contrast", _("Contrast"), self.draw_contrast)
        diagram = Figure("diagram", _("Connections"), self.draw_diagram)
        transfer = Figure("transfer", _("Feedback function"), self.draw_transfer)
        layer_1 = Figure("input", _("Output of layer 1"), self.draw_input)
        if len(self.w) > MOST_NAMED:  # a pattern of many neurons is read from its bars
            stage.show(state, response, transfer, more=[comparison, diagram, layer_1])
        else:
            stage.show(response, comparison, diagram, more=[state, transfer, layer_1], share=0.65)

    def draw_response(self, stage: Stage, at: Now) -> None:
        limits = span(states(at).round(6), least=(0, 1 if self.is_driven else 0.2))
        levels, name = input_levels(self.u, max(self.b_plus, 1))
        if self.is_driven:
            limits = span(levels, least=limits)
        title = _("The feedback keeps working without input")
        plot = self.time_plot(stage, "response", title, "$n$", (limits[0] - 0.08 * limits[1], limits[1]))
        if self.is_driven:
            until = min(self.off, self.duration)
            plot.boxes((0, plot.bottom), (until, plot.top), color="faint", alpha=0.14)
            draw_levels(plot, levels, colors_of(len(levels)), name=name, until=until)
            plot.prompt(plot.offset((until, plot.bottom), 0, 12), _("Drag this line"), side="left")
        if self.u.any():
            draw_input_off(plot, self.input_off, self.duration)
        draw_responses(plot, at)

    def draw_input(self, stage: Stage, at: Now) -> None:
        top = roomy(self.a1, least=(0, 1))[1]
        title = _("Layer 1 sends the pattern $𝐚¹$")
        plot = bar_plot(stage, "input", title, self.a1, (-0.05 * top, 1.05 * top), color="faint", label=_("element"))
        places = np.arange(len(self.a1)) + 1
        edit_values(plot, "a1", places, self.a1, lambda a1: {"a1": a1}, limits=(0, np.inf), snap=0.01, color="ink")

    def draw_state(self, stage: Stage, at: Now) -> None:
        y, n0 = states(at), self.start()
        top = max(1.2 * y.max(), 0.2)
        limits = span([min(y.min(), 0) - 0.05 * top, top], pad=0)
        plot = bar_plot(stage, "state", _("Compare the response with the start"), y[at.k], limits)
        places = np.arange(len(n0)) + 1
        outline = pairs(places[:, None] + (-0.42, -0.42, 0.42, 0.42, np.nan), n0[:, None] * (0, 1, 1, 0, 0))
        plot.line(outline, color="ink", width=1.6, name=_("start $𝐧(0)$"))
        edit_values(plot, "start", places, n0, lambda new: {"n0": new}, limits=(0, np.inf), snap=0.01, color="ink")

    def draw_transfer(self, stage: Stage, at: Now) -> None:
        f, n = np.vectorize(self.layer.f, otypes=[float]), now(at)[1]
        lo, hi = span(states(at).round(6), least=(0, 1))
        x = np.append(lo, hi * np.linspace(0, 1, 33) ** 2)
        heights = f(x)
        title = _("The shape of $f$ decides what is stored")
        plot = stage.plot("transfer", title, ("$n$", lo, hi), ("$f(n)$", *roomy(heights, least=(0, 1))))
        plot.curve(x, heights, color="muted", width=2.4)
        plot.dots(pairs(n, f(n)), color=colors_of(len(n)), size=11)

    def draw_contrast(self, stage: Stage, at: Now) -> None:
        """The pattern that the layer was given, beside its present response. Each is scaled to its largest element."""
        name, given = (_("input $𝐮$"), self.u) if self.is_driven else (_("start $𝐧(0)$"), self.start())
        groups = Axis("", -0.55, 1.55, ticks={0.0: name, 1.0: _("response $𝐧$")})
        plot = stage.plot("contrast", _("The contrast before and after"), groups, Axis("", 0, 1.25, ticks={}))
        width = 0.8 / len(given)
        for group, values in enumerate((given, now(at)[1])):
            heights = np.maximum(values, 0) / max(values.max(), 0.01)
            places = group - 0.4 + width * (np.arange(len(values)) + 0.5)
            plot.bars(places, heights, color=colors_of(len(values)), width=0.88 * width)
            if len(values) <= MOST_NAMED:
                for place, height, value in zip(places, heights, values, strict=True):
                    text = num(round(value, 2), digits=3)
                    plot.text((place, height), text, size=1.1, side="above", fit=width * plot.area.w / plot.scale / 2.2)

    def draw_diagram(self, stage: Stage, at: Now) -> None:
        draw_competition(stage, len(self.w))

    def working(self, at: Now) -> list[str]:
        t, n = now(at)
        factor = "" if self.gain == 1 else num(self.gain)
        formula = FORMULAS[self.transfer].replace("{c}", factor).replace("{knee}", num(self.knee**2))
        u = f"$𝐮 = 𝐖²𝐚¹ = {col(self.u, most=4)}$"
        return [
            Featured(COMPETITION),
            Featured(f"$f(n) = {formula}$"),
            u if t <= self.off else _("The input is off, so $𝐮 = 0$."),
            f"$𝐧({num(t)}) = {answer(col(n.round(4), most=4))}$",
            *(() if self.is_driven else self.storage_working(n)),
        ]

    def storage_working(self, n: Array) -> list[str]:
        """The total output of a layer without input, and where a linear feedback takes it (P18.6)."""
        lines = [rf"$N = \sum_{{i=1}}^{{{len(n)}}}n_i = {answer(num(round(n.sum(), 4)))}$"]
        if self.transfer != "linear" or self.b_minus or not self.start().any():
            return lines
        surplus = self.b_plus * self.gain - 1
        steady = surplus / self.gain if surplus > 0 else 0
        return [
            *lines,
            r"$ε\dot{N} = (b⁺c − 1 − cN)N$",
            f"$N(∞) = max(0, {frac('b⁺c − 1', 'c')}) = {answer(num(steady))}$",
        ]
