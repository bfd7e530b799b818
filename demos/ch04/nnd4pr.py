"""Perceptron rule.

Each mistake adds the input to the weights or subtracts it. This finds a separating line if one exists.

Do: Press play or step. Drag the starting boundary by its handles. Click to add a point; drag, double-click or
right-click one to move, relabel or remove it.
Book: p. 4-15
Topics: perceptron, learning rule, training, convergence, XOR
Order: 2
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, padded, stream
from nndgui.engine.perceptron import perceptron_rule, separable
from nndgui.model.demo import END, STEP, Adjust, Challenge, Changes, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, num, par, row, signed, sub, tup
from nndgui.model.parameters import Choice, Integer, Number, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Panel, Stage, span
from nndgui.picture.history import Trace, history

from ._grips import COLORS, NAMES
from ._plane import FOUR_CLASSES, MOST_POINTS, XOR, Layer, Perceptron

BIASED = {"use_bias": True}


class Step(NamedTuple):
    w: Array
    b: Array
    q: int | None
    a: Array
    e: Array
    errors: int
    updates: int


class PerceptronRule(Perceptron[Step]):
    w = Perceptron.w.but([1, -0.8], label="initial weights w", shape=[(2, 3)])
    b = Perceptron.b.but(0, label="initial bias b", lo=-3, hi=3)
    use_bias = Switch(False, "use a bias", help="Without one, the boundary always passes through the origin.")
    learning_rate = Number(1, "learning rate α", 0.05, 2, step=0.05)
    w_second = Perceptron.w_second.but(label="initial weights ₂w", shape=[(2, 3)])
    b_second = Perceptron.b_second.but(label="initial bias b₂", lo=-3, hi=3)
    points = Perceptron.points.but([[1, 2], [-1, 2], [0, -1]], shape=[(0, MOST_POINTS), (2, 3)])
    targets = Perceptron.targets.but([1, 0, 0])
    max_steps = Integer(200, "most steps", 1, 5000, limits=(1, 50_000), group="More")
    seed = Seed(group="More", help="For Random weights.")
    listing = Choice("log", "table", {"log": "Log", "points": "Points"}, place="stage")

    first = ("w", "use_bias", "b", "learning_rate", "neurons", "w_second", "b_second")
    opens_at = 0
    presets = {
        "Test problem (p. 4-9)": {},
        "P4.4": BIASED | {"points": [[2, 2], [1, -2], [-2, 2], [-1, 1]], "targets": [0, 1, 0, 1], "w": [0, 0]},
        "Orange and apple, Eq. (4.40)": BIASED
        | {"points": [[1, -1, -1], [1, 1, -1]], "targets": [0, 1], "w": [0.5, -1, -0.5], "b": 0.5},
        "Four classes (P4.5)": BIASED | FOUR_CLASSES | {"w": [1, 0], "b": 1, "w_second": [0, 1], "b_second": 1},
        "XOR: never converges": BIASED | XOR | {"@handles 0": [[1.8, 2.25], [-1.8, -2.25]]},
    }
    challenges = (
        Challenge(
            "Find a start that needs exactly one update.",
            lambda d, r: r["converged"] and r["updates"] == 1,
            {"w": [1, -1.5]},
        ),
        Challenge(
            "Place points that can be separated, but only with a bias.",
            lambda d, r: d.separable and not d.separable_without_bias,
            {"points": [[1, 1], [2, 2]], "targets": [0, 1]},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        biases = {"b": Adjust(self.use_bias), "b_second": Adjust(self.use_bias, self.neurons == 2)}
        return super().adjust() | biases

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The weights keep as many entries as the points have columns."""
        shape = np.shape(changes.get("points", self.points))
        columns = shape[1] if len(shape) == 2 and shape[0] else len(self.w)
        return {name: padded(self.values[name], columns) for name, _ in NAMES} | changes

    @property
    def start(self) -> Layer:
        w, b = super().start
        return Layer(w, b * self.use_bias)

    @derived
    def separable_without_bias(self) -> bool:
        return all(separable(self.points, targets, use_bias=False) for targets in self.wanted.T)

    def steps(self) -> Steps[Step]:
        updates = errors = 0
        rule = perceptron_rule(*self.start, self.points, self.wanted, self.learning_rate, self.use_bias)
        for k, step in enumerate(rule):
            if (missed := bool(step.e.any())) or not k:
                errors, updates = int(self.wrong(Layer(step.w, step.b)).sum()), updates + missed
            yield Step(*step, errors, updates)
            if not errors or k == self.max_steps:
                break
        return "max_steps" if errors else "converged"

    @action("Next mistake")
    def next_mistake(self, at: Moment[Step]) -> Changes:
        """Jump to the next step that changes the weights."""
        return {STEP: next((k for k, step in enumerate(at.steps) if k > at.k and step.e.any()), END)}

    @action("Next pass", enabled=lambda demo: len(demo.points))
    def next_pass(self, at: Moment[Step]) -> Changes:
        """Jump to the end of this pass through the points."""
        return {STEP: min((at.k // len(self.points) + 1) * len(self.points), at.count - 1)}

    @action("Random weights")
    def random_weights(self, at: Moment[Step]) -> Changes:
        """Start from weights and a bias drawn from −1 to 1."""
        drawn = stream(self.seed, "weights").uniform(-1, 1, (2, len(self.w) + 1)).round(2)
        changes = {"seed": self.seed + 1, STEP: 0}
        for (w, b), numbers in zip(NAMES[: self.neurons], drawn, strict=False):
            changes |= {w: numbers[:-1], b: numbers[-1]}
        return changes

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        step, two = at.step, self.neurons == 2
        return self.outcome(Layer(step.w, step.b)) | {
            "w": step.w[0],
            "b": step.b[0],
            "w_second": step.w[1] if two else self.w_second,
            "b_second": step.b[1] if two else self.b_second * self.use_bias,
            "index": step.q,
            "updates": step.updates,
            "converged": not step.errors,
        }

    def verdict(self, at: Moment[Step]) -> Verdict:
        step, total = at.step, len(self.points)
        if not total:
            return Verdict("No points yet. Click in the plane to add some.")
        if not step.errors:
            when = f"after {count(step.updates, 'update')}" if step.updates else "from the start, so nothing is learned"
            return Verdict(f"\\bold{{All {total} right}} {when}.", "good")
        wrong = f"\\bold{{{step.errors} of {total} wrong}}"
        if at.status == "max_steps":
            if not self.separable:
                return Verdict(f"{wrong}, and the rule cannot succeed: no boundary separates these classes.", "bad")
            if not self.use_bias and not self.separable_without_bias:
                return Verdict(f"{wrong}: no boundary through the origin fits. These points need a bias.", "bad")
            return Verdict(f"{wrong}. A solution exists, but the rule needs more steps.", "warn")
        if step.q is None:
            return Verdict(f"{wrong} at the start. Press play or step forward.")
        did = "is right, so nothing changes" if not step.e.any() else "was wrong, so the weights change"
        return Verdict(f"$𝐩{sub(step.q + 1)}$ {did}. {wrong} now.", "warn" if step.e.any() else "plain")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("plane errors", "plane points", widths=(1.6, 1), heights=(1, 1.7))
        now, moving = Layer(at.step.w, at.step.b), Layer(at.glide("w"), at.glide("b"))
        wrong = self.wrong(now if at.phase > 0.6 else Layer(at.previous.w, at.previous.b))
        (self.draw_cube if len(self.w) == 3 else self.draw_plane)(stage, at, moving, wrong)
        errors = Trace(at.series("errors"), "bad")
        history(
            stage, at, "errors", "Points wrong", [errors], least=(-0.15, max(len(self.points), 1) + 0.15), whole=True
        )
        if self.listing == "log":
            self.draw_log(stage, at)
        else:
            self.draw_table(stage, now, reorder=True)

    def draw_plane(self, stage: Stage, at: Moment[Step], layer: Layer, wrong: Array) -> None:
        longest = min(np.abs(at.series("w")[:200]).max(), 5)
        plot = self.plane(stage, layer, math.ceil(2 * longest + 0.5) / 2 if longest > 3 else 0)
        for w, b in zip(*self.start, strict=True) if at.k else ():
            plot.boundary(w, b, "muted", 1.2, dash="dot")
            plot.line([(0, 0), w], "muted", 1.2, dash="dot")
            plot.label(w, "start", "muted", side="below", gap=10)
        for w, b, e, color in zip(at.previous.w, at.previous.b, at.step.e, COLORS, strict=False):
            if e:
                plot.boundary(w, b, color, 2, dash="dash", alpha=0.9 - 0.55 * at.phase)
        self.draw_update(plot, at)
        self.draw_boundaries(plot, layer)
        self.draw_points(plot, wrong)
        self.palette(plot, at)
        self.grips(plot, at, bias=self.use_bias)

    def draw_update(self, panel: Panel, at: Moment[Step]) -> None:
        """The presented point, and the change tip to tail: old w, then ±αp, which ends at the new w."""
        if (q := at.step.q) is None:
            return
        panel.dots(self.points[q], "paint_yellow", 42, alpha=0.55)
        for old, new, e, color in zip(at.previous.w, at.step.w, at.step.e, COLORS, strict=False):
            if e:
                rate = "" if self.learning_rate == 1 else "α"
                panel.arrow(0 * old, old, color, 2, alpha=0.45)
                panel.arrow(old, new, "purple", 2.5, dash="dash")
                places = old + np.outer((0.5, 0.75, 0.25), new - old)
                clear = np.linalg.norm(panel.px(places)[:, None] - panel.px(self.points), axis=2).min(axis=1)
                place = places[np.minimum(clear, 50).argmax()]  # the middle, unless a point is in the way
                panel.label(place, f"${'+' if e > 0 else '−'}{rate}𝐩{sub(q + 1)}$", "purple", 1.1, "left")

    def draw_cube(self, stage: Stage, at: Moment[Step], layer: Layer, wrong: Array) -> None:
        hi = span(np.abs(self.points), np.abs(at.series("w")[:200]), least=(0, 1.5), pad=0)[1]
        x, y, z = ((f"$p{sub(j)}$", -hi, hi) for j in (1, 2, 3))
        cube = stage.space("plane", "", x, y, z, height=1, camera=(102, 24))
        for w, b, color in zip(*layer, COLORS, strict=False):
            cube.plane(w, b, color)
        self.draw_update(cube, at)
        for k, (w, color) in enumerate(zip(layer.w, COLORS, strict=False)):
            cube.arrow((0, 0, 0), w, color, 3, label=f"${self.tag(k)}𝐰$")
        self.draw_points(cube, wrong)
        self.palette(cube, at)
        start, colors = self.start.w, "faint" if at.k else COLORS[: self.neurons]
        for w in start if at.k else ():
            cube.line([(0, 0, 0), w], "muted", 1.2, dash="dot")
        cube.handles(
            "weight vector", start, lambda i, w: {NAMES[i][0]: w}, colors, shape="diamond", size=12, snap=self.snap
        )

    def draw_log(self, stage: Stage, at: Moment[Step]) -> None:
        """A row for each neuron at each step."""
        steps, size = at.run.steps, self.neurons

        def entry(index: int) -> list[Any]:
            k, i = divmod(index, size)
            w, b, q, a, e, *_ = steps[k]
            seen = [""] * 4 if q is None else ["" if i else f"$𝐩{sub(q + 1)}$", self.wanted[q, i], a[i], e[i]]
            return ["" if i else str(k), *seen, tup(w[i], 3), b[i]]

        def color(index: int) -> str:
            k, i = divmod(index, size)
            return "muted" if k > at.k else "purple" if steps[k].e[i] else "ink"

        stage.table(
            "points",
            "",
            ["$k$", "$𝐩$", "$t$", "$a$", "$e$", "$𝐰$", "$b$"],
            at.count * size,
            entry,
            current=at.k * size,
            click=lambda index: {STEP: index // size},
            colors=color,
            shares=[1.4, 1.2, 0.9, 0.9, 1.1, 1.6 * len(self.w) + 0.4, 1.5],
            digits=3,
        )

    def working(self, at: Moment[Step]) -> list[str]:
        step, old, alpha = at.step, at.previous, self.learning_rate
        if step.q is None:
            return ["$e = t − a$", "$𝐰^{new} = 𝐰^{old} + αe𝐩$", *(["$b^{new} = b^{old} + αe$"] * self.use_bias)]
        p, lines = self.points[step.q], []
        for i, e in enumerate(step.e):
            n, bias = old.w[i] @ p + old.b[i], f" {signed(old.b[i], 3)}" * self.use_bias
            lines += [f"# Neuron {i + 1}"] * (self.neurons == 2) + [
                f"$n = {row(old.w[i], 3)}{col(p, 3)}{bias} = {num(n)}$",
                f"$a = hardlim({num(n)}) = {num(step.a[i])}$",
                f"$e = t − a = {self.wanted[step.q, i]} − {num(step.a[i])} = {num(e)}$",
                f"$𝐰 = {col(old.w[i], 3)} + {par(alpha * e)}{col(p, 3)} = {col(step.w[i], 3)}$",
            ]
            lines += [f"$b = {num(old.b[i])} + {par(alpha * e)} = {num(step.b[i])}$"] * self.use_bias
        return lines
