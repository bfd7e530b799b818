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

from nndgui.engine.arrays import Array, norm
from nndgui.engine.perceptron import foot, margin
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, frac, num, par, row, signed, sub, terms, tint, tup
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.sketch import Side

from ._grips import COLORS, NAMES
from ._plane import FOUR_CLASSES, XOR, Layer, Perceptron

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

    @derived
    def missed(self) -> Array:
        return self.wrong(self.start)

    @derived
    def margins(self) -> list[float | None]:
        """Each neuron's margin, once every point is right."""
        neurons = zip(*self.start, self.wanted.T, strict=True)
        return [None if self.missed.any() else margin(w, b, self.points, t) for w, b, t in neurons]

    def verdict(self, at: Moment[None]) -> Verdict:
        errors, total = self.missed.sum(), len(self.points)
        if not total:
            return Verdict("No points yet. Click in the plane to add some.")
        if errors:
            wrong = f"\\bold{{{errors} of {total} wrong.}}"
            if not self.separable:
                return Verdict(f"{wrong} No line can separate these classes.", "bad")
            aim = "Filled points belong on the shaded side, hollow ones on the other."
            both = "Filled points belong on the blue side, and square ones on the orange side."
            return Verdict(f"{wrong} {aim if self.neurons == 1 else both}", "warn")
        right = f"\\bold{{All {total} right.}}" if total > 1 else "\\bold{The point is right.}"
        least = min((one for one in self.margins if one is not None), default=None)
        if least is None:
            return Verdict(right, "good")
        if least < 1e-9:
            return Verdict(f"{right} The margin is 0: a point on the line counts as class 1.", "good")
        return Verdict(f"{right} The margin, from the line to the nearest point, is {num(least, 3)}.", "good")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        layer = self.start
        stage.layout("plane line", "plane points", widths=(2.1, 1), heights=(0.6 + self.neurons, 2.6))
        plot = self.plane(stage, layer)
        self.draw_boundaries(plot, layer)
        for axis, w in zip(np.eye(2), self.w.tolist(), strict=True):
            if w and (self.b or axis[0] or not self.w[0]):
                plot.dots(cut := -self.b / w * axis, "accent", 7)
                plot.label(cut, num(-self.b / w, 3), "accent", side="below" if axis[0] else "left")
        if self.neurons == 1 and norm(self.w):
            self.draw_margin(plot)
            self.name_sides(plot)
        self.draw_points(plot, self.missed)
        if (q := stage.lit("point")) is not None and q < len(self.points):
            self.explain(plot, layer, q)
        self.palette(plot, at)
        self.grips(plot, at)
        self.draw_numbers(stage, layer)
        self.draw_table(stage, layer)

    def draw_margin(self, plot: Plot) -> None:
        """The empty lane on both sides of a line that succeeds."""
        if room := self.margins[0]:
            for side in (-room, room):
                plot.boundary(self.w, self.b + side * norm(self.w), "good", 1.3, dash="dash")

    def name_sides(self, plot: Plot) -> None:
        """Each side's output, in the corner that lies deepest in it. The fourth corner has the palette."""
        corners = np.array([(plot.right, plot.top), (plot.right, plot.bottom), (plot.left, plot.bottom)])
        n = corners @ self.w + self.b
        sides: tuple[Side, ...] = ("below left", "above left", "above right")
        for i, a in ((n.argmax(), 1), (n.argmin(), 0)):
            if (n[i] >= 0) == a and not (plot.zoomed and i == 1):
                plot.text(corners[i], f"$a = {a}$", "accent" if a else "muted", 1.3, sides[i], gap=14)

    def draw_numbers(self, stage: Stage, layer: Layer) -> None:
        """The score, the weights, the bias and the line's equation, for the back of the room."""
        canvas = stage.canvas("line", "", 200, 48 + 92 * self.neurons)
        errors, total, top = self.missed.sum(), len(self.points), canvas.height
        if total:
            color = "bad" if errors else "good"
            score = f"{errors} of {total} wrong" if errors else f"{total} of {total} right"
            canvas.dots((18, top - 21), color, 26, shape="sign cross" if errors else "sign tick")
            canvas.text((36, top - 21), score, color, 1.55, "right", bold=True, fit=158)
        for k, (w, b, color) in enumerate(zip(layer.w.tolist(), layer.b.tolist(), COLORS, strict=False)):
            equation = f"${terms([(w[0], 'p₁'), (w[1], 'p₂'), (b, '')], 3)} = 0$" if any(w) else "no line"
            lines = f"${self.tag(k)}𝐰 = {tup(w, 3)}$", f"$b{self.tag(k)} = {num(b, 3)}$", tint(color, equation)
            for j, line in enumerate(lines):
                canvas.text((2, top - 62 - 92 * k - 29 * j), line, "ink", 1.5, "right", fit=194)

    def explain(self, plot: Plot, layer: Layer, q: int) -> None:
        p = self.points[q]
        for k, (w, b) in enumerate(zip(*layer, strict=True)):
            if norm(w):
                plot.line([p, foot(w, b, p)], "ink", 1.6, dash="dash")
            products = " + ".join(f"{par(weight, 3)}·{par(x, 3)}" for weight, x in zip(w, p, strict=True))
            text = f"$n{self.tag(k)} = {products} {signed(b, 3)} = {num(w @ p + b, 3)}$"
            plot.label(p, text, size=1.05, side="below", gap=24 + 22 * k)

    def working(self, at: Moment[None]) -> list[str]:
        lines = ["$a = hardlim(𝐰ᵀ𝐩 + b)$"]
        for k, (w, b) in enumerate(zip(*self.start, strict=True)) if len(self.points) else ():
            q = int(self.missed.argmax())
            n, tag, t = w @ self.points[q] + b, self.tag(k), self.wanted[q, k]
            a = hardlim(n)
            lines += [f"# Point {q + 1}"] * (not k) + [
                f"$n{tag} = {row(w, 3)}{col(self.points[q], 3)} {signed(b, 3)} = {num(n)}$",
                f"$a{tag} = hardlim({num(n)}) = {num(a)}$, {'and' if a == t else 'but'} $t{tag} = {t}$",
            ]
        cuts = [
            f"$p{sub(j + 1)} = −{frac('b', 'w' + sub(j + 1))} = {num(-self.b / w)}$" for j, w in enumerate(self.w) if w
        ]
        heading = f"# Where the {'first ' * (self.neurons == 2)}line meets the axes"
        return lines + ([heading, *cuts] if cuts else [])
