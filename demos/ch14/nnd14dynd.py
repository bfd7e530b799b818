"""Dynamic derivatives.

In a recurrent network a weight acts directly and again through earlier outputs; ordinary backpropagation sees only the
first part.

Do: Change lw and watch the shaded gap, which is the indirect effect. Switch on the predictions and change Δ. Draw the
input, or drag the time cursor.
Book: p. 14-10
Topics: recurrent network, total derivative, static derivative, RTRL, exploding gradient
Order: 3
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.linear_filter import Filter
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.notation import frac, num, par, tint
from nndgui.model.parameters import Number, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.delays import OUTPUT
from nndgui.picture.sequences import Clock, Strip

from ._driven import FeedbackNeuron, steady
from ._timed import Tick

TOTAL, STATIC, CHANGED = "purple", "green", "second"


class Effect(NamedTuple):
    """What one weight does to the output, over time."""

    static: Array
    total: Array


class DynamicDerivatives(FeedbackNeuron):
    delta = Number(0.1, "change Δ", -0.5, 0.5, help="Added to one weight at a time.")
    predict_total = Switch(False, "Total prediction", place="stage", help="Mark a + Δ·(total derivative).")
    predict_static = Switch(False, "Static prediction", place="stage", help="Mark a + Δ·(static derivative).")
    subtract = Switch(False, "Minus a", place="stage", help="Take the original response off, to magnify the change.")

    first = ("iw", "lw", "delta", "a0")
    presets = {
        "Figures 14.6 and 14.7": {},
        "No feedback": {"lw": 0},
        "Long memory": {"lw": 0.9, "delta": 0.02},
        "Exploding derivative": {"lw": 1.2},
    }
    challenges = (
        Challenge(
            "Make the static derivatives tell the whole truth.",
            lambda d, r: len(r["a"]) > 1 and abs(d.lw) < 0.02,
            {"lw": 0},
        ),
        Challenge(
            "Keep the network stable, but make a total derivative exceed 5.",
            lambda d, r: abs(d.lw) < 1 and np.abs([r["da_diw"], r["da_dlw"]]).max(initial=0) > 5,
            {"lw": 0.95},
        ),
    )

    @derived
    def effects(self) -> dict[str, Effect]:
        """The total derivative is the static one sent round the same feedback loop."""
        loop = Filter(np.ones(1), np.array([self.lw]))
        return {name: Effect(static, loop.respond(static)) for name, static in (("iw", self.p), ("lw", self.a[:-1]))}

    @derived
    def nudged(self) -> dict[str, Array]:
        return {"iw": self.response(self.iw + self.delta, self.lw), "lw": self.response(self.iw, self.lw + self.delta)}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        found = {"a": self.output}
        for name, (static, total) in self.effects.items():
            found |= {f"da_d{name}": total, f"static_{name}": static, f"a_{name}": self.nudged[name]}
        return {name: values[: at.k] for name, values in found.items()}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not self.lw:
            return Verdict("Without feedback there is no indirect effect: total and static derivatives agree.", "good")
        if abs(self.lw) > 1:
            return Verdict("With $|lw| > 1$ the indirect effect feeds on itself, and the derivatives explode.", "bad")
        if abs(self.lw) == 1:
            return Verdict(
                "With $|lw| = 1$ the indirect effect never fades: every earlier step counts in full.", "warn"
            )
        if self.predict_total:
            return Verdict("The total derivative predicts the crosses: exactly for $iw$, and for $lw$ if $Δ$ is small.")
        return Verdict("The static derivative misses the shaded part: the effect that comes back through the delay.")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout("diagram input", "diw iw", "dlw lw", heights=(1, 1.3, 1.3))
        clock = self.clock(at)
        self.draw_diagram(stage, at)
        self.draw_input(Strip(stage, "input", "Input $p$", clock, ("", *steady(self.p, 1.7)), indent=44), "")
        for name, (static, total) in self.effects.items():
            y = ("", *self.scale(static, total, least=2.2))
            plot = Strip(stage, f"d{name}", f"$∂a/∂{name}$", clock, y, indent=44)
            plot.bars(clock.times, total, TOTAL, 0.7, base=static, alpha=0.2, name="indirect")
            plot.sequence(static, STATIC, shape="square", hollow=True, stems=False, name="static")
            plot.sequence(total, TOTAL, shape="diamond", stems=False, name="total", pin=True)
            self.draw_change(stage, clock, name)

    def draw_change(self, stage: Stage, clock: Clock, name: str) -> None:
        (static, total), a, changed = self.effects[name], self.output, self.nudged[name]
        if self.subtract:
            base, changed, prefix = 0 * a, changed - a, "Δ"
            limits = self.scale(changed, self.delta * static, self.delta * total, least=2.2 * abs(self.delta) or 0.1)
            plot = Strip(stage, name, "Change of $a$", clock, ("", *limits), indent=44)
        else:
            base, prefix = a, "a + Δ"
            plot = Strip(stage, name, f"Changing ${name}$", clock, ("", *self.scale(a, changed)), indent=44)
            plot.sequence(a, OUTPUT, stems=False, name="$a$")
        for shown, slope, color, shape, word in (
            (self.predict_static, static, STATIC, "square", "static"),
            (self.predict_total, total, TOTAL, "diamond", "total"),
        ):
            if shown:
                predicted, label = base + self.delta * slope, f"${prefix}$·{word}"
                plot.sequence(predicted, color, shape=shape, hollow=True, stems=False, size=1.25, name=label)
        plot.sequence(changed, CHANGED, shape="cross", stems=False, name=f"${name} + Δ$", pin=True)

    def working(self, at: Moment[Tick]) -> list[str]:
        k, lines = at.k, ["# Total = direct + indirect"]
        for (name, (static, total)), direct in zip(self.effects.items(), ("p(t)", "a(t−1)"), strict=True):
            if not k:
                lines += [f"${frac('∂a(t)', '∂' + name)} = {direct} + lw·{frac('∂a(t−1)', '∂' + name)}$"]
                continue
            parts = f"{tint(STATIC, num(static[k - 1], 3))} + {par(self.lw, 3)}·{par(total[k - 2] if k > 1 else 0, 3)}"
            lines += [f"${frac(f'∂a({k})', '∂' + name)} = {parts} = {tint(TOTAL, num(total[k - 1]))}$"]
        if k:
            moved, predicted = self.nudged["lw"][k - 1] - self.a[k], self.delta * self.effects["lw"].total[k - 1]
            lines += [f"$lw + Δ$ moves $a({k})$ by {num(moved, 3)}; the total derivative predicts {num(predicted, 3)}."]
        return lines
