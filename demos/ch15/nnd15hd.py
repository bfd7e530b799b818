"""Hebb with decay.

With decay the smell weight stays bounded, but a stretch without bananas makes the neuron forget.

Do: Send fruit, and click the sight scanner to switch it off. Drag the ceiling or the line at −b. In the strip, drag a
fruit, right-click to remove it, or click its mark.
Book: p. 15-8
Also: nnd13hd
Topics: associative learning, conditioning, forgetting, banana associator, Hebb rule, decay rate, conveyor
Order: 3
"""

from typing import Any

from nndgui.engine.associative import Association, ceiling
from nndgui.model.demo import Challenge, Changes, Verdict
from nndgui.model.notation import frac, num
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span

from ._banana import BOOK_EXAMPLE, BananaAssociator, name_level
from ._belt import Conditioning, entries

LEAKY = {"decay": 0.5, "sequence": entries("banana+ " * 8 + "banana-")}


class HebbWithDecay(BananaAssociator):
    decay = Number(0.1, "decay rate γ", 0, 1, limits=(0, 1))
    sequence = Conditioning.sequence.but(entries("banana+ " * 6 + "banana- " + "apple+ " * 8 + "banana-"))

    first = ("learning_rate", "decay")
    presets = {
        "Book example, Eqs. (15.20) to (15.22)": BOOK_EXAMPLE,
        "Ceiling": {"sequence": entries("banana+ " * 40)},
        "Too leaky to learn": LEAKY,
        "Exercise E15.1 ii": {"learning_rate": 0.3, "b": -0.8, "w": 1, "sequence": entries("apple+ " * 6)},
    }
    challenges = (
        Challenge(
            "Keep some decay, yet have the last banana recognized unseen.",
            lambda d, r: d.decay and r["status"] == "finished" and r["a"] and d.sequence[-1] == ("banana", 0),
            {"decay": 0.05},
        ),
        Challenge(
            "Set a decay at which the smell can never be learned.",
            lambda d, r: r["w_max"] is not None and not d.knows(r["w_max"]),
            {"decay": 0.5},
        ),
    )

    @property
    def gamma(self) -> float:
        return self.decay

    @property
    def w_max(self) -> float | None:
        return ceiling(self.learning_rate, self.decay) if self.decay else None

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return super().results(at) | {"w_max": self.w_max}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step, top = at.step, self.w_max
        if top and step.p and not (step.a or step.p0 or self.knows(max(top, self.w))):
            why = f"the ceiling, {num(top, 3)}, lies below $−b$, so the smell can never be learned"
            return Verdict(f"\\bold{{Banana missed:}} {why}.", "bad")
        if top and step.p0 and step.a and abs(step.w - top) < 0.03 * top:
            return Verdict(
                f"\\bold{{At the ceiling:}} decay takes about all that is gained, and $w = {num(step.w, 3)}$."
            )
        return super().verdict(at)

    def lowered(self, y: float) -> Changes | None:
        return {"decay": round(min(self.learning_rate / max(y, 1e-9), 1), 3)} if self.learning_rate else None

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        rows = "network weight update", "belt belt belt", "strip strip strip"
        stage.layout(*rows, widths=(2.5, 2.5, 1), heights=(3.3, 2.9, 1))
        self.draw_network(stage, at)

        near = self.w_max is not None and self.w_max < 10 * max(at.series("w").max(), 1)
        plot = self.weight_plot(stage, at, 1.15 * (self.w_max or 0) * near)
        free = [step.w for step in self.rule(decays=False)]
        plot.curve(range(len(free)), free, "muted", 1.4, dash="dash", name="no decay")
        if self.w_max is not None:
            name = f"$α/γ = {num(self.w_max, 3)}$"
            plot.level("ceiling", self.w_max, self.lowered, "second")
            name_level(plot, self.w_max, name, "second")
            plot.pointer_to((plot.right / 2, self.w_max), "second", name)
        self.draw_run(plot, at)

        step = at.step
        parts = (self.learning_rate * step.a * step.p, -self.decay * at.previous.w) if at.k else (0, 0)
        top = span([self.learning_rate], self.decay * at.series("w"), least=(0, 0.01), pad=0.3)[1]
        bars = stage.plot("update", "Update", Axis("", -0.6, 1.6, ticks={}), Axis("", -top, top, ticks={}))
        bars.hline(0, dash="")
        bars.bars((0, 1), parts, ("positive", "negative"))
        for x, (text, color) in enumerate((("gain\n$αap$", "positive"), ("loss\n$γw$", "negative"))):
            for row, line in enumerate(text.split()):
                bars.text(bars.offset((x, 0), 0, (-12, 27)[x] - 15 * row), line, color, 0.9)
            bars.label((x, parts[x]), num(abs(parts[x]), 2), color, side=("above", "below")[x], gap=2)
        self.draw_belt(stage, at)
        self.draw_strip(stage, at)

    def working(self, at: Moment[Association]) -> list[str]:
        limit = f"$w_{{max}} = {frac('α', 'γ')} = {num(self.w_max)}$" if self.decay else "No decay, so no ceiling."
        return [*super().working(at), limit]
