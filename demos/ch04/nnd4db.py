"""Decision boundaries.

A line and a pair (w, b) are two views of one thing: w is perpendicular to the line and points to the side that
outputs 1, and b shifts the line.

Do: Drag the line, its round handles or the arrow's tip. Click to add a point; drag, double-click or right-click one to
move, relabel or remove it.
Book: p. 4-8
Topics: perceptron, hardlim, weight vector, bias, linear separability, AND, XOR
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import norm
from nndgui.engine.perceptron import margin
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Challenge, Changes, Verdict, action
from nndgui.model.notation import col, frac, num, par, row, signed, sub, terms, tint, tup
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage

from ._plane import COLORS, FOUR_CLASSES, NAMES, XOR, Perceptron, foot

RING = [[-2, 2], [0, 2], [2, 2], [-2, 0], [2, 0], [-2, -2], [0, -2], [2, -2]]


class DecisionBoundaries(Perceptron[None]):
    presets = {
        "AND gate, Eq. (4.17)": {"b": -3},
        "P4.1 (a)": {"points": RING, "targets": [1, 1, 0, 1, 0, 1, 0, 0], "w": [-2, 1], "b": 0},
        "P4.1 (b)": {"points": RING, "targets": [0, 0, 0, 0, 0, 1, 1, 1], "w": [0, -2], "b": -2},
        "P4.1 (c)": {"points": RING, "targets": [0, 1, 1, 1, 1, 1, 1, 1], "w": [2, -2], "b": 6},
        "XOR (Figure 4.6)": XOR,
        "Vertical boundary (E4.2)": {
            "points": [[-1, 1], [-1, -1], [0, 0], [1, 0]],
            "targets": [1, 1, 0, 0],
            "w": [-2, 0],
            "b": -1,
        },
        "Four classes (P4.3)": FOUR_CLASSES | {"w": [-3, -1], "b": 1},
    }
    challenges = (
        Challenge("Move the line until no point is wrong.", lambda d, r: len(d.points) and not r["errors"], {"b": -3}),
        Challenge("Reach a margin of at least 0.35.", lambda d, r: (r["margin"] or 0) >= 0.35, {"b": -3}),
        Challenge("Relabel points so that no line can succeed.", lambda d, r: not r["separable"], XOR),
    )

    @action("Flip sides")
    def flip(self, at: Moment[None]) -> Changes:
        """Negate w and b: the same line, with the other side shaded."""
        return {name: -self.values[name] for names in NAMES[: self.neurons] for name in names}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return self.outcome(self.start) | {
            "n": self.points @ self.w + self.b,
            "margin": margin(self.w, self.b, self.points, self.targets),
            "intercepts": [-self.b / w if w else None for w in self.w],
            "separable": self.separable,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        errors, total = self.wrong(self.start).sum(), len(self.points)
        if not total:
            return Verdict("No points yet. Click in the plane to add some.")
        if errors:
            hopeless = "" if self.separable else " No line can separate these classes."
            return Verdict(f"\\bold{{{errors} of {total} wrong.}}{hopeless}", "bad" if hopeless else "warn")
        margins = [margin(w, b, self.points, t) for w, b, t in zip(*self.start, self.wanted.T, strict=True)]
        least = min((one for one in margins if one is not None), default=None)
        return Verdict(
            f"\\bold{{All {total} right.}}" + ("" if least is None else f" The margin is {num(least, 3)}."), "good"
        )

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("plane line", "plane points", widths=(2.1, 1), heights=(self.neurons, 2.6))
        plot = self.plane(stage, self.start)
        self.draw_boundaries(plot, self.start)
        for axis, w in zip(np.eye(2), self.w, strict=True):
            if w and (self.b or axis[0] or not self.w[0]):
                plot.dots(-self.b / w * axis, "accent", 7)
                plot.label(-self.b / w * axis, num(-self.b / w, 3), "accent", side="below left")
        if not norm(self.w):
            plot.note(
                f"With $𝐰 = 0$ there is no line: every output is $hardlim(b) = {num(hardlim(self.b))}$.", side="below"
            )
        self.draw_points(plot, self.start)
        if (q := stage.lit("point")) is not None and q < len(self.points):
            self.explain(plot, q)
        self.palette(plot, at)
        self.grips(plot, at)

        lines = []
        for w, b, color in zip(*self.start, COLORS, strict=False):
            equation = terms([(w[0], "p₁"), (w[1], "p₂"), (b, "")], 3) + " = 0"
            lines += [f"$𝐰 = {tup(w, 3)}$", f"$b = {num(b, 3)}$", f"${tint(color, equation)}$"]
        stage.lines("line", "", lines, 1.5)
        self.draw_table(stage, self.start)

    def explain(self, plot: Plot, q: int) -> None:
        p, n = self.points[q], self.points[q] @ self.w + self.b
        if norm(self.w):
            plot.line([p, foot(self.w, self.b, p)], "ink", 1.6, dash="dash")
        products = " + ".join(f"{par(w, 3)}·{par(x, 3)}" for w, x in zip(self.w, p, strict=True))
        plot.label(p, f"$n = {products} {signed(self.b, 3)} = {num(n, 3)}$", size=1.05, side="below", gap=24)

    def working(self, at: Moment[None]) -> list[str]:
        lines = ["$a = hardlim(𝐰ᵀ𝐩 + b)$"]
        if len(self.points):
            q = int(np.argmax(self.wrong(self.start)))
            n = self.points[q] @ self.w + self.b
            lines += [
                f"# Point {q + 1}, with target {self.targets[q]}",
                f"$n = {row(self.w, 3)}{col(self.points[q], 3)} {signed(self.b, 3)} = {num(n)}$",
                f"$a = hardlim({num(n)}) = {num(hardlim(n))}$",
            ]
        cuts = [
            f"$p{sub(j + 1)} = −{frac('b', 'w' + sub(j + 1))} = {num(-self.b / w)}$" for j, w in enumerate(self.w) if w
        ]
        return lines + (["# Where the line meets the axes", ",  ".join(cuts)] if cuts else [])
