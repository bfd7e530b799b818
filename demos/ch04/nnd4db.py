"""Decision boundaries.

The weight vector $𝐰$ is perpendicular to the boundary and points to the side with output 1. The bias shifts the line.

Do: Drag the line, its round handles or the tip of w. Click to add a point, double-click one to change its class, or
right-click to remove it.
Book: p. 4-8
Topics: perceptron, hardlim, weight vector, bias, linear separability, AND, XOR
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Plot,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    frac,
    ngettext,
    norm,
    num,
    par,
    row,
    sentences,
    signed,
    sub,
    terms,
    tint,
    tup,
)
from nndgui.engine.supervised.perceptron import foot, margin
from nndgui.picture.sketch import Side

from ._examples import LOW_OUTPUT
from ._grips import COLORS, NAMES
from ._perceptron import FOUR_CLASSES, MOST_COLUMNS, NO_POINTS, XOR, Perceptron
from ._plane_view import (
    draw_boundaries,
    draw_grips,
    draw_inequalities,
    draw_palette,
    draw_points,
    draw_table,
    draw_test_inputs,
    input_plane,
    name_regions,
)

RING = [[-2, 2], [0, 2], [2, 2], [-2, 0], [2, 0], [-2, -2], [0, -2], [2, -2]]


class DecisionBoundaries(Perceptron[None]):
    first = ("w", "b")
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
        Challenge(
            _("Move the line until no point is wrong."), lambda d, r: len(d.points) and not r["errors"], {"b": -3}
        ),
        Challenge(
            _("Keep every point right and at least 0.35 from the line."),
            lambda d, r: all((one or 0) >= 0.35 for one in d.margins),
            {"b": -3},
        ),
        Challenge(_("Change the classes so that no line can separate them."), lambda d, r: not r["separable"], XOR),
    )

    @action(_("Flip sides"))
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
        return self.examples.wrong(self.start)

    @derived
    def margins(self) -> list[float | None]:
        """Each neuron's margin, once every point is right."""
        neurons = zip(self.start.w, self.start.b, self.examples.targets.T, strict=True)
        return [None if self.missed.any() else margin(w, b, self.points, t) for w, b, t in neurons]

    def verdict(self, at: Moment[None]) -> Verdict:
        errors, total = int(self.missed.sum()), len(self.points)
        if not total and len(self.test_inputs):
            return Verdict(_("The output for each test input depends only on the region in which it lies."))
        if not total:
            return NO_POINTS
        if errors:
            wrong = ngettext("{errors} point is on the wrong side.", "{errors} points are on the wrong side.", errors)
            if not self.separable:
                reason = _("No line can separate these classes.")
            elif self.neurons == 1:
                reason = _("Filled points belong on the shaded side, and hollow points on the other.")
            else:
                reason = _("Filled points belong on the blue side, and square points on the orange side.")
            return Verdict(sentences(wrong.format(errors=errors), reason), "warn" if self.separable else "bad")
        least = min((one for one in self.margins if one is not None), default=None)
        if least is None:
            remark = ""
        elif least < 1e-9:
            remark = _("The margin is 0, because a point lies on the line. It counts as class 1.")
        else:
            remark = _("The margin, which is the distance from the line to the nearest point, is {margin}.")
        return Verdict(sentences(_("Every point is right."), remark.format(margin=num(least, digits=3))), "good")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("plane", _("Input plane"), self.draw_plane),
            Figure("line", _("Equation of the line"), self.draw_numbers, weight=0.7 + self.neurons),
            Figure("points", _("Table of points"), self.draw_outputs, weight=2.0),
            more=[Figure("inequalities", _("Inequalities"), self.draw_conditions, weight=2.0)],
            share=0.68,
        )

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        neurons, examples = self.start, self.examples
        plot = input_plane(stage, _("$𝐰$ points to the shaded side, where the output is 1"), neurons, self.reach)
        draw_boundaries(plot, neurons, self.transfer)
        if self.neurons == 1 and norm(self.w):
            self.name_sides(plot)
            plot.prompt(foot(self.w, self.b, np.array([2.5, -2.5])), _("Drag the line"), side="below left")
        if not at.asking:
            self.draw_intercepts(plot)
            self.draw_margin(plot)
            self.explain(plot, stage.lit("point"))
            if self.neurons == 2:
                name_regions(plot, examples, neurons)
        draw_test_inputs(plot, self.test_inputs, None if at.asking else self.test_outputs(neurons), self.snap)
        draw_points(plot, examples, None if at.asking else self.missed, self.snap)
        draw_palette(plot, examples, self.snap)
        draw_grips(plot, examples, neurons, self.snap)

    def draw_outputs(self, stage: Stage, at: Moment[None]) -> None:
        draw_table(stage, self.examples, self.start, asking=at.asking)

    def draw_conditions(self, stage: Stage, at: Moment[None]) -> None:
        draw_inequalities(stage, self.examples, self.start, asking=at.asking)

    def draw_intercepts(self, plot: Plot) -> None:
        sides: tuple[Side, Side] = ("below", "left")
        for axis, w, side in zip(np.eye(2), self.w.tolist(), sides, strict=True):
            if w and self.b:
                intercept = -self.b / w
                plot.dots(intercept * axis, color="accent", size=7)
                plot.label(intercept * axis, num(intercept, digits=3), color="accent", side=side)

    def draw_margin(self, plot: Plot) -> None:
        """The empty lane on both sides of a line that succeeds."""
        room = self.margins[0]
        if room and self.neurons == 1:
            for side in (-room, room):
                plot.boundary(self.w, self.b + side * norm(self.w), color="good", width=1.3, dash="dash")

    def name_sides(self, plot: Plot) -> None:
        """Each side's output, in the corner that lies deepest in it. The fourth corner has the palette."""
        corners = np.array([(plot.right, plot.top), (plot.right, plot.bottom), (plot.left, plot.bottom)])
        n = corners @ self.w + self.b
        sides: tuple[Side, ...] = ("below left", "above left", "above right")
        for i, a in ((n.argmax(), 1), (n.argmin(), LOW_OUTPUT[self.transfer])):
            if self.examples.outputs(n[i]) == a and not (plot.zoomed and i == 1):
                color = "accent" if a > 0 else "muted"
                plot.text(corners[i], f"$a = {num(a)}$", color=color, size=1.6, side=sides[i], gap=14)

    def draw_numbers(self, stage: Stage, at: Moment[None]) -> None:
        """The score, the weights, the bias and the line's equation, for the back of the room."""
        neurons = self.start
        canvas = stage.canvas("line", _("The same line in numbers"), 200, 40 + 92 * self.neurons)
        for i, (w, b, color) in enumerate(zip(neurons.w.tolist(), neurons.b.tolist(), COLORS, strict=False)):
            net_input = terms([(w[0], "p₁"), (w[1], "p₂"), (b, "")], digits=3)
            lines = (
                f"${neurons.subscript(i)}𝐰 = {tup(w, digits=3)}$",
                f"$b{neurons.subscript(i)} = {num(b, digits=3)}$",
                tint(color, f"${net_input} = 0$" if any(w) else _("no line")),
            )
            for j, line in enumerate(lines):
                canvas.text((2, canvas.height - 15 - 92 * i - 29 * j), line, size=1.5, side="right", fit=194)
        errors, total = int(self.missed.sum()), len(self.points)
        if total and not at.asking:
            color, sign = ("bad", "sign cross") if errors else ("good", "sign tick")
            score = _("{errors} of {total} wrong") if errors else _("{total} of {total} right")
            text = score.format(errors=errors, total=total)
            canvas.dots((18, 19), color=color, size=26, shape=sign)
            canvas.text((36, 19), text, color=color, size=1.55, side="right", bold=True, fit=158)

    def explain(self, plot: Plot, q: int | None) -> None:
        """Write out the net input of the point under the pointer."""
        if q is None or q >= len(self.points):
            return
        p, neurons = self.points[q], self.start
        for i, (w, b) in enumerate(zip(neurons.w, neurons.b, strict=True)):
            if norm(w):
                plot.line([p, foot(w, b, p)], color="ink", width=1.6, dash="dash")
            products = " + ".join(f"{par(weight, digits=3)}·{par(x, digits=3)}" for weight, x in zip(w, p, strict=True))
            text = f"$n{neurons.subscript(i)} = {products} {signed(b, digits=3)} = {num(w @ p + b, digits=3)}$"
            plot.label(p, text, size=1.05, side="below", gap=24 + 22 * i)

    def working(self, at: Moment[None]) -> list[str]:
        lines: list[str] = [Featured(f"$a = {self.transfer}(𝐰ᵀ𝐩 + b)$")]
        if len(self.points):
            lines += self.point_working(int(self.missed.argmax()))
        if 1 < len(self.points) <= MOST_COLUMNS:
            lines += self.layer_working(_("All points, a column for each"), self.points, self.start)
        lines += self.test_working(self.start)
        if self.w.any():
            heading = (
                _("Where the line meets the axes") if self.neurons == 1 else _("Where the first line meets the axes")
            )
            lines.append("# " + heading)
        for j in np.flatnonzero(self.w).tolist():
            index = sub(j + 1)
            lines.append(f"$p{index} = −{frac('b', 'w' + index)} = {answer(num(-self.b / self.w[j]))}$")
        return lines

    def point_working(self, q: int) -> list[str]:
        p, neurons = self.points[q], self.start
        lines = ["# " + _("Point {number}").format(number=q + 1)]
        for i, (w, b, t) in enumerate(zip(neurons.w, neurons.b, self.examples.targets[q], strict=True)):
            n, index = w @ p + b, neurons.subscript(i)
            net_input = f"$n{index} = {row(w, digits=3)}{col(p, digits=3)} {signed(b, digits=3)} = {answer(num(n))}$"
            a = self.examples.outputs(n)
            output = f"$a{index} = {self.transfer}(n{index}) = {answer(num(a))}$,  $t{index} = {num(t)}$"
            lines += [net_input, output] if i else [Featured(net_input), Featured(output)]
        return lines
